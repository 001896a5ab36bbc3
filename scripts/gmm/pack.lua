--- A public name.

local publish = require("engine.publish")

return publish("gmm.pack", require("ops.pack"))
