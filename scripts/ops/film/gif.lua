--- Animated GIF output: which frames, and for how long.

local OPTIONS = require("ops.film.options").gif
local check = require("engine.check")
local media = require("native.media")
local outputs = require("engine.outputs")
local soundtrack = require("ops.film.soundtrack")
local sprites = require("engine.set")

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

---@param source gmm.Image[]|gmm.Set
---@param options? gmm.GifOptions
---@return gmm.Bytes
return function(source, options)
  local how = OPTIONS:read(options)
  local frames, animation = sprites.film(source, how.animation)
  check.list(frames, "the frames", 1)
  if how.fps and how.delay then
    check.fail("a GIF takes fps or delay, not both")
  elseif type(how.delay) == "table" then
    check.list(how.delay, "delay", #frames, #frames)
  end
  local delay = how.fps and 1000 / how.fps
    or how.delay
    or animation and (animation.durations or (1000 / animation.fps))
    or 100
  how.loops = how.loop or how.loop == nil and (not animation or animation.loop ~= false)
  local shown, delays = schedule(frames, delay)
  if #shown < #frames then
    local message = "a GIF shows at most 50 frames a second, so %d of %d are left out to keep its length"
    outputs.warn(message:format(#frames - #shown, #frames))
  end
  soundtrack.leave_out(how.sound and animation and animation.sound, "a GIF holds none")
  return media.gif(shown, delays, how)
end
