--- Puts the cels of an Aseprite frame together.

local BLEND_MODES = require("ops.image.options").MODES
local check = require("engine.check")
local media = require("native.media")
local native = require("native.image")

local GROUPS_BLEND_AS_ONE, MAX_SIDE, CLEAR = 2, 16384, "\0\0\0\0"

---@param file gmm.AseFile
---@param pixels gmm.AsePixels
---@param unit integer bytes in each
---@return string
local function unpacked(file, pixels, unit)
  local size = pixels.width * pixels.height * unit
  if pixels.width > MAX_SIDE or size > 1 << 30 then
    check.fail("%s: a cel is %dx%d; the limit is %d pixels a side", file.name, pixels.width, pixels.height, MAX_SIDE)
  end
  local data = pixels.packed and (media.inflate(pixels.data, size) or "") or pixels.data:sub(1, size)
  if #data ~= size then
    check.fail("%s: damaged Aseprite file: a cel cannot be unpacked", file.name)
  end
  return data
end

---@param file gmm.AseFile
---@param frame gmm.AseFrame
---@param layer gmm.AseLayer
---@param pixels gmm.AsePixels
---@return string
local function rgba(file, frame, layer, pixels)
  local data = unpacked(file, pixels, file.depth // 8)
  if file.depth == 32 then
    return data
  elseif file.depth == 16 then
    return (data:gsub("(.)(.)", "%1%1%1%2"))
  end
  local colors = {}
  for index = 0, 255 do
    colors[string.char(index)] = (layer.background or index ~= file.clear_index) and frame.palette[index] or CLEAR
  end
  return (data:gsub(".", colors))
end

---@param file gmm.AseFile
---@param frame gmm.AseFrame
---@param layer gmm.AseLayer
---@param map gmm.AsePixels
---@return gmm.Image
local function draw_tiles(file, frame, layer, map)
  local tileset, unit = file.tilesets[layer.tileset], map.tile_bytes or 0
  if not (tileset and tileset.pixels) or unit < 1 or unit > 4 then
    check.fail('%s: the tiles of the layer "%s" are not in the file', file.name, layer.name)
  end
  local width, height, strip = tileset.pixels.width, tileset.tile_height, rgba(file, frame, layer, tileset.pixels)
  local number, across, down, diagonal = table.unpack(map.masks)
  local cells, size, tiles = unpacked(file, map, unit), width * height * 4, {}
  local images, positions = { native.blank(map.width * width, map.height * height, "#00000000") }, {}
  for i = 0, map.width * map.height - 1 do
    local cell = string.unpack("<I" .. unit, cells, i * unit + 1)
    local start = (cell & number) * size
    if not tiles[cell] and start < #strip then
      local tile = native.from_bytes(width, height, strip:sub(start + 1, start + size))
      tile = cell & diagonal ~= 0 and media.transpose(tile) or tile
      tiles[cell] = native.flip(tile, cell & across ~= 0, cell & down ~= 0)
    end
    if tiles[cell] then
      table.insert(images, tiles[cell])
      table.insert(positions, i % map.width * width)
      table.insert(positions, i // map.width * height)
    end
  end
  return native.compose(images, positions)
end

---@class gmm.import.aseprite_draw
local draw = {}

--- If not, a group is only a folder of layers.
---@param file gmm.AseFile
---@return boolean
function draw.blends_groups(file)
  return file.flags & GROUPS_BLEND_AS_ONE ~= 0
end

--- The layers, bottom first. A cel's z-index moves it up or down the order, and settles ties.
---@param frame gmm.AseFrame
---@param layers gmm.AseLayer[]
---@return gmm.AseLayer[]
function draw.in_order(frame, layers)
  local list = table.move(layers, 1, #layers, 1, {})
  table.sort(list, function(a, b)
    local a_z, b_z = (frame.cels[a.index] or {}).z or 0, (frame.cels[b.index] or {}).z or 0
    return a.index + a_z < b.index + b_z or a.index + a_z == b.index + b_z and a_z < b_z
  end)
  return list
end

---@param layers gmm.AseLayer[]
---@param list gmm.AseLayer[] added to
---@return gmm.AseLayer[] list
local function without_folders(layers, list)
  for _, layer in ipairs(layers) do
    list[#list + 1] = not layer.children and layer or nil
    without_folders(layer.children or {}, list)
  end
  return list
end

---@param file gmm.AseFile
---@param frame gmm.AseFrame
---@param layer gmm.AseLayer which has a cel in the frame
---@return gmm.Image
function draw.cel(file, frame, layer)
  local pixels = frame.cels[layer.index].pixels
  return pixels.masks and draw_tiles(file, frame, layer, pixels)
    or native.from_bytes(pixels.width, pixels.height, rgba(file, frame, layer, pixels))
end

--- This rounds as Aseprite does, which the drawing of other layered files does not.
---@param file gmm.AseFile
---@param frame gmm.AseFrame
---@param shown table<gmm.TreeLayer, boolean>
---@param layers? gmm.AseLayer[]
---@return gmm.Image
function draw.frame(file, frame, shown, layers)
  local canvas = native.compose({ native.blank(file.width, file.height, "#00000000") }, {}, file.name)
  layers = layers or draw.blends_groups(file) and file.roots or without_folders(file.roots, {})
  for _, layer in ipairs(draw.in_order(frame, layers)) do
    local cel, how = frame.cels[layer.index], { mode = BLEND_MODES[layer.blend + 1], opacity = layer.opacity / 255 }
    if not how.mode and shown[layer] then
      check.fail('%s: the layer "%s" has a blend mode that gmm does not know', file.name, layer.name)
    elseif layer.children then
      canvas = media.aseprite_blend(canvas, draw.frame(file, frame, shown, layer.children), how)
    elseif cel and shown[layer] then
      how.x, how.y, how.opacity = cel.x, cel.y, how.opacity * cel.opacity / 255
      canvas = media.aseprite_blend(canvas, draw.cel(file, frame, layer), how)
    end
  end
  return canvas
end

return draw
