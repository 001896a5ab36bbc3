--- A public name.

local publish = require("engine.publish")

return publish("gmm.rig.compose", require("ops.rig.compose"))
