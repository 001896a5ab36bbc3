--- Jointed figures: a tree of joints, poses of it, and two-bone IK.

local OPTIONS = require("ops.iso.options")
local check = require("engine.check")
local keys = require("ops.iso.keys")
local parcel = require("native.parcel")
local vector = require("ops.iso.vector")

---@class gmm.Figure
--- Internal:
---@field joints table<string, gmm.Joint>
local Figure = { __name = "a figure" }
Figure.__index = Figure

---@class gmm.Pose
--- Internal:
---@field figure gmm.Figure
---@field locals table<string, gmm.Transform> each joint, within its parent
---@field worlds table<string, gmm.Transform> as far as they have been asked for
---@field lift number
local Pose = { __name = "a pose" }
Pose.__index = Pose

--- A skeleton of named joints, for posing a model.
---@param joints gmm.Joint[] parents first
---@return gmm.Figure
local function new(joints)
  local by_name = {}
  for _, given in ipairs(check.list(joints, "the joints", 1, 1024)) do
    local joint = OPTIONS.joint:read(given)
    if joint.parent then
      check.member(by_name, joint.parent, "parent joint")
    end
    if by_name[joint.name] then
      check.fail('the joint name "%s" is used twice', joint.name)
    end
    by_name[joint.name] = joint
  end
  return setmetatable({ joints = by_name }, Figure)
end

---@param self gmm.Figure
---@param moves? table<string, gmm.Vec3|gmm.Placement>
---@return table<string, gmm.Placement>
local function placements_of(self, moves)
  local placements = {}
  for name, move in pairs(check.type(moves or {}, "the moves", "table")) do
    check.member(self.joints, name, "joint")
    placements[name] = OPTIONS.placement:read(check.type(move, name, "table")[1] and { rotate = move } or move)
  end
  return placements
end

--- A joint is given degrees about { x, y, z }, or a placement whose `at` moves it from where it rests.
---@param moves? table<string, gmm.Vec3|gmm.Placement>
---@return gmm.Pose
function Figure:pose(moves)
  check.self(self, Figure)
  local locals = {}
  for name, placement in pairs(placements_of(self, moves)) do
    locals[name] = vector.transform(placement)
    locals[name][4] = vector.add(locals[name][4], self.joints[name].at)
  end
  return setmetatable({ figure = self, locals = locals, worlds = {}, lift = 0 }, Pose)
end

--- An animation through key poses, for `m:pose`.
---@param list gmm.PoseKey[] in order of time
---@param options? gmm.KeysOptions
---@return gmm.Keys
function Figure:keys(list, options)
  check.self(self, Figure)
  return keys.new(self, list, options, placements_of)
end

--- From a joint's space to the model's.
---@param name string
---@return gmm.Transform
function Pose:transform(name)
  check.self(self, Pose)
  if not self.worlds[name] then
    local joint, axes = check.member(self.figure.joints, name, "joint"), vector.IDENTITY
    local parent = joint.parent and self:transform(joint.parent) or { axes[1], axes[2], axes[3], { 0, 0, self.lift } }
    self.worlds[name] = vector.chain(parent, self.locals[name] or { axes[1], axes[2], axes[3], joint.at })
  end
  return self.worlds[name]
end

--- Where a joint is, or a point in its space.
---@param name string
---@param offset? gmm.Vec3
---@return gmm.Vec3
function Pose:position(name, offset)
  check.self(self, Pose)
  return vector.apply(self:transform(name), vector.check(offset or vector.ZERO, "the offset"))
end

--- Raises or lowers the whole figure until the lowest of these joints is at height.
---@param names string[]
---@param height? number
---@return gmm.Pose self
function Pose:plant(names, height)
  check.self(self, Pose)
  local lowest = math.huge
  for _, name in ipairs(check.list(names, "the joints", 1)) do
    lowest = math.min(lowest, self:position(name)[3])
  end
  self.lift, self.worlds = self.lift + check.number(height or 0, "the height") - lowest, {}
  return self
end

--- Turns a joint by the least that points its child at a target.
---@param self gmm.Pose
---@param name string
---@param child string
---@param target gmm.Vec3
local function aim(self, name, child, target)
  local world = self:transform(name)
  local function within(point)
    local offset = vector.sub(point, world[4])
    return vector.unit({ vector.dot(offset, world[1]), vector.dot(offset, world[2]), vector.dot(offset, world[3]) })
  end
  local from, to = within(self:position(child)), within(target)
  -- Two reflections make the rotation: in the plane across from, then in that across the halfway direction.
  local halfway = vector.add(from, to)
  halfway = vector.length(halfway) > 1e-9 and vector.unit(halfway) or vector.across(from)
  local turn = { [4] = vector.ZERO }
  for i = 1, 3 do
    local axis = vector.add(vector.IDENTITY[i], from, -2 * from[i])
    turn[i] = vector.add(axis, halfway, -2 * vector.dot(axis, halfway))
  end
  local rest = self.locals[name] or vector.transform({ at = self.figure.joints[name].at })
  self.locals[name], self.worlds = vector.chain(rest, turn), {}
end

---@param self gmm.Pose
---@param name string
---@return string root
---@return string middle
local function limb_of(self, name)
  local middle = check.member(self.figure.joints, name, "joint").parent
  local root = middle and self.figure.joints[middle].parent
  if not root then
    check.fail('"%s" needs two joints above it to reach with', name)
  end
  ---@cast root string
  ---@cast middle string
  return root, middle
end

--- Internal: where the elbow above a joint sticks out; or if the limb is straight, where it runs.
---@param name string
---@return gmm.Vec3
function Pose:bend(name)
  local root, middle = limb_of(self, name)
  local start = self:position(root)
  local upper, along = vector.sub(self:position(middle), start), vector.unit(vector.sub(self:position(name), start))
  local out = vector.add(upper, along, -vector.dot(upper, along))
  return vector.unit(vector.length(out) > 1e-6 and out or upper)
end

--- Two-bone IK: bends a joint's parent and grandparent so that it reaches the target, or points at it if too far.
---@param name string such as a hand or a foot
---@param target gmm.Vec3
---@param bend? gmm.Vec3 the direction in which the elbow or knee sticks out; as it now does by default
---@return gmm.Pose self
function Pose:reach(name, target, bend)
  check.self(self, Pose)
  local root, middle = limb_of(self, name)
  local start, elbow = self:position(root), self:position(middle)
  local upper = vector.length(vector.sub(elbow, start))
  local lower = vector.length(vector.sub(self:position(name), elbow))
  local toward = vector.sub(vector.check(target, "the target"), start)
  local distance = math.max(math.min(vector.length(toward), upper + lower), math.abs(upper - lower), 1e-9)
  local along = (upper * upper - lower * lower + distance * distance) / (2 * distance)
  local out = vector.across(toward, bend and vector.check(bend, "the bend") or vector.sub(elbow, start))
  elbow = vector.add(start, vector.unit(toward), along)
  aim(self, root, middle, vector.add(elbow, out, math.sqrt(math.max(upper * upper - along * along, 0))))
  aim(self, middle, name, target)
  return self
end

--- As `reach`, but the joint still points as it did, so that a foot stays flat or a cup upright.
---@param name string
---@param target gmm.Vec3
---@param bend? gmm.Vec3
---@return gmm.Pose self
function Pose:place(name, target, bend)
  check.self(self, Pose)
  local was = self:transform(name)
  local joint = self:reach(name, target, bend).figure.joints[name]
  local x, y, z = table.unpack(self:transform(joint.parent))
  local rows, own = { vector.cross(y, z), vector.cross(z, x), vector.cross(x, y) }, { {}, {}, {} }
  local volume = vector.dot(x, rows[1])
  if volume == 0 then
    return self
  end
  for axis = 1, 3 do
    for i = 1, 3 do
      own[axis][i] = vector.dot(rows[i], was[axis]) / volume
    end
  end
  own[4] = self.locals[name] and self.locals[name][4] or joint.at
  self.locals[name], self.worlds = own, {}
  return self
end

parcel.share("ops.iso.figure", { Figure = Figure, Pose = Pose })

return { new = new, Pose = Pose }
