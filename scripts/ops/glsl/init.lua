--- Shaders as build steps. A shader is the path of a .glsl or Shadertoy .json file, or { code = "..." }.

local check = require("engine.check")
local job = require("ops.glsl.job")
local link = require("ops.glsl.link")
local load_shader = require("ops.glsl.shadertoy")
local native = require("native.glsl")
local outputs = require("engine.outputs")
local path = require("engine.path")
local pins = require("ops.pins")
local sounds = require("ops.glsl.sound")
local soundtrack = require("ops.film.soundtrack")
local sprites = require("engine.set")
local step = require("native.step")
local tokens = require("ops.glsl.tokens")
local tweakable = require("ops.tweakable")

---@alias gmm.ShaderSource string|{ code: string, name?: string }

---@class gmm.ShaderOptions
---@field width? integer 640
---@field height? integer 360
---@field time? number of the first frame, in seconds; 0
---@field fps? number 30
---@field frames? integer for `frames` and `mp4`; 30
---@field cache? boolean for `frames`: false stores none, for frames that go straight to files; true
---@field crf? number for `mp4`: from 1 (best) to 51; 18
---@field sound? boolean for `frames` and `mp4`: false leaves it out
---@field loop? boolean for `frames`: fade the end into the start
---@field name? string for `frames`: the animation's; the file's by default
---@field seconds? number for `sound`; 10
---@field alpha? "opaque"|"straight"|"premultiplied"|"glow"
---@field channels? table<string|integer, gmm.Channel>
---@field uniforms? table<string, number|boolean|string|table>
---@field mouse? number[] iMouse
---@field date? number[] iDate
---@field timeout? number seconds for one frame; 60

--- One pass of a chain. iChannel0 is the pass before it, and iChannel1 the chain's input.
---@class gmm.ChainPass: gmm.GlslFile
---@field uniforms? table<string, any>
---@field channels? table<string, gmm.Channel|integer> by sampler name; a number is that pass, and 0 the input
---@field filter? string how it reads passes and the input; linear
---@field wrap? string clamp
---@field scale? number of its picture against the input's; not for the last pass

---@class gmm.glsl
local glsl = {}

local ALPHAS = tokens.set("opaque straight premultiplied glow")
local MAX_FRAMES, MAX_SIDE = 100000, 8192

---@param options? table
---@param extra string the options beyond those that all share
---@return table options
---@return gmm.GlslTake
local function take_of(options, extra)
  options = check.options(options, check.keys(tokens.set("time fps mouse date timeout " .. extra)))
  ---@type table<string, any>
  local take = {
    width = check.integer(options.width or 640, "width", 1, MAX_SIDE),
    height = check.integer(options.height or 360, "height", 1, MAX_SIDE),
    time = check.number(options.time or 0, "time", 0, 1e6),
    fps = check.number(options.fps or 30, "fps", 0.01, 1000),
    timeout = check.number(options.timeout or 60, "timeout", 0.001, 86400),
    encoding = check.member(ALPHAS, options.alpha or "opaque", "alpha") and options.alpha or "opaque",
  }
  for name, fallback in pairs({ mouse = { 0, 0, 0, 0 }, date = { 2024, 0, 1, 0 } }) do
    for i, number in ipairs(check.list(options[name] or fallback, name, 2, 4)) do
      fallback[i] = check.number(number, name)
    end
    take[name] = fallback
  end
  return options, take
end

--- Internal: the shader's passes, ready for gmm's runner or a web player.
---@param source gmm.ShaderSource
---@param options? { channels?: table, uniforms?: table }
---@param sound? boolean its sound pass in place of the others
---@return gmm.GlslProgram
function glsl.program(source, options, sound)
  local shader = load_shader(source)
  local passes, last = sound and { shader.sound } or shader.passes, shader.passes[#shader.passes]
  if sound and not shader.sound or not sound and (not last or last.kind ~= "image") then
    check.fail("%s has no %s", shader.name, sound and "mainSound" or "image pass")
  end
  return link.program(shader, passes, options and options.channels or {}, options and options.uniforms or {})
end

--- One frame of a Shadertoy shader.
---@param source gmm.ShaderSource
---@param given? gmm.ShaderOptions
---@return gmm.Image
function glsl.image(source, given)
  local options, take = take_of(given, "width height alpha channels uniforms")
  return (job.frames(glsl.program(source, options), take)(1))
end

--- A set of NAME/0, NAME/1 and so on, with the animation NAME.
---@param source gmm.ShaderSource
---@param given? gmm.ShaderOptions
---@return gmm.Set
function glsl.frames(source, given)
  local options, take = take_of(given, "width height alpha channels uniforms frames loop name cache sound")
  local count = check.integer(options.frames or 30, "frames", 1, MAX_FRAMES)
  local faded = check.type(options.loop or false, "loop", "boolean") and count // 2 or 0
  take.frames, take.cache = count + faded, options.cache
  local program = glsl.program(source, options)
  local frame, set, name = job.frames(program, take), sprites.new(), options.name or path.stem(program.name)
  for n = 1, count do
    set:add(("%s/%d"):format(name, n - 1), function()
      -- What follows the last frame fades out over the first ones.
      return n <= faded and native.fade(frame(count + n), frame(n), n / (faded + 1)) or frame(n)
    end)
  end
  set:animate(name, table.move(set.names, 1, count, 1, {}), { fps = take.fps })
  if soundtrack.wanted(options) then
    set.animations[name].sound = sounds.track(load_shader(source), program, options, take, count / take.fps)
  end
  return set
end

--- The bytes of an H.264 film, encoded as it is drawn, with the shader's sound.
---@param source gmm.ShaderSource
---@param given? gmm.ShaderOptions
---@return fun(): string
function glsl.mp4(source, given)
  local options, take = take_of(given, "width height alpha channels uniforms frames crf sound")
  take.frames = check.integer(options.frames or 30, "frames", 1, MAX_FRAMES)
  local program, seconds = glsl.program(source, options), take.frames / take.fps
  local film = job.mp4(program, take, options.crf or 18)
  local sound = soundtrack.wanted(options) and sounds.track(load_shader(source), program, options, take, seconds)
  if not sound then
    return film
  end
  return outputs.once(function()
    local dubbed = soundtrack.add(step.constant(film(), program.name), sound, seconds)
    return pins.instead(step.bytes(dubbed), { kind = "mp4" })
  end)
end

--- The bytes of a 16-bit stereo WAV of the shader's mainSound.
---@param source gmm.ShaderSource
---@param given? gmm.ShaderOptions
---@return fun(): string
function glsl.sound(source, given)
  local options, take = take_of(given, "seconds channels uniforms")
  local seconds = check.number(options.seconds or 10, "seconds", 0.001, 3600)
  local wav = sounds.wav(glsl.program(source, options, true), take, seconds)
  return function()
    return pins.instead(wav(), { kind = "wav" })
  end
end

--- Internal.
--- A chain's passes, ready for gmm's runner or a web player. Where they read the chain's input, they hold `input`.
---@param passes gmm.ChainPass[]
---@return gmm.GlslProgram
---@return gmm.Image[] input an empty list, for the input image
function glsl.chain_program(passes)
  local program, input = { name = "", passes = {}, files = {} }, {}
  for i, pass in ipairs(check.list(passes, "the passes", 1)) do
    check.options(pass, { "name", "code", "uniforms", "channels", "filter", "wrap", "scale" })
    local channels, inputs = { iChannel0 = i - 1, iChannel1 = 0 }, {} ---@type table<string, any>, table
    for name, channel in pairs(pass.channels or {}) do
      channels[name] = channel
    end
    for name, channel in pairs(channels) do
      local from = math.type(channel) and check.integer(channel, "a pass's number", 0, i - 1)
      inputs[name] = from and { shape = "flat", filter = pass.filter or "linear", wrap = pass.wrap or "clamp" }
        or link.input(channel, {})
      if from == 0 then
        inputs[name].images, inputs[name].vflip = input, true
      elseif from then
        inputs[name].pass = from
      end
    end
    local file = { name = pass.name or ("pass " .. i), code = check.type(pass.code, "code", "string") }
    local linked, prepared = link.pass({ file }, "image", inputs, pass.uniforms or {}, program.files)
    linked.inputs.iChannel1 = prepared.uses.iChannel1 and linked.inputs.iChannel1 or nil
    linked.scale = pass.scale and i < #passes and check.number(pass.scale, "scale", 0.001, 1) or nil
    program.passes[i] = linked
  end
  return program, input
end

--- Returns a function that runs the passes over an image. Pictures stay in GL, as floats, from one pass to the next.
--- The result has the image's size and pivot, and straight alpha unless `alpha` says otherwise.
---@param passes gmm.ChainPass[]
---@param once? boolean each image is used once, as a film's frames are, and need not stay in memory
---@return fun(image: gmm.Image, options?: gmm.ShaderOptions): gmm.Image
function glsl.chain(passes, once)
  local program, input = glsl.chain_program(passes)
  for _, pass in ipairs(once and program.passes or {}) do
    for _, channel in pairs(pass.inputs) do
      channel.fps = channel.images == input and 1 or channel.fps
    end
  end
  return function(image, given)
    local options, take = take_of(given, "alpha")
    take.width, take.height, take.keeps_pivot = image.width, image.height, true
    input[1], program.name, take.encoding = image, step.label(image), options.alpha or "straight"
    return (job.frames(program, take)(1))
  end
end

--- What a shader reads, found without drawing it.
---@param source gmm.ShaderSource
---@return gmm.ShaderNeeds
function glsl.check(source)
  return (require("ops.glsl.needs")(load_shader(source)))
end

glsl.image, glsl.frames = tweakable.shader(glsl.image), tweakable.shader(glsl.frames)

return glsl
