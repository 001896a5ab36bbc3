-- Tiles for the terrains. The variants of each share one colour, so that a field of them does not chequer.
local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

local LOOK = { stamp = false, ground = false, reach = 0.1 }
local SAND = { color = "#e4b49c", pattern = { grain = 0.025, grain_size = 0.04 }, bump = 0.15 }

--- A slab whose top is at `level`, with things scattered on it.
---@param material gmm.MaterialLike
---@param level number
---@param scatter fun(m: gmm.Builder, at: gmm.Vec3)
---@return gmm.Model
local function tile(material, level, scatter)
  return iso.model({
    variants = 5,
    look = LOOK,
    build = function(m, p)
      m:box({ from = { -0.5, -0.5, -0.2 }, to = { 0.5, 0.5, level }, material = material })
      for _ = 2, p.variant do
        scatter(m, { m.random:spread(0.38), m.random:spread(0.38), level })
      end
    end,
  })
end

---@param m gmm.Builder
---@param at gmm.Vec3
local function pebble(m, at)
  local color = m.random:pick({ "#a87070", "#d8a490", "#b47c74" })
  m:rock({ at = at, radius = m.random:float(0.025, 0.06), height = 0.035, material = color })
end

--- Water glows a little, and has a few ripples.
---@param color string
---@return gmm.Model
local function water(color)
  local surface = { color = color, emissive = 0.13, specular = 0.6, roughness = 0.2 }
  return tile(surface, -0.14, function(m, at)
    local size = { m.random:float(0.1, 0.3), 0.03, 0.002 }
    m:box({ at = at, size = size, rotate = -45, material = { from = surface, tone = 1.35 } })
  end)
end

return {
  sand = tile(SAND, 0, pebble),
  dust = tile(paint.dust, 0, pebble),
  moss = tile(paint.moss, 0, function(m, at)
    local color = m.random:pick({ "#488890", "#488890", "#6858a0" })
    m:dome({ at = at, radius = m.random:float(0.04, 0.09), height = 0.04, material = color })
  end),
  shallows = water("#28acb4"),
  deeps = water("#1874a0"),

  paving = iso.model({
    variants = 4,
    look = LOOK,
    build = function(m)
      local slab = { color = "#9498b8", tone = m.random:float(0.9, 1.06), pattern = "stucco" }
      m:box({ from = { -0.5, -0.5, -0.2 }, to = { 0.5, 0.5, -0.01 }, material = "#686480" })
      m:box({ at = { 0, 0, -0.03 }, size = { 0.98, 0.98, 0.03 }, bevel = 0.012, material = slab })
      m:mirror("xy", function()
        m:disc({ at = { 0.38, 0.38, 0 }, radius = 0.025, thickness = 0.004, material = "#787898" })
      end)
    end,
  }),
}
