--- The sprites that show a scene's relief. Each tile hangs courses from its top, down the sides where the ground drops.

local check = require("engine.check")
local plan = require("ops.level.plan")
local tiles = require("ops.level.cliffs")

--- Internal: what a scene has found out about one kind of cliff.
---@class gmm.CliffStock
---@field kind gmm.CliffKind
---@field courses table<integer, gmm.Look> by `course_look`'s key

--- Internal: a scene's kinds of cliff, and the means to add their sprites to its set.
---@class gmm.Quarry
---@field stocks table<string, gmm.CliffStock>
---@field usual gmm.CliffStock
---@field make fun(kind: gmm.CliffKind, tile: gmm.CliffTile): string

---@class gmm.scene.cliffs
local cliffs = {}

local SIDES, LEVEL = plan.SIDES, 1e-4
local SHARES = 8 -- a course that must not overshoot is cut to so many parts of a step

local quarries = setmetatable({}, { __mode = "k" }) ---@type table<gmm.Looks, gmm.Quarry>

---@param scene gmm.Scene
---@return gmm.Quarry
local function quarry_of(scene)
  if not quarries[scene.looks] then
    local plain = { rough = scene.ceiling and 0 } -- rocks would stand out through a room's walls
    local kinds, stocks = scene.set.info.cliffs or { default = tiles.kind("default", plain) }, {}
    for name, kind in pairs(kinds) do
      stocks[name] = { kind = kind, courses = {} }
    end
    scene.set = tiles.copy(scene.set)
    scene.looks.set = scene.set
    local usual = stocks.default or stocks[check.keys(stocks)[1]]
    quarries[scene.looks] = { stocks = stocks, usual = usual, make = tiles.maker(scene.set) }
  end
  return quarries[scene.looks]
end

---@param quarry gmm.Quarry
---@param name string?
---@return gmm.CliffStock
local function stock_of(quarry, name)
  return name and check.member(quarry.stocks, name, "kind of cliff") or quarry.usual
end

--- The lowest point of a tile along the edge that is reached by going out of its neighbour this way.
---@param height number
---@param slope gmm.Slope
---@param way { x: integer, y: integer }
---@return number
local function slope_foot(height, slope, way)
  local onward = slope.dx * way.x + slope.dy * way.y
  return height - (onward == 0 and slope.rise or onward) / 2
end

--- The sprite of a ramp or of stairs, which takes the place of the tile's ground.
---@param scene gmm.Scene
---@param index integer x + y * width + 1
---@return gmm.Look
function cliffs.slope_look(scene, index)
  local quarry, slope, width = quarry_of(scene), scene.slopes[index], scene.size[1]
  local height, open = scene.heights[index], 0
  for i, way in ipairs(SIDES) do
    local x, y = (index - 1) % width + way.x, (index - 1) // width + way.y
    local beside = x >= 0 and y >= 0 and x < width and y < scene.size[2] and x + y * width + 1
    local other = scene.slopes[beside]
    local there = (other or scene.tiles[beside]) and scene.heights[beside] or 0
    local alike = other and other.toward == slope.toward and math.abs(other.rise - slope.rise) < LEVEL
    local lower = alike and there < height - LEVEL
      or not alike and (other and slope_foot(there, other, way) or there) < height + slope.rise / 2 - LEVEL
    open = open | (lower and slope.dx * way.x + slope.dy * way.y == 0 and 1 << i - 1 or 0)
  end
  local tile = { part = slope.kind, sides = open, toward = slope.toward }
  tile.rise = math.max(math.floor(1000 * slope.rise + 0.5), 1) / 1000
  return scene.looks:exact(quarry.make(stock_of(quarry, scene.cliffs[index]).kind, tile))
end

--- The tiles near a hole or the map's edge, where no ground would hide a course that went too far down.
---@param scene gmm.Scene
---@param reach integer
---@return fun(x: integer, y: integer): boolean?
local function brink_of(scene, reach)
  local width, depth, near = scene.size[1], scene.size[2], {}
  local ground, slopes = scene.tiles, scene.slopes
  for index = 1, width * depth do
    local hole = not (ground[index] or slopes[index])
    if hole and (ground[index - 1] or ground[index + 1] or ground[index - width] or ground[index + width]) then
      for row = index - reach * width, index + reach * width, width do
        for other = row - reach, row + reach do
          near[other] = true
        end
      end
    end
  end
  return function(x, y)
    return x < reach or y < reach or x >= width - reach or y >= depth - reach or near[x + y * width + 1]
  end
end

--- How far a tile's surface lies under its height, as water's does.
local sunk = setmetatable({}, {
  __mode = "k",
  __index = function(known, look)
    local bounds = look.meta.bounds
    local lowest = bounds and (look.meta.category == "borders" and bounds.min[3] or bounds.max[3]) or 0
    known[look] = lowest < -0.02 and -lowest or 0
    return known[look]
  end,
})

--- Calls add for each sprite of a cliff, in the order of the tiles. Its pivot goes over the middle of the tile.
---@param scene gmm.Scene
---@param add fun(index: integer, look: gmm.Look, z: number)
---@param trimmed? boolean no course overshoots, for those who draw without depth
function cliffs.each(scene, add, trimmed)
  local quarry, camera, width, depth = quarry_of(scene), scene.set.info.camera, scene.size[1], scene.size[2]
  local ground, heights, slopes, named = scene.tiles, scene.heights, scene.slopes, scene.cliffs
  local seen, tallest, drops = plan.seen_sides(camera), 0, {}
  for _, stock in pairs(quarry.stocks) do
    tallest = math.max(tallest, stock.kind.step)
  end
  local behind = tallest * camera.rise / math.max(camera.tile[2], 1)
  local on_brink = brink_of(scene, math.min(math.ceil(behind + 0.25), 8))

  ---@param stock gmm.CliffStock
  ---@param capped boolean
  ---@param sides integer
  ---@param shares integer
  ---@param pick integer
  ---@return gmm.Look
  local function course_look(stock, capped, sides, shares, pick)
    local kind = stock.kind
    local variant = shares == SHARES and pick % kind.variants + 1 or 1
    local key = ((variant * 16 + shares) * 16 + sides) * 2 + (capped and 1 or 0)
    local look = stock.courses[key]
    if not look then
      local tile = { part = capped and "cap" or "body", sides = sides, variant = variant }
      tile.depth, tile.short = kind.step * shares / SHARES, shares < SHARES or nil
      look = scene.looks:exact(quarry.make(kind, tile))
      stock.courses[key] = look
    end
    return look
  end

  ---@param index integer
  ---@param x integer
  ---@param y integer
  ---@param top number
  local function hang(index, x, y, top)
    local stock = stock_of(quarry, named[index])
    local course, trim = stock.kind.step, trimmed or on_brink(x, y)
    local capped, pick = not slopes[index], x * 73856093 ~ y * 19349663
    for level = 0, math.maxinteger do
      local above, whole, more = level * course, 0, false
      pick = (pick ~ pick >> 13) * 1274126177 & 0xffffffff
      for i = 1, 4 do
        local left, bit = drops[i] - above, 1 << i - 1
        if left > LEVEL and (capped or seen & bit ~= 0) then
          local shares = trim and math.ceil((left - LEVEL) / course * SHARES) or SHARES
          if shares < SHARES then
            add(index, course_look(stock, capped, bit, shares, 0), top - above)
          else
            whole, more = whole | bit, true
          end
        end
      end
      if not more then
        return
      end
      add(index, course_look(stock, capped, whole, SHARES, pick >> 16), top - above)
      capped = false
    end
  end

  --- How far the ground falls from `top` into the tile that lies that way.
  ---@param top number
  ---@param beside integer|false
  ---@param way { x: integer, y: integer }
  ---@return number
  local function drop(top, beside, way)
    local slope, tile = slopes[beside], ground[beside]
    local fall = top - (slope and slope_foot(heights[beside], slope, way) or tile and heights[beside] or 0)
    return fall > LEVEL and fall + (tile and not slope and not trimmed and sunk[tile.look] or 0) or 0
  end

  local north, east, south, west = table.unpack(SIDES)
  for y = 0, depth - 1 do
    for x = 0, width - 1 do
      local index = x + y * width + 1
      local top, slope = heights[index], slopes[index]
      if top and top > 0 and (slope or ground[index]) then
        top = slope and top - slope.rise / 2 or top
        local a, b = drop(top, y > 0 and index - width, north), drop(top, x < width - 1 and index + 1, east)
        local c, d = drop(top, y < depth - 1 and index + width, south), drop(top, x > 0 and index - 1, west)
        if a + b + c + d > 0 then
          drops[1], drops[2], drops[3], drops[4] = a, b, c, d
          hang(index, x, y, top)
        end
      end
    end
  end
end

return cliffs
