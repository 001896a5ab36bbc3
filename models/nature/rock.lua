local iso = require("gmm.iso")
local plants = require("models.kit.plants")

local GRANITE = { from = "rock", color = "#a5a3a6" }
local MOSS = { from = "grass", color = "#7aa648" }

-- A small stone, a boulder and a mossy outcrop.
return iso.model({
  variants = 3,
  build = function(m, p)
    local radius = 0.14 + 0.11 * p.variant
    m:rock({
      at = { -0.04, -0.04, 0 },
      radius = radius,
      height = radius * 1.35,
      sides = 6,
      rings = 3,
      material = GRANITE,
    })
    m:rock({ at = { radius * 0.85, -0.05, 0 }, radius = radius * 0.5, sides = 5, rings = 3, material = GRANITE })
    m:rock({ at = { 0.1, radius + 0.04, 0 }, radius = 0.1, sides = 5, rings = 2, material = "rock_light" })
    if p.variant == 3 then
      m:rock({ at = { -0.1, 0.02, radius * 0.92 }, radius = radius * 0.62, height = 0.21, material = MOSS })
    end
    plants.tuft(m, { at = { -radius * 0.6, radius * 0.85, 0 }, blades = 5, height = 0.26, material = plants.GREEN })
  end,
})
