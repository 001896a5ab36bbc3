-- A little of every kernel, since emulation is a hundred times slower.
local gmm = require("gmm")

local models = "@stock/{ground/grass,props/{well,lamps,hen,campfire},nature/pine,buildings/coop}.lua"
local set = gmm.iso.bake(gmm.iso.load(models), { shadow = true, outline = true })
gmm.output("atlas", gmm.pack(set, { rotate = true }))

local yard = gmm.scene.new(set, { size = { 6, 6 } })
yard:ground("grass_*")
yard:place("well", 2, 2)
yard:place("lamp_post", 4, 3)
local kit = require("kit")
local room = gmm.scene.new(kit.set, { size = { 3, 3 }, ceiling = 1 })
room:ground("land")
room:walls("wall", { ["+x"] = { [1] = "window" } })
room:place("crate", 1, 1)
gmm.output("room.png", gmm.light.render(room, { width = 160, height = 128 }))
gmm.output("day.gif", gmm.image.gif(gmm.light.timelapse(yard, { width = 160, height = 128, frames = 4, to = 0.95 })))
gmm.output("borders", kit.ground)

local well = set:get("well"):layer("color"):resize({ scale = 2.5 })
gmm.output("few.png", well:quantize({ colors = 16, dither = true }))
local noisy = gmm.image.new(well.width + 24, well.height + 24, function(x)
  return 30 + math.random(12), 200 + x // 4 + math.random(12), 40 + math.random(12)
end)
gmm.output("keyed.png", gmm.key(noisy:blit(well, 12, 12)))
gmm.output("keyed_jpeg.png", gmm.key(gmm.image.load("photo.jpg")))

for name, bytes in pairs(require("support.picture_samples")) do
  gmm.output(name .. ".png", library("native.picture").decode(library("native.step").constant(bytes)))
end

local parts, layout = require("puppet")()
local rig = gmm.rig({ parts = parts, reference = require("gmm.rig.compose")(parts, layout) })
gmm.output("layout.json", rig:layout())
gmm.output("walk", rig:frames({ animations = { "walk" }, height = 64, fps = 5 }))
