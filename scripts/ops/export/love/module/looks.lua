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
---@field turns table its own and its other turns' looks by number from 0, and their `count`
---@field dx number the way that it faces, or zeros if it has no turns
---@field dy number

--- In quarters from +y, which is the way that turns go.
local FRONTS = { ["+y"] = 0, ["-x"] = 1, ["-y"] = 2, ["+x"] = 3 }

---@param name string
---@param animation table
---@return GmmLove.Look
local function look_of(name, animation)
  local stem, turn = name:match("^(.*)#(%d+)$")
  local look = { name = name, stem = stem or name, turn = tonumber(turn) or 0, seconds = 0, events = {} }
  look.frames, look.durations, look.loop = animation.frames, animation.durations, animation.loop
  look.turns, look.dx, look.dy = { [0] = look, count = 1 }, 0, 0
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

--- By each name that may be played, its `turns`. A whole name, such as "hero/walk#2", is a look, so it also has a way.
--- A model that only has actions stands for "idle", or else its first.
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
    named[name] = look
    if not all[look.stem] then
      named[look.stem] = named[look.stem] or { turns = { count = 0 } }
      local turns = named[look.stem].turns
      look.turns, turns[look.turn], turns.count = turns, look, math.max(turns.count, look.turn + 1)
    end
  end
  for _, look in pairs(all) do
    if look.turns.count > 1 then
      local angle = 2 * math.pi * (look.turn / look.turns.count + (FRONTS[atlas.frames[look.frames[1]].front] or 0) / 4)
      look.dx, look.dy = -math.sin(angle), math.cos(angle)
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
