---@meta native.material

---@class gmm.native.material
local material = {}

---@param fields gmm.Material
---@param pattern gmm.Pattern
---@param seed integer
---@param texture integer among the model's images, from 0; -1 for none
---@param tile integer
---@param maps? table<string, table> by their fields' names, with numbers for textures
---@return string
function material.pack(fields, pattern, seed, texture, tile, maps) end

--- An image made ready for filtering.
---@param image gmm.Image
---@param kind "clear"|"opaque"|"data" only the first keeps its alpha, and the last is not colour
---@param opacity? gmm.Image gives it its alpha
---@return gmm.Image
function material.texture(image, kind, opacity) end

--- The gleam of a surface that is this rough.
---@param roughness number
---@return number
function material.specular(roughness) end

return material
