--- The command line. It runs in the privileged state; each file in host/commands/ is one command.

local arguments = require("host.arguments")
local check = require("engine.check")
local console = require("host.console")
local path = require("engine.path")
local text = require("native.text")

---@class gmm.Command
---@field name? string set when it is loaded
---@field summary string
---@field operands string[] their names, such as "FILE"; "[FILE]" is optional and "DIR..." a list
---@field options? gmm.Flag[]
---@field plan? fun(args: table): gmm.Plan for a command that builds: where it reads and writes. The
--- file of its name in jobs/commands/ is its pipeline
---@field main? fun(args: table, command: gmm.Command, cli: gmm.cli): integer? replaces building; gives the exit status

---@class gmm.cli
local cli = {}

---@return table<string, boolean>
local function command_names()
  local names = {}
  for _, file in ipairs(text.embedded_paths("host/commands/*.lua")) do
    names[path.stem(file)] = true
  end
  return names
end

---@param name string
---@return gmm.Command
local function load_command(name)
  local command = require("host.commands." .. name)
  command.name = name
  return command
end

---@return gmm.Command[]
function cli.commands()
  local commands = {}
  for name in pairs(command_names()) do
    table.insert(commands, load_command(name))
  end
  return commands
end

---@return string
function cli.overview()
  local lines = { "gmm builds game art from Lua pipelines.", "", "usage: gmm COMMAND [OPTIONS]", "" }
  for _, command in ipairs(cli.commands()) do
    table.insert(lines, ("  %-8s %s"):format(command.name, command.summary))
  end
  return table.concat(lines, "\n") .. "\n\n`gmm COMMAND --help` lists a command's options.\n"
end

---@param argv string[]
---@return integer?
local function dispatch(argv)
  local name = table.remove(argv, 1)
  if name == "--version" then
    io.stdout:write("gmm ", text.version, "\n")
    return 0
  elseif name == "--help" or name == "-h" or not name then
    (name and io.stdout or io.stderr):write(cli.overview())
    return name and 0 or 2
  end
  arguments.as_usage(check.member, command_names(), name, "command")
  local command = load_command(name)
  local args = arguments.as_usage(arguments.parse, command, argv)
  if args.help then
    io.stdout:write(arguments.help(command))
    return 0
  end
  console.wants_json = args.json
  if args.publish or args.shard then
    require("host.sharing").check(args, command)
  end
  return (command.main or require("host.runner").main)(args, command, cli)
end

--- Exit status: 0 done, 1 failed, 2 wrong usage, 3 waiting for approval or --spend.
---@param argv string[]
---@return integer
function cli.main(argv)
  local ok, result = pcall(dispatch, argv)
  if ok then
    return result or 0
  end
  local failure = result --[[@as any]]
  console.failure(type(failure) == "table" and failure.usage or tostring(failure))
  return type(failure) == "table" and 2 or 1
end

return cli
