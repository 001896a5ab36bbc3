--- Painting terrains on the corners of a scene's tiles.

local OPTIONS = require("ops.scene.options").terrain
local check = require("engine.check")
local relief = require("ops.scene.relief")

--- A function that gives the tiles which fit a tile's corners, or nil until all of those are painted.
---@param scene gmm.Scene
---@return fun(x: integer, y: integer): string[]?
local function fitter(scene)
  local corners, row, key_of = scene.corners, scene.size[1] + 1, require("ops.level.ground").key
  local plain = {} -- by terrain; most tiles have only one
  return function(x, y)
    local first = x + y * row
    local a, b, c, d = corners[first], corners[first + 1], corners[first + row + 1], corners[first + row]
    local alike = a == b and b == c and c == d
    if alike and plain[a] or not (a and b and c and d) then
      return alike and plain[a] or nil
    end
    local format =
      "no tile has the corners %s, %s, %s, %s, as (%d, %d) needs; a tile joins two terrains that have a border"
    local tiles = scene.set.info.terrains[key_of({ a, b, c, d })] or check.fail(format, a, b, c, d, x, y)
    plain[a] = alike and tiles or plain[a]
    return tiles
  end
end

--- Paints a terrain of `gmm.level.terrains` on the corners of tiles, and lays the tiles that fit. A function is asked
--- for each corner; nil leaves it. A height goes to the tiles whose corners are all painted by this call.
---@param scene gmm.Scene
---@param what string|fun(x: number, y: number): string?
---@param options? gmm.TerrainRegionOptions
return function(scene, what, options)
  if not scene.set.info.terrains then
    check.fail("these sprites have no terrains; make them with gmm.level.terrains")
  end
  options = OPTIONS:read(options)
  local from, to = scene:region(options)
  local known, touched, row = {}, {}, scene.size[1] + 1
  for key in pairs(scene.set.info.terrains) do
    known[key:match("[^\n]*")] = true
  end
  for y = from[2], to[2] + 1 do
    for x = from[1], to[1] + 1 do
      local name = what ---@type any
      if type(what) == "function" then
        name = what(x - 0.5, y - 0.5)
      end
      if name or type(what) ~= "function" then
        touched[x + y * row], scene.corners[x + y * row] = known[name] or check.member(known, name, "terrain"), name
      end
    end
  end
  local tiles_at, around =
    fitter(scene), {
      from = { math.max(from[1] - 1, 0), math.max(from[2] - 1, 0) },
      to = { math.min(to[1] + 1, scene.size[1] - 1), math.min(to[2] + 1, scene.size[2] - 1) },
    }
  scene:ground(function(x, y)
    local first = x + y * row
    local a, b, c, d = touched[first], touched[first + 1], touched[first + row], touched[first + row + 1]
    if a and b and c and d and (options.height or options.cliff) then
      relief.raise(scene, x, y, options)
    end
    return (a or b or c or d) and tiles_at(x, y) or nil
  end, around)
end
