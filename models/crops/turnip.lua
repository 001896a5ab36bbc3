local plants = require("models.kit.plants")

return plants.crop(function(m, stage, size)
  local bulb = math.max(stage - 2, 0) * 0.07
  if bulb > 0 then
    m:sphere({ at = { 0, 0, bulb * 0.9 }, radius = bulb, height = bulb * 1.8, material = "#fff4e4" })
    m:dome({ at = { 0, 0, bulb * 1.25 }, radius = bulb * 0.93, height = bulb * 0.65, material = "#c058a8" })
  end
  local neck = { 0, 0, 0.04 + bulb * 1.6 }
  plants.rosette(m, { at = neck, leaves = 2, length = 0.62 * size, width = 0.2 * size, pitch = 42 })
  plants.rosette(m, { at = neck, leaves = 2, length = 0.7 * size, width = 0.17, pitch = 73, material = plants.FRESH })
end)
