--- The materials that every room shares. At a 48-pixel tile, a pixel is 1/24 along a wall and 1/33 up it.

local ALONG, UP = 1 / 24, 1 / 33

local GRAIN = { grain = 0.03, grain_size = { 0.4, 0.06 } }
local PANELS = { kind = "cells", upright = true, size = { 0, 4 * ALONG }, joint = 0.16, variation = 0.025 }
local BLOCKS = { kind = "cells", size = { 12 * ALONG, 10 * UP }, stagger = 0.5, joint = 0.13, variation = 0.04 }
local LEADED = { kind = "cells", size = { 4 * ALONG, 6 * UP }, stagger = 0.5, joint = 0.4, variation = 0.16 }

---@param color string
---@return gmm.Material
local function stained(color)
  return { color = color, pattern = LEADED, specular = 0.8 }
end

---@class kit.Palette
local palette = {
  ALONG = ALONG,
  UP = UP,

  oak = { color = "#96592f", pattern = GRAIN, specular = 0.08 },
  oak_light = { color = "#b5773f", pattern = GRAIN, specular = 0.08 },
  walnut = { color = "#643c28", pattern = GRAIN, specular = 0.08 },
  pine = { color = "#d3a566", pattern = GRAIN },
  boards = { color = "#b98c5a", pattern = { from = PANELS, size = { 0, 6 * ALONG }, joint = 0.2, variation = 0.05 } },
  door = { color = "#8c5330", pattern = { from = PANELS, joint = 0.26, variation = 0.05 } },
  shadow = { color = "#38241f" },

  limewash = { color = "#ecdcba", pattern = "stucco" },
  wainscot = { color = "#6d8f7c", pattern = PANELS },
  sage = { color = "#5f8572" },
  duck_egg = { color = "#6f9ea8" },
  limestone = { color = "#bdb4a4", pattern = BLOCKS, bump = 0.15 },
  footing = { color = "#8f8a86", pattern = BLOCKS, bump = 0.2 },
  dressed = { color = "#d8cfba", pattern = "stucco" },

  linen = { color = "#f3ead6" },
  madder = { color = "#b5423a" },
  wine = { color = "#832f3a" },
  indigo = { color = "#3f5f94" },
  mustard = { color = "#dfa840" },
  moss = { color = "#5c8548" },
  blush = { color = "#dd9088" },

  china = { color = "#eef0ea", specular = 0.35 },
  gilt = { color = "#e6b548", specular = 0.5 },
  stove_iron = { color = "#41434e", specular = 0.3 },

  --- Panes, by the name of the glass that scenes light through.
  panes = {
    clear = { color = "#b4d8e6", specular = 0.8 },
    violet = stained("#9560dc"),
    azure = stained("#4682e6"),
    green = stained("#48b464"),
    gold = stained("#f4bc40"),
    rose = stained("#e24848"),
  },
}

return palette
