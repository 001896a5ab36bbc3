--- Animated GIF output: which frames, and for how long.

local check = require("engine.check")
local media = require("native.media")
local outputs = require("engine.outputs")
local soundtrack = require("ops.film.soundtrack")
local sprites = require("engine.set")

---@class gmm.GifOptions
---@field fps? number 10 by default; above 50, frames are left out, since browsers slow down anything faster
---@field delay? number|number[] milliseconds, for all frames or for each
---@field loop? boolean true by default
---@field tolerance? integer a pixel is left as it was until a channel has moved further than this; 0 by default
---@field dither? boolean|number an ordered pattern, from 0 to 1, that stays still between frames
---@field animation? string which of a set's animations to show
---@field sound? boolean false leaves out that of a clip or shader with no warning

local SHORTEST, LONGEST = 2, 65535 -- in hundredths, which GIF counts in

--- Rounding the running total keeps the whole the right length. A frame that is over before those ahead of it have had
--- their shortest time is left out.
---@param frames gmm.Image[]
---@param delay number|number[] milliseconds
---@return gmm.Image[] shown
---@return integer[] delays
local function schedule(frames, delay)
  local shown, delays, elapsed, written = {}, {}, 0, 0
  for i, frame in ipairs(frames) do
    elapsed = elapsed + check.number(type(delay) == "table" and delay[i] or delay, "a delay", 1, LONGEST * 10) / 10
    if elapsed > written + 1e-6 then
      table.insert(shown, frame)
      table.insert(delays, math.max(math.floor(elapsed + 0.5) - written, SHORTEST))
      written = written + delays[#delays]
    end
  end
  local excess = written - math.max(math.floor(elapsed + 0.5), SHORTEST)
  for i = #delays, 1, -1 do
    local spare = math.min(delays[i] - SHORTEST, excess)
    delays[i], excess = delays[i] - spare, excess - spare
  end
  if excess > 0 then
    shown[#shown], delays[#delays] = nil, nil
    delays[#delays] = delays[#delays] + SHORTEST - excess
  end
  return shown, delays
end

---@param frames gmm.Image[]|gmm.Set
---@param options? gmm.GifOptions
---@return gmm.Image bytes
return function(frames, options)
  options = check.options(options, { "fps", "delay", "loop", "tolerance", "dither", "animation", "sound" })
  local delay, loop, animation = options.delay, options.loop, nil
  if sprites.is_set(frames) then
    frames, animation = sprites.film(frames --[[@as gmm.Set]], options.animation)
  elseif options.animation then
    check.fail("animation chooses from a set, not from a list of frames")
  end
  check.list(frames, "the frames", 1)
  if options.fps and delay then
    check.fail("a GIF takes fps or delay, not both")
  elseif options.fps then
    delay = 1000 / check.number(options.fps, "fps", 0.01, 1000)
  elseif type(delay) == "table" then
    check.list(delay, "delay", #frames, #frames)
  end
  delay = delay or animation and (animation.durations or (1000 / animation.fps)) or 100
  if loop == nil and animation then
    loop = animation.loop
  end
  local how = { loop = loop, tolerance = options.tolerance, dither = options.dither }
  local shown, delays = schedule(frames --[[@as gmm.Image[] ]], delay)
  if #shown < #frames then
    local message = "a GIF shows at most 50 frames a second, so %d of %d are left out to keep its length"
    outputs.warn(message:format(#frames - #shown, #frames))
  end
  soundtrack.leave_out(soundtrack.wanted(options) and animation and animation.sound, "a GIF holds none")
  return media.gif(shown, delays, how)
end
