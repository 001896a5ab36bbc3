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

options.animate = schema.new({
  fps = options.fps(nil, "frames a second", "the mean of the durations, or 10"),
  loop = option.boolean(true, "start again after the last frame"),
  durations = option.list(
    nil,
    { of = option.number(nil, { min = 1, max = 1e6 }), help = "milliseconds for each frame" }
  ),
}, "gmm.AnimateOptions")

return options
