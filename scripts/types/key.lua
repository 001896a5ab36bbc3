---@meta native.key

---@class gmm.native.key
local key = {}

---@param source gmm.Image
---@param options? gmm.KeyOptions
---@param in_clip? boolean a frame may be all screen or, given the colour, show none
---@param before? gmm.Image the frames on either side, which steady its edges
---@param after? gmm.Image
---@return gmm.Image
function key.key(source, options, in_clip, before, after) end

--- The bytes of a gmm_key_flicker.
---@param before gmm.Image
---@param after gmm.Image
---@return gmm.Bytes
function key.flicker(before, after) end

--- The bytes of a keyed image's gmm_key_report.
---@param keyed gmm.Image
---@return gmm.Bytes
function key.report(keyed) end

--- Whether it has been keyed, and its report has doubts. It never waits.
---@param keyed gmm.Image
---@return boolean
function key.has_doubts(keyed) end

--- Alpha as an opaque grey picture.
---@param source gmm.Image
---@return gmm.Image
function key.matte(source) end

---@param report gmm.Bytes what `report` gave
---@return table record the fields of a gmm.KeyReport, with `doubts` as bits in place of `warnings`
function key.read_report(report) end

---@param flicker gmm.Bytes what `flicker` gave
---@return { change: integer, pixels: integer }
function key.read_flicker(flicker) end

return key
