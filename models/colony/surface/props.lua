local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

-- A scene would take the space between these and the deck for a wall.
local ARCH, HANGER = { from = paint.orange, shadowless = true }, { from = paint.shell, shadowless = true }

---@param m gmm.Builder
---@param at gmm.Vec3
---@param material gmm.MaterialLike
local function crate(m, at, material)
  m:group({ at = at, rotate = m.random:spread(12) }, function()
    m:box({ size = { 0.44, 0.44, 0.36 }, bevel = 0.04, material = material })
    m:mirror("x", function()
      m:box({ at = { 0.12, 0, 0 }, size = { 0.05, 0.46, 0.37 }, bevel = 0.015, material = paint.navy })
    end)
  end)
end

return {
  cargo = iso.model({
    variants = 2,
    build = function(m, p)
      crate(m, { -0.24, 0.22, 0 }, paint.orange)
      crate(m, { -0.2, -0.25, 0 }, paint.shell)
      if p.variant == 2 then
        crate(m, { -0.22, 0, 0.37 }, paint.shell)
      end
      m:cylinder({ at = { 0.28, 0, 0 }, radius = 0.17, height = 0.46, bevel = 0.03, material = "#38a0b0" })
      m:ring({ at = { 0.28, 0, 0 }, radius = 0.17, z = 0.3, material = paint.shell })
    end,
  }),

  lamp = iso.model({
    footprint = { 0.4, 0.4 },
    build = function(m)
      m:cylinder({ radius = 0.13, top = 0.07, height = 0.3, material = paint.navy })
      m:cylinder({ radius = 0.045, height = 1.2, material = paint.navy })
      m:cylinder({ at = { 0, 0, 1.1 }, radius = 0.085, height = 0.08, material = paint.orange })
      m:cylinder({ at = { 0, 0, 1.18 }, radius = 0.06, height = 0.42, material = { color = "#ffe0b0", emissive = 1 } })
      m:cylinder({ at = { 0, 0, 1.6 }, radius = 0.085, height = 0.05, material = paint.navy })
      m:light({ kind = "mast", at = { 0, 0, 1.45 } })
    end,
  }),

  -- These run along x.
  pipes = iso.model({
    turns = 4,
    build = function(m)
      m:box({ size = { 0.14, 0.44, 0.26 }, bevel = 0.03, material = paint.navy })
      m:tube({ from = { -0.5, -0.09, 0.16 }, to = { 0.5, -0.09, 0.16 }, radius = 0.075, material = paint.shell })
      m:tube({ from = { -0.5, 0.1, 0.15 }, to = { 0.5, 0.1, 0.15 }, radius = 0.055, material = paint.orange })
    end,
  }),

  planter = iso.model({
    footprint = { 2, 1 },
    turns = 4,
    build = function(m)
      m:box({ size = { 1.8, 0.6, 0.25 }, bevel = 0.05, material = paint.shell })
      m:box({ size = { 1.6, 0.4, 0.26 }, material = "soil" })
      for x = -0.68, 0.7, 0.34 do
        m:rock({ at = { x, 0, 0.25 }, radius = 0.2, height = 0.26, material = { from = "leaf", color = "#68c050" } })
      end
    end,
  }),

  rail = iso.model({
    turns = 4,
    build = function(m)
      m:fence({ height = 0.42, posts = 2, rails = 0, material = paint.navy })
      m:tube({ from = { -0.5, 0, 0.4 }, to = { 0.5, 0, 0.4 }, radius = 0.035, material = paint.orange })
      m:tube({ from = { -0.5, 0, 0.2 }, to = { 0.5, 0, 0.2 }, radius = 0.018, material = paint.shell })
    end,
  }),

  container = iso.model({
    footprint = { 2, 1 },
    params = { color = "#38a8b8" },
    variants = { teal = {}, white = { color = "#f0ecec" } },
    build = function(m, p)
      local ribs = { kind = "ridges", upright = true, size = { 0, 0.14 }, joint = 0.18 }
      m:box({ size = { 1.7, 0.8, 0.7 }, bevel = 0.05, material = { color = p.color, pattern = ribs, bump = 0.5 } })
      m:mirror("x", function()
        m:box({ at = { 0.76, 0, 0 }, size = { 0.12, 0.86, 0.73 }, bevel = 0.04, material = paint.navy })
      end)
      m:box({ at = { -0.3, 0.4, 0.36 }, size = { 0.4, 0.03, 0.18 }, material = paint.orange })
    end,
  }),

  flag = iso.model({
    frames = 6,
    fps = 8,
    build = function(m, p)
      m:cylinder({ radius = 0.025, height = 2, material = paint.shell })
      for stripe, color in ipairs({ "#ff8028", "#ffffff", "#ff8028" }) do
        local path, material = {}, { color = color, translucency = 1, emissive = 0.08 }
        for i = 0, 7 do
          path[i + 1] =
            { 0.015 * i * iso.vector.sincos(360 * p.phase - 60 * i), -0.12 * i, 2.05 - 0.16 * stripe - 0.012 * i }
        end
        m:ribbon({ path = path, width = 0.16, across = { 0, 0, 1 }, smooth = true, material = material })
      end
    end,
  }),

  -- Eight tiles long, along x. Its deck is at its origin, so a scene lifts it to the height of the banks.
  bridge = iso.model({
    footprint = { 8, 2 },
    look = { ground = false },
    build = function(m)
      m:box({ from = { -4, -0.8, -0.1 }, to = { 4, 0.8, 0.02 }, material = { from = paint.plate, tone = 1.15 } })
      m:floor({ from = { -4, -0.75, -0.1 }, to = { 4, 0.75, 0.02 } })
      m:mirror("xy", function()
        local arch = {}
        for i = 0, 8 do
          local x = 3.6 * i / 8
          arch[i + 1] = { x, 0.86, 1.3 * (1 - (i / 8) ^ 2) }
          if i % 2 == 1 then
            m:tube({ from = { x, 0.86, 0 }, to = arch[i + 1], radius = 0.02, material = HANGER })
          end
        end
        m:tube({ path = arch, radius = 0.075, material = ARCH })
        m:box({ from = { 0, 0.78, -0.22 }, to = { 4, 0.94, 0.06 }, material = paint.shell })
        m:box({ from = { 0, 0.93, -0.12 }, to = { 3.3, 0.95, -0.07 }, material = paint.cyan })
        m:box({ at = { 3.7, 0.86, -0.3 }, size = { 0.36, 0.26, 0.6 }, bevel = 0.05, material = paint.navy })
      end)
    end,
  }),
}
