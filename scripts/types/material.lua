---@meta native.material

---@class gmm.native.material
local material = {}

---@param fields gmm.Material
---@param pattern gmm.Pattern
---@param seed integer
---@param texture integer among the model's images, from 0; -1 for none
---@param tile integer
---@param glow integer
---@return string
function material.pack(fields, pattern, seed, texture, tile, glow) end

--- An image made ready for filtering.
---@param image gmm.Image
---@param opaque boolean whether its alpha is dropped
---@param opacity? gmm.Image gives it its alpha
---@return gmm.Image
function material.texture(image, opaque, opacity) end

return material
