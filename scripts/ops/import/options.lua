--- The options of reading pictures and cutting sheets.

local IMAGE = require("ops.image.options")
local option = require("engine.option")
local schema = require("engine.schema")

local load = schema.new({
  data = option.boolean(false, "keep the stored values, whatever the colour profile, as for normal maps"),
}, "gmm.LoadOptions")

---@param help string
---@return gmm.Option
local function layer_names(help)
  return option.list(nil, { of = option.text(), count = { 1 }, value = "LAYER,...", help = help })
end

local chosen = load:with({
  layers = layer_names("only these, or groups, even if hidden"),
  hide = layer_names("leave out these layers or groups"),
}, "gmm.LayerChoiceOptions")

local flatten = chosen:with({
  approximate = option.boolean(false, "leave out what cannot be drawn, such as a layer effect, with a warning"),
  verify = option.boolean(true, "warn if the layers do not add up to the picture that the editor stored"),
}, "gmm.FlattenOptions")

return {
  load = load,
  load_all = load:with({
    working_files = option.boolean(false, "take layered files and SVG even where they lie among exported pictures"),
  }, "gmm.LoadAllOptions"),
  chosen = chosen,
  flatten = flatten,
  layered = flatten:with({
    merge = layer_names("groups that make one sprite each"),
    depth = option.integer(
      nil,
      { min = 1, help = "groups at this level make one sprite each; 1 is the top", auto = "none" }
    ),
    hidden = option.boolean(false, "hidden layers make sprites too"),
    trim = option.boolean(true, "cut each sprite to its pixels; if not, all have the canvas's size"),
    name = option.name(nil, { help = "what the sprites' names start with", auto = "nothing" }),
  }, "gmm.LayeredOptions"),
  aseprite = chosen:with({
    name = option.name(nil, { help = "what the sprites' names start with", auto = "the file's name" }),
    slices = option.boolean(false, "a sprite for each slice, in place of the frames"),
  }, "gmm.AsepriteOptions"),
  slice = schema
    .new({
      size = IMAGE.size(nil, 1, 16384, { help = "cut into cells of this size", flag = "--slice" }),
      grid = option.list(nil, {
        of = option.integer(nil, { min = 1, max = 16384 }),
        count = 2,
        help = "or into so many columns and rows",
        flag = "--slice-grid",
        value = "CxR",
      }),
      margin = IMAGE.pixels(0, 0, 16384, "round a sheet", "--slice-margin"),
      spacing = IMAGE.pixels(0, 0, 16384, "between cells", "--slice-spacing"),
      keep_empty = option.boolean(false, { help = "keep wholly clear cells too", flag = false }),
    }, "gmm.SliceOptions")
    :lax(),
}
