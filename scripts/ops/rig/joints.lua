--- Where each part turns, where its bone points, and which way the character faces.

local matrix = require("ops.rig.matrix")
local shapes = require("ops.rig.shapes")

local best, those, distance, mean = shapes.best, shapes.those, shapes.distance, shapes.mean

--- The roles that carry a bone's line on, best first.
local LEADS_TO = {
  hip = { "torso" },
  torso = { "torso", "neck", "head" },
  neck = { "neck", "head" },
  upper_arm = { "lower_arm", "upper_arm", "hand" },
  lower_arm = { "hand", "lower_arm" },
  upper_leg = { "lower_leg", "upper_leg", "foot" },
  lower_leg = { "foot", "lower_leg" },
  tail = { "tail" },
  wing = { "wing" },
}
local LIMBS = { upper_arm = true, lower_arm = true, upper_leg = true, lower_leg = true }

---@class gmm.rig.joints
local joints = {}

---@param from gmm.Point
---@param to gmm.Point
---@return number dx
---@return number dy upward if the points are one
local function direction(from, to)
  local length = distance(from, to)
  if length < 1e-6 then
    return 0, -1
  end
  return (to[1] - from[1]) / length, (to[2] - from[2]) / length
end

---@param shape gmm.RigShape
---@param list gmm.RigShape[]
---@return gmm.RigShape?
local function successor(shape, list)
  local children = those(list, function(other)
    return other.parent == shape
  end)
  return shapes.largest(children, LEADS_TO[shape.role] or {})
end

--- The middle of the overlap; for parts that do not touch, the nearest point.
---@param shape gmm.RigShape
---@param other gmm.RigShape
---@return gmm.Point
local function meeting(shape, other)
  local contact = shapes.contact(shape, other)
  return contact[1] and mean(contact) or (shapes.nearest(shape, (shapes.nearest(other, shape.centre))))
end

--- A limb often lies along its parent, so only the overlap at its inner end counts.
---@param shape gmm.RigShape
---@param parent gmm.RigShape
---@param child gmm.RigShape?
---@return gmm.Point
local function limb_joint(shape, parent, child)
  local anchor = LIMBS[parent.role] and meeting(parent, shape)
    or shape.role:find("arm") and { parent.centre[1], parent.top }
    or { parent.centre[1], parent.centre[2] }
  local dx, dy = shape.axis[1], shape.axis[2]
  if shape.length < 1.4 * shape.width then
    dx, dy = direction(shape.centre, child and meeting(shape, child) or anchor)
  end
  local depth = math.min(shape.width, 0.45 * shape.length)
  local cap = best({ shapes.cap(shape, dx, dy, depth), shapes.cap(shape, -dx, -dy, depth) }, function(points)
    local middle = mean(points)
    local from_child = child and select(2, shapes.nearest(child, middle)) or 0
    from_child = from_child + (child and shapes.share(shape, child) > 0.5 and distance(middle, child.centre) or 0)
    return from_child - select(2, shapes.nearest(parent, middle)) - 0.5 * distance(middle, anchor)
  end) --[[@as table[] ]]
  -- A shoulder or hip is in the middle of the limb's end, however little of it the body covers.
  local shared = those(LIMBS[parent.role] and cap or {}, function(point)
    return parent.filled[point.key]
  end)
  return mean(shared[1] and shared or cap)
end

---@param shape gmm.RigShape
---@param list gmm.RigShape[]
---@return gmm.Point
local function trunk_joint(shape, list)
  local hips = {}
  for _, other in ipairs(list) do
    hips[#hips + 1] = other.parent == shape and other.role == "upper_leg" and other.joint or nil
  end
  return mean(hips[1] and hips or shapes.cap(shape, 0, 1, (shape.bottom - shape.top) / 2))
end

--- Much of a wing may lie on the body; it turns where it is deepest in. A folded one turns at the end towards the head.
---@param shape gmm.RigShape
---@param parent gmm.RigShape
---@param list gmm.RigShape[]
---@return gmm.Point
local function wing_root(shape, parent, list)
  if shapes.share(shape, parent) > 0.6 then
    local head = shapes.largest(list, { "head" })
    return shapes.end_near(shape, head and head.centre or { parent.centre[1], parent.top }, 1)
  end
  local contact, middle = shapes.contact(shape, parent), meeting(shape, parent)
  local dx, dy = direction(shape.centre, middle)
  local inner = those(contact, function(point)
    return (point[1] - middle[1]) * dx + (point[2] - middle[2]) * dy >= 0
  end)
  return inner[1] and mean(inner) or middle
end

--- Two parts that turn about a point which both cover can never come apart, so a joint is drawn in to one. A limb's
--- round end leaves it some play.
---@param joint gmm.Point
---@param shape gmm.RigShape
---@return gmm.Point
local function closed(joint, shape)
  local contact = shape.parent and shapes.contact(shape, shape.parent) or {}
  local shared, apart = best(contact, function(point)
    return -distance(point, joint)
  end)
  local play = math.max(shape.cell, LIMBS[shape.role] and 0.15 * shape.width or 0)
  if not shared or -apart <= play then
    return joint
  end
  local dx, dy = direction(shared, joint)
  return { shared[1] + dx * play, shared[2] + dy * play }
end

---@param shape gmm.RigShape
---@param list gmm.RigShape[]
---@return gmm.Point
local function find_joint(shape, list)
  local parent = shape.parent
  if not parent then
    return trunk_joint(shape, list)
  elseif LIMBS[shape.role] then
    return limb_joint(shape, parent, successor(shape, list))
  elseif shape.role == "wing" and parent.role ~= "wing" then
    return wing_root(shape, parent, list)
  elseif shape.role == "cloth" then
    local contact = shapes.contact(shape, parent)
    local _, height = best(contact, function(point)
      return -point[2]
    end)
    local hem = those(contact, function(point)
      return point[2] <= (shape.bottom - shape.top) / 6 - height
    end)
    return hem[1] and mean(hem) or meeting(shape, parent)
  end
  return meeting(shape, parent)
end

---@param shape gmm.RigShape
---@param list gmm.RigShape[]
---@return gmm.Point
local function find_tip(shape, list)
  local child = successor(shape, list)
  if child and distance(child.joint, shape.joint) >= math.max(1, 0.1 * shape.length) then
    return child.joint
  end
  local dx, dy = direction(shape.joint, shape.centre)
  if shape.role == "hip" or shape.role == "torso" or distance(shape.joint, shape.centre) < 0.05 * shape.length then
    dx, dy = 0, -1
  elseif shape.length > 2 * shape.width then
    local sign = dx * shape.axis[1] + dy * shape.axis[2] < 0 and -1 or 1
    dx, dy =
      direction(shape.joint, mean(shapes.cap(shape, sign * shape.axis[1], sign * shape.axis[2], shape.width / 2)))
  end
  local far = mean(shapes.cap(shape, dx, dy, shape.width / 4))
  local length = math.max(1, (far[1] - shape.joint[1]) * dx + (far[2] - shape.joint[2]) * dy)
  return { shape.joint[1] + dx * length, shape.joint[2] + dy * length }
end

---@param shape gmm.RigShape
---@param fractions? gmm.Point of its image
---@return gmm.Point?
local function placed(shape, fractions)
  local picture = shape.image
  return fractions and { matrix.apply(shape.matrix, fractions[1] * picture.width, fractions[2] * picture.height) }
end

--- Sets joint and tip. What is given is kept.
---@param list gmm.RigShape[]
---@param given table<string, gmm.RigBone>
function joints.assign(list, given)
  for _, trunks in ipairs({ false, true }) do
    for _, shape in ipairs(list) do
      if (shape.parent == nil) == trunks then
        shape.joint = placed(shape, (given[shape.name] or {}).joint) or closed(find_joint(shape, list), shape)
      end
    end
  end
  for _, shape in ipairs(list) do
    shape.tip = placed(shape, (given[shape.name] or {}).tip) or find_tip(shape, list)
  end
end

--- How far forward of its parent's middle a part of each role tends to be.
local FORWARD = { face = 1, head = 0.7, weapon = 0.3, hair = -0.3, cloth = -0.3, wing = -0.5, tail = -1 }

--- Toes and faces point forward and tails back; in a three-quarter view the nearer limbs are further back.
---@param list gmm.RigShape[]
---@return "left"|"right"
---@return boolean doubtful whether the signs are few, or disagree
function joints.facing(list)
  local votes, cast = 0, 0
  ---@param weight number
  ---@param ahead number pixels to the right
  ---@param full number how many make a whole vote
  local function vote(weight, ahead, full)
    local value = weight * math.max(-1, math.min(1, ahead / full))
    votes, cast = votes + value, cast + math.abs(value)
  end
  for _, shape in ipairs(list) do
    local parent, role, height = shape.parent, shape.role, shape.bottom - shape.top
    if role == "head" and parent then -- a beast carries its head far ahead of its body
      local trunk = parent --[[@as gmm.RigShape]]
      while trunk.parent and trunk.parent.family == shape.family do
        trunk = trunk.parent --[[@as gmm.RigShape]]
      end
      vote(3, (shape.centre[1] - trunk.centre[1]) * math.abs(shape.centre[1] - trunk.centre[1]), trunk.length ^ 2 / 2)
    end
    if role == "foot" and parent and not shapes.contact(shape, parent)[1] then
      vote(1, shape.centre[1] - mean(shapes.cap(shape, 0, -1, 0.3 * height))[1], 0.15 * shape.length)
    elseif role == "foot" then
      vote(1.5, shape.centre[1] - shape.joint[1], 0.15 * shape.length)
    elseif role:find("leg$") and not successor(shape, list) then
      local sole, ankle = mean(shapes.cap(shape, 0, 1, 0.12 * height)), mean(shapes.cap(shape, 0, 1, 0.45 * height))
      vote(1, sole[1] - ankle[1], 0.15 * shape.width)
    elseif FORWARD[role] and parent and parent.role ~= role and shape.detail ~= "headwear" then
      vote(FORWARD[role], shape.centre[1] - parent.centre[1], 0.3 * (parent.right - parent.left))
    end
    for _, other in ipairs(role:find("^upper_") and list or {}) do
      if other.role == role and other.z > shape.z then
        vote(0.4, shape.joint[1] - other.joint[1], shape.width)
      end
    end
  end
  return votes < 0 and "left" or "right", math.abs(votes) < math.max(0.3, 0.3 * cast)
end

return joints
