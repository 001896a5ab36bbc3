--- The ground of a map from Tiled: its tiles, their heights, and its ramps and stairs.

local check = require("engine.check")
local relief = require("ops.scene.relief")

--- What a cell or an object shows.
---@class gmm.scene.MapTile
---@field name string of its sprite or animation
---@field flip? "x"|"y"|"xy"
---@field tint? integer
---@field cliff? gmm.CliffTile
---@field laid? table what scene.tiles holds for it

---@class gmm.scene.tiled_ground
local tiled_ground = {}

local MIRRORED = { ["+x"] = "+y", ["+y"] = "+x", ["-x"] = "-y", ["-y"] = "-x" }
local LEVEL = 1e-6

--- Whether a sprite is flat and fills its cell.
---@param meta table<string, any>
---@return boolean
function tiled_ground.fills(meta)
  if not meta.bounds then
    return false
  end
  local low, high = meta.bounds.min, meta.bounds.max
  local fills =
    math.max(math.abs(low[1] + 0.5), math.abs(low[2] + 0.5), math.abs(high[1] - 0.5), math.abs(high[2] - 0.5))
  return meta.diamond or fills < 0.05 and high[3] < 0.12
end

--- An offset is whole pixels, so a height within one of a whole number of courses is that.
---@param lift number
---@param course number
---@param rise number
---@return number
function tiled_ground.snapped(lift, course, rise)
  local whole = math.floor(lift / course + 0.5) * course
  return math.abs(whole - lift) * rise < 1 and whole or lift
end

--- Puts ground, a cliff's cap or a slope in a cell, unless higher ground is there. A slope's head is at the height.
---@param scene gmm.Scene
---@param tile gmm.scene.MapTile
---@param x integer
---@param y integer
---@param height number
---@param kind? string of cliff
function tiled_ground.lay(scene, tile, x, y, height, kind)
  if x < 0 or y < 0 or x >= scene.size[1] or y >= scene.size[2] then
    scene:middle(x, y, "the ground")
  end
  local index, cliff = x + y * scene.size[1] + 1, tile.cliff
  local slope = scene.slopes[index]
  local above = height - (scene.heights[index] or 0) - (slope and slope.rise / 2 or 0)
  if above < -LEVEL or cliff and cliff.part == "body" then
    return
  elseif cliff and cliff.toward then
    if height < cliff.rise - LEVEL then
      check.fail("the %s at (%d, %d) would go under the ground; paint it at the height of its head", cliff.part, x, y)
    end
    ---@type table
    local tilted =
      { kind = cliff.part, toward = tile.flip and MIRRORED[cliff.toward] or cliff.toward, rise = cliff.rise }
    tilted.foot = height - cliff.rise
    relief.tilt(scene, { x, y }, { x, y }, tilted)
  elseif above > LEVEL then
    scene.heights[index], scene.slopes[index], scene.cliffs[index], scene.hilly = height, nil, nil, true
  end
  if not cliff then
    if not tile.laid then
      scene:ground(tile.name, { from = { x, y } })
    end
    tile.laid = tile.laid or scene.tiles[index]
    scene.tiles[index] = tile.laid
  end
  scene.cliffs[index] = cliff and cliff.kind or kind or scene.cliffs[index]
end

--- Slopes the tiles under a rectangle, between the heights `foot` and `head` or those of the ground past its ends.
---@param scene gmm.Scene
---@param kind "ramp"|"stairs"
---@param corner number[] x and y, where whole numbers are the middles of tiles
---@param size number[]
---@param given table<string, any> its properties
function tiled_ground.slope(scene, kind, corner, size, given)
  local from, to = {}, {}
  for axis = 1, 2 do
    from[axis] = math.ceil(corner[axis])
    to[axis] = math.max(math.ceil(corner[axis] + size[axis]) - 1, from[axis])
  end
  if not (given.foot or given.head) then
    return scene[kind](scene, { from = from, to = to, toward = given.toward, cliff = given.cliff })
  end
  local way = check.member(relief.WAYS, given.toward or check.fail('with "foot" and "head" it needs "toward"'), "side")
  local foot, along = check.number(given.foot, "foot", 0, relief.HIGHEST), way[1] ~= 0 and 1 or 2
  local length = to[along] - from[along] + 1
  local head = check.number(given.head, "head", foot + 0.001, math.min(foot + 1.2 * length + LEVEL, relief.HIGHEST))
  local cliff = given.cliff and check.name(given.cliff, "cliff")
  scene:region({ from = from, to = to, cliff = cliff })
  local slope = { kind = kind, toward = given.toward, rise = (head - foot) / length, foot = foot, cliff = cliff }
  relief.tilt(scene, from, to, slope)
end

return tiled_ground
