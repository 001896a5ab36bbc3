---@meta native.signature

---@class gmm.native.signature
local signature = {}

--- Five floats for each cell, row by row: premultiplied red, green and blue, alpha, and detail.
---@param image gmm.Image
---@param columns integer
---@param rows integer
---@return gmm.Bytes
function signature.cells(image, columns, rows) end

--- For each slice of a sound, and each side, two floats: the root mean square of its samples, and of their steps.
---@param samples gmm.Bytes 16-bit stereo
---@param slices integer
---@return gmm.Bytes
function signature.loudness(samples, slices) end

--- A film's sound, as 16-bit stereo at 44.1 kHz.
---@param film gmm.Bytes
---@return gmm.Bytes
function signature.track(film) end

return signature
