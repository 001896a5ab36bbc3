--- `gmm studio`. This loop serves the page and its news, and never waits for the project's code. One thread, the
--- viewer, makes what is being looked at, and another builds the outputs. Both start afresh whenever something that
--- they read changes.

local console = require("host.console")
local host = require("native.host")
local http = require("host.studio.http")
local json = require("native.json")
local links = require("host.studio.links")
local live = require("native.live")
local path = require("engine.path")
local routes = require("host.studio.routes")
local runner = require("host.runner")
local views = require("host.studio.views")
local wallet = require("host.studio.wallet")

--- A request for news is answered after this long even if there is none, which frees those of closed tabs.
local HOLD_SECONDS = 20

---@class gmm.Studio
---@field args table<string, any>
---@field plan gmm.Plan
---@field url string
---@field wallet gmm.Wallet
---@field run integer counts the sessions
---@field serial integer counts the news
---@field loading? boolean
---@field trying? boolean whether the viewer is trying an edit
---@field failure? gmm.StudioProblem why the pipeline did not load
---@field edits? gmm.Edits nil while the file is damaged
---@field build table<string, any> how the background build stands
---@field outputs table<string, boolean> of the last build that finished
---@field held { request: gmm.HttpRequest, run?: integer, since: number }[]
local Studio = {}
Studio.__index = Studio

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
    http.reply(waiter.request, json.encode(self:state(waiter.run)))
  end
  self.held = {}
end

--- Answers at once if there is news since what the page has seen, and else when there is.
---@param request gmm.HttpRequest
---@param seen { serial?: integer, run?: integer }
function Studio:await(request, seen)
  if seen.serial ~= self.serial then
    return http.reply(request, json.encode(self:state(seen.run)))
  end
  table.insert(self.held, { request = request, run = seen.run, since = host.seconds() })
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

--- What the other threads post, by the note's one key.
---@type table<string, fun(studio: gmm.Studio, content: any)>
local NOTES = {}

function NOTES.receipt(studio, receipt)
  studio.wallet:settle(receipt)
end

function NOTES.loading(studio, why)
  studio.loading, studio.trying = true, why == "trial"
end

function NOTES.loaded(studio, run)
  studio.run, studio.edits, studio.failure, studio.loading, studio.trying = run.number, run.edits, run.failure, nil, nil
end

function NOTES.build(studio, build)
  if build.names then
    studio.outputs = {}
    for _, name in ipairs(build.names) do
      studio.outputs[name] = true
    end
    build.files, build.names = #build.names, nil
    live.post(json.encode({ built = true }), "viewer")
  end
  if build.error then
    build.failure, build.error = { message = build.error }, nil
    live.post(json.encode({ explain = build.failure.message }), "viewer")
  end
  build.count = (studio.build.count or 0) + (build.files and 1 or 0)
  studio.build = build
end

function NOTES.explained(studio, problem)
  local failure = studio.build.failure
  studio.build.failure = failure and failure.message == problem.message and problem or failure
end

function MESSAGES.note(studio, note)
  local kind, content = next(json.decode(note))
  NOTES[kind](studio, content)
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
  self.loading = true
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
  for _, thread in ipairs({ "viewer", "builder" }) do
    live.spawn("host.studio." .. thread, json.encode({ args = args, plan = plan }))
  end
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
