--- Animations in the one form that evaluation and both exporters read: keys on whole frames, from first to last.

local CHOICES = require("ops.rig.choices.options")
local bodies = require("ops.rig.body")
local check = require("engine.check")
local easing = require("engine.easing")
local mesh = require("ops.rig.mesh")
local motion = require("ops.rig.motion")
local outputs = require("engine.outputs")
local pose = require("ops.rig.pose")
local preset_for = require("ops.rig.creatures")
local presets = require("ops.rig.presets")

local LONGEST_PRESET = 10

--- A curve eases the way from its key to the next; without one the way is even.
---@alias gmm.RigTrack { frame: integer, values: number[], curve?: gmm.Easing }[]

---@class gmm.RigClip
---@field name string
---@field preset? string
---@field frames integer its length
---@field loop boolean
---@field bones table<string, table<string, gmm.RigTrack>>
---@field deforms table<string, gmm.RigTrack> by part
---@field bends table<string, boolean> the IKs that bend the other way here: whether clockwise
---@field constraints? gmm.RigConstraint[] in place of the skeleton's
---@field travel? number how far the character moves in a cycle if its feet are not to slide

---@param seconds number
---@param fps number
---@return integer
local function frame_at(seconds, fps)
  return math.floor(seconds * fps + 0.5)
end

---@param keys gmm.RigKey[]
---@param kind string
---@param clip gmm.RigClip
---@param fps number
---@param what string
---@return gmm.RigTrack?
local function track_of(keys, kind, clip, fps, what)
  local track, fields = {}, CHOICES[kind:upper()]
  table.sort(keys, function(a, b)
    return a.time < b.time
  end)
  for _, key in ipairs(keys) do
    local frame = frame_at(key.time, fps)
    if frame > clip.frames or track[1] and track[#track].frame == frame then
      local why = frame > clip.frames and "is past the end" or "falls on the frame of the key before"
      outputs.warn(("%s: the key at %g s %s, and is left out"):format(what, key.time, why))
    else
      local read = fields:read(key)
      local values = kind == "rotate" and { read.angle } or { read.x, read.y }
      track[#track + 1] = { frame = frame, values = values, curve = easing.curve(key.curve) }
    end
  end
  local first, last = track[1], track[#track]
  if not first then
    return nil
  elseif first.frame > 0 then
    table.insert(track, 1, { frame = 0, values = first.values })
  end
  if last.frame < clip.frames then
    local turns = kind == "rotate" and last.values[1] + pose.shortest(first.values[1] - last.values[1])
    local whole = turns and math.abs(last.values[1] - first.values[1]) >= 360
    track[#track + 1] =
      { frame = clip.frames, values = not clip.loop and last.values or whole and { turns } or first.values }
  end
  track[#track].curve = nil
  for i, value in ipairs(clip.loop and track[#track].values or {}) do
    local jump = value - first.values[i]
    if math.abs(kind == "rotate" and pose.shortest(jump) or jump) > 0.05 then
      outputs.warn(("%s: the last key differs from the first, so the loop jumps"):format(what))
      break
    end
  end
  return track
end

---@param given gmm.RigAnimation
---@return number
local function latest_key(given)
  local latest = 0
  for _, tracks in pairs(given.bones) do
    for _, keys in pairs(tracks) do
      for _, key in ipairs(keys or {}) do
        latest = math.max(latest, key.time)
      end
    end
  end
  return latest
end

---@param name string
---@param given gmm.RigAnimation
---@param model gmm.RigModel
---@param body gmm.RigBody
---@return gmm.RigClip
local function clip_of(name, given, model, body)
  given = CHOICES.ANIMATION:read(given)
  -- Only wings have a stock "fly", and one that people keyed with no preset is all their own.
  local stock = name ~= "fly" or body.wings[1] ~= nil and not next(given.bones)
  local kind = given.preset == nil and stock and name or given.preset
  local preset = kind and preset_for(kind, body) or nil
  local latest = latest_key(given)
  local duration = given.duration or preset and preset.duration or latest > 0 and latest or 1
  -- An even count puts the two legs exactly half a cycle apart.
  local frames = preset and preset.pace and 2 * frame_at(duration / 2, model.fps) or frame_at(duration, model.fps)
  local clip = { name = name, frames = math.max(frames, 2), loop = given.loop, bones = {}, deforms = {}, bends = {} }
  if preset then
    check.number(duration, ("the duration of the preset in animations.%s"):format(name), 0.1, LONGEST_PRESET)
    clip.preset = kind
    motion.bake(clip, model.skeleton, body, preset, given.amplitude)
  end
  for bone, tracks in pairs(given.bones) do
    local own = clip.bones[bone] or {}
    for track, keys in pairs(tracks) do
      local what = ('the %s keys of "%s" in "%s"'):format(track, bone, name)
      own[track] = keys and track_of(keys, track, clip, model.fps, what) or nil
    end
    clip.bones[bone] = model.skeleton.by_name[bone] and next(own) and own or nil
  end
  for _, slot in ipairs(model.slots) do
    clip.deforms[slot.bone.name] = slot.mesh and slot.mesh.wave and mesh.wave(slot.mesh, clip.frames, model.fps)
  end
  return clip
end

--- The presets in their usual order, then the rest by name.
---@param model gmm.RigModel
---@param animations table<string, gmm.RigAnimation|false>
---@return gmm.RigClip[]
return function(model, animations)
  local clips, done, body = {}, {}, bodies.of(model.skeleton)
  for _, names in ipairs({ presets.NAMES, check.keys(animations) }) do
    for _, name in ipairs(names) do
      local given = not done[name] and animations[name]
      given = given == nil and name == "fly" and body.wings[1] and {} or given
      clips[#clips + 1], done[name] = given and clip_of(name, given, model, body) or nil, true
    end
  end
  return clips
end
