--- Reads Aseprite's file format (docs/ase-file-specs.md in its repository) into tables. Pixels stay packed.

local check = require("engine.check")
local slices = require("ops.import.slices")

---@class gmm.AseLayer: gmm.TreeLayer
---@field name string
---@field index integer from 0, groups counted
---@field visible boolean
---@field background boolean
---@field reference boolean
---@field parent? gmm.AseLayer
---@field children? gmm.AseLayer[] for a group, bottom first
---@field tileset? integer
---@field blend integer
---@field opacity integer

---@class gmm.AsePixels
---@field width integer
---@field height integer
---@field data string
---@field packed boolean
---@field masks? integer[] for tiles: their number, then the x, y and diagonal flips
---@field tile_bytes? integer

---@class gmm.AseCel
---@field x integer
---@field y integer
---@field z integer
---@field opacity integer
---@field pixels gmm.AsePixels shared by linked cels

---@class gmm.AseFrame
---@field duration integer
---@field cels table<integer, gmm.AseCel> by layer index
---@field palette table<integer, string> RGBA bytes by index

---@class gmm.AseFile
---@field name string
---@field width integer
---@field height integer
---@field depth integer
---@field flags integer
---@field clear_index integer
---@field layers gmm.AseLayer[]
---@field roots gmm.AseLayer[]
---@field frames gmm.AseFrame[]
---@field tags { name: string, from: integer, to: integer, direction: integer, repeats: integer }[]
---@field slices gmm.Slice[]
---@field profile? { icc: string, gamma: number } unless it is sRGB
---@field pixel integer[] a pixel's width and height; zeros if it is square
---@field tilesets table<integer, { tile_height: integer, pixels?: gmm.AsePixels }>

---@class gmm.AseReader
---@field bytes string
---@field at integer
---@field file gmm.AseFile
---@field groups gmm.AseLayer[] those still open, outermost first
---@field has_new_palette? boolean
local Reader = {}
Reader.__index = Reader

local FILE_MAGIC, FRAME_MAGIC, HEADER, FRAME_HEADER, CHUNK_HEADER = 0xa5e0, 0xf1fa, 128, 16, 6
local LAYER_OPACITY_IS_SET, MAX_SIDE, MAX_NESTING = 1, 16384, 64

---@param cause string
function Reader:damaged(cause)
  check.fail("%s: damaged Aseprite file: %s", self.file.name, cause)
end

--- Little-endian fields, as `string.unpack` spells them, after skipping so many bytes.
---@param format string
---@param skip? integer
---@return any ...
function Reader:read(format, skip)
  local fields = table.pack(pcall(string.unpack, "<" .. format, self.bytes, self.at + (skip or 0)))
  if not fields[1] then
    self:damaged("a chunk is cut short")
  end
  self.at = fields[fields.n]
  return table.unpack(fields, 2, fields.n - 1)
end

function Reader:layer()
  local flags, kind, level, _, _, blend, opacity = self:read("I2I2I2I2I2I2B")
  local file, parent = self.file, self.groups[level]
  if level > 0 and not parent or level > MAX_NESTING then
    self:damaged("a layer is in no group, or too many")
  end
  local layer = { name = self:read("s2", 3), index = #file.layers, parent = parent, blend = blend }
  layer.visible, layer.background, layer.reference = flags & 1 ~= 0, flags & 8 ~= 0, flags & 64 ~= 0
  layer.opacity = file.flags & LAYER_OPACITY_IS_SET ~= 0 and opacity or 255
  layer.children, layer.tileset = kind == 1 and {} or nil, kind == 2 and self:read("I4") or nil
  self.groups[level + 1] = layer.children and layer or parent
  table.insert(file.layers, layer)
  table.insert(parent and parent.children or file.roots, layer)
end

---@param frame gmm.AseFrame
function Reader:cel(frame)
  local RAW, LINKED, TILES = 0, 1, 3
  local index, x, y, opacity, kind, z = self:read("I2i2i2BI2i2")
  local pixels
  if kind == LINKED then
    local source = self.file.frames[self:read("I2", 5) + 1]
    pixels = (source and source.cels[index] or self:damaged("a linked cel has no source")).pixels
  elseif kind <= TILES then
    pixels = { packed = kind ~= RAW }
    pixels.width, pixels.height = self:read("I2I2", 5)
    if kind == TILES then
      pixels.tile_bytes, pixels.masks = self:read("I2") // 8, { self:read("I4I4I4I4xxxxxxxxxx") }
    end
    pixels.data = self.bytes:sub(self.at)
  else
    self:damaged("a cel is of an unknown kind")
  end
  frame.cels[index] = pixels.width * pixels.height > 0 and { x = x, y = y, z = z, opacity = opacity, pixels = pixels }
    or nil
end

--- Frames share a palette until one of them changes it.
---@param frame gmm.AseFrame
---@return table<integer, string>
local function own_palette(frame)
  frame.palette = table.move(frame.palette, 0, 255, 0, {})
  return frame.palette
end

---@param frame gmm.AseFrame
function Reader:palette(frame)
  local palette, _, first, last = own_palette(frame), self:read("I4I4I4xxxxxxxx")
  for index = first, math.min(last, 255) do
    local flags, color = self:read("I2c4")
    palette[index] = color
    if flags & 1 ~= 0 then
      self:read("s2") -- its name
    end
  end
  self.has_new_palette = true
end

---@param most integer the value of full brightness
---@return fun(self: gmm.AseReader, frame: gmm.AseFrame)
local function old_palette(most)
  return function(self, frame)
    local palette, index = self.has_new_palette and {} or own_palette(frame), 0
    for _ = 1, self:read("I2") do
      local skip, count = self:read("BB")
      index = index + skip
      for _ = 1, count == 0 and 256 or count do
        local r, g, b = self:read("BBB")
        palette[index] = string.char((r & most) * 255 // most, (g & most) * 255 // most, (b & most) * 255 // most, 255)
        index = index + 1
      end
    end
  end
end

function Reader:tags()
  for _ = 1, self:read("I2xxxxxxxx") do
    local from, to, direction, repeats = self:read("I2I2BI2")
    table.insert(
      self.file.tags,
      { from = from, to = to, direction = direction, repeats = repeats, name = self:read("s2", 10) }
    )
  end
end

function Reader:slice()
  local count, flags, _, name = self:read("I4I4I4s2")
  local keys = {}
  for i = 1, count do
    local frame, x, y, width, height = self:read("I4i4i4I4I4")
    keys[i] = { frame = frame, x = x, y = y, width = width, height = height }
    if flags & 1 ~= 0 then
      keys[i].borders = slices.borders(keys[i], self:read("i4i4I4I4"))
    end
    keys[i].pivot = flags & 2 ~= 0 and { self:read("i4i4") } or nil
  end
  table.insert(self.file.slices, { name = name, keys = keys })
end

function Reader:tileset()
  local id, flags, count, width, height = self:read("I4I4I4I2I2")
  self:read("s2", 16) -- its name
  local data = flags & 2 ~= 0 and self:read("s4", flags & 1 ~= 0 and 8 or 0)
  local pixels = data and { width = width, height = height * count, data = data, packed = true } or nil
  self.file.tilesets[id] = { tile_height = height, pixels = pixels }
end

function Reader:profile()
  local SRGB, ICC, HAS_GAMMA = 1, 2, 1
  local kind, flags, gamma = self:read("I2I2I4xxxxxxxx")
  if kind == ICC then
    self.file.profile = { icc = self:read("s4"), gamma = 0 }
  elseif kind == SRGB and flags & HAS_GAMMA ~= 0 then
    self.file.profile = { icc = "", gamma = gamma / 65536 }
  end
end

local CHUNKS = {
  [0x0004] = old_palette(255),
  [0x0011] = old_palette(63),
  [0x2004] = Reader.layer,
  [0x2005] = Reader.cel,
  [0x2007] = Reader.profile,
  [0x2018] = Reader.tags,
  [0x2019] = Reader.palette,
  [0x2022] = Reader.slice,
  [0x2023] = Reader.tileset,
}

--- Reads the frame that starts at a position in the file, and returns where it ends.
---@param bytes string
---@param at integer
---@param speed integer the duration of frames that give none
---@return integer
function Reader:frame(bytes, at, speed)
  if at + FRAME_HEADER > #bytes + 1 or at + string.unpack("<I4", bytes, at) > #bytes + 1 then
    self:damaged("the file is cut short")
  end
  local size, magic, old_count, duration, count = string.unpack("<I4I2I2I2xxI4", bytes, at)
  if magic ~= FRAME_MAGIC or size < FRAME_HEADER then
    self:damaged("a frame's header is not valid")
  end
  local frames, stop = self.file.frames, at + size
  local frame = { duration = duration > 0 and duration or math.max(speed, 1), cels = {} }
  frame.palette = frames[1] and frames[#frames].palette or {}
  at = at + FRAME_HEADER
  for _ = 1, count > 0 and count or old_count do
    local length = at + CHUNK_HEADER <= stop and string.unpack("<I4", bytes, at) or 0
    if length < CHUNK_HEADER or at + length > stop then
      self:damaged("a chunk runs past its frame")
    end
    local read = CHUNKS[string.unpack("<I2", bytes, at + 4)]
    if read then
      self.bytes, self.at = bytes:sub(at + CHUNK_HEADER, at + length - 1), 1
      read(self, frame)
    end
    at = at + length
  end
  table.insert(frames, frame)
  return stop
end

---@param bytes string
---@param name string what messages call the file
---@return gmm.AseFile
return function(bytes, name)
  if #bytes < HEADER or string.unpack("<I2", bytes, 5) ~= FILE_MAGIC then
    check.fail("%s: not an Aseprite file", name)
  end
  local file = { name = name, layers = {}, roots = {}, frames = {}, tags = {}, slices = {}, tilesets = {} }
  local reader = setmetatable({ bytes = bytes, at = 7, file = file, groups = {} }, Reader)
  local count, width, height, depth, flags, speed = reader:read("I2I2I2I2I4I2")
  file.width, file.height, file.depth, file.flags, file.clear_index = width, height, depth, flags, reader:read("B", 8)
  file.pixel = { reader:read("BB", 5) }
  if count == 0 or depth ~= 8 and depth ~= 16 and depth ~= 32 then
    reader:damaged("the header is not valid")
  elseif math.max(width, height) > MAX_SIDE or width * height == 0 then
    check.fail("%s: the image is %dx%d; the limit is 1 to %d pixels a side", name, width, height, MAX_SIDE)
  end
  local at = HEADER + 1
  for _ = 1, count do
    at = reader:frame(bytes, at, speed)
  end
  return file
end
