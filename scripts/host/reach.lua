--- What a command's scripts may read.

local check = require("engine.check")
local host = require("native.host")
local path = require("engine.path")

---@class gmm.reach
local reach = {}

--- Whether a folder holds all of the user's files, so that no rule should open it unasked.
---@param folder string with no links in it
---@return boolean
local function holds_home(folder)
  local home = host.follow(host.place("home"))
  return folder == home or path.inside(folder, home) ~= nil
end

--- The top of the git work tree that holds a folder. One that keeps the user's dotfiles does not count.
---@param folder string with no links in it
---@return string?
function reach.work_tree(folder)
  if holds_home(folder) or folder == path.folder(folder) then
    return nil
  end
  return host.kind(path.join(folder, ".git")) and folder or reach.work_tree(path.folder(folder))
end

--- The files and folders that scripts may read, besides the stock kit.
---@param args table<string, any>
---@param plan gmm.Plan
---@return string[]
function reach.places(args, plan)
  local root, places = host.follow(plan.root), {}
  local function add(name)
    table.insert(places, host.follow(host.resolve(name)))
  end
  local function add_unless_home(name)
    places[#places + 1] = not holds_home(host.follow(name)) and host.follow(name) or nil
  end
  local runs_pipeline = plan.script and path.inside(path.join(root, "pipelines"), plan.script)
  if runs_pipeline or not holds_home(root) then
    add(root)
  elseif plan.script then
    add_unless_home(path.folder(plan.script))
    add_unless_home(path.join(root, "models"))
  end
  local work_tree = reach.work_tree(root)
  places[#places + 1] = work_tree
  -- Not followed, or a link there would open what it leads to.
  places[#places + 1] = plan.edits
  places[#places + 1] = path.join(work_tree or root, "node_modules/.pnpm") -- where pnpm keeps packages
  places[#places + 1] = path.join(root, "node_modules/.pnpm")
  for _, names in ipairs({ plan.sources, plan.reads or {}, args.named_files }) do
    for _, name in pairs(names) do
      add(name)
    end
  end
  for _, folder in ipairs(plan.folders or {}) do
    add_unless_home(folder)
  end
  for _, value in pairs(args.define or {}) do
    local name = host.resolve(path.join(root, value))
    if host.kind(name) then
      add_unless_home(name)
    end
  end
  for _, name in ipairs(args.allow_read or {}) do
    add(host.kind(name) and name or check.fail("--allow-read %s: no such file or folder", name))
  end
  return places
end

return reach
