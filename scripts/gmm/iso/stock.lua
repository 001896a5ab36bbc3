--- A public name.

local publish = require("engine.publish")

return publish("gmm.iso.stock", require("ops.iso.materials.stock"))
