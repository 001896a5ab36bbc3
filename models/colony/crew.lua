-- One figure in three outfits. It faces +y, as scenes expect, and is baked in both styles.
local iso = require("gmm.iso")
local paint = require("models.colony.kit.paint")

local SIDES = { left = 1, right = -1 }

local joints = { { name = "hips", at = { 0, 0, 0.44 } } }
for side, x in pairs(SIDES) do
  for _, joint in ipairs({
    { "shoulder", "hips", { 0.19 * x, 0, 0.27 } },
    { "elbow", side .. "_shoulder", { 0, 0, -0.15 } },
    { "hand", side .. "_elbow", { 0, 0, -0.15 } },
    { "hip", "hips", { 0.085 * x, 0, 0 } },
    { "knee", side .. "_hip", { 0, 0, -0.19 } },
    { "foot", side .. "_knee", { 0, 0, -0.19 } },
  }) do
    table.insert(joints, { name = side .. "_" .. joint[1], parent = joint[2], at = joint[3] })
  end
end
local figure = iso.figure(joints)

--- What each outfit carries, drawn in the space of the hips. Each returns where it wants the hands.
---@type table<string, fun(m: gmm.Builder): table<string, gmm.Vec3>>
local gear = {}

function gear.scout(m)
  m:cylinder({ at = { 0.1, -0.2, 0.35 }, radius = 0.012, height = 0.42, material = paint.navy })
  m:sphere({ at = { 0.1, -0.2, 0.78 }, radius = 0.03, material = paint.red })
  m:cylinder({ at = { -0.22, 0.24, 0 }, radius = 0.055, height = 0.13, material = paint.amber, ends = paint.navy })
  m:light({ kind = "lantern", at = { -0.22, 0.3, 0.6 } })
  return { right = { -0.22, 0.22, 0.62 } }
end

function gear.guard(m)
  m:beam({ from = { -0.14, 0.05, 0.12 }, to = { 0.04, 0.42, 0.16 }, size = { 0.07, 0.11 }, material = paint.navy })
  m:tube({ from = { 0.04, 0.42, 0.17 }, to = { 0.11, 0.57, 0.185 }, radius = 0.025, material = paint.cyan })
  return { right = { -0.11, 0.14, 0.52 }, left = { 0.03, 0.26, 0.55 } }
end

function gear.miner(m)
  m:box({ at = { 0, 0.28, 0 }, size = { 0.32, 0.24, 0.16 }, bevel = 0.02, material = paint.navy })
  for x = -0.08, 0.08, 0.08 do
    m:cone({ at = { x, 0.3, 0.14 }, rotate = { 0, x * 250, 0 }, radius = 0.06, height = 0.2, material = paint.pink })
  end
  return { right = { -0.18, 0.24, 0.52 }, left = { 0.18, 0.24, 0.52 } }
end

---@param m gmm.Builder
---@param p gmm.ModelParams
local function body(m, p)
  m:box({ at = { 0, 0, -0.06 }, size = { 0.3, 0.23, 0.39 }, bevel = { width = 0.07, segments = 2 }, material = p.suit })
  m:box({ at = { 0, 0, 0.01 }, size = { 0.315, 0.245, 0.05 }, bevel = 0.02, material = paint.navy })
  m:box({ at = { 0, 0.11, 0.14 }, size = { 0.15, 0.05, 0.1 }, material = p.trim })
  m:box({ at = { 0, -0.19, 0.04 }, size = { 0.28, 0.17, 0.35 }, bevel = 0.04, material = p.trim })
  m:box({ at = { 0, -0.275, 0.13 }, size = { 0.06, 0.02, 0.17 }, material = paint.cyan })
  m:sphere({ at = { 0, 0, 0.47 }, radius = 0.175, height = 0.32, sides = 16, rings = 8, material = paint.shell })
  m:sphere({ at = { 0, 0.075, 0.47 }, radius = 0.135, height = 0.21, sides = 16, material = paint.visor })
end

return iso.model({
  params = { suit = "#f47a20", trim = "#ece6e0" },
  variants = { scout = {}, guard = { suit = "#ece6e0", trim = "#3878c8" }, miner = { suit = "#f4c038" } },
  turns = 8,
  actions = { walk = { frames = 6, fps = 9 }, idle = { frames = 1 } },
  build = function(m, p)
    local stride = p.action == "walk" and 1 or 0
    local pose = figure:pose({ hips = { at = { 0, 0, -0.03 * stride * math.abs(math.cos(2 * math.pi * p.phase)) } } })
    local hands
    m:joint(pose, "hips", function()
      body(m, p)
      hands = gear[p.variant](m)
    end)
    for side, x in pairs(SIDES) do
      local lift, swing = iso.vector.sincos(360 * p.phase + 90 + 90 * x)
      pose:reach(side .. "_foot", { 0.1 * x, 0.18 * swing * stride, 0.07 + 0.1 * math.max(-lift, 0) }, { 0, 1, 0 })
      pose:reach(side .. "_hand", hands[side] or { 0.25 * x, -0.14 * swing * stride, 0.44 }, { x, -1, -0.5 })
      local function at(joint, offset)
        return pose:position(side .. "_" .. joint, offset)
      end
      m:tube({ path = { at("hip"), at("knee"), at("foot") }, radius = { 0.08, 0.062 }, material = p.suit })
      m:tube({ path = { at("shoulder"), at("elbow"), at("hand") }, radius = 0.052, material = p.suit })
      m:sphere({ at = at("shoulder"), radius = 0.08, material = p.trim })
      m:sphere({ at = at("hand"), radius = 0.058, material = paint.navy })
      local sole = iso.vector.add(at("foot"), { 0, 0.03, -0.07 })
      m:box({ at = sole, size = { 0.14, 0.21, 0.12 }, bevel = 0.03, material = paint.navy })
    end
  end,
})
