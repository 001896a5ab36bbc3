local ground = require("models.kit.ground")
local iso = require("gmm.iso")

return ground.tile({
  variants = 2,
  params = { pads = 3 },
  build = function(m, p)
    ground.slab(m, ground.WATER, ground.WATER_LEVEL)
    for i = 1, p.pads do
      local at = iso.vector.polar(0.27, i * 125 + p.variant * 70, ground.WATER_LEVEL)
      m:disc({ at = at, radius = 0.24 - 0.035 * i, material = i % 2 == 0 and "#8cc05c" or "#63a650" })
      if i == p.variant then
        m:dome({ at = at, radius = 0.09, height = 0.13, sides = 6, rings = 2, material = "#ffc4d6" })
      end
    end
  end,
})
