--- Joins a shader's passes to the images and numbers that they read.

local OPTIONS = require("ops.glsl.options")
local check = require("engine.check")
local files = require("engine.files")
local image = require("ops.image")
local import = require("ops.import.files")
local native_files = require("native.files")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local path = require("engine.path")
local picture = require("native.picture")
local read_volume = require("ops.glsl.volume")
local source = require("ops.glsl.source")
local sprites = require("engine.set")
local step = require("native.step")
local timing = require("ops.film.timing")
local tokens = require("ops.glsl.tokens")
local video = require("ops.video")

--- An image, a set or a clip (a film), a file's path, or a table of one of these and how to read it.
---@alias gmm.Channel gmm.Image|gmm.Set|gmm.Clip|string|gmm.ChannelOptions

---@class gmm.glsl.link
local link = {}

local SHAPES = { cubemap = "cube", volume = "volume" }
--- Live inputs, which are at rest in a build unless an image stands in.
local AT_REST = {
  keyboard = { 256, 3 },
  mic = { 512, 2 },
  music = { 512, 2 },
  musicstream = { 512, 2 },
  buffer = { 1, 1 },
  blank = { 1, 1 },
}
local HEARD = { mic = "a microphone", music = "music", musicstream = "music" }
local SIZES = { float = 1, int = 1, uint = 1, bool = 1, mat2 = 4, mat3 = 9, mat4 = 16 }

---@param faces gmm.Image[]
---@return gmm.Image
local function column(faces)
  local side, items = faces[1].width, {}
  for i, face in ipairs(faces) do
    if face.width ~= side or face.height ~= side then
      check.fail("the images of a cube or volume must be squares of one size")
    end
    items[i] = { face, 0, (i - 1) * side }
  end
  return image.compose(image.new(side, side * #faces), items)
end

---@param given any
---@return gmm.Image[] images
---@return { fps: number, durations?: number[], sound?: gmm.Soundtrack }? film
local function frames_of(given)
  given = type(given) == "string" and import.animation(given) or given
  if
    type(given) == "string"
    and (video.is_clip(given) and path.ending(given) ~= "gif" or native_files.kind(given) == "folder")
  then
    given = video.open(given)
  end
  if video.is_open(given) then
    return given:images(), given
  elseif type(given) == "string" then
    return { image.load(given) }
  elseif step.is_image(given) then
    return { given }
  elseif not sprites.is_set(given) then
    check.fail("a channel takes an image, a set, a clip or a file's path, not %s", type(given))
  end
  local images, animation = sprites.film(given)
  check.list(images, "a channel's frames", 1)
  return images, animation or { fps = 30 }
end

--- A file that a channel names is data, as it is in Shadertoy, unless the channel says that it holds colours.
---@param given any
---@param srgb? boolean
---@return gmm.Image[] images
---@return table? film
local function images_of(given, srgb)
  local images, film = frames_of(given)
  local read = {}
  for i, frame in ipairs(images) do
    read[i] = type(given) == "string" and not srgb and picture.stored(frame) or frame
  end
  return read, film
end

--- An input from what the user gave, with the file's settings where they give none.
---@param given gmm.Channel
---@param said table a gmm.ShaderChannel, or other defaults
---@return gmm.GlslInput
function link.input(given, said)
  local is_wrapped = type(given) == "table" and not sprites.is_set(given) and not video.is_open(given)
  local how = overlay(is_wrapped and given --[[@as table]] or { given })
  local subject = how[1]
  how[1] = nil
  how = OPTIONS.CHANNEL:read(overlay(OPTIONS.CHANNEL:pick(said), how))
  local input = { filter = how.filter, wrap = how.wrap, vflip = how.vflip, srgb = how.srgb }
  local faces, file = how.cube or how.volume, type(subject) == "string" and subject or ""
  local is_bin = path.ending(file) == "bin"
  input.shape = how.cube and "cube" or (how.volume or is_bin) and "volume" or SHAPES[said.type] or "flat"
  if input.vflip == nil then
    input.vflip = input.shape == "flat"
  end
  if is_bin then
    input.images, input.vflip = { read_volume(file) }, false
  elseif input.shape == "flat" then
    local images, film = images_of(subject, input.srgb)
    local fps = how.fps or film and film.fps or 0
    if not how.fps and film and film.durations then
      images, fps = timing.even(images, film.durations)
    end
    input.images, input.fps = images, check.number(fps, "fps", 0, 1000)
    input.sound = fps > 0 and film and film.sound or nil
  else
    local list = {}
    for i = 1, faces and #faces or input.shape == "cube" and 6 or 1 do
      list[i] = images_of(faces and faces[i] or subject, input.srgb)[1]
    end
    input.images = { column(list) }
  end
  return input
end

--- Where the file that a channel names is: beside the shader, under its own path or its bare name.
---@param shader gmm.Shader
---@param said gmm.ShaderChannel
---@return string?
function link.media(shader, said)
  for _, name in ipairs(said.file and { (said.file:gsub("^/+", "")), path.base(said.file) } or {}) do
    if path.is_plain(name) and files.exists(path.join(shader.folder, name)) then
      return path.join(shader.folder, name)
    end
  end
end

--- Whether a build can fill the channel without being given anything.
---@param shader gmm.Shader
---@param said gmm.ShaderChannel
---@return boolean
function link.is_provided(shader, said)
  return (said.pass or AT_REST[said.type] or link.media(shader, said)) ~= nil
end

---@param shader gmm.Shader
---@param said gmm.ShaderChannel
---@return gmm.GlslInput
local function provided_input(shader, said)
  if said.pass then
    local shape = SHAPES[said.type] or "flat"
    return { pass = said.pass, shape = shape, filter = said.filter or "linear", wrap = said.wrap or "clamp" }
  elseif AT_REST[said.type] then
    local blank = image.new(AT_REST[said.type][1], AT_REST[said.type][2], said.type ~= "buffer" and "#000" or nil)
    local is_sound = AT_REST[said.type][2] == 2
    local still = is_sound and blank:blit(image.new(512, 1, "#800000"), 0, 1) or blank
    return link.input(still, { filter = said.filter, wrap = said.wrap, vflip = false })
  end
  local file = link.media(shader, said) --[[@as string]]
  local faces = { file }
  for i = 1, 5 do
    faces[i + 1] = ("%s_%d%s"):format(path.without_ending(file), i, file:match("%.[^./]*$") or "")
  end
  return link.input(said.type == "cubemap" and { cube = faces } or file, said)
end

---@param value any
---@param name string
---@param kind string its GLSL type
---@return number[]
local function numbers_of(value, name, kind)
  local size, numbers = SIZES[kind] or tonumber(kind:match("^[biu]?vec(%d)$")), {}
  local function add(item)
    if type(item) == "table" then
      for _, inner in ipairs(item) do
        add(inner)
      end
    elseif type(item) == "string" then
      for i, byte in ipairs({ check.color(item, name) }) do
        numbers[#numbers + 1] = i <= math.max(size, 3) and byte / 255 or nil
      end
    else
      table.insert(numbers, item == true and 1 or item and check.number(item, name) or 0)
    end
  end
  if not size then
    check.fail("the uniform %s is a %s, which gmm cannot set", name, kind)
  end
  add(value)
  if #numbers == 0 or #numbers % size ~= 0 or #numbers > 4096 then
    check.fail("the uniform %s is a %s, so it takes %d numbers, not %d", name, kind, size, #numbers)
  end
  return numbers
end

--- Prepares one pass. Samplers that the shader declares itself take their inputs by name, as channels do.
---@param parts gmm.GlslFile[]
---@param kind "image"|"buffer"|"cubemap"|"sound"
---@param inputs table<string, gmm.GlslInput>
---@param values table<string, any> for uniforms; those that this pass does not declare are ignored
---@param names string[] the program's files
---@param said? table<string, gmm.ShaderChannel>
---@return gmm.GlslPass
---@return gmm.PreparedSource
function link.pass(parts, kind, inputs, values, names, said)
  local shapes = {}
  for name, channel in pairs(said or {}) do
    shapes[name] = SHAPES[channel.type]
  end
  for name, input in pairs(inputs) do
    shapes[name] = input.shape
  end
  local prepared = source.prepare(parts, kind, shapes, names, values)
  local pass = { name = parts[#parts].name, kind = kind, source = prepared.source, inputs = {}, uniforms = {} }
  local needed = {}
  for i = 0, 3 do
    needed["iChannel" .. i] = prepared.uses["iChannel" .. i]
    pass.inputs["iChannel" .. i] = inputs["iChannel" .. i]
  end
  for name, uniform in pairs(prepared.uniforms) do
    if uniform:find("^sampler") then
      needed[name] = prepared.counts[name] > 1 and prepared.uses[name] or nil
      pass.inputs[name] = inputs[name]
    elseif values[name] ~= nil then
      pass.uniforms[name] = numbers_of(values[name], name, uniform)
    elseif prepared.counts[name] > 1 then
      pass.uniforms[name] = {}
      local place = tokens.place(names, prepared.uses[name])
      outputs.warn(("%s: the uniform %s has no value, so it is 0; give it one in uniforms"):format(place, name))
    end
  end
  for name, line in pairs(needed) do
    local channel = said and said[name]
    if not inputs[name] then
      local what = channel and (" (the %s %s)"):format(channel.type, channel.file or "input") or ""
      tokens.fail(names, line, "%s%s has no image; give it one in channels, or with --channel", name, what)
    end
  end
  return pass, prepared
end

--- A channel is given under its name, its number from 0, or the name of the file that the shader wants there.
---@param shader gmm.Shader
---@param passes gmm.ShaderPass[]
---@param channels table<string|integer, gmm.Channel>
---@param values table<string, any>
---@return gmm.GlslProgram
function link.program(shader, passes, channels, values)
  local program = { name = shader.name, passes = {}, files = {} }
  local known = { channel = check.words("iChannel0 iChannel1 iChannel2 iChannel3"), uniform = {} }
  local given = {}
  for key, channel in pairs(channels) do
    given[math.type(key) and "iChannel" .. key or check.type(key, "a channel's name", "string")] = channel
  end
  for i, pass in ipairs(passes) do
    local inputs = {}
    for name, said in pairs(pass.channels) do
      local file = path.base(said.file or "")
      local channel = not said.pass and (given[file] or given[name])
      known.channel[file] = true
      if channel or link.is_provided(shader, said) then
        inputs[name] = channel and link.input(channel, said) or provided_input(shader, said)
      end
    end
    for name, channel in pairs(given) do
      inputs[name] = inputs[name] or name:find("^[%w_]+$") and link.input(channel, {}) or nil
    end
    local parts = shader.common and { shader.common, pass } or { pass }
    local linked, prepared = link.pass(parts, pass.kind, inputs, values, program.files, pass.channels)
    for name, said in pairs(pass.channels) do
      if prepared.uses[name] and HEARD[said.type] and not (given[path.base(said.file or "")] or given[name]) then
        outputs.warn(
          ("%s: %s listens to %s, and hears silence; give it an image"):format(pass.name, name, HEARD[said.type])
        )
      end
    end
    for name, kind in pairs(prepared.uniforms) do
      known[kind:find("^sampler") and "channel" or "uniform"][name] = true
    end
    program.passes[i] = linked
  end
  for noun, used in pairs({ channel = given, uniform = values }) do
    for name in pairs(used) do
      check.member(known[noun], name, noun)
    end
  end
  return program
end

return link
