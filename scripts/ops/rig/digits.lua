--- Parents for fingers, toes, claws and a wing's feathers. They lie side by side, so each hangs from the limb itself.

local roles = require("ops.rig.roles")
local shapes = require("ops.rig.shapes")

local best = shapes.best

---@class gmm.rig.digits
local digits = {}

--- How well a part bears a digit: any that it touches is better than any that it does not.
---@param shape gmm.RigShape
---@param other gmm.RigShape
---@return number
local function fit(shape, other)
  local limb = shape.role == "wing" and other.role == "wing" or shape.role ~= "wing" and roles.LIMB[other.role]
  -- A hand often hangs beside a thigh, whose toes its fingers are not.
  local natural = limb and other.detail ~= "digit" and not (shape.role == "hand" and limb == "leg")
  local kin = (roles.same_limb(shape, other) and 0.3 or 0) + (other.role == shape.role and 0.3 or 0)
  local rank = natural and 2 + kin or other.role == "accessory" and 1 or limb and 0.5 or 0
  local gap = shapes.gap(shape, other) / shape.length
  return gap < 0.1 and 4 + rank + shapes.share(shape, other) or rank / 2 - gap
end

---@param shape gmm.RigShape
---@param attached gmm.RigShape[]
---@return number
function digits.priority(shape, attached)
  return (select(
    2,
    best(attached, function(other)
      return fit(shape, other)
    end)
  ))
end

--- Also settles whether a claw is a finger or a toe.
---@param shape gmm.RigShape changed
---@param _ string[]
---@param attached gmm.RigShape[]
---@return gmm.RigShape? parent
---@return boolean? doubtful
function digits.choose(shape, _, attached)
  local parent, most = best(attached, function(other)
    return fit(shape, other)
  end)
  local limb = shape.role ~= "wing" and parent and roles.LIMB[parent.role]
  shape.role = limb == "arm" and "hand" or limb == "leg" and "foot" or shape.role
  return parent, most < 6
end

return digits
