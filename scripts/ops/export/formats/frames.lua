--- Each sprite as a file of its own in NAME/, at its source size, with a file for each further layer.

local common = require("ops.export.common")

---@type gmm.Exporter
return {
  name = "frames",
  image_formats = { "png", "webp" },
  separator = "_", -- its folder would otherwise be named like a page
  rotation = "any",
  pages = false,
  files = function(layout, base)
    local files, ending = {}, layout.settings.image_format
    for _, frame in ipairs(layout.frames) do
      local whole = common.untrimmed(frame)
      for _, layer in ipairs(frame.image.layers) do
        local file = common.file_for(files, base, frame, layer == layout.layers[1] and ending or layer .. "." .. ending)
        files[file] = layout.pages[1].images[layer] and whole:layer(layer)
      end
    end
    return files
  end,
}
