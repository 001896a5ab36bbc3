--- A map painted in Tiled, as a scene.

local MAP = require("ops.scene.options").map
local Scene = require("ops.scene.placing")
local TiledSprites = require("ops.scene.tiled_sprites")
local check = require("engine.check")
local fill = require("ops.scene.tiled_fill")
local native_files = require("native.files")
local outputs = require("engine.outputs")
local overlay = require("engine.overlay")
local path = require("engine.path")
local plan = require("ops.level.plan")
local relief = require("ops.scene.relief")
local sprites = require("engine.set")
local step = require("native.step")
local tiled_file = require("ops.scene.tiled_file")

local ACROSS, DOWN, DIAGONAL, ID_BITS = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1
local FLIPS = { [ACROSS] = "x", [DOWN] = "y", [ACROSS | DOWN] = "xy" }
local MAP_PROPERTIES = { "ceiling", "title", "building", "storey" }
local MAX_GROUPS, WHITE = 32, 0xffffff

local within = tiled_file.within

--- A tile layer, one of its tiles, or an object, in tiles from the map's origin. A position is that of a cell's middle.
---@class gmm.scene.Item
---@field x number
---@field y number
---@field lift number
---@field height? number what it stands on; without one, the ground that shows there
---@field raised number the part of its lift that is its layer's
---@field origin string
---@field what string for errors
---@field tile? gmm.scene.MapTile
---@field layer? table whose cells are read again when they are wanted, as they may be millions
---@field tiles? table<integer, gmm.scene.MapTile> that layer's, by their numbers
---@field extent? number[] and the first and last cells that it fills: x, y, x, y
---@field cliff? string
---@field object? table
---@field route? number[][] a line's points, from x and y
---@field properties table<string, any>

--- What a layer passes on to all that is in it.
---@class gmm.scene.Inherited
---@field offset number[] pixels
---@field tint integer 0xrrggbb
---@field height? number
---@field cliff? string

---@class gmm.scene.Reading
---@field file string
---@field map table
---@field set gmm.Set
---@field camera gmm.Camera
---@field sprites gmm.scene.TiledSprites
---@field items gmm.scene.Item[]
---@field tiles gmm.scene.MapTile[] all that they show
---@field course? number the step of a cliff tile, if the map holds one
---@field seen_at? fun(x: number, y: number, z: number): number

---@param job gmm.scene.Reading
---@param part table
---@return string
local function origin_of(job, part)
  return ("%s:%d"):format(native_files.name(job.file), math.tointeger(part.line) or 1)
end

---@param job gmm.scene.Reading
---@param gid any
---@param holder { tilesets: table[], folder: string }
---@param layer gmm.scene.Inherited
---@return gmm.scene.MapTile
---@return number[] alignment
local function tile_of(job, gid, holder, layer)
  gid = math.tointeger(check.number(gid, "a tile's number", 0, (1 << 32) - 1)) or check.fail("%s is no tile", gid)
  local sprite, alignment = job.sprites:find(holder.tilesets, holder.folder, gid & ID_BITS)
  local _, meta = job.sprites.set:get(sprite)
  if gid & DIAGONAL ~= 0 or gid & DOWN ~= 0 and not meta.diamond then
    check.fail('"%s" is turned on its side or upside down, so it cannot be lit; use one of its own turns', sprite)
  end
  local tile =
    { name = job.sprites.animations[sprite] or sprite, flip = FLIPS[gid & (ACROSS | DOWN)], cliff = meta.cliff }
  tile.tint, job.tiles[#job.tiles + 1] = layer.tint ~= WHITE and layer.tint or nil, tile
  job.course = job.course or meta.cliff and (meta.cliff.depth or meta.cliff.rise)
  return tile, alignment
end

--- A layer that is moved up the screen is raised; any other offset moves it over the ground.
---@param job gmm.scene.Reading
---@param x number
---@param y number
---@param layer gmm.scene.Inherited
---@param origin string
---@return gmm.scene.Item
local function new_item(job, x, y, layer, origin)
  local offset = layer.offset
  local across, down = offset[1] / job.camera.tile[1], math.max(offset[2], 0) / job.camera.tile[2]
  local lift = math.max(-offset[2], 0) / job.camera.rise
  local item = { x = x + across + down, y = y - across + down, lift = lift, origin = origin, properties = {} }
  item.raised, item.height, item.cliff = lift, layer.height, layer.cliff
  return item
end

---@param part table a layer or an object
---@return number opacity
---@return integer tint
local function look_of(part)
  local hex = tostring(part.tintcolor or "#ffffff")
  local argb = hex:find("^#%x+$") and tonumber(#hex == 7 and "ff" .. hex:sub(2) or #hex == 9 and hex:sub(2) or "", 16)
    or check.fail('"%s" is not a tint', hex)
  return check.number(part.opacity or 1, "opacity", 0, 1) * (argb >> 24) / 255, argb & WHITE
end

--- Says what Tiled shows of a layer or an object that a scene cannot.
---@param job gmm.scene.Reading
---@param part table
---@param what string
local function warn_of_losses(job, part, what)
  local function warn(loss)
    step.within(origin_of(job, part), outputs.warn, ("%s %s"):format(what, loss))
  end
  if part.type == "imagelayer" and (part.image or "") ~= "" then
    return warn('is an image layer, which a scene leaves out; set its property "scene" to false')
  end
  if look_of(part) < 1 then
    warn("is partly clear, but a scene draws it solid")
  end
  if (part.mode or "normal") ~= "normal" then
    warn(("has the blend mode %s, but a scene draws it plainly"):format(part.mode))
  end
  if (part.parallaxx or 1) ~= 1 or (part.parallaxy or 1) ~= 1 then
    warn("has parallax, but in a scene it moves with the ground")
  end
end

---@param job gmm.scene.Reading
---@param object table
---@param layer gmm.scene.Inherited
local function read_object(job, object, layer)
  local holder, properties = { tilesets = job.map.tilesets, folder = path.folder(job.file) }, {}
  if object.template then
    local file = path.join(holder.folder, check.type(object.template, "a template", "string"))
    local template = tiled_file.read(file, "template")
    local base = check.type(template.object, "a template's object", "table")
    holder = object.gid and holder or { tilesets = { template.tileset }, folder = path.folder(file) }
    properties, object = tiled_file.properties(base), overlay(base, object)
  end
  if object.visible == false or look_of(object) == 0 then
    return
  end
  -- Objects count a tile's height for each cell. A tile hangs by the left corner of its cell's box.
  local unit = job.camera.tile[2]
  local x, y = check.number(object.x, "x") / unit - 0.5, check.number(object.y, "y") / unit - 0.5
  local item = new_item(job, x, object.gid and y - 1 or y, layer, origin_of(job, object))
  item.object, item.properties = object, overlay(properties, tiled_file.properties(object))
  item.what, item.route = ("object %s"):format(object.id), {}
  for i, point in ipairs(tiled_file.list(object, object.polygon and "polygon" or "polyline")) do
    item.route[i] = { check.number(point.x, "x") / unit, check.number(point.y, "y") / unit }
  end
  if object.gid then
    if (object.rotation or 0) ~= 0 then
      check.fail("it is rotated, so it cannot be lit; use one of its sprite's own turns")
    end
    warn_of_losses(job, object, item.what)
    local alignment
    item.tile, alignment = tile_of(job, object.gid, holder, layer)
    local across = -alignment[1] * check.number(object.width or 0, "width") / job.camera.tile[1]
    local down = alignment[2] * check.number(object.height or 0, "height") / unit
    item.x, item.y = item.x + across + down, item.y - across + down
    -- It shows where Tiled shows it, so what is raised stands that much nearer.
    local lift = check.number(item.properties.lift or 0, "lift")
    local nearer = lift * job.camera.rise / unit
    item.x, item.y, item.lift = item.x + nearer, item.y + nearer, item.lift + lift
    if type(item.properties.height) == "number" then
      local height = check.number(item.properties.height, "height", 0, 20)
      nearer = (height - (item.height or 0)) * job.camera.rise / unit
      item.x, item.y, item.height = item.x + nearer, item.y + nearer, height
    end
  end
  table.insert(job.items, item)
end

---@param job gmm.scene.Reading
---@param layer table
---@param inherited gmm.scene.Inherited
local function read_cells(job, layer, inherited)
  local holder = { tilesets = job.map.tilesets, folder = path.folder(job.file) }
  local item, known = new_item(job, 0, 0, inherited, origin_of(job, layer)), {}
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  tiled_file.each_cell(layer, job.map.infinite == true, function(gid, x, y)
    if not known[gid] then
      within(item.origin, ("at (%d, %d)"):format(x, y), function()
        known[gid] = tile_of(job, gid, holder, inherited)
      end)
    end
    left, right = x < left and x or left, x > right and x or right
    top, bottom = y < top and y or top, y > bottom and y or bottom
  end)
  item.what, item.layer, item.tiles, item.extent = "a tile", layer, known, { left, top, right, bottom }
  job.items[#job.items + 1] = left <= right and item or nil
end

--- A layer's `height` stands for its offset up the screen, and for that of the groups round it.
---@param layer table
---@param outer gmm.scene.Inherited
---@return gmm.scene.Inherited
local function inherit(layer, outer)
  local x, y = check.number(layer.offsetx or 0, "offsetx"), check.number(layer.offsety or 0, "offsety")
  local given, _, tint = tiled_file.properties(layer), look_of(layer)
  local own = { offset = { outer.offset[1] + x, outer.offset[2] + y }, tint = 0, height = outer.height }
  for shift = 0, 16, 8 do
    own.tint = own.tint | ((outer.tint >> shift & 255) * (tint >> shift & 255) + 127) // 255 << shift
  end
  if type(given.height) == "number" then
    own.height, own.offset[2] = check.number(given.height, "height", 0, relief.HIGHEST), math.max(own.offset[2], 0)
  end
  own.cliff = type(given.cliff) == "string" and given.cliff ~= "" and given.cliff or outer.cliff
  return own
end

---@param job gmm.scene.Reading
---@param group table
---@param outer gmm.scene.Inherited
---@param depth integer
local function read_layers(job, group, outer, depth)
  if depth > MAX_GROUPS then
    check.fail("its groups are nested over %d deep, which is the limit", MAX_GROUPS)
  end
  for _, layer in ipairs(tiled_file.list(group, "layers")) do
    local wanted, opacity = tiled_file.properties(layer).scene, look_of(layer)
    if wanted or wanted == nil and layer.visible ~= false and opacity > 0 then
      local what, drawn = ('the layer "%s"'):format(layer.name), #job.tiles
      local own = within(origin_of(job, layer), what, inherit, layer, outer)
      if layer.type == "tilelayer" then
        within(origin_of(job, layer), what, read_cells, job, layer, own)
      end
      for _, object in ipairs(tiled_file.list(layer, "objects")) do
        if object.visible ~= false then
          within(origin_of(job, object), ("object %s"):format(object.id), read_object, job, object, own)
        end
      end
      read_layers(job, layer, own, depth + 1)
      if #job.tiles > drawn or layer.type == "imagelayer" then
        warn_of_losses(job, layer, what)
      end
    end
  end
end

--- The set, with a copy of each tile that the map flips or tints.
---@param job gmm.scene.Reading
---@return gmm.Set
local function with_variants(job)
  local wanted, parts = {}, { job.set }
  for _, tile in ipairs(job.tiles) do
    if tile.flip or tile.tint then
      local animation = job.set.animations[tile.name]
      local key = (
        (tile.flip and " flipped " .. tile.flip or "") .. (tile.tint and (" tinted %06x"):format(tile.tint) or "")
      ):sub(2)
      wanted[key] = wanted[key] or { flip = tile.flip or "", tint = tile.tint, names = {} }
      for _, frame in ipairs(animation and animation.frames or { tile.name }) do
        wanted[key].names[frame] = true
      end
      tile.name = ("%s/%s"):format(key, tile.name)
    end
  end
  for key, variant in pairs(wanted) do
    local part = job.set:filter(function(name)
      return variant.names[name] == true
    end)
    part = variant.flip:find("x") and part:flip() or part
    parts[key] = part:map(function(image)
      image = variant.flip:find("y") and image:flip("y") or image
      return variant.tint and image:tint(variant.tint) or image
    end)
  end
  return next(wanted) and sprites.merge(parts) or job.set
end

--- An infinite map is as large as what is on it, and starts at its first tile.
---@param job gmm.scene.Reading
---@return integer[] size
local function fit(job)
  if not job.map.infinite then
    return { job.map.width, job.map.height }
  end
  local low, high = { math.huge, math.huge }, { -math.huge, -math.huge }
  for _, item in ipairs(job.items[1] and job.items or check.fail("the map is empty")) do
    local extent = item.extent or { 0, 0, 0, 0 }
    for axis, at in ipairs({ math.floor(item.x + 0.5), math.floor(item.y + 0.5) }) do
      low[axis], high[axis] = math.min(low[axis], at + extent[axis]), math.max(high[axis], at + extent[axis + 2])
    end
  end
  for _, item in ipairs(job.items) do
    item.x, item.y = item.x - low[1], item.y - low[2]
  end
  return { high[1] - low[1] + 1, high[2] - low[2] + 1 }
end

---@param job gmm.scene.Reading
---@param options? table
---@return gmm.Scene
local function read_map(job, options)
  local map, tile = job.map, job.camera.tile
  if map.orientation ~= "isometric" then
    check.fail("the map is %s, and a scene is read from an isometric one", map.orientation)
  elseif map.tilewidth ~= tile[1] or map.tileheight ~= tile[2] then
    local format = "its tiles are %sx%s pixels and the sprites' are %gx%g; Tiled will show them out of place"
    outputs.warn(format:format(map.tilewidth, map.tileheight, tile[1], tile[2]))
    tile = { check.number(map.tilewidth, "tilewidth", 1), check.number(map.tileheight, "tileheight", 1) }
    job.camera = overlay(job.camera, { tile = tile })
  end
  map.tilesets, job.sprites = tiled_file.list(map, "tilesets"), TiledSprites.new(job.set, tile)
  read_layers(job, map, { offset = { 0, 0 }, tint = WHITE }, 0)
  job.set = job.sprites.set
  local settings, properties = overlay(options, { size = fit(job) }), tiled_file.properties(map)
  for _, name in ipairs(MAP_PROPERTIES) do
    settings[name] = settings[name] or properties[name]
  end
  local scene = Scene.new(with_variants(job), settings)
  fill(job, scene)
  return scene
end

---@param set gmm.Set
---@param file string
---@param options? gmm.MapOptions
---@return gmm.Scene
return function(set, file, options)
  local job = {
    set = set,
    camera = plan.camera_of(set),
    file = check.type(file, "the map's file", "string"),
    items = {},
    tiles = {},
  }
  options = MAP:read(options)
  job.map = tiled_file.read(file, "map")
  return (step.within(origin_of(job, job.map), read_map, job, options))
end
