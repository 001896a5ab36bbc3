---@meta native.media

---@class gmm.native.media
local media = {}

---@param source gmm.Image
---@param options gmm.QuantizeOptions
---@return gmm.Image
function media.quantize(source, options) end

--- The escape sequence that draws an opaque image of up to 256 colours on a terminal.
---@param source gmm.Image
---@return gmm.Bytes
function media.sixel(source) end

---@param source gmm.Image
---@param quality? integer lossless without one
---@param optimize? boolean
---@param spread? boolean recolour clear pixels, so that a lossy encoder mixes no other colour into an edge
---@return gmm.Bytes
function media.webp(source, quality, optimize, spread) end

---@param frames gmm.Image[]
---@param delays integer[] in hundredths of a second
---@param options { loops: boolean, tolerance?: integer, dither?: boolean|number }
---@return gmm.Bytes
function media.gif(frames, delays, options) end

--- nil unless the zlib stream is whole and holds exactly so many bytes.
---@param packed string
---@param size integer
---@return string?
function media.inflate(packed, size) end

---@param under gmm.Image
---@param over gmm.Image
---@param options gmm.BlendOptions
---@return gmm.Image
function media.blend(under, over, options) end

--- The same, as Aseprite draws a cel.
---@param under gmm.Image
---@param over gmm.Image
---@param options gmm.BlendOptions
---@return gmm.Image
function media.aseprite_blend(under, over, options) end

--- Swaps x and y.
---@param source gmm.Image
---@return gmm.Image
function media.transpose(source) end

--- The same pixels with a pivot, in pixels from the top left corner.
---@param source gmm.Image
---@param x number
---@param y number
---@return gmm.Image
function media.with_pivot(source, x, y) end

--- Divides colours by alpha.
---@param source gmm.Image
---@return gmm.Image
function media.unpremultiply(source) end

--- One sprite with a layer from each image.
---@param layers { image: gmm.Image, name: string, kind: "color"|"normal"|"world_normal"|"height"|"id" }[]
---@param z0? number the height layer's range
---@param z1? number
---@return gmm.Image
function media.stack(layers, z0, z1) end

--- The first image in grey, marked where the second differs by more than the tolerance.
---@param before gmm.Image
---@param after gmm.Image
---@param tolerance integer
---@return gmm.Image
function media.changes(before, after, tolerance) end

return media
