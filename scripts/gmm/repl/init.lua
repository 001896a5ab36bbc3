--- The sandbox's side of `gmm repl`. It cannot write, so `save` and the like leave requests for the command line.

local check = require("gmm.check")
local complete = require("gmm.repl.complete")
local describe = require("gmm.repl.describe")
local gmm = require("gmm")
local job = require("gmm.job")
local model = require("gmm.iso.model")
local models = require("gmm.repl.models")
local outputs = require("gmm.outputs")
local params = require("gmm.params")
local path = require("gmm.path")
local sandbox = require("gmm.sandbox")
local sprites = require("gmm.sprites")
local step = require("gmm.native.step")
local text = require("gmm.native.text")

---@class gmm.ReplRequest
---@field kind "print"|"save"|"keep"|"build"|"reload"|"quit"
---@field text? string
---@field files? gmm.OutputFile[]
---@field tweaks? table<string, gmm.Tweak>

---@class gmm.repl
local repl = {}

local HELP = [[
Type Lua; `gmm` is loaded, and `_` is the last value. Tab completes, Ctrl-C stops, Ctrl-D leaves.
  m = model(NAME)      open a model; `m` lists its parameters, and `m.height = 2` tweaks one
  bake(m, [OPTIONS])   bake it, to a set
  params([GLOB])       list the parameters that have been declared
  tweak(NAME, VALUE)   change one, for now
  keep()               write the tweaks to the pipeline's edits file
  show(VALUE)          draw an image or a set on the terminal
  save(PATH, VALUE)    write it under the output folder; a set saved as .png is a contact sheet
  build()              build the pipeline, with the tweaks that were kept
  reload()             start afresh from the files on disk, with the same tweaks
  quit()]]

local requests = {} ---@type gmm.ReplRequest[]
local unkept = {} ---@type table<string, gmm.Tweak>
local scope = setmetatable({ gmm = gmm }, { __index = _G }) ---@type table<string, any>

---@param message string
local function say(message)
  table.insert(requests, { kind = "print", text = message })
end

function scope.help()
  say(HELP)
end

---@param glob? string
function scope.params(glob)
  for _, name in ipairs(params.names()) do
    if text.matches(glob or "**", name) then
      local default = params.default(name)
      local value = params.declare(name, default)
      say(("%s = %s%s"):format(name, describe(value), value == default and "" or "  -- was " .. describe(default)))
    end
  end
end

---@param name string
---@param value gmm.Setting
function scope.tweak(name, value)
  local was = params.default(name)
  if type(check.type(value, name, type(was))) == "number" then
    check.number(value, name)
  end
  unkept[name] = { value = value, was = was }
  params.tweak(name, unkept[name])
  require("gmm.iso.materials").refresh()
end

---@param name string a model's name, or its file
---@return table<string, any>
function scope.model(name)
  return models.open(models.find(name), scope.tweak)
end

---@param given any
---@param options? gmm.BakeOptions
---@return gmm.Set
function scope.bake(given, options)
  return gmm.iso.bake(models.resolve(given), options)
end

function scope.keep()
  if not outputs.any_declared() then
    check.fail("tweaks are kept beside a pipeline: start with `gmm repl pipelines/NAME.lua`")
  end
  table.insert(requests, { kind = "keep", tweaks = unkept })
end

---@param value any an image or a set
function scope.show(value)
  local picture = require("gmm.repl.picture")
  if not sprites.is_set(value) then
    return say(picture(step.is_handle(value) and value or check.fail("show takes an image or a set")))
  end
  for _, name in ipairs(value:start().names) do
    say(name .. "\n" .. picture((value:get(name))))
  end
end

---@param name string
---@param content gmm.Content
function scope.save(name, content)
  if sprites.is_set(content) and outputs.encoders[path.ending(check.type(name, "the path", "string"))] then
    content = gmm.contact_sheet(content --[[@as gmm.Set]])
  end
  table.insert(requests, { kind = "save", files = outputs.expand_one(name, content) })
end

for _, kind in ipairs({ "build", "reload", "quit" }) do
  scope[kind] = function()
    table.insert(requests, { kind = kind })
  end
end

---@param request gmm.JobRequest
function repl.open(request)
  job.configure(request)
end

--- Carries tweaks over from before a reload.
---@param tweaks table<string, gmm.Tweak>
function repl.adopt(tweaks)
  unkept = tweaks
  for name, tweak in pairs(tweaks) do
    params.tweak(name, tweak)
  end
end

---@return table<string, gmm.Tweak>
function repl.unkept()
  return unkept
end

--- Runs a pipeline, or opens the models in a file under their names.
---@param file string
function repl.run_file(file)
  local result = sandbox.load_file(file)
  if type(result) == "table" and (model.is_model(result) or model.is_model(select(2, next(result)))) then
    for _, source in ipairs(model.load(file)) do
      scope._ = models.open(source, scope.tweak)
      scope[source.name] = scope[source.name] or scope._
      say(describe(scope._))
    end
  end
end

--- Runs what was typed, as an expression if it is one.
---@param code string
---@return boolean complete false if more lines are needed
function repl.evaluate(code)
  local chunk, as_expression = load("return " .. code, "=input", "t", scope)
  local problem
  if not chunk then
    -- A local would be gone by the next prompt.
    local lasting = code:gsub("^%s*local%s+(function%s)", "%1"):gsub("^%s*local%s+([%w_%s,]+=)", "%1")
    chunk, problem = load(lasting, "=input", "t", scope)
  end
  if not chunk and (problem .. "\n" .. as_expression .. "\n"):find("near <eof>\n") then
    return false
  end
  local values = table.pack((chunk or error(problem, 0))())
  if values.n > 0 then
    scope._ = values[1]
    for i = 1, values.n do
      values[i] = describe(values[i])
    end
    say(table.concat(values, ", "))
  end
  return true
end

--- What the code has asked for since the last call.
---@return gmm.ReplRequest[]
function repl.take_requests()
  local taken = requests
  requests = {}
  return taken
end

---@param typed string
---@return { insert: string?, list: string? }
function repl.complete(typed)
  return complete(scope, typed)
end

return repl
