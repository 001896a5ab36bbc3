--- A scene's relief as levels for Tiled to draw from the lowest up. At one pixel the higher surface is the nearer, so
--- that order stands in for depth.

local cliffs = require("ops.scene.cliffs")
local plan = require("ops.level.plan")
local relief = require("ops.scene.relief")

--- One tile layer: the numbers of its cells, rising, and what each shows.
---@class gmm.export.Cells
---@field indices integer[]
---@field looks gmm.Look[]

--- A rectangle of tiles that slope as one.
---@class gmm.export.Flight
---@field from integer[]
---@field size integer[]
---@field slope gmm.Slope
---@field cliff? string
---@field foot number
---@field head number
---@field joined boolean whether level ground lies past both its ends, at those heights

---@alias gmm.export.Picture { index: integer, look: gmm.Look, z: number }

---@class gmm.export.Level
---@field height number
---@field top? boolean whether level ground or its cliffs are drawn here, and not only what is under slopes
---@field courses table<integer, gmm.export.Cells> by the order in which they are drawn
---@field slopes gmm.export.Picture[] those that reach up to it, each before what stands in front of it
---@field grounds table<string, gmm.export.Cells> by the kind of cliff that was named, or ""
---@field flights gmm.export.Flight[] those that start from it

---@class gmm.export.tiled_levels
local tiled_levels = {}

local LEVEL = 1e-6

--- Without the dust of sums.
---@param height number
---@return number
local function tidy(height)
  return math.floor(height * 1e9 + 0.5) / 1e9
end

---@param layers table<any, gmm.export.Cells>
---@param key any
---@param index integer
---@param look gmm.Look
local function add_cell(layers, key, index, look)
  local cells = layers[key] or { indices = {}, looks = {} }
  local count = #cells.indices + 1
  layers[key], cells.indices[count], cells.looks[count] = cells, index, look
end

--- The place of the highest level that is at most this high.
---@param levels gmm.export.Level[]
---@param height number
---@return integer
function tiled_levels.under(levels, height)
  local low, high = 1, #levels
  while low < high do
    local middle = (low + high + 1) // 2
    if levels[middle].height <= height + LEVEL then
      low = middle
    else
      high = middle - 1
    end
  end
  return low
end

--- The place of the level at which a surface of this height is drawn.
---@param levels gmm.export.Level[]
---@param height number
---@return integer
function tiled_levels.showing(levels, height)
  local place = tiled_levels.under(levels, height)
  while levels[place + 1] and (levels[place].height < height - LEVEL or not levels[place].top) do
    place = place + 1
  end
  return place
end

--- The largest rectangle of one plane that starts at a tile, whose tiles are then marked as taken.
---@param scene gmm.Scene
---@param first integer
---@param taken table<integer, true>
---@return gmm.export.Flight
local function flight_at(scene, first, taken)
  local width, slope, cliff = scene.size[1], scene.slopes[first], scene.cliffs[first]
  local x, y, size = (first - 1) % width, (first - 1) // width, { 1, 1 }
  local function continues(across, down)
    local index = first + across + down * width
    local other = x + across < width and not taken[index] and scene.slopes[index]
    return other
      and other.kind == slope.kind
      and scene.cliffs[index] == cliff
      and math.abs(other.dx - slope.dx) + math.abs(other.dy - slope.dy) < LEVEL
      and math.abs(scene.heights[index] - scene.heights[first] - across * slope.dx - down * slope.dy) < LEVEL
  end
  local function row_continues()
    for across = 0, size[1] - 1 do
      if not continues(across, size[2]) then
        return false
      end
    end
    return true
  end
  while continues(size[1], 0) do
    size[1] = size[1] + 1
  end
  while row_continues() do
    size[2] = size[2] + 1
  end
  local length, joined = size[slope.dx ~= 0 and 1 or 2], true
  local foot = scene.heights[first] - slope.rise * (slope.dx + slope.dy > 0 and 0.5 or length - 0.5)
  for down = 0, size[2] - 1 do
    for across = 0, size[1] - 1 do
      taken[first + across + down * width] = true
      for sign = -1, 1, 2 do
        local way = relief.WAYS[slope.toward]
        local column, row = across + sign * way[1], down + sign * way[2]
        local index = first + column + row * width
        local past = column < 0 or row < 0 or column >= size[1] or row >= size[2]
        local level = x + column >= 0 and x + column < width and not scene.slopes[index] and scene.tiles[index]
        local wanted = sign > 0 and foot + length * slope.rise or foot
        joined = joined and (not past or level and math.abs((scene.heights[index] or 0) - wanted) < LEVEL or false)
      end
    end
  end
  local flight = { from = { x, y }, size = size, slope = slope, cliff = cliff, joined = joined }
  flight.foot, flight.head = math.max(tidy(foot), 0), tidy(foot + length * slope.rise)
  return flight
end

--- A slope is drawn after the cliffs beside it, which go down to its lowest point. The tiles in front of it must still
--- hide it, so as much of them as has been drawn by then is drawn again.
---@param scene gmm.Scene
---@param levels gmm.export.Level[]
---@param sloping integer[]
---@param near table<integer, gmm.export.Picture[]> the courses of those tiles, from the top down
local function add_slopes(scene, levels, sloping, near)
  local width, shown = scene.size[1], {}
  for _, index in ipairs(sloping) do
    local middle, half = scene.heights[index], scene.slopes[index].rise / 2
    local place = tiled_levels.showing(levels, middle + half)
    shown[place] = shown[place] or {}
    shown[place][index] = shown[place][index] or middle - half
    local beside = index % width == 0 and index or index + 1
    for _, front in ipairs({ beside, index + width, beside + width }) do
      shown[place][front] = math.min(shown[place][front] or math.huge, middle - half)
    end
  end
  for place, feet in pairs(shown) do
    local level = levels[place]
    for index, foot in pairs(feet) do
      local courses, slope, z = near[index] or {}, scene.slopes[index], scene.heights[index] or 0
      local function show(look, at, top)
        if top > foot + LEVEL and top < level.height + LEVEL then
          table.insert(level.slopes, { index = index, look = look, z = at })
        end
      end
      for i = #courses, 1, -1 do
        show(courses[i].look, courses[i].z, courses[i].z)
      end
      if slope then
        show(cliffs.slope_look(scene, index), z, z + slope.rise / 2)
      elseif scene.tiles[index] and z < level.height - LEVEL then
        show(scene.tiles[index].look, z, z)
      end
    end
  end
end

--- The levels from the lowest up. The first is at 0.
---@param scene gmm.Scene
---@return gmm.export.Level[]
function tiled_levels.of(scene)
  local by_height, levels, sloping = {}, {}, {}
  local function level_at(height)
    local level = by_height[height] or by_height[tidy(height)]
    if not level then
      level = { height = height, courses = {}, slopes = {}, grounds = {}, flights = {} }
      levels[#levels + 1] = level
    end
    by_height[height], by_height[tidy(height)] = level, level
    return level
  end
  level_at(0).top = true
  for index = 1, scene.size[1] * scene.size[2] do
    if scene.slopes[index] then
      sloping[#sloping + 1] = index
    elseif scene.tiles[index] then
      local level = level_at(scene.heights[index] or 0)
      level.top = true
      add_cell(level.grounds, scene.hilly and scene.cliffs[index] or "", index, scene.tiles[index].look)
    end
  end
  if not scene.hilly then
    return levels
  end
  local faced, near, width = plan.faced_sides(scene.set.info.camera), {}, scene.size[1]
  for _, index in ipairs(sloping) do
    near[index], near[index + 1], near[index + width], near[index + width + 1] = {}, {}, {}, {}
    level_at(scene.heights[index] + scene.slopes[index].rise / 2)
  end
  cliffs.each(scene, function(index, look, z)
    local tile, level = look.meta.cliff, level_at(z)
    level.top = level.top or not scene.slopes[index]
    if near[index] then
      table.insert(near[index], { index = index, look = look, z = z })
    end
    add_cell(level.courses, not tile.short and 0 or tile.sides & faced == 0 and -tile.sides or tile.sides, index, look)
  end, true)
  table.sort(levels, function(a, b)
    return a.height < b.height
  end)
  add_slopes(scene, levels, sloping, near)
  local taken = {}
  for _, index in ipairs(sloping) do
    if not taken[index] then
      local flight = flight_at(scene, index, taken)
      table.insert(levels[tiled_levels.under(levels, flight.foot)].flights, flight)
    end
  end
  return levels
end

return tiled_levels
