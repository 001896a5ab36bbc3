local plants = require("models.kit.plants")

local function cob(m, z, angle, kernels)
  m:group({ at = { 0.06, 0.06, z }, rotate = { 0, 30, angle } }, function()
    m:sphere({ at = { 0.03, 0, 0.28 }, radius = 0.095, height = 0.46, sides = 6, material = kernels })
    m:cylinder({ at = { 0.03, 0, 0 }, radius = 0.04, top = 0.09, height = 0.18, sides = 6, material = plants.FRESH })
  end)
end

return plants.crop(function(m, stage, size)
  local height = 1.65 * size * size
  m:cylinder({ radius = 0.055, top = 0.03, height = height, material = plants.GREEN })
  for tier = 1, stage do
    local at, material = { 0, 0, height * (tier - 0.4) / (stage + 0.2) }, tier % 2 == 0 and plants.FRESH or plants.GREEN
    plants.rosette(m, {
      at = at,
      leaves = 2,
      turn = 122 + tier % 2 * 26,
      length = (0.9 - tier * 0.06) * size,
      width = 0.17,
      pitch = 58,
      droop = 0.55,
      material = material,
    })
  end
  if stage >= 4 then
    local kernels = stage == 5 and "#ffd83c" or plants.FRESH
    cob(m, height * 0.26, 115, kernels)
    cob(m, height * 0.46, -20, kernels)
    plants.tuft(
      m,
      { at = { 0, 0, height - 0.05 }, blades = 3, height = 0.4 * size, spread = 0.22, material = "#f0d484" }
    )
  end
end, plants.shoots)
