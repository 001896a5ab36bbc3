-- One set of sprites for several engines, and a small scene as a Tiled map.
local gmm = require("gmm")

local models = gmm.iso.load("models/{ground,nature,props,people}/*.lua")
local sprites = gmm.iso.bake(models, { tile = 32, outline = true })

gmm.output(
  "yard",
  gmm.pack(sprites, {
    formats = { "json", "phaser", "godot", "libgdx", "lua", "c" },
    layers = { "color", "screen_normal" },
    stamps = false,
    filter = "nearest",
  })
)

local yard = gmm.scene.new(sprites, { size = { 7, 6 } })
yard:ground("grass_*")
yard:ground("flagstone*", { from = { 0, 3 }, to = { 6, 3 } })
yard:place("well", 3, 1)
yard:place("barrel", 5, 2)
yard:place("pine*", 0, 1)
yard:place("scarecrow", 5, 5)
yard:place("campfire", 1, 5)
gmm.output("map", gmm.tiled(yard))
