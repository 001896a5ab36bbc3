--- How a clip moves a model over the ground: where it starts, how far it goes, and how fast a walk on the spot would.

local check = require("engine.check")
local vector = require("ops.iso.vector")

--- A clip loops if its last pose is this much nearer to its first than the farthest of a few between.
local NEARLY, PROBES = 0.2, { 0.19, 0.37, 0.5, 0.71 }

--- In the model's size. A loop that never comes this near to where the model rests was made somewhere else. One that
--- stays on the spot may be a seat or a lean, so it is allowed more.
local ASTRAY, ASTRAY_ON_THE_SPOT = 0.15, 0.3

--- In the model's height: how near the ground a planted foot is, and the least travel that counts.
local PLANTED, LEAST = 0.015, 0.05
local STEPS = 96

---@class gmm.iso.import.travel
local travel = {}

---@param clip gmm.Clip3d
---@param place gmm.Transform
---@param phase number
---@return gmm.ClipMoment
function travel.moment(clip, place, phase)
  return { clip = clip.number, seconds = clip.start + clip.seconds * phase, place = place }
end

--- The phase that a frame shows. A loop's last moment is its first again, so it has no frame.
---@param action { frames: integer, loop: boolean, phases?: number[] }
---@param frame integer from 0
---@return number
function travel.phase(action, frame)
  return action.phases and action.phases[frame + 1] or frame / math.max(action.frames - (action.loop and 0 or 1), 1)
end

---@param import gmm.Import
---@param from gmm.ClipMoment
---@param to gmm.ClipMoment
---@return gmm.Vec3 shift over the ground
---@return number change of all else
local function movement(import, from, to)
  local shift, change = import.scene:movement(from, to)
  if change ~= change or change == math.huge then
    check.fail("%s: the file is broken: a clip moves the model out of all bounds", import.source.name)
  end
  return { shift[1], shift[2], 0 }, change + math.abs(shift[3])
end

--- From a clip's first moment to a later one.
---@param import gmm.Import
---@param clip gmm.Clip3d
---@param phase number
---@return gmm.Vec3 shift over the ground
---@return number change of all else
function travel.by(import, clip, phase)
  return movement(import, travel.moment(clip, import.place, 0), travel.moment(clip, import.place, phase))
end

--- Internal.
---@class gmm.ClipSurvey
---@field travel gmm.Vec3 from its first moment to its last
---@field loops boolean whether it ends as it began
---@field sways gmm.Vec3[] where it is at a few moments, from its start and without its travel

---@param import gmm.Import
---@param clip gmm.Clip3d
---@return gmm.ClipSurvey
function travel.survey(import, clip)
  local whole, gap = travel.by(import, clip, 1)
  local farthest, sways = 0, { vector.ZERO }
  for i, phase in ipairs(PROBES) do
    local shift, change = travel.by(import, clip, phase)
    farthest, sways[i + 1] = math.max(farthest, change), vector.add(shift, whole, -phase)
  end
  return { travel = whole, loops = gap <= NEARLY * farthest + 1e-4, sways = sways }
end

--- How far from the pivot a clip was made. Zero if it is about there.
---@param import gmm.Import
---@param clip gmm.Clip3d
---@param survey gmm.ClipSurvey
---@return gmm.Vec3
function travel.stray(import, clip, survey)
  local start = movement(import, { place = import.place }, travel.moment(clip, import.place, 0))
  local sways, size = clip.loop and survey.sways or { vector.ZERO }, math.max(table.unpack(import.size))
  local nearest, mean = math.huge, start
  for _, sway in ipairs(sways) do
    nearest, mean = math.min(nearest, vector.length(vector.add(start, sway))), vector.add(mean, sway, 1 / #sways)
  end
  local travels = vector.length(survey.travel) > LEAST * size
  return nearest > (travels and ASTRAY or ASTRAY_ON_THE_SPOT) * size and mean or vector.ZERO
end

---@param numbers number[]
---@return number
local function median(numbers)
  table.sort(numbers)
  return (numbers[(#numbers + 1) // 2] + numbers[#numbers // 2 + 1]) / 2
end

--- The ground that passes under a walk on the spot: a foot, while it is down, goes backward at that speed.
---@param footings { height: number, shift: gmm.Vec3 }[]
---@param down number the height under which it is down
---@return gmm.Vec3? nothing unless it mostly goes one way
local function tread_under(footings, down)
  local xs, ys, shifts = {}, {}, {}
  for _, footing in ipairs(footings) do
    if footing.height <= down then
      shifts[#shifts + 1], xs[#xs + 1], ys[#ys + 1] = footing.shift, footing.shift[1], footing.shift[2]
    end
  end
  local usual = shifts[1] and { median(xs), median(ys), 0 } or vector.ZERO
  local way, pace, sum, count, net = vector.unit(usual), vector.length(usual), vector.ZERO, 0, 0
  for _, shift in ipairs(shifts) do
    local along = vector.dot(shift, way)
    net = net + math.max(along, -3 * pace) -- feet that slide there and back go nowhere
    if along > 0 and along < 3 * pace then
      sum, count = vector.add(sum, { shift[1], shift[2], 0 }), count + 1
    end
  end
  return count > 0.6 * #shifts and net > 0.35 * pace * #shifts and vector.scale(sum, -STEPS / count) or nil
end

---@param import gmm.Import
---@param clip gmm.Clip3d
---@return gmm.Vec3?
local function tread(import, clip)
  local footings, height = import.scene:soles(travel.moment(clip, import.place, 0), clip.seconds, STEPS), import.size[3]
  local heights = {}
  for i, footing in ipairs(footings) do
    heights[i] = footing.height
  end
  table.sort(heights)
  -- In some walks a toe dips under the ground as it swings forward, so the ground may be higher than the lowest.
  local found = tread_under(footings, heights[STEPS // 8] + PLANTED * height)
    or tread_under(footings, math.max(heights[STEPS // 8], 0) + PLANTED * height)
  return found and math.abs(heights[STEPS // 8]) < 0.1 * height and vector.length(found) > 2 * LEAST * height and found
    or nil
end

--- How far the game must move a loop in one pass for its feet to hold the ground.
---@param import gmm.Import
---@param clip gmm.Clip3d
---@return number[]?
function travel.of_loop(import, clip)
  if vector.length(clip.shift) > LEAST * import.size[3] then
    return not clip.root_motion and { clip.shift[1], clip.shift[2] } or nil
  end
  local found = tread(import, clip)
  if not found then
    return nil
  end
  -- Feet weave a little, but a walk that is nearly along one of the model's axes is meant to be along it.
  local length, ahead = vector.length(found), vector.unit({ import.place[1][1], import.place[1][2], 0 })
  for _, axis in ipairs({ ahead, { -ahead[2], ahead[1], 0 } }) do
    local along = vector.dot(found, axis)
    found = math.abs(along) > 0.97 * length and vector.scale(axis, along) or found
  end
  return { found[1], found[2] }
end

--- How far the game must move a clip that is held in place, after each of its frames.
---@param import gmm.Import
---@param clip gmm.Clip3d
---@return number[][]?
function travel.moves(import, clip)
  local moves, before, longest = {}, nil, 0
  for i = 1, clip.frames + 1 do
    local shift = travel.by(import, clip, i > clip.frames and 1 or travel.phase(clip, i - 1))
    moves[i - 1], longest =
      before and { shift[1] - before[1], shift[2] - before[2] }, math.max(longest, vector.length(shift))
    before = shift
  end
  return longest > LEAST * import.size[3] and moves or nil
end

return travel
