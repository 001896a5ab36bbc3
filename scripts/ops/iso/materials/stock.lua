--- The patterns and materials that every project starts with. Sizes are whole pixels on a 32-pixel tile, where a
--- pixel is 1/16 along a wall and 1/22 up it.

local ALONG, UP = 1 / 16, 1 / 22

---@param width number
---@param height number
---@param strength number
---@return gmm.Pattern
local function noise(width, height, strength)
  return { grain = strength, grain_size = { width, height } }
end

-- stylua: ignore
---@type table<string, gmm.Pattern>
local patterns = {
  plain = {},
  plank = { kind = "cells", upright = true, size = { 0, 3 * ALONG }, joint = 0.2, variation = 0.07, grain = 0.03,
    grain_size = { 0.5, ALONG } },
  siding = { kind = "cells", size = { 0, 4 * UP }, joint = 0.24, variation = 0.04, overlap = 0.1 },
  deck = { kind = "cells", size = { 1, 4 * ALONG }, stagger = 0.375, joint = 0.2, variation = 0.06, grain = 0.025,
    grain_size = { 0.5, ALONG } },
  bark = { kind = "cells", upright = true, size = { 0.4, 2 * ALONG }, stagger = 0.37, joint = 0.18, variation = 0.1 },
  brick = { kind = "cells", size = { 5 * ALONG, 3 * UP }, stagger = 0.4, joint = 0.2, variation = 0.1 },
  ashlar = { kind = "cells", size = { 8 * ALONG, 6 * UP }, stagger = 0.5, joint = 0.16, variation = 0.06 },
  shingle = { kind = "cells", size = { 0.25, 0.25 }, stagger = 0.5, joint = 0.2, variation = 0.08, overlap = 0.12 },
  slate = { kind = "cells", size = { 0.375, 0.25 }, stagger = 0.5, joint = 0.2, variation = 0.1, overlap = 0.08 },
  concrete = { kind = "cells", size = { 0.5, 0.5 }, joint = 0.12, variation = 0.03, grain = 0.02 },
  glass = { kind = "cells", size = { 4 * ALONG, 5 * UP }, joint = 0.25, variation = 0.06 },
  weave = { kind = "cells", size = { 2 * ALONG, 1.5 * UP }, stagger = 0.5, variation = 0.11 },
  fieldstone = { kind = "stones", size = { 0.36, 0.22 }, joint = 0.24, variation = 0.12 },
  cobble = { kind = "stones", size = 0.25, joint = 0.24, variation = 0.1 },
  gravel = { kind = "stones", size = 0.11, joint = 0.06, variation = 0.14 },
  flagstone = { kind = "stones", size = 0.5, joint = 0.22, variation = 0.07, grain = 0.02 },
  log = { kind = "ridges", size = { 0, 5 * UP }, joint = 0.3, variation = 0.05 },
  roof_tile = { kind = "ridges", upright = true, size = { 0.3, 3 * ALONG }, joint = 0.22, variation = 0.07,
    overlap = 0.17 },
  furrow = { kind = "ridges", size = { 0, 0.25 }, joint = 0.3, grain = 0.05, grain_size = 0.09 },
  water = { kind = "ridges", size = { 0, 0.5 }, joint = 0.05, grain = 0.04, grain_size = { 0.4, 0.12 } },
  grass = noise(0.14, 0.14, 0.045),
  tall_grass = noise(0.07, 0.25, 0.08),
  soil = noise(0.11, 0.11, 0.06),
  sand = noise(0.08, 0.08, 0.025),
  leaf = noise(0.13, 0.11, 0.1),
  hedge = noise(0.09, 0.08, 0.12),
  crop_leaf = noise(0.1, 0.1, 0.06),
  stucco = noise(0.2, 0.16, 0.018),
  speckle = noise(0.07, 0.06, 0.05),
  grain = noise(0.07, 0.45, 0.05),
  thatch = { kind = "cells", size = { 0, 0.42 }, joint = 0.12, overlap = 0.2, grain = 0.08,
    grain_size = { 0.06, 0.34 } },
  hay = noise(0.06, 0.22, 0.1),
  metal = noise(0.07, 0.3, 0.035),
}

---@type table<string, gmm.Material>
local materials = {
  clay = { color = "#c8b8a8" },

  plank = { color = "#a57a45", pattern = "plank", bump = 0.4 },
  siding = { color = "#a57a45", pattern = "siding", bump = 0.4, grime = 0.1 },
  deck = { color = "#b0834e", pattern = "deck", bump = 0.3 },
  wood = { color = "#9a6c3e", pattern = "grain", bump = 0.15 },
  beam = { color = "#5f4527", pattern = "grain", bump = 0.15 },
  log = { color = "#8a6238", pattern = "log", bump = 1 },
  bark = { color = "#6b4c32", pattern = "bark", bump = 0.6 },
  wicker = { color = "#c09a58", pattern = "weave", bump = 0.4 },

  plaster = { color = "#e6d9bd", pattern = "stucco", bump = 0.1, grime = 0.12 },
  brick = { color = "#a9603f", pattern = "brick", bump = 0.4, grime = 0.1 },
  stone = { color = "#9d9a90", pattern = "fieldstone", bump = 0.5 },
  ashlar = { color = "#b8b0a0", pattern = "ashlar", bump = 0.3, grime = 0.1 },
  rock = { color = "#8e8c88", pattern = "speckle", bump = 0.2 },
  cobble = { color = "#948f86", pattern = "cobble", bump = 0.6 },
  flagstone = { color = "#a8a294", pattern = "flagstone", bump = 0.25 },
  gravel = { color = "#a39a88", pattern = "gravel", bump = 0.4 },
  concrete = { color = "#aeaca4", pattern = "concrete", bump = 0.2 },
  marble = { color = "#e4e0d6", pattern = "stucco", specular = 0.3 },
  terracotta = { color = "#b8683e", pattern = "stucco" },

  roof = { color = "#b5603f", pattern = "roof_tile", bump = 0.5 },
  shingle = { color = "#8a6a48", pattern = "shingle", bump = 0.4 },
  slate = { color = "#5f6b78", pattern = "slate", bump = 0.4, specular = 0.12 },
  thatch = { color = "#c3a05c", pattern = "thatch", bump = 0.4 },

  grass = { color = "#6a9e4a", pattern = "grass", bump = 0.15 },
  tall_grass = { color = "#74a84e", pattern = "tall_grass", translucency = 1 },
  leaf = { color = "#4f7f3a", pattern = "leaf", bump = 0.7, translucency = 0.6 },
  hedge = { color = "#44723a", pattern = "hedge", bump = 0.6, translucency = 0.4 },
  crop = { color = "#5fa043", pattern = "crop_leaf", translucency = 1 },
  hay = { color = "#d6b55e", pattern = "hay", bump = 0.4 },
  soil = { color = "#6b4d33", pattern = "soil", bump = 0.3 },
  tilled = { color = "#6b4d33", pattern = "furrow", bump = 0.7 },
  path = { color = "#c9b189", pattern = "sand", bump = 0.15 },
  sand = { color = "#dcc896", pattern = "sand", bump = 0.1 },
  water = { color = "#3d7ba8", pattern = "water", bump = 0.25, specular = 0.55, roughness = 0.12 },

  iron = { color = "#4a4d56", pattern = "metal", specular = 0.4, metal = 0.8, roughness = 0.45 },
  steel = { color = "#9aa4b0", pattern = "metal", specular = 0.5, metal = 1, roughness = 0.3 },
  brass = { color = "#c9a03e", pattern = "metal", specular = 0.5, metal = 1, roughness = 0.3 },
  copper = { color = "#b8703f", pattern = "metal", specular = 0.45, metal = 1, roughness = 0.35 },
  glass = {
    color = "#8fbcd0",
    pattern = "glass",
    specular = 0.8,
    roughness = 0.08,
    reflectance = 3,
    transmission = 0.75,
  },
  cloth = { color = "#e2d8c4" },
  sacking = { color = "#bfa274", pattern = "speckle", bump = 0.2 },
  rope = { color = "#c2a46c" },
  skin = { color = "#eab48a" },
  soot = { color = "#2a2428" },
  flame = { color = "#ff9a3c", emissive = 1 },
  ember = { color = "#e0501e", emissive = 0.85 },
  glow = { color = "#ffe08a", emissive = 1 },
}

--- Internal.
return { patterns = patterns, materials = materials }
