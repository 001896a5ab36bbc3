--- An action's timing: the moment that each frame shows, for how long, its events, and the ground that it covers.

local ACTION = require("ops.iso.options").action
local check = require("engine.check")
local playback = require("engine.set.playback")
local vector = require("ops.iso.vector")

---@class gmm.iso.timing
local timing = {}

--- A checked action, with its number of frames.
---@param given any
---@param name string
---@return gmm.Action
function timing.read(given, name)
  local action = type(given) == "table" and ACTION:read(given) or {}
  local listed = action.phases or action.durations
  action.frames = action.frames or listed and #listed or check.fail("an action is given as %s = { frames = N }", name)
  if action.phases then
    check.list(action.phases, "phases", action.frames, action.frames)
  end
  playback.check(action, action.frames)
  return action
end

--- Which picture of a model one frame is.
---@param name? string the action's
---@param action? gmm.Action none for a still
---@param frame integer from 0
---@return gmm.Picture
function timing.picture(name, action, frame)
  local phase = action and action.phases and action.phases[frame + 1]
  return { action = name, frame = frame, frames = action and action.frames or 1, phase = phase }
end

--- Key poses are unevenly spaced, so each has its own share of the travel.
---@param action gmm.Action
---@return number[][]?
local function moves_of(action)
  local phases, travel = action.phases, action.travel
  if action.moves or not (phases and travel) then
    return action.moves
  end
  local moves = {}
  for i, phase in ipairs(phases) do
    local share = (phases[i + 1] or action.loop == false and 1 or 1 + phases[1]) - phase
    moves[i] = { travel[1] * share, travel[2] * share }
  end
  return moves
end

--- How an action plays in one facing, for `Set:animate`.
---@param action gmm.Action
---@param fps? number the model's
---@param degrees number
---@return gmm.AnimateOptions
function timing.playback(action, fps, degrees)
  local turn = vector.transform({ rotate = degrees })
  local function turned(way)
    local to = vector.apply(turn, { way[1], way[2], 0 })
    return { to[1], to[2] }
  end
  local moves = {}
  for i, move in ipairs(moves_of(action) or {}) do
    moves[i] = turned(move)
  end
  return {
    fps = not action.durations and (action.fps or fps) or nil,
    loop = action.loop,
    durations = action.durations,
    events = action.events,
    travel = action.travel and turned(action.travel),
    moves = moves[1] and moves,
  }
end

return timing
