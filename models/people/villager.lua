local iso = require("gmm.iso")
local person = require("models.kit.person")

local vector = iso.vector
local BRACED = { { 0.06, 0 }, { -0.04, 0 } }

-- Each action draws what the villager holds, and returns the stance that holds it.
local actions = {}

function actions.idle(_, p)
  return { sink = p.frame // 2 }
end

function actions.walk(_, p)
  local feet, hands = {}, {}
  for i, y in ipairs({ -1, 1 }) do
    local sine, cosine = vector.sincos(360 * p.phase + 180 * i)
    feet[i] = { 0.16 * cosine, 0.09 * math.max(-sine, 0) }
    hands[i] = { 0.02 - 0.17 * cosine, y * 0.25, 0.39 }
  end
  return { feet = feet, hands = hands, sink = p.frame % 4 == 2 and 0 or 1 }
end

-- A slow lift and a quick blow: the shaft's pitch from upright, where its end is, and how the body follows.
local SWING = {
  { pitch = 80, grip = { 0.13, 0.04, 0.48 }, lean = 4, sink = 1 },
  { pitch = 42, grip = { 0.19, 0.02, 0.56 }, lean = -2, sink = 1 },
  { pitch = 14, grip = { 0.22, 0, 0.64 }, lean = -8, sink = 1 },
  { pitch = 62, grip = { 0.2, 0.06, 0.56 }, lean = 10, sink = 1 },
  { pitch = 112, grip = { 0.16, 0.04, 0.46 }, lean = 22, sink = 2 },
  { pitch = 114, grip = { 0.08, 0.04, 0.47 }, lean = 14, sink = 2 },
}

function actions.hoe(m, p)
  local key = SWING[p.frame + 1]
  local shaft = vector.transform({ at = key.grip, rotate = { 0, key.pitch, 0 } })
  m:transformed(shaft, function()
    m:box({ at = { 0, 0, -0.08 }, size = { 0.06, 0.06, 0.8 }, material = "deck_light" })
    m:box({ at = { 0.08, 0, 0.68 }, size = { 0.24, 0.17, 0.06 }, material = "steel_light" })
  end)
  return { feet = BRACED, lean = key.lean, sink = key.sink, hands = { key.grip, vector.apply(shaft, { 0, 0, 0.17 }) } }
end

-- The can's tilt in each frame.
local POUR = { 5, 25, 40, 44, 40, 20 }

function actions.water(m, p)
  local tilt, grip = POUR[p.frame + 1], { 0.29, 0.08, 0.6 }
  local can = { at = grip, rotate = { 0, tilt, 0 }, material = "#cce0e4" }
  m:group(can, function()
    m:cylinder({ at = { 0.11, 0, -0.22 }, radius = 0.125, height = 0.21, ends = "steel_dark" })
    m:tube({ from = { 0.2, 0, -0.17 }, to = { 0.43, 0, -0.03 }, radius = { 0.03, 0.05 }, sides = 4 })
  end)
  local spout = vector.apply(vector.transform(can), { 0.46, 0, -0.03 })
  for drop = 0, tilt > 20 and 4 or -1 do
    local t = (drop + p.frame % 2 / 2) / 5
    local at = { spout[1] + 0.2 * t, spout[2] + (drop % 2 - 0.5) * 0.2 * t, spout[3] * (1 - t) - 0.05 }
    m:box({ at = at, size = { 0.045, 0.045, 0.06 }, material = "#c4f0ff" })
  end
  return { feet = BRACED, lean = tilt / 5, sink = 1, hands = { [2] = grip } }
end

-- Down to the crop, a tug, and up with it.
local PULL = {
  { hands = { 0.26, 0.42 }, lean = 14, sink = 1 },
  { hands = { 0.34, 0.2 }, lean = 42, sink = 4 },
  { hands = { 0.3, 0.27 }, lean = 28, sink = 4, crop = true },
  { hands = { 0.28, 0.46 }, lean = 6, sink = 2, crop = true },
  { hands = { 0.28, 0.64 }, lean = -5, sink = 1, crop = true },
}

function actions.harvest(m, p)
  local key = PULL[p.frame + 1]
  local x, z = table.unpack(key.hands)
  if key.crop then
    m:sphere({ at = { x + 0.08, 0, z - 0.1 }, radius = 0.11, sides = 6, material = "#ff9428" })
    m:cylinder({ at = { x + 0.08, 0, z }, radius = 0.03, top = 0.09, height = 0.15, sides = 4, material = "crop" })
  end
  return { feet = BRACED, lean = key.lean, sink = key.sink, hands = { { x, -0.08, z }, { x, 0.1, z } } }
end

--- A box with its upright edges cut off.
local function block(m, at, x, y, height, material)
  local a, b = x - 0.05, y - 0.05
  local outline = { { x, -b }, { x, b }, { a, y }, { -a, y }, { -x, b }, { -x, -b }, { -a, -y }, { a, -y } }
  m:extrude({ at = at, outline = outline, length = height, material = material })
end

--- Translucency keeps skin warm in the shade of the hat.
local function skin(p)
  return { color = p.skin, translucency = 1 }
end

local function head(m, p)
  block(m, { -0.03, 0, 0 }, 0.153, 0.25, 0.34, skin(p))
  block(m, { -0.1, 0, -0.005 }, 0.115, 0.26, 0.31, p.hair)
  block(m, { -0.035, 0, 0.28 }, 0.175, 0.265, 0.05, p.hair)
  m:mirror("y", function()
    -- Each eye falls on one column of pixels, at tile 32 and at tile 48.
    m:pane({ at = { 0.125, 0.1, 0.125 }, rotate = -90, size = { 0.05, 0.091 }, material = "#33222c" })
    m:pane({ at = { 0.125, 0.16, 0.07 }, rotate = -90, size = { 0.07, 0.046 }, material = "#ff9484" })
  end)
  m:group({ at = { -0.05, 0, 0.35 }, rotate = { 0, -10, 0 }, material = p.hat }, function()
    m:lathe({ profile = { { 0.37, 0 }, { 0.2, 0.035 }, { 0.17, 0.15 }, { 0.1, 0.18 } }, sides = 10 })
    m:cylinder({ at = { 0, 0, 0.03 }, radius = 0.215, top = 0.2, height = 0.055, sides = 10, material = p.band })
  end)
end

local function body(m, p)
  block(m, { 0, 0, -0.09 }, 0.125, 0.185, 0.18, p.trousers)
  block(m, { 0, 0, 0.09 }, 0.115, 0.18, 0.24, p.shirt)
  m:box({ at = { 0, 0, 0.09 }, size = { 0.24, 0.19, 0.11 }, material = p.trousers })
  m:mirror("y", function()
    m:pane({ at = { 0.121, 0.0625, 0.155 }, rotate = -90, size = { 0.06, 0.046 }, material = "#ffe08a" })
  end)
end

local function limbs(m, p, pose, side)
  local function at(joint)
    return pose:position(side .. "_" .. joint)
  end
  local hand, foot = at("hand"), at("foot")
  m:beam({ from = at("shoulder"), to = at("elbow"), size = 0.11, material = p.shirt })
  m:beam({ from = at("elbow"), to = hand, size = 0.09, material = skin(p) })
  m:tube({ path = { at("hip"), at("knee"), foot }, radius = 0.088, sides = 5, smooth = true, material = p.trousers })
  block(m, vector.add(foot, { 0.025, 0, -0.08 }), 0.115, 0.08, 0.11, p.boots)
  m:point(side .. "_hand", hand)
end

return iso.model({
  params = {
    skin = "#ffcc9c",
    hair = "#a05a30",
    hat = "#f0cc74",
    band = "#d04a3c",
    shirt = "#e85c48",
    trousers = "#5488d0",
    boots = "#84583a",
  },
  turns = 4,
  front = "+x",
  actions = {
    idle = { frames = 4, fps = 5 },
    walk = { frames = 8, fps = 10 },
    hoe = { frames = #SWING, fps = 8 },
    water = { frames = #POUR, fps = 8 },
    harvest = { frames = #PULL, fps = 8 },
  },
  build = function(m, p)
    local pose = person.pose(actions[p.action](m, p))
    m:group({ at = person.head(pose) }, function()
      head(m, p)
    end)
    m:joint(pose, "chest", function()
      body(m, p)
    end)
    limbs(m, p, pose, "left")
    limbs(m, p, pose, "right")
  end,
})
