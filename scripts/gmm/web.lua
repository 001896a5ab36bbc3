--- A public name.

local publish = require("engine.publish")

return publish("gmm.web", require("ops.web"))
