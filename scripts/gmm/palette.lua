--- A public name.

local publish = require("engine.publish")

return publish("gmm.palette", require("ops.palette"))
