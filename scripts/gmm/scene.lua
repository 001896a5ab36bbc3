--- A public name.

local publish = require("engine.publish")

return publish("gmm.scene", require("ops.scene"))
