local Project = require("support.project")
local terminal = require("support.terminal")

local GAME = "pipelines/game.lua"

local function new_project(code)
  return Project.new({ [GAME] = 'local gmm = require("gmm"); print("script ran")\n' .. code })
end

-- Builds, and says whether the script had to run.
local function runs(project, ...)
  return select(2, project:ok("build", GAME, ...)):find("script ran") ~= nil
end

describe("the no-op check", function()
  local LISTING = [[
    local parts = { gmm.exists("extra.txt") and "extra" or "plain", require("lib") }
    for _, file in ipairs(gmm.glob("notes/**.txt")) do table.insert(parts, gmm.read(file)) end
    gmm.output("all.txt", table.concat(parts, " "))]]

  it("skips the script until something that it read or looked for changes", function()
    local project = new_project(LISTING)
    project:write("lib/init.lua", "return 'v1'")
    assert.is_true(runs(project))
    for _, change in ipairs({
      { "mkdir notes && printf a >notes/1.txt", "plain v1 a" },
      { "mkdir notes/deep && printf b >notes/deep/2.txt", "plain v1 a b" },
      { "touch -r notes/1.txt then && printf c >notes/1.txt && touch -r then notes/1.txt", "plain v1 c b" },
      { "mv notes/1.txt notes/z.txt", "plain v1 b c" },
      { "rm -r notes/deep", "plain v1 c" },
      { "touch extra.txt", "extra v1 c" },
      { "echo 'return 2' >lib.lua", "extra 2 c" },
      { "rm assets/game/all.txt", "extra 2 c" },
    }) do
      project:sh("touch unrelated.txt pipelines/game.lua")
      assert.is_false(runs(project, "-j", "3"), change[1])
      project:sh(change[1])
      assert.is_true(runs(project), change[1])
      assert.equal(change[2], project:read("assets/game/all.txt"))
    end
  end)

  it("repeats warnings and the list of outputs", function()
    local project = new_project('gmm.warn("careful") gmm.output("a.png", gmm.image.new(1, 1))')
    local first = project:ok("build", GAME)
    local second, said = project:ok("build", GAME)
    assert.same({ "pipelines/game.lua:2: warning: careful" }, second.warnings)
    assert.matches("^pipelines/game.lua:2: warning: careful\n", said)
    assert.same({ first.outputs, { run = 0, cached = first.steps.run } }, { second.outputs, second.steps })
  end)

  it("does not take another run's outputs, or a failure, for its own", function()
    local project = new_project('gmm.output("a.txt", "n" .. 10 // gmm.param("n", 1))')
    runs(project)
    runs(project, "-D", "n=2")
    assert.is_true(runs(project))
    assert.equal("n10", project:read("assets/game/a.txt"))
    assert.equal(project:fails("build", GAME, "-D", "n=0"), project:fails("build", GAME, "-D", "n=0"))
  end)

  it("keeps its own outputs out of globs", function()
    local project = new_project('gmm.output("list.txt", table.concat(gmm.glob("**.txt"), " "))')
    project:write("source.txt", "")
    runs(project)
    assert.is_false(runs(project))
    assert.is_true(runs(project, "--no-cache"))
    assert.equal("source.txt", project:read("assets/game/list.txt"))
  end)
end)

describe("parameters", function()
  local CODE = 'gmm.output("p.json", { gmm.param("size", 4), gmm.param("name", "a"), gmm.param("on", true) })'

  it("come from the script, then the edits file, then -D", function()
    local project = new_project(CODE)
    runs(project)
    project:write(
      "pipelines/game.edits.json",
      '{"version":1,"tweaks":{"size":{"value":5,"was":4},"on":{"value":false}}}'
    )
    runs(project)
    assert.same({ 5, "a", false }, project:json("assets/game/p.json"))
    runs(project, "-D", "size=6.5", "-Dname=x=树", "--define=on=yes")
    assert.same({ 6.5, "x=树", true }, project:json("assets/game/p.json"))
  end)

  it("let a changed script win, and keep tweaks that have no target", function()
    local project, edits = new_project(CODE), '{"version":1,"tweaks":{"size":{"value":5,"was":3},"gone":{"value":1}}}'
    project:write("pipelines/game.edits.json", edits)
    local warnings = project:ok("build", GAME).warnings
    assert.matches("game.lua:2: .*size is now 4", warnings[1])
    assert.matches('nothing is called "gone"', warnings[2])
    assert.same({ 4, edits }, { project:json("assets/game/p.json")[1], project:read("pipelines/game.edits.json") })
  end)

  it("refuse wrong names, wrong types and broken edits", function()
    local project = new_project(CODE)
    assert.matches('did you mean "size"', project:fails("build", GAME, "-D", "siez=1"))
    assert.matches("game.lua:2: %-D size must be a number", project:fails("build", GAME, "-D", "size=big"))
    for edits, message in pairs({
      ['{"version":1,\n"tweaks":{,}}'] = "game.edits.json:2: this is not valid JSON",
      ['{"version":2}'] = "from a newer gmm",
      ['{"version":1,"tweaks":{"size":5}}'] = "each tweak is written",
      ['{"version":1,"tweaks":{"size":{"value":"5"}}}'] = "must be a number",
    }) do
      project:write("pipelines/game.edits.json", edits)
      assert.matches(message, project:fails("build", GAME))
    end
  end)
end)

describe("the command line", function()
  local ICONS = 'gmm.output("icons", gmm.images("art/*.png"):tint(gmm.param("ink", "#ff0000")))'

  local function icon_project()
    local project = new_project(ICONS)
    project:sh("mkdir art && convert -size 2x2 xc:white art/a.png && convert -size 3x3 xc:gray art/b.png")
    return project
  end

  it("exits with 2 for wrong usage and 1 for failure", function()
    local project = new_project("")
    for line, expected in pairs({
      [""] = { 2, "usage: gmm COMMAND" },
      ["biuld"] = { 2, 'did you mean "build"' },
      ["build"] = { 2, "FILE is missing" },
      ["build a b"] = { 2, 'did not expect "b"' },
      ["build a --onyl x"] = { 2, 'did you mean "%-%-only"' },
      ["build a -j 0"] = { 2, "%-j must be" },
      ["build a -o ''"] = { 2, "needs a value" },
      ["build a -o"] = { 2, "needs a value" },
      ["build a --force=1"] = { 2, "takes no value" },
      ["build a -D x"] = { 2, "NAME=VALUE" },
      ["build absent.lua"] = { 1, "absent.lua: no such file" },
      ["build pipelines"] = { 1, "is a folder" },
      ["build " .. GAME] = { 0, "declares no output" },
    }) do
      local result = project:sh('"$gmm" ' .. line)
      assert.same({ expected[1], "" }, { result.status, result.stdout }, line)
      assert.matches(expected[2], result.stderr)
    end
    assert.matches("^gmm %d+%.%d+%.%d+\n$", project:gmm("--version").stdout)
  end)

  it("has help for every command", function()
    local project = new_project("")
    for name in project:gmm("--help").stdout:gmatch("\n  (%l+) ") do
      assert.matches("^usage: gmm " .. name, project:gmm(name, "--help").stdout)
    end
  end)

  it("prints one JSON object on standard output, even on failure", function()
    local result = new_project('error("no \\"luck\\"")'):gmm("build", GAME, "--json")
    local printed, after = require("dkjson").decode(result.stdout)
    assert.same({ 1, "\n" }, { result.status, result.stdout:sub(after) })
    assert.same({ 'pipelines/game.lua:2: no "luck"', {} }, { printed.error, printed.outputs })
  end)

  it("reruns only the steps that a change reaches, and explains why", function()
    local project = icon_project()
    local function explanation(...)
      return select(2, project:ok("build", GAME, "--explain", ...))
    end
    assert.matches("tint art/a.png: not built before", explanation())
    project:sh("convert -size 2x2 xc:yellow -fill black -draw 'point 0,0' art/a.png")
    local said = explanation()
    assert.matches("running the pipeline: .*art/a.png changed", said)
    assert.matches("tint art/a.png: art/a.png changed", said)
    assert.not_matches("b.png", said)
    assert.matches("tint art/b.png: its options changed", explanation("-D", "ink=#00ff00"))
    assert.matches("the cache is off", explanation("--no-cache"))
    assert.equal(0, project:ok("build", GAME).steps.run)
  end)

  it("draws a progress bar only on a terminal, and without colour if asked", function()
    local project = new_project('for i = 1, 60 do gmm.output(i .. ".png", gmm.image.new(1, 1, { i, 0, 0 })) end')
    project.program = Project.OPTIMISED
    -- The bar shows after a tenth of a second, so the output folder's lock is made to take longer.
    local slowly = "env NO_COLOR=1 strace -o /dev/null -e inject=flock:delay_enter=150000"
    local screen, status = terminal.watch(project, "build --no-cache -j 1 " .. GAME, slowly)
    assert.equal(0, status)
    assert.matches(" %d+/%d+ .*\r\27%[Kassets/game: wrote 60 of 60", screen)
    assert.not_matches("\27%[[%d;]*m", screen)
    assert.not_matches("[\r\27]", project:gmm("build", "--no-cache", GAME).stderr)
  end)

  it("verifies pixels against pins, sprite by sprite", function()
    local project = icon_project()
    assert.matches("verify %-%-update", project:fails("verify", GAME))
    project:ok("verify", GAME, "--update")
    project:sh("convert art/a.png -interlace PNG PNG64:art/a.png")
    project:ok("verify", GAME)
    project:sh("mv art/b.png art/c.png && convert -size 2x2 xc:black art/a.png")
    local result = project:gmm("verify", GAME)
    assert.same(
      { 1, "changed  icons/a.png\nnew      icons/c.png\nmissing  icons/b.png\n" },
      { result.status, result.stdout }
    )
    assert.equal("art\npipelines\n", project:sh("ls -A").stdout)
  end)

  it("cleans the cache and nothing else", function()
    local project = icon_project()
    project:write("elsewhere/mine.txt", "mine")
    local first = project:ok("build", GAME)
    project:ok("build", GAME, "--cache", "elsewhere")
    local before = project:snapshot("assets")
    assert.equal(0, project:sh('cd art && "$gmm" clean && "$gmm" clean --cache ../elsewhere').status)
    assert.equal("art\nassets\nelsewhere\npipelines\nmine.txt\n", project:sh("ls -A; ls -A elsewhere").stdout)
    assert.same(before, project:snapshot("assets"))
    assert.same(first.steps, project:ok("build", GAME).steps)
  end)
end)
