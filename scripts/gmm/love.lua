--- A public name.

local publish = require("engine.publish")

return publish("gmm.love", require("ops.export.love"))
