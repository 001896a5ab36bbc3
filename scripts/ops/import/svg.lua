--- SVG, drawn by rsvg-convert at each scale that is asked for. The drawing goes to its standard input, and librsvg
--- opens nothing for one that has no address. So linked pictures are read here, as any script would, and embedded.

local check = require("engine.check")
local native = require("native.run")
local native_files = require("native.files")
local native_image = require("native.image")
local native_text = require("native.text")
local outputs = require("engine.outputs")
local path = require("engine.path")
local picture = require("native.picture")
local scales = require("engine.scales")
local sources = require("engine.sources")
local step = require("native.step")
local tiled = require("native.tiled")
local web = require("native.web")

local SECONDS, MOST_BYTES, MOST_SIDE, MOST_LINKED_DEPTH = 120, 1 << 26, 16384, 4
local PIXELS = { [""] = 1, px = 1, pt = 96 / 72, pc = 16, ["in"] = 96, cm = 96 / 2.54, mm = 96 / 25.4 }
--- The renderer's XML parser takes no longer attribute, unless it also drops its guard against entities that multiply.
local LONGEST_GUARDED, PROBE_SHRINK = 9000000, 64
--- What these link to is not drawn, or only changes how the rest is.
local UNDRAWN_LINKS = { a = true, script = true }
local STYLE_LINKS = { link = true, ["color-profile"] = true, ["font-face-uri"] = true }
local OTHER_STYLES = "its styles refer to another file, which is not read"
local ENTITIES = { amp = "&", lt = "<", gt = ">", quot = '"', apos = "'" }

---@class gmm.import.svg
local svg = {}

---@param source string|gmm.Bytes
---@return string
local function read(source)
  local name, text = sources.name(source), sources.read(source)
  local zipped = #text > 18 and text:find("^\x1f\x8b")
  local size = zipped and string.unpack("<I4", text, -4) or #text
  if size > MOST_BYTES then
    check.fail("%s: the drawing is over %d MB, which is the limit", name, MOST_BYTES >> 20)
  end
  text = not zipped and text or tiled.gunzip(text, size) or check.fail("%s: the file is damaged", name)
  if text:find("^\xff\xfe") or text:find("^\xfe\xff") then
    check.fail("%s:1: the file is UTF-16; save it as UTF-8", name)
  end
  local parts, at = {}, 1
  while at <= #text do -- comments
    local first = text:find("<!--", at, true)
    local last = first and select(2, text:find("-->", first + 4, true))
    parts[#parts + 1] = text:sub(at, last and first - 1 or -1)
    parts[#parts + 1] = first and last and text:sub(first, last):gsub("[^\n]+", "") or nil
    at = (last or #text) + 1
  end
  return table.concat(parts)
end

---@param attributes string
---@param key string
---@return string?
local function attribute(attributes, key)
  return attributes:match("%s" .. key .. '%s*=%s*"([^"]*)"') or attributes:match("%s" .. key .. "%s*=%s*'([^']*)'")
end

--- The size in pixels, if the drawing states it plainly.
---@param text string
---@return number? width
---@return number? height
local function stated_size(text)
  local root, sides, given = text:match("<[%w:]-svg(%s[^<>]*)") or "", {}, false
  for i, key in ipairs({ "width", "height" }) do
    local written = attribute(root, key) or "100%"
    local number, unit = written:match("^%s*([%d.e+]+)%s*(%a*)%s*$")
    sides[i] = tonumber(number or "") and PIXELS[unit] and tonumber(number) * PIXELS[unit]
    given = given or written ~= "100%"
  end
  if given then
    return sides[1], sides[2]
  end
  local box = { (attribute(root, "viewBox") or ""):match("^%s*[^%s,]+[%s,]+[^%s,]+[%s,]+([^%s,]+)[%s,]+([^%s,]+)") }
  return tonumber(box[1] or ""), tonumber(box[2] or "")
end

--- The renderer would take gigabytes before gmm saw the size. So one that is not stated is found from a small drawing.
---@param name string
---@param text string
---@param draw fun(...: string): gmm.Image
local function check_size(name, text, draw)
  local width, height = stated_size(text)
  if width and height then
    if math.max(width, height) > MOST_SIDE then
      check.fail("%s: it is %gx%g; the limit is %d pixels a side", name, width, height, MOST_SIDE)
    end
    return
  end
  local most = MOST_SIDE // PROBE_SHRINK
  local size = native_image.info(draw("--zoom=" .. 1 / PROBE_SHRINK, "--width=" .. most + 1, "--height=" .. most + 1))
  if math.max(size.width, size.height) > most then
    check.fail("%s: it is over %d pixels a side, which is the limit", name, MOST_SIDE)
  end
end

--- An attribute's text, without its entities.
---@param written string
---@return string
local function unescaped(written)
  return (
    written:gsub("&(#?%w+);", function(entity)
      local code = math.tointeger(tonumber((entity:gsub("^#x", "0x"):gsub("^#", ""))) or -1) or -1
      return ENTITIES[entity] or code >= 0 and code <= 0x10ffff and utf8.char(code) or nil
    end)
  )
end

--- The renderer silently skips a picture that is damaged or of a kind that it lacks, such as WebP. So gmm reads it.
---@param name string
---@param link string
---@return gmm.Bytes? png nothing if the link will do as it is
local function embedded_picture(name, link)
  local kind, digits = link:match("^%s*....:([^,]*);base64,(.*)")
  if not kind or kind:find("^image/svg") then
    return nil
  end
  local label = name .. ", in a picture that it embeds"
  local bytes = native_text.from_base64((unescaped(digits):gsub("%s+", "")))
    or check.fail("%s: it is not base64", label)
  local image = picture.decode(step.constant(bytes, label), false)
  step.hash(image)
  local is_known = kind == "image/png" and bytes:find("^\x89PNG") or kind == "image/jpeg" and bytes:find("^\xff\xd8")
  return not is_known and native_image.png(image) or nil
end

---@param source string|gmm.Bytes
---@param link string
---@return string|gmm.Bytes
local function linked_file(source, link)
  local name, shown = sources.name(source), link:sub(1, 200):gsub("%c", "?")
  local file = unescaped(link):gsub("%%(%x%x)", function(hex)
    return string.char(tonumber(hex, 16))
  end)
  file = file:gsub("\\", "/"):gsub("^file://localhost/", "file:///"):gsub("^file:///(%a:)", "%1"):gsub("^file:///", "/")
  if file:find("^%a[%w+.-]+:") or file:find("^//") or file:find("%c") then
    check.fail('%s: it links to "%s", and a build does not use the network; embed the picture', name, shown)
  end
  local found = not path.is_absolute(file) and sources.beside(source, file)
    or path.is_absolute(file) and native_files.kind(file) == "file" and file
  return found or check.fail('%s: the picture "%s" is missing; put it beside the drawing, or embed it', name, shown)
end

--- The drawing, with all that it links to inside it.
---@param source string|gmm.Bytes
---@param load_picture fun(file: string|gmm.Bytes): gmm.Image
---@param depth integer
---@return string
local function self_contained(source, load_picture, depth)
  local name, text = sources.name(source), read(source)
  local size, doubts = #text, {}
  local function embed(tag, link)
    local is_picture, is_inside = tag == "image" or tag == "feImage", link:find("^%s*[dD][aA][tT][aA]:")
    local bytes, is_drawing
    if is_inside then
      bytes = is_picture and embedded_picture(name, link)
    elseif link == "" or link:find("^%s*#") or UNDRAWN_LINKS[tag] then
      return nil
    elseif STYLE_LINKS[tag] then
      doubts[OTHER_STYLES] = true
    elseif not is_picture or depth == MOST_LINKED_DEPTH then
      local how = depth == MOST_LINKED_DEPTH and ("is linked over %d deep"):format(depth) or "refers to another file"
      check.fail('%s: <%s> %s, "%s"; copy that into the drawing', name, tag, how, link:sub(1, 200):gsub("%c", "?"))
    else
      local file = linked_file(source, link)
      is_drawing = path.ending(sources.name(file)):find("^svgz?$")
      bytes = is_drawing and step.constant(self_contained(file, load_picture, depth + 1))
        or native_image.png(load_picture(file))
    end
    if not bytes then
      return nil
    end
    local digits = step.bytes(web.base64(bytes))
    size = size + #digits - #link
    if size > MOST_BYTES then
      check.fail("%s: with its pictures, the drawing is over %d MB, which is the limit", name, MOST_BYTES >> 20)
    end
    return ('href="data:image/%s;base64,%s"'):format(is_drawing and "svg+xml" or "png", digits)
  end
  text = text:gsub("<([%w:-]+)([^<]*)", function(written, rest)
    local tag = written:gsub("^.*:", "")
    if tag == "text" then
      doubts["its text is drawn in this machine's fonts"] = true
    elseif tag == "flowRoot" or tag == "meshgradient" or tag == "foreignObject" and not rest:find("required") then
      doubts[("its <%s> is not drawn"):format(tag)] = true
    end
    for _, pattern in ipairs({ 'href%s*=%s*"([^"]*)"', "href%s*=%s*'([^']*)'" }) do
      rest = rest:gsub("%f[%w]" .. pattern, function(link)
        return embed(tag, link)
      end)
    end
    return "<" .. written .. rest
  end)
  for link in text:gmatch("url%(([^()]*)") do
    local target = link:gsub("&%a+;", ""):match("^[%s\"']*(.*)")
    doubts[OTHER_STYLES] = not (target:find("^#") or target:find("^data:")) or doubts[OTHER_STYLES]
  end
  if text:find("@import", 1, true) or text:find("<?xml-stylesheet", 1, true) then
    doubts[OTHER_STYLES] = true
  end
  if text:find("var(--", 1, true) then
    doubts["it has CSS variables, which rsvg-convert may not read"] = true
  end
  for _, doubt in ipairs(check.keys(doubts)) do
    outputs.warn(("%s: %s"):format(name, doubt))
  end
  return text
end

--- Whether this machine can draw SVG.
---@return boolean
function svg.has_renderer()
  return (pcall(native.svg_renderer, SECONDS))
end

---@param source string|gmm.Bytes
---@param load_picture fun(file: string|gmm.Bytes): gmm.Image for those that it links to
---@return gmm.Image
function svg.load(source, load_picture)
  local name = sources.name(source)
  local text = self_contained(source, load_picture, 0)
  local drawing, is_long = step.constant(text, name), #text > LONGEST_GUARDED and not text:find("<!ENTITY", 1, true)
  local found, renderer = pcall(native.svg_renderer, SECONDS)
  if not found then
    check.fail("%s: %s", name, renderer)
  end
  local function draw(...)
    local command = { "rsvg-convert", "--dpi-x=96", "--dpi-y=96", ... }
    command[#command + 1] = is_long and "--unlimited" or nil
    return picture.decode(native.file(native.program(command, {}, { ".stdin" }, {}, { renderer, drawing }, name)), true)
  end
  check_size(name, text, draw)
  local image = draw()
  return scales.offer(image, function(scale)
    local size = native_image.info(image)
    local width, height = math.floor(size.width * scale + 0.5), math.floor(size.height * scale + 0.5)
    if math.max(width, height) > MOST_SIDE then
      check.fail(
        "%s: at the scale %g it is %dx%d; the limit is %d pixels a side",
        name,
        scale,
        width,
        height,
        MOST_SIDE
      )
    end
    return draw(("--width=%d"):format(math.max(width, 1)), ("--height=%d"):format(math.max(height, 1)))
  end)
end

return svg
