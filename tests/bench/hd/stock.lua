-- The meshes of two stock models, for stock.py.
local gmm = require("gmm")
local model = library("ops.iso.model")

for _, source in ipairs(gmm.iso.load("@stock/{buildings/farmhouse,creatures/drake}.lua")) do
  local action = source.actions and "walk"
  local picture = library("ops.iso.timing").picture(action, action and source.actions.walk, action and 1 or 0)
  gmm.output(source.name .. ".mesh", model.run(model.task(source, model.variants(source)[1], picture, 1)).inputs[1])
end
