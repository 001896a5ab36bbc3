local CHOICES = require("ops.rig.choices.options")
local LAYERS = require("ops.import.options").layered
local RIGGING = require("ops.rig.options")
local arguments = require("host.arguments")
local check = require("engine.check")
local flags = require("host.flags")
local option = require("engine.option")
local schema = require("engine.schema")

---@param each gmm.Option
---@param value string
---@param help string
---@return gmm.Option
local function by_part(each, value, help)
  return option.map(nil, { of = each, value = "PART=" .. value, help = help })
end

local FLAGS = {
  { "--reference", "a picture of the whole character", value = "FILE" },
  { "--parts", "a folder with an image of each part", value = "DIR" },
  { "--sheet", "or one picture with the parts in a grid", value = "FILE" },
  { "--layered", "or, in place of all three, a Photoshop, Krita, OpenRaster or Aseprite file", value = "FILE" },
  { "-o --out", "the output folder", value = "DIR", required = true },
  { "--layout", "use this layout.json instead of solving", value = "FILE" },
  { "--edits", "placements, keys and variants (default: REFERENCE.edits.json)", value = "FILE" },
  { "--frames", "also pack the animations as sprites this tall", value = "HEIGHT", parse = arguments.integer(8, 2048) },
}
flags.add(FLAGS, RIGGING.SEGMENT, "segment")
flags.add(FLAGS, LAYERS:only("hide", "merge", "depth", "approximate"), "layers")
flags.add(FLAGS, RIGGING.RIG:only("name", "facing", "spine"), "rig")
flags.add(
  FLAGS,
  schema.new({
    hint = by_part(option.list(nil, { of = option.number(), count = 4 }), "X,Y,W,H", "a box round a part"),
    role = by_part(CHOICES.BONE.options.role, "ROLE", "a part's role"),
    parent = by_part(CHOICES.BONE.options.parent, "PART", "a part's parent"),
  }),
  "by_part"
)

---@type gmm.Command
return {
  summary = "Turn a character's parts into an animated Spine and DragonBones skeleton",
  operands = {},
  options = FLAGS,
  plan = function(args)
    local host = require("native.host")
    if args.layered and (args.reference or args.parts or args.sheet or args.layout) then
      arguments.refuse("--layered takes the place of --reference, --parts, --sheet and --layout")
    elseif not (args.layered or args.reference) then
      arguments.refuse("give --reference or --layered")
    elseif not args.layered and (args.parts == nil) == (args.sheet == nil) then
      arguments.refuse("give --parts or --sheet")
    elseif not args.layered and next(args.layers) then
      arguments.refuse("--hide, --merge, --depth and --approximate need --layered")
    elseif not args.sheet and next(args.segment) then
      arguments.refuse("--grid, --names and --holes need --sheet")
    elseif args.edits and host.kind(args.edits) ~= "file" then
      check.fail("%s: no such file", args.edits)
    end
    local edits = args.edits or require("host.project").beside(args.reference or args.layered, "edits")
    return {
      out = host.resolve(args.out),
      command = "rig",
      sources = { args.reference or args.layered, args.parts or args.sheet },
      name = args.rig.name,
      edits = host.resolve(edits),
      reads = { edits, args.layout },
    }
  end,
}
