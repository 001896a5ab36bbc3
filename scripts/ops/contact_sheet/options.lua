--- The options of contact sheets.

local option = require("engine.option")
local schema = require("engine.schema")

local options = schema.new({
  title = option.either(nil, { of = { option.text(), option.number() }, help = "written at the top" }),
  scale = option.number(2, { min = 0.01, max = 64, help = "of the sprites" }),
  width = option.integer(1200, { min = 100, max = 16384, unit = "pixels", help = "it grows if one sprite needs more" }),
  layer = option.text(nil, { help = "the layer to show", auto = "each sprite's first" }),
  -- Outlines and highlights both show against a middle grey.
  background = option.color("#6c7580", "what the sprites stand on"),
}, "gmm.SheetOptions")

return options:lax()
