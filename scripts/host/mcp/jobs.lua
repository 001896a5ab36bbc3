--- The agent server's builds and bakes, which are the command line's.

local json = require("native.json")
local links = require("host.studio.links")
local path = require("engine.path")
local runner = require("host.runner")
local sessions = require("host.session")
local wording = require("host.mcp.wording")

local MOST_OUTPUTS = 100
local STATES = { [1] = "failed", [3] = "waiting" }

---@class gmm.mcp.jobs
local jobs = {}

--- A picture or clip of the project, decoded in a sandbox.
---@param root string
---@param file string
---@param size? integer
---@return { label: string, png: string }
function jobs.picture(root, file, size)
  local plan = { root = root, out = root, command = "look", sources = {} }
  local session <close> = sessions.open({}, plan, nil)
  return { label = file, png = session:call("jobs.survey", "look", { file = file, size = size }) }
end

---@param work gmm.McpWork
---@return gmm.McpResult
function jobs.run(work)
  local job = work.job --[[@as gmm.McpJob]]
  local command, args = require("host.commands." .. job.command), job.args
  -- The record of a run that was not confined must not stand in for this one.
  command.name, args.confined = job.command, true
  local plan = runner.plan(args, command)
  local result = runner.build(args, command, plan, { posts = true })
  local report, out = result.report or {}, path.inside(work.root, plan.out) --[[@as string]]
  local data = {
    state = STATES[report.status] or "done",
    command = job.command,
    subject = job.subject,
    outputs = json.array({}),
    more_outputs = #result.names > MOST_OUTPUTS and #result.names - MOST_OUTPUTS or nil,
    removed = result.removed and result.removed[1] and result.removed or nil,
    warnings = json.array(result.warnings),
    studio = plan.pipeline and links.find(plan.pipeline, report.waiting and "review" or "gallery"),
  }
  for i = 1, math.min(#result.names, MOST_OUTPUTS) do
    data.outputs[i] = path.join(out, result.names[i])
  end
  if report.waiting then
    data.calls_wanted, data.pieces = wording.calls(report.waiting.artefacts), json.array({})
    for i, artefact in ipairs(report.waiting.artefacts) do
      data.pieces[i] = wording.piece(artefact)
    end
  end
  return {
    data = data,
    pictures = { job.command == "bake" and jobs.picture(work.root, out .. "/preview.png", 1536) or nil },
  }
end

return jobs
