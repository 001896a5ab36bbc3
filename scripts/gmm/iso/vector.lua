--- A public name.

local publish = require("engine.publish")

return publish("gmm.iso.vector", require("ops.iso.vector"))
