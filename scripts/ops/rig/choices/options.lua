--- What can be said about a rig. A script and the edits file say it in the same form, and one is laid over the other,
--- so both are read without defaults. Those are filled in where a choice is used.

local easing = require("engine.easing")
local option = require("engine.option")
local presets = require("ops.rig.presets")
local roles = require("ops.rig.roles")
local schema = require("engine.schema")

local FAR = 1e5
local NAME, SIDES = option.name(), { "left", "right" }

local choices = {}

---@param default? number
---@param unit? string
---@param help string
---@return gmm.Option
local function measure(default, unit, help)
  return option.number(default, { min = -FAR, max = FAR, unit = unit, help = help })
end

---@param help string
---@return gmm.Option
local function factor(help)
  return option.number(1, { min = 0.001, max = 100, help = help })
end

---@param help string
---@return gmm.Option
local function fractions(help)
  return option.list(nil, { of = option.number(nil, { min = -10, max = 10 }), count = 2, help = help, auto = "found" })
end

---@param fields gmm.Schema
---@param help? string
---@return gmm.Option
local function switch_or(fields, help)
  return option.either(nil, { of = { option.sparse(fields), option.boolean() }, help = help })
end

---@param each gmm.Option
---@param help string
---@return gmm.Option
local function by_name(each, help)
  return option.map({}, { of = each, help = help })
end

local BOX = schema.new({
  x = option.number(nil, { required = true }),
  y = option.number(nil, { required = true }),
  width = option.number(nil, { required = true }),
  height = option.number(nil, { required = true }),
})
local FOUR = option.list(nil, { of = measure(nil, "pixels", ""), count = 4 })

--- A box, which may name its four numbers.
choices.HINT = option.any(nil, {
  type = "number[]",
  check = function(value, name)
    local box = type(value) == "table" and value[1] == nil and BOX:given(value, name)
    return FOUR.check(box and { box.x, box.y, box.width, box.height } or value, name)
  end,
})

choices.PLACEMENT = schema.new({
  cx = measure(nil, "pixels", "where the middle of the part's image lies in the reference"),
  cy = measure(nil, "pixels", "likewise, from the top"),
  scale = factor("of the part's image"),
  rotation = measure(0, "degrees", "clockwise"),
  mirrored = option.boolean(false, "flipped left to right before it is turned"),
  z = measure(nil, nil, "its place in the order, from 0 at the back"),
  visible = option.number(nil, { min = 0, max = 1, help = "kept from a solve: the share that nothing covers" }),
  confidence = option.number(1, { min = 0, max = 1, help = "kept from a solve: the chance that it is right" }),
  sure = option.boolean(true, "kept from a solve: that chance is high"),
  guessed = option.boolean(nil, "kept from a solve: the pose covers it, so its place is a guess"),
  twin = option.boolean(nil, "kept from a solve: it fits as well in another's place"),
}, "gmm.RigPlacement")

choices.OFFSET = schema.new({
  x = measure(0, "pixels", "to the right"),
  y = measure(0, "pixels", "down"),
  rotation = measure(0, "degrees", "clockwise"),
}, "gmm.RigOffset")

choices.BONE = schema.new({
  role = option.choice(nil, { choices = roles.NAMES, help = "what its part is", auto = "from its name" }),
  side = option.choice(nil, { choices = SIDES, help = "of the character", auto = "from its name" }),
  parent = option.or_false(NAME, { help = "the part that it hangs from; false for the root", auto = "by its role" }),
  joint = fractions("where it turns, as fractions of the part's image"),
  tip = fractions("where its bone ends, likewise"),
  offset = option.sparse(choices.OFFSET, "added to the setup pose; children follow"),
}, "gmm.RigBone")

choices.IK = schema.new({
  bone = option.name(nil, "the lower of the two bones"),
  target = option.name(nil, { help = "a part to follow", auto = "a new bone at the tip, named as the IK is" }),
  mix = option.number(1, { min = 0, max = 1, help = "how far the bones follow" }),
  bend = option.choice(nil, {
    choices = { "clockwise", "counterclockwise" },
    help = "how the lower bone turns from the upper",
    auto = "as it is drawn",
  }),
}, "gmm.RigIk")

choices.WAVE = schema.new({
  amplitude = option.number(
    nil,
    { min = 0, max = FAR, unit = "pixels", help = "at the tip", auto = "6% of its length" }
  ),
  cycles = option.number(0.75, { min = 0, max = 8, help = "waves along the part" }),
  period = option.number(0.8, { min = 0.1, max = 600, unit = "seconds", help = "fitted to each animation" }),
}, "gmm.RigWave")

choices.MESH = schema.new({
  grid = option.list(
    { 6, 6 },
    { of = option.integer(nil, { min = 1, max = 16 }), count = 2, help = "columns and rows" }
  ),
  bones = option.list(nil, {
    of = NAME,
    count = { 1, 256 },
    help = "those that pull on it",
    auto = "its own, its parent and its children",
  }),
  wave = switch_or(choices.WAVE, "runs from the joint to the tip in every animation"),
}, "gmm.RigMeshOptions")

choices.KEY = schema.new({
  time = option.number(nil, { min = 0, max = 60, unit = "seconds", required = true, help = "rounded to a frame" }),
  curve = easing.option("linear", { help = "eases the way to the next key; four numbers are as in CSS" }),
}, "gmm.RigKey")

choices.ROTATE = choices.KEY:with({ angle = measure(0, "degrees", "clockwise") }, "gmm.RigRotateKey")
choices.TRANSLATE =
  choices.KEY:with({ x = choices.OFFSET.options.x, y = choices.OFFSET.options.y }, "gmm.RigTranslateKey")
choices.SCALE = choices.KEY:with({ x = factor("along the bone"), y = factor("across it") }, "gmm.RigScaleKey")

---@param key gmm.Schema
---@return gmm.Option
local function track(key)
  return option.or_false(option.list(nil, { of = option.sparse(key), count = { 0, 20000 } }), "replaces the preset's")
end

choices.TRACKS = schema.new(
  { rotate = track(choices.ROTATE), translate = track(choices.TRANSLATE), scale = track(choices.SCALE) },
  "gmm.RigTracks"
)

choices.ANIMATION = schema.new({
  preset = option.or_false(
    option.choice(nil, { choices = presets.NAMES }),
    { help = "the stock motion that it starts from", auto = "the animation's own name, if that is a preset's" }
  ),
  amplitude = option.number(1, { min = 0.1, max = 4, help = "of the preset" }),
  duration = option.number(
    nil,
    { min = 0.1, max = 60, unit = "seconds", help = "its length", auto = "the preset's, or up to the last key" }
  ),
  loop = option.boolean(true, "the last frame leads into the first"),
  bones = by_name(option.sparse(choices.TRACKS), "keys, relative to the setup pose"),
}, "gmm.RigAnimation")

--- Each fills the field of its name in gmm_recolor_desc.
choices.RECOLOR = schema.new({
  hue = option.number(0, { min = -360, max = 360, unit = "degrees", help = "added" }),
  saturation = option.number(1, { min = 0, max = 10, help = "a factor" }),
  lightness = option.number(0, { min = -1, max = 1, help = "added" }),
  contrast = option.number(1, { min = 0, max = 10, help = "a factor" }),
  brightness = option.number(0, { min = -1, max = 1, help = "added" }),
}, "gmm.Recolor")

choices.CHANGE = schema.new({
  image = option.image(nil, "in the part's place"),
  file = option.name(nil, "or its path"),
  recolor = option.sparse(choices.RECOLOR, "changes its colours"),
}, "gmm.RigVariantPart")

choices.VARIANT = schema.new({
  parts = by_name(option.sparse(choices.CHANGE), 'by part, role, side or "*"'),
  from = option.name(nil, { help = "the variant that it changes", auto = "the original" }),
  note = option.text(nil, "for people"),
}, "gmm.RigVariant")

choices.ALL = schema.new({
  hints = by_name(option.or_false(choices.HINT), "for a part, a box { x, y, width, height } round where it lies"),
  placements = by_name(
    option.or_false(
      option.either(
        nil,
        { of = { option.sparse(choices.PLACEMENT), option.choice(nil, { choices = { "auto", "missing" } }) } }
      )
    ),
    "where a part lies; false takes it out"
  ),
  order = option.list({}, { of = NAME, count = { 0, 1000 }, help = "parts from the back" }),
  names = by_name(NAME, "new names for parts"),
  hidden = by_name(option.boolean(), "parts that keep their bones but are not drawn"),
  facing = option.choice(nil, { choices = SIDES, value = "SIDE", help = "the way that it looks", auto = "found" }),
  origin = option.list(nil, {
    of = measure(nil, "pixels", ""),
    count = 2,
    unit = "pixels",
    help = "where the root lies in the reference",
    auto = "the middle of its bottom edge",
  }),
  fps = option.integer(30, { min = 1, max = 120, help = "the grid that keys lie on" }),
  bones = by_name(option.sparse(choices.BONE), "by part"),
  ik = by_name(option.or_false(option.sparse(choices.IK)), "chains of two bones that reach for a target"),
  meshes = by_name(switch_or(choices.MESH), "parts that bend"),
  animations = by_name(option.or_false(option.sparse(choices.ANIMATION)), "added to the presets; false removes one"),
  variants = by_name(option.or_false(option.sparse(choices.VARIANT)), "each is exported as a skin"),
  textures = by_name(NAME, 'the variant that a part, role, side or "*" shows by default, or "original"'),
}, "gmm.RigChoices")

return choices
