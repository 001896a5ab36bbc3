--- Finds the loop in keyed frames, or the one action that they show. Frames count from 0.

local figure = require("native.figure")
local measures = require("ops.sheet.distance")
local stats = require("ops.sheet.stats")
local step = require("native.step")

---@class gmm.Loop
---@field start integer
---@field period integer in frames
---@field seam number the mismatch where it closes, over a typical step between frames; under 1 does not show

local cycle = {}

local distances, typical_step = measures.between, measures.typical_step

local PLAIN_SEAM = 2
local LEAST_STRAY = 2 -- pixels; less may be noise
local RIGID = 3 -- levels; poses that differ by less, and at random, are one shape
local AT_REST = 0.08 -- of the way to the farthest pose
local TIE, TIE_FLOOR = 1.1, 0.01 -- starts this near the best, or this good, change places with any change of matte

--- The best start for each period. The frames after the two ends must match too, so that the motion does, and the
--- mismatch is weighed against how far the pose travels, so that standing still is no loop.
---@param distance fun(a: integer, b: integer): number
---@param count integer
---@return table<integer, { start: integer, cost: number }>
---@return table<integer, table<integer, number>> costs by period and start
local function candidates(distance, count)
  local best, costs, lively = {}, {}, typical_step(distance, 0, count - 1, 0.8)
  for start = 0, count - 5 do
    local travel = distance(start, start + 1)
    for period = 2, travel > lively / 4 and count - 3 - start or 0 do
      local stop = start + period
      travel = math.max(travel, distance(start, stop - 1))
      local mismatch = distance(start, stop) + distance(start + 1, stop + 1) + distance(start + 2, stop + 2)
      local cost = mismatch / (3 * travel)
      if travel > lively then
        best[period] = best[period] and best[period].cost <= cost and best[period] or { start = start, cost = cost }
        costs[period] = costs[period] or {}
        costs[period][start] = cost
      end
    end
  end
  return best, costs
end

--- The starts that are about as good as the best, in that order.
---@param costs table<integer, number> by start
---@param least number
---@return integer[]
local function tied(costs, least)
  local starts = {}
  for start, cost in pairs(costs) do
    starts[#starts + 1] = cost <= math.max(least * TIE, TIE_FLOOR) and start or nil
  end
  return stats.sorted(starts, function(start)
    return costs[start]
  end)
end

---@param distance fun(a: integer, b: integer): number
---@param frame integer
---@param from integer
---@param to integer
---@return number
local function farthest_from(distance, frame, from, to)
  local farthest = 0
  for other = from, to do
    farthest = math.max(farthest, distance(frame, other))
  end
  return farthest
end

--- The last frame before the figure leaves its first pose, and the first in which it has come to its last.
---@param distance fun(a: integer, b: integer): number
---@param count integer
---@return integer first
---@return integer last
local function moving_span(distance, count)
  local first, last, still = 0, count - 1, AT_REST * farthest_from(distance, 0, 0, count - 1)
  while first < last and distance(0, first + 1) <= still do
    first = first + 1
  end
  while last > first and distance(count - 1, last - 1) <= still do
    last = last - 1
  end
  return first, last
end

--- Whether a period is only one step of a stride. The steps differ a little, if only in the shade of a leg, so frames
--- match those two periods on better than those one period on. Noise favours neither. Only slow moments are
--- compared.
---@param distance fun(a: integer, b: integer): number
---@param count integer
---@param period integer
---@return boolean
local function is_half(distance, count, period)
  local frames, first, last = {}, moving_span(distance, count)
  -- A period may fall between two frames, so this measures how far off the way from one to the next a pose lies.
  local function detour(frame, lag)
    local at, least = frame + lag, math.huge
    for other = at - 1, at + 1, 2 do
      least = math.min(least, distance(frame, at) + distance(frame, other) - distance(at, other))
    end
    return least
  end
  local function speed(frame)
    return distance(frame - 1, frame + 1) / 2
  end
  for frame = first + 1, last - 2 * period - 1 do
    table.insert(frames, frame)
  end
  local slow = table.move(stats.sorted(frames, speed), 1, (#frames + 1) // 2, 1, {})
  if #slow < 2 or period < 3 then
    return false
  end
  local function mismatch(lag)
    return stats.median(slow, function(frame)
      return detour(frame, lag)
    end)
  end
  return mismatch(period) > 1.8 * mismatch(2 * period) + 0.03 * typical_step(distance, first, last, 0.5)
end

--- How badly the frames round a loop's start match those a period on, over how far the pose travels.
---@param distance fun(a: integer, b: integer): number
---@param count integer
---@param start integer
---@param period integer
---@return number
local function mismatch_around(distance, count, start, period)
  local lagged = {}
  for frame = math.max(start - period // 2, 0), math.min(start + period // 2, count - 1 - period) do
    table.insert(lagged, distance(frame, frame + period))
  end
  return stats.median(lagged) / farthest_from(distance, start, start, start + period - 1)
end

--- The shortest cycle that closes about as well as any, or nil if none does.
---@param distance fun(a: integer, b: integer): number
---@param count integer
---@return gmm.Loop?
---@return integer[]? starts those that would do as well
local function shortest_cycle(distance, count)
  local best, costs = candidates(distance, count)
  local least, good, closest = 0.5, {}, math.huge
  for _, candidate in pairs(best) do
    least = math.min(least, candidate.cost)
  end
  for period = 2, least < 0.5 and count or 0 do
    local this, longer = best[period], best[period + 1]
    if this and this.cost <= least * 1.5 + 0.06 and not (longer and longer.cost < this.cost) then
      good[#good + 1] = { period = period, around = mismatch_around(distance, count, this.start, period) }
      closest = math.min(closest, good[#good].around)
    end
  end
  -- At the end of a swing, the way back passes for the way there; but only for a few frames.
  local chosen = stats.least(good, function(it)
    return it.around <= 2 * closest + 0.2 and it.period or math.huge
  end)
  if not chosen then
    return nil
  end
  local period = chosen.period
  if is_half(distance, count, period) then
    period = stats.least({ 2 * period, 2 * period - 1, 2 * period + 1 }, function(stride)
      return best[stride] and best[stride].cost or math.huge
    end)
    period = best[period] and period or chosen.period
  end
  local start, stop = best[period].start, best[period].start + period
  local seam = distance(start, stop) / typical_step(distance, start, stop, 0.5)
  return { start = start, period = period, seam = seam }, tied(costs[chosen.period], best[chosen.period].cost)
end

--- How far apart the figure's places are in two frames, or nil if it keeps to one place.
---@param frames gmm.Image[]
---@return (fun(a: integer, b: integer): number)?
local function strays(frames)
  local centres, xs, ys, farthest = {}, {}, {}, 0
  for i, frame in ipairs(frames) do
    centres[i] = figure.measure(frame)
    step.start(centres[i])
  end
  local function distance(a, b)
    return math.sqrt((xs[a] - xs[b]) ^ 2 + (ys[a] - ys[b]) ^ 2)
  end
  for i, measure in ipairs(centres) do
    local centre = figure.read_measure(measure)
    xs[i - 1], ys[i - 1] = centre.x, centre.y
    farthest = math.max(farthest, distance(0, i - 1))
  end
  return farthest >= LEAST_STRAY and distance or nil
end

---@class gmm.Motion
---@field pose fun(a: integer, b: integer): number
---@field place? fun(a: integer, b: integer): number
---@field first integer where it starts
---@field last integer and ends

---@param frames gmm.Image[]
---@return gmm.Motion
local function motion_in(frames)
  local pose, place = distances(frames), strays(frames)
  local noise = math.min(RIGID, 3 * typical_step(pose, 0, #frames - 1, 0.8))
  if place and farthest_from(pose, 0, 0, #frames - 1) < noise then
    pose = place
  end
  local first, last = moving_span(pose, #frames)
  if place then
    local leaves, arrives = moving_span(place, #frames)
    first, last = math.min(first, leaves), first < last and math.max(last, arrives) or arrives
  end
  if first >= last then
    first, last = 0, #frames - 1
  end
  return { pose = pose, place = place, first = first, last = last }
end

--- All of the motion as one loop, if it ends as it began or one step before that.
---@param motion gmm.Motion
---@return gmm.Loop?
local function round_trip(motion)
  local first, last, jump = motion.first, motion.last, 0
  for _, distance in ipairs({ motion.pose, motion.place }) do
    local gap, way = distance(first, last), farthest_from(distance, first, first, last)
    if gap > 0.75 * way and way > 0 and last - first > 4 then
      return nil
    end
    jump = math.max(jump, gap / typical_step(distance, first, last, 0.8))
  end
  if jump > 1.3 or last - first < 2 then
    return nil
  end
  local repeats = jump < 0.2
  return {
    start = first,
    period = last - first + (repeats and 0 or 1),
    seam = repeats and jump or math.max(jump - 1, 0),
  }
end

---@param loop? gmm.Loop
---@param distance fun(a: integer, b: integer): number
---@param count integer
---@return string?
local function doubt_about(loop, distance, count)
  if not loop then
    return "found no loop, so the frames span the whole clip; for an action that is played once, give once"
  elseif loop.seam > PLAIN_SEAM then
    return ("its best loop, of %d frames, jumps where it closes"):format(loop.period)
  end
  local reach = farthest_from(distance, loop.start, loop.start, loop.start + loop.period - 1)
  if reach < 0.4 * farthest_from(distance, loop.start, 0, count - 1) then
    return ("its loop of %d frames leaves out the largest moves"):format(loop.period)
  end
end

--- The cycle of the poses or, for a figure that keeps its shape and only bobs or sways, of its place. An action that
--- is shown once has no shorter cycle than itself, though its recovery may look like its wind-up.
---@param frames gmm.Image[]
---@return gmm.Loop?
---@return string? doubt
---@return integer[] starts where a slightly different matte or search might have begun it
function cycle.find(frames)
  local motion = motion_in(frames)
  local distance, loop, starts = motion.pose, shortest_cycle(motion.pose, #frames)
  local place = motion.place
  if (not loop or loop.seam > PLAIN_SEAM) and place then
    local round, its_starts = shortest_cycle(place, #frames)
    if round and round.seam < 1 then
      loop, distance, starts = round, place, its_starts
    end
  end
  if not loop or motion.last - motion.first < 1.4 * loop.period then
    loop = round_trip(motion) or loop and loop.seam < 1 and loop or nil
  end
  return loop, doubt_about(loop, distance, #frames), starts or { 0 }
end

--- The frames of an action, without the rests before and after it.
---@param frames gmm.Image[]
---@return integer first
---@return integer last
function cycle.action(frames)
  local motion = motion_in(frames)
  return motion.first, motion.last
end

return cycle
