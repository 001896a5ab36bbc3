---@meta gmm.native.mp4

---@class gmm.native.mp4
local mp4 = {}

---@param frames gmm.Image[]
---@param fps number
---@param crf number
---@return gmm.Image bytes
function mp4.encode(frames, fps, crf) end

return mp4
