--- Sprite sets: images by name, in order, with metadata and animations. Whatever makes sprites returns one, and
--- whatever takes an image takes one too.

local ANIMATE = require("engine.set.options").animate
local check = require("engine.check")
local path = require("engine.path")
local overlay = require("engine.overlay")
local playback = require("engine.set.playback")
local step = require("native.step")
local tasks = require("engine.tasks")
local text = require("native.text")
local waiting = require("engine.waiting")

---@class gmm.Animation
---@field frames string[] sprite names
---@field fps number
---@field loop boolean
---@field durations? number[] milliseconds for each frame; fps is then their mean rate
---@field events? table<string, integer[]> the frames, from 0, on which each happens
---@field travel? number[] tiles along x and y in one pass
---@field moves? number[][] the travel from each frame to the next, if it is uneven
--- Internal:
---@field sound? gmm.Soundtrack that of the clip or shader that it came from

--- Internal.
---@class gmm.SetEntry
---@field image? gmm.Image
---@field meta? table<string, any>
---@field make? fun(): gmm.Image, table?
---@field origin string
---@field ahead? function[] each starts a task that make will need, and may need the results of those before it
---@field still? boolean make runs none of the project's code but its task

---@class gmm.Set: gmm.Bundle
---@field names string[] in the order they were added
---@field animations table<string, gmm.Animation>
---@field info table<string, any> what holds for the whole set, such as its camera
---@field entries table<string, gmm.SetEntry>
--- Internal:
---@field stages? integer the length of its entries' longest `ahead`
local Set = { __name = "a sprite set", loose = true, after = waiting.after }
Set.__index = Set
waiting.cover(Set)

---@class gmm.sprites
local sprites = { Set = Set }

local MAX_DEPTH = 16

--- An empty set.
---@return gmm.Set
function sprites.new()
  return setmetatable({ names = {}, entries = {}, animations = {}, info = {} }, Set)
end

local FILLED = { names = true, entries = true, animations = true, stages = true }
local Late = { __name = Set.__name, __metatable = Set }

function Late:__index(key)
  local make = FILLED[key] and rawget(self, "make")
  if make then
    local made = step.within(self.origin, make)
    for field in pairs(FILLED) do
      self[field] = made[field]
    end
    self.make = nil
  end
  return rawget(self, key) or Set[key]
end

--- Internal: a set whose very names take work to find, which is put off until they are wanted.
---@param info table<string, any>
---@param make fun(): gmm.Set
---@return gmm.Set
function sprites.later(info, make)
  return setmetatable({ info = info, make = make, origin = step.origin() }, Late)
end

--- Internal: false for a set from `later` that would have to be made to be listed.
---@param set gmm.Set
---@return boolean
function sprites.is_named(set)
  return rawget(set, "names") ~= nil
end

--- Whether the value is a sprite set.
---@param value any
---@return boolean
function sprites.is_set(value)
  return getmetatable(value) == Set
end

--- Internal: a sheet, a rig or a clip as the set that it stands for; anything else as it is.
---@param value any
---@return any
function sprites.cast(value)
  local meta = type(value) == "table" and getmetatable(value)
  return meta and meta.__sprites and meta.__sprites(value) or value
end

--- Internal: the value if it is a set, or the set that it holds, as an atlas does.
---@param value any
---@return gmm.Set?
function sprites.held_by(value)
  local set = type(value) == "table" and rawget(value, "set") or value
  return sprites.is_set(set) and set or nil
end

--- Adds a sprite. A function is called when the sprite is first needed, and returns the image and its metadata.
---@param name string
---@param image gmm.Image|fun(): gmm.Image, table?
---@param meta? table<string, any>
---@return gmm.Set self
function Set:add(name, image, meta)
  check.self(self, Set)
  meta = meta and check.type(meta, "a sprite's metadata", "table")
  local earlier = self.entries[check.name(name, "a sprite's name")]
  if earlier then
    check.fail('the name "%s" is used twice%s', name, earlier.origin == "" and "" or "; first at " .. earlier.origin)
  elseif type(image) == "function" then
    self.entries[name] = { make = image, meta = meta, origin = step.origin() }
  elseif waiting.is(image) then
    return self:add(name, function()
      return image --[[@as gmm.Image]]
    end)
  elseif step.is_image(image) then
    self.entries[name] = { image = image, meta = meta, origin = step.origin() }
  else
    check.fail('the sprite "%s" must be an image, not %s', name, check.kind(image))
  end
  self.names[#self.names + 1] = name
  return self
end

--- Internal: adds a sprite that is made from a task's result, by the library's code alone.
---@param set gmm.Set
---@param name string
---@param ahead function[] starts the task
---@param make fun(): gmm.Image, table?
function sprites.add_task(set, name, ahead, make)
  local entry = set:add(name, make).entries[name]
  entry.ahead, entry.still, set.stages = ahead, true, 1
end

--- Names an animation of sprites that are in the set.
---@param name string
---@param frames string[]|string sprites' names, or a glob that picks them in the set's order
---@param options? gmm.AnimateOptions
---@return gmm.Set self
function Set:animate(name, frames, options)
  check.self(self, Set)
  local animation = ANIMATE:read(options)
  if self.animations[check.name(name, "an animation's name")] then
    check.fail('the animation name "%s" is used twice', name)
  end
  if type(frames) == "string" then
    local matching = self:filter(frames).names
    frames = matching[1] and matching or check.fail('no sprite matches "%s"', frames)
  end
  for i = 1, #check.list(frames, "the frames", 1) do
    check.member(self.entries, frames[i], "sprite")
  end
  playback.check(animation, #frames)
  local total = 0
  for _, duration in ipairs(animation.durations or {}) do
    total = total + duration
  end
  animation.frames, animation.fps = frames, animation.fps or animation.durations and 1000 * #frames / total or 10
  self.animations[name] = animation
  return self
end

--- A sprite and its metadata.
---@param name string
---@return gmm.Image image
---@return table<string, any> meta
function Set:get(name)
  check.self(self, Set)
  local entry = check.member(self.entries, name, "sprite")
  if not entry.image then
    local image, meta = step.within(entry.origin, entry.make)
    meta = meta and check.type(meta, "a sprite's metadata", "table")
    entry.image, entry.meta, entry.make = waiting.need(image), meta or entry.meta, nil
  end
  return entry.image, entry.meta or {}
end

--- Whether it holds a sprite of that name.
---@param name string
---@return boolean
function Set:has(name)
  check.self(self, Set)
  return self.entries[name] ~= nil
end

---@param set gmm.Set
local function start_tasks(set)
  for stage = 1, set.stages or 0 do
    for _, name in ipairs(set.names) do
      local entry = set.entries[name]
      local start = entry.make and entry.ahead and entry.ahead[stage]
      if start then
        tasks.hold_still(entry.still)
        start()
      end
    end
  end
end

local UNTIL_DONE = setmetatable({}, {
  __close = function()
    tasks.hold_still(false)
  end,
})

--- Internal: starts the models and steps of all the sprites. An error is left for whoever gets that sprite.
function Set:prepare()
  local _ <close> = UNTIL_DONE
  pcall(start_tasks, self)
end

--- Sets every sprite going, so that they are made side by side. Call it before reading them one by one.
---@return gmm.Set self
function Set:start()
  check.self(self, Set)
  local _ <close> = UNTIL_DONE
  pcall(start_tasks, self)
  for _, name in ipairs(self.names) do
    local entry = self.entries[name]
    tasks.hold_still(entry.still or not entry.make)
    step.start((self:get(name)))
  end
  return self
end

--- Copies sprites into another set, with the animations that stay whole.
---@param from gmm.Set
---@param to gmm.Set
---@param prefix string
---@param keep? fun(name: string): boolean
---@param change? fun(image: gmm.Image, name: string, meta: table): gmm.Image, table?
---@return gmm.Set to
local function pour(from, to, prefix, keep, change)
  local renamed = {}
  for _, name in ipairs(from.names) do
    if not keep or keep(name) then
      renamed[name] = prefix .. name
      step.within(change and "" or from.entries[name].origin, to.add, to, renamed[name], function()
        local image, meta = from:get(name)
        if not change then
          return image, meta
        end
        local changed, changed_meta = change(image, name, meta)
        return changed or image, changed_meta or meta
      end)
      local source = from.entries[name]
      if source.ahead then
        local entry = to.entries[renamed[name]]
        entry.ahead, entry.still = source.ahead, source.still and not change
        to.stages = math.max(to.stages or 0, #source.ahead)
      end
    end
  end
  for name, animation in pairs(from.animations) do
    local frames = {}
    for _, frame in ipairs(animation.frames) do
      frames[#frames + 1] = renamed[frame]
    end
    if #frames == #animation.frames then
      to:animate(prefix .. name, frames)
      to.animations[prefix .. name] = overlay(animation, { frames = frames })
    end
  end
  for field, value in pairs(from.info) do
    to.info[field] = to.info[field] or value
  end
  return to
end

--- A new set with change applied to each sprite. It may return new metadata too.
---@param change fun(image: gmm.Image, name: string, meta: table): gmm.Image, table?
---@return gmm.Set
function Set:map(change)
  check.self(self, Set)
  return pour(self, sprites.new(), "", nil, check.type(change, "the change", "function"))
end

--- Internal: a set like this one, each of whose sprites comes from a task.
---@param from gmm.Set
---@param start fun(name: string) starts it
---@param make fun(name: string): gmm.Image, table?
---@return gmm.Set
function sprites.derive(from, start, make)
  local set = pour(from, sprites.new(), "")
  for _, name in ipairs(set.names) do
    local entry = set.entries[name]
    entry.origin, entry.ahead, entry.still = step.origin(), { table.unpack(entry.ahead or {}) }, nil
    entry.ahead[#entry.ahead + 1] = function()
      start(name)
    end
    entry.make = function()
      return make(name)
    end
    set.stages = math.max(set.stages or 0, #entry.ahead)
  end
  return set
end

--- A new set of the sprites whose names match a glob or pass a test.
---@param test string|fun(name: string): boolean
---@return gmm.Set
function Set:filter(test)
  check.self(self, Set)
  if type(test) ~= "function" and type(test) ~= "string" then
    check.fail("filter takes a glob or a function, not %s", check.kind(test))
  end
  return pour(self, sprites.new(), "", type(test) == "function" and test or function(name)
    return text.matches(test --[[@as string]], name)
  end)
end

--- Internal: as an output, a set is a folder of PNGs.
---@param base string
---@return table<string, gmm.Content>
function Set:files(base)
  local files = {}
  for _, name in ipairs(self.names) do
    files[path.member(files, base, name .. ".png")] = function()
      return (self:get(name))
    end
  end
  return files
end

---@param a gmm.Camera
---@param b gmm.Camera
---@return boolean
local function same_camera(a, b)
  return a.rise == b.rise
    and a.right[1] == b.right[1]
    and a.right[2] == b.right[2]
    and a.down[1] == b.down[1]
    and a.down[2] == b.down[2]
end

--- One set from many. Under a string key, an image takes the key as its name and a set's names get "key/" in front;
--- sets in the list part keep their names. It has a camera only if the sets that have one agree.
---@param parts gmm.Set|table<any, any> images, sets, sheets, rigs, clips, and tables of these
---@return gmm.Set
function sprites.merge(parts)
  parts = sprites.cast(parts)
  if sprites.is_set(parts) then
    return parts
  end
  local merged, mixed = sprites.new(), false
  local function gather(part, name, depth)
    part = sprites.cast(part)
    local prefix = name and name .. "/" or ""
    if sprites.is_set(part) then
      pour(part, merged, prefix)
      mixed = mixed or part.info.camera ~= nil and not same_camera(part.info.camera, merged.info.camera)
    elseif type(part) == "table" and not getmetatable(part) then
      if depth > MAX_DEPTH then
        check.fail("tables of sprites nest at most %d deep", MAX_DEPTH)
      end
      for key, inner in pairs(part) do
        if type(key) ~= "string" and step.is_image(inner) then
          check.fail("an image needs a name, as in { coin = image }")
        end
        gather(inner, type(key) == "string" and prefix .. key or name, depth + 1)
      end
    elseif check.kind(part) == "a model" then
      check.fail("a model has no sprites until gmm.iso.bake makes them")
    elseif type(part) == "string" then
      check.fail('"%s" is only text; gmm.images reads pictures', part)
    elseif name then
      merged:add(name, part)
    elseif step.is_image(part) then
      check.fail("an image needs a name, as in { coin = image }")
    else
      check.fail("expected sprites, not %s", check.kind(waiting.need(part)))
    end
  end
  gather(parts, nil, 1)
  merged.info.camera = not mixed and merged.info.camera or nil
  return merged
end

--- Internal: a set as a film: the named animation, or its only one, or else all its sprites. A list is one already.
---@param set gmm.Set|gmm.Image[]
---@param name? string
---@return gmm.Image[]
---@return gmm.Animation?
function sprites.film(set, name)
  if not sprites.is_set(set) then
    return name and check.fail("animation chooses from a set, not from a list of frames")
      or check.list(set, "the frames", 1)
  end
  local names, frames = check.keys(set.animations), {}
  name = name or #names == 1 and names[1] or nil
  local animation = name and check.member(set.animations, name, "animation")
  for i, frame in ipairs(animation and animation.frames or set.names) do
    frames[i] = set:get(frame)
  end
  return frames, animation
end

--- Internal: makes a function of one image take a set as well.
---@generic F: function
---@param operation F
---@return F
function sprites.lift(operation)
  return function(subject, ...)
    if not sprites.is_set(subject) then
      return (operation(subject, ...))
    end
    local arguments = table.pack(...)
    return (
      subject:map(function(image)
        return (operation(image, table.unpack(arguments, 1, arguments.n)))
      end)
    )
  end
end

waiting.spare(sprites.is_set, Set.add)

return sprites
