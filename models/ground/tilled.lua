local ground = require("models.kit.ground")

local SOIL = { from = "tilled", color = "#8c6240", pattern = { from = "furrow", size = { 0, 0.5 } }, bump = 0.5 }

return ground.tile({
  variants = 4,
  params = { clods = 4 },
  build = function(m, p)
    ground.slab(m, SOIL)
    ground.scatter(m, p.clods, function(_, at)
      ground.fleck(m, at, 2, 1, m.random:pick({ "#9a7048", "#573a28" }))
    end)
  end,
})
