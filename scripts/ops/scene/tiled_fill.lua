--- Fills a scene with the items that were read from a Tiled map.

local LAMP = require("ops.light.custom.options").lamp
local TURNS = require("ops.scene.looks").TURNS
local check = require("engine.check")
local overlay = require("engine.overlay")
local relief = require("ops.scene.relief")
local sight = require("ops.scene.sight")
local tiled_file = require("ops.scene.tiled_file")
local tiled_ground = require("ops.scene.tiled_ground")

local within = tiled_file.within

--- The side of its tile that a thin piece, such as a wall, lies along.
---@param bounds gmm.Box
---@return gmm.Side?
local function side_of(bounds)
  for axis, name in ipairs({ "x", "y" }) do
    if bounds.min[axis] > 0 or bounds.max[axis] < 0 then
      return (bounds.min[axis] > 0 and "+" or "-") .. name
    end
  end
end

---@param scene gmm.Scene
---@param item gmm.scene.Item
---@param class string?
local function place_tile(scene, item, class)
  local given, name = item.properties, item.tile.name
  local meta = scene.looks:find(name, 0).meta
  if not meta.bounds then
    return -- a shadow sprite; the light casts its own
  end
  local options =
    { lift = item.lift, solid = given.solid, lit = given.lit, cutaway = given.cutaway, overlap = given.overlap }
  options.height = item.height
  local piece = scene:place(name, item.x + 0.5 - meta.footprint[1] / 2, item.y + 0.5 - meta.footprint[2] / 2, options)
  local side = given.side or side_of(meta.bounds)
  if class == "wall" or class == "hanging" or side and scene.ceiling and meta.marks and (class or "") == "" then
    check.member(TURNS, side or check.fail('it lies along no side of its tile; give it the property "side"'), "side")
    piece.kind, piece.side = class == "hanging" and "hanging" or "wall", side
    piece.solid = piece.kind == "wall" and piece.solid
    piece.cutaway = given.cutaway == true or given.cutaway == nil and scene:is_cut_away(piece.at, side)
  end
end

--- What objects that are not tiles do, by their class.
---@type table<string, fun(scene: gmm.Scene, item: gmm.scene.Item, name: string)>
local MARKERS = {
  light = function(scene, item, name)
    local given = item.properties
    local options = LAMP:pick(given)
    scene:light(name ~= "" and name or "lamp", item.x, item.y, (given.z or 1) + item.lift, options)
  end,
  door = function(scene, item, name)
    scene:door(item.x, item.y, name, { toward = item.properties.toward })
  end,
  start = function(scene, item)
    scene.start = scene:tile({ item.x, item.y }, "the start")
  end,
  walker = function(scene, item, name)
    local waypoints = {}
    for i, point in ipairs(item.route or {}) do
      waypoints[i] = { item.x + point[1], item.y + point[2] }
    end
    scene:walker(name, waypoints[1] and waypoints or { { item.x, item.y } }, { speed = item.properties.speed })
  end,
}

--- Moves an item that has no height toward the camera, on to the ground that shows where it is.
---@param job gmm.scene.Reading
---@param item gmm.scene.Item
local function land(job, item)
  local nearer, height = job.camera.rise / job.camera.tile[2], job.seen_at(item.x + 0.5, item.y + 0.5, 0)
  for _, point in ipairs(item.route or {}) do
    local further = nearer * (job.seen_at(item.x + point[1] + 0.5, item.y + point[2] + 0.5, 0) - height)
    point[1], point[2] = point[1] + further, point[2] + further
  end
  item.x, item.y, item.height = item.x + nearer * height, item.y + nearer * height, height
end

---@param job gmm.scene.Reading
---@param scene gmm.Scene
---@param item gmm.scene.Item
local function place(job, scene, item)
  local object = item.object or {}
  local class = object.class or object.type
  if scene.hilly and not item.height then
    land(job, item)
  end
  if item.tile then
    place_tile(scene, item, class)
  elseif MARKERS[class] then
    MARKERS[class](scene, item, object.name or "")
  end
end

--- Lays the ground of a tile layer, and lists its other tiles as items.
---@param job gmm.scene.Reading
---@param scene gmm.Scene
---@param layer gmm.scene.Item
---@param others gmm.scene.Item[]
local function lay_cells(job, scene, layer, others)
  local across, down, grounds = math.tointeger(layer.x), math.tointeger(layer.y), {}
  for _, tile in pairs(layer.tiles) do
    local in_cell = across and down and layer.lift == 0
    if tile.cliff and not in_cell then
      check.fail('"%s" is a cliff\'s, so its layer must be moved only up the screen', tile.name)
    end
    grounds[tile] = tile.cliff or in_cell and tiled_ground.fills(scene.looks:find(tile.name, 0).meta)
  end
  local lay, height, tiles = tiled_ground.lay, layer.height or 0, assert(layer.tiles)
  tiled_file.each_cell(layer.layer, job.map.infinite == true, function(gid, x, y)
    local tile = tiles[gid]
    if grounds[tile] then
      lay(scene, tile, x + across, y + down, height, layer.cliff)
    else
      others[#others + 1] = overlay(layer, { x = layer.x + x, y = layer.y + y, tile = tile })
    end
  end)
end

--- The ground comes first, then its slopes, and then all that stands on them.
---@param job gmm.scene.Reading
---@param scene gmm.Scene
return function(job, scene)
  local others, slopes, unit = {}, {}, job.camera.tile[2]
  for _, item in ipairs(job.items) do
    if job.course and item.raised > 0 then
      local height = (item.height or 0) + tiled_ground.snapped(item.raised, job.course, job.camera.rise)
      item.height, item.lift =
        within(item.origin, item.what, check.number, height, "its height", 0, relief.HIGHEST), item.lift - item.raised
    end
    local object = not item.tile and item.object or {}
    local class = object.class or object.type
    if item.layer then
      within(item.origin, item.what, lay_cells, job, scene, item, others)
    else
      table.insert((class == "ramp" or class == "stairs") and slopes or others, item)
    end
  end
  for _, item in ipairs(slopes) do
    within(item.origin, item.what, function()
      local object = item.object
      local size =
        { check.number(object.width or 0, "width") / unit, check.number(object.height or 0, "height") / unit }
      local given = overlay({ cliff = item.cliff }, item.properties)
      tiled_ground.slope(scene, object.class or object.type, { item.x, item.y }, size, given)
    end)
  end
  job.seen_at, scene.derived = sight(scene, job.camera.rise / unit), {}
  for _, item in ipairs(others) do
    within(item.origin, item.what, place, job, scene, item)
  end
end
