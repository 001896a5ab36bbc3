--- Shaders as build steps. A shader is the path of a .glsl or Shadertoy .json file, or { code = "..." }.

local OPTIONS = require("ops.glsl.options")
local check = require("engine.check")
local job = require("ops.glsl.job")
local link = require("ops.glsl.link")
local load_shader = require("ops.glsl.shadertoy")
local native = require("native.glsl")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local path = require("engine.path")
local pins = require("ops.pins")
local sounds = require("ops.glsl.sound")
local soundtrack = require("ops.film.soundtrack")
local sprites = require("engine.set")
local step = require("native.step")
local tweaks = require("ops.glsl.tweaks")

---@alias gmm.ShaderSource string|gmm.ShaderCode

---@class gmm.glsl
local glsl = {}

---@param source gmm.ShaderSource
---@param options { channels: table, uniforms: table }
---@param sound? boolean its sound pass in place of the others
---@return gmm.GlslProgram
local function program_of(source, options, sound)
  local shader = load_shader(source)
  local passes, last = sound and { shader.sound } or shader.passes, shader.passes[#shader.passes]
  if sound and not shader.sound or not sound and (not last or last.kind ~= "image") then
    check.fail("%s has no %s", shader.name, sound and "mainSound" or "image pass")
  end
  return link.program(shader, passes, options.channels, options.uniforms)
end

--- The shader's passes as complete GLSL ES 3.00, for WebGL 2 code of your own.
---@param source gmm.ShaderSource
---@param options? gmm.ShaderOptions only its channels and uniforms count
---@return gmm.GlslProgram
function glsl.program(source, options)
  return (program_of(source, OPTIONS.ALL:read(options)))
end

---@param source gmm.ShaderSource
---@param take gmm.GlslTake
---@return gmm.Image
local function draw_image(source, take)
  return (job.frames(program_of(source, take), take)(1))
end

--- One frame of a Shadertoy shader.
---@param source gmm.ShaderSource
---@param options? gmm.ShaderOptions
---@return gmm.Image
function glsl.image(source, options)
  return (tweaks.shader(draw_image, source, OPTIONS.IMAGE:read(options)))
end

---@param source gmm.ShaderSource
---@param options table as read
---@return gmm.Set
local function draw_frames(source, options)
  local count, faded = options.frames, options.loop and options.frames // 2 or 0
  local program, take = program_of(source, options), overlay(options, { frames = count + faded })
  local frame, set, name = job.frames(program, take), sprites.new(), options.name or path.stem(program.name)
  for n = 1, count do
    set:add(("%s/%d"):format(name, n - 1), function()
      -- What follows the last frame fades out over the first ones.
      return n <= faded and native.fade(frame(count + n), frame(n), n / (faded + 1)) or frame(n)
    end)
  end
  set:animate(name, table.move(set.names, 1, count, 1, {}), { fps = take.fps })
  if take.sound then
    set.animations[name].sound = sounds.track(load_shader(source), program, take, count / take.fps)
  end
  return set
end

--- A set of NAME/0, NAME/1 and so on, with the animation NAME.
---@param source gmm.ShaderSource
---@param options? gmm.ShaderFramesOptions
---@return gmm.Set
function glsl.frames(source, options)
  return (tweaks.shader(draw_frames, source, OPTIONS.FRAMES:read(options)))
end

--- The bytes of an H.264 film, encoded as it is drawn, with the shader's sound.
---@param source gmm.ShaderSource
---@param options? gmm.ShaderMp4Options
---@return fun(): string
function glsl.mp4(source, options)
  local take = OPTIONS.MP4:read(options)
  local program, seconds = program_of(source, take), take.frames / take.fps
  local film = job.mp4(program, take, take.crf)
  local sound = take.sound and sounds.track(load_shader(source), program, take, seconds)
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
---@param options? gmm.ShaderSoundOptions
---@return fun(): string
function glsl.sound(source, options)
  local take = OPTIONS.SOUND:read(options)
  local wav = sounds.wav(program_of(source, take, true), take, take.seconds)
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
  for i = 1, #check.list(passes, "the passes", 1) do
    local pass = OPTIONS.PASS:read(check.type(passes[i], "a pass", "table"))
    local channels, inputs = overlay({ iChannel0 = i - 1, iChannel1 = 0 }, pass.channels), {}
    for name, channel in pairs(channels) do
      local from = math.type(channel) and check.integer(channel, "a pass's number", 0, i - 1)
      inputs[name] = from and { shape = "flat", filter = pass.filter, wrap = pass.wrap } or link.input(channel, {})
      if from == 0 then
        inputs[name].images, inputs[name].vflip = input, true
      elseif from then
        inputs[name].pass = from
      end
    end
    local file = { name = pass.name or ("pass " .. i), code = pass.code }
    local linked, prepared = link.pass({ file }, "image", inputs, pass.uniforms, program.files)
    linked.inputs.iChannel1 = prepared.uses.iChannel1 and linked.inputs.iChannel1 or nil
    linked.scale = i < #passes and pass.scale or nil
    program.passes[i] = linked
  end
  return program, input
end

--- Returns a function that runs the passes over an image. Pictures stay in GL, as floats, from one pass to the next.
--- The result has the image's size and pivot, and straight alpha unless `alpha` says otherwise.
---@param passes gmm.ChainPass[]
---@param once? boolean each image is used once, as a film's frames are, and need not stay in memory
---@return fun(image: gmm.Image, options?: gmm.ChainOptions): gmm.Image
function glsl.chain(passes, once)
  local program, input = glsl.chain_program(passes)
  for _, pass in ipairs(once and program.passes or {}) do
    for _, channel in pairs(pass.inputs) do
      channel.fps = channel.images == input and 1 or channel.fps
    end
  end
  local draw = job.moments(program)
  return function(image, options)
    if not step.is_image(image) then
      check.fail("a chain takes an image, not %s", check.kind(image))
    end
    local take = OPTIONS.CHAIN:read(options)
    take.width, take.height = image.width, image.height
    input[1], program.name = image, step.label(image)
    return (draw(take))
  end
end

--- What a shader reads, found without drawing it.
---@param source gmm.ShaderSource
---@return gmm.ShaderNeeds
function glsl.check(source)
  return (require("ops.glsl.needs")(load_shader(source)))
end

return glsl
