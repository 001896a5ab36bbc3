--- The options of gmm.rig, its parts and a rig's methods. Those that the edits file takes too are in choices/.

local CHOICES = require("ops.rig.choices.options")
local KEYING = require("ops.key.options")
local LAYERS = require("ops.import.options").layered
local PACKING = require("ops.pack.options")
local check = require("engine.check")
local option = require("engine.option")
local schema = require("engine.schema")

local options = {}

---@param help string
---@return gmm.Option
local function picture(help)
  return option.either(nil, { of = { option.image(), option.text() }, help = help })
end

options.SEGMENT = schema.new({
  grid = option.list({ 4, 4 }, {
    of = option.integer(nil, { min = 1, max = 16 }),
    count = 2,
    value = "CxR",
    help = "the sheet's columns and rows",
  }),
  names = option.list(nil, {
    of = option.or_false(option.name()),
    value = "PART,...",
    help = "the sheet's cells, row by row",
    auto = "a humanoid's if it is 4 by 4",
  }),
  holes = option.boolean(false, "on a sheet, clear background that a part encloses"),
  key = option.sparse(KEYING, "for a sheet on an opaque background"),
}, "gmm.SegmentOptions", "How a sheet is cut. A cell whose name is false is skipped.")

options.SOLVE = schema.new({
  hints = option.map({}, { of = option.or_false(CHOICES.HINT), help = CHOICES.ALL.options.hints.help }),
  fixed = option.map({}, {
    of = option.or_false(option.sparse(CHOICES.PLACEMENT)),
    help = "parts that stay where they are put, each with at least its cx and cy",
  }),
  count = option.integer(nil, { min = 1, help = "more parts than this is an error" }),
  key = option.sparse(KEYING, "for a reference on an opaque background"),
}, "gmm.SolveOptions")

options.RIG = CHOICES.ALL:with({
  name = option.name("rig", "of the exports, and of the rig in the edits file"),
  parts = option.any(nil, {
    type = "gmm.Set|table<string, gmm.Image>|string",
    check = function(value, name)
      return type(value) == "string" and value or check.type(value, name, "table")
    end,
    help = "an image of each, or their folder or glob",
  }),
  sheet = picture("all the parts on one picture, instead"),
  layered = option.any(nil, {
    type = "gmm.FileSource",
    help = "or a Photoshop, Krita, OpenRaster or Aseprite file, whose layers are the parts in their places",
  }),
  layers = option.sparse(LAYERS:only("layers", "hide", "merge", "depth", "approximate", "verify"), "which of them"),
  segment = option.record(nil, { of = options.SEGMENT, help = "how the sheet is cut" }),
  reference = picture("the whole character, in which the parts are found"),
  layout = option.map(
    nil,
    { of = option.any(nil, {}), type = "table", help = "where the parts lie, as in layout.json" }
  ),
  count = options.SOLVE.options.count,
  key = options.SOLVE.options.key,
  spine = option.choice("4.2", {
    choices = { "4.2", "4.3" },
    noun = "Spine version",
    help = "the version of the game's Spine runtime",
  }),
  pack = option.sparse(
    PACKING:only("max_size", "padding", "power_of_two", "premultiply", "filter"),
    "for the exports' atlases"
  ),
}, "gmm.RigOptions")

options.IMAGE = schema.new({
  scale = option.number(nil, { min = 0.001, max = 100, help = "of the reference", auto = "1" }),
  height = option.number(nil, { min = 1, max = 16384, unit = "pixels", help = "the character's, instead of a scale" }),
  skin = option.name("default", "the variant that it wears"),
}, "gmm.RigImageOptions")

options.FRAMES = options.IMAGE:with({
  animations = option.list(nil, { of = option.name(), help = "those to draw", auto = "all" }),
  fps = option.number(15, { min = 0.1, max = 120, help = "frames a second" }),
}, "gmm.RigFramesOptions")

options.HOLD = schema.new({
  bone = option.name(nil, { required = true, help = "whose track it is" }),
  kind = option.choice(nil, { choices = CHOICES.TRACKS.names, required = true, help = "which of its tracks" }),
  values = option.list(nil, { of = option.number(), required = true, help = "an angle, or x and y" }),
}, "gmm.RigHold", "Values to try in place of one track's.")

options.SEGMENT:lax()
options.FRAMES:lax()
options.RIG:lax("name")

return options
