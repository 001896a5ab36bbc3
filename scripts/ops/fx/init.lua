--- Effects by name, chained in order.

local check = require("engine.check")
local cpu = require("ops.fx.cpu")
local effects = require("ops.fx.effect")
local native = require("native.fx")
local sprites = require("engine.set")
local step = require("native.step")
local tweakable = require("ops.tweakable")

---@class gmm.FxOptions
---@field time? number in seconds; 0
---@field timeout? number seconds for one frame; 60
---@field frames? integer for `frames`; 30
---@field fps? number for `frames`; 15
---@field loop? boolean for `frames`: the last leads into the first; true
---@field name? string for `frames`: the animation's; "fx"

---@class gmm.fx
local fx = { names = effects.NAMES }

local MAX_PASSES = 64

--- A function that runs the chain. Neighbouring shaders become one step, and stay in GL between passes.
---@param chain gmm.Effect[]
---@param timeout? number
---@param once? boolean each image is used once
---@return fun(image: gmm.Image, time: number): gmm.Image
local function compile(chain, timeout, once)
  local links, passes = {}, {}
  for i, effect in ipairs(chain) do
    local run = cpu(effect)
    if run then
      table.insert(links, function(image, time)
        return run(image, effect, time)
      end)
    else
      effects.add_passes(passes, effect)
    end
    if passes[1] and (not chain[i + 1] or cpu(chain[i + 1]) or #passes >= MAX_PASSES - 1) then
      local draw = require("ops.glsl").chain(passes, once)
      table.insert(links, function(image, time)
        return native.repaint(image, draw(image, { time = time, timeout = timeout }))
      end)
      passes = {}
    end
  end
  return function(image, time)
    if not step.is_image(image) then
      check.fail("effects take an image or a set, not %s", check.kind(image))
    end
    for _, link in ipairs(links) do
      image = link(image, time)
    end
    return image
  end
end

--- When each frame of a set's animations is shown.
---@param set gmm.Set
---@return table<string, number>
local function moments_of(set)
  local moments = {}
  for _, animation in pairs(set.animations) do
    local elapsed = 0
    for i, name in ipairs(animation.frames) do
      moments[name] = moments[name] or elapsed
      elapsed = elapsed + (animation.durations and animation.durations[i] / 1000 or 1 / animation.fps)
    end
  end
  return moments
end

--- The image, or every sprite of the set, through the effects. Size, pivot and other layers are kept.
--- Time moves on through the frames of a set's animations.
---@generic T: gmm.Image|gmm.Set
---@param subject T
---@param chain gmm.EffectSpec|gmm.EffectSpec[]
---@param options? gmm.FxOptions
---@return T
function fx.apply(subject, chain, options)
  options = check.options(options, { "time", "timeout" })
  local time = check.number(options.time or 0, "time", 0, 1e6)
  local run = compile(effects.chain(chain), options.timeout, sprites.is_set(subject))
  if not sprites.is_set(subject) then
    return (run(subject, time))
  end
  local set = subject --[[@as gmm.Set]]
  local moments = moments_of(set)
  return (set:map(function(image, name)
    return (run(image, time + (moments[name] or 0)))
  end))
end

--- A still image through the effects as time passes: a set of NAME/0, NAME/1 and so on, with the animation NAME.
--- Each sprite of a set gives an animation of its own name.
---@param image gmm.Image|gmm.Set
---@param chain gmm.EffectSpec|gmm.EffectSpec[]
---@param options? gmm.FxOptions
---@return gmm.Set
function fx.frames(image, chain, options)
  options = check.options(options, { "time", "timeout", "frames", "fps", "loop", "name" })
  if options.name and sprites.is_set(image) then
    check.fail("a set's animations are named after its sprites, so it takes no name")
  end
  local count, fps =
    check.integer(options.frames or 30, "frames", 1, 100000), check.number(options.fps or 15, "fps", 0.01, 1000)
  local time, loop = check.number(options.time or 0, "time", 0, 1e6), options.loop ~= false
  local run = compile(effects.chain(chain, loop and count / fps or nil), options.timeout)
  local stills, set =
    sprites.merge(sprites.is_set(image) and image or { [options.name or "fx"] = image }), sprites.new()
  for _, name in ipairs(stills.names) do
    local frames = {}
    for n = 0, count - 1 do
      frames[n + 1] = ("%s/%d"):format(name, n)
      set:add(frames[n + 1], function()
        local still, meta = stills:get(name)
        return run(still, time + n / fps), meta
      end)
    end
    set:animate(name, frames, { fps = fps, loop = loop })
  end
  set.info = stills.info
  return set
end

--- One effect as a whole GLSL ES 3.00 fragment shader for a game, which sets iChannel0, iResolution and iTime.
---@param spec gmm.EffectSpec
---@return string
function fx.shader(spec)
  local effect = effects.resolve(spec)
  local frame = require("native.text").embedded("shaders/effects/export.inc")
  return (frame:gsub("{{code}}", { ["{{code}}"] = effect.code or check.fail("a Lua function has no shader") }))
end

--- The content of one HTML file that plays a shader, a preset, an image or an animation.
---@param subject? gmm.ShaderSource|gmm.Image|gmm.Set
---@param options? gmm.PlayerOptions
---@return gmm.Content
function fx.player(subject, options)
  return (require("ops.fx.player")(subject, options))
end

fx.apply, fx.frames = tweakable.effects(fx.apply), tweakable.effects(fx.frames)

--- The parameter that says how far an effect's halo spreads.
local HALOS = { bloom = "reach", neon = "halo" }

--- A cut-out, which has a clear corner, gets room for a halo. A whole picture keeps its size.
---@param subject any
---@param reach integer
---@return any
local function with_room(subject, reach)
  local function margin(image)
    local right, bottom = image.width - 1, image.height - 1
    for _, corner in ipairs({ { 0, 0 }, { right, 0 }, { 0, bottom }, { right, bottom } }) do
      if select(4, image:pixel(corner[1], corner[2])) == 0 then
        return reach
      end
    end
    return 0
  end
  if sprites.is_set(subject) then
    return require("ops.image.reshape").pad(subject, margin)
  end
  return step.is_image(subject) and subject:pad(margin(subject)) or subject
end

---@param name string
---@return fun(subject: any, parameters?: table): any
local function named(name)
  return function(subject, parameters)
    local spec = { name }
    for key, value in pairs(check.type(parameters or {}, "the parameters", "table")) do
      spec[check.type(key, "a parameter's name", "string")] = value
    end
    local reach = HALOS[name] and math.ceil(effects.resolve(spec).values[HALOS[name]][1])
    return (fx.apply(reach and with_room(sprites.cast(subject), reach) or subject, { spec }))
  end
end

--- Streaks of rain, with lightning.
fx.rain = named("rain")
--- Drifting fog.
fx.fog = named("fog")
--- A curved tube with scanlines.
fx.crt = named("crt")
--- Large dithered pixels.
fx.pixelate = named("pixelate")
--- Glowing edges. A cut-out grows to hold its halo.
fx.neon = named("neon")
--- A shimmer.
fx.heat = named("heat")
--- Green, with grain.
fx.nightvision = named("nightvision")
--- Torn rows.
fx.glitch = named("glitch")
--- Bright parts spill light. A cut-out grows to hold its halo.
fx.bloom = named("bloom")
--- No colour.
fx.grayscale = named("grayscale")
--- Black outside a circle.
fx.portal = named("portal")
--- A pool of light.
fx.light = named("light")

return fx
