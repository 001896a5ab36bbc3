-- A fern in a pot, and herbs hung up to dry.
local iso = require("gmm.iso")
local palette = require("models.kit.room.palette")

local plant = iso.model({
  params = { fronds = 13 },
  build = function(m, p)
    m:cylinder({ radius = 0.13, top = 0.18, height = 0.28, material = "terracotta", ends = "soil" })
    m:ring({ radius = 0.18, z = 0.27, material = "terracotta_light" })
    for i = 1, p.fronds do
      local age = i / p.fronds
      m:leaf({
        at = { 0, 0, 0.28 },
        rotate = 137.5 * i,
        length = 0.85 - 0.35 * age,
        width = 0.17,
        pitch = 84 - 42 * age,
        droop = 0.2 + 0.25 * age,
        material = i % 2 == 0 and "crop" or "crop_dark",
      })
    end
  end,
})

local herbs = iso.model({
  turns = 4,
  role = "hanging",
  look = { ground = false },
  params = { rail = 1.72 },
  build = function(m, p)
    m:box({ at = { 0, -0.06, p.rail }, size = { 0.86, 0.05, 0.06 }, material = palette.oak })
    for i, color in ipairs({ "#6f9448", "#9478b8", "#c8a848", "#4f7c4c" }) do
      local drop = i % 2 == 0 and 0.48 or 0.38
      local bunch = { { 0, -drop }, { 0.085, 0.09 - drop }, { 0.025, -0.1 }, { 0.025, 0 } }
      m:lathe({
        at = { 0.21 * (i - 2.5), 0, p.rail },
        profile = bunch,
        sides = 6,
        material = { from = "hedge", color = color },
      })
    end
  end,
})

return { plant = plant, herbs = herbs }
