--- What a scene may say of its own light: its kinds of lamp, its day and its weathers.

local constants = require("ops.light.constants")
local option = require("engine.option")
local schema = require("engine.schema")

local options = {}

---@param max number
---@param help string
---@param auto? string
---@return gmm.Option
local function amount(max, help, auto)
  return option.number(nil, { min = 0, max = max, help = help, auto = auto })
end

---@param min number
---@param max number
---@param help string
---@param auto string
---@return gmm.Option
local function angle(min, max, help, auto)
  return option.number(nil, { min = min, max = max, unit = "degrees", help = help, auto = auto })
end

---@param stock table<string, any>
---@param noun string
---@param usual string
---@return gmm.Option
local function like(stock, noun, usual)
  local names = {}
  for name in pairs(stock) do
    names[#names + 1] = name
  end
  table.sort(names)
  local help = "the stock one that gives what is left out"
  return option.choice(nil, { choices = names, noun = noun, help = help, auto = "that of its name, or " .. usual })
end

options.lamp = schema.new({
  radius = option.number(nil, { min = 0.1, max = 32, unit = "tiles", help = "how far it reaches" }),
  intensity = amount(100, "how bright it is"),
  flicker = amount(1, "how much that wavers"),
  color = option.color(nil, "of its light"),
  by_day = amount(1, "the part of its intensity that stays on in daylight"),
  cone = angle(1, 360, "the whole width of a spot's beam", "all round"),
  softness = amount(1, "the part of the beam over which its edge fades", "0.4"),
}, "gmm.LampOptions")

options.kind = options.lamp:with({ like = like(constants.lights, "kind of light", "lamp") }, "gmm.LightKind")

options.light = options.lamp:with({
  facing = option.vector(nil, { help = "the way that a spot shines", auto = "straight down" }),
}, "gmm.LightOptions", "What is left out is as its kind has it.")

options.key = schema.new({
  time = amount(1, "when it holds", "0"),
  sun = option.color(nil, "of the sun or, from 0.75 to 0.25, of the moon"),
  sun_strength = amount(16, "a factor on that"),
  sky = option.color(nil, "of the light from above, and of fog"),
  sky_strength = amount(16, "a factor on that"),
  ground = option.color(nil, "of the light from below"),
  exposure = amount(16, "a factor on all light, lamps too"),
  night = amount(1, "how far the lamps are on", "as the sun goes down"),
}, "gmm.DayKey", "One moment of a day. What is left out is as at the stock noon.")

options.weather = schema.new({
  like = like(constants.weather, "weather", "clear"),
  tint = option.color(nil, "multiplies the sun, the sky and the fog"),
  sun = amount(16, "a factor on the sun"),
  ambient = amount(16, "a factor on the sky"),
  saturation = amount(4, "a factor on the picture's"),
  shafts = amount(16, "a factor on a room's shafts of light"),
  fog = amount(1, "haze that thickens with distance"),
  mist = amount(1, "wisps near the ground"),
  clouds = amount(1, "how much of the sun their shadows take"),
  rain = amount(1, "how strongly it shows"),
  indoors = amount(1, "the part of the fog and mist that a room has too", "0"),
}, "gmm.Weather")

options.orbit = schema.new({
  sun_peak = angle(0, 85, "the sun's height at noon; 0 for no sun", "58"),
  moon_peak = angle(0, 85, "the moon's at midnight; 0 for no moon", "45"),
  rise = angle(-360, 360, "where both rise, from +x toward +y", "-23"),
  sweep = angle(-360, 360, "how far round they go before they set", "137"),
}, "gmm.Orbit")

options.climate = schema.new({
  day = option.list(nil, { of = option.sparse(options.key), count = { 1, 256 }, help = "in order of time" }),
  weather = option.map(nil, { of = option.sparse(options.weather), help = "by name, in place of the stock three" }),
  orbit = option.sparse(options.orbit, "the road of the sun and the moon"),
  glow = option.color(nil, { help = "light that is always there", auto = "a dim brown in a room" }),
  backdrop = option.color(nil, { help = "what lies behind the scene", auto = "the fog's; near black round a room" }),
  dawn_mist = amount(1, "the mist at sunrise outdoors", "0.07"),
  meadow = amount(1, "how much the ground outdoors varies in broad patches", "0.7"),
  bloom = amount(4, "the halo round what is bright", "0.3"),
  vignette = amount(1, "how much the corners darken", "0.3"),
}, "gmm.Climate", "What is left out is as on the farm, in gmm.light.constants.")

for _, declared in pairs(options) do
  declared:lax()
end

return options
