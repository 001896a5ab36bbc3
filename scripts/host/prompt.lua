--- The privileged side of `gmm repl`: reads lines, runs them in a session, and does the writing that they ask for.

local check = require("engine.check")
local console = require("host.console")
local folder = require("host.folder")
local host = require("native.host")
local overlay = require("engine.overlay")
local path = require("engine.path")
local project = require("host.project")
local runner = require("host.runner")
local sessions = require("host.session")
local terminal = require("native.terminal")

---@class gmm.Prompt
---@field args table<string, any>
---@field plan gmm.Plan
---@field editor? gmm.Editor nil when the input is not a terminal
---@field screen fun(): gmm.Screen
---@field session gmm.Session
---@field hiding gmm.Hiding
---@field failed? boolean
---@field done? boolean
local Prompt = {}
Prompt.__index = Prompt

function Prompt:__close()
  local _ <close> = self.session
end

--- Calls fn, and shows an error in place of raising it.
---@param fn function
---@param ... any
---@return any
function Prompt:try(fn, ...)
  local ok, result = pcall(fn, self, ...)
  if not ok then
    self.failed = true
    console.failure((tostring(result):gsub("^input:1: ", "")))
  end
  return not ok or result
end

---@param name string
---@param value? any
---@return any
function Prompt:call(name, value)
  return self.session:call("jobs.repl", name, value)
end

--- A new session, since the old one holds on to the files that it has read.
function Prompt:reload()
  local tweaks = self.session and self:call("unkept") or {}
  self:__close()
  self.session, self.hiding = sessions.open(self.args, self.plan, sessions.cache_folder(self.args, self.plan))
  self:try(self.call, "open", { command = "repl", args = self.args, edits = self.plan.edits })
  self:call("adopt", tweaks)
  if self.args.file then
    self:try(self.call, "run_file", self.args.file)
    self:serve_requests()
  end
end

---@return string
function Prompt:pipeline()
  return self.args.file or check.fail("this needs a pipeline: start with `gmm repl pipelines/NAME.lua`")
end

---@type table<string, fun(prompt: gmm.Prompt, request: gmm.ReplRequest)>
local REQUESTS = { reload = Prompt.reload }

function REQUESTS.print(_, request)
  io.stdout:write(request.text, "\n"):flush()
end

function REQUESTS.save(prompt, request)
  folder.commit(prompt.hiding, request.files)
  for _, file in ipairs(request.files) do
    console.note("wrote %s", console.path(path.join(prompt.plan.out, file.path)))
  end
end

function REQUESTS.keep(prompt, request)
  local file, names = project.beside(prompt:pipeline(), "edits"), check.keys(request.tweaks)
  if #names == 0 then
    return console.note("there is no new tweak to keep")
  end
  project.update_edits(file, function(content)
    for name, tweak in pairs(request.tweaks) do
      content.tweaks[name] = tweak.value ~= tweak.was and tweak or nil
    end
  end)
  prompt:call("adopt", {})
  console.note("kept %s in %s", table.concat(names, ", "), console.path(file))
end

function REQUESTS.build(prompt)
  local command, args = require("host.commands.build"), overlay(prompt.args)
  command.name, args.file, args.out = "build", prompt:pipeline(), nil
  runner.main(args, command)
end

function REQUESTS.quit(prompt)
  prompt.done = true
end

function Prompt:serve_requests()
  for _, request in ipairs(self:call("take_requests")) do
    self:try(REQUESTS[request.kind], request)
  end
end

---@param code? string the lines so far of an unfinished statement
---@return string? line
---@return boolean? interrupted
function Prompt:read(code)
  if not self.editor then
    local line = io.stdin:read("l")
    return line and (line:gsub("^\xef\xbb\xbf", ""))
  end
  return self.editor:read(code and "...> " or "gmm> ", function(typed)
    local found = self:call("complete", (code or "") .. "\n" .. typed)
    return found.insert, found.list
  end)
end

function Prompt:loop()
  local code ---@type string?
  while not self.done do
    local line, interrupted = self:read(code)
    if line then
      code = code and code .. "\n" .. line or line
      local input = { code = code, screen = self.screen(), live = self.editor ~= nil }
      code = not self:try(self.call, "evaluate", input) and code or nil
      self:serve_requests()
    elseif self.editor then
      io.stdout:write("\n"):flush()
      code, self.done = nil, not interrupted
    else
      self.done = not code or check.fail("the input ended inside a statement")
    end
  end
end

--- With piped input, any error makes the exit status 1.
---@param args table<string, any>
---@param plan gmm.Plan
---@return integer status
return function(args, plan)
  local self <close> = setmetatable({ args = args, plan = plan }, Prompt)
  if host.is_terminal(0) and host.is_terminal(1) then
    pcall(host.make_folder, project.user_cache())
    self.editor = terminal.open(path.join(project.user_cache(), "history"))
    console.note("gmm %s; help() lists what you can do here", require("native.text").version)
  end
  self.screen = require("host.screen")(self.editor)
  self:reload()
  local summary = self.editor and self:call("summary")
  if summary then
    console.note("%s", summary)
  end
  self:loop()
  local lost = check.keys(self:call("unkept"))
  if #lost > 0 then
    console.note("not kept: %s", table.concat(lost, ", "))
  end
  return self.failed and not self.editor and 1 or 0
end
