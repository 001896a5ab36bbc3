--- A public name.

local publish = require("engine.publish")

return publish("gmm.iso", require("ops.iso"))
