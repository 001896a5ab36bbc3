--- A pivot that is one value is a name or fractions of the size, wherever it is given. Two numbers are pixels.

local OPTIONS = require("ops.image.options")
local check = require("engine.check")
local outputs = require("engine.outputs")

local PIVOT = OPTIONS.pivot()

local pivot = {}

---@param place string|number[]
---@return number[]
function pivot.fractions(place)
  local at = OPTIONS.PLACES[place] or PIVOT.check(place, "pivot")
  if math.max(math.abs(at[1]), math.abs(at[2])) > 2 then
    outputs.warn(
      ("the pivot { %g, %g } is in fractions of the size; with_pivot(x, y) takes pixels"):format(at[1], at[2])
    )
  end
  return at
end

---@param x number
---@param y any
function pivot.check_pixels(x, y)
  local low, high = math.min(check.number(x, "x"), check.number(y, "y")), math.max(x, y)
  if low >= 0 and high <= 1 and (x % 1 > 0 or y % 1 > 0) then
    outputs.warn(
      ("with_pivot(%g, %g) is in pixels; with_pivot({ %g, %g }) takes fractions of the size"):format(x, y, x, y)
    )
  end
end

return pivot
