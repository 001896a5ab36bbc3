-- A stone altar, dressed with a cloth, a cross and two candles.
local iso = require("gmm.iso")
local joinery = require("models.kit.room.joinery")
local palette = require("models.kit.room.palette")
local wares = require("models.kit.room.wares")

return iso.model({
  turns = 4,
  footprint = { 3, 1 },
  params = { width = 1.9, height = 0.88, frontal = palette.madder },
  build = function(m, p)
    m:box({ size = { p.width + 0.6, 1, 0.12 }, material = palette.dressed })
    m:box({ size = { p.width - 0.2, 0.56, p.height - 0.06 }, material = palette.limestone })
    joinery.legs(m, { size = { p.width - 0.08, 0.68, p.height - 0.06 }, thickness = 0.14, material = "marble" })
    m:box({ at = { 0, 0, p.height - 0.14 }, size = { p.width, 0.74, 0.14 }, material = palette.linen })
    m:box({ at = { 0, 0, 0.26 }, size = { 0.7, 0.76, p.height - 0.255 }, material = p.frontal })
    m:box({ at = { 0, 0, 0.22 }, size = { 0.7, 0.77, 0.06 }, material = palette.gilt })
    m:box({ at = { 0, 0, 0.45 }, size = { 0.16, 0.78, 0.16 }, rotate = { 0, 45, 0 }, material = palette.gilt })
    m:group({ at = { 0, -0.12, p.height }, material = palette.gilt }, function()
      m:cone({ radius = 0.15, height = 0.14 })
      m:box({ size = { 0.08, 0.05, 0.78 } })
      m:box({ at = { 0, 0, 0.5 }, size = { 0.42, 0.05, 0.08 } })
      m:mirror("x", function()
        m:lathe({ at = { 0.65, 0, 0 }, profile = { { 0.1, 0 }, { 0.03, 0.06 }, { 0.03, 0.16 }, { 0.07, 0.2 } } })
        wares.candle(m, { 0.65, 0, 0.2 }, 0.22)
        m:light({ kind = "candle", at = { 0.65, 0.2, 0.6 } })
      end)
    end)
  end,
})
