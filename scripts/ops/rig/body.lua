--- A skeleton as presets see it: trunks, legs, arms and loose ends, measured in the setup pose.

local matrix = require("ops.rig.matrix")
local pose = require("ops.rig.pose")
local shapes = require("ops.rig.shapes")

local best, those = shapes.best, shapes.those

local STRAIGHT = 20 -- a knee that is drawn straighter than this bends the usual way
local AHEAD = { front = 1e6, back = -1e6 }
local LOOSE = { tail = 1.2, wing = 1.5, hair = 0.8, ear = 0.7, cloth = 0.7 }

---@class gmm.RigLimb
---@field upper gmm.Bone
---@field lower? gmm.Bone
---@field last? gmm.Bone the hand or foot
---@field bones gmm.Bone[] all that it carries, parents first
---@field start gmm.Point
---@field middle gmm.Point
---@field finish gmm.Point
---@field phase number where it is in a gait, in turns
---@field far boolean whether it is behind its twin

---@class gmm.RigLeg: gmm.RigLimb
---@field floor number
---@field inward number how far its hip is from the middle of the pair
---@field room number how far it can slide up and stay on the body; there is no limit unless it sticks out sideways
---@field clockwise boolean how its knee bends
---@field fore boolean whether it is of the front pair

---@class gmm.RigArm: gmm.RigLimb
---@field hangs number degrees forward of straight down
---@field bent number degrees forward at the elbow
---@field relax number the turn that lowers a spread arm
---@field outward number 1 if away from the body is forward, else -1
---@field armed boolean
---@field leader? gmm.RigArm where both arms hold one weapon, the one that it hangs from
---@field chops boolean whether its weapon lies across the forearm, like a sword, and not along it, like a gun

---@class gmm.RigWing
---@field bone gmm.Bone
---@field depth integer 1 at the body
---@field raises number the sign of a turn that lifts its tip
---@field raised number degrees above level, as it is drawn

---@class gmm.RigSwinging an arm, a wing or a tail
---@field bones gmm.Bone[] all that it carries, parents first
---@field joints gmm.Bone[] those that may give way

---@class gmm.RigBody
---@field forward number 1 when facing right, else -1
---@field height number
---@field unit number the length of a leg
---@field floor number
---@field parts gmm.Bone[]
---@field trunks gmm.Bone[] the root's parts
---@field torso? gmm.Bone
---@field head? gmm.Bone
---@field necks gmm.Bone[]
---@field jaw? gmm.Bone
---@field span number from the hind legs to the fore legs
---@field wings gmm.RigWing[]
---@field clearance number how high it flies, so that its wings miss the ground
---@field legs gmm.RigLeg[]
---@field arms gmm.RigArm[]
---@field loose { bone: gmm.Bone, weight: number, depth: integer, lifts: number }[]
---@field swinging gmm.RigSwinging[]
---@field waving? gmm.RigArm
---@field striking? gmm.RigArm
---@field leading? gmm.RigLeg

---@class gmm.rig.body
local body = {}

---@param bone gmm.Bone
---@param list gmm.Bone[]
---@return gmm.Bone[] list
local function descend(bone, list)
  list[#list + 1] = bone
  for _, child in ipairs(bone.children) do
    descend(child, list)
  end
  return list
end

---@param bones gmm.Bone[]
---@param role string
---@return gmm.Bone?
local function first(bones, role)
  return (best(bones, function(bone)
    return bone.shape and bone.shape.role == role and -bone.index
  end))
end

--- The direction from a to b, in degrees.
---@param a gmm.Point
---@param b gmm.Point
---@return number
function body.heading(a, b)
  return math.deg(math.atan(b[2] - a[2], b[1] - a[1]))
end

--- The y and the x of the lowest point of the bones' parts.
---@param bones gmm.Bone[]
---@param matrices table<string, gmm.Matrix>
---@return number y
---@return number x
function body.lowest(bones, matrices)
  local lowest, x = -math.huge, 0
  for _, bone in ipairs(bones) do
    local hull, m = bone.shape.hull, matrix.multiply(matrices[bone.name], bone.unbind)
    for i = 1, #hull, 2 do
      local y = m[2] * hull[i] + m[4] * hull[i + 1] + m[6]
      if y > lowest then
        lowest, x = y, m[1] * hull[i] + m[3] * hull[i + 1] + m[5]
      end
    end
  end
  return lowest, x
end

--- A limb's first joint, its middle one and its end.
---@param limb gmm.RigLimb
---@param matrices table<string, gmm.Matrix>
---@return gmm.Point, gmm.Point, gmm.Point
function body.joints(limb, matrices)
  local function at(bone, along)
    return { matrix.apply(matrices[bone.name], along, 0) }
  end
  local final = limb.lower or limb.upper
  local finish = limb.last and at(limb.last, 0) or at(final, final.length)
  return at(limb.upper, 0), limb.lower and at(limb.lower, 0) or finish, finish
end

---@param skeleton gmm.Skeleton
---@param setup table<string, gmm.Matrix>
---@param roles string[] from the body outward
---@return table[]
local function limbs_of(skeleton, setup, roles)
  local limbs, taken = {}, {}
  for _, bone in ipairs(skeleton.bones) do
    local role = bone.shape and not taken[bone] and bone.parent.shape and bone.shape.role
    local pad = role and bone.shape.detail == "shoulder" and first(bone.children, role)
    local stray = role and bone.shape.detail == "digit" and bone.parent.shape.role == "accessory"
    if not pad and not stray and (role == roles[1] or role == roles[2] or role == roles[3]) then
      local bones = descend(bone, {})
      local digits = those(bones, function(other)
        return other.shape.detail == "digit"
      end)
      -- Several toes are no foot: they go with the leg.
      local rest = those(bones, function(other)
        return other ~= bone and not (digits[2] and other.shape.detail == "digit")
      end)
      local limb = { upper = bone, bones = bones, lower = role == roles[1] and first(rest, roles[2]) or nil }
      limb.last = role ~= roles[3] and first(limb.lower and descend(limb.lower, {}) or rest, roles[3]) or nil
      if limb.last and not limb.lower and role == "upper_arm" and limb.last.length > 0.7 * bone.length then
        limb.lower, limb.last = limb.last, nil -- a hand drawn with its forearm
      end
      limb.start, limb.middle, limb.finish = body.joints(limb, setup)
      local cap = limb.lower and bone.shape.detail == "shoulder" and shapes.share(bone.shape, limb.lower.shape) > 0.6
      if cap or math.min(shapes.distance(limb.start, limb.middle), shapes.distance(limb.middle, limb.finish)) < 0.5 then
        limb.lower, limb.middle = nil, limb.finish
      end
      limbs[#limbs + 1] = limb
      for _, carried in ipairs(bones) do
        taken[carried] = true
      end
    end
  end
  return limbs
end

--- In pairs from the front, the nearer first; diagonal legs step together.
---@param limbs gmm.RigLimb[]
---@param forward number
local function set_phases(limbs, forward)
  local function ahead(limb) -- with a side in the name too, "front" is not the near side
    local shape = limb.upper.shape
    return limb.start[1] * forward + (limbs[3] and shape.side and AHEAD[shape.group] or 0)
  end
  table.sort(limbs, function(a, b)
    return ahead(a) > ahead(b)
  end)
  for i, limb in ipairs(limbs) do
    local twin = limbs[i % 2 == 1 and i + 1 or i - 1]
    limb.far = twin ~= nil and twin.upper.shape.z > limb.upper.shape.z
    limb.phase = ((i - 1) // 2 + (limb.far and 1 or 0)) % 2 / 2
  end
end

---@param limb gmm.RigLimb
---@return number degrees clockwise
local function bend_of(limb)
  local bend = body.heading(limb.middle, limb.finish) - body.heading(limb.start, limb.middle)
  return limb.lower and pose.shortest(bend) or 0
end

--- Whether an arm's free end has hold of a weapon too.
---@param arm gmm.RigArm
---@param weapon gmm.RigShape
---@return boolean
local function supports(arm, weapon)
  local last = (arm.last or arm.lower or arm.upper).shape --[[@as gmm.RigShape]]
  local grip = arm.last and last.centre or shapes.end_near(last, arm.finish, 1)
  return weapon.detail ~= "shield" and not arm.armed and select(2, shapes.nearest(weapon, grip)) < last.width / 3
end

---@param made gmm.RigBody
local function measure_arms(made)
  local forward, spread = made.forward, {}
  for _, arm in ipairs(made.arms) do
    local holder = arm.upper.parent.shape --[[@as gmm.RigShape]]
    local pair = #made.arms == 2 and (made.arms[1].start[1] + made.arms[2].start[1]) / 2
    local ahead = (arm.start[1] - (pair or holder.centre[1])) * forward
    arm.phase = (arm.phase + 0.5) % 1
    arm.hangs = -forward * pose.shortest(body.heading(arm.start, arm.middle) - 90)
    local weapon, forearm = first(arm.bones, "weapon"), (arm.lower or arm.upper).bind
    arm.bent, arm.armed = -forward * bend_of(arm), weapon ~= nil
    arm.chops = weapon ~= nil and math.abs(weapon.bind[1] * forearm[1] + weapon.bind[2] * forearm[2]) < 0.85
    arm.outward = ahead < -0.12 * (holder.right - holder.left) and -1 or 1
    spread[arm.hangs > 0] = spread[arm.hangs > 0] or math.abs(arm.hangs) > 35
  end
  for _, arm in ipairs(made.arms) do
    arm.relax = spread[true] and spread[false] and (arm.hangs > 0 and 15 or -15) - arm.hangs or 0
  end
  for _, arm in ipairs(made.arms) do
    local weapon = first(arm.bones, "weapon")
    for _, other in ipairs(made.arms) do
      if weapon and supports(other, weapon.shape) then
        arm.leader, other.leader, arm.relax, other.relax = arm, arm, 0, 0
      end
    end
  end
  made.waving = best(made.arms, function(arm)
    return arm.upper.shape.z - (arm.armed and 1000 or 0)
  end)
  made.striking = best(made.arms, function(arm)
    local weapon = first(arm.bones, "weapon")
    return arm.upper.shape.z + 500 * arm.outward + (weapon and (weapon.shape.detail == "shield" and -2000 or 2000) or 0)
  end)
end

--- What mostly lies on its parent, like a fringe or a waistcoat, stays put.
---@param skeleton gmm.Skeleton
---@param forward number
---@return table[]
local function loose_ends(skeleton, forward)
  local list, depths, bases, longest = {}, {}, {}, {}
  for _, bone in ipairs(skeleton.bones) do
    local shape = bone.shape
    if shape and shape.parent and LOOSE[shape.role] and shape.detail ~= "digit" then
      local free = math.max(0, math.min(1, 2 - 3 * shapes.share(shape, shape.parent)))
      local run, drop = bone.bind[1], bone.bind[2]
      -- Sticking out sideways it is lifted; hanging or upright, it is blown back.
      local lifts = math.abs(run) > 0.5 and (run > 0 and -1 or 1) or forward * (drop > 0 and 1 or -1)
      depths[bone] = (depths[bone.parent] or 0) + 1
      bases[bone] = bases[bone.parent] or bone
      longest[bases[bone]] = math.max(longest[bases[bone]] or 0, depths[bone])
      list[#list + 1] = { bone = bone, weight = LOOSE[shape.role] * free, depth = depths[bone], lifts = lifts }
    end
  end
  for _, loose in ipairs(list) do -- turns add up along a chain, and a long tail would curl into a ring
    loose.weight = loose.weight * math.min(1, 2.5 / longest[bases[loose.bone]])
  end
  return list
end

---@param parts gmm.Bone[]
---@param forward number
---@param in_profile boolean whether both beat towards the tail, however they are drawn
---@return gmm.RigWing[]
local function wings_of(parts, forward, in_profile)
  local wings, by_bone = {}, {}
  for _, bone in ipairs(parts) do
    if bone.shape.role == "wing" and bone.shape.detail ~= "digit" and bone.parent.shape then
      local inner, run =
        by_bone[bone.parent], not in_profile and math.abs(bone.bind[1]) > 0.4 and bone.bind[1] or -forward
      local raises = inner and inner.raises or run > 0 and -1 or 1
      local raised = math.deg(math.atan(-bone.bind[2], -raises * bone.bind[1]))
      by_bone[bone] = { bone = bone, depth = inner and inner.depth + 1 or 1, raises = raises, raised = raised }
      wings[#wings + 1] = by_bone[bone]
    end
  end
  return wings
end

---@param made gmm.RigBody
---@return gmm.RigSwinging[]
local function swinging_of(made)
  local list = {}
  for i, arm in ipairs(made.arms) do
    local joints = { arm.upper, arm.lower }
    joints[#joints + 1] = arm.last
    list[i] = { bones = arm.bones, joints = joints }
  end
  for _, loose in ipairs(made.loose) do
    local bone = loose.bone
    if loose.depth == 1 and (bone.shape.role == "wing" or bone.shape.role == "tail") then
      list[#list + 1] = { bones = descend(bone, {}), joints = { bone } }
    end
  end
  return list
end

--- A rider's legs do not walk. On a long body with two legs, arms that reach the ground do.
---@param made gmm.RigBody changed
---@param own gmm.Bone[] the parts of the creature that stands
---@param setup table<string, gmm.Matrix>
local function find_standing(made, own, setup)
  local family, trunk = own[1].shape.family, {}
  for _, bone in ipairs(own) do
    trunk[#trunk + 1] = (bone.shape.role == "torso" or bone.shape.role == "hip") and bone.shape or nil
  end
  made.legs = those(made.legs, function(leg)
    return leg.upper.shape.family == family
  end)
  local box, leg = shapes.bounds(trunk), made.legs[1]
  if not leg or made.legs[3] or box.right - box.left < 1.15 * (box.bottom - box.top) then
    return
  end
  local ground = body.lowest(leg.bones, setup) - 0.2 * shapes.distance(leg.start, leg.finish)
  made.arms = those(made.arms, function(arm)
    local stands = not first(arm.bones, "weapon") and body.lowest(arm.bones, setup) > ground
    made.legs[#made.legs + 1] = stands and arm --[[@as gmm.RigLeg]] or nil
    return not stands
  end)
end

---@param leg gmm.RigLeg
---@return number
local function room_of(leg)
  local holder = leg.upper.parent.shape --[[@as gmm.RigShape]]
  if leg.lower or math.abs(leg.finish[1] - leg.start[1]) < 0.7 * shapes.distance(leg.start, leg.finish) then
    return math.huge
  end
  local _, room = best(holder.points, function(point)
    return math.abs(point[1] - leg.start[1]) <= holder.cell and leg.start[2] - point[2]
  end)
  return math.max(room, 0)
end

---@param made gmm.RigBody changed
---@param setup table<string, gmm.Matrix>
local function measure_legs(made, setup)
  local legs, forward, total = made.legs, made.forward, 0
  set_phases(legs, forward)
  for i, leg in ipairs(legs) do
    local bend = bend_of(leg)
    leg.floor, leg.fore = body.lowest(leg.bones, setup), i <= 2
    leg.room = room_of(leg)
    leg.inward = #legs == 2 and (legs[1].start[1] + legs[2].start[1]) / 2 - leg.start[1] or 0
    leg.clockwise = (math.abs(bend) > STRAIGHT and bend or leg.fore and forward or -forward) > 0 -- a hock points back
    total = total + shapes.distance(leg.start, leg.finish)
  end
  made.unit = total > 0 and total / #legs or 0.35 * made.height
  made.span = math.max(legs[3] and math.abs(legs[1].start[1] - legs[#legs].start[1]) or 0, made.unit)
  made.leading = legs[2] and best(legs, function(leg)
    return leg.finish[1] * forward
  end)
end

---@param skeleton gmm.Skeleton
---@return gmm.RigBody
function body.of(skeleton)
  local setup, forward = pose.forward(skeleton.bones, {}, {}), skeleton.facing == "right" and 1 or -1
  local trunks, parts, outlines = {}, {}, {}
  for _, bone in ipairs(skeleton.bones[1].children) do
    if bone.shape and not bone.shape.apart then
      trunks[#trunks + 1] = bone
      descend(bone, parts)
    end
  end
  for i, bone in ipairs(parts) do
    outlines[i] = bone.shape
  end
  local box = shapes.bounds(outlines)
  local own = those(parts, function(bone)
    return bone.shape.family == parts[1].shape.family
  end)
  ---@type table
  local made = {
    parts = parts,
    forward = forward,
    height = box.bottom - box.top,
    floor = body.lowest(parts, setup),
    trunks = trunks,
    torso = first(own, "torso"),
    head = first(own, "head"),
    necks = those(own, function(bone)
      return bone.shape.role == "neck"
    end),
    jaw = best(own, function(bone)
      return bone.shape.detail == "jaw" and bone.shape.area
    end),
    legs = limbs_of(skeleton, setup, { "upper_leg", "lower_leg", "foot" }),
    arms = limbs_of(skeleton, setup, { "upper_arm", "lower_arm", "hand" }),
    loose = loose_ends(skeleton, forward),
  }
  find_standing(made, own, setup)
  measure_legs(made, setup)
  made.wings = wings_of(parts, forward, #made.legs > 2)
  made.clearance = 0.12 * made.height
  for _, wing in ipairs(made.wings) do
    local dip = wing.bone.bind[6] + 0.6 * wing.bone.length + wing.bone.shape.width / 2 - made.floor
    made.clearance = math.max(made.clearance, wing.depth == 1 and dip or 0)
  end
  set_phases(made.arms, forward)
  measure_arms(made)
  made.swinging = swinging_of(made)
  return made
end

return body
