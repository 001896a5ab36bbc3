--- MP4 output: which frames, how fast, and with what sound.

local OPTIONS = require("ops.film.options").mp4
local native = require("native.mp4")
local soundtrack = require("ops.film.soundtrack")
local sprites = require("engine.set")
local timing = require("ops.film.timing")

---@param source gmm.Image[]|gmm.Set
---@param options? gmm.Mp4Options
---@return gmm.Bytes
return function(source, options)
  local how = OPTIONS:read(options)
  local frames, animation = sprites.film(source, how.animation)
  local fps = how.fps or animation and animation.fps or 30
  if not how.fps and animation and animation.durations then
    frames, fps = timing.even(frames, animation.durations)
  end
  local film = native.encode(frames, fps, how.crf)
  local sound = how.sound and animation and animation.sound
  return sound and soundtrack.add(film, sound, #frames / fps) or film
end
