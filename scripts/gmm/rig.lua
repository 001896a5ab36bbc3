--- A public name.

local publish = require("engine.publish")

require("gmm.rig.pictures") -- a table, which is readied where it stands

return publish("gmm.rig", require("ops.rig"))
