--- The options of a figure's keyframes.

local easing = require("engine.easing")
local option = require("engine.option")
local schema = require("engine.schema")

local options = {}

options.keys = schema.new({
  loop = option.boolean(true, "the last key leads back to the first"),
  curve = easing.option("spline", { help = "for the keys that name none" }, "spline"),
}, "gmm.KeysOptions")

options.key = schema.new({
  time = option.number(nil, { min = 0, max = 1, required = true, help = "as a share of the whole" }),
  pose = option.any(nil, {
    type = "table<string, gmm.Vec3|gmm.Placement>",
    help = "as for `figure:pose`; other joints are at rest",
  }),
  reach = option.map(nil, { of = option.vector(), help = "by joint, a target as for `pose:place`" }),
  bend = option.map(nil, { of = option.vector(), help = "by those joints, where the elbow or knee points" }),
  curve = easing.option(nil, { help = "eases the way to the next key; four numbers are as in CSS" }, "spline"),
}, "gmm.PoseKey")

return options
