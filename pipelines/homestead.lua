-- A farm and its interiors, from the models in models/.
local gmm = require("gmm")

local outdoor = gmm.iso.bake(gmm.iso.load("models/{ground,buildings,crops,nature,props,people}/*.lua"), {
  tile = 32,
  outline = true,
})

gmm.output("atlas/outdoor", gmm.pack(outdoor))
gmm.output("sheets/outdoor.png", function()
  return gmm.contact_sheet(outdoor, { title = "Homestead: outdoors" })
end)
