--- A public name.

local publish = require("engine.publish")

return publish("gmm.budget", require("ops.costs.budget"))
