local check = require("engine.check")

local FORMATS = { api = true, bash = true, fish = true, man = true, markdown = true, types = true, zsh = true }

---@param args table<string, any>
---@param cli gmm.cli
---@return string
local function answer(args, cli)
  if args.as == "types" then
    return require("jobs.help.option_types")()
  elseif args.as then
    return (args.as == "api" and require("jobs.help.reference") or require("host.manual")[args.as])(cli.commands())
  elseif not args.topic then
    return cli.overview()
  end
  for _, command in ipairs(cli.commands()) do
    if command.name == args.topic then
      return require("host.arguments").help(command)
    end
  end
  return require("jobs.help.topic")(args.topic) .. "\n"
end

---@type gmm.Command
return {
  summary = "Explain a command, or a part of the Lua API such as gmm.pack",
  operands = { "[TOPIC]" },
  options = {
    {
      "--as",
      "write all of it as api, markdown or man, the options as types, or as completions for bash, zsh or fish",
      value = "FORMAT",
      parse = function(name)
        return check.member(FORMATS, name, "format") and name
      end,
    },
  },
  main = function(args, _, cli)
    io.stdout:write(answer(args, cli))
  end,
}
