-- A model of who made each file. It runs random commands and edits over folders that overlap, and holds the disk to
-- the rules of ownership after each command. It knows nothing of gmm's own list.

local Project = require("support.project")
local json = require("dkjson")
local lfs = require("lfs")

-- Output folders that nest, or that hold sources. A sequence uses one pair.
local FOLDERS = {
  { "out", "out" },
  { "out", "out/sub" },
  { "one/art", "one/art/sub" },
  { "one/art/sub", "one/art/sub" },
  { "one/art", "one/assets/main" },
}
local SOURCES = { "one/art", "one/art", "one/art/sub", "two/art", "out" }
local PICTURES = { "a.png", "a.png", "b.png", "c.png", "game.png", "game-1.png" }

local COPY = 'local seen = {} for _, f in ipairs(gmm.glob("%s")) do local name = f:match("[^/]+$") '
  .. 'if not seen[name] then seen[name] = true gmm.output("%s" .. name, gmm.read(f)) end end'
local TOP, ALL = "^art/[^/]*%.png$", "^art/.*%.png$"

-- `finds` is what its globs match, and `reads` what it reads by name, from the project's root.
local PIPELINES = {
  { COPY:format("art/*.png", ""), finds = TOP },
  { COPY:format("art/*.png", ""), finds = TOP },
  { COPY:format("art/*.png", "sub/"), finds = TOP },
  { COPY:format("art/**.png", ""), finds = ALL },
  { COPY:format("art/**.png", ""), finds = ALL },
  { 'gmm.output("game", gmm.pack(gmm.images("art/*.png"), { max_size = 16 }))', finds = TOP },
  { 'gmm.output("game", gmm.pack(gmm.images("art/**.png")))', finds = ALL },
  { 'gmm.output("sub", gmm.images("art/*.png"):flip())', finds = TOP },
  { 'gmm.output("a.png", gmm.image.load("art/a.png"):flip())', reads = "art/a.png" },
  { 'gmm.output("c.png", gmm.image.load("art/sub/a.png"):flip())', reads = "art/sub/a.png" },
  { 'gmm.output("note.txt", "one") gmm.output("sub/a.png", "two")' },
  { 'gmm.output("note.txt", "one") gmm.output("sub", "a file")' },
  { "" },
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
    file:write(bytes):flush()
    lfs.touch(self.top .. name, 1e9 + #self.log) -- long before any build, as a moved file would be
    local before, gone = self.files[name], self.gone[name]
    if gone and gone.bytes == bytes and not (before and before.bytes == bytes) then
      before = gone
    elseif before and before.bytes ~= bytes and (before.maker ~= "user" or next(before.users)) then
      self.gone[name] = before
    end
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
  local file = self.files[name]
  self.gone[name] = file and (file.maker ~= "user" or next(file.users)) and file or self.gone[name]
  self.files[name] = nil
  table.insert(self.log, "delete " .. name)
end

function World:write_pipeline(name, code)
  self.pipelines[name] = code or pick(PIPELINES)
  self:put(self:at(name), 'local gmm = require("gmm") ' .. self.pipelines[name][1])
  self.log[#self.log] = name .. " := " .. self.pipelines[name][1]
end

-- Makes a job's list say what 0.1.0's would have: it knew a job by its command, and counted what it found as its own.
function World:downgrade(folder)
  local file <close> = io.open(self.top .. folder .. "/.gmm-outputs.json", "r")
  local jobs, files = file and json.decode(file:read("a")).jobs, {}
  if not jobs or #jobs ~= 1 or jobs[1].command ~= "build" or #self.jobs > 1 then
    return
  end
  for name, entry in pairs(jobs[1].files) do
    files[name] = { hash = entry.hash, owner = "build " .. jobs[1].sources[1]:match("pipelines/.*") }
    local known = self.files[folder .. "/" .. name] or self.gone[folder .. "/" .. name] or {}
    known.doubted = true
  end
  local list <close> = assert(io.open(self.top .. folder .. "/.gmm-outputs.json", "w"))
  list:write(json.encode({ version = 1, files = files }))
  table.insert(self.log, "downgrade " .. folder)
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

-- Copies or moves a source to where a job would put its copy.
function World:plant(source, target, moving)
  local bytes = (self.files[source] or {}).bytes
  if bytes and source ~= target and self:put(target, bytes) and moving then
    self:delete(source)
  end
end

function World:edit()
  local kind, job, name, drawing = math.random(16), pick(self.jobs), self:some_file(), pick(PICTURES)
  local source = self:at(job.source) .. "/" .. drawing
  if kind <= 2 or not name then
    self:put(source, picture())
  elseif kind <= 4 then
    self:delete(source)
  elseif kind <= 8 then
    self:plant(source, self:at(job.out) .. "/" .. drawing, kind > 6)
  elseif kind == 9 then
    self:put(pick({ name, self:at(job.out) .. "/" .. pick({ "preview.png", "x.frag", "sub", "art.d" }) }), picture())
  elseif kind == 10 then
    self:delete(name)
  elseif kind == 11 then
    self:move_project(pick({ "one", "two" }))
  elseif kind == 12 then
    self:downgrade(self:at(job.out))
  else
    self:write_pipeline(job.pipeline or "one/pipelines/main.lua")
  end
end

-- A job is the words of a command; `name` is what tells it from another.
local function some_job(folders, named)
  local out, source, project = pick(folders), pick(SOURCES), pick({ "one", "one", "one", "two" })
  project = named and named:match("^%a+") or project
  local pipeline, drawing = project .. "/pipelines/" .. pick({ "main", "other" }) .. ".lua", pick(PICTURES)
  pipeline = named or pipeline
  local job = (named or math.random(5) <= 3) and { "build", pipeline, "-o", out, pipeline = pipeline }
    or pick({
      { "pack", source, "-o", out .. "/" .. pick({ "game", "game-1", "a" }), vary = { "--max-size", "16" } },
      { "key", source, "-o", out, vary = { "--preview" } },
      { "key", source .. "/" .. drawing, "-o", out .. pick({ "", "/b.png" }), vary = { "--shrink", "1" } },
      { "diff", source, source .. "/" .. drawing, "-o", out .. "/preview.png" },
      { "bake", project .. "/box.lua", "-o", out, vary = { "--outline" }, follows = true },
      { "shade", project .. "/s.glsl", "-o", out .. "/x.frag" },
      { "fx", project .. "/s.glsl", "-o", out .. "/x.frag" },
    })
  job.name, job.follows = table.concat(job, " "), job.follows or job.pipeline
  job.source, job.out = job.pipeline and project .. "/art" or source, out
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

-- Whether the job would read the file, were it not an output.
function World:is_among_sources(job, name)
  if job.pipeline then
    local root, code = self:at(job.pipeline:match("^%a+")) .. "/", self.pipelines[job.pipeline]
    local inside = name:sub(1, #root) == root and name:sub(#root + 1)
    return inside and (inside == code.reads or inside:find(code.finds or "^$") ~= nil), inside == code.reads
  end
  local folder = self:at(job[2]) .. "/"
  return (name .. "/"):sub(1, #folder) == folder, name == self:at(job[2]) or name == self:at(job[3])
end

function World:run(job)
  local words, force, only = {}, math.random(8) == 1, job.pipeline and math.random(12) == 1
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
    local among, named = self:is_among_sources(job, name)
    local users = file.maker == "user" or file.maker == "nobody"
    if not now[name] then
      self:expect(status == 0 and own and not only, "a file was lost", name)
      self:expect(not named and not (among and file.touched and not name:find("game")), "a source was lost", name)
      self:expect(removed[name] and said:find("removed " .. name, 1, true), "a removal was silent", name)
      self.files[name], removed[name], self.counts.removed = nil, nil, self.counts.removed + 1
    elseif now[name] ~= file.bytes then
      local found = file.users[id] and (users or file.doubted)
      self:expect(status == 0 and outputs[name] and (own or force or found), "a file was changed", name)
      self:expect(not named, "an input was changed", name)
      self.files[name], self.counts.replaced = nil, self.counts.replaced + 1
    elseif status == 0 and own and not only and not outputs[name] then
      self:expect(
        shared or file.doubted or among and (file.touched or said:find("may be a source")),
        "a stale file stays",
        name
      )
      file.maker = "nobody"
    elseif outputs[name] and own then
      file.doubted = file.doubted or among and (file.touched or not file.among)
    elseif outputs[name] and force and not users then
      file.users[file.maker], file.maker, file.doubted = true, id, true
    elseif outputs[name] then
      file.users[id] = true
    end
  end
  -- The job lets go of a file that it no longer makes, so the same bytes there later are the user's.
  for name, file in pairs(status == 0 and not only and self.gone or {}) do
    file.maker = file.maker == id and not outputs[name] and "nobody" or file.maker
  end
  self:expect(not next(removed), "a removal was made up", next(removed))
  for name, bytes in pairs(now) do
    if not self.files[name] then
      self:expect(outputs[name], "an unlisted file was written", name)
      local gone = self.gone[name]
      self.files[name] = { bytes = bytes, maker = id, users = {}, doubted = gone and gone.maker ~= id }
      self.files[name].among = self:is_among_sources(job, name)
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
  world.folders, world.pipelines = pick(FOLDERS), {}
  for _, project in ipairs({ "one", "two" }) do
    world:write_pipeline(project .. "/pipelines/main.lua")
    world:write_pipeline(project .. "/pipelines/other.lua")
    local box = 'return require("gmm.iso").model({ build = function(m) m:box({ size = 0.%d }) end })'
    world:put(project .. "/box.lua", box:format(math.random(2)))
    world:put(project .. "/s.glsl", ("void mainImage(out vec4 c, vec2 p) { c = vec4(%d); }"):format(math.random(2)))
    for _, name in ipairs({ "a.png", "b.png", pick({ "sub/a.png", "sub/d.png", "sub/d.png" }), pick(PICTURES) }) do
      world:put(project .. "/art/" .. name, picture())
    end
  end
  for i = 1, math.random(3) do
    world.jobs[i] = some_job(world.folders)
  end
  -- Chance alone seldom has two jobs write the same bytes to one file from nested folders, brings an old list, or moves
  -- a source over its own copy.
  if seed % 10 == 0 then
    world.jobs = { some_job({ "out" }, "one/pipelines/main.lua"), some_job({ "out/sub" }, "two/pipelines/main.lua") }
    world:write_pipeline("one/pipelines/main.lua", PIPELINES[3])
    world:write_pipeline("two/pipelines/main.lua", PIPELINES[1])
    world:plant("one/art/a.png", "two/art/a.png")
    world:plant("one/art/b.png", "two/art/b.png")
  elseif seed % 10 == 5 then
    world.jobs = { some_job({ "out" }, "one/pipelines/main.lua") }
    world:write_pipeline("one/pipelines/main.lua", PIPELINES[1])
    world:plant("one/art/a.png", "out/a.png")
    world:run(world.jobs[1])
    world:downgrade("out")
  elseif seed % 10 == 7 then
    world.jobs = { some_job({ "one/art/sub" }, "one/pipelines/main.lua") }
    world:write_pipeline("one/pipelines/main.lua", PIPELINES[4])
    world:run(world.jobs[1])
    world:plant("one/art/b.png", "one/art/sub/b.png", true)
  end
  for _ = 1, 6 do
    for _ = 1, math.random(0, 2) do
      world:edit()
    end
    world:run(pick(world.jobs))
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
