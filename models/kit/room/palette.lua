--- The materials that every room shares. At a 48-pixel tile, a pixel is 1/24 along a wall and 1/33 up it.

local ALONG, UP = 1 / 24, 1 / 33

local GRAIN = { grain = 0.03, grain_size = { 0.4, 0.06 } }
local PANELS = { kind = "cells", upright = true, size = { 0, 4 * ALONG }, joint = 0.16, variation = 0.025 }
local BLOCKS = { kind = "cells", size = { 12 * ALONG, 10 * UP }, stagger = 0.5, joint = 0.13, variation = 0.04 }
local LEADED = { kind = "cells", size = { 4 * ALONG, 6 * UP }, stagger = 0.5, joint = 0.4, variation = 0.16 }

--- How a pane looks, and what it does to the light.
---@class kit.Glass
---@field material gmm.Material
---@field light gmm.Glass

--- These tints are deeper than the stock ones, so that blue is still blue in the orange light of dawn.
---@param color string
---@param tint number[]
---@return kit.Glass
local function stained(color, tint)
  return {
    material = { color = color, pattern = LEADED, specular = 0.8 },
    light = { tint = tint, transmittance = 0.85 },
  }
end

---@class kit.Palette
local palette = {
  ALONG = ALONG,
  UP = UP,

  oak = { color = "#a06234", pattern = GRAIN, specular = 0.08 },
  oak_light = { color = "#c08448", pattern = GRAIN, specular = 0.08 },
  walnut = { color = "#70442c", pattern = GRAIN, specular = 0.08 },
  pine = { color = "#d3a566", pattern = GRAIN },
  boards = { color = "#bcd4cc", pattern = { from = PANELS, size = { 0, 6 * ALONG }, joint = 0.12 } },
  door = { color = "#8c5330", pattern = { from = PANELS, joint = 0.26, variation = 0.05 } },
  shadow = { color = "#38241f" },

  limewash = { color = "#ecdcba", pattern = "stucco" },
  wainscot = { color = "#74a088", pattern = PANELS },
  duck_egg = { color = "#6f9ea8" },
  limestone = { color = "#e6cca0", pattern = BLOCKS, bump = 0.15 },
  footing = { color = "#b09878", pattern = BLOCKS, bump = 0.2 },
  dressed = { color = "#f8e6c0", pattern = "stucco" },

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

  ---@type table<string, kit.Glass>
  glass = {
    clear = { material = { color = "#b4d8e6", specular = 0.8 }, light = "clear" },
    violet = stained("#7c48c4", { 0.36, 0.1, 1 }),
    azure = stained("#3468d0", { 0.04, 0.28, 1 }),
    green = stained("#389c58", { 0.08, 0.66, 0.24 }),
    gold = stained("#e8ac34", { 1, 0.68, 0.1 }),
    rose = stained("#cc3438", { 1, 0.1, 0.14 }),
  },
}

return palette
