--- The options of a bake's light, and those that only one style has.

local option = require("engine.option")
local schema = require("engine.schema")

local options = {}

--- Degrees from 0 to 360, which is also its slider's span. A negative angle is taken as the same direction.
---@param default? number
---@param details gmm.OptionDetails
---@return gmm.Option
local function bearing(default, details)
  details.min, details.max, details.unit = 0, 360, "degrees"
  local self = option.number(default, details)
  local check = self.check
  function self.check(value, name)
    return check(math.type(value) and value < 0 and value >= -360 and value + 360 or value, name)
  end
  return self
end

---@param lamp string
---@return gmm.Option strength
---@return gmm.Option color
---@return gmm.Option around
---@return gmm.Option height
local function lamp_options(lamp)
  local auto = "the rig's"
  return option.number(nil, { min = 0, max = 8, help = lamp .. "; 1 shows white as white", auto = auto }),
    option.color(nil, { help = "its colour", auto = auto }),
    bearing(nil, { help = "where it is: 0 the viewer, 90 right, 270 or -90 left", auto = auto }),
    option.number(nil, { min = 0, max = 90, unit = "degrees", help = "how high it is", auto = auto })
end

options.style = { style = option.choice("plain", { choices = { "plain", "hd", "pixel" }, help = "how it is shaded" }) }

local light = {}
light.light = option.choice("afternoon", {
  choices = { "afternoon", "noon", "overcast", "sunset", "night", "studio" },
  noun = "light rig",
  help = "a rig, which the options after it change",
})
light.sun = option.vector(nil, { help = "toward the sun, in the world's axes", auto = "high on the left" })
light.sun_strength, light.sun_color, light.sun_around, light.sun_height = lamp_options("the sun's strength")
light.sun_size = option.number(
  nil,
  { min = 0, max = 60, unit = "degrees", help = "larger casts softer shadows", auto = "the rig's in HD, or else 0" }
)
light.sky = option.color(nil, { help = "the sky overhead; alone, all round", auto = "the rig's" })
light.horizon = option.color(nil, { help = "the sky at the horizon", auto = "as overhead" })
light.below = option.color(nil, { help = "the light from under the horizon", auto = "as overhead" })
light.sky_picture = option.any(nil, {
  type = "gmm.FileSource|gmm.Image",
  of = option.text(),
  value = "FILE",
  help = "a panorama for the sky and the sun: Radiance .hdr, or any picture",
})
light.sky_turn = bearing(0, { help = "turns that picture" })
light.sky_strength = option.number(1, { min = 0, max = 8, help = "multiplies the sky, or the picture" })
light.fill, light.fill_color, light.fill_around, light.fill_height = lamp_options("a soft light on the shaded side")
light.rim, light.rim_color, light.rim_around, light.rim_height = lamp_options("a light from behind")
light.exposure = option.number(0, { min = -6, max = 6, unit = "stops", help = "each doubles the light" })
light.curve = option.choice(nil, {
  choices = { "clip", "soft", "film" },
  help = "what becomes of bright light",
  auto = "soft in HD, or else clip",
})
options.light = light

options.hd = {
  outline_width = option.number(nil, { min = 0, max = 0.25, unit = "tiles", help = "in HD", auto = "0.015" }),
}

---@param help string
---@return gmm.Option
local function usually(help)
  return option.boolean(nil, { help = help, auto = "on" })
end

options.ramp = schema.new({
  shades = option.integer(nil, { min = 2, max = 8, help = "colours in each ramp that gmm makes", auto = "5" }),
  hue_shift = option.number(nil, { min = 0, max = 3, help = "how far shades cool and lights warm", auto = "1" }),
}, "gmm.RampOptions")

options.pixel = {
  shades = options.ramp.options.shades,
  hue_shift = options.ramp.options.hue_shift,
  dither = option.number(nil, { min = 0, max = 1, help = "the share of each step that is dithered", auto = "0" }),
  outline_color = option.color(nil, { help = "for outlines and lines", auto = "from each ramp's dark end" }),
  outline_side = option.choice(nil, { choices = { "inside", "outside" }, help = "of the silhouette", auto = "inside" }),
  depth_lines = usually("draw lines where one shape stands in front of another"),
  crease_lines = option.boolean(nil, "draw lines along sharp edges"),
  part_lines = option.boolean(nil, "draw lines between shapes that touch"),
  snap = usually("move parts by whole pixels"),
  details = usually("draw what is under a pixel wide"),
  tidy = usually("give stray single pixels a neighbour's shade"),
  ramp_layer = option.boolean(nil, { help = "add the layer `ramp`, for palette swaps", tweak = false }),
  slices = option.boolean(nil, { help = "make level slices for a sprite stack, in place of facings", tweak = false }),
}

return options
