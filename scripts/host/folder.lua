--- Puts a build's files into its output folder. All is staged and judged first, and then renamed into place.

local check = require("engine.check")
local console = require("host.console")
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

--- A cloned project's links must not aim its outputs at other files of the user's.
---@param plan gmm.Plan
---@param list table<string, any> by the names of files that may be written or removed
local function check_links(plan, list)
  local chosen = plan.chosen or not path.inside(plan.root, plan.out)
  local fence = host.real(chosen and plan.out or plan.root --[[@as string]])
  local top, checked = chosen and fence or plan.out, {}
  for name in pairs(fence and list or {}) do
    local place = path.folder(path.join(top, name))
    while not checked[place] do
      local real = host.real(place)
      if
        real
        and real ~= place
        and not path.is_plain(path.inside(fence --[[@as string]], real))
      then
        local where = path.inside(fence --[[@as string]], real .. "/") and "to a hidden or enclosing folder"
          or chosen and "outside the output folder"
          or "outside the project"
        check.fail("%s leads %s (%s); to write there, name the folder with -o", console.path(place), where, real)
      end
      checked[place], place = true, real and place or path.folder(place)
    end
  end
end

--- One call of folder.commit.
---@class gmm.Commit
---@field session gmm.Session
---@field hiding gmm.Hiding
---@field plan gmm.Plan
---@field claims gmm.Claims
---@field declared table<string, boolean>

--- An earlier output that is to go.
---@class gmm.Removal
---@field name string
---@field target string
---@field stamp? string
---@field entry gmm.ListEntry
---@field first? boolean it stands where a new file must go

---@class gmm.FileChange
---@field file gmm.OutputFile
---@field target string
---@field staged string
---@field kind? "file"|"folder"|"link" what stands there now
---@field stamp? string of that
---@field present? string its hash, if it is a file
---@field respelled? boolean what stands there is a removal, under its old spelling
---@field hash? string
---@field writing lightuserdata

--- Why a file that is no longer an output stays; true if it is not worth saying.
---@param commit gmm.Commit
---@param name string
---@param entry gmm.ListEntry
---@return string|true|nil
local function reason_to_stay(commit, name, entry)
  local file = path.join(commit.claims.out, name)
  local kind = host.status(file)
  local hash = kind == "file" and host.hash(file) or nil
  if not kind or kind == "folder" or hash and commit.claims:other(name, hash) then
    return true
  elseif not output_list.fits(entry, hash) then
    return "it was edited"
  elseif
    commit.session:was_read(file) or commit.hiding:could_read(file) and not commit.hiding.is_proven(file, entry)
  then
    return "it may be a source"
  end
  return entry.adopted and "gmm did not write it" or nil
end

--- The job's earlier outputs that it no longer declares: those to remove, and a word on each that stays.
---@param commit gmm.Commit
---@return gmm.Removal[] removals
---@return string[] notes
local function find_stale(commit)
  local removals, notes, claims = {}, {}, commit.claims
  for name, entry in pairs(commit.plan.partial and {} or claims.files) do
    if not commit.declared[name] and path.is_plain(name) then
      local target = path.join(commit.plan.out, name)
      local _, stamp = host.status(target)
      local reason = reason_to_stay(commit, name, entry)
      if reason then
        claims:set(name, nil)
        if not stamp then
          moves.remove_empty_folders(commit.plan.out, target) -- which a killed build may have left
        end
        notes[#notes + 1] = reason ~= true
            and ("%s is no longer an output, but %s, so it stays"):format(console.path(target), reason)
          or nil
      else
        table.insert(removals, { name = name, target = target, stamp = stamp, entry = entry })
      end
    end
  end
  for file in pairs(commit.hiding.shown) do
    claims.inherited[path.inside(claims.out, file)] = nil
  end
  return removals, notes
end

--- Marks the removals that stand where a declared file needs a folder, or in a folder where it needs a file.
---@param removals gmm.Removal[]
---@param declared table<string, boolean>
local function mark_in_the_way(removals, declared)
  local folders, files = {}, {}
  for name in pairs(next(removals) and declared or {}) do
    files[name:lower()] = true
    for slash in name:gmatch("()/") do
      folders[name:sub(1, slash - 1):lower()] = true
    end
  end
  for _, removal in ipairs(removals) do
    local name = removal.name:lower()
    removal.first = folders[name]
    for slash in name:gmatch("()/") do
      removal.first = removal.first or files[name:sub(1, slash - 1)]
    end
  end
end

--- Steps with one recipe run once, so a session that commits twice must not use a staged name twice.
local staged_count = 0

--- Writes every file that differs into the staging folder.
---@param commit gmm.Commit
---@param files gmm.OutputFile[]
---@param removals gmm.Removal[]
---@return gmm.FileChange[]
local function stage(commit, files, removals)
  local session, out = commit.session, commit.plan.out
  local _ <close> = setmetatable({}, {
    __close = function(_, failure)
      if failure then
        session:stop() -- or a step could write into the folder as it is removed
      end
      session:clear_progress()
    end,
  })
  local changes, by_hash = {}, {}
  for _, removal in ipairs(removals) do
    by_hash[removal.entry.hash] = by_hash[removal.entry.hash] or {}
    table.insert(by_hash[removal.entry.hash], removal)
  end
  for i, file in ipairs(files) do
    staged_count = staged_count + 1
    local target, staged = path.join(out, file.path), ("%s/%s/%d"):format(out, STAGE, staged_count)
    local kind, stamp = host.status(target)
    local present = kind == "file" and host.hash(target) or nil
    local respelled = by_hash[present] and not commit.claims:is_spelled(path.join(commit.claims.out, file.path))
    if respelled then
      for _, removal in ipairs(by_hash[present]) do
        removal.first = true
      end
      kind, present = nil, nil
    end
    local writing = session:stage(file.step, staged, present, file.path, file.origin)
    changes[i] = {
      file = file,
      target = target,
      staged = staged,
      kind = kind,
      stamp = stamp,
      present = present,
      writing = writing,
    }
    changes[i].respelled = respelled
  end
  for _, change in ipairs(changes) do
    session:wait(change.writing)
    change.hash = session:wait(change.file.step)
  end
  return changes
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
  local entry, inherited = claims.files[name], claims.inherited[name]
  local among = commit.hiding:could_read(path.join(claims.out, name))
  local page = among and change.file.page or nil
  if commit.session:was_read(change.target) then
    return nil
  elseif output_list.fits(entry, change.hash) and (not commit.plan.force or not claims:other(name, change.hash)) then
    page = not entry.adopted and page or nil
    return { hash = change.hash, adopted = entry.adopted, page = page, stamp = entry.stamp }
  elseif output_list.fits(inherited, change.hash) then
    return { hash = change.hash, adopted = among and not page or nil, page = page }
  end
  local taken = commit.plan.force and select(2, claims:other(name, change.hash))
  return (taken or not among) and { hash = change.hash, adopted = not taken or nil, page = page } or nil, taken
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
---@return integer written
---@return string[] removed their paths
function folder.commit(hiding, files)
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
  local removals, notes = find_stale(commit)
  mark_in_the_way(removals, declared)
  local renames, removed = judge(commit, stage(commit, files, removals)), {}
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
