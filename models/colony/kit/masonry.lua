--- The dungeon's materials. At a tile of 32 pixels, a pixel is 1/16 along a wall and 1/22 up it.

local BLOCKS = { kind = "cells", size = { 0.5, 5.5 / 22 }, stagger = 0.5, joint = 0.36, variation = 0.14 }

return {
  wall = { color = "#7c7490", pattern = BLOCKS, bump = 0.6 },
  dressed = { color = "#a49ca8", pattern = "speckle" },
  dark = { color = "#544c6c", pattern = "speckle" },
  verdigris = { color = "#4c9c94", specular = 0.3 },
  gold = { color = "#f0b840", specular = 0.5 },
  bone = { color = "#e4d8bc" },
  cloth = { color = "#b43048", emissive = 0.06 },
  rune = { color = "#48f0d8", emissive = 0.8 },
  void = { color = "#140f20" },
}
