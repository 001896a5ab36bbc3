-- A long-case clock.
local iso = require("gmm.iso")
local joinery = require("models.kit.room.joinery")
local palette = require("models.kit.room.palette")

return iso.model({
  turns = 4,
  build = function(m)
    m:group({ at = { 0, joinery.BACK + 0.16, 0 }, material = palette.walnut }, function()
      m:box({ size = { 0.46, 0.32, 0.36 } })
      m:box({ size = { 0.34, 0.25, 1.25 }, material = palette.oak })
      m:box({ at = { 0, 0, 1.2 }, size = { 0.46, 0.32, 0.42 } })
      m:vault({ at = { 0, 0, 1.62 }, rotate = 90, length = 0.36, radius = 0.26, height = 0.15, material = palette.oak })

      m:box({ at = { 0, 0.125, 0.46 }, size = { 0.2, 0.01, 0.66 }, material = palette.shadow })
      m:box({ at = { 0, 0.13, 0.65 }, size = { 0.04, 0.01, 0.47 }, material = "brass" })
      m:disc({ at = { 0, 0.13, 0.62 }, rotate = { -90, 0, 0 }, radius = 0.075, material = palette.gilt })

      m:disc({ at = { 0, 0.16, 1.42 }, rotate = { -90, 0, 0 }, radius = 0.175, material = palette.china })
      m:box({ at = { 0, 0.18, 1.41 }, size = { 0.04, 0.01, 0.13 }, material = "soot" })
      m:box({ at = { 0.05, 0.18, 1.4 }, size = { 0.1, 0.01, 0.03 }, material = "soot" })
    end)
  end,
})
