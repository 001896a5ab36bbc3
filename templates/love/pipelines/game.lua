-- pipelines/game.lua
local gmm = require("gmm")

local sprites = gmm.iso.bake(gmm.iso.load("models/*.lua"), { tile = 48, outline = 0.5, rays = 16 })
local glade = require("scenes.glade")(sprites)

gmm.output("atlas", gmm.love(glade))
