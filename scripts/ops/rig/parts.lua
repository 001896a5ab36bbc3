local check = require("engine.check")
local sprites = require("engine.set")

local MAX_PARTS = 256

--- Raises unless these can be a character's parts.
---@param parts any
---@return gmm.Set
return function(parts)
  if not sprites.is_set(parts) then
    check.fail("the parts must be a set of images, not %s", check.kind(parts))
  elseif #parts.names == 0 or #parts.names > MAX_PARTS then
    check.fail("a character has 1 to %d parts, not %d", MAX_PARTS, #parts.names)
  end
  return parts
end
