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

--- The layers to draw, bottom first. Unless the file says otherwise, a group is only a folder of layers. A cel's
--- z-index moves it up or down the order, and settles ties.
---@param file gmm.AseFile
---@param frame gmm.AseFrame
---@param layers gmm.AseLayer[]
---@return gmm.AseLayer[]
local function in_order(file, frame, layers)
  local list = {}
  for _, layer in ipairs(layers) do
    local opened = layer.children and file.flags & GROUPS_BLEND_AS_ONE == 0 and in_order(file, frame, layer.children)
    table.move(opened or { layer }, 1, opened and #opened or 1, #list + 1, list)
  end
  table.sort(list, function(a, b)
    local a_z, b_z = (frame.cels[a.index] or {}).z or 0, (frame.cels[b.index] or {}).z or 0
    return a.index + a_z < b.index + b_z or a.index + a_z == b.index + b_z and a_z < b_z
  end)
  return list
end

---@param file gmm.AseFile
---@param frame gmm.AseFrame
---@param layers gmm.AseLayer[]
---@param shown table<integer, boolean>
---@return gmm.Image
local function draw(file, frame, layers, shown)
  local canvas = native.compose({ native.blank(file.width, file.height, "#00000000") }, {}, file.name)
  for _, layer in ipairs(in_order(file, frame, layers)) do
    local cel, how = frame.cels[layer.index], { mode = BLEND_MODES[layer.blend + 1], opacity = layer.opacity / 255 }
    if not how.mode and shown[layer.index] then
      check.fail('%s: the layer "%s" has a blend mode that gmm does not know', file.name, layer.name)
    elseif layer.children then
      canvas = media.aseprite_blend(canvas, draw(file, frame, layer.children, shown), how)
    elseif cel and shown[layer.index] then
      local pixels = cel.pixels
      local image = pixels.masks and draw_tiles(file, frame, layer, pixels)
        or native.from_bytes(pixels.width, pixels.height, rgba(file, frame, layer, pixels))
      how.x, how.y, how.opacity = cel.x, cel.y, how.opacity * cel.opacity / 255
      canvas = media.aseprite_blend(canvas, image, how)
    end
  end
  return canvas
end

---@param file gmm.AseFile
---@param frame gmm.AseFrame
---@param shown table<integer, boolean> by layer index
---@return gmm.Image
return function(file, frame, shown)
  return draw(file, frame, file.roots, shown)
end
