---@meta native.web

---@class gmm.native.web
local web = {}

---@param bytes gmm.Bytes
---@return gmm.Bytes
function web.base64(bytes) end

---@param bytes gmm.Bytes
---@return gmm.Bytes
function web.gzip(bytes) end

--- Rounds colours to multiples of step, which compress better, and makes every pixel that is not clear opaque.
---@param source gmm.Image
---@param step integer
---@param wide? boolean red and green are the high and low bytes of one number, and blue is kept
---@return gmm.Image
function web.coarsen(source, step, wide) end

return web
