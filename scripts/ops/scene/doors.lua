--- What a door leads through, and which way: found from the doorway, stairs or building beside its tile.

local TURNS = require("ops.scene.walkers").TURNS
local boxes = require("ops.scene.boxes")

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
---@field at number[]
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
---@param axis integer
---@param sign integer
---@return gmm.Box
local function front_of(piece, at, axis, sign)
  local front, far = boxes.body(piece), sign > 0 and "max" or "min"
  front.min[3 - axis], front.max[3 - axis] = at[3 - axis] - 0.5, at[3 - axis] + 0.5
  front[far][axis], front.max[3] = piece.at[axis], math.min(front.max[3], piece.at[3] + HEIGHT)
  return front
end

---@param scene gmm.Scene
---@param door gmm.Door
---@return gmm.Side?
---@return gmm.Box?
local function passage_of(scene, door)
  local at, toward, body, least = door.at, door.toward, nil, math.huge
  for _, piece in ipairs(scene.pieces) do
    local rank = rank_of(scene, piece)
    if rank and (rank < OTHER or door.toward) then
      local box = boxes.body(piece)
      box.max[3] = math.max(box.max[3], piece.at[3] + RAILS)
      if (rank == DOORWAY or rank == STAIRS) and boxes.covers(box, at) and 2 * REACH * rank < least then
        toward, body, least = door.toward, box, 2 * REACH * rank -- it lies on every side
      end
      for _, entry in ipairs(SIDES) do
        local side, axis, sign = entry[1], entry[2], entry[3]
        local gap = sign > 0 and box.min[axis] - at[axis] or at[axis] - box.max[axis]
        local faces = box.min[3 - axis] <= at[3 - axis] and at[3 - axis] <= box.max[3 - axis]
        local near = gap <= REACH and gap >= (rank == BUILDING and -0.5 or 0)
        local score = 2 * REACH * rank + math.abs(gap)
        if faces and near and (door.toward or side) == side and score < least then
          toward, body, least = side, rank == BUILDING and front_of(piece, at, axis, sign) or box, score
        end
      end
    end
  end
  return toward, body
end

---@param scene gmm.Scene
---@param door gmm.Door
---@return gmm.DoorData
return function(scene, door)
  local toward, body = passage_of(scene, door)
  return { at = door.at, to = door.to, arrive = door.arrive, turn = toward and TURNS[toward], body = body }
end
