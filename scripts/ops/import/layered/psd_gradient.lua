--- Photoshop's linear gradients, in the classic method: their colours, and how they lie over a box.

local native = require("native.layered")
local overlay = require("engine.overlay")
local tree = require("ops.import.layered.tree")
local values = require("ops.import.layered.psd_values")

local FULL, MOST_STOPS = 4096, 1024

---@class gmm.GradientStop
---@field at number
---@field middle number how far from the stop before it the two are evenly mixed
---@field value number[]

--- One channel, in 256 steps. Smoothness bends the straight lines between the stops toward a Catmull-Rom curve.
---@param stops gmm.GradientStop[]
---@param channel integer
---@param smoothness number
---@param reversed boolean
---@return number[]
local function tabulate(stops, channel, smoothness, reversed)
  local levels, i = {}, 1
  local function value(index)
    return stops[math.max(math.min(index, #stops), 1)].value[channel]
  end
  for level = 0, 255 do
    while stops[i + 1] and stops[i + 1].at < level / 255 do
      i = i + 1
    end
    local from, to, t = stops[i], stops[i + 1], 0
    if to and to.at > from.at then
      t = math.max((level / 255 - from.at) / (to.at - from.at), 0)
      t = t < to.middle and t / to.middle / 2 or 1 - (1 - t) / (1 - to.middle) / 2
    end
    local a, b, c, d = value(i - 1), value(i), value(i + 1), value(i + 2)
    local straight = b + (c - b) * t
    local curved = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
    levels[reversed and 256 - level or level + 1] =
      math.max(math.min(straight + (curved - straight) * smoothness, 1), 0)
  end
  return levels
end

---@param list any
---@param value_of fun(stop: table): number[]?
---@return gmm.GradientStop[]?
local function read_stops(list, value_of)
  local stops = {}
  for i, stop in ipairs(type(list) == "table" and #list <= MOST_STOPS and list or {}) do
    local value = type(stop) == "table" and value_of(stop)
    if not value then
      return nil
    end
    local middle = math.max(math.min(values.number(stop, "Mdpn", 50), 99), 1) / 100
    stops[i] = { at = values.number(stop, "Lctn", 0) / FULL, middle = middle, value = value }
  end
  table.sort(stops, function(a, b)
    return a.at < b.at
  end)
  return stops[1] and stops
end

--- Photoshop puts a gradient's start and end on whole pixels. This gives its start and length on one axis.
---@param middle number
---@param half number
---@return integer
---@return integer
local function ends(middle, half)
  local first = math.floor(middle - half + 1e-6)
  return first, math.floor(middle + half + 1e-6) - first
end

---@param given table
---@param box gmm.LayerArea
---@param area gmm.LayerArea
---@return gmm.Bytes
local function ramp_of(given, box, area)
  local angle = math.rad(values.number(given, "Angl", 0))
  local across, down = math.cos(angle), -math.sin(angle)
  local length = math.min(box.width / math.max(math.abs(across), 1e-9), box.height / math.max(math.abs(down), 1e-9))
  local half = length * values.number(given, "Scl ", 100) / 200
  local x, run = ends(box.x + box.width * (0.5 + values.number(given.Ofst, "Hrzn", 0) / 100), across * half)
  local y, fall = ends(box.y + box.height * (0.5 + values.number(given.Ofst, "Vrtc", 0) / 100), down * half)
  local squared = math.max(run * run + fall * fall, 1)
  local how = { x = x - area.x, y = y - area.y, across = run / squared, down = fall / squared }
  return native.ramp(overlay(how, { width = area.width, height = area.height }))
end

---@param file gmm.PsdFile
---@param given table the descriptor of a fill or an effect
---@return gmm.Paint?
---@return string? lack
return function(file, given)
  local gradient, method = given.Grad, given.gs99 or given.gradientsInterpolationMethod or "Gcls"
  if type(gradient) ~= "table" or gradient.GrdF ~= "CstS" or (given.Type or "Lnr ") ~= "Lnr " then
    return nil, "that is not linear, or is of noise"
  elseif method ~= "Gcls" then
    return nil, 'whose method is not "Classic"'
  end
  local colors = read_stops(gradient.Clrs, function(stop)
    return values.color(stop["Clr "], file)
  end)
  local alphas = read_stops(gradient.Trns, function(stop)
    return { values.number(stop, "Opct", 100) / 100 }
  end)
  if not (colors and alphas) or file.gamma then
    return nil, "in colours of another mode, or of 32 bits"
  end
  local lookups, smoothness = {}, values.number(gradient, "Intr", FULL) / FULL
  for channel = 1, tree.COLORS[file.space] do
    lookups[channel] = tabulate(colors, channel, smoothness, given.Rvrs == true)
  end
  table.insert(lookups, tabulate(alphas, 1, smoothness, given.Rvrs == true))
  return function(area, find_box)
    local box = given.Algn ~= false and find_box() or { x = 0, y = 0, width = file.width, height = file.height }
    local plane = overlay(area, { source = ramp_of(given, box, area), size = area.width * area.height })
    local planes = {}
    for i, lookup in ipairs(lookups) do
      planes[i] = overlay(tree.planes(plane, { 0 })[1], { lookup = lookup })
    end
    return planes
  end
end
