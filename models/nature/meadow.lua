local iso = require("gmm.iso")
local plants = require("models.kit.plants")

local polar = iso.vector.polar
local PETALS = { "#fffaf0", "#f0607a", "#9c8cf0" }

return {
  flowers = iso.model({
    variants = #PETALS,
    build = function(m, p)
      for i = 1, 4 do
        local at = polar(0.16 * math.sqrt(i), i * 137.5 + p.variant * 70)
        plants.rosette(m, { at = at, leaves = 3, length = 0.17, width = 0.1 })
        plants.flower(m, at, m.random:float(0.18, 0.32), PETALS[p.variant])
      end
    end,
  }),
  reeds = iso.model({
    build = function(m)
      plants.tuft(m, { blades = 9, height = 0.65, spread = 0.42, material = plants.GREEN })
      for i, height in ipairs({ 0.75, 1, 0.85 }) do
        local foot, head = polar(0.1 * (i - 2), 135), polar(0.22 * (i - 2), 135, height)
        m:tube({ from = foot, to = head, radius = 0.025, sides = 4, material = plants.FRESH })
        m:sphere({ at = head, radius = 0.055, height = 0.26, material = "#96603a" })
      end
    end,
  }),
}
