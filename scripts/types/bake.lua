---@meta native.bake

---@class gmm.native.bake
local bake = {}

---@param inputs gmm.Image[] a finished mesh, then its images
---@param degrees number
---@param look userdata?
---@param label string
---@param companion? gmm.Bytes|gmm.Image the sky in HD; the first frame's mesh in the pixel style
---@return gmm.Image
function bake.sprite(inputs, degrees, look, label, companion) end

bake.shadow = bake.sprite

---@param inputs gmm.Image[]
---@param degrees number
---@param marks gmm.Mark[]? already turned; what they make glass is left out
---@param label string
---@return gmm.Image
function bake.stamp(inputs, degrees, marks, label) end

---@param inputs gmm.Image[]
---@param tile number
---@param look userdata
---@param label string
---@return gmm.Bytes
function bake.stack(inputs, tile, look, label) end

---@param stack gmm.Bytes
---@param level integer from 0
---@return gmm.Image
function bake.slice(stack, level) end

---@param mesh gmm.Image
---@return gmm.Bytes
function bake.obj(mesh) end

return bake
