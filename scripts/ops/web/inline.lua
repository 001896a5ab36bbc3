--- Putting files and text safely into one HTML file.

local json = require("native.json")
local native = require("native.web")
local pins = require("ops.pins")
local step = require("native.step")
local text = require("native.text")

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
---@param bytes gmm.Bytes|string
---@return string
function inline.data_url(kind, bytes)
  local handle = type(bytes) == "string" and step.constant(bytes) or bytes --[[@as gmm.Bytes]]
  return ("data:%s;base64,%s"):format(kind, step.bytes(native.base64(handle)))
end

--- A module in a data URL has no neighbours, so each is given a name in the page's import map.
---@param modules table<string, string> sources by file name
---@return table<string, string>
function inline.imports(modules)
  local urls = {}
  for name, source in pairs(modules) do
    urls["gmm/" .. name] = inline.data_url("text/javascript", (source:gsub('from "%.[%w./]*/', 'from "gmm/')))
  end
  return urls
end

--- Data as the content of a script element, which no text in it can end.
---@param value any
---@param depth? integer as for json.encode
---@return string
function inline.json(value, depth)
  return (json.encode(value, depth):gsub("<", "\\u003c"))
end

--- A whole page: the shared head, with web/NAME.css, and then web/NAME.html with its {{parts}} filled in.
---@param name string
---@param title string a user's text
---@param parts table<string, string>
---@param art gmm.StandIn what it shows, which `gmm verify` pins in place of gmm's own code
---@return string
function inline.page(name, title, parts, art)
  parts.style = text.embedded("web/" .. name .. ".css")
  parts.title = title:gsub("%p", function(mark)
    return ("&#%d;"):format(mark:byte())
  end)
  local page = (text.embedded("web/head.html") .. text.embedded("web/" .. name .. ".html")):gsub("{{(%a+)}}", parts)
  return pins.instead(page, { data = { title, art.data }, images = art.images })
end

return inline
