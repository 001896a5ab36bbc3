-- The two ways down to the dungeon, and the canyon's sights. All face +y.
local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

local BASALT = { color = "#6c6c94", pattern = "speckle", specular = 0.2 }
local RUNE = { color = "#48f0d8", emissive = 0.8 }

local gate = iso.model({
  footprint = { 3, 1 },
  turns = 4,
  role = "door",
  build = function(m)
    local opening = { { -0.7, 0 }, { 0.7, 0 }, { 0.5, 1.6 }, { -0.5, 1.6 } }
    m:extrude({ at = { 0, -0.15, 0 }, axis = "y", outline = opening, length = 0.7, material = "#140f20" })
    for step = 0, 3 do
      local firelight = { color = "#ff8830", emissive = 0.5 - 0.12 * step, tone = 1 - 0.2 * step }
      m:box({ at = { 0, 0.2, 0.16 * step }, size = { 1.2, 0.02, 0.1 - 0.02 * step }, material = firelight })
    end
    m:mirror("x", function()
      local jamb = { { 0.62, 0 }, { 1.35, 0 }, { 0.95, 1.7 }, { 0.45, 1.7 } }
      m:extrude({ axis = "y", outline = jamb, length = 1, bevel = 0.05, material = BASALT })
      m:tube({
        path = { { 0.9, 0, 2 }, { 1.3, 0, 2.3 }, { 1.15, 0, 2.9 } },
        radius = { 0.2, 0.03 },
        sides = 4,
        smooth = false,
        material = BASALT,
      })
      for z = 0.3, 1.3, 0.32 do
        local size = { m.random:float(0.1, 0.26), 0.02, m.random:float(0.08, 0.2) }
        m:box({ at = { 0.98 - 0.17 * z, 0.5, z }, size = size, material = RUNE })
      end
    end)
    m:box({ at = { 0, 0.03, 1.6 }, size = { 2.5, 1.1, 0.55 }, bevel = 0.08, material = BASALT })
    m:ring({ at = { 0, 0.58, 1.87 }, rotate = { 90, 0, 0 }, radius = 0.15, thickness = 0.06, material = RUNE })
    m:light({ kind = "hearth", at = { 0, 1, 0.8 }, intensity = 3.5 })
  end,
})

local lift = iso.model({
  footprint = { 2, 2 },
  turns = 4,
  build = function(m)
    m:light({ kind = "porch", at = { 0, 1.4, 1.1 }, color = "#70f0ff" })
    m:box({ size = { 1.9, 1.9, 0.12 }, bevel = 0.04, material = paint.plate })
    m:box({ size = { 1.5, 1.6, 1.4 }, bevel = { width = 0.15, edges = { "top", "sides" } }, material = paint.hull })
    m:box({ at = { 0, 0.78, 0.1 }, size = { 1.05, 0.14, 1.15 }, bevel = 0.05, material = paint.orange })
    m:box({ at = { 0, 0.82, 0.1 }, size = { 0.75, 0.1, 1 }, material = "#140f20" })
    m:box({ at = { 0, 0.84, 0.98 }, size = { 0.6, 0.1, 0.05 }, material = paint.cyan })
    m:mirror("xy", function()
      m:beam({ from = { 0.3, 0.55, 1.4 }, to = { 0.14, 0, 2.05 }, size = 0.09, material = paint.orange })
    end)
    m:group({ at = { 0, 0, 2 }, rotate = { 0, 90, 0 }, material = paint.steel }, function()
      m:ring({ radius = 0.42, thickness = 0.09, height = 0.12, sides = 24 })
      m:around(3, function()
        m:box({ size = { 0.84, 0.05, 0.04 } })
      end)
    end)
  end,
})

-- It stands at the foot of a cliff, with its back on the tile's far side.
local falls = iso.model({
  footprint = { 2, 1 },
  params = { height = 3.5 },
  frames = 4,
  fps = 8,
  look = { stamp = false },
  build = function(m, p)
    local function course(x, t)
      return { x, -0.35 + 0.6 * math.sqrt(t), (p.height + 0.05) * (1 - t) - 0.1 }
    end
    for x = -0.7, 0.71, 0.175 do
      local color = m.random:pick({ "#20b8c0", "#38d0d0", "#68e8e0" })
      local path = { { x, -0.9, p.height - 0.12 }, course(x, 0), course(x, 0.03), course(x, 0.25), course(x, 1) }
      m:tube({ path = path, radius = 0.12, material = { color = color, emissive = 0.25 } })
      local foam, start = { color = "#d0fff8", emissive = 0.35 }, m.random:float()
      for streak = 0, 2 do
        local t = 0.88 * ((start + (streak + p.phase) / 3) % 1)
        m:tube({
          at = { 0.05, 0.11, 0 },
          from = course(x, t),
          to = course(x, t + 0.12),
          radius = { 0.01, 0.04 },
          material = foam,
        })
      end
      local swell = iso.vector.sincos(360 * (p.phase + start))
      m:sphere({ at = { 1.2 * x, 0.3 + 0.3 * start, -0.1 }, radius = 0.2 + 0.05 * swell, material = foam })
    end
  end,
})

-- What is left of something large.
local ribs = iso.model({
  footprint = { 4, 2 },
  build = function(m)
    m:group({ material = { color = "#fff0dc", pattern = "speckle", translucency = 0.6 } }, function()
      for i = 0, 5 do
        local size = 1 - 0.035 * (i - 2) ^ 2
        m:group({ at = { 0.55 * i - 1.4, 0, 0 }, scale = size }, function()
          m:mirror("y", function()
            local path =
              { { 0, 0.1, 0.05 }, { 0, 0.6, 0.2 }, { 0.05, 0.85, 0.7 }, { 0.12, 0.7, 1.25 }, { 0.2, 0.35, 1.6 } }
            m:tube({ path = path, radius = { 0.14, 0.04 } })
          end)
          m:sphere({ at = { 0, 0, 0.08 }, radius = 0.19, scale = { 1.5, 1, 1 } })
        end)
      end
    end)
  end,
})

return { ribs = ribs, gate = gate, lift = lift, falls = falls }
