--- A scene as an isometric Tiled map: the ground is a tile layer, and the pieces are tile objects, back to front.

local check = require("engine.check")
local common = require("ops.export.common")
local json = require("native.json")
local make_tileset = require("ops.export.tileset")
local pack = require("ops.pack")

--- Boxes that reach this far into each other, in tiles, still count as apart.
local SLACK = 0.1

---@class gmm.export.Standing
---@field piece gmm.Piece
---@field min number[]
---@field max number[]
---@field left number its extent across the screen
---@field right number
---@field depth number
---@field behind gmm.export.Standing[]
---@field seen? boolean

---@param a gmm.export.Standing
---@param b gmm.export.Standing
---@return boolean
local function is_behind(a, b)
  return a.max[1] <= b.min[1] + SLACK or a.max[2] <= b.min[2] + SLACK or a.max[3] <= b.min[3] + SLACK
end

---@param piece gmm.Piece
---@return gmm.export.Standing
local function standing(piece)
  local bounds, min, max = piece.look.meta.bounds, {}, {}
  for axis = 1, 3 do
    min[axis], max[axis] = piece.at[axis] + bounds.min[axis], piece.at[axis] + bounds.max[axis]
  end
  local depth = min[1] + max[1] + min[2] + max[2]
  return {
    piece = piece,
    min = min,
    max = max,
    left = min[1] - max[2],
    right = max[1] - min[2],
    depth = depth,
    behind = {},
  }
end

--- Tiled has no depth buffer, so each piece must come after all that it hides.
---@param pieces gmm.Piece[]
---@return gmm.Piece[]
local function back_to_front(pieces)
  local all, ordered = {}, {}
  for i, piece in ipairs(pieces) do
    all[i] = standing(piece)
  end
  table.sort(all, function(a, b)
    return a.left < b.left
  end)
  for i, a in ipairs(all) do
    for j = i + 1, #all do
      local b = all[j]
      if b.left >= a.right then
        break
      elseif is_behind(a, b) ~= is_behind(b, a) then
        table.insert(is_behind(a, b) and b.behind or a.behind, is_behind(a, b) and a or b)
      end
    end
  end
  table.sort(all, function(a, b)
    return a.depth < b.depth
  end)
  local function visit(item)
    if not item.seen then
      item.seen = true
      for _, other in ipairs(item.behind) do
        visit(other)
      end
      ordered[#ordered + 1] = item.piece
    end
  end
  for _, item in ipairs(all) do
    visit(item)
  end
  return ordered
end

--- Where an object's bottom left corner goes, in Tiled's units: a tile's height for each cell along each axis.
---@param at number[]
---@param camera table
---@return number x
---@return number y
local function object_position(at, camera)
  local width, height = camera.tile[1], camera.tile[2]
  local across = common.round((at[1] - at[2] - 1) * width / 2) * height / width
  local down = common.round((at[1] + at[2] + 1) * height / 2 - at[3] * camera.rise)
  return down + across, down - across
end

local PROPERTY_TYPES = { boolean = "bool", number = "float", string = "string" }

--- What `gmm.scene.read` needs to make the same scene again.
---@param values table<string, any>
---@return table[]?
local function properties(values)
  local list = {}
  for name, value in pairs(values) do
    table.insert(list, { name = name, type = PROPERTY_TYPES[type(value)], value = value })
  end
  return list[1] and list
end

---@param scene gmm.Scene
---@return gmm.Layout
local function used_sprites(scene)
  local used = {}
  for _, look in pairs(scene:data().looks) do
    for _, name in ipairs(look.frames) do
      used[name] = true
    end
  end
  local set = scene.set:filter(function(name)
    return used[name] == true
  end)
  return pack(set, { max_size = 16384, method = "shelf", stamps = false, animations = false }):layout()
end

---@param scene gmm.Scene
---@param base string
---@return table<string, gmm.Content>
local function files(scene, base)
  local tileset, all, ids = make_tileset(used_sprites(scene), base)
  local camera, width, depth, tiles = scene.set.info.camera, scene.size[1], scene.size[2], {}
  for _, tile in ipairs(tileset.tiles) do
    tiles[tile.id] = tile
  end
  local layers, ground = {}, {}
  for index = 1, width * depth do
    ground[index] = scene.tiles[index] and ids[scene.tiles[index].look.frames[1]] + 1 or 0
  end
  layers[1] = { name = "ground", type = "tilelayer", width = width, height = depth, data = ground }
  layers[2] = { name = "pieces", type = "objectgroup", draworder = "index", objects = json.array({}) }
  layers[3] = { name = "cutaway", type = "objectgroup", draworder = "index", objects = json.array({}) }
  for i, layer in ipairs(layers) do
    layer.id, layer.x, layer.y, layer.opacity, layer.visible = i, 0, 0, 1, layer.name ~= "cutaway"
  end
  layers[3].properties = properties({ scene = true })
  for i, piece in ipairs(back_to_front(scene.pieces)) do
    local tile = tiles[ids[piece.look.frames[1]]]
    local object = { id = i, name = piece.name, type = piece.kind, gid = tile.id + 1, rotation = 0, visible = true }
    object.width, object.height = tile.imagewidth, tile.imageheight
    object.x, object.y = object_position(piece.at, camera)
    object.properties = properties({
      lift = piece.at[3] ~= 0 and piece.at[3] or nil,
      side = piece.side,
      cutaway = piece.cutaway,
      solid = piece.solid,
      overlap = piece.overlap,
      lit = piece.look.meta.lights and piece.lights[1] ~= nil,
    })
    table.insert(layers[scene.ceiling and piece.cutaway and 3 or 2].objects, object)
  end
  tileset.firstgid, tileset.type, tileset.version = 1, nil, nil -- embedded, as Phaser reads no other kind
  all[base .. ".tmj"] = json.encode({
    type = "map",
    version = "1.8",
    orientation = "isometric",
    renderorder = "right-down",
    infinite = false,
    width = width,
    height = depth,
    tilewidth = camera.tile[1],
    tileheight = camera.tile[2],
    nextlayerid = #layers + 1,
    nextobjectid = #scene.pieces + 1,
    properties = properties({ ceiling = scene.ceiling, title = scene.title }),
    tilesets = { tileset },
    layers = layers,
  }, 3)
  return all
end

--- A bundle: NAME.tmj, and its tiles in NAME.tiles/.
---@param scene gmm.Scene
---@return gmm.Bundle
return function(scene)
  if type(scene) ~= "table" or not scene.pieces then
    check.fail("a Tiled map is made from a scene of gmm.scene.new")
  end
  return {
    files = function(_, base)
      return files(scene, base)
    end,
  }
end
