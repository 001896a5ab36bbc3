local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

local CELLS = { kind = "cells", size = 0.2, joint = 0.5, variation = 0.12 }
local SOLAR = { color = "#3c64d0", pattern = CELLS, specular = 0.65, roughness = 0.2 }

local reactor = iso.model({
  footprint = { 3, 3 },
  roundness = 2,
  build = function(m)
    m:cylinder({ radius = 1.45, top = 1.35, height = 0.2, sides = 12, smooth = false, material = paint.plate })
    m:lathe({ profile = { { 1, 0.2 }, { 0.95, 0.55 }, { 0.6, 0.75 } }, material = paint.shell })
    m:ring({ radius = 0.98, z = 0.36, thickness = 0.06, height = 0.12, material = paint.orange })
    m:cylinder({ radius = 0.36, height = 2.1, material = { from = paint.cyan, shadowless = true } })
    for z = 0.95, 1.8, 0.28 do
      m:ring({
        radius = 0.5,
        z = z,
        thickness = 0.12,
        height = 0.08,
        material = { from = paint.navy, shadowless = true },
      })
    end
    m:lathe({ profile = { { 0.4, 2 }, { 0.68, 2.1 }, { 0.68, 2.25 }, { 0.4, 2.45 } }, material = paint.shell })
    m:cylinder({ at = { 0, 0, 2.45 }, radius = 0.26, height = 0.1, material = paint.orange, ends = paint.cyan })
    m:around(4, function()
      local fin = { { 0.9, 0.2 }, { 1.38, 0.2 }, { 1.2, 1.5 }, { 0.66, 2.3 }, { 0.6, 2.05 }, { 0.95, 1.4 } }
      m:extrude({ axis = "y", outline = fin, length = 0.22, bevel = 0.03, material = paint.shell })
      m:beam({ from = { 1.35, 0, 0.4 }, to = { 1.23, 0, 1.25 }, size = { 0.26, 0.08 }, material = paint.orange })
    end)
    m:light({ kind = "reactor", at = { 0.6, 0.6, 1.4 } })
  end,
})

local dish = iso.model({
  footprint = { 2, 2 },
  roundness = 2,
  build = function(m)
    m:cylinder({ radius = 0.8, top = 0.7, height = 0.25, sides = 8, smooth = false, material = paint.footing })
    m:cylinder({ radius = 0.42, top = 0.24, height = 1.3, material = paint.hull })
    m:sphere({ at = { 0, 0, 1.35 }, radius = 0.32, material = paint.orange })
    m:group({ at = { 0, 0, 1.4 }, rotate = { 0, 42, 95 } }, function()
      local bowl =
        { { 0, 0.2 }, { 0.7, 0.3 }, { 1.3, 0.62 }, { 1.26, 0.66 }, { 0.95, 0.48 }, { 0.5, 0.34 }, { 0, 0.3 } }
      m:lathe({ profile = bowl, material = paint.shell })
      m:ring({ radius = 1.28, z = 0.64, thickness = 0.09, height = 0.06, material = paint.orange })
      m:disc({ at = { 0, 0, 0.32 }, radius = 0.25, material = paint.navy })
      m:around(3, function()
        m:tube({ from = { 1.05, 0, 0.52 }, to = { 0, 0, 1.35 }, radius = 0.022, material = paint.footing })
      end)
      m:sphere({ at = { 0, 0, 1.38 }, radius = 0.09, material = paint.red })
    end)
  end,
})

local solar = iso.model({
  footprint = { 2, 1 },
  build = function(m)
    m:box({ size = { 0.5, 0.4, 0.1 }, bevel = 0.03, material = paint.footing })
    m:cylinder({ radius = 0.06, height = 0.6, material = paint.orange })
    m:group({ at = { 0, 0, 0.6 }, rotate = { -28, 0, 0 } }, function()
      m:mirror("x", function()
        m:box({ at = { 0.46, 0, 0 }, size = { 0.88, 1.08, 0.04 }, material = paint.shell })
        m:box({ at = { 0.46, 0, 0.01 }, size = { 0.8, 1, 0.04 }, material = SOLAR })
      end)
    end)
  end,
})

local tank = iso.model({
  roundness = 2,
  build = function(m)
    m:around(4, function()
      m:beam({ from = { 0.32, 0.32, 0 }, to = { 0.27, 0.27, 0.6 }, size = 0.08, material = paint.navy })
    end)
    m:sphere({ at = { 0, 0, 0.55 }, radius = 0.44, height = 0.6, material = paint.steel })
    m:cylinder({ at = { 0, 0, 0.55 }, radius = 0.44, height = 0.75, material = paint.shell })
    m:dome({ at = { 0, 0, 1.3 }, radius = 0.44, height = 0.28, material = paint.shell })
    m:ring({ radius = 0.44, z = 1.12, height = 0.2, material = paint.orange })
    m:box({ at = { 0.31, 0.31, 0.62 }, rotate = 45, size = { 0.04, 0.07, 0.32 }, material = paint.cyan })
    m:tube({
      path = { { 0, 0, 1.55 }, { 0, 0, 1.68 }, { 0.46, -0.1, 1.6 }, { 0.5, -0.1, 0 } },
      radius = 0.035,
      material = paint.navy,
    })
  end,
})

local drill = iso.model({
  footprint = { 2, 2 },
  roundness = 2,
  build = function(m)
    m:ring({ radius = 0.5, z = 0.08, thickness = 0.2, height = 0.16, material = paint.navy })
    m:disc({ radius = 0.42, material = paint.pink })
    m:cylinder({ radius = 0.05, top = 0.2, height = 1.3, material = paint.steel })
    for z = 0.35, 1.1, 0.18 do
      m:disc({ at = { 0, 0, z }, rotate = { 12, 0, 0 }, radius = 0.12 + z * 0.17, material = paint.steel })
    end
    m:around(3, function()
      m:box({ at = { 0.85, 0, 0 }, size = { 0.34, 0.3, 0.1 }, bevel = 0.03, material = paint.navy })
      m:beam({ from = { 0.85, 0, 0.05 }, to = { 0.75, 0, 1 }, size = 0.1, material = paint.steel })
      m:beam({ from = { 0.77, 0, 0.85 }, to = { 0.3, 0, 1.75 }, size = 0.18, bevel = 0.03, material = paint.orange })
    end)
    m:cylinder({ at = { 0, 0, 1.3 }, radius = 0.4, height = 0.75, bevel = 0.1, material = paint.shell })
    m:ring({ radius = 0.4, z = 1.85, height = 0.07, material = paint.amber })
    m:cylinder({ at = { 0, 0, 2.05 }, radius = 0.2, height = 0.3, material = paint.ribbed })
    m:light({ kind = "crystal", at = { 0.25, 0.25, 0.5 } })
  end,
})

return { reactor = reactor, dish = dish, solar = solar, tank = tank, drill = drill }
