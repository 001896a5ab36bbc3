local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")
local plants = require("models.kit.plants")

local polar = iso.vector.polar

return {
  flower_pot = iso.model({
    params = { petals = "#f8688c" },
    build = function(m, p)
      m:cylinder({ radius = 0.14, top = 0.21, height = 0.28, material = "terracotta" })
      m:cylinder({ at = { 0, 0, 0.26 }, radius = 0.235, height = 0.08, material = "terracotta_light", ends = "soil" })
      plants.rosette(m, { at = { 0, 0, 0.36 }, leaves = 6, length = 0.3, width = 0.18 })
      for i = 1, 3 do
        plants.flower(m, polar(0.15, i * 120 - 15, 0.34), i == 2 and 0.3 or 0.24, i == 2 and "#fffaf0" or p.petals)
      end
    end,
  }),
  compost = iso.model({
    build = function(m)
      for side = 0, 3 do
        m:group({ rotate = side * 90 }, function()
          m:box({ at = { 0.34, 0.34, 0 }, size = { 0.1, 0.1, 0.5 }, material = "wood", faces = { top = "#dcb67c" } })
          m:fence({ at = { 0, 0.35, 0 }, length = 0.68, height = 0.48, posts = 0, material = "deck" })
        end)
      end
      m:box({ size = { 0.62, 0.62, 0.34 }, material = "soil_dark" })
      m:dome({ at = { 0, 0, 0.33 }, radius = 0.33, height = 0.24, jitter = 0.03, material = "soil" })
      for i, scrap in ipairs({ "crop", "#f0a040", "crop_light", "cloth", "crop", "#d04a3c" }) do
        foliage.berry(m, polar(0.1 * math.sqrt(i), i * 137.5, 0.59 - i * 0.018), 0.06, scrap)
      end
    end,
  }),
  beehive = iso.model({
    params = { coils = 5 },
    build = function(m, p)
      m:mirror("xy", function()
        m:box({ at = { 0.2, 0.2, 0 }, size = { 0.08, 0.08, 0.22 }, material = "wood" })
      end)
      m:box({ at = { 0, 0, 0.2 }, size = { 0.58, 0.58, 0.06 }, material = "deck" })
      for i = 0, p.coils - 1 do
        local up, straw = i / p.coils, i % 2 == 0 and "#f4c858" or "#d49c3c"
        m:sphere({
          at = { 0, 0, 0.33 + up * 0.52 },
          radius = 0.29 * math.sqrt(1 - up * up * 1.15),
          height = 0.22,
          rings = 4,
          sides = 10,
          material = straw,
        })
      end
      m:box({ at = { 0.1, 0.24, 0.27 }, rotate = -22, size = { 0.13, 0.08, 0.12 }, material = "soot" })
      plants.flower(m, { -0.12, 0.4, 0 }, 0.26, "#9c8cf0")
    end,
  }),
  wheelbarrow = iso.model({
    params = { paint = "#5c9c84" },
    turns = 4,
    build = function(m, p)
      m:group({ at = { 0.36, 0, 0.17 }, rotate = { 90, 0, 0 } }, function()
        m:ring({ radius = 0.14, thickness = 0.06, height = 0.08, sides = 10, material = "iron" })
        m:disc({ radius = 0.12, material = "deck_light" })
      end)
      m:mirror("y", function()
        m:beam({ from = { 0.36, 0.07, 0.17 }, to = { -0.58, 0.2, 0.42 }, size = 0.06, material = "deck_light" })
        m:box({ at = { -0.22, 0.15, 0 }, size = { 0.06, 0.06, 0.32 }, material = "wood" })
      end)
      local tray = { { -0.24, 0.27 }, { 0.14, 0.25 }, { 0.34, 0.52 }, { -0.3, 0.52 } }
      m:extrude({ axis = "y", outline = tray, length = 0.46, material = p.paint })
      m:box({ at = { 0.02, 0, 0.52 }, size = { 0.52, 0.34, 0.01 }, material = "soil_dark" })
      for i, color in ipairs({ "#ff9428", "#a8d060", "#ff9428" }) do
        m:sphere({ at = { i * 0.16 - 0.3, (i % 2 - 0.5) * 0.1, 0.57 }, radius = 0.115, material = color })
      end
    end,
  }),
}
