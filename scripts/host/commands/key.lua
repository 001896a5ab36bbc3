local KEYING = require("ops.key.options")
local arguments = require("host.arguments")
local flags = require("host.flags")
local path = require("engine.path")

---@type gmm.Command
return {
  summary = "Take the green screen from a picture, a folder of them or a clip",
  operands = { "SOURCE" },
  options = flags.add({
    { "-o --out", "a folder or, for one picture, a .png", value = "OUT", required = true },
    { "--frames", "so many of a clip's, evenly spread (default: all)", value = "N", parse = arguments.integer(1, 1e5) },
    { "--size", "shrink a clip to this longest side", value = "N", parse = arguments.integer(8, 16384) },
    { "--preview", "add NAME.preview.png: over black, over white, and the matte" },
  }, KEYING, "keying"),
  plan = function(args)
    local resolve = require("native.host").resolve
    args.name = path.ending(args.out) == "png" and path.base(args.out) or nil
    return {
      out = resolve(args.name and path.folder(args.out) or args.out),
      command = "key",
      sources = { args.source },
      name = args.name,
    }
  end,
}
