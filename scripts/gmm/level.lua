--- A public name.

local publish = require("engine.publish")

return publish("gmm.level", require("ops.level"))
