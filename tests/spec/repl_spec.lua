local Project = require("support.project")
local terminal = require("support.terminal")

local PIPELINE = [[
local gmm = require("gmm")
gmm.output("tile.png", gmm.image.new(gmm.param("size", 4), 2, gmm.param("ink", "#ff0000")))
]]

local function new_project()
  return Project.new({ ["pipelines/game.lua"] = PIPELINE })
end

local function piped(project, lines, arguments)
  project:write("typed", table.concat(lines, "\n") .. "\n")
  return project:sh('"$gmm" repl ' .. (arguments or "pipelines/game.lua") .. " <typed")
end

describe("gmm repl", function()
  it("prints values readably and keeps variables between lines", function()
    local result = piped(new_project(), {
      "local t = { 1, 'a\\n', deep = { x = true }, ['two words'] = print }",
      "t",
      "function double(x)",
      "  return 2 * x",
      "end",
      "double(",
      "21)",
      "_ + 1, nil",
      "gmm.image.new(3, 2), gmm.sprites.merge({ a = gmm.image.new(1, 1) })",
      "t.deep = t; return t.deep.deep == t",
    })
    assert.equal(0, result.status, result.stderr)
    assert.equal(
      '{ 1, "a\\n", deep = { x = true }, ["two words"] = <function> }\n42\n43, nil\n<image 3x2>, <set of 1: a>\ntrue\n',
      result.stdout
    )
  end)

  it("goes on after errors, stays in the sandbox, and fails piped input", function()
    local result = piped(new_project(), {
      "1 +* 2",
      "io.open('x', 'w')",
      "tweak('siez', 1)",
      "tweak('size', 'big')",
      "save('../out.txt', 'x')",
      "save('a.png', gmm.image.load('absent.png'))",
      "'still here'",
    })
    assert.same({ 1, '"still here"\n' }, { result.status, result.stdout })
    for _, cause in ipairs({
      "io is not available",
      'mean "size"',
      "must be a number",
      "cannot be an output",
      "absent.png",
    }) do
      assert.matches(cause, result.stderr, 1, true)
    end
  end)

  it("saves again and again, but never over a foreign file", function()
    local project = new_project()
    project:write("assets/repl/mine.txt", "mine")
    local result = piped(project, {
      "save('a.txt', 'one')",
      "save('b.txt', 'one')",
      "save('mine.txt', 'one')",
      "save('a.txt', 'two')",
    })
    assert.matches("mine.txt was not written by gmm", result.stderr)
    local folder = "assets/repl/%s.txt"
    for name, content in pairs({ a = "two", b = "one", mine = "mine" }) do
      assert.equal(content, project:read(folder:format(name)))
    end
  end)

  it("keeps tweaks for the next build, beside those already there", function()
    local project = new_project()
    project:write("pipelines/game.edits.json", '{"version":1,"tweaks":{"ink":{"value":"#00ff00"}},"picks":[3]}')
    local result =
      piped(project, { "tweak('size', 9)", "reload()", "params()", "keep()", "build()", "tweak('size', 5)" })
    assert.equal('ink = "#00ff00"  -- was "#ff0000"\nsize = 9  -- was 4\n', result.stdout)
    assert.matches("not kept: size", result.stderr)
    assert.same(
      { version = 1, picks = { 3 }, tweaks = { ink = { value = "#00ff00" }, size = { value = 9, was = 4 } } },
      project:json("pipelines/game.edits.json")
    )
    assert.equal(9, project:image("assets/game/tile.png").width)
    piped(project, { "tweak('size', 4)", "keep()" })
    assert.is_nil(project:json("pipelines/game.edits.json").tweaks.size)
  end)

  it("loads a model, changes it, bakes it, and saves the picture and the tweak", function()
    local project = Project.new({
      ["models/kit.lua"] = "return { not_a_model = true }",
      ["models/props/posts.lua"] = [[
        local iso = require("gmm.iso")
        return { post = iso.model({
          params = { height = 1 },
          build = function(m, p) m:cylinder({ radius = 0.2, height = p.height, material = "plank" }) end,
        }) }]],
      ["pipelines/game.lua"] = [[
        local gmm = require("gmm")
        gmm.output("props", function() return gmm.iso.bake(gmm.iso.load("models/props/*.lua")) end)]],
    })
    project:ok("build", "pipelines/game.lua")
    local before = project:image("assets/game/props/post.png").height
    terminal.converse(project, "repl pipelines/game.lua", {
      { "model('psot')\r", 'did you mean "post"' },
      { "post = model('post')\r" },
      { "post.hei\t = 2\r" },
      { "post\r", "<model post, models/props/posts.lua:2> { height = 2 }" },
      { "save('props', bake(post)); save('sheet.png', bake({ post }, { turns = 4 })); keep()\r", "kept post.height" },
    })
    project:ok("build", "pipelines/game.lua")
    assert.equal(before + 22, project:image("assets/game/props/post.png").height)
    assert.equal(project:read("assets/repl/props/post.png"), project:read("assets/game/props/post.png"))
    assert.equal(1200, project:image("assets/repl/sheet.png").width)

    local alone = piped(project, { "bake(post)", "keep()" }, "models/props/posts.lua")
    assert.matches("{ height = 1 }\n<set of 1: post>\n$", alone.stdout)
    assert.matches("kept beside a pipeline", alone.stderr)
  end)

  it("draws an image as coloured half blocks", function()
    local result = piped(new_project(), { "show(gmm.image.new(1, 2, function(x, y) return 9, y, 7 end))" }, "")
    assert.equal("\27[38;2;9;0;7;48;2;9;1;7m▀\27[0m\n", result.stdout)
  end)

  it("edits lines, completes names and remembers history on a terminal", function()
    local project = new_project()
    terminal.converse(project, "repl", {
      { "* 7\1" .. "6 \r", "42" },
      { "picture = gmm.ima\t.ne\t(5, 3)\r" },
      { "pict\t:fli\t() and picture.wid\t * 111\r", "555" },
      { "gmm.fon\t.\t", "glyphs  load  measure", prompt = false },
      { "\21('树'):len() * 1001\r", "3003" },
    })
    terminal.converse(project, "repl", { { "\27[A\27[A\r", "3003" } })
  end)

  it("completes options, results and a builder's methods from the annotations", function()
    terminal.converse(new_project(), "repl", {
      { "gmm.image.new(6, 2):res\t({ sca\t = 37 }).width\r", "222" },
      { "gmm.pack({ a = gmm.image.new(1, 1) }, { padd\t = -7 })\r", "padding must be" },
      { "function post(m)\r", "...> ", prompt = false },
      { "m:lat\t", "he", prompt = false },
      { "\3" },
    })
  end)

  it("explains functions and objects", function()
    local typed = { "help(gmm.pack)", "i = gmm.image.new(1, 1)", "help(i.crop)", "help(gmm.sprites.new())" }
    local said = piped(new_project(), typed).stdout
    assert.matches(
      "^gmm.pack%(parts, options%?%).*padding.*\ngmm.image.crop%(subject, x, y, width, height%).*\ngmm.Set\n",
      said
    )
  end)

  -- Each picture that the terminal was sent, as ImageMagick decodes it.
  local function pictures(project, seen, kind)
    local found = {}
    local kitty = seen:gsub("\27\\\27_Gm=%d;", "")
    for data in kind == "kitty" and kitty:gmatch("\27_Ga=T[^;]*;(.-)\27") or seen:gmatch("\27P.-\27\\") do
      project:write("sent", data)
      project:sh(kind == "kitty" and "base64 -d sent >sent.png" or "convert sixel:sent sent.png")
      table.insert(found, project:image("sent.png"))
    end
    return found
  end

  for kind, answer in pairs({ kitty = "\27_Gi=1;OK\27\\\27[?62;c", sixel = "\27[?63;4;6c" }) do
    it("shows each change by " .. kind .. ", as the build then makes it", function()
      local project = Project.new({
        ["pipelines/game.lua"] = [[
          local gmm = require("gmm")
          local set = gmm.iso.bake(gmm.iso.load("@stock/props/barrel.lua"), { tile = gmm.param("tile", 40) })
          gmm.output("barrel.png", function()
            local sprite = set:get("barrel"):layer("color")
            return gmm.image.new(sprite.width, sprite.height, "#6c7580"):blit(sprite):resize({ scale = 4 })
          end)]],
      })
      local seen = terminal.converse(project, "repl pipelines/game.lua", {
        { "models.barr\t.height = 1.4\r" },
        { "materials.plank.color = '#3060c0'\r" },
        { "tweak('tile', 64)\r" },
        { "keep()\r", "kept barrel.height" },
      }, answer)
      local shown = pictures(project, seen, kind)
      assert.equal(3, #shown)
      assert.equal(shown[1].height, shown[2].height)
      assert.are_not.equal(shown[1].bytes, shown[2].bytes)
      project:ok("build", "pipelines/game.lua")
      local built, worst = project:image("assets/game/barrel.png"), 0
      assert.same({ built.width, built.height }, { shown[3].width, shown[3].height })
      for i = 1, #built.bytes do
        worst = math.max(worst, math.abs(built.bytes:byte(i) - shown[3].bytes:byte(i)))
      end
      -- Sixels have a palette, in whole percent.
      assert.is_true(worst <= (kind == "kitty" and 0 or 12), worst)
    end)
  end

  it("opens a pipeline's scenes, at any hour", function()
    local project = Project.new({
      ["pipelines/game.lua"] = [[
        local gmm = require("gmm")
        local scenes = gmm.once(function()
          local yard = gmm.scene.new(gmm.iso.bake(gmm.iso.load("@stock/ground/flagstone.lua")), { size = { 3, 3 } })
          yard:ground("flagstone*")
          return gmm.scene.join({ yard = yard })
        end)
        gmm.output("dusk.png", function() return gmm.light.render(scenes().yard, { time = 0.75 }) end)]],
    })
    local typed =
      { "scenes", "scenes.yard.hour = 18", "scenes.yard.hour = 99", "save('dusk.png', scenes.yard)", "build()" }
    local result = piped(project, typed)
    assert.equal("yard\n", result.stdout)
    assert.matches("hour must be", result.stderr)
    assert.equal(assert(project:read("assets/game/dusk.png")), project:read("assets/repl/dusk.png"))
  end)

  it("returns to the prompt at Ctrl-C, whether typing or running", function()
    terminal.converse(new_project(), "repl", {
      { "kept = 111\r" },
      { "if true then\r", "...> ", prompt = false },
      { "\3" },
      { "coroutine.wrap(function() print(7 * 11) while true do end end)()\r", "77", prompt = false },
      { "\3", "interrupted" },
      { "kept * 3\r", "333" },
    })
  end)
end)
