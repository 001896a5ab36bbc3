-- A colony on cliffs in the HD style, and a dungeon under it in the pixel style, from the models in models/colony/.
local gmm = require("gmm")
local paint = require("models.colony.kit.paint")
local stone = require("models.colony.kit.masonry")

local DUSK = 0.705

local iso, level = gmm.iso, gmm.level
local tile = gmm.param("tile", 80) -- a multiple of 4, up to 168

-- Scenes light these sprites themselves, so few rays are enough.
local HD = { style = "hd", tile = tile, rays = 16, antialias = false }
local FOAM = { { "#c8fff0", 0.2 }, { "#58e8d870", 0.9 } }

local baked = iso.bake(iso.load("models/colony/{surface/*,crew}.lua"), HD)
local ground = level.terrains(level.diamonds(baked, "paving_*"), {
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
  rock = { face = paint.rock, rim = paint.dust, rough = 0.8, step = 1 },
  steel = { face = paint.girder, rim = paint.orange, tread = "#a8acc8", rough = 0 },
  ramp = { face = paint.girder, rim = paint.orange, tread = paint.treads, rough = 0 },
})

local pixels = iso.bake(iso.load("models/colony/{dungeon/*,crew}.lua"), { style = "pixel", tile = 32, rays = 16 })
local dungeon = level.cliffs(pixels, {
  wall = { face = stone.wall, rim = stone.dressed, tread = stone.dressed, rough = 0 },
})

-- What an engine with 2D lights needs.
local ATLAS = { layers = { "color", "screen_normal" }, stamps = false }
gmm.output("atlas/surface", gmm.pack(ground, ATLAS))
gmm.output("atlas/dungeon", gmm.pack(pixels, ATLAS))
gmm.output("sheets/crew.png", function()
  return gmm.contact_sheet(baked:filter("crew_*/walk#*/0"), { width = 1800 })
end)

-- Laying out scenes runs every model, so it waits until an output wants one.
local scenes = gmm.once(function()
  return gmm.scene.load("models/colony/scenes/*.lua", { surface = surface, dungeon = dungeon })
end)

gmm.output("colony.html", function()
  return gmm.web.page(scenes(), { title = "Colony", player = "crew_scout", time = DUSK })
end)

--- Gives each block of a picture a palette of its own. The PNG is under half the size, and keeps its bright accents.
---@param picture gmm.Image
---@return gmm.Image
local function compact(picture)
  local result = picture
  for y = 0, picture.height - 1, 160 do
    for x = 0, picture.width - 1, 160 do
      result = result:blit(picture:crop(x, y, 160, 160):quantize({ colors = 160 }), x, y)
    end
  end
  return result
end

-- A scene has hard edges, so a still is lit large and scaled down.
for name, time in pairs({ day = 0.63, dusk = DUSK, night = 0.92 }) do
  gmm.output(("renders/colony_%s.png"):format(name), function()
    local large = gmm.light.render(scenes().colony, { time = time, width = 24 * tile, height = 15 * tile })
    return compact(large:resize({ width = 1280 }))
  end)
end

-- Pixel art goes the other way: it is lit small, held to a palette, and scaled up.
gmm.output("renders/dungeon.png", function()
  local small = gmm.light.render(scenes().dungeon, { width = 640, height = 330, look_at = { 8.7, 7.7 } })
  return small:quantize({ colors = 128 }):resize({ scale = 2 })
end)
