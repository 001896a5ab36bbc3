--- The keyer's options. Each but the masks fills the field of its name in gmm_key_desc.

local option = require("engine.option")
local schema = require("engine.schema")

return schema.new({
  color = option.color(nil, { help = "roughly the screen's colour", auto = "found from the border" }),
  tolerance = option.number(
    nil,
    { min = 1, max = 255, help = "colours this near the local screen are screen", auto = "follows its noise" }
  ),
  soft = option.integer(nil, {
    min = 0,
    max = 256,
    unit = "pixels",
    help = "how deep an edge may be translucent",
    auto = "as far as the screen shows through",
    was = 4,
  }),
  despill = option.number(1, { min = 0, max = 1, help = "how much of the screen's tint is taken off the subject" }),
  shrink = option.integer(0, { min = 0, max = 8, unit = "pixels", help = "eat into the subject" }),
  shadows = option.boolean(true, "clear shadows on the ground and behind the subject, and creases in cloth"),
  holes = option.boolean(nil, {
    help = "clear screen that the subject encloses",
    auto = "unless the screen is white, grey or black",
    words = { "clear", "keep" },
  }),
  keep = option.image(nil, "a mask, white where the picture must stay"),
  drop = option.image(nil, "a mask, white where it must go"),
}, "gmm.KeyOptions")
