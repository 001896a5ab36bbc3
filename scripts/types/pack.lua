---@meta native.pack

---@class gmm.native.pack
local pack = {}

--- The sprite without its clear margin if trim, and without the colour under its clear pixels.
---@param image gmm.Image
---@param trim boolean
---@return gmm.Image
function pack.trim(image, trim) end

--- Runs a trim step. The pivot is measured from the corner of the untrimmed sprite.
---@param trimmed gmm.Image
---@return string hash of the pixels
---@return integer width
---@return integer height
---@return integer offset_x
---@return integer offset_y
---@return integer source_width
---@return integer source_height
---@return integer layer_count
---@return number? pivot_x
---@return number? pivot_y
---@return number? z0
---@return number? z1
function pack.measure(trimmed) end

--- The sprite with a layer "normal", which is flat if no map is given.
---@param image gmm.Image
---@param map? gmm.Image
---@return gmm.Image
function pack.with_normals(image, map) end

--- A drawing as the layers that 2D engines light: "albedo", and a "screen_normal" that faces the viewer.
---@param image gmm.Image
---@return gmm.Image
function pack.as_flat(image) end

--- Lays the frames out by their width and height, and sets the page, x, y and rotated of each.
---@param frames gmm.Frame[]
---@param groups integer[] neighbours in one group share a page
---@param options table the fields of gmm_layout_desc
---@return { width: integer, height: integer }[] pages
function pack.layout(frames, groups, options) end

--- About how many bytes a PNG of the page takes, as a number of eight bytes.
---@param page gmm.Image
---@return gmm.Bytes
function pack.estimate(page) end

return pack
