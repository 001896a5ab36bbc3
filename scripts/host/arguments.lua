--- Parses a command's arguments, and writes its --help, from its declaration.

local check = require("engine.check")
local host = require("native.host")
local path = require("engine.path")

---@class gmm.Flag
---@field [1] string its spellings, such as "-o --out"; the last, with "_" for "-", is its key in the arguments
---@field [2] string its help
---@field value? string what its value is called in the help; without this it is a switch
---@field parse? fun(text: string, flag: string, earlier: any): any
---@field required? boolean
---@field key? string in place of that key
---@field group? string its value goes into this table of the arguments
---@field declared? gmm.Option the option that it comes from
---@field constant? boolean what a switch sets; true by default
---@field is_file? boolean its value names a file, which is added to `named_files` in the arguments

---@class gmm.arguments
local arguments = {}

--- Calls fn, and makes any error in it wrong usage (exit status 2).
---@param fn function
---@param ... any
---@return any
function arguments.as_usage(fn, ...)
  local ok, result = pcall(fn, ...)
  return ok and result or error({ usage = result })
end

--- Raises wrong usage.
---@param format string
---@param ... any
function arguments.refuse(format, ...)
  error({ usage = format:format(...) })
end

--- The flag of a command that writes several files of one name.
---@type gmm.Flag
arguments.NAMED_OUT =
  { "-o --out", "the files' folder and name, without an ending", value = "OUT/NAME", required = true }

--- Parts that flag's value.
---@param out string
---@param endings table<string, boolean> of the files, one of which may have been typed
---@return string folder resolved
---@return string name
function arguments.folder_and_name(out, endings)
  local name = endings[path.ending(out)] and path.stem(out) or path.base(out)
  if not path.is_plain(name) then
    arguments.refuse('-o takes a folder and a name, such as out/game, not "%s"', out)
  end
  return host.resolve(path.folder(out)), name
end

--- A parser for whole numbers.
---@param min integer
---@param max integer
---@return fun(text: string, flag: string): integer
function arguments.integer(min, max)
  return function(text, flag)
    return check.integer(tonumber(text) or text, flag, min, max)
  end
end

--- Collects an option that may be given many times.
---@param text string
---@param _ string
---@param earlier string[]?
---@return string[]
function arguments.repeated(text, _, earlier)
  local list = earlier or {}
  table.insert(list, text)
  return list
end

---@type gmm.Flag
arguments.DEFINE = {
  "-D --define",
  "set a parameter for this run; may be repeated",
  value = "NAME=VALUE",
  parse = function(text, flag, earlier)
    local name, value = text:match("^([^=]+)=(.*)$")
    local defines = earlier or {}
    defines[name or check.fail('%s takes NAME=VALUE, not "%s"', flag, text)] = value
    return defines
  end,
}

---@type gmm.Flag
arguments.ALLOW_READ =
  { "--allow-read", "let scripts read there too; may be repeated", value = "DIR", parse = arguments.repeated }

--- Parses "2/4".
---@param text string
---@param flag string
---@return { index: integer, count: integer }
local function shard(text, flag)
  local index, count = text:match("^(%d+)/(%d+)$")
  if not index then
    check.fail('%s takes a share such as 2/4, not "%s"', flag, text)
  end
  count = check.integer(tonumber(count), "the number of shards", 1, 64)
  return { index = check.integer(tonumber(index), "the shard", 1, count), count = count }
end

--- Parses "8MB" or "ui=8MB".
---@param text string
---@param flag string
---@param earlier? gmm.Budget[]
---@return gmm.Budget[]
local function budget(text, flag, earlier)
  local list, name, size = earlier or {}, text:match("^(.+)=([^=]*)$")
  local kind = flag == "--budget" and "bytes" or "gpu"
  table.insert(list, { of = name, kind = kind, limit = require("engine.sizes").parse(size or text, flag) })
  return list
end

---@type gmm.Flag[]
arguments.BUILDING = {
  { "-j --jobs", "threads to use (default: one a core)", value = "N", parse = arguments.integer(1, 256) },
  { "--cache", "keep the cache here", value = "DIR" },
  { "--no-cache", "neither read nor write the cache" },
  { "--publish", "upload results to the cache that GMM_SHARED_CACHE names" },
  { "--shard", "do one share of the work and publish it; write no outputs", value = "I/N", parse = shard },
  { "--force", "replace files that this job did not write, or that were edited since" },
  { "--spend", "allow the network, and up to so many paid calls", value = "N", parse = arguments.integer(0, 100000) },
  arguments.ALLOW_READ,
  { "--allow-run", "let the pipeline run other programs, with gmm.run" },
  { "--optimize", "take longer, for smaller pictures and tighter atlases" },
  { "--report", "list the bytes and GPU memory that each atlas and folder costs" },
  {
    "--budget",
    "fail if the outputs, or those of NAME, are larger; may be repeated",
    value = "[NAME=]SIZE",
    parse = budget,
  },
  { "--gpu-budget", "the same for GPU memory", value = "[NAME=]SIZE", parse = budget },
  { "--explain", "say why each step ran" },
  { "--json", "print the result as one JSON object" },
}

---@param command gmm.Command
---@return gmm.Flag[]
function arguments.options_of(command)
  local options = { table.unpack(command.options or {}) }
  table.move(arguments.BUILDING, 1, command.plan and #arguments.BUILDING or 0, #options + 1, options)
  table.insert(options, { "-h --help", "show this" })
  return options
end

---@param option gmm.Flag
---@return string
local function key_of(option)
  return option.key or (option[1]:match("%-%-(%S+)$"):gsub("-", "_"))
end

local PATHS = { DIR = true, F = true, FILE = true, GLOB = true, IMAGE = true, OUT = true, SOURCE = true }

--- Where the help calls a value by a path's name, it is turned from the system's way of writing one to gmm's.
---@param option gmm.Flag
---@param value string
---@return string
local function accepted(option, value)
  for word in option.value:gmatch("%u+") do
    if PATHS[word] then
      return (value:gsub("[^=]+", host.accept))
    end
  end
  return value
end

--- Windows' shells leave a pattern to the program. One that matches nothing stays as it is.
---@param operands string[]
---@return string[]
local function expanded(operands)
  local files = {}
  for _, operand in ipairs(operands) do
    local folder = operand:find("[*?]") and not host.kind(operand) and path.plain_folder(operand)
    local found = folder and host.glob(host.resolve(folder), operand:sub(#folder + 1)) or {}
    for _, name in ipairs(found) do
      table.insert(files, folder .. name)
    end
    files[#files + 1] = not found[1] and operand or nil
  end
  return files
end

---@param command gmm.Command
---@param operands string[]
---@param args table<string, any>
local function bind_operands(command, operands, args)
  for i, operand in ipairs(operands) do
    operands[i] = host.accept(operand)
  end
  for _, name in ipairs(command.operands) do
    local key = name:match("[%w_]+"):lower()
    if #operands == 0 and not name:find("^%[") then
      check.fail("%s is missing; see `gmm %s --help`", name, command.name)
    elseif name:find("...", 1, true) then
      args[key], operands = PATHS[key:upper()] and expanded(operands) or operands, {}
    else
      args[key] = table.remove(operands, 1)
    end
  end
  if operands[1] then
    check.fail('did not expect "%s"; see `gmm %s --help`', operands[1], command.name)
  end
end

---@param command gmm.Command
---@param argv string[]
---@return table<string, any>
function arguments.parse(command, argv)
  local by_flag, args, operands = {}, {}, {}
  for _, option in ipairs(arguments.options_of(command)) do
    for flag in option[1]:gmatch("%S+") do
      by_flag[flag] = option
    end
    if option.group then
      args[option.group] = {}
    end
  end
  local i = 1
  while argv[i] and argv[i] ~= "--" do
    local flag, value = argv[i]:match("^(%-%-[^=]+)=(.*)$")
    if not flag then
      flag, value = argv[i]:match("^(%-[^-])(.+)$")
    end
    flag = flag or argv[i]:match("^%-.+")
    local option = flag and check.member(by_flag, flag, "option")
    local values = option and args[option.group] or args
    if not option then
      table.insert(operands, argv[i])
    elseif not option.value then
      values[key_of(option)] = value and check.fail("%s takes no value", flag) or option.constant ~= false
    else
      i = value and i or i + 1
      value = accepted(option, value or argv[i] or "")
      if value == "" then -- often a shell variable that was not set
        check.fail("%s needs a value: %s", flag, option.value)
      end
      values[key_of(option)] = option.parse and option.parse(value, flag, values[key_of(option)]) or value
      args.named_files = option.is_file and arguments.repeated(value, flag, args.named_files) or args.named_files
    end
    i = i + 1
  end
  if not args.help then
    bind_operands(command, table.move(argv, i + 1, #argv, #operands + 1, operands), args)
    for _, option in ipairs(command.options or {}) do
      if option.required and not (args[option.group] or args)[key_of(option)] then
        check.fail("%s %s is missing; see `gmm %s --help`", option[1]:match("%S+"), option.value, command.name)
      end
    end
  end
  return args
end

--- Such as "-o, --out DIR".
---@param option gmm.Flag
---@return string
function arguments.spelling(option)
  return option[1]:gsub(" ", ", ") .. (option.value and " " .. option.value or "")
end

--- The command with all that it must be given.
---@param command gmm.Command
---@return string
function arguments.usage(command)
  local words = { "gmm", command.name, table.unpack(command.operands) }
  for _, option in ipairs(command.options or {}) do
    words[#words + 1] = option.required and option[1]:match("%S+") .. " " .. option.value or nil
  end
  return table.concat(words, " ")
end

---@param command gmm.Command
---@return string
function arguments.help(command)
  local lines = {}
  for i, option in ipairs(arguments.options_of(command)) do
    lines[i] = ("  %-26s %s\n"):format(arguments.spelling(option), option[2])
  end
  return ("usage: %s [OPTIONS]\n%s\n\n%s"):format(arguments.usage(command), command.summary, table.concat(lines))
end

return arguments
