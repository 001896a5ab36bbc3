--- Reads the structure of a large file without holding it. It is fetched in windows, each a cached step.

local check = require("engine.check")
local native = require("native.layered")
local step = require("native.step")

local WINDOW, LONGEST = 1 << 15, 1 << 26

---@class gmm.Cursor
---@field file gmm.Bytes
---@field name string
---@field windows table<integer, string>
---@field at integer from 0
---@field stop integer
local Cursor = {}
Cursor.__index = Cursor

---@param format string
---@param ... any
---@return any never
function Cursor:fail(format, ...)
  return check.fail("%s: " .. format, self.name, ...)
end

---@return integer
function Cursor:left()
  return self.stop - self.at
end

--- Passes so many bytes, and returns a cursor that reads only them.
---@param size integer
---@return gmm.Cursor
function Cursor:section(size)
  if size < 0 or size > self:left() then
    self:fail("the file is cut short, or damaged near byte %d", self.at)
  end
  self.at = self.at + size
  local section = { file = self.file, name = self.name, windows = self.windows, at = self.at - size, stop = self.at }
  return setmetatable(section, Cursor)
end

--- A cursor for the rest, from so many bytes on. This one stays where it is.
---@param offset integer
---@return gmm.Cursor
function Cursor:from(offset)
  local at = self.at
  self:section(offset)
  local rest = self:section(self:left())
  self.at = at
  return rest
end

--- Passes padding, which the last item may lack.
---@param size integer of what came before
---@param multiple integer
function Cursor:align(size, multiple)
  self.at = math.min(self.at + -size % multiple, self.stop)
end

---@param size integer
---@return string
function Cursor:take(size)
  local at, parts = self:section(size).at, {}
  if size > LONGEST then
    self:fail("a record is over %d MB, which is the limit", LONGEST >> 20)
  end
  for index = at // WINDOW, (at + size - 1) // WINDOW do
    local offset = index * WINDOW
    if not self.windows[index] then
      local part = { offset = offset, size = math.min(WINDOW, step.size(self.file) - offset) }
      self.windows[index] = step.bytes(native.part(self.file, part, true))
    end
    parts[#parts + 1] = self.windows[index]:sub(math.max(at - offset, 0) + 1, at + size - offset)
  end
  return table.concat(parts)
end

---@param format string as for string.unpack, of a fixed size
---@return any ...
function Cursor:read(format)
  local values = { string.unpack(format, self:take(string.packsize(format))) }
  return table.unpack(values, 1, #values - 1)
end

--- A section that follows its own length.
---@param format string of the length
---@return gmm.Cursor
function Cursor:counted(format)
  return self:section((self:read(format)))
end

--- What is left, as a step.
---@return gmm.Bytes
function Cursor:bytes()
  return native.part(self.file, { offset = self.at, size = self:left() }, true)
end

---@param file gmm.Bytes
---@param name string
---@return gmm.Cursor
return function(file, name)
  return setmetatable({ file = file, name = name, windows = {}, at = 0, stop = step.size(file) }, Cursor)
end
