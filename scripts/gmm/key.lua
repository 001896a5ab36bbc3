--- A public name.

local publish = require("engine.publish")

return publish("gmm.key", require("ops.key"))
