--- The options of sprite sheets.

local IMAGE = require("ops.image.options")
local check = require("engine.check")
local option = require("engine.option")
local schema = require("engine.schema")

local frame = option.integer(nil, { min = 0, max = 1 << 24, required = true })
local cycle = schema.new({ start = frame, period = option.integer(nil, { min = 1, max = 1 << 24, required = true }) })

local options = schema.new({
  frames = option.integer(nil, { min = 1, max = 64, help = "in a row", auto = "8, or a picture's poses" }),
  cell = IMAGE.size(nil, 8, 2048, { help = "a frame's size", auto = "256, or 64 for pixel art" }),
  height = IMAGE.pixels(nil, 4, 1024, "the figure's; the cell is made to fit"),
  margin = IMAGE.pixels(2, 0, 1024, "under the feet"),
  pixel_art = option.either(false, {
    of = { option.boolean(), IMAGE.colors(nil, "the same as colors") },
    help = "hard alpha and one palette, of 32 colours",
  }),
  colors = IMAGE.colors(nil, "pixel art with so many colours"),
  loop = option.either(nil, {
    of = { option.record(nil, { of = cycle }), option.boolean() },
    help = "the cycle to use, in frames",
    auto = "found",
    value = "START,PERIOD",
    parse = function(text, flag)
      local start, period = text:match("^(%d+),(%d+)$")
      return start and cycle:read({ start = tonumber(start), period = tonumber(period) })
        or check.fail('%s takes START,PERIOD in frames, not "%s"', flag, text)
    end,
  }),
  once = option.boolean(nil, { help = "an action that is played once, from its first move to its last" }),
  grounded = option.boolean(nil, { help = "stand every pose of a picture on the ground, however high it is drawn" }),
  grid = option.list(nil, {
    of = option.integer(nil, { min = 1, max = 32 }),
    count = 2,
    value = "CxR",
    help = "a picture's columns and lines, in even cells",
    auto = "found",
  }),
  rows = option.list(nil, {
    of = option.name(),
    count = { 1, 32 },
    value = "NAME,...",
    help = "a name for each line of a picture, or one for them all",
    auto = "found",
  }),
  match_scale = option.boolean(nil, { help = "make the figure equally tall in every row", auto = "for directions" }),
  order = option.list(nil, { of = option.name(), count = { 1 }, help = "the rows", auto = "N, NE, E and on round" }),
  picks = option.map(nil, { of = frame, help = "a turn's frame for a direction", flag = "--pick", value = "NE=14" }),
  inset = require("ops.film.options").frames.options.inset,
  key = option.record(nil, { of = require("ops.key.options"), help = "unless the clip went through gmm.key" }),
}, "gmm.SpriteSheetOptions")

return options:lax()
