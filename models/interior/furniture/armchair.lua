-- A wing chair.
local iso = require("gmm.iso")
local joinery = require("models.kit.room.joinery")
local palette = require("models.kit.room.palette")

return iso.model({
  turns = 4,
  params = { cover = "#3f7a78", pillow = palette.mustard, back = 0.9 },
  build = function(m, p)
    joinery.legs(m, { size = { 0.64, 0.6, 0.1 }, material = palette.walnut })
    m:group({ at = { 0, 0, 0.09 }, material = p.cover }, function()
      m:box({ size = { 0.66, 0.62, 0.15 } })
      joinery.cushion(m, { at = { 0, -0.25, 0 }, size = { 0.66, 0.18, p.back - 0.09 } })
      m:mirror("x", function()
        joinery.cushion(m, { at = { 0.3, 0.02, 0 }, size = { 0.17, 0.62, 0.42 } })
        joinery.cushion(m, { at = { 0.3, -0.16, 0.4 }, size = { 0.1, 0.24, p.back - 0.56 } })
      end)
      joinery.cushion(
        m,
        { at = { 0, 0.09, 0.15 }, size = { 0.44, 0.52, 0.12 }, material = { from = p.cover, tone = 1.2 } }
      )
    end)
    joinery.cushion(
      m,
      { at = { 0, -0.06, 0.35 }, size = { 0.3, 0.12, 0.27 }, rotate = { 16, 0, 0 }, material = p.pillow }
    )
  end,
})
