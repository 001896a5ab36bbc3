--- The lights of a scene at one instant: its own, and then those that its walkers carry.

local carried = require("ops.scene.carried")
local nearby = require("ops.scene.nearby")
local overlay = require("engine.overlay")

--- Internal.
---@class gmm.BurningLight: gmm.Light
---@field number integer it sets how the light flickers
---@field carrier? integer the number of the walker that holds it

---@param scene gmm.Scene
---@return number
local function carried_reach(scene)
  local reach = 0
  for _, look in pairs(scene:data().looks) do
    for _, lights in ipairs(look.lights or {}) do
      for _, light in ipairs(lights) do
        reach = math.max(reach, light.radius + math.max(math.abs(light.at[1]), math.abs(light.at[2])))
      end
    end
  end
  return reach
end

--- Those that may reach an area.
---@param scene gmm.Scene
---@param area gmm.Area
---@param seconds number
---@return gmm.BurningLight[]
return function(scene, area, seconds)
  local data, lights, reach = scene:data(), {}, scene:derive("carried reach", carried_reach)
  for i, number in ipairs(nearby.of(scene).lights:near(table.unpack(area))) do
    lights[i] = overlay(data.lights[number], { number = number })
  end
  for _, posed in ipairs(reach > 0 and nearby.walkers(scene, area, reach, seconds) or {}) do
    local look = data.looks[posed.look]
    local frames = posed.walker.lights and look.lights
    for _, light in ipairs(frames and frames[math.floor(seconds * look.fps) % #look.frames + 1] or {}) do
      local held = carried.held(data, light, table.unpack(posed.at))
      lights[#lights + 1] = overlay(held, { carrier = posed.number, number = #data.lights + posed.number })
    end
  end
  return lights
end
