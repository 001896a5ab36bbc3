--- The curves that ease the way from one key to the next, for rigs and figures alike.

local check = require("engine.check")
local option = require("engine.option")

--- The handles of a Bézier curve, as in CSS. Without one the way is even.
---@alias gmm.Easing number[]|"stepped"

---@class gmm.easing
local easing = {}

local CURVES = {
  smooth = { 0.25, 0, 0.75, 1 },
  ["in"] = { 0.42, 0, 1, 1 },
  out = { 0, 0, 0.58, 1 },
  strike = { 0.4, 0, 0.2, 1 },
  stepped = "stepped",
}

local HANDLES = option.list(nil, { of = option.number(nil, { min = -2, max = 3 }), count = 4 })

---@param default? string
---@param details gmm.OptionDetails
---@param ... string further names, which the caller gives a meaning
---@return gmm.Option
function easing.option(default, details, ...)
  details.of = {
    option.choice(nil, { choices = { "linear", "stepped", "smooth", "in", "out", "strike", ... } }),
    option.any(nil, {
      type = "number[]",
      check = function(value, name)
        local points = HANDLES.check(value, name)
        check.number(points[1], name .. "[1]", 0, 1)
        check.number(points[3], name .. "[3]", 0, 1)
        return points
      end,
    }),
  }
  return option.either(default, details)
end

--- What that option's value stands for.
---@param given? string|number[]
---@return gmm.Easing?
function easing.curve(given)
  return type(given) == "table" and given or CURVES[given]
end

---@param a number
---@param b number
---@param s number
---@return number
local function bezier(a, b, s)
  return 3 * (1 - s) * s * ((1 - s) * a + s * b) + s * s * s
end

---@param curve? gmm.Easing
---@param share number of the time between two keys
---@return number
function easing.ease(curve, share)
  if type(curve) ~= "table" then
    return curve and 0 or share
  end
  local low, high = 0.0, 1.0
  for _ = 1, 30 do
    local middle = (low + high) / 2
    if bezier(curve[1], curve[3], middle) < share then
      low = middle
    else
      high = middle
    end
  end
  return bezier(curve[2], curve[4], low)
end

return easing
