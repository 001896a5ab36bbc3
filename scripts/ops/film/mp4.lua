--- MP4 output: which frames, how fast, and with what sound.

local check = require("engine.check")
local native = require("native.mp4")
local soundtrack = require("ops.film.soundtrack")
local sprites = require("engine.set")
local timing = require("ops.film.timing")

---@class gmm.Mp4Options
---@field fps? number the animation's, or 30
---@field crf? number x264's quality, from 1 (best) to 51; 18 by default
---@field animation? string which of a set's animations to show
---@field sound? boolean false leaves out that of a clip or shader

---@param frames gmm.Image[]|gmm.Set
---@param options? gmm.Mp4Options
---@return gmm.Image bytes
return function(frames, options)
  options = check.options(options, { "fps", "crf", "animation", "sound" })
  local animation
  if sprites.is_set(frames) then
    frames, animation = sprites.film(frames --[[@as gmm.Set]], options.animation)
  elseif options.animation then
    check.fail("animation chooses from a set, not from a list of frames")
  end
  local fps = options.fps or animation and animation.fps or 30
  if not options.fps and animation and animation.durations then
    frames, fps = timing.even(frames, animation.durations)
  end
  local film = native.encode(frames, fps, options.crf or 18)
  local sound = soundtrack.wanted(options) and animation and animation.sound
  return sound and soundtrack.add(film, sound, #frames / fps) or film
end
