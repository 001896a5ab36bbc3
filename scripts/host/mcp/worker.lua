--- A thread of the agent server: does one tool call or one job, and posts the result.

local json = require("native.json")
local live = require("native.live")
local spending = require("host.gen.spending")

--- What a tool knows of the server.
---@class gmm.McpWork
---@field root string
---@field tool? string
---@field args table<string, any>
---@field seen table<string, string>
---@field budget table
---@field job? gmm.McpJob

---@param request string JSON of a gmm.McpWork
return function(request)
  local work = json.decode(request)
  local job = work.job
  local ok, note = pcall(function()
    local result = job and require("host.mcp.jobs").run(work)
      or require("host.mcp.handlers")[work.tool](work, work.args)
    result.spent = job and spending.spent
    return json.encode(result)
  end)
  if not ok then
    local problem = tostring(type(note) == "table" and note.usage or note)
    local failed = job and { state = "failed", command = job.command, subject = job.subject, error = problem }
    note = json.encode(job and { data = failed, spent = spending.spent } or { error = problem })
  end
  live.post(note)
end
