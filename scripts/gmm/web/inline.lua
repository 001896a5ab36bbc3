--- Putting files and text safely into one HTML file.

local native = require("gmm.native.web")
local step = require("gmm.native.step")
local text = require("gmm.native.text")

---@class gmm.inline
local inline = {}

--- Embedded files by their names alone.
---@param glob string
---@return table<string, string>
function inline.embedded(glob)
  local files = {}
  for _, path in ipairs(text.embedded_paths(glob)) do
    files[path:match("[^/]*$")] = text.embedded(path)
  end
  return files
end

---@param kind string a media type
---@param bytes gmm.Image|string
---@return string
function inline.data_url(kind, bytes)
  local handle = type(bytes) == "string" and step.constant(bytes) or bytes --[[@as gmm.Image]]
  return ("data:%s;base64,%s"):format(kind, step.bytes(native.base64(handle)))
end

--- A module in a data URL has no neighbours, so each is given a name in the page's import map.
---@param modules table<string, string> sources by file name
---@return table<string, string>
function inline.imports(modules)
  local urls = {}
  for name, source in pairs(modules) do
    urls["gmm/" .. name] = inline.data_url("text/javascript", (source:gsub('from "%.%.?/', 'from "gmm/')))
  end
  return urls
end

--- A user's text as the content of an element.
---@param words string
---@return string
function inline.text(words)
  return (words:gsub("%p", function(mark)
    return ("&#%d;"):format(mark:byte())
  end))
end

return inline
