-- A map of terraces, ponds and woods, with lamp posts and walkers. It returns a function of the side in tiles.
local gmm = require("gmm")

local baked = gmm.iso.bake(gmm.iso.load("models/{ground,buildings,nature,props,people}/*.lua"), { outline = true })
local sprites = gmm.level.terrains(baked, {
  grass = { "grass_*", "meadow_*" },
  water = { tiles = "water_*", solid = true },
}, { { "grass", "water" } })

local THINGS = { "pine_*", "pine_*", "oak*", "birch", "bush*", "rock*", "barrel" }

local function land(x, y)
  return math.sin(x * 0.083) + math.sin(y * 0.071) + 0.6 * math.sin((x + 2 * y) * 0.11)
end

return function(side, lights, walkers)
  local s = gmm.scene.new(sprites, { size = { side, side } })
  s:terrain(function(x, y)
    return land(x, y) < -1.7 and "water" or "grass"
  end, {
    height = function(x, y)
      return math.max(land(x, y) // 0.7, 0)
    end,
  })
  local function somewhere()
    return math.random(4, side - 8), math.random(4, side - 8)
  end
  for _ = 1, side * side // 10 do
    s:place(THINGS, somewhere())
  end
  for _ = 1, lights do
    s:place("lamp_post", somewhere())
  end
  for _ = 1, walkers do
    local x, y = somewhere()
    s:walker("villager", { { x, y }, { x + 3, y }, { x + 3, y + 3, wait = 1 } })
  end
  return s
end
