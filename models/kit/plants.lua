--- Leaves, blades and flowers, for crops and small plants.
local foliage = require("models.kit.foliage")
local iso = require("gmm.iso")

local vector = iso.vector
local add, polar = vector.add, vector.polar

local plants = {}

plants.DEEP, plants.GREEN, plants.FRESH = table.unpack(foliage.ramp("#4c9c50", "#70bc4c", "#a6dc5c"))

---@class Rosette
---@field leaves integer
---@field length number
---@field width number
---@field at? gmm.Vec3
---@field pitch? number degrees up
---@field droop? number
---@field turn? number where the first leaf points; by default across the view, where its shape reads best
---@field material? gmm.MaterialLike

--- Between straight up and the viewer. Leaves roll toward it, because one seen edge on is only stray pixels.
local FACING = vector.unit({ 1, 1, 1.3 })

--- A leaf's outline: how far along it each corner is, and how far to the side.
local BLADE = { { 0, 0 }, { 0.4, -0.5 }, { 0.75, -0.4 }, { 1, 0 }, { 0.75, 0.4 }, { 0.4, 0.5 } }

--- Leaves that spread from one point.
---@param m gmm.Builder
---@param o Rosette
function plants.rosette(m, o)
  local at, droop, vertices, faces = o.at or vector.ZERO, o.droop or 0.3, {}, {}
  local rise, reach = vector.sincos(o.pitch or 45)
  for i = 0, o.leaves - 1 do
    local length, n = o.length * m.random:float(0.9, 1.1), #vertices
    local out = polar(reach, (o.turn or 135) + 360 * i / o.leaves + m.random:spread(10), rise - droop / 2)
    local across = vector.scale(vector.unit(vector.cross(FACING, out)), o.width)
    for k, corner in ipairs(BLADE) do
      local along, side = corner[1] * length, corner[2]
      vertices[n + k] = {
        at[1] + out[1] * along + across[1] * side,
        at[2] + out[2] * along + across[2] * side,
        at[3] + (rise - droop * corner[1]) * along + across[3] * side,
      }
    end
    faces[2 * i + 1], faces[2 * i + 2] = { n + 1, n + 2, n + 6 }, { n + 2, n + 3, n + 4, n + 5, n + 6 }
  end
  m:triangles({ vertices = vertices, faces = faces, smooth = true, material = o.material or plants.GREEN })
end

--- Pointed blades that fan out upward.
---@param m gmm.Builder
---@param o { blades: integer, height: number, material: gmm.MaterialLike, at?: gmm.Vec3, spread?: number }
function plants.tuft(m, o)
  local spread = o.spread or o.height * 0.6
  for i = 1, o.blades do
    local side = 2 * (i - 0.5) / o.blades - 1
    local height, angle = o.height * (1 - 0.3 * side * side - i % 2 * 0.15), 135 + m.random:spread(40)
    local path = {
      polar(side * spread * 0.3, angle),
      polar(side * spread * 0.55, angle, height * 0.6),
      polar(side * spread, angle, height),
    }
    m:ribbon({ at = o.at, path = path, width = { 0.07, 0.09, 0.02 }, across = polar(1, 160), material = o.material })
  end
end

--- A daisy on its stem, nodding toward the viewer.
---@param m gmm.Builder
---@param at gmm.Vec3
---@param height number
---@param petals gmm.MaterialLike
function plants.flower(m, at, height, petals)
  m:cylinder({ at = at, radius = 0.028, height = height, sides = 4, material = plants.GREEN })
  m:group({ at = add(at, { 0.02, 0.02, height }), rotate = { 0, 35, 55 } }, function()
    m:disc({ radius = 0.095, sides = 6, material = petals })
    m:cone({ radius = 0.055, height = 0.05, sides = 4, material = "#ffc83c" })
  end)
end

--- A crop in five stages. All start as a seedling on a mound; `grow` draws stages 2 to 5, at a size of up to 1.
---@param grow fun(m: gmm.Builder, stage: integer, size: number)
---@param seedling? fun(m: gmm.Builder) two seed leaves by default
---@return gmm.Model
function plants.crop(grow, seedling)
  return iso.model({
    variants = 5,
    build = function(m, p)
      local stage = p.variant --[[@as integer]]
      m:dome({ radius = 0.22, height = 0.06, sides = 8, rings = 2, material = "soil_light" })
      if stage > 1 then
        grow(m, stage, (stage + 2) / 7)
      elseif seedling then
        seedling(m)
      else
        m:cylinder({ radius = 0.035, height = 0.16, sides = 4, material = plants.FRESH })
        plants.rosette(
          m,
          { at = { 0, 0, 0.14 }, leaves = 2, length = 0.26, width = 0.15, pitch = 42, material = plants.FRESH }
        )
      end
    end,
  })
end

--- How grains come up.
---@param m gmm.Builder
function plants.shoots(m)
  plants.tuft(m, { blades = 3, height = 0.36, spread = 0.26, material = plants.FRESH })
end

return plants
