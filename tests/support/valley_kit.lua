-- A small hilly scene for the tests of walking, which copy this file into their projects.
local gmm = require("gmm")

local function box(from, to, material, fields)
  fields = fields or {}
  local more = fields.build or type
  function fields.build(m)
    m:box({ from = from, to = to, material = material })
    more(m)
  end
  return gmm.iso.model(fields)
end

local function person(build, turns, front)
  local actions = { walk = { frames = 1 }, idle = { frames = 1 } }
  local fields = { turns = turns or 4, front = front, actions = actions, build = build }
  return box({ -0.15, -0.1, 0 }, { 0.15, 0.1, 1.25 }, "water", fields)
end

local kit = {}

kit.set = gmm.iso.bake({
  grass = box({ -0.5, -0.5, -0.09 }, { 0.5, 0.5, 0 }, "grass"),
  block = box({ -0.5, -0.5, 0 }, { 0.5, 0.5, 1 }, "stone"),
  hut = box({ -1, -1, 0 }, { 1, 1, 2.5 }, "brick", { footprint = { 2, 2 } }),
  tower = box({ -0.4, -0.4, 0 }, { 0.4, 0.4, 5 }, "stone"),
  tree = box({ -0.1, -0.1, 0 }, { 0.1, 0.1, 1.5 }, "beam", {
    build = function(m)
      m:box({ from = { -0.5, -0.5, 1.5 }, to = { 0.5, 0.5, 2 }, material = "grass" })
    end,
  }),
  -- Its deck ends at its origin's height, between two rails and over one pier.
  bridge = box({ -2, -0.5, -0.25 }, { 2, 0.5, 0 }, "plank", {
    footprint = { 4, 1 },
    build = function(m)
      m:floor({ from = { -2, -0.375, -0.25 }, to = { 2, 0.375, 0 } })
      m:box({ from = { -2, -0.5, 0 }, to = { 2, -0.375, 0.5 }, material = "beam" })
      m:box({ from = { -2, 0.375, 0 }, to = { 2, 0.5, 0.5 }, material = "beam" })
      m:box({ from = { 0.25, -0.25, -2 }, to = { 0.75, 0.25, -0.25 }, material = "stone" })
      m:mark({ from = { 0.25, -0.25, -2 }, to = { 0.75, 0.25, -0.25 } })
    end,
  }),
  villager = person(),
  scout = person(nil, 8, "+x"),
  watchman = person(function(m)
    m:light({ kind = "lantern", at = { 0, 0.5, 0.75 } })
  end),
}, { tile = 16, rays = 16 })

function kit.plain(options)
  local s = gmm.scene.new(kit.set, options or { size = { 16, 10 } })
  s:ground("grass")
  return s
end

-- Two plateaus, 2 high, with a gorge between them. One has a ramp and the other stairs. Nothing leads up the mesa.
--
--   y = 0   AAAA....BBBB..MM
--   y = 2   AAAA====BBBB..MM
--   y = 5   AAAA....BBBB....
--   y = 7   .r........s.....
function kit.valley(without)
  local s = kit.plain({ size = { 16, 10 }, start = { 5, 8 } })
  without = without or {}
  s:ground(nil, { from = { 0, 0 }, to = { 3, 5 }, height = 2 })
  s:ground(nil, { from = { 8, 0 }, to = { 11, 5 }, height = 2 })
  s:ground(nil, { from = { 14, 0 }, to = { 15, 2 }, height = 3 })
  if not without.ramp then
    s:ramp({ from = { 1, 6 }, to = { 1, 7 } })
  end
  if not without.stairs then
    s:stairs({ from = { 10, 6 }, to = { 10, 7 } })
  end
  if not without.bridge then
    s:place("bridge", 4, 2, { lift = 2 })
  end
  return s
end

return kit
