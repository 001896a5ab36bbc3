--- Which sprite each tile of a Tiled map shows.

local check = require("engine.check")
local files = require("engine.files")
local path = require("engine.path")
local tile_ids = require("ops.export.tile_ids")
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
---@field set gmm.Set
---@field by_id table<integer, string|false> false where two names have one id
---@field pinned? table<integer, string> by meta.tile_id
---@field listed table<table, table<integer, table>> each tileset's tiles by id
---@field alignments table<table, number[]> of the tilesets that were read
local TiledSprites = {}
TiledSprites.__index = TiledSprites

---@param set gmm.Set
---@return gmm.scene.TiledSprites
function TiledSprites.new(set)
  local by_id = {}
  for _, name in ipairs(set.names) do
    local id = tile_ids.of(name)
    by_id[id] = by_id[id] == nil and name
  end
  return setmetatable({ set = set, by_id = by_id, listed = {}, alignments = {} }, TiledSprites)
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

--- The sprite that a tileset's entry names: by its property "name", or else by the end of its image's path.
---@param self gmm.scene.TiledSprites
---@param tileset table
---@param file string?
---@param id integer
---@return string? sprite
---@return string? called what the tileset calls it
local function listed(self, tileset, file, id)
  if not self.listed[tileset] then
    self.listed[tileset] = {}
    local content = file and (files.exists(file) and tiled_file.read(file, "tileset") or {}) or tileset
    self.alignments[tileset] = next(content)
      and check.member(ALIGNMENTS, content.objectalignment or "unspecified", "object alignment")
    for _, tile in ipairs(tiled_file.list(content, "tiles")) do
      self.listed[tileset][tile.id or -1] = tile
    end
  end
  local tile = self.listed[tileset][id] or {}
  local called = tiled_file.properties(tile).name
  local name = called or type(tile.image) == "string" and path.without_ending(tile.image) or nil
  while name and not called and not self.set:has(name) do
    name = name:match("/(.*)")
  end
  return self.set:has(name or "") and name or nil, called or tile.image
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
  local name, called = file and path.ending(file) == "tsj" and (self.by_id[id] or pinned(self, id)), nil
  if not name then
    name, called = listed(self, tileset, file, id)
  end
  name = name
    or self.by_id[id]
    or pinned(self, id)
    or check.fail(
      'tile %d%s of %s is none of these sprites. If it was renamed, add "tile_ids": { "NEW": "OLD" } to the edits file',
      id,
      called and (' ("%s")'):format(called) or "",
      tileset.source or tileset.name or "its tileset"
    )
  return name, self.alignments[tileset] or ALIGNMENTS.bottomleft
end

return TiledSprites
