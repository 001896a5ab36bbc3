-- Tilesets to paint with in Tiled or Godot, and a painted map read back and lit.
-- Build once, then open models/scenes/brook.tmx or knoll.tmx in Tiled; they find their tilesets in assets/level/.
local gmm = require("gmm")

local tiles = gmm.iso.bake(gmm.iso.load("models/ground/{grass,earth,water}.lua"), { tile = 32 })
local ground = gmm.level.terrains(tiles:filter("{grass,meadow,path,dirt,water}_**"), {
  grass = { "grass_*", "meadow_*" },
  path = "path_*",
  soil = "dirt_*",
  water = { tiles = "water_*", solid = true },
}, {
  { "grass", "path", bands = { { "#a8875840", 0.4 } } },
  { "grass", "soil" },
  { "grass", "water", fray = 0.15, bands = { { "#d8f0ea", 0.25 }, { "#7fd0cc90", 0.9 } } },
})

local models = {
  gmm.iso.load("models/buildings/{cottages,shed,coop,jetty}.lua"),
  gmm.iso.load("models/{nature,props,people}/*.lua"),
  gmm.iso.load("models/crops/pumpkin.lua"),
}
local things = gmm.level.paint_over(gmm.iso.bake(models, { tile = 32, outline = true }), "art/paint")

local TILESETS = { formats = { "tiled", "godot_tileset" } }
gmm.output("ground", gmm.pack(ground, TILESETS))
local hills = gmm.level.cliffs(ground, { rock = { rim = require("models.kit.ground").GRASS } })
gmm.output("cliffs", gmm.pack(hills:filter("cliff_*"), TILESETS))
gmm.output("things", function()
  return gmm.pack(
    things:filter(function(name)
      return not name:find("^villager")
    end),
    TILESETS
  )
end)

-- For a game that sorts its sprites by y.
gmm.output("sorted", function()
  return gmm.pack(gmm.level.strips(things), { formats = { "json", "godot" }, layers = { "color" }, stamps = false })
end)

local brook = gmm.once(function()
  return gmm.scene.read(gmm.sprites.merge({ ground, things }), "models/scenes/brook.tmx")
end)
for name, time in pairs({ morning = 0.36, night = 0.92 }) do
  gmm.output(("brook_%s.png"):format(name), function()
    return gmm.light.render(brook(), { time = time, width = 560, height = 300 })
  end)
end
gmm.output("knoll.png", function()
  local knoll = gmm.scene.read(gmm.sprites.merge({ hills, things }), "models/scenes/knoll.tmx")
  return gmm.light.render(knoll, { time = 0.65, width = 560, height = 300 })
end)
