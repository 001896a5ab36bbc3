--- `gmm mcp`. This loop only keeps the books, so it always answers a ping. Tools that touch the project run on a
--- thread, one at a time and in order; a build or bake runs on another.

local check = require("engine.check")
local host = require("native.host")
local json = require("native.json")
local live = require("native.live")
local project = require("host.project")
local revisions = require("host.mcp.revisions")
local rpc = require("host.mcp.rpc")
local stdio = require("native.stdio")
local tools = require("host.mcp.tools")

--- The tools change only with the program.
local TOOLS_FRESH_MS = 3600 * 1000
--- How many jobs' results are kept. They may hold pictures.
local KEPT_JOBS = 16

--- What a tool gives.
---@class gmm.McpResult
---@field data? table
---@field pictures? { label: string, png: string }[] in base64
---@field error? string
---@field seen? table<string, string> the content that was shown, by pipeline and artefact
---@field job? gmm.McpJob one to start
---@field spent? integer by a job that has ended

---@class gmm.McpJob
---@field command "build"|"bake"
---@field subject string
---@field args table<string, any> as the command line would give them

---@class gmm.McpServer
---@field root string
---@field cap? integer
---@field spent integer by the builds that have ended
---@field seen table<string, string>
---@field queue gmm.RpcRequest[] tool calls; the first is running
---@field waiters { request: gmm.RpcRequest, job: integer, deadline: number }[]
---@field job? gmm.McpJob the one that runs
---@field progress? table
---@field started integer how many jobs have; the last is the one that may still run
---@field results table<integer, gmm.McpResult?> of the latest jobs, by number
---@field ended? boolean the client has closed its side
local Server = {}
Server.__index = Server

---@param request gmm.RpcRequest
---@param result gmm.McpResult
local function answer(request, result)
  local content = { { type = "text", text = result.error or json.encode(result.data) } }
  for _, picture in ipairs(result.pictures or {}) do
    table.insert(content, { type = "text", text = picture.label })
    table.insert(content, { type = "image", mimeType = "image/png", data = picture.png })
  end
  revisions.finish(request, { content = content, isError = result.error ~= nil })
end

--- What a running build was allowed is set aside until it ends.
---@return { cap: integer, spent: integer, left: integer, network: boolean }
function Server:budget()
  local cap, set_aside = self.cap or 0, self.job and self.job.args.spend or 0
  return { cap = cap, spent = self.spent, left = cap - self.spent - set_aside, network = self.cap ~= nil }
end

---@param number integer a job's; 0 before the first
---@return gmm.McpResult
function Server:status(number)
  local job, result = self.job, self.results[number]
  if job and number == self.started then
    result = { data = { state = "running", command = job.command, subject = job.subject, progress = self.progress } }
  elseif not result then
    return { error = ("this server has no job %d; it keeps the last %d that it ran"):format(number, KEPT_JOBS) }
  end
  result.data.job, result.data.paid_calls = number > 0 and number or nil, self:budget()
  return result
end

---@param job gmm.McpJob
---@return gmm.McpResult
function Server:start(job)
  local spend, left = job.args.spend, self:budget().left
  if self.job then
    return { error = ("the %s of %s still runs; call wait first"):format(self.job.command, self.job.subject) }
  elseif spend and not self.cap then
    return { error = "this server may not spend; only the user can allow it, by starting `gmm mcp --spend N`" }
  elseif spend and spend > left then
    return { error = ("%d of the user's cap of %d paid calls are left; only they can raise it"):format(left, self.cap) }
  end
  live.spawn("host.mcp.worker", json.encode({ root = self.root, job = job }))
  self.job, self.progress, self.started = job, nil, self.started + 1
  return self:status(self.started)
end

--- Answers the waits that are over.
function Server:wake()
  for i = #self.waiters, 1, -1 do
    local waiter = self.waiters[i]
    if not self.job or waiter.job ~= self.started or self.ended or host.seconds() >= waiter.deadline then
      answer(table.remove(self.waiters, i).request, self:status(waiter.job))
    end
  end
end

--- Takes up the queue's calls until one needs the thread. Status and wait keep their turn, so that they are of the
--- build that was asked for before them.
function Server:advance()
  while self.queue[1] do
    local request = self.queue[1]
    local name, args = request.params.name, request.params.arguments
    if name == "status" then
      local status = self:status(args.job or self.started)
      answer(request, { data = status.data, error = status.error })
    elseif name == "wait" then
      local deadline = host.seconds() + tools.options.wait:read(args).seconds
      table.insert(self.waiters, { request = request, job = args.job or self.started, deadline = deadline })
    elseif request.group then
      local work = { root = self.root, tool = name, args = args, seen = self.seen, budget = self:budget() }
      return live.spawn("host.mcp.worker", json.encode(work))
    end
    table.remove(self.queue, 1)
  end
end

---@return string
function Server:instructions()
  local cap = self.cap and ("The user has capped this server at %d paid calls in all."):format(self.cap)
    or "This server was started without --spend, so it can make no paid call."
  return require("host.mcp.instructions"):format(cap)
end

---@alias gmm.McpMethods table<string, fun(server: gmm.McpServer, request: gmm.RpcRequest): table?>

--- Those of every revision, and those that only some have.
local METHODS = {} ---@type gmm.McpMethods
local ONLY = { handshake = {}, stateless = {} } ---@type table<string, gmm.McpMethods>

function ONLY.handshake.initialize(server, request)
  if type(request.params.protocolVersion) ~= "string" then
    return rpc.refuse(request, rpc.PARAMS, "protocolVersion is missing")
  end
  return {
    protocolVersion = revisions.offer(request.params.protocolVersion),
    capabilities = { tools = {} },
    serverInfo = revisions.SERVER,
    instructions = server:instructions(),
  }
end

function ONLY.handshake.ping()
  return {}
end

ONLY.stateless["server/discover"] = function(server)
  return {
    supportedVersions = revisions.ALL,
    capabilities = { tools = {} },
    instructions = server:instructions(),
    ttlMs = 0, -- the instructions hold this run's cap
    cacheScope = "private",
  }
end

--- Nothing that a client can listen for ever changes, so a subscription is granted none of it, and ends.
ONLY.stateless["subscriptions/listen"] = function(_, request)
  local meta = { [revisions.PREFIX .. "subscriptionId"] = request.id }
  rpc.notify("notifications/subscriptions/acknowledged", { _meta = meta, notifications = {} })
  return { _meta = meta }
end

METHODS["tools/list"] = function(_, request)
  return request.stateless and { tools = tools.list, ttlMs = TOOLS_FRESH_MS, cacheScope = "public" }
    or { tools = tools.list }
end

--- Bad arguments are the tool's error, not the protocol's, so that the model sees them.
METHODS["tools/call"] = function(server, request)
  local params = request.params
  params.arguments = params.arguments or {}
  local known, options = pcall(check.member, tools.options, tostring(params.name), "tool")
  if not known or not rpc.is_object(params.arguments) then
    return rpc.refuse(request, rpc.PARAMS, known and "arguments must be an object" or options)
  end
  local valid, problem = pcall(function()
    tools.check(options, params.arguments)
    json.encode(params.arguments.value) -- or it could not cross to the thread
  end)
  if not valid then
    return answer(request, { error = problem })
  end
  table.insert(server.queue, request)
  if #server.queue == 1 then
    server:advance()
  end
end

--- A call that has begun runs to its end, unanswered, and starts no build.
---@param id any
function Server:cancel(id)
  local open = { table.unpack(self.queue) }
  for _, waiter in ipairs(self.waiters) do
    table.insert(open, waiter.request)
  end
  for _, request in ipairs(open) do
    if request.id == id then
      rpc.finish(request)
    end
  end
end

---@param request gmm.RpcRequest
function Server:handle(request)
  if request.id == nil then
    return request.method == "notifications/cancelled" and self:cancel(request.params.requestId)
  end
  local way = revisions.admit(request)
  if not way then
    return
  end
  local method = METHODS[request.method] or ONLY[way][request.method]
  if not method then
    return rpc.refuse(request, rpc.METHOD, "there is no method " .. request.method)
  end
  request.stateless = way == "stateless"
  local result = method(self, request)
  if result then
    revisions.finish(request, result)
  end
end

---@type table<string, fun(server: gmm.McpServer, content: any)>
local MESSAGES = {}

function MESSAGES.line(server, line)
  rpc.receive(line, function(request)
    server:handle(request)
  end)
end

function MESSAGES.overlong()
  rpc.refuse_line(rpc.REQUEST, ("the limit on a message is %d MiB"):format(stdio.max_line >> 20))
end

MESSAGES["end"] = function(server)
  server.ended = true
end

function MESSAGES.note(server, note)
  local result = json.decode(note)
  if result.spent then
    server.spent, server.job = server.spent + result.spent, nil
    server.results[server.started], server.results[server.started - KEPT_JOBS] = result, nil
    return
  end
  local request = table.remove(server.queue, 1)
  if request.group then
    for key, content in pairs(result.seen or {}) do
      server.seen[key] = content
    end
    answer(request, result.job and server:start(result.job) or result)
  end
  server:advance()
end

function MESSAGES.progress(server, progress)
  local done, total, label = progress:match("^(%d+) (%d+) (.*)$")
  server.progress = { done = tonumber(done), total = tonumber(total), step = label }
end

function MESSAGES.failure(_, problem)
  error(problem, 0)
end

--- Ends when the client closes its side and what it asked is answered. A build that still runs is cut short, which
--- loses nothing that was paid for.
---@param args { dir: string?, spend: integer? }
local function main(args)
  local folder = host.real(args.dir or ".") or check.fail("%s: no such folder", args.dir)
  local root = project.find_root(folder)
    or check.fail("%s is in no project, which is a folder that holds pipelines/; `gmm init` makes one", folder)
  local server = setmetatable({ root = root, cap = args.spend, spent = 0, seen = {}, queue = {}, waiters = {} }, Server)
  server.started, server.results = 0, { [0] = { data = { state = "idle" } } }
  host.confine(root)
  stdio.open()
  while not server.ended or server.queue[1] do
    local kind, content = live.take(server.waiters[1] and 1 or 3600)
    if kind then
      MESSAGES[kind](server, content)
    end
    server:wake()
  end
  stdio.exit(0)
end

return { main = main }
