--- The options of the operations on palettes.

local IMAGE = require("ops.image.options")
local option = require("engine.option")
local schema = require("engine.schema")

local options = { MAX_COLORS = 256 }

options.choose = schema.new({
  colors = IMAGE.colors(options.MAX_COLORS, "the most colours in a palette that is taken from pictures"),
}, "gmm.ChoosePaletteOptions")

options.fit = schema.new({
  dither = IMAGE.dither("mix colours in a fixed pattern; Lua may give a strength from 0 to 1"),
  hard_alpha = option.boolean(false, "make each pixel opaque or clear"),
}, "gmm.FitPaletteOptions")

options.swap = schema.new({
  tolerance = option.integer(0, { min = 0, max = 255, help = "also swap colours whose channels are all this near" }),
}, "gmm.SwapColorsOptions")

return options
