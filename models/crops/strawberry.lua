local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")
local plants = require("models.kit.plants")

local polar = iso.vector.polar
local BERRY = { { 0, -0.1 }, { 0.09, 0.02 }, { 0.05, 0.07 } }

return plants.crop(function(m, stage, size)
  plants.rosette(m, {
    at = { 0, 0, 0.05 },
    leaves = stage + 2,
    length = 0.45 * size,
    width = 0.24 * size,
    pitch = 28,
    material = plants.DEEP,
  })
  for i = 1, stage - 1 do
    local at = polar(0.09 * (stage - 2) * size / 2, i * 360 / (stage - 1), 0.24 * size)
    plants.rosette(m, {
      at = at,
      leaves = 3,
      turn = i * 50,
      length = 0.2,
      width = 0.17,
      pitch = 30,
      material = i % 2 == 0 and plants.GREEN or plants.FRESH,
    })
  end
  for i, angle in ipairs(stage > 3 and { -15, 30, 75, 120 } or {}) do
    if stage == 4 then
      foliage.berry(m, polar(0.22, angle, 0.26 + i % 2 * 0.1), 0.065, "#fffaf0")
    else
      m:lathe({ at = polar(0.36, angle, 0.14 + i % 2 * 0.1), profile = BERRY, sides = 6, material = "#f8384c" })
    end
  end
end)
