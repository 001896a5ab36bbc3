--- Who owns a file. A job replaces or removes one only if it wrote that file, and it is unchanged since.

local check = require("engine.check")
local console = require("host.console")
local host = require("native.host")
local output_list = require("host.output_list")
local owner = require("host.owner")
local path = require("engine.path")

local fits = output_list.fits

---@alias gmm.Claim { job: gmm.ListedJob, folder: string, name: string }

--- What the lists say of one output folder, for one job. Names start from that folder.
---@class gmm.Claims
---@field out string with no links in it
---@field force? boolean
---@field jobs gmm.ListedJob[] the folder's list
---@field files table<string, gmm.ListEntry> the job's own part of it
---@field inherited table<string, gmm.ListEntry> what a list of version 1 gives to jobs like it
---@field inherits_all? boolean that list named more than the command, so the files are not those of many jobs
---@field others table<string, gmm.Claim[]> by whole path in lower case, since many disks ignore case
---@field indexed table<string, boolean> the folders whose lists are in `others`
---@field spellings table<string, table<string, boolean>> the names in each folder that was asked about
local Claims = {}
Claims.__index = Claims

--- Output folders nest, so any folder above a file may list it.
---@param self gmm.Claims
---@param name string
---@return gmm.Claim[]
local function claims_of_others(self, name)
  local file = path.join(self.out, name)
  local folder = path.folder(file)
  while not self.indexed[folder] do
    for _, job in ipairs(folder == self.out and self.jobs or output_list.read(folder)) do
      for listed in pairs(job.files ~= self.files and job.files ~= self.inherited and job.files or {}) do
        local key = path.join(folder, listed):lower()
        self.others[key] = self.others[key] or {}
        table.insert(self.others[key], { job = job, folder = folder, name = listed })
      end
    end
    self.indexed[folder], folder = true, path.folder(folder)
  end
  return self.others[file:lower()] or {}
end

--- Whether the disk spells a file so. One that ignores case also finds it under other spellings.
---@param file string
---@return boolean
function Claims:is_spelled(file)
  local folder = path.folder(file)
  if not self.spellings[folder] then
    self.spellings[folder] = {}
    for _, name in ipairs(host.names(folder)) do
      self.spellings[folder][name] = true
    end
  end
  return self.spellings[folder][path.base(file)] == true
    and (not path.inside(self.out, folder) or self:is_spelled(folder))
end

--- Another job that lists the file as it is now; one that wrote it, if there is one.
---@param name string
---@param hash string
---@return gmm.Claim? claim
---@return boolean? wrote
function Claims:other(name, hash)
  local file, found = path.join(self.out, name), nil
  for _, claim in ipairs(claims_of_others(self, name)) do
    local entry, listed = claim.job.files[claim.name], path.join(claim.folder, claim.name)
    if fits(entry, hash) and (listed == file or not (self:is_spelled(listed) and self:is_spelled(file))) then
      if not entry.adopted then
        return claim, true
      end
      found = claim
    end
  end
  return found
end

--- Why the job may not replace what stands under a name, as the rest of a sentence.
---@param name string
---@param hash string? of the file; nil for a link
---@param session gmm.Session
---@return string?
function Claims:objection(name, hash, session)
  if session:was_read(path.join(self.out, name)) then
    return "is an input of this build, so it cannot be an output too"
  elseif self.force then
    return nil
  end
  local entry, problem = self.files[name] or self.inherited[name], nil
  local other, wrote = self:other(name, hash or "")
  if other and wrote then
    problem = ("was written by another job (%s)"):format(owner.describe(other.job, other.folder, console.path))
  elseif not fits(entry, hash) then
    problem = entry and "was edited since gmm wrote it" or "was not written by gmm"
  end
  return problem and problem .. "; move it or use --force"
end

--- Records the job's entry for a name. If it wrote the file, no other job in the folder has a claim any more.
---@param name string
---@param entry gmm.ListEntry?
---@param wrote? boolean
function Claims:set(name, entry, wrote)
  self.files[name], self.inherited[name] = entry, nil
  for _, claim in ipairs(wrote and claims_of_others(self, name) or {}) do
    if claim.folder == self.out and claim.name == name then
      claim.job.files[name] = nil
    end
  end
end

---@param write fun(file: string, content: string) called only if the list has changed
function Claims:save(write)
  local content = output_list.revised(self.out, self.jobs)
  if content then
    write(path.join(self.out, output_list.NAME), content)
  end
end

--- Reads the folder's list. Hold the folder's lock.
---@param plan gmm.Plan
---@return gmm.Claims
return function(plan)
  local out = host.follow(plan.out)
  local listed, newer = output_list.read(out)
  if newer then
    check.fail("%s was written by a later gmm", console.path(path.join(plan.out, output_list.NAME)))
  end
  local own = owner.of(plan, out) --[[@as gmm.ListedJob]]
  local self =
    { out = out, force = plan.force, jobs = {}, files = {}, inherited = {}, others = {}, indexed = {}, spellings = {} }
  local place ---@type integer?
  for _, job in ipairs(listed) do
    if job.name == own.name and owner.same_work(own, out, job, out) then
      for name, entry in pairs(job.files) do
        self.files[name] = entry
      end
      -- A list in version control should not change with each teammate who builds.
      own.marks = own.marks and job.sources[1] == own.sources[1] and job.marks or own.marks
      place = place or #self.jobs + 1
    else
      if owner.may_inherit(plan, job) then
        self.inherited, self.inherits_all = job.files, job.released ~= plan.command
      end
      table.insert(self.jobs, job)
    end
  end
  own.files = self.files
  table.insert(self.jobs, place or #self.jobs + 1, own)
  return setmetatable(self, Claims)
end
