--- An atlas's sprites and animations, grouped as a sprite node chooses them: by model, action and turn.

local TURNS = require("ops.scene.looks").TURNS
local common = require("ops.export.common")

--- Internal: where a sprite or an animation is among the models.
---@class gmm.godot.Choice
---@field model string
---@field action string
---@field turn integer
---@field turns integer
---@field front number the way that it faces in turn 0, as a part of a whole turn from +y

---@class gmm.godot.models
local models = {}

--- Names have the form MODEL/ACTION#TURN, of which only the model is sure to be there.
---@param name string
---@param meta table<string, any> its first frame's
---@return gmm.godot.Choice
function models.choice(name, meta)
  local turns = meta.turns or 1
  local before, turn, after = name:match("^(.*)#(%d+)(.*)$")
  turn = turns > 1 and math.tointeger(tonumber(turn)) or nil
  local stem, action = turn and turn < turns and before .. after or name, meta.action and "/" .. meta.action
  local acts = action and stem:sub(-#action) == action
  return {
    model = acts and stem:sub(1, -#action - 1) or stem,
    action = acts and meta.action or "",
    turn = stem ~= name and turn or 0,
    turns = stem ~= name and turns or 1,
    front = (TURNS[meta.front] or 0) / 4,
  }
end

--- A turn that was filtered out shows as the nearest that was not.
---@param turns table<integer, integer[]> from 1
---@param count integer
---@return integer[][]
local function filled(turns, count)
  local all = {}
  for turn = 0, count - 1 do
    for away = 0, count // 2 do
      all[turn + 1] = turns[(turn + away) % count + 1] or turns[(turn - away) % count + 1]
      if all[turn + 1] then
        break
      end
    end
  end
  return all
end

---@param animation gmm.Animation
---@return table<string, any>
local function timing_of(animation)
  local ends, events = {}, {}
  for i, duration in ipairs(common.durations(animation)) do
    ends[i] = (ends[i - 1] or 0) + duration / 1000
  end
  for name, frames in pairs(animation.events or {}) do
    for _, frame in ipairs(frames) do
      events[tostring(frame)] = events[tostring(frame)] or {}
      table.insert(events[tostring(frame)], name)
    end
  end
  return { ends = ends, events = events, loop = animation.loop, turns = {} }
end

--- By model: its options, each as "SLOT/OPTION".
---@param layout gmm.Layout
---@return table<string, table<string, boolean>>
local function wardrobes_of(layout)
  local wardrobes = {}
  for _, frame in ipairs(layout.frames) do
    local meta = frame.meta
    if meta.gear and meta.model then
      wardrobes[meta.model] = wardrobes[meta.model] or {}
      wardrobes[meta.model][meta.gear] = true
    end
  end
  return wardrobes
end

--- By model and action: the frames of each turn, the second at which each frame ends, events by frame, `loop`,
--- `front` and `wardrobe`.
---@param layout gmm.Layout
---@param numbers table<string, integer> of the frames, by name
---@param singled table<string, any> frames of animations that are also wanted as stills
---@return table<string, table<string, table>>
---@return table<string, boolean> placed the models that one places, which cliffs and borders are not
function models.of(layout, numbers, singled)
  local all, placed, counts, looks, wardrobes = {}, {}, {}, {}, wardrobes_of(layout)
  for _, frame in ipairs(common.stills(layout)) do
    looks[frame.name] = { frames = { frame.name }, fps = 1, loop = true }
  end
  for name in pairs(singled) do
    looks[name] = layout.by_name[name] and { frames = { name }, fps = 1, loop = true }
  end
  for name, animation in pairs(layout.animations) do
    looks[name] = animation
  end
  for name, animation in pairs(looks) do
    local meta = layout.by_name[animation.frames[1]].meta
    if not meta.gear then
      local choice, frames = models.choice(name, meta), {}
      for i, frame in ipairs(animation.frames) do
        frames[i] = numbers[frame]
      end
      all[choice.model] = all[choice.model] or {}
      local look = all[choice.model][choice.action]
      if not look then
        look = timing_of(animation)
        look.front, look.wardrobe = choice.front, wardrobes[meta.model]
        all[choice.model][choice.action], counts[#counts + 1] = look, { look, choice.turns }
      end
      look.turns[choice.turn + 1], placed[choice.model] = frames, not (meta.cliff or meta.upper) or nil
    end
  end
  for _, entry in ipairs(counts) do
    entry[1].turns = filled(entry[1].turns, entry[2])
  end
  return all, placed
end

return models
