---@meta native.layout

---@class gmm.native.layout
local layout = {}

--- Finds the pieces of a keyed sheet.
---@param sheet gmm.Image
---@param columns integer
---@param rows integer
---@return gmm.Image labels
---@return gmm.Bytes a gmm_piece for each
function layout.segment(sheet, columns, rows) end

--- That box of the sheet, with only one piece left in it.
---@param sheet gmm.Image
---@param labels gmm.Image
---@param piece integer
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@return gmm.Image
function layout.cut(sheet, labels, piece, x, y, width, height) end

--- A row of gmm_resemblance for each part.
---@param parts gmm.Image[]
---@return gmm.Bytes
function layout.compare(parts) end

--- The explained share as a float, then a gmm_part_result for each part.
---@param images gmm.Image[] the reference, then the parts
---@param requests table[] for each part, the fields of its hint, and with `fixed` those of its placement
---@return gmm.Bytes
function layout.solve(images, requests) end

return layout
