--- What a build does about generated art that it lacks. The pipeline only says which calls it wants; with --spend they
--- are made here, and the pipeline is run again.

local console = require("host.console")
local json = require("native.json")
local path = require("engine.path")
local project = require("host.project")
local sessions = require("host.session")

--- One command's dealings, over all its runs of the pipeline.
---@class gmm.Spending
---@field cap? integer nil forbids the network
---@field agreed? table<string, string|false> only these are collected, or paid for while they have this quote
---@field settled? boolean all that can be done is done
---@field tried table<string, boolean> each take is sent once, and collected once
---@field bought table<string, string> the quote that each artefact was paid for on
---@field barred table<string, string> the artefact for which each account's key or balance was refused
---@field problems table<string, string> by artefact
---@field shown table<string, boolean> warnings that earlier runs printed
local Spending = {}
Spending.__index = Spending

--- A watch builds again and again, so it gives a request up once it has been turned away this often.
local MOST_REFUSALS = 3
local CHANGED = "its request changed while a take was being made; the next take is left to another run"
local refusals = {} ---@type table<string, integer>

---@class gmm.spending
local spending = {
  --- Calls that were or may have been paid for. The cap holds for the process, however often it builds.
  spent = 0,
}

--- An automatic pick is saved once it is paid on, so that a gmm that would pick otherwise makes nothing stale.
---@param file string
---@param picks { id: string, key: string, frame: integer }[]
local function save_picks(file, picks)
  project.update_edits(file, function(content)
    for _, pick in ipairs(picks) do
      local saved = project.edit_table(content, "generated", pick.id, "picks")
      saved[pick.key] = saved[pick.key] or pick.frame
    end
  end)
end

--- Whether a run wants calls that should be made before it is built.
---@param job gmm.JobResult
---@return boolean
function Spending:has_work(job)
  for _, warning in ipairs(job.warnings) do
    self.shown[warning] = true
  end
  return self.cap ~= nil and not self.settled and job.pending ~= nil and job.pending.calls[1] ~= nil
end

--- What a call's key and balance belong to. A key can be good for some models only.
---@param call gmm.Call
---@return string
local function account_of(call)
  return ("%s %s %s"):format(call.record.provider, call.record.base_url, call.record.model)
end

--- Whether to make a call or go on with it. Notes why not, where the user would expect it to be made.
---@param call gmm.Call
---@return boolean
function Spending:allows(call)
  local id, agreed, barred = call.id, self.agreed, self.barred[account_of(call)]
  if call.resumes then
    return not agreed or agreed[id] ~= nil
  elseif agreed and not agreed[id] then
    return false
  elseif self.bought[id] then
    -- Or a request that its own result changes would be bought until the cap is gone.
    self.problems[id] = self.problems[id] or self.bought[id] ~= call.quote and CHANGED or nil
    return false
  elseif agreed and agreed[id] ~= call.quote then
    self.problems[id] = "its request changed after you agreed to it, so nothing was paid"
    return false
  elseif barred then
    self.problems[id] = ("not sent, since %s was refused: %s"):format(barred, self.problems[barred])
    return false
  end
  return spending.spent < self.cap and (refusals[id .. tostring(call.quote)] or 0) < MOST_REFUSALS
end

---@param call gmm.Call
---@param plan gmm.Plan
---@return gmm.Purse
function Spending:purse(call, plan)
  local id, quote, account, purse = call.id, tostring(call.quote), account_of(call), {}
  function purse.pay()
    if spending.spent >= self.cap then
      return false
    elseif call.picks and call.picks[1] then
      save_picks(plan.edits --[[@as string]], call.picks)
    end
    spending.spent, self.bought[id] = spending.spent + 1, quote
    self.tried[("%s %s"):format(id, call.take)] = true
    return true
  end
  function purse.refund(cause)
    spending.spent, refusals[id .. quote] = spending.spent - 1, (refusals[id .. quote] or 0) + 1
    if cause == "key" or cause == "balance" then
      self.barred[account] = id
    end
  end
  return purse
end

--- Makes the calls that the cap allows, and finishes those under way.
---@param session gmm.Session the one that wanted them
---@param plan gmm.Plan
---@param pending gmm.Pending
---@return boolean moved whether to run the pipeline again
function Spending:perform(session, plan, pending)
  local jobs, moved = {}, false
  for _, call in ipairs(pending.calls) do
    local attempt = ("%s %s%s"):format(call.id, call.take, call.resumes and "" or " new")
    table.insert(jobs, function()
      if self.tried[attempt] or not self:allows(call) then
        return
      end
      local purse = self:purse(call, plan)
      local ok, changed, problem = pcall(require("host.gen.call"), session, plan.root, call, purse)
      -- One that found the cap taken has another turn if a refund frees it.
      self.tried[attempt] = not ok or changed
      self.problems[call.id] = not ok and tostring(changed) or problem
      moved = moved or ok and changed
    end)
  end
  local at_once = require("ops.gen.options").PROJECT.options.at_once
  require("host.gen.transfers").run(jobs, at_once.check(pending.at_once or at_once.default, "at_once"))
  return moved
end

--- Calls build. If that finds that it has_work and returns nothing, makes the calls, stage by stage, and calls it
--- again. The calls have sessions of their own, which no watch interrupts.
---@generic T
---@param args table<string, any>
---@param command string
---@param plan gmm.Plan
---@param build fun(paying: gmm.Spending): T?
---@return T
function spending.around(args, command, plan, build)
  local paying = setmetatable(
    { cap = args.spend, agreed = args.agreed, tried = {}, bought = {}, barred = {}, problems = {}, shown = {} },
    Spending
  )
  local result = build(paying)
  while not result and not paying.settled do
    local session <close> = sessions.open(args, plan, sessions.cache_folder(args, plan))
    local job =
      session:call("jobs", "run", { command = command, args = args, edits = plan.edits, shown = paying.shown })
    paying.settled = not (paying:has_work(job) and paying:perform(session, plan, job.pending))
  end
  return result or build(paying)
end

--- What to do next about an artefact; nil if nothing.
---@param artefact gmm.Artefact
---@param pipeline string as the user would type it
---@return string?
function spending.next_step(artefact, pipeline)
  local approve = ("gmm approve %s %s"):format(pipeline, artefact.id)
  local take, causes = artefact.take and not artefact.file, artefact.waits_for or {}
  return ({
    blocked = "waits for " .. (causes[1] and table.concat(causes, ", ") or "an earlier stage"),
    unpaid = ("gmm build %s --spend N"):format(pipeline),
    stale = ("gmm build %s --spend N"):format(pipeline),
    running = ("gmm build %s --spend 0"):format(pipeline) .. (artefact.error and ", or " .. approve .. " --redo" or ""),
    failed = artefact.kind == "pick" and artefact.pick and approve .. " --pick FRAME"
      or take and approve .. " --redo, or --prompt TEXT"
      or "mend the cause, or " .. approve .. (artefact.take and " --redo" or " --use FILE"),
    unapproved = approve,
  })[artefact.state]
end

--- Says what an unfinished build waits for, and adds that to its report, with the status: 1 if a call failed, 3 if
--- anything waits.
---@param plan gmm.Plan
---@param pending gmm.Pending
---@param report table<string, any>
---@return table<string, any> report
function Spending:report(plan, pending, report)
  local pipeline = plan.pipeline and console.path(plan.pipeline) or "FILE"
  local calls, failed, blocked = json.array({}), false, 0
  for _, artefact in ipairs(pending.artefacts) do
    local id, state = artefact.id, artefact.state
    failed = failed or state == "failed" or self.problems[id] ~= nil
    artefact.error, artefact.next = self.problems[id] or artefact.error, spending.next_step(artefact, pipeline)
    json.array(artefact.takes)
    local line
    if state == "unpaid" or state == "stale" then
      local length = artefact.seconds and (", %d s"):format(artefact.seconds) or ""
      line = ("would call %s (%s%s) for one %s"):format(artefact.provider, artefact.model, length, artefact.kind)
      line = line .. (artefact.shutdown and ("; this model's shutdown date is %s"):format(artefact.shutdown) or "")
      table.insert(calls, { id = id, kind = artefact.kind, provider = artefact.provider, model = artefact.model })
    elseif state == "blocked" then
      blocked = blocked + (artefact.kind == "pick" and 0 or 1)
    else
      line = ("%s; next: %s"):format(state, artefact.next)
    end
    if line then
      io.stderr:write(id, ": ", line, artefact.error and "\n  " .. artefact.error or "", "\n")
    end
  end
  if calls[1] then
    local later = blocked > 0 and (", and up to %d more after"):format(blocked) or ""
    io.stderr:write(
      ("paid calls wanted: %d now%s; allow them with --spend %d\n"):format(#calls, later, #calls + blocked)
    )
  end
  local shown = json.array({})
  for i, name in ipairs(pending.outputs) do
    shown[i] = path.join(console.path(plan.out), name)
  end
  report.waiting = { outputs = shown, calls = calls, artefacts = json.array(pending.artefacts) }
  report.status = failed and 1 or (pending.artefacts[1] or pending.outputs[1]) and 3 or nil
  return report
end

return spending
