--- A Tiled tileset of loose images. Older versions of Tiled cannot draw tiles from a packed page.

local cliff_tiles = require("ops.export.cliff_tiles")
local common = require("ops.export.common")
local frames = require("ops.pack.frames")
local grid_of = require("ops.pack.grid").of
local ground = require("ops.level.ground")
local json = require("native.json")
local path = require("engine.path")
local plan = require("ops.level.plan")
local tile_ids = require("ops.export.tile_ids")

local LEAST_PADDING = 4 -- in half tiles, unless the tileset is all diamonds

---@param animation gmm.Animation
---@param ids table<string, integer>
---@return table[]
local function steps_of(animation, ids)
  local steps = {}
  for i, duration in ipairs(common.durations(animation)) do
    steps[i] = { tileid = ids[animation.frames[i]], duration = common.round(duration) }
  end
  return steps
end

---@param terrains { name: string, color: integer[] }[]
---@return table[]
local function wang_colors(terrains)
  local colors = {}
  for i, terrain in ipairs(terrains) do
    local color = ("#%02x%02x%02x"):format(table.unpack(terrain.color))
    colors[i] = { name = terrain.name, color = color, probability = 1, tile = -1 }
  end
  return colors
end

--- Tiled lists a tile's sides and corners clockwise from its -y side.
---@param layout gmm.Layout
---@param ids table<string, integer>
---@return table?
local function corner_set(layout, ids)
  local terrains, places = ground.terrains_of(layout.frames)
  local colors, tiles = wang_colors(terrains), {}
  for _, frame in ipairs(layout.frames) do
    if frame.meta.corners and (frame.meta.frame or 0) == 0 then
      local at = {}
      for i, terrain in ipairs(frame.meta.corners) do
        at[i] = places[terrain.name]
      end
      table.insert(tiles, { tileid = ids[frame.name], wangid = { 0, at[2], 0, at[3], 0, at[4], 0, at[1] } })
      if at[1] == at[2] and at[2] == at[3] and at[3] == at[4] and colors[at[1]].tile < 0 then
        colors[at[1]].tile = ids[frame.name]
      end
    end
  end
  return colors[1] and { name = "terrains", type = "corner", tile = -1, colors = colors, wangtiles = json.array(tiles) }
end

---@param layout gmm.Layout
---@param ids table<string, integer>
---@return table?
local function edge_set(layout, ids)
  local kinds, places = cliff_tiles.kinds_of(layout.frames)
  local colors, tiles = wang_colors(kinds), {}
  for _, frame in ipairs(layout.frames) do
    local tile, wangid = frame.meta.cliff, {}
    for i, joined in ipairs(cliff_tiles.joins(tile) or {}) do
      wangid[2 * i - 1], wangid[2 * i] = joined and places[tile.kind] or 0, 0
    end
    if wangid[1] and tile.sides == 15 then -- it has no colour, so it can only stand for its kind
      colors[places[tile.kind]].tile = ids[frame.name]
    elseif wangid[1] then
      table.insert(tiles, { tileid = ids[frame.name], wangid = wangid })
    end
  end
  return colors[1] and { name = "cliffs", type = "edge", tile = -1, colors = colors, wangtiles = json.array(tiles) }
end

--- Tiled keeps an isometric tile's shapes on a map of one cell, in the bottom left corner of its image, and any
--- other tile's in the image's pixels.
---@param meta table<string, any>
---@param tileset table
---@param camera gmm.Camera
---@param height integer the image's
---@return table?
local function shapes_of(meta, tileset, camera, height)
  local grid, offset, objects = tileset.grid, tileset.tileoffset, {}
  local function vertex(point)
    local across, down = plan.project(camera, point)
    across, down = across - offset.x, down - offset.y + grid.height / 2
    local x, y = across + grid.width / 2, down + height - grid.height
    if grid.orientation == "isometric" then
      x, y = down + across * grid.height / grid.width, down - across * grid.height / grid.width
    end
    return { x = common.round(x * 100) / 100, y = common.round(y * 100) / 100 }
  end
  for _, kind in ipairs({ "collision", "occluder" }) do
    for _, polygon in ipairs(kind == "collision" and plan.collision(meta, camera) or plan.occluders(meta)) do
      local object = { id = #objects + 1, name = kind, type = kind, x = 0, y = 0, visible = true, polygon = {} }
      for i, point in ipairs(polygon) do
        object.polygon[i] = vertex(point)
      end
      table.insert(objects, object)
    end
  end
  return objects[1]
    and {
      type = "objectgroup",
      name = "",
      draworder = "index",
      opacity = 1,
      visible = true,
      x = 0,
      y = 0,
      objects = objects,
    }
end

--- A map stores the size of each tile object and stretches it to that, so padding grows in few, large steps.
---@param needed integer
---@param least integer
---@return integer
local function padding(needed, least)
  local size = math.max(least, 1)
  while size < needed do
    size = size * 2
  end
  return size
end

--- Tiled has one offset for a whole tileset and hangs each image from its bottom left corner, so isometric tiles
--- are padded until that corner is the same distance from every pivot. They have as much on their right, so that a
--- flip leaves the pivot in place.
---@param layout gmm.Layout
---@param base string
---@return table tileset
---@return table<string, gmm.Content> images by path
---@return table<string, integer> ids by sprite
return function(layout, base)
  local camera, side, bottom = grid_of(layout), 0, 0
  layout = cliff_tiles.hung(layout, camera)
  local ids, images, tiles = tile_ids.assign(layout.frames, "Tiled"), {}, {}
  local animations = common.tile_animations(layout)
  local tileset = { type = "tileset", version = "1.8", name = path.base(base), columns = 0, margin = 0, spacing = 0 }
  tileset.tiles, tileset.tilecount, tileset.tilewidth, tileset.tileheight = tiles, #layout.frames, 1, 1
  local wang_sets = { corner_set(layout, ids) }
  wang_sets[#wang_sets + 1] = edge_set(layout, ids)
  tileset.wangsets = wang_sets[1] and wang_sets
  local left, top, box_width, box_height = frames.common_box(layout.frames)
  if camera then
    local width, height = common.round(camera.tile[1]), common.round(camera.tile[2])
    local halves = 1
    for _, frame in ipairs(layout.frames) do
      halves = frame.meta.diamond and halves or LEAST_PADDING
    end
    side = padding(math.max(-left, left + box_width), halves * width // 2)
    bottom = padding(top + box_height, halves * height // 2)
    tileset.grid =
      { orientation = camera.right[2] == 0 and "orthogonal" or "isometric", width = width, height = height }
    tileset.tileoffset = { x = width // 2 - side, y = bottom - height // 2 }
    tileset.objectalignment = "bottomleft"
  end
  for i, frame in ipairs(layout.frames) do
    local x, y, width, height = frame.offset_x, frame.offset_y, frame.source_width, frame.source_height
    if camera then
      local from_x, from_y = frames.from_pivot(frame)
      local above = frame.pivot_y and math.floor(frame.pivot_y) or -from_y -- an animation's frames share one box
      x, y, width, height = side + from_x, above + from_y, 2 * side, above + bottom
    end
    local file = common.file_for(images, base .. ".tiles", frame, "png")
    images[file] = frame.image:crop(-x, -y, width, height)
    tiles[i] = {
      id = ids[frame.name],
      image = file:sub(#base - #path.base(base) + 1),
      imagewidth = width,
      imageheight = height,
      properties = { { name = "name", type = "string", value = frame.name } },
      animation = animations[frame.name] and steps_of(animations[frame.name], ids),
      objectgroup = camera and camera.tile[2] > 0 and shapes_of(frame.meta, tileset, camera, height) or nil,
    }
    if frame.sort_y then
      table.insert(tiles[i].properties, { name = "sort_y", type = "int", value = frame.sort_y })
    end
    local values = frame.meta.cliff and cliff_tiles.values(frame.meta.cliff)
    for _, field in ipairs(values and cliff_tiles.FIELDS or {}) do
      local property = { name = field[1], type = field[2] and "float" or "string", value = values[field[1]] }
      tiles[i].properties[#tiles[i].properties + 1] = property.value and property
    end
    tiles[i].probability = values and values.toward and 0
    tileset.tilewidth, tileset.tileheight = math.max(tileset.tilewidth, width), math.max(tileset.tileheight, height)
  end
  return tileset, images, ids
end
