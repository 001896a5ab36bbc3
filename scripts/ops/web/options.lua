--- The options of a page or a module. Its time and weather are those that it opens with.

local option = require("engine.option")

return require("ops.light.options").sky:with({
  title = option.name(nil, { help = "the page's name", auto = "the opening scene's" }),
  scene = option.text(nil, { help = "the one that opens", auto = "the first by name, outdoors before indoors" }),
  player = option.any(
    nil,
    { type = "string|false", help = "the model that the visitor walks as", auto = "a walker's" }
  ),
  pieces = option.list({}, { of = option.text(), help = "more sprites that a game may add, by name or glob" }),
  max_size = option.integer(
    nil,
    { min = 16, max = 4096, unit = "pixels", help = "the side of an atlas page", auto = "2048, or what a sprite needs" }
  ),
}, "gmm.WebOptions")
