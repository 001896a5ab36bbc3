--- Affine maps of the plane. With y down, angles are degrees clockwise.

--- x' = m[1] x + m[3] y + m[5] and y' = m[2] x + m[4] y + m[6].
---@alias gmm.Matrix number[]

---@class gmm.rig.matrix
local matrix = {}

--- Scales, then turns, then moves.
---@param x number
---@param y number
---@param degrees? number
---@param scale_x? number
---@param scale_y? number
---@return gmm.Matrix
function matrix.new(x, y, degrees, scale_x, scale_y)
  local angle = math.rad(degrees or 0)
  local cos, sin = math.cos(angle), math.sin(angle)
  scale_x, scale_y = scale_x or 1, scale_y or scale_x or 1
  return { cos * scale_x, sin * scale_x, -sin * scale_y, cos * scale_y, x, y }
end

---@param m gmm.Matrix
---@param x number
---@param y number
---@return number x
---@return number y
function matrix.apply(m, x, y)
  return m[1] * x + m[3] * y + m[5], m[2] * x + m[4] * y + m[6]
end

--- Like apply, for a direction.
---@param m gmm.Matrix
---@param x number
---@param y number
---@return number x
---@return number y
function matrix.turn(m, x, y)
  return m[1] * x + m[3] * y, m[2] * x + m[4] * y
end

--- inner, then outer.
---@param outer gmm.Matrix
---@param inner gmm.Matrix
---@return gmm.Matrix
function matrix.multiply(outer, inner)
  local a, b = matrix.turn(outer, inner[1], inner[2])
  local c, d = matrix.turn(outer, inner[3], inner[4])
  return { a, b, c, d, matrix.apply(outer, inner[5], inner[6]) }
end

---@param m gmm.Matrix
---@return gmm.Matrix
function matrix.invert(m)
  local area = m[1] * m[4] - m[2] * m[3]
  local inverse = { m[4] / area, -m[2] / area, -m[3] / area, m[1] / area }
  inverse[5], inverse[6] = matrix.turn(inverse, -m[5], -m[6])
  return inverse
end

--- From a part's pixels to the reference's.
---@param placement { cx: number, cy: number, scale: number, rotation: number, mirrored?: boolean }
---@param width number the part's
---@param height number
---@return gmm.Matrix
function matrix.placing(placement, width, height)
  local scale = placement.scale
  local m = matrix.new(placement.cx, placement.cy, placement.rotation, placement.mirrored and -scale or scale, scale)
  m[5], m[6] = matrix.apply(m, -width / 2, -height / 2)
  return m
end

return matrix
