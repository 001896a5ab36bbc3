-- Shaders as sprites: a flame with a clear background, and a water tile.
local gmm = require("gmm")

local fire = gmm.glsl.frames("shaders/fire.glsl", {
  width = 64,
  height = 96,
  frames = 24,
  fps = 20,
  alpha = "glow",
  loop = true,
})
local water = gmm.glsl.frames("shaders/water.glsl", {
  width = 96,
  height = 96,
  frames = 24,
  fps = 12,
  uniforms = { deep = "#14598c", shallow = "#37b0c4" },
})

gmm.output("effects", gmm.pack({ fire, water }))
gmm.output("water.gif", gmm.image.gif(water))

local items = {}
for i = 0, 5 do
  table.insert(items, { (fire:get("fire/" .. 4 * i)), 8 + 64 * i, 8 })
end
for i = 0, 1 do
  table.insert(items, { (water:get("water/0")), 400 + 96 * i, 8 })
end
gmm.output("shaders.png", gmm.image.compose(gmm.image.new(600, 112, "#23222e"), items))
