--- Packs passes into the job that runtime/glsl/job.h describes, and records the steps that draw its frames.

local check = require("engine.check")
local names = require("ops.glsl.names")
local native = require("native.glsl")
local outputs = require("engine.outputs")
local pins = require("ops.pins")
local step = require("native.step")

--- Internal: what a sampler reads: the latest picture of a pass, or images.
---@class gmm.GlslInput
---@field pass? integer an index into the passes
---@field images? gmm.Image[] several are a film
---@field fps? number the film's
---@field sound? gmm.Soundtrack the film's
---@field shape gmm.GlslShape
---@field filter "nearest"|"linear"|"mipmap"
---@field wrap "clamp"|"repeat"|"mirror"
---@field vflip? boolean the top row is at v = 1
---@field srgb? boolean

--- Internal.
---@class gmm.GlslPass
---@field name string
---@field kind "image"|"buffer"|"cubemap"|"sound"
---@field source string whole GLSL ES 3.00
---@field inputs table<string, gmm.GlslInput> by the sampler's name in the source
---@field uniforms table<string, number[]> by the name in the source
---@field scale? number of its picture against the result's

--- Internal: passes in the order they are drawn; the last makes the result.
---@class gmm.GlslProgram
---@field name string
---@field passes gmm.GlslPass[]
---@field files string[] for reading a driver's log

---@class gmm.GlslTake
---@field width integer
---@field height integer
---@field time number of the first frame
---@field fps number
---@field encoding string
---@field timeout number
---@field mouse number[]
---@field date number[]
---@field frames? integer how many will be drawn at most; 1
---@field cache? boolean whether frames are stored; true
---@field keeps_pivot? boolean that of the first image read

---@class gmm.glsl.job
local job = { SAMPLE_RATE = 44100 }

local MAX_PASSES, MAX_TEXTURES, MAX_BINDINGS, CUBE_SIZE = 64, 32, 8, 1024
local PASS_BYTES, TEXTURE_BYTES = 28 + 20 * MAX_BINDINGS, 24
local MAX_FEEDBACK_FRAMES, MAX_PIXELS = 4000, 1 << 27
local SHAPES = { flat = 0, cube = 1, volume = 2 }
local FILTERS = { nearest = 0, linear = 1, mipmap = 2 }
local WRAPS = { clamp = 0, ["repeat"] = 1, mirror = 2 }
local ENCODINGS = { opaque = 0, straight = 1, premultiplied = 2, glow = 3, sound = 4 }

---@param records string[]
---@param size integer
---@return string
local function padded(records, size)
  return string.pack("c" .. size, table.concat(records))
end

--- Whether some pass reads what it, or a later one, drew in the frame before.
---@param program gmm.GlslProgram
---@return boolean
function job.has_feedback(program)
  for index, pass in ipairs(program.passes) do
    for _, input in pairs(pass.inputs) do
      if input.pass and input.pass >= index then
        return true
      end
    end
  end
  return false
end

---@param pass gmm.GlslPass
---@param take gmm.GlslTake
---@return string
local function uniform_lines(pass, take)
  local standard = {
    iTimeDelta = { 1 / take.fps },
    iFrameRate = { take.fps },
    iSampleRate = { job.SAMPLE_RATE },
    iMouse = take.mouse,
    iDate = take.date,
    gmm_turns = { 3 },
  }
  local lines = {}
  for _, uniforms in ipairs({ standard, pass.uniforms }) do
    for name, numbers in pairs(uniforms) do
      table.insert(lines, table.concat({ names.of(name), table.unpack(numbers) }, " ") .. "\n")
    end
  end
  return table.concat(lines)
end

--- Which of a film's frames shows in frame n, if the film did not repeat.
---@param input gmm.GlslInput
---@param take gmm.GlslTake
---@param n integer
---@return integer
local function elapsed(input, take, n)
  return math.floor((take.time + (n - 1) / take.fps) * (input.fps or 0) + 1e-6)
end

---@param program gmm.GlslProgram
---@param take gmm.GlslTake
---@param whole boolean whether the worker gets all of a film's frames to choose from, or just one
---@return gmm.Bytes packed
---@return integer skipped the number of the first frame, which is iFrame
---@return gmm.GlslInput[] textures
---@return gmm.Image[] images all that the worker may want, if it gets them all
local function pack(program, take, whole)
  local skipped, feedback = math.floor(take.time * take.fps + 0.5), job.has_feedback(program)
  local texts, text_size, passes, textures, records, images, pixels = {}, 0, {}, {}, {}, {}, 0
  local places = {}
  local function text(content)
    table.insert(texts, content .. "\0")
    text_size = text_size + #content + 1
    return text_size - #content - 1
  end
  local function texture(input)
    if not places[input] then
      local count = whole and math.min(#input.images, elapsed(input, take, take.frames or 1) + 2) or 1
      local flip, srgb = input.vflip and 1 or 0, input.srgb and 1 or 0
      places[input] = #textures
      table.insert(textures, input)
      table.insert(records, ("i4i4i4i4i4f"):pack(SHAPES[input.shape], flip, srgb, #images, count, input.fps or 0))
      table.move(input.images, 1, count, #images + 1, images)
    end
    return places[input]
  end
  for i, pass in ipairs(check.list(program.passes, "the passes", 1, MAX_PASSES)) do
    local bindings, cube = {}, pass.kind == "cubemap"
    for name, input in pairs(pass.inputs) do
      local from = { (input.pass or 0) - 1, input.pass and 0 or texture(input) }
      local filter, wrap = check.member(FILTERS, input.filter, "filter"), check.member(WRAPS, input.wrap, "wrap")
      table.insert(bindings, ("i4"):rep(5):pack(text(names.of(name)), from[1], from[2], filter, wrap))
    end
    check.list(bindings, "a pass's textures", 0, MAX_BINDINGS)
    local width = cube and CUBE_SIZE or math.ceil(take.width * (pass.scale or 1))
    local height = cube and CUBE_SIZE or math.ceil(take.height * (pass.scale or 1))
    local name, source, uniforms = text(pass.name), text(pass.source), text(uniform_lines(pass, take))
    local head = ("i4"):rep(7):pack(name, source, uniforms, cube and 1 or 0, width, height, #bindings)
    passes[i], pixels = padded({ head, table.unpack(bindings) }, PASS_BYTES), pixels + width * height
  end
  if pixels > MAX_PIXELS then
    check.fail("%s: its passes hold %d pixels together, and the limit is %d", program.name, pixels, MAX_PIXELS)
  end
  check.list(records, "the textures", 0, MAX_TEXTURES)
  local files, timeout = text(table.concat(program.files, "\n")), math.ceil(take.timeout * 1000)
  local head = ("dd"):pack(take.time - skipped / take.fps, take.fps)
    .. ("i4"):rep(6):pack(ENCODINGS[take.encoding], feedback and 1 or 0, files, #passes, #records, timeout)
  local body = padded(passes, MAX_PASSES * PASS_BYTES) .. padded(records, MAX_TEXTURES * TEXTURE_BYTES)
  return step.constant(head .. body .. table.concat(texts), program.name), skipped, textures, images
end

--- Warns of the first drawn frame that holds NaN, once the build has drawn what it needs.
---@param frames gmm.Image[]
local function watch(frames)
  local origin = step.origin()
  table.insert(outputs.afterwards, function()
    local first, count = nil, 0
    for _, frame in pairs(frames) do
      if native.has_warning(frame) then
        first, count = first or native.warning(frame), count + 1
      end
    end
    if first then
      step.within(origin, outputs.warn, first .. (count > 1 and (" (%d frames have some)"):format(count) or ""))
    end
  end)
end

--- Returns a function that gives frame n, counted from 1.
---@param program gmm.GlslProgram
---@param take gmm.GlslTake
---@return fun(n: integer): gmm.Image
function job.frames(program, take)
  local feedback, frames = job.has_feedback(program), {}
  local packed, skipped, textures, images = pack(program, take, feedback)
  watch(frames)

  local function record(n)
    local inputs = table.move(images, 1, #images, 2, { packed })
    for i, input in ipairs(feedback and {} or textures) do
      inputs[i + 1] = input.images[elapsed(input, take, n) % #input.images + 1]
    end
    -- Frames with feedback wait for each other, or the worker would have to keep starting again.
    table.insert(inputs, feedback and frames[n - 1] or native.driver())
    local how = { keeps_pivot = take.keeps_pivot, cache = take.cache }
    frames[n] = native.frame(inputs, skipped + n - 1, #images, program.name, how)
  end

  return function(n)
    if feedback and n > MAX_FEEDBACK_FRAMES then
      check.fail("%s: the limit on a shader with feedback is %d frames", program.name, MAX_FEEDBACK_FRAMES)
    end
    for missing = feedback and #frames + 1 or n, n do
      record(missing)
    end
    return frames[n]
  end
end

--- One step draws every frame and feeds it to ffmpeg, so that none is stored.
---@param program gmm.GlslProgram
---@param take gmm.GlslTake
---@param crf number
---@return fun(): string
function job.mp4(program, take, crf)
  local packed, skipped, _, images = pack(program, take, true)
  local inputs = table.move(images, 1, #images, 2, { packed })
  table.insert(inputs, native.driver())
  local film = require("native.mp4").shader(inputs, take.fps, crf, skipped, take.frames, #images)
  return outputs.once(function()
    local bytes = step.bytes(film)
    local warning, file = ("z"):unpack(bytes)
    if warning ~= "" then
      outputs.warn(warning)
    end
    return pins.instead(bytes:sub(file), { kind = "mp4" })
  end)
end

return job
