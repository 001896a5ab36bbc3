--- The options of an animation, and the one meaning of a frame rate.

local option = require("engine.option")
local schema = require("engine.schema")

local options = {}

---@param default? number
---@param help string
---@param auto? string
---@return gmm.Option
function options.fps(default, help, auto)
  return option.number(default, { min = 0.001, max = 1000, help = help, auto = auto })
end

local FRAME, WAY = option.integer(nil, { min = 0 }), option.list(nil, { of = option.number(), count = 2 })

options.animate = schema.new({
  fps = options.fps(nil, "frames a second", "the mean of the durations, or 10"),
  loop = option.boolean(true, "start again after the last frame"),
  durations = option.list(
    nil,
    { of = option.number(nil, { min = 1, max = 1e6 }), help = "milliseconds for each frame" }
  ),
  events = option.map(nil, {
    of = option.either(nil, { of = { FRAME, option.list(nil, { of = FRAME, count = { 1 } }) } }),
    help = "the frames, from 0, on which each named thing happens",
  }),
  travel = option.list(nil, {
    of = option.number(),
    count = 2,
    unit = "tiles",
    help = "how far the game should move it along x and y in one pass",
  }),
  moves = option.list(
    nil,
    { of = WAY, unit = "tiles", help = "the travel from each frame to the next, if it is uneven" }
  ),
}, "gmm.AnimateOptions")

return options
