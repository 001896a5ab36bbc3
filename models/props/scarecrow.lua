local iso = require("gmm.iso")

local function crow(m)
  m:sphere({ at = { 0, 0, 0.09 }, radius = 0.08 })
  m:sphere({ at = { 0, 0.05, 0.2 }, radius = 0.06 })
  m:tube({ from = { 0, 0, 0.09 }, to = { 0, -0.18, 0.03 }, radius = { 0.05, 0.025 }, sides = 4 })
  m:tube({ from = { 0, 0.08, 0.2 }, to = { 0, 0.19, 0.18 }, radius = { 0.035, 0.02 }, sides = 4, material = "#ffc83c" })
end

return iso.model({
  params = { coat = "#8a62a8", scarf = "#e85c48" },
  build = function(m, p)
    m:box({ size = { 0.09, 0.09, 1 }, material = "wood" })
    -- Turned to face the viewer, so that its arms are level.
    m:group({ rotate = -45 }, function()
      m:cylinder({ at = { 0, 0, 0.42 }, radius = 0.2, top = 0.12, height = 0.2, jitter = 0.04, material = "hay" })
      m:lathe({ profile = { { 0.23, 0.54 }, { 0.16, 0.74 }, { 0.19, 1 }, { 0.08, 1.05 } }, material = p.coat })
      m:ring({ z = 0.74, radius = 0.165, material = "rope" })
      m:box({ at = { -0.08, 0.18, 0.58 }, size = 0.09, material = "#f0c050" })
      m:mirror("x", function()
        m:tube({ from = { 0.1, 0, 0.96 }, to = { 0.44, 0, 0.96 }, radius = { 0.075, 0.095 }, material = p.coat })
        m:tube({
          from = { 0.42, 0, 0.96 },
          to = { 0.58, 0, 0.92 },
          radius = { 0.04, 0.09 },
          sides = 4,
          material = "hay_light",
        })
        m:box({ at = { 0.07, 0.17, 1.26 }, size = { 0.045, 0.05, 0.07 }, material = "soot" })
      end)
      m:ring({ z = 1.06, radius = 0.12, thickness = 0.1, height = 0.08, material = p.scarf })
      m:sphere({ at = { 0, 0, 1.25 }, radius = 0.2, height = 0.36, material = "#f6dca8" })
      m:group({ at = { 0, -0.03, 1.41 }, rotate = { 18, 8, 0 } }, function()
        m:lathe({ profile = { { 0.32, 0 }, { 0.16, 0.05 }, { 0.1, 0.22 }, { 0, 0.32 } }, material = "#a8743e" })
      end)
      m:group({ at = { 0.4, 0, 1.03 }, rotate = -80, material = "#3c3c54" }, crow)
    end)
  end,
})
