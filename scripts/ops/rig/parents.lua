--- Gives each placed part a role and a parent.

local carried = require("ops.rig.carried")
local chains = require("ops.rig.chains")
local check = require("engine.check")
local digits = require("ops.rig.digits")
local guess = require("ops.rig.guess")
local linkage = require("ops.rig.linkage")
local meanings_of = require("ops.rig.names")
local roles = require("ops.rig.roles")
local shapes = require("ops.rig.shapes")

local best, those, is_above = shapes.best, shapes.those, shapes.is_above

local RIVAL = 0.25 -- of the overlap with the parent; less is a graze

---@class gmm.rig.parents
local parents = {}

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

--- What each of these parts is, by its name and the others'. What is given is kept.
---@param names string[]
---@param settings gmm.RigSettings
---@return table<string, gmm.RigMeaning>
function parents.meanings(names, settings)
  local labels, by_name = {}, {}
  for i, name in ipairs(names) do
    labels[i] = settings.names[name] or name
  end
  local list = meanings_of(labels)
  for i, meaning in ipairs(list) do
    local own = settings.bones[names[i]] or {}
    meaning.role, meaning.side = own.role or meaning.role, own.side or meaning.side
    meaning.detail, by_name[names[i]] = not own.role and meaning.detail or nil, meaning
  end
  roles.settle(list)
  return by_name
end

--- The part that all others hang from: the hip, or the torso, of the largest creature.
---@param list gmm.RigShape[]
---@return gmm.RigShape
local function trunk_of(list)
  local bulk = {}
  for _, shape in ipairs(list) do
    bulk[shape.family or ""] = (bulk[shape.family or ""] or 0) + shape.area
  end
  return (
    best(list, function(shape)
      local rank = shape.role == "hip" and 3 or shape.role == "torso" and 2 or shape.role == "head" and 1 or 0
      rank = rank == 0 and shape.role == "accessory" and not shape.detail and 0.5 or rank -- not a wing, say
      local rider = best(list, function(other)
        return bulk[other.family or ""] > bulk[shape.family or ""] and 1
      end)
      return not shape.parent and rank - (rider and 4 or 0) - 0.4 / (1 + shape.area)
    end)
  ) --[[@as gmm.RigShape]]
end

--- Whether a piece of a limb does not touch the parent that the names give it, but does touch something else.
---@param shape gmm.RigShape
---@param list gmm.RigShape[]
---@return boolean
local function is_adrift(shape, list)
  return roles.LIMB[shape.role] ~= nil
    and not shapes.contact(shape, shape.parent)[1]
    and nil
      ~= best(list, function(other)
        return linkage.may_bear(other, shape) and shapes.contact(shape, other)[1] and 1
      end)
end

--- Whether it does not touch its parent, or lies on another part that the names do not rule out.
---@param shape gmm.RigShape
---@param list gmm.RigShape[]
---@return boolean
local function is_contested(shape, list)
  local share, unheld = shapes.share(shape, shape.parent), shape.role == "weapon" and shape.parent.role ~= "hand"
  local loose = shape.nameless or unheld or shape.role == "accessory"
  local rival = best(list, function(other)
    local peer = other.role == shape.parent.role and roles.same_limb(shape, other)
    local possible = other ~= shape.parent and (loose or peer or shape.role == "cloth" and other.role == "cloth")
    return possible and shapes.share(shape, other) > RIVAL * share and not is_above(shape, other) and 1
  end)
  return share == 0 or rival ~= nil
end

--- Sets each shape's meaning and parent. What is given is kept.
---@param list gmm.RigShape[]
---@param meanings table<string, gmm.RigMeaning>
---@param given table<string, gmm.RigBone>
function parents.assign(list, meanings, given)
  for _, shape in ipairs(list) do
    for field, value in pairs(meanings[shape.name]) do
      shape[field] = value
    end
    shape.nameless = not shape.role
  end
  guess(list)
  local decided = obey(list, given)
  local trunk = trunk_of(list)
  local attached, free = { trunk }, {}
  local function attach(kind, rule, test)
    local waiting = those(list, function(shape)
      return shape ~= trunk and test(shape)
    end)
    while waiting[1] do
      local shape = best(waiting, function(one)
        return kind.priority(one, attached, list)
      end) --[[@as gmm.RigShape]]
      if not decided[shape] then
        local allowed = those(attached, function(other)
          return not is_above(shape, other) and not (other.apart and other.detail == "shadow")
        end)
        shape.parent, shape.doubtful = kind.choose(shape, rule, allowed, list)
        free[shape] = shape.parent and (shape.nameless and shape.role ~= "torso" or is_adrift(shape, list))
        shape.apart = not shape.parent and shape.role == "accessory"
      end
      attached[#attached + 1] = shape
      waiting = those(waiting, function(one)
        return one ~= shape
      end)
    end
  end
  for _, rule in ipairs(roles.HANGS_FROM) do
    attach(carried.ROLES[rule[1]] and carried or chains, rule, function(shape)
      return shape.role == rule[1] and shape.detail ~= "digit"
    end)
  end
  attach(digits, {}, function(shape)
    return shape.detail == "digit"
  end)
  linkage.revise(list, free, trunk)
  name_lower_segments(list, given)
  for _, shape in ipairs(list) do
    shape.contested = shape.parent and not decided[shape] and is_contested(shape, list)
  end
end

return parents
