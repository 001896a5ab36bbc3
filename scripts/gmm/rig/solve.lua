--- A public name.

local publish = require("engine.publish")

return publish("gmm.rig.solve", require("ops.rig.solve"))
