---@meta gmm.native.key

---@class gmm.native.key
local key = {}

---@param source gmm.Image
---@param options? gmm.KeyOptions
---@param in_clip? boolean a frame may be all screen or, given the colour, show none
---@return gmm.Image
function key.key(source, options, in_clip) end

--- The bytes of a keyed image's gmm_key_report.
---@param keyed gmm.Image
---@return gmm.Image bytes
function key.report(keyed) end

--- Alpha as an opaque grey picture.
---@param source gmm.Image
---@return gmm.Image
function key.matte(source) end

return key
