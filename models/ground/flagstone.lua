local ground = require("models.kit.ground")

-- Whole stones fit a tile, so that the joints run on from one to the next.
local PAVING = {
  from = "flagstone",
  color = "#bdb29c",
  seed = 1,
  pattern = { kind = "cells", size = { 0.5, 0.25 }, stagger = 0.5, joint = 0.22, variation = 0.07 },
}

return ground.tile({
  variants = 2,
  build = function(m, p)
    ground.slab(m, PAVING)
    ground.scatter(m, p.variant - 1, ground.tuft)
  end,
})
