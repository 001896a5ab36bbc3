--- The solver judges a place by pixels alone. Where its doubt is slight, the part's name can settle it: a left foot
--- that lies on the left shin is where it belongs, however like the right foot it looks.

local parents = require("ops.rig.parents")
local roles = require("ops.rig.roles")
local shapes = require("ops.rig.shapes")

local SLIGHT = 0.7 -- the least confidence that a neighbour can make up for

---@type table<string, boolean> "CHILD PARENT" for the roles that hang together
local JOINED = {}
for _, rule in ipairs(roles.HANGS_FROM) do
  for i, role in ipairs(rule) do
    JOINED[rule[1] .. " " .. role] = true
    JOINED[role .. " " .. rule[1]] = true
    if roles.LIMB[role] and i > 1 then -- a hand that brushes the hip says nothing
      break
    end
  end
end

--- The parts that are not sure, but that need no warning.
---@param parts gmm.Set
---@param layout gmm.SolvedLayout
---@param twins table<string, boolean> those whose only doubt is which of two places they have
---@param settings gmm.RigSettings
---@return table<string, boolean>
return function(parts, layout, twins, settings)
  local vouched, placed = {}, layout.parts
  local function is_slight(name)
    return placed[name] and not placed[name].sure and (twins[name] or placed[name].confidence >= SLIGHT)
  end
  if not shapes.those(parts.names, is_slight)[1] then
    return vouched
  end
  local meanings, list = parents.meanings(parts.names, settings), shapes.of(parts, layout, settings.names)
  local copies = {}
  for _, shape in ipairs(list) do -- one picture with no side in its names may as well lie either way round
    local hash = twins[shape.name] and not meanings[shape.name].side and shape.image:hash()
    if hash and copies[hash] then
      vouched[shape.name], vouched[copies[hash]] = true, true
    elseif hash then
      copies[hash] = shape.name
    end
  end
  local function vouches(other, shape)
    local own, theirs = meanings[shape.name], meanings[other.name]
    local known = placed[other.name].sure or vouched[other.name]
    local joined = JOINED[("%s %s"):format(own.role, theirs.role)] and roles.same_limb(own, theirs)
    local tells_sides = not twins[shape.name]
      or (own.side or own.group ~= "") and own.side == theirs.side and own.group == theirs.group
    return known and joined and tells_sides and shapes.contact(shape, other)[1] and 1
  end
  repeat
    local more = shapes.those(list, function(shape)
      return is_slight(shape.name)
        and not vouched[shape.name]
        and shapes.best(list, function(other)
          return vouches(other, shape)
        end)
    end)
    for _, shape in ipairs(more) do
      vouched[shape.name] = true
    end
  until not more[1]
  return vouched
end
