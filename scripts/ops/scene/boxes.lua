--- Boxes in a scene's coordinates.

---@class gmm.Box
---@field min number[] x, y, z
---@field max number[]

---@class gmm.scene.boxes
local boxes = {
  STEP = 0.3, --- a walker steps over what is lower than this
  HEADROOM = 0.9, --- and ducks under what is higher than this
}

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

--- What stops a walker, as { x0, y0, x1, y1 }. A wall stops one where it has marks, which leaves doorways open.
---@param pieces gmm.Piece[]
---@return number[][]
function boxes.obstacles(pieces)
  local obstacles = {}
  local function add(box)
    if box.min[3] < boxes.HEADROOM and box.max[3] > boxes.STEP then
      obstacles[#obstacles + 1] = { box.min[1], box.min[2], box.max[1], box.max[2] }
    end
  end
  for _, piece in ipairs(pieces) do
    if piece.solid and piece.kind == "wall" and boxes.of_marks(piece, "solid") then
      for _, mark in ipairs(piece.look.meta.marks) do
        add(boxes.moved(mark, piece.at))
      end
    elseif piece.solid then
      add(boxes.body(piece))
    end
  end
  return obstacles
end

return boxes
