local Project = require("support.project")

describe("a script that never ends", function()
  local project = Project.new()
  project.program = Project.OPTIMISED

  -- Runs each script at once, under a cap on memory and time, and returns what gmm said of each.
  local function stopped(scripts, seconds)
    local lines, said = {}, {}
    for name, code in pairs(scripts) do
      project:write("pipelines/" .. name .. ".lua", 'local gmm = require("gmm")\n' .. code)
      local run = 'GMM_SCRIPT_SECONDS=%d timeout 300 "$gmm" build pipelines/%s.lua; echo "status $?"'
      table.insert(lines, ("(ulimit -v 8000000; %s) >%s.log 2>&1 &"):format(run:format(seconds, name), name))
    end
    project:sh(table.concat(lines, "\n") .. "\nwait")
    for name in pairs(scripts) do
      said[name] = project:read(name .. ".log")
      assert.matches("status 1\n$", said[name])
    end
    return said
  end

  it("is stopped at its line, whatever it does to go on", function()
    for name, message in
      pairs(stopped({
        plain = "while true do end",
        caught = "while true do pcall(function() while true do end end) end",
        resumed = "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        late = "gmm.output('a.png', function() while true do gmm.image.new(1, 1):pixels() end end)",
      }, 1))
    do
      assert.matches(name .. ".lua:2: the script ran for 1 s without making anything", message, 1, true)
    end
  end)

  it("is stopped inside a pattern that backtracks, and inside a finaliser", function()
    local said = stopped({
      stuck = "string.find(('a'):rep(99), ('a*'):rep(30) .. 'b')",
      last = "KEPT = setmetatable({}, { __gc = function() while true do end end })",
    }, 1)
    assert.matches("stuck in one call", said.stuck)
    assert.matches("stuck in one call", said.last)
  end)

  it("is stopped when it keeps making things", function()
    local said = stopped({
      strings = "local kept = {} while true do kept[#kept + 1] = ('x'):rep(1 << 28) end",
      steps = "for i = 1, math.huge do gmm.image.new(i % 9999 + 1, i // 9999 + 1) end",
    }, 60)
    assert.matches("ran out of memory; the limit is 2 GiB", said.strings)
    assert.matches("steps.lua:2: the limit is 2000000 operations", said.steps)
  end)
end)

-- The code just past each limit that the manual states, and what gmm says of it.
local PAST = {
  ["gmm.image.new(16385, 1)"] = "from 1 to 16384",
  ["gmm.read('huge')"] = "limit of 1 GiB",
  ["gmm.json.decode(('['):rep(101) .. (']'):rep(101))"] = "nested 100 deep",
  ["gmm.json.decode('[' .. ('1,'):rep(1 << 24) .. '1]')"] = "16777216 values",
  ["gmm.output(('a/'):rep(512) .. 'b', '')"] = "on its path 1024",
  ["gmm.output(('a'):rep(256), '')"] = "255 bytes",
  ["for _ = 1, 4097 do dot = dot:flip() end"] = "4096 operations in a chain",
  ["gmm.image.gif({ dot, dot }, { fps = 1001 })"] = "to 1000",
  ["gmm.image.new(1025, 1024):slice({ size = { 1, 1 } })"] = "limit is 1048576",
  ["gmm.pack({ a = dot }, { max_size = 16385 })"] = "to 16384",
  ["gmm.pack({ a = dot }, { effort = 101 })"] = "to 100",
  ["gmm.fx.apply(dot, list(65, function() return 'light' end))"] = "to 64 items",
  ["gmm.fx.apply(dot, { 'bloom', reach = 65 })"] = "to 64",
  ["gmm.key(dot, { shrink = 9 })"] = "to 8",
  ["gmm.sheet('a.png', { frames = 65 })"] = "to 64",
  ["gmm.gen.configure({ at_once = 9 })"] = "to 8",
  ["gmm.gen.pictures('a', { prompt = 'x', count = 9 })"] = "to 8",
  ["gmm.gen.video('a', { prompt = 'x', references = list(10, function() return dot end) })"] = "to 9 items",
  ["gmm.output('r', gmm.rig({ reference = dot, parts = named(257) }))"] = "to 256 parts",
  ["gmm.glsl.image(shader(''), { width = 8193 })"] = "to 8192",
  ["gmm.glsl.frames(shader(''), { frames = 100001 })"] = "to 100000",
  ["gmm.glsl.check(shader((' '):rep(1 << 20)))"] = "1 MiB",
  ["gmm.glsl.check(shader(('\\n'):rep(100000)))"] = "100000 lines",
  ["bake(function(m) m:box({ size = 129 }) end)"] = "4096 a side",
  ["bake(function(m) for _ = 1, 166667 do m:box({ size = 1 }) end end)"] = "over 2000000 triangles",
  ["bake(function(m) for i = 1, 4097 do m:box({ size = 1, material = { color = i } }) end end)"] = "4096 materials",
  ["bake(function(m) m:lathe({ profile = list(1025, function(i) return { 1, i } end) }) end)"] = "to 1024 items",
  ["bake(function(m) boxes(m, 1)() end, { palette = list(257, math.abs) })"] = "to 256 items",
  ["gmm.scene.new(kit.set, { size = { 1025, 1 } })"] = "to 1024",
  ["gmm.scene.new(kit.set, { size = { 1, 1 }, ceiling = 7.6 })"] = "to 7.5",
  ["gmm.light.render(scene(), { width = 4097 })"] = "to 4096",
  ["gmm.light.render(gmm.scene.new(kit.set, { size = { 57, 57 }, ceiling = 2.5 }))"] = "limit is 33554432",
  ["local s = scene() for _ = 1, 4097 do s:light('hearth', 1, 1, 1) end s:data()"] = "limit is 4096",
  ["local s = scene() for _ = 1, 1001 do s:walker('villager', { { 0, 0 }, { 1, 1 } }) end"] = "1000 walkers",
  ["gmm.level.terrains(kit.tiles, kit.TERRAINS, { { 'land', 'sea', bands = list(9, tostring) } }):start()"] = "to 8",
}

local HELPERS = [[
local gmm, kit = require("gmm"), require("kit")
local dot = gmm.image.new(1, 1, "#fff")
local function list(count, item) local all = {} for i = 1, count do all[i] = item(i) end return all end
local function named(count) local set = gmm.sprites.new() for i = 1, count do set:add("n" .. i, dot) end return set end
local function shader(body) return { code = "void mainImage(out vec4 o, vec2 u) {" .. body .. "}" } end
local function boxes(m, count) return function() for _ = 1, count do m:box({ size = 1 }) end end end
local function bake(build, look) gmm.output("s", gmm.iso.bake(gmm.iso.model({ name = "m", build = build }), look)) end
local function scene() return gmm.scene.new(kit.set, { size = { 2, 2 } }) end
]]

describe("input just past a limit", function()
  local project = Project.new()
  project.program = Project.OPTIMISED
  project:sh("truncate -s 1073741825 huge; cp " .. Project.quote(Project.checkout .. "/tests/fuzz/kit.lua") .. " .")

  for code, said in pairs(PAST) do
    it("is refused at its line, in little time and memory: " .. code, function()
      project:write("pipelines/p.lua", HELPERS .. code)
      local result = project:sh('ulimit -v 2000000; ulimit -t 10; "$gmm" build pipelines/p.lua -j 2')
      assert.equal(1, result.status, result.stderr)
      assert.matches(said, result.stderr, 1, true)
      assert.matches("^gmm: [%w/.]+:%d+: ", result.stderr)
    end)
  end
end)
