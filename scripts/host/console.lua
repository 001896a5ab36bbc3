--- What the command line prints. Standard output carries only results; the rest goes to standard error.

local host = require("native.host")
local json = require("native.json")
local path = require("engine.path")

---@class gmm.console
local console = {
  wants_json = false,
  --- What --json gives beside the next failure's message.
  details = {}, ---@type table<string, any>
}

---@param code string
---@param text string
---@return string
local function styled(code, text)
  local colored = host.is_terminal(2) and (os.getenv("NO_COLOR") or "") == ""
  return colored and ("\27[%sm%s\27[0m"):format(code, text) or text
end

--- An absolute path as the user would type it here.
---@param name string
---@return string
function console.path(name)
  local here = host.resolve(".")
  return name == here and "." or path.inside(here, name) or name
end

---@param format string
---@param ... any
function console.note(format, ...)
  io.stderr:write(styled("2", format:format(...)), "\n")
end

--- Prints the one object that --json promises.
---@param result table<string, any>
function console.result(result)
  if console.wants_json then
    result.steps = result.steps or { run = 0, cached = 0 }
    result.outputs = json.array(result.outputs or {})
    result.warnings = json.array(result.warnings or {})
    io.stdout:write(json.encode(result), "\n")
  end
end

---@param message string
function console.failure(message)
  io.stderr:write(styled("1;31", "gmm:"), " ", message, "\n")
  console.details.error = message
  console.result(console.details)
  console.details = {}
end

return console
