--- A rig as plain data, for pages and other programs. All measures are the reference's: y down, degrees clockwise.

local export = require("ops.rig.export")
local json = require("native.json")
local matrix = require("ops.rig.matrix")
local pose = require("ops.rig.pose")
local render = require("ops.rig.render")

local round, rounded = export.round, export.rounded

---@class gmm.rig.state
local state = {}

---@generic T
---@param items T[]
---@param change fun(item: T): any
---@return any[]
local function map(items, change)
  local list = json.array({})
  for i, item in ipairs(items) do
    list[i] = change(item)
  end
  return list
end

---@param shape gmm.RigShape
---@param point gmm.Point
---@return number[]
local function fractions(shape, point)
  local x, y = matrix.apply(matrix.invert(shape.matrix), point[1], point[2])
  return rounded({ x / shape.image.width, y / shape.image.height })
end

---@param bone gmm.Bone
---@param setup table<string, gmm.Matrix>
---@param settings gmm.RigSettings
---@return table
local function bone_of(bone, setup, settings)
  local shape = bone.shape
  -- stylua: ignore
  return {
    name = bone.name, label = bone.label, parent = bone.parent and bone.parent.name,
    kind = shape and "part" or bone.parent and "target" or "root",
    length = round(bone.length), matrix = rounded(setup[bone.name]),
    role = shape and shape.role, side = shape and shape.side,
    joint = shape and fractions(shape, shape.joint), tip = shape and fractions(shape, shape.tip),
    image = shape and rounded(matrix.multiply(bone.unbind, shape.matrix), 1e5),
    offset = settings.bones[bone.name] and settings.bones[bone.name].offset,
  }
end

---@param slot gmm.RigSlot
---@return table
local function slot_of(slot)
  local textures, mesh = {}, slot.mesh
  for skin, texture in pairs(slot.textures) do
    -- stylua: ignore
    textures[skin] = {
      region = texture.region, variant = texture.variant, width = texture.image.width, height = texture.image.height,
      matrix = rounded(render.attachment(slot, texture)),
    }
  end
  local grid = mesh and { uvs = rounded(mesh.uvs), triangles = mesh.triangles, wave = mesh.wave }
  return { bone = slot.bone.name, textures = textures, mesh = grid }
end

--- Keys are as the edits file takes them.
---@param clip gmm.RigClip
---@param fps number
---@return table
local function animation_of(clip, fps)
  local bones, duration = {}, clip.frames / fps
  for name, tracks in pairs(clip.bones) do
    bones[name] = {}
    for kind, track in pairs(tracks) do
      bones[name][kind] = map(track, function(key)
        local made = { time = round(key.frame / fps), curve = key.curve }
        made[kind == "rotate" and "angle" or "x"], made.y = key.values[1], key.values[2]
        return made
      end)
    end
  end
  local speed = clip.travel and round(clip.travel / duration, 10)
  return { name = clip.name, preset = clip.preset, duration = duration, loop = clip.loop, speed = speed, bones = bones }
end

---@param rig gmm.Rig
---@param model? gmm.RigModel nil if no part has a place
---@return table<string, any>
function state.of(rig, model)
  local layout, settings, parts = rig:layout(), rig:settings(), rig:parts()
  local data = { name = rig.name, width = layout.width, height = layout.height, fps = settings.fps }
  data.findings, data.confidence, data.textures, data.variants =
    rig:findings(), layout.confidence, settings.textures, {}
  data.parts = map(parts.names, function(name)
    local picture = parts:get(name)
    -- stylua: ignore
    return {
      name = name, label = settings.names[name] or name, width = picture.width, height = picture.height,
      placement = layout.parts[name], unplaced = layout.unplaced[name], hint = settings.hints[name] or nil,
      by_hand = type(settings.placements[name]) == "table", hidden = settings.hidden[name] or false,
    }
  end)
  for name, variant in pairs(settings.variants) do
    data.variants[name] = variant and { from = variant.from, note = variant.note, parts = {} } or nil
    for target, change in pairs(variant and variant.parts or {}) do
      data.variants[name].parts[target] =
        { file = change.file, recolor = change.recolor, drawn = change.image and true }
    end
  end
  local skeleton = model and model.skeleton or { bones = {}, constraints = {} }
  local setup = pose.bones(skeleton, nil, 0)
  data.facing, data.skins = skeleton.facing, model and model.skins or { "default" }
  data.bones = map(skeleton.bones, function(bone)
    return bone_of(bone, setup, settings)
  end)
  data.ik = map(skeleton.constraints, function(ik)
    local bend = ik.clockwise and "clockwise" or "counterclockwise"
    return { name = ik.name, bone = ik.lower.name, target = ik.target.name, mix = ik.mix, bend = bend }
  end)
  data.slots = map(model and model.slots or {}, slot_of)
  data.animations = map(model and model.clips or {}, function(clip)
    return animation_of(clip, settings.fps)
  end)
  return data
end

--- Every frame of a clip, the last included, evaluated. A frame lists matrices in the order of the bones.
---@param model gmm.RigModel
---@param clip? gmm.RigClip nil for the setup pose alone
---@return { box: gmm.RigBox, frames: { bones: number[][], meshes: table<string, number[]> }[] }
function state.playback(model, clip)
  local poses = {}
  for frame = 0, clip and clip.frames or 0 do
    poses[frame + 1] = pose.at(model, clip, frame)
  end
  local frames = map(poses, function(posed)
    local meshes = {}
    for name, vertices in pairs(posed.meshes) do
      meshes[name] = rounded(vertices, 100)
    end
    return {
      meshes = meshes,
      bones = map(model.skeleton.bones, function(bone)
        return rounded(posed.bones[bone.name], 1e4)
      end),
    }
  end)
  return { box = render.bounds(model, poses, "default"), frames = frames }
end

--- The values of each of a clip's tracks at every frame, by bone and kind.
---@param clip gmm.RigClip
---@return table<string, table<string, number[][]>>
function state.samples(clip)
  local bones = {}
  for name, tracks in pairs(clip.bones) do
    bones[name] = {}
    for kind, track in pairs(tracks) do
      bones[name][kind] = {}
      for frame = 0, clip.frames do
        bones[name][kind][frame + 1] = rounded(pose.sample(track, frame))
      end
    end
  end
  return bones
end

return state
