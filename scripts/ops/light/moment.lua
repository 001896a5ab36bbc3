--- The light at one moment of the day, worked out from gmm.light.constants and the scene's climate.

local climate = require("ops.light.custom.climate")
local constants = require("ops.light.constants")
local overlay = require("engine.overlay")

local BLACK, WHITE = { 0, 0, 0 }, { 1, 1, 1 }

--- Plain data. Colours are linear, and already exposed.
---@class gmm.Moment
---@field to_sun number[] a unit vector; at night, to the moon
---@field sun number[]
---@field sky number[] ambient light from above
---@field ground number[] and from below
---@field pane number[] what window glass gives off, times its colour
---@field pane_glow number[] and whatever its colour
---@field fog_color number[]
---@field backdrop number[]
---@field sun_texels number
---@field emissive number
---@field diffuse number
---@field specular number
---@field shafts number
---@field fog number
---@field mist number
---@field clouds number
---@field meadow number
---@field rain number
---@field seconds number
---@field saturation number
---@field bloom number
---@field vignette number
---@field whiten number 1 lights every surface as if it were white
---@field night number from 0 to 1
---@field lights number[][] the colour of each of the scene's lights, and then of those that walkers carry

---@param low number
---@param high number
---@param value number
---@return number
local function smooth(low, high, value)
  local t = math.min(math.max((value - low) / (high - low), 0), 1)
  return t * t * (3 - 2 * t)
end

--- a times ka, plus b times kb.
---@param a number[]
---@param ka number
---@param b? number[]
---@param kb? number
---@return number[]
local function blend(a, ka, b, kb)
  b, kb = b or a, kb or 0
  return { a[1] * ka + b[1] * kb, a[2] * ka + b[2] * kb, a[3] * ka + b[3] * kb }
end

---@param hex number
---@param gain number
---@return number[]
local function linear(hex, gain)
  return blend({ (hex >> 16) ^ 2, (hex >> 8 & 255) ^ 2, (hex & 255) ^ 2 }, gain / 255 ^ 2)
end

---@param a number[]
---@param b number[]
---@return number[]
local function tinted(a, b)
  return { a[1] * b[1], a[2] * b[2], a[3] * b[3] }
end

--- The last key leads round to the first.
---@param keys number[][]
---@param time number
---@param night number for the keys that do not say
---@return number[] sun
---@return number[] sky
---@return number[] ground
---@return number exposure
---@return number night
local function colors_at(keys, time, night)
  local index = 1
  time = time < keys[1][1] and time + 1 or time
  while keys[index + 1] and keys[index + 1][1] <= time do
    index = index + 1
  end
  local a, b = keys[index], keys[index + 1] or keys[1]
  local t = smooth(a[1], b[1] > a[1] and b[1] or b[1] + 1, time)
  return blend(linear(a[2], a[3]), 1 - t, linear(b[2], b[3]), t),
    blend(linear(a[4], a[5]), 1 - t, linear(b[4], b[5]), t),
    blend(linear(a[6], 1), 1 - t, linear(b[6], 1), t),
    a[7] + (b[7] - a[7]) * t,
    (a[8] or night) + ((b[8] or night) - (a[8] or night)) * t
end

--- The sun is up from 0.25 to 0.75, and the moon takes the same road by night.
---@param orbit table<string, number>
---@param time number
---@return number[] direction
---@return number strength it fades at the horizon, where the one hands over to the other
---@return number night
local function orbit_at(orbit, time)
  local phase = 2 * time - 0.5
  local by_day = phase >= 0 and phase < 1
  phase = phase % 1
  local altitude = (by_day and orbit.sun_peak or orbit.moon_peak) * math.sin(math.pi * phase)
  local azimuth, raised = orbit.rise + orbit.sweep * phase, math.max(altitude, orbit.lowest)
  return { math.cos(raised) * math.cos(azimuth), math.cos(raised) * math.sin(azimuth), math.sin(raised) },
    smooth(0, orbit.lowest, altitude),
    by_day and 1 - smooth(0, 0.3, altitude) or 1
end

---@param light gmm.Light
---@param index integer
---@param moment gmm.Moment
---@param skylight number[]
---@param exposure number
---@return number[]
local function light_color(light, index, moment, skylight, exposure)
  if light.facing then
    local sun = moment.to_sun
    local before = math.max(light.facing[1] * sun[1] + light.facing[2] * sun[2], 0) * smooth(1, 0.9, moment.night)
    local fill = blend(skylight, light.intensity, moment.sun, light.intensity * before * constants.window.bounce)
    return tinted(fill, light.color)
  end
  local phase = moment.seconds * 7 + index * 2.4
  local flicker = 1 + light.flicker * (0.6 * math.sin(phase) + 0.4 * math.sin(phase * 2.3))
  return blend(light.color, light.intensity * flicker * exposure * (light.by_day + (1 - light.by_day) * moment.night))
end

--- Leaves one term of the light, on white surfaces.
---@param moment gmm.Moment
---@param lights gmm.Light[]
---@param term string
local function isolate(moment, lights, term)
  local kept = constants.terms[term]
  for _, name in ipairs(constants.switches) do
    moment[name] = kept[name] and moment[name] or type(moment[name]) == "table" and BLACK or 0
  end
  for i, lamp in ipairs(lights) do
    moment.lights[i] = term == (lamp.facing and "fill" or "lamps") and moment.lights[i] or BLACK
  end
  moment.whiten, moment.saturation = 1, 1
end

---@param data gmm.SceneData
---@param options gmm.RenderOptions
---@param lights gmm.BurningLight[]
---@return gmm.Moment
return function(data, options, lights)
  local own = data.climate or {}
  local tables = overlay(constants, own)
  local time, weather = options.time % 1, tables.weather[climate.weather(data, options.weather)]
  local place = data.ceiling and constants.indoors or constants.outdoors
  local to_sun, strength, dusk = orbit_at(tables.orbit, time)
  local sun, sky, ground, exposure, night = colors_at(tables.day, time, dusk)
  sun, sky = tinted(sun, weather.tint or WHITE), tinted(sky, weather.tint or WHITE)
  exposure = exposure * place.exposure
  local ambient, open_air, glow = weather.ambient * exposure, place.open_air, own.glow or place.floor
  local misty = math.max(open_air, weather.indoors or 0)
  local haze = blend(sky, ambient, sun, 0.15 * weather.sun * exposure)
  local moment = {
    to_sun = to_sun,
    sun = blend(sun, strength * weather.sun * place.sun * exposure),
    sky = blend(sky, ambient * place.ambient, glow, exposure),
    ground = blend(ground, ambient * place.ambient, glow, exposure),
    pane = blend(haze, place.pane * (1 - 0.6 * night)),
    pane_glow = blend(constants.lamplit_pane, night * open_air),
    fog_color = haze,
    backdrop = own.backdrop or blend(constants.backdrop, 1 - open_air, haze, open_air),
    sun_texels = place.sun_texels,
    emissive = constants.emissive,
    diffuse = 1,
    specular = 1,
    shafts = place.shafts * weather.shafts,
    fog = misty * weather.fog,
    mist = misty * weather.mist + open_air * tables.dawn_mist * smooth(0.1, 0, math.abs(time - 0.26)),
    clouds = open_air * weather.clouds,
    meadow = open_air * tables.meadow,
    rain = open_air * weather.rain,
    seconds = options.seconds,
    saturation = weather.saturation,
    bloom = tables.bloom,
    vignette = tables.vignette,
    whiten = 0,
    night = night,
    lights = {},
  }
  local skylight = blend(haze, 1 - night)
  for i, light in ipairs(lights) do
    moment.lights[i] = light_color(light, light.number or i, moment, skylight, exposure)
  end
  if options.term then
    isolate(moment, lights, options.term)
  end
  return moment
end
