--- A public name.

local publish = require("engine.publish")

return publish("gmm.light", require("ops.light"))
