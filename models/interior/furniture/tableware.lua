-- Things to stand on tables.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")
local wares = require("models.kit.room.wares")

local supper = iso.model({
  build = function(m)
    wares.plate(m, { -0.2, 0.27, 0 })
    wares.plate(m, { -0.2, -0.27, 0 })
    m:box({ at = { 0.12, 0.1, 0 }, size = { 0.4, 0.24, 0.03 }, material = palette.pine })
    wares.loaf(m, { 0.12, 0.1, 0.03 })
    wares.jug(m, { 0.1, -0.2, 0 }, palette.indigo)
  end,
})

local fruit_bowl = iso.model({
  build = function(m)
    m:cylinder({ radius = 0.09, top = 0.19, height = 0.1, material = palette.china })
    wares.fruit(m, { 0, 0, 0.09 }, 0.09, { "#d8402f", "#e8a030", "#9cbc48" })
  end,
})

local vase = iso.model({
  params = { blooms = 6 },
  build = function(m, p)
    wares.jug(m, { 0, 0, 0 }, palette.china)
    m:cylinder({ at = { 0, 0, 0.22 }, radius = 0.03, top = 0.12, height = 0.13, material = "crop" })
    for i = 1, p.blooms do
      local at = iso.vector.polar(i == 1 and 0 or 0.12, 72 * i, i == 1 and 0.44 or 0.34 + m.random:float(0, 0.05))
      m:dome({ at = at, radius = 0.06, rings = 2, material = i % 2 == 0 and "#f4c838" or "#e8667a" })
    end
  end,
})

return { supper = supper, fruit_bowl = fruit_bowl, vase = vase }
