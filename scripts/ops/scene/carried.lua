--- The lights that walkers carry. scripts/web/carried.js moves them in the same way.

local json = require("native.json")
local kinds = require("ops.light.custom.kinds")
local overlay = require("engine.overlay")

local ORIGIN = { 0, 0, 0 }
local CLEARANCE = 0.1 -- more than a voxel

---@class gmm.scene.carried
local carried = {}

--- The lights of each of a look's frames, about its origin.
---@param scene gmm.Scene
---@param look gmm.Look
---@return gmm.Light[][]? lights nil if it has none
---@return integer most that one frame has
function carried.of_look(scene, look)
  local frames, most = {}, 0
  for i, frame in ipairs(look.frames) do
    frames[i] = json.array(kinds.of_sprite(scene.kinds, select(2, scene.set:get(frame)), ORIGIN))
    most = math.max(most, #frames[i])
  end
  return most > 0 and frames or nil, most
end

--- How much of the way from a walker to its light is free. A lantern that reached into a wall would go out, or light
--- the next room.
---@param obstacles number[][]
---@param from number[]
---@param way number[]
---@return number part
local function free_part(obstacles, from, way)
  local length = math.sqrt(way[1] ^ 2 + way[2] ^ 2)
  if length < 1e-6 then
    return 1
  end
  local free = length + CLEARANCE
  for _, box in ipairs(obstacles) do
    local near, far = -math.huge, free
    for axis = 1, 2 do
      local per = length / (way[axis] == 0 and 1e-12 or way[axis])
      local a, b = (box[axis] - from[axis]) * per, (box[axis + 2] - from[axis]) * per
      near, far = math.max(near, math.min(a, b)), math.min(far, math.max(a, b))
    end
    free = near > 0 and near < far and near or free
  end
  return math.max(free - CLEARANCE, 0) / length
end

--- One of a look's lights, as it is when its walker is at x, y.
---@param data gmm.SceneData
---@param light gmm.Light
---@param x number
---@param y number
---@return gmm.Light
function carried.held(data, light, x, y)
  local part = free_part(data.obstacles, { x, y }, light.at)
  return overlay(light, { at = { x + light.at[1] * part, y + light.at[2] * part, light.at[3] } })
end

return carried
