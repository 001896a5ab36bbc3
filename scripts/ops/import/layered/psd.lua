--- Photoshop's PSD and PSB, as Adobe's "Photoshop File Formats Specification" lays them out: the header, the stored
--- picture, and the list of layers.

local check = require("engine.check")
local new_drawing = require("ops.import.layered.draw")
local overlay = require("engine.overlay")
local read_layer = require("ops.import.layered.psd_layer")
local tree = require("ops.import.layered.tree")

local BITMAP, INDEXED = 0, 2
local SPACES = { [BITMAP] = "grey", [1] = "grey", [INDEXED] = "rgb", [3] = "rgb", [4] = "cmyk", [9] = "lab" }
local UNREAD_SPACES = { [7] = "Multichannel", [8] = "Duotone" }
local SAMPLES = { [1] = "bit", [8] = "u8", [16] = "u16_big", [32] = "f32_big" }
local LIGHT, PROFILE, CLEAR_INDEX, VERSION = 1037, 1039, 1047, 1057
local OPEN_GROUP, CLOSED_GROUP, GROUP_END = 1, 2, 3
local MOST_CHANNELS = 60

-- In a PSB, these blocks have lengths of eight bytes.
local LONG =
  check.words("LMsk Lr16 Lr32 Layr Mt16 Mt32 Mtrn Alph FMsk lnk2 lnk3 lnkE FEid FXid PxSD pths extd extn cinf artd")

---@class gmm.PsdFile: gmm.LayeredFile
---@field cursor gmm.Cursor
---@field large boolean
---@field length string the format of the longer lengths
---@field sample string
---@field light number the angle that effects share

---@class gmm.PsdRecord
---@field area gmm.LayerArea
---@field channels table<integer, gmm.Cursor> by their numbers
---@field mode string
---@field opacity integer
---@field clipped boolean
---@field flags integer
---@field mask gmm.Cursor
---@field ranges gmm.Cursor
---@field name string
---@field blocks table<string, gmm.Cursor>

---@param cursor gmm.Cursor
---@return table<integer, gmm.Cursor>
local function read_resources(cursor)
  local resources = {}
  while cursor:left() >= 12 do
    local _, id = cursor:read(">c4I2")
    cursor:align(cursor:counted("B"):left() + 1, 2)
    resources[id] = cursor:counted(">I4")
    cursor:align(resources[id]:left(), 2)
  end
  return resources
end

--- Writers pad these in different ways, so the next one is looked for.
---@param file gmm.PsdFile
---@param cursor gmm.Cursor
---@return table<string, gmm.Cursor>
local function read_blocks(file, cursor)
  local blocks = {}
  while cursor:left() >= 12 do
    local padding = cursor:from(0):take(7):find("8[BE][I6L][M4E]") -- 8BIM, 8B64, or Elements' 8ELE
    if not padding then
      break
    end
    cursor:section(padding - 1)
    local mark, key = cursor:read("c4c4")
    local size = cursor:read((LONG[key] or mark == "8B64") and file.length or ">I4")
    blocks[key] = cursor:section(math.min(size, cursor:left()))
  end
  return blocks
end

---@param file gmm.PsdFile
---@param cursor gmm.Cursor
---@return gmm.PsdRecord
---@return integer[][] channels the number and length of each
local function read_record(file, cursor)
  local top, left, bottom, right, count = cursor:read(">i4i4i4i4I2")
  local record, lengths = { area = tree.area(file.name, left, top, right - left, bottom - top), channels = {} }, {}
  for i = 1, math.min(count, MOST_CHANNELS) do
    lengths[i] = { cursor:read(">i2" .. file.length) }
  end
  local mark, mode, opacity, clipping, flags = cursor:read("c4c4BBBx")
  if mark ~= "8BIM" then
    cursor:fail("the file is damaged near byte %d", cursor.at)
  end
  local extra = cursor:counted(">I4")
  record.mode, record.opacity, record.clipped, record.flags = mode, opacity, clipping == 1, flags
  record.mask, record.ranges = extra:counted(">I4"), extra:counted(">I4")
  record.name = extra:take(extra:read("B"))
  record.blocks = read_blocks(file, extra)
  return record, lengths
end

--- The list goes up from the bottom, so a group's end comes first and the group itself last.
---@param file gmm.PsdFile
---@param cursor gmm.Cursor
---@return gmm.FileLayer[]
local function read_layers(file, cursor)
  local records, lengths = {}, {}
  local count = math.abs(cursor:read(">i2"))
  tree.check_limits(file.name, count // 2, 0)
  for i = 1, count do
    records[i], lengths[i] = read_record(file, cursor)
  end
  local open, layers = { {} }, 0
  for i, record in ipairs(records) do
    for _, channel in ipairs(lengths[i]) do
      record.channels[channel[1]] = cursor:section(channel[2])
    end
    local divider = record.blocks.lsct or record.blocks.lsdk
    local kind = divider and divider:read(">I4")
    if kind == GROUP_END then
      table.insert(open, {})
    else
      local is_group = kind == OPEN_GROUP or kind == CLOSED_GROUP
      record.mode = is_group and divider:left() >= 8 and divider:read("xxxxc4") or record.mode
      local layer = read_layer(file, record, is_group and (open[2] and table.remove(open) or {}) or nil)
      layer.clipped, layers = layer.clipped and open[#open][1] ~= nil, layers + 1
      table.insert(open[#open], layer)
    end
    tree.check_limits(file.name, layers, #open - 1)
  end
  for level = 2, #open do -- groups that are never named
    open[1] = table.move(open[level], 1, #open[level], #open[1] + 1, open[1])
  end
  return open[1]
end

---@param palette gmm.Cursor
---@param clear? gmm.Cursor
---@param plane gmm.Plane
---@return gmm.Plane[]
local function indexed_planes(palette, clear, plane)
  local planes, clear_index = {}, clear and clear:from(0):read(">I2")
  for channel = 1, 4 do
    local lookup = channel < 4 and { palette:take(256):byte(1, 256) } or {}
    for i = 1, 256 do
      lookup[i] = lookup[i] and lookup[i] / 255 or i - 1 == clear_index and 0 or 1
    end
    planes[channel] = overlay(plane, { lookup = lookup })
  end
  return planes
end

---@param cursor gmm.Cursor
---@return gmm.LayeredFile
return function(cursor)
  local version, channels, height, width, depth, mode = cursor:read(">xxxxI2xxxxxxI2I4I4I2I2")
  if UNREAD_SPACES[mode] then
    cursor:fail("its colour mode is %s, whose inks gmm cannot draw; convert it to RGB", UNREAD_SPACES[mode])
  elseif version < 1 or version > 2 or not (SPACES[mode] and SAMPLES[depth]) or channels > MOST_CHANNELS then
    cursor:fail("the file is damaged: its header makes no sense")
  end
  tree.check_size(cursor.name, width, height)
  local palette, resources = cursor:counted(">I4"), read_resources(cursor:counted(">I4"))
  local file = { name = cursor.name, width = width, height = height, space = SPACES[mode], cursor = cursor }
  file.large, file.length, file.sample = version == 2, version == 2 and ">i8" or ">I4", SAMPLES[depth]
  file.deep, file.gamma = depth > 8, depth == 32 and 1 or nil
  file.light = resources[LIGHT] and resources[LIGHT]:read(">i4") or 30
  file.icc = resources[PROFILE] and resources[PROFILE]:bytes()

  local section = cursor:counted(file.length)
  local list = section:left() > 0 and section:counted(file.length) or section
  local blocks = section:left() >= 4 and section:counted(">I4") and read_blocks(file, section) or {}
  list = blocks.Lr16 or blocks.Lr32 or blocks.Layr or list
  local count = list:left() >= 2 and list:from(0):read(">i2") or 0

  -- Photoshop marks it if the channel after the colours is alpha, and not a saved selection. Other editors do not.
  local colors = tree.COLORS[file.space]
  local said = resources[VERSION]
  file.doubted = not said and count ~= 0
  local clear = channels > colors and (count < 0 or file.doubted or blocks.Mtrn or blocks.Mt16 or blocks.Mt32)
  local plane = { x = 0, y = 0, width = width, height = height, source = cursor.file, packing = "merged" }
  plane.offset, plane.size, plane.count, plane.sample, plane.large =
    cursor.at, cursor:left(), channels, file.sample, file.large
  local planes = mode == INDEXED and indexed_planes(palette, resources[CLEAR_INDEX], plane) or {}
  for i = #planes + 1, colors + 1 do
    planes[i] = (i <= colors or clear) and overlay(plane, { index = i - 1 }) or tree.flat({})[1]
  end
  local merged = tree.plain_layer("Background", { planes = planes, matted = clear and true or false })

  function file.read_layers()
    return count == 0 and { merged } or read_layers(file, list:from(0))
  end
  if count == 0 or cursor:left() > 2 and (not said or said:read(">xxxxB") ~= 0) then
    function file.stored(data)
      return new_drawing(file, data, { [merged] = true }):whole({ merged })
    end
  end
  return file
end
