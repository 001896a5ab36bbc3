--- Puts a build's files into its output folder. All is staged and judged first, and then renamed into place.

local check = require("engine.check")
local check_links = require("host.check_links")
local console = require("host.console")
local find_stale = require("host.stale")
local host = require("native.host")
local moves = require("host.moves")
local output_list = require("host.output_list")
local overlay = require("engine.overlay")
local path = require("engine.path")
local read_claims = require("host.claims")

local STAGE = ".gmm-stage"

--- Files that others point at go into place before the files that point at them.
local MEDIA = { png = true, webp = true, gif = true, jpg = true, mp4 = true, wav = true }

---@class gmm.folder
local folder = {}

--- Whether a killed build left its staging folder, which only a commit clears away.
---@param plan gmm.Plan
---@return boolean
function folder.is_littered(plan)
  return host.kind(path.join(plan.out, STAGE)) ~= nil
end

--- Raises the problem at the line that declared the file.
---@param file gmm.OutputFile?
---@param problem string
local function refuse(file, problem)
  check.fail("%s%s", file and file.origin ~= "" and file.origin .. ": " or "", problem)
end

---@param name string
---@param file gmm.OutputFile? what needs it
local function make_writable_folder(name, file)
  local made, problem = pcall(host.make_folder, name)
  if not made then
    refuse(file, problem --[[@as string]])
  elseif not host.writable(name) then
    refuse(file, ("cannot write to %s: the folder is read-only"):format(console.path(name)))
  end
end

--- One call of folder.commit.
---@class gmm.Commit
---@field session gmm.Session
---@field hiding gmm.Hiding
---@field plan gmm.Plan
---@field claims gmm.Claims
---@field declared table<string, boolean>

---@class gmm.FileChange
---@field file gmm.OutputFile
---@field target string
---@field staged string
---@field kind? "file"|"folder"|"link" what stands there now
---@field stamp? string of that
---@field present? string its hash, if it is a file
---@field respelled? boolean what stands there has another spelling, on a disk that ignores case
---@field hash? string
---@field writing lightuserdata

--- Steps with one recipe run once, so a session that commits twice must not use a staged name twice.
local staged_count = 0

--- Writes every file that differs into the staging folder.
---@param commit gmm.Commit
---@param files gmm.OutputFile[]
---@return gmm.FileChange[]
local function stage(commit, files)
  local session, out = commit.session, commit.plan.out
  local _ <close> = setmetatable({}, {
    __close = function(_, failure)
      if failure then
        session:stop() -- or a step could write into the folder as it is removed
      end
      session:clear_progress()
    end,
  })
  local changes, claims = {}, commit.claims
  for i, file in ipairs(files) do
    staged_count = staged_count + 1
    local target, staged = path.join(out, file.path), ("%s/%s/%d"):format(out, STAGE, staged_count)
    local kind, stamp = host.status(target)
    local present = kind == "file" and host.hash(target) or nil
    local change = { file = file, target = target, staged = staged, kind = kind, stamp = stamp, present = present }
    change.respelled = present
      and not claims.files[file.path]
      and not claims:is_spelled(path.join(claims.out, file.path))
    change.writing = session:stage(file.step, staged, not change.respelled and present or nil, file.path, file.origin)
    changes[i] = change
  end
  for _, change in ipairs(changes) do
    session:wait(change.writing)
    change.hash = session:wait(change.file.step)
  end
  return changes
end

--- An output whose name has changed only in case is found under its old name. That file must go first.
---@param changes gmm.FileChange[]
---@param removals gmm.Removal[]
local function respell(changes, removals)
  local by_hash = {}
  for _, removal in ipairs(removals) do
    by_hash[removal.entry.hash] = by_hash[removal.entry.hash] or {}
    table.insert(by_hash[removal.entry.hash], removal)
  end
  for _, change in ipairs(changes) do
    change.respelled = change.respelled and by_hash[change.present] ~= nil
    if change.respelled then
      for _, removal in ipairs(by_hash[change.present]) do
        removal.first = true
      end
      change.kind, change.present = nil, nil
    end
  end
end

--- Making the files can take hours, in which someone may save over one.
---@param item { target: string, stamp?: string }
---@param file? gmm.OutputFile
local function check_untouched(item, file)
  local _, stamp = host.status(item.target)
  if stamp ~= item.stamp then
    refuse(file, console.path(item.target) .. " changed while the build ran; build again")
  end
end

---@param commit gmm.Commit
---@param change gmm.FileChange
local function check_replaceable(commit, change)
  check_untouched(change, change.file)
  local problem = change.kind
    and change.kind ~= "folder"
    and commit.claims:objection(change.file.path, change.present, commit.session)
  if problem then
    refuse(change.file, console.path(change.target) .. " " .. problem)
  end
end

--- The entry for a file that has the right bytes already. A source gets none, and so gives the job no rights.
---@param commit gmm.Commit
---@param change gmm.FileChange
---@return gmm.ListEntry?
---@return boolean? taken from any other job
local function entry_in_place(commit, change)
  local name, claims = change.file.path, commit.claims
  local entry, hash = claims.files[name], change.hash --[[@as string]]
  local among = commit.hiding:could_read(path.join(claims.out, name))
  local found = { hash = hash, page = among and change.file.page or nil }
  if commit.session:was_read(change.target) then
    return nil
  elseif commit.plan.force and select(2, claims:other(name, hash)) then
    return found, true
  elseif output_list.fits(entry, hash) then
    found.adopted, found.stamp = entry.adopted, entry.stamp
  elseif output_list.fits(claims.inherited[name], hash) then
    -- Only a plain copy, or a file among the sources, can have been the user's all along.
    found.adopted = (not change.file.made or among and not found.page) or nil
  elseif among then
    return nil
  else
    found.adopted = true
  end
  found.page = not found.adopted and found.page or nil
  return found
end

--- Judges each file and enters it in the list. Returns those that need a rename, media first.
---@param commit gmm.Commit
---@param changes gmm.FileChange[]
---@return gmm.FileChange[]
local function judge(commit, changes)
  local renames = {}
  for _, change in ipairs(changes) do
    if change.hash == change.present then
      commit.claims:set(change.file.path, entry_in_place(commit, change))
    else
      check_replaceable(commit, change)
      table.insert(renames, change)
    end
  end
  table.sort(renames, function(a, b)
    return MEDIA[path.ending(a.target)] and not MEDIA[path.ending(b.target)]
  end)
  return renames
end

--- The entry for a file that is about to be written.
---@param commit gmm.Commit
---@param change gmm.FileChange
---@return gmm.ListEntry
local function entry_written(commit, change)
  local among = commit.hiding:could_read(path.join(commit.claims.out, change.file.path))
  local stamp = among and not change.file.page and select(2, host.status(change.staged)) or nil
  return { hash = change.hash, page = among and change.file.page or nil, stamp = stamp }
end

--- Changes the folder, wholly or not at all.
---@param commit gmm.Commit
---@param renames gmm.FileChange[]
---@param removals gmm.Removal[]
---@param staging string
local function apply(commit, renames, removals, staging)
  local claims, written = commit.claims, {}
  -- Listed under both hashes first, so that a kill between renames leaves no file that looks edited. What the job did
  -- not write must not become its own to remove before it has been replaced.
  for i, change in ipairs(renames) do
    local before = claims.files[change.file.path] or claims.inherited[change.file.path]
    local previous = output_list.fits(before, change.present) and change.present or nil
    local own = not change.kind or previous and before == claims.files[change.file.path] and not before.adopted
    written[i] = entry_written(commit, change)
    claims:set(change.file.path, overlay(written[i], { previous = previous, adopted = not own or nil }))
  end
  local changing <close> = moves.begin(commit.plan.out, staging)
  local function write(file, content)
    changing:write(file, content)
  end
  claims:save(write)
  local function remove(first)
    for _, removal in ipairs(removals) do
      if (removal.first or false) == first then
        changing:remove(removal.target)
        claims:set(removal.name, nil)
      end
    end
  end
  remove(true)
  for i, change in ipairs(renames) do
    if host.status(change.target) == "folder" then
      refuse(change.file, console.path(change.target) .. " is a folder")
    elseif change.respelled and pcall(host.hash, change.target) then
      refuse(change.file, console.path(change.target) .. " is there already, in another spelling")
    end
    make_writable_folder(path.folder(change.target), change.file)
    changing:put(change.staged, change.target, change.kind ~= nil and change.kind ~= "folder")
    claims:set(change.file.path, written[i], true)
  end
  remove(false)
  claims:save(write)
end

--- Builds the files and puts them in place. On an error, none has changed.
---@param hiding gmm.Hiding of the session that declared them
---@param files gmm.OutputFile[]
---@param last_check? fun() may raise, once all is made and before anything is changed
---@return integer written
---@return string[] removed their paths
function folder.commit(hiding, files, last_check)
  local session, plan, declared = hiding.session, hiding.plan, {}
  local existing, staging = plan.out, path.join(plan.out, STAGE)
  for _, file in ipairs(files) do
    declared[file.path] = path.is_plain(file.path) or check.fail('"%s" is outside the output folder', file.path)
  end
  check_links(plan, overlay(declared, { [output_list.NAME] = true }))
  while not host.kind(existing) do
    existing = path.folder(existing)
  end
  make_writable_folder(plan.out, files[1])
  local _ <close> = host.lock(plan.out)
  local _ <close> = setmetatable({}, {
    __close = function()
      pcall(host.remove_folder, staging)
      moves.remove_empty_folders(existing, staging)
    end,
  })
  host.remove_folder(staging)
  host.make_folder(staging)

  local commit = { session = session, hiding = hiding, plan = plan, claims = read_claims(plan), declared = declared }
  check_links(plan, commit.claims.files)
  local changes = stage(commit, files)
  local removals, notes = find_stale(commit)
  respell(changes, removals)
  local renames, removed = judge(commit, changes), {}
  if last_check then
    last_check()
  end
  for _, removal in ipairs(removals) do
    check_untouched(removal)
  end
  apply(commit, renames, removals, staging)

  local came_or_went = {}
  for i, removal in ipairs(removals) do
    removed[i], came_or_went[i] = console.path(removal.target), removal.name
    console.note("removed %s", removed[i])
  end
  for _, change in ipairs(renames) do
    came_or_went[#came_or_went + 1] = not change.present and change.file.path or nil
  end
  hiding:came_or_went(came_or_went)
  for _, note in ipairs(notes) do
    console.note("%s", note)
  end
  if host.kind(path.join(plan.out, output_list.NAME)) then
    session:track(path.join(plan.out, output_list.NAME))
  end
  for _, file in ipairs(files) do
    session:track(path.join(plan.out, file.path))
  end
  return #renames, removed
end

return folder
