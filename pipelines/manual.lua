-- The manual's pictures of models: `gmm build pipelines/manual.lua --out docs/images`.
local gmm = require("gmm")
local iso = gmm.iso

---@param name string
---@param set gmm.Set
---@param scale integer
local function sheet(name, set, scale)
  gmm.output(name .. ".png", gmm.contact_sheet(set, { scale = scale, width = 900 }))
end

local bend = { { -0.4, 0, 0 }, { -0.2, 0, 0.6 }, { 0.2, 0, 0.9 }, { 0.5, 0, 0.9 } }
local shapes = {}
for name, options in pairs({
  box = { size = 0.8 },
  beam = { from = { 0, 0.5, 0.1 }, to = { 0, -0.5, 0.8 }, size = 0.2 },
  cylinder = { radius = 0.4, height = 0.8 },
  cone = { radius = 0.45, height = 1 },
  dome = { radius = 0.5 },
  sphere = { at = { 0, 0, 0.45 }, radius = 0.45 },
  disc = { radius = 0.5, thickness = 0.08 },
  ring = { radius = 0.45, z = 0.1, thickness = 0.15, height = 0.2 },
  lathe = { profile = { { 0.2, 0 }, { 0.4, 0.35 }, { 0.12, 0.8 }, { 0.22, 1 } } },
  rock = { radius = 0.5 },
  tube = { path = bend, radius = { 0.2, 0.06 } },
  extrude = {
    outline = { { -0.5, -0.5 }, { 0.5, -0.5 }, { 0.5, 0 }, { 0, 0 }, { 0, 0.5 }, { -0.5, 0.5 } },
    length = 0.4,
  },
  polygon = { points = { { -0.5, 0.5, 0.1 }, { 0.5, 0.5, 0.1 }, { 0, -0.5, 0.6 } }, thickness = 0.1 },
  pane = { size = 0.9 },
  ribbon = { path = bend, width = 0.4, rotate = 180 },
  leaf = { length = 1.1, rotate = -45, pitch = 50 },
  roof = { at = { 0, 0, 0.2 }, size = { 0.9, 0.7 }, height = 0.45, overhang = 0.1, gable = "clay" },
  vault = { length = 0.9, radius = 0.5, thickness = 0.12 },
  stairs = { size = 0.8 },
  fence = { pickets = 3 },
  skin = { blobs = { { at = { 0, 0, 0.3 }, radius = 0.35 }, { path = bend, radius = { 0.2, 0.1 }, blend = 0.3 } } },
}) do
  shapes[name] = iso.model({
    category = "shapes",
    build = function(m)
      m[name](m, options)
    end,
  })
end
sheet("shapes", iso.bake(shapes, { outline = true }), 2)

local function block(bevel)
  return function(m)
    m:box({ size = 0.9, bevel = bevel, material = "#d9a066" })
  end
end
local function ball(m)
  m:sphere({ at = { 0, 0, 0.45 }, radius = 0.58, sides = 32, rings = 16, material = "#c8584a" })
end
local function combined(kind)
  local function build(m)
    m[kind](m, block(), ball)
  end
  return { kind, build }
end

for category, row in pairs({
  bevels = {
    { "chamfer", block(0.1) },
    { "rounded", block({ width = 0.2, segments = 4 }) },
    { "top", block({ width = 0.12, edges = "top", material = "#eee2c8" }) },
    { "sides", block({ width = 0.25, segments = 4, edges = "sides" }) },
  },
  solids = { combined("subtract"), combined("intersect"), combined("union") },
}) do
  local models = {}
  for i, entry in ipairs(row) do
    models[i] = iso.model({ name = entry[1], category = category, build = entry[2] })
  end
  sheet(category, iso.bake(models, { tile = 56, outline = true }), 2)
end

local drake, steps = iso.bake(iso.load("models/creatures/drake.lua"), { tile = 64, outline = true }), {}
for row, animation in ipairs({ "drake/walk#0/", "drake/hop#2/" }) do
  for frame = 0, 7 do
    local sprite = drake:get(animation .. frame)
    table.insert(steps, { sprite, 34 + 56 * frame - sprite.pivot_x, 92 * row - 16 - sprite.pivot_y })
  end
end
gmm.output("drake.png", gmm.image.compose(gmm.image.new(460, 182), steps):resize({ scale = 2 }))

local swatches = {}
for name in pairs(require("gmm.iso.stock").materials) do
  swatches[name] = iso.model({
    category = "materials",
    build = function(m)
      m:box({ size = 1, material = name })
    end,
  })
end
sheet("materials", iso.bake(swatches), 2)

local looks = gmm.sprites.new()
local well = iso.load("models/props/well.lua")
for _, look in ipairs({
  { "plain", {} },
  { "outline", { outline = true } },
  { "toon", { outline = true, toon = 3 } },
  { "palette", { outline = true, palette = { "#2b2233", "#5c4450", "#a2604a", "#8c8a92", "#d9a066", "#eee2c8" } } },
  { "antialias", { antialias = true } },
  { "yaw 0", { outline = true, yaw = 0, pitch = 40 } },
  { "pitch 0", { outline = true, pitch = 0 } },
}) do
  local set = iso.bake(well, look[2])
  looks:add(look[1], (set:get(set.names[1])), { category = "looks" })
end
sheet("looks", looks, 3)

local cottages = iso.bake(iso.load("models/buildings/cottage*.lua"), { outline = true })
local cottage, layers = cottages:get(cottages.names[1]), gmm.sprites.new()
for _, name in ipairs(cottage.layers) do
  layers:add(name, cottage:layer(name), { category = "layers" })
end
sheet("layers", layers, 1)

local meadow = gmm.level.terrains(iso.bake(iso.load("models/ground/{grass,water}.lua")), {
  grass = "grass_*",
  water = "water_*",
}, { { "grass", "water", fray = 0.15, bands = { { "#d8f0ea", 0.25 }, { "#7fd0cc90", 0.9 } } } })
local shores = {}
for i, name in ipairs(meadow:filter("grass-water_*_{1,2}/0").names) do
  shores[i] = { meadow:get(name), (i - 1) // 2 * 34, (i - 1) % 2 * 18 }
end
gmm.output("borders.png", gmm.image.compose(gmm.image.new(474, 34), shores):resize({ scale = 2 }))

-- Each strip stands a little apart from the next, with its sort origin marked.
local oblongs = iso.load("models/buildings/{cottages,jetty}.lua")
local strips, parts = gmm.level.strips(iso.bake(oblongs, { outline = true })), {}
local middles = { cottage_stone = 70, cottage_thatched = 220, jetty = 350 }
for _, name in ipairs(strips.names) do
  local strip, meta = strips:get(name)
  if middles[meta.strip_of] then
    local x, origin = middles[meta.strip_of] + 5 * name:match("%.(%d+)"), meta.points.sort_origin
    table.insert(parts, { strip, x - strip.pivot_x, 110 - strip.pivot_y })
    x = x + math.floor(16 * (origin[1] - origin[2]))
    table.insert(parts, { gmm.image.new(3, 3, "#ff30d0"), x - 1, 109 + math.floor(8 * (origin[1] + origin[2])) })
  end
end
gmm.output("strips.png", gmm.image.compose(gmm.image.new(400, 144), parts):resize({ scale = 2 }))

local bridge = iso.model({
  name = "bridge",
  footprint = { 2, 1 },
  build = function(m)
    m:box({ from = { -1.1, -0.4, -0.08 }, to = { 1.1, 0.4, 0.04 }, material = "deck" })
    m:floor({ from = { -1.1, -0.5, -0.08 }, to = { 1.1, 0.5, 0.04 } })
  end,
})
local scenery = iso.load("models/{ground/grass,ground/water,nature/pine}.lua")
table.insert(scenery, bridge)
local outdoors = iso.bake(scenery, { tile = 64 })
local rocky = gmm.level.cliffs(outdoors, {
  rock = { rim = require("models.kit.ground").GRASS },
  wall = { face = "ashlar", rough = 0 },
})

local gorge = gmm.scene.new(rocky, { size = { 12, 9 } })
gorge:ground("grass_*")
gorge:ground(nil, { from = { 0, 0 }, to = { 4, 5 }, height = 1 })
gorge:ground(nil, { from = { 0, 0 }, to = { 2, 1 }, height = 2.2 })
gorge:ground(nil, { from = { 7, 1 }, to = { 9, 4 }, height = 1, cliff = "wall" })
gorge:ground("water_*", { from = { 5, 0 }, to = { 6, 8 }, solid = true })
gorge:ramp({ from = { 1, 5 }, to = { 2, 7 }, toward = "-y" })
gorge:stairs({ from = { 10, 3 }, cliff = "wall" })
gorge:place("bridge", 5, 3, { lift = 1 })
gorge:place("pine_*", 1, 0)
gmm.output("heights.png", gmm.light.render(gorge, { time = 0.65, width = 760, height = 620, look_at = { 4, 2.4 } }))

local sprite = iso.bake(iso.load("models/props/well.lua"), { tile = 72, antialias = true })
local drawing = sprite:get(sprite.names[1]):layer("color")
local sweet = gmm.palette.of(sprite, { colors = 12 })
local chilled = {}
for i, color in ipairs(sweet) do
  chilled[i] = color:gsub("#(..)(..)(..)", "#%3%2%1")
end
local finishes = {}
for i, finished in ipairs({
  drawing,
  drawing:fit_palette(sweet),
  drawing:fit_palette(sweet, { dither = true }),
  drawing:fit_palette(sweet):swap_colors(sweet, chilled),
  drawing:outline({ color = "#fff4dc", width = 2 }),
  drawing:drop_shadow({ x = 4, y = 3, blur = 4, color = "#000000a0" }),
}) do
  finishes[i] = { finished, 90 * i - 45 - finished.width // 2, 65 - finished.height // 2 }
end
gmm.output("palettes.png", gmm.image.compose(gmm.image.new(540, 130, "#6f8a7a"), finishes):resize({ scale = 2 }))
