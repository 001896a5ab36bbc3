--- Boxes in a scene's coordinates.

local Grid = require("ops.scene.grid")
local relief = require("ops.scene.relief")

---@class gmm.Box
---@field min number[] x, y, z
---@field max number[]

---@class gmm.scene.boxes
local boxes = {
  STEP = 0.3, --- a walker steps over what is lower than this
  HEADROOM = 0.9, --- and ducks under what is higher than this
  RADIUS = 0.17, --- half its width
}

local SLIVER, ORIGIN, NONE = 0.01, { 0, 0, 0 }, {}

---@param a number[]
---@param b number[]
---@return number[]
function boxes.sum(a, b)
  return { a[1] + b[1], a[2] + b[2], a[3] + b[3] }
end

---@param box gmm.Box
---@param by number[]
---@return gmm.Box
function boxes.moved(box, by)
  return { min = boxes.sum(box.min, by), max = boxes.sum(box.max, by) }
end

---@param a? gmm.Box
---@param b gmm.Box
---@return gmm.Box
function boxes.union(a, b)
  local low, high, min, max = (a or b).min, (a or b).max, math.min, math.max
  return {
    min = { min(low[1], b.min[1]), min(low[2], b.min[2]), min(low[3], b.min[3]) },
    max = { max(high[1], b.max[1]), max(high[2], b.max[2]), max(high[3], b.max[3]) },
  }
end

--- How far the boxes reach into each other along the axis where they do so least; negative if they are apart.
---@param a gmm.Box
---@param b gmm.Box
---@return number
function boxes.overlap(a, b)
  local least = math.huge
  for axis = 1, 3 do
    least = math.min(least, math.min(a.max[axis], b.max[axis]) - math.max(a.min[axis], b.min[axis]))
  end
  return least
end

--- The box round a piece's marks of one kind, if it has any.
---@param piece gmm.Piece
---@param kind "solid"|"glass"
---@return gmm.Box?
function boxes.of_marks(piece, kind)
  local union
  for _, mark in ipairs(piece.look.meta.marks or {}) do
    union = mark.kind == kind and boxes.union(union, mark) or union
  end
  return union and boxes.moved(union, piece.at)
end

--- A sprite's bounds, cut to its footprint: eaves and branches are in nobody's way.
---@param meta table<string, any>
---@param at number[]
---@return gmm.Box
function boxes.body_at(meta, at)
  local body = boxes.moved(meta.bounds, at)
  for axis = 1, 2 do
    body.min[axis] = math.max(body.min[axis], at[axis] - meta.footprint[axis] / 2)
    body.max[axis] = math.min(body.max[axis], at[axis] + meta.footprint[axis] / 2)
  end
  return body
end

---@param piece gmm.Piece
---@return gmm.Box
function boxes.body(piece)
  return boxes.body_at(piece.look.meta, piece.at)
end

--- Whether a point lies within a box, seen from above.
---@param box gmm.Box
---@param at number[]
---@return boolean
function boxes.covers(box, at)
  return box.min[1] <= at[1] and at[1] <= box.max[1] and box.min[2] <= at[2] and at[2] <= box.max[2]
end

--- What pieces offer to walk on, as { x0, y0, x1, y1, top, underside, piece }.
---@param pieces gmm.Piece[]
---@return number[][]
function boxes.floors(pieces)
  local floors = {}
  for i, piece in ipairs(pieces) do
    for _, floor in ipairs(piece.look.meta.floors or NONE) do
      local box = boxes.moved(floor, piece.at)
      floors[#floors + 1] = { box.min[1], box.min[2], box.max[1], box.max[2], box.max[3], box.min[3], i }
    end
  end
  return floors
end

--- What is left of boxes, seen from above, once a hole is cut through them. Slivers are rounding, and are dropped.
---@param parts gmm.Box[]
---@param hole gmm.Box
---@return gmm.Box[]
local function without(parts, hole)
  local left = {}
  for _, rest in ipairs(parts) do
    for axis = 1, 2 do
      local before, after = boxes.union(nil, rest), boxes.union(nil, rest)
      before.max[axis] = math.min(rest.max[axis], hole.min[axis])
      after.min[axis] = math.max(rest.min[axis], hole.max[axis])
      for _, part in ipairs({ before, after }) do
        left[#left + 1] = math.min(part.max[1] - part.min[1], part.max[2] - part.min[2]) > SLIVER and part or nil
      end
      rest.min[axis], rest.max[axis] =
        math.max(rest.min[axis], hole.min[axis]), math.min(rest.max[axis], hole.max[axis])
    end
  end
  return left
end

--- What is solid of a piece, about its origin, beside its floors. A wall is where it has marks, which leaves doorways
--- open. A piece with floors is beside them, from the lowest one's underside up, and where it has solid marks.
---@param piece gmm.Piece
---@return gmm.Box[]
function boxes.solids(piece)
  local meta = piece.look.meta
  if piece.kind == "wall" and boxes.of_marks(piece, "solid") then
    return meta.marks
  end
  local body = boxes.body_at(meta, ORIGIN)
  if not (meta.floors and meta.floors[1]) then
    return { body }
  end
  local parts, lowest = { body }, math.huge
  for _, floor in ipairs(meta.floors) do
    lowest = math.min(lowest, floor.min[3])
  end
  body.min[3] = math.max(body.min[3], lowest)
  for _, floor in ipairs(meta.floors) do
    parts = without(parts, floor)
  end
  for _, mark in ipairs(meta.marks or {}) do
    parts[#parts + 1] = mark.kind == "solid" and mark or nil
  end
  return parts
end

--- Whether what reaches from one height to another is in the way of someone who stands at z.
---@param low number
---@param high number
---@param z number
---@return boolean
function boxes.stops(low, high, z)
  return low - z < boxes.HEADROOM and high - z > boxes.STEP
end

--- A grid of obstacles or floors.
---@param list number[][]
---@return gmm.Grid
function boxes.grid(list)
  return Grid.new(list, table.unpack)
end

--- What stops someone who stands on the ground or on a floor, as { x0, y0, x1, y1, z0, z1, piece }.
---@param scene gmm.Scene
---@return number[][]
function boxes.obstacles(scene)
  local pieces = scene.pieces
  local obstacles, floors, known = {}, boxes.floors(pieces), { wall = {}, object = {}, decal = {} }
  local grid, reach = boxes.grid(floors), boxes.RADIUS
  local function stops_on_floor(box)
    for _, i in ipairs(grid:near(box[1] - reach, box[2] - reach, box[3] + reach, box[4] + reach)) do
      if boxes.stops(box[5], box[6], floors[i][5]) then
        return true
      end
    end
    return false
  end
  local function stops_on_hill(box) -- as a beam does that lies on a plateau and juts out
    for y = math.floor(box[2]), math.floor(box[4]) do
      for x = math.floor(box[1]), math.floor(box[3]) do
        if boxes.stops(box[5], box[6], relief.at(scene, x + 0.5, y + 0.5)) then
          return true
        end
      end
    end
    return false
  end
  for number, piece in ipairs(pieces) do
    if piece.solid then
      local by_look, at = known[piece.kind], piece.at
      local x, y, z, parts = at[1], at[2], at[3], by_look[piece.look] or boxes.solids(piece)
      by_look[piece.look] = parts
      for i = 1, #parts do
        local min, max = parts[i].min, parts[i].max
        local box = { x + min[1], y + min[2], x + max[1], y + max[2], z + min[3], z + max[3], number }
        if
          boxes.stops(box[5], box[6], piece.ground)
          or piece.height and boxes.stops(box[5], box[6], piece.height)
          or floors[1] and stops_on_floor(box)
          or scene.hilly and stops_on_hill(box)
        then
          obstacles[#obstacles + 1] = box
        end
      end
    end
  end
  return obstacles
end

--- The part of a way that lies in a box, seen from above. It misses the box if it leaves before it enters.
---@param box number[] x0, y0, x1 and y1
---@param from number[]
---@param way number[]
---@return number enters in lengths of the way
---@return number leaves
function boxes.crossing(box, from, way)
  local enters, leaves = -math.huge, math.huge
  for axis = 1, 2 do
    local a, b = box[axis] - from[axis], box[axis + 2] - from[axis]
    if way[axis] ~= 0 then
      a, b = a / way[axis], b / way[axis]
      enters, leaves = math.max(enters, math.min(a, b)), math.min(leaves, math.max(a, b))
    elseif a > 0 or b < 0 then
      return math.huge, -math.huge
    end
  end
  return enters, leaves
end

return boxes
