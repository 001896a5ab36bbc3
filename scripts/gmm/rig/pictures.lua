--- A public name.

local publish = require("engine.publish")

return publish("gmm.rig.pictures", require("ops.rig.pictures"))
