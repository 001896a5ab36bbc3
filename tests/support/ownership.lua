-- A model of who made each file. It runs random commands and edits over folders that overlap, and holds the disk to
-- the rules of ownership after each command. It knows nothing of gmm's own list.

local Project = require("support.project")
local json = require("dkjson")
local lfs = require("lfs")

local FOLDERS = { "out", "out/sub", "one/art", "one/art/sub", "two/art", "one/assets/main" }
local SOURCES = { "one/art", "one/art/sub", "two/art", "out" }
local PICTURES = { "a.png", "b.png", "c.png", "game.png", "game-1.png" }
local NAMES = { "a.png", "b.png", "game.png", "game.json", "note.txt", "x.frag", "preview.png", "sub/a.png", "sub" }

local PIPELINES = {
  'for _, f in ipairs(gmm.glob("art/*.png")) do gmm.output(f:match("[^/]+$"), gmm.read(f)) end',
  'for _, f in ipairs(gmm.glob("art/**.png")) do gmm.output(f:sub(5), gmm.read(f)) end',
  'gmm.output("game", gmm.pack(gmm.images("art/*.png"), { max_size = 16 }))',
  'gmm.output("game", gmm.pack(gmm.images("art/**.png")))',
  'gmm.output("sub", gmm.images("art/*.png"):flip())',
  'gmm.output("b.png", gmm.read("art/a.png"))',
  'gmm.output("note.txt", "one") gmm.output("sub/a.png", "two")',
  'gmm.output("note.txt", "one") gmm.output("sub", "a file")',
  'gmm.output("note.txt", "three") gmm.output("game.json", {})',
  "",
}

local function pick(list)
  return list[math.random(#list)]
end

-- A 12 by 12 BMP: a square on green. gmm goes by a picture's content, so it can be called .png.
local function picture()
  local green, square = "\0\255\0", string.char(math.random(4) * 60, 0, math.random(4) * 60)
  local rows = green:rep(48) .. (green:rep(4) .. square:rep(4) .. green:rep(4)):rep(4) .. green:rep(48)
  return string.pack("<c2I4I4I4I4i4i4I2I2", "BM", 54 + #rows, 0, 54, 40, 12, 12, 1, 24) .. ("\0"):rep(24) .. rows
end

local World = {}
World.__index = World

function World:scan(folder, found)
  for name in lfs.dir(self.top .. folder) do
    if name:sub(1, 1) ~= "." and lfs.attributes(self.top .. folder .. name, "mode") == "directory" then
      self:scan(folder .. name .. "/", found)
    elseif name:sub(1, 1) ~= "." then
      local file <close> = assert(io.open(self.top .. folder .. name, "rb"))
      found[folder .. name] = file:read("a")
    end
  end
  return found
end

-- A path on the disk: a project keeps its name in the model when it is moved.
function World:at(name)
  return (name:gsub("^%a+", self.moved))
end

function World:put(name, bytes)
  for slash in name:gmatch("()/") do
    lfs.mkdir(self.top .. name:sub(1, slash))
  end
  local file <close> = io.open(self.top .. name, "wb")
  if file then
    file:write(bytes)
    local before = self.files[name]
    -- Writing the same bytes again is no edit that anyone could see; but gmm may now doubt that the file is its own.
    self.files[name] = before and before.bytes == bytes and before or { bytes = bytes, maker = "user", users = {} }
    self.files[name].touched = true
  end
  table.insert(self.log, "write " .. name)
  return file ~= nil
end

function World:some_file()
  local names = {}
  for name in pairs(self.files) do
    names[#names + 1] = not name:find("%.lua$") and not name:find("%.glsl$") and name or nil
  end
  table.sort(names)
  return names[1] and pick(names)
end

function World:delete(name)
  os.remove(self.top .. name)
  self.gone[name], self.files[name] = self.files[name], nil
  table.insert(self.log, "delete " .. name)
end

function World:write_pipeline(name)
  local code = pick(PIPELINES)
  self:put(self:at(name), 'local gmm = require("gmm") ' .. code)
  self.log[#self.log] = name .. " := " .. code
end

function World:move_project(project)
  local from, to = self:at(project), self:at(project) .. "x"
  assert(os.rename(self.top .. from, self.top .. to))
  for _, field in ipairs({ "files", "gone" }) do
    local moved = {}
    for name, file in pairs(self[field]) do
      moved[name:gsub("^" .. from .. "/", to .. "/")] = file
    end
    self[field] = moved
  end
  self.moved[project] = to
  table.insert(self.log, "move " .. from)
end

function World:edit()
  local kind, name = math.random(10), self:some_file()
  local target = self:at(pick(self.folders)) .. "/" .. pick(kind <= 3 and PICTURES or NAMES)
  if kind <= 3 or not name then
    self:put(target, picture())
  elseif kind == 4 then
    self:put(name, picture())
  elseif kind == 5 then
    self:delete(name)
  elseif kind <= 7 and target ~= name then
    local bytes, gone = self.files[name].bytes, self.gone[target]
    self.files[target] = self.files[target] or gone and gone.bytes == bytes and gone or nil
    if not self:put(target, bytes) then
      self.files[target] = nil
    elseif kind == 7 then
      self:delete(name)
    end
  elseif math.random(6) == 1 then
    self:move_project(pick({ "one", "two" }))
  else
    self:write_pipeline(pick(self.jobs).pipeline or "one/pipelines/main.lua")
  end
end

-- A job is the words of a command; `name` is what tells it from another.
local function some_job(folders)
  local out, source, project = pick(folders), pick(SOURCES), pick({ "one", "two" })
  local pipeline, drawing = project .. "/pipelines/" .. pick({ "main", "other" }) .. ".lua", pick(PICTURES)
  local job = pick({
    { "build", pipeline, "-o", out, pipeline = pipeline },
    { "build", pipeline, "-o", out, pipeline = pipeline },
    { "build", pipeline, "-o", out, pipeline = pipeline },
    { "pack", source, "-o", out .. "/" .. pick({ "game", "game-1", "a" }), vary = { "--max-size", "16" } },
    { "key", source, "-o", out, vary = { "--preview" } },
    { "key", source .. "/" .. drawing, "-o", out .. pick({ "", "/b.png" }), vary = { "--shrink", "1" } },
    { "diff", source, source .. "/" .. drawing, "-o", out .. "/preview.png" },
    { "bake", project .. "/box.lua", "-o", out, vary = { "--outline" }, follows = true },
    { "shade", project .. "/s.glsl", "-o", out .. "/x.frag" },
  })
  job.name, job.follows = table.concat(job, " "), job.follows or job.pipeline
  return job
end

-- Only a script is known again when it moves away from its outputs; another command then has other sources.
function World:name_of(job)
  local source = job[2]:match("^%a+")
  return job.name .. ((job.follows or source == job[#job]:match("^%a+")) and "" or self:at(source))
end

function World:expect(holds, problem, name)
  if not holds then
    error(("seed %d: %s: %s\n  %s"):format(self.seed, problem, name, table.concat(self.log, "\n  ")), 0)
  end
end

local function set_of(list)
  local set = {}
  for _, item in ipairs(list or {}) do
    set[item] = true
  end
  return set
end

-- Whether the job's sources take in the file, so that it may count as one of them.
function World:is_among_sources(job, name)
  local folder = job.pipeline and job.pipeline:match("^%a+") .. "/art" or job[2]
  return (name .. "/"):sub(1, #self:at(folder) + 1) == self:at(folder) .. "/" or name == self:at(job[3])
end

function World:run(job)
  local words, force, only = {}, math.random(12) == 1, job.pipeline and math.random(8) == 1
  for i, word in ipairs(job) do
    words[i] = self:at(word)
  end
  table.move(job.vary or {}, 1, math.random(2) == 1 and 2 or 0, #words + 1, words)
  local line = table.concat(words, " ") .. (force and " --force" or "") .. (only and " --only '*.png'" or "")
  local prefix = ("cd %s && exec %s "):format(Project.quote(self.top), Project.quote(Project.OPTIMISED))
  local said, status = Project.shell(prefix .. line .. " --json -j 1 --cache .cache 2>&1")
  table.insert(self.log, "gmm " .. line .. "\n    " .. said:gsub("\n", "\n    "))
  local result, now, id = json.decode(said:match("{[^\n]*\n$") or "{}"), self:scan("", {}), self:name_of(job)
  self:expect(status == 0 or status == 1 and result.error, "it crashed", line)
  local outputs, removed = set_of(result.outputs), set_of(result.removed)

  for name, file in pairs(self.files) do
    local own, shared = file.maker == id, next(file.users, next(file.users) == id and id or nil)
    if not now[name] then
      self:expect(status == 0 and own and not only, "a file was lost", name)
      self:expect(removed[name] and said:find("removed " .. name, 1, true), "a removal was silent", name)
      self.files[name], removed[name], self.counts.removed = nil, nil, self.counts.removed + 1
    elseif now[name] ~= file.bytes then
      self:expect(status == 0 and outputs[name] and (own or force or file.users[id]), "a file was changed", name)
      self.files[name], self.counts.replaced = nil, self.counts.replaced + 1
    elseif status == 0 and own and not only and not outputs[name] then
      local excused = shared or file.doubted or file.touched and self:is_among_sources(job, name)
      self:expect(
        excused or said:find("may be a source") and self:is_among_sources(job, name),
        "a stale file stays",
        name
      )
      file.maker = "nobody"
    elseif outputs[name] and own then
      file.doubted = file.doubted or self:is_among_sources(job, name) and file.touched
    elseif outputs[name] and force and file.maker ~= "user" and file.maker ~= "nobody" then
      file.users[file.maker], file.maker, file.doubted = true, id, true
    elseif outputs[name] then
      file.users[id] = true
    end
  end
  self:expect(not next(removed), "a removal was made up", next(removed))
  for name, bytes in pairs(now) do
    if not self.files[name] then
      self:expect(outputs[name], "an unlisted file was written", name)
      local gone = self.gone[name]
      self.files[name] = { bytes = bytes, maker = id, users = {}, doubted = gone and gone.maker ~= id }
    end
  end
  local refused = (result.error or ""):match("(%S+) was [^\n]*use %-%-force")
  if refused then
    local file = self.files[refused]
    local excused = file.doubted or next(file.users) or self:is_among_sources(job, refused)
    self:expect(file.maker ~= id or excused, "a job was refused its own file", refused)
    self.counts.refused = self.counts.refused + 1
  end
  self.counts.commands = self.counts.commands + 1
end

local function play(top, seed, counts)
  math.randomseed(seed)
  local world = { top = top, seed = seed, counts = counts, files = {}, gone = {}, log = {}, moved = {}, jobs = {} }
  setmetatable(world, World)
  lfs.mkdir(top)
  world.folders = { pick(FOLDERS), pick(FOLDERS) }
  for _, project in ipairs({ "one", "two" }) do
    world:write_pipeline(project .. "/pipelines/main.lua")
    world:write_pipeline(project .. "/pipelines/other.lua")
    local box = 'return require("gmm.iso").model({ build = function(m) m:box({ size = 0.%d }) end })'
    world:put(project .. "/box.lua", box:format(math.random(2)))
    world:put(project .. "/s.glsl", ("void mainImage(out vec4 c, vec2 p) { c = vec4(%d); }"):format(math.random(2)))
    for _, name in ipairs({ "a.png", "b.png", "sub/a.png", pick(PICTURES) }) do
      world:put(project .. "/art/" .. name, picture())
    end
  end
  for i = 1, math.random(3) do
    world.jobs[i] = some_job(world.folders)
  end
  for _ = 1, 6 do
    world:run(pick(world.jobs))
    for _ = 1, math.random(0, 2) do
      world:edit()
    end
  end
end

-- Raises at the first broken rule, with the steps that led to it. Returns how much happened.
return function(first_seed, last_seed)
  local project, counts = Project.new(), { commands = 0, removed = 0, replaced = 0, refused = 0 }
  for seed = first_seed, last_seed do
    play(project:path(seed .. "/"), seed, counts)
    if seed % 50 == 0 then
      project:sh("rm -rf ./*")
    end
  end
  return counts
end
