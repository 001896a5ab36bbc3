-- Draws each shader that shade/corpus.mjs left in drawn/, as that does, at the given frame.
local gmm = require("gmm")

local time = gmm.param("frame", 45) / 30
local noise = { gmm.image.from_bytes(64, 64, gmm.read("noise.rgba")), filter = "linear", vflip = false }
for _, file in ipairs((gmm.glob("drawn/*.glsl"))) do
  local options = { width = 128, height = 72, time = time, channels = { [0] = noise, noise, noise, noise } }
  for sampler in gmm.read(file):gmatch("uniform sampler2D ([%w_]+)") do
    options.channels[sampler] = noise
  end
  pcall(function()
    local picture = gmm.glsl.image(file, options)
    picture:pixels()
    gmm.output(file:match("[^/]*$") .. ".png", picture)
  end)
end
