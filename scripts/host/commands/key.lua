local FRAMES = require("ops.film.options").frames
local KEYING = require("ops.key.options")
local flags = require("host.flags")
local path = require("engine.path")

local options = {
  { "-o --out", "a folder or, for one picture, a .png", value = "OUT", required = true },
  { "--preview", "add NAME.preview.png: over black, over white, and the matte" },
}
flags.add(options, FRAMES:only("count", "size"), "frames")
flags.add(options, KEYING, "keying")

---@type gmm.Command
return {
  summary = "Take the green screen from a picture, a folder of them or a clip",
  operands = { "SOURCE" },
  options = options,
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
