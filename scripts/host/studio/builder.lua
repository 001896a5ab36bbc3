--- The studio's background thread: `gmm build --watch`, which reports to the page.

local command = require("host.commands.build")
local console = require("host.console")
local host = require("native.host")
local json = require("native.json")
local live = require("native.live")
local watch = require("host.watch")

--- What is being looked at has the machine to itself for this long after a change.
local HEAD_START = 0.3

---@param status table
local function post(status)
  live.post(json.encode({ build = status }))
end

---@param request string JSON of the arguments and the plan
return function(request)
  local given = json.decode(request)
  live.give_way()
  command.name = "build"
  host.pause(HEAD_START)
  post({ status = "running" })
  watch.loop(given.args, command, given.plan, {
    posts = true,
    built = function(result)
      local report, problems, culprits = result.report or {}, {}, json.array({})
      for _, artefact in ipairs(report.waiting and report.waiting.artefacts or {}) do
        problems[#problems + 1] = artefact.error and artefact.id .. ": " .. artefact.error or nil
        if artefact.state == "failed" and artefact.file and not artefact.take then -- a file in its place
          table.insert(culprits, { path = { "generated", artefact.id, "file" }, value = artefact.file })
        end
      end
      post({
        status = ({ [1] = "failed", [3] = "waiting" })[report.status] or "done",
        error = report.status == 1 and table.concat(problems, "\n") or nil,
        culprits = culprits,
        waiting = report.waiting,
        names = json.array(result.names),
        warnings = json.array(result.warnings),
        written = result.written,
        seconds = result.seconds,
      })
    end,
    failed = function(problem, culprits)
      console.failure(tostring(problem))
      post({ status = "failed", error = tostring(problem), culprits = culprits })
    end,
    changed = function()
      post({ status = "queued" })
      host.pause(HEAD_START)
      post({ status = "running" })
    end,
  })
end
