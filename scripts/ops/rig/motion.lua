--- Turns a preset's postures into keys for one body. Legs are solved frame by frame, so that soles meet the floor.

local bodies = require("ops.rig.body")
local clear_floor = require("ops.rig.clearance")
local matrix = require("ops.rig.matrix")
local pose = require("ops.rig.pose")
local shapes = require("ops.rig.shapes")

local heading, distance = bodies.heading, shapes.distance

--- How far a key may be from the line between its neighbours and still be left out, in degrees or pixels.
local TOLERANCE = { rotate = 0.04, translate = 0.02, scale = 0.0005 }

local MOST_LIFT = 90 -- degrees
local MOST_SHARED = 6 -- degrees that two arms on one weapon swing

---@alias gmm.RigChanges table<string, gmm.RigChange>

---@param changes gmm.RigChanges
---@param bone gmm.Bone?
---@param angle number
local function turn(changes, bone, angle)
  if bone then
    changes[bone.name] = changes[bone.name] or {}
    changes[bone.name].angle = (changes[bone.name].angle or 0) + angle
  end
end

--- Keys move a bone along the axes that its parent had in the setup pose; this moves it along the picture's.
---@param change gmm.RigChange
---@param bone gmm.Bone
---@param matrices table<string, gmm.Matrix>
---@param x number
---@param y number
local function shift(change, bone, matrices, x, y)
  x, y = matrix.turn(matrix.invert(matrix.multiply(matrices[bone.parent.name], bone.axes)), x, y)
  change.x, change.y = (change.x or 0) + x, (change.y or 0) + y
end

---@param m gmm.Matrix
---@return number
local function angle_of(m)
  return math.deg(math.atan(m[2], m[1]))
end

--- Puts the ankle at x, and the lowest point of the leg at the height of sole.
---@param leg gmm.RigLeg
---@param goal { x: number, y: number, sole: number, foot?: number } y is a first guess; foot is its direction
---@param changes gmm.RigChanges
---@param matrices table<string, gmm.Matrix>
local function plant(leg, goal, changes, matrices)
  local hip, knee, ankle = bodies.joints(leg, matrices)
  local thigh, foot = heading(hip, knee), leg.last and angle_of(matrices[leg.last.name])
  local y, sunk, alone = goal.y, 0, leg.upper.shape.role == "foot"
  for _ = 1, leg.lower and 6 or 1 do
    local direction, bend = thigh, 0
    if leg.lower then
      direction, bend =
        pose.reach(distance(hip, knee), distance(knee, ankle), goal.x - hip[1], y - hip[2], leg.clockwise)
      bend = pose.shortest(bend - (heading(knee, ankle) - thigh))
      changes[leg.lower.name] = { angle = bend }
    elseif alone then
      direction = thigh + goal.foot - angle_of(matrices[leg.upper.name])
    elseif math.abs(goal.x - hip[1]) < distance(hip, ankle) then
      direction = math.deg(math.acos((goal.x - hip[1]) / distance(hip, ankle))) * (ankle[2] < hip[2] and -1 or 1)
    end
    changes[leg.upper.name].angle = pose.shortest(direction - thigh)
    if leg.last then
      changes[leg.last.name] = { angle = pose.shortest(goal.foot - foot - (direction - thigh) - bend) }
    end
    sunk = bodies.lowest(leg.bones, pose.forward(leg.bones, changes, matrices)) - goal.sole
    if math.abs(sunk) < 0.01 then
      break
    end
    y = y - sunk
  end
  -- One that sticks out sideways would slide off the body, so it lifts by turning.
  for _ = 1, alone and 0 or MOST_LIFT do
    if sunk <= leg.room then
      break
    end
    local degree = leg.finish[1] > leg.start[1] and -1 or 1
    turn(changes, leg.upper, degree)
    turn(changes, leg.last, -degree)
    sunk = bodies.lowest(leg.bones, pose.forward(leg.bones, changes, matrices)) - goal.sole
  end
  -- A leg with no knee, or one that cannot fold further, slides up under the body. A foot with no leg just moves.
  if sunk > 0.01 or alone then
    shift(changes[leg.upper.name], leg.upper, matrices, alone and goal.x - ankle[1] or 0, -sunk)
  end
end

---@param skeleton gmm.Skeleton
---@param body gmm.RigBody
---@param preset gmm.Preset
---@param posture gmm.Posture
---@param amplitude number
---@param setup table<string, gmm.Matrix>
---@return gmm.RigChanges
local function changes_of(skeleton, body, preset, posture, amplitude, setup)
  local changes, reach, forward = {}, body.unit * amplitude, body.forward * amplitude
  local rise, stiff = posture.y or 0, body.legs[1] and not body.legs[1].lower
  local grounded = not body.legs[1] and not posture.aloft
  for _, trunk in ipairs(body.trunks) do
    changes[trunk.name] =
      { x = (posture.x or 0) * body.unit * forward, y = -reach * (stiff and math.max(rise, 0.3 * rise - 0.06) or rise) }
    turn(changes, trunk, math.deg(math.atan(2 * (posture.pitch or 0) * body.unit, body.span)) * forward)
    if grounded then -- it squashes instead of crouching, and hops instead of stepping
      local upright = math.abs(trunk.bind[2]) > 0.7
      local squash = math.max(0.5, 1 + math.min(rise, 0) * amplitude * (upright and 0.8 or 0))
      changes[trunk.name].scale_x, changes[trunk.name].scale_y = squash, 1 / math.sqrt(squash)
      changes[trunk.name].y = -reach * (preset.pace and 2 * math.max(rise + 0.05, 0) or math.max(rise, 0))
    end
  end
  local chest = body.torso or body.trunks[1]
  turn(changes, chest, (posture.lean or 0) * forward * (body.legs[3] and 0.25 or 1))
  turn(changes, body.head ~= chest and body.head or nil, (posture.nod or 0) * forward)
  for _, neck in ipairs(body.necks) do
    turn(changes, neck, (posture.crane or 0) * forward / #body.necks)
  end
  turn(changes, not body.necks[1] and body.head ~= chest and body.head or nil, (posture.crane or 0) * forward / 2)
  turn(changes, body.jaw, (posture.gape or 0) * forward)
  if chest.parent.shape then
    changes[chest.name].y = -(posture.rise or 0) * reach
  end
  for _, arm in ipairs(body.arms) do
    local shoulder, elbow, wrist = posture.arm(arm)
    local rides = arm.upper.shape.family ~= chest.shape.family
    local lets_go = arm == posture.acting and (arm ~= arm.leader or arm.chops)
    if arm.leader and not lets_go then -- both arms turn as one, and so little that the grip holds
      shoulder, elbow, wrist = math.max(-MOST_SHARED, math.min(MOST_SHARED, 0.2 * posture.arm(arm.leader))), 0, 0
    elseif (rides or body.legs[3] and preset.pace) and arm ~= posture.acting then
      shoulder, elbow, wrist = 0.15 * shoulder, 0.15 * elbow, 0 -- only walking upright swings the arms
    elseif arm.armed and arm ~= posture.acting then -- a weapon is carried steadily
      shoulder, elbow = 0.6 * shoulder, 0.6 * elbow
      wrist = -0.55 * (shoulder + (arm.lower and elbow or 0))
    end
    turn(changes, arm.upper, -shoulder * forward - arm.relax * body.forward * (preset.pace and 1 or 0))
    turn(changes, arm.lower, -elbow * forward)
    turn(changes, arm.last, -(wrist or 0) * forward)
  end
  for _, loose in ipairs(body.loose) do
    local swing = posture.flutter * math.sin(2 * math.pi * (posture.sway - 0.14 * loose.depth)) + (posture.trail or 0)
    turn(changes, loose.bone, swing * loose.lifts * loose.weight * amplitude)
  end
  for _, wing in ipairs(posture.wing and body.wings or {}) do
    local raised, spread = posture.wing(wing)
    changes[wing.bone.name] = { angle = raised * wing.raises * amplitude, scale_x = wing.depth == 1 and spread or nil }
  end
  -- Hips drawn side by side turn towards profile in a gait, or every other step would be crossed.
  local narrowing = preset.pace and 0.55 or 0
  for _, leg in ipairs(body.legs) do
    changes[leg.upper.name] = { x = narrowing * leg.inward, y = 0 }
  end
  local matrices = pose.forward(skeleton.bones, changes, {})
  local _, ground = shapes.best(body.legs, function(leg)
    return leg.floor
  end)
  for _, leg in ipairs(body.legs) do
    local stride, lift, toes = 0, 0, 0
    if posture.leg then
      stride, lift, toes = posture.leg(leg)
    end
    local gathered = (preset.pace or posture.aloft)
        and leg.lower
        and (body.legs[3] and 0.5 or 0.85) * (leg.start[1] - leg.finish[1])
      or 0
    local under = leg.finish[1] + gathered + narrowing * leg.inward
    local foot = leg.last or leg.upper
    -- A foot that is drawn in mid-step comes down to walk; one that is only further away stays a little higher.
    local floor = math.max(leg.floor, preset.pace and leg.lower and ground - 0.15 * body.unit or leg.floor)
    plant(leg, {
      x = under + stride * body.unit * forward,
      y = leg.finish[2] + floor - leg.floor - lift * reach,
      sole = floor - (stiff and math.max(rise, 0) + 0.5 * math.max(lift - math.max(rise, 0), 0) or lift) * reach,
      foot = angle_of(setup[foot.name]) + toes * forward * (leg.last and not leg.lower and body.legs[3] and 0.4 or 1),
    }, changes, matrices)
  end
  if grounded then
    local sunk = bodies.lowest(body.parts, matrices) - body.floor
    for _, trunk in ipairs(body.trunks) do
      local change = changes[trunk.name]
      change.y = change.y - (change.y < 0 and math.max(sunk, 0) or sunk)
    end
  end
  return changes
end

--- IK would hold a limb still, so its target is led along the limb's own path.
---@param skeleton gmm.Skeleton
---@param changes gmm.RigChanges
---@param setup table<string, gmm.Matrix>
---@param bends table<string, number> the deepest bend of each so far
local function lead_targets(skeleton, changes, setup, bends)
  local matrices = skeleton.constraints[1] and pose.forward(skeleton.bones, changes, {})
  for _, ik in ipairs(skeleton.constraints) do
    local lower, target = ik.lower, ik.target
    if not target.shape then
      local x, y = matrix.apply(matrices[lower.name], lower.length, 0)
      changes[target.name] = { x = x - setup[target.name][5], y = y - setup[target.name][6] }
      local turned = lower.rotation + (changes[lower.name] and changes[lower.name].angle or 0)
      local bend = pose.shortest(turned - heading({ 0, 0 }, { lower.x, lower.y }))
      bends[ik.name] = math.abs(bend) > math.abs(bends[ik.name] or 1) and bend or bends[ik.name]
    end
  end
end

--- Keeps the keys that straight lines between them cannot stand in for (Douglas and Peucker).
---@param keys gmm.RigTrack
---@param from integer
---@param to integer
---@param tolerance number
---@param kept gmm.RigTrack
local function simplify(keys, from, to, tolerance, kept)
  local worst, largest = nil, tolerance
  for i = from + 1, to - 1 do
    for j, value in ipairs(keys[i].values) do
      local a, b = keys[from].values[j], keys[to].values[j]
      local off = math.abs(a + (b - a) * (i - from) / (to - from) - value)
      if off > largest then
        worst, largest = i, off
      end
    end
  end
  if worst then
    simplify(keys, from, worst, tolerance, kept)
    simplify(keys, worst, to, tolerance, kept)
  else
    kept[#kept + 1] = keys[to]
  end
end

local CHANNELS = { rotate = { 0, "angle" }, translate = { 0, "x", "y" }, scale = { 1, "scale_x", "scale_y" } }

---@class gmm.rig.motion
local motion = {}

--- One track of a bone from its changes at every frame; nil if it stays at rest.
---@param samples gmm.RigChanges[] from frame 0
---@param name string
---@param kind "rotate"|"translate"|"scale"
---@return gmm.RigTrack?
function motion.track(samples, name, kind)
  local keys, channel, moves = {}, CHANNELS[kind], false
  for i, changes in ipairs(samples) do
    local values, change = {}, changes[name]
    if not change then
      return nil
    end
    for j = 2, #channel do
      values[j - 1] = math.floor((change[channel[j]] or channel[1]) * 1000 + 0.5) / 1000
      moves = moves or math.abs(values[j - 1] - channel[1]) > TOLERANCE[kind]
    end
    keys[i] = { frame = i - 1, values = values }
  end
  local kept = { keys[1] }
  simplify(keys, 1, #keys, TOLERANCE[kind], kept)
  return moves and kept or nil
end

--- Fills a clip with a preset's keys.
---@param clip gmm.RigClip
---@param skeleton gmm.Skeleton
---@param body gmm.RigBody
---@param preset gmm.Preset
---@param amplitude number
function motion.bake(clip, skeleton, body, preset, amplitude)
  local samples, bends, setup = {}, {}, pose.forward(skeleton.bones, {}, {})
  for frame = 0, clip.frames - 1 do
    samples[frame + 1] = changes_of(skeleton, body, preset, preset.at(frame / clip.frames, body), amplitude, setup)
  end
  clear_floor(skeleton, body, samples)
  for _, changes in ipairs(samples) do
    lead_targets(skeleton, changes, setup, bends)
  end
  samples[#samples + 1] = samples[1]
  for _, bone in ipairs(skeleton.bones) do
    local tracks = {}
    for kind in pairs(CHANNELS) do
      tracks[kind] = motion.track(samples, bone.name, kind)
    end
    clip.bones[bone.name] = next(tracks) and tracks
  end
  for _, ik in ipairs(skeleton.constraints) do
    if bends[ik.name] and not ik.chosen and (bends[ik.name] > 0) ~= ik.clockwise then
      clip.bends[ik.name] = not ik.clockwise
    end
  end
  clip.travel = preset.pace and preset.pace * amplitude * body.unit * body.forward
end

return motion
