--- A public name.

local publish = require("engine.publish")

return publish("gmm.random", require("engine.random"))
