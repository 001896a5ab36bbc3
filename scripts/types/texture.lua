---@meta native.texture

---@class gmm.native.texture
local texture = {}

--- The file of a page as a GPU texture.
---@param page gmm.Image from `page.draw`, with cells of whole blocks
---@param options table the fields of gmm_texture_desc
---@return gmm.Bytes
function texture.encode(page, options) end

--- What an encoder may do to a layer, if the image has it.
---@param image gmm.Image
---@param layer string
---@return gmm.pack.LayerKind?
function texture.kind(image, layer) end

return texture
