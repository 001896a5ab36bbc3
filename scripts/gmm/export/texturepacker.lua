--- TexturePacker's JSON, which several formats build on. Frames are written as text, one a line: an atlas may have
--- tens of thousands.

local json = require("gmm.native.json")
local path = require("gmm.path")
local text = require("gmm.native.text")

---@class gmm.export.texturepacker
local texturepacker = {}

local FRAME = '"frame": {"x": %d, "y": %d, "w": %d, "h": %d}, "rotated": %s, "trimmed": %s, '
  .. '"spriteSourceSize": {"x": %d, "y": %d, "w": %d, "h": %d}, "sourceSize": {"w": %d, "h": %d}'

--- The fields that every loader reads, without braces.
---@param f gmm.Frame
---@return string
function texturepacker.geometry(f)
  local w, h, source_w, source_h = f.width, f.height, f.source_width, f.source_height
  local trimmed = w ~= source_w or h ~= source_h
  return FRAME:format(f.x, f.y, w, h, f.rotated, trimmed, f.offset_x, f.offset_y, w, h, source_w, source_h)
end

--- A table's fields as text to follow others.
---@param fields table<string, any>
---@return string
function texturepacker.more(fields)
  local encoded = json.encode(fields)
  return encoded == "{}" and "" or ", " .. encoded:sub(2, -2)
end

--- The middle part of a 9-slice.
---@param frame gmm.Frame
---@return table
function texturepacker.centre(frame)
  local left, top, right, bottom = table.unpack(frame.borders)
  return { x = left, y = top, w = frame.width - left - right, h = frame.height - top - bottom }
end

--- The geometry, with the anchor and 9-slice borders as Pixi and Phaser each read them.
---@param frame gmm.Frame
---@return string
function texturepacker.frame(frame)
  local fields = texturepacker.geometry(frame)
  if frame.pivot_x then
    local anchor = { x = frame.pivot_x / frame.source_width, y = frame.pivot_y / frame.source_height }
    fields = fields .. texturepacker.more({ anchor = anchor, pivotPixels = { x = frame.pivot_x, y = frame.pivot_y } })
  end
  if frame.borders then
    local left, top, right, bottom = table.unpack(frame.borders)
    local borders = { left = left, top = top, right = right, bottom = bottom }
    fields = fields .. texturepacker.more({ borders = borders, scale9Borders = texturepacker.centre(frame) })
  end
  return fields
end

--- What is said of a page.
---@param layout gmm.Layout
---@param base string
---@param page integer
---@return table<string, any>
function texturepacker.meta(layout, base, page)
  return {
    app = "gmm",
    version = text.version,
    image = path.base(layout:page_file(base, page)),
    format = "RGBA8888",
    size = { w = layout.pages[page].width, h = layout.pages[page].height },
    scale = ("%g"):format(layout.scale),
    premultipliedAlpha = layout.settings.premultiply or nil,
  }
end

--- A value with a line for each item, to stand as a field of the outermost object.
---@param value table
---@return string
function texturepacker.section(value)
  return (json.encode(value, 1):sub(1, -2):gsub("\n", "\n  "))
end

return texturepacker
