--- A public name.

local publish = require("engine.publish")

return publish("gmm.step", require("ops.step"), true)
