---@meta native.fx

---@class gmm.native.fx
local fx = {}

--- Darkens the first layer outside a circle. x and y are fractions of the size, inner and outer of the short side;
--- edge widens the ramp between them, in pixels.
---@param source gmm.Image
---@param spot { x: number, y: number, inner: number, outer: number, ambient?: number, edge?: number }
---@return gmm.Image
function fx.spot(source, spot) end

--- The sprite with paint as its first layer. Its pivot and other layers are kept.
---@param sprite gmm.Image
---@param paint gmm.Image
---@return gmm.Image
function fx.repaint(sprite, paint) end

return fx
