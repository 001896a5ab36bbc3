-- Curtains, tied back. They hang on a window.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

local FOLDS = { kind = "ridges", upright = true, size = { 0, 2 * palette.ALONG }, joint = 0.2 }

return iso.model({
  turns = 4,
  role = "curtain",
  look = { ground = false },
  params = { color = "#b8483e", rail = 2.02, tie = 1.2, hem = 0.8 },
  build = function(m, p)
    m:box({ at = { 0, 0, p.rail - 0.12 }, size = { 1.08, 0.2, 0.14 }, material = { color = p.color, pattern = FOLDS } })
    m:mirror("x", function()
      local inner = { { 0.34, p.hem }, { 0.42, p.tie }, { 0.28, p.tie + 0.3 }, { 0.2, p.rail } }
      local drape = { { 0.53, p.rail }, { 0.53, p.hem }, table.unpack(inner) }
      m:extrude({
        at = { 0, 0.03, 0 },
        axis = "y",
        outline = drape,
        length = 0.08,
        material = { color = p.color, pattern = FOLDS },
      })
      m:box({ at = { 0.47, 0.03, p.tie - 0.03 }, size = { 0.14, 0.11, 0.06 }, material = palette.mustard })
    end)
  end,
})
