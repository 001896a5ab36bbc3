--- The colony. A canyon parts the homes, on the left, from the landing field. The mine and the ruins lie below.
local furnish = require("models.colony.kit.furnish")
local gmm = require("gmm")
local land = require("models.colony.kit.land")

local LIGHTS = {
  mast = { color = "#ffc888", intensity = 3.2, radius = 6.5, flicker = 0 },
  porch = { color = "#ffb060", intensity = 2.4, radius = 5, flicker = 0 },
  garden = { color = "#fff0b0", intensity = 3.5, flicker = 0, by_day = 0.2 },
  reactor = { color = "#50e8ff", intensity = 5, radius = 7, flicker = 0.06, by_day = 0.4 },
  crystal = { color = "#ff60d0", intensity = 2, radius = 5, flicker = 0.04, by_day = 0.3 },
  spores = { color = "#ff8890", intensity = 1.3, radius = 4, flicker = 0 },
  water = { color = "#40ffe8", intensity = 1.6, radius = 6, flicker = 0.03 },
  headlamp = { color = "#fff0d0", intensity = 9, radius = 10, cone = 70, softness = 0.8, flicker = 0 },
  searchlight = { color = "#40d8ff", intensity = 7, radius = 5, cone = 85, softness = 0.9, flicker = 0 },
  lantern = { color = "#ffc070", intensity = 0.9, radius = 3.5 },
}

--- The first and last tile of each area.
local PAVED = { { 15, 21, 19, 25 }, { 20, 23, 20, 24 }, { 18, 17, 19, 20 }, { 29, 23, 32, 24 }, { 31, 22, 32, 26 } }

-- stylua: ignore
local THINGS = {
  { "bridge", { 21, 23 }, height = 2 },
  { "gate", { 21, 29 }, face = "+x" },
  { "lift", { 38.5, 20.2 } },
  { "falls", { 23.5, 16 }, solid = false },
  { "lamp", { 20.4, 22.2 }, { 30.2, 26 }, { 17.6, 33.6 }, { 16.4, 12.8 }, { 37, 16 }, { 19.8, 26.4 },
    { 34, 29.6 }, { 38.4, 26.6 } },

  { "dome", { 11.4, 25.1 } },
  { "habitat", { 13, 18 } },
  { "passage", { 13.8, 20.3 }, { 13.8, 21.3 }, { 13.8, 22.3 }, { 13.8, 23.3 }, { 13.8, 24.3 },
    turn = 1, overlap = true },
  { "cloche_open", { 11.4, 31.4 } },
  { "tower", { 8.2, 22.8 } },
  { "dish", { 18.4, 10.4 } },
  { "solar", { 7.6, 17.6 }, { 7.6, 19.2 }, { 11.4, 13 }, { 11.4, 14.6 }, { 13.8, 13 } },
  { "flag", { 19.9, 31.6 } },
  { "container_teal", { 29.6, 19.4 } },
  { "container_white", { 29.4, 18.2 } },
  { "rail", { 28.6, 17 }, { 28.6, 18 }, { 28.6, 19 }, { 28.6, 20 }, { 28.6, 21 }, { 20.2, 18 }, { 20.2, 19 },
    { 20.2, 20 }, { 20.2, 21 }, { 33.2, 25 }, { 33.2, 26 }, turn = 1 },
  { "planter", { 15, 22 }, turn = 1 },
  { "cargo_*", { 17, 17.6 }, { 18.2, 26.4 }, { 29.6, 21.2 }, { 34.4, 22.8 }, { 38.2, 24 } },

  { "pad", { 32, 17 } },
  { "lander", { 33, 18 }, lift = 0.12, overlap = true },
  { "reactor", { 29.6, 10 } },
  { "pipes", { 32.4, 11 }, { 33.4, 11 }, { 34.4, 11 }, overlap = true },
  { "tank", { 35.2, 11.4 }, { 35.2, 12.6 }, { 35.2, 13.8 } },

  { "drill", { 41.4, 25.2 } },
  { "crystal_large", { 43.6, 23.8 }, { 41.8, 20.2 }, { 21.8, 17.6 } },
  { "crystal_small", { 41.4, 27.6 }, { 43, 22 }, { 27.6, 29.6 }, { 19.4, 33.6 } },

  { "ribs", { 31.6, 33.4 } },
  { "parasol_*", { 19.6, 38.6 }, { 17.6, 41 }, { 28.4, 31 }, { 26, 9.4 }, { 26.4, 13 },
    { 5.5, 29 }, { 12.6, 37 }, { 20.6, 8 } },
  { "spire_*", { 28.2, 28 }, { 9, 29 }, { 31, 5 }, { 7, 12 } },
  { "drifter", { 26.2, 32.6 }, { 24.6, 33.2 }, { 28.8, 35 }, solid = false },
}

return function(sprites)
  local s = gmm.scene.new(sprites.surface, {
    size = { land.SIZE, land.SIZE },
    title = "Colony",
    look_at = { 21.6, 20.4 },
    start = { 19, 23 },
    lights = LIGHTS,
    climate = require("models.colony.kit.climate"),
  })
  land.shape(s)
  for _, area in ipairs(PAVED) do
    s:ground("paving_*", { from = { area[1], area[2] }, to = { area[3], area[4] } })
  end
  s:ramp({ from = { 31, 27 }, to = { 32, 30 }, toward = "-y", cliff = "ramp" })
  s:stairs({ from = { 15, 35 }, to = { 16, 36 }, toward = "-y", cliff = "steel" })
  s:stairs({ from = { 18, 15 }, to = { 19, 16 }, toward = "-y", cliff = "steel" })

  furnish(s, THINGS)
  s:place("turret", 35.5, 27.7, { on = s:place("rover", 35, 26.8) })
  land.overgrow(s, PAVED)
  for _, at in ipairs({ { 24, 17.5 }, { 24.8, 26.4 }, { 26, 30 }, { 28.6, 38.4 }, { 26, 41.6 }, { 23, 10.5 } }) do
    s:light("water", at[1], at[2], 1.2)
  end

  s:door(22, 30, "dungeon", { toward = "-x", arrive = { 2, 14 } })
  s:door(39, 22.2, "dungeon", { toward = "-y", arrive = { 17, 2 } })

  s:walker("crew_scout", { { 30.6, 23.5 }, { 17.6, 23.5, wait = 2 }, { 31.6, 23.5, wait = 2 } })
  s:walker("crew_miner", { { 39.8, 26.4 }, { 39, 31, wait = 2 }, { 39.8, 26.4 }, { 39, 23, wait = 2 } })
  s:walker("crew_guard", { { 31.5, 28 }, { 31.5, 31, wait = 3 }, { 31.5, 24.6, wait = 3 } })
  s:walker("crew_guard", { { 23.2, 30.6, wait = 5, face = "+y" }, { 22.7, 21, wait = 3 } })
  s:walker("crew_miner", { { 17.4, 22 }, { 19, 24.6, wait = 3 }, { 16.6, 21.6, wait = 3 } })
  s:walker("crew_scout", { { 19, 13.6, wait = 4, face = "+y" }, { 15, 14, wait = 3 } })
  s:walker("drone", { { 40.4, 17, wait = 2 }, { 43, 13.6, wait = 2 } })
  s:walker("drone", { { 10.6, 17.6, wait = 2 }, { 10, 21, wait = 2 } })
  s:walker("strider", { { 26.6, 36.6, wait = 6, face = "+x" }, { 30, 36.6, wait = 3 } }, { speed = 0.5 })
  s:walker("strider", { { 24.6, 40, wait = 4, face = "+x" }, { 24.6, 43, wait = 2 } }, { speed = 0.5 })
  return s
end
