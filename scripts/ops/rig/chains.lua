--- Parents for the body itself: the spine, limbs, tails and wings. Each grows outward from the trunk, piece by piece.

local roles = require("ops.rig.roles")
local shapes = require("ops.rig.shapes")

local best, those, distance, same_limb = shapes.best, shapes.those, shapes.distance, roles.same_limb

---@class gmm.rig.chains
local chains = {}

---@param shape gmm.RigShape
---@param other gmm.RigShape
---@return number from 0, if they do not touch, to 1
local function closeness(shape, other)
  return math.sqrt(shapes.share(shape, other)) / (1 + 0.15 * math.abs(shape.z - other.z))
end

--- Like closeness, but it goes on falling below 0 as they part.
---@param shape gmm.RigShape
---@param other gmm.RigShape
---@return number
local function fit(shape, other)
  return closeness(shape, other) - shapes.gap(shape, other) / shape.length
end

---@param shape gmm.RigShape
---@return boolean
local function is_trunk(shape)
  return shape.role == "torso" or shape.role == "hip"
end

--- Where on a trunk a part of some role usually starts: arms at the top, and the rest anywhere.
---@param role string
---@param trunk gmm.RigShape
---@return gmm.Point
function chains.anchor(role, trunk)
  return { trunk.centre[1], roles.LIMB[role] == "arm" and trunk.top or trunk.centre[2] }
end

--- Which part to attach next: the innermost by its name, then one that touches, then the farthest from its limb's end.
---@param shape gmm.RigShape
---@param attached gmm.RigShape[]
---@param list gmm.RigShape[]
---@return number
function chains.priority(shape, attached, list)
  local limb = roles.LIMB[shape.role]
  local trunk = best(attached, function(other)
    return is_trunk(other) and other.family == shape.family and (other.role == "torso" and other.area or 0)
  end) or attached[1]
  local touching = best(attached, function(other)
    return (is_trunk(other) or other.role == shape.role) and shapes.contact(shape, other)[1] and 1
  end)
  local tip = limb
    and (shape.side or shape.group ~= "")
    and best(list, function(other)
      local beyond = roles.LIMB[other.role] == limb and roles.step(other) > roles.step(shape)
      return beyond and same_limb(shape, other) and roles.step(other)
    end)
  if shape.role == "head" then
    return shape.area
  end
  local reach = distance(shape.centre, chains.anchor(shape.role, trunk))
    - (tip and distance(shape.centre, tip.centre) or 0)
  return (limb and -4 * roles.step(shape) or 0) + (touching and 2 or 0) - math.atan(reach / trunk.length) / 2
end

--- An earlier piece of the same kind that this one carries on, as in a tail of three.
---@param shape gmm.RigShape
---@param attached gmm.RigShape[]
---@return gmm.RigShape?
local function earlier_piece(shape, attached)
  local limb = roles.LIMB[shape.role]
  return (
    best(attached, function(other)
      local alike = other.role == shape.role and (not limb or roles.step(other) == roles.step(shape))
      local kin = alike and other.side == shape.side and same_limb(shape, other)
      local deeper = other.parent and other.parent.role == other.role
      return kin and shapes.contact(shape, other)[1] and closeness(shape, other) + (deeper and 1 or 0)
    end)
  )
end

--- Whether a piece starts at another's outer end and goes on from there, rather than lying beside it.
---@param shape gmm.RigShape
---@param earlier gmm.RigShape
---@return boolean
local function follows(shape, earlier)
  local base = earlier.parent or earlier
  local root = shapes.contact(earlier, base)[1] and shapes.mean(shapes.contact(earlier, base)) or base.centre
  root = is_trunk(base) and shapes.nearest(earlier, chains.anchor(shape.role, base)) or root
  local function farthest(of)
    return select(
      2,
      best(of.points, function(point)
        return distance(point, root)
      end)
    )
  end
  return select(2, shapes.nearest(shape, root)) > 0.25 * farthest(earlier) and farthest(shape) > 1.1 * farthest(earlier)
end

--- The pieces at which the limbs so far end, for a piece further out.
---@param shape gmm.RigShape
---@param attached gmm.RigShape[]
---@return gmm.RigShape[]
local function limb_ends(shape, attached)
  local inner, passed = {}, {}
  for _, other in ipairs(attached) do
    local kin = roles.LIMB[other.role] == roles.LIMB[shape.role] and other.family == shape.family
    if kin and roles.step(other) < roles.step(shape) then
      inner[#inner + 1], passed[other.parent or other] = other, other.parent ~= nil
    end
  end
  return those(inner, function(other)
    return not passed[other]
  end)
end

--- The limb that its name says, unless it and its twin lie on each other's: twins that look alike get placed so.
---@param shape gmm.RigShape
---@param attached gmm.RigShape[]
---@param list gmm.RigShape[]
---@return gmm.RigShape? parent
---@return boolean? doubtful
local function own_limb(shape, attached, list)
  local function is_peer(other)
    return other ~= shape and other.role == shape.role and other.detail == shape.detail
  end
  local ends = limb_ends(shape, attached)
  local shoulder = not ends[2] and ends[1] and ends[1].detail == "shoulder" and not ends[1].side and ends[1]
  local nearer = best(list, function(other)
    local opposite = is_peer(other) and shape.side and other.side and other.side ~= shape.side
    return shoulder and opposite and fit(other, shoulder) > fit(shape, shoulder) and 1
  end)
  if nearer then -- only one shoulder is drawn, and two arms on it would swing as one
    return nil
  end
  local function taken(other)
    return best(attached, function(peer)
      return peer.parent == other and is_peer(peer) and 1
    end)
  end
  local named = best(ends, function(other)
    local exact = other.side == shape.side and other.group == shape.group
    return same_limb(shape, other) and fit(shape, other) + (exact and 0.3 or 0) - (taken(other) and 0.6 or 0)
  end)
  local lain_on = best(ends, function(other)
    return not same_limb(shape, other) and not taken(other) and shapes.contact(shape, other)[1] and fit(shape, other)
  end)
  if not lain_on then
    return named
  end
  local twin = best(list, function(other)
    return is_peer(other) and same_limb(other, lain_on) and fit(other, lain_on)
  end)
  if named and twin then
    local crossed, straight = fit(shape, lain_on) + fit(twin, named), fit(shape, named) + fit(twin, lain_on)
    return 0.75 * crossed > straight and fit(twin, named) > 0 and lain_on or named
  end
  -- With no twin to change places with, "front" may mean the near side in one name and the fore leg in another.
  return not twin and not (named and fit(shape, named) > 0) and lain_on or named
end

--- The best of the roles that it hangs from, among those that it touches; or else the nearest.
---@param shape gmm.RigShape
---@param rule string[]
---@param attached gmm.RigShape[]
---@return gmm.RigShape? parent
---@return boolean? doubtful
local function base_of(shape, rule, attached)
  local wanted = {}
  for i = 2, #rule do
    wanted[rule[i]] = not roles.LIMB[rule[i]] and #rule - i or nil
  end
  local bases = those(attached, function(other)
    local passed = other.role == "neck"
      and best(attached, function(further)
        return further.parent == other and further.role == "neck" and 1
      end)
    return wanted[other.role] and other.family == shape.family and not passed
  end)
  local limb = shape.role == "upper_arm" or shape.role == "upper_leg"
  local function score(other)
    local touches = shapes.gap(shape, other) < 0.1 * shape.width
    local start = limb and shapes.nearest(shape, chains.anchor(shape.role, other))
    local off = start and select(2, shapes.nearest(other, start)) / shape.length or 0
    return (touches and 1 + (wanted[other.role] or 0) or 0) + fit(shape, other) - off
  end
  local parent, most = best(bases[1] and bases or attached, score)
  local _, next_most = best(bases, function(other)
    return other ~= parent and score(other)
  end)
  return parent, next_most > most - 0.1 or not bases[1] and (#attached > 1 or shape.family ~= attached[1].family)
end

---@param shape gmm.RigShape
---@param rule string[] its role, then those that it hangs from
---@param attached gmm.RigShape[]
---@param list gmm.RigShape[]
---@return gmm.RigShape? parent
---@return boolean? doubtful
function chains.choose(shape, rule, attached, list)
  local layer = best(roles.LIMB[shape.role] and attached or {}, function(other)
    local shared = roles.same_piece(shape, other) and math.min(shapes.share(shape, other), shapes.share(other, shape))
    return shared and shared > 0.7 and shared
  end)
  if layer then
    return layer
  end
  local limb = roles.LIMB[shape.role] and own_limb(shape, attached, list)
  local parent, doubtful = limb, nil
  if not limb then
    parent, doubtful = base_of(shape, rule, attached)
  end
  local earlier = earlier_piece(shape, attached)
  if parent and not earlier and (shape.role == "wing" or shape.role == "tail") then -- a piece between may be lost
    local piece = best(attached, function(other)
      local gap = other.role == shape.role and other.side == shape.side and shapes.gap(shape, other)
      return gap and gap < shapes.gap(shape, parent) and -gap
    end)
    return piece or parent, doubtful or piece ~= nil
  elseif not earlier or not parent then
    return parent, doubtful
  elseif not shapes.contact(shape, parent)[1] then
    return earlier
  elseif is_trunk(shape) or shape.role == "head" or shape.role == "wing" and shape.side then
    return shapes.share(shape, earlier) > shapes.share(shape, parent) and earlier or parent, true
  end
  local box = shapes.bounds(list)
  local stands = roles.LIMB[shape.role] == "leg" and earlier.bottom > box.bottom - 0.08 * (box.bottom - box.top)
  local one_of_a_kind = shape.side or shape.group ~= "" or shape.role == "tail" or shape.role == "neck"
  if not stands and (follows(shape, earlier) or one_of_a_kind and shape.role ~= "wing") then
    return earlier, not one_of_a_kind
  end
  return parent, doubtful or not stands
end

return chains
