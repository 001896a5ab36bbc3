--- TexturePacker's JSON, which several formats build on. Frames are written as text, one a line: an atlas may have
--- tens of thousands.

local json = require("native.json")
local path = require("engine.path")
local text = require("native.text")

---@class gmm.export.texturepacker
local texturepacker = {}

--- Turning numbers into text is most of the cost of a frame, and the same few come up again and again.
---@type table<integer, string>
local DIGITS = setmetatable({}, {
  __index = function(known, number)
    known[number] = tostring(number)
    return known[number]
  end,
})

--- The fields that every loader reads, without braces.
---@param f gmm.Frame
---@return string
local function geometry(f)
  local w, h = DIGITS[f.width], DIGITS[f.height]
  local trimmed = f.width ~= f.source_width or f.height ~= f.source_height
  -- stylua: ignore
  return '"frame": {"x": ' .. DIGITS[f.x] .. ', "y": ' .. DIGITS[f.y] .. ', "w": ' .. w .. ', "h": ' .. h
    .. '}, "rotated": ' .. (f.rotated and "true" or "false") .. ', "trimmed": ' .. (trimmed and "true" or "false")
    .. ', "spriteSourceSize": {"x": ' .. DIGITS[f.offset_x] .. ', "y": ' .. DIGITS[f.offset_y] .. ', "w": ' .. w
    .. ', "h": ' .. h .. '}, "sourceSize": {"w": ' .. DIGITS[f.source_width] .. ', "h": ' .. DIGITS[f.source_height]
    .. "}"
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
  local fields = geometry(frame)
  if frame.pivot_x then
    local anchor = { x = frame.pivot_x / frame.source_width, y = frame.pivot_y / frame.source_height }
    fields = fields .. texturepacker.more({ anchor = anchor, pivotPixels = { x = frame.pivot_x, y = frame.pivot_y } })
  end
  if frame.sort_y then
    local origin = { x = frame.sort_x, y = frame.sort_y }
    fields = fields .. texturepacker.more({ stripOf = frame.meta.strip_of, sortOrigin = origin })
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
