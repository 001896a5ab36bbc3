local arguments = require("host.arguments")

---@type gmm.Command
return {
  summary = "Serve a project to an agent, over the Model Context Protocol on standard input and output",
  operands = { "[DIR]" },
  options = {
    {
      "--spend",
      "allow the network, and up to so many paid calls while it runs",
      value = "N",
      parse = arguments.integer(0, 100000),
    },
  },
  main = function(args)
    return require("host.mcp").main(args)
  end,
}
