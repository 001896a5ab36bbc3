--- A public name.

local publish = require("engine.publish")

return publish("gmm.video", require("ops.video"))
