--- What each tool does, but for status and wait, which the server's loop answers.

local arguments = require("host.arguments")
local check = require("engine.check")
local decisions = require("host.gen.decisions")
local host = require("native.host")
local jobs = require("host.mcp.jobs")
local json = require("native.json")
local net = require("native.net")
local path = require("engine.path")
local paths = require("host.mcp.paths")
local review = require("host.gen.review")
local text = require("native.text")
local tools = require("host.mcp.tools")
local wording = require("host.mcp.wording")

local MOST_PICTURES, MOST_PARAMS, MAX_IMPORT = 12, 200, 64 << 20

---@type table<string, fun(work: gmm.McpWork, args: table<string, any>): gmm.McpResult>
local handlers = { edit = require("host.mcp.edit") }

--- Adds what the pipeline's generated art lacks to an intake.
---@param listing gmm.Listing
---@param data table
local function take_stock(listing, data)
  local keys, calls = {}, wording.calls(listing.artefacts)
  for _, artefact in ipairs(listing.artefacts) do
    local id, state = artefact.id, artefact.state
    local service = artefact.provider and not artefact.file and net.service(artefact.provider)
    if service and not (service.has_key or service.url) then
      keys[service.key_variable] = true
    elseif state == "failed" then
      table.insert(data.missing, ("%s has failed: %s"):format(id, artefact.error))
    end
    data.ask_the_user[#data.ask_the_user + 1] = state == "unapproved" and ("Is %s good?"):format(id) or nil
  end
  for name in pairs(keys) do
    table.insert(data.missing, ("the key %s, which the user sets in this server's environment"):format(name))
  end
  if listing.artefacts[1] and not listing.chose_mode then
    table.insert(data.ask_the_user, "Approve each piece before more is paid for (manual), or run on through (auto)?")
  end
  if calls.now[1] then
    local question = "May I make %d paid calls now, and up to %d more after?"
    table.insert(data.ask_the_user, question:format(#calls.now, calls.at_most_later))
    data.missing[#data.missing + 1] = data.paid_calls.left < #calls.now
        and "a high enough cap, which the user gives by starting `gmm mcp --spend N`"
      or nil
  end
  local names = check.keys(listing.params)
  data.params, data.more_params = {}, #names > MOST_PARAMS and #names - MOST_PARAMS or nil
  for i = 1, math.min(#names, MOST_PARAMS) do
    data.params[names[i]] = listing.params[names[i]]
  end
  data.review_mode, data.calls_wanted, data.studio = listing.mode, calls, listing.link
  data.missing[#data.missing + 1] = listing.error
end

function handlers.intake(work, args)
  local all = json.array(paths.pipelines(work.root))
  local data = { pipelines = all, paid_calls = work.budget, missing = json.array({}), ask_the_user = json.array({}) }
  if args.pipeline or #all == 1 then
    local ok, listing = pcall(review.list, paths.pipeline(work.root, args.pipeline))
    if ok then
      take_stock(listing, data)
    else
      data.missing[1] = tostring(listing)
    end
  elseif all[1] then
    data.ask_the_user[1] = "Which pipeline? Then call intake with it."
  else
    data.missing[1] = "a pipeline: import one as pipelines/NAME.lua"
    data.ask_the_user[1] = "What should be made, and is there a drawing to start from?"
  end
  return { data = data }
end

function handlers.import_file(work, args)
  local name = paths.importable(work.root, args.path)
  if (args.text == nil) == (args.base64 == nil) then
    check.fail("give the content as either text or base64")
  end
  local bytes = args.text or text.from_base64((args.base64:gsub("%s", ""))) or check.fail("this is not base64")
  local file = path.join(work.root, name)
  if #bytes > MAX_IMPORT then
    check.fail("%s: the limit on an import is %d MiB", name, MAX_IMPORT >> 20)
  elseif host.kind(file) and not args.replace and host.hash(file) ~= text.hash(bytes) then
    check.fail("%s is already there; choose another name, or ask the user and pass replace", name)
  end
  host.make_folder(path.folder(file))
  host.replace(file, bytes)
  return { data = { path = name, bytes = #bytes } }
end

function handlers.build(work, args)
  local file = paths.pipeline(work.root, args.pipeline)
  local given = { file = file, spend = args.spend, only = args.only }
  return { job = { command = "build", subject = path.inside(work.root, file), args = given } }
end

function handlers.bake(work, args)
  local model, bake = paths.existing(work.root, args.model), require("host.commands.bake")
  local out = ("%s/assets/bakes/%s"):format(work.root, path.stem(model))
  local words = { path.join(work.root, model), "--out", out, table.unpack(args.options or {}) }
  -- Without a plan it takes none of the options of building, such as --force, --cache and --allow-run.
  local given =
    arguments.parse({ name = "bake", summary = "", operands = bake.operands, options = bake.options }, words)
  if given.help then
    return { data = { help = arguments.help({ name = "bake", summary = "", operands = {}, options = bake.options }) } }
  elseif given.out ~= out then
    check.fail("a bake goes to assets/bakes/, so it takes no --out")
  end
  for _, flag in ipairs(bake.options) do
    if flag.declared and args[flag.key] ~= nil then
      given[flag.group][flag.key] = args[flag.key]
    end
  end
  local baking = given.baking
  for _, name in ipairs({ "palette", "sky_picture" }) do
    baking[name] = baking[name] and path.join(work.root, paths.existing(work.root, baking[name]))
  end
  return { job = { command = "bake", subject = model, args = given } }
end

function handlers.look(work, args)
  local file = paths.existing(work.root, args.path)
  return { data = { path = file }, pictures = { jobs.picture(work.root, file, args.size) } }
end

function handlers.review(work, args)
  local file = paths.pipeline(work.root, args.pipeline)
  local listing = review.list(file, {
    pictures = args.ids or { "**" },
    state = not args.ids and "unapproved" or nil,
    most = MOST_PICTURES,
    size = args.size,
    base64 = true,
  })
  local asked, pieces, pictures, seen = {}, json.array({}), {}, {}
  for _, glob in ipairs(args.ids or {}) do
    for _, artefact in ipairs(review.matching(listing, glob)) do
      asked[artefact.id] = true
    end
  end
  for _, artefact in ipairs(listing.artefacts) do
    local id, png = artefact.id, listing.pictures[artefact.id]
    if asked[id] or not args.ids then
      table.insert(pieces, wording.piece(artefact, asked[id]))
    end
    if png then
      pictures[#pictures + 1], seen[file .. ":" .. id] = { label = id, png = png }, artefact.approval
    end
  end
  local data = { review_mode = listing.mode, pieces = pieces, studio = listing.link, error = listing.error }
  data.note = #pictures == MOST_PICTURES and "there may be more pictures; ask for them by ids" or nil
  return { data = data, pictures = pictures, seen = seen }
end

function handlers.approve(work, args)
  local file, action = paths.pipeline(work.root, args.pipeline), tools.options.approve:read(args).action
  local listing, done = review.list(file), {}
  local ids = decisions.targets(listing, args.ids, action)
  for _, id in ipairs(action == "approve" and ids or {}) do
    local artefact = review.find(listing, id)
    if artefact.approval and artefact.state ~= "approved" and work.seen[file .. ":" .. id] ~= artefact.approval then
      check.fail("review has not shown %s as it is now, so nothing was approved; review it first", id)
    end
  end
  for _, id in ipairs(ids) do
    done[id] = decisions.ACTIONS[action](listing, id)
  end
  return { data = { done = done, calls_wanted = wording.calls(review.list(file).artefacts) } }
end

return handlers
