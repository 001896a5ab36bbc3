--- A thread of the studio. It answers the views' calls from a session that makes only what is being looked at, and it
--- tries each edit before it saves it.

local changes = require("host.studio.changes")
local check = require("engine.check")
local host = require("native.host")
local http = require("host.studio.http")
local json = require("native.json")
local live = require("native.live")
local path = require("engine.path")
local sessions = require("host.session")
local views = require("host.studio.views")
local watch = require("host.watch")

local CONTEXT_LINES = 2
--- How long a trial goes on with the pipeline's put-off work. The build finds what that misses.
local TRIAL_SECONDS = 0.1
local REFUSED, WITHDRAWN = 422, 410

---@class gmm.StudioProblem
---@field message string
---@field file? string
---@field line? integer
---@field lines? { number: integer, text: string }[] around that line

--- How to try an edit: `view`, `name` and `args` are the call that makes what the page shows.
---@class gmm.Trial
---@field view? string
---@field name? string
---@field args? table
---@field quick? boolean it is part of a drag

---@class gmm.Viewer
---@field args table<string, any>
---@field plan gmm.Plan
---@field cache? string
---@field store gmm.Store
---@field session? gmm.Session
---@field untweaked? gmm.Session for "before" pictures
---@field run integer counts the sessions that the page has heard of
---@field stale boolean whether the session is not of the files as they are
---@field tried? string the edits that the session has, if they are not the file's
---@field failure? string why the pipeline did not load
---@field unpublished? boolean whether a build has results that the store has not taken up
---@field withdrawn? any the id of an edit that its page no longer wants
local Viewer = {}
Viewer.__index = Viewer

---@param note table
local function post(note)
  live.post(json.encode(note))
end

--- An error, with the lines around it if it names a file that the pipeline read. Where a line of the pipeline leads to
--- one of a shader, the last is at fault.
---@param message string
---@return gmm.StudioProblem
function Viewer:problem(message)
  local name, line
  for text in message:gmatch("[^\n]+") do
    for before, number in text:gmatch(" *(.-):(%d+):") do
      local named = before:gsub("^.*: ", "")
      if self.session and self.session:was_read(path.join(self.plan.root, named)) then
        name, line = named, number
      end
    end
    if name then
      break
    end
  end
  local file = name and path.join(self.plan.root, name)
  local problem = { message = message, file = name, line = line and math.tointeger(tonumber(line)) }
  local ok, content = pcall(host.read, file or "")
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

---@param field "session"|"untweaked"
---@param trying? string edits in place of the file's
function Viewer:open(field, trying)
  local session = sessions.open(self.args, self.plan, self.cache, { store = self.store, progress = false })
  self[field] = session
  local args = { file = self.args.file, define = self.args.define }
  local request = { args = args, edits = self.plan.edits, untweaked = field == "untweaked", trying = trying }
  session:call("jobs.studio.preview", "open", request)
end

---@param field "session"|"untweaked"
function Viewer:close(field)
  local _ <close> = self[field]
  self[field] = nil
end

--- Runs the pipeline again, in a fresh state.
---@param trying? string
function Viewer:load(trying)
  self:close("untweaked")
  self:close("session")
  if self.unpublished then
    self.unpublished = self.store:publish()
  end
  local ok, failure = pcall(self.open, self, "session", trying)
  self.failure, self.stale, self.tried = not ok and tostring(failure) or nil, trying ~= nil, trying
end

--- Tells the page of the session.
function Viewer:announce()
  self.store:refresh()
  local readable, content = pcall(changes.stored, self.plan.edits)
  self.run = self.run + 1
  local failure = self.failure and self:problem(self.failure)
  post({ loaded = { number = self.run, edits = readable and content or nil, failure = failure } })
  collectgarbage()
end

--- Whether the session is of the files as they are. It is not if one changed as the pipeline ran again.
---@return boolean
function Viewer:freshen()
  if self.stale or self.store:changed() then
    post({ loading = "change" })
    self:load()
    if self.store:changed() then
      return false
    end
    self:announce()
  end
  return true
end

--- Runs one of a view's calls.
---@param view string
---@param name string
---@param args string JSON
---@param manner { untweaked?: boolean, unfinished?: boolean } see `call` in the page's types.d.ts
---@return { json: string, pixels: string, failure?: string }
function Viewer:call(view, name, args, manner)
  if manner.untweaked and not self.untweaked then
    self:open("untweaked")
  elseif self.failure and not (manner.untweaked or manner.unfinished) then
    error(self.failure, 0)
  end
  local session = manner.untweaked and self.untweaked or self.session --[[@as gmm.Session]]
  return session:call("jobs.studio.preview", "call", { view = view, name = name, args = args })
end

--- What goes wrong in the session: as the pipeline loads, in what the page shows, and in some put-off work.
---@param trial gmm.Trial
---@param effort? integer how much of that work to do, if not what there is time for
---@return string[] problems
---@return integer effort
function Viewer:examine(trial, effort)
  local session, problems, done = self.session, { self.failure }, 0
  if self.failure or not session then
    return problems, done
  elseif trial.view then
    local ok, reply = pcall(self.call, self, trial.view, trial.name, json.encode(trial.args or {}), {})
    problems[1] = ok and reply.failure or not ok and tostring(reply) or nil
  end
  local deadline, more = host.seconds() + TRIAL_SECONDS, not trial.quick
  while more and (effort and done < effort or not effort and not problems[1] and host.seconds() < deadline) do
    done = done + 1
    local found = session:call("engine.catalog", "work", done)
    more = found.more
    table.move(found.problems, 1, #found.problems, #problems + 1, problems)
  end
  return problems, done
end

--- Raises if the edits bring an error that the stored ones do not. Otherwise the session may be left with them.
---@param trying string
---@param trial gmm.Trial
function Viewer:try(trying, trial)
  if trial.view then
    check.member(check.member(views, trial.view, "view").calls, trial.name, "call")
  end
  post({ loading = "trial" })
  local effort ---@type integer?
  local problem = changes.try(trying, function(text)
    local problems = {}
    if text or not self.store:changed() then
      self:load(text)
      problems, effort = self:examine(trial, effort)
    end
    return problems
  end)
  -- If the pipeline does not load without it, the edit cannot be judged, and may be a step towards mending that.
  if problem and not self.failure and not self.store:changed() then
    self:announce()
    error({ status = REFUSED, message = problem })
  end
  self.stale = true
end

--- Changes the edits file, unless it is damaged, someone else has changed the same entries, or the trial fails.
---@param args { changes: gmm.EditChange[], id?: any, trial?: gmm.Trial, untried?: boolean }
---@return boolean done false if it was interrupted
function Viewer:edit(args)
  if args.id and args.id == self.withdrawn then
    error({ status = WITHDRAWN, message = "the edit was withdrawn" })
  end
  local file = self.plan.edits --[[@as string]]
  local tried = changes.apply(changes.stored(file), args.changes)
  if not args.untried then
    self:try(tried, check.type(args.trial or {}, "the trial", "table"))
    if self.store:changed() then
      return false
    end
  end
  local saved = changes.save(file, args.changes)
  if self.tried == saved and not args.untried then
    self.session:track(file)
    self.stale = false
    self:announce()
  else
    self.stale = true
    self:freshen()
  end
  return true
end

--- False if it was interrupted.
---@param request gmm.HttpRequest
---@return boolean
function Viewer:answer(request)
  local args, text = http.read(request)
  local view, name = request.path:match("^api/([^/]+)/([^/]+)$")
  local reply = { json = "null" }
  if not view then
    if not self:edit(args) then
      return false
    end
    reply.json = "{}"
  elseif not self:freshen() then
    return false
  elseif not args.run or args.run == self.run then
    local ok, result = pcall(self.call, self, view, name, text, args)
    if self.store:changed() then
      return false
    end
    self.store:refresh()
    reply = ok and result or error(result, 0)
  end
  http.reply(request, reply.json, reply.pixels)
  return true
end

--- One that is interrupted goes to the end of the queue, so that an edit gets past a loop that never ends.
---@param request gmm.HttpRequest
function Viewer:serve(request)
  local ok, answered = pcall(self.answer, self, request)
  if not ok then
    http.refuse(request, answered, function(message)
      return self:problem(message)
    end)
  elseif not answered then
    live.hand_over(request)
  end
end

---@param note { withdrawn?: any, built?: boolean, explain?: string }
function Viewer:hear(note)
  self.withdrawn, self.unpublished = note.withdrawn or self.withdrawn, note.built or self.unpublished
  if note.explain then
    post({ explained = self:problem(note.explain) })
  end
end

---@param request string JSON of the arguments and the plan
return function(request)
  local self = setmetatable(json.decode(request), Viewer) ---@type gmm.Viewer
  self.cache, self.store, self.run, self.stale = sessions.cache_folder(self.args, self.plan), watch.store(true), 0, true
  while true do
    local kind, content = live.take((self.stale or self.store:changed()) and 0 or 3600, "viewer")
    if kind == "request" then
      self:serve(content)
    elseif kind == "note" then
      self:hear(json.decode(content))
    elseif not kind then
      self:freshen()
    end
  end
end
