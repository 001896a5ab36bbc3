--- A rig's clips as Godot's animations. Every frame is a key, with IK and curves already worked out.

local export = require("ops.rig.export")
local godot_text = require("ops.export.godot_text")
local matrix = require("ops.rig.matrix")
local pose = require("ops.rig.pose")

local made_of = godot_text.made_of

local INSTANT, JUMP = 0.002, 0.2 -- in frames, and in pixels or degrees
local KINDS = { position = "Vector2", scale = "Vector2", polygon = "PackedVector2Array" }

--- Internal: properties' numbers by "PATH:PROPERTY".
---@alias gmm.godot.Values table<string, number[]>

---@class gmm.godot.clips
local clips = {}

--- A bone's position, rotation_degrees and scale.
---@param bone gmm.Bone
---@param change? gmm.RigChange
---@return gmm.godot.Values
function clips.placing(bone, change)
  change = change or {}
  local x, y = export.position(bone)
  local dx, dy = matrix.turn(bone.axes, change.x or 0, change.y or 0)
  return {
    position = { x + dx, y + dy },
    rotation_degrees = { bone.rotation + (change.angle or 0) },
    scale = { change.scale_x or 1, change.scale_y or change.scale_x or 1 },
  }
end

--- A mesh's vertices from the rig's origin, before its bones move them.
---@param model gmm.RigModel
---@param mesh gmm.RigMesh
---@param shifts? number[]
---@return number[]
function clips.vertices(model, mesh, shifts)
  local origin, vertices = model.skeleton.bones[1].bind, {}
  for i, at in ipairs(mesh.vertices) do
    vertices[i] = at + (shifts and shifts[i] or 0) - origin[6 - i % 2]
  end
  return vertices
end

---@param property string
---@param numbers number[]
---@return any
function clips.typed(property, numbers)
  return KINDS[property] and made_of(KINDS[property], export.rounded(numbers, 1e4)) or export.round(numbers[1], 1e4)
end

---@param model gmm.RigModel
---@param paths gmm.godot.RigPaths
---@param clip gmm.RigClip?
---@param frame number
---@return gmm.godot.Values
local function values_at(model, paths, clip, frame)
  local values, changes = {}, select(2, pose.bones(model.skeleton, clip, frame))
  for _, bone in ipairs(model.skeleton.bones) do
    for property, numbers in pairs(clips.placing(bone, changes[bone.name])) do
      values[paths.bones[bone.name] .. ":" .. property] = numbers
    end
  end
  for _, slot in ipairs(model.slots) do
    local track = clip and clip.deforms[slot.bone.name]
    values[paths.parts[slot.bone.name] .. ":polygon"] = slot.mesh
      and clips.vertices(model, slot.mesh, track and pose.sample(track, frame))
  end
  return values
end

---@param a number[]
---@param b number[]
---@return number
local function distance(a, b)
  local most = 0
  for i, number in ipairs(a) do
    most = math.max(most, math.abs(number - b[i]))
  end
  return most
end

--- A value that jumps has a key just before, so that it is held until then.
---@param model gmm.RigModel
---@param paths gmm.godot.RigPaths
---@param clip gmm.RigClip
---@return table<string, { frame: number, numbers: number[] }[]>
local function tracks_of(model, paths, clip)
  local tracks, solved = {}, {}
  for _, ik in ipairs(model.skeleton.constraints) do
    solved[paths.bones[ik.upper.name] .. ":rotation_degrees"] = true
    solved[paths.bones[ik.lower.name] .. ":rotation_degrees"] = true
  end
  for frame = 0, clip.frames do
    local before = values_at(model, paths, clip, math.max(frame - INSTANT, 0))
    for path, numbers in pairs(values_at(model, paths, clip, frame)) do
      local keys, jump = tracks[path] or {}, path:find(":scale$") and JUMP / 100 or JUMP
      for _, angle in ipairs(solved[path] and keys[1] and { before[path], numbers } or {}) do
        angle[1] = keys[#keys].numbers[1] + pose.shortest(angle[1] - keys[#keys].numbers[1])
      end
      local held = distance(before[path], numbers) > jump
      keys[#keys + 1] = held and { frame = frame - INSTANT, numbers = before[path] } or nil
      keys[#keys + 1], tracks[path] = { frame = held and frame - INSTANT / 2 or frame, numbers = numbers }, keys
    end
  end
  return tracks
end

---@param tracks table<string, { frame: number, numbers: number[] }[]>
---@param moved table<string, boolean>
---@param fps number
---@return string lines
local function written(tracks, moved, fps)
  local lines = {}
  for path in pairs(moved) do
    local keys, times, values, easings = tracks[path], {}, {}, {}
    for i, key in ipairs(keys) do
      local from, to = keys[i - 1], keys[i + 1] or key
      if not from or distance(from.numbers, key.numbers) + distance(key.numbers, to.numbers) > 0 then
        local last = #times + 1
        times[last], easings[last], values[last] = key.frame / fps, 1, clips.typed(path:match("[^:]*$"), key.numbers)
      end
    end
    local held = { update = 0, values = values, times = made_of("PackedFloat32Array", times) }
    held.transitions = made_of("PackedFloat32Array", easings)
    local format = 'tracks/%d/type = "value"\ntracks/%d/path = NodePath(%s)\ntracks/%d/keys = %s\n'
    lines[#lines + 1] = format:format(#lines, #lines, godot_text.quote(path), #lines, godot_text.value(held))
  end
  return table.concat(lines)
end

--- Each has a track for all that any of them moves, so none inherits another's pose. RESET is the setup pose.
---@param document gmm.godot.Document
---@param model gmm.RigModel
---@param paths gmm.godot.RigPaths
---@return table library
function clips.library(document, model, paths)
  local setup, moved, all, reset = values_at(model, paths, nil, 0), {}, {}, {}
  for i, clip in ipairs(model.clips) do
    all[i] = tracks_of(model, paths, clip)
    for path, keys in pairs(all[i]) do
      for _, key in ipairs(keys) do
        moved[path] = moved[path] or distance(key.numbers, setup[path]) > 0 or nil
      end
      reset[path] = { { frame = 0, numbers = setup[path] } }
    end
  end
  local animations = { RESET = document:resource("Animation", "length = 0.001\n" .. written(reset, moved, 1)) }
  for i, clip in ipairs(model.clips) do
    local head = ("length = %.7g\nloop_mode = %d\nstep = %.7g\n"):format(
      clip.frames / model.fps,
      clip.loop and 1 or 0,
      1 / model.fps
    )
    local name = clip.name:gsub("[/:,[]", "_")
    while animations[name] do
      name = name .. "_"
    end
    head = ("resource_name = %s\n%s"):format(godot_text.quote(name), head)
    animations[name] = document:resource("Animation", head .. written(all[i], moved, model.fps))
  end
  return document:resource("AnimationLibrary", { _data = animations })
end

return clips
