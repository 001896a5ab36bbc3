--- From the names that a game uses to what can be shown: an animation or a still, in each of its turns.

---@class GmmLove.Look
---@field name string
---@field frames string[]
---@field durations number[]
---@field loop boolean
---@field seconds number of one pass
---@field events table<integer, string[]> by frame
---@field stem string its name without the turn
---@field turn integer

---@param name string
---@param animation table
---@return GmmLove.Look
local function look_of(name, animation)
  local stem, turn = name:match("^(.*)#(%d+)$")
  local look = { name = name, stem = stem or name, turn = tonumber(turn) or 0, seconds = 0, events = {} }
  look.frames, look.durations, look.loop = animation.frames, animation.durations, animation.loop
  for _, duration in ipairs(look.durations) do
    look.seconds = look.seconds + duration
  end
  for event, frames in pairs(animation.events or {}) do
    for _, frame in ipairs(frames) do
      look.events[frame] = look.events[frame] or {}
      table.insert(look.events[frame], event)
      table.sort(look.events[frame])
    end
  end
  return look
end

--- By each name that may be played, its looks by turn from 0, and their `count`. A whole name, such as "hero/walk#2",
--- has just that one. A model that only has actions stands for "idle", or else its first.
---@param atlas GmmLove.Atlas
---@return table<string, table>
return function(atlas)
  local all, named = {}, {}
  for name in pairs(atlas.frames) do
    all[name] = look_of(name, { frames = { name }, durations = { math.huge }, loop = true })
  end
  for name, animation in pairs(atlas.animations) do
    all[name] = look_of(name, animation)
  end
  for name, look in pairs(all) do
    named[name] = { [0] = look, count = 1 }
  end
  for _, look in pairs(all) do
    if not all[look.stem] then
      local turns = named[look.stem] or { count = 0 }
      named[look.stem], turns[look.turn], turns.count = turns, look, math.max(turns.count, look.turn + 1)
    end
  end
  local usual = {}
  for name in pairs(atlas.animations) do
    local stem = all[name].stem
    local model = stem:match("^(.*)/")
    if model and not named[model] then
      usual[model] = named[model .. "/idle"] and model .. "/idle"
        or usual[model] and usual[model] < stem and usual[model]
        or stem
    end
  end
  for model, stem in pairs(usual) do
    named[model] = named[stem]
  end
  return named
end
