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

local interior = gmm.iso.bake(gmm.iso.load("models/{interior/*,people}/*.lua"), { tile = 48, outline = true })

gmm.output("atlas/interior", gmm.pack(interior))
gmm.output("sheets/interior.png", function()
  return gmm.contact_sheet(interior, { title = "Homestead: indoors" })
end)
