--- The options of dressing a model, and of wearing its gear.

local ISO = require("ops.iso.options")
local option = require("engine.option")
local schema = require("engine.schema")

local options = {}

local TURNS = option.integer(nil, { min = 2, max = 360, help = "facings of its own, as a turret has" })
local SHADE = option.choice(nil, {
  choices = { "none", "body", "gear", "facings" },
  help = "how far shade is followed, each costing more sprites",
  auto = "gear for up to 16 options, and then body",
})

options.slot = schema.new({
  options = option.any(nil, { type = "gmm.SlotChoices", required = true, help = "what may be worn in it" }),
  bone = option.name(nil, "the node or joint that its files and imports hang on"),
  turns = TURNS,
  mount = option.either(nil, {
    of = { option.name(), option.vector() },
    help = "the point, node or place that it turns about",
    auto = "the point named after the slot, or each option's own node",
  }),
}, "gmm.Slot")

options.dress = ISO.bake:only("turns", "params", "without", table.unpack(ISO.look.names)):with({
  slots = option.any(nil, { type = "table<string, gmm.Slot|gmm.SlotChoices>", required = true, help = "by name" }),
  shade = SHADE,
}, "gmm.DressOptions", "With those of a bake, except `only`. The style must be plain.")

options.choice = schema.new({
  option = option.name(nil, { required = true, help = "what is worn" }),
  turn = option.integer(nil, { min = 0, max = 359, help = "its facing, from 0", auto = "the nearest to the body's" }),
}, "gmm.Turned")

--- The same, as `gmm bake` takes them.
options.flags = schema.new({
  slot = option.map(nil, {
    of = option.list(nil, { of = option.name(), count = { 1 } }),
    value = "SLOT=A,B",
    help = "dress it: each part, node or model file is an option, and A+B is one of two parts",
  }),
  bone = option.map(nil, { of = option.name(), value = "SLOT=NODE", help = "hang a slot's files on this bone" }),
  slot_turns = option.map(nil, { of = TURNS, value = "SLOT=N", help = "give a slot facings of its own" }),
  mount = option.map(nil, {
    of = option.either(nil, { of = { option.vector(), option.name() } }),
    value = "SLOT=NODE|X,Y,Z",
    help = "the node, point or place that it turns about",
  }),
  shade = SHADE,
})

return options
