--- One smooth surface over balls and limbs, which bends with a figure's joints.

local OPTIONS = require("ops.iso.shapes.options")
local Pose = require("ops.iso.figure").Pose
local check = require("engine.check")
local native_mesh = require("native.mesh")
local shapes = require("ops.iso.shapes")
local vector = require("ops.iso.vector")

---@class gmm.Builder
local Builder = require("ops.iso.builder").Builder

local CURVE_STEPS = 4
local MIRRORS = { x = { -1, 1, 1 }, y = { 1, -1, 1 }, z = { 1, 1, -1 } }
local OTHER_SIDE = { left = "right", right = "left", Left = "Right", Right = "Left" }

--- What the mesh is given. Joints are numbered from 0, which is the ground.
---@class gmm.SkinParts
---@field pose? gmm.Pose
---@field rest? gmm.Pose
---@field numbers table<string, integer>
---@field joints gmm.Transform[]
---@field pivots gmm.Vec3[]
---@field segments table[]

---@param skin gmm.SkinParts
---@param name? string
---@return integer number
---@return gmm.Vec3 pivot
local function joint_of(skin, name)
  if name and not skin.numbers[name] then
    if not skin.pose then
      check.fail('a blob names the joint "%s", so the skin needs a pose', name)
    end
    table.insert(skin.pivots, skin.rest:position(name))
    skin.numbers[name], skin.joints[#skin.joints + 1] = #skin.joints, skin.pose:transform(name)
  end
  local number = skin.numbers[name] or 0
  return number, skin.pivots[number + 1]
end

---@param name? string
---@return string?
local function other_side(name)
  return name and (name:gsub("[LlRr][ei][fg]h?t", OTHER_SIDE))
end

--- A point on the Catmull-Rom curve between the points i and i + 1.
---@param points gmm.Vec3[]
---@param i integer
---@param t number
---@return gmm.Vec3
local function on_curve(points, i, t)
  local b, c = points[i], points[i + 1]
  local leaves = vector.mix(vector.sub(points[i - 1] or vector.mix(c, b, 2), b), vector.sub(c, b), 0.5)
  local arrives = vector.mix(vector.sub(points[i + 2] or vector.mix(b, c, 2), c), vector.sub(b, c), 0.5)
  return vector.add(vector.add(vector.mix(b, c, t), leaves, -t * (1 - t) * (1 - t)), arrives, -t * t * (1 - t))
end

--- Adds a blob, or its mirror image, as straight segments.
---@param skin gmm.SkinParts
---@param blob gmm.BlobRead
---@param material integer
---@param flip? gmm.Vec3
local function add_blob(skin, blob, material, flip)
  local path = blob.path or { blob.at or vector.ZERO, blob.to or blob.at or vector.ZERO }
  if type(blob.radius) == "table" and not (blob.path or blob.to) then
    check.fail("a ball has one radius; stretch it with scale")
  end
  local radii = shapes.along_path(blob.radius, #path, "radius")
  local mirror = vector.transform({ scale = flip })
  local joint, pivot = joint_of(skin, flip and other_side(blob.joint) or blob.joint)
  local points, joints, curved = {}, {}, #path > 2
  for i, place in ipairs(path) do
    if type(place) == "string" then
      joint, pivot = joint_of(skin, flip and other_side(place) or place)
      points[i], curved = pivot, false
    else
      points[i] = vector.add(pivot, vector.apply(mirror, place))
    end
    joints[i] = joint
  end
  local place, first = vector.chain(mirror, vector.transform({ rotate = blob.rotate, scale = blob.scale })), points[1]
  for i, point in ipairs(points) do
    points[i] = vector.apply(mirror, vector.sub(point, first))
  end
  place[4] = first
  local steps, from = curved and CURVE_STEPS or 1, points[1]
  for i = 1, #points - 1 do
    for step = 1, steps do
      local to, change = on_curve(points, i, step / steps), (radii[i + 1] - radii[i]) / steps
      table.insert(skin.segments, {
        from = from,
        to = to,
        from_radius = math.max(radii[i] + change * (step - 1), 0),
        to_radius = math.max(radii[i] + change * step, 0),
        place = place,
        blend = blob.blend,
        mode = blob.mode,
        material = material,
        joint = joints[i],
        continues = i > 1 or step > 1,
      })
      from = to
    end
  end
end

--- Balls and tapering limbs, melted into one solid. It is shaped at rest and then bent, so patterns stay put on it.
---@type fun(m: gmm.Builder, options: gmm.SkinOptions)
Builder.skin = shapes.define(OPTIONS.skin, function(m, o, at)
  if o.pose and getmetatable(o.pose) ~= Pose then
    check.fail("a skin's pose comes from figure:pose() or m:pose()")
  end
  local skin = { pose = o.pose, rest = o.pose and o.pose.figure:pose(), numbers = {}, segments = {} }
  skin.joints, skin.pivots = { vector.IDENTITY }, { vector.ZERO }
  for _, given in ipairs(check.list(o.blobs, "blobs", 1)) do
    local blob = OPTIONS.blob:read(check.type(given, "a blob", "table"))
    check.either(blob, "path", "at", "to")
    blob.blend = blob.blend or o.blend
    if blob.mode == "paint" and not blob.material then
      check.fail("a blob that paints needs a material")
    end
    local takes_carved = blob.mode == "carve" and not blob.material
    local material = takes_carved and native_mesh.MATERIAL_OF_CUT or m:material(blob.material or o.material)
    add_blob(skin, blob, material)
    if blob.mirror then
      add_blob(skin, blob, material, MIRRORS[blob.mirror])
    end
  end
  m:transformed(vector.transform({ at = at }), function()
    m.mesh:skin(o, 0, skin.segments, skin.joints, skin.pivots)
  end)
end)
