local iso = require("gmm.iso")
local stone = require("models.colony.kit.masonry")

local URN = { { 0.1, 0 }, { 0.22, 0.22 }, { 0.2, 0.38 }, { 0.09, 0.48 }, { 0.14, 0.56 } }

return {
  urns = iso.model({
    variants = 2,
    build = function(m, p)
      m:around(1 + p.variant, function(_, i)
        m:group({ at = { -0.22, -0.1, 0 }, scale = 1.25 - 0.2 * i }, function()
          m:lathe({ profile = URN, material = "terracotta", ends = stone.void })
          m:ring({ radius = 0.21, z = 0.3, height = 0.06, material = stone.bone })
        end)
      end)
    end,
  }),

  -- What the crew brought down.
  supplies = iso.model({
    build = function(m)
      m:box({ at = { -0.15, 0, 0 }, size = { 0.5, 0.5, 0.4 }, material = "#f47a20" })
      m:box({ at = { -0.15, 0, 0 }, size = { 0.125, 0.53, 0.41 }, material = "#3c4466" })
      m:box({ at = { 0.35, 0.1, 0 }, size = { 0.375, 0.375, 0.27 }, material = "#ece6e0" })
    end,
  }),

  rubble = iso.model({
    variants = 3,
    build = function(m, p)
      m:around(2 + p.variant, function()
        local size = m.random:float(0.1, 0.24)
        m:box({
          at = { m.random:float(0.1, 0.45), 0, 0 },
          rotate = 30,
          size = { 1.5 * size, size, size },
          material = stone.dressed,
        })
      end)
    end,
  }),

  bones = iso.model({
    build = function(m)
      m:group({ material = stone.bone }, function()
        m:sphere({ at = { -0.3, 0.1, 0.11 }, radius = 0.12 })
        m:tube({ from = { -0.15, 0.1, 0.04 }, to = { 0.4, 0.1, 0.04 }, radius = 0.03 })
        for x = -0.05, 0.3, 0.15 do
          m:tube({ path = { { x, -0.08, 0 }, { x, 0.1, 0.14 }, { x, 0.28, 0 } }, radius = 0.025 })
        end
      end)
    end,
  }),

  glowcaps = iso.model({
    variants = 2,
    build = function(m, p)
      m:around(3 + p.variant, function(_, i)
        local at = { m.random:float(0.12, 0.34), 0, 0.1 + 0.08 * i }
        m:cylinder({ at = { at[1], 0, 0 }, radius = 0.03, height = at[3], material = stone.bone })
        m:dome({ at = at, radius = 0.07 + 0.02 * i, height = 0.11, material = { color = "#e050b8", emissive = 0.5 } })
      end)
      m:light({ kind = "fungus", at = { 0.2, 0.2, 0.7 } })
    end,
  }),

  slime = iso.model({
    turns = 4,
    actions = { walk = { frames = 4, fps = 6 }, idle = { frames = 2, fps = 2 } },
    build = function(m, p)
      local _, squash = iso.vector.sincos(360 * p.phase)
      m:group({ scale = { 1 + 0.1 * squash, 1 + 0.1 * squash, 1 - 0.15 * squash } }, function()
        m:dome({
          radius = 0.34,
          height = 0.46,
          rings = 5,
          material = { color = "#78d048", emissive = 0.15, specular = 0.6 },
        })
        m:mirror("x", function()
          m:box({ at = { 0.11, 0.27, 0.2 }, size = { 0.08, 0.12, 0.12 }, material = stone.void })
        end)
      end)
    end,
  }),
}
