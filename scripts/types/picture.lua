---@meta native.picture

--- Picture files to images: upright and in sRGB, or with their stored values if they are data.
---@class gmm.native.picture
local picture = {}

--- The picture, or an animation's first frame.
---@param bytes gmm.Bytes
---@param data? boolean
---@return gmm.Image
function picture.decode(bytes, data) end

--- Whether the file's header says that it may have more than one frame.
---@param bytes gmm.Bytes
---@return boolean
function picture.is_film(bytes) end

--- Every frame of such a file.
---@param bytes gmm.Bytes
---@param data? boolean
---@return gmm.Image[] frames
---@return integer[] durations in milliseconds
---@return boolean loops
function picture.frames(bytes, data) end

--- To sRGB from an ICC profile or, if that is empty, from a gamma.
---@param source gmm.Image
---@param icc gmm.Bytes
---@param gamma number
---@return gmm.Image
function picture.convert(source, icc, gamma) end

--- The image as it would be had its files been loaded as data.
---@param source gmm.Image
---@return gmm.Image
function picture.stored(source) end

return picture
