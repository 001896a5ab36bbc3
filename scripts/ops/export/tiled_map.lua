--- A scene as an isometric Tiled map: the ground is a tile layer for each height, and the pieces are tile objects, back
--- to front.

local back_to_front = require("ops.export.tiled_order")
local check = require("engine.check")
local cliff_tiles = require("ops.export.cliff_tiles")
local common = require("ops.export.common")
local json = require("native.json")
local make_tileset = require("ops.export.tileset")
local native_web = require("native.web")
local pack = require("ops.pack")
local sight = require("ops.scene.sight")
local step = require("native.step")
local tiled_levels = require("ops.export.tiled_levels")

--- Over all tile layers. Past the first, they are compressed, which Phaser does not read.
local PLAIN_CELLS, MAX_CELLS = 1 << 20, 1 << 27
local LEVEL, LOWEST_LIFT, HIGHEST_LIFT = 1e-6, -2, 6
local SAMPLES = 6 -- up a piece, to find what hides it

---@class gmm.export.MapWriting
---@field scene gmm.Scene
---@field camera gmm.Camera
---@field nearer number tiles along x and along y that a tile of height makes up for on the screen
---@field seen_at fun(x: number, y: number, z: number): number
---@field tiles table<string, table> of the tileset, by sprite
---@field layers table[]
---@field objects integer how many there are
---@field compressed boolean

--- Where an object's bottom left corner goes, in Tiled's units: a tile's height for each cell along each axis.
---@param at number[]
---@param camera table
---@param raised integer pixels
---@return number x
---@return number y
local function object_position(at, camera, raised)
  local width, height = camera.tile[1], camera.tile[2]
  local across = common.round((at[1] - at[2] - 1) * width / 2) * height / width
  local down = common.round((at[1] + at[2] + 1) * height / 2 - at[3] * camera.rise) - raised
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
---@param levels gmm.export.Level[]
---@return gmm.Layout
local function used_sprites(scene, levels)
  local used = {}
  for _, look in pairs(scene:data().looks) do
    for _, name in ipairs(look.frames) do
      used[name] = true
    end
  end
  for _, level in ipairs(levels) do
    for _, cells in pairs(level.courses) do
      for _, look in ipairs(cells.looks) do
        used[look.name] = true
      end
    end
  end
  local set = scene.set:filter(function(name)
    return used[name] == true
  end)
  return pack(set, { max_size = 16384, method = "shelf", stamps = false, animations = false }):layout()
end

---@param job gmm.export.MapWriting
---@param layer table
---@param height? number it is moved up the screen by this
---@param given? table<string, any> its properties
---@return table layer
local function add_layer(job, layer, height, given)
  layer.id, layer.x, layer.y, layer.opacity, layer.visible = #job.layers + 1, 0, 0, 1, true
  layer.offsety = height and height > 0 and common.round(-height * job.camera.rise) or nil
  layer.properties, layer.locked = given and properties(given), given and given.scene == false or nil
  job.layers[layer.id] = layer
  return layer
end

---@param name string
---@return table
local function object_layer(name)
  return { name = name, type = "objectgroup", draworder = "index", objects = json.array({}) }
end

---@param job gmm.export.MapWriting
---@param name string
---@param cells gmm.export.Cells
---@return table
local function tile_layer(job, name, cells)
  local width, depth = table.unpack(job.scene.size)
  local layer, data, last = { name = name, type = "tilelayer", width = width, height = depth }, {}, 0
  for index = 1, job.compressed and 0 or width * depth do
    data[index] = 0
  end
  for i, index in ipairs(cells.indices) do
    local gid = job.tiles[cells.looks[i].frames[1]].id + 1
    if job.compressed then
      data[2 * i - 1], data[2 * i], last = ("\0"):rep(4 * (index - last - 1)), string.pack("<I4", gid), index
    else
      data[index] = gid
    end
  end
  layer.data = data
  if job.compressed then
    local bytes = step.constant(table.concat(data) .. ("\0"):rep(4 * (width * depth - last)))
    layer.encoding, layer.compression, layer.data = "base64", "gzip", native_web.base64(native_web.gzip(bytes)):read()
  end
  return layer
end

---@param job gmm.export.MapWriting
---@param look gmm.Look
---@param at number[]
---@return table
local function tile_object(job, look, at)
  local tile = job.tiles[look.frames[1]]
  local object = { gid = tile.id + 1, width = tile.imagewidth, height = tile.imageheight, rotation = 0, visible = true }
  object.x, object.y = object_position(at, job.camera, cliff_tiles.hang(look.meta, job.camera))
  return object
end

---@param job gmm.export.MapWriting
---@param layer table
---@param object table
local function add_object(job, layer, object)
  job.objects = job.objects + 1
  object.id = job.objects
  table.insert(layer.objects, object)
end

--- It is read as standing on the ground that shows at its foot. Where that is not so, it says its height.
---@param job gmm.export.MapWriting
---@param piece gmm.Piece
---@return table
local function piece_object(job, piece)
  local object, base, unit = tile_object(job, piece.look, piece.at), piece.ground, job.camera.tile[2]
  local lift = piece.at[3] - base
  if lift < LOWEST_LIFT or lift > HIGHEST_LIFT then
    base, lift = piece.at[3], 0
  end
  local seen = job.seen_at(object.x / unit, object.y / unit - 1, -lift)
  object.name, object.type = piece.name, piece.kind
  object.properties = properties({
    height = math.abs(seen - base) > LEVEL and base or nil,
    lift = lift ~= 0 and lift or nil,
    side = piece.side,
    cutaway = piece.cutaway,
    solid = piece.solid,
    overlap = piece.overlap,
    lit = piece.look.meta.lights and piece.lights[1] ~= nil,
  })
  return object
end

--- The level for a piece to follow, so that as much of it as can be is hidden where the relief hides it, and no more.
---@param job gmm.export.MapWriting
---@param levels gmm.export.Level[]
---@param item gmm.export.Standing
---@return integer place
local function best_place(job, levels, item)
  local min, max, gains = item.min, item.max, {}
  for up = 0, SAMPLES - 1 do
    local z, hidden = min[3] + (max[3] - min[3]) * (up + 0.1) / SAMPLES, false
    for share = 0.2, 0.9, 0.3 do
      local x, y = min[1] + (max[1] - min[1]) * share, max[2] - (max[2] - min[2]) * share
      local seen = job.seen_at(x, y, z)
      local place = tiled_levels.showing(levels, seen)
      gains[place], hidden = (gains[place] or 0) + (seen > z + 0.05 and -1 or 1), hidden or seen > z + 0.05
    end
    if up == 0 and not hidden then
      return #levels
    end
  end
  local best, most, sum = tiled_levels.showing(levels, item.piece.ground), 0, 0
  for place = best + 1, #levels do
    sum = sum + (gains[place] or 0)
    if sum >= most and (levels[place].top or place == #levels) then
      best, most = place, sum
    end
  end
  return best
end

--- The place of the level that each piece follows. None comes before one that it hides.
---@param job gmm.export.MapWriting
---@param levels gmm.export.Level[]
---@param ordered gmm.export.Standing[]
---@return table<gmm.export.Standing, integer>
local function places_among(job, levels, ordered)
  local places = {}
  for i = #ordered, 1, -1 do
    local item = ordered[i]
    local place = levels[2] and math.min(best_place(job, levels, item), places[item] or #levels) or 1
    places[item] = math.max(place, tiled_levels.showing(levels, item.piece.ground))
    for _, other in ipairs(item.behind) do
      if other.bottom > item.top and other.top < item.bottom then
        places[other] = math.min(places[other] or #levels, places[item])
      end
    end
  end
  return places
end

---@param job gmm.export.MapWriting
---@param flight gmm.export.Flight
---@return table
local function flight_object(job, flight)
  local unit, object = job.camera.tile[2], { name = "", type = flight.slope.kind, rotation = 0, visible = true }
  object.x, object.y = unit * flight.from[1], unit * flight.from[2]
  object.width, object.height = unit * flight.size[1], unit * flight.size[2]
  object.properties = properties({
    toward = flight.slope.toward,
    cliff = flight.cliff,
    foot = not flight.joined and flight.foot or nil,
    head = not flight.joined and flight.head or nil,
  })
  return object
end

--- A level's cliffs and slopes are only pictures: a scene makes its own from the heights and the rectangles.
---@param job gmm.export.MapWriting
---@param level gmm.export.Level
---@param suffix string
local function add_relief(job, level, suffix)
  local scene, height = job.scene, level.height
  for _, cells in pairs(level.courses) do
    add_layer(job, tile_layer(job, "cliffs" .. suffix, cells), height, { scene = false })
  end
  local pictures = level.slopes[1] and add_layer(job, object_layer("slope pictures" .. suffix), nil, { scene = false })
  for _, slope in ipairs(level.slopes) do
    local x, y = (slope.index - 1) % scene.size[1], (slope.index - 1) // scene.size[1]
    add_object(job, pictures, tile_object(job, slope.look, { x + 0.5, y + 0.5, slope.z }))
  end
  for kind, cells in pairs(level.grounds) do
    local given = scene.hilly and { height = height, cliff = kind ~= "" and kind or nil } or nil
    add_layer(job, tile_layer(job, "ground" .. suffix .. (kind ~= "" and " " .. kind or ""), cells), height, given)
  end
  local flights = level.flights[1] and add_layer(job, object_layer("slopes" .. suffix), height, { height = height })
  for _, flight in ipairs(level.flights) do
    add_object(job, flights, flight_object(job, flight))
  end
end

---@param scene gmm.Scene
---@param levels gmm.export.Level[]
---@return boolean
local function needs_compression(scene, levels)
  local layers, area = 0, scene.size[1] * scene.size[2]
  for _, level in ipairs(levels) do
    layers = layers + #check.keys(level.grounds)
    for _ in pairs(level.courses) do
      layers = layers + 1
    end
  end
  if layers * area > MAX_CELLS then
    local format = "the scene's heights need %d layers, and a map of this size holds %d; round them to the cliffs' step"
    check.fail(format, layers, MAX_CELLS // area)
  end
  return layers * area > PLAIN_CELLS
end

---@param job gmm.export.MapWriting
---@param levels gmm.export.Level[]
local function add_layers(job, levels)
  local ordered, standing, cutaway = back_to_front(job.scene.pieces, job.nearer), {}, object_layer("cutaway")
  local places = places_among(job, levels, ordered)
  standing[#levels] = object_layer("pieces")
  for _, item in ipairs(ordered) do
    local place = places[item]
    standing[place] = standing[place] or object_layer(("pieces %g"):format(levels[place].height))
    add_object(
      job,
      job.scene.ceiling and item.piece.cutaway and cutaway or standing[place],
      piece_object(job, item.piece)
    )
  end
  for place, level in ipairs(levels) do
    add_relief(job, level, place > 1 and (" %g"):format(level.height) or "")
    if standing[place] then
      add_layer(job, standing[place])
    end
  end
  add_layer(job, cutaway, nil, { scene = true }).visible = false
end

---@param scene gmm.Scene
---@param base string
---@return table<string, gmm.Content>
local function files(scene, base)
  scene:data()
  local levels, camera = tiled_levels.of(scene), scene.set.info.camera
  levels[1].grounds[""] = levels[1].grounds[""] or { indices = {}, looks = {} }
  local job = { scene = scene, camera = camera, nearer = camera.rise / camera.tile[2], tiles = {}, layers = {} }
  job.objects, job.compressed, job.seen_at = 0, needs_compression(scene, levels), sight(scene, job.nearer)
  local tileset, all = make_tileset(used_sprites(scene, levels), base)
  for _, tile in ipairs(tileset.tiles) do
    job.tiles[tile.properties[1].value] = tile
  end
  add_layers(job, levels)
  tileset.firstgid, tileset.type, tileset.version = 1, nil, nil -- embedded, as Phaser reads no other kind
  all[base .. ".tmj"] = json.encode({
    type = "map",
    version = "1.8",
    orientation = "isometric",
    renderorder = "right-down",
    infinite = false,
    width = scene.size[1],
    height = scene.size[2],
    tilewidth = camera.tile[1],
    tileheight = camera.tile[2],
    nextlayerid = #job.layers + 1,
    nextobjectid = job.objects + 1,
    properties = properties({ ceiling = scene.ceiling, title = scene.title }),
    tilesets = { tileset },
    layers = job.layers,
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
