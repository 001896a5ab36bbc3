--- A scene's own day and weathers, as tables that take the place of those in gmm.light.constants.

local check = require("engine.check")
local constants = require("ops.light.constants")
local linear = require("ops.light.custom.linear")
local overlay = require("engine.overlay")

local NOON = constants.day[6]

---@class gmm.light.climate
local climate = {}

---@param color? gmm.Color
---@return integer?
local function hex(color)
  if color then
    local r, g, b = check.color(color)
    return r << 16 | g << 8 | b
  end
end

---@param given gmm.DayKey[]
---@return number[][]
local function day_of(given)
  local keys = {}
  for i, key in ipairs(given) do
    local time = key.time or 0
    if i > 1 and time <= keys[i - 1][1] then
      check.fail("climate.day[%d].time must be later than the %g before it, not %g", i, keys[i - 1][1], time)
    end
    keys[i] = { time, hex(key.sun), key.sun_strength, hex(key.sky), key.sky_strength, hex(key.ground), key.exposure }
    for column, usual in ipairs(NOON) do
      keys[i][column] = keys[i][column] or usual
    end
    keys[i][#NOON + 1] = key.night
  end
  return keys
end

---@param given table<string, gmm.Weather>
---@return table<string, table>
local function weathers_of(given)
  local all = {}
  for name, own in pairs(given) do
    all[name] = overlay(constants.weather[own.like or name] or constants.weather.clear, own)
    all[name].tint, all[name].like = own.tint and linear(own.tint), nil
  end
  return next(all) and all or check.fail("climate.weather must have a weather in it, such as clear = {}")
end

--- Only what differs from the constants, and nil if nothing does.
---@param given? gmm.Climate
---@return table<string, any>?
function climate.settle(given)
  if not given or not next(given) then
    return nil
  end
  local orbit = given.orbit and overlay(constants.orbit)
  for name, degrees in pairs(given.orbit or {}) do
    orbit[name] = math.rad(degrees)
  end
  return overlay(given, {
    day = given.day and day_of(given.day),
    weather = given.weather and weathers_of(given.weather),
    orbit = orbit,
    glow = given.glow and linear(given.glow),
    backdrop = given.backdrop and linear(given.backdrop),
  })
end

--- The names of a scene's weathers. The usual one comes first: "clear", or else the first by name.
---@param scene gmm.Scene|gmm.SceneData
---@return string[]
function climate.weathers(scene)
  local own = scene.climate and scene.climate.weather
  if not own then
    return { "clear", "rain", "fog" }
  end
  local names = { own.clear and "clear" }
  for name in pairs(own) do
    names[#names + 1] = name ~= "clear" and name or nil
  end
  return names
end

--- The name of one of a scene's weathers, by default the usual one.
---@param scene gmm.Scene|gmm.SceneData
---@param name? string
---@return string
function climate.weather(scene, name)
  local names = climate.weathers(scene)
  for _, known in ipairs(names) do
    if known == (name or known) then
      return known
    end
  end
  return check.unknown("weather", name, names)
end

return climate
