--- Between a picture's pixels and a world's tiles.

---@class GmmLove.View
---@field right number[]
---@field down number[]
---@field rise number
---@field width integer
---@field height integer
---@field left integer the pixel of its corner, from the world's origin
---@field top integer
local View = {}
View.__index = View

---@param camera table
---@param middle number[] x, y, z
---@param width integer
---@param height integer
---@return GmmLove.View
function View.new(camera, middle, width, height)
  local self = setmetatable({ right = camera.right, down = camera.down, rise = camera.rise, left = 0, top = 0 }, View)
  local x, y = self:project(middle[1], middle[2], middle[3])
  self.width, self.height, self.left, self.top = width, height, x - math.floor(width / 2), y - math.floor(height / 2)
  return self
end

--- The pixel corner that is nearest to a point.
---@param x number
---@param y number
---@param z number
---@return integer x
---@return integer y
function View:project(x, y, z)
  return math.floor(self.right[1] * x + self.right[2] * y + 0.5) - self.left,
    math.floor(self.down[1] * x + self.down[2] * y - self.rise * z + 0.5) - self.top
end

--- The point at a height under a position in the picture.
---@param across number
---@param along number
---@param z number
---@return number x
---@return number y
function View:unproject(across, along, z)
  local right, down = self.right, self.down
  local scale = 1 / (right[1] * down[2] - right[2] * down[1])
  across, along = across + self.left, along + self.top + self.rise * z
  return (across * down[2] - along * right[2]) * scale, (along * right[1] - across * down[1]) * scale
end

--- The uniforms that give the point at height z under a pixel: base + x across + y along + z eye.
---@return table<string, number[]>
function View:rays()
  local x, y = self:unproject(0, 0, 0)
  local function step(across, along, z)
    local to_x, to_y = self:unproject(across, along, z)
    return { to_x - x, to_y - y, z }
  end
  return { base = { x, y, 0 }, across = step(1, 0, 0), along = step(0, 1, 0), eye = step(0, 0, 1) }
end

--- x0, y0, x1 and y1 of the tiles in which the picture shows anything between two heights, and so many round them.
---@param low number
---@param high number
---@param margin number
---@return number[]
function View:area(low, high, margin)
  local area = { math.huge, math.huge, -math.huge, -math.huge }
  for i = 0, 7 do
    local x, y = self:unproject(i % 2 * self.width, i % 4 > 1 and self.height or 0, i < 4 and low or high)
    area[1], area[2] = math.min(area[1], x - margin), math.min(area[2], y - margin)
    area[3], area[4] = math.max(area[3], x + margin), math.max(area[4], y + margin)
  end
  return area
end

return View
