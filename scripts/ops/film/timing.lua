--- Frames that last for different times. Durations are in milliseconds.

---@class gmm.timing
local timing = {}

local SHORTEST_BEAT, SHORTEST, LONGEST = 1000 / 60, 1, 1e6

--- Files round their times, WebM's to milliseconds, which hides a rate such as 24 or 30000/1001.
---@param steps integer
---@param seconds number
---@return number
local function usual_rate(steps, seconds)
  local measured = steps / seconds
  for _, slack in ipairs({ 2e-6, 1e-3 }) do
    for _, rate in ipairs({ (measured + 0.5) // 1, (measured * 1.001 + 0.5) // 1 / 1.001 }) do
      if math.abs(steps / rate - seconds) <= slack then
        return rate
      end
    end
  end
  return measured
end

--- A clip's rate. It varies if a frame starts over a quarter of a frame off the beat, or the last is held.
---@param times number[] the second at which each frame starts, and that at which the last ends
---@return number fps
---@return number[]? durations if it varies
function timing.rate(times)
  local count = #times - 1
  local span, last = times[count] - times[1], times[count + 1] - times[count]
  if span <= 0 then
    return 10
  end
  local beat = span / (count - 1)
  local varies, durations, total = last > 1.5 * beat, {}, 0
  for i = 1, count do
    local seconds = i < count and times[i + 1] - times[i] or last > 0 and last or beat
    varies = varies or math.abs(times[i] - times[1] - (i - 1) * beat) > beat / 4
    durations[i] = math.max(SHORTEST, math.min((seconds * 1e6 + 0.5) // 1 / 1000, LONGEST))
    total = total + durations[i]
  end
  return varies and 1000 * count / total or usual_rate(count - 1, span), varies and durations or nil
end

---@param durations number[]
---@return number
local function sum(durations)
  local total = 0
  for _, duration in ipairs(durations) do
    total = total + duration
  end
  return total
end

--- Which frame, from 1, shows in each of so many even steps.
---@param durations number[]
---@param count integer
---@param phase? number how far into its step each is looked at; just after the start
---@return integer[]
function timing.spread(durations, count, phase)
  local step, frames, frame, ends = sum(durations) / count, {}, 1, durations[1]
  for i = 1, count do
    while frame < #durations and ends <= (i - 1 + (phase or 1e-4)) * step do
      frame = frame + 1
      ends = ends + durations[frame]
    end
    frames[i] = frame
  end
  return frames
end

--- How many beats the frames fill, if nearly all last a whole number of them.
---@param durations number[]
---@param beat number
---@return integer?
local function whole_beats(durations, beat)
  local count, misfits = 0, 0
  for _, duration in ipairs(durations) do
    local beats = math.max(math.floor(duration / beat + 0.5), 1)
    count, misfits = count + beats, misfits + (math.abs(duration / beat - beats) > 0.15 and 1 or 0)
  end
  return misfits <= #durations // 50 and count or nil
end

--- The same film at a steady rate, with frames repeated. The beat is the longest that divides the durations, or else a
--- sixtieth of a second.
---@generic T
---@param frames T[]
---@param durations number[]
---@return T[]
---@return number fps
function timing.even(frames, durations)
  local sorted, total = table.move(durations, 1, #durations, 1, {}), sum(durations)
  table.sort(sorted)
  local usual, count = sorted[(#sorted + 1) // 2], nil
  for parts = 1, math.max(usual // (0.9 * SHORTEST_BEAT), 1) do
    count = count or whole_beats(durations, usual / parts)
  end
  count = math.max(count or math.floor(total / math.min(usual, SHORTEST_BEAT) + 0.5), math.ceil(total / 1e5))
  local shown = timing.spread(durations, count, 0.5)
  for i, frame in ipairs(shown) do
    shown[i] = frames[frame]
  end
  return shown, math.min(1000 * count / total, 1000)
end

return timing
