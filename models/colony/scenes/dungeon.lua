--- The ruins under the colony. Its walls are cliffs too: the plan gives each tile a height.
local gmm = require("gmm")

local PLAN = {
  "   #################",
  "   #^^^^^^^^^......=",
  "   #^^^^^^^^^......=",
  "   #^^^^^^^^^.......",
  "####^^^^^^^^^.......",
  "#~~~~~.....~~.......",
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
  "#.........=         ",
  "#=.....=..          ",
}

local FLOOR = 1
local TILES = {
  ["#"] = { "bedrock", height = 4, solid = true },
  ["="] = { "flags_*", height = 1.5, solid = true },
  ["^"] = { "dais_*", height = 2 },
  ["."] = { { "flags_*", "flags_*", "worn_*" }, height = FLOOR },
  ["~"] = { "water_*", height = 0.5, solid = true },
}

local LIGHTS = {
  torch = { like = "fire", color = "#ffa050", intensity = 2.4, radius = 6.5 },
  brazier = { like = "fire", color = "#ffa050", intensity = 3, radius = 7 },
  portal = { color = "#50ffe8", intensity = 2.8, radius = 8, flicker = 0.08 },
  fungus = { color = "#ff68d8", intensity = 0.9, radius = 3.5, flicker = 0 },
  daylight = { color = "#a8b8ff", intensity = 5, radius = 7, cone = 60, flicker = 0 },
  lantern = { color = "#ffc070", intensity = 0.9, radius = 3.5 },
}

local CLIMATE = {
  day = { { sun_strength = 0, sky = "#5058a8", sky_strength = 0.9, ground = "#181428", exposure = 1.1, night = 1 } },
  weather = { still = { fog = 0 } },
  glow = "#141228",
  backdrop = "#0e0b18",
  bloom = 0.35,
}

-- stylua: ignore
local THINGS = {
  { "portal", 7, 1.4 }, { "statue", 5, 1.2 }, { "statue", 11, 1.2 },
  { "brazier", 6, 5.2 }, { "brazier", 10, 5.2 }, { "urns_2", 4.2, 3.8 }, { "candles", 6, 2.6 }, { "candles", 10, 2.6 },
  { "pillar_whole", 3.4, 7.2 }, { "pillar_whole", 12.6, 7.2 }, { "pillar_broken", 11.4, 9 },
  { "tomb", 14.6, 2.2 }, { "hoard", 18, 4.4 }, { "candles", 16, 4.4 }, { "urns_1", 18, 1.2 },
  { "brazier", 15.6, 8.6 }, { "brazier", 6, 15.8 }, { "urns_2", 1.2, 16 }, { "pillar_broken", 4.6, 12.2 },
  { "tomb", 11, 13.4 }, { "supplies", 3, 16.2 },
}

-- stylua: ignore
local UNDERFOOT = {
  { "rubble_1", 10.8, 8.6 }, { "rubble_3", 5.4, 12.8 }, { "rubble_2", 14, 10 }, { "rubble_1", 18.6, 3 },
  { "bones", 5, 8.4 }, { "bones", 9, 15.4 }, { "glowcaps_1", 3.2, 8.2 }, { "glowcaps_2", 12, 14.2 },
  { "glowcaps_1", 15.6, 10.8 }, { "carpet", 7.5, 2.2 }, { "carpet", 7.5, 3.2 }, { "carpet", 7.5, 4 },
  { "seal", 7, 6.9 },
}

-- stylua: ignore
local ON_WALLS = {
  ["+y"] = { { "torch", 13.6, 1 }, { "niche", 15.2, 1 }, { "spout", 2, 5 }, { "roots", 12.2, 1 } },
  ["+x"] = {
    { "buttress", 1, 12 }, { "torch", 1, 12.8 }, { "torch", 1, 15.3 }, { "spout", 1, 8.5 }, { "niche", 4, 3 },
  },
}

return function(sprites)
  local s = gmm.scene.new(sprites.dungeon, {
    size = { #PLAN[1], #PLAN },
    ceiling = 5,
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
  s:place("footbridge", 7.5, 9.5, { height = FLOOR })

  for _, thing in ipairs(THINGS) do
    s:place(thing[1], thing[2], thing[3])
  end
  for _, thing in ipairs(UNDERFOOT) do
    s:place(thing[1], thing[2], thing[3], { solid = false, overlap = true })
  end
  for face, things in pairs(ON_WALLS) do
    for _, thing in ipairs(things) do
      s:place(thing[1], thing[2], thing[3], { face = face, solid = false, overlap = true })
    end
  end

  for _, y in ipairs({ 6.6, 10.4 }) do
    s:place("banner", 1, y, { face = "+x", lift = 0.9, solid = false })
  end
  s:light("portal", 2, 7.5, 1, { intensity = 1.6 })

  s:place("doorway", 1, 14, { face = "+x", solid = false })
  s:place("ladder", 17, 1, { solid = false })
  s:door(1.4, 14, "colony", { toward = "-x", arrive = { 22.4, 30 } })
  s:door(17, 1.4, "colony", { toward = "-y", arrive = { 39, 22.6 } })
  s:light("daylight", 17, 1.8, 3.6)
  s:walker("crew_scout", { { 8, 8, wait = 3, face = "+x" }, { 8, 14 }, { 3, 14, wait = 2 }, { 8, 14 } })
  s:walker("crew_guard", { { 7, 13.4, wait = 4, face = "+y" }, { 4, 14.6, wait = 3 } })
  s:walker("slime", { { 14.6, 6, wait = 2 }, { 13.6, 9, wait = 1 } }, { speed = 0.5 })
  return s
end
