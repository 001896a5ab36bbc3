--- The options of lighting a scene.

local SHOT = require("ops.scene.options").shot
local option = require("engine.option")
local schema = require("engine.schema")

local TIME = option.number(0.4, { min = 0, max = 1, help = "0.25 is sunrise, 0.5 noon and 0.75 sunset" })
local WEATHER = option.text(nil, { help = '"clear", "rain" or "fog", or one of the scene\'s own', auto = '"clear"' })
local TERM = option.choice(nil, {
  choices = { "sun", "ambient", "lamps", "fill", "shafts", "emissive", "specular" },
  help = "one part of the light alone, on white",
})

local SIZE =
  option.integer(1024, { min = 64, max = 2048, unit = "pixels", help = "of each picture's side, a multiple of 4" })
local SHOWN = SHOT.options

return {
  tiles = schema
    .new({
      size = SIZE,
      time = TIME,
      weather = WEATHER,
      term = TERM,
      seconds = SHOWN.seconds,
      cutaway = SHOWN.cutaway,
      hide = SHOWN.hide,
    }, "gmm.TilesOptions")
    :lax(),
  sky = schema.new({ time = TIME, weather = WEATHER }):lax(),
  render = SHOT:with({ time = TIME, weather = WEATHER, term = TERM }, "gmm.RenderOptions"),
  timelapse = SHOT:with({
    weather = WEATHER,
    term = TERM,
    from = option.number(0.21, { min = 0, max = 1, help = "the time of the first frame" }),
    to = option.number(0.89, { min = 0, max = 1, help = "and of the last, which may be past midnight" }),
    frames = option.integer(44, { min = 2, max = 1000, help = "how many" }),
  }, "gmm.TimelapseOptions"):lax(),
}
