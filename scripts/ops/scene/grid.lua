--- Finds the items of a long list that lie near a place, in a time that does not grow with the list.

local CELL, ROW = 8, 1 << 12

--- Internal.
---@class gmm.Grid
---@field cells table<integer, integer[]>
---@field areas number[] x0, y0, x1 and y1 of each item in turn
local Grid = {}
Grid.__index = Grid

---@generic T
---@param list T[]
---@param area_of fun(item: T): number?, number?, number?, number? x0, y0, x1 and y1; nil leaves the item out
---@return gmm.Grid
function Grid.new(list, area_of)
  local cells, areas, floor = {}, {}, math.floor
  for i, item in ipairs(list) do
    local x0, y0, x1, y1 = area_of(item)
    areas[4 * i - 3], areas[4 * i - 2], areas[4 * i - 1], areas[4 * i] = x0 or 0, y0 or 0, x1 or 0, y1 or 0
    for y = floor((y0 or 0) / CELL), y1 and floor(y1 / CELL) or -1 do
      for x = floor(x0 / CELL), floor(x1 / CELL) do
        local cell = cells[x + y * ROW] or {}
        cells[x + y * ROW], cell[#cell + 1] = cell, i
      end
    end
  end
  return setmetatable({ cells = cells, areas = areas }, Grid)
end

local NONE = {}

--- The places in the list of the items whose areas meet this one, in order.
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@return integer[]
function Grid:near(x0, y0, x1, y1)
  local found, areas, floor = {}, self.areas, math.floor
  local left, back = floor(x0 / CELL), floor(y0 / CELL)
  for y = back, floor(y1 / CELL) do
    for x = left, floor(x1 / CELL) do
      for _, i in ipairs(self.cells[x + y * ROW] or NONE) do
        local a, b = areas[4 * i - 3], areas[4 * i - 2]
        local first = (x == left or a >= x * CELL) and (y == back or b >= y * CELL) -- of the cells that it is in
        if first and a <= x1 and b <= y1 and areas[4 * i - 1] >= x0 and areas[4 * i] >= y0 then
          found[#found + 1] = i
        end
      end
    end
  end
  if found[2] then
    table.sort(found)
  end
  return found
end

return Grid
