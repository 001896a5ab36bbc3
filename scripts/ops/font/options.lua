--- The options of the built-in font, and of font files.

local IMAGE = require("ops.image.options")
local check = require("engine.check")
local option = require("engine.option")
local schema = require("engine.schema")

local font = schema.new({
  color = option.color("#ffffff", "of the glyphs"),
  scale = option.integer(1, { min = 1, max = 64, help = "pixels for each of the font's" }),
  mono = option.boolean(false, "give every glyph the same advance"),
}, "gmm.FontStyle")

local text = font:with({
  font = option.any(nil, { type = "gmm.Font", help = "from gmm.font.load", auto = "the built-in font" }),
  align = option.choice("left", { choices = { "left", "center", "right" }, help = "of the lines", noun = "alignment" }),
  wrap = option.integer(nil, { min = 1, unit = "pixels", help = "break lines at spaces to stay within this width" }),
  outline = option.color(nil, "a border, one font pixel wide"),
  background = option.color(nil, { help = "behind the text", auto = "clear" }),
}, "gmm.TextStyle")

--- The first and last character of a range such as "4E00-9FFF", "U+20AC" or "all".
---@param range string
---@param name string
---@return integer first
---@return integer last
local function bounds(range, name)
  local low, high =
    range:upper():gsub("U%+", ""):gsub("^ALL$", "0-10FFFF"):gsub("^%x+$", "%0-%0"):match("^(%x+)%-(%x+)$")
  local first, last = tonumber(low or "", 16), tonumber(high or "", 16)
  if not first or #low > 6 or #high > 6 or first > last or last > 0x10ffff then
    check.fail('%s takes hexadecimal ranges such as 400-4FF, or "all", not "%s"', name, range)
  end
  return first, last
end

local range = option.any(nil, {
  type = "string",
  of = option.text(),
  check = function(value, name)
    bounds(check.type(value, name, "string"), name)
    return value
  end,
})

--- Made afresh for each use, since options are listed in the order that they were made.
---@return gmm.Option
local function face()
  local help = "a member of a collection, or a variable font's style, such as Bold"
  return option.name(nil, { help = help, auto = "the first" })
end

---@return gmm.Option
local function axes()
  return option.map(
    nil,
    { of = option.number(), help = "a variable font's settings, such as wght=650", value = "TAG=N" }
  )
end

local fallback = schema.new({
  file = option.any(nil, { type = "gmm.FileSource", required = true, help = "the font" }),
  face = face(),
  axes = axes(),
}, "gmm.FontFallback")

local load = schema.new({
  size = option.number(nil, {
    min = 4,
    max = 512,
    unit = "pixels",
    help = "the em, like CSS's font-size",
    auto = "a pixel font's own",
    value = "N",
  }),
  chars = option.text(nil, { help = "the characters to include", auto = "printable ASCII" }),
  text = option.list(nil, { of = option.text(), help = "add the characters of these text files, folders or globs" }),
  ranges = option.list(
    nil,
    { of = range, help = "add what the fonts have of ranges such as 400-4FF, or all", value = "A-B,..." }
  ),
  fallback = option.list(nil, {
    of = option.either(nil, { of = { option.text(), option.record(nil, { of = fallback }) } }),
    count = { 0, 32 },
    help = "fonts for the characters that it lacks, in order",
  }),
  missing = option.choice("warn", { choices = { "warn", "error" }, help = "when no font has a character" }),
  face = face(),
  axes = axes(),
  kerning = option.boolean(true, "set pairs such as AV closer"),
  spacing = option.integer(
    nil,
    { min = -64, max = 64, unit = "pixels", help = "added to every advance", auto = "the outline's width" }
  ),
  smooth = option.boolean(nil, { help = "soften the edges", auto = "unless it is a pixel font" }),
  color = option.color("#ffffff", "of the glyphs"),
  outline = option.color(nil, "a border round each glyph"),
  outline_width = option.number(1, { min = 0.25, max = 32, unit = "pixels", help = "of that border" }),
  shadow = option.color(nil, "a shadow under each glyph"),
  shadow_offset = option.list({ 1, 1 }, {
    of = option.integer(nil, { min = -64, max = 64 }),
    count = 2,
    help = "how far right and down it lies, in pixels",
    value = "X,Y",
  }),
  shadow_blur = IMAGE.pixels(0, 0, 32, "how soft it is, as in CSS"),
  field = option.choice(nil, { choices = { "msdf", "sdf" }, help = "store distances, to draw sharply at any size" }),
  range = IMAGE.pixels(4, 2, 64, "the span of those distances"),
  max_size = IMAGE.size(nil, 1, 16384, { help = "the largest page", auto = "4096" }),
  padding = IMAGE.pixels(2, 0, 256, "between glyphs"),
  power_of_two = option.boolean(false, "make each side of a page a power of two"),
}, "gmm.FontOptions")

return { font = font, text = text:lax(), load = load, bounds = bounds }
