--- What a shader sounds like: its sound pass, or a film on one of its channels.

local job = require("ops.glsl.job")
local link = require("ops.glsl.link")
local native_video = require("native.video")
local overlay = require("engine.overlay")
local soundtrack = require("ops.film.soundtrack")
local step = require("native.step")

---@class gmm.glsl.sound
local sounds = {}

local BLOCK = 512

--- The bytes of a 16-bit stereo WAV, from the take's time on.
---@param program gmm.GlslProgram a sound pass
---@param take gmm.GlslTake
---@param seconds number
---@return fun(): string
function sounds.wav(program, take, seconds)
  local first, count = math.floor(take.time * job.SAMPLE_RATE + 0.5), math.floor(seconds * job.SAMPLE_RATE + 0.5)
  take = overlay(take, { width = BLOCK, height = BLOCK, time = 0, alpha = "sound", frames = 1, cache = true })
  local block, size = job.frames(program, take), BLOCK * BLOCK
  return function()
    local blocks = {}
    for n = first // size, (first + count - 1) // size do
      table.insert(blocks, block(n + 1):pixels())
    end
    local samples = table.concat(blocks):sub(first % size * 4 + 1, (first % size + count) * 4)
    local format = ("<I2I2I4I4I2I2"):pack(1, 2, job.SAMPLE_RATE, job.SAMPLE_RATE * 4, 4, 16)
    return ("<c4s4"):pack("RIFF", ("<c8s4c4s4"):pack("WAVEfmt ", format, "data", samples))
  end
end

--- A file's comments may mention mainSound, so the prepared source decides.
---@param shader gmm.Shader
---@param picture gmm.GlslProgram
---@return boolean
local function has_pass(shader, picture)
  return shader.sound ~= nil
    and (shader.sound.code ~= shader.passes[1].code or picture.passes[1].source:find("mainSound %(") ~= nil)
end

--- The sound pass that goes with a shader's picture, if it has one.
---@param shader gmm.Shader
---@param picture gmm.GlslProgram
---@param options { channels?: table, uniforms?: table } the picture's
---@return gmm.GlslProgram?
function sounds.program(shader, picture, options)
  if not has_pass(shader, picture) then
    return nil
  end
  -- What only the picture reads would be refused as unknown.
  local code, own = shader.sound.code .. (shader.common and shader.common.code or ""), { channels = {}, uniforms = {} }
  for _, said in pairs(shader.sound.channels) do
    code = code .. " " .. (said.file or "")
  end
  for kind, kept in pairs(own) do
    for key, value in pairs(options[kind] or {}) do
      local name = math.type(key) and "iChannel" .. key or key
      if code:find("%f[%w_]" .. name:gsub("%p", "%%%0") .. "%f[^%w_]") then
        kept[key] = value
      end
    end
  end
  return link.program(shader, { shader.sound }, own.channels, own.uniforms)
end

--- The inputs that are films with sound, one for each name.
---@param program gmm.GlslProgram
---@return gmm.GlslInput[]
function sounds.films(program)
  local films, seen = {}, {}
  for _, pass in ipairs(program.passes) do
    for _, input in pairs(pass.inputs) do
      if input.sound and not seen[input.sound.name] then
        films[#films + 1], seen[input.sound.name] = input, true
      end
    end
  end
  return films
end

--- The sound of so many seconds of the picture: the sound pass, or else the first film's. Nothing is drawn until a film
--- takes it.
---@param shader gmm.Shader
---@param picture gmm.GlslProgram
---@param take gmm.GlslTake
---@param seconds number
---@return gmm.Soundtrack?
function sounds.track(shader, picture, take, seconds)
  local sound, films = nil, sounds.films(picture)
  if has_pass(shader, picture) then
    sound = soundtrack.new(shader.name, 0, seconds, function()
      local wav = sounds.wav(assert(sounds.program(shader, picture, take)), take, seconds)
      return native_video.open(step.constant(wav(), shader.name))
    end)
  elseif films[1] then
    local film = table.remove(films, 1)
    local period = #film.images / film.fps
    sound = soundtrack.repeated(film.sound, take.time / period, seconds / period)
  end
  for _, film in ipairs(sound and films or {}) do
    soundtrack.leave_out(film.sound, ("that of %s is used"):format(sound and sound.name))
  end
  return sound
end

return sounds
