--- Krita's blend modes, in its own files and in OpenRaster.

local MODES = {
  diff = "difference",
  dodge = "color_dodge",
  burn = "color_burn",
  linear_dodge = "add",
  soft_light = "root_soft_light",
  soft_light_svg = "soft_light",
  hard_mix_photoshop = "hard_mix",
  hard_mix = "hard mix, of Krita's own kind",
  luminize = "luminosity",
  ["linear light"] = "linear_light",
  ["darker color"] = "darker_color",
  ["lighter color"] = "lighter_color",
}
local OPERATIONS = { erase = "erase", ["destination-in"] = "keep" }

---@param id string
---@return string mode
---@return string? operation
return function(id)
  return OPERATIONS[id] and "normal" or MODES[id] or id, OPERATIONS[id]
end
