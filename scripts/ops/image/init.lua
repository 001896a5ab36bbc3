--- Images. An image is a handle: operations return at once, and pixels are made when an output needs them or a
--- field such as `width` is read. Images never change; each operation gives a new one.

local OPTIONS = require("ops.image.options")
local check = require("engine.check")
local import = require("ops.import.files")
local media = require("native.media")
local native = require("native.image")
local native_worker = require("native.worker")
local outputs = require("engine.outputs")
local parcel = require("native.parcel")
local pivot = require("ops.image.pivot")
local questions = require("engine.questions")
local scales = require("engine.scales")
local sprites = require("engine.set")
local step = require("native.step")
local waiting = require("engine.waiting")

--- "#rrggbb", "#rrggbbaa", "#rgb", 0xrrggbb, or { r, g, b, a } from 0 to 255.
---@alias gmm.Color string|integer|number[]

---@class gmm.ImageInfo
---@field width integer
---@field height integer
---@field layers string[]
---@field pivot_x? number in pixels from the left
---@field pivot_y? number in pixels from the top
---@field z0? number the height layer's range, in tiles
---@field z1? number

---@class gmm.Image: gmm.ImageInfo
local Image = { after = waiting.after, pixel = native.pixel, pixels = native.pixels }

---@class gmm.Set
local Set = sprites.Set

---@class gmm.image
local image = { Image = Image, from_bytes = native.from_bytes }

local load_file = questions.declare("gmm.image.load", import.first)

--- A PNG, JPEG, WebP, GIF, BMP, TGA or SVG file as a browser shows it, or an Aseprite, Photoshop, Krita or OpenRaster
--- file as its editor does; of an animation, the first frame.
---@param file gmm.FileSource
---@param options? gmm.LoadOptions
---@return gmm.Image
function image.load(file, options)
  return load_file(file, options)
end

--- A set of the images that match a glob, named by their paths from its last plain folder, without the ending.
image.load_all = import.matching

--- A set of every image under a folder, named by their paths from it, without the ending.
image.load_folder = import.under

--- A set of an Aseprite file's frames, with an animation for each tag.
---@param file gmm.FileSource
---@param options? gmm.AsepriteOptions
---@return gmm.Set
function image.aseprite(file, options)
  return (require("ops.import.aseprite")(file, options))
end

--- A set of the layers of a Photoshop, Krita, OpenRaster or Aseprite file, bottom first, each with its `x` and `y`.
---@param file gmm.FileSource
---@param options? gmm.LayeredOptions
---@return gmm.Set
function image.layered(file, options)
  local layered = require("ops.import.layered")
  return (layered.split(layered.open(file), options))
end

--- One picture, drawn from some or all of such a file's layers.
---@param file gmm.FileSource
---@param options? gmm.FlattenOptions
---@return gmm.Image
function image.flatten(file, options)
  return (require("ops.import.layered").flatten(file, options))
end

--- A set of the sprites of an existing atlas, from its .json or .atlas file.
image.unpack = import.atlas

--- A set of the cells of a grid sheet, or of every sheet in a set.
image.slice = require("ops.import.grid")

--- The bytes of an animated GIF, to output under a name that ends in .gif.
---@param frames gmm.Image[]|gmm.Set
---@param options? gmm.GifOptions
---@return gmm.Bytes
function image.gif(frames, options)
  return (require("ops.film.gif")(frames, options))
end

--- The bytes of an H.264 film, made by ffmpeg, to output under a name that ends in .mp4.
---@param frames gmm.Image[]|gmm.Set
---@param options? gmm.Mp4Options
---@return gmm.Bytes
function image.mp4(frames, options)
  return (require("ops.film.mp4")(frames, options))
end

if not native_worker.is_worker then
  outputs.films.gif, outputs.films.mp4 = image.gif, image.mp4
end

--- A new image of one colour (clear by default), or painted by a function that returns r, g, b and a (255 if
--- left out) for each x and y, counted from 0.
---@param width integer
---@param height integer
---@param paint? gmm.Color|fun(x: integer, y: integer): number, number, number, number?
---@return gmm.Image
image.new = step.keep_line(function(width, height, paint)
  if type(paint) == "function" then
    return native.paint(width, height, paint)
  end
  return native.blank(width, height, paint or "#00000000")
end)

--- Draws many images on a canvas, in order, in one step. Each item is { image, x, y }.
---@param canvas gmm.Image
---@param items { [1]: gmm.Image, [2]: integer, [3]: integer }[]
---@param label? string what messages call the result
---@return gmm.Image
function image.compose(canvas, items, label)
  local images, positions = { canvas }, {}
  for i, item in ipairs(check.list(items, "the items")) do
    check.list(item, "an item", 3, 3)
    images[i + 1], positions[2 * i - 1], positions[2 * i] = item[1], item[2], item[3]
  end
  return native.compose(images, positions, label)
end

--- Calls operation(image, ...) for an image, or for each sprite of a set.
---@type fun(subject: any, operation: function, ...: any): any
local each = sprites.lift(function(picture, operation, ...)
  return operation(picture, ...)
end)

--- The same for an operation that changes what a set's metadata must say.
---@param name string
---@param subject any
---@param ... any
---@return any
local function reshaped(name, subject, ...)
  return (sprites.is_set(subject) and require("ops.image.reshape") or native)[name](subject, ...)
end

--- Draws another image on top, its top left corner at (x, y).
---@generic Self
---@param subject Self an image or a set
---@param over gmm.Image
---@param x? integer
---@param y? integer
---@return Self
function image.blit(subject, over, x, y)
  return each(subject, function(under)
    return native.compose({ under, over }, { x or 0, y or 0 })
  end)
end

--- Draws another image on top, with a blend mode and an opacity.
---@generic Self
---@param subject Self an image or a set
---@param over gmm.Image
---@param options? gmm.BlendOptions
---@return Self
function image.blend(subject, over, options)
  return each(subject, media.blend, over, OPTIONS.blend:read(options))
end

--- Cuts a rectangle. Whatever lies outside the image is clear, so this also pads.
---@generic Self
---@param subject Self an image or a set
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return Self
function image.crop(subject, x, y, width, height)
  return reshaped("crop", subject, x, y, width, height)
end

local AXES = { x = { true, false }, y = { false, true }, xy = { true, true } }

--- Mirrors the pixels, the pivot and the normals.
---@generic Self
---@param subject Self an image or a set
---@param axis? "x"|"y"|"xy" "x", left to right, by default
---@return Self
function image.flip(subject, axis)
  return reshaped("flip", subject, table.unpack(check.member(AXES, axis or "x", "axis")))
end

--- One layer, as a plain image.
---@generic Self
---@param subject Self an image or a set
---@param name string
---@return Self
function image.layer(subject, name)
  return scales.each(subject, native.layer, check.type(name, "the layer's name", "string"))
end

--- Adds a clear margin on every side. The pivot stays on the same pixel.
---@generic Self
---@param subject Self an image or a set
---@param margin integer
---@return Self
function image.pad(subject, margin)
  margin = check.integer(margin, "the margin", 0, 8192)
  if sprites.is_set(subject) then
    return require("ops.image.reshape").pad(subject, function()
      return margin
    end)
  end
  local size = native.info(subject)
  return native.crop(subject, -margin, -margin, size.width + 2 * margin, size.height + 2 * margin)
end

--- Reduces each colour layer to a palette. Clear pixels stay clear.
---@generic Self
---@param subject Self an image or a set
---@param options? gmm.QuantizeOptions
---@return Self
function image.quantize(subject, options)
  return scales.each(subject, media.quantize, OPTIONS.quantize:read(options))
end

--- Gives each pixel the nearest colour of a palette.
---@generic Self
---@param subject Self an image or a set
---@param palette gmm.PaletteSource
---@param options? gmm.FitPaletteOptions
---@return Self
function image.fit_palette(subject, palette, options)
  return (require("ops.palette.apply").fit(subject, palette, options))
end

--- Replaces each colour of one palette by the colour at the same place in another. A table of old and new colours,
--- such as { ["#ff0000"] = "#0000ff" }, may stand for the two.
---@generic Self
---@param subject Self an image or a set
---@param from gmm.PaletteSource|table<string, gmm.Color>
---@param to? gmm.PaletteSource|gmm.SwapColorsOptions
---@param options? gmm.SwapColorsOptions
---@return Self
function image.swap_colors(subject, from, to, options)
  return (require("ops.palette.apply").swap(subject, from, to, options))
end

--- Adds the layer `index`, whose grey is the place in a palette of each pixel's nearest colour, from 0.
---@generic Self
---@param subject Self an image or a set
---@param palette gmm.PaletteSource
---@return Self
function image.index_colors(subject, palette)
  return (require("ops.palette.apply").index(subject, palette))
end

--- Draws a line round the shape.
---@generic Self
---@param subject Self an image or a set
---@param options? gmm.OutlineOptions
---@return Self
function image.outline(subject, options)
  return (require("ops.image.outline").outline(subject, options))
end

--- Puts the shape's shadow under it.
---@generic Self
---@param subject Self an image or a set
---@param options? gmm.DropShadowOptions
---@return Self
function image.drop_shadow(subject, options)
  return (require("ops.image.outline").drop_shadow(subject, options))
end

--- Another size: by a scale, or to a width, a height or both.
---@generic Self
---@param subject Self an image or a set
---@param options gmm.ResizeOptions
---@return Self
function image.resize(subject, options)
  if type(options) ~= "table" then
    check.fail("resize takes a table, such as { scale = 2 } or { width = 32, height = 32 }")
  end
  options = OPTIONS.resize:read(options)
  if (options.scale == nil) == ((options.width or options.height) == nil) then
    check.fail("resize takes a scale, or a width, a height or both")
  end
  return reshaped("resize", subject, options)
end

--- Multiplies the colour layers by a colour.
---@generic Self
---@param subject Self an image or a set
---@param color gmm.Color
---@param options? gmm.TintOptions
---@return Self
function image.tint(subject, color, options)
  if check.color(color, "the tint") and type(color) == "table" and math.max(table.unpack(color)) == 1 then
    outputs.warn("this tint is all but black: a colour's channels run from 0 to 255")
  end
  return scales.each(subject, native.tint, color, OPTIONS.tint:read(options).mask)
end

--- Sets the pivot: by x and y in pixels from the top left corner, by name, or by { x, y } in fractions of the size.
---@generic Self
---@param subject Self an image or a set
---@param x number|"center"|"bottom"|"top"|number[]
---@param y? number
---@return Self
function image.with_pivot(subject, x, y)
  if type(x) == "number" then
    pivot.check_pixels(x, y)
    return each(subject, media.with_pivot, x, y)
  end
  local at = pivot.fractions(x)
  return each(subject, function(picture)
    local size = native.info(picture)
    return media.with_pivot(picture, at[1] * size.width, at[2] * size.height)
  end)
end

--- How many pixels differ by more than the tolerance, and the largest and mean difference, from 0 to 255.
---@param subject gmm.Image
---@param other gmm.Image
---@param options? gmm.CompareOptions
---@return { pixels: integer, largest: integer, mean: number }
function image.compare(subject, other, options)
  local how = OPTIONS.compare:read(options)
  return native.compare(subject, other, how.tolerance, how.layer)
end

--- The bytes of a WebP of the first layer.
---@param subject gmm.Image
---@param options? gmm.WebpOptions
---@return gmm.Bytes
function image.webp(subject, options)
  local how = OPTIONS.webp:read(options)
  return media.webp(subject, how.quality, outputs.optimizes(how.optimize))
end

--- The bytes of a PNG of the first layer.
---@param subject gmm.Image
---@param options? gmm.PngOptions
---@return gmm.Bytes
function image.png(subject, options)
  return native.png(subject, outputs.optimizes(OPTIONS.png:read(options).optimize))
end

--- A hash of the pixels of every layer.
---@return string
function Image:hash()
  return (step.hash(self))
end

-- One line each, since the reference is read from this text.
Image.blend = image.blend
Image.blit = image.blit
Image.compare = image.compare
Image.crop = image.crop
Image.drop_shadow = image.drop_shadow
Image.fit_palette = image.fit_palette
Image.flip = image.flip
Image.index_colors = image.index_colors
Image.layer = image.layer
Image.outline = image.outline
Image.pad = image.pad
Image.png = image.png
Image.quantize = image.quantize
Image.resize = image.resize
Image.slice = image.slice
Image.swap_colors = image.swap_colors
Image.tint = image.tint
Image.webp = image.webp
Image.with_pivot = image.with_pivot
Set.blend = image.blend
Set.blit = image.blit
Set.crop = image.crop
Set.drop_shadow = image.drop_shadow
Set.fit_palette = image.fit_palette
Set.flip = image.flip
Set.index_colors = image.index_colors
Set.layer = image.layer
Set.outline = image.outline
Set.pad = image.pad
Set.quantize = image.quantize
Set.resize = image.resize
Set.slice = image.slice
Set.swap_colors = image.swap_colors
Set.tint = image.tint
Set.with_pivot = image.with_pivot

local FIELDS = { width = true, height = true, layers = true, pivot_x = true, pivot_y = true, z0 = true, z1 = true }

waiting.cover(Image)

step.set_index(function(handle, key)
  if key == "width" or key == "height" then
    local width, height = native.size(handle)
    return key == "width" and width or height
  elseif FIELDS[key] then
    return native.info(handle)[key]
  end
  return Image[key] or check.unknown("image field", key, check.keys(Image, FIELDS))
end)

parcel.share("ops.image", { Image = Image, Set = sprites.Set })

return image
