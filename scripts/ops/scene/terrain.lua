--- Painting terrains on the corners of a scene's tiles.

local REGION = require("ops.scene.options").region
local check = require("engine.check")

---@param scene gmm.Scene
---@param x integer
---@param y integer
---@return string[]? tiles nil until all its corners are painted
local function tiles_at(scene, x, y)
  local first, row = x + y * (scene.size[1] + 1), scene.size[1] + 1
  local names = {}
  for i, offset in ipairs({ 0, 1, row + 1, row }) do
    names[i] = scene.corners[first + offset]
    if not names[i] then
      return nil
    end
  end
  return scene.set.info.terrains[require("ops.level.ground").key(names)]
    or check.fail(
      "no tile has the corners %s, as (%d, %d) needs; a tile joins two terrains that have a border",
      table.concat(names, ", "),
      x,
      y
    )
end

--- Paints a terrain of `gmm.level.terrains` on the corners of tiles, and lays the tiles that fit. A function is asked
--- for each corner; nil leaves it.
---@param scene gmm.Scene
---@param what string|fun(x: number, y: number): string?
---@param options? gmm.RegionOptions
return function(scene, what, options)
  if not scene.set.info.terrains then
    check.fail("these sprites have no terrains; make them with gmm.level.terrains")
  end
  local from, to = scene:region(REGION:read(options))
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
        touched[x + y * row], scene.corners[x + y * row] = check.member(known, name, "terrain"), name
      end
    end
  end
  scene:ground(function(x, y)
    local first = x + y * row
    local changed = touched[first] or touched[first + 1] or touched[first + row] or touched[first + row + 1]
    return changed and tiles_at(scene, x, y) or nil
  end)
end
