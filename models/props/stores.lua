local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")

local BURLAP = { from = "sacking", color = "#d8bc88" }

local function tied_sack(m)
  m:lathe({
    profile = { { 0.17, 0 }, { 0.24, 0.12 }, { 0.21, 0.34 }, { 0.07, 0.48 }, { 0.13, 0.6 } },
    sides = 8,
    jitter = 0.012,
    material = BURLAP,
  })
  m:ring({ z = 0.48, radius = 0.08, sides = 6, material = "#a8483a" })
end

return {
  apple_barrel = iso.model({
    params = { height = 0.55, fruit = "#e8483a" },
    build = function(m, p)
      m:lathe({
        profile = { { 0.26, 0 }, { 0.32, p.height * 0.6 }, { 0.3, p.height } },
        material = "plank",
        ends = "beam",
      })
      m:ring({ z = p.height * 0.2, radius = 0.275, material = "iron" })
      m:ring({ z = p.height * 0.75, radius = 0.305, material = "iron" })
      for i = 1, 8 do
        local at = iso.vector.polar(0.075 * math.sqrt(i), i * 137.5, p.height + 0.15 - i * 0.015)
        foliage.berry(m, at, 0.095, i % 4 == 3 and "#f0a040" or p.fruit)
      end
    end,
  }),
  crate = iso.model({
    params = { size = 0.625 },
    build = function(m, p)
      local half, height = p.size / 2 - 0.04, p.size * 0.9
      m:box({
        size = { p.size - 0.06, p.size - 0.06, height - 0.02 },
        material = "plank",
        faces = { top = "deck" },
      })
      for side = 0, 3 do
        m:group({ rotate = side * 90, material = "#dcb070" }, function()
          m:box({ at = { half, half, 0 }, size = { 0.09, 0.09, height } })
          m:box({ at = { 0, half, 0 }, size = { half * 2, 0.08, 0.09 } })
          m:box({ at = { 0, half, height - 0.09 }, size = { half * 2, 0.08, 0.09 } })
          m:beam({ from = { -half, half, 0.06 }, to = { half, half, height - 0.06 }, size = 0.07 })
        end)
      end
    end,
  }),
  sacks = iso.model({
    build = function(m)
      m:group({ at = { -0.22, 0.08, 0 } }, tied_sack)
      m:group({ at = { 0.08, -0.24, 0 }, rotate = { 8, 0, 0 }, scale = 1.08 }, tied_sack)
      m:group({ at = { 0.22, 0.2, 0 } }, function()
        m:lathe({ profile = { { 0.15, 0 }, { 0.21, 0.1 }, { 0.17, 0.26 } }, sides = 8, material = BURLAP })
        m:ring({ z = 0.26, radius = 0.18, thickness = 0.07, height = 0.07, sides = 8, material = "cloth" })
        m:cone({ at = { 0, 0, 0.27 }, radius = 0.17, height = 0.12, material = { from = "hay", color = "#f4c444" } })
      end)
    end,
  }),
  hay_bale = iso.model({
    build = function(m)
      local section = { { -0.28, 0 }, { 0.28, 0 }, { 0.28, 0.38 }, { 0.21, 0.45 }, { -0.21, 0.45 }, { -0.28, 0.38 } }
      m:extrude({ axis = "x", outline = section, length = 0.82, material = { from = "hay", color = "#e6c25c" } })
      m:mirror("x", function()
        m:extrude({
          at = { 0.21875, 0, 0 },
          scale = 1.02,
          axis = "x",
          outline = section,
          length = 0.0625,
          material = "#a8683a",
        })
      end)
      for i = 1, 7 do
        m:leaf({
          at = iso.vector.polar(0.34, i * 28 - 50, 0.02),
          rotate = i * 28 + m.random:float(-90, 0),
          length = 0.22,
          width = 0.06,
          material = "hay_light",
        })
      end
    end,
  }),
  log_pile = iso.model({
    params = { rows = 3, radius = 0.135 },
    build = function(m, p)
      for row = 1, p.rows do
        for i = 0, p.rows - row do
          local at = { (2 * i - p.rows + row) * p.radius, m.random:spread(0.04), p.radius * (row * 1.73 - 0.73) }
          m:tube({ at = at, from = { 0, -0.33, 0 }, to = { 0, 0.33, 0 }, radius = p.radius, material = "bark_light" })
          m:disc({
            at = iso.vector.add(at, { 0, 0.33, 0 }),
            rotate = { -90, 0, 0 },
            radius = p.radius * 0.8,
            thickness = 0.01,
            material = "#f0d098",
          })
          m:pane({ at = iso.vector.add(at, { 0, 0.345, -0.03 }), size = 0.062, material = "#c4945a" })
        end
      end
    end,
  }),
}
