-- A pipeline that bakes the sprites the keyer's network learns from. The tests and benchmarks use other models.
local gmm = require("gmm")

local MODELS = {
  "buildings/{barn,chapel,cottages,greenhouse,jetty,shed}",
  "crops/{carrot,potato,strawberry,turnip,wheat}",
  "nature/{deadwood,meadow,trees}",
  "props/{campfire,clothesline,fences,garden,posts,stores,trough}",
  "interior/furniture/{b,c,d,s,t}*",
}
local SIDES = { 64, 90, 120, 150, 200, 260 }

local count = 0
for _, pattern in ipairs(MODELS) do
  for _, model in ipairs(gmm.iso.load("models/" .. pattern .. ".lua")) do
    local function bake(look)
      look.rays, look.stamp = 16, false
      local set = gmm.iso.bake({ model }, look)
      return set:get(set.names[#set.names]):layer("color")
    end
    local small = bake({ tile = 32 })
    for _ = 1, 15 do
      count = count + 1
      local tile = 16 * SIDES[math.random(#SIDES)] // math.max(small.width, small.height, 10) * 2
      local look = { tile = tile, antialias = count % 4 > 0, outline = math.random() < 0.25 }
      if math.random() < 0.5 then
        look.yaw, look.pitch = math.random(0, 359), math.random(5, 45)
      end
      gmm.output(count .. ".png", bake(look))
    end
  end
end
