--- A public name.

local publish = require("engine.publish")

return publish("gmm.run", require("ops.run"))
