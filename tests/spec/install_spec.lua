local Project = require("support.project")

local BUILD = Project.quote(Project.checkout .. "/build")

local function succeeds(project, line)
  local result = project:sh(line)
  assert(result.status == 0, result.stdout .. result.stderr)
  return result.stdout, result.stderr
end

describe("an installed gmm", function()
  local project = Project.new()
  succeeds(
    project,
    "rmdir pipelines && cmake --install " .. BUILD .. " --prefix \"$PWD/前缀 one\" && mv '前缀 one' prefix"
  )
  project.program = project:path("prefix/bin/gmm")

  it("starts a project that builds, wherever its prefix was moved", function()
    succeeds(project, '"$gmm" init demo && "$gmm" build demo/pipelines/main.lua')
    local frames = project:json("demo/assets/main/game.json").frames
    assert.is_table(frames["props/toadstool#3"])
    assert.is_table(frames["props/barrel#0"])
  end)

  it("gives the whole homestead as a template", function()
    succeeds(project, 'mkdir farm && cd farm && "$gmm" init --template homestead')
    succeeds(project, "test ! -e farm/models/colony")
    succeeds(project, "diff -r -x colony farm/models " .. Project.quote(Project.checkout .. "/models"))
    assert.same(
      { "farm/assets/homestead/renders/loft_noon.png" },
      project:ok("build", "farm/pipelines/homestead.lua", "--only", "renders/loft_noon.png").outputs
    )
  end)

  it("gives the colony as a template, which needs nothing of the homestead", function()
    succeeds(project, '"$gmm" init base --template colony')
    assert.equal("colony\n", (succeeds(project, "ls base/models")))
    succeeds(project, "diff -r base/models/colony " .. Project.quote(Project.checkout .. "/models/colony"))
    local _, said = succeeds(project, '"$gmm" build base/pipelines/colony.lua --only renders/dungeon.png')
    assert.not_matches("warning", said)
    assert.is_string(project:read("base/assets/colony/renders/dungeon.png"))
  end)

  it("has a man page that sets without a warning", function()
    local page, warnings = succeeds(project, "groff -man -ww -Tascii -P-cbou prefix/share/man/man1/gmm.1")
    assert.equal("", warnings)
    assert.matches("gmm build FILE", page, 1, true)
    assert.matches("--only GLOB", page, 1, true)
  end)

  it("completes commands and their options", function()
    project:write(
      "try.bash",
      [[
      . prefix/share/bash-completion/completions/gmm
      COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _gmm; echo "${COMPREPLY[*]}"]]
    )
    assert.equal("verify\n", (succeeds(project, "bash try.bash gmm ve")))
    assert.equal("--rotate\n", (succeeds(project, "bash try.bash gmm pack x --rot")))
    succeeds(project, "zsh -n prefix/share/zsh/vendor-completions/_gmm")
  end)

  it("comes as a Debian package that names what it needs", function()
    succeeds(project, "cpack --config " .. BUILD .. "/CPackConfig.cmake -B deb && dpkg-deb -x deb/*.deb unpacked")
    local depends = " " .. succeeds(project, "dpkg-deb -f deb/*.deb Depends")
    -- Each library that it links or opens by name, as the package that holds it.
    local named = succeeds(
      project,
      [[
      grep -aoE 'lib[A-Za-z0-9_-]+\.so\.[0-9]+' "$gmm" | sort -u |
        xargs -I{} dpkg -S "*/lib/$(cc -print-multiarch)/{}" |
        cut -d: -f1]]
    )
    assert.matches("libpng", named)
    for package in named:gmatch("[^\n]+") do
      assert.matches(" " .. package:gsub("%p", "%%%0") .. "[ ,\n]", depends)
    end
    succeeds(project, "unpacked/usr/bin/gmm init packaged && unpacked/usr/bin/gmm build packaged/pipelines/main.lua")
  end)
end)

describe("gmm init", function()
  it("never replaces a file, and adds no starter to a project", function()
    local project = Project.new({ ["pipelines/game.lua"] = "", [".luarc.json"] = "{}", ["models/kit/person.lua"] = "" })
    assert.matches("left as they were: .luarc.json", project:gmm("init").stderr, 1, true)
    assert.is_nil(project:read("pipelines/main.lua"))
    assert.matches("---@class gmm.PackOptions", project:read(".gmm-api/types/options.lua"), 1, true)
    assert.equal(0, project:gmm("init", "--template", "homestead").status)
    assert.same({ "{}", "" }, { project:read(".luarc.json"), project:read("models/kit/person.lua") })
    assert.equal(2, project:gmm("init", "--template", "farm").status)
  end)

  it("keeps Godot's cache out of git, and names each template in its help", function()
    local project = Project.new()
    project:gmm("init", "--template", "godot")
    assert.equal("/assets/world/\n/.godot/\n", project:read(".gitignore"))
    local help = project:gmm("init", "--help").stdout
    for _, name in ipairs({ "starter", "game", "godot", "love", "homestead", "colony" }) do
      assert.matches(name, help, 1, true)
    end
  end)

  it("says so when the program was copied without its templates", function()
    local project = Project.new()
    local result = project:sh('mkdir bin && cp "$gmm" bin/gmm && bin/gmm init new')
    assert.equal(1, result.status)
    assert.matches("the template is missing from", result.stderr, 1, true)
  end)

  it("lets an editor check calls against the API", function()
    local project = Project.new()
    local server = "PATH=$PATH:" .. Project.quote(Project.checkout .. "/build/tools/bin") .. " "
    if project:sh(server .. "sh -c 'command -v lua-language-server'").status ~= 0 then
      return pending("lua-language-server is not installed")
    end
    project:gmm("init", "new")
    project:write("new/pipelines/wrong.lua", 'require("gmm").pack({}, { padding = "wide" })')
    local said = project:sh(server .. "lua-language-server --check=new --logpath=log --metapath=log/meta").stdout
    assert.matches("wrong.lua:1:.*Cannot assign `string` to `integer%?`", said)
    assert.matches("1 problems? found", said)
  end)
end)

describe("the stock kit", function()
  it("bakes as the project's own copy does, by require or by glob", function()
    local project = Project.new()
    project:sh("cp -r " .. Project.quote(Project.checkout .. "/models") .. " .")
    local code = [[
      local set, hashes = gmm.iso.bake({ require("%s.props.barrel"), gmm.iso.load("%s/nature/pine.lua") }), {}
      for _, name in ipairs(set.names) do hashes[name] = set:get(name):hash() end
      return hashes]]
    local own = project:eval(code:format("models", "models"))
    project:write("models/kit/foliage.lua", "error('the project has a module of this name')")
    assert.is_string(own.barrel)
    assert.same(own, project:eval(code:format("gmm.stock", "@stock")))
    assert.matches('did you mean "gmm.stock.props.well"', project:eval_error('require("gmm.stock.props.wel")'), 1, true)
  end)
end)
