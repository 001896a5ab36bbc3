--- The light at one moment, read off the curves that gmm fitted to its own renderer's.

---@class GmmLove.day
local day = {}

--- A curve is a list of spans, each { start, part, ... }. A part is a number, or a cubic's values at the span's thirds.
---@param curve table[]
---@param time number
---@param least number
---@return number|number[]
local function value_at(curve, time, least)
  local index, parts = 1, {}
  while curve[index + 1] and curve[index + 1][1] <= time do
    index = index + 1
  end
  local span = curve[index]
  local s = 3 * (time - span[1]) / ((curve[index + 1] and curve[index + 1][1] or 1) - span[1])
  for i = 2, #span do
    local k = span[i]
    if type(k) == "table" then
      k = ((2 - s) * (3 - s) * ((1 - s) * k[1] + 3 * s * k[2]) + s * (s - 1) * (3 * (3 - s) * k[3] + (s - 2) * k[4]))
        / 6
    end
    parts[i - 1] = math.max(k, least)
  end
  return parts[2] and parts or parts[1]
end

---@param curves table<string, table[]> of one weather
---@param time number from 0 to 1
---@param seconds number
---@return table<string, any>
function day.moment(curves, time, seconds)
  local moment = { seconds = seconds } ---@type table<string, any>
  for name, curve in pairs(curves) do
    moment[name] = value_at(curve, time, name == "to_sun" and -1 or 0)
  end
  return moment
end

--- What a light's colour is multiplied by.
---@param moment table<string, any>
---@param light table
---@param number integer it sets how the light flickers
---@return number
function day.gain(moment, light, number)
  local phase = moment.seconds * 7 + number * 2.4
  local wavering = 1 + light.flicker * (0.6 * math.sin(phase) + 0.4 * math.sin(phase * 2.3))
  return light.intensity * wavering * (light.by_day * moment.lamp_by_day + (1 - light.by_day) * moment.lamp_by_night)
end

return day
