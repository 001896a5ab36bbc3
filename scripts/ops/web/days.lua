--- A scene's light through the day as curves, fitted to the moments that the C renderer is given. The page reads them
--- off, and so needs none of the rules behind them.
---
--- A curve is a list of spans, each { start, part, ... } with a part for each number of the value. A part is a number,
--- or the four values of a cubic at the span's start, its thirds and its end. Spans need not join: the sun and the moon
--- change places at 0.25 and 0.75, where halving the day puts an end.

local climate = require("ops.light.custom.climate")
local moment_at = require("ops.light.moment")
local overlay = require("engine.overlay")
local relief = require("ops.scene.relief")

local SHORTEST, LONGEST, HAIR = 2 ^ -13, 2 ^ -3, 1e-10 -- of a day
local WHITE = { 1, 1, 1 }

--- How far a curve may stray, as a number and a part of the value; and the digits that it keeps. The sun's way decides
--- where the shadows' texels lie, so it is held far closer.
local USUAL, EXACT = { 1e-4, 2e-3, "%.4g" }, { 1e-6, 0, "%.7f" }

--- A cubic's weights at the sixths between its four values.
local BETWEEN = { { 5, 15, -5, 1 }, { -1, 9, 9, -1 }, { 1, -5, 15, 5 } }

---@class gmm.web.days
local days = {}

--- Lights whose colours are all that is needed to know any other's, by the names of their curves.
---@param indoors boolean
---@return gmm.BurningLight[]
local function probes(indoors)
  local plain = { color = WHITE, intensity = 1, flicker = 0 }
  local lights = {
    overlay(plain, { kind = "lamp_by_day", by_day = 1 }),
    overlay(plain, { kind = "lamp_by_night", by_day = 0 }),
  }
  for _, way in pairs(indoors and relief.WAYS or {}) do
    lights[#lights + 1] = overlay(plain, { kind = "fill " .. table.concat(way, ","), facing = way })
  end
  return lights
end

--- A function from a time to the moment's values, each as a list.
---@param data { climate?: table, ceiling?: number }
---@param weather string
---@return fun(time: number): table<string, number[]>
local function sampler(data, weather)
  local lights, known = probes(data.ceiling ~= nil), {}
  return function(time)
    if not known[time] then
      local moment =
        moment_at(data --[[@as any]], { time = time, weather = weather, seconds = 0 } --[[@as any]], lights)
      local values = moment --[[@as table]]
      for i, light in ipairs(lights) do
        values[light.kind] = light.facing and moment.lights[i] or moment.lights[i][1]
      end
      values.lights, values.seconds, values.night = nil, nil, nil
      known[time] = values
    end
    return known[time]
  end
end

--- Adds the spans that follow one value from one time to another.
---@param curve table[]
---@param value_at fun(time: number): number|number[]
---@param from number
---@param to number
---@param within table USUAL or EXACT
local function fit(curve, value_at, from, to, within)
  local samples, close = {}, true
  local span = { from } ---@type any[]
  for sixth = 0, 6 do
    local value = value_at(sixth == 6 and to - HAIR or from + (to - from) * sixth / 6)
    samples[sixth] = type(value) == "table" and value or { value }
  end
  for part = 1, #samples[0] do
    local a, b, c, d = samples[0][part], samples[2][part], samples[4][part], samples[6][part]
    for i, w in ipairs(BETWEEN) do
      local wanted = samples[2 * i - 1][part]
      local off = (w[1] * a + w[2] * b + w[3] * c + w[4] * d) / 16 - wanted
      close = close and math.abs(off) <= within[1] + within[2] * math.abs(wanted)
    end
    span[part + 1] = { a, b, c, d }
  end
  if not close and to - from > SHORTEST then
    fit(curve, value_at, from, (from + to) / 2, within)
    return fit(curve, value_at, (from + to) / 2, to, within)
  end
  local last = curve[#curve]
  local same = last ~= nil
  for part = 2, #span do
    local knots = span[part]
    for i, knot in ipairs(knots) do
      knots[i] = math.abs(knot) < 1e-9 and 0 or tonumber(within[3]:format(knot))
    end
    span[part] = knots[1] == knots[2] and knots[1] == knots[3] and knots[1] == knots[4] and knots[1] or knots
    same = same and last[part] == span[part]
  end
  curve[#curve + 1] = not same and span or nil -- a value that holds still needs no new span
end

---@param sample fun(time: number): table<string, number[]>
---@param known table<string, table> curves that need not be fitted again
---@return table<string, table>
local function curves_of(sample, known)
  local curves = {}
  for name in pairs(sample(0)) do
    local function value_at(time)
      return sample(time)[name]
    end
    curves[name] = known[name] or {}
    for from = 0, known[name] and -1 or 1 - LONGEST, LONGEST do
      fit(curves[name], value_at, from, from + LONGEST, name == "to_sun" and EXACT or USUAL)
    end
  end
  return curves
end

--- The colours of the sun and the sky for each half hour.
---@param sample fun(time: number): table<string, number[]>
---@return number[][]
local function swatches(sample)
  local list = {}
  for i = 1, 48 do
    local moment = sample((i - 1) / 48)
    list[i] = table.move(moment.sky, 1, 3, 4, overlay(moment.sun))
    for j, part in ipairs(list[i]) do
      list[i][j] = tonumber(("%.3f"):format(part))
    end
  end
  return list
end

---@type table<table, table<any, integer>> for each list, the places in it by climate and by whether indoors
local places = setmetatable({}, { __mode = "k" })

--- Adds a scene's curves to a list, unless those of its like are there, and returns their place, from 0.
---@param list table[]
---@param scene gmm.Scene
---@return integer
function days.add(list, scene)
  local key = scene.climate and scene or scene.ceiling ~= nil
  places[list] = places[list] or {}
  if not places[list][key] then
    local names, weathers = climate.weathers(scene), {}
    for _, name in ipairs(names) do
      local sample = sampler(scene, name)
      weathers[name] = curves_of(sample, { to_sun = weathers[names[1]] and weathers[names[1]].to_sun })
    end
    places[list][key] = #list
    list[#list + 1] = { weathers = weathers, day = swatches(sampler({ climate = scene.climate }, names[1])) }
  end
  return places[list][key]
end

return days
