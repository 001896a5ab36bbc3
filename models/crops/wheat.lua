local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")
local plants = require("models.kit.plants")

local polar = iso.vector.polar

-- The stalks and ears of each stage.
local COLORS = {
  [2] = { plants.FRESH },
  [3] = { plants.GREEN, plants.FRESH },
  [4] = foliage.ramp("#a4b84c", "#d2d868"),
  [5] = foliage.ramp("#dca848", "#ffdc78"),
}

return plants.crop(function(m, stage, size)
  local stalk, ear = table.unpack(COLORS[stage])
  plants.tuft(m, { blades = 6, height = 0.3 + 0.3 * size, spread = 0.4, material = stalk })
  for i = 1, ear and stage * 3 - 2 or 0 do
    local out, angle = 0.1 * math.sqrt(i), i * 137.5
    local head = polar(out * 1.1, angle, size * m.random:float(0.65, 0.85))
    m:tube({ from = polar(out * 0.6, angle), to = head, radius = 0.028, sides = 3, material = stalk })
    m:sphere({
      at = head,
      rotate = { 0, out * 50, angle },
      radius = 0.062 * size,
      height = 0.32 * size,
      sides = 4,
      rings = 3,
      smooth = true,
      material = ear,
    })
  end
end, plants.shoots)
