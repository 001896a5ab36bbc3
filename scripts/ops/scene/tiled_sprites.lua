--- Which sprite each tile of a Tiled map shows.

local check = require("engine.check")
local cliffs = require("ops.level.cliffs")
local files = require("engine.files")
local path = require("engine.path")
local tile_ids = require("ops.export.tile_ids")
local tiled_drawn = require("ops.scene.tiled_drawn")
local tiled_file = require("ops.scene.tiled_file")

--- Where a tile object's position is in its picture, in shares of that from the bottom left corner.
local ALIGNMENTS = {
  unspecified = { 0.5, 0 }, -- on an isometric map
  bottomleft = { 0, 0 },
  bottom = { 0.5, 0 },
  bottomright = { 1, 0 },
  left = { 0, 0.5 },
  center = { 0.5, 0.5 },
  right = { 1, 0.5 },
  topleft = { 0, 1 },
  top = { 0.5, 1 },
  topright = { 1, 1 },
}

---@class gmm.scene.TiledSprites
---@field set gmm.Set with the drawn tiles that have been found
---@field given gmm.Set without them
---@field cell number[] the size of the map's cells
---@field animations table<string, string> by their first frames
---@field boxes? { set: gmm.Set, add: function } what drawn tiles are painted on
---@field settled? table<integer, string> by the ids of a tileset of the whole set
---@field by_id table<integer, string|false> false where two names have one id
---@field pinned? table<integer, string> by meta.tile_id
---@field tilesets table<table, gmm.scene.Tileset> those that were read, by the map's entry
local TiledSprites = {}
TiledSprites.__index = TiledSprites

---@param set gmm.Set
---@param cell number[]
---@return gmm.scene.TiledSprites
function TiledSprites.new(set, cell)
  local by_id, animations = {}, {}
  for name, animation in pairs(set.animations) do
    animations[animation.frames[1]] = name
  end
  for _, name in ipairs(set.names) do
    local id = tile_ids.of(name)
    by_id[id] = by_id[id] == nil and name
  end
  local finder = { set = set, given = set, cell = cell, by_id = by_id, animations = animations, tilesets = {} }
  return setmetatable(finder, TiledSprites)
end

--- Runs every model, so it is left until a name has not served.
---@param self gmm.scene.TiledSprites
---@param id integer
---@return string?
local function pinned(self, id)
  if not self.pinned then
    self.pinned = {}
    for _, name in ipairs(self.set.names) do
      self.pinned[select(2, self.set:get(name)).tile_id or -1] = name
    end
  end
  return self.pinned[id]
end

--- For an id that two names have, or that one of them was given instead.
---@param self gmm.scene.TiledSprites
---@param id integer
---@return string?
local function settled(self, id)
  if not self.settled then
    self.settled = {}
    for name, own in pairs(tile_ids.of_all(self.given.names)) do
      self.settled[own] = name
    end
  end
  return self.settled[id]
end

---@param entry table the map's
---@param file string?
---@param folder string the map's
---@return gmm.scene.Tileset
local function read_tileset(entry, file, folder)
  local content = file and (files.exists(file) and tiled_file.read(file, "tileset") or {}) or entry
  local tileset = { content = content, folder = file and path.folder(file) or folder, tiles = {}, drawn = {} }
  tileset.alignment = next(content)
    and check.member(ALIGNMENTS, content.objectalignment or "unspecified", "object alignment")
  for _, tile in ipairs(tiled_file.list(content, "tiles")) do
    tileset.tiles[tile.id or -1] = tile
  end
  return tileset
end

--- The sprite that a tileset's entry names: by its property "name", or else by the end of its image's path.
---@param set gmm.Set
---@param tile table
---@return string?
local function listed(set, tile)
  local called = tiled_file.properties(tile).name
  local name = called or type(tile.image) == "string" and path.without_ending(tile.image) or nil
  while name and not called and not set:has(name) do
    name = name:match("/(.*)")
  end
  return set:has(name or "") and name or nil
end

--- What stands for a tile that names none of the sprites.
---@param self gmm.scene.TiledSprites
---@param tileset gmm.scene.Tileset
---@param id integer
---@param source string what the map calls the tileset
---@return string
local function stand_in(self, tileset, id, source)
  local tile = tileset.tiles[id] or {}
  local called = tiled_file.properties(tile).name
  local has_picture = type(tile.image) == "string" and files.exists(path.join(tileset.folder, tile.image))
  if tileset.content.image or has_picture and not called then
    self.set = self.set ~= self.given and self.set or cliffs.copy(self.set)
    tileset.drawn[id] = tileset.drawn[id]
      or tiled_drawn.terrain(self.set, tileset, id)
      or tiled_drawn.add(self, tileset, id)
    return tileset.drawn[id]
  elseif not next(tileset.content) and path.ending(source) ~= "tsj" then
    check.fail("%s: no such file", path.join(tileset.folder, path.base(source)))
  end
  called = called or tile.image
  return check.fail(
    'tile %d%s of %s is none of these sprites. If it was renamed, add "tile_ids": { "NEW": "OLD" } to the edits file',
    id,
    called and (' ("%s")'):format(called) or "",
    source
  )
end

--- A .tsj is usually an output of this very build, and absent from a fresh clone, so its ids are worked out from the
--- names first. Any other tileset is read first.
---@param tilesets table[]
---@param folder string of the file that lists them
---@param gid integer without its flags
---@return string
---@return number[] alignment
function TiledSprites:find(tilesets, folder, gid)
  local tileset
  for _, other in ipairs(tilesets) do
    local first = check.integer(other.firstgid, "firstgid", 1, 1 << 28)
    tileset = first <= gid and (not tileset or first > tileset.firstgid) and other or tileset
  end
  tileset = tileset or check.fail("tile %d is in none of the map's tilesets", gid)
  local id = gid - tileset.firstgid
  local file = tileset.source and path.join(folder, check.type(tileset.source, "a tileset's source", "string"))
  local name = file and path.ending(file) == "tsj" and (self.by_id[id] or pinned(self, id))
  if not name then
    self.tilesets[tileset] = self.tilesets[tileset] or read_tileset(tileset, file, folder)
    local read = self.tilesets[tileset]
    name = listed(self.given, read.tiles[id] or {})
      or self.by_id[id]
      or pinned(self, id)
      or settled(self, id)
      or stand_in(self, read, id, tostring(tileset.source or tileset.name or "its tileset"))
  end
  return name, self.tilesets[tileset] and self.tilesets[tileset].alignment or ALIGNMENTS.bottomleft
end

return TiledSprites
