---@meta native.layout

---@class gmm.native.layout
local layout = {}

--- Finds the pieces of a keyed sheet.
---@param sheet gmm.Image
---@param columns integer
---@param rows integer
---@return gmm.Image labels
---@return gmm.Bytes listing
function layout.segment(sheet, columns, rows) end

---@param listing gmm.Bytes
---@return table<string, integer>[] pieces each a gmm_piece
function layout.read_pieces(listing) end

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

---@param parts gmm.Image[]
---@return gmm.Bytes
function layout.compare(parts) end

---@param bytes gmm.Bytes
---@return table<string, number>[] resemblances a row of gmm_resemblance for each part, one after the other
function layout.read_resemblances(bytes) end

---@param images gmm.Image[] the reference, then the parts
---@param requests table[] for each part, a gmm_part_request
---@return gmm.Bytes
function layout.solve(images, requests) end

---@param bytes gmm.Bytes
---@return table<string, any>[] results a gmm_part_result for each part
---@return number explained
function layout.read_solution(bytes) end

return layout
