--- A public name.

local publish = require("engine.publish")

return publish("gmm.option", require("engine.option"))
