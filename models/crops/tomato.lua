local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")
local plants = require("models.kit.plants")

local GREENS = { plants.GREEN, plants.DEEP }
local FRUIT = { [4] = "#c4d860", [5] = { color = "#f04430", specular = 0.4 } }

return plants.crop(function(m, stage, size)
  m:box({ size = { 0.07, 0.07, 0.35 + 0.85 * size }, material = "deck_light" })
  for tier = 1, stage do
    plants.rosette(m, {
      at = { 0, 0, tier * 0.18 - 0.05 },
      leaves = 5,
      turn = tier * 36,
      length = 0.46 * size - tier * 0.025,
      width = 0.17,
      pitch = 35,
      droop = 0.5,
      material = tier == stage and plants.FRESH or GREENS[tier % 2 + 1],
    })
  end
  for i, angle in ipairs(FRUIT[stage] and { 95, 5, 60, 120, -10 } or {}) do
    foliage.berry(m, iso.vector.polar(0.3 * size, angle, (0.16 + i * 0.13) * size), stage * 0.02, FRUIT[stage])
  end
end)
