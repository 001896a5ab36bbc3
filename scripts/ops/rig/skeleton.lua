--- Bones: one for each placed part under a root, and the targets of IK.

local CHOICES = require("ops.rig.choices.options")
local check = require("engine.check")
local joints = require("ops.rig.joints")
local matrix = require("ops.rig.matrix")
local parents = require("ops.rig.parents")
local pose = require("ops.rig.pose")
local shapes = require("ops.rig.shapes")

--- A bone points along its own x. x, y and rotation are its setup in its parent; the root's are in the reference.
---@class gmm.Bone
---@field name string
---@field label string its name in exports
---@field index integer from 0
---@field parent? gmm.Bone
---@field children gmm.Bone[]
---@field shape? gmm.RigShape
---@field x number
---@field y number
---@field rotation number
---@field length number
---@field axes gmm.Matrix turns a direction of the reference into its parent's axes
---@field bind gmm.Matrix from the bone to the layout, before any offset
---@field unbind gmm.Matrix the inverse

---@class gmm.RigConstraint
---@field name string
---@field upper gmm.Bone
---@field lower gmm.Bone
---@field target gmm.Bone
---@field mix number
---@field clockwise boolean
---@field chosen boolean whether that side was asked for, so that presets keep it

---@class gmm.Skeleton
---@field bones gmm.Bone[] parents first
---@field by_name table<string, gmm.Bone>
---@field constraints gmm.RigConstraint[]
---@field shapes gmm.RigShape[] from the back
---@field facing "left"|"right"
---@field facing_doubtful boolean

---@param skeleton gmm.Skeleton
---@param name string
---@param parent gmm.Bone?
---@param joint gmm.Point
---@param tip gmm.Point
---@param axes gmm.Matrix from the reference to the parent
---@return gmm.Bone
local function add_bone(skeleton, name, parent, joint, tip, axes)
  local bind = matrix.new(joint[1], joint[2], math.deg(math.atan(tip[2] - joint[2], tip[1] - joint[1])))
  local own = matrix.multiply(axes, bind)
  -- stylua: ignore
  local bone = {
    name = name, label = name, index = #skeleton.bones, parent = parent, children = {},
    x = own[5], y = own[6], rotation = math.deg(math.atan(own[2], own[1])), length = shapes.distance(joint, tip),
    axes = axes, bind = bind, unbind = matrix.invert(bind),
  }
  skeleton.bones[#skeleton.bones + 1], skeleton.by_name[name] = bone, bone
  table.insert(parent and parent.children or {}, bone)
  return bone
end

---@param skeleton gmm.Skeleton
---@param parent gmm.Bone
local function add_children(skeleton, parent)
  for _, shape in ipairs(skeleton.shapes) do
    if shape.parent == parent.shape then
      local bone = add_bone(skeleton, shape.name, parent, shape.joint, shape.tip, parent.unbind)
      bone.label, bone.shape = shape.label, shape
      add_children(skeleton, bone)
    end
  end
end

--- Children were measured against parents with no offset, so they follow it.
---@param skeleton gmm.Skeleton
---@param given table<string, gmm.RigBone>
---@return table<string, gmm.Matrix> the setup pose
local function apply_offsets(skeleton, given)
  local setup = {}
  for _, bone in ipairs(skeleton.bones) do
    local offset = CHOICES.OFFSET:read(given[bone.name] and given[bone.name].offset)
    bone.axes = bone.parent and matrix.invert(setup[bone.parent.name]) or bone.axes
    local x, y = matrix.turn(bone.axes, offset.x, offset.y)
    bone.x, bone.y, bone.rotation = bone.x + x, bone.y + y, bone.rotation + offset.rotation
    setup[bone.name] = pose.place(bone, nil, setup)
  end
  return setup
end

---@param skeleton gmm.Skeleton
---@param name string
---@param given gmm.RigIk
---@param setup table<string, gmm.Matrix>
local function add_constraint(skeleton, name, given, setup)
  local lower, root = skeleton.by_name[given.bone], skeleton.bones[1]
  local upper = lower.parent
  if not upper or upper == root then
    check.fail('the IK "%s" needs two bones, but "%s" has no part above it', name, lower.name)
  elseif lower.length < 0.5 or lower.x ^ 2 + lower.y ^ 2 < 0.25 then
    check.fail('the IK "%s" has a bone of no length; move the joint or the tip of "%s"', name, lower.name)
  end
  local tip = { matrix.apply(setup[lower.name], lower.length, 0) }
  local target = skeleton.by_name[given.target]
  local above = target
  while above and above ~= upper do
    above = above.parent
  end
  if above then
    check.fail('the IK "%s" cannot follow "%s", which it moves', name, given.target)
  end
  local bend = pose.shortest(lower.rotation - math.deg(math.atan(lower.y, lower.x)))
  if math.abs(bend) < 1e-3 then -- knees bend back and elbows forward
    bend = (skeleton.facing == "right") == (lower.shape.role:find("leg") ~= nil) and 1 or -1
  end
  table.insert(skeleton.constraints, {
    name = name,
    upper = upper,
    lower = lower,
    target = target or add_bone(skeleton, name, root, tip, tip, matrix.invert(setup[root.name])),
    mix = given.mix,
    chosen = given.bend ~= nil,
    clockwise = given.bend == "clockwise" or not given.bend and bend > 0,
  })
end

---@param parts gmm.Set
---@param layout gmm.SolvedLayout
---@param settings gmm.RigSettings
---@return gmm.Skeleton
return function(parts, layout, settings)
  local list = shapes.of(parts, layout, settings.names)
  parents.assign(list, parents.meanings(parts.names, settings), settings.bones)
  joints.assign(list, settings.bones)
  local skeleton = { bones = {}, by_name = {}, constraints = {}, shapes = list }
  local facing, doubtful = joints.facing(list)
  skeleton.facing, skeleton.facing_doubtful = settings.facing or facing, doubtful and not settings.facing
  local origin = settings.origin or { layout.width / 2, layout.height }
  add_children(skeleton, add_bone(skeleton, settings.root, nil, origin, origin, matrix.new(0, 0)))
  local setup = apply_offsets(skeleton, settings.bones)
  for name, given in pairs(settings.ik) do
    if given and skeleton.by_name[given.bone] then
      add_constraint(skeleton, name, CHOICES.IK:read(given), setup)
    end
  end
  table.sort(skeleton.constraints, function(a, b)
    return a.upper.index < b.upper.index
  end)
  return skeleton
end
