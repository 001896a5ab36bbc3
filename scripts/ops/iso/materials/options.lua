--- The options of materials and their patterns.

local option = require("engine.option")
local schema = require("engine.schema")

local options = {}

---@param default number
---@param help string
---@return gmm.Option
local function share(default, help)
  return option.number(default, { min = 0, max = 1, help = help })
end

--- One number, or { along, up }.
---@param default number
---@param min number
---@param help string
---@return gmm.Option
local function pair(default, min, help)
  local side = option.number(nil, { min = min, max = 1e4 })
  local both = option.list(nil, { of = side, count = 2 })
  return option.either(default, { of = { side, both }, unit = "tiles", help = help })
end

options.pattern = schema.new({
  from = option.any(nil, { type = "string", help = "a pattern to start from" }),
  kind = option.choice("plain", { choices = { "plain", "cells", "stones", "ridges", "tile" }, help = "what it draws" }),
  size = pair(1, 0, "of a cell, ridge or tile; cells of no width are endless courses"),
  upright = option.boolean(false, "turns the pattern a quarter"),
  stagger = share(0, "each course's shift, in cells"),
  joint = share(0, "how much darker joints are"),
  variation = share(0, "of tone between cells"),
  overlap = share(0, "the shading of courses that overlap"),
  joint_width = option.number(0.016, { min = 0.0001, max = 1, unit = "tiles", help = "in HD" }),
  grain = share(0, "the strength of noise over it all"),
  grain_size = pair(0.125, 0.001, "of that noise"),
  paint = option.callback(nil, {
    type = "(fun(u: number, v: number): number, number?)",
    help = "tone (about 1) and height (0 to 1), over one tile",
  }),
  resolution = option.integer(32, { min = 1, max = 1024, unit = "texels", help = "a painted tile's side" }),
}, "gmm.Pattern", "A size is one number or { along, up }.")

local WRAPS = { "repeat", "clamp", "mirror" }

local WRAP_U = option.choice("repeat", { choices = WRAPS, help = "what lies past the texture's sides" })
local WRAP_V = option.choice("repeat", { choices = WRAPS, help = "what lies past its top and bottom" })
local SMOOTH = option.boolean(false, "a filtered texture blurs when it is enlarged")

options.map = schema.new({
  texture = option.any(nil, { type = "string|gmm.Image", help = "a file or an image", auto = "white" }),
  strength = option.number(1, { min = -1e6, max = 1e6, help = "multiplies what it does" }),
  wrap_u = WRAP_U,
  wrap_v = WRAP_V,
  smooth = SMOOTH,
  second_uv = option.boolean(false, "it lies on an import's second set of coordinates"),
  matrix = option.list({ 1, 0, 0, 1, 0, 0 }, {
    of = option.number(nil, { min = -1e9, max = 1e9 }),
    count = 6,
    help = "where u and v point on the texture, then their origin",
  }),
}, "gmm.Map", "A map that does not lie as the material's texture does, or has a strength.")

---@param help string
---@return gmm.Option
local function map(help)
  return option.any(nil, { type = "string|gmm.Image|gmm.Map", help = help })
end

options.material = schema.new({
  from = option.any(nil, { type = "gmm.MaterialLike", help = "a material to start from" }),
  color = option.color("#ffffff", "it must be opaque"),
  tone = option.number(1, { min = 0, max = 4, help = "multiplies the colour" }),
  pattern = option.any(nil, { type = "string|gmm.Pattern", help = "by name, or written in place" }),
  seed = option.integer(nil, { min = 0, help = "the pattern's arrangement", auto = "each variant has its own" }),
  texture = option.any(nil, { type = "string|gmm.Image", help = "drawn over the colour" }),
  texture_size = pair(1, 0.001, "at which it repeats"),
  cutout = share(0, "texels with less alpha than this are holes"),
  multiply = option.boolean(false, "the texture is filtered and multiplies the colour"),
  wrap_u = WRAP_U,
  wrap_v = WRAP_V,
  smooth = SMOOTH,
  glow = map("a texture of what shines by itself"),
  glow_color = option.color("#ffffff", "multiplies the glow"),
  clear_map = map("its red takes from the alpha that `cutout` tests"),
  normal_map = map("tilts the normals; green is up the texture"),
  occlusion_map = map("its red is how much of the sky's light gets in"),
  roughness_map = map("its green is how rough it is, in place of `specular`"),
  metal_map = map("its blue is how much of it is metal, in HD"),
  unlit = option.boolean(false, "the colour layer shows its colour as it is"),
  one_sided = option.boolean(false, "unseen from behind"),
  shadowless = option.boolean(false, "it shades nothing"),
  mask = option.integer(nil, { min = 1, max = 3, help = "the channel of the mask layer that marks it" }),
  specular = share(0.02, "how much it gleams"),
  emissive = share(0, "how much it shines by itself"),
  bump = option.number(0, { min = 0, max = 4, help = "how far the pattern's relief tilts the normals" }),
  translucency = share(0, "for foliage: light wraps round it"),
  grime = share(0, "how much darker it is at the ground"),
  metal = share(0, "in HD, 1 is a metal of its colour"),
  roughness = option.number(nil, { min = 0, max = 1, help = "in HD, 0 is polished", auto = "from `specular`" }),
  reflectance = option.number(1, { min = 0, max = 25, help = "in HD, multiplies the sheen of what is not metal" }),
  opacity = share(1, "in HD, less lets what is behind it show"),
  blend = option.boolean(false, "in HD, its texture's alpha multiplies that"),
  transmission = share(0, "in HD, 1 is glass of its colour"),
  absorption = option.vector(nil, "in HD, glass lets through exp(-absorption) of red, green and blue"),
  thickness_map = map("its green multiplies that"),
  ramp = option.list(
    nil,
    { of = option.color(), count = { 1, 8 }, help = "in the pixel style, its shades from dark to bright" }
  ),
  swap = option.integer(nil, { min = 1, max = 255, help = "its number in the `ramp` layer" }),
}, "gmm.Material")

options.material:lax("color")

return options
