--- The sandbox's side of a command: runs the command's pipeline and hands back what it declared.

require("engine.sandbox")
require("ops.image")

local check = require("engine.check")
local edits = require("engine.edits")
local files = require("engine.files")
local ledger = require("ops.gen.ledger")
local native_files = require("native.files")
local outputs = require("engine.outputs")
local params = require("engine.params")
local pins = require("ops.pins")
local waiting = require("engine.waiting")

---@class gmm.JobRequest
---@field command string
---@field args table<string, any>
---@field edits? string the edits file
---@field trying? string edits to use in place of that file's
---@field pins? integer the format in which `gmm verify` wants pins
---@field shown? table<string, boolean> warnings not to print again

---@class gmm.JobResult
---@field files gmm.OutputFile[]
---@field warnings string[]
---@field report? table<string, any> what the command's run returned
---@field pending? gmm.Pending
---@field pins? table<string, gmm.Pin>
---@field costs? gmm.Costs if there is a budget, or --report

---@class gmm.job
local job = {}

--- A trial prints no warning.
local EVERYTHING = setmetatable({}, {
  __index = function()
    return true
  end,
})

--- Applies the edits file and -D.
---@param request gmm.JobRequest
function job.configure(request)
  local file = request.edits
  local name = file and native_files.name(file)
  local text = request.trying or file and files.exists(file) and files.read_text(file) or nil
  edits.use(edits.parse(text, name), name or "")
  params.configure(request.args.define or {})
  outputs.optimize = request.args.optimize or false
end

---@param args table<string, any>
---@param produced gmm.OutputFile[]
---@param partial boolean
---@return gmm.Costs?
local function costs_of(args, produced, partial)
  local budgets = {}
  for _, list in ipairs({ outputs.budgets, args.budget or {}, args.gpu_budget or {} }) do
    table.move(list, 1, #list, #budgets + 1, budgets)
  end
  local wanted = (budgets[1] or args.report) and not args.shard
  return wanted and require("ops.costs").count(produced, budgets, partial) or nil
end

---@param request gmm.JobRequest
---@return gmm.JobResult
function job.run(request)
  job.configure(request)
  local only = request.args.only
  outputs.shown, pins.wanted = request.trying and EVERYTHING or request.shown or {}, request.pins ~= nil
  local report = waiting.attempt(require("jobs.commands." .. request.command), request.args)
  if waiting.is(report) then
    outputs.warn(
      waiting.stopped_at .. " reads a value that is waiting, so nothing after it is built; read it in :after"
    )
    report, outputs.waiting_for["*"] = nil, true
  end
  local produced, pinned = outputs.expand(only, pins.wanted)
  local pending = ledger.pending(not only)
  if only and #produced == 0 and not pending then
    check.fail('no output matches --only "%s"', table.concat(only, '" or "'))
  elseif #produced == 0 and not pending and request.command == "build" then
    outputs.warn(native_files.name(request.args.file) .. " declares no output; a pipeline calls gmm.output")
  end
  params.report_unused(not only and not pending)
  for _, name in ipairs((only or pending) and {} or edits.unclaimed("rigs")) do
    outputs.warn(('%s: no rig is called "%s" any more; its edits are kept'):format(edits.file, name))
  end
  local made = request.pins and pins.of(pinned, request.pins) or {}
  local costs = not request.pins and costs_of(request.args, produced, (only or pending) ~= nil) or nil
  return {
    files = produced,
    warnings = outputs.warnings,
    report = report,
    pins = made,
    pending = pending,
    costs = costs,
  }
end

--- The run's warnings, now that its files are made.
---@return string[]
function job.finish()
  for _, look in ipairs(outputs.afterwards) do
    look()
  end
  return outputs.warnings
end

return job
