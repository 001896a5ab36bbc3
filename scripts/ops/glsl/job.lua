--- Makes passes into the job that runtime/glsl/job.h describes, and records the steps that draw its frames.

local OPTIONS = require("ops.glsl.options")
local check = require("engine.check")
local names = require("ops.glsl.names")
local native = require("native.glsl")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local pins = require("ops.pins")
local step = require("native.step")

--- What a sampler reads: the latest picture of a pass, or images.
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

--- One pass of a shader.
---@class gmm.GlslPass
---@field name string
---@field kind "image"|"buffer"|"cubemap"|"sound"
---@field source string whole GLSL ES 3.00
---@field inputs table<string, gmm.GlslInput> by the sampler's name in the source
---@field uniforms table<string, number[]> by the name in the source
---@field scale? number of its picture against the result's

--- A shader's passes in the order they are drawn; the last makes the result.
---@class gmm.GlslProgram
---@field name string
---@field passes gmm.GlslPass[]
---@field files string[] for reading a driver's log

--- Internal: a shader's options as they were read.
---@class gmm.GlslTake: gmm.ShaderOptionsRead
---@field alpha string or "sound"
---@field frames? integer how many will be drawn at most; 1
---@field cache? boolean whether frames are stored; true
---@field compile_only? boolean

---@class gmm.glsl.job
local job = { SAMPLE_RATE = 44100 }

local CUBE_SIZE, MAX_FEEDBACK_FRAMES, MAX_PIXELS = 1024, 4000, 1 << 27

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
    iMouse = overlay(OPTIONS.TAKE.options.mouse.default, take.mouse),
    iDate = overlay(OPTIONS.TAKE.options.date.default, take.date),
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

---@param take gmm.GlslTake
---@return integer skipped the number of the first frame, which is iFrame
---@return number start the time of frame 0
local function first_frame(take)
  local skipped = math.floor(take.time * take.fps + 0.5)
  return skipped, take.time - skipped / take.fps
end

---@param program gmm.GlslProgram
---@param take gmm.GlslTake
---@param whole boolean whether the worker gets all of a film's frames to choose from, or just one
---@return gmm.Bytes packed
---@return integer skipped the number of the first frame, which is iFrame
---@return gmm.GlslInput[] textures
---@return gmm.Image[] images all that the worker may want, if it gets them all
local function pack(program, take, whole)
  local skipped, start = first_frame(take)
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
      places[input] = #textures
      table.insert(textures, input)
      records[#textures] =
        { shape = input.shape, flip = input.vflip, srgb = input.srgb, first = #images, count = count, fps = input.fps }
      table.move(input.images, 1, count, #images + 1, images)
    end
    return places[input]
  end
  for i, pass in ipairs(program.passes) do
    local bindings, cube = {}, pass.kind == "cubemap"
    for name, input in pairs(pass.inputs) do
      local binding = { name = text(names.of(name)), filter = input.filter, wrap = input.wrap }
      binding.pass, binding.texture = (input.pass or 0) - 1, input.pass and 0 or texture(input)
      table.insert(bindings, binding)
    end
    passes[i] = {
      name = text(pass.name),
      source = text(pass.source),
      uniforms = text(uniform_lines(pass, take)),
      shape = cube and "cube" or "flat",
      width = cube and CUBE_SIZE or math.ceil(take.width * (pass.scale or 1)),
      height = cube and CUBE_SIZE or math.ceil(take.height * (pass.scale or 1)),
      bindings = bindings,
    }
    pixels = pixels + passes[i].width * passes[i].height
  end
  if pixels > MAX_PIXELS then
    check.fail("%s: its passes hold %d pixels together, and the limit is %d", program.name, pixels, MAX_PIXELS)
  end
  local head = {
    start = start,
    fps = take.fps,
    encoding = take.alpha,
    feedback = job.has_feedback(program),
    files = text(table.concat(program.files, "\n")),
    timeout_ms = math.ceil(take.timeout * 1000),
    compile_only = take.compile_only and 1,
  }
  return native.job(head, passes, records, table.concat(texts), program.name), skipped, textures, images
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

--- The job, and the image that each of its textures shows in frame n.
---@param packed gmm.Bytes
---@param textures gmm.GlslInput[]
---@param take gmm.GlslTake
---@param n integer
---@return (gmm.Bytes|gmm.Image)[]
local function inputs_of(packed, textures, take, n)
  local inputs = { packed } ---@type (gmm.Bytes|gmm.Image)[]
  for i, input in ipairs(textures) do
    inputs[i + 1] = input.images[elapsed(input, take, n) % #input.images + 1]
  end
  return inputs
end

--- Returns a function that gives one frame of a program without feedback, with the pivot of its first image. Takes
--- that differ only in their time, as a film's frames do, share a job.
---@param program gmm.GlslProgram
---@return fun(take: gmm.GlslTake): gmm.Image
function job.moments(program)
  local known, packed, textures
  return function(take)
    local rest = ("%d %d %a %a %s %s/%s"):format(
      take.width,
      take.height,
      take.fps,
      take.timeout,
      take.alpha,
      table.concat(take.mouse, " "),
      table.concat(take.date, " ")
    )
    if rest ~= known then
      local made = { pack(program, overlay(take, { time = 0 }), false) }
      known, packed, textures = rest, made[1], made[3]
    end
    local inputs, skipped, start = inputs_of(packed, textures, take, 1), first_frame(take)
    table.insert(inputs, native.driver())
    local frame = native.frame(inputs, skipped, #textures, program.name, { keeps_pivot = true, delay = start })
    watch({ frame })
    return frame
  end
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
    local inputs = feedback and table.move(images, 1, #images, 2, { packed }) or inputs_of(packed, textures, take, n)
    -- Frames with feedback wait for each other, or the worker would have to keep starting again.
    table.insert(inputs, feedback and frames[n - 1] or native.driver())
    local how = { cache = take.cache, feedback = feedback }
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

--- Fails at the user's line if the program does not compile, for one that is to be run elsewhere.
---@param program gmm.GlslProgram
function job.check(program)
  if not pcall(step.hash, native.driver()) then
    return outputs.warn(program.name .. " is not checked for mistakes, since OpenGL ES 3 is missing here")
  end
  local take = overlay(OPTIONS.IMAGE:read({ width = 1, height = 1 }), { compile_only = true })
  step.hash(native.frame({ (pack(program, take, false)), native.driver() }, 0, 0, program.name, {}))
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
