--- The options of bakes and models. Materials, shapes and imports have their own.

local ANIMATE = require("engine.set.options").animate
local LOOK = require("ops.iso.look.options")
local option = require("engine.option")
local overlay = require("engine.overlay")
local schema = require("engine.schema")

local options = {}

local MATERIAL, BUILD = "gmm.MaterialLike", "fun(m: gmm.Builder, p: gmm.ModelParams): any"

---@param default? number
---@param help? string
---@return gmm.Option
local function share(default, help)
  return option.number(default, { min = 0, max = 1, help = help })
end

---@param help string
---@param flag? string
---@return gmm.Option
local function parts(help, flag)
  local list = option.list(nil, { of = option.name(), count = { 1 } })
  return option.either(nil, { of = { list, option.name() }, flag = flag, value = "A,B", help = help })
end

local SIDES = option.list(nil, { of = option.number(nil, { min = 0, max = 4096 }), count = 2 })
local STEPS = option.integer(nil, { min = 2, max = 16 })
local RAMP = option.list(nil, { of = option.number(nil, { min = 0, max = 2 }), count = { 1, 16 } })

options.camera = schema.new({
  tile = option.either(32, {
    of = { option.number(nil, { min = 1, max = 4096 }), SIDES },
    unit = "pixels",
    value = "W[,H]",
    help = "a tile's width, or its width and height; gmm bake picks one that suits an import",
  }),
  rise = option.number(nil, { min = 0, max = 1e4, help = "pixels for a tile of height", auto = "11/16 of tile" }),
  yaw = option.number(45, { unit = "degrees", help = "45 looks along the diagonal, 0 straight at the +y side" }),
  pitch = option.number(nil, { min = 0, max = 90, unit = "degrees", help = "for a true orthographic view" }),
})

local finish = {
  rays = option.integer(
    32,
    { min = 16, max = 1024, help = "the directions of ambient occlusion; in HD, of all light" }
  ),
  reach = option.number(1, { min = 0.001, max = 1000, unit = "tiles", help = "how far occlusion reaches" }),
  ground = option.boolean(nil, { help = "let the ground occlude", auto = "on, but in the pixel style" }),
  outline = option.either(
    nil,
    { of = { option.boolean(), share(nil) }, help = "darken the edges", auto = "on in the pixel style" }
  ),
  toon = option.either(nil, {
    of = { STEPS, RAMP },
    value = "N",
    parse = function(text, flag)
      return STEPS.check(tonumber(text) or text, flag)
    end,
    help = "light in this many steps; Lua may list their brightnesses",
  }),
  palette = option.any(nil, {
    type = "gmm.PaletteSource",
    of = option.text(),
    value = "FILE",
    help = "use only these colours, or those of this picture or palette file",
  }),
  antialias = option.boolean(nil, { help = "soften the silhouette's alpha", auto = "on in HD" }),
  shadow = option.boolean(false, "add a ground shadow, NAME.shadow, for each sprite"),
  stamp = option.boolean(true, "make the stamp, by which a sprite casts shadows in scenes"),
}

options.look = options.camera:with(overlay(finish, LOOK.style, LOOK.light, LOOK.hd, LOOK.pixel), "gmm.LookOptions")

options.bake = options.look:with({
  turns = option.integer(nil, { min = 1, max = 360, help = "facings, evenly round", auto = "the model's own, or 1" }),
  params = option.map(nil, { of = option.any(nil, {}), flag = false, help = "values for the models' parameters" }),
  only = parts("draw these parts alone, hidden and shaded by the rest", "--parts"),
  without = parts("leave these parts out"),
}, "gmm.BakeOptions")

options.action = ANIMATE:only("durations", "events", "travel", "moves"):with({
  frames = option.integer(nil, { min = 1, max = 4096, help = "how many pictures", auto = "one for each phase" }),
  phases = option.list(
    nil,
    { of = share(), count = { 1, 4096 }, help = "each frame's p.phase", auto = "evenly spaced" }
  ),
  fps = option.number(nil, { min = 0.001, max = 1000, help = "frames a second", auto = "the model's" }),
  loop = option.boolean(nil, { help = "whether it repeats", auto = "true" }),
}, "gmm.Action")

options.model = schema.new({
  build = option.callback(nil, { type = BUILD, required = true, help = "draws it" }),
  name = option.text(
    nil,
    { help = "what its sprites are called", auto = "its file's name, or its key in the table that the file returns" }
  ),
  params = option.any(nil, { type = "table<string, any>", help = "its parameters, with their defaults" }),
  variants = option.either(nil, {
    of = { option.integer(nil, { min = 1, max = 4096 }), option.any(nil, {}) },
    type = "integer|string[]|table<string, table>",
    help = "how many, their names, or each one's parameters by its name",
  }),
  actions = option.any(nil, { type = "table<string, gmm.Action>", help = "its animations, by name" }),
  frames = option.integer(nil, { min = 1, max = 4096, help = "for a model with one animation" }),
  fps = option.number(nil, { min = 0.001, max = 1000, help = "frames a second", auto = "10" }),
  turns = option.integer(nil, { min = 1, max = 360, help = "facings, evenly round", auto = "1" }),
  roundness = option.integer(
    nil,
    { min = 1, max = 8, help = "multiplies the sides and rings that round shapes have by default", auto = "1" }
  ),
  footprint = option.list(nil, {
    of = option.number(nil, { min = 0, max = 1e4 }),
    count = 2,
    unit = "tiles",
    help = "the ground that it takes",
    auto = "{ 1, 1 }, or what an import covers",
  }),
  category = option.text(nil, { help = "for the manifest and contact sheets", auto = "its folder's name" }),
  role = option.text(nil, "for the manifest, and for a render's `hide`"),
  front = option.choice(nil, {
    choices = { "+x", "+y", "-x", "-y" },
    noun = "side",
    help = "the way that it faces when unturned",
    auto = '"+y"',
  }),
  ghost = option.boolean(nil, "whether a cutaway may fade it"),
  look = option.any(nil, { type = "gmm.LookOptions", help = "overrides those of the bake, but for the camera" }),
}, "gmm.ModelOptions")

options.placement = schema.new({
  at = option.vector(nil, { unit = "tiles", help = "where it goes", auto = "the origin" }),
  rotate = option.either(nil, {
    of = { option.number(), option.vector() },
    unit = "degrees",
    help = "about z, or about x, then y, then z. Positive takes x to y, y to z and z to x",
  }),
  scale = option.either(nil, { of = { option.number(), option.vector() }, help = "a factor, or one for each axis" }),
}, "gmm.Placement", "Scaled, then rotated, then moved.")

options.group = options.placement:with({
  material = option.any(nil, { type = MATERIAL, help = "for the shapes in it that name none" }),
}, "gmm.GroupOptions")

options.glass = schema.new({
  tint = option.vector(nil, { required = true, help = "red, green and blue, from 0 to 1" }),
  transmittance = option.number(nil, { min = 0, max = 1, required = true, help = "how much light gets through" }),
})

options.mark = schema.new({
  from = option.vector(nil, { required = true, help = "a corner" }),
  to = option.vector(nil, { required = true, help = "the opposite one" }),
  glass = option.any(nil, { type = "gmm.Glass", help = "it tints light, and does not stop it" }),
}, "gmm.MarkOptions")

options.floor = schema.new({
  from = option.vector(nil, { required = true, help = "a corner" }),
  to = option.vector(nil, { required = true, help = "the opposite one" }),
}, "gmm.FloorOptions")

options.joint = schema.new({
  name = option.name(nil, { required = true, help = "what poses call it" }),
  parent = option.text(nil, "an earlier joint"),
  at = option.vector(nil, { required = true, help = "from the parent, at rest" }),
}, "gmm.Joint")

options.camera:lax()

return options
