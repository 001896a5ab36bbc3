--- A public name.

local publish = require("engine.publish")

return publish("gmm.rig", require("ops.rig"))
