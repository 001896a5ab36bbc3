--- The command line described for other readers: a man page, the manual's tables, and three shells.

local arguments = require("host.arguments")
local text = require("native.text")

---@type table<string, fun(all: gmm.Command[]): string>
local formats = {}

--- The pieces that `line` gives for each item, joined.
---@generic T
---@param list T[]
---@param line fun(item: T): string
---@return string
local function each(list, line)
  local pieces = {}
  for i, item in ipairs(list) do
    pieces[i] = line(item)
  end
  return table.concat(pieces)
end

---@param words string
---@return string
local function roff(words)
  return "\\&" .. words:gsub("\\", "\\e"):gsub("%-", "\\-")
end

function formats.man(all)
  local function options(list)
    return each(list, function(option)
      return (".TP\n\\fB%s\\fR\n%s\n"):format(roff(arguments.spelling(option)), roff(option[2]))
    end)
  end
  local parts = {
    VERSION = text.version,
    BUILDING = options(arguments.BUILDING),
    COMMANDS = each(all, function(command)
      local head = ".SS %s\n%s.\n"
      return head:format(roff(arguments.usage(command)), roff(command.summary)) .. options(command.options or {})
    end),
  }
  return (text.embedded("host/gmm.1"):gsub("@(%u+)@\n?", parts))
end

function formats.markdown(all)
  local function options(list)
    local rows = each(list, function(option)
      local row = ("`%s`\0%s"):format(arguments.spelling(option), option[2]:gsub("^%l", string.upper))
      return ("| %s |\n"):format(row:gsub("|", "\\|"):gsub("\0", " | "))
    end)
    return rows == "" and "" or "\n| Option | Does |\n|---|---|\n" .. rows
  end
  return "# Every option\n\n`gmm help --as markdown` writes this page. "
    .. "[The command line](commands.md) has the overview.\n"
    .. "\n## Every command that builds\n"
    .. options(arguments.BUILDING)
    .. each(all, function(command)
      local head = "\n## gmm %s\n\n`%s`: %s.\n"
      return head:format(command.name, arguments.usage(command), command.summary) .. options(command.options or {})
    end)
end

---@param words string
---@return string
local function quoted(words)
  return "'" .. words:gsub("'", "'\\''") .. "'"
end

function formats.bash(all)
  local names = each(all, function(command)
    return command.name .. " "
  end)
  local cases = each(all, function(command)
    local flags = each(arguments.options_of(command), function(option)
      return option[1] .. " "
    end)
    return ("    %s) words=%s ;;\n"):format(command.name, quoted(flags))
  end)
  return ([[
_gmm() {
  local words typed=${COMP_WORDS[COMP_CWORD]}
  if ((COMP_CWORD == 1)); then
    words=%s
  elif [[ $typed == -* %s; then
    case ${COMP_WORDS[1]} in
%s    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}
complete -o default -F _gmm gmm
]]):format(quoted(names .. "--version"), "]]", cases)
end

function formats.zsh(all)
  local names = each(all, function(command)
    return " " .. quoted(command.name .. ":" .. command.summary)
  end)
  local cases = each(all, function(command)
    local specs = each(arguments.options_of(command), function(option)
      return (
        option[1]:gsub("(%S+) ?", function(flag)
          local value = option.value and ":" .. option.value:gsub(":", "\\:") .. ":_files" or ""
          return " " .. quoted(("*%s[%s]%s"):format(flag, option[2]:gsub("[][\\]", "\\%0"), value))
        end)
      )
    end)
    return ("  %s) _arguments%s '*:file:_files' ;;\n"):format(command.name, specs)
  end)
  return ([[
#compdef gmm
local commands=(%s )
((CURRENT == 2)) && { _describe command commands; return }
shift words
((CURRENT--))
case $words[1] in
%sesac
]]):format(names, cases)
end

function formats.fish(all)
  return each(all, function(command)
    local head = ("complete -c gmm -f -n __fish_use_subcommand -a %s -d %s\n"):format(
      command.name,
      quoted(command.summary)
    )
    return head
      .. each(arguments.options_of(command), function(option)
        local flags = option[1]:gsub("%-%-(%S+)", "\0l %1"):gsub("^%-(%w)", "-s %1"):gsub("\0", "-")
        local line = "complete -c gmm -n '__fish_seen_subcommand_from %s' %s%s -d %s\n"
        return line:format(command.name, flags, option.value and " -r" or "", quoted(option[2]))
      end)
  end)
end

return formats
