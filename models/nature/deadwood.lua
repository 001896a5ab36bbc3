local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")

local vector = iso.vector
local WEATHERED = { from = "bark", color = "#8f7c68" }

--- A limb that bends upward and forks until it is a twig.
local function limb(m, from, angle, length, radius)
  local elbow = vector.add(from, vector.polar(length * 0.6, angle, length * 0.35))
  local tip = vector.add(elbow, vector.polar(length * 0.2, angle + m.random:spread(40), length * 0.6))
  m:tube({ path = { from, elbow, tip }, radius = { radius, 0.025 }, sides = 5, smooth = true, material = WEATHERED })
  if length > 0.45 then
    limb(m, elbow, angle + m.random:spread(50), length * 0.55, radius * 0.6)
  end
end

local function toadstool(m, at, size)
  m:group({ at = at, scale = size }, function()
    m:cylinder({ radius = 0.04, height = 0.13, material = "cloth" })
    m:dome({ at = { 0, 0, 0.12 }, radius = 0.11, height = 0.09, material = "#e04a38" })
    foliage.berry(m, { 0.03, 0.05, 0.19 }, 0.035, "#fff6e0")
  end)
end

return {
  dead_tree = iso.model({
    build = function(m)
      local path = { { 0, 0, 0 }, { 0.05, -0.05, 0.7 }, { -0.04, 0.04, 1.4 }, { 0.06, -0.04, 2 }, { 0, 0, 2.5 } }
      m:tube({ path = path, radius = { 0.2, 0.03 }, sides = 7, material = WEATHERED })
      m:sphere({ at = { 0.13, 0.06, 0.62 }, radius = 0.07, height = 0.24, material = "soot" })
      foliage.roots(m, 0.19, WEATHERED)
      for i, angle in ipairs({ 140, 310, 110, 340 }) do
        limb(m, { 0, 0, 0.55 + i * 0.3 }, angle, 1.05 - i * 0.13, 0.1 - i * 0.012)
      end
    end,
  }),
  stump = iso.model({
    build = function(m)
      m:cylinder({ radius = 0.28, top = 0.25, height = 0.34, material = "bark_light" })
      foliage.roots(m, 0.2, "bark_light")
      for i, color in ipairs({ "#e6c58a", "#c49a5e", "#e6c58a" }) do
        m:disc({ at = { 0, 0, 0.33 }, radius = 0.28 - i * 0.07, thickness = 0.01 + i * 0.003, material = color })
      end
      toadstool(m, { -0.05, 0.4, 0 }, 1.1)
    end,
  }),
}
