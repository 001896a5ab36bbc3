--- An import's clips as actions: which are chosen, their frames, and the moment that a frame shows.

local CLIP = require("ops.iso.import.options").clip
local check = require("engine.check")
local file = require("ops.iso.import.file")
local library = require("ops.iso.import.library")
local outputs = require("engine.outputs")
local retarget = require("ops.iso.import.retarget")
local travel = require("ops.iso.import.travel")
local vector = require("ops.iso.vector")

--- Internal.
---@class gmm.Clip3d: gmm.Action
---@field name string the action's
---@field own gmm.ClipOptions
---@field source gmm.ModelFile
---@field number integer in the import's scene
---@field start number
---@field seconds number
---@field frames integer
---@field loop boolean
---@field root_motion boolean
---@field shift gmm.Vec3 over the ground, from its first moment to its last
---@field stray gmm.Vec3 from the pivot to where it was made

local FPS, MOST_FRAMES, MAX_FRAMES = 12, 48, 4096

---@class gmm.iso.import.clips
local clips = {}

---@param source gmm.ModelFile
---@param name any
---@param known table<string, any>
---@return any never
function clips.unknown(source, name, known)
  file.unknown(source, "clip", name, check.keys(known))
end

---@param source gmm.ModelFile
function clips.refuse_meshless(source)
  local count = #(source.about.clips or {})
  if count == 0 then
    check.fail("%s: the file has no mesh with triangles", source.name)
  end
  local message =
    "%s: the file has no mesh, but holds %s; bake a character, and name this file in clips_from (--clips-from)"
  check.fail(message, source.name, count == 1 and "a clip" or count .. " clips")
end

--- Frames evenly through the clip.
---@param clip gmm.Clip3d
---@param options gmm.ImportOptions
local function sample(clip, options)
  local own = clip.own
  local count = own.frames or own.durations and #own.durations or options.frames
  -- A loop's last moment is its first again, so it needs no frame.
  local rate, ends = own.fps or options.fps, clip.loop and 0 or 1
  local steps = math.floor(clip.seconds * (rate or FPS) + 0.5)
  local wanted = math.max(steps, clip.seconds > 0 and 1 or 0) + ends
  local frames = math.min(wanted, rate and MAX_FRAMES or MOST_FRAMES)
  if frames < wanted and not count then
    local format = '%s: the clip "%s" is thinned from %.0f frames to %d; choose with fps or frames (--fps, --frames)'
    outputs.warn(format:format(clip.source.name, clip.name, wanted, frames))
  end
  clip.frames = count or math.max(math.floor(frames), 1)
  rate = count and rate or clip.seconds > 0 and math.max(clip.frames - ends, 1) / clip.seconds or FPS
  clip.fps, clip.durations = math.max(0.001, math.min((rate * 1000 + 0.5) // 1 / 1000, 1000)), own.durations
end

---@param clip gmm.Clip3d
---@param seconds number
---@param what string
---@return number
local function phase_at(clip, seconds, what)
  if seconds > clip.seconds + 0.005 then
    check.fail(
      '%s %g is past the end of the clip "%s", which lasts %.3f seconds',
      what,
      seconds,
      clip.name,
      clip.seconds
    )
  end
  return clip.seconds > 0 and math.min(seconds / clip.seconds, 1) or 0
end

--- Frames at chosen times. Unless it is told otherwise, each shows until the next, so that the clip keeps its pace.
---@param clip gmm.Clip3d
local function pick_poses(clip)
  local own, times, durations = clip.own, clip.own.times or {}, {}
  check.either(own, "times", "frames")
  clip.frames, clip.phases = #times, {}
  for i, time in ipairs(times) do
    local lasts = (times[i + 1] or clip.seconds + (clip.loop and times[1] or 0)) - time
    if times[i + 1] and lasts <= 0 and not (own.durations or own.fps) then
      check.fail('the times of the clip "%s" must rise, unless it has durations or fps', clip.name)
    end
    clip.phases[i] = phase_at(clip, time, "the time")
    durations[i] = math.min(((lasts < 0.001 and 1 / FPS or lasts) * 1e6 + 0.5) // 1 / 1000, 1e6)
  end
  clip.fps, clip.durations = own.fps, own.durations or not own.fps and durations or nil
end

--- Each event falls on the frame whose moment is nearest to its own.
---@param clip gmm.Clip3d
local function place_events(clip)
  clip.events = clip.own.events
  for name, times in pairs(clip.own.event_times or {}) do
    local frames, taken = {}, {}
    for _, time in ipairs(type(times) == "table" and times or { times }) do
      local phase = phase_at(clip, time --[[@as number]], ('the event "%s" at'):format(name))
      local nearest, least = 0, math.huge
      for frame = 0, clip.frames - 1 do
        local apart = math.abs(travel.phase(clip, frame) - phase)
        apart = clip.loop and math.min(apart, 1 - apart) or apart
        nearest, least = apart < least and frame or nearest, math.min(apart, least)
      end
      frames[#frames + 1], taken[nearest] = not taken[nearest] and nearest or nil, true
    end
    clip.events = clip.events or {}
    clip.events[name] = clip.events[name] and check.fail('"%s" is in both events and event_times', name) or frames
  end
end

---@param import gmm.Import
---@param clip gmm.Clip3d
---@param options gmm.ImportOptions
local function settle(import, clip, options)
  local own, survey = clip.own, travel.survey(import, clip)
  clip.shift, clip.loop = survey.travel, own.loop or own.loop == nil and survey.loops
  clip.root_motion = own.root_motion
  if clip.root_motion == nil then
    clip.root_motion = options.root_motion or options.root_motion == nil and not clip.loop
  end
  clip.stray = clip.root_motion and vector.ZERO or travel.stray(import, clip, survey)
  if own.times then
    pick_poses(clip)
  else
    sample(clip, options)
  end
  place_events(clip)
  if own.travel ~= nil then
    clip.travel = own.travel or nil
  elseif clip.loop then
    clip.travel = travel.of_loop(import, clip)
  elseif not clip.root_motion then
    clip.moves = travel.moves(import, clip)
  end
end

--- What the options ask for, before anything is known of the files.
---@param asked table
---@return gmm.Clip3d[]
---@return string[] their names in the files
local function read_choice(asked)
  local chosen, wanted = {}, {}
  for key, value in pairs(check.type(asked, "clips", "table")) do
    local name = check.name(type(key) == "number" and value or key, "a clip's name")
    local own = CLIP:read(type(value) == "string" and { clip = value } or value --[[@as table]])
    table.insert(chosen, { name = name, own = own })
    table.insert(wanted, own.clip or name)
  end
  return chosen, wanted
end

--- Sets an import's clips, by action name, and the scene that can play them.
---@param import gmm.Import
---@param options gmm.ImportOptions
function clips.choose(import, options)
  local source, chosen, wanted = import.source, read_choice(options.clips or {})
  local list, borrowed = library(source, options.clips_from, options.clips and wanted), {}
  if not options.clips then
    chosen, wanted = read_choice(check.keys(list.named))
  end
  for i, clip in ipairs(chosen) do
    local found = list.named[wanted[i]] or list.aliases[wanted[i]] or clips.unknown(source, wanted[i], list.named)
    local about = found.source.about.clips[found.number]
    clip.source, clip.number, clip.start, clip.seconds = found.source, found.number, about.start, about.seconds
    borrowed[#borrowed + 1] = found.source ~= source and clip or nil
  end
  if options.bones and not options.clips_from then
    check.fail("bones pairs a character's bones with those of other files, so it needs clips_from (--clips-from)")
  end
  import.scene = borrowed[1] and retarget(source, import.place, borrowed, options.bones or {}) or source.scene
  import.clips = {}
  for _, clip in ipairs(chosen) do
    settle(import, clip, options)
    import.clips[clip.name], clip.source = clip, source -- so that a library's file need not stay in memory
  end
end

--- Phase runs from 0 to 1. A loop loses its travel evenly, so that it still sways; any other clip is held in place.
---@param import gmm.Import
---@param clip gmm.Clip3d
---@param phase number
---@return gmm.ClipMoment
function clips.moment(import, clip, phase)
  local place = import.place
  if not clip.root_motion then
    local shift = clip.loop and vector.scale(clip.shift, phase) or travel.by(import, clip, phase)
    place = { place[1], place[2], place[3], vector.sub(vector.sub(place[4], shift), clip.stray) }
  end
  return travel.moment(clip, place, phase)
end

return clips
