--- Models: declaring them, loading them from files, and running one for a variant and a frame.

local OPTIONS = require("ops.iso.options")
local builder = require("ops.iso.builder")
local check = require("engine.check")
local overlay = require("engine.overlay")
local params = require("engine.params")
local random = require("engine.random")
local step = require("native.step")
local vector = require("ops.iso.vector")

require("ops.iso.shapes.structures")

--- What build gets as p: the model's parameters, and which picture this is.
---@class gmm.ModelParams
---@field variant string|integer the variant's name or number; 1 for a model without any
---@field action? string
---@field frame integer from 0
---@field phase number frame / frames, from 0 up to 1
---@field [string] any

---@class gmm.Model: gmm.ModelOptions
---@field origin? string
---@field import? gmm.Import
---@field drawn_with? table<string|integer, table> set by gmm: the materials of each variant that has been run

--- The result of running a model.
---@class gmm.Built
---@field inputs gmm.Image[] the mesh, then its images
---@field bounds table<integer, { min: gmm.Vec3, max: gmm.Vec3 }> by turn
---@field notes { list: string, note: gmm.Note }[]
---@field parts table<string, true>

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
    if type(action) ~= "table" or next(action) == nil then
      check.fail("an action is given as %s = { frames = N }", name)
    end
    self.actions[name] = OPTIONS.action:read(action)
  end
  return setmetatable(self, Model)
end

--- One variant of a model, with its parameters settled.
---@class gmm.Variant
---@field name string
---@field key string|integer
---@field values table<string, any>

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
      local values = setmetatable(settle(name, own, {}), { __index = shared })
      table.insert(variants, { name = name, key = key, values = values })
    end
    return variants
  end
  for key = 1, self.variants or 1 do
    variants[key] = { name = self.variants and self.name .. "_" .. key or self.name, key = key, values = shared }
  end
  return variants
end

--- Runs build. Every frame of a variant gets the same random numbers, so that nothing flickers.
---@param self gmm.Model
---@param variant gmm.Variant
---@param picture gmm.Picture
---@param turns integer
---@return gmm.Built
function model.run(self, variant, picture, turns)
  local action, frame, frames = picture.action, picture.frame, picture.frames
  local p = setmetatable({ variant = variant.key, action = action, frame = frame, phase = frame / frames }, {
    __index = function(_, key)
      if variant.values[key] == nil and key ~= "action" then
        check.unknown("parameter", key, check.keys(self.params, RESERVED))
      end
      return variant.values[key]
    end,
  })
  local generator = random.new(variant.name)
  local m = builder.new(generator, self.variants and generator:int(0, 1 << 24) or 0, picture)
  random.using(generator, self.build, m, p)
  for name in pairs(picture.only or {}) do
    check.member(m.parts, name, "part")
  end
  self.drawn_with[variant.key] = self.drawn_with[variant.key] or m.numbers
  local bounds = {}
  for turn = 0, turns - 1 do
    local min, max = m.mesh:bounds(vector.transform({ rotate = 360 * turn / turns }))
    if not min then
      check.fail('the model "%s" is empty: build drew nothing with an area', variant.name)
    end
    bounds[turn] = { min = min, max = max }
  end
  local label = variant.name .. (action and "/" .. action or "")
  local mesh = m.mesh:finish(table.concat(m.packed), "the model " .. label)
  return { inputs = { mesh, table.unpack(m.images) }, bounds = bounds, notes = m.notes, parts = m.parts }
end

return model
