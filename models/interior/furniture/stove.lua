-- An iron range, with a kettle on.
local iso = require("gmm.iso")
local joinery = require("models.kit.room.joinery")
local palette = require("models.kit.room.palette")

return iso.model({
  turns = 4,
  role = "hearth",
  params = { height = 0.67, ceiling = 2.2 },
  build = function(m, p)
    m:group({ at = { 0, joinery.BACK + 0.3, 0 }, material = palette.stove_iron }, function()
      joinery.legs(m, { size = { 0.76, 0.52, 0.12 } })
      m:box({ at = { 0, 0, 0.12 }, size = { 0.76, 0.52, p.height - 0.18 } })
      joinery.top(m, { size = { 0.86, 0.6, p.height }, material = "iron_light" })
      m:cylinder({ at = { -0.2, -0.17, p.height }, radius = 0.085, height = p.ceiling - p.height })
      m:ring({ at = { -0.2, -0.17, 0 }, z = 1.4, radius = 0.09, material = "brass" })

      joinery.fronts(m, { at = { 0.18, 0.26, 0.2 }, size = { 0.32, 0.32 }, material = palette.linen })
      for x = -0.29, -0.1, 2 * palette.ALONG do
        m:box({ at = { x, 0.26, 0.26 }, size = { 0.045, 0.02, 0.2 }, material = "flame" })
      end

      m:group({ at = { 0.17, 0.05, p.height }, material = "copper_light" }, function()
        m:dome({ radius = 0.14, height = 0.19 })
        m:tube({ from = { 0, 0.1, 0.06 }, to = { 0, 0.23, 0.18 }, radius = 0.03 })
        local handle = { { 0, -0.1, 0.12 }, { 0, -0.07, 0.28 }, { 0, 0.07, 0.28 }, { 0, 0.1, 0.12 } }
        m:tube({ path = handle, radius = 0.022, sides = 4, material = "soot" })
      end)
    end)
    m:light({ kind = "hearth", at = { -0.2, 0.5, 0.35 }, radius = 3, intensity = 0.6 })
  end,
})
