--- Clips: video files, read through ffmpeg, and folders of frames. Frames count from 0.

local OPTIONS = require("ops.film.options")
local bytes = require("engine.bytes")
local check = require("engine.check")
local folders = require("engine.folder")
local import = require("ops.import.files")
local native = require("native.video")
local native_files = require("native.files")
local overlay = require("engine.overlay")
local path = require("engine.path")
local soundtrack = require("ops.film.soundtrack")
local sources = require("engine.sources")
local sprites = require("engine.set")
local step = require("native.step")
local timing = require("ops.film.timing")
local waiting = require("engine.waiting")

---@class gmm.Clip
---@field name string
---@field width integer
---@field height integer
---@field count integer of frames
---@field fps number the mean, if the rate varies
---@field durations? number[] milliseconds for each frame, if the rate varies
---@field package source? userdata
---@field package scan? gmm.VideoScan
---@field package stills? gmm.Image[]
--- Internal:
---@field file? string
---@field sound? gmm.Soundtrack
---@field unkeyed? gmm.Clip what gmm.key was given
---@field keying? gmm.KeyOptions
---@field key? fun(frames: gmm.Image[], options: gmm.KeyOptions): gmm.Image[]
local Clip = { __name = "a clip", loose = true, after = waiting.after }
Clip.__index = Clip

---@class gmm.video
---@overload fun(file: gmm.FileSource|gmm.Folder|gmm.Set, options?: gmm.VideoOptions): gmm.Clip
local video = {}

local ENDINGS = { mp4 = true, m4v = true, mov = true, webm = true, mkv = true, avi = true, ogv = true, gif = true }
local MAX_PICKS, MAX_CACHED_PIXELS = 80, 1 << 26

--- Internal.
---@param file string
---@return boolean
function video.is_clip(file)
  return ENDINGS[path.ending(file)] and native_files.kind(file) == "file" or false
end

--- Internal.
---@param value any
---@return boolean
function video.is_open(value)
  return getmetatable(value) == Clip
end

--- Internal: what calling gmm.video runs.
---@param file gmm.FileSource|gmm.Folder|gmm.Set
---@param options? gmm.VideoOptions
---@param whole? boolean every frame will be read at its own size, so decoding can start at once
---@return gmm.Clip
function video.open(file, options, whole)
  options = OPTIONS.clip:read(options)
  file = folders.is(file) and import.under(file --[[@as gmm.Folder]]) or file
  local stills = sprites.is_set(file) and file or nil ---@type any
  if bytes.of(file) then
    file = sources.check(file, "the clip")
  elseif type(file) ~= "string" and not stills then
    check.fail("a clip is opened from a file's name, a folder's name, a set or a film's bytes")
  end
  local named = type(file) == "string" and file
  local clip = setmetatable({ name = named and native_files.name(named) or "the film", file = named or nil }, Clip)
  if named and not video.is_clip(named) then
    stills = native_files.kind(named) == "folder" and import.under(named) or import.animation(named)
  elseif bytes.is(file) then
    ---@cast file gmm.Bytes
    stills = not ENDINGS[path.ending(sources.name(file))] and import.animation(file)
  end
  if stills then
    local frames, animation = sprites.film(stills)
    clip.stills, clip.count, clip.fps =
      check.list(frames, "a clip's frames", 1), #frames, animation and animation.fps or 10
    clip.width, clip.height = frames[1].width, frames[1].height
    clip.durations, clip.sound = animation and animation.durations, animation and animation.sound
  else
    clip.source = native.open(file --[[@as string]])
    clip.scan = native.scan(clip.source, clip.name, whole)
    clip.width, clip.height, clip.count = clip.scan.width, clip.scan.height, #clip.scan.times - 1
    clip.fps, clip.durations = timing.rate(clip.scan.times)
    if clip.scan.has_sound then
      clip.sound = soundtrack.new(clip.name, clip.scan.times[1], clip.count / clip.fps, function()
        return clip.source
      end)
    end
  end
  clip.durations = not options.fps and clip.durations or nil
  clip.fps = check.number(options.fps or clip.fps, "fps", 0.001, 1000)
  return clip
end

--- Internal: the same clip, whose frames are keyed when they are asked for.
---@param clip gmm.Clip
---@param keying gmm.KeyOptions
---@param key fun(frames: gmm.Image[], options: gmm.KeyOptions): gmm.Image[]
---@return gmm.Clip
function video.keyed(clip, keying, key)
  return setmetatable(overlay(clip, { unkeyed = clip.unkeyed or clip, keying = keying, key = key }), Clip)
end

---@param clip gmm.Clip
---@param options gmm.FrameOptions
---@return integer[]
local function choose(clip, options)
  if options.count and options.indexes then
    check.fail("frames are chosen by count or by indexes, not both")
  end
  local indexes = {}
  local count = options.indexes and #options.indexes or options.count or clip.count
  local timed = options.count and count <= clip.count and clip.durations and timing.spread(clip.durations, count)
  for i = 1, count do
    indexes[i] = options.indexes and options.indexes[i] or timed and timed[i] - 1 or (i - 1) * clip.count // count
    if indexes[i] >= clip.count or not options.indexes and count > clip.count then
      local wanted = options.indexes and "frame " .. indexes[i] or count .. " frames"
      check.fail("%s is too short for %s: it has %d frames", clip.name, wanted, clip.count)
    end
  end
  return indexes
end

--- A few frames are picked inside ffmpeg. For more, it sends them all.
---@param indexes integer[]
---@param most integer
---@return integer[]? picks
---@return table<integer, integer> positions by index
local function as_picks(indexes, most)
  local picks, positions = {}, {}
  for _, index in ipairs(indexes) do
    positions[index] = index
  end
  for index in pairs(positions) do
    picks[#picks + 1] = index
  end
  if #picks > most then
    return nil, positions
  end
  table.sort(picks)
  for position, index in ipairs(picks) do
    positions[index] = position - 1
  end
  return picks, positions
end

--- The chosen frames as a list.
---@param options? gmm.FrameOptions
---@return gmm.Image[]
function Clip:images(options)
  check.self(self, Clip)
  if self.unkeyed then
    return (self.key(self.unkeyed:images(options), self.keying))
  end
  options = OPTIONS.frames:read(options)
  local indexes, inset = choose(self, options), options.inset
  local x, y = math.floor(self.width * inset), math.floor(self.height * inset)
  local width, height = self.width - 2 * x, self.height - 2 * y
  local scale = math.min((options.size or 16384) / math.max(width, height), 1)
  local size = { width = math.max(math.floor(width * scale), 1), height = math.max(math.floor(height * scale), 1) }
  local picks, positions =
    as_picks(indexes, self.scan and self.scan.changes and 0 or math.min(MAX_PICKS, self.count - 1))
  local stream = { width = size.width, height = size.height, inset = math.floor(inset * 1000), picks = picks }
  stream.info = self.scan and self.scan.info
  stream.cached = #indexes * size.width * size.height <= MAX_CACHED_PIXELS
  local images = {}
  for i, index in ipairs(indexes) do
    if self.stills then
      local still = self.stills[index + 1]
      if still.width ~= self.width or still.height ~= self.height then
        check.fail("%s is not %dx%d like the first frame", step.label(still), self.width, self.height)
      end
      images[i] = still:crop(x, y, width, height):resize(size)
    else
      images[i] = native.frame(self.source, stream, positions[index], ("%s, frame %d"):format(self.name, index))
    end
  end
  return images
end

--- The chosen frames as a set, numbered from 0000, with one animation, "clip".
---@param options? gmm.FrameOptions
---@return gmm.Set
function Clip:frames(options)
  local set, images = sprites.new(), Clip.images(self, options)
  for i, image in ipairs(images) do
    set:add(("%0" .. math.max(#tostring(#images), 4) .. "d"):format(i - 1), image)
  end
  options = options or {}
  local how = { fps = math.max(options.count and self.fps * #images / self.count or self.fps, 0.001) }
  if self.durations and not options.count then
    how.durations = {}
    for i = 1, #images do
      how.durations[i] = self.durations[options.indexes and options.indexes[i] + 1 or i]
    end
    how.fps = nil
  end
  set:animate("clip", table.move(set.names, 1, #images, 1, {}), how)
  set.animations.clip.sound = not options.indexes and self.sound or nil
  return set
end

Clip.__sprites = Clip.frames

--- As an output, a clip is a folder of its frames.
---@param base string
---@return table<string, gmm.Content>
function Clip:files(base)
  return self:frames():files(base)
end

--- A clip: a video file or a folder of frames. Nothing is decoded until it is wanted.
---@param file gmm.FileSource|gmm.Folder|gmm.Set a video file, a folder or set of frames, or a film's bytes
---@param options? gmm.VideoOptions
---@return gmm.Clip
local function call(_, file, options)
  return (video.open(file, options))
end

waiting.spare(video.is_clip, video.is_open)

return setmetatable(video --[[@as table]], { __call = call }) --[[@as gmm.video]]
