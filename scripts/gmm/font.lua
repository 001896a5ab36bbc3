--- A public name.

local publish = require("engine.publish")

return publish("gmm.font", require("ops.font"))
