--- Reviewing generated art: the listing, and each decision on it. All take and return plain data, and raise on error.
--- A decision is only written to the edits file; the next build acts on it.

local check = require("engine.check")
local console = require("host.console")
local host = require("native.host")
local json = require("native.json")
local links = require("host.studio.links")
local path = require("engine.path")
local project = require("host.project")
local sessions = require("host.session")
local spending = require("host.gen.spending")
local text = require("native.text")

--- A pipeline's generated art at one moment. Decisions take it, so that an approval is of what was looked at.
---@class gmm.Listing
---@field root string what the files are relative to
---@field edits string the edits file
---@field mode "auto"|"manual"
---@field artefacts gmm.Artefact[] each after those that it needs
---@field pictures table<string, string> PNG bytes, by artefact
---@field params table<string, gmm.Setting> the script's value of each parameter
---@field warnings string[]
---@field chose_mode boolean false while the mode is only the default
---@field link? string to the studio that has the pipeline open; it holds a token, so it is never saved
---@field draft? gmm.Edits changed in place of the edits file
---@field error? string why the pipeline stopped early, if it did

---@class gmm.ListOptions
---@field pictures? string[] globs of the artefacts to draw; a clip is drawn as a strip
---@field size? integer the longest side of a still picture; 768 by default
---@field state? gmm.ArtefactState draw only those in this state
---@field most? integer pictures
---@field base64? boolean give the pictures so
---@field define? table<string, string> as -D gives them
---@field allow_read? string[]
---@field trying? string edits in place of the file's

---@class gmm.review
local review = {}

--- Runs the pipeline, and pays for nothing.
---@param file string
---@param options? gmm.ListOptions
---@return gmm.Listing
function review.list(file, options)
  options = options or {}
  local args = { file = file, define = options.define, allow_read = options.allow_read }
  local plan = require("host.commands.build").plan(args)
  local session <close> = sessions.open(args, plan, sessions.cache_folder(args, plan))
  local request = { command = "build", args = args, edits = plan.edits, trying = options.trying }
  -- A bad take can stop the pipeline, and must then still be open to a redo.
  local ran, problem = pcall(session.call, session, "jobs", "run", request)
  local listing = session:call("jobs.survey", "take", options)
  if not ran and not listing.artefacts[1] then
    error(problem, 0)
  end
  listing.root, listing.edits, listing.error = plan.root, plan.edits, not ran and problem or nil
  local studio = links.url(args.file) --[[@as string]]
  listing.link = studio and links.to(studio, "review")
  for _, artefact in ipairs(json.array(listing.artefacts)) do
    artefact.next = spending.next_step(artefact, console.path(args.file))
    artefact.link = listing.link and links.to(studio, "review", { id = artefact.id })
    json.array(artefact.takes)
  end
  return listing
end

---@param listing gmm.Listing
---@param id string
---@return gmm.Artefact
function review.find(listing, id)
  local by_id = {}
  for _, artefact in ipairs(listing.artefacts) do
    by_id[artefact.id] = artefact
  end
  return check.member(by_id, id, "artefact")
end

--- The artefacts that a name or a glob stands for.
---@param listing gmm.Listing
---@param glob string
---@return gmm.Artefact[]
function review.matching(listing, glob)
  local found = {}
  for _, artefact in ipairs(listing.artefacts) do
    found[#found + 1] = text.matches(glob, artefact.id) and artefact or nil
  end
  return found[1] and found or { review.find(listing, glob) }
end

---@param listing gmm.Listing
---@param id string
---@param change fun(edit: gmm.ArtefactEdit)
local function decide(listing, id, change)
  review.find(listing, id)
  local function update(content)
    local edit = project.edit_table(content, "generated", id)
    change(edit)
    project.edit_table(content, "generated")[id] = next(edit) and edit or nil
  end
  if listing.draft then
    return update(listing.draft)
  end
  project.update_edits(listing.edits, update)
end

--- Approves the content that the listing shows, and no other.
---@param listing gmm.Listing
---@param id string
function review.approve(listing, id)
  local artefact = review.find(listing, id)
  if not artefact.approval then
    check.fail("%s is %s, so there is nothing to approve", id, artefact.state)
  end
  decide(listing, id, function(edit)
    edit.approved = artefact.approval
  end)
end

---@param listing gmm.Listing
---@param id string
function review.withdraw(listing, id)
  decide(listing, id, function(edit)
    edit.approved = nil
  end)
end

--- Asks for a new take. The old ones stay.
---@param listing gmm.Listing
---@param id string
function review.redo(listing, id)
  local artefact, last = review.find(listing, id), 0
  if artefact.kind == "pick" then
    check.fail("%s is a frame of a clip: pick another, or redo the clip", id)
  elseif artefact.state == "running" and not artefact.error then
    check.fail("%s is paid for and still on its way; next: %s", id, artefact.next or "collect it")
  end
  for _, take in ipairs(artefact.takes) do
    last = take.state == "refused" and last or take.number
  end
  decide(listing, id, function(edit)
    edit.redo, edit.redo_of = last, artefact.asked
    edit.take, edit.chosen_for, edit.approved, edit.file = nil, nil, nil, nil
  end)
end

--- Uses this take, even a stale one, until the request changes again.
---@param listing gmm.Listing
---@param id string
---@param number integer
function review.choose(listing, id, number)
  local artefact, finished = review.find(listing, id), {}
  for _, take in ipairs(artefact.takes) do
    finished[tostring(take.number)] = take.file
  end
  check.member(finished, tostring(check.integer(number, "the take", 1)), "finished take")
  if not artefact.asked then
    check.fail("%s is %s, so no take can be chosen for it now", id, artefact.state)
  end
  decide(listing, id, function(edit)
    edit.take, edit.chosen_for = math.tointeger(number), artefact.asked
  end)
end

---@param listing gmm.Listing
---@param id string
---@param prompt string? nil goes back to the script's
function review.set_prompt(listing, id, prompt)
  if review.find(listing, id).kind == "pick" then
    check.fail("%s is a frame of a clip, so it has no prompt", id)
  elseif prompt and not (utf8.len(check.type(prompt, "the prompt", "string")) and prompt:find("%S")) then
    check.fail("the prompt must be UTF-8 text, and not empty")
  end
  decide(listing, id, function(edit)
    edit.prompt = prompt
  end)
end

---@param listing gmm.Listing
---@param id string
---@param frame integer? from 0; nil goes back to the automatic pick
function review.set_pick(listing, id, frame)
  local pick = review.find(listing, id).pick or check.fail("%s is not a frame of a clip that is ready", id)
  frame = frame and check.integer(frame, "the frame", 0, pick.count - 1)
  decide(listing, id, function(edit)
    local picks = edit.picks or {}
    picks[pick.key] = frame
    edit.picks = next(picks) and picks or nil
  end)
end

--- Uses the user's file in the artefact's place.
---@param listing gmm.Listing
---@param id string
---@param file string? inside the project, absolute or from its root; nil goes back to the takes
function review.replace(listing, id, file)
  local inside
  if file then
    local real = host.real(path.join(listing.root, file)) or check.fail("%s: no such file", file)
    inside = path.inside(listing.root, real)
      or check.fail("%s is outside the project, where a teammate would not find it; copy it in", file)
  end
  decide(listing, id, function(edit)
    edit.file = inside
  end)
end

---@param file string the pipeline
---@param mode "auto"|"manual"
function review.set_mode(file, mode)
  check.member({ auto = true, manual = true }, mode, "review mode")
  project.update_edits(project.beside(project.locate(file), "edits"), function(content)
    project.edit_table(content, "review").mode = mode
  end)
end

return review
