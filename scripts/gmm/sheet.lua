--- A public name.

local publish = require("engine.publish")

return publish("gmm.sheet", require("ops.sheet"))
