local Project = require("support.project")

local GAME, OUT = "pipelines/game.lua", "assets/game/"

-- -D files=a,b chooses the outputs, and -D text their content.
local TEXTS = [[
local gmm = require("gmm")
local text = gmm.param("text", "one")
for name in gmm.param("files", "a.txt,deep/b.txt"):gmatch("[^,]+") do
  gmm.output(name, function() return text == "fail" and name == "deep/b.txt" and error("no") or text end)
end]]

-- Sixty noisy pictures and a manifest, all different for each -D seed.
local PICTURES = [[
local gmm = require("gmm")
local seed = gmm.param("seed", 0)
math.randomseed(seed)
local noise = gmm.image.new(16, 16, function() return math.random(255), math.random(255), 0 end)
for i = 1, 60 do
  gmm.output(("pictures/%d.png"):format(i), noise:resize({ width = 40 + i, height = 61 }))
end
gmm.output("manifest.json", { seed = seed })]]

local function built(code)
  local project = Project.new({ [GAME] = code })
  project:ok("build", GAME)
  return project
end

local function listing(project)
  return (project:sh("cd assets/game && find . -mindepth 1 -printf '%P\\n' | LC_ALL=C sort").stdout:gsub("\n", " "))
end

describe("the output folder", function()
  it("keeps a foreign file unless forced, and adopts one with the right bytes", function()
    local project = Project.new({ [GAME] = TEXTS, [OUT .. "deep/b.txt"] = "mine", [OUT .. "other.txt"] = "mine" })
    assert.matches("game.lua:4: assets/game/deep/b.txt was not written by gmm", project:fails("build", GAME))
    assert.equal("deep deep/b.txt other.txt ", listing(project))
    project:ok("build", GAME, "-D", "text=mine")
    project:ok("build", GAME)
    assert.equal("one", project:read(OUT .. "deep/b.txt"))
    project:ok("build", GAME, "--force", "-D", "files=other.txt")
    assert.equal("one", project:read(OUT .. "other.txt"))
  end)

  it("keeps an edited file, whether it is still declared or not", function()
    local project = built(TEXTS)
    project:write(OUT .. "a.txt", "own")
    assert.matches("a.txt was edited since gmm wrote it", project:fails("build", GAME, "-D", "text=two"))
    assert.equal("one", project:read(OUT .. "deep/b.txt"))
    assert.matches("edited, so it stays", select(2, project:ok("build", GAME, "-D", "files=c.txt")))
    assert.equal(".gmm-outputs.json a.txt c.txt ", listing(project))
    assert.equal("own", project:read(OUT .. "a.txt"))
  end)

  it("leaves files with the same bytes untouched", function()
    local project = built(TEXTS)
    local stamps = "stat -c '%i %y' assets/game/a.txt assets/game/.gmm-outputs.json"
    local before = project:sh(stamps).stdout
    assert.matches("wrote 0 of 2", select(2, project:ok("build", GAME, "--no-cache")))
    assert.equal(before, project:sh(stamps).stdout)
  end)

  it("changes nothing in a failed run, and removes nothing with --only", function()
    local project = built(TEXTS)
    local before = project:snapshot(OUT)
    project:fails("build", GAME, "-D", "text=fail", "-D", "files=c.txt,deep/b.txt")
    assert.matches("no output matches", project:fails("build", GAME, "--only", "nothing/*"))
    assert.same(before, project:snapshot(OUT))
    assert.same({ OUT .. "a.txt" }, project:ok("build", GAME, "-D", "text=fail", "--only", "*.txt").outputs)
    assert.same({ "fail", "one" }, { project:read(OUT .. "a.txt"), project:read(OUT .. "deep/b.txt") })
  end)

  it("lets a file become a folder, and back", function()
    local project = built(TEXTS)
    project:ok("build", GAME, "-D", "files=a.txt/inner,deep")
    assert.equal(".gmm-outputs.json a.txt a.txt/inner deep ", listing(project))
  end)

  it("leaves alone what another pipeline wrote there", function()
    local project = built(TEXTS)
    project:write("pipelines/other.lua", TEXTS)
    project:ok("build", "pipelines/other.lua", "-o", OUT, "-D", "files=c.txt")
    project:ok("build", GAME, "-D", "files=a.txt")
    assert.equal(".gmm-outputs.json a.txt c.txt ", listing(project))
  end)

  it("never replaces an input, even when forced", function()
    local project =
      Project.new({ [GAME] = 'local gmm = require("gmm") gmm.output("in.txt", gmm.read("in.txt") .. "!")' })
    project:write("in.txt", "mine")
    assert.matches("is an input of this build", project:fails("build", GAME, "-o", ".", "--force"))
    assert.equal("mine", project:read("in.txt"))
  end)

  it("claims nothing when its list is damaged", function()
    local project = built(TEXTS)
    project:write(OUT .. ".gmm-outputs.json", '{"files":')
    assert.matches("was not written by gmm", project:fails("build", GAME, "-D", "text=two"))
    project:ok("build", GAME)
    project:ok("build", GAME, "-D", "text=two")
  end)
end)

describe("a build in trouble", function()
  local project = built(PICTURES)
  local clean = { [0] = project:snapshot(OUT) }
  project.program = Project.OPTIMISED
  for seed = 1, 2 do
    project:ok("build", GAME, "--no-cache", "-D", "seed=" .. seed, "-o", "clean" .. seed)
    clean[seed] = project:snapshot("clean" .. seed)
  end

  it("names a folder that it may not write, and builds without a cache that it may not", function()
    local locked = built(TEXTS)
    local before = locked:snapshot(OUT)
    -- Root may write anywhere, unless it gives up the right to.
    local plain_user = Project.shell("id -u") == "0\n" and "setpriv --bounding-set=-dac_override " or ""
    local function build_with(folder, options)
      local line = 'chmod a-w %s; %s"$gmm" build %s -D text=two %s; status=$?; chmod u+w %s; exit $status'
      return locked:sh(line:format(folder, plain_user, GAME, options or "", folder))
    end
    for _, case in ipairs({
      { "assets/game", "", "cannot write to assets/game: the folder is read%-only" },
      { "assets/game/deep", "", "cannot write to assets/game/deep: the folder is read%-only" },
      { "assets", "-o assets/new", "cannot create the folder .*assets/new: Permission denied" },
    }) do
      local result = build_with(case[1], case[2])
      assert.equal(1, result.status)
      assert.matches("^gmm: pipelines/game.lua:4: " .. case[3] .. "\n$", result.stderr)
      assert.same(before, locked:snapshot(OUT))
    end
    locked:sh("rm -r .gmm")
    assert.matches("without a cache", build_with(".").stderr)
    assert.equal("two", locked:read(OUT .. "a.txt"))
  end)

  it("leaves earlier outputs whole when a write runs out of room", function()
    project:ok("build", GAME)
    local result = project:sh('ulimit -f 16; "$gmm" build pipelines/game.lua -D seed=1')
    assert.equal(1, result.status)
    assert.matches("^gmm: pipelines/game.lua:6: pictures/%d+.png: cannot write .*: File too large\n$", result.stderr)
    assert.same(clean[0], project:snapshot(OUT))
    assert.not_matches("stage", listing(project))
    project:ok("build", GAME, "-D", "seed=1")
    assert.same(clean[1], project:snapshot(OUT))
  end)

  it("rebuilds what is damaged in the cache", function()
    local damaged = built(PICTURES)
    math.randomseed(1)
    for round = 1, 4 do
      for file in damaged:sh("rm -r assets; find .gmm/gmm-* -type f").stdout:gmatch("[^\n]+") do
        local bytes = damaged:read(file)
        local at = math.random(#bytes // 2)
        damaged:write(file, bytes:sub(1, at) .. (round % 2 == 1 and "damage" .. bytes:sub(at + 7) or ""))
      end
      assert.is_true(damaged:ok("build", GAME).steps.run > 0)
      assert.same(clean[0], damaged:snapshot(OUT))
    end
    damaged:sh("rm -r assets")
    assert.equal(0, damaged:ok("build", GAME).steps.run)
  end)

  it("is right with no memory or cache room to spare", function()
    local line = 'GMM_MEMORY_MB=0 GMM_CACHE_MB=0 "$gmm" build pipelines/game.lua --cache small -o tight -D seed=2 -j 4'
    assert.equal(0, project:sh(line .. " && rm -r tight && " .. line).status)
    assert.same(clean[2], project:snapshot("tight"))
  end)

  local function assert_whole_after_kill()
    for name, sum in pairs(project:snapshot(OUT)) do
      assert.is_true(sum == clean[0][name] or sum == clean[1][name] or sum == clean[2][name], name)
    end
  end

  it("leaves no half-written output when killed, and the next build is right", function()
    math.randomseed(2)
    local killed = 0
    for round = 1, 24 do
      local line = 'rm -rf .gmm; timeout -s KILL %.4f "$gmm" build pipelines/game.lua -D seed=%d'
      local status = project:sh(line:format(0.002 + math.random() * 0.06, round % 3)).status
      assert.is_true(status == 0 or status == 137)
      killed = killed + (status == 0 and 0 or 1)
      assert_whole_after_kill()
      if round % 4 == 0 then
        project:ok("build", GAME, "-D", "seed=" .. (round + 1) % 3)
        assert.same(clean[(round + 1) % 3], project:snapshot(OUT))
      end
    end
    assert.is_true(killed > 0)
  end)

  it("recovers from a kill between two renames, with the manifest still the old one", function()
    project:ok("build", GAME)
    local kill = "strace -o /dev/null -e trace=rename,renameat,renameat2 -e inject=all:signal=KILL:when=30"
    project:sh(kill .. ' "$gmm" build pipelines/game.lua -D seed=1')
    local found = project:snapshot(OUT)
    assert.same(
      { clean[1]["pictures/1.png"], clean[0]["manifest.json"] },
      { found["pictures/1.png"], found["manifest.json"] }
    )
    assert_whole_after_kill()
    project:ok("build", GAME, "-D", "seed=2")
    assert.same(clean[2], project:snapshot(OUT))
  end)

  it("shares the cache and the folder with builds running beside it", function()
    local result = project:sh([[
      rm -rf .gmm assets
      for i in 1 2 3 4 5 6; do "$gmm" build pipelines/game.lua -D seed=$((i % 3)) || echo failed & done
      wait]])
    assert.equal("", result.stdout, result.stderr)
    assert.same(clean[project:json(OUT .. "manifest.json").seed], project:snapshot(OUT))
    for seed = 0, 2 do
      assert.equal(0, project:ok("build", GAME, "-D", "seed=" .. seed).steps.run)
      assert.same(clean[seed], project:snapshot(OUT))
    end
  end)
end)
