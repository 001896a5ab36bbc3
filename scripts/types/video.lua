---@meta native.video

---@class gmm.native.video
local video = {}

--- Finds ffmpeg, and hashes it and the clip.
---@param file string|gmm.Bytes or its bytes
---@return userdata source
function video.open(file) end

--- Internal.
---@class gmm.VideoScan
---@field info string for `frame`
---@field width integer
---@field height integer
---@field times number[] the second at which each frame starts, and that at which the last ends
---@field changes boolean its size or format does, so that a stream of it takes no picks
---@field has_sound boolean

--- Waits until the whole clip has been decoded once.
---@param source userdata
---@param label string
---@param whole? boolean also start the decoder that will read every frame
---@return gmm.VideoScan
function video.scan(source, label, whole) end

---@param source userdata
---@param stream { info: string, width: integer, height: integer, inset: integer, picks?: integer[], cached: boolean }
---@param position integer among the picks, from 0
---@param label string
---@return gmm.Image
function video.frame(source, stream, position, label) end

--- An MP4 with the source's sound added. The numbers are those of gmm_dub_desc.
---@param source userdata
---@param film gmm.Bytes
---@param span { start: number, seconds: number, period: number, offset: number, length: number }
---@param label string
---@return gmm.Bytes
function video.dub(source, film, span, label) end

return video
