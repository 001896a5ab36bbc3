--- Rotations as quaternions: { x, y, z, w }.

local vector = require("ops.iso.vector")

---@class gmm.iso.rotation
local rotation = {}

---@param rotate? number|gmm.Vec3 as in a placement
---@return number[]
function rotation.of(rotate)
  local degrees = type(rotate) == "table" and rotate or { 0, 0, rotate or 0 }
  local sx, cx = vector.sincos(degrees[1] / 2)
  local sy, cy = vector.sincos(degrees[2] / 2)
  local sz, cz = vector.sincos(degrees[3] / 2)
  return {
    sx * cy * cz - cx * sy * sz,
    cx * sy * cz + sx * cy * sz,
    cx * cy * sz - sx * sy * cz,
    cx * cy * cz + sx * sy * sz,
  }
end

---@param a number[]
---@param b number[]
---@return number
local function dot(a, b)
  return vector.dot(a, b) + a[4] * b[4]
end

--- The same rotation, in the form that is reached from `near` by the short way.
---@param q number[]
---@param near number[]
---@return number[]
function rotation.toward(q, near)
  return dot(q, near) < 0 and { -q[1], -q[2], -q[3], -q[4] } or q
end

--- The shares of a and b that turn evenly from one to the other (Shoemake, 1985).
---@param a number[]
---@param b number[]
---@param share number
---@return number
---@return number
function rotation.weights(a, b, share)
  local angle = math.acos(math.min(dot(a, b), 1))
  if angle < 1e-6 then
    return 1 - share, share
  end
  return math.sin((1 - share) * angle) / math.sin(angle), math.sin(share * angle) / math.sin(angle)
end

---@param q number[] of any length
---@param scale gmm.Vec3
---@param at gmm.Vec3
---@return gmm.Transform
function rotation.transform(q, scale, at)
  local x, y, z, w, k = q[1], q[2], q[3], q[4], 2 / dot(q, q)
  return {
    vector.scale({ 1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w) }, scale[1]),
    vector.scale({ k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w) }, scale[2]),
    vector.scale({ k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y) }, scale[3]),
    at,
  }
end

return rotation
