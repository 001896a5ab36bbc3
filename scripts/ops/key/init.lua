--- Keying: `gmm.key(picture)` takes away the screen behind a subject.

local OPTIONS = require("ops.key.options")
local catalog = require("engine.catalog")
local check = require("engine.check")
local controls = require("engine.controls")
local doubts = require("ops.key.doubts")
local image = require("ops.image")
local native = require("native.key")
local outputs = require("engine.outputs")
local params = require("engine.params")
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

--- Whether it is a green, a blue or a magenta, as screens are and walls, skin and fades are not.
---@param color? string
---@return boolean
local function is_vivid(color)
  local rgb = tonumber((color or "#000000"):sub(2, 7), 16)
  local r, g, b = rgb >> 16, rgb >> 8 & 255, rgb & 255
  return math.max(g, b) - math.min(r, g) > 64 and math.max(g, b) > 0.6 * r
end

--- The first frame's screen. But a shot may open on black or on a close-up, so later ones get a look if it is odd.
---@param frames gmm.Image[]
---@return string?
local function screen_of(frames)
  local function study(index)
    return key.report(native.key(frames[index], OPTIONS:read(), true))
  end
  local found, first = pcall(study, 1)
  local odd = not found or first.color and not is_vivid(first.color) and (first.background > 0.9 or first.warnings[1])
  for third = 1, odd and frames[2] and 2 or 0 do
    local also, later = pcall(study, #frames * third // 3 + 1)
    if also and is_vivid(later.color) and later.background > 0.2 then
      return later.color
    end
  end
  return (found and first or study(1)).color
end

--- Keys the frames of one shot. One names the screen for all, so that the choice cannot jump, and any may be empty.
---@param frames gmm.Image[]
---@param options? gmm.KeyOptions
---@return gmm.Image[]
function key.frames(frames, options)
  local shared, keyed = OPTIONS:read(options), {}
  shared.color = shared.color or screen_of(frames)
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
---@param item gmm.CatalogItem whose source is an image, a set or a list of frames
---@param given? gmm.KeyOptions
---@return T
local function tweaked(apply, item, given)
  local subject = item.source --[[@as any]]
  local keyed = apply(subject, controls(item, OPTIONS, given, image.load))
  doubts.watch(keyed, catalog.name_of(subject))
  item.value = keyed
  if type(keyed) == "table" and not sprites.is_set(keyed) then
    item.value = function()
      item.source = as_film(subject)
      return as_film(keyed)
    end
  end
  if not item.unlisted then
    catalog.add(item)
  end
  return keyed
end

--- Keys a clip's frames, with the masks brought to whatever size those were read at.
---@param frames gmm.Image[]
---@param options gmm.KeyOptions changed
---@return gmm.Image[]
local function fitting(frames, options)
  for _, mask in ipairs({ "keep", "drop" }) do
    options[mask] = options[mask] and options[mask]:resize({ width = frames[1].width, height = frames[1].height })
  end
  return key.frames(frames, options)
end

--- Keys frames for finding motion. What only finishes an edge is left out, or tuning that would move the loop.
---@param frames gmm.Image[]
---@param options gmm.KeyOptions changed
---@return gmm.Image[]
local function roughly(frames, options)
  options.shrink, options.soft, options.despill = nil, nil, nil
  return fitting(frames, options)
end

--- Internal: what some frames are of.
---@class gmm.KeyedShot
---@field clip gmm.Clip
---@field row? string names a clip that has no file
---@field study? boolean they are only for finding motion: no tile, and of the script's options only the colour
---@field starts? integer[] where else the loop that was found might have begun

--- Tweaks were once named after the first frame that was cut. Where a search chose that frame, it may have chosen
--- another of its near ties then. That is a guess, so the user is told.
---@param name string the item's
---@param frames gmm.Image[]
---@param shot gmm.KeyedShot
---@return string
local function former_name(name, frames, shot)
  local firsts = shot.starts and { frames[1], table.unpack(shot.clip:images({ indexes = shot.starts })) } or {}
  for _, first in ipairs(firsts) do
    local former = catalog.name_of(first) .. ".key"
    if former ~= name and params.any_of(former) then
      local advice = 'press "Rename them" in gmm studio to tie them to their clips'
      outputs.warn(('%s takes the tweaks of "%s", a frame where its loop can start; %s'):format(name, former, advice))
      return former
    end
  end
  return catalog.name_of(frames) .. ".key"
end

--- Internal: keys a clip's frames with the options as they are tweaked. Those go by the clip, whichever frames are cut.
---@param frames gmm.Image[]
---@param options? gmm.KeyOptions
---@param shot gmm.KeyedShot
---@return gmm.Image[]
function key.shot(frames, options, shot)
  local clip, read = shot.clip, OPTIONS:read(options)
  local name = catalog.name_of(clip.file and clip.name or rawget(clip, "stills"))
  local nameless = not clip.file and name == "image"
  local item = { kind = "key", name = (nameless and (shot.row or "film") or name) .. ".key", source = frames }
  item.former, item.unlisted = former_name(item.name, frames, shot), shot.study
  catalog.tell_apart(item, read, nameless and clip or nil)
  return (shot.study and tweaked(roughly, item, { color = read.color }) or tweaked(fitting, item, options))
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
    local clip = subject --[[@as gmm.Clip]]
    return video.keyed(clip, OPTIONS:read(options), function(frames, keying)
      return key.shot(frames, keying, { clip = clip.unkeyed or clip })
    end)
  end
  local item = { kind = "key", name = catalog.name_of(subject) .. ".key", source = subject }
  catalog.tell_apart(item, OPTIONS:read(options))
  return (tweaked(apply, item, options))
end

return setmetatable(key --[[@as table]], { __call = call }) --[[@as gmm.key]]
