--- Runs a command that builds: the no-op check, then its pipeline in a session, then its outputs.

local check = require("engine.check")
local console = require("host.console")
local folder = require("host.folder")
local host = require("native.host")
local json = require("native.json")
local overlay = require("engine.overlay")
local path = require("engine.path")
local sessions = require("host.session")
local sharing = require("host.sharing")
local spending = require("host.gen.spending")
local text = require("native.text")

--- Where a command reads and writes. Paths are absolute, but `sources` and `reads` may be as they were typed.
---@class gmm.Plan
---@field out string the output folder
---@field command string with `sources` and `name`, it tells this job from others that share the folder
---@field sources string[] the files and folders that it works on
---@field name? string of its output
---@field script? string the pipeline, or the Lua model, that it runs
---@field reads? table<any, string> other files that the command line names
---@field folders? string[] those that such files may draw on; none opens the user's home
---@field root? string where relative paths start; the working directory by default
---@field cache? string the user's cache by default
---@field pipeline? string
---@field edits? string the edits file
---@field chosen? boolean the user named the output folder, so it may be a link
---@field force? boolean
---@field partial? boolean only some outputs are built, so none is removed

--- How a process that builds many times runs one build.
---@class gmm.Repeating
---@field store? gmm.Store it watches what the build reads
---@field posts? boolean progress goes to the studio, not the terminal
---@field blamed? fun(culprits: gmm.Suspect[]) hears of the stored edits that make the build fail

---@class gmm.BuildResult
---@field out string
---@field names string[] the outputs, from that folder
---@field warnings string[]
---@field report? table<string, any> what the command's run returned
---@field cached integer
---@field run? integer
---@field written? integer
---@field removed? string[]
---@field explanation? string
---@field seconds? number
---@field shared? gmm.Shared
---@field left? boolean it is a shard that had to leave work for the gathering build
---@field program string

---@class gmm.runner
local runner = {}

--- Arguments that change how a build runs but not what it makes.
local MANNER =
  { publish = true, jobs = true, json = true, explain = true, force = true, cache = true, watch = true, spend = true }

--- One record for each way of calling gmm. A record from another gmm is replaced, not kept beside.
---@param cache string
---@param command gmm.Command
---@param args table<string, any>
---@param plan gmm.Plan
---@return string
local function record_path(cache, command, args, plan)
  local what = {}
  for key, value in pairs(args) do
    what[key] = not MANNER[key] and value or nil
  end
  return ("%s/gmm-runs/%s"):format(cache, text.hash(json.encode({ command.name, what, plan.root, plan.out })))
end

---@param record string
---@param explain boolean?
---@return table?
local function unchanged_result(record, explain)
  local saved, why = require("native.session").check_record(record)
  local result = saved and json.decode(saved)
  if result and result.program == host.program then
    for _, warning in ipairs(result.warnings) do
      io.stderr:write(warning, "\n")
    end
    return result
  elseif explain then
    console.note("running the pipeline: %s", why or "gmm changed")
  end
end

--- Asks the command for its plan, which may rewrite the arguments.
---@param args table<string, any>
---@param command gmm.Command
---@return gmm.Plan
function runner.plan(args, command)
  local chosen = args.out ~= nil
  local plan = command.plan(args)
  plan.chosen = chosen
  plan.root, plan.force, plan.partial = plan.root or host.resolve("."), args.force, args.only ~= nil
  return plan
end

--- Adds what is true only of this run, and so is not in its record.
---@param session gmm.Session
---@param args table<string, any>
---@param result gmm.BuildResult
---@param started number
---@return gmm.BuildResult
local function conclude(session, args, result, started)
  sharing.conclude(session, result)
  result.explanation = args.explain and session:explain() or nil
  result.run, result.cached = session:counts()
  result.seconds = host.seconds() - started
  return result
end

--- Raises a build's error, with the stored edits that cause it, if any do.
---@param session gmm.Session
---@param args table<string, any>
---@param plan gmm.Plan
---@param repeating? gmm.Repeating
---@param problem any
---@param writing boolean
local function fail(session, args, plan, repeating, problem, writing)
  local store, culprits = repeating and repeating.store, nil
  if plan.edits and plan.command == "build" and type(problem) == "string" and not args.publish then
    (store and session.stop or session.__close)(session)
    problem, culprits = require("host.blame")(args, plan, store, problem, writing)
  end
  if culprits and repeating and repeating.blamed then
    repeating.blamed(culprits)
  end
  error(problem, 0)
end

--- Returns nothing if there are calls to make first.
---@param args table<string, any>
---@param command gmm.Command
---@param plan gmm.Plan
---@param repeating? gmm.Repeating
---@param paying gmm.Spending
---@param shown table<string, boolean> see gmm.Hiding
---@return gmm.BuildResult?
local function attempt(args, command, plan, repeating, paying, shown)
  local started, store = host.seconds(), repeating and repeating.store
  local cache = sessions.cache_folder(args, plan)
  local record = cache and record_path(cache, command, args, plan)
  -- A watch and a depfile must see the reads, and a publisher the steps, so they always run the pipeline.
  local must_run = store or args.depfile or args.publish or args.shard or folder.is_littered(plan)
  local result = record and not must_run and unchanged_result(record, args.explain)
  if result then
    result.seconds = host.seconds() - started
    return result
  end

  local opened, hiding = sessions.open(args, plan, cache, overlay(repeating, { shown = shown, record = record }))
  local session <close> = opened
  local request = { command = command.name, args = args, edits = plan.edits, shown = paying.shown }
  local ran, job = pcall(session.call, session, "jobs", "run", request)
  if args.shard then
    sharing.finish_shard(session, ran, job)
    result = { program = host.program, out = plan.out, names = {}, warnings = ran and job.warnings or {} }
    result.left = session:has_left_work()
    return conclude(session, args, result, started)
  elseif ran and paying:has_work(job) then
    return nil
  end
  plan.partial = args.only ~= nil or ran and job.pending ~= nil
  local names, made = {}, {}
  for i, file in ipairs(ran and job.files or {}) do
    names[i], made[file.path] = file.path, true
  end
  if not (ran and plan.partial) and hiding:show_doubtful(made) then
    session:__close()
    return attempt(args, command, plan, repeating, paying, shown)
  elseif not ran then
    fail(session, args, plan, repeating, job, false)
  elseif store and store:changed() then
    check.fail("interrupted") -- the script may have caught the first such error
  end
  if job.costs then
    job.report = require("host.costs").settle(job.report, job.costs, args.report)
  end
  local depfile = args.depfile and require("host.depfile")
  local committed, written, removed = pcall(folder.commit, hiding, job.files, depfile and function()
    depfile.check(args, session, plan, names)
  end)
  if not committed then
    fail(session, args, plan, repeating, written, true)
  end
  job.warnings = session:call("jobs", "finish")
  if depfile then
    depfile.write(args, session, plan, names)
  end
  local run, cached = session:counts()
  result = { program = host.program, out = plan.out, names = names, warnings = job.warnings, report = job.report }
  result.cached = run + cached
  if job.pending then
    result.report = paying:report(plan, job.pending, job.report or {})
  elseif record then
    session:save_record(record, json.encode(result))
  end
  result.removed, result.written = removed, written
  return conclude(session, args, result, started)
end

--- One build, in a fresh Lua state, after the calls that --spend allows. It prints only warnings and word of those
--- calls, raises its errors, and may be called again and again.
---@param args table<string, any>
---@param command gmm.Command
---@param plan gmm.Plan
---@param repeating? gmm.Repeating
---@return gmm.BuildResult
function runner.build(args, command, plan, repeating)
  return (
    spending.around(args, command.name, plan, function(paying)
      return attempt(args, command, plan, repeating, paying, {})
    end)
  )
end

--- Prints a build's result.
---@param args table<string, any>
---@param result gmm.BuildResult
---@return integer? status
function runner.report(args, result)
  io.stderr:write(result.explanation or "")
  local shown, report, out = {}, result.report or {}, console.path(result.out)
  for i, name in ipairs(result.names) do
    shown[i] = path.join(out, name)
  end
  if report.text and not args.json then
    io.stdout:write(report.text)
  end
  local shared = result.shared
  console.note(
    "%s; %d steps ran, %d cached%s; %.0f ms",
    args.shard and ("shard %d of %d"):format(args.shard.index, args.shard.count)
      or #shown == 0 and "no files to write"
      or ("%s: wrote %d of %d files"):format(out, result.written or 0, #shown),
    result.run or 0,
    result.cached,
    shared and ("; shared cache: %d found, %d published"):format(shared.found, shared.published) or "",
    result.seconds * 1000
  )
  if result.left then
    console.note("this shard left some steps, which the gathering build will run")
  end
  report.shared, report.left = shared, result.left
  report.steps = { run = result.run or 0, cached = result.cached }
  report.outputs, report.warnings, report.text = shown, result.warnings, nil
  report.removed = json.array(result.removed or {})
  console.result(report)
  return report.status
end

---@param args table<string, any>
---@param command gmm.Command
---@return integer? status
function runner.main(args, command)
  return runner.report(args, runner.build(args, command, runner.plan(args, command)))
end

return runner
