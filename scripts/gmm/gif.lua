--- Animated GIF output: which frames, and for how long.

local check = require("gmm.check")
local media = require("gmm.native.media")
local sprites = require("gmm.sprites")

---@class gmm.GifOptions
---@field fps? number 10 by default; at most 50, since browsers slow down anything faster
---@field delay? number|number[] milliseconds, for all frames or for each
---@field loop? boolean true by default
---@field tolerance? integer a pixel is left as it was until a channel has moved further than this; 0 by default
---@field dither? boolean|number an ordered pattern, from 0 to 1, that stays still between frames
---@field animation? string which of a set's animations to show

local SHORTEST, LONGEST = 20, 655350

--- GIF counts in hundredths. Rounding the running total keeps the whole the right length.
---@param delay number|number[]
---@param count integer
---@return integer[]
local function hundredths(delay, count)
  local delays, elapsed, written = {}, 0, 0
  for i = 1, count do
    elapsed = elapsed + check.number(type(delay) == "table" and delay[i] or delay, "a delay", 1, LONGEST)
    delays[i] = math.max(math.floor(elapsed / 10 + 0.5) - written, SHORTEST // 10)
    written = written + delays[i]
  end
  return delays
end

---@param frames gmm.Image[]|gmm.Set
---@param options? gmm.GifOptions
---@return gmm.Image bytes
return function(frames, options)
  options = check.options(options, { "fps", "delay", "loop", "tolerance", "dither", "animation" })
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
    delay = 1000 / check.number(options.fps, "fps", 0.01, 1000 // SHORTEST)
  elseif type(delay) == "table" then
    check.list(delay, "delay", #frames, #frames)
  end
  delay = delay or animation and (animation.durations or (1000 / animation.fps)) or 100
  if loop == nil and animation then
    loop = animation.loop
  end
  local how = { loop = loop, tolerance = options.tolerance, dither = options.dither }
  return media.gif(frames, hundredths(delay, #frames), how)
end
