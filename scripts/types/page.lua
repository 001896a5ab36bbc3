---@meta native.page

---@class gmm.native.page
local page = {}

--- One layer of a page.
---@param sprites gmm.Image[]
---@param frames gmm.Frame[] where each lies
---@param edges integer[] the sides of each to extrude
---@param layer string
---@param options table width, height, the turn of rotated frames, and the fields of gmm_page_style
---@return gmm.Image
function page.draw(sprites, frames, edges, layer, options) end

return page
