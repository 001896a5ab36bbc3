local OPTIONS = require("ops.palette.options")
local arguments = require("host.arguments")
local flags = require("host.flags")
local path = require("engine.path")

local options = {
  {
    "-o --out",
    "a folder, a .png for one picture, or a .gpl for SOURCE's own palette",
    value = "OUT",
    required = true,
  },
  { "--palette", "the palette to fit the pictures to, or the one that --swap and --index start from", value = "FILE" },
  {
    "--swap",
    "make a variant in this palette, in a folder of its name; may be repeated",
    value = "FILE",
    parse = arguments.repeated,
  },
  { "--index", "write NAME.index.png for each picture, and palette.png with a row for each palette" },
}
flags.add(options, OPTIONS.choose, "choosing")
flags.add(options, OPTIONS.fit, "fitting")
flags.add(options, OPTIONS.swap, "swapping")

---@type gmm.Command
return {
  summary = "Fit pictures to a palette, swap their colours, or write the palette that they have",
  operands = { "SOURCE" },
  options = options,
  plan = function(args)
    local listing, swaps = path.ending(args.out) == "gpl", args.swap or {}
    local fitting = not (listing or swaps[1] or args.index)
    if listing and (args.palette or swaps[1] or args.index) then
      arguments.refuse("a .gpl gets SOURCE's own colours, so it takes no --palette, --swap or --index")
    elseif args.palette and args.choosing.colors then
      arguments.refuse("give --palette or --colors, not both")
    elseif not (listing or args.palette) and (swaps[1] or not (args.index or args.choosing.colors)) then
      arguments.refuse("--palette%s is missing; see `gmm palette --help`", swaps[1] and "" or " or --colors")
    elseif next(args.fitting) and not fitting then
      arguments.refuse("--dither and --hard-alpha are for fitting, not for --swap, --index or a .gpl")
    elseif next(args.swapping) and (args.index or not swaps[1]) then
      arguments.refuse("--tolerance is for --swap, without --index")
    end
    local plan = require("host.picture_command")("palette", args, listing)
    plan.reads = table.move(swaps, 1, #swaps, 1, {})
    table.insert(plan.reads, args.palette)
    return plan
  end,
}
