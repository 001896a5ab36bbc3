---@meta native.look

---@class gmm.native.look
local look = {}

---@param fields table those of gmm_bake_desc, of its camera and of its gmm_pixel_look
---@param toon number[]
---@param palette gmm.Color[]
---@param lights table those of gmm_lights
---@param sky? gmm.Bytes
---@return userdata
function look.compile(fields, toon, palette, lights, sky) end

---@param picture gmm.Image|gmm.Bytes
---@param degrees number
---@param gain number
---@return gmm.Bytes
function look.sky(picture, degrees, gain) end

---@param sky gmm.Bytes
---@return { toward: gmm.Vec3, color: gmm.Vec3, size: number }
function look.sun_of(sky) end

---@param compiled userdata
---@param color gmm.Color
---@return gmm.Color[]
function look.ramp(compiled, color) end

return look
