--- Builds again whenever something that the last build read has changed. Each build has a fresh Lua state.

local console = require("host.console")
local runner = require("host.runner")
local stores = require("native.store")

--- What a watching loop tells its owner.
---@class gmm.Watcher
---@field built fun(result: gmm.BuildResult)
---@field failed fun(problem: string, culprits?: gmm.Suspect[])
---@field changed fun(why: string) called before each build but the first
---@field posts? boolean progress goes to the studio, not the terminal

---@class gmm.watch
local watch = {}

---@param posts? boolean whether a change is also a message for the studio's viewer
---@return gmm.Store
function watch.store(posts)
  return stores.open({ events = os.getenv("GMM_WATCH") ~= "poll", posts = posts })
end

--- Never returns. A change during a build stops it, and what it had finished is kept for the next.
---@param args table<string, any>
---@param command gmm.Command
---@param plan gmm.Plan
---@param watcher gmm.Watcher
function watch.loop(args, command, plan, watcher)
  local store = watch.store()
  while true do
    local culprits
    local function blamed(found)
      culprits = found
    end
    local repeating = { store = store, posts = watcher.posts, blamed = blamed }
    local ok, result = pcall(runner.build, args, command, plan, repeating)
    if ok or not store:changed() then
      store:publish();
      (ok and watcher.built or watcher.failed)(result --[[@as any]], culprits)
    end
    collectgarbage()
    watcher.changed(store:wait())
  end
end

--- `gmm build --watch`. With --json, each build prints its object on a line.
---@param args table<string, any>
---@param command gmm.Command
function watch.main(args, command)
  local plan = runner.plan(args, command)
  local function idle()
    io.stdout:flush()
    console.note("watching for changes; Ctrl-C stops")
  end
  watch.loop(args, command, plan, {
    built = function(result)
      runner.report(args, result)
      idle()
    end,
    failed = function(problem)
      console.failure(tostring(problem))
      idle()
    end,
    changed = function(why)
      console.note("%s", why:sub(1, #plan.root + 1) == plan.root .. "/" and why:sub(#plan.root + 2) or why)
    end,
  })
end

return watch
