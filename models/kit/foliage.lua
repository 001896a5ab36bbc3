--- Trunks and leafy crowns, for trees and bushes.
local vector = require("gmm.iso").vector

local foliage = {}

--- Materials for leaves, from the deepest shade to the sunlit tips.
---@param ... string colours
---@return gmm.Material[]
function foliage.ramp(...)
  local ramp = {}
  for i, color in ipairs({ ... }) do
    ramp[i] = { color = color, translucency = 0.7 }
  end
  return ramp
end

foliage.GREEN = foliage.ramp("#2f6244", "#417f3f", "#5c9c42", "#83b94c", "#b0d462")

--- The i-th of count directions spread evenly over a ball, from its top down to the height `lowest` (-1 to 1).
---@param i integer
---@param count integer
---@param lowest number
---@param turn? number degrees
---@return gmm.Vec3
function foliage.direction(i, count, lowest, turn)
  local z = 1 - (1 - lowest) * (i - 0.5) / count
  return vector.polar(math.sqrt(1 - z * z), i * 137.5 + (turn or 0), z)
end

---@class Sheet
---@field vertices gmm.Vec3[]
---@field normals gmm.Vec3[]
---@field faces integer[][]

--- Adds a spray of leaves that hangs off a clump. It takes the clump's normal, so that light falls in broad patches.
---@param sheet Sheet
---@param centre gmm.Vec3
---@param radius number
---@param out gmm.Vec3
---@param size number
local function spray(sheet, centre, radius, out, size)
  local x, y, z = centre[1] + out[1] * radius, centre[2] + out[2] * radius, centre[3] + out[3] * radius * 0.8
  local level = math.sqrt(out[1] * out[1] + out[2] * out[2])
  local dx, dy = out[1] / level * size, out[2] / level * size
  local reach, drop = 0.55 + 0.6 * math.max(out[3], 0), size * (level - 0.2)
  local n, vertices, normals = #sheet.vertices, sheet.vertices, sheet.normals
  vertices[n + 1], normals[n + 1] = { x - dx * reach, y - dy * reach, z + drop * 0.8 }, out
  vertices[n + 2], normals[n + 2] = { x - dy * 0.8, y + dx * 0.8, z }, out
  vertices[n + 3], normals[n + 3] = { x + dx * reach, y + dy * reach, z - drop }, out
  vertices[n + 4], normals[n + 4] = { x + dy * 0.8, y - dx * 0.8, z }, out
  sheet.faces[#sheet.faces + 1] = { n + 1, n + 4, n + 3, n + 2 }
end

---@class Clump
---@field at gmm.Vec3
---@field radius number
---@field tone number 0 in the shade to 1 in the sun

--- Balls of leaves, each lighter on top.
---@param m gmm.Builder
---@param clumps Clump[]
---@param ramp gmm.Material[]
---@param leaf number the size of a spray
function foliage.clumps(m, clumps, ramp, leaf)
  local sheets, top = {}, #ramp ---@type Sheet[], integer
  for i = 1, top do
    sheets[i] = { vertices = {}, normals = {}, faces = {} }
  end
  for _, clump in ipairs(clumps) do
    local at, radius, shade = clump.at, clump.radius, 1 + clump.tone * (top - 3)
    local core = ramp[math.floor(shade + 0.5)]
    m:sphere({ at = at, radius = radius * 0.97, height = radius * 1.65, sides = 7, rings = 3, material = core })
    local count, turn = math.floor(6.5 * radius / leaf), m.random:float(0, 360)
    for i = 1, count do
      local out = foliage.direction(i, count, -0.45, turn)
      local step = math.floor(shade + 0.9 + 1.3 * out[3] + m.random:spread(0.3))
      spray(sheets[math.max(1, math.min(step, top))], at, radius, out, leaf)
    end
  end
  for i, sheet in ipairs(sheets) do
    if sheet.faces[1] then
      m:triangles({ vertices = sheet.vertices, normals = sheet.normals, faces = sheet.faces, material = ramp[i] })
    end
  end
end

--- A rounded crown of clumps, centred on `at`.
---@param m gmm.Builder
---@param crown { at: gmm.Vec3, radius: number, height: number, clumps: integer, ramp: gmm.Material[], leaf?: number }
function foliage.crown(m, crown)
  local at, clumps, turn = crown.at, {}, m.random:float(0, 360)
  local size = crown.radius * 1.42 / math.sqrt(crown.clumps)
  local wide, tall = crown.radius - size, crown.height / 2 - size * 0.8
  m:sphere({ at = at, radius = wide * 1.1, height = tall * 1.9, sides = 6, rings = 4, material = crown.ramp[1] })
  for i = 1, crown.clumps do
    local out = foliage.direction(i, crown.clumps, -0.6, turn)
    clumps[i] = {
      at = { at[1] + out[1] * wide, at[2] + out[2] * wide, at[3] + (out[3] * 1.2 - 0.2) * tall },
      radius = size * m.random:float(0.9, 1.15),
      tone = (out[3] + 0.6) / 1.6,
    }
  end
  foliage.clumps(m, clumps, crown.ramp, crown.leaf or 0.135)
end

--- Roots that spread from the foot of a trunk.
---@param m gmm.Builder
---@param radius number the trunk's
---@param material gmm.MaterialLike
function foliage.roots(m, radius, material)
  for angle = 10, 359, 72 do
    local from, to =
      vector.polar(radius * 0.4, angle, radius * 1.5), vector.polar(radius * 2, angle + m.random:spread(15))
    local path = { from, vector.polar(radius * 1.1, angle, radius * 0.45), to }
    m:tube({ path = path, radius = { radius * 0.6, 0.03 }, sides = 4, smooth = true, material = material })
  end
end

--- A crooked trunk with roots, which forks into the crown above it.
---@param m gmm.Builder
---@param height number of the fork
---@param radius number
---@param material gmm.MaterialLike
function foliage.trunk(m, height, radius, material)
  local fork = { 0, 0, height }
  local path = { { 0, 0, 0 }, { 0.03, -0.03, height * 0.5 }, fork, { 0, 0, height + 0.7 } }
  m:tube({ path = path, radius = { radius * 1.1, radius * 0.55 }, sides = 7, material = material })
  for _, angle in ipairs({ 130, 320 }) do
    local bough =
      { { 0, 0, height - 0.25 }, vector.polar(0.32, angle, height + 0.05), vector.polar(0.5, angle, height + 0.6) }
    m:tube({ path = bough, radius = { radius * 0.6, 0.04 }, sides = 4, smooth = true, material = material })
  end
  foliage.roots(m, radius, material)
end

--- A berry, blossom or fruit a pixel or three wide, in few triangles.
---@param m gmm.Builder
---@param at gmm.Vec3
---@param radius number
---@param material gmm.MaterialLike
function foliage.berry(m, at, radius, material)
  local rings = radius < 0.07 and 2 or 3
  m:sphere({ at = at, radius = radius, sides = 5, rings = rings, smooth = true, material = material })
end

return foliage
