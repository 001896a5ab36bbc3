--- A public name.

local publish = require("engine.publish")

return publish("gmm.json", require("native.json"))
