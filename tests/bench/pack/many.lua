-- Writes many distinct sprites, from 8 to 40 pixels a side, in animations of eight.
local gmm = require("gmm")

local paint = gmm.image.new(512, 512, function(x, y)
  return x // 2, y // 2, math.random(4) * 60, (x // 5 + y // 3) % 4 == 0 and 0 or 255
end)
local set = gmm.sprites.new()
for i = 0, gmm.param("count", 8000) - 1 do
  local image = paint:crop(i % 400, i // 400, math.random(8, 40), math.random(8, 40))
  set:add(("%d/walk%d_%d"):format(i // 800, i // 8, i % 8), image)
end
gmm.output("art", set)
