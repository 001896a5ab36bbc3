---@meta native.proxy

---@class gmm.native.proxy
local proxy = {}

--- Rectangles of a baked sprite that each lie near a plane, as runtime/proxy/proxy.h has them.
---@param sprite gmm.Image
---@param least integer the side below which a patch need not be as flat
---@return gmm.Bytes
function proxy.patches(sprite, least) end

--- Boxes that fill a stamp.
---@param stamp gmm.Image
---@return gmm.Bytes
function proxy.boxes(stamp) end

return proxy
