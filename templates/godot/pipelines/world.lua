-- Build with `gmm build pipelines/world.lua`, then open this folder in Godot. With --watch, the editor follows edits.
local gmm = require("gmm")
local iso = gmm.iso
local people = require("models.people")

local TILE, SIDE = 32, 40
local STOCK =
  "@stock/{ground/{grass,earth,water},nature/*,crops/wheat,props/{lamps,well,fences,stores},buildings/cottages}.lua"

local bridge = iso.model({
  name = "bridge",
  footprint = { 1, 4 },
  build = function(m)
    m:box({ from = { -0.55, -2.1, -0.04 }, to = { 0.55, 2.1, 0.08 }, material = "deck" })
    m:floor({ from = { -0.5, -2.1, -0.04 }, to = { 0.5, 2.1, 0.08 } })
    m:mirror("x", function()
      m:box({ from = { 0.5, -1.7, 0.42 }, to = { 0.58, 1.7, 0.5 }, material = "wood_light" })
      for y = -1.6, 1.6, 1.6 do
        m:cylinder({ at = { 0.54, y, -0.2 }, radius = 0.07, height = 0.78, material = "wood_dark" })
      end
    end)
  end,
})

local function sprites()
  local look = { tile = TILE, outline = true }
  local models = { iso.load(STOCK), bridge, people.watchman }
  local set = iso.bake(models, look)
  local terrains = { grass = "grass_*", path = "path_*", water = { tiles = "water_*", solid = true } }
  set = gmm.level.terrains(set, terrains, { { "grass", "path" }, { "grass", "water" } })
  look.shade, look.slots = "none", { head = { "hat" }, hand = { "staff" } }
  return gmm.level.cliffs(gmm.sprites.merge({ set, iso.dress(people.hero, look) }), { rock = { rim = "#6fa84c" } })
end

--- The middle of the stream, which runs straight under the bridge.
local function stream(x)
  return 26 + (math.abs(x - 21.5) > 2 and 1.4 * math.sin((x - 21.5) / 3) or 0)
end

local glade = gmm.once(function()
  local s = gmm.scene.new(sprites(), { size = { SIDE, SIDE }, start = { 20, 20 }, look_at = { 20, 20 } })
  s:terrain("grass")
  s:terrain("path", { from = { 15, 20 }, to = { 25, 20 } })
  s:terrain("path", { from = { 21, 20 }, to = { 21, 22 } })
  s:terrain(function(x, y)
    return math.abs(y - stream(x)) < 1.1 and "water" or nil
  end)
  s:ground(nil, { from = { 0, 0 }, to = { 12, 21 }, height = 1 })
  s:ground(nil, { from = { 0, 0 }, to = { 18, 12 }, height = 1 })
  s:stairs({ from = { 13, 19 }, to = { 14, 20 } })
  s:place("bridge", 21, 24)

  s:place("cottage_thatched", 20, 15)
  -- stylua: ignore
  local things = { ---@type [string, number, number][]
    { "well", 17, 16.5 }, { "lamp_post", 22.3, 23.7 }, { "lantern", 12, 18 }, { "cherry", 18, 22.6 },
    { "apple_barrel", 25.4, 17.4 }, { "hay_bale", 26.5, 16.3 }, { "birch", 11, 15 }, { "bush_1", 14, 14 },
    { "flowers_1", 20.2, 18.2 }, { "flowers_2", 24, 18.2 }, { "flowers_3", 19.6, 23 }, { "rock_1", 15, 22.4 },
    { "flowers_2", 19.6, 28.4 }, { "rock_2", 23, 29 }, { "oak_1", 15, 10.5 },
  }
  for _, it in ipairs(things) do
    s:place(it[1], it[2], it[3])
  end
  for i = 0, 11 do -- to wade through
    s:place("wheat_5", 24.5 + i % 4, 22 + i // 4, { solid = false, overlap = true })
  end
  for tile = 0, SIDE * SIDE - 1 do
    local x, y = tile % SIDE, tile // SIDE
    local wild = math.max(math.abs(x - 20), math.abs(y - 20.5)) > 11 and math.abs(y + 0.5 - stream(x + 0.5)) > 2.5
    if wild and (x + y) % 2 == 0 and math.random() < 0.3 then
      s:place({ "pine_*", "pine_*", "oak_*", "bush_*" }, x, y, { overlap = true })
    end
  end

  s:walker("watchman", { { 16, 19 }, { 23, 19, wait = 1 }, { 23, 21 }, { 16, 21 } })
  return gmm.scene.join({ glade = s })
end)

gmm.output("art", function()
  return gmm.godot.scenes(glade(), { time = 0.62 })
end)
