--- Models to a sprite set: every variant, action, turn and frame. Nothing is run until a sprite is wanted.

local catalog = require("engine.catalog")
local OPTIONS = require("ops.iso.options")
local check = require("engine.check")
local look = require("ops.iso.look")
local model = require("ops.iso.model")
local native = require("native.bake")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local path = require("engine.path")
local sandbox = require("engine.sandbox")
local sprites = require("engine.set")
local step = require("native.step")
local tasks = require("engine.tasks")
local timings = require("ops.iso.timing")

--- The parts that a bake names, and those that its models have shown so far.
---@class gmm.PartChoice
---@field only? table<string, true>
---@field without? table<string, true>
---@field seen? table<string, true>

---@param options gmm.BakeOptions
---@return gmm.PartChoice
local function choose_parts(options)
  local choice = {}
  for _, field in ipairs({ "only", "without" }) do
    local given = options[field]
    for _, name in ipairs(type(given) == "string" and { given } or given or {}) do
      choice[field] = choice[field] or {}
      choice[field][name] = true
    end
  end
  local origin = step.origin()
  table.insert(outputs.afterwards, function()
    for name in pairs(choice.seen and choice.without or {}) do
      if not choice.seen[name] then
        step.within(origin, outputs.warn, ('without names the part "%s", which no model has'):format(name))
      end
    end
  end)
  return choice
end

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

--- What one model is baked with.
---@class gmm.Baking
---@field set gmm.Set
---@field model gmm.Model
---@field options gmm.BakeOptions
---@field look userdata
---@field turns integer
---@field parts gmm.PartChoice

---@param job gmm.Baking
---@param name string
---@param meta table<string, any>
---@param run fun(): gmm.Built
---@param ahead function[] starts that run
---@return string name
local function add_sprite(job, name, meta, run, ahead)
  local source, degrees = job.model, 360 * meta.turn / job.turns
  local footprint = source.footprint or { 1, 1 }
  meta.footprint = (degrees + 45) // 90 % 2 == 1 and { footprint[2], footprint[1] } or footprint
  meta.model, meta.turns, meta.origin = source.name, job.turns, source.origin
  meta.category, meta.role, meta.ghost = source.category, source.role, source.ghost
  sprites.add_task(job.set, name, ahead, function()
    local built = run()
    local facts = built.facts[meta.turn]
    meta.bounds, meta.marks, meta.lights, meta.points = facts.bounds, facts.marks, facts.lights, facts.points
    meta.stamp = job.options.stamp ~= false and native.stamp(built.inputs, degrees, nil, name) or nil
    if meta.stamp and has_glass(meta.marks) then
      meta.opaque_stamp = native.stamp(built.inputs, degrees, meta.marks, name)
    end
    return native.sprite(built.inputs, degrees, job.look, name), meta
  end)
  if job.options.shadow then
    sprites.add_task(job.set, name .. ".shadow", ahead, function()
      local about = { shadow_of = name, category = source.category, origin = source.origin }
      about.box = meta.box and meta.box .. ".shadow"
      return native.shadow(run().inputs, degrees, job.look, name), about
    end)
  end
  return name
end

---@param job gmm.Baking
---@param name string
---@param size gmm.Vec3
local function warn_if_tiny(job, name, size)
  local camera = job.set.info.camera
  local x, y, z = size[1], size[2], size[3]
  local width = x * math.abs(camera.right[1]) + y * math.abs(camera.right[2])
  local height = x * math.abs(camera.down[1]) + y * math.abs(camera.down[2]) + z * camera.rise
  if math.max(width, height) < 1 then
    local message = 'the model "%s" is %.2g by %.2g pixels, so its sprite is one pixel or none; scale it or the tile up'
    outputs.warn(message:format(name, width, height))
  end
end

--- One run of the model, which is made at most once.
---@param job gmm.Baking
---@param variant gmm.Variant
---@param picture gmm.Picture
---@return fun(): gmm.Built run
---@return function[] ahead
local function plan_run(job, variant, picture)
  local parts, task, built = job.parts, nil, nil
  local function new_task()
    picture.only, picture.without = parts.only, parts.without
    task = model.task(job.model, variant, picture, job.turns)
    return task
  end
  local function start()
    if not task then
      tasks.start(new_task())
    end
  end
  local function run()
    if built then
      return built
    end
    built = model.run(task or new_task())
    parts.seen = parts.seen or {}
    for name in pairs(parts.without or {}) do
      parts.seen[name] = parts.seen[name] or built.parts[name]
    end
    if picture.frame == picture.frames // 2 then -- an animation may start or end as a speck
      warn_if_tiny(job, variant.name, built.size)
    end
    return built
  end
  return run, { start }
end

--- Adds one still, or one animation, in all its turns. The turns share a run of the model.
---@param job gmm.Baking
---@param variant gmm.Variant
---@param action? string
---@param timing? gmm.Action
local function add_action(job, variant, action, timing)
  local frames, runs, aheads = timing and timing.frames or 1, {}, {}
  for frame = 0, frames - 1 do
    runs[frame], aheads[frame] = plan_run(job, variant, timings.picture(action, timing, frame))
  end
  for turn = 0, job.turns - 1 do
    local name, names = variant.name .. (action and "/" .. action or "") .. (job.turns > 1 and "#" .. turn or ""), {}
    for frame = 0, frames - 1 do
      local meta = { variant = job.model.variants and variant.key, action = action, turn = turn }
      meta.frame, meta.box = timing and frame, timing and variant.name
      names[frame + 1] = add_sprite(job, timing and name .. "/" .. frame or name, meta, runs[frame], aheads[frame])
    end
    if timing then
      local playback, shadows = timings.playback(timing, job.model.fps, 360 * turn / job.turns), {}
      job.set:animate(name, names, playback)
      if job.options.shadow then
        for i, frame in ipairs(names) do
          shadows[i] = frame .. ".shadow"
        end
        job.set:animate(name .. ".shadow", shadows, playback)
      end
    end
  end
end

---@param set gmm.Set
---@param source gmm.Model
---@param options gmm.BakeOptions
---@param compiled userdata
---@param parts gmm.PartChoice
local function add_model(set, source, options, compiled, parts)
  local job = { set = set, model = source, options = options, look = compiled, parts = parts }
  job.turns = options.turns or source.turns or 1
  if source.look then
    local own = check.options(source.look, OPTIONS.look.names)
    for _, field in ipairs(OPTIONS.camera.names) do
      if own[field] ~= nil then
        check.fail("a model's look cannot set %s: a set has one camera. Bake this model by itself", field)
      end
    end
    job.options = OPTIONS.look:read(overlay(OPTIONS.look:pick(options), own))
    job.look = look.compile(job.options)
  end
  for _, variant in ipairs(model.variants(source, options.params)) do
    for action, timing in pairs(source.actions or {}) do
      add_action(job, variant, action, timing)
    end
    if not source.actions then
      add_action(job, variant, nil, source.frames and { frames = source.frames })
    end
  end
end

--- Puts a model in the catalog. Its sprites are declared afresh at each look, with its parameters as they then are.
---@param source gmm.Model
---@param options gmm.BakeOptions
---@param compiled any
---@param parts gmm.PartChoice
local function list_model(source, options, compiled, parts)
  local function alone()
    local set = sprites.new()
    set.info.camera = look.camera(options)
    step.within(source.origin, add_model, set, source, options, compiled, parts)
    return set
  end
  local item = { kind = "model", name = source.name, origin = source.origin, model = source }
  item.value, item.bake = alone, alone
  catalog.add(item)
end

--- The models in a model, a list, a table by name, or any nesting of these.
---@param given any
---@param key any
---@param found gmm.Model[]
---@param depth? integer
---@return gmm.Model[] found
local function collect(given, key, found, depth)
  if model.is_model(given) then
    local name = given.name or type(key) == "string" and key or path.stem(sandbox.file_of(given) or "model")
    given.name = check.name(name, "a model's name")
    table.insert(found, given)
  elseif type(given) ~= "table" then
    check.fail("models come from iso.model({ ... }) or iso.load(glob), and this is %s", type(given))
  elseif depth == 64 then
    check.fail("among the models, a table holds itself")
  else
    for inner_key, inner in pairs(given) do
      collect(inner, inner_key, found, (depth or 0) + 1)
    end
  end
  return found
end

--- Bakes models to a set: every variant, action, turn and frame.
---@param models gmm.Model|table
---@param options? gmm.BakeOptions
---@return gmm.Set
local function bake(models, options)
  options = OPTIONS.bake:read(options)
  local set, compiled, known = sprites.new(), look.compile(options), {}
  set.info.camera = look.camera(options)
  local sources, parts = collect(models, nil, {}), choose_parts(options)
  if #sources == 0 then
    check.fail("there are no models to bake")
  end
  for _, source in ipairs(sources) do
    for name in pairs(source.params) do
      known[name] = true
    end
    step.within(source.origin, add_model, set, source, options, compiled, parts)
    list_model(source, options, compiled, parts)
  end
  for name in pairs(options.params or {}) do
    check.member(known, name, "parameter")
  end
  return set
end

--- Each variant's triangles as the bytes of an OBJ file, by name; one for each frame of an animated model.
---@param models gmm.Model|table
---@return table<string, gmm.Bytes>
local function obj(models)
  local files = {}
  for _, source in ipairs(collect(models, nil, {})) do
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

return { bake = bake, obj = obj }
