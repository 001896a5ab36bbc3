local IMAGE = require("ops.image.options")
local flags = require("host.flags")

local options = { { "-o --out", "a folder or, for one picture, a .png", value = "OUT", required = true } }

---@type gmm.Command
return {
  summary = "Put a drop shadow under a picture, or under each in a folder",
  operands = { "SOURCE" },
  options = flags.add(options, IMAGE.drop_shadow, "how"),
  plan = function(args)
    return require("host.picture_command")("shadow", args)
  end,
}
