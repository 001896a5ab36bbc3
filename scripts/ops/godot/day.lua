--- A day of gmm's light, as the properties of project/day.gd.

local godot_text = require("ops.export.godot_text")
local moment_at = require("ops.light.moment")

local MOMENTS, WHITE = 96, { 1, 1, 1 }
local SKY_SHARE = 0.9 -- Godot's ambient light has one colour

--- Two lights of strength 1, whose colours tell what the hour does to a lamp and to a window.
local PROBES = {
  { color = WHITE, intensity = 1, flicker = 0, by_day = 1 },
  { color = WHITE, intensity = 1, facing = { 0, 0 } },
}

---@param document gmm.godot.Document
---@param space gmm.godot.Space
---@param data { climate?: table, ceiling?: number } a scene's
---@param options gmm.GodotOptions
---@return table<string, any>
return function(document, space, data, options)
  local moments = {}
  for i = 1, MOMENTS do
    local when = { time = (i - 1) / MOMENTS, weather = options.weather, seconds = 0 }
    local moment, ambient, pane = moment_at(data --[[@as any]], when, PROBES), {}, {}
    for j = 1, 3 do
      ambient[j] = SKY_SHARE * moment.sky[j] + (1 - SKY_SHARE) * moment.ground[j]
      pane[j] = 0.5 * moment.pane[j] + moment.pane_glow[j]
    end
    moments[i] =
      { night = moment.night + 0.0, exposure = moment.lights[1][1] + 0.0, to_sun = space:vector(moment.to_sun) }
    local colors = { sun = moment.sun, ambient = ambient, pane = pane, skylight = moment.lights[2] }
    colors.backdrop = moment.backdrop
    for name, color in pairs(colors) do
      moments[i][name] = godot_text.made_of("Vector3", color)
    end
  end
  return { script = document:script("day"), atlas = document:atlas(), moments = moments, time = options.time % 1.0 }
end
