--- What ground tiles share. A tile's top is at z = 0, and its earth skirt shows only at a bank or the map's edge.

local iso = require("gmm.iso")

local ground = { WATER_LEVEL = -0.14 }

-- Every variant of a tile has the same base, so that a field of them does not chequer.
ground.GRASS = { from = "grass", color = "#72a64b", pattern = { grain = 0.028, grain_size = 0.2 }, bump = 0.05 }
ground.PATH = { from = "path", color = "#d0b283" }
ground.WATER = { color = "#4a93b8", specular = 0.55 }
ground.EARTH = { from = "soil", color = "#86603c" }

local BLADES = { { color = "#5b9142" }, { color = "#5b9142" }, { color = "#8fbe58" } }
local PEBBLES = { "#b5a68e", "#e0cfa8", "#a8906c" }

--- Declares a model with the look of ground: hard edges that meet, no outline or shadow, and nothing beneath it.
---@param fields gmm.Model
---@return gmm.Model
function ground.tile(fields)
  fields.look =
    { outline = false, antialias = false, stamp = false, ground = false, shadow = false, reach = 0.15, rays = 16 }
  return iso.model(fields)
end

---@param m gmm.Builder
---@param material gmm.MaterialLike
---@param top? number
function ground.slab(m, material, top)
  top = top or 0
  local sides = top < 0 and material or ground.EARTH
  m:box({ from = { -0.5, -0.5, -0.18 }, to = { 0.5, 0.5, top }, material = material, faces = { sides = sides } })
end

--- Paints a block of pixels on level ground: a rectangle on the screen, whose lower left corner is `at`.
---@param m gmm.Builder
---@param at gmm.Vec3
---@param width number in pixels
---@param height number
---@param material gmm.MaterialLike
function ground.fleck(m, at, width, height, material)
  local x, y, z, right, up = at[1], at[2], at[3] + 0.003, width / 32, height / 16
  m:polygon({
    points = { { x, y, z }, { x + right, y - right, z }, { x + right - up, y - right - up, z }, { x - up, y - up, z } },
    material = material,
  })
end

--- Calls draw at random places, clear of the tile's edges.
---@param m gmm.Builder
---@param count integer
---@param draw fun(m: gmm.Builder, at: gmm.Vec3)
function ground.scatter(m, count, draw)
  for _ = 1, count do
    draw(m, { m.random:float(-0.3, 0.4), m.random:float(-0.25, 0.45), 0 })
  end
end

--- Two blades of grass.
---@param m gmm.Builder
---@param at gmm.Vec3
function ground.tuft(m, at)
  local shade = m.random:pick(BLADES)
  ground.fleck(m, at, 1, 2, shade)
  ground.fleck(m, iso.vector.add(at, { 1 / 16, -1 / 16, 0 }), 1, m.random:int(1, 3), shade)
end

---@param m gmm.Builder
---@param at gmm.Vec3
function ground.pebble(m, at)
  local width = m.random:int(2, 3)
  ground.fleck(m, at, width, 1, "#947a58")
  ground.fleck(m, iso.vector.add(at, { -1 / 16, -1 / 16, 0 }), width, 1, m.random:pick(PEBBLES))
end

return ground
