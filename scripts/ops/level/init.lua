--- Baked sprites made ready for painting levels. docs/levels.md is the manual.

local ground = require("ops.level.ground")
local step = require("native.step")

---@class gmm.level
local level = {
  cliffs = step.keep_line(require("ops.level.cliffs").add),
  diamonds = step.keep_line(ground.diamonds),
  paint_over = step.keep_line(require("ops.level.drawings").apply),
  strips = step.keep_line(require("ops.level.strips")),
  terrains = step.keep_line(ground.terrains),
}

return level
