--- From the names that a scene uses to the sprites and animations of a baked set.

local check = require("engine.check")
local step = require("native.step")
local text = require("native.text")

--- Internal: a sprite, or the frames of an animation.
---@class gmm.Look
---@field name string
---@field frames string[]
---@field fps number
---@field meta table<string, any> the first frame's

--- Internal.
---@class gmm.Looks
---@field set gmm.Set
---@field used table<string, gmm.Look> by the name in the set
---@field stems table<string, string> each name without turn or action, and the name it stands for
---@field found table<string, table<integer, gmm.Look>> by the name asked for, and the whole turn
---@field matching table<string, string[]> the stems that each glob has stood for
local Looks = {
  --- The way that a model faces in each turn, if its front is +y.
  TURNS = { ["+y"] = 0, ["-x"] = 1, ["-y"] = 2, ["+x"] = 3 },
}
Looks.__index = Looks

---@param set gmm.Set
---@return gmm.Looks
function Looks.new(set)
  local stems = {}
  for _, name in ipairs(set.names) do
    local stem = name:match("^[^#]*")
    stems[stem] = not name:find("%.shadow$") and stem or nil
  end
  for name, animation in pairs(set.animations) do
    local action = name:match("^[^#]*")
    local model = action:match("^(.*)/") or action
    for _, frame in ipairs(animation.frames) do
      stems[frame] = nil
    end
    if not name:find("%.shadow$") then
      stems[action] = action
      stems[model] = action == model .. "/idle" and action or stems[model] or action
    end
  end
  return setmetatable({ set = set, used = {}, stems = stems, found = {}, matching = {} }, Looks)
end

---@param self gmm.Looks
---@param name string exactly as in the set
---@return gmm.Look?
local function named(self, name)
  local animation = self.set.animations[name]
  if animation or self.set:has(name) then
    local frames = animation and animation.frames or { name }
    local image, meta = self.set:get(frames[1])
    step.start(image) -- it bakes while the rest of the scene is placed
    return { name = name, frames = frames, fps = animation and animation.fps or 0, meta = meta }
  end
end

--- The look of exactly that name, which is in the set.
---@param name string
---@return gmm.Look
function Looks:exact(name)
  self.used[name] = self.used[name] or named(self, name)
  return self.used[name]
end

--- A model with one turn looks the same in all. One that only has actions stands for "idle", or its first.
---@param name string
---@param turn number in quarters. A fraction takes the nearest turn that was baked; a whole one must have been
---@return gmm.Look
function Looks:find(name, turn)
  local found, whole = self.found[name], math.type(turn) == "integer"
  if whole and found and found[turn] then
    return found[turn]
  end
  local full = self.stems[check.type(name, "a sprite's name", "string")] or name
  local unturned = self.used[full .. "#0"] or named(self, full .. "#0")
  if unturned then
    local turns = unturned.meta.turns
    if whole and turn * turns % 4 ~= 0 then
      check.fail('"%s" is baked in %d turns, and none of them is %d degrees', name, turns, 90 * turn)
    end
    full = full .. "#" .. math.floor(turn * turns / 4 + 0.5) % turns
  end
  self.used[full] = self.used[full] or named(self, full) or check.unknown("sprite", name, check.keys(self.stems))
  if whole then
    self.found[name] = found or {}
    self.found[name][turn] = self.used[full]
  end
  return self.used[full]
end

--- The turn in which a model's front faces a way.
---@param name string
---@param way number in quarters from +y, as for `find`
---@return gmm.Look
function Looks:facing(name, way)
  local full = self.stems[check.type(name, "a sprite's name", "string")] or name
  local unturned = self.used[full .. "#0"] or named(self, full .. "#0")
  return self:find(name, (way - (unturned and Looks.TURNS[unturned.meta.front] or 0)) % 4)
end

---@param self gmm.Looks
---@param glob string
---@return string[]
local function stems_matching(self, glob)
  local found = self.matching[glob]
  if not found then
    found = {}
    for stem in pairs(self.stems) do
      found[#found + 1] = text.matches(glob, stem) and stem or nil
    end
    self.matching[glob] = found
  end
  return found
end

--- The names that a name, a glob or a list of them stands for.
---@param names any
---@return string[]
function Looks:choices(names)
  local choices = {}
  local list = type(names) == "table" and names or { check.type(names, "a sprite's name", "string") }
  for _, name in ipairs(check.list(list, "the sprites", 1)) do
    local before = #choices
    if check.type(name, "a sprite's name", "string"):find("[*?{]") then
      local found = stems_matching(self, name)
      table.move(found, 1, #found, before + 1, choices)
    end
    choices[before + 1] = choices[before + 1] or name
  end
  return choices
end

---@param look gmm.Look
---@param seconds number
---@return string sprite
function Looks.frame(look, seconds)
  return look.frames[math.floor(seconds * look.fps) % #look.frames + 1]
end

return Looks
