local FRAMES = require("ops.film.options").frames
local KEYING = require("ops.key.options")
local flags = require("host.flags")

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
    return require("host.picture_command")("key", args)
  end,
}
