--- What the Spine and DragonBones exporters share.

local matrix = require("ops.rig.matrix")
local motion = require("ops.rig.motion")
local overlay = require("engine.overlay")
local pack = require("ops.pack")
local pose = require("ops.rig.pose")
local render = require("ops.rig.render")
local sprites = require("engine.set")

---@class gmm.rig.export
local export = {}

--- Rounded well below what shows, and without a sign on zero.
---@param value number
---@param steps? number in a unit
---@return number
function export.round(value, steps)
  steps = steps or 1e5
  return math.floor(value * steps + 0.5) / steps
end

---@param values number[]
---@param steps? number
---@return number[]
function export.rounded(values, steps)
  local list = {}
  for i, value in ipairs(values) do
    list[i] = export.round(value, steps)
  end
  return list
end

--- A bone's setup position in its parent, y down. The root's is measured from the rig's origin.
---@param bone gmm.Bone
---@return number x
---@return number y
function export.position(bone)
  if bone.parent then
    return bone.x, bone.y
  end
  return bone.x - bone.bind[5], bone.y - bone.bind[6]
end

--- Where a texture's middle lies on its bone, y down. A mirrored one has a negative scale_x.
---@param slot gmm.RigSlot
---@param texture gmm.RigTexture
---@return { x: number, y: number, rotation: number, scale_x: number, scale_y: number }
function export.region(slot, texture)
  local m = render.attachment(slot, texture)
  local x, y = matrix.apply(m, texture.image.width / 2, texture.image.height / 2)
  local scale_y = math.sqrt(m[3] ^ 2 + m[4] ^ 2)
  local scale_x = (m[1] * m[4] - m[2] * m[3]) / scale_y
  return { x = x, y = y, rotation = math.deg(math.atan(-m[3], m[4])), scale_x = scale_x, scale_y = scale_y }
end

--- A key's values as the runtimes want them, y down: they move a bone along its parent's axes.
---@param bone gmm.Bone
---@param kind string
---@param values number[]
---@return number[]
function export.values(bone, kind, values)
  return kind == "translate" and { matrix.turn(bone.axes, values[1], values[2]) } or values
end

--- Whether the clip scales a bone of an IK, or one above it, unevenly. Each runtime solves that in a way of its own,
--- so such a clip is written with its IK turned off, and the result as keys.
---@param model gmm.RigModel
---@param clip gmm.RigClip
---@return boolean
function export.skews_ik(model, clip)
  for _, ik in ipairs(model.skeleton.constraints) do
    local bone = ik.lower ---@type gmm.Bone?
    while bone do
      for _, key in ipairs(clip.bones[bone.name] and clip.bones[bone.name].scale or {}) do
        if key.values[1] ~= key.values[2] then
          return true
        end
      end
      bone = bone.parent
    end
  end
  return false
end

--- The clip's tracks by bone, with the turns that IK gives as keys.
---@param model gmm.RigModel
---@param clip gmm.RigClip
---@param setup table<string, number> the bones that IK turns in no runtime, and by how much in the setup pose
---@return table<string, table<string, gmm.RigTrack>>
function export.tracks(model, clip, setup)
  local bones, samples, baked = {}, {}, overlay({}, setup)
  for name, tracks in pairs(clip.bones) do
    bones[name] = { rotate = tracks.rotate, translate = tracks.translate, scale = tracks.scale }
  end
  for _, ik in ipairs(export.skews_ik(model, clip) and model.skeleton.constraints or {}) do
    baked[ik.upper.name], baked[ik.lower.name] = baked[ik.upper.name] or 0, baked[ik.lower.name] or 0
  end
  for frame = 0, next(baked) and clip.frames or -1 do
    local changes = select(2, pose.bones(model.skeleton, clip, frame))
    for name, angle in pairs(baked) do
      local before = samples[frame] and samples[frame][name].angle or 0
      changes[name].angle = before + pose.shortest(changes[name].angle - angle - before)
    end
    samples[frame + 1] = changes
  end
  for name in pairs(baked) do
    bones[name] = bones[name] or {}
    bones[name].rotate = motion.track(samples, name, "rotate")
  end
  return bones
end

--- Every texture of every skin. Runtimes disagree on the uvs of a trimmed mesh, so meshes keep their margins.
---@param model gmm.RigModel
---@param format string|gmm.Exporter
---@return gmm.Atlas
function export.atlas(model, format)
  local set, options, side = sprites.new(), { formats = { format }, animations = false }, 2048
  for _, slot in ipairs(model.slots) do
    for _, texture in pairs(slot.textures) do
      set:add(texture.region, texture.image, { trim = not slot.mesh })
      side = math.max(side, texture.image.width + 8, texture.image.height + 8)
    end
  end
  options.max_size = math.min(side, 16384)
  return pack(set, overlay(options, model.pack))
end

return export
