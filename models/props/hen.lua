local iso = require("gmm.iso")

--- How far she bows in each frame, in degrees: she stands, then pecks.
local BOW = { 0, 0, 25, 55 }

return iso.model({
  params = { feathers = "#fffaf0" },
  variants = { white = {}, brown = { feathers = "#c8803c" } },
  turns = 4,
  frames = #BOW,
  fps = 4,
  footprint = { 0.5, 0.5 },
  build = function(m, p)
    m:box({ size = { 0.07, 0.07, 0.12 }, material = "#e8a838" })
    m:group({ at = { 0, 0, 0.21 }, rotate = { -BOW[p.frame + 1], 0, 0 }, material = p.feathers }, function()
      m:sphere({ radius = 0.14, height = 0.26, rings = 4, sides = 8, scale = { 1, 1.3, 1 } })
      m:beam({ from = { 0, -0.1, 0 }, to = { 0, -0.24, 0.18 }, size = 0.1 })
      m:box({ at = { 0, 0.13, 0.04 }, size = { 0.12, 0.12, 0.22 } })
      m:box({ at = { 0, 0.13, 0.26 }, size = { 0.06, 0.12, 0.08 }, material = "#e04838" })
      m:box({ at = { 0, 0.23, 0.15 }, size = { 0.06, 0.1, 0.06 }, material = "#f0b030" })
    end)
  end,
})
