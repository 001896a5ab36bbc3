-- A pew with carved ends and a long cushion.
local iso = require("gmm.iso")
local joinery = require("models.kit.room.joinery")
local palette = require("models.kit.room.palette")

return iso.model({
  turns = 4,
  footprint = { 2, 1 },
  params = { length = 1.88, cushion = palette.wine },
  build = function(m, p)
    m:box({ at = { 0, 0.02, 0.27 }, size = { p.length, 0.42, 0.06 }, material = palette.oak_light })
    joinery.cushion(m, { at = { 0, 0.04, 0.33 }, size = { p.length - 0.16, 0.32, 0.05 }, material = p.cushion })
    m:box({ at = { 0, -0.2, 0.2 }, size = { p.length, 0.05, 0.5 }, material = palette.door })
    m:box({ at = { 0, -0.21, 0.68 }, size = { p.length, 0.09, 0.06 }, material = palette.oak_light })
    m:mirror("x", function()
      local side =
        { { -0.27, 0 }, { 0.26, 0 }, { 0.26, 0.5 }, { 0, 0.54 }, { -0.08, 0.76 }, { -0.18, 0.88 }, { -0.27, 0.76 } }
      m:extrude({
        at = { p.length / 2, 0, 0 },
        axis = "x",
        outline = side,
        length = 0.08,
        material = palette.oak,
        ends = palette.walnut,
      })
    end)
  end,
})
