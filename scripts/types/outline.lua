---@meta native.outline

--- Neither changes the image's size.
---@class gmm.native.outline
local outline = {}

---@param source gmm.Image
---@param options gmm.OutlineOptions
---@return gmm.Image
function outline.outline(source, options) end

---@param source gmm.Image
---@param options gmm.DropShadowOptions
---@return gmm.Image
function outline.drop_shadow(source, options) end

return outline
