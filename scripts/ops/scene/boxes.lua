--- Boxes in a scene's coordinates.

---@class gmm.Box
---@field min number[] x, y, z
---@field max number[]

---@class gmm.scene.boxes
local boxes = {
  STEP = 0.3, --- a walker steps over what is lower than this
  HEADROOM = 0.9, --- and ducks under what is higher than this
}

local SLIVER = 0.01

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

--- What pieces offer to walk on, as { x0, y0, x1, y1, height }.
---@param pieces gmm.Piece[]
---@return number[][]
function boxes.floors(pieces)
  local floors = {}
  for i, piece in ipairs(pieces) do
    for _, floor in ipairs(piece.look.meta.floors or {}) do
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

--- The height of the floor that a raised piece stands on, or else of the ground.
---@param at number[]
---@param floors number[][]
---@return number
local function level_of(at, floors)
  local level = 0
  for _, floor in ipairs(at[3] > 0 and floors or {}) do
    local under = floor[1] <= at[1] and at[1] <= floor[3] and floor[2] <= at[2] and at[2] <= floor[4]
    level = under and floor[5] <= at[3] + SLIVER and math.max(level, floor[5]) or level
  end
  return level
end

--- What stops a walker, as { x0, y0, x1, y1 }. A wall stops one where it has marks, which leaves doorways open. Any
--- other piece does so everywhere but on its floors.
---@param pieces gmm.Piece[]
---@return number[][]
function boxes.obstacles(pieces)
  local obstacles, floors = {}, boxes.floors(pieces)
  for number, piece in ipairs(pieces) do
    local parts, level = {}, math.max(level_of(piece.at, floors), piece.ground)
    if piece.solid and piece.kind == "wall" and boxes.of_marks(piece, "solid") then
      for i, mark in ipairs(piece.look.meta.marks) do
        parts[i] = boxes.moved(mark, piece.at)
      end
    elseif piece.solid then
      parts[1] = boxes.body(piece)
      for _, floor in ipairs(piece.look.meta.floors or {}) do
        parts = without(parts, boxes.moved(floor, piece.at))
      end
    end
    for _, box in ipairs(parts) do
      if box.min[3] - level < boxes.HEADROOM and box.max[3] - level > boxes.STEP then
        obstacles[#obstacles + 1] = { box.min[1], box.min[2], box.max[1], box.max[2], box.min[3], box.max[3], number }
      end
    end
  end
  return obstacles
end

return boxes
