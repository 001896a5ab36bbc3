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

--- The result's bytes are six native ints for each item: page, x, y, turned, page width and page height.
---@param items integer[] width, height and group for each
---@param options table the fields of gmm_layout_desc
---@return gmm.Bytes
function pack.layout(items, options) end

---@param sprites gmm.Image[]
---@param places integer[] x, y, turn and edges for each
---@param layer string
---@param options table width, height and the fields of gmm_page_style
---@return gmm.Image
function pack.page(sprites, places, layer, options) end

return pack
