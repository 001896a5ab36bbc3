--- MP4 output: which frames, and how fast.

local check = require("gmm.check")
local native = require("gmm.native.mp4")
local sprites = require("gmm.sprites")

---@class gmm.Mp4Options
---@field fps? number the animation's, or 30
---@field crf? number x264's quality, from 1 (best) to 51; 18 by default
---@field animation? string which of a set's animations to show

---@param frames gmm.Image[]|gmm.Set
---@param options? gmm.Mp4Options
---@return gmm.Image bytes
return function(frames, options)
  options = check.options(options, { "fps", "crf", "animation" })
  local animation
  if sprites.is_set(frames) then
    frames, animation = sprites.film(frames --[[@as gmm.Set]], options.animation)
  elseif options.animation then
    check.fail("animation chooses from a set, not from a list of frames")
  end
  return native.encode(frames, options.fps or animation and animation.fps or 30, options.crf or 18)
end
