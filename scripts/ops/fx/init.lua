--- Effects by name, chained in order.

local OPTIONS = require("ops.fx.options")
local check = require("engine.check")
local cpu = require("ops.fx.cpu")
local effects = require("ops.fx.effect")
local native = require("native.fx")
local sprites = require("engine.set")
local step = require("native.step")
local tweaked = require("ops.fx.tweaks")
local with_room = require("ops.fx.halo")

---@class gmm.fx
---@field names string[] the names of all the effects
local fx = { names = effects.NAMES }

local MAX_PASSES = 64

--- A function that runs the chain. Neighbouring shaders become one step, and stay in GL between passes.
---@param chain gmm.Effect[]
---@param timeout number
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

--- Checks a call, makes room if asked, and runs it with its tweaks. A tweak never changes the size.
---@param make fun(subject: any, chain: gmm.EffectSpec[], options: table): any
---@param subject any
---@param chain gmm.EffectSpec|gmm.EffectSpec[]
---@param options table as read
---@return any
local function through(make, subject, chain, options)
  subject = sprites.cast(subject)
  if not (sprites.is_set(subject) or step.is_image(subject)) then
    check.fail("effects take an image or a set, not %s", check.kind(subject))
  end
  local resolved = effects.chain(chain)
  return (tweaked(make, with_room(subject, resolved, options.grow), chain, resolved, options))
end

---@param subject gmm.Image|gmm.Set
---@param chain gmm.EffectSpec[]
---@param options table
---@return gmm.Image|gmm.Set
local function apply(subject, chain, options)
  local run, time = compile(effects.chain(chain), options.timeout, sprites.is_set(subject)), options.time
  if not sprites.is_set(subject) then
    return (
      run(subject --[[@as gmm.Image]], time)
    )
  end
  local set = subject --[[@as gmm.Set]]
  local moments = moments_of(set)
  return (set:map(function(image, name)
    return (run(image, time + (moments[name] or 0)))
  end))
end

--- The image, or every sprite of the set, through the effects. Pivot and other layers are kept, and so is the size
--- unless `grow` is set. Time moves on through the frames of a set's animations.
---@generic T: gmm.Image|gmm.Set
---@param subject T
---@param chain gmm.EffectSpec|gmm.EffectSpec[]
---@param options? gmm.FxOptions
---@return T
function fx.apply(subject, chain, options)
  return (through(apply, subject, chain, OPTIONS.APPLY:read(options)))
end

---@param image gmm.Image|gmm.Set
---@param chain gmm.EffectSpec[]
---@param options table
---@return gmm.Set
local function animate(image, chain, options)
  if options.name and sprites.is_set(image) then
    check.fail("a set's animations are named after its sprites, so it takes no name")
  end
  local count, fps, time, loop = options.frames, options.fps, options.time, options.loop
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

--- A still image through the effects as time passes: a set of NAME/0, NAME/1 and so on, with the animation NAME.
--- Each sprite of a set gives an animation of its own name.
---@param image gmm.Image|gmm.Set
---@param chain gmm.EffectSpec|gmm.EffectSpec[]
---@param options? gmm.FxFramesOptions
---@return gmm.Set
function fx.frames(image, chain, options)
  return (through(animate, image, chain, OPTIONS.FRAMES:read(options)))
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

---@param name string
---@return fun(subject: gmm.Image|gmm.Set, parameters?: table): gmm.Image|gmm.Set
local function named(name)
  return function(subject, parameters)
    local spec = { name }
    for key, value in pairs(check.type(parameters or {}, "the parameters", "table")) do
      spec[check.type(key, "a parameter's name", "string")] = value
    end
    return (through(apply, subject, { spec }, OPTIONS.APPLY:read({ grow = true })))
  end
end

--- Streaks of rain, with lightning.
---@type fun(subject: gmm.Image|gmm.Set, parameters?: gmm.FxRainOptions): gmm.Image|gmm.Set
fx.rain = named("rain")
--- Drifting fog.
---@type fun(subject: gmm.Image|gmm.Set, parameters?: gmm.FxFogOptions): gmm.Image|gmm.Set
fx.fog = named("fog")
--- A curved tube with scanlines.
---@type fun(subject: gmm.Image|gmm.Set, parameters?: gmm.FxCrtOptions): gmm.Image|gmm.Set
fx.crt = named("crt")
--- Large dithered pixels.
---@type fun(subject: gmm.Image|gmm.Set, parameters?: gmm.FxPixelateOptions): gmm.Image|gmm.Set
fx.pixelate = named("pixelate")
--- Glowing edges. A cut-out grows to hold its halo.
---@type fun(subject: gmm.Image|gmm.Set, parameters?: gmm.FxNeonOptions): gmm.Image|gmm.Set
fx.neon = named("neon")
--- A shimmer.
---@type fun(subject: gmm.Image|gmm.Set, parameters?: gmm.FxHeatOptions): gmm.Image|gmm.Set
fx.heat = named("heat")
--- Green, with grain.
---@type fun(subject: gmm.Image|gmm.Set, parameters?: gmm.FxNightvisionOptions): gmm.Image|gmm.Set
fx.nightvision = named("nightvision")
--- Torn rows.
---@type fun(subject: gmm.Image|gmm.Set, parameters?: gmm.FxGlitchOptions): gmm.Image|gmm.Set
fx.glitch = named("glitch")
--- Bright parts spill light. A cut-out grows to hold its halo.
---@type fun(subject: gmm.Image|gmm.Set, parameters?: gmm.FxBloomOptions): gmm.Image|gmm.Set
fx.bloom = named("bloom")
--- No colour.
---@type fun(subject: gmm.Image|gmm.Set, parameters?: gmm.FxGrayscaleOptions): gmm.Image|gmm.Set
fx.grayscale = named("grayscale")
--- Black outside a circle.
---@type fun(subject: gmm.Image|gmm.Set, parameters?: gmm.FxPortalOptions): gmm.Image|gmm.Set
fx.portal = named("portal")
--- A pool of light.
---@type fun(subject: gmm.Image|gmm.Set, parameters?: gmm.FxLightOptions): gmm.Image|gmm.Set
fx.light = named("light")

return fx
