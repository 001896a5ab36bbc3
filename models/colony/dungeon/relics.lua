local iso = require("gmm.iso")
local stone = require("models.colony.kit.masonry")

-- A ring of stone that faces +y, and the whirl within it.
local portal = iso.model({
  footprint = { 3, 1 },
  frames = 6,
  fps = 8,
  build = function(m, p)
    m:box({ size = { 2.5, 0.9, 0.2 }, material = stone.dark })
    m:group({ at = { 0, 0, 1.35 }, rotate = { -90, 0, 0 } }, function()
      m:ring({ radius = 1.12, thickness = 0.34, height = 0.36, material = stone.dark })
      m:disc({ radius = 1, material = { color = "#0c5468", emissive = 0.5 } })
      m:around(8, function()
        m:box({ at = { 1.16, 0, -0.22 }, size = { 0.5, 0.28, 0.44 }, material = stone.dressed })
        m:box({ at = { 1.16, 0, 0.22 }, size = { 0.2, 0.1, 0.02 }, material = stone.rune })
      end)
      m:around(4, function()
        local path = {}
        for i = 0, 7 do
          path[i + 1] = iso.vector.polar(0.1 + 0.12 * i, 26 * i - 90 * p.phase, 0.02)
        end
        m:tube({ path = path, radius = { 0.09, 0.03 }, sides = 4, material = stone.rune })
      end)
      m:disc({ radius = 0.2, thickness = 0.14, material = { color = "#e0fff8", emissive = 1 } })
    end)
    m:light({ kind = "portal", at = { 0, 1.2, 1.3 } })
  end,
})

local statue = iso.model({
  turns = 4,
  build = function(m)
    m:box({ size = { 0.875, 0.875, 0.36 }, material = stone.dark })
    m:group({ at = { 0, -0.05, 0.36 }, material = stone.dressed }, function()
      m:lathe({ profile = { { 0.36, 0 }, { 0.24, 0.8 }, { 0.33, 1.2 }, { 0.1, 1.35 } }, sides = 8, smooth = false })
      m:sphere({ at = { 0, 0.04, 1.5 }, radius = 0.2, height = 0.44 })
      m:mirror("x", function()
        m:tube({ path = { { 0.3, 0, 1.15 }, { 0.32, 0.2, 0.85 }, { 0.04, 0.36, 0.85 } }, radius = 0.09 })
        m:tube({ path = { { 0.15, 0, 1.6 }, { 0.34, 0, 1.75 }, { 0.28, 0, 2.05 } }, radius = { 0.07, 0.02 } })
        m:box({ at = { 0.08, 0.22, 1.5 }, size = { 0.07, 0.04, 0.05 }, material = stone.rune })
      end)
      m:box({ at = { 0, 0.38, 0 }, size = { 0.14, 0.05, 1 }, material = stone.verdigris })
      m:box({ at = { 0, 0.38, 0.68 }, size = { 0.42, 0.07, 0.08 }, material = stone.gold })
    end)
  end,
})

local tomb = iso.model({
  footprint = { 1, 2 },
  build = function(m)
    m:box({ size = { 0.94, 1.8, 0.14 }, material = stone.dark })
    m:box({ size = { 0.75, 1.6, 0.5 }, material = stone.wall })
    m:group({ at = { 0, 0, 0.5 }, material = stone.dressed }, function()
      m:box({ size = { 0.875, 1.75, 0.14 }, bevel = 0.04 })
      m:sphere({ at = { 0, -0.52, 0.2 }, radius = 0.16, material = stone.gold })
      m:tube({ from = { 0, -0.33, 0.14 }, to = { 0, 0.68, 0.12 }, radius = { 0.23, 0.12 }, material = stone.verdigris })
    end)
  end,
})

local hoard = iso.model({
  build = function(m)
    m:box({ at = { 0, -0.1, 0 }, size = { 0.75, 0.5, 0.36 }, material = "plank" })
    m:vault({
      at = { 0, -0.36, 0.55 },
      rotate = { 100, 0, 0 },
      length = 0.75,
      radius = 0.25,
      height = 0.18,
      material = "plank",
    })
    m:mirror("x", function()
      m:box({ at = { 0.25, -0.1, 0 }, size = { 0.07, 0.53, 0.37 }, material = stone.gold })
    end)
    local coins = { from = stone.gold, pattern = "gravel", emissive = 0.2 }
    m:rock({ at = { 0, -0.1, 0.3 }, radius = 0.24, height = 0.2, material = coins })
    m:around(5, function()
      m:cone({ at = { 0.55, 0, 0 }, radius = m.random:float(0.15, 0.35), height = 0.17, material = coins })
    end)
    m:light({ kind = "candle", at = { 0.3, 0.5, 0.9 }, color = "#ffd070" })
  end,
})

return { portal = portal, statue = statue, tomb = tomb, hoard = hoard }
