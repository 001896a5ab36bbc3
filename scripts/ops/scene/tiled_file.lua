--- Tiled's maps and tilesets, XML or JSON, read into the shape that the JSON has.

local check = require("engine.check")
local files = require("engine.files")
local json = require("native.json")
local media = require("native.media")
local native = require("native.tiled")
local native_files = require("native.files")
local native_text = require("native.text")
local step = require("native.step")

local MAX_CELLS = 1 << 21 -- the chunks of an infinite map reach past its tiles

local LAYERS = { layer = "tilelayer", objectgroup = "objectgroup", group = "group", imagelayer = "imagelayer" }
-- stylua: ignore
local LISTS = {
  tileset = "tilesets", tile = "tiles", object = "objects", chunk = "chunks", property = "properties",
  wangset = "wangsets", wangcolor = "colors", wangtile = "wangtiles", frame = "animation",
}
local TEXTS = { name = true, type = true, class = true, source = true, value = true }
local INFLATE = { zlib = media.inflate, gzip = native.gunzip, zstd = native.unzstd }

---@class gmm.scene.tiled_file
local tiled_file = {}

---@param holder table
---@param list string
---@param item table
local function append(holder, list, item)
  holder[list] = holder[list] or {}
  table.insert(holder[list], item)
end

---@param element gmm.XmlElement
---@return table
local function convert(element)
  local item = { line = element.line, data = element.text } ---@type table<string, any>
  for key, value in pairs(element.attributes) do
    item[key] = not TEXTS[key] and tonumber(value) or value
  end
  if item.visible then -- an object that does not say is as its template is
    item.visible = item.visible ~= 0
  end
  item.infinite = item.infinite == 1
  if element.tag == "property" then
    item.value = item.value or element.text -- where text of several lines is kept
  elseif element.tag == "wangtile" then
    item.wangid = {}
    for color in (element.attributes.wangid or ""):gmatch("%d+") do
      table.insert(item.wangid, tonumber(color))
    end
  end
  for _, child in ipairs(element) do
    local inner, tag = convert(child), child.tag
    if LAYERS[tag] then
      inner.type = LAYERS[tag]
      append(item, "layers", inner)
    elseif LISTS[tag] then
      append(item, LISTS[tag], inner)
    elseif tag == "properties" or tag == "wangsets" or tag == "animation" then
      item[tag] = inner[tag]
    elseif tag == "tileoffset" then
      item.tileoffset = inner
    elseif tag == "data" then
      item.stored = inner
    elseif tag == "image" then
      item.image, item.transparentcolor = inner.source, child.attributes.trans
    elseif tag == "polyline" or tag == "polygon" then
      item[tag] = {}
      for x, y in tostring(inner.points):gmatch("([^%s,]+),(%S+)") do
        table.insert(item[tag], { x = tonumber(x), y = tonumber(y) })
      end
    end
  end
  return item
end

--- The file's content decides between XML and JSON, not its ending.
---@param file string
---@param kind "map"|"tileset"|"template"
---@return table
function tiled_file.read(file, kind)
  local text, name = files.read_text(file), native_files.name(file)
  local content
  if text:find("^%s*<") then
    local root, line, problem = native.xml(text)
    if not root then
      return check.fail("%s:%d: this is not well-formed XML: %s", name, line, problem)
    end
    content = convert(root)
    content.type, content.object = root.tag, content.objects and content.objects[1]
    content.tileset = kind == "template" and content.tilesets and content.tilesets[1] or nil
  else
    content = json.decode(text, name)
  end
  if type(content) ~= "table" or content.type ~= kind then
    check.fail("%s:1: this is not a Tiled %s", name, kind)
  end
  return content
end

--- A list of tables in a map, which may be absent.
---@param holder table
---@param field string
---@return table[]
function tiled_file.list(holder, field)
  local list = check.list(holder[field] or {}, field)
  for _, item in ipairs(list) do
    check.type(item, "each of the " .. field, "table")
  end
  return list
end

--- Custom properties by name, with XML's numbers and booleans as JSON has them.
---@param holder table
---@return table<string, any>
function tiled_file.properties(holder)
  local values = {}
  for _, property in ipairs(tiled_file.list(holder, "properties")) do
    local value = property.value
    if property.type == "bool" then
      value = value == true or value == "true"
    elseif property.type == "int" or property.type == "float" then
      value = tonumber(value)
    elseif property.type == "color" then
      value = tostring(value):match("%x%x%x%x%x%x$") -- alpha comes first
      value = value and "#" .. value
    end
    values[check.type(property.name, "a property's name", "string")] = value
  end
  return values
end

--- Calls visit with each tile's number but 0, and its place from 0.
---@param chunk table
---@param format { encoding?: string, compression?: string }
---@param count integer
---@param visit fun(gid: any, place: integer)
local function decode(chunk, format, count, visit)
  local function check_count(held)
    if held ~= count then
      check.fail("it holds %d tiles, and its size needs %d", held, count)
    end
  end
  local gids = type(chunk.data) == "table" and chunk.data or {}
  if gids ~= chunk.data and format.encoding == "base64" then
    local bytes = native_text.from_base64(tostring(chunk.data or ""))
    if bytes and (format.compression or "") ~= "" then
      bytes = check.member(INFLATE, format.compression, "compression")(bytes, 4 * count)
    end
    if not bytes then
      return check.fail("its tiles are damaged, and cannot be unpacked")
    end
    check_count(#bytes // 4)
    local place = (bytes:match("^\0*()") - 1) // 4
    while place < count do
      visit(string.unpack("<I4", bytes, 4 * place + 1), place)
      place = (bytes:match("^\0*()", 4 * place + 5) - 1) // 4
    end
    return
  elseif gids ~= chunk.data and format.encoding == "csv" then
    for word in tostring(chunk.data or ""):gmatch("[^%s,]+") do
      gids[#gids + 1] = tonumber(word) or check.fail('"%s" is not a tile\'s number', word)
    end
  elseif gids ~= chunk.data then
    for i, tile in ipairs(tiled_file.list(chunk, "tiles")) do
      gids[i] = tile.gid or 0
    end
  end
  check_count(#gids)
  for i = 1, count do
    if gids[i] ~= 0 then
      visit(gids[i], i - 1)
    end
  end
end

--- Calls visit for each cell of a tile layer that is not empty.
---@param layer table
---@param infinite boolean
---@param visit fun(gid: integer, x: integer, y: integer)
function tiled_file.each_cell(layer, infinite, visit)
  local stored, total = layer.stored or layer, 0
  if infinite and not stored.chunks then
    return
  end
  local chunks = stored.chunks and tiled_file.list(stored, "chunks")
    or { { width = layer.width, height = layer.height, data = stored.data, tiles = stored.tiles } }
  for _, chunk in ipairs(chunks) do
    local width = check.integer(chunk.width, "a layer's width", 0, MAX_CELLS)
    local count = width * check.integer(chunk.height, "a layer's height", 0, MAX_CELLS)
    local left, top = check.integer(chunk.x or 0, "x"), check.integer(chunk.y or 0, "y")
    total = total + count
    if total > MAX_CELLS then
      check.fail("it has over %d cells, which is the limit", MAX_CELLS)
    end
    decode(chunk, stored, count, function(gid, place)
      visit(gid, left + place % width, top + place // width)
    end)
  end
end

--- Runs read with the place in the map in front of any error.
---@param where string
---@param what string
---@param read function
---@param ... any
---@return any
function tiled_file.within(where, what, read, ...)
  return step.within(where, function(...)
    local ok, result = pcall(read, ...)
    if not ok then
      check.fail("%s: %s", what, tostring(result))
    end
    return result
  end, ...)
end

return tiled_file
