--- The ruins under the colony. Its walls are cliffs too: the plan gives each tile a height.
local furnish = require("models.colony.kit.furnish")
local gmm = require("gmm")

local PLAN = {
  "   #################",
  "   #^^^^^^^^^......=",
  "   #^^^^^^^^^......=",
  "   #^^^^^^^^^.......",
  "####^^^^^^^^^.......",
  "#~~~~~~...~~~.......",
  "#~~~~~.....~~.....= ",
  "#~~...............  ",
  "#~~..............   ",
  "#~~~.............   ",
  "#~~~~~~~~~~~~...=   ",
  "#~~~~~~~~~~~~~~..   ",
  "#...........~~~~    ",
  "#............~~     ",
  "#............=      ",
  "#...........        ",
  "#..........         ",
  "#==.......=         ",
}

local FLOOR = 0.5
local TILES = {
  ["#"] = { "bedrock", height = 3.5, solid = true },
  ["="] = { "flags_*", height = 1, solid = true },
  ["^"] = { "dais_*", height = 1.5 },
  ["."] = { { "flags_*", "flags_*", "worn_*" }, height = FLOOR },
  ["~"] = { "water_*", height = 0, solid = true },
}

local LIGHTS = {
  torch = { like = "fire", color = "#ffa050", intensity = 2.4, radius = 6.5 },
  brazier = { like = "fire", color = "#ffa050", intensity = 3, radius = 7 },
  portal = { color = "#50ffe8", intensity = 2.8, radius = 8, flicker = 0.08 },
  fungus = { color = "#ff68d8", intensity = 0.9, radius = 3.5, flicker = 0 },
  daylight = { color = "#a8b8ff", intensity = 7, radius = 7, cone = 80, flicker = 0 },
  lantern = { color = "#ffc070", intensity = 0.9, radius = 3.5 },
}

local CLIMATE = {
  day = { { sun_strength = 0, sky = "#5058a8", sky_strength = 0.9, ground = "#181428", exposure = 1.3, night = 1 } },
  weather = { still = { fog = 0 } },
  glow = "#141228",
  backdrop = "#0e0b18",
  bloom = 0.35,
}

local THINGS = {
  { "footbridge", { 7.5, 9.5 }, height = FLOOR },
  { "portal", { 7, 1.4 } },
  { "statue", { 5, 1.2 }, { 11, 1.2 } },
  { "pillar_whole", { 3.4, 7.2 }, { 14, 6.4 } },
  { "pillar_broken", { 10.6, 9 }, { 4.6, 12.2 } },
  { "brazier", { 6, 6 }, { 10, 6 }, { 14.6, 9.4 }, { 6, 15.8 } },
  { "candles", { 6, 2.6 }, { 10, 2.6 }, { 16.6, 4.8 }, { 9.4, 13.2 } },
  { "urns_*", { 4.2, 3.8 }, { 13.2, 1.8 }, { 1.2, 16 }, { 10.4, 15 } },
  { "tomb", { 15, 2.2 } },
  { "hoard", { 18, 4.4 } },
  { "supplies", { 3, 16.2 } },

  { "carpet", { 7.5, 2.2 }, { 7.5, 3.2 }, { 7.5, 4 } },
  { "seal", { 7, 6.9 } },
  { "rubble_*", { 11.6, 8.9 }, { 5.4, 12.8 }, { 16.4, 7.6 }, { 18.6, 3 }, solid = false, overlap = true },
  { "bones", { 5, 8.4 }, { 9, 15.4 } },
  { "glowcaps_*", { 3.2, 8.2 }, { 11, 12.6 }, { 15.6, 10.8 }, solid = false },

  -- On the wall at the right.
  { "ladder", { 17, 1 }, solid = false },
  { "torch", { 13.6, 1 }, solid = false },
  { "niche", { 15.2, 1 }, solid = false },
  { "roots", { 12, 1 }, solid = false },
  { "spout", { 2, 5 } },

  -- On the wall at the left.
  { "doorway", { 1, 14 }, face = "+x", solid = false },
  { "torch", { 1, 12.8 }, { 1, 15.3 }, face = "+x", solid = false },
  { "buttress", { 1, 12 }, face = "+x" },
  { "niche", { 4, 3 }, face = "+x", solid = false, overlap = true },
  { "banner", { 1, 6.6 }, { 1, 10.4 }, face = "+x", lift = 0.9 },
  { "spout", { 1, 8.5 }, face = "+x" },
}

return function(sprites)
  local s = gmm.scene.new(sprites.dungeon, {
    size = { #PLAN[1], #PLAN },
    ceiling = 4.3,
    title = "Dungeon",
    lights = LIGHTS,
    climate = CLIMATE,
  })
  for y, row in ipairs(PLAN) do
    for x, mark in row:gmatch("()(%S)") do
      local tile = TILES[mark]
      s:ground(tile[1], { from = { x - 1, y - 1 }, height = tile.height, solid = tile.solid })
    end
  end
  s:stairs({ from = { 7, 5 }, to = { 9, 6 }, toward = "-y" })
  furnish(s, THINGS)
  s:light("portal", 2, 7.5, 1, { intensity = 1.2 })
  s:light("daylight", 17.2, 2.4, 2.8, { facing = { 0, -0.4, -1 } })

  s:door(1.4, 14, "colony", { toward = "-x", arrive = { 22.4, 30 } })
  s:door(17, 1.4, "colony", { toward = "-y", arrive = { 39, 22.6 } })

  s:walker("crew_scout", { { 8, 8, wait = 3, face = "+x" }, { 8, 14 }, { 3, 14, wait = 2 }, { 8, 14 } })
  s:walker("crew_guard", { { 7, 14.6, wait = 4, face = "+y" }, { 4, 15, wait = 3 } })
  s:walker("slime", { { 16, 6.2, wait = 3, face = "+y" }, { 15.4, 8.2, wait = 1 } }, { speed = 0.5 })
  return s
end
