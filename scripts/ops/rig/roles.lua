--- What a part can be to a character.

---@class gmm.rig.roles
local roles = { NAMES = {} }

--- The roles in the order they are attached, each with the roles that it hangs from, best first.
roles.HANGS_FROM = {
  { "hip" },
  { "torso", "hip" },
  { "neck", "torso", "hip" },
  { "head", "neck", "torso", "hip" },
  { "upper_arm", "torso", "hip" },
  { "lower_arm", "upper_arm", "torso", "hip" },
  { "hand", "lower_arm", "upper_arm", "torso", "hip" },
  { "upper_leg", "hip", "torso" },
  { "lower_leg", "upper_leg", "hip", "torso" },
  { "foot", "lower_leg", "upper_leg", "hip", "torso" },
  { "tail", "hip", "torso" },
  { "wing", "torso", "hip" },
  { "hair", "head" },
  { "ear", "head" },
  { "face", "head" },
  { "cloth", "torso", "hip" },
  { "weapon", "hand", "lower_arm", "upper_arm" },
  { "accessory" },
}

--- The limb that each role is a piece of.
roles.LIMB = { upper_arm = "arm", lower_arm = "arm", hand = "arm", upper_leg = "leg", lower_leg = "leg", foot = "leg" }

roles.OF_THE_HEAD = { hair = true, ear = true, face = true }

local STEPS = { upper_arm = 2, upper_leg = 2, lower_arm = 4, lower_leg = 4, hand = 6, foot = 6 }
local FINER = { shoulder = -1, hinge = -1, cuff = -1, digit = 1 }

--- How far out along its limb a piece is: from 1 for a shoulder to 7 for a finger.
---@param piece gmm.RigMeaning
---@return integer
function roles.step(piece)
  return STEPS[piece.role] + (FINER[piece.detail] or 0)
end

--- Whether nothing in their names says that two parts are of different limbs.
---@param a gmm.RigMeaning
---@param b gmm.RigMeaning
---@return boolean
function roles.same_limb(a, b)
  return (a.side == b.side or not a.side or not b.side)
    and (a.group == b.group or a.group == "" or b.group == "")
    and a.family == b.family
end

--- Whether their names say that two parts are the same piece of one limb, as its outline and its fill are.
---@param a gmm.RigMeaning
---@param b gmm.RigMeaning
---@return boolean
function roles.same_piece(a, b)
  local named = a.side ~= nil or a.group ~= ""
  return named and a.role == b.role and a.detail == b.detail and a.side == b.side and a.group == b.group
end

--- What a meaning becomes beside a part that has a role, and what it is without one.
local DEPENDS = {
  arm = { beside = "upper_arm", becomes = "lower_arm" },
  leg = { beside = "upper_leg", becomes = "lower_leg" },
  visage = { beside = "head", becomes = "face" },
  top = { beside = "torso", becomes = "cloth" },
  bottom = { beside = "hip", becomes = "accessory" },
}

--- Artists often draw no head inside a helmet, and no torso inside a coat. Then these stand in.
local WORN_OVER = { helmet = "head", helm = "head", coat = "torso", robe = "torso", dress = "torso" }

--- Settles the meanings that depend on the other parts: an "arm" beside a shoulder is a lower arm, unless a forearm is.
---@param list gmm.RigMeaning[] changed
function roles.settle(list)
  local settled = {}
  for _, one in ipairs(list) do
    one.role = one.role == "arm" and one.detail == "shoulder" and "upper_arm" or one.role
  end
  for i, one in ipairs(list) do
    local rule, beside = DEPENDS[one.role], {}
    for _, other in ipairs(rule and list or {}) do
      local kin = roles.LIMB[rule.beside] and roles.same_limb(one, other) or not roles.LIMB[rule.beside]
      beside[kin and one.family == other.family and other.detail ~= "hinge" and other.role or ""] = true
    end
    local second = rule and beside[rule.beside] and not (roles.LIMB[rule.beside] and beside[rule.becomes])
    settled[i] = second and rule.becomes or rule and rule.beside or one.role
  end
  local drawn = {}
  for i, one in ipairs(list) do
    one.role, drawn[settled[i] or ""] = settled[i], true
  end
  for _, one in ipairs(list) do
    local inside = (one.role == "face" or one.role == "cloth") and WORN_OVER[one.word]
    if inside and not drawn[inside] then
      one.role, one.detail = inside, nil
    end
  end
end

for i, rule in ipairs(roles.HANGS_FROM) do
  roles.NAMES[i] = rule[1]
end

return roles
