--- Models: declaring them, loading them from files, and running one for a variant and a frame.

local OPTIONS = require("ops.iso.options")
local builder = require("ops.iso.builder")
local check = require("engine.check")
local moved = require("ops.iso.moved")
local overlay = require("engine.overlay")
local params = require("engine.params")
local parcel = require("native.parcel")
local random = require("engine.random")
local step = require("native.step")
local tasks = require("engine.tasks")
local timing = require("ops.iso.timing")
local vector = require("ops.iso.vector")

require("ops.iso.shapes.boolean")
require("ops.iso.shapes.skin")
require("ops.iso.shapes.structures")

--- What build gets as p: the model's parameters, and which picture this is.
---@class gmm.ModelParams
---@field variant string|integer the variant's name or number; 1 for a model without any
---@field action? string
---@field frame integer from 0
---@field phase number frame / frames, from 0 up to 1, unless the action lists its phases
---@field [string] any

---@class gmm.Model: gmm.ModelOptions
---@field origin? string
---@field import? gmm.Import
---@field drawn_with? table<string|integer, table> set by gmm: the materials of each variant that has been run

--- The result of running a model.
---@class gmm.Built
---@field inputs gmm.Image[] the mesh, then its images
---@field size gmm.Vec3 unturned
---@field facts table<integer, table<string, table>> for each turn's metadata: bounds, marks, floors, lights and points
---@field parts table<string, true>
---@field notes? table[] for a dress, which shares them out
---@field materials table<string, true> the named ones that it uses

local Model = { __name = "a model" }

local RESERVED = { variant = true, action = true, frame = true, phase = true }

---@class gmm.iso.model
local model = {}

---@param value any
---@return boolean
function model.is_model(value)
  return getmetatable(value) == Model
end

--- A table by name. A plain list of names stands for names with nothing of their own.
---@param given table
---@param noun string
---@return table<string, any>
local function by_name(given, noun)
  local named = {}
  for key, value in pairs(check.type(given, noun, "table")) do
    local bare = type(key) == "number" and type(value) == "string"
    local name = check.name(bare and value or key, "the name of each of the " .. noun)
    if named[name] then
      check.fail('the name "%s" is used twice', name)
    end
    named[name] = bare and {} or value
  end
  return next(named) and named or check.fail("%s is empty, so there would be no sprites", noun)
end

--- Declares a model. A file under models/ returns one.
---@param fields gmm.ModelOptions
---@return gmm.Model
function model.declare(fields)
  local self = overlay({ origin = step.origin(), drawn_with = {} }, OPTIONS.model:read(fields))
  check.either(self, "actions", "frames")
  self.params = check.type(self.params or {}, "params", "table")
  for name in pairs(self.params) do
    if RESERVED[check.name(name, "a parameter's name")] then
      check.fail('a parameter cannot be called "%s": gmm sets p.%s itself', name, name)
    end
  end
  if self.variants and type(self.variants) ~= "number" then
    self.variants = by_name(self.variants, "variants")
    for _, overrides in pairs(self.variants) do
      check.options(overrides, check.keys(self.params))
    end
  end
  self.actions = self.actions and by_name(self.actions, "actions")
  for name, action in pairs(self.actions or {}) do
    self.actions[name] = timing.read(action, name)
  end
  return setmetatable(self, Model)
end

--- One variant of a model, with its parameters settled.
---@class gmm.Variant
---@field name string
---@field key string|integer
---@field values table<string, any>
---@field tied? table|false build with the values, if they hold tables or images, which build may hold too

--- A parameter is called MODEL.NAME, or MODEL_VARIANT.NAME where a variant has its own value.
---@param self gmm.Model
---@param overrides? table<string, any> these win over all else
---@return gmm.Variant[]
function model.variants(self, overrides)
  local function settle(owner, given, values)
    for key, value in pairs(given) do
      local kind = type(value)
      if kind == "number" or kind == "string" or kind == "boolean" then
        value = params.declare(owner .. "." .. key, value)
      end
      values[key] = value
    end
    for key, value in pairs(given) do
      if overrides and overrides[key] ~= nil then
        if type(value) == "number" then
          check.number(overrides[key], owner .. "." .. key)
        end
        values[key] = overrides[key]
      end
    end
    return values
  end

  local shared, variants = settle(self.name, self.params, {}), {}
  if type(self.variants) == "table" then
    for key, own in
      pairs(self.variants --[[@as table]])
    do
      local name = self.name .. "_" .. key
      local values = settle(name, own, overlay(shared))
      table.insert(variants, { name = name, key = key, values = values })
    end
    return variants
  end
  for key = 1, self.variants or 1 do
    variants[key] = { name = self.variants and self.name .. "_" .. key or self.name, key = key, values = shared }
  end
  return variants
end

--- What a run of build depends on, besides its code.
---@class gmm.ModelRun
---@field name string the variant's
---@field key string|integer
---@field varied boolean
---@field values? table<string, any> unless they are with the code
---@field picture gmm.Picture
---@field turns integer
---@field roundness integer

---@param picture gmm.Picture
---@param name string
---@return string
local function label_of(picture, name)
  return "the model " .. name .. (picture.action and "/" .. picture.action or "")
end

--- To a thousandth, so that manifests hold no float dust.
---@param v gmm.Vec3?
---@return gmm.Vec3?
local function rounded(v)
  return v and { (v[1] * 1000 + 0.5) // 1 / 1000, (v[2] * 1000 + 0.5) // 1 / 1000, (v[3] * 1000 + 0.5) // 1 / 1000 }
end

--- Adds a builder's notes to a sprite's marks, floors, lights and points.
---@param facts table<string, any>
---@param notes { list: string, note: gmm.Note }[]
---@param transform gmm.Transform
function model.add_notes(facts, notes, transform)
  for _, entry in ipairs(notes) do
    local note, list = moved(entry.note, transform), facts[entry.list] or {}
    note.at, note.facing = rounded(note.at), rounded(note.facing)
    note.min, note.max = rounded(note.min), rounded(note.max)
    list[entry.list == "points" and note.name or #list + 1] = entry.list == "points" and note.at or note
    facts[entry.list] = list
  end
end

--- What a model that has been drawn shows in one turn.
---@param m gmm.Builder
---@param degrees number
---@return table<string, table> facts
---@return gmm.Vec3 size
local function describe(m, degrees)
  local turn = vector.transform({ rotate = degrees })
  local min, max = assert(m.mesh:bounds(turn))
  local facts = { bounds = { min = rounded(min), max = rounded(max) } }
  model.add_notes(facts, m.notes, turn)
  return facts, vector.sub(max, min)
end

--- Runs build, in any state. Every frame of a variant gets the same random numbers, so that nothing flickers.
---@param code any build, or the variant's `tied`
---@param run gmm.ModelRun
---@return gmm.Built
local function draw(code, run)
  local picture, values = run.picture, run.values or code.values
  local action, frame, phase = picture.action, picture.frame, picture.phase or picture.frame / picture.frames
  local p = setmetatable({ variant = run.key, action = action, frame = frame, phase = phase }, {
    __index = function(_, key)
      if values[key] == nil and key ~= "action" then
        check.unknown("parameter", key, check.keys(values, RESERVED))
      end
      return values[key]
    end,
  })
  local generator = random.new(run.name)
  local m = builder.new(generator, run.varied and generator:int(0, 1 << 24) or 0, picture, run.roundness)
  random.using(generator, run.values and code or code.build, m, p)
  for name in pairs(picture.only or {}) do
    check.member(m.parts, name, "part")
  end
  if m.mesh:count() == 0 then
    check.fail('the model "%s" is empty: build drew nothing with an area', run.name)
  end
  local facts, size = {}, nil
  for turn = run.turns - 1, 0, -1 do
    facts[turn], size = describe(m, 360 * turn / run.turns)
  end
  local inputs = { m.mesh:finish(table.concat(m.packed), label_of(picture, run.name)), table.unpack(m.images) }
  local notes = picture.gear and m.notes
  return { inputs = inputs, size = size, facts = facts, parts = m.parts, materials = m.named, notes = notes }
end

--- One run of a model, for `model.run`. `tasks.start` may set it going first.
---@param self gmm.Model
---@param variant gmm.Variant
---@param picture gmm.Picture
---@param turns integer
---@return gmm.Task
function model.task(self, variant, picture, turns)
  if variant.tied == nil then
    variant.tied = false
    for _, value in pairs(variant.values) do
      local kind = type(value)
      if kind ~= "number" and kind ~= "string" and kind ~= "boolean" then
        variant.tied = { build = self.build, values = variant.values }
      end
    end
  end
  local run = { name = variant.name, key = variant.key, varied = self.variants ~= nil, picture = picture }
  run.turns, run.roundness, run.values = turns, self.roundness or 1, not variant.tied and variant.values or nil
  local code = variant.tied or self.build
  return { run = draw, code = code, arguments = run, label = label_of(picture, variant.name), family = self }
end

--- What build draws: from the cache, from a worker, or by running it here.
---@param task gmm.Task
---@return gmm.Built
function model.run(task)
  local built, drawn_with, key = tasks.run(task), task.family.drawn_with, task.arguments.key
  drawn_with[key] = drawn_with[key] or built.materials
  return built
end

parcel.share("ops.iso.model", { draw = draw, Builder = builder.Builder })

return model
