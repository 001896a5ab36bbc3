--- Parents for the parts whose names say nothing, or name a limb that they do not touch.
--- Each pair that touches is weighed by its shapes and depths, and the tree
--- is then chosen as a whole, so that a forearm which lies on the chest still finds its upper arm.

local arborescence = require("ops.rig.arborescence")
local roles = require("ops.rig.roles")
local shapes = require("ops.rig.shapes")

local distance = shapes.distance

local CLOSE = 1 -- a parent is in doubt unless it leads the next by a whole sign
local APART = -100 -- below the weight of any two that touch
local RIVALS = 8 -- the parents that are weighed for one part, nearest in depth first; this bounds the time
local NEXT = { upper_arm = "lower_arm", lower_arm = "hand", upper_leg = "lower_leg", lower_leg = "foot" }

---@class gmm.rig.linkage
local linkage = {}

--- A named piece of a limb can hang only from an earlier piece of such a limb, or from something unnamed.
---@param parent gmm.RigShape
---@param shape gmm.RigShape
---@return boolean
function linkage.may_bear(parent, shape)
  local earlier = roles.LIMB[parent.role]
    and roles.LIMB[parent.role] == roles.LIMB[shape.role]
    and roles.step(parent) < roles.step(shape)
  return parent ~= shape and (shape.nameless or parent.nameless or earlier) or false
end

--- How far out on a shape a point is: 0 at its middle, and 1 where a joint would be. The side of a long one is no end.
---@param shape gmm.RigShape
---@param point gmm.Point
---@return number
local function endness(shape, point)
  local dx, dy = point[1] - shape.centre[1], point[2] - shape.centre[2]
  local along, across = dx * shape.axis[1] + dy * shape.axis[2], dx * shape.axis[2] - dy * shape.axis[1]
  return math.min(3 * math.sqrt(along ^ 2 + (across * shape.width / shape.length) ^ 2) / shape.length, 1)
end

--- Artists draw a joint as two ends that overlap by about the limb's width.
---@param shape gmm.RigShape
---@param parent gmm.RigShape
---@return number from 0 to 1
local function jointedness(shape, parent)
  local contact = shapes.contact(shape, parent)
  local middle, depth = shapes.mean(contact), math.sqrt(#contact) * shape.cell / shape.width
  return math.min(1.5 * depth, 1) * endness(shape, middle) * endness(parent, middle)
end

--- Pieces of one limb tend to be numbered in a row, as "a1" and "a2" are.
---@param a string
---@param b string
---@return boolean
local function in_a_row(a, b)
  local stem, number = a:match("^(.-)(%d+)%D*$")
  local other_stem, other = b:match("^(.-)(%d+)%D*$")
  return stem ~= nil and stem == other_stem and math.abs(tonumber(number) - tonumber(other)) == 1
end

--- The signs for and against a parent. Each counts for one at most, but for those of depth, which go on falling.
---@param shape gmm.RigShape
---@param parent gmm.RigShape
---@param trunk gmm.RigShape
---@param list gmm.RigShape[]
---@return number
local function weight_of(shape, parent, trunk, list)
  local contact, share = shapes.contact(shape, parent), shapes.share(shape, parent)
  if not contact[1] then
    return APART
  end
  local chest = { trunk.centre[1], (trunk.top + trunk.centre[2]) / 2 }
  local reach = parent == trunk and 0 or distance(parent.centre, chest)
  local inward = (distance(shape.centre, chest) < reach and 1 or 0)
    + (distance(shapes.mean(contact), chest) < reach and 1 or 0)
  return jointedness(shape, parent)
    + share
    + (parent == shape.parent and (shape.role == "accessory" and 0.5 or 1) or 0)
    + (parent.role == "head" and 1 or 0)
    + (shape.role == "weapon" and parent == shape.parent and roles.LIMB[parent.role] and 1 or 0)
    + (in_a_row(shape.label, parent.label) and 0.5 or 0)
    - inward * (1 - share)
    - math.log(1 + shapes.between(shape, parent, list))
    - math.log(math.max(math.abs(shape.z - parent.z), 1)) / 2
end

--- An unnamed part takes its role in a limb from where it now hangs.
--- One that carries a hand or a foot is the piece before that.
---@param parent gmm.RigShape
---@param list gmm.RigShape[]
local function restring(parent, list)
  for _, shape in ipairs(list) do
    if shape.parent == parent then
      local limb, following = roles.LIMB[shape.role], NEXT[parent.role]
      local bridges = shapes.best(NEXT[following] and list or {}, function(other)
        return other.parent == shape and other.role == NEXT[following] and not other.nameless and 1
      end)
      if shape.nameless and (bridges or limb and roles.LIMB[parent.role]) then
        shape.role = following or "accessory"
      elseif shape.nameless and limb and shape.role:find("^lower") then
        shape.role = "upper_" .. limb
      end
      restring(shape, list)
    end
  end
end

--- Chooses again for the free parts. The parent that one has already, by its guessed role, is one sign among others.
---@param list gmm.RigShape[] changed
---@param free table<gmm.RigShape, boolean> each has a parent
---@param top gmm.RigShape the part that the body hangs from
function linkage.revise(list, free, top)
  local trunk = shapes.largest(list, { "torso" }) or top
  local body, edges = shapes.those(list, function(shape)
    return shapes.is_above(top, shape)
  end), {}
  for _, shape in ipairs(body) do
    local candidates = shapes.those(free[shape] and body or {}, function(other)
      return other ~= shape.parent and linkage.may_bear(other, shape) and shapes.contact(shape, other)[1]
    end)
    table.sort(candidates, function(a, b)
      return math.abs(a.z - shape.z) < math.abs(b.z - shape.z)
    end)
    for _, other in ipairs({ shape.parent, table.unpack(candidates, 1, math.min(#candidates, RIVALS)) }) do
      local weight = free[shape] and weight_of(shape, other, trunk, list) or 0
      edges[#edges + 1] = { child = shape, parent = other, weight = weight }
    end
  end
  local chosen = arborescence(edges)
  for _, shape in ipairs(body) do
    if free[shape] then
      shape.doubtful = chosen[shape].weight <= APART or shape.role == "weapon" or not shape.nameless
      shape.parent = chosen[shape].parent
    end
  end
  for _, edge in ipairs(edges) do
    local shape, own = edge.child, chosen[edge.child]
    local rival = edge ~= own and edge.weight > own.weight - CLOSE and not shapes.is_above(shape, edge.parent)
    shape.doubtful = shape.doubtful or rival
  end
  restring(top, list)
end

return linkage
