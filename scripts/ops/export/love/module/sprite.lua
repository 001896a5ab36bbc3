--- A sprite plays an animation, or shows a still, toward some direction. In a world it also has a place.

local check = require("ops.export.love.module.check")

local HAIR = 1e-7 -- of a second: durations are rounded, and a frame must start on time

---@class GmmLove.Sprite
---@field frame string the name of the frame that shows
---@field done boolean whether an animation that does not loop has ended
---@field speed number
---@field on_event? fun(name: string, sprite: GmmLove.Sprite)
---@field x number
---@field y number
---@field z number
---@field lit? boolean whether its own lights shine
---@field casts? boolean
---@field walker? boolean it does not shade itself
---@field atlas GmmLove.Atlas
---@field turns table
---@field look GmmLove.Look
---@field index integer
---@field elapsed number seconds into that frame
---@field fresh boolean the frame's events are yet to be told
---@field dx number the way that it was told to face; until then it is unturned
---@field dy number
---@field world? GmmLove.World
---@field slot integer its place in the world's list
---@field number integer it sets how its lights flicker
---@field bias number
---@field surface integer
local Sprite = { noun = "a sprite" }
Sprite.__index = Sprite

---@param self GmmLove.Sprite
local function choose_look(self)
  local turns, best, chosen = self.turns, -math.huge, self.look
  for turn = 0, turns.count - 1 do
    local look = turns[turn]
    -- Between two turns, the one that it has wins, so that it does not flutter.
    local along = look and self.dx * look.dx + self.dy * look.dy + (look == self.look and 1e-6 or 0)
    if look and along > best then
      chosen, best = look, along
    end
  end
  self.look, self.index = chosen, math.min(self.index, #chosen.frames)
  self.frame = self.look.frames[self.index]
end

---@param atlas GmmLove.Atlas
---@param name string
---@return GmmLove.Sprite
function Sprite.new(atlas, name)
  local self = setmetatable({ atlas = atlas, speed = 1, dx = 0, dy = 0, x = 0, y = 0, z = 0 }, Sprite)
  return self:play(name)
end

--- Fails with the names that a game would use: not those of turns, and for a model only its actions.
---@param looks table<string, table>
---@param model? string with its slash
---@param name any
---@return any
local function refuse(looks, model, name)
  local offered, whole = {}, tostring(name):find("#")
  model = model and not name:find("/") and model or ""
  for other in pairs(looks) do
    if other:sub(1, #model) == model and (whole or not other:find("#")) then
      offered[other:sub(#model + 1)] = true
    end
  end
  return check.member(offered, name, model == "" and "sprite or animation" or "sprite or action")
end

--- Starts an animation, unless it is playing. An action of the same model needs no more than its own name.
---@param name string
---@param again? boolean start it even so
---@return GmmLove.Sprite self
function Sprite:play(name, again)
  check.self(self, Sprite)
  local looks, model = self.atlas.looks, self.look and type(name) == "string" and self.look.stem:match("^.*/")
  local found = model and looks[model .. name] or looks[name] or refuse(looks, model, name)
  if found.turns ~= self.turns or again then
    self.turns, self.index, self.elapsed, self.fresh, self.done = found.turns, 1, 0, true, false
  end
  if found.dx and found.turns.count > 1 then
    self.dx, self.dy = found.dx, found.dy
  end
  choose_look(self)
  return self
end

--- Takes the turn that is nearest to a direction on the ground, and keeps its place in the animation.
---@param dx number
---@param dy number
---@return GmmLove.Sprite self
function Sprite:face(dx, dy)
  check.self(self, Sprite)
  local length = math.sqrt(check.number(dx, "dx") * dx + check.number(dy, "dy") * dy)
  if length > 0 then
    self.dx, self.dy = dx / length, dy / length
    choose_look(self)
  end
  return self
end

---@param x number
---@param y number
---@param z? number by default it keeps its own
---@return GmmLove.Sprite self
function Sprite:move(x, y, z)
  check.self(self, Sprite)
  self.x, self.y, self.z = check.number(x, "x"), check.number(y, "y"), check.number(z or self.z, "z")
  return self
end

--- Goes to a time from the animation's start, and tells no events.
---@param seconds number
---@return GmmLove.Sprite self
function Sprite:seek(seconds)
  check.self(self, Sprite)
  local look, index = self.look, 1
  seconds = check.number(seconds, "seconds", 0) + HAIR
  self.done = not look.loop and seconds >= look.seconds
  seconds = look.loop and seconds >= look.seconds and seconds % look.seconds or seconds
  while look.frames[index + 1] and seconds >= look.durations[index] do
    seconds, index = seconds - look.durations[index], index + 1
  end
  self.index, self.frame, self.elapsed, self.fresh = index, look.frames[index], seconds - HAIR, false
  return self
end

--- Plays on, and tells on_event of the events of each frame that starts.
---@param dt number seconds
function Sprite:update(dt)
  check.self(self, Sprite)
  local passed, pass = check.number(dt, "dt", 0) * check.number(self.speed, "a sprite's speed", 0), self.look.seconds
  self.elapsed = self.elapsed + (passed > 2 * pass and pass + passed % pass or passed) -- a long stall is one pass
  while not self.done do
    local look = self.look -- on_event may change it
    if self.fresh then
      self.fresh = false
      for _, event in ipairs(self.on_event and look.events[self.index] or {}) do
        self.on_event(event, self)
      end
      if self.fresh then -- it started an animation, whose own events wait, or one could start itself for ever
        return
      end
    elseif self.elapsed + HAIR < look.durations[self.index] then
      return
    elseif look.loop or look.frames[self.index + 1] then
      self.elapsed, self.index = self.elapsed - look.durations[self.index], self.index % #look.frames + 1
      self.frame, self.fresh = look.frames[self.index], true
    else
      self.done = true
    end
  end
end

--- Draws its frame unlit, as Atlas:draw does.
---@param ... number
function Sprite:draw(...)
  check.self(self, Sprite)
  self.atlas:draw(self.frame, ...)
end

return Sprite
