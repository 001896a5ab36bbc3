--- Tiles where turf meets something else, by marching squares: a tile's shape depends on which corners are turf.

local vector = require("gmm.iso.vector")

local border = {}

--- In the order that a quarter turn moves them.
local CORNERS = { { -0.5, -0.5 }, { 0.5, -0.5 }, { 0.5, 0.5 }, { -0.5, 0.5 } }

--- Each shape's corners of turf, unturned, as runs of { first, last }.
local SHAPES = { cape = { { 1, 1 } }, side = { { 1, 2 } }, bay = { { 1, 3 } }, strait = { { 1, 1 }, { 3, 3 } } }

--- For a model's `variants`.
border.VARIANTS = { cape = {}, side = {}, bay = {}, strait = {} }

local STEPS = 8

---@param index integer any whole number
---@return gmm.Vec3
local function corner(index)
  local it = CORNERS[(index - 1) % 4 + 1]
  return { it[1], it[2], 0 }
end

--- The outlines of a shape's turf. It reaches `reach` along each side of the tile, so that neighbours meet.
---@param m gmm.Builder
---@param shape string
---@param reach number
---@param ragged number how far its edge wanders
---@return gmm.Vec3[][]
function border.outlines(m, shape, reach, ragged)
  local outlines = {}
  for i, run in ipairs(SHAPES[shape]) do
    local first, last, points = run[1], run[2], {}
    for index = first, last do
      table.insert(points, corner(index))
    end
    local from = vector.mix(corner(last), corner(last + 1), reach)
    local to = vector.mix(corner(first), corner(first - 1), reach)
    local bend = vector.mix(from, to, 0.5)
    if last - first ~= 1 then
      local round = first == last and corner(first) or corner(last + 1)
      bend = vector.mix(bend, round, -0.6)
    end
    for step = 0, STEPS do
      local t, wander = step / STEPS, step % STEPS == 0 and 0 or ragged
      local point = vector.mix(vector.mix(from, bend, t), vector.mix(bend, to, t), t)
      table.insert(points, vector.add(point, { m.random:spread(wander), m.random:spread(wander), 0 }))
    end
    outlines[i] = points
  end
  return outlines
end

local BY_MASK = {} ---@type table<integer, { shape: string, turn: integer }>
for shape, runs in pairs(SHAPES) do
  for turn = 3, 0, -1 do
    local mask = 0
    for _, run in ipairs(runs) do
      for index = run[1], run[2] do
        mask = mask | 1 << (index - 1 + turn) % 4
      end
    end
    BY_MASK[mask] = { shape = shape, turn = turn }
  end
end

--- Makes a function for s:ground that fills a region and rounds its edges.
---@param inside fun(x: number, y: number): boolean asked at the corners of tiles
---@param fill string the tiles within
---@param edge string the model whose variants are these shapes
---@return fun(x: integer, y: integer): string?, integer?
function border.region(inside, fill, edge)
  return function(x, y)
    local mask = 0
    for i, it in ipairs(CORNERS) do
      mask = mask | (inside(x + it[1], y + it[2]) and 0 or 1 << i - 1)
    end
    local tile = BY_MASK[mask]
    if tile then
      return edge .. "_" .. tile.shape, tile.turn
    end
    return mask == 0 and fill or nil
  end
end

return border
