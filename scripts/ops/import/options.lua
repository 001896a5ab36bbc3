--- The options of reading pictures and cutting sheets.

local IMAGE = require("ops.image.options")
local option = require("engine.option")
local schema = require("engine.schema")

local load = schema.new({
  data = option.boolean(false, "keep the stored values, whatever the colour profile, as for normal maps"),
}, "gmm.LoadOptions")

return {
  load = load,
  aseprite = load:with({
    name = option.name(nil, { help = "what the sprites' names start with", auto = "the file's name" }),
    layers = option.list(nil, { of = option.text(), count = { 1 }, help = "only these, or groups, even if hidden" }),
    slices = option.boolean(false, "a sprite for each slice, in place of the frames"),
  }, "gmm.AsepriteOptions"),
  slice = schema
    .new({
      size = IMAGE.size(nil, 1, 16384, { help = "cut into cells of this size", flag = "--slice" }),
      grid = option.list(nil, {
        of = option.integer(nil, { min = 1, max = 16384 }),
        count = 2,
        help = "or into so many columns and rows",
        flag = "--slice-grid",
        value = "CxR",
      }),
      margin = IMAGE.pixels(0, 0, 16384, "round a sheet", "--slice-margin"),
      spacing = IMAGE.pixels(0, 0, 16384, "between cells", "--slice-spacing"),
      keep_empty = option.boolean(false, { help = "keep wholly clear cells too", flag = false }),
    }, "gmm.SliceOptions")
    :lax(),
}
