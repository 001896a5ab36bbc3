--- A public name.

local publish = require("engine.publish")

return publish("gmm.image", require("ops.image"))
