--- A public name.

local json = require("native.json")
local parcel = require("native.parcel")
local publish = require("engine.publish")

parcel.share("gmm.json", { array = getmetatable(json.array({})) })

return publish("gmm.json", json)
