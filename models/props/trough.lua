local iso = require("gmm.iso")

return iso.model({
  params = { length = 0.94, filling = "water_light" },
  turns = 4,
  build = function(m, p)
    local half = p.length / 2
    m:box({ at = { 0, 0, 0.1 }, size = { p.length - 0.1, 0.34, 0.23 }, material = p.filling })
    m:mirror("y", function()
      m:box({
        from = { -half, 0.16, 0.09 },
        to = { half, 0.23, 0.37 },
        material = "siding",
        faces = { top = "deck_light" },
      })
    end)
    m:mirror("x", function()
      m:box({
        from = { half - 0.07, -0.16, 0.09 },
        to = { half, 0.16, 0.37 },
        material = "siding",
        faces = { top = "deck_light" },
      })
      m:box({ at = { half - 0.18, 0, 0 }, size = { 0.11, 0.52, 0.3 }, material = "beam" })
    end)
  end,
})
