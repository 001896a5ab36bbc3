local IMAGE = require("ops.image.options")
local flags = require("host.flags")

local options = { { "-o --out", "a folder or, for one picture, a .png", value = "OUT", required = true } }

---@type gmm.Command
return {
  summary = "Draw a line round a picture, or round each in a folder",
  operands = { "SOURCE" },
  options = flags.add(options, IMAGE.outline, "how"),
  plan = function(args)
    return require("host.picture_command")("outline", args)
  end,
}
