--- The agent's edit tool.

local changes = require("host.studio.changes")
local check = require("engine.check")
local decisions = require("host.gen.decisions")
local json = require("native.json")
local paths = require("host.mcp.paths")
local project = require("host.project")
local review = require("host.gen.review")
local wording = require("host.mcp.wording")

local KINDS = { "mode", "param", "path", "prompt", "pick", "take", "use", "reset" }

---@param file string the pipeline
---@param trying? string edits in place of the stored ones
---@return gmm.Listing? listing
---@return string? problem
local function list(file, trying)
  local ok, listing = pcall(review.list, file, { trying = trying })
  return ok and listing or nil, not ok and tostring(listing) or listing.error
end

--- Sets an entry, unless the pipeline would then fail in a new way.
---@param file string the pipeline
---@param keys string[]
---@param value any
local function set(file, keys, value)
  local edits_file = project.beside(file, "edits")
  local stored = changes.stored(edits_file)
  local old = stored --[[@as any]]
  for _, key in ipairs(keys) do
    if type(old) == "table" then
      old = old[key]
    else
      old = nil
    end
  end
  local change = { path = keys, from = old, to = value }
  local problem = changes.try(changes.apply(stored, { change }), function(trying)
    return { (select(2, list(file, trying))) }
  end)
  if problem then
    check.fail("the edit was not saved, because with it the pipeline fails: %s", problem)
  end
  changes.save(edits_file, { change })
end

---@param args table<string, any>
---@return string
local function kind_of(args)
  local given = {}
  for _, kind in ipairs(KINDS) do
    given[#given + 1] = args[kind] and kind or nil
  end
  if #given ~= 1 then
    check.fail("give just one of %s", table.concat(KINDS, ", "))
  elseif (args.id ~= nil) ~= (decisions.ACTIONS[given[1]] ~= nil) then
    check.fail("%s %s", given[1], args.id and "takes no id" or "needs an id")
  elseif args.value ~= nil and not (args.param or args.path) then
    check.fail("value goes with param or path")
  end
  return given[1]
end

---@param work gmm.McpWork
---@param args table<string, any>
---@return gmm.McpResult
return function(work, args)
  local file, kind, done = paths.pipeline(work.root, args.pipeline), kind_of(args), nil
  if kind == "mode" then
    review.set_mode(file, args.mode)
  elseif kind == "param" then
    local params = review.list(file).params
    if params[args.param] == nil then
      check.unknown("parameter", args.param, check.keys(params))
    end
    set(file, { "tweaks", args.param }, args.value ~= nil and { value = args.value, was = params[args.param] } or nil)
  elseif kind == "path" then
    if args.path[1] == "generated" or args.path[1] == "review" then
      check.fail('the section "%s" is changed with id, mode or the approve tool', args.path[1])
    end
    set(file, args.path, args.value)
  else
    local value = kind == "use" and work.root .. "/" .. paths.existing(work.root, args.use) or args[kind]
    done = decisions.ACTIONS[kind](review.list(file), args.id, value)
  end
  local listing, problem = list(file)
  return {
    data = {
      done = done or "saved",
      error = problem,
      piece = listing and args.id and not problem and wording.piece(review.find(listing, args.id), true) or nil,
      calls_wanted = listing and wording.calls(listing.artefacts),
      warnings = listing and json.array(listing.warnings),
    },
  }
end
