local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")
local plants = require("models.kit.plants")

local polar = iso.vector.polar

local EAR = { { 0.02, -0.16 }, { 0.08, -0.06 }, { 0.07, 0.07 }, { 0, 0.18 } }

-- The stalks and ears of each stage.
local COLORS = {
  [2] = { plants.FRESH },
  [3] = { plants.GREEN, plants.FRESH },
  [4] = foliage.ramp("#a4b84c", "#d2d868"),
  [5] = foliage.ramp("#e4b048", "#ffdc70"),
}

return plants.crop(function(m, stage, size)
  local stalk, ear = table.unpack(COLORS[stage])
  plants.tuft(m, { blades = 6, height = 0.3 + 0.3 * size, spread = 0.4, material = stalk })
  for i = 1, ear and stage * 3 - 2 or 0 do
    local out, angle = 0.1 * math.sqrt(i), i * 137.5
    local head = polar(out * 1.1, angle, size * m.random:float(0.65, 0.85))
    m:tube({ from = polar(out * 0.6, angle), to = head, radius = 0.028, sides = 3, material = stalk })
    m:lathe({ at = head, rotate = { 0, out * 50, angle }, scale = size, profile = EAR, sides = 4, material = ear })
  end
end, plants.shoots)
