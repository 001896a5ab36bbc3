--- A colour in any of its forms as the light's tables hold it: red, green and blue from 0 to 1, squared.

local check = require("engine.check")

---@param color gmm.Color
---@return number[]
return function(color)
  local r, g, b = check.color(color)
  return { (r / 255) ^ 2, (g / 255) ^ 2, (b / 255) ^ 2 }
end
