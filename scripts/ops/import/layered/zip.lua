--- The entries of a ZIP file, as Krita and OpenRaster files are. Nothing is ever written under an entry's name.

local native = require("native.layered")
local picture = require("native.picture")
local step = require("native.step")
local tiled = require("native.tiled")
local tree = require("ops.import.layered.tree")

local MOST_ENTRIES, MOST_TEXT, MOST_ENTRY = 1 << 16, 1 << 24, 1 << 31
local END_SIZE, LONGEST_COMMENT, IN_EXTRA = 22, 0xffff, 0xffffffff
local STORED, DEFLATED, ENCRYPTED = 0, 8, 1

---@class gmm.ZipEntry
---@field flags integer
---@field method integer
---@field crc integer
---@field packed integer
---@field size integer
---@field offset integer

---@class gmm.Zip
---@field name string
---@field cursor gmm.Cursor
---@field entries table<string, gmm.ZipEntry>
---@field unpacked integer so far
local Zip = {}
Zip.__index = Zip

---@param name string
---@return boolean
function Zip:has(name)
  return self.entries[name] ~= nil
end

--- Counts bytes that are unpacked against the limit.
---@param bytes integer
function Zip:count(bytes)
  self.unpacked = self.unpacked + bytes
  tree.check_unpacked(self.name, self.unpacked)
end

---@param name string
---@param small? boolean whether Lua will read it
---@return gmm.Bytes
function Zip:open(name, small)
  local cursor = self.cursor
  local entry = self.entries[name] or cursor:fail('the file is damaged: it lacks "%s"', name:gsub("%c", "?"))
  local most = small and MOST_TEXT or MOST_ENTRY
  if entry.flags & ENCRYPTED ~= 0 or entry.method ~= STORED and entry.method ~= DEFLATED then
    cursor:fail('"%s" in it is encrypted, or compressed in another way than deflate', name)
  elseif entry.size < 0 or entry.size > most then
    cursor:fail('"%s" in it unpacks to over %d MB, which is the limit', name, most >> 20)
  end
  self:count(entry.size)
  local header = cursor:from(entry.offset)
  local name_size, extra_size = select(2, header:read("<c26I2I2"))
  local data = header:from(name_size + extra_size):section(entry.packed)
  local part = { offset = data.at, size = entry.size > 0 and entry.packed or 0, crc = entry.crc }
  part.unpacked = entry.method == DEFLATED and entry.size or nil
  return native.part(cursor.file, part, small)
end

---@param name string
---@return string
function Zip:read(name)
  return step.bytes(self:open(name, true))
end

---@param name string
---@return gmm.XmlElement
function Zip:xml(name)
  local root, line, problem = tiled.xml(self:read(name))
  return root or self.cursor:fail("%s:%d: %s", name, line, problem)
end

--- The function that gives the finished picture, if there is one. Some versions of Krita saved it clear.
---@return (fun(data: boolean): gmm.Image)?
function Zip:merged()
  local bytes = self:has("mergedimage.png") and self:open("mergedimage.png")
  local function decode(data)
    return picture.decode(bytes --[[@as gmm.Bytes]], data)
  end
  return bytes and native.rect(native.bounds(decode(false))).width > 0 and decode or nil
end

--- An attribute that must be a number.
---@param element gmm.XmlElement
---@param key string
---@param fallback? number
---@return number
function Zip:number(element, key, fallback)
  local text = element.attributes[key]
  local value = text and tonumber((text:gsub(",", "."))) or not text and fallback
  if not value or math.abs(value) > 1 << 30 then
    self.cursor:fail(
      "the file is damaged: %s is not a fit number, in the <%s> on line %d",
      key,
      element.tag,
      element.line
    )
  end
  return value --[[@as number]]
end

---@param cursor gmm.Cursor
---@return gmm.Cursor directory
---@return integer count
local function find_directory(cursor)
  local start = math.max(cursor:left() - END_SIZE - LONGEST_COMMENT, 0)
  local tail = cursor:from(start)
  local at = tail:take(tail:left()):match("^.*()PK\5\6")
    or cursor:fail("the file is cut short: it has no list of entries")
  local count, _, offset = select(2, cursor:from(start + at - 1):read("<c10I2I4I4"))
  if offset == IN_EXTRA or count == 0xffff then -- ZIP64
    local record = select(2, cursor:from(start + at - 21):read("<c8i8"))
    count, _, offset = select(2, cursor:from(record):read("<c32i8i8i8"))
  end
  if count > MOST_ENTRIES then
    cursor:fail("it has over %d entries, which is the limit", MOST_ENTRIES)
  end
  return cursor:from(offset --[[@as integer]]), count
end

---@param entry gmm.ZipEntry
---@param extra gmm.Cursor
local function read_large_sizes(entry, extra)
  while extra:left() >= 4 do
    local id, size = extra:read("<I2I2")
    local field = extra:section(math.min(size, extra:left()))
    for _, key in ipairs(id == 1 and { "size", "packed", "offset" } or {}) do
      entry[key] = entry[key] == IN_EXTRA and field:read("<i8") or entry[key]
    end
  end
end

---@param cursor gmm.Cursor
---@return gmm.Zip
return function(cursor)
  local entries, directory, count = {}, find_directory(cursor)
  for _ = 1, count do
    local mark, flags, method, crc, packed, size, name_size, extra_size, comment_size, offset =
      directory:read("<c4xxxxI2I2xxxxI4I4I4I2I2I2xxxxxxxxI4")
    if mark ~= "PK\1\2" then
      cursor:fail("the file is damaged: its list of entries cannot be read")
    end
    local entry = { flags = flags, method = method, crc = crc, packed = packed, size = size, offset = offset }
    entries[directory:take(name_size)] = entry
    read_large_sizes(entry, directory:section(extra_size))
    directory:section(comment_size)
  end
  return setmetatable({ name = cursor.name, cursor = cursor, entries = entries, unpacked = 0 }, Zip)
end
