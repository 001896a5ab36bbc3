--- A public name.

local publish = require("engine.publish")

return publish("gmm.rig.segment", require("ops.rig.segment"))
