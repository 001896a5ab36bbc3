local iso = require("gmm.iso")
local plants = require("models.kit.plants")

local GRANITE = { from = "rock", color = "#aaa8b0", grime = 0.2 }
local MOSS = { from = "leaf", color = "#7cac48" }

--- A boulder that narrows to a tilted, flat top.
local function boulder(m, at, radius, height)
  local profile =
    { { radius * 0.9, 0 }, { radius, height * 0.3 }, { radius * 0.78, height * 0.75 }, { radius * 0.5, height } }
  m:lathe({
    at = at,
    profile = profile,
    sides = 5,
    rotate = m.random:float(0, 72),
    jitter = radius * 0.16,
    material = GRANITE,
  })
end

-- A stone, a boulder and a mossy outcrop.
return iso.model({
  variants = 3,
  build = function(m, p)
    local radius = 0.2 + 0.1 * p.variant
    boulder(m, { -0.05, -0.02, 0 }, radius, radius * 1.25)
    boulder(m, { radius * 0.85, -0.08, 0 }, radius * 0.55, radius * 0.65)
    if p.variant > 1 then
      boulder(m, { 0.14, radius, 0 }, 0.13, 0.14)
    end
    for i = 1, p.variant == 3 and 4 or 0 do
      local at = { i % 2 * 0.14 - 0.16, i * 0.075 - 0.06, 0.66 - i * i * 0.014 }
      m:sphere({ at = at, radius = 0.25 - i * 0.03, height = 0.17, sides = 6, rings = 3, material = MOSS })
    end
    plants.tuft(
      m,
      { at = { -radius * 0.3, radius, 0 }, blades = 3, height = 0.3, spread = 0.24, material = plants.GREEN }
    )
  end,
})
