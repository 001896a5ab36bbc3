--- A scene's ground as geometry: to walk on, to be stopped by, and to cast shadows. Triangles are flat lists of
--- Godot's x, y and z, clockwise as seen from outside.

local boxes = require("ops.scene.boxes")
local constants = require("ops.light.constants")
local footing = require("ops.scene.footing")
local overlay = require("engine.overlay")
local relief = require("ops.scene.relief")

local SOLID = 255
local LOFT = 6 -- voxels over a ceiling, which keep the sun off the tops of walls
local CUTS = 8 -- of each side of a solid tile that a floor crosses
local SUNK = 0.1 -- how far hills' shadows lie under them, so that they do not shade themselves

---@class gmm.godot.terrain
local terrain = {}

---@param list number[]
---@param scale number
---@param corners number[][] four, in gmm's axes
local function add_quad(list, scale, corners)
  for _, i in ipairs({ 1, 2, 3, 1, 3, 4 }) do
    local last, corner = #list, corners[i]
    list[last + 1], list[last + 2], list[last + 3] = corner[1], corner[3] * scale, corner[2]
  end
end

--- Calls visit for each run of tiles along x for which `key` gives one value, unless that is nil.
---@param width integer
---@param depth integer
---@param key fun(x: integer, y: integer): any
---@param visit fun(from: integer, to: integer, y: integer) `to` is excluded
local function each_run(width, depth, key, visit)
  for y = 0, depth - 1 do
    local from, held = 0, key(0, y)
    for x = 1, width do
      local here = x < width and key(x, y) or nil
      if held and here ~= held then
        visit(from, x, y)
      end
      from, held = here ~= held and x or from, here
    end
  end
end

--- The tops of the tiles and the cliffs between them.
---@param scene gmm.Scene
---@param scale number
---@param sunk? number for shadows. Level tops are then left out: they hide nothing that cliffs do not, but water
---@return number[]
function terrain.surface(scene, scale, sunk)
  local list, width, depth, tiles = {}, scene.size[1], scene.size[2], scene:data().ground.tiles
  local function corner(column, row, x, y)
    local inside = column >= 0 and row >= 0 and column < width and row < depth
    return { x, y, (inside and relief.on_tile(scene, column, row, x, y) or 0) - (sunk or 0) }
  end
  each_run(width, depth, function(x, y)
    local index = x + y * width + 1
    return scene.slopes[index] and -index or tiles[index] > 0 and not sunk and (scene.heights[index] or 0) or nil
  end, function(from, to, y)
    local last = to - 1
    add_quad(list, scale, {
      corner(from, y, from, y),
      corner(last, y, to, y),
      corner(last, y, to, y + 1),
      corner(from, y, from, y + 1),
    })
  end)
  for y = 0, scene.hilly and depth or -1 do
    for x = 0, width do
      for dx = 0, 1 do -- the edge from this corner along y, and then along x
        local dy = 1 - dx
        local a, b = corner(x, y, x, y), corner(x, y, x + dx, y + dy)
        local c, d = corner(x - dy, y - dx, x + dx, y + dy), corner(x - dy, y - dx, x, y)
        if math.abs(a[3] - d[3]) + math.abs(b[3] - c[3]) > 1e-3 then
          add_quad(list, scale, { a, b, c, d })
        end
      end
    end
  end
  return list
end

--- What casts shadows but the pieces: hills, and a room's walls and ceiling.
---@param scene gmm.Scene
---@param scale number
---@return number[]
function terrain.shade(scene, scale)
  local list, volume = scene.hilly and terrain.surface(scene, scale, SUNK) or {}, scene:data().volume
  for _, box in ipairs(volume and volume.boxes or {}) do
    box = box[8] and box or overlay(box, { [6] = box[6] + LOFT })
    for face = 0, box[7] == SOLID and 5 or -1 do
      local corners, across = {}, face % 3
      for i, place in ipairs({ { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } }) do
        table.insert(place, across + 1, face // 3)
        for axis = 1, 3 do
          place[axis] = (box[axis + 3 * place[axis]] + assert(volume).origin[axis]) / constants.voxels
        end
        corners[i] = place
      end
      add_quad(list, scale, corners)
    end
  end
  return list
end

--- Boxes that keep a walker off water and holes, except where a floor leads over them, and on the map.
---@param scene gmm.Scene
---@return number[][] boxes x0, y0, x1, y1, z0 and z1
function terrain.barriers(scene)
  local list, width, depth, top = {}, scene.size[1], scene.size[2], 0
  local function bar(x0, y0, x1, y1)
    local z = relief.at(scene, (x0 + x1) / 2, (y0 + y1) / 2)
    list[#list + 1] = { x0, y0, x1, y1, z, z + boxes.HEADROOM }
  end
  local function bar_around_floors(x, y)
    each_run(CUTS, CUTS, function(i, j)
      local across, along = x + (i + 0.5) / CUTS, y + (j + 0.5) / CUTS
      for _, floor in ipairs(footing.floors(scene, across, along, across, along)) do
        if floor[5] < relief.at(scene, across, along) + boxes.HEADROOM then
          return nil
        end
      end
      return true
    end, function(from, to, j)
      bar(x + from / CUTS, y + j / CUTS, x + to / CUTS, y + (j + 1) / CUTS)
    end)
  end
  each_run(width, depth, function(x, y)
    local index = x + y * width + 1
    top = math.max(top, scene.heights[index] or 0)
    if footing.is_firm(scene, index) then
      return nil
    elseif footing.floors(scene, x, y, x + 1, y + 1)[1] then
      return bar_around_floors(x, y)
    end
    return scene.heights[index] or 0
  end, function(from, to, y)
    bar(from, y, to, y + 1)
  end)
  for _, side in ipairs({
    { -1, 0, 0, depth },
    { width, 0, width + 1, depth },
    { 0, -1, width, 0 },
    { 0, depth, width, depth + 1 },
  }) do
    list[#list + 1] = { side[1], side[2], side[3], side[4], 0, top + 8 }
  end
  return list
end

return terrain
