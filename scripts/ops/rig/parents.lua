--- Gives each placed part a role and a parent.

local check = require("engine.check")
local guess = require("ops.rig.guess")
local meanings_of = require("ops.rig.names")
local roles = require("ops.rig.roles")
local shapes = require("ops.rig.shapes")

local best, those = shapes.best, shapes.those

--- Roles of which a second part on the same side continues the first.
local SEGMENTED = { upper_arm = true, lower_arm = true, hand = true, upper_leg = true, lower_leg = true, foot = true }
--- Roles that go with whatever they lie on, when they do not touch what they should hang from.
local CARRIED = { weapon = true, cloth = true, hair = true, face = true, ear = true }

---@class gmm.rig.parents
local parents = {}

---@param a gmm.RigShape
---@param b gmm.RigShape
---@return boolean
local function same_limb(a, b)
  return (a.side == b.side or not a.side or not b.side) and (a.group == b.group or a.group == "" or b.group == "")
end

--- Settles the meanings that depend on the other parts: an "arm" beside an upper arm is a lower arm.
---@param list gmm.RigShape[]
local function settle_roles(list)
  local settled = {}
  for i, shape in ipairs(list) do
    local whole = shape.role == "arm" or shape.role == "leg"
    local taken = (whole or shape.role == "visage") and (whole and "upper_" .. shape.role or "head")
    local rival = taken
      and best(list, function(other)
        return other.role == taken and same_limb(shape, other) and 1
      end)
    settled[i] = rival and (whole and "lower_" .. shape.role or "face") or taken or shape.role
  end
  local unknown = 0
  for i, shape in ipairs(list) do
    shape.role, unknown = settled[i], unknown + (settled[i] and 0 or 1)
  end
  if 2 * unknown > #list then
    guess(list)
  end
  for _, shape in ipairs(list) do
    shape.role = shape.role or "accessory"
  end
end

--- Of those that a part touches: one of its limb, then the last of a chain, then the most covered and nearest in depth.
---@param shape gmm.RigShape
---@param candidates gmm.RigShape[]
---@return gmm.RigShape?
local function touched(shape, candidates)
  local function closeness(other)
    return math.sqrt(shapes.share(shape, other)) / (1 + 0.15 * math.abs(shape.z - other.z))
  end
  local _, most = best(candidates, closeness)
  -- Twins that look alike may be placed on each other's side, so a side counts only where the contact bears it out.
  local sides_hold = best(candidates, function(other)
    return same_limb(shape, other) and closeness(other) >= 0.75 * most and 1
  end)
  return (
    best(candidates, function(other)
      local share, limb = shapes.share(shape, other), SEGMENTED[shape.role]
      local deeper = limb and SEGMENTED[other.role] and other.parent and other.parent.role == other.role
      local kin = sides_hold and (limb or shape.role == "weapon") and same_limb(shape, other)
      return share > 0 and (kin and 4 or 0) + (deeper and 2 or 0) + closeness(other)
    end)
  )
end

---@param shape gmm.RigShape
---@param candidates gmm.RigShape[]
---@return gmm.RigShape?
local function nearest(shape, candidates)
  return (
    best(candidates, function(other)
      return -select(2, shapes.nearest(other, shape.centre)) * (same_limb(shape, other) and 1 or 4)
    end)
  )
end

---@param shape gmm.RigShape
---@param rule string[]
---@param attached gmm.RigShape[]
---@param floor number below this a part stands on the ground
---@return gmm.RigShape?
local function choose(shape, rule, attached, floor)
  local wanted = {}
  for i = 2, #rule do
    wanted = wanted[1] and wanted
      or those(attached, function(other)
        return other.role == rule[i] and (same_limb(shape, other) or shapes.contact(shape, other)[1])
      end)
  end
  local natural = touched(shape, wanted)
  local earlier = touched(
    shape,
    those(attached, function(other)
      return other.role == shape.role
        and other.role ~= "accessory"
        and other.side == shape.side
        and same_limb(shape, other)
    end)
  )
  local continues = earlier and SEGMENTED[shape.role] and (shape.side or shape.group ~= "") and earlier.bottom < floor
  if earlier and (continues or not natural) then
    return earlier
  end
  return natural
    or (CARRIED[shape.role] or not wanted[1]) and touched(shape, attached)
    or nearest(shape, wanted[1] and wanted or attached)
end

--- Whether making parent the shape's parent would close a loop.
---@param shape gmm.RigShape
---@param parent gmm.RigShape?
---@return boolean
local function is_above(shape, parent)
  while parent and parent ~= shape do
    parent = parent.parent
  end
  return parent == shape
end

---@param list gmm.RigShape[]
---@param given table<string, gmm.RigBone>
---@return table<gmm.RigShape, boolean> decided
local function obey(list, given)
  local by_name, decided = {}, {}
  for _, shape in ipairs(list) do
    by_name[shape.name] = shape
  end
  for _, shape in ipairs(list) do
    local name = given[shape.name] and given[shape.name].parent
    local parent = by_name[name]
    if is_above(shape, parent) then
      local cycle = { shape.name, parent.name }
      while parent ~= shape do
        parent = parent.parent
        cycle[#cycle + 1] = parent.name
      end
      check.fail("the parents form a cycle: %s", table.concat(cycle, " > "))
    end
    shape.parent, decided[shape] = parent, parent ~= nil or name == false
  end
  return decided
end

--- The second of two "arm" or "leg" parts in a row is the lower one, unless a lower one follows.
---@param list gmm.RigShape[]
---@param given table<string, gmm.RigBone>
local function name_lower_segments(list, given)
  for _, shape in ipairs(list) do
    local limb, parent = shape.role:match("^upper_(.*)"), shape.parent
    local second = limb and parent and parent.role == shape.role and not (given[shape.name] or {}).role
    local lower = second
      and best(list, function(other)
        return other.role == "lower_" .. limb and is_above(parent --[[@as gmm.RigShape]], other) and 1
      end)
    shape.role = second and not lower and "lower_" .. limb or shape.role
  end
end

--- Sets role, side, group and parent. What is given is kept.
---@param list gmm.RigShape[]
---@param given table<string, gmm.RigBone>
function parents.assign(list, given)
  local labels = {}
  for i, shape in ipairs(list) do
    labels[i] = shape.label
  end
  for i, meaning in ipairs(meanings_of(labels)) do
    local own = given[list[i].name] or {}
    list[i].role = own.role or meaning.role --[[@as string]]
    list[i].side, list[i].group = own.side or meaning.side, meaning.group
  end
  settle_roles(list)
  local decided, box = obey(list, given), shapes.bounds(list)
  local trunk = best(list, function(shape)
    local rank = shape.role == "hip" and 3 or shape.role == "torso" and 2 or shape.role == "head" and 1 or 0
    return not shape.parent and rank - 1 / (1 + shape.area)
  end) --[[@as gmm.RigShape]]
  local attached = { trunk }
  for _, rule in ipairs(roles.HANGS_FROM) do
    local waiting = those(list, function(shape)
      return shape.role == rule[1] and shape ~= trunk
    end)
    while waiting[1] do
      -- Outward from the trunk; what is carried goes largest first, so that a button finds its coat.
      local shape = best(waiting, function(one)
        local reach = shapes.distance(one.centre, trunk.centre)
        local rank = (CARRIED[one.role] or one.role == "accessory") and 1 - 1 / (1 + one.area) or 1 / (1 + reach)
        return (touched(one, attached) and 1 or 0) + rank
      end) --[[@as gmm.RigShape]]
      if not decided[shape] then
        local allowed = those(attached, function(other)
          return not is_above(shape, other)
        end)
        shape.parent = choose(shape, rule, allowed, box.bottom - 0.08 * (box.bottom - box.top))
      end
      attached[#attached + 1] = shape
      waiting = those(waiting, function(one)
        return one ~= shape
      end)
    end
  end
  name_lower_segments(list, given)
end

return parents
