---@meta native.mp4

---@class gmm.native.mp4
local mp4 = {}

---@param frames gmm.Image[]
---@param fps number
---@param crf number
---@return gmm.Bytes
function mp4.encode(frames, fps, crf) end

--- Draws a shader's frames into a film. The bytes are a warning or nothing, a NUL, and the file.
---@param inputs gmm.Image[] as for gmm.native.glsl.frame
---@param fps number
---@param crf number
---@param first integer
---@param count integer
---@param image_count integer
---@return gmm.Bytes
function mp4.shader(inputs, fps, crf, first, count, image_count) end

return mp4
