local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")
local plants = require("models.kit.plants")

local polar = iso.vector.polar

-- Two tones, for ribs that read at any light.
local RINDS = { [4] = { "#a8c050", "#7ea444" }, [5] = { "#ff9428", "#e87420" } }

return plants.crop(function(m, stage, size)
  local heart = { -0.06, -0.06, 0.06 }
  plants.rosette(
    m,
    { at = heart, leaves = stage + 1, length = 0.64 * size, width = 0.32 * size, pitch = 28, material = plants.DEEP }
  )
  plants.rosette(m, { at = heart, leaves = 2, turn = 160, length = 0.7 * size, width = 0.3 * size, pitch = 55 })
  if stage == 3 then
    foliage.berry(m, { 0.12, 0.14, 0.2 }, 0.09, "#ffd83c")
  elseif RINDS[stage] then
    m:group({ at = { 0.08, 0.08, 0 }, scale = stage == 5 and 1 or 0.6 }, function()
      for rib = 1, 8 do
        m:sphere({
          at = polar(0.17, rib * 45, 0.22),
          radius = 0.17,
          height = 0.44,
          sides = 6,
          rings = 4,
          material = RINDS[stage][rib % 2 + 1],
        })
      end
      m:tube({
        path = { { 0, 0, 0.36 }, { 0, 0, 0.5 }, { 0.06, -0.06, 0.57 } },
        radius = { 0.065, 0.04 },
        sides = 4,
        material = "#5c7a34",
      })
    end)
  end
end)
