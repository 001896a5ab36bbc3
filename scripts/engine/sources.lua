--- What loaders read: a file of the project, by its path, or bytes that a step made.

local bytes = require("engine.bytes")
local check = require("engine.check")
local native = require("native.files")
local path = require("engine.path")
local step = require("native.step")

--- A path in the project, or a file's bytes. A picture from `gmm.run` stands for its file too.
---@alias gmm.FileSource string|gmm.Bytes|gmm.Image

---@class gmm.sources
local sources = {}

--- A source as the other functions here take it: a project's file is its path, however it was given.
---@param value any
---@param name string what the message calls it
---@return string|gmm.Bytes
function sources.check(value, name)
  local handle = bytes.of(value)
  local place = handle and bytes.place(handle)
  if type(value) ~= "string" and not handle then
    check.fail("%s must be a path or bytes, not %s", name, check.kind(value))
  end
  return place and not place.find and place.path or handle or value
end

--- How messages name it. It has the file's ending, if there is one.
---@param source string|gmm.Bytes
---@return string
function sources.name(source)
  if type(source) == "string" then
    return native.name(source)
  end
  return (bytes.place(source) or {}).path or "the bytes"
end

---@param source string|gmm.Bytes
---@return gmm.Bytes
function sources.open(source)
  return type(source) == "string" and native.open(source) or source --[[@as gmm.Bytes]]
end

--- The content of a file, or of bytes, as a string.
---@param source gmm.FileSource
---@return string
function sources.read(source)
  source = sources.check(source, "the file")
  return type(source) == "string" and native.read(source) or step.bytes(source --[[@as gmm.Bytes]])
end

--- A text file's content, without a byte order mark.
---@param source string|gmm.Bytes
---@return string
function sources.read_text(source)
  local text = sources.read(source)
  if text:find("^\xff\xfe") or text:find("^\xfe\xff") then
    check.fail("%s:1: the file is UTF-16; save it as UTF-8", sources.name(source))
  end
  return (text:gsub("^\xef\xbb\xbf", ""))
end

--- The file that a source refers to, from its own folder. For a program's file, it is one of that run's outputs.
---@param source string|gmm.Bytes
---@param name string
---@return string|gmm.Bytes|nil
function sources.beside(source, name)
  if type(source) == "string" then
    local file = path.join(path.folder(source), name)
    return native.kind(file) == "file" and file or nil
  end
  local place, parts = bytes.place(source), {}
  if not (place and place.find) then
    return nil
  end
  for part in path.join(path.folder(place.path), name):gmatch("[^/]+") do
    if part ~= ".." then
      parts[#parts + 1] = part ~= "." and part or nil
    elseif not table.remove(parts) then
      return nil
    end
  end
  return place.find(table.concat(parts, "/"))
end

return sources
