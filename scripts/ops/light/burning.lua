--- The lights of a scene at one instant: its own, and then those that its walkers carry.

local carried = require("ops.scene.carried")
local walkers = require("ops.scene.walkers")

--- Internal.
---@class gmm.BurningLight: gmm.Light
---@field carrier? integer the walker that holds it

---@param data gmm.SceneData
---@param seconds number
---@return gmm.BurningLight[]
return function(data, seconds)
  local lights = table.move(data.lights, 1, #data.lights, 1, {})
  for i, walker in ipairs(data.walkers) do
    if walker.lights then
      local x, y, name = walkers.pose(walker, seconds)
      local look = data.looks[name]
      for _, light in ipairs(look.lights and look.lights[math.floor(seconds * look.fps) % #look.frames + 1] or {}) do
        lights[#lights + 1] = carried.held(data, light, x, y)
        lights[#lights].carrier = i
      end
    end
  end
  return lights
end
