--- Parents for what the body carries: features, hair, clothes, held things and trinkets.

local roles = require("ops.rig.roles")
local shapes = require("ops.rig.shapes")

local best, those = shapes.best, shapes.those

---@class gmm.rig.carried
local carried = { ROLES = { hair = true, ear = true, face = true, cloth = true, weapon = true, accessory = true } }

local OF_THE_HEAD = roles.OF_THE_HEAD
--- What swings or moves by itself is a poor place for a thing that merely overlaps it.
local UNSTEADY = { hair = true, ear = true, wing = true, tail = true, weapon = true, hand = true }
--- The features that sit on another feature.
local SITS_ON = { pupil = "eye", tooth = "jaw" }

--- What touches goes first, and then the largest, so that a button finds its coat.
---@param shape gmm.RigShape
---@param attached gmm.RigShape[]
---@return number
function carried.priority(shape, attached)
  local touching = best(attached, function(other)
    local base = not OF_THE_HEAD[shape.role] or other.role == "head" or OF_THE_HEAD[other.role]
    return base and shapes.contact(shape, other)[1] and 1
  end)
  return (touching and 2 or 0) - (SITS_ON[shape.detail] and 1 or 0) - 1 / (1 + shape.area)
end

--- The best candidate, and whether the next is nearly as good.
---@param candidates gmm.RigShape[]
---@param score fun(other: gmm.RigShape): number|false|nil
---@return gmm.RigShape?
---@return boolean close
local function pick(candidates, score)
  local first, most = best(candidates, score)
  local _, next_most = best(candidates, function(other)
    return other ~= first and score(other)
  end)
  return first, first ~= nil and next_most > 0.5 * most
end

--- Whether a second word of its name, such as the thigh in "thigh_pad", is the other's role.
---@param shape gmm.RigShape
---@param other gmm.RigShape
---@return boolean
local function names_as_host(shape, other)
  return shape.host ~= nil and other.role:sub(-#shape.host) == shape.host and roles.same_limb(shape, other)
end

--- How well a part bears another: by how much lies on it, how near they are in depth, and what their names share.
---@param shape gmm.RigShape
---@param other gmm.RigShape
---@param list gmm.RigShape[]
---@return number|false false if they do not touch
local function support(shape, other, list)
  local share = shapes.share(shape, other)
  ---@type any
  local related = names_as_host(shape, other) or shape.side and shape.side == other.side and roles.LIMB[other.role]
  for word in pairs(shape.words) do
    related = related or other.words[word] and word ~= shape.family and roles.same_limb(shape, other)
  end
  local trunk = other.role == "torso" or other.role == "hip" or other.role == "head"
  local firm = trunk and 1.3 or (UNSTEADY[other.role] or carried.ROLES[other.role]) and 0.5 + share / 2 or 1
  return share > 0 and math.sqrt(share) * firm * (related and 2 or 1) / (1 + 0.4 * shapes.between(shape, other, list))
end

--- How firmly a piece of an arm has hold of a thing. A hand counts by how much of it is on the thing, and an arm by
--- how much of its outer end is, so that a limb which the thing only grazes gets little.
---@param shape gmm.RigShape
---@param arm gmm.RigShape
---@param list gmm.RigShape[]
---@return number|false
local function grip(shape, arm, list)
  if roles.LIMB[arm.role] ~= "arm" or arm.detail == "digit" or not shapes.contact(shape, arm)[1] then
    return false
  end
  local held = math.max(shapes.share(arm, shape), shapes.share(shape, arm))
  local further = best(list, function(other)
    return other.parent == arm and roles.LIMB[other.role] and other.detail ~= "digit" and 1
  end)
  local named = shape.side and shape.side == arm.side or shape.group ~= "" and shape.group == arm.group
  return math.sqrt(held)
    * (further and (arm.role == "upper_arm" and 0.3 or 0.45) or 1)
    * (named and 2 or roles.same_limb(shape, arm) and 1 or 0.5)
    * (arm.z > shape.z and 1 or 0.7) -- fingers close over what they hold
    / (1 + 0.5 * shapes.between(shape, arm, list))
end

---@param shape gmm.RigShape
---@param attached gmm.RigShape[]
---@param list gmm.RigShape[]
---@return gmm.RigShape?
---@return boolean? doubtful
local function holder(shape, attached, list)
  local arm, close = pick(attached, function(other)
    local further = other.role == "weapon" and shapes.share(shape, other) > 0.5 -- a sight on a gun
    return further and 0.4 or grip(shape, other, list)
  end)
  local worn = best(attached, function(other)
    return (other.role == "torso" or other.role == "hip") and shapes.share(shape, other) > 0.3 and 1
  end)
  local hold = arm and grip(shape, arm, list) or 1
  if arm and not (worn and hold < 0.2) then
    local hand = best(attached, function(other)
      return other.parent == arm and other.role == "hand" and grip(shape, other, list)
    end)
    return hand or arm, close and not hand or hold < 0.3 or arm.role == "upper_arm" and worn ~= nil
  end
  local near = not worn
    and best(attached, function(other)
      return other.role == "hand" and shapes.gap(shape, other) < other.length / 2 and -shapes.gap(shape, other)
    end)
  return near or nil, true
end

--- The head, unless a feature sits on another, or reaches the head only through another.
---@param shape gmm.RigShape
---@param attached gmm.RigShape[]
---@param list gmm.RigShape[]
---@return gmm.RigShape?
---@return boolean? doubtful
local function on_head(shape, attached, list)
  local seat = best(SITS_ON[shape.detail] and attached or {}, function(other)
    local share = other.detail == SITS_ON[shape.detail] and shapes.share(shape, other)
    return share and share > 0.5 and not (shape.upper and shape.detail == "tooth") and share
  end)
  local head = best(attached, function(other)
    local touches = other.role == "head" and (shapes.contact(shape, other)[1] and 1 or 0)
    local kin = other.family == shape.family and 2 or not shape.family and 0
    return touches and kin and touches + kin + shapes.share(shape, other) - shapes.gap(shape, other) / other.length
  end)
  head = head
    or best(attached, function(other) -- the head is drawn with the body
      return other.role == "torso" and other.family == shape.family and shapes.contact(shape, other)[1] and other.area
    end)
  if seat or not head or shapes.gap(shape, head) < 0.15 * shape.length then
    return seat or head
  end
  local through = best(attached, function(other)
    return OF_THE_HEAD[other.role] and support(shape, other, list)
  end)
  return through or shapes.gap(shape, head) < head.length / 2 and head or nil, true
end

--- Whether it is what the character stands on, such as a branch: under the feet, and far wider than they are.
---@param shape gmm.RigShape
---@param attached gmm.RigShape[]
---@return boolean
local function is_ground(shape, attached)
  local feet = those(attached, function(other)
    return roles.LIMB[other.role] == "leg" and shapes.contact(other, shape)[1]
  end)
  local box = shapes.bounds(those(attached, function(other)
    return not carried.ROLES[other.role]
  end))
  return feet[1] ~= nil and shape.bottom > box.bottom and shape.right - shape.left > box.right - box.left
end

---@param shape gmm.RigShape
---@param rule string[] its role, then those that it hangs from
---@param attached gmm.RigShape[]
---@param list gmm.RigShape[]
---@return gmm.RigShape? parent nil for the root
---@return boolean? doubtful
function carried.choose(shape, rule, attached, list)
  local parent, doubtful
  if shape.detail == "shadow" and shape.z == list[1].z and not shape.host then
    return nil
  elseif shape.role == "accessory" and is_ground(shape, attached) then
    return nil, true
  elseif shape.role == "weapon" then
    parent, doubtful = holder(shape, attached, list)
  elseif OF_THE_HEAD[shape.role] then
    parent, doubtful = on_head(shape, attached, list)
  elseif shape.role == "cloth" then
    parent, doubtful = pick(attached, function(other)
      local base = other.role == rule[2] or other.role == rule[3] or names_as_host(shape, other)
      return base and support(shape, other, list)
    end)
  end
  if parent then
    return parent, doubtful
  end
  local lain_on, close = pick(attached, function(other)
    return support(shape, other, list)
  end)
  if lain_on then
    return lain_on, doubtful or close or shapes.share(shape, lain_on) < 0.5
  end
  local box = shapes.bounds(list)
  local near = those(attached, function(other)
    return shapes.gap(shape, other) < (shape.role == "accessory" and 0.04 or 1) * (box.bottom - box.top)
  end)
  return best(near, function(other)
    return -shapes.gap(shape, other)
  end), true
end

return carried
