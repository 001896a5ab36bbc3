--- The options of `gmm.pack`.

local IMAGE = require("ops.image.options")
local IMAGE_FORMATS = require("ops.pack.image_formats")
local check = require("engine.check")
local export = require("ops.export")
local fps = require("engine.set.options").fps
local option = require("engine.option")
local schema = require("engine.schema")

local built_in = option.choice(nil, { choices = export.names(), noun = "format" })
local format = option.either(nil, { of = { built_in, option.record(nil, { of = require("ops.export.options") }) } })

local image_format = option.choice(nil, { choices = check.keys(IMAGE_FORMATS), noun = "image format" })

local options = schema.new({
  formats = option.list({ "json" }, { of = format, count = { 1 }, help = "the manifests to write" }),
  max_size = IMAGE.size(2048, 1, 16384, { help = "the largest page" }),
  padding = IMAGE.pixels(2, 0, 256, "between sprites"),
  extrude = option.integer(
    nil,
    { min = 0, max = 128, unit = "pixels", help = "repeat edges into the padding", auto = "1 if there is room" }
  ),
  trim = option.boolean(true, "cut off clear margins"),
  bleed = option.boolean(true, "give clear pixels the colour of a visible neighbour"),
  dedupe = option.boolean(true, "store identical frames once"),
  rotate = option.boolean(false, "turn sprites where that saves room"),
  power_of_two = option.boolean(false, "make each side of a page a power of two"),
  premultiply = option.boolean(false, "multiply colours by alpha"),
  method = option.choice("best", { choices = { "best", "shelf", "maxrects" }, help = "how sprites are arranged" }),
  effort = option.integer(1, { min = 1, max = 100, help = "try more arrangements" }),
  scales = option.list({ 1 }, {
    of = option.number(nil, { min = 0.01, max = 16 }),
    count = { 1, 16 },
    help = "an atlas at each scale",
    flag = "--scale",
  }),
  filter = option.choice("linear", {
    choices = { "linear", "smooth", "nearest" },
    help = "for scales and the engine; smooth means linear, and nearest suits pixel art",
  }),
  pivot = IMAGE.pivot("for sprites that have none: bottom, center, top, or fractions of their size"),
  tile = IMAGE.size(
    nil,
    1,
    4096,
    { help = "a cell of the grid that drawn tiles stand on; a bake has its own", value = "WxH" }
  ),
  tile_shape = option.choice("diamond", { choices = { "diamond", "square" }, help = "of that cell" }),
  borders = option.map({}, {
    of = option.list(nil, { of = option.integer(nil, { min = 0, max = 16384 }), count = 4 }),
    help = "9-slice borders by glob: left, top, right, bottom",
    value = "GLOB=L,T,R,B",
  }),
  normals = option.name(nil, { help = "NAME with this suffix, such as _n, is NAME's normal map", value = "SUFFIX" }),
  animations = option.boolean(true, "make animations from numbered names"),
  fps = fps(10, "of animations from numbered names"),
  layers = option.list(nil, { of = option.text(), count = { 1 }, help = "those to write", auto = "all", flag = false }),
  stamps = option.boolean(nil, { help = "write baked models' stamps", auto = "with the height layer", flag = false }),
  colors = IMAGE.colors(nil, "reduce each page's first layer to a palette"),
  dither = IMAGE.dither("dither that palette"),
  image_format = option.either("png", {
    of = { image_format, option.list(nil, { of = image_format, count = { 1 } }) },
    help = "the pages' format, or several for one layout: " .. table.concat(image_format.choices, ", "),
    value = "F,...",
  }),
  webp_quality = option.integer(
    nil,
    { min = 0, max = 100, help = "makes webp pages' colours lossy", auto = "lossless" }
  ),
  optimize = IMAGE.optimize("take longer, for a tighter layout and smaller pages"),
  astc_block = option.integer(4, { min = 4, max = 12, unit = "pixels", help = "a block's side: 4, 5, 6, 8, 10 or 12" }),
  texture_quality = option.choice("medium", {
    choices = { "fast", "medium", "thorough" },
    help = "how hard the encoders of astc, bc3 and basis search",
  }),
  mipmaps = option.integer(0, { min = 0, max = 6, help = "keep sprites apart through so many halvings" }),
  built = option.either(
    nil,
    { of = { option.text(), option.number() }, help = "a build time to record", flag = false }
  ),
}, "gmm.PackOptions")

return options:lax()
