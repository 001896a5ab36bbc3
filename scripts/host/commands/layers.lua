local IMPORT = require("ops.import.options")
local arguments = require("host.arguments")
local flags = require("host.flags")

local options = {
  { "-o --out", "a folder for the layers, or a .png for one picture of them", value = "OUT", required = true },
}

---@type gmm.Command
return {
  summary = "Write each layer of a Photoshop, Krita, OpenRaster or Aseprite file as a PNG, with its place",
  operands = { "SOURCE" },
  options = flags.add(options, IMPORT.layered, "how"),
  plan = function(args)
    local plan = require("host.picture_command")("layers", args)
    for _, name in ipairs(args.name and IMPORT.layered.names or {}) do
      if args.how[name] ~= nil and not IMPORT.flatten.options[name] then
        arguments.refuse(("--%s is for a sprite of each layer, so -o must be a folder"):format(name))
      end
    end
    return plan
  end,
}
