--- A Tiled tileset of loose images. Older versions of Tiled cannot draw tiles from a packed page.

local check = require("gmm.check")
local common = require("gmm.export.common")
local frames = require("gmm.pack.frames")
local path = require("gmm.path")
local text = require("gmm.native.text")

--- A map has 28 bits for the ids of all its tilesets, so this leaves room for a few.
local ID_LIMIT = 1 << 26

--- An id comes from the name alone, so maps stay right when other tiles come and go.
---@param list gmm.Frame[]
---@return table<string, integer>
local function ids_of(list)
  local ids, holders = {}, {}
  for _, frame in ipairs(list) do
    local id = frame.meta.tile_id or tonumber(text.hash(frame.name):sub(1, 8), 16) % ID_LIMIT
    if holders[check.integer(id, "tile_id", 0, ID_LIMIT - 1)] then
      frames.refuse(frame, 'has the same tile id as "%s"; rename the newer one, or give it a tile_id', holders[id])
    end
    ids[frame.name], holders[id] = id, frame.name
  end
  return ids
end

--- Tiles that are only numbered, such as "grass_1", are variants more often than frames, so they stay still.
---@param layout gmm.Layout
---@param ids table<string, integer>
---@return table<string, table[]> by first frame
local function tile_animations(layout, ids)
  local animations = {}
  for _, animation in pairs(layout.animations) do
    if not animation.guessed then
      local steps = {}
      for i, duration in ipairs(common.durations(animation)) do
        steps[i] = { tileid = ids[animation.frames[i]], duration = common.round(duration) }
      end
      animations[animation.frames[1]] = steps
    end
  end
  return animations
end

--- Tiled has one offset for a whole tileset and hangs each image from its bottom left corner, so isometric tiles
--- are padded until that corner is the same distance from every pivot.
---@param layout gmm.Layout
---@param base string
---@return table tileset
---@return table<string, gmm.Content> images by path
---@return table<string, integer> ids by sprite
return function(layout, base)
  local ids, images, tiles = ids_of(layout.frames), {}, {}
  local animations = tile_animations(layout, ids)
  local tileset = { type = "tileset", version = "1.8", name = path.base(base), columns = 0, margin = 0, spacing = 0 }
  tileset.tiles, tileset.tilecount, tileset.tilewidth, tileset.tileheight = tiles, #layout.frames, 1, 1
  local left, top, _, box_height = frames.common_box(layout.frames)
  local camera, bottom = layout.info.camera, top + box_height
  if camera then
    local width, height = common.round(camera.tile[1] * layout.scale), common.round(camera.tile[2] * layout.scale)
    tileset.grid = { orientation = "isometric", width = width, height = height }
    tileset.tileoffset = { x = width // 2 + left, y = bottom - height // 2 }
    tileset.objectalignment = "bottomleft"
  end
  for i, frame in ipairs(layout.frames) do
    local x, y, width, height = frame.offset_x, frame.offset_y, frame.source_width, frame.source_height
    if camera then
      local from_x, from_y = frames.from_pivot(frame)
      x, y, width, height = from_x - left, 0, from_x - left + frame.width, bottom - from_y
    end
    local file = common.file_for(base .. ".tiles", frame, "png")
    images[file] = frame.image:crop(-x, -y, width, height)
    tiles[i] = {
      id = ids[frame.name],
      image = file:sub(#base - #path.base(base) + 1),
      imagewidth = width,
      imageheight = height,
      properties = { { name = "name", type = "string", value = frame.name } },
      animation = animations[frame.name],
    }
    tileset.tilewidth, tileset.tileheight = math.max(tileset.tilewidth, width), math.max(tileset.tileheight, height)
  end
  return tileset, images, ids
end
