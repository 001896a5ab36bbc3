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

for i, rule in ipairs(roles.HANGS_FROM) do
  roles.NAMES[i] = rule[1]
end

return roles
