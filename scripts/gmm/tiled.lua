--- A public name.

local publish = require("engine.publish")

return publish("gmm.tiled", require("ops.export.tiled_map"))
