--- A public name.

local publish = require("engine.publish")

return publish("gmm.contact_sheet", require("ops.contact_sheet"))
