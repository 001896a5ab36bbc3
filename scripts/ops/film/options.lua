--- The options of reading clips and writing films.

local IMAGE = require("ops.image.options")
local fps = require("engine.set.options").fps
local option = require("engine.option")
local schema = require("engine.schema")

local animation = option.text(nil, { help = "which of a set's to show", auto = "its only one, or all its sprites" })
local delay = option.number(nil, { min = 1, max = 655350 })

return {
  gif = schema.new({
    fps = fps(nil, "above 50, frames are left out, since browsers slow down anything faster", "the animation's, or 10"),
    delay = option.either(nil, {
      of = { delay, option.list(nil, { of = delay }) },
      help = "in place of fps: milliseconds, for all frames or for each",
    }),
    loop = option.boolean(nil, { help = "start again after the last frame", auto = "as the animation does, or true" }),
    tolerance = IMAGE.compare.options.tolerance,
    dither = IMAGE.dither("true, or 0 to 1: an ordered pattern that stays still between frames"),
    animation = animation,
    sound = option.boolean(true, "warn that a clip's or shader's sound is left out"),
  }, "gmm.GifOptions"),
  mp4 = schema
    .new({
      fps = fps(nil, "frames a second", "the animation's, or 30"),
      crf = option.number(18, { min = 1, max = 51, help = "x264's quality; lower is better" }),
      animation = animation,
      sound = option.boolean(true, "keep a clip's or shader's sound"),
    }, "gmm.Mp4Options")
    :lax(),
  clip = schema.new({ fps = fps(nil, "frames a second", "its own, or 10 for a folder") }, "gmm.VideoOptions"),
  frames = schema
    .new({
      count = option.integer(
        nil,
        { min = 1, max = 1 << 24, help = "so many of a clip's, evenly spread", flag = "--frames" }
      ),
      indexes = option.list(nil, { of = option.integer(nil, { min = 0 }), count = { 1 }, help = "or exactly these" }),
      size = IMAGE.pixels(nil, 8, 16384, "shrink the clip to this longest side"),
      inset = option.number(0, { min = 0, max = 0.2, help = "the share cropped from each side of a clip" }),
    }, "gmm.FrameOptions")
    :lax(),
}
