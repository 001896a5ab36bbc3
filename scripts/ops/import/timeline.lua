--- Tags over a row of frames, as Aseprite's files and its JSON both have them.

---@class gmm.Tag
---@field from integer from 0
---@field to integer
---@field reverse? boolean
---@field pingpong? boolean
---@field repeats integer passes, each way counting as one; 0 for no end

local MOST_PASSES = 64

--- Adds a tag's animation, with its direction and repeats spelled out as frames.
---@param set gmm.Set
---@param name string
---@param tag gmm.Tag
---@param names string[] of all the frames
---@param durations number[]
return function(set, name, tag, names, durations)
  local first, last = math.min(tag.from + 1, #names), math.min(tag.to + 1, #names)
  local frames, times, at, ahead = {}, {}, tag.reverse and last or first, tag.reverse and -1 or 1
  local span, loop = math.max(last - first, 0), tag.repeats == 0 or tag.repeats > MOST_PASSES
  local count = (loop and 1 or tag.repeats) * (span + 1)
  if tag.pingpong and span > 0 then
    count = loop and 2 * span or tag.repeats * span + 1
  end
  for i = 1, count do
    frames[i], times[i] = names[at], durations[at]
    if at + ahead >= first and at + ahead <= last then
      at = at + ahead
    elseif tag.pingpong and span > 0 then
      at, ahead = at - ahead, -ahead
    else
      at = at - ahead * span
    end
  end
  -- Aseprite lets tags share a name.
  local free, number = name, 1
  while set.animations[free] do
    number = number + 1
    free = ("%s (%d)"):format(name, number)
  end
  set:animate(free, frames, { durations = times, loop = loop })
end
