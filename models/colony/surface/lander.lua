local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

local DECK = 0.12

local pad = iso.model({
  footprint = { 5, 5 },
  build = function(m)
    m:cylinder({ radius = 2.6, top = 2.5, height = DECK, sides = 8, smooth = false, material = paint.plate })
    m:floor({ from = { -2.4, -2.4, 0 }, to = { 2.4, 2.4, DECK } })
    m:ring({ radius = 1.85, z = DECK, thickness = 0.12, height = 0.01, sides = 48, material = "#f4c050" })
    m:disc({ at = { 0, 0, DECK }, radius = 0.9, thickness = 0.004, material = paint.navy })
    m:light({ kind = "mast", at = { 1.2, 2.2, 1.2 } })
    m:around(8, function()
      m:box({ at = { 2.12, 0, DECK }, size = { 0.1, 0.6, 0.005 }, material = paint.shell })
      m:dome({ at = iso.vector.polar(2.36, 22.5, DECK), radius = 0.07, material = paint.amber })
    end)
  end,
})

local lander = iso.model({
  footprint = { 3, 3 },
  roundness = 2,
  ghost = true,
  build = function(m)
    m:cylinder({ at = { 0, 0, 0.25 }, radius = 0.48, top = 0.22, height = 0.5, material = paint.navy })
    m:cylinder({
      at = { 0, 0, 0.7 },
      radius = 0.85,
      height = 0.45,
      sides = 8,
      smooth = false,
      bevel = 0.06,
      material = paint.gold,
    })
    m:lathe({
      profile = { { 0.7, 1.1 }, { 0.92, 1.3 }, { 0.94, 1.8 }, { 0.82, 2.4 }, { 0.6, 2.9 } },
      material = paint.hull,
    })
    m:lathe({ profile = { { 0.61, 2.9 }, { 0.4, 3.25 }, { 0.16, 3.5 }, { 0, 3.56 } }, material = paint.orange })
    m:ring({ radius = 0.93, z = 1.5, thickness = 0.05, height = 0.14, material = paint.navy })
    m:around(4, function()
      local fin = { { 0.8, 2.1 }, { 1.35, 1.3 }, { 1.45, 0.55 }, { 0.8, 1 } }
      m:extrude({ axis = "y", outline = fin, length = 0.12, bevel = 0.03, material = paint.orange })
      m:cylinder({ at = { 1.42, 0, 0.4 }, radius = 0.13, height = 0.95, bevel = 0.06, material = paint.shell })
      m:cylinder({ at = { 1.42, 0, 0 }, radius = 0.05, height = 0.5, material = paint.steel })
      m:cylinder({ at = { 1.42, 0, 0 }, radius = 0.22, top = 0.1, height = 0.1, material = paint.navy })
      m:group({ at = iso.vector.polar(0.82, 45, 2.25), rotate = { 0, 77, 45 } }, function()
        m:disc({ radius = 0.27, thickness = 0.08, bevel = 0.02, material = paint.navy })
        m:disc({ radius = 0.18, thickness = 0.09, material = { from = paint.cyan, emissive = 0.5 } })
      end)
    end)
  end,
})

return { pad = pad, lander = lander }
