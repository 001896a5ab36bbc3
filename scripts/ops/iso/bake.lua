--- Models to a sprite set: every variant, action, turn and frame. Nothing is run until a sprite is wanted.

local catalog = require("engine.catalog")
local OPTIONS = require("ops.iso.options")
local check = require("engine.check")
local look = require("ops.iso.look")
local model = require("ops.iso.model")
local native = require("native.bake")
local overlay = require("engine.overlay")
local plan = require("ops.iso.plan")
local scales = require("engine.scales")
local slices = require("ops.iso.slices")
local sprites = require("engine.set")
local step = require("native.step")
local timings = require("ops.iso.timing")

---@param marks? gmm.Mark[]
---@return boolean
local function has_glass(marks)
  for _, mark in ipairs(marks or {}) do
    if mark.kind == "glass" then
      return true
    end
  end
  return false
end

---@param set gmm.Set
---@param job gmm.Baking
---@param film gmm.Film
---@param turn integer
---@param frame integer
---@param more? table metadata
---@return string name
local function add_sprite(set, job, film, turn, frame, more)
  local name, meta = plan.name(film, turn, job.turns, frame), plan.meta(job, film, turn, job.turns, frame)
  meta = more and overlay(meta, more) or meta
  local run, ahead, degrees = film.runs[frame], film.aheads[frame], 360 * turn / job.turns
  --- The sky's picture, or the first frame, from which motion is measured.
  local function companion()
    local options = job.look.options
    return options.style == "hd" and job.look.sky
      or options.style == "pixel" and options.snap and frame > 0 and film.runs[0]().inputs[1]
      or nil
  end
  local function at_scale(draw)
    return function(scale)
      local scaled = look.scaled(job.look, scale)
      return scaled and draw(run().inputs, degrees, scaled, name, companion())
    end
  end
  sprites.add_task(set, name, ahead, function()
    local built = run()
    local facts = built.facts[turn]
    meta.bounds, meta.marks, meta.lights, meta.points = facts.bounds, facts.marks, facts.lights, facts.points
    meta.floors = facts.floors
    meta.stamp = job.options.stamp ~= false and native.stamp(built.inputs, degrees, nil, name) or nil
    if meta.stamp and has_glass(meta.marks) then
      meta.opaque_stamp = native.stamp(built.inputs, degrees, meta.marks, name)
    end
    local sprite = native.sprite(built.inputs, degrees, job.look.native, name, companion())
    catalog.drafts[sprite] = job.look.draft
      and function()
        return native.sprite(built.inputs, degrees, job.look.draft, name)
      end
    return scales.offer(sprite, at_scale(native.sprite)), meta
  end)
  if job.options.shadow then
    sprites.add_task(set, name .. ".shadow", ahead, function()
      local shadow = native.shadow(run().inputs, degrees, job.look.native, name, companion())
      return scales.offer(shadow, at_scale(native.shadow)), plan.shadow_meta(name, meta)
    end)
  end
  return name
end

---@param set gmm.Set
---@param source gmm.Model
---@param options gmm.BakeOptions
---@param settled gmm.BakeLook
---@param parts gmm.PartChoice
local function add_model(set, source, options, settled, parts)
  local job = plan.job(source, options, settled, parts, set.info.camera)
  if job.look.options.slices then
    slices(set, job)
    return
  end
  for _, film in ipairs(job.films) do
    for turn = 0, job.turns - 1 do
      local names = {}
      for frame = 0, film.frames - 1 do
        names[frame + 1] = add_sprite(set, job, film, turn, frame)
      end
      plan.animate(set, job, film, turn, names, job.options.shadow)
    end
  end
end

--- Puts a model in the catalog. Its sprites are declared afresh at each look, with its parameters as they then are.
---@param source gmm.Model
---@param options gmm.BakeOptions
---@param first string the name of its bake's first model
---@param parts gmm.PartChoice
---@param fixed? boolean its style cannot be tweaked
local function list_model(source, options, first, parts, fixed)
  local function alone()
    local set = sprites.new()
    set.info.camera = look.camera(options)
    step.within(source.origin, add_model, set, source, options, look.settle(options, first, fixed), parts)
    return set
  end
  local item = { kind = "model", name = source.name, origin = source.origin, model = source }
  item.value, item.bake = alone, alone
  catalog.add(item)
end

--- Bakes models to a set: every variant, action, turn and frame.
---@param models gmm.Model|table
---@param options? gmm.BakeOptions
---@return gmm.Set
local function bake(models, options)
  if type(options) == "table" and rawget(options, "scale") then -- the nearest name, style, would mislead
    check.fail("a bake has no scale; tile sets the size of its sprites")
  end
  options = OPTIONS.bake:read(options)
  local set, known = sprites.new(), {}
  set.info.camera = look.camera(options)
  local sources, parts = plan.collect(models, nil, {}), plan.choose_parts(options)
  if #sources == 0 then
    check.fail("there are no models to bake")
  end
  local settled = look.settle(options, sources[1].name)
  set.info.look = { name = settled.name, tweaked = settled.tweaked }
  for _, source in ipairs(sources) do
    for name in pairs(source.params) do
      known[name] = true
    end
    step.within(source.origin, add_model, set, source, options, settled, parts)
    list_model(source, options, sources[1].name, parts)
  end
  for name in pairs(options.params or {}) do
    check.member(known, name, "parameter")
  end
  return set
end

--- The camera options that give this camera, which may be that of a set since resized, or read from an atlas.
---@param camera gmm.Camera
---@param options gmm.LookOptions those that it may have come from
---@return gmm.LookOptions
local function aimed_as(camera, options)
  local aimed = overlay(options, { tile = camera.tile, rise = camera.rise })
  aimed.pitch, aimed.slices = nil, nil
  aimed.yaw = options.yaw or math.deg(math.atan(-camera.right[2], camera.right[1]))
  return aimed
end

--- For gmm's own models: a function that adds one to a set, in the camera and style of another's bake. They stay out
--- of the catalog.
---@param like gmm.Set
---@param own gmm.LookOptions what they all have in place of that bake's
---@return fun(set: gmm.Set, source: gmm.Model, meta: table) add for a model of one still, with more metadata
local function matching(like, own)
  local camera, kept = like.info.camera, like.info.look or { name = "look.plain", tweaked = {} }
  local tweaked = OPTIONS.bake:read(OPTIONS.look:pick(overlay(aimed_as(camera, kept.tweaked), own)))
  local settled = look.finish(tweaked, kept.name)
  return function(set, source, meta)
    local job = plan.job(source, tweaked, settled, {}, camera)
    add_sprite(set, job, job.films[1], 0, 0, meta)
  end
end

--- Each variant's triangles as the bytes of an OBJ file, by name; one for each frame of an animated model.
---@param models gmm.Model|table
---@return table<string, gmm.Bytes>
local function obj(models)
  local files = {}
  for _, source in ipairs(plan.collect(models, nil, {})) do
    for _, variant in ipairs(model.variants(source)) do
      for action, timing in pairs(source.actions or { [false] = { frames = source.frames or 1 } }) do
        for frame = 0, timing.frames - 1 do
          local name = variant.name .. (action and "/" .. action or "")
          local picture = timings.picture(action or nil, timing, frame)
          local built = step.within(source.origin, model.run, model.task(source, variant, picture, 1))
          files[(action or source.frames) and name .. "/" .. frame or name] = native.obj(built.inputs[1])
        end
      end
    end
  end
  return files
end

return { bake = bake, obj = obj, list_model = list_model, matching = matching }
