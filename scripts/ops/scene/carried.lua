--- The lights that walkers carry. scripts/web/carried.js moves them in the same way.

local boxes = require("ops.scene.boxes")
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

---@type table<number[][], gmm.Grid> by the list of obstacles
local grids = setmetatable({}, { __mode = "k" })

--- How much of the way from a walker to its light is free. A lantern that reached into a wall would go out, or light
--- the next room. Only the obstacles that would stop the walker count: those whose z0 is under z + 0.9 and whose z1 is
--- over z + 0.3, where z is the height of its feet.
---@param obstacles number[][]
---@param from number[] x, y, z
---@param way number[]
---@return number part
local function free_part(obstacles, from, way)
  local length = math.sqrt(way[1] ^ 2 + way[2] ^ 2)
  if length < 1e-6 then
    return 1
  end
  local x, y, free, unit = from[1], from[2], length + CLEARANCE, { way[1] / length, way[2] / length }
  grids[obstacles] = grids[obstacles] or boxes.grid(obstacles)
  for _, i in ipairs(grids[obstacles]:near(x - free, y - free, x + free, y + free)) do
    local box = obstacles[i]
    local near, far = boxes.crossing(box, from, unit)
    free = near > 0 and near < math.min(far, free) and boxes.stops(box[5], box[6], from[3]) and near or free
  end
  return math.max(free - CLEARANCE, 0) / length
end

--- One of a look's lights, as it is when its walker's feet are at x, y, z.
---@param data gmm.SceneData
---@param light gmm.Light
---@param x number
---@param y number
---@param z number
---@return gmm.Light
function carried.held(data, light, x, y, z)
  local part = free_part(data.obstacles, { x, y, z }, light.at)
  return overlay(light, { at = { x + light.at[1] * part, y + light.at[2] * part, z + light.at[3] } })
end

return carried
