-- A young dragon: one skin over a figure, and two sets of keys. It faces +x.
local iso = require("gmm.iso")

local joints = {
  { name = "hips", at = { 0, 0, 0.5 } },
  { name = "chest", parent = "hips", at = { 0.04, 0, 0.22 } },
  { name = "head", parent = "chest", at = { 0.05, 0, 0.28 } },
  { name = "tail", parent = "hips", at = { -0.16, 0, -0.03 } },
  { name = "tail_middle", parent = "tail", at = { -0.26, 0, -0.08 } },
  { name = "tail_end", parent = "tail_middle", at = { -0.22, 0, 0.01 } },
  { name = "tail_tip", parent = "tail_end", at = { -0.2, 0, 0.1 } },
}
-- At rest the limbs stand clear of the body, or they would melt into it.
for side, y in pairs({ left = -1, right = 1 }) do
  for _, joint in ipairs({
    { "shoulder", "chest", { 0.03, 0.17 * y, 0.06 } },
    { "elbow", side .. "_shoulder", { 0, 0.17 * y, -0.05 } },
    { "hand", side .. "_elbow", { 0.07, 0.12 * y, -0.02 } },
    { "hip", "hips", { 0, 0.17 * y, -0.04 } },
    { "knee", side .. "_hip", { 0.07, 0.03 * y, -0.2 } },
    { "foot", side .. "_knee", { -0.07, 0, -0.19 } },
    { "wing", "chest", { -0.11, 0.07 * y, 0.09 } },
  }) do
    table.insert(joints, { name = side .. "_" .. joint[1], parent = joint[2], at = joint[3] })
  end
end
local figure = iso.figure(joints)

local HIDE = { color = "#62b85a", pattern = { grain = 0.03, grain_size = 0.06 }, specular = 0.08 }
local BELLY = { color = "#f6e2a0", pattern = { kind = "ridges", size = { 0, 0.11 }, joint = 0.14 }, translucency = 0.5 }
local JAW, HORN, FIN =
  { color = "#f6e2a0", translucency = 0.5 },
  { color = "#ffe6a8", translucency = 1 },
  { color = "#f08a3c", translucency = 0.6 }

local BLOBS = {
  { joint = "hips", at = { 0.02, 0, 0 }, radius = 0.245 },
  { joint = "chest", to = "head", radius = { 0.19, 0.13 }, blend = 0.2 },
  { joint = "hips", at = { 0.24, 0, 0.1 }, radius = 0.19, scale = { 1, 0.8, 1.65 }, mode = "paint", material = BELLY },
  { path = { "tail", "tail_middle", "tail_end", "tail_tip" }, radius = { 0.17, 0.11, 0.07, 0.03 }, blend = 0.2 },
  { joint = "head", at = { 0.02, 0, 0.15 }, radius = 0.23, scale = { 1, 1.05, 0.92 } },
  { joint = "head", at = { 0.24, 0, 0.07 }, radius = 0.135, scale = { 1.2, 1.2, 0.9 }, blend = 0.2 },
  { joint = "head", at = { 0.26, 0, -0.08 }, radius = 0.13, scale = { 2.2, 1.9, 1 }, mode = "paint", material = JAW },
  { path = { "left_shoulder", "left_elbow", "left_hand" }, radius = { 0.065, 0.048 }, blend = 0.06, mirror = "y" },
  { joint = "left_hand", radius = 0.062, blend = 0.05, mirror = "y" },
  { path = { "left_hip", "left_knee", "left_foot" }, radius = { 0.135, 0.09, 0.07 }, blend = 0.06, mirror = "y" },
  { joint = "left_foot", at = { 0.05, 0, -0.01 }, radius = 0.09, scale = { 1.5, 1, 0.7 }, mirror = "y" },
}

local function head(m)
  m:mirror("y", function()
    m:group({ at = { 0.162, 0.148, 0.206 }, rotate = { 0, -14, 44 } }, function()
      m:sphere({
        radius = 0.07,
        scale = { 0.55, 1, 1.15 },
        sides = 16,
        rings = 8,
        material = { color = "#fff", emissive = 0.4 },
      })
      m:sphere({
        at = { 0.017, -0.012, -0.004 },
        radius = 0.054,
        scale = { 0.55, 1, 1.25 },
        sides = 16,
        rings = 8,
        material = { color = "#2c2238", specular = 0.3 },
      })
    end)
    m:sphere({ at = { 0.34, 0.06, 0.14 }, radius = 0.018, material = "#2f6436" })
    m:skin({
      blobs = {
        { path = { { -0.04, 0.12, 0.3 }, { -0.1, 0.16, 0.41 }, { -0.2, 0.17, 0.47 } }, radius = { 0.068, 0.02 } },
      },
      detail = 0.016,
      material = HORN,
    })
  end)
end

-- A wing lies in x and z. Its arm runs along the first three points.
local WEB = {
  { 0, 0, 0 },
  { -0.17, 0, 0.22 },
  { -0.54, 0, 0.24 },
  { -0.41, 0, 0.13 },
  { -0.44, 0, -0.01 },
  { -0.3, 0, 0 },
  { -0.25, 0, -0.13 },
  { -0.13, 0, -0.08 },
  { 0.02, 0, -0.15 },
}

local function wing(m)
  m:polygon({ points = WEB, material = FIN })
  m:tube({ path = table.move(WEB, 1, 3, 1, {}), radius = { 0.045, 0.034, 0.01 }, material = HIDE })
end

local SPINES = {
  { "head", { -0.15, 0, 0.27 }, -45, 1 },
  { "chest", { -0.15, 0, 0.1 }, -70, 1 },
  { "hips", { -0.19, 0, 0.15 }, -50, 1.1 },
  { "tail_middle", { 0.04, 0, 0.1 }, -20, 0.9 },
  { "tail_end", { 0.03, 0, 0.06 }, 0, 0.7 },
}

--- Half of the walk. `out` is the side whose foot lands, and y is 1 if that is the right.
local function step(time, out, back, y)
  local function key(at, height, sway, swing, feet, roll)
    local pose = {
      hips = { at = { 0, 0.025 * sway * y, height }, rotate = { -4 * sway * y, 4, -9 * swing * y } },
      chest = { 2 * sway * y, 2, 16 * swing * y },
      head = { 3 * sway * y, -8 + 90 * height, -6 * swing * y },
      tail = { 0, 0, 8 * swing * y },
      tail_middle = { 0, 200 * height + 8, 16 * sway * y },
      tail_end = { 0, 8, (12 * sway - 16 * swing) * y },
      [out .. "_shoulder"] = { -38 * y, 35 * swing, -15 * y },
      [back .. "_shoulder"] = { 38 * y, -35 * swing, 15 * y },
      [out .. "_elbow"] = { 0, 0, -45 * y },
      [back .. "_elbow"] = { 0, 0, 45 * y },
      [out .. "_wing"] = { (250 * height) * y, 0, 0 },
      [back .. "_wing"] = { (-250 * height) * y, 0, 0 },
      [back .. "_foot"] = { 0, roll, 0 },
    }
    local reach =
      { [out .. "_foot"] = { feet[1], 0.19 * y, 0.07 }, [back .. "_foot"] = { feet[2], -0.19 * y, feet[3] } }
    return { time = at, pose = pose, reach = reach }
  end
  return key(time, -0.06, 0, 1, { 0.19, -0.19, 0.1 }, 20), key(time + 0.25, -0.005, 1, 0, { 0, 0, 0.19 }, 15)
end

local keys = { step(0, "right", "left", 1) }
keys[3], keys[4] = step(0.5, "left", "right", -1)

local STANDING = { left_foot = { 0, -0.2, 0.07 }, right_foot = { 0, 0.2, 0.07 } }

local function hop(time, curve, height, squash, arms, tuck)
  local pose = {
    hips = { at = { 0, 0, height }, rotate = { 0, 120 * (1 - squash), 0 }, scale = { 1, 1, squash } },
    head = { 0, -70 * (1 - squash) - 5, 0 },
    tail_middle = { 0, 0.4 * arms, 0 },
    left_shoulder = { arms, 0, 20 },
    right_shoulder = { -arms, 0, -20 },
    left_wing = { arms * 0.4, 0, arms * 0.3 },
    right_wing = { -arms * 0.4, 0, -arms * 0.3 },
  }
  local feet = tuck and { left_foot = { 0.05, -0.2, tuck }, right_foot = { 0.05, 0.2, tuck } } or STANDING
  return { time = time, curve = curve, pose = pose, reach = feet }
end

local ACTIONS = {
  walk = figure:keys(keys),
  hop = figure:keys({
    hop(0, "smooth", -0.02, 1, 40),
    hop(0.25, "out", -0.17, 0.88, 55),
    hop(0.55, "in", 0.3, 1.06, -35, 0.5),
    hop(0.8, "out", -0.14, 0.9, 10),
    hop(1, nil, -0.02, 1, 40),
  }, { loop = false }),
}

return iso.model({
  turns = 8,
  front = "+x",
  actions = { walk = { frames = 8, travel = { 0.76, 0 } }, hop = { frames = 10, fps = 12, loop = false } },
  build = function(m, p)
    local pose = m:pose(ACTIONS[p.action])
    m:skin({ pose = pose, blobs = BLOBS, material = HIDE })
    m:joint(pose, "head", head)
    for _, spine in ipairs(SPINES) do
      m:joint(pose, spine[1], function()
        m:cone({
          at = spine[2],
          rotate = { 0, spine[3], 0 },
          scale = { spine[4], 0.5, spine[4] },
          radius = 0.075,
          height = 0.14,
          material = FIN,
        })
      end)
    end
    for side, y in pairs({ left = -1, right = 1 }) do
      m:joint(pose, side .. "_wing", function()
        m:group({ rotate = { -20 * y, 0, -58 * y } }, wing)
      end)
    end
  end,
})
