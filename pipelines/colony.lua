-- A colony on cliffs in the HD style, and a dungeon under it in the pixel style, from the models in models/colony/.
local gmm = require("gmm")
local paint = require("models.colony.kit.paint")
local stone = require("models.colony.kit.masonry")

local iso, level = gmm.iso, gmm.level
local tile = gmm.param("tile", 80) -- a multiple of 4, up to 168

-- Scenes light these sprites themselves, so few rays are enough.
local HD = { style = "hd", tile = tile, rays = 16, antialias = false }
local FOAM = { { "#c8fff0", 0.2 }, { "#58e8d870", 0.9 } }

local baked = iso.bake(iso.load("models/colony/{surface/*,crew}.lua"), HD)
local ground = level.terrains(baked, {
  sand = "sand_*",
  dust = "dust_*",
  moss = "moss_*",
  shallows = { tiles = "shallows_*", solid = true },
  deeps = { tiles = "deeps_*", solid = true },
}, {
  { "dust", "sand", variants = 2, rim = 0.03, shadow = 0.04, fray = 0.4 },
  { "moss", "dust", variants = 2, fray = 0.4, bands = { { "#80587880", 0.7 } } },
  { "moss", "shallows", variants = 2, fray = 0.15, bank = "#6c6090", bands = FOAM },
  { "shallows", "deeps", variants = 2, rim = 0, shadow = 0, fray = 0.1, bands = { { "#28acb480", 0.8 } } },
})
local surface = level.cliffs(ground, {
  rock = { face = paint.rock, rim = paint.dust, rough = 1, step = 1 },
  steel = { face = paint.girder, rim = paint.orange, tread = "#a8acc8", rough = 0 },
})

local pixels = iso.bake(iso.load("models/colony/{dungeon/*,crew}.lua"), { style = "pixel", tile = 32, rays = 16 })
local dungeon =
  level.cliffs(pixels, { wall = { face = stone.wall, rim = stone.dressed, tread = stone.dressed, rough = 0 } })

gmm.output("atlas/surface", gmm.pack(ground))
gmm.output("atlas/dungeon", gmm.pack(pixels))

-- Laying out scenes runs every model, so it waits until an output wants one.
local scenes = gmm.once(function()
  return gmm.scene.load("models/colony/scenes/*.lua", { surface = surface, dungeon = dungeon })
end)

gmm.output("colony.html", function()
  return gmm.web.page(scenes(), { title = "Colony", player = "crew_scout", time = 0.71 })
end)

--- A scene has hard edges, so a still is lit large and scaled down.
---@param time number
---@return gmm.Image
local function still(time)
  return gmm.light
    .render(scenes().colony, { time = time, width = 24 * tile, height = 15 * tile })
    :resize({ width = 1280 })
end

for name, time in pairs({ day = 0.6, dusk = 0.71, night = 0.92 }) do
  gmm.output(("renders/colony_%s.png"):format(name), function()
    return still(time)
  end)
end

gmm.output("renders/dungeon.png", function()
  return gmm.light
    .render(scenes().dungeon, { width = 640, height = 360 })
    :quantize({ colors = 96 })
    :resize({ scale = 2 })
end)
