--- What an animation says of each of its frames, and of the ground that it covers.

local check = require("engine.check")

---@class gmm.set.playback
local playback = {}

--- Holds durations, moves and events to the number of frames. Each event becomes a list, and moves give the travel.
---@param animation gmm.AnimateOptions|gmm.Action
---@param count integer
function playback.check(animation, count)
  for _, field in ipairs({ "durations", "moves" }) do
    if animation[field] then
      check.list(animation[field], field, count, count)
    end
  end
  for name, frames in pairs(animation.events or {}) do
    frames = type(frames) == "table" and frames or { frames }
    for _, frame in ipairs(frames) do
      check.integer(frame, ('the frame of the event "%s"'):format(name), 0, count - 1)
    end
    animation.events[name] = frames
  end
  if animation.moves and not animation.travel then
    local x, y = 0, 0
    for _, move in ipairs(animation.moves) do
      x, y = x + move[1], y + move[2]
    end
    animation.travel = { x, y }
  end
end

return playback
