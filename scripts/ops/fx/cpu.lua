--- The effects that run without GL.

local check = require("engine.check")
local image = require("ops.image")
local native = require("native.fx")

---@alias gmm.CpuEffect fun(source: gmm.Image, effect: gmm.Effect, time: number): gmm.Image

---@type table<string, gmm.CpuEffect>
local BUILTIN = {
  portal = function(source, effect)
    local values = effect.values
    local center, radius = values.center, values.radius[1]
    return native.spot(source, { x = center[1], y = center[2], inner = radius, outer = radius, edge = values.edge[1] })
  end,
  light = function(source, effect)
    local values = effect.values
    local spot = { inner = values.inner[1], outer = values.outer[1], ambient = values.ambient[1] }
    spot.x, spot.y = table.unpack(values.center)
    return native.spot(source, spot)
  end,
}

---@param value any
---@return integer
local function channel(value)
  return math.floor(math.min(math.max(check.number(value, "a pixel function's result"), 0), 255) + 0.5)
end

---@type gmm.CpuEffect
local function painted(source, effect, time)
  local bytes, width = source:pixels(), source.width
  local paint = image.new(width, source.height, function(x, y)
    local at = 4 * (y * width + x)
    local red, green, blue, alpha = bytes:byte(at + 1, at + 4)
    local r, g, b, a = effect.paint(red, green, blue, alpha, x, y, time)
    return channel(r), channel(g), channel(b), a and channel(a) or alpha
  end)
  return native.repaint(source, paint)
end

--- How to run the effect here, or nil if it needs GL.
---@param effect gmm.Effect
---@return gmm.CpuEffect?
return function(effect)
  return effect.paint and painted or effect.builtin and BUILTIN[effect.name] or nil
end
