--- Images. An image is a handle: operations return at once, and pixels are made when an output needs them or a
--- field such as `width` is read. Images never change; each operation gives a new one.

local check = require("engine.check")
local import = require("ops.import.files")
local media = require("native.media")
local native = require("native.image")
local outputs = require("engine.outputs")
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
local Image = {
  after = waiting.after,
  blend = media.blend,
  compare = native.compare,
  crop = native.crop,
  layer = native.layer,
  pixel = native.pixel,
  pixels = native.pixels,
  quantize = media.quantize,
  tint = native.tint,
  webp = media.webp,
}

---@class gmm.image
local image = { Image = Image, from_bytes = native.from_bytes, compare = native.compare, webp = media.webp }

--- A PNG, JPEG, WebP, GIF, BMP, TGA or Aseprite file as a browser shows it; of an animation, the first frame.
---@param file string
---@param options? gmm.LoadOptions
---@return gmm.Image
function image.load(file, options)
  return import.first(file, options)
end

--- A set of the images that match a glob, named by their paths from its last plain folder, without the ending.
---@param pattern string
---@param options? gmm.LoadOptions
---@return gmm.Set
function image.load_all(pattern, options)
  return import.matching(pattern, options)
end

--- A set of every image under a folder, named by their paths from it, without the ending.
---@param folder string
---@param options? gmm.LoadOptions
---@return gmm.Set
function image.load_folder(folder, options)
  return import.under(folder, options)
end

--- A set of an Aseprite file's frames, with an animation for each tag.
---@param file string
---@param options? gmm.AsepriteOptions
---@return gmm.Set
function image.aseprite(file, options)
  return (require("ops.import.aseprite")(file, options))
end

--- A set of the sprites of an existing atlas, from its .json or .atlas file.
---@param manifest string
---@return gmm.Set
function image.unpack(manifest)
  return (import.atlas(manifest))
end

--- A set of the cells of a grid sheet, or of every sheet in a set.
---@param sheets gmm.Image|gmm.Set
---@param options gmm.SliceOptions
---@return gmm.Set
function image.slice(sheets, options)
  return (require("ops.import.grid")(sheets, options))
end

Image.slice = image.slice
sprites.Set.slice = image.slice

--- The bytes of an animated GIF, to output under a name that ends in .gif.
---@param frames gmm.Image[]|gmm.Set
---@param options? gmm.GifOptions
---@return gmm.Image
function image.gif(frames, options)
  return (require("ops.film.gif")(frames, options))
end

--- The bytes of an H.264 film, made by ffmpeg, to output under a name that ends in .mp4.
---@param frames gmm.Image[]|gmm.Set
---@param options? gmm.Mp4Options
---@return gmm.Image
function image.mp4(frames, options)
  return (require("ops.film.mp4")(frames, options))
end

outputs.films.gif, outputs.films.mp4 = image.gif, image.mp4

--- A new image of one colour (clear by default), or painted by a function that returns r, g, b and a (255 if
--- left out) for each x and y, counted from 0.
---@param width integer
---@param height integer
---@param paint? gmm.Color|fun(x: integer, y: integer): number, number, number, number?
---@return gmm.Image
function image.new(width, height, paint)
  local blank = native.blank(width, height, type(paint) ~= "function" and paint or "#00000000")
  if type(paint) ~= "function" then
    return blank
  end
  local rows, color = {}, {}
  for y = 0, height - 1 do
    local row = {}
    for x = 0, width - 1 do
      color[1], color[2], color[3], color[4] = paint(x, y)
      row[x + 1] = string.char(check.color(color, "the painted colour"))
    end
    rows[y + 1] = table.concat(row)
  end
  return native.from_bytes(width, height, table.concat(rows))
end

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

--- This image with another drawn over it, its top left corner at (x, y).
---@param over gmm.Image
---@param x? integer
---@param y? integer
---@return gmm.Image
function Image:blit(over, x, y)
  return native.compose({ self, over }, { x or 0, y or 0 })
end

local AXES = { x = { true, false }, y = { false, true }, xy = { true, true } }

--- Mirrors the pixels, the pivot and the normals.
---@param axis? "x"|"y"|"xy" "x", left to right, by default
---@return gmm.Image
function Image:flip(axis)
  return native.flip(self, table.unpack(check.member(AXES, axis or "x", "axis")))
end

--- Another size. The filter is "nearest" for whole multiples and "smooth" otherwise, unless it is given.
---@param options { scale?: number, width?: integer, height?: integer, filter?: "nearest"|"smooth"|"auto" }
---@return gmm.Image
function Image:resize(options)
  if type(options) ~= "table" then
    check.fail("resize takes a table, such as { scale = 2 } or { width = 32, height = 32 }")
  end
  return (
    native.resize(self, options --[[@as table]])
  )
end

local PLACES = { center = { 0.5, 0.5 }, bottom = { 0.5, 1 }, top = { 0.5, 0 } }

--- Sets the pivot, in pixels from the top left corner or by name.
---@param x number|"center"|"bottom"|"top"
---@param y? number
---@return gmm.Image
function Image:with_pivot(x, y)
  if type(x) == "string" then
    local place = check.member(PLACES, x, "place for a pivot")
    x, y = place[1] * self.width, place[2] * self.height
  end
  return (
    media.with_pivot(self, x, y --[[@as number]])
  )
end

--- Adds a clear margin on every side. The pivot stays on the same pixel.
---@param margin integer
---@return gmm.Image
function Image:pad(margin)
  margin = check.integer(margin, "the margin", 0, 8192)
  return (self:crop(-margin, -margin, self.width + 2 * margin, self.height + 2 * margin))
end

--- A hash of the pixels of every layer.
---@return string
function Image:hash()
  return (step.hash(self))
end

for _, name in ipairs({ "blend", "blit", "layer", "quantize", "tint", "with_pivot" }) do
  image[name] = sprites.lift(Image[name])
  sprites.Set[name] = image[name] --[[@as function]]
end

--- A new set with each sprite mirrored.
---@param axis? "x"|"y"|"xy"
---@return gmm.Set
function sprites.Set:flip(axis)
  return (require("ops.image.reshape").flip(self, table.unpack(check.member(AXES, axis or "x", "axis"))))
end

--- A new set with each sprite resized.
---@param options table as an image's
---@return gmm.Set
function sprites.Set:resize(options)
  return (require("ops.image.reshape").resize(self, options))
end

--- A new set with each sprite cropped.
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return gmm.Set
function sprites.Set:crop(x, y, width, height)
  return (require("ops.image.reshape").crop(self, x, y, width, height))
end

--- A new set with a clear margin round each sprite.
---@param margin integer
---@return gmm.Set
function sprites.Set:pad(margin)
  margin = check.integer(margin, "the margin", 0, 8192)
  return (require("ops.image.reshape").pad(self, function()
    return margin
  end))
end

for _, name in ipairs({ "crop", "flip", "pad", "resize" }) do
  image[name] = function(subject, ...)
    local class = sprites.is_set(subject) and sprites.Set or Image ---@type table<string, function>
    return (class[name](subject, ...))
  end
end

local FIELDS = { width = true, height = true, layers = true, pivot_x = true, pivot_y = true, z0 = true, z1 = true }

waiting.cover(Image)

step.set_index(function(handle, key)
  if FIELDS[key] then
    return native.info(handle)[key]
  end
  return Image[key] or check.unknown("image field", key, check.keys(Image, FIELDS))
end)

return image
