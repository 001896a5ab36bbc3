--- The sources of a Godot TileSet, and the pages that they share.
---
--- A saved map holds each cell's source (15 bits) and its coordinates in that source's texture, so both come from the
--- tile's id. Sources alone would collide within a few hundred tiles; the row adds 6 bits. Rows are one pixel high
--- and a tile spans many, unless two tiles share a source and the rows must grow to part them. A source's texture is
--- a window on a page, with a margin for the rows above its first tile, so Godot draws many sources in one call.

local common = require("ops.export.common")
local frames = require("ops.pack.frames")
local image = require("ops.image")
local make_pages = require("ops.pack.pages")
local native = require("native.pack")
local overlay = require("engine.overlay")
local tile_ids = require("ops.export.tile_ids")

local SOURCES, MAX_SIDE = 1 << 15, 16384

---@class gmm.export.GodotTile
---@field frames gmm.Frame[]
---@field durations? number[]
---@field row integer
---@field rows integer how many it spans
---@field left integer of the box round its frames, from the pivot
---@field top integer
---@field width integer
---@field height integer

---@class gmm.export.GodotSource
---@field [integer] gmm.export.GodotTile by rising row
---@field width integer of a cell
---@field height integer
---@field above integer the pixels over its first tile, which are on no page
---@field window gmm.Frame where the rest is

--- Godot centres a tile, so even sides keep it on whole pixels.
---@param value integer
---@return integer
local function even(value)
  return value + value % 2
end

---@param source gmm.export.GodotSource
local function measure(source)
  table.sort(source, function(a, b)
    return a.row < b.row
  end)
  for i, tile in ipairs(source) do
    source.width = math.max(source.width, even(tile.width))
    if source[i + 1] then
      source.height = math.max(source.height, even(math.ceil(tile.height / (source[i + 1].row - tile.row))))
    end
  end
  for _, tile in ipairs(source) do
    tile.rows = math.ceil(even(tile.height) / source.height)
  end
  source.above = source[1].row * source.height
end

---@param layout gmm.Layout
---@return table<integer, gmm.export.GodotSource>
local function gather(layout)
  local animations, later, firsts, sources = common.tile_animations(layout), {}, {}, {}
  for _, animation in pairs(animations) do
    for _, name in ipairs(animation.frames) do
      later[name] = not animations[name]
    end
  end
  for _, frame in ipairs(layout.frames) do
    firsts[#firsts + 1] = not later[frame.name] and frame or nil
  end
  for name, id in pairs(tile_ids.assign(firsts, "Godot")) do
    local animation = animations[name]
    local tile = { frames = {}, row = id // SOURCES, durations = animation and common.durations(animation) }
    for i, frame in ipairs(animation and animation.frames or { name }) do
      tile.frames[i] = layout.by_name[frame]
    end
    tile.left, tile.top, tile.width, tile.height = frames.common_box(tile.frames)
    sources[id % SOURCES] = sources[id % SOURCES] or { width = 1, height = 1 }
    table.insert(sources[id % SOURCES], tile)
  end
  return sources
end

--- A source's tiles from its first row down, with each animation's frames side by side.
---@param source gmm.export.GodotSource
---@param layer string
---@return gmm.Image
local function picture_of(source, layer)
  local items, columns, last = {}, 1, source[#source]
  for _, tile in ipairs(source) do
    for i, frame in ipairs(tile.frames) do
      local x, y = frames.from_pivot(frame)
      local picture = frame.layer_count > 1 and frame.image:layer(layer) or layer == "color" and frame.image or nil
      x, y = (i - 1) * source.width + x - tile.left, tile.row * source.height - source.above + y - tile.top
      items[#items + 1], columns = picture and { picture, x, y }, math.max(columns, i)
    end
  end
  local width, height = columns * source.width, (last.row + last.rows) * source.height - source.above
  if math.max(width, height) > MAX_SIDE then
    local format = "needs a texture of %dx%d in Godot, which takes %d a side%s"
    local advice = source[2] and ', since it shares a source with others; give it another id in "tile_ids"' or ""
    frames.refuse(last.frames[1], format, width, height, MAX_SIDE, advice)
  end
  return image.compose(image.new(width, height), items)
end

--- Each change of page in a map costs a draw call, so ground stays together, as an animation's frames do.
---@param source gmm.export.GodotSource
---@return boolean
local function has_ground(source)
  for _, tile in ipairs(source) do
    if tile.frames[1].meta.diamond or tile.frames[1].meta.cliff then
      return true
    end
  end
  return false
end

---@param layout gmm.Layout
---@return table<integer, gmm.export.GodotSource> sources by id
---@return gmm.Page[] pages with the layer "color", and perhaps "normal"
return function(layout)
  local sources, windows, ground, normals = gather(layout), {}, {}, layout:normal_layer()
  for id, source in pairs(sources) do
    measure(source)
    local picture = picture_of(source, layout.layers[1])
    picture = normals and native.with_normals(picture, picture_of(source, normals)) or picture
    source.window = frames.new(tostring(id), picture, {}, source[1].frames[1].origin, false)
    windows[#windows + 1], ground[#ground + 1] = source.window, has_ground(source) and source.window.name or nil
  end
  frames.measure(windows)
  local plain = { rotate = false, turn = 0, premultiply = false, power_of_two = false, align = 0 }
  local settings = overlay(layout.settings, plain)
  for _, window in ipairs(windows) do
    settings.max_width = math.min(math.max(settings.max_width, window.width + 2 * settings.extrude), MAX_SIDE)
    settings.max_height = math.min(math.max(settings.max_height, window.height + 2 * settings.extrude), MAX_SIDE)
  end
  local together = { ground = { frames = ground, fps = 0, loop = false } }
  return sources, make_pages(windows, together, { "color", normals and "normal" }, settings)
end
