-- The planet's own life. Both face +y.
local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

local sincos = iso.vector.sincos
local HIDE = { color = "#fce4c4", translucency = 0.8 }
local SHELL = { color = "#7858d8", specular = 0.5, roughness = 0.25 }

local BODY = {
  { at = { 0, -0.3, 0.72 }, to = { 0, 0.15, 0.78 }, radius = { 0.2, 0.27 } },
  { path = { { 0, 0.2, 0.8 }, { 0, 0.5, 0.95 }, { 0, 0.58, 1.25 } }, radius = { 0.14, 0.07 } },
  { at = { 0, 0.6, 1.28 }, to = { 0, 0.82, 1.2 }, radius = { 0.12, 0.06 } },
  { path = { { 0, -0.4, 0.72 }, { 0, -0.7, 0.7 }, { 0, -0.9, 0.88 } }, radius = { 0.1, 0.025 } },
  { at = { 0, -0.1, 1.04 }, radius = 0.33, scale = { 1.1, 1.9, 1 }, mode = "paint", material = SHELL },
}

--- Six legs, of which every other one steps at once.
---@param m gmm.Builder
---@param phase number
---@param stride number
local function legs(m, phase, stride)
  for leg = 0, 5 do
    local side, row = leg % 2 * 2 - 1, leg // 2
    local lift, swing = sincos(360 * phase + 180 * (row + leg % 2))
    local y = 0.2 - 0.25 * row
    local foot = { 0.42 * side, 1.9 * y + 0.1 + 0.14 * swing * stride, 0.14 * math.max(-lift, 0) * stride - 0.35 }
    local knee = { 0.44 * side, (y + foot[2]) / 2, 1 + foot[3] }
    m:tube({ from = { 0.15 * side, y, 0.68 }, to = knee, radius = { 0.06, 0.045 } })
    m:sphere({ at = knee, radius = 0.055, material = SHELL })
    m:tube({ from = knee, to = foot, radius = { 0.045, 0.018 } })
  end
end

-- It wades, so its feet are below the ground's level.
local strider = iso.model({
  turns = 4,
  actions = { walk = { frames = 6, fps = 5 }, idle = { frames = 1 } },
  look = { ground = false },
  build = function(m, p)
    m:group({ at = { 0, 0, 0.3 }, scale = 1.3, material = HIDE }, function()
      m:skin({ blobs = BODY, detail = 0.045 })
      legs(m, p.phase, p.action == "walk" and 1 or 0)
      for i = 0, 3 do
        local at = { 0, 0.2 - 0.17 * i, 1 - 0.03 * i }
        m:cone({ at = at, rotate = { 20, 0, 0 }, radius = 0.06, height = 0.24, material = paint.pink })
      end
      m:mirror("x", function()
        m:sphere({ at = { 0.09, 0.67, 1.31 }, radius = 0.035, material = paint.navy })
        m:tube({ from = { 0.05, 0.56, 1.35 }, to = { 0.18, 0.42, 1.6 }, radius = { 0.035, 0.01 }, material = SHELL })
      end)
    end)
  end,
})

local drifter = iso.model({
  frames = 8,
  fps = 6,
  roundness = 2,
  build = function(m, p)
    local bob, pulse = sincos(360 * p.phase)
    m:group({ at = { 0, 0, 1.3 + 0.06 * bob }, material = { color = "#c890ff", emissive = 0.35 } }, function()
      m:dome({ radius = 0.27 + 0.02 * pulse, height = 0.25 - 0.02 * pulse })
      m:ring({ radius = 0.27 + 0.02 * pulse, material = paint.pink })
      m:around(6, function(_, i)
        local path = {}
        for j = 0, 4 do
          path[j + 1] = { 0.16 + 0.015 * j * sincos(360 * p.phase - 70 * j + 60 * i), 0, -0.15 * j }
        end
        m:tube({ path = path, radius = { 0.025, 0.008 }, sides = 4 })
      end)
    end)
  end,
})

return { strider = strider, drifter = drifter }
