--- Checks that a skeleton could be a body.

local LIMBS = { upper_arm = true, lower_arm = true, hand = true, upper_leg = true, lower_leg = true, foot = true }

--- Findings in the form that the layout's have.
---@param list gmm.RigShape[]
---@return gmm.RigFinding[]
return function(list)
  local findings, sides = {}, {}
  local function note(level, kind, parts, format)
    local message = format:format(table.unpack(parts))
    findings[#findings + 1] = { level = level, check = kind, parts = parts, message = message }
  end
  for _, shape in ipairs(list) do
    sides[shape.role .. (shape.side or "")] = true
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
  return findings
end
