local gmm = require("gmm")

local SIDE, ROAD = 46, 22

--- Trees all round, and flowers in the open.
local function grow(s)
  math.randomseed(5)
  for y = 0, SIDE - 2, 2 do
    for x = 0, SIDE - 2, 2 do
      local out, chance = math.sqrt((x - 23) * (x - 23) + (y - 23) * (y - 23)), math.random()
      local free = math.abs(x - ROAD) > 1 and (x > 19 or y < 24 or y > 29)
      if free and out > 11.5 and chance < 0.8 then
        s:place(chance < 0.62 and "pine_*" or "oak_*", x + 0.4 * math.random(), y + 0.4 * math.random())
      elseif free and out > 4 and chance < 0.5 then
        s:place("flowers_*", x, y, { solid = false })
      end
    end
  end
end

return function(sprites)
  local s = gmm.scene.new(sprites, { size = { SIDE, SIDE } })
  s:ground(function(x, y)
    return (x == ROAD and y > 15 or y == 25 and x > ROAD and x < 25) and "road_*" or "grass_*"
  end)
  s:ground("grass_*", { from = { 17, 5 }, to = { 29, 14 }, height = 1 })
  s:ground("grass_*", { from = { 25, 15 }, to = { 29, 17 }, height = 1 })
  s:stairs({ from = { ROAD, 15 }, to = { ROAD, 15 }, toward = "-y" })

  s:place("gate", 21, 20)
  for _, at in ipairs({ { 19, 20, 1 }, { 20, 20, 2 }, { 24, 20, 2 }, { 25, 20, 3 }, { 20, 12, 2 }, { 24, 12, 1 } }) do
    s:place("ruin_" .. at[3], at[1], at[2])
  end
  s:place("campfire", 25, 24)
  s:place("log", 25, 22.8)
  s:place("lantern", 21, 27)
  s:place("lantern", 23, 13)
  for _, at in ipairs({ { 18.4, 23 }, { 30, 20 }, { 19.5, 32 }, { 15, 19 } }) do
    s:place("oak_*", at[1], at[2])
  end
  for y = 25, 28 do
    for x = 15, 18 do
      s:place("barley_*", x, y, { solid = false })
    end
  end
  grow(s)

  -- His torch is a light of his model, so the light goes round with him.
  s:walker("watchman", { { 23.6, 22 }, { 23.4, 26, wait = 1 }, { 19.6, 25.6, wait = 1 }, { 20.2, 21.8 } })
  return s
end
