--- Shapes on a map. Each is a list of { x, y } points, and each measure wavers so that no edge comes out straight.

local outline = {}

--- Smooth noise, from about -1 to 1, that changes over a few tiles.
---@param x number
---@param y number
---@return number
function outline.waver(x, y)
  return 0.6 * math.sin(0.7 * x + 1.6 * math.sin(0.45 * y)) + 0.4 * math.sin(0.9 * y + 1.9 * math.sin(0.6 * x + 2))
end

--- How far a place is outside a stroke, whose points are { x, y, half its width }. It is negative inside.
---@param strokes number[][][]
---@param x number
---@param y number
---@return number
function outline.distance(strokes, x, y)
  local least = math.huge
  for _, stroke in ipairs(strokes) do
    for i = 2, #stroke do
      local a, b = stroke[i - 1], stroke[i]
      local dx, dy = b[1] - a[1], b[2] - a[2]
      local t = math.min(math.max(((x - a[1]) * dx + (y - a[2]) * dy) / (dx * dx + dy * dy), 0), 1)
      local away = math.sqrt((a[1] + t * dx - x) ^ 2 + (a[2] + t * dy - y) ^ 2)
      least = math.min(least, away - a[3] - t * (b[3] - a[3]))
    end
  end
  return least
end

--- Whether a polygon holds a place: a ray from it crosses an odd number of edges.
---@param polygon number[][]
---@param x number
---@param y number
---@return boolean
function outline.holds(polygon, x, y)
  local inside = false
  for i, a in ipairs(polygon) do
    local b = polygon[i % #polygon + 1]
    if (a[2] > y) ~= (b[2] > y) and x < a[1] + (b[1] - a[1]) * (y - a[2]) / (b[2] - a[2]) then
      inside = not inside
    end
  end
  return inside
end

return outline
