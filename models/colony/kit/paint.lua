--- The colony's materials. Machines are white, orange and navy; the planet is rose, plum and teal.

local PANELS = { kind = "cells", size = { 0.7, 0.55 }, joint = 0.3, variation = 0.03, joint_width = 0.018 }
local STRATA = { grain = 0.07, grain_size = { 1.2, 0.07 } }

---@param color string
---@param emissive? number
---@return gmm.Material
local function glow(color, emissive)
  return { color = color, emissive = emissive or 1 }
end

return {
  shell = { color = "#faf6f2", specular = 0.35, roughness = 0.35 },
  hull = { color = "#f6f2ee", pattern = PANELS, bump = 0.3, specular = 0.3, roughness = 0.4, grime = 0.15 },
  orange = { color = "#ff8028", specular = 0.3, roughness = 0.4 },
  navy = { color = "#3c4466", specular = 0.25, roughness = 0.5 },
  plate = { color = "#8c90a8", pattern = { from = "concrete", joint = 0.3 }, bump = 0.3, specular = 0.15 },
  footing = { color = "#3c4466", specular = 0.25, shadowless = true }, -- or what overhangs it would join it in shadow
  girder = { color = "#545c84", pattern = { kind = "cells", size = 0.5, joint = 0.35, variation = 0.08 }, bump = 0.5 },
  treads = { color = "#9094b4", pattern = { kind = "ridges", size = { 0, 0.28 }, joint = 0.3 }, bump = 0.3 },
  ribbed = { color = "#4c5470", pattern = { kind = "ridges", size = { 0, 0.09 }, joint = 0.4 }, bump = 0.8 },
  steel = { color = "#ccd4e4", specular = 0.6, metal = 0.5, roughness = 0.35 },
  gold = { color = "#ffc450", specular = 0.65, metal = 0.6, roughness = 0.3 },
  visor = { color = "#205880", emissive = 0.08, specular = 0.65, roughness = 0.12, reflectance = 3 },

  cyan = glow("#40e8f0"),
  amber = glow("#ffa850"),
  red = glow("#ff4038"),
  pink = glow("#ff58b0", 0.8),

  rock = { color = "#8e5670", pattern = STRATA, bump = 0.25 },
  boulder = { color = "#74587c", pattern = "speckle", bump = 0.2 },
  dust = { color = "#cc9080", pattern = { grain = 0.035, grain_size = 0.06 }, bump = 0.2 },
  moss = { color = "#34707c", pattern = { grain = 0.08, grain_size = 0.05 }, bump = 0.4 },
}
