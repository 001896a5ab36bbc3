--- Finds the items of a long list that lie near a place, in a time that does not grow with the list.

local ROW = 1 << 12

--- Internal.
---@class gmm.Grid
---@field side integer of a cell, in tiles
---@field cells table<integer, integer[]>
---@field areas number[] x0, y0, x1 and y1 of each item in turn
local Grid = {}
Grid.__index = Grid

---@generic T
---@param list T[]
---@param area_of fun(item: T): number, number, number, number x0, y0, x1 and y1
---@param side? integer of a cell, in tiles; about that of an item
---@return gmm.Grid
function Grid.new(list, area_of, side)
  side = side or 8
  local cells, areas, floor = {}, {}, math.floor
  for i, item in ipairs(list) do
    local x0, y0, x1, y1 = area_of(item)
    areas[4 * i - 3], areas[4 * i - 2], areas[4 * i - 1], areas[4 * i] = x0, y0, x1, y1
    for y = floor(y0 / side), floor(y1 / side) do
      for x = floor(x0 / side), floor(x1 / side) do
        local cell = cells[x + y * ROW] or {}
        cells[x + y * ROW], cell[#cell + 1] = cell, i
      end
    end
  end
  return setmetatable({ side = side, cells = cells, areas = areas }, Grid)
end

local NONE = {}

--- The places in the list of the items whose areas meet this one, in order.
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@return integer[]
function Grid:near(x0, y0, x1, y1)
  local found, areas, side, floor = {}, self.areas, self.side, math.floor
  local left, back = floor(x0 / side), floor(y0 / side)
  for y = back, floor(y1 / side) do
    for x = left, floor(x1 / side) do
      for _, i in ipairs(self.cells[x + y * ROW] or NONE) do
        local a, b = areas[4 * i - 3], areas[4 * i - 2]
        local first = (x == left or a >= x * side) and (y == back or b >= y * side) -- of the cells that it is in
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
