local arguments = require("host.arguments")
local build = require("host.commands.build")

---@type gmm.Command
return {
  summary = "Look at a pipeline's pictures and tweak them in the browser",
  operands = { "FILE" },
  options = {
    { "-o --out", "the output folder (default: assets/NAME in the project)", value = "DIR" },
    { "--port", "listen on this port (default: a free one)", value = "N", parse = arguments.integer(1, 65535) },
    arguments.DEFINE,
  },
  plan = build.plan,
  main = function(args, command)
    return require("host.studio").main(args, command)
  end,
}
