--- Tiled has no depth buffer, so each piece must come after all that it hides.

--- Boxes that reach this far into each other, in tiles, still count as apart.
local SLACK = 0.1
--- Pieces are compared only within bands down the screen, this deep in x + y, and each reaches this far past itself.
local BAND, MARGIN = 32, 12

---@class gmm.export.Standing
---@field piece gmm.Piece
---@field min number[]
---@field max number[]
---@field left number its extent across the screen
---@field right number
---@field depth number
---@field behind gmm.export.Standing[]
---@field top? number and its extent down the screen, in x + y
---@field bottom? number
---@field rank? integer from the left
---@field met? gmm.export.Standing the last that it was compared with
---@field seen? boolean

---@param a gmm.export.Standing
---@param b gmm.export.Standing
---@return boolean
local function is_behind(a, b)
  return a.max[1] <= b.min[1] + SLACK or a.max[2] <= b.min[2] + SLACK or a.max[3] <= b.min[3] + SLACK
end

---@param piece gmm.Piece
---@return gmm.export.Standing
local function standing(piece)
  local bounds, min, max = piece.look.meta.bounds, {}, {}
  for axis = 1, 3 do
    min[axis], max[axis] = piece.at[axis] + bounds.min[axis], piece.at[axis] + bounds.max[axis]
  end
  local depth = min[1] + max[1] + min[2] + max[2]
  return {
    piece = piece,
    min = min,
    max = max,
    left = min[1] - max[2],
    right = max[1] - min[2],
    depth = depth,
    behind = {},
  }
end

--- Compares a piece with those of a band that it overlaps across the screen, and returns them and it.
---@param band gmm.export.Standing[]
---@param b gmm.export.Standing
---@return gmm.export.Standing[]
local function meet(band, b)
  local kept = { b }
  for _, a in ipairs(band) do
    if b.left < a.right then
      if a.met ~= b and is_behind(a, b) ~= is_behind(b, a) then
        table.insert(is_behind(a, b) and b.behind or a.behind, is_behind(a, b) and a or b)
      end
      a.met, kept[#kept + 1] = b, a
    end
  end
  return kept
end

---@param a gmm.export.Standing
---@param b gmm.export.Standing
---@return boolean
local function by_rank(a, b)
  return a.rank < b.rank
end

--- The pieces from back to front.
---@param pieces gmm.Piece[]
---@param nearer number tiles along x and along y that a tile of height makes up for on the screen
---@return gmm.export.Standing[]
return function(pieces, nearer)
  local all, ordered, bands = {}, {}, {}
  for i, piece in ipairs(pieces) do
    all[i] = standing(piece)
  end
  table.sort(all, function(a, b)
    return a.left < b.left
  end)
  for rank, item in ipairs(all) do
    local min, max = item.min, item.max
    item.rank = rank
    item.top, item.bottom = min[1] + min[2] - 2 * nearer * max[3], max[1] + max[2] - 2 * nearer * min[3]
    for band = math.floor((item.top - MARGIN) / BAND), math.floor((item.bottom + MARGIN) / BAND) do
      bands[band] = meet(bands[band] or {}, item)
    end
  end
  table.sort(all, function(a, b)
    return a.depth < b.depth
  end)
  local function visit(item)
    if not item.seen then
      item.seen = true
      table.sort(item.behind, by_rank)
      for _, other in ipairs(item.behind) do
        visit(other)
      end
      ordered[#ordered + 1] = item
    end
  end
  for _, item in ipairs(all) do
    visit(item)
  end
  return ordered
end
