--- The options of shaders, their channels and the passes of a chain.

local check = require("engine.check")
local option = require("engine.option")
local schema = require("engine.schema")

--- A table whose keys and values only the shader can judge.
---@param annotation string
---@param help string
---@return gmm.Option
local function by_name(annotation, help)
  local function checker(value, name)
    return check.type(value, name, "table")
  end
  return option.any({}, { type = annotation, check = checker, help = help })
end

local ALPHAS = { "opaque", "straight", "premultiplied", "glow" }
local FILTERS, WRAPS = { "nearest", "linear", "mipmap" }, { "clamp", "repeat", "mirror" }

---@param default integer
---@return gmm.Option
local function side(default)
  return option.integer(default, { min = 1, max = 8192, unit = "pixels", flag = false, help = "of the picture" })
end

local options = {}

options.TAKE = schema.new({
  time = option.number(0, { min = 0, max = 1e6, unit = "seconds", help = "the time of the first frame" }),
  fps = option.number(30, { min = 0.01, max = 1000, help = "frames a second" }),
  mouse = option.list(
    { 0, 0, 0, 0 },
    { of = option.number(), count = { 2, 4 }, value = "X,Y[,Z,W]", help = "the value of iMouse" }
  ),
  date = option.list({ 2024, 0, 1, 0 }, {
    of = option.number(),
    count = { 2, 4 },
    value = "Y,M[,D,S]",
    help = "the value of iDate, which is fixed so that builds repeat",
  }),
  timeout = option.number(60, { min = 0.001, max = 86400, unit = "seconds", help = "the time allowed for one frame" }),
}, "gmm.ShaderTimeOptions")

options.INPUTS = schema.new({
  channels = by_name("table<string|integer, gmm.Channel>", "images to read, by number, name or file"),
  uniforms = by_name("table<string, number|boolean|string|table>", "values by name"),
})

options.IMAGE = options.TAKE:with({
  width = side(640),
  height = side(360),
  alpha = option.choice("opaque", { choices = ALPHAS, value = "KIND", help = "what the shader's alpha means" }),
  channels = options.INPUTS.options.channels,
  uniforms = options.INPUTS.options.uniforms,
}, "gmm.ShaderOptions")

options.FILM = options.IMAGE:with({
  frames = option.integer(30, { min = 1, max = 100000, help = "how many frames to draw" }),
  sound = option.boolean(true, "keep the sound"),
}, "gmm.ShaderFilmOptions")

options.FRAMES = options.FILM:with({
  loop = option.boolean(false, "fade the end into the start"),
  name = option.name(nil, { help = "the animation's", auto = "the file's", flag = false }),
  cache = option.boolean(
    true,
    { help = "store the frames, other than quick ones that go only to PNG files", flag = false }
  ),
}, "gmm.ShaderFramesOptions")

options.MP4 = options.FILM:with({
  crf = option.number(18, { min = 1, max = 51, help = "an MP4's loss of quality" }),
}, "gmm.ShaderMp4Options")

options.SOUND = options.TAKE:with({
  seconds = option.number(10, { min = 0.001, max = 3600, help = "the length of a WAV" }),
  channels = options.INPUTS.options.channels,
  uniforms = options.INPUTS.options.uniforms,
}, "gmm.ShaderSoundOptions")

--- Every option above.
options.ALL = options.FRAMES:with({ crf = options.MP4.options.crf, seconds = options.SOUND.options.seconds })

options.CHAIN = options.TAKE:with({
  alpha = option.choice("straight", { choices = ALPHAS, help = "what the last pass's alpha means" }),
}, "gmm.ChainOptions")

options.SOURCE = schema.new({
  code = option.text(nil, { required = true, help = "a Shadertoy shader" }),
  name = option.name("shader", "what messages call it"),
}, "gmm.ShaderCode")

options.PASS = schema.new({
  code = options.SOURCE.options.code,
  name = option.text(nil, { help = "what messages call it", auto = "its number" }),
  uniforms = options.INPUTS.options.uniforms,
  channels = by_name("table<string, gmm.Channel|integer>", "by sampler name; a number is that pass, and 0 the input"),
  filter = option.choice("linear", { choices = FILTERS, help = "how it reads passes and the input" }),
  wrap = option.choice("clamp", { choices = WRAPS, help = "what it reads past their edges" }),
  scale = option.number(1, { min = 0.001, max = 1, help = "its size against the input's; not for the last pass" }),
}, "gmm.ChainPass", "One pass of a chain. iChannel0 is the pass before it, and iChannel1 the chain's input.")

options.CHANNEL = schema.new({
  filter = option.choice("mipmap", { choices = FILTERS, help = "how it is read between pixels" }),
  wrap = option.choice("repeat", { choices = WRAPS, help = "what is read past its edges" }),
  vflip = option.boolean(nil, { help = "put the top row at v = 1", auto = "unless it is a cube or a volume" }),
  srgb = option.boolean(nil, "it holds colours, which the shader reads as linear light"),
  fps = option.number(nil, { min = 0, max = 1000, help = "a film's frames a second", auto = "its own" }),
  cube = option.list(nil, { of = option.any(nil, {}), count = 6, help = "six images: +x, -x, +y, -y, +z, -z" }),
  volume = option.list(
    nil,
    { of = option.any(nil, {}), count = { 1, 16384 }, help = "square images, one for each slice" }
  ),
}, "gmm.ChannelOptions", "How a channel is read. What a Shadertoy export says takes the place of these defaults.")

options.ALL:lax()
options.CHAIN:lax()
options.PASS:lax()
options.SOURCE:lax()

return options
