--- The options of the built-in font.

local option = require("engine.option")
local schema = require("engine.schema")

local font = schema.new({
  color = option.color("#ffffff", "of the glyphs"),
  scale = option.integer(1, { min = 1, max = 64, help = "pixels for each of the font's" }),
  mono = option.boolean(false, "give every glyph the same advance"),
}, "gmm.FontStyle")

local text = font:with({
  align = option.choice("left", { choices = { "left", "center", "right" }, help = "of the lines", noun = "alignment" }),
  wrap = option.integer(nil, { min = 1, unit = "pixels", help = "break lines at spaces to stay within this width" }),
  outline = option.color(nil, "a border, one font pixel wide"),
  background = option.color(nil, { help = "behind the text", auto = "clear" }),
}, "gmm.TextStyle")

return { font = font, text = text:lax() }
