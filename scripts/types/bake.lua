---@meta native.bake

---@class gmm.native.bake
local bake = {}

---@param fields table those of gmm_bake_desc and of its camera
---@param toon number[]
---@param palette gmm.Color[]
---@return userdata
function bake.look(fields, toon, palette) end

---@param inputs gmm.Image[] a finished mesh, then its images
---@param degrees number
---@param look userdata?
---@param label string
---@return gmm.Image
function bake.sprite(inputs, degrees, look, label) end

bake.shadow = bake.sprite

---@param inputs gmm.Image[]
---@param degrees number
---@param marks gmm.Mark[]? already turned; what they make glass is left out
---@param label string
---@return gmm.Image
function bake.stamp(inputs, degrees, marks, label) end

---@param mesh gmm.Image
---@return gmm.Bytes
function bake.obj(mesh) end

return bake
