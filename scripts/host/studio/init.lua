--- `gmm studio`. One loop answers the page from a session that makes only what is being looked at, while a background
--- thread builds the outputs. Both start afresh whenever something that they read changes.

local changes = require("host.studio.changes")
local console = require("host.console")
local edits = require("engine.edits")
local host = require("native.host")
local json = require("native.json")
local links = require("host.studio.links")
local live = require("native.live")
local path = require("engine.path")
local routes = require("host.studio.routes")
local runner = require("host.runner")
local sessions = require("host.session")
local views = require("host.studio.views")
local wallet = require("host.studio.wallet")
local watch = require("host.watch")

--- A request for news is answered after this long even if there is none, which frees those of closed tabs.
local HOLD_SECONDS = 20
local CONTEXT_LINES = 2

---@class gmm.StudioProblem
---@field message string
---@field file? string
---@field line? integer
---@field lines? { number: integer, text: string }[] around that line

---@class gmm.Studio
---@field args table<string, any>
---@field plan gmm.Plan
---@field url string
---@field cache? string
---@field wallet gmm.Wallet
---@field store gmm.Store
---@field session? gmm.Session
---@field untweaked? gmm.Session for "before" pictures
---@field run integer counts the sessions
---@field serial integer counts the news
---@field loading? boolean
---@field failure? gmm.StudioProblem why the pipeline did not load
---@field edits? gmm.Edits nil while the file is damaged
---@field build table<string, any> how the background build stands
---@field outputs table<string, boolean> of the last build that finished
---@field unpublished? boolean whether that build has results that the store has not taken up
---@field held { request: gmm.HttpRequest, run?: integer, since: number }[]
local Studio = {}
Studio.__index = Studio

--- An error, with the lines around it if it names a file that the pipeline read.
---@param message string
---@return gmm.StudioProblem
function Studio:problem(message)
  local name, line = message:match("^([^\n]-):(%d+):")
  local file = name and path.join(self.plan.root, name)
  local problem = { message = message, file = name, line = line and math.tointeger(tonumber(line)) }
  local ok, content = pcall(host.read, file and self.session and self.session:was_read(file) and file or "")
  local number = 0
  for text in (ok and problem.line and content .. "\n" or ""):gmatch("([^\n]*)\n") do
    number = number + 1
    if math.abs(number - problem.line) <= CONTEXT_LINES then
      problem.lines = problem.lines or {}
      table.insert(problem.lines, { number = number, text = (text:sub(1, 200):gsub("\r$", "")) })
    end
  end
  return problem
end

--- What a page needs to know. One that has seen this run is spared the edits.
---@param run? integer
---@return table
function Studio:state(run)
  local tabs = {}
  for name, view in pairs(views) do
    table.insert(tabs, { name = name, title = view.title, order = view.order })
  end
  return {
    pipeline = path.inside(self.plan.root, self.args.file),
    views = tabs,
    wallet = self.wallet:state(),
    defines = self.args.define or {},
    run = self.run,
    serial = self.serial,
    loading = self.loading,
    failure = self.failure,
    build = self.build,
    edits = run ~= self.run and self.edits or nil,
  }
end

--- Answers every page that waits for news.
function Studio:tell()
  self.serial = self.serial + 1
  for _, waiter in ipairs(self.held) do
    routes.reply(waiter.request, json.encode(self:state(waiter.run)))
  end
  self.held = {}
end

--- Answers at once if there is news since what the page has seen, and else when there is.
---@param request gmm.HttpRequest
---@param seen { serial?: integer, run?: integer }
function Studio:await(request, seen)
  if seen.serial ~= self.serial then
    return routes.reply(request, json.encode(self:state(seen.run)))
  end
  table.insert(self.held, { request = request, run = seen.run, since = host.seconds() })
end

---@param field "session"|"untweaked"
function Studio:open(field)
  local session = sessions.open(self.args, self.plan, self.cache, { store = self.store, progress = false })
  self[field] = session
  local args = { file = self.args.file, define = self.args.define }
  local request = { command = "studio", args = args, edits = self.plan.edits, untweaked = field == "untweaked" }
  session:call("jobs.studio.preview", "open", request)
end

---@param field "session"|"untweaked"
function Studio:close(field)
  local _ <close> = self[field]
  self[field] = nil
end

--- Runs the pipeline again, in a fresh state.
function Studio:reload()
  self.loading = true
  self:tell()
  local ok, failure
  repeat
    self:close("untweaked")
    self:close("session")
    if self.unpublished then
      self.unpublished = self.store:publish()
    end
    ok, failure = pcall(self.open, self, "session")
  until ok or not self.store:changed()
  self.store:refresh()
  local file = self.plan.edits --[[@as string]]
  local readable, content = pcall(function()
    return edits.parse(host.kind(file) and host.read(file), file)
  end)
  self.edits, self.failure = readable and content or nil, not ok and self:problem(tostring(failure)) or nil
  self.run, self.loading = self.run + 1, nil
  self:tell()
  collectgarbage()
end

--- Runs one of a view's calls on the pipeline as it is on disk now.
---@param view string
---@param name string
---@param args string JSON
---@param manner { untweaked?: boolean, run?: integer, unfinished?: boolean } see `call` in the page's types.d.ts
---@return { json: string, pixels: string }
function Studio:call(view, name, args, manner)
  local untweaked = manner.untweaked
  if self.store:changed() then
    self:reload()
  end
  if manner.run and manner.run ~= self.run then
    return { json = "null", pixels = "" }
  end
  local ok, reply = pcall(function()
    if untweaked and not self.untweaked then
      self:open("untweaked")
    elseif self.failure and not (untweaked or manner.unfinished) then
      error(self.failure.message, 0)
    end
    local session = untweaked and self.untweaked or self.session --[[@as gmm.Session]]
    return session:call("jobs.studio.preview", "call", { view = view, name = name, args = args })
  end)
  if self.store:changed() then
    return self:call(view, name, args, manner)
  end
  self.store:refresh()
  return ok and reply or error(reply, 0)
end

--- Changes the edits file, unless it is damaged or someone else has changed the same entries.
---@param list gmm.EditChange[]
function Studio:edit(list)
  changes.apply(self.plan.edits, list)
  self:reload()
end

--- Where an output of the last build lies, unless a link there leads out of the folder.
---@param name string
---@return string?
function Studio:output_file(name)
  local file, out = self.outputs[name] and host.real(path.join(self.plan.out, name)), host.real(self.plan.out)
  return file and out and path.inside(out, file) and file or nil
end

---@type table<string, fun(studio: gmm.Studio, content: any)>
local MESSAGES = { request = routes.serve }

function MESSAGES.change(studio)
  if studio.store:changed() then
    studio:reload()
  end
end

function MESSAGES.note(studio, note)
  local build = json.decode(note)
  if build.receipt then
    studio.wallet:settle(build.receipt)
    return studio:tell()
  end
  if build.names then
    studio.outputs, studio.unpublished = {}, true
    for _, name in ipairs(build.names) do
      studio.outputs[name] = true
    end
    build.files, build.names = #build.names, nil
  end
  build.failure, build.error = build.error and studio:problem(build.error), nil
  build.count = (studio.build.count or 0) + (build.files and 1 or 0)
  studio.build = build
  studio:tell()
end

function MESSAGES.progress(studio, progress)
  local done, total, label = progress:match("^(%d+) (%d+) (.*)$")
  studio.build.done, studio.build.total, studio.build.label = tonumber(done), tonumber(total), label
  studio:tell()
end

function MESSAGES.failure(_, problem)
  error(problem, 0)
end

--- Never returns.
---@param args table<string, any>
---@param command gmm.Command
local function main(args, command)
  local plan = runner.plan(args, command)
  local self = setmetatable({ args = args, plan = plan, run = 0, serial = 0, held = {}, outputs = {} }, Studio)
  self.url, self.build = live.listen(args.port or 0), { status = "queued" }
  self.cache, self.store = sessions.cache_folder(args, plan), watch.store(true)
  if not links.announce(args.file, self.url) then
    local other = links.find(args.file, "gallery")
    local why = other and "another has the pipeline open, at " .. other or "the user's cache folder is read-only"
    console.note("other commands will not link to this studio: %s", why)
  end
  console.note("the studio is open at this link; Ctrl-C stops it")
  console.result({ url = self.url })
  io.stdout:write(args.json and "" or self.url .. "\n"):flush()
  console.wants_json, args.port, args.json = false, nil, nil
  self.wallet, args.spend = wallet.new(args.spend), nil -- a change rebuilds, but only a request pays
  live.spawn("host.studio.builder", json.encode({ args = args, plan = plan }))
  self:reload()
  while true do
    local kind, content = live.take(HOLD_SECONDS)
    if kind then
      MESSAGES[kind](self, content)
    end
    if self.held[1] and host.seconds() - self.held[1].since >= HOLD_SECONDS then
      self:tell()
    end
  end
end

return { main = main }
