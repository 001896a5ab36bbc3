-- Lamps. Each brings its light into a scene.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")
local wares = require("models.kit.room.wares")

local SHADE = { color = "#f4cf8c", emissive = 0.35 }

local candle = iso.model({
  role = "lamp",
  build = function(m)
    m:lathe({ profile = { { 0.11, 0 }, { 0.04, 0.04 }, { 0.06, 0.08 } }, material = "brass" })
    wares.candle(m, { 0, 0, 0.08 }, 0.16)
    m:light({ kind = "candle", at = { 0, 0, 0.42 } })
  end,
})

local function shaded(params)
  return iso.model({
    role = "lamp",
    params = params,
    build = function(m, p)
      local stem = { { p.radius * 0.7, 0 }, { 0.04, 0.05 }, { 0.07, 0.13 }, { 0.03, 0.22 }, { 0.03, p.height } }
      m:lathe({ profile = stem, sides = 8, material = "brass" })
      m:cylinder({
        at = { 0, 0, p.height },
        radius = p.radius,
        top = p.radius * 0.55,
        height = p.radius,
        material = SHADE,
        ends = "glow",
      })
      m:ring({ z = p.height, radius = p.radius, thickness = 0.02, height = 0.035, material = palette.madder })
      m:light({ kind = "lamp", at = { 0, 0, p.height + 0.05 } })
    end,
  })
end

local lantern = iso.model({
  role = "lamp",
  build = function(m)
    m:group({ material = "iron" }, function()
      m:box({ size = { 0.22, 0.22, 0.04 } })
      m:box({ size = { 0.17, 0.17, 0.26 }, material = "glow" })
      m:roof({
        at = { 0, 0, 0.25 },
        kind = "pyramid",
        size = { 0.2, 0.2 },
        height = 0.1,
        overhang = 0.02,
        thickness = 0.03,
      })
      m:box({ size = { 0.05, 0.05, 0.44 } })
    end)
    m:light({ kind = "lantern", at = { 0, 0, 0.35 } })
  end,
})

local sconce = iso.model({
  turns = 4,
  role = "lamp",
  look = { ground = false },
  build = function(m)
    m:group({ at = { 0, 0, 1.3 }, material = "brass" }, function()
      m:box({ at = { 0, -0.1, -0.14 }, size = { 0.12, 0.03, 0.3 } })
      m:tube({ path = { { 0, -0.1, -0.06 }, { 0, 0.04, -0.1 }, { 0, 0.1, 0 } }, radius = 0.025, sides = 4 })
      m:disc({ at = { 0, 0.1, 0 }, radius = 0.075, thickness = 0.03 })
      wares.candle(m, { 0, 0.1, 0.03 }, 0.15)
      m:light({ kind = "candle", at = { 0, 0.3, 0.3 } })
    end)
  end,
})

return {
  candle = candle,
  table_lamp = shaded({ height = 0.26, radius = 0.18 }),
  floor_lamp = shaded({ height = 1.1, radius = 0.26 }),
  lantern = lantern,
  sconce = sconce,
}
