--- NAME.atlas for the Spine runtimes, which find a region by its whole name.

local atlas_text = require("ops.export.atlas_text")

---@type gmm.Exporter
return {
  name = "spine",
  rotation = "counterclockwise",
  files = function(layout, base)
    return {
      [base .. ".atlas"] = atlas_text(layout, base, function(frame)
        return frame.name
      end),
    }
  end,
}
