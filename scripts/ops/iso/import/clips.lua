--- A model file's clips: their names, which of them loop, and the moment that a frame shows.

local CLIP = require("ops.iso.import.options").clip
local check = require("engine.check")
local file = require("ops.iso.import.file")
local outputs = require("engine.outputs")
local vector = require("ops.iso.vector")

--- Internal.
---@class gmm.Clip3d: gmm.Action
---@field number integer in the file
---@field start number
---@field seconds number
---@field loop boolean
---@field root_motion boolean
---@field travel gmm.Vec3 over the ground, from its first moment to its last

local FPS, MOST_FRAMES, MAX_FRAMES = 12, 48, 4096

--- A clip loops if its last pose is this much nearer to its first than the farthest of a few between.
local NEARLY, PROBES = 0.2, { 0.19, 0.37, 0.5, 0.71 }

---@class gmm.iso.import.clips
local clips = {}

--- FBX exporters put the rig's name before a clip's, and Mixamo calls every clip after itself.
---@param source gmm.ModelFile
---@return table<string, integer> numbers by name
---@return table<string, integer> written the same by their names in the file
local function names_of(source)
  local numbers, written = {}, {}
  for i, clip in ipairs(source.about.clips or {}) do
    local short = source.format == "fbx" and clip.name:match("([^|]*)$") or clip.name
    local stem = file.clean_name(short ~= "mixamo.com" and short, "clip"):gsub("[/\\#]", "_")
    local name, copy = stem, 1
    while numbers[name] do
      name, copy = stem .. "_" .. copy + 1, copy + 1
    end
    numbers[name], written[clip.name] = i, written[clip.name] or i
  end
  return numbers, written
end

---@param source gmm.ModelFile
---@param name any
---@param known table<string, any>
---@return any never
function clips.unknown(source, name, known)
  local names = table.concat(check.keys(known), ", ")
  check.fail('%s has no clip "%s"; %s', source.name, name, names == "" and "it has none" or "it has " .. names)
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

---@param source gmm.ModelFile
---@param clip gmm.Clip3d
---@param place gmm.Transform
---@param phase number
---@return gmm.Vec3 travel
---@return number change of all else
local function movement(source, clip, place, phase)
  local from = { clip = clip.number, seconds = clip.start, place = place }
  local to = { clip = clip.number, seconds = clip.start + clip.seconds * phase, place = place }
  local shift, change = source.scene:movement(from, to)
  if change ~= change or change == math.huge then
    check.fail("%s: the file is broken: a clip moves the model out of all bounds", source.name)
  end
  return { shift[1], shift[2], 0 }, change + math.abs(shift[3])
end

---@param source gmm.ModelFile
---@param name string
---@param number integer
---@param own gmm.ClipOptions
---@param options gmm.ImportOptions
---@param place gmm.Transform
---@return gmm.Clip3d
local function settle(source, name, number, own, options, place)
  local clip =
    { number = number, start = source.about.clips[number].start, seconds = source.about.clips[number].seconds }
  local travel, gap = movement(source, clip, place, 1)
  local farthest = 0
  for _, phase in ipairs(PROBES) do
    farthest = math.max(farthest, (select(2, movement(source, clip, place, phase))))
  end
  clip.travel, clip.loop = travel, own.loop or own.loop == nil and gap <= NEARLY * farthest + 1e-4
  clip.root_motion = own.root_motion
  if clip.root_motion == nil then
    clip.root_motion = options.root_motion or options.root_motion == nil and not clip.loop
  end
  -- A loop's last moment is its first again, so it needs no frame.
  local rate, ends = own.fps or options.fps, clip.loop and 0 or 1
  local steps = math.floor(clip.seconds * (rate or FPS) + 0.5)
  local wanted = math.max(steps, clip.seconds > 0 and 1 or 0) + ends
  local frames = math.min(wanted, rate and MAX_FRAMES or MOST_FRAMES)
  if frames < wanted and not (own.frames or options.frames) then
    local format = '%s: the clip "%s" is thinned from %.0f frames to %d; choose with fps or frames (--fps, --frames)'
    outputs.warn(format:format(source.name, name, wanted, frames))
  end
  clip.frames = own.frames or options.frames or math.max(math.floor(frames), 1)
  rate = (own.frames or options.frames) and rate or clip.seconds > 0 and (clip.frames - ends) / clip.seconds or FPS
  clip.fps = math.max(0.001, math.min((rate * 1000 + 0.5) // 1 / 1000, 1000))
  return clip
end

--- The clips that the options ask for, by action name.
---@param source gmm.ModelFile
---@param options gmm.ImportOptions
---@param place gmm.Transform
---@return table<string, gmm.Clip3d>
function clips.choose(source, options, place)
  local numbers, written = names_of(source)
  local chosen = {}
  for key, value in pairs(check.type(options.clips or check.keys(numbers), "clips", "table")) do
    local name = check.name(type(key) == "number" and value or key, "a clip's name")
    local own = CLIP:read(type(value) == "string" and { clip = value } or value --[[@as table]])
    local wanted = own.clip or name
    local number = numbers[wanted] or written[wanted] or clips.unknown(source, wanted, numbers)
    chosen[name] = settle(source, name, number, own, options, place)
  end
  return chosen
end

--- Phase runs from 0 to 1. A loop loses its travel evenly, so that it still sways; any other clip is held in place.
---@param source gmm.ModelFile
---@param clip gmm.Clip3d
---@param place gmm.Transform
---@param phase number
---@return gmm.ClipMoment
function clips.moment(source, clip, place, phase)
  if not clip.root_motion then
    local travel = clip.loop and vector.scale(clip.travel, phase) or movement(source, clip, place, phase)
    place = { place[1], place[2], place[3], vector.sub(place[4], travel) }
  end
  return { clip = clip.number, seconds = clip.start + clip.seconds * phase, place = place }
end

return clips
