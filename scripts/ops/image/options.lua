--- The options of the operations on images, and the words that other operations share with them.

local check = require("engine.check")
local option = require("engine.option")
local schema = require("engine.schema")

local MAX_SIDE, FAR = 16384, 1 << 20

local options = {
  --- Named pivots, as fractions of the size.
  PLACES = { bottom = { 0.5, 1 }, center = { 0.5, 0.5 }, top = { 0.5, 0 } },
  --- In the order of Aseprite's files.
  -- stylua: ignore
  MODES = {
    "normal", "multiply", "screen", "overlay", "darken", "lighten", "color_dodge", "color_burn", "hard_light",
    "soft_light", "difference", "exclusion", "hue", "saturation", "color", "luminosity", "add", "subtract", "divide",
  },
}

---@param default? integer
---@param min integer
---@param max integer
---@param help string
---@param flag? string
---@return gmm.Option
function options.pixels(default, min, max, help, flag)
  return option.integer(default, { min = min, max = max, unit = "pixels", help = help, flag = flag })
end

--- A size is { width, height }, or one number for a square.
---@param default? integer
---@param min integer
---@param max integer
---@param details gmm.OptionDetails
---@return gmm.Option
function options.size(default, min, max, details)
  local side = option.integer(nil, { min = min, max = max })
  details.of, details.unit = { side, option.list(nil, { of = side, count = 2 }) }, "pixels"
  return option.either(default, details)
end

---@param size? integer|integer[]
---@return integer[]
function options.sides(size)
  return type(size) == "table" and size or { size, size }
end

---@param default? integer
---@param help string
---@return gmm.Option
function options.colors(default, help)
  return option.integer(default, { min = 2, max = 256, help = help })
end

--- A switch, or a strength from 0 to 1.
---@param help string
---@return gmm.Option
function options.dither(help)
  return option.either(false, { of = { option.boolean(), option.number(nil, { min = 0, max = 1 }) }, help = help })
end

---@param help? string
---@return gmm.Option
function options.pivot(help)
  local fractions = option.list(nil, { of = option.number(nil, { min = -100, max = 100 }), count = 2, value = "X,Y" })
  local named = option.choice(nil, { choices = check.keys(options.PLACES) })
  return option.either(nil, { of = { named, fractions }, help = help })
end

options.resize = schema.new({
  scale = option.number(nil, { min = 1e-4, max = MAX_SIDE, help = "multiplies both sides" }),
  width = options.pixels(nil, 1, MAX_SIDE, "alone, it keeps the proportions"),
  height = options.pixels(nil, 1, MAX_SIDE, "alone, it keeps the proportions"),
  filter = option.choice("auto", {
    choices = { "auto", "nearest", "smooth", "linear" },
    help = "auto is nearest for whole multiples and smooth otherwise; linear means smooth",
  }),
}, "gmm.ResizeOptions")

options.blend = schema.new({
  x = options.pixels(0, -FAR, FAR, "where its left edge goes"),
  y = options.pixels(0, -FAR, FAR, "where its top edge goes"),
  mode = option.choice("normal", { choices = options.MODES, help = "how the colours mix" }),
  opacity = option.number(1, { min = 0, max = 1, help = "of what is drawn" }),
}, "gmm.BlendOptions")

options.quantize = schema.new({
  colors = options.colors(256, "the most that a layer keeps"),
  dither = options.dither("true, or a strength from 0 to 1"),
}, "gmm.QuantizeOptions")

--- Without a default, it follows the build's --optimize, and so needs no flag of its own.
---@param help string
---@return gmm.Option
function options.optimize(help)
  return option.boolean(nil, { help = help, auto = "with --optimize", flag = false })
end

options.png = schema.new({
  optimize = options.optimize("take longer, for a smaller file"),
}, "gmm.PngOptions")

options.webp = schema.new({
  quality = option.integer(nil, { min = 0, max = 100, help = "makes the colours lossy", auto = "lossless" }),
  optimize = options.optimize("take longer, for a smaller file"),
}, "gmm.WebpOptions")

options.tint = schema.new({
  mask = option.integer(nil, { min = 1, max = 3, help = "tint only where a bake's mask layer has this channel" }),
}, "gmm.TintOptions")

local GROW = option.boolean(true, "add a margin on every side, so that nothing is cut off")

options.outline = schema.new({
  color = option.color("#000000", "of the line"),
  width = option.number(
    1,
    { min = 0.25, max = 30, unit = "pixels", help = "a hard line takes the nearest whole number" }
  ),
  side = option.choice("outside", { choices = { "outside", "inside" }, help = "where the line lies" }),
  corners = option.choice("round", { choices = { "round", "square" }, help = "of the line" }),
  edge = option.choice("auto", {
    choices = { "auto", "hard", "smooth" },
    help = "auto is smooth if the picture's own edge is anti-aliased",
  }),
  grow = GROW,
}, "gmm.OutlineOptions")

options.drop_shadow = schema.new({
  color = option.color("#00000080", "its alpha is the shadow's strength"),
  x = options.pixels(2, -1024, 1024, "how far to the right it falls"),
  y = options.pixels(2, -1024, 1024, "how far down it falls"),
  blur = option.number(0, { min = 0, max = 256, unit = "pixels", help = "as in CSS's box-shadow" }),
  grow = GROW,
}, "gmm.DropShadowOptions")

options.compare = schema.new({
  tolerance = option.integer(0, { min = 0, max = 255, help = "how far a channel may move and count as the same" }),
  layer = option.text(nil, { help = "the layer to compare", auto = "the first" }),
}, "gmm.CompareOptions")

return options
