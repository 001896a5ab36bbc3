--- A public name.

local publish = require("engine.publish")

return publish("gmm.sprites", require("engine.set"))
