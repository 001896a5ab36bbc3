--- One lit frame, from what is in view and what can light it or shade it.

local Looks = require("ops.scene.looks")
local burning = require("ops.light.burning")
local moment_at = require("ops.light.moment")
local native = require("native.light")
local nearby = require("ops.scene.nearby")
local occluders = require("ops.light.occluders")
local overlay = require("engine.overlay")
local shoot = require("ops.scene.compose")
local views = require("ops.scene.view")

local LOWEST = -0.5 -- of what the sun lights
local BLUR = 1 -- tiles; more than contact shadows and soft edges spread
local SNAP = 16 -- a camera that moves keeps its field for about this many tiles

---@param color number[]
---@return boolean
local function is_dark(color)
  return color[1] == 0 and color[2] == 0 and color[3] == 0
end

--- Whether any of a light's sphere is in the frame.
---@param view gmm.View
---@param light gmm.Light
---@return boolean
local function shows(view, light)
  local x, y = views.project(view, table.unpack(light.at))
  local across = light.radius * math.sqrt(view.right[1] ^ 2 + view.right[2] ^ 2) + 1
  local down = light.radius * math.sqrt(view.down[1] ^ 2 + view.down[2] ^ 2 + view.rise ^ 2) + 1
  return x > -across and x - across < view.width and y > -down and y - down < view.height
end

--- The area, and all that stands between it and the sun.
---@param area gmm.Area
---@param moment gmm.Moment
---@param high number
---@return gmm.Area
local function sunward(area, moment, high)
  local sun = moment.to_sun
  local length = is_dark(moment.sun) and 0 or (high - LOWEST) / sun[3]
  local x, y = sun[1] * length, sun[2] * length
  return { area[1] + math.min(x, 0), area[2] + math.min(y, 0), area[3] + math.max(x, 0), area[4] + math.max(y, 0) }
end

--- A tiled frame joins its neighbours.
---@param scene gmm.Scene
---@param view gmm.View
---@param options gmm.RenderOptions
---@param tiled boolean
---@return gmm.Image
return function(scene, view, options, tiled)
  local data, near, seconds = scene:data(), nearby.of(scene), options.seconds or 0
  local seen = views.area(scene, view, near.low, near.high, BLUR)
  local lights = burning(scene, seen, seconds)
  local moment = moment_at(data, options, lights)
  local shading = sunward(seen, moment, near.high)
  local inputs, panes = occluders.over(scene, shading, SNAP) -- first, since it refuses a frame that is too large
  local shot = shoot(scene, view, options)
  table.move({ shot.solid, shot.ghosts or shot.solid }, 1, 2, #inputs + 1, inputs)

  local lamps, reach = {}, 0
  for i, light in ipairs(lights) do
    if not is_dark(moment.lights[i]) and shows(view, light) then
      local lit = { at = light.at, radius = light.radius, color = moment.lights[i], beam = light.beam }
      lit.carrier, lit.diffuse, reach = light.carrier, light.facing ~= nil, math.max(reach, light.radius)
      lamps[#lamps + 1], inputs[#inputs + 1] = lit, occluders.lamp_map(scene, light)
    end
  end
  local figures, places = {}, {}
  for i, posed in ipairs(nearby.walkers(scene, shading, reach + near.spread, seconds)) do
    local stamp = select(2, scene.set:get(Looks.frame(scene.looks.used[posed.look], seconds))).stamp
    inputs[#inputs + 1], places[posed.number] = stamp, i
    figures[i] = { at = posed.at, height = posed.walker.height, stamp = stamp and #inputs }
  end
  for i, lamp in ipairs(lamps) do
    lamps[i] = lamp.carrier and overlay(lamp, { carrier = places[lamp.carrier] or 0 }) or lamp
  end
  local room = { data.size[1], data.size[2], data.ceiling or 0 }
  return (native.frame(inputs, view, moment, room, lamps, figures, panes, tiled))
end
