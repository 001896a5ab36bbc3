local Project = require("support.project")

local READS = 'local gmm = require("gmm") gmm.output("seen.txt", gmm.read("%s"))'
local OUTSIDE, HIDDEN = "is outside the project; %-%-allow%-read", "is hidden; %-%-allow%-read"

-- The project is home/work/game, and home is the user's home folder.
local function machine()
  local project = Project.new({
    ["home/notes.txt"] = "private",
    ["home/secret.lua"] = 'return "private"',
    ["home/work/shared/a.txt"] = "shared",
    ["home/work/shared/.token"] = "private",
    ["home/work/game/.env"] = "private",
    ["home/work/game/pipelines/p.lua"] = "",
  })
  project:sh("rmdir pipelines; convert -size 2x2 xc:red home/photo.png")
  function project.try(code, options, script)
    script = script or "home/work/game/pipelines/p.lua"
    project:write(script, code)
    local command = script:find("pipelines") and "build" or "bake"
    local line = 'rm -rf out; HOME=$PWD/home "$gmm" %s %s -o out %s'
    local result = project:sh(line:format(command, script, options or ""))
    return result.status == 0 and (project:read("out/seen.txt") or "built") or result.stderr
  end
  return project
end

describe("a script", function()
  it("reads nothing outside its project, by any call", function()
    local project = machine()
    project:sh("ln -s ../.. home/work/game/up && ln -s ../../notes.txt home/work/game/notes.txt")
    for _, at in ipairs({ "../..", project:path("home"), "up", project:path("home/work/game/../..") }) do
      for _, call in ipairs({
        'gmm.read("%s/notes.txt")',
        'gmm.exists("%s/absent.txt")',
        'gmm.glob("%s/*.txt")',
        'gmm.image.load("%s/photo.png")',
        'gmm.video("%s/photo.png")',
      }) do
        assert.matches(OUTSIDE, project.try('local gmm = require("gmm") ' .. call:format(at)))
      end
    end
    assert.matches("notes.txt leads to .*home/notes.txt, which " .. OUTSIDE, project.try(READS:format("notes.txt")))
    assert.matches(OUTSIDE, project.try('require("up.secret")'))
    assert.matches(OUTSIDE, project.try('require("gmm").glob("*/*.txt")'))
    assert.matches(OUTSIDE, project.try(READS:format("@stock/../../../../../../../etc/passwd")))
    assert.matches(HIDDEN, project.try(READS:format(".env")))
  end)

  it("reads its git work tree, unless that is the home folder", function()
    local project = machine()
    project:sh("git init -q home")
    assert.matches(OUTSIDE, project.try(READS:format("../shared/a.txt")))
    project:sh("git init -q home/work")
    assert.equal("shared", project.try(READS:format("../shared/a.txt")))
    assert.matches(HIDDEN, project.try(READS:format("../.git/config")))
    assert.matches(OUTSIDE, project.try(READS:format("../../notes.txt")))
  end)

  it("reads what --allow-read and -D name, and a later build without them does not pass on that", function()
    local project = machine()
    assert.equal("shared", project.try(READS:format("../shared/a.txt"), "--allow-read home/work/shared"))
    assert.matches(OUTSIDE, project:fails("build", "home/work/game/pipelines/p.lua", "-o", "out"))
    assert.matches(HIDDEN, project.try(READS:format("../shared/.token"), "--allow-read home/work/shared"))
    assert.equal("private", project.try(READS:format(".env"), "--allow-read home/work/game/.env"))
    assert.matches("%-%-allow%-read nowhere: no such", project.try("", "--allow-read nowhere"))
    local named = READS:format("%s"):gsub('"%%s"', 'gmm.param("file", "")')
    assert.equal("shared", project.try(named, "-D file=../shared/a.txt"))
    assert.matches(OUTSIDE, project.try(READS:format("../../notes.txt") .. 'gmm.param("sep", "")', "-D sep=/"))
  end)

  it("does not get the home folder by being saved there", function()
    local project = machine()
    local model =
      'local gmm = require("gmm") gmm.read("%s") return gmm.iso.model({ build = function(m) m:box({ size = 1 }) end })'
    assert.matches(OUTSIDE, project.try(model:format("notes.txt"), "", "home/m.lua"))
    assert.matches(OUTSIDE, project.try(model:format("notes.txt"), "", "home/models/m.lua"))
    assert.equal("built", project.try(model:format("models/m.lua"), "", "home/models/n.lua"))
    project:write("home/pipelines/p.lua", "")
    assert.matches(OUTSIDE, project.try(model:format("notes.txt"), "", "home/downloads/m.lua"))
  end)

  it("can be a pipeline in the home folder, and can read the packages that pnpm links", function()
    local project = machine()
    project:write("home/p.lua", 'require("gmm").output("a.txt", "a")')
    assert.equal(0, project:sh('HOME=$PWD/home "$gmm" build home/p.lua').status)
    project:write("home/work/game/node_modules/.pnpm/kit@1/a.txt", "bought")
    project:sh("ln -s .pnpm/kit@1 home/work/game/node_modules/kit")
    assert.equal("bought", project.try(READS:format("node_modules/kit/a.txt")))
  end)

  it("is held as an exporter and at the prompt too", function()
    local project = machine()
    project:write("home/work/game/format.lua", 'require("gmm").read("../../notes.txt")')
    local inside = 'cd home/work/game && HOME=$PWD/../.. "$gmm" '
    assert.matches(OUTSIDE, project:sh(inside .. "pack ../../photo.png -o out/a --format format.lua").stderr)
    assert.matches(OUTSIDE, project:sh(inside .. [[repl <<'END']] .. '\ngmm.read("../../notes.txt")\nEND').stderr)
  end)
end)

describe("a file on the command line", function()
  it("is read wherever it is, with what it refers to, but for hidden files", function()
    local project = machine()
    local function bake(texture)
      local obj = "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
      project:write("home/.cache/pack/obj/m.obj", obj)
      project:write("home/.cache/pack/obj/m.mtl", "newmtl a\nKd 1 1 1\nmap_Kd " .. texture .. "\n")
      return project:gmm("bake", "home/.cache/pack/obj/m.obj", "-o", "out")
    end
    project:sh("mkdir -p home/.cache/pack/maps home/.private && cp home/photo.png home/.cache/pack/maps")
    project:sh("cp home/photo.png home/.private")
    assert.equal(0, bake("../maps/photo.png").status)
    assert.matches(HIDDEN, bake("../../../.private/photo.png").stderr)
    assert.equal(0, project:sh('cd home/work/game && "$gmm" pack ../../photo.png -o out/a').status)
  end)
end)
