-- The rover faces +y. Its turret is a model of its own, which stands on the point "top" and turns as it likes.
local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

local TYRE = { color = "#2c2c40", roughness = 0.8 }

---@param m gmm.Builder
local function wheel(m)
  m:cylinder({ radius = 0.29, height = 0.28, bevel = 0.06, material = TYRE })
  m:around(12, function()
    m:box({ at = { 0.28, 0, 0.03 }, size = { 0.06, 0.08, 0.22 }, material = TYRE })
  end)
  m:cylinder({ radius = 0.16, height = 0.3, bevel = 0.02, material = paint.orange })
  m:cylinder({ radius = 0.07, height = 0.32, material = paint.steel })
end

local rover = iso.model({
  footprint = { 2, 3 },
  turns = 8,
  build = function(m)
    local side =
      { { -1.15, 0.5 }, { 1, 0.5 }, { 1.25, 0.72 }, { 0.8, 1.2 }, { -0.3, 1.2 }, { -0.5, 0.95 }, { -1.15, 0.95 } }
    m:box({ at = { 0, 0, 0.25 }, size = { 0.9, 2.1, 0.3 }, material = paint.navy })
    m:extrude({ axis = "x", outline = side, length = 1.15, bevel = 0.06, material = paint.shell })
    m:beam({ from = { 0, 1.14, 0.83 }, to = { 0, 0.86, 1.13 }, size = { 0.92, 0.05 }, material = paint.visor })
    m:box({ at = { 0, 0.35, 0.88 }, size = { 1.17, 0.75, 0.2 }, material = paint.visor })
    m:mirror("x", function()
      for y = -0.8, 0.8, 0.8 do
        m:group({ at = { 0.55, y, 0.31 }, rotate = { 0, 90, 0 } }, wheel)
      end
      m:box({ at = { 0.66, 0, 0.66 }, size = { 0.34, 2.15, 0.09 }, bevel = 0.035, material = paint.orange })
      m:box({ at = { 0.36, 1.2, 0.62 }, size = { 0.24, 0.08, 0.1 }, material = { color = "#fff0c8", emissive = 1 } })
      m:box({ at = { 0.4, -1.15, 0.76 }, size = { 0.18, 0.04, 0.08 }, material = paint.red })
      m:tube({ from = { 0.24, -1.08, 1.08 }, to = { 0.24, -0.55, 1.08 }, radius = 0.15, material = paint.gold })
    end)
    m:point("top", { 0, 0, 1.2 })
    m:light({ kind = "headlamp", at = { 0, 1.45, 0.75 }, facing = { 0, 1, -0.35 } })
  end,
})

local turret = iso.model({
  frames = 12,
  fps = 4,
  build = function(m, p)
    m:cylinder({ radius = 0.26, height = 0.1, material = paint.navy })
    m:group({ at = { 0, 0, 0.08 }, rotate = 25 + 50 * iso.vector.sincos(360 * p.phase), scale = 1.25 }, function()
      m:box({ size = { 0.42, 0.52, 0.28 }, bevel = 0.07, material = paint.orange })
      m:box({ at = { 0, 0.25, 0.11 }, size = { 0.16, 0.04, 0.07 }, material = paint.cyan })
      m:mirror("x", function()
        m:box({ at = { 0.25, 0, 0.05 }, size = { 0.14, 0.4, 0.18 }, bevel = 0.03, material = paint.navy })
        m:tube({ from = { 0.25, 0.1, 0.14 }, to = { 0.25, 0.8, 0.24 }, radius = 0.04, material = paint.shell })
        m:tube({ from = { 0.25, 0.68, 0.22 }, to = { 0.25, 0.84, 0.245 }, radius = 0.06, material = paint.orange })
      end)
    end)
  end,
})

return { rover = rover, turret = turret }
