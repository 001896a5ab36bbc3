---@meta native.palette

---@class gmm.native.palette
local palette = {}

--- At most so many colours that stand for the images' opaque pixels, four bytes each.
---@param images gmm.Image[]
---@param limit integer
---@return gmm.Bytes
function palette.choose(images, limit) end

---@param source gmm.Image
---@param colors gmm.Color[]
---@param options { dither: number, hard_alpha: boolean }
---@return gmm.Image
function palette.fit(source, colors, options) end

--- With the layer "index" added.
---@param source gmm.Image
---@param colors gmm.Color[]
---@return gmm.Image
function palette.index(source, colors) end

---@param source gmm.Image
---@param from gmm.Color[]
---@param to gmm.Color[]
---@param tolerance integer
---@return gmm.Image
function palette.swap(source, from, to, tolerance) end

--- The RGBA of a pixel that has none of the colours, or a clear one. Then a byte for each colour: 1 if a pixel has it.
---@param source gmm.Image
---@param colors gmm.Color[]
---@param tolerance integer
---@return gmm.Bytes
function palette.found(source, colors, tolerance) end

return palette
