--- A Tiled tileset: NAME.tsj, and its images in NAME.tiles/.

local json = require("native.json")
local make_tileset = require("ops.export.tileset")

---@type gmm.Exporter
return {
  name = "tiled",
  image_formats = { "png", "webp" },
  rotation = "any",
  pages = false,
  files = function(layout, base)
    local tileset, files = make_tileset(layout, base)
    files[base .. ".tsj"] = json.encode(tileset, 2)
    return files
  end,
}
