--- The colours of a palette file. Its content says what it is, since .pal and .ase each have several meanings.

local MAX_COLORS = require("ops.palette.options").MAX_COLORS
local check = require("engine.check")
local path = require("engine.path")
local sources = require("engine.sources")
local swatches = require("ops.palette.swatches")

---@alias gmm.AddColor fun(r: integer, g: integer, b: integer, a?: integer)

---@class gmm.palette.file
local file = {}

local TEXT = { gpl = true, hex = true, txt = true, psppalette = true }
local BINARY = { pal = true, act = true, ase = true, aseprite = true }
local TABLE_SIZE = 3 * MAX_COLORS

---@param name string
---@return boolean
function file.is_palette(name)
  return TEXT[path.ending(name)] or BINARY[path.ending(name)] or false
end

--- A line of GIMP's or Paint Shop Pro's format.
---@param line string
---@param has_alpha boolean
---@return integer[]?
local function decimal(line, has_alpha)
  local channels = { line:match(has_alpha and "^(%d+)%s+(%d+)%s+(%d+)%s*(%d*)" or "^(%d+)%s+(%d+)%s+(%d+)") }
  for i, digits in ipairs(channels) do
    channels[i] = math.tointeger(tonumber(digits) or 255)
    if not channels[i] or channels[i] > 255 then
      return nil
    end
  end
  return channels[1] and channels
end

---@param line string
---@param alpha_first boolean as Paint.NET has it
---@return integer[]?
local function hexadecimal(line, alpha_first)
  local digits = line:gsub("^0[xX]", ""):match("^#?(%x+)%f[%s;,\0]")
  if not digits or #digits ~= 3 and #digits ~= 6 and #digits ~= 8 then
    return nil
  end
  return { check.color("#" .. (#digits == 8 and alpha_first and digits:sub(3) .. digits:sub(1, 2) or digits), "it") }
end

---@param text string
---@param name string
---@param add gmm.AddColor
local function read_lines(text, name, add)
  local gimp, jasc, number = text:find("^%s*GIMP Palette"), text:find("^JASC%-PAL"), 0
  local has_alpha, alpha_first = jasc or text:find("Channels: RGBA", 1, true), path.ending(name) == "txt"
  for line in text:gsub("\r\n?", "\n"):gmatch("[ \t]*([^\n]*)\n?") do
    number = number + 1
    local channels = (gimp or jasc) and decimal(line, has_alpha ~= nil)
      or not (gimp or jasc) and hexadecimal(line, alpha_first)
    local heading = gimp and (line:find("^GIMP Palette") or line:find("^%a+:")) or jasc and number <= 3
    if channels then
      add(table.unpack(channels))
    elseif
      not (heading or line:find((gimp or jasc) and "^#" or "^#%f[%s\0]") or line:find("^[;\x1a]") or line:find("^%s*$"))
    then
      local wanted = (gimp or jasc) and "red, green and blue, each from 0 to 255" or "a colour such as ff8800"
      check.fail("%s:%d: expected %s", name, number, wanted)
    end
  end
end

---@param bytes string
---@param at integer
---@param count integer
---@param stride integer
---@param add gmm.AddColor
local function read_table(bytes, at, count, stride, add)
  for i = at, at + (count - 1) * stride, stride do
    add(bytes:byte(i, i + 2))
  end
end

--- Microsoft's.
---@param bytes string
---@param name string
---@param add gmm.AddColor
local function read_riff(bytes, name, add)
  local at = 13
  while at + 8 <= #bytes and bytes:sub(at, at + 3) ~= "data" do
    at = at + 8 + (string.unpack("<I4", bytes, at + 4) + 1) // 2 * 2
  end
  local count = at + 11 <= #bytes and string.unpack("<I2", bytes, at + 10)
  if not count or at + 11 + 4 * count > #bytes then
    check.fail("%s: the palette is cut short", name)
  end
  read_table(bytes, at + 12, count, 4, add)
end

--- Three bytes a colour and nothing else, but for the count that Photoshop may put at the end.
---@param bytes string
---@param name string
---@param add gmm.AddColor
local function read_raw(bytes, name, add)
  local counted = #bytes == TABLE_SIZE + 4
  if not counted and (#bytes % 3 ~= 0 or #bytes > TABLE_SIZE) then
    check.fail("%s: this is no JASC or RIFF palette, nor a table of up to %d RGB colours", name, MAX_COLORS)
  end
  local count = counted and math.min(string.unpack(">I2", bytes, TABLE_SIZE + 1), MAX_COLORS) or #bytes // 3
  -- The VGA's tables have six bits a channel.
  if path.ending(name) == "pal" and #bytes == TABLE_SIZE and not bytes:find("[\x40-\xff]") then
    bytes = bytes:gsub(".", function(byte)
      return string.char(byte:byte() << 2 | byte:byte() >> 4)
    end)
  end
  read_table(bytes, 1, count, 3, add)
end

---@param bytes string
---@param name string
---@param add gmm.AddColor
local function read_aseprite(bytes, name, add)
  local entries = require("ops.import.aseprite_file")(bytes, name).frames[1].palette
  for i = 0, entries[0] and #entries or -1 do
    add(string.byte(entries[i] or "\0\0\0\0", 1, 4))
  end
end

---@param source string|gmm.Bytes
---@return string[]
function file.read(source)
  local name, bytes, colors = sources.name(source), sources.read(source), {}
  local function add(r, g, b, a)
    if #colors == MAX_COLORS then
      check.fail("%s: a palette has at most %d colours", name, MAX_COLORS)
    end
    colors[#colors + 1] = a ~= 0 and ("#%02x%02x%02x"):format(r, g, b) or nil
  end
  local ending = path.ending(name)
  -- Text in any encoding, which would otherwise be taken for a table of raw colours.
  local head = bytes:sub(1, 200):gsub("\0", ""):gsub("^[\xef\xbb\xbf\xfe\xff]+", "")
  if bytes:find("^ASEF") then
    swatches.adobe(bytes, name, add)
  elseif ending == "pal" and head:find('^"[^\n]*"%s+%d+%s+%d') then
    swatches.corel(sources.read_text(source), name, add)
  elseif bytes:find("^RIFF....PAL ") then
    read_riff(bytes, name, add)
  elseif ending == "ase" or ending == "aseprite" then
    read_aseprite(bytes, name, add)
  elseif TEXT[ending] or head:sub(1, 16):find("JASC%-PAL") or bytes:find("\n") and not bytes:find("[^%g%s]") then
    read_lines(sources.read_text(source), name, add)
  else
    read_raw(bytes, name, add)
  end
  return colors[1] and colors or check.fail("%s: the palette has no colours", name)
end

--- GIMP's format, which nearly every art program opens.
---@param colors gmm.Color[]
---@return string
function file.gpl(colors)
  local lines = { "GIMP Palette\n#\n" }
  for i, color in ipairs(colors) do
    local r, g, b = check.color(color, "a palette's colour")
    lines[i + 1] = ("%3d %3d %3d\t%02x%02x%02x\n"):format(r, g, b, r, g, b)
  end
  return table.concat(lines)
end

return file
