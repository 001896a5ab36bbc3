--- A pack's options, with what follows from them.

local IMAGE_FORMATS = require("ops.pack.image_formats")
local OPTIONS = require("ops.pack.options")
local check = require("engine.check")
local sides = require("ops.image.options").sides

--- Internal.
---@class gmm.PackSettings: gmm.PackOptionsRead
---@field exporters gmm.Exporter[]
---@field max_width integer
---@field max_height integer
---@field extrude integer
---@field pivot? number[]
---@field turn integer quarter turns clockwise of a rotated sprite
---@field image_format string that of the layout at hand
---@field image_formats string[] all that were asked for
---@field marked_srgb? boolean an ASTC page says that it is sRGB
---@field align integer a sprite's cell has sides that are multiples of this; 0 if sprites have no cells

--- The smallest square that is whole blocks of every format, at every mip level that is kept clean.
---@param settings gmm.PackSettings
---@return integer
local function alignment(settings)
  local side = 1
  for _, name in ipairs(settings.image_formats) do
    local block, step = IMAGE_FORMATS[name].block, side
    while block and side % block(settings) ~= 0 do
      side = side + step
    end
  end
  side = side << settings.mipmaps
  if side > math.min(settings.max_width, settings.max_height) then
    check.fail(
      "with %d mipmaps each sprite takes %dx%d pixels, which is more than a page",
      settings.mipmaps,
      side,
      side
    )
  end
  return side > 1 and side or 0
end

---@param settings gmm.PackSettings
local function read_image_formats(settings)
  local asked, seen, indexed = settings.image_format, {}, false
  settings.image_formats = {}
  for _, name in ipairs(type(asked) == "table" and asked or { asked }) do
    settings.image_formats[#settings.image_formats + 1] = not seen[name] and name or nil
    seen[name], indexed = true, indexed or not IMAGE_FORMATS[name].block
  end
  if settings.astc_block > 6 and settings.astc_block % 2 == 1 then
    check.fail("ASTC has no blocks of %d pixels; astc_block may be 4, 5, 6, 8, 10 or 12", settings.astc_block)
  elseif settings.colors and not indexed then
    check.fail("colors needs png or webp pages; %s holds no palette", settings.image_formats[1])
  end
  settings.image_format, settings.align = settings.image_formats[1], alignment(settings)
end

--- Lossy WebP shares colour among 2x2 pixels, and smooths across its blocks. This much keeps neighbours apart.
local LOSSY_PADDING = 6

---@param settings gmm.PackSettings
local function allow_for_loss(settings)
  if not table.concat(settings.image_formats, " "):find("webp") then
    check.fail("webp_quality needs webp pages; set the image format to webp")
  elseif settings.premultiply then
    check.fail("lossy webp pages cannot be premultiplied: their clear pixels would glow")
  end
  settings.padding = math.max(settings.padding, LOSSY_PADDING)
end

---@param given? gmm.PackOptions
---@return gmm.PackSettings
return function(given)
  local settings = OPTIONS:read(given)
  local function page_side(side)
    return settings.power_of_two and side & (side - 1) ~= 0 and page_side(side & (side - 1)) or side
  end
  local size = sides(settings.max_size)
  settings.max_width, settings.max_height = page_side(size[1]), page_side(size[2])
  settings.extrude = settings.extrude or math.min(settings.padding // 2, 1)
  settings.padding = math.max(settings.padding, 2 * settings.extrude)
  if settings.stamps == nil then
    settings.stamps = not settings.layers
    for _, layer in ipairs(settings.layers or {}) do
      settings.stamps = settings.stamps or layer == "height"
    end
  end
  if settings.dither and not settings.colors then
    check.fail("dither needs colors, the size of the palette")
  end
  read_image_formats(settings)
  if settings.webp_quality then
    allow_for_loss(settings)
  end
  return settings
end
