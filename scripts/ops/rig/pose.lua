--- Poses. This is the one place where keys, bones, IK and meshes are evaluated: frames, the page and presets use it.

local easing = require("engine.easing")
local matrix = require("ops.rig.matrix")
local overlay = require("engine.overlay")

--- What an animation adds to a bone's setup. x and y are along the reference's axes as they are in the setup pose.
---@alias gmm.RigChange { angle?: number, x?: number, y?: number, scale_x?: number, scale_y?: number }

---@class gmm.RigPose
---@field bones table<string, gmm.Matrix> from each bone to the reference
---@field meshes table<string, number[]> x and y of each mesh's vertices, in the reference

---@class gmm.rig.pose
local pose = {}

local NONE = {}

--- The same turn, from -180 to 180.
---@param degrees number
---@return number
function pose.shortest(degrees)
  return (degrees + 180) % 360 - 180
end

--- A track's values at a frame, which may be a fraction.
---@param track gmm.RigTrack
---@param frame number
---@return number[]
function pose.sample(track, frame)
  local low, high = 1, #track
  while low < high do
    local middle = (low + high + 1) // 2
    if track[middle].frame <= frame + 1e-6 then
      low = middle
    else
      high = middle - 1
    end
  end
  local from, to, values = track[low], track[low + 1], {}
  local share = to and easing.ease(from.curve, math.max(frame - from.frame, 0) / (to.frame - from.frame))
  for i, value in ipairs(from.values) do
    values[i] = to and value + (to.values[i] - value) * share or value
  end
  return values
end

--- A bone's matrix, from its parent's among the matrices.
---@param bone gmm.Bone
---@param change gmm.RigChange?
---@param matrices table<string, gmm.Matrix>
---@return gmm.Matrix
function pose.place(bone, change, matrices)
  change = change or NONE
  local x, y = matrix.turn(bone.axes, change.x or 0, change.y or 0)
  local own = matrix.new(bone.x + x, bone.y + y, bone.rotation + (change.angle or 0), change.scale_x, change.scale_y)
  return bone.parent and matrix.multiply(matrices[bone.parent.name], own) or own
end

--- Places bones, parents first.
---@param bones gmm.Bone[]
---@param changes table<string, gmm.RigChange>
---@param matrices table<string, gmm.Matrix> filled in
---@return table<string, gmm.Matrix> matrices
function pose.forward(bones, changes, matrices)
  for _, bone in ipairs(bones) do
    matrices[bone.name] = pose.place(bone, changes[bone.name], matrices)
  end
  return matrices
end

--- Two segments that reach from (0, 0) to (x, y), or as near as they can.
---@param first number a length
---@param second number
---@param x number
---@param y number
---@param clockwise boolean which way the second turns from the first
---@return number direction of the first, in degrees
---@return number bend
function pose.reach(first, second, x, y, clockwise)
  local cosine = (x * x + y * y - first * first - second * second) / (2 * first * second)
  local bend = math.acos(math.max(-1, math.min(1, cosine))) * (clockwise and 1 or -1)
  return math.deg(math.atan(y, x) - math.atan(second * math.sin(bend), first + second * math.cos(bend))), math.deg(bend)
end

---@param ik gmm.RigConstraint
---@param clockwise boolean
---@param changes table<string, gmm.RigChange> changed
---@param matrices table<string, gmm.Matrix>
local function constrain(ik, clockwise, changes, matrices)
  local upper, lower = ik.upper, ik.lower
  local a, b = changes[upper.name] or {}, changes[lower.name] or {}
  local into = matrix.invert(matrices[upper.parent.name])
  local function position(bone)
    return matrix.apply(into, matrices[bone.name][5], matrices[bone.name][6])
  end
  local x, y = position(upper)
  local knee_x, knee_y = position(lower)
  local target_x, target_y = position(ik.target)
  local first = math.sqrt((knee_x - x) ^ 2 + (knee_y - y) ^ 2)
  local second = lower.length * (a.scale_x or 1) * (b.scale_x or 1)
  local direction, bend = pose.reach(first, second, target_x - x, target_y - y, clockwise)
  local now = math.deg(math.atan(knee_y - y, knee_x - x))
  local bent = upper.rotation + (a.angle or 0) + lower.rotation + (b.angle or 0) - now
  a.angle = (a.angle or 0) + pose.shortest(direction - now) * ik.mix
  b.angle = (b.angle or 0) + pose.shortest(bend - bent) * ik.mix
  changes[upper.name], changes[lower.name] = a, b
end

--- The bones' matrices, and the changes that give them once IK has had its say.
---@param skeleton gmm.Skeleton
---@param clip? gmm.RigClip nil for the setup pose
---@param frame number
---@return table<string, gmm.Matrix>
---@return table<string, gmm.RigChange>
function pose.bones(skeleton, clip, frame)
  local changes = {}
  for name, tracks in pairs(clip and clip.bones or NONE) do
    local move = tracks.translate and pose.sample(tracks.translate, frame) or NONE
    local scale = tracks.scale and pose.sample(tracks.scale, frame) or NONE
    local angle = tracks.rotate and pose.sample(tracks.rotate, frame)[1]
    changes[name] = { angle = angle, x = move[1], y = move[2], scale_x = scale[1], scale_y = scale[2] }
  end
  local matrices = pose.forward(skeleton.bones, changes, {})
  for _, ik in ipairs(clip and clip.constraints or skeleton.constraints) do
    local clockwise = clip and clip.bends[ik.name]
    constrain(ik, clockwise == nil and ik.clockwise or clockwise or false, changes, matrices)
    pose.forward(skeleton.bones, changes, matrices)
  end
  return matrices, changes
end

---@param mesh gmm.RigMesh
---@param shifts number[]
---@param matrices table<string, gmm.Matrix>
---@return number[]
local function skin(mesh, shifts, matrices)
  local vertices = {}
  for i, influences in ipairs(mesh.weights) do
    local x, y = mesh.vertices[2 * i - 1] + (shifts[2 * i - 1] or 0), mesh.vertices[2 * i] + (shifts[2 * i] or 0)
    local sum_x, sum_y = 0, 0
    for _, influence in ipairs(influences) do
      local bone = influence.bone
      local moved_x, moved_y = matrix.apply(matrices[bone.name], matrix.apply(bone.unbind, x, y))
      sum_x, sum_y = sum_x + moved_x * influence.weight, sum_y + moved_y * influence.weight
    end
    vertices[2 * i - 1], vertices[2 * i] = sum_x, sum_y
  end
  return vertices
end

---@param model gmm.RigModel
---@param clip? gmm.RigClip nil for the setup pose
---@param frame number
---@return gmm.RigPose
function pose.at(model, clip, frame)
  local matrices, meshes = pose.bones(model.skeleton, clip, frame), {}
  for _, slot in ipairs(model.slots) do
    local track = clip and clip.deforms[slot.bone.name]
    meshes[slot.bone.name] = slot.mesh and skin(slot.mesh, track and pose.sample(track, frame) or NONE, matrices)
  end
  return { bones = matrices, meshes = meshes }
end

--- The clip with one track held at the values. With no clip they act as an offset, which IK does not undo.
---@param skeleton gmm.Skeleton
---@param clip? gmm.RigClip
---@param held gmm.RigHold
---@return gmm.RigClip
function pose.holding(skeleton, clip, held)
  local bones, constraints = overlay(clip and clip.bones), {}
  for _, ik in ipairs(skeleton.constraints) do
    constraints[#constraints + 1] = (clip or ik.target.shape) and ik or nil
  end
  bones[held.bone] = overlay(bones[held.bone], { [held.kind] = { { frame = 0, values = held.values } } })
  local bends, deforms = clip and clip.bends or NONE, clip and clip.deforms or NONE
  return { bones = bones, bends = bends, deforms = deforms, constraints = constraints } --[[@as any]]
end

return pose
