--- A public name.

local publish = require("engine.publish")

return publish("gmm.godot", require("ops.godot"))
