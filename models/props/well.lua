local iso = require("gmm.iso")

return iso.model({
  params = { radius = 0.46, height = 1.5, roof = "roof" },
  build = function(m, p)
    m:ring({ z = 0.2, radius = p.radius - 0.06, thickness = 0.14, height = 0.4, material = "stone" })
    m:ring({ z = 0.43, radius = p.radius - 0.05, thickness = 0.17, height = 0.08, material = "ashlar_light" })
    m:disc({ at = { 0, 0, 0.33 }, radius = p.radius - 0.1, material = "water_light" })
    m:mirror("x", function()
      m:box({ at = { p.radius - 0.04, 0, 0.45 }, size = { 0.1, 0.1, p.height - 0.45 }, material = "wood" })
    end)
    m:roof({
      at = { 0, 0, p.height },
      size = { p.radius * 2, 0.56 },
      height = 0.28,
      overhang = 0.1,
      thickness = 0.07,
      material = p.roof,
      gable = "plank",
      edge = "beam",
    })
    m:group({ at = { 0, 0, 1 } }, function()
      m:tube({ from = { -p.radius, 0, 0 }, to = { p.radius, 0, 0 }, radius = 0.045, material = "wood_light" })
      m:tube({ from = { -0.12, 0, 0 }, to = { 0.12, 0, 0 }, radius = 0.08, material = "rope" })
      m:tube({
        path = { { p.radius, 0, 0 }, { 0.58, 0, 0 }, { 0.58, 0, -0.16 }, { 0.7, 0, -0.16 } },
        radius = 0.03,
        sides = 4,
        material = "iron",
      })
      m:box({ at = { 0, 0.04, -0.22 }, size = { 0.04, 0.04, 0.22 }, material = "rope" })
      m:cylinder({
        at = { 0, 0.04, -0.38 },
        radius = 0.08,
        top = 0.11,
        height = 0.17,
        material = "deck_light",
        ends = "beam",
      })
    end)
  end,
})
