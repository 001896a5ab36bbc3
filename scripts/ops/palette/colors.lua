--- A palette's colours, from any of the ways of giving one.

local MAX_COLORS = require("ops.palette.options").MAX_COLORS
local check = require("engine.check")
local file = require("ops.palette.file")
local import = require("ops.import.files")
local native = require("native.image")
local sources = require("engine.sources")
local step = require("native.step")

--- A list of colours, a picture of them, or a palette file or picture by its path.
---@alias gmm.PaletteSource gmm.Color[]|gmm.Image|string|gmm.Bytes

---@class gmm.palette.colors
local colors = {}

local HEX = "#%02x%02x%02x"

--- The colours, or the picture that has them.
---@param source any
---@param is_variant? boolean
---@return string[]|gmm.Image
local function open(source, is_variant)
  if step.is_image(source) then
    return source
  elseif type(source) == "table" and not getmetatable(source) then
    local list = {}
    for i, color in ipairs(check.list(source, "a palette", 1, MAX_COLORS)) do
      local r, g, b, a = check.color(color, "a palette's colour")
      list[i] = HEX:format(r, g, b)
      if is_variant and a < 255 then
        check.fail("a swap keeps each pixel's alpha, so the new colour %s%02x must be opaque", list[i], a)
      end
    end
    return list
  elseif type(source) ~= "string" and not step.is_handle(source) then
    check.fail("a palette is a list of colours, a picture or a file, not %s", check.kind(source))
  end
  source = sources.check(source, "the palette")
  return file.is_palette(sources.name(source)) and file.read(source) or import.first(source)
end

--- A picture's colours in reading order, and the byte at which each first stands.
---@param picture gmm.Image
---@return string[]
---@return integer[]
local function distinct(picture)
  local list, places, seen = {}, {}, {}
  local name = step.label(picture) == "" and "the palette's picture" or step.label(picture)
  for at, rgb, alpha in native.pixels(picture):gmatch("()(...)(.)") do
    if not seen[rgb] and alpha ~= "\0" then
      if #list == MAX_COLORS then
        local advice = "gmm.palette.of chooses fewer"
        check.fail("%s has over %d colours, too many for a palette; %s", name, MAX_COLORS, advice)
      end
      seen[rgb], list[#list + 1], places[#list + 1] = true, HEX:format(rgb:byte(1, 3)), at
    end
  end
  return list[1] and list or check.fail("%s has 0 colours, since it is wholly clear", name), places
end

---@param source gmm.PaletteSource
---@return string[]
function colors.of(source)
  local opened = open(source)
  return type(opened) == "table" and opened or (distinct(opened))
end

--- The colours of a palette and of one that stands in for it, entry by entry. Pictures of one size are matched pixel
--- by pixel, so the second may repeat a colour.
---@param base gmm.PaletteSource
---@param variant gmm.PaletteSource
---@return string[] from
---@return string[] to
function colors.paired(base, variant)
  local first, second = open(base), open(variant, true)
  if
    type(first) ~= "table"
    and type(second) ~= "table"
    and first.width == second.width
    and first.height == second.height
  then
    local pixels, to, from, places = native.pixels(second), {}, distinct(first)
    for i, at in ipairs(places) do
      to[i] = pixels:byte(at + 3) > 0 and HEX:format(pixels:byte(at, at + 2)) or from[i]
    end
    return from, to
  end
  local from, to = colors.of(first), colors.of(second)
  if #from ~= #to then
    local name = type(variant) == "string" and sources.name(variant) or "the new palette"
    check.fail("%s has %d colours, but the one that it replaces has %d", name, #to, #from)
  end
  return from, to
end

return colors
