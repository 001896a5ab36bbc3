local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")
local plants = require("models.kit.plants")

local polar = iso.vector.polar

return plants.crop(function(m, stage, size)
  local radius = 0.42 * size
  foliage.crown(
    m,
    { at = { 0, 0, 0.3 * size }, radius = radius, height = 0.62 * size, clumps = 4, ramp = foliage.GREEN, leaf = 0.1 }
  )
  plants.rosette(m, { at = { 0, 0, 0.06 }, leaves = 4, length = radius * 1.3, width = 0.16, pitch = 30 })
  for i = 1, stage == 4 and 5 or 0 do
    foliage.berry(m, polar(0.24, i * 55 - 110, 0.42 + i % 2 * 0.08), 0.075, "#e4ccff")
  end
  for _, angle in ipairs(stage == 5 and { 0, 48, 95 } or {}) do
    m:sphere({ at = polar(0.4, angle, 0.07), radius = 0.11, height = 0.17, sides = 6, material = "#e2b672" })
  end
end)
