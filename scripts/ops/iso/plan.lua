--- Which pictures a model has, what they are called, and the runs of the model that they are made from.

local OPTIONS = require("ops.iso.options")
local check = require("engine.check")
local look = require("ops.iso.look")
local model = require("ops.iso.model")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local path = require("engine.path")
local sandbox = require("engine.sandbox")
local step = require("native.step")
local tasks = require("engine.tasks")
local timings = require("ops.iso.timing")

---@class gmm.iso.plan
local plan = {}

--- The models in a model, a list, a table by name, or any nesting of these.
---@param given any
---@param key any
---@param found gmm.Model[]
---@param depth? integer
---@return gmm.Model[] found
function plan.collect(given, key, found, depth)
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
      plan.collect(inner, inner_key, found, (depth or 0) + 1)
    end
  end
  return found
end

--- The parts that a bake names, and those that its models have shown so far.
---@class gmm.PartChoice
---@field only? table<string, true>
---@field without? table<string, true>
---@field gear? table<string, integer>
---@field seen? table<string, true>

---@param options gmm.BakeOptions
---@return gmm.PartChoice
function plan.choose_parts(options)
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

--- What one model is baked with.
---@class gmm.Baking
---@field model gmm.Model
---@field options gmm.BakeOptions
---@field look gmm.BakeLook
---@field camera gmm.Camera
---@field turns integer
---@field parts gmm.PartChoice
---@field films gmm.Film[]

--- One still, or one animation, of a variant. Its turns share the runs of the model.
---@class gmm.Film
---@field variant gmm.Variant
---@field action? string
---@field timing? gmm.Action none for a still
---@field frames integer
---@field runs table<integer, fun(): gmm.Built> by frame, from 0
---@field aheads table<integer, function[]> each starts a run

---@param job gmm.Baking
---@param name string
---@param size gmm.Vec3
local function warn_if_tiny(job, name, size)
  local camera = job.camera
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
    picture.only, picture.without, picture.gear = parts.only, parts.without, parts.gear
    picture.hd = job.look.options.style == "hd" or nil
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

---@param job gmm.Baking
---@param variant gmm.Variant
---@param action? string
---@param timing? gmm.Action
local function add_film(job, variant, action, timing)
  local frames, runs, aheads = timing and timing.frames or 1, {}, {}
  for frame = 0, frames - 1 do
    runs[frame], aheads[frame] = plan_run(job, variant, timings.picture(action, timing, frame))
  end
  local film = { variant = variant, action = action, timing = timing, frames = frames, runs = runs, aheads = aheads }
  table.insert(job.films, film)
end

---@param source gmm.Model
---@param options gmm.BakeOptions
---@param settled gmm.BakeLook the options'
---@param parts gmm.PartChoice
---@param camera gmm.Camera
---@return gmm.Baking
function plan.job(source, options, settled, parts, camera)
  local job = { model = source, options = options, look = settled, camera = camera, parts = parts, films = {} }
  job.turns = options.turns or source.turns or 1
  if source.look then
    local own = check.options(source.look, OPTIONS.look.names)
    for _, field in ipairs(OPTIONS.camera.names) do
      if own[field] ~= nil then
        check.fail("a model's look cannot set %s: a set has one camera. Bake this model by itself", field)
      end
    end
    job.options = OPTIONS.look:read(overlay(OPTIONS.look:pick(options), own))
    job.look = look.vary(settled, job.options, own, source.name, parts.gear ~= nil)
  end
  if source.import then
    look.import_styles[source.import] = overlay(look.import_styles[source.import], { [job.look.options.style] = true })
  end
  for _, variant in ipairs(model.variants(source, options.params)) do
    for action, timing in pairs(source.actions or {}) do
      add_film(job, variant, action, timing)
    end
    if not source.actions then
      add_film(job, variant, nil, source.frames and { frames = source.frames })
    end
  end
  return job
end

--- A sprite's name or, without a frame, its animation's.
---@param film gmm.Film
---@param turn integer
---@param turns integer
---@param frame? integer
---@param gear? string
---@return string
function plan.name(film, turn, turns, frame, gear)
  return film.variant.name
    .. (gear and "/" .. gear or "")
    .. (film.action and "/" .. film.action or "")
    .. (turns > 1 and "#" .. turn or "")
    .. (film.timing and frame and "/" .. frame or "")
end

--- What is known of a sprite before the model is run.
---@param job gmm.Baking
---@param film gmm.Film
---@param turn integer
---@param turns integer
---@param frame integer
---@return table<string, any>
function plan.meta(job, film, turn, turns, frame)
  local source, variant = job.model, film.variant
  local meta = { variant = source.variants and variant.key, action = film.action, turn = turn, turns = turns }
  local footprint = source.footprint or { 1, 1 }
  meta.frame, meta.box = film.timing and frame, film.timing and variant.name
  meta.footprint = (360 * turn / turns + 45) // 90 % 2 == 1 and { footprint[2], footprint[1] } or footprint
  meta.model, meta.look, meta.origin = source.name, job.look.name, source.origin
  meta.category, meta.role, meta.ghost = source.category, source.role, source.ghost
  meta.front = source.front
  return meta
end

---@param name string of the sprite that casts it
---@param meta table<string, any> that sprite's
---@return table<string, any>
function plan.shadow_meta(name, meta)
  return { shadow_of = name, category = meta.category, origin = meta.origin, box = meta.box and meta.box .. ".shadow" }
end

--- Names the animation of one turn, unless the film is a still.
---@param set gmm.Set
---@param job gmm.Baking
---@param film gmm.Film
---@param turn integer
---@param frames string[]
---@param shadow? boolean whether each has one
function plan.animate(set, job, film, turn, frames, shadow)
  if not film.timing then
    return
  end
  local name, shadows = plan.name(film, turn, job.turns), {}
  local playback = timings.playback(film.timing, job.model.fps, 360 * turn / job.turns)
  set:animate(name, frames, playback)
  if shadow then
    for i, frame in ipairs(frames) do
      shadows[i] = frame .. ".shadow"
    end
    set:animate(name .. ".shadow", shadows, playback)
  end
end

return plan
