-- What godot_spec.lua plays, and gmm's own pictures and poses to hold it to.
local gmm = require("gmm")
local iso = gmm.iso

local ODD = 'a "b" \\ [node] %s é'
local OUT = "some folder/deep/"

local function model(build, fields)
  fields = fields or {}
  fields.build = build
  return iso.model(fields)
end

local function box(from, to, color, fields)
  return model(function(m)
    m:box({ from = from, to = to, material = color })
  end, fields)
end

-- Each model has one colour of its own, so the albedo tells which owns a pixel.
local set = iso.bake({
  even = box({ -0.5, -0.5, -0.1 }, { 0.5, 0.5, 0 }, "#a0a0a0"),
  odd = box({ -0.5, -0.5, -0.1 }, { 0.5, 0.5, 0 }, "#e0e0e0"),
  pond = box({ -0.5, -0.5, -0.3 }, { 0.5, 0.5, -0.14 }, "#6060e0"),
  wall = box({ -1, -0.15, 0 }, { 1, 0.15, 1.2 }, "#e06060", { turns = 4 }),
  [ODD] = box({ -0.3, -0.3, 0 }, { 0.3, 0.3, 1.5 }, "#e0e060"),
  ball = model(function(m)
    m:sphere({ at = { 0, 0, 0.6 }, radius = 0.7, material = "#60e060" })
  end),
  cone = model(function(m)
    m:cone({ radius = 0.6, height = 1.8, material = "#60e0e0" })
  end),
  bridge = model(function(m)
    m:box({ from = { -1.1, -0.5, -0.1 }, to = { 1.1, 0.5, 0.04 }, material = "#e0a060" })
    m:floor({ from = { -1.1, -0.5, -0.1 }, to = { 1.1, 0.5, 0.04 } })
  end, { footprint = { 2, 1 } }),
  crab = model(function(m)
    m:box({ size = { 0.4, 0.3, 0.3 }, material = "#a060e0" })
    m:point("nose", { 0.5, 0, 0 })
  end, { turns = 8, front = "+x", actions = { walk = { frames = 1 }, idle = { frames = 1 } } }),
  guard = model(function(m, p)
    m:box({ size = { 0.3, 0.2, 1 + 0.2 * p.frame }, material = "#e060e0" })
    m:box({ at = { 0, 0.25, 0.5 }, size = { 0.1, 0.4, 0.1 }, material = "#e060e0" })
    m:light({ kind = "fire", at = { 0, 0.3, 1.1 }, flicker = 0 })
    m:point("tip", { 0, 0.45, 0.5 })
  end, {
    turns = 8,
    actions = {
      walk = { frames = 3, fps = 2 },
      idle = { frames = 1 },
      swing = { frames = 3, fps = 10, loop = false, events = { hit = 1 } },
    },
  }),
}, { tile = 32 })

local CLEAR = { weather = { clear = { clouds = 0, fog = 0 } }, meadow = 0 }
local yard = gmm.scene.new(set, { size = { 12, 10 }, climate = CLEAR, title = ODD, look_at = { 5.5, 4.5 } })
yard:ground(function(x, y)
  return (x + y) % 2 == 0 and "even" or "odd"
end)
yard:ground(nil, { from = { 0, 0 }, to = { 3, 2 }, height = 1.5 })
yard:ground(nil, { from = { 6, 0 }, to = { 8, 2 }, height = 1.5 })
yard:ramp({ from = { 0, 3 }, to = { 1, 5 }, toward = "-y" })
yard:place("bridge", 4, 1, { lift = 1.5 })
yard:ground("pond", { from = { 10, 0 }, to = { 11, 3 }, solid = true })
for _, it in ipairs({
  { "wall", 5, 6 },
  { "wall", 5.3, 6.2, 1 },
  { "ball", 6, 6.3 },
  { "cone", 5.6, 5.5 },
  { "cone", 9.2, 7.1 },
  { "ball", 9.5, 7.4 },
  { ODD, 3, 8 },
}) do
  yard:place(it[1], it[2], it[3], { turn = it[4], overlap = true })
end
yard:walker("guard", { { 2, 7 }, { 8, 7 }, { 8, 4 }, { 4, 4 } })

local room = gmm.scene.new(set, { size = { 5, 5 }, ceiling = 2, climate = CLEAR })
room:ground("even")
room:place("cone", 2, 2)
room:light("lamp", 0.5, 2, 1.6, { cone = 100, facing = { 1, 0, -1 }, flicker = 0 })
room:door(4, 4, "yard")

local beach = gmm.scene.new(set, { size = { 5, 5 } })
beach:ground("even")
beach:place("crab", 0, 0)
beach:place("crab", 2, 0, { face = "+y" })
beach:walker("crab", { { 2, 4 }, { 2, 2 } })
gmm.output(OUT .. "kit", gmm.godot.scenes(gmm.scene.join({ yard = yard, room = room, beach = beach })))

local SHOTS = {
  morning = { time = 0.33, term = "sun", seconds = 0 },
  evening = { time = 0.67, term = "sun", seconds = 2.6 },
  night = { time = 0, term = "lamps", seconds = 1.1 },
  later = { time = 0, term = "lamps", seconds = 6.2 },
  room = { time = 0, term = "lamps", seconds = 0, scene = room },
}
for name, shot in pairs(SHOTS) do
  local scene, view = shot.scene or yard, { width = 400, height = 260, seconds = shot.seconds }
  gmm.output(("gmm/%s.owners.png"):format(name), scene:gbuffer(view):layer("albedo"))
  view.time, view.term, shot.scene = shot.time, shot.term, scene.name
  gmm.output(("gmm/%s.light.png"):format(name), gmm.light.render(scene, view))
end

-- A second export in the project, with another camera.
local LOOK = { tile = 48, yaw = 30, pitch = 40, turns = 4 }
local squire = model(function(m)
  m:cylinder({ radius = 0.3, height = 0.8, material = { color = "#ffffff", mask = 1 } })
  m:part("hat", function()
    m:cone({ at = { 0, 0, 0.8 }, radius = 0.4, height = 0.4, material = "#e0e060" })
  end)
  m:part("spear", function()
    m:tube({ from = { 0.4, 0, 0 }, to = { 0.4, 0.3, 1.5 }, radius = 0.06, material = "#60e060" })
  end)
  m:part("gun", function()
    m:tube({ from = { 0, 0, 1.3 }, to = { 0, 0.9, 1.3 }, radius = 0.1, material = "#60e0e0" })
  end)
  m:point("top", { 0, 0, 1.3 })
end, { name = "squire" })
local slots = { head = { "hat" }, arm = { "spear" }, top = { options = { "gun" }, turns = 4 } }
local dressed = iso.dress(squire, { tile = 48, yaw = 30, pitch = 40, turns = 4, shadow = true, slots = slots })
LOOK.style, LOOK.ramp_layer = "pixel", true
local flag = iso.bake({ flag = box({ -0.4, -0.4, 0 }, { 0.4, 0.4, 0.8 }, { color = "#c04040", swap = 2 }) }, LOOK)
LOOK.style, LOOK.ramp_layer, LOOK.turns = "hd", nil, 1
local function ball(roughness)
  return model(function(m)
    m:sphere({ at = { 0, 0, 0.5 }, radius = 0.5, material = { color = "#808080", metal = 1, roughness = roughness } })
  end)
end
local balls = iso.bake({ shiny = ball(0.3), dull = ball(1) }, LOOK)
local tank = model(function(m)
  m:box({ size = { 0.8, 0.5, 0.3 }, material = "#608060" })
  m:point("top", { 0, 0, 0.4 })
  m:part("gun", function()
    m:tube({ from = { 0, 0, 0.4 }, to = { 0.7, 0, 0.4 }, radius = 0.1, material = "#608060" })
    m:point("muzzle", { 0.7, 0, 0.4 })
  end)
end, { name = "tank", front = "+x" })
tank = iso.dress(tank, { tile = 48, yaw = 30, pitch = 40, turns = 4, slots = { top = slots.top } })
gmm.output(OUT .. "outfits", gmm.godot.sprites({ dressed, flag, balls, tank }))
gmm.output(OUT .. "plain", gmm.pack(set:filter("guard/idle**"), { formats = { "godot" } }))

local worn = iso.wear(dressed, { arm = "spear", top = { option = "gun", turn = 3 } }):tint("#e06060", { mask = 1 })
local squire_1 = worn:get("squire#1")
local x, y = squire_1.pivot_x, squire_1.pivot_y
gmm.output("gmm/outfit.png", squire_1:layer("albedo"):crop(math.floor(x) - 200, math.floor(y) - 130, 400, 260))

local parts, layout = require("puppet")({ extra = { { "tail", 40, 140, 50, 14 } } })
local rig = gmm.rig({
  name = "puppet",
  parts = parts,
  layout = layout,
  meshes = { tail = { wave = true } },
  ik = { reach = { bone = "forearm_r" } },
  variants = { winter = { parts = { torso = { recolor = { hue = 120 } } } } },
  animations = {
    ['odd "one"'] = {
      duration = 1,
      bones = {
        torso = { scale = { { time = 0, x = 1, y = 1 }, { time = 0.5, x = 1.3, y = 0.7 } } },
        head = { rotate = { { time = 0, curve = "stepped" }, { time = 0.5, angle = 40 } } },
        reach = { translate = { { time = 0 }, { time = 0.4, x = 30, y = -40 } } },
      },
    },
  },
})
gmm.output(OUT .. "rig", gmm.godot.rig(rig))
local poses, state = {}, rig:state()
for _, animation in ipairs(state.animations) do
  for _, time in ipairs({ 0, 0.1, 0.2, 0.3, 0.4, animation.name:find("odd") and 0.49 or nil }) do
    table.insert(poses, { animation = animation.name, time = time, bones = rig:pose(animation.name, time).bones })
  end
end
for name, animation in pairs({ default = "run", winter = 'odd "one"' }) do
  local picture = rig:image(animation, 0.3, { skin = name, scale = 0.5 })
  local left, top = math.floor(picture.pivot_x) - 200, math.floor(picture.pivot_y) - 200
  gmm.output(("gmm/rig.%s.png"):format(name), picture:crop(left, top, 400, 260))
end
gmm.output("wanted.json", { shots = SHOTS, poses = poses, odd = ODD, origin = state.bones[1].matrix })
