--- A public name.

local publish = require("engine.publish")

return publish("gmm.gen", require("ops.gen"), true)
