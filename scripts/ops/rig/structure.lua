--- Checks that a skeleton could be a body.

local json = require("native.json")

local LIMBS = require("ops.rig.roles").LIMB

--- The parts with their parents, as in "eye, nose on head; sword on hand".
---@param list gmm.RigShape[]
---@return string
local function by_parent(list)
  local children, groups = {}, {}
  for _, shape in ipairs(list) do
    local parent = shape.parent and shape.parent.name or "the root"
    groups[#groups + 1] = not children[parent] and parent or nil
    children[parent] = (children[parent] and children[parent] .. ", " or "") .. shape.name
  end
  for i, parent in ipairs(groups) do
    groups[i] = ("%s on %s"):format(children[parent], parent)
  end
  return table.concat(groups, "; ")
end

--- One warning for all the parents that may be wrong, the guesses first.
---@param list gmm.RigShape[]
---@return gmm.RigFinding?
local function parent_finding(list)
  local guessed, contested, parts = {}, {}, {}
  for _, shape in ipairs(list) do
    table.insert(shape.doubtful and guessed or shape.contested and contested or {}, shape)
  end
  local message = ""
  for _, kind in ipairs({ { guessed, "the parent is a guess" }, { contested, "another parent is possible" } }) do
    for _, shape in ipairs(kind[1]) do
      parts[#parts + 1] = shape.name
    end
    message = kind[1][1] and ("%s%s: %s. "):format(message, by_parent(kind[1]), kind[2]) or message
  end
  message = message .. "If one is wrong, name the right one"
  return parts[1] and { level = "warning", check = "parent", parts = parts, message = message }
end

--- Findings in the form that the layout's have.
---@param skeleton gmm.Skeleton
---@return gmm.RigFinding[]
return function(skeleton)
  local list, findings, sides, nameless = skeleton.shapes, {}, {}, 0
  local function note(level, kind, parts, format)
    local message = format:format(table.unpack(parts))
    findings[#findings + 1] = { level = level, check = kind, parts = json.array(parts), message = message }
  end
  for _, shape in ipairs(list) do
    sides[shape.role .. (shape.side or "")] = true
    nameless = nameless + (shape.nameless and 1 or 0)
  end
  if nameless > 1 and 2 * nameless > #list then
    local message = "the names of %d of the %d parts do not say what they are, so the skeleton is guessed from shapes "
      .. 'and is often wrong; use names such as "head" and "thigh_l", or give roles'
    note("warning", "names", {}, message:format(nameless, #list))
  end
  for _, shape in ipairs(list) do
    for _, other in ipairs(shape.role == "head" and list or {}) do
      -- A grazing or four-legged creature holds its head level with its thighs, so all of it must be lower.
      if
        other.role == "foot" and shape.centre[2] > other.centre[2]
        or other.role == "upper_leg" and shape.top > other.centre[2]
      then
        note(
          "error",
          "structure",
          { shape.name, other.name },
          'the head "%s" lies below "%s"; check their places and names'
        )
        break
      end
    end
    if shape.role == "head" and shape.parent and LIMBS[shape.parent.role] then
      note("warning", "structure", { shape.name, shape.parent.name }, 'the head "%s" hangs from the limb "%s"')
    end
    local twin = shape.role .. (shape.side == "left" and "right" or "left")
    if LIMBS[shape.role] and shape.side and not sides[twin] and not sides[shape.role] then
      note("warning", "pair", { shape.name }, '"%s" has no twin on the other side')
    end
    if shape.joint[1] == shape.tip[1] and shape.joint[2] == shape.tip[2] then
      note("warning", "anchors", { shape.name }, 'the joint and the tip of "%s" are one point')
    end
  end
  findings[#findings + 1] = parent_finding(list)
  if skeleton.facing_doubtful and list[2] then
    note(
      "warning",
      "facing",
      {},
      "it is taken to face " .. skeleton.facing .. ", but little shows that; set the facing"
    )
  end
  return findings
end
