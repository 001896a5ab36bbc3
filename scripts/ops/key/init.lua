--- Keying: `gmm.key(picture)` takes away the screen behind a subject.

local OPTIONS = require("ops.key.options")
local catalog = require("engine.catalog")
local check = require("engine.check")
local controls = require("engine.controls")
local doubts = require("ops.key.doubts")
local image = require("ops.image")
local native = require("native.key")
local sprites = require("engine.set")
local step = require("native.step")
local video = require("ops.video")

---@class gmm.KeyReport
---@field color? string the screen's; nil if the picture already had alpha
---@field tolerance number
---@field background number the share of clear pixels
---@field soft number the share of translucent ones
---@field border_samples integer
---@field border_dropped integer samples that were not screen
---@field warnings string[] why the result may be wrong

---@class gmm.key
---@overload fun(subject: gmm.Image|gmm.Set|gmm.Clip, options?: gmm.KeyOptions): any
local key = {}

--- Alpha as an opaque grey picture.
---@generic T: gmm.Image|gmm.Set
---@param keyed T
---@return T
function key.matte(keyed)
  return (sprites.lift(native.matte)(keyed))
end

--- What the keyer found in a picture that it keyed.
---@param keyed gmm.Image
---@return gmm.KeyReport
function key.report(keyed)
  return (doubts.report(keyed))
end

--- Side by side: over black, over white, and the matte.
---@param keyed gmm.Image
---@return gmm.Image
function key.preview(keyed)
  local matte = native.matte(keyed)
  local width, height = keyed.width, keyed.height
  return image.compose(image.new(3 * width, height, "#000"), {
    { keyed, 0, 0 },
    { image.new(width, height, "#fff"), width, 0 },
    { keyed, width, 0 },
    { matte, 2 * width, 0 },
  })
end

--- How much alpha changes from frame to frame along edges that stay put, from 0 to 1.
---@param keyed gmm.Image[] frames that follow each other
---@return number
function key.flicker(keyed)
  local pairings, change, pixels = {}, 0, 0
  for i = 2, #check.list(keyed, "the frames", 2) do
    pairings[i - 1] = native.flicker(keyed[i - 1], keyed[i])
    step.start(pairings[i - 1])
  end
  for _, pairing in ipairs(pairings) do
    local found = native.read_flicker(pairing)
    change, pixels = change + found.change, pixels + found.pixels
  end
  return change / math.max(255 * pixels, 1)
end

--- Keys the frames of one shot. The first names the screen for all, so that the choice cannot jump, and any may be
--- empty.
---@param frames gmm.Image[]
---@param options? gmm.KeyOptions
---@return gmm.Image[]
function key.frames(frames, options)
  local shared, keyed = OPTIONS:read(options), {}
  shared.color = shared.color or key.report(native.key(frames[1], OPTIONS:read(), true)).color
  for i, frame in ipairs(frames) do
    keyed[i] = native.key(frame, shared, true, frames[i - 1], frames[i + 1])
  end
  return keyed
end

---@param frames gmm.Image[]
---@return gmm.Set
local function as_film(frames)
  local set = sprites.new()
  for i, frame in ipairs(frames) do
    set:add("frames/" .. i - 1, frame)
  end
  return set:animate("frames", set.names)
end

--- Keys with the options as they are tweaked. Parameters are called SUBJECT.key.OPTION.
---@generic T
---@param apply fun(subject: T, options: gmm.KeyOptions): T
---@param subject T an image, a set or a list of frames
---@param given? gmm.KeyOptions
---@return T
local function tweaked(apply, subject, given)
  local item = { kind = "key", name = catalog.name_of(subject) .. ".key", source = subject }
  local keyed = apply(subject, controls(item, OPTIONS, given, image.load))
  doubts.watch(keyed, catalog.name_of(subject))
  item.value = keyed
  if type(keyed) == "table" and not sprites.is_set(keyed) then
    item.value = function()
      item.source = as_film(subject)
      return as_film(keyed)
    end
  end
  catalog.add(item)
  return keyed
end

--- Internal: keys a clip's frames at whatever size they were read, with the options as they are tweaked.
---@param frames gmm.Image[]
---@param options? gmm.KeyOptions
---@return gmm.Image[]
function key.shot(frames, options)
  local fitted = {}
  for name, value in pairs(options or {}) do
    local is_mask = name == "keep" or name == "drop"
    fitted[name] = is_mask and value:resize({ width = frames[1].width, height = frames[1].height }) or value
  end
  return (tweaked(key.frames, frames, fitted))
end

---@param subject gmm.Image|gmm.Set
---@param options? gmm.KeyOptions
---@return gmm.Image|gmm.Set
local function apply(subject, options)
  if not sprites.is_set(subject) then
    return (
      native.key(subject --[[@as gmm.Image]], options)
    )
  end
  local set, moving =
    subject, --[[@as gmm.Set]]
    {}
  for _, animation in pairs(set.animations) do
    local frames = {}
    for i, name in ipairs(animation.frames) do
      frames[i] = set:get(name)
    end
    for i, keyed in ipairs(key.frames(frames, options)) do
      moving[animation.frames[i]] = keyed
    end
  end
  return (set:map(function(picture, name)
    return moving[name] or native.key(picture, options)
  end))
end

--- Takes the screen from behind a picture, each sprite of a set or each frame of a clip.
---@param subject gmm.Image|gmm.Set|gmm.Clip
---@param options? gmm.KeyOptions
---@return gmm.Image|gmm.Set|gmm.Clip
local function call(_, subject, options)
  if video.is_open(subject) then
    return video.keyed(subject --[[@as gmm.Clip]], OPTIONS:read(options), key.shot)
  end
  return (tweaked(apply, subject, options))
end

return setmetatable(key --[[@as table]], { __call = call }) --[[@as gmm.key]]
