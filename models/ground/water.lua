local ground = require("models.kit.ground")
local iso = require("gmm.iso")

local RIPPLES = { { from = ground.WATER, color = "#8fcbdc" }, { from = ground.WATER, color = "#3f82ab" } }

return ground.tile({
  variants = 3,
  frames = 4,
  fps = 3,
  params = { ripples = 2, length = 6 },
  build = function(m, p)
    ground.slab(m, ground.WATER, ground.WATER_LEVEL)
    for i = 1, p.ripples do
      -- Each ripple swells from its middle and fades, out of step with the rest.
      local swell = iso.vector.sincos(180 * ((p.phase + m.random:float()) % 1))
      local half = math.floor(p.length * swell / 2 + 0.5)
      local at = { m.random:spread(0.35) - half / 32, m.random:spread(0.35) + half / 32, ground.WATER_LEVEL }
      ground.fleck(m, at, 2 * half, 1, RIPPLES[i % 2 + 1])
    end
  end,
})
