local ground = require("models.kit.ground")
local iso = require("gmm.iso")

local PETALS = { "#f6f1dc", "#f5d45a", "#eea3b8" }

return {
  grass = ground.tile({
    variants = 7,
    build = function(m, p)
      ground.slab(m, ground.GRASS)
      ground.scatter(m, 1 + p.variant % 4, ground.tuft)
    end,
  }),

  meadow = ground.tile({
    variants = #PETALS,
    params = { flowers = 3 },
    build = function(m, p)
      ground.slab(m, ground.GRASS)
      ground.scatter(m, 2, ground.tuft)
      ground.scatter(m, p.flowers, function(_, at)
        ground.fleck(m, at, 2, 1, "#4f853e")
        ground.fleck(m, iso.vector.add(at, { -1 / 16, -1 / 16, 0.003 }), 2, m.random:int(1, 2), PETALS[p.variant])
      end)
    end,
  }),
}
