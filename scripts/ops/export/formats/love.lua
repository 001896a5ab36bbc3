--- NAME.lua and NAME.module/: an atlas that LÖVE requires, and the code that draws it.

local files_of = require("ops.export.love.files")

---@type gmm.Exporter
return {
  name = "love",
  image_formats = { "png", "astc", "bc3" },
  separator = "_",
  rotation = "clockwise",
  files = function(layout, base)
    return files_of(layout, base, {})
  end,
}
