---@meta native.image

---@class gmm.native.image
local image = {}

--- The bytes of a PNG of the first layer.
---@param source gmm.Image
---@param optimize? boolean
---@return gmm.Bytes
function image.png(source, optimize) end

---@param width integer
---@param height integer
---@param color gmm.Color
---@return gmm.Image
function image.blank(width, height, color) end

--- An image from 8-bit RGBA bytes, top row first.
---@param width integer
---@param height integer
---@param bytes string
---@return gmm.Image
function image.from_bytes(width, height, bytes) end

---@param source gmm.Image
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return gmm.Image
function image.crop(source, x, y, width, height) end

---@param source gmm.Image
---@param options gmm.ResizeOptions
---@return gmm.Image
function image.resize(source, options) end

---@param source gmm.Image
---@param across boolean
---@param down boolean
---@return gmm.Image
function image.flip(source, across, down) end

---@param source gmm.Image
---@param color gmm.Color
---@param mask? integer
---@return gmm.Image
function image.tint(source, color, mask) end

---@param source gmm.Image
---@param name string
---@return gmm.Image
function image.layer(source, name) end

---@param images gmm.Image[] the canvas, then what is drawn on it
---@param positions integer[] x and y for each image after the canvas
---@param label? string
---@return gmm.Image
function image.compose(images, positions, label) end

---@param source gmm.Image
---@return gmm.ImageInfo
function image.info(source) end

---@param source gmm.Image
---@return integer width
---@return integer height
function image.size(source) end

---@param width integer
---@param height integer
---@param paint fun(x: integer, y: integer): number, number, number, number?
---@return gmm.Image
function image.paint(width, height, paint) end

--- One pixel, counted from 0 at the top left.
---@param source gmm.Image
---@param x integer
---@param y integer
---@param layer? string
---@return integer r
---@return integer g
---@return integer b
---@return integer a
function image.pixel(source, x, y, layer) end

--- All of a layer, as RGBA bytes.
---@param source gmm.Image
---@param layer? string
---@return string
function image.pixels(source, layer) end

---@param a gmm.Image
---@param b gmm.Image
---@param tolerance integer
---@param layer? string
---@return { pixels: integer, largest: integer, mean: number }
function image.compare(a, b, tolerance, layer) end

return image
