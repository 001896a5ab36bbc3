local Project = require("support.project")

describe("gmm.run", function()
  local function project_with(code)
    return Project.new({ ["pipelines/game.lua"] = 'local gmm = require("gmm")\n' .. code })
  end

  it("runs the manual's example only when allowed, and once", function()
    local page <close> = assert(io.open(Project.checkout .. "/docs/programs.md"))
    local project = project_with(page:read("a"):match("\n(local coin = .-)```"))
    project:sh("mkdir -p art/icons && convert -size 16x16 xc:gold art/icons/coin.png")
    assert.matches(
      'game.lua:3: this pipeline runs "convert"; if you trust it',
      project:fails("build", "pipelines/game.lua")
    )
    project:ok("build", "pipelines/game.lua", "--allow-run")
    assert.same({ 255, 215, 0, 255 }, project:image("assets/game/swirl.png").at(8, 8))
    project:write("pipelines/game.lua", project:read("pipelines/game.lua") .. "\n")
    assert.not_matches(
      "\nrun ",
      "\n" .. select(2, project:ok("build", "pipelines/game.lua", "--allow-run", "--explain"))
    )
    project:fails("build", "pipelines/game.lua")
  end)

  it("passes words as they are, hides the environment, and follows the program's content", function()
    local project = project_with([[gmm.output("said.txt", gmm.run({ "tools/say", "a b; $HOME", "" }))]])
    for _, word in ipairs({ "one", "two" }) do
      project:write("tools/say", '#!/bin/sh\nprintf "[%s]" ' .. word .. ' "$@" "$SECRET_KEY" "$(ls)"\n')
      local result = project:sh('chmod +x tools/say; SECRET_KEY=sk-1 "$gmm" build pipelines/game.lua --allow-run')
      assert.equal("[" .. word .. "][a b; $HOME][][][]", project:read("assets/game/said.txt"), result.stderr)
    end
  end)

  it("hands down neither gmm's ignored signals nor its descriptors", function()
    local project = project_with([[
      gmm.output("pipe.txt", gmm.run({ "sh", "-c", "exec 3>&1; (yes; echo $? >&3) | true" }))
      gmm.output("files.txt", gmm.run({ "sh", "-c", "readlink /proc/$$/fd/*; true" }))]])
    assert.equal(0, project:sh('"$gmm" build pipelines/game.lua --allow-run 7>secret').status)
    assert.equal("141\n", project:read("assets/game/pipe.txt"))
    assert.not_matches("secret", project:read("assets/game/files.txt"))
  end)

  local function build(project, ...)
    return select(2, project:ok("build", "pipelines/game.lua", "--allow-run", ...))
  end

  it("takes sets, atlases, folders and files, and gives back what globs match", function()
    local project = project_with([[
      local set = gmm.sprites.merge({ ["walk/1"] = gmm.image.new(2, 2, "#f00"), idle = gmm.image.new(3, 3, "#00f") })
      local all, pictures = gmm.run({ "sh", "-c", "echo $INK >notes/n10; echo >notes/n9; echo >notes/.hidden" }, {
        inputs = { "art/a", "art/*.txt", set = set, game = gmm.pack(set), lib = gmm.folder("art/a"),
          ["x/y.bin"] = gmm.file("art/c.txt") },
        outputs = { "**", "set/**.png", "notes/n9" },
        env = { INK = "a b" },
      })
      gmm.output("all", all)
      local width = pictures:get("idle.png").width
      gmm.output("r.json", { all = all.names, set = gmm.images(pictures).names, width = width })]])
    project:write("art/a/deep/b.txt", "b")
    project:write("art/c.txt", "c")
    build(project)
    local all = "art/a/deep/b.txt art/c.txt game.json game.png lib/deep/b.txt notes/n9 notes/n10 "
      .. "set/idle.png set/walk/1.png x/y.bin"
    local result = project:json("assets/game/r.json")
    assert.same({ all, { "idle", "walk/1" }, 3 }, { table.concat(result.all, " "), result.set, result.width })
    assert.equal("a b\nc", project:read("assets/game/all/notes/n10") .. project:read("assets/game/all/x/y.bin"))
    project:write("art/a/new.txt", "new")
    build(project)
    assert.equal("new", project:read("assets/game/all/lib/new.txt"))
  end)

  it("leaves a picture's bytes as they are, and still gives an image", function()
    local project = project_with([[
      local png, jpeg = gmm.run({ "sh", "-c", "cp art/a.png b.png; convert b.png b.jpg" }, {
        inputs = { "art" }, outputs = { "b.png", "b.jpg" } })
      gmm.output("same.png", png)
      gmm.output("again.png", gmm.run({ "cat", "in.png" }, { inputs = { ["in.png"] = png } }))
      gmm.output("flipped.png", png:flip())
      gmm.output("b.jpeg", jpeg)
      gmm.output("b.png", jpeg)]])
    project:sh("mkdir art; convert -size 4x4 xc:gold -set comment mine art/a.png")
    build(project)
    assert.equal(project:read("art/a.png"), project:read("assets/game/same.png"))
    assert.equal(project:read("art/a.png"), project:read("assets/game/again.png"))
    assert.same({ 255, 215, 0, 255 }, project:image("assets/game/flipped.png").at(1, 1))
    assert.matches("^\xff\xd8", project:read("assets/game/b.jpeg"))
    assert.matches("^\x89PNG", project:read("assets/game/b.png"))
  end)

  it("follows the files that its arguments name, and reruns nothing for a move or another timeout", function()
    local project = Project.new({
      ["a/pipelines/game.lua"] = [[local gmm = require("gmm")
        local command = { gmm.param("tool", ""), "./tools/x.sh", "--from=tools/y.txt", gmm.param("far", "") }
        gmm.output("a.txt", gmm.run(command, { timeout = gmm.param("limit", 60) }))]],
      ["a/tools/go"] = '#!/bin/sh\nsh "$1"; cat "${2#*=}" $3; echo $$\n',
      ["a/tools/x.sh"] = "printf one",
      ["a/tools/y.txt"] = "-",
    })
    local function said(root, more)
      local line = 'chmod +x %s/tools/go; "$gmm" build %s/pipelines/game.lua --allow-run -D tool=$PWD/%s/tools/go %s'
      local result = project:sh(line:format(root, root, root, more or ""))
      assert.equal(0, result.status, result.stderr)
      return project:read(root .. "/assets/game/a.txt")
    end
    local first = said("a")
    assert.matches("^one%-%d+", first)
    project:sh("mv a b; rm -r b/assets")
    assert.equal(first, said("b", "-D limit=70"))
    project:write("b/tools/x.sh", "printf two")
    assert.matches("^two%-", said("b"))
    for _, word in ipairs({ "here", "there" }) do
      project:write("far.txt", word)
      assert.matches("^two%-" .. word, said("b", "-D far=$PWD/far.txt"))
    end
  end)

  it("gets over a damaged cache, though the program never repeats itself", function()
    local project = project_with([[gmm.output("a", gmm.run({ "head", "-c", "99999", "/dev/urandom" }))]])
    build(project)
    project:sh("printf damaged | dd of=$(ls .gmm/*/*.pack) bs=1 seek=5000 conv=notrunc; rm -r assets")
    assert.matches("build again", project:fails("build", "pipelines/game.lua", "--allow-run"))
    build(project)
    assert.equal(99999, #project:read("assets/game/a"))
  end)

  it("is given only what scripts may read", function()
    local project = Project.new({ ["secret.txt"] = "sk-1", ["a/.env"] = "sk-2", ["a/art/a.txt"] = "" })
    project:sh("ln -s ../../secret.txt a/art/link.txt")
    for call, message in pairs({
      ['{ "cat", "art/link.txt" }'] = "is outside the project",
      ['{ "true" }, { inputs = { "art" } }'] = "is outside the project",
      ['{ "true" }, { inputs = { a = gmm.file("../secret.txt") } }'] = "is outside the project",
      ['{ "true" }, { inputs = { a = gmm.file(".env") } }'] = "is hidden",
      ['{ "cat", ".env" }'] = "No such file",
    }) do
      project:write("a/pipelines/game.lua", ('local gmm = require("gmm") gmm.output("a", gmm.run(%s))'):format(call))
      assert.matches(message, project:fails("build", "a/pipelines/game.lua", "--allow-run"))
    end
  end)

  it("leaves no process or folder behind when it ends, is late, or loses gmm", function()
    local project = project_with([[
      local line = "setsid sleep 60 & echo $! >$NOTE.1; mv $NOTE.1 $NOTE; echo begun; " .. gmm.param("next", "wait")
      local options = { timeout = gmm.param("limit", 60), env = { NOTE = gmm.param("note", "") } }
      gmm.output("a", gmm.run({ "sh", "-c", line }, options))]])
    local function outcome(more)
      local start =
        'mkdir -p tmp; rm -f pid; TMPDIR=$PWD/tmp "$gmm" build pipelines/game.lua --allow-run -D note=$PWD/pid '
      local await = '; for i in $(seq 200); do [ -z "$(ls tmp)" ] && break; sleep 0.05; done; ls tmp; '
      local result = project:sh(start .. more .. await .. "[ -s pid ] && [ ! -d /proc/$(cat pid) ] && echo gone")
      assert.equal("gone\n", result.stdout, result.stderr)
      return result.stderr
    end
    outcome("-D next=true")
    assert.matches("sh was stopped at its timeout of 1 s\nbegun", outcome("-D limit=1"))
    outcome("& for i in $(seq 200); do [ -s pid ] && break; sleep 0.05; done; kill -9 $!")
  end)

  it("gives results that every loader takes, with the files beside them", function()
    local project = project_with([[
      local function copied(...) return gmm.run({ "true" }, { inputs = { "art" }, outputs = { ... } }) end
      local red, blue = gmm.image.new(8, 8, "#f00"), gmm.image.new(8, 8, "#00f")
      local set = gmm.sprites.merge({ a = red, b = blue })
      local manifest, gif, frames = gmm.run({ "true" }, {
        inputs = { ["in/game"] = gmm.pack(set), ["a.gif"] = set, frames = set },
        outputs = { "in/game.json", "a.gif", "frames/*", gmm.param("page", "in/game.png") },
      })
      local function baked(model)
        local sprites = gmm.iso.bake(gmm.iso.import(model))
        return sprites.names[1] .. sprites:get(sprites.names[1]):hash()
      end
      gmm.output("r.json", {
        unpacked = gmm.image.unpack(manifest):get("b"):hash() == blue:hash(),
        decoded = gmm.json.decode(manifest).meta ~= nil,
        loaded = gmm.image.load(gif):hash() == red:hash(),
        clips = gmm.video(gif).count == 2 and gmm.video(frames).count == 2,
        animated = gmm.video(gmm.run({ "convert", "a.gif", "a.webp" }, {
          inputs = { ["a.gif"] = gif }, outputs = { "a.webp" } })).count == 2,
        model = baked((copied("art/m/hut.obj", gmm.param("rest", "art/**")))) == baked("art/m/hut.obj"),
        in_place = baked(gmm.file("art/m/hut.obj")) == baked("art/m/hut.obj"),
        aseprite = gmm.image.aseprite(copied("art/dot.ase")):get("dot").width == 3,
      })]])
    project:write("art/m/hut.obj", "mtllib hut.mtl\nusemtl a\nv 0 0 0\nv 0 0 1\nv 1 0 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    project:write("art/m/hut.mtl", "newmtl a\nKd 1 1 1\nmap_Kd ../wall.png\n")
    local header = string.pack("<I4I2I2I2I2I2", 144, 0xa5e0, 1, 3, 2, 32)
    project:write("art/dot.ase", string.pack("<c128I4I2I2I2xxI4", header, 16, 0xf1fa, 0, 100, 0))
    project:sh("convert -size 4x4 xc:teal art/wall.png")
    build(project)
    assert.same({
      unpacked = true,
      decoded = true,
      loaded = true,
      clips = true,
      animated = true,
      model = true,
      in_place = true,
      aseprite = true,
    }, project:json("assets/game/r.json"))
    for setting, message in pairs({
      ["page=a.gif"] = "there is no file in/game.png among the program's outputs",
      ["rest=art/m/*"] = 'the texture "../wall.png" is missing; add it to the program\'s outputs',
    }) do
      assert.matches(message, project:fails("build", "pipelines/game.lua", "--allow-run", "-D", setting), 1, true)
    end
  end)

  it("names what went wrong", function()
    for call, message in pairs({
      ['{ "sh", "-c", "echo no ink >&2; exit 4" }'] = "sh exited with 4\nno ink",
      ['{ "true" }, { outputs = { "a.txt" } }'] = "true wrote no a.txt",
      ['{ "no-such-tool" }'] = 'there is no "no-such-tool" on PATH',
      ['{ "true" }, { inputs = { ["../a"] = "" } }'] = "cannot be in a program's folder",
      ['{ "sh", "-c", "seq 9999; echo Traceback" }, { outputs = { "a/*.png" } }'] = "sh wrote no a/*.png\n9",
      ['{ "sh", "-c", "echo the end >&2; seq 9999; kill $$" }'] = "\n9999\nthe end",
      ['{ "true" }, { outputs = { "/a" } }'] = "cannot be in a program's folder",
      ['{ "true" }, { inputs = { "art/*.psd" } }'] = 'no file matches "art/*.psd"',
      ['{ "true" }, { inputs = { a = "", ["a/b"] = "" } }'] = 'needs a folder where "a" is a file',
      ['{ "true" }, { env = { ["A=B"] = "" } }'] = "cannot name a variable",
      ['{ "true" }, { timeout = 0 }'] = "timeout must be from",
      ['{ "true", 3 }'] = "must be strings",
    }) do
      local project = project_with(("gmm.output('a.txt', gmm.run(%s))"):format(call))
      assert.matches(
        "game.lua:2: .*" .. message:gsub("%p", "%%%0"),
        project:fails("build", "pipelines/game.lua", "--allow-run")
      )
    end
  end)
end)
