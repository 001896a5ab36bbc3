local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

local STALK = { color = "#e0c4c0", translucency = 0.4 }
local CAP = { color = "#e04888", specular = 0.2, translucency = 0.5, emissive = 0.06 }
local GILLS = { color = "#ffb078", emissive = 0.55 }

--- A bent stalk under a spotted cap, whose rim glows.
---@param m gmm.Builder
---@param height number
local function parasol(m, height)
  local lean, radius = m.random:float(0.15, 0.3) * height, 0.16 + 0.27 * height
  local path = { { 0.08, 0, 0 }, { lean * 0.6, 0, height * 0.3 }, { lean, 0, height * 0.65 }, { lean, 0, height } }
  m:tube({ path = path, radius = { 0.07 + 0.03 * height, 0.04 }, material = STALK })
  m:group({ at = path[4], rotate = { 0, 8, 0 }, scale = radius }, function()
    m:dome({ radius = 1, height = 0.42, material = CAP })
    m:cylinder({ at = { 0, 0, -0.07 }, radius = 0.9, top = 0.99, height = 0.07, material = GILLS })
    m:around(9, function()
      local out = m.random:float(0.3, 0.85)
      local at = { out, 0, 0.42 * math.sqrt(1 - out * out) - 0.01 }
      m:sphere({ at = at, radius = m.random:float(0.05, 0.1), height = 0.06, sides = 8, material = GILLS })
    end)
  end)
end

return {
  parasol = iso.model({
    variants = 3,
    roundness = 2,
    build = function(m, p)
      m:around(3, function(_, i)
        parasol(m, (0.9 + 0.55 * p.variant) * ({ 0.35, 0.6, 1 })[i])
      end)
      m:light({ kind = "spores", at = { 0.4, 0.4, 0.7 } })
    end,
  }),

  frond = iso.model({
    variants = 3,
    build = function(m, p)
      local leaf = { color = ({ "#68d0b8", "#48a8a8", "#a070d8" })[p.variant], translucency = 0.7 }
      m:around(13, function(_, i)
        local length = m.random:float(0.45, 0.8)
        m:leaf({ length = length, width = 0.14, pitch = 40 + i % 3 * 18, droop = 0.3, material = leaf })
      end)
    end,
  }),

  coral = iso.model({
    variants = 2,
    build = function(m, p)
      local color = p.variant == 1 and "#f08848" or "#a860d0"
      m:around(7, function(_, i)
        local tip = { 0.04 * i + 0.05, 0, 0.75 - 0.08 * i }
        local path = { { 0.02, 0, 0 }, { tip[1] * 0.9, 0, tip[3] * 0.4 }, tip }
        m:tube({ path = path, radius = { 0.04, 0.075 }, material = color, ends = GILLS })
      end)
    end,
  }),

  lilies = iso.model({
    variants = 2,
    look = { ground = false },
    build = function(m, p)
      m:around(2 + p.variant, function(_, i)
        local at = { m.random:float(0.25, 0.5), 0, -0.13 }
        m:disc({ at = at, radius = 0.3 - 0.05 * i, sides = 14, material = i % 2 == 0 and "#8c5cc0" or "#b05cb0" })
        m:dome({ at = at, radius = 0.07 - 0.01 * i, height = 0.1, material = GILLS })
      end)
    end,
  }),

  bulbs = iso.model({
    variants = 2,
    build = function(m, p)
      m:around(3 + 2 * p.variant, function()
        local tip = { m.random:float(0.1, 0.3), 0, m.random:float(0.2, 0.6) }
        m:tube({
          path = { { 0.04, 0, 0 }, { tip[1] * 0.5, 0, tip[3] * 0.6 }, tip },
          radius = 0.016,
          material = "#2c5468",
        })
        m:sphere({ at = tip, radius = 0.045, material = { from = paint.cyan, emissive = 0.6 } })
      end)
    end,
  }),
}
