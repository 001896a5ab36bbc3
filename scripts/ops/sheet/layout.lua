--- Fits poses into cells at one scale, with their feet on one point.

local figure = require("native.figure")
local image = require("ops.image")

local FILL = 0.94

---@param value number
---@return integer
local function round(value)
  return math.floor(value + 0.5)
end

--- How far any pose reaches sideways and up from where it stands.
---@param rows gmm.Row[]
---@return number side
---@return number up
---@return number tall the figure's mean height
local function reach(rows)
  local side, up, tall = 1, 1, 0
  for _, row in ipairs(rows) do
    for _, pose in ipairs(row.poses) do
      side = math.max(side, math.max(pose.x - pose.left, pose.right - pose.x) * (row.scale or 1))
      up = math.max(up, (pose.y - pose.top) * (row.scale or 1))
      tall = tall + (pose.bottom - pose.top) * (row.scale or 1) / #row.poses / #rows
    end
  end
  return side, up, tall
end

---@param rows gmm.Row[]
---@param cell integer[]|integer or the figure's height, to fit a cell round
---@param margin integer
---@param colors? integer for pixel art
---@return gmm.Image sheet
---@return integer columns
---@return integer[] pivot
---@return integer[] cell
return function(rows, cell, margin, colors)
  local side, up, tall = reach(rows)
  local scale = type(cell) == "number" and cell / tall
  if scale then
    cell = { 2 * math.ceil(side * scale / FILL), math.ceil(up * scale / FILL) + margin }
  end
  ---@cast cell integer[]
  local pivot = { cell[1] // 2, cell[2] - margin }
  scale = scale or FILL * math.min(pivot[1] / side, pivot[2] / up)
  local size = { width = 2 * pivot[1], height = pivot[2], filter = "smooth" }
  local items, columns = {}, 0
  for y, row in ipairs(rows) do
    local zoom = scale * (row.scale or 1)
    local half, height = math.ceil(pivot[1] / zoom), math.ceil(pivot[2] / zoom)
    columns = math.max(columns, #row.poses)
    for x, pose in ipairs(row.poses) do
      local fitted = pose.image:crop(round(pose.x) - half, round(pose.y) - height, 2 * half, height):resize(size)
      items[#items + 1] = { row.mirrored and fitted:flip() or fitted, (x - 1) * cell[1], (y - 1) * cell[2] }
    end
  end
  local sheet = image.compose(image.new(columns * cell[1], #rows * cell[2]), items, "the sheet")
  return colors and figure.harden(sheet):quantize({ colors = colors }) or sheet, columns, pivot, cell
end
