-- A hat stand, with a coat and a straw hat on it.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

return iso.model({
  params = { height = 1.45, coat = palette.indigo },
  build = function(m, p)
    m:group({ material = palette.walnut }, function()
      m:lathe({ profile = { { 0.2, 0 }, { 0.045, 0.1 }, { 0.04, p.height } }, sides = 8 })
      for degrees = 0, 270, 90 do
        m:tube({
          from = { 0, 0, p.height - 0.28 },
          to = iso.vector.polar(0.2, degrees, p.height - 0.12),
          radius = 0.028,
        })
      end
    end)
    local coat = { { 0.19, 0.5 }, { 0.14, p.height - 0.4 }, { 0.03, p.height - 0.2 } }
    m:lathe({ at = { 0, 0.14, 0 }, profile = coat, sides = 5, scale = { 1, 0.6, 1 }, material = p.coat })
    m:box({ at = { 0.15, 0, 0.75 }, size = { 0.04, 0.1, 0.52 }, material = palette.madder })
    m:group({ at = { 0, 0, p.height - 0.04 }, rotate = { 12, 10, 0 }, material = "hay" }, function()
      m:disc({ radius = 0.2 })
      m:dome({ radius = 0.11, height = 0.13 })
    end)
  end,
})
