--- Vectors as plain { x, y, z } lists, and transforms as { x axis, y axis, z axis, origin }.

local parcel = require("native.parcel")

---@alias gmm.Vec3 number[]
---@alias gmm.Transform gmm.Vec3[]

---@class gmm.vector
local vector = { ZERO = { 0, 0, 0 }, IDENTITY = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 0, 0, 0 } } }

--- Internal.
vector.check = require("native.check").vec3

--- a + b, or a + b * times.
---@param a gmm.Vec3
---@param b gmm.Vec3
---@param times? number
---@return gmm.Vec3
function vector.add(a, b, times)
  times = times or 1
  return { a[1] + b[1] * times, a[2] + b[2] * times, a[3] + b[3] * times }
end

---@param a gmm.Vec3
---@param b gmm.Vec3
---@return gmm.Vec3
function vector.sub(a, b)
  return vector.add(a, b, -1)
end

---@param a gmm.Vec3
---@param times number
---@return gmm.Vec3
function vector.scale(a, times)
  return vector.add(vector.ZERO, a, times)
end

--- From a, at t = 0, to b, at t = 1.
---@param a gmm.Vec3
---@param b gmm.Vec3
---@param t number
---@return gmm.Vec3
function vector.mix(a, b, t)
  return vector.add(a, vector.sub(b, a), t)
end

---@param a gmm.Vec3
---@param b gmm.Vec3
---@return number
function vector.dot(a, b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

---@param a gmm.Vec3
---@param b gmm.Vec3
---@return gmm.Vec3
function vector.cross(a, b)
  return { a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1] }
end

---@param a gmm.Vec3
---@return number
function vector.length(a)
  return math.sqrt(vector.dot(a, a))
end

--- Zero stays zero.
---@param a gmm.Vec3
---@return gmm.Vec3
function vector.unit(a)
  local length = vector.length(a)
  return length > 0 and vector.scale(a, 1 / length) or a
end

--- A unit vector at right angles to a: level if it can be, or as near to toward as it can be.
---@param a gmm.Vec3
---@param toward? gmm.Vec3
---@return gmm.Vec3
function vector.across(a, toward)
  a = vector.unit(a)
  local across = toward and vector.add(toward, a, -vector.dot(toward, a)) or vector.ZERO
  if vector.length(across) < 1e-6 then
    across = math.abs(a[3]) < 0.9999 and { -a[2], a[1], 0 } or { 0, 1, 0 }
  end
  return vector.unit(across)
end

local QUARTERS = { [0] = 0, 1, 0, -1, 0 }

--- The sine and cosine of degrees, exact at quarter turns.
---@param degrees number
---@return number sine
---@return number cosine
function vector.sincos(degrees)
  local quarter = degrees % 360 / 90
  if QUARTERS[quarter] and quarter < 4 then
    return QUARTERS[quarter], QUARTERS[quarter + 1]
  end
  return math.sin(math.rad(degrees)), math.cos(math.rad(degrees))
end

--- The point at a radius and an angle from +x toward +y.
---@param radius number
---@param degrees number
---@param z? number
---@return gmm.Vec3
function vector.polar(radius, degrees, z)
  local sine, cosine = vector.sincos(degrees)
  return { radius * cosine, radius * sine, z or 0 }
end

--- A point through a transform; with a weight of 0, a direction.
---@param t gmm.Transform
---@param v gmm.Vec3
---@param weight? number of the origin: 1 for a point (the default), 0 for a direction
---@return gmm.Vec3
function vector.apply(t, v, weight)
  local a, b, c, o, x, y, z, w = t[1], t[2], t[3], t[4], v[1], v[2], v[3], weight or 1
  return {
    a[1] * x + b[1] * y + c[1] * z + o[1] * w,
    a[2] * x + b[2] * y + c[2] * z + o[2] * w,
    a[3] * x + b[3] * y + c[3] * z + o[3] * w,
  }
end

--- inner, then outer.
---@param outer gmm.Transform
---@param inner gmm.Transform
---@return gmm.Transform
function vector.chain(outer, inner)
  local apply = vector.apply
  return { apply(outer, inner[1], 0), apply(outer, inner[2], 0), apply(outer, inner[3], 0), apply(outer, inner[4]) }
end

--- A placement as a transform.
---@param placement gmm.Placement
---@return gmm.Transform
function vector.transform(placement)
  local rotate, scale = placement.rotate or 0, placement.scale or 1
  local sx, cx, sy, cy = 0, 1, 0, 1
  if type(rotate) == "table" then
    sx, cx = vector.sincos(rotate[1])
    sy, cy = vector.sincos(rotate[2])
    rotate = rotate[3]
  end
  local sz, cz = vector.sincos(rotate)
  local x, y, z = scale, scale, scale
  if type(scale) == "table" then
    x, y, z = scale[1], scale[2], scale[3]
  end
  return {
    { x * cz * cy, x * sz * cy, x * -sy },
    { y * (cz * sy * sx - sz * cx), y * (sz * sy * sx + cz * cx), y * cy * sx },
    { z * (cz * sy * cx + sz * sx), z * (sz * sy * cx - cz * sx), z * cy * cx },
    placement.at or vector.ZERO,
  }
end

--- Internal: the box round a transformed box.
---@param t gmm.Transform
---@param min gmm.Vec3
---@param max gmm.Vec3
---@return gmm.Vec3 min
---@return gmm.Vec3 max
function vector.apply_to_box(t, min, max)
  local low, high = { table.unpack(t[4]) }, { table.unpack(t[4]) }
  for axis = 1, 3 do
    for i = 1, 3 do
      local a, b = t[axis][i] * min[axis], t[axis][i] * max[axis]
      low[i], high[i] = low[i] + math.min(a, b), high[i] + math.max(a, b)
    end
  end
  return low, high
end

parcel.share("ops.iso.vector", { vector = vector })

return vector
