---@meta native.glsl

---@class gmm.native.glsl
local glsl = {}

--- Bytes that change when the GL driver does.
---@return gmm.Bytes
function glsl.driver() end

---@return string
function glsl.driver_name() end

--- The bytes of a gmm_gl_job, each of whose structs is given by its fields' names.
---@param head table
---@param passes table[] each with its `bindings`
---@param textures table[]
---@param texts string
---@param label string
---@return gmm.Bytes
function glsl.job(head, passes, textures, texts, label) end

---@param inputs (gmm.Bytes|gmm.Image)[] the job, its images, and then steps that only have to come first
---@param frame integer
---@param image_count integer
---@param label string
---@param how { keeps_pivot?: boolean, cache?: boolean, feedback?: boolean, delay?: number } the pivot is that of the
--- first image; the delay, in seconds, is added to the time of a job without feedback
---@return gmm.Image
function glsl.frame(inputs, frame, image_count, label, how) end

--- Whether the frame has been drawn, and something was wrong with its pixels.
---@param frame gmm.Image
---@return boolean
function glsl.has_warning(frame) end

---@param frame gmm.Image
---@return string
function glsl.warning(frame) end

---@param from gmm.Image
---@param to gmm.Image
---@param amount number 0 to 1
---@return gmm.Image
function glsl.fade(from, to, amount) end

return glsl
