-- Humanoids of any build, names, unit and axes, and a walk whose planted feet keep exactly still.

local models = require("support.models")

local humanoids = { STRIDE = 1.2, STANCE = 0.6 }

local KEYS, UNTURNED, X, Y, Z = 40, { 0, 0, 0, 1 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }

local function about(axis, angle)
  local s = math.sin(angle / 2)
  return { axis[1] * s, axis[2] * s, axis[3] * s, math.cos(angle / 2) }
end

local function chain(a, b)
  return {
    a[4] * b[1] + a[1] * b[4] + a[2] * b[3] - a[3] * b[2],
    a[4] * b[2] - a[1] * b[3] + a[2] * b[4] + a[3] * b[1],
    a[4] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[4],
    a[4] * b[4] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
  }
end

local function inverse(q)
  return { -q[1], -q[2], -q[3], q[4] }
end

local function turn(q, v, scale)
  local r = chain(chain(q, { v[1], v[2], v[3], 0 }), inverse(q))
  return { r[1] * (scale or 1), r[2] * (scale or 1), r[3] * (scale or 1) }
end

-- Each gives a bone's name from its role and its side, "L", "R" or nil.
local function namer(words, pattern)
  return function(role, side)
    return pattern(words[role] or role, side)
  end
end

local MIXAMO = { hips = "Hips", spine = "Spine", head = "Head", thigh = "UpLeg", shin = "Leg", foot = "Foot" }
MIXAMO.toe, MIXAMO.arm, MIXAMO.forearm, MIXAMO.hand, MIXAMO.tail = "ToeBase", "Arm", "ForeArm", "Hand", "Tail"
local function mixamo(prefix)
  return namer(MIXAMO, function(word, side)
    return prefix .. (side == "L" and "Left" or side and "Right" or "") .. word
  end)
end

humanoids.NAMES = {
  plain = mixamo(""),
  mixamo = mixamo("mixamorig:"),
  unreal = namer(
    { hips = "pelvis", spine = "spine_01", shin = "calf", toe = "ball", arm = "upperarm", forearm = "lowerarm" },
    function(word, side)
      return word .. (side and "_" .. side:lower() or "")
    end
  ),
  biped = namer(
    { hips = "Pelvis", thigh = "Thigh", shin = "Calf", foot = "Foot", toe = "Toe0", arm = "UpperArm" },
    function(word, side)
      return "Bip01 " .. (side and side .. " " or "") .. word
    end
  ),
  terse = namer({ hips = "pelvis", spine = "Ribs", shin = "calf", hand = "wrist" }, function(word, side)
    return (side or "") .. word
  end),
  french = namer(
    { hips = "Hips", thigh = "cuisse", shin = "tibia", foot = "pied", toe = "orteil" },
    function(word, side)
      return word .. (side == "L" and "_g" or side and "_d" or "")
    end
  ),
  chinese = namer({
    hips = "腰",
    spine = "脊",
    head = "头",
    thigh = "大腿",
    shin = "小腿",
    foot = "脚",
    toe = "趾",
    arm = "臂",
  }, function(word, side)
    return (side == "L" and "左" or side and "右" or "") .. (({ forearm = "肘", hand = "手" })[word] or word)
  end),
}

-- In metres, facing +z. `droop` lowers the arms from a T, in radians.
local USUAL = { thigh = 0.45, shin = 0.42, ankle = 0.08, toe = 0.14, width = 0.1, trunk = 0.5, arm = 0.28, droop = 0 }

local function list_bones(b)
  local bones = {}
  local function add(role, side, parent, offset)
    table.insert(bones, { role = role, side = side, parent = parent, offset = offset })
    return bones[#bones]
  end
  local hips = add("hips", nil, nil, { 0, b.thigh + b.shin + b.ankle, 0 })
  local spine = add("spine", nil, hips, { 0, 0.3 * b.trunk, 0 })
  add("head", nil, spine, { 0, 0.9 * b.trunk, 0 })
  for _, side in ipairs({ "L", "R" }) do
    local out = side == "L" and 1 or -1
    local shin = add("shin", side, add("thigh", side, hips, { out * b.width, 0, 0 }), { 0, -b.thigh, 0 })
    add("toe", side, add("foot", side, shin, { 0, -b.shin, 0 }), { 0, -b.ankle, b.toe })
    local along = turn(about(Z, -out * b.droop), { out * b.arm, 0, 0 })
    local arm = add("arm", side, spine, { out * 2 * b.width, 0.7 * b.trunk, 0 })
    add("hand", side, add("forearm", side, arm, along), along)
  end
  bones[#bones + 1] = b.tail and { role = "tail", parent = hips, offset = { 0, 0, -0.15 } } or nil
  return bones
end

-- How a bone is turned from rest, in the world.
local function walk_turn(b, bone, phase, hip_height)
  local own = (phase + (bone.side == "R" and 0.5 or 0)) % 1
  if bone.role == "thigh" or bone.role == "shin" then
    local stance, stride = humanoids.STANCE, humanoids.STRIDE
    local swing = math.max(own - stance, 0) / (1 - stance)
    local ahead = stride * (stance / 2 - own + (1 - math.cos(math.pi * swing)) / 2)
    local down = hip_height - b.ankle - 0.12 * math.sin(math.pi * swing)
    local reach, near, far = math.sqrt(ahead ^ 2 + down ^ 2), b.thigh, b.shin
    if bone.role == "shin" then
      near, far = far, near
    end
    local bend = math.acos((near ^ 2 + reach ^ 2 - far ^ 2) / (2 * near * reach))
    return about(X, -math.atan(ahead, down) + (bone.role == "thigh" and -bend or bend))
  elseif bone.role == "arm" or bone.role == "forearm" or bone.role == "hand" then
    local lowered = about(Z, (bone.side == "L" and -1 or 1) * (1.3 - b.droop))
    return chain(about(X, 0.5 * math.cos(2 * math.pi * own) - (bone.role == "arm" and 0 or 0.4)), lowered)
  end
  return bone.role == "tail" and about(Y, math.sin(2 * math.pi * phase)) or UNTURNED
end

-- A box round a bone, whose sole is on the ground if it is a foot.
local function flesh(g, b, bone)
  local foot = bone.role == "foot"
  local low, high = { -0.04, foot and -b.ankle or 0, -0.04 }, { 0.04, 0.04, foot and b.toe or 0.04 }
  return g:node({ rotation = inverse(bone.axes), scale = { b.unit, b.unit, b.unit } }, { g:box(low, high) }, bone.node)
end

-- Besides the measures of USUAL: `names`; `unit`, the file's units in a metre; `z_up`; `askew`, which gives each bone
-- axes of its own; `tail`; `mesh`; and `walk`, a clip's name, with `on_the_spot` and `start`.
function humanoids.glb(build)
  local b = setmetatable(build, { __index = USUAL })
  b.unit = b.unit or 1
  local g, bones, file_axes = models.gltf(), list_bones(b), b.z_up and about(X, math.pi / 2) or UNTURNED
  local function held(bone, offset)
    return turn(bone.parent and inverse(bone.parent.axes) or file_axes, offset, b.unit)
  end
  local function rotation(bone, own, parent)
    return chain(bone.parent and inverse(chain(parent, bone.parent.axes)) or file_axes, chain(own, bone.axes))
  end
  for i, bone in ipairs(bones) do
    bone.axes = b.askew and chain(about(X, 1.7 * i), about(Z, 0.9 * i)) or UNTURNED
    local node = { translation = held(bone, bone.offset), rotation = rotation(bone, UNTURNED, UNTURNED) }
    node.name = humanoids.NAMES[b.names](bone.role, bone.side)
    bone.node = g:node(node, nil, bone.parent and bone.parent.node)
    bone.flesh = b.mesh and flesh(g, b, bone)
  end
  local times, places, turns, channels = {}, {}, {}, {}
  for key = 0, b.walk and KEYS or -1 do
    local phase = key / KEYS
    local height = b.ankle + (b.thigh + b.shin) * (0.88 - 0.02 * math.cos(4 * math.pi * phase))
    local ahead = (b.start or 0) + (b.on_the_spot and 0 or humanoids.STRIDE * phase)
    times[key + 1] = phase
    table.move(held(bones[1], { 0, height, ahead }), 1, 3, 3 * key + 1, places)
    for i, bone in ipairs(bones) do
      bone.turned, turns[i] = walk_turn(b, bone, phase, height), turns[i] or {}
      table.move(rotation(bone, bone.turned, bone.parent and bone.parent.turned), 1, 4, 4 * key + 1, turns[i])
      channels[i] = { bone.node, "rotation", times, turns[i] }
    end
  end
  if b.walk then
    table.insert(channels, { bones[1].node, "translation", times, places })
    g:clip(b.walk, channels)
  end
  return g:glb()
end

return humanoids
