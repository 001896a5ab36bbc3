--- The gallery's calls. A tile is an item of the catalog, or one clip of an output that is a set: a clip is an
--- animation, or a sprite that is in none.

local catalog = require("engine.catalog")
local check = require("engine.check")
local controls = require("jobs.studio.controls")
local json = require("native.json")
local outputs = require("engine.outputs")
local path = require("engine.path")
local sprites = require("engine.set")
local step = require("native.step")
local waiting = require("engine.waiting")

---@class gmm.Tile
---@field kind string
---@field name string
---@field clip? string

---@class gmm.Look.Request: gmm.Tile
---@field first? integer the first frame wanted, from 0
---@field count? integer
---@field layer? string also "lit" for a scene, and "source" or "matte" where they are offered
---@field draft? boolean a quick picture will do, if the real one is slow
---@field time? number for a scene
---@field weather? string

---@class gmm.studio.gallery
local gallery = {}

local TITLES =
  { model = "Models", scene = "Scenes", shader = "Shaders", effect = "Effects", key = "Keyed", step = "Steps" }
local SHOWN_ELSEWHERE = { render = true, look = true, rig = true }

--- Items that came of making a sprite. A fresh run could not find them by name, so they get no tile.
local incidental = {} ---@type table<gmm.CatalogItem, boolean>

---@param value any
---@return gmm.Set?
local function set_of(value)
  local set = sprites.held_by(value)
  return set and not rawget(value, "tiles") and set or nil
end

---@param set gmm.Set
---@return string[] clips in the order of their first sprites
local function clips_of(set)
  local starting, moving, clips = {}, {}, json.array({})
  for name, animation in pairs(set.animations) do
    starting[animation.frames[1]] = starting[animation.frames[1]] or {}
    table.insert(starting[animation.frames[1]], name)
    for _, frame in ipairs(animation.frames) do
      moving[frame] = true
    end
  end
  for _, name in ipairs(set.names) do
    local sliver = name:find("%.shade%d*$") or name:find("%.shadow%d+$") -- a dress has hundreds
    clips[#clips + 1] = not (moving[name] or set.animations[name] or sliver) and name or nil
    for _, animation in ipairs(starting[name] or {}) do
      clips[#clips + 1] = animation
    end
  end
  return clips
end

---@param item gmm.CatalogItem
---@return string? title of its group
local function group_of(item)
  if item.kind ~= "output" then
    return not SHOWN_ELSEWHERE[item.kind] and not incidental[item] and (TITLES[item.kind] or item.kind) or nil
  elseif waiting.among(item.value) then
    return "Waiting"
  elseif step.is_handle(item.value) then
    return step.is_image(item.value) and "Pictures" or "Files"
  end
  return type(item.value) == "function" and outputs.encoders[path.ending(item.name)] and "Pictures" or "Files"
end

--- The tiles, in groups. `effort` is how many pieces of the pipeline's put-off work to do first, so that the page can
--- spread that work over many calls; `more` says that there is more, and `troubled` that an error may hide tiles.
---@param args { effort?: integer, only_if_whole?: boolean }
---@return table
function gallery.list(args)
  local work = catalog.work(check.integer(args.effort or 0, "effort", 0, 1 << 30))
  if args.only_if_whole and work.more then
    return { more = true }
  end
  local groups, by_title = json.array({}), {}
  for _, item in ipairs(catalog.list()) do
    local set = item.kind == "output" and set_of(item.value)
    set = set and sprites.is_named(set) and set
    local title = not set and group_of(item)
    if set then
      local clips, frames = clips_of(set), json.array({})
      for i, clip in ipairs(clips) do
        frames[i] = set.animations[clip] and #set.animations[clip].frames or 1
      end
      table.insert(groups, { title = item.name, kind = item.kind, clips = clips, frames = frames })
    elseif title then
      if not by_title[title] then
        by_title[title] = { title = title, kind = item.kind, names = {} }
        table.insert(groups, by_title[title])
      end
      table.insert(by_title[title].names, item.name)
    end
  end
  local own, materials = controls.loose()
  return {
    groups = groups,
    parameters = own,
    materials = materials,
    renamed = controls.renamed(),
    more = work.more,
    troubled = work.problems[1] ~= nil,
  }
end

--- The frames that a tile stands for.
---@class gmm.Reel
---@field count integer
---@field get? fun(index: integer): gmm.Image, table?, string?
---@field animation? gmm.Animation
---@field clip? string
---@field set? gmm.Set
---@field waiting? boolean for a paid call or an approval

--- The page keeps its weather from scene to scene, and the next may not have it.
---@param scene gmm.Scene
---@param wanted? string
---@return string
---@return string[] all
local function weather_of(scene, wanted)
  local names = require("ops.light.custom.climate").weathers(scene)
  for _, name in ipairs(names) do
    if name == wanted then
      return name, names
    end
  end
  return names[1], names
end

---@param item gmm.CatalogItem
---@param request gmm.Look.Request
---@return gmm.Reel
local function reel_of(item, request)
  local value = catalog.value(item)
  local set = set_of(value)
  if waiting.among(value) then
    return { count = 0, waiting = true }
  elseif set and set.names[1] then
    local clip = request.clip or clips_of(set)[1]
    local animation = set.animations[clip]
    local names = animation and animation.frames or { clip }
    local function get(index)
      local image, meta = waiting.attempt(set.get, set, names[index])
      return image, meta, names[index]
    end
    if waiting.is(get(1)) then
      return { count = 0, waiting = true }
    end
    return { count = #names, get = get, animation = animation, clip = clip, set = set }
  elseif item.kind == "scene" then
    local lit = (request.layer or "lit") == "lit"
    value = lit
        and require("ops.light").preview(value, { time = request.time, weather = weather_of(value, request.weather) })
      or value:gbuffer()
  end
  if not step.is_image(value) then
    return { count = 0 }
  end
  return {
    count = 1,
    get = function()
      return value
    end,
  }
end

--- Calls fn on a tile, and keeps the items that its sprites add out of the list.
---@param tile gmm.Tile
---@param fn fun(item: gmm.CatalogItem, reel: gmm.Reel): any
---@return any
local function incidentally(tile, fn)
  local item = catalog.find(tile.kind, tile.name)
  catalog.value(item)
  local before = #catalog.list()
  local result = fn(item, reel_of(item, tile --[[@as gmm.Look.Request]]))
  local items = catalog.list()
  for i = before + 1, #items do
    incidental[items[i]] = true
  end
  return result
end

--- First frames, no larger than `size`. One that fails has an error in place of its picture.
---@param args { tiles: gmm.Tile[], size: integer }
---@return table
function gallery.thumbnails(args)
  local size, pictures = check.integer(args.size, "size", 8, 1024), json.array({})
  for i, tile in ipairs(check.list(args.tiles, "the tiles", 0, 1000)) do
    local ok, picture = xpcall(function()
      return incidentally(tile, function(_, reel)
        local image = reel.get and reel.get(1)
        if image then
          step.start(image)
        end
        return image or { waiting = reel.waiting }
      end)
    end, step.locate)
    pictures[i] = ok and picture or { error = picture }
  end
  for i, image in ipairs(pictures) do
    pcall(function() -- the image's own error goes with it
      local scale = step.is_handle(image) and size / math.max(image.width, image.height) or 1
      if scale < 1 then
        local width, height = math.ceil(image.width * scale - 0.01), math.ceil(image.height * scale - 0.01)
        pictures[i] = image:layer(image.layers[1]):resize({ width = width, height = height })
      end
    end)
  end
  return { pictures = pictures }
end

--- What the tile can be shown as, the usual first.
---@param item gmm.CatalogItem
---@param image gmm.Image
---@return string[]
local function layers_of(item, image)
  local scene = item.kind == "scene"
  local layers = { table.unpack(scene and item.value:gbuffer().layers or image.layers) }
  if scene then
    table.insert(layers, 1, "lit")
  end
  layers[#layers + 1] = item.kind == "key" and "matte" or nil
  layers[#layers + 1] = item.source and "source" or nil
  return layers
end

---@param item gmm.CatalogItem
---@param layer string?
---@param image gmm.Image
---@param name string? the sprite's
---@return gmm.Image
local function show(item, layer, image, name)
  local source = item.source --[[@as any]]
  if layer == "matte" and item.kind == "key" then
    return (require("ops.key").matte(image))
  elseif layer == "source" and source then
    return sprites.is_set(source) and source:get(name) or source
  end
  for _, own in ipairs(layer and image.layers or {}) do
    if own == layer then
      return (image:layer(own))
    end
  end
  return image
end

--- Some frames of a tile. With the first frame comes all else that the page shows of it.
---@param request gmm.Look.Request
---@return table
function gallery.look(request)
  return incidentally(request, function(item, reel)
    local first = check.integer(request.first or 0, "first", 0, 1 << 24) % math.max(reel.count, 1)
    local reply = { origin = item.origin, count = reel.count, first = first, frames = json.array({}) }
    reply.clip, reply.waiting = reel.clip, reel.waiting
    if item.kind == "scene" then
      reply.weather, reply.weathers = weather_of(catalog.value(item), request.weather)
    end
    local function get(index)
      local image, meta, name = reel.get(index)
      local draft = request.draft and catalog.drafts[image]
      reply.draft = draft and true
      return draft and draft() or image, meta, name
    end
    for index = first + 1, math.min(first + check.integer(request.count or 1, "count", 1, 64), reel.count) do
      local image, _, name = get(index)
      table.insert(reply.frames, show(item, request.layer, waiting.need(image), name))
    end
    for _, frame in ipairs(reply.frames) do
      step.start(frame)
    end
    for _, frame in ipairs(reply.frames) do
      step.hash(frame) -- so that its error comes with its lines
    end
    local image, meta
    if reel.get then
      image, meta = get(first + 1)
      reply.layers, reply.origin = layers_of(item, image), meta and meta.origin or item.origin
    end
    reply.groups, reply.animation = controls.of(item, image, meta or {}), reel.animation
    reply.clips = reel.set and item.kind ~= "output" and clips_of(reel.set) or nil
    return reply
  end)
end

--- As `look`, to try an edit. One that only takes the tile away has broken nothing.
---@param request gmm.Look.Request
---@return table
function gallery.try(request)
  local problems = catalog.discover(function()
    return catalog.peek(request.kind, request.name)
  end)
  local item = catalog.peek(request.kind, request.name)
  if not item and problems[1] then
    error(problems[1], 0)
  end
  local set = item and request.clip and set_of(catalog.value(item))
  local gone = not item or set and not (set.animations[request.clip] or set.entries[request.clip])
  return gone and {} or gallery.look(request)
end

return gallery
