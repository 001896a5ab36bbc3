--- What a door leads through, and which way: found from the doorway, stairs or building beside its tile.

local TURNS = require("ops.scene.looks").TURNS
local boxes = require("ops.scene.boxes")
local footing = require("ops.scene.footing")

local REACH = 1 -- from the middle of a door's tile to what it leads through
local HEIGHT = 2 -- of the part of a building's front that counts as its door
local RAILS = 0.7 -- stairs that go down are seen through what stands round their well

--- The axis and sign of each side. Ties go to the earlier, whose doors face the camera.
---@type [gmm.Side, integer, integer][]
local SIDES = { { "-y", 2, -1 }, { "-x", 1, -1 }, { "+y", 2, 1 }, { "+x", 1, 1 } }

--- What may be led through, the likeliest first.
local DOORWAY, BUILDING, STAIRS, OTHER = 1, 2, 3, 4

--- Internal.
---@class gmm.DoorData
---@field at number[] x, y
---@field z? number the height at which one stands there, unless that is 0
---@field to string
---@field arrive? number[]
---@field turn? integer the way through it: 0 is +y, then -x, -y and +x. Without one, any way will do
---@field body? gmm.Box what a click on it lands on

---@param scene gmm.Scene
---@param piece gmm.Piece
---@return integer?
local function rank_of(scene, piece)
  local meta = piece.look.meta
  local words = piece.name .. " " .. (meta.role or "")
  if words:find("stair") or words:find("ladder") then
    return STAIRS
  elseif piece.kind == "decal" then
    return nil
  elseif words:find(piece.kind == "wall" and "door" or "%f[%a]door%f[%A]") then
    return DOORWAY
  end
  local large = meta.ghost or math.min(meta.footprint[1], meta.footprint[2]) >= 2
  return piece.solid and (large and not scene.ceiling and BUILDING or OTHER) or nil
end

--- The strip of a building that faces a door. It is deep, since a front may stand back within the footprint.
---@param piece gmm.Piece
---@param at number[]
---@param z number
---@param axis integer
---@param sign integer
---@return gmm.Box
local function front_of(piece, at, z, axis, sign)
  local front, far = boxes.body(piece), sign > 0 and "max" or "min"
  front.min[3 - axis], front.max[3 - axis] = at[3 - axis] - 0.5, at[3 - axis] + 0.5
  front[far][axis], front.max[3] = piece.at[axis], math.min(front.max[3], math.max(piece.at[3], z) + HEIGHT)
  return front
end

---@param scene gmm.Scene
---@param door gmm.Door
---@return gmm.Side?
---@return gmm.Box?
---@return number z
local function passage_of(scene, door)
  local at, toward, body, least = door.at, door.toward, nil, math.huge
  local levels = footing.levels(scene, at)
  local level = levels[#levels]
  for _, piece in ipairs(footing.pieces(scene, at[1] - REACH, at[2] - REACH, at[1] + REACH, at[2] + REACH)) do
    local rank, box, z = rank_of(scene, piece), boxes.body(piece), footing.nearest(levels, piece.at[3])
    box.max[3] = math.max(box.max[3], piece.at[3] + RAILS)
    local within_reach = z > math.min(piece.ground, piece.at[3]) - boxes.HEADROOM and z <= box.max[3] + boxes.STEP
    if rank and within_reach and (rank < OTHER or door.toward) then
      if (rank == DOORWAY or rank == STAIRS) and boxes.covers(box, at) and 2 * REACH * rank < least then
        toward, body, least = door.toward, box, 2 * REACH * rank -- it lies on every side
        level = rank == STAIRS and footing.nearest(levels, box.max[3]) or z
      end
      for _, entry in ipairs(SIDES) do
        local side, axis, sign = entry[1], entry[2], entry[3]
        local gap = sign > 0 and box.min[axis] - at[axis] or at[axis] - box.max[axis]
        local faces = box.min[3 - axis] <= at[3 - axis] and at[3 - axis] <= box.max[3 - axis]
        local near = gap <= REACH and gap >= (rank == BUILDING and -0.5 or 0)
        local score = 2 * REACH * rank + math.abs(gap)
        if faces and near and (door.toward or side) == side and score < least then
          toward, body, least, level = side, rank == BUILDING and front_of(piece, at, z, axis, sign) or box, score, z
        end
      end
    end
  end
  return toward, body, level
end

---@param scene gmm.Scene
---@param door gmm.Door
---@return gmm.DoorData
return function(scene, door)
  local toward, body, z = passage_of(scene, door)
  local turn = toward and TURNS[toward]
  return { at = door.at, z = z ~= 0 and z or nil, to = door.to, arrive = door.arrive, turn = turn, body = body }
end
