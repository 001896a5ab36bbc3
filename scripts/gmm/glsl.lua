--- A public name.

local publish = require("engine.publish")

return publish("gmm.glsl", require("ops.glsl"))
