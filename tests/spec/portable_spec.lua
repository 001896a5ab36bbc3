-- What lets a project move between systems.
local Project = require("support.project")
local json = require("dkjson")

local SET = "gmm.sprites.merge({ [%q] = gmm.image.new(2, 2, '#f00'), [%q] = gmm.image.new(3, 3, '#00f') })"

describe("a name that Windows forbids", function()
  local project = Project.new()

  it("is refused for an output, with one that would do", function()
    for name, instead in pairs({
      ["aux.png"] = "aux_.png",
      ["a:b.png"] = "a_b.png",
      ["ui/Com1 .tar.png"] = "ui/Com1 _.tar.png",
      ["NUL/a.png"] = "NUL_/a.png",
      ["lpt²"] = "lpt²_",
      ["dot./a.png"] = "dot_/a.png",
      ["a.txt "] = "a.txt_",
      ['<"|?*>.png'] = "______.png",
    }) do
      local said = project:eval_error(("gmm.output(%q, 'x')"):format(name))
      assert.matches(
        ('eval.lua:1: "%s" cannot be an output: Windows forbids that name; "%s"'):format(name, instead),
        said,
        1,
        true
      )
    end
    project:eval("for _, name in ipairs({ 'auxiliary', 'com10', 'a.con', 'x aux' }) do gmm.output(name, 'x') end")
  end)

  it("is refused for a folder or a file that a command would make", function()
    assert.matches('forbids the name "prn"; "prn_" would do', project:fails("init", "new/prn/game"), 1, true)
    project:write("pipelines/p.lua", 'require("gmm").output("a.txt", "x")')
    assert.matches('forbids the name "a|b"', project:fails("build", "pipelines/p.lua", "-o", "new/a|b"), 1, true)
    assert.equal("", project:sh("ls new").stdout)
  end)

  it("stays a sprite's, whose files get another", function()
    project:eval(
      ("local set = " .. SET .. [[ gmm.output("loose", set)
      gmm.output("a", gmm.pack(set, { formats = { "json", "godot", "frames", "tiled" } }))]]):format(
        "Rig|Walk/0",
        "con"
      )
    )
    assert.is_table(project:json("assets/eval/a.json").frames["Rig|Walk/0"])
    for _, name in ipairs({ "loose/Rig_Walk/0.png", "loose/con_.png", "a/Rig_Walk/0.tres", "a/con_.png" }) do
      assert.is_string(project:read("assets/eval/" .. name), name)
    end
    for _, tile in ipairs(project:json("assets/eval/a.tsj").tiles) do
      assert.is_string(project:read("assets/eval/" .. tile.image), tile.image)
    end
  end)

  it("never puts two sprites in one file", function()
    for _, content in ipairs({ SET, "gmm.pack(" .. SET .. ", { formats = { 'godot' } })" }) do
      local said = project:eval_error(("gmm.output('s', " .. content .. ")"):format("a|b", "a:b"))
      assert.matches('two sprites would both be written to "s/a_b', said, 1, true)
    end
  end)

  it("includes a folder that differs from another only in case", function()
    local said = project:eval_error(("gmm.output('s', " .. SET .. ")"):format("Run/a", "run/b"))
    assert.matches('the folders "s/Run" and "s/run" would be one', said, 1, true)
  end)

  it("can be painted over", function()
    project:write(
      "pipelines/p.lua",
      [[local gmm = require("gmm")
      local model = gmm.iso.model({ build = function(m) m:sphere({ radius = 0.2 }) end })
      gmm.output("s", gmm.level.paint_over(gmm.iso.bake({ ["a|b"] = model }), "paint"))]]
    )
    project:ok("paint", "pipelines/p.lua", "a|b")
    project:sh("mogrify -fill '#010203' -colorize 100 paint/a_b.png")
    assert.same({}, project:ok("build", "pipelines/p.lua").warnings)
    assert.truthy(project:image("assets/p/s/a_b.png").bytes:find("\1\2\3\255", 1, true))
  end)
end)

describe("a pattern that no shell has expanded", function()
  it("names the files that match", function()
    local project = Project.new()
    project:sh("mkdir art; for n in a1 a2 b; do convert xc:red art/$n.png; done")
    project:ok("pack", "art/a*.png", "-o", "out/x")
    local frames = project:json("out/x.json").frames
    assert.same({ true, true, false }, { frames.a1 ~= nil, frames.a2 ~= nil, frames.b ~= nil })
    assert.matches("art/c*.png: no such file", project:fails("pack", "art/c*.png", "-o", "out/y"), 1, true)
  end)
end)

describe("gmm doctor", function()
  local function states(environment)
    local keys = "env -u ARK_API_KEY -u OPENAI_API_KEY -u MINIMAX_API_KEY -u COMPSHARE_API_KEY "
    local result, found = Project.new():sh(keys .. environment .. ' "$gmm" doctor --json'), {}
    for _, finding in ipairs(json.decode(result.stdout).findings) do
      found[finding.name] = finding.state
    end
    return found, result.stdout
  end

  it("tries GL, ffmpeg, SVG, the pixels and watching, with either kind of kernel", function()
    for _, environment in ipairs({ "", "GMM_SIMD=off GMM_WATCH=poll" }) do
      local found, said = states(environment)
      assert.same(
        { "ok", "ok", "ok", "ok", "ok" },
        { found.gl, found.ffmpeg, found.svg, found.pixels, found.watching },
        said
      )
    end
  end)

  it("tells a program that is missing from one that is broken", function()
    assert.equal("absent", states("FFMPEG_PATH=/nowhere/ffmpeg").ffmpeg)
    assert.equal("failed", states("FFMPEG_PATH=false").ffmpeg)
  end)

  it("shows that a certificate which nobody has signed is refused", function()
    assert.equal("ok", states("").certificates)
  end)
end)
