--- A public name.

local publish = require("engine.publish")

return publish("gmm.fx", require("ops.fx"))
