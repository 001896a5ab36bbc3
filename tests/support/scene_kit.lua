-- Plain models for the scene and light specs, which copy this file into their projects as kit.lua.
local gmm = require("gmm")
local iso = gmm.iso

local kit = { SILL = 0.75, LINTEL = 1.75, TINTS = { "violet", "azure", "gold", "rose", "green" } }

local function block(m, from, to, material)
  m:box({ from = from, to = to, material = material or "plaster" })
end

local function masonry(m, x0, x1, z0, z1)
  block(m, { x0, 0.375, z0 }, { x1, 0.5, z1 })
  m:mark({ from = { x0, 0.375, z0 }, to = { x1, 0.5, z1 } })
end

local function wall(build)
  return iso.model({ turns = 4, build = build })
end

local function window(tint)
  return wall(function(m)
    masonry(m, -0.5, 0.5, 0, kit.SILL)
    masonry(m, -0.5, 0.5, kit.LINTEL, 2.25)
    masonry(m, -0.5, -0.375, kit.SILL, kit.LINTEL)
    masonry(m, 0.375, 0.5, kit.SILL, kit.LINTEL)
    block(m, { -0.375, 0.41, kit.SILL }, { 0.375, 0.47, kit.LINTEL }, "glass")
    m:mark({ from = { -0.375, 0.375, kit.SILL }, to = { 0.375, 0.5, kit.LINTEL }, glass = tint })
  end)
end

local function pane(m, from, to, tint)
  m:box({ from = from, to = to, material = "glass", glass = tint })
end

local function thing(from, to, material, fields)
  fields = fields or {}
  function fields.build(m)
    block(m, from, to, material)
  end
  return iso.model(fields)
end

local models = {
  floor = thing({ -0.5, -0.5, -0.09 }, { 0.5, 0.5, 0 }, "plaster"),
  grass = thing({ -0.5, -0.5, -0.09 }, { 0.5, 0.5, 0 }, "grass", { variants = 3 }),
  rug = thing({ -0.4, -0.4, 0 }, { 0.4, 0.4, 0.001 }, "roof"),
  crate = thing({ -0.4, -0.4, 0 }, { 0.4, 0.4, 0.8 }, "plank", { role = "store" }),
  pole = thing({ -0.2, -0.2, 0 }, { 0.2, 0.2, 2 }, "beam"),
  bench = thing({ -0.9, -0.2, 0 }, { 0.9, 0.2, 0.5 }, "plank", { footprint = { 2, 1 }, turns = 4 }),
  picture = thing({ -0.3, -0.03, 1 }, { 0.3, 0.03, 1.5 }, "roof", { turns = 4 }),
  house = thing({ -1.5, -1.5, 0 }, { 1.5, 1.5, 3 }, "brick", { footprint = { 3, 3 }, ghost = true }),
  wall = wall(function(m)
    masonry(m, -0.5, 0.5, 0, 2.25)
  end),
  door = wall(function(m)
    masonry(m, -0.5, 0.5, 1.75, 2.25)
    masonry(m, -0.5, -0.4, 0, 1.75)
    masonry(m, 0.4, 0.5, 0, 1.75)
  end),
  window = window("clear"),
  -- Its two panes fall in voxels that touch.
  window_double = wall(function(m)
    masonry(m, -0.5, 0.5, 0, kit.SILL)
    masonry(m, -0.5, 0.5, kit.LINTEL, 2.25)
    pane(m, { -0.5, 0.38, kit.SILL }, { 0.5, 0.41, kit.LINTEL }, "green")
    pane(m, { -0.5, 0.46, kit.SILL }, { 0.5, 0.49, kit.LINTEL }, "gold")
  end),
  screen_green = iso.model({
    role = "glass",
    turns = 4,
    build = function(m)
      pane(m, { 0, -0.5, 0 }, { 0.0625, 0.5, 2 }, "green")
    end,
  }),
  -- A gold roof on a green wall at -x, over a stone.
  shelter = iso.model({
    role = "glass",
    footprint = { 3, 3 },
    build = function(m)
      pane(m, { -1.5, -1.5, 2 }, { 1.5, 1.5, 2.05 }, "gold")
      pane(m, { -1.5, -1.5, 0 }, { -1.45, 1.5, 2 }, "green")
      block(m, { 0.9, 0.9, 0 }, { 1.5, 1.5, 0.5 })
    end,
  }),
  fire = iso.model({
    frames = 2,
    fps = 2,
    build = function(m, p)
      block(m, { -0.1, -0.1, 0 }, { 0.1, 0.1, 0.3 + 0.2 * p.frame }, "flame")
      m:light({ kind = "hearth", at = { 0, 0, 0.6 } })
    end,
  }),
  villager = iso.model({
    turns = 4,
    actions = { walk = { frames = 2 }, idle = { frames = 1 } },
    build = function(m)
      block(m, { -0.15, -0.1, 0 }, { 0.15, 0.1, 1.25 }, "water")
    end,
  }),
}
for _, tint in ipairs(kit.TINTS) do
  models["window_" .. tint] = window(tint)
end

kit.set = iso.bake(models, { tile = 48 })

-- An empty room of 7x6 tiles.
function kit.room(others, options)
  local s = gmm.scene.new(kit.set, options or { size = { 7, 6 }, ceiling = 2.25 })
  s:ground("floor")
  s:walls("wall", others)
  return s
end

function kit.meadow()
  local s = gmm.scene.new(kit.set, { size = { 16, 16 } })
  s:ground("grass_*")
  return s
end

-- The pixel that shows a point.
function kit.probe(s, point, options)
  options = options or {}
  local x, y = s:project(point, { width = options.width, height = options.height })
  return { gmm.light.render(s, options):pixel(x, y) }
end

return kit
