-- No test here gives --spend, so none can reach a network.
local Project = require("support.project")
local json = require("dkjson")

local PIPELINE = [[local gmm = require("gmm")
local dot = gmm.image.new(4, 4, "#f00")
local art = gmm.gen.image("art", { prompt = "x", file = gmm.param("file", "") ~= "" and "art.png" or nil })
]]

describe("a waiting value", function()
  local function project_with(code)
    local project = Project.new({ ["pipelines/p.lua"] = PIPELINE .. code })
    project:sh("convert -size 32x32 xc:lime -fill red -draw 'rectangle 8,8 23,23' art.png")
    return project
  end

  local function build(project)
    local result = project:gmm("build", "pipelines/p.lua", "--json")
    assert.equal(3, result.status, result.stderr)
    return json.decode(result.stdout)
  end

  it("holds up just what is made from it, and nothing is removed meanwhile", function()
    local project = project_with([[
      local set = gmm.sprites.new():add("art", art):add("dot", dot)
      gmm.output("keyed.png", gmm.key(art):flip():resize({ scale = 2 }))
      gmm.output("atlas", gmm.pack({ art = art, dot = dot }))
      gmm.output("set_atlas", gmm.pack(set:tint("#888")))
      gmm.output("set", set)
      gmm.output("over.png", dot:blit(art, art.width // 2, 0))
      gmm.output("composed.png", gmm.image.compose(dot, { { art, 0, 0 } }))
      gmm.output("got.png", (set:get("art")))
      gmm.output("film.gif", gmm.image.gif(set:resize({ width = 4, height = 4 })))
      gmm.output("contact.png", gmm.contact_sheet(set))
      gmm.output("size.json", { size = { art.width } })
      gmm.output("wide.txt", art:after(function(image) return image.width > 9 and "yes" or "no" end))
      gmm.output("late.txt", function() return ("%d"):format(math.floor(art.width)) end)
      gmm.output("dot.txt", dot:after(function(image) return tostring(image.width) end))]])
    local waited = build(project)
    assert.same({ "assets/p/set/dot.png", "assets/p/dot.txt" }, waited.outputs)
    assert.same({}, waited.warnings)
    assert.equal(12, #waited.waiting.outputs)

    project:ok("build", "pipelines/p.lua", "-D", "file=yes")
    assert.equal("yes", project:read("assets/p/wide.txt"))
    local built = project:snapshot("assets")
    build(project)
    build(project)
    assert.same(built, project:snapshot("assets"))
  end)

  it("stops a pipeline that reads it, at that line, and what came before builds", function()
    local result =
      build(project_with('gmm.output("dot.png", dot)\nif art.width > 3 then end\ngmm.output("b.png", dot)'))
    assert.same({ "assets/p/dot.png" }, result.outputs)
    assert.matches("pipelines/p.lua:5 reads a value that is waiting", result.warnings[1])
  end)

  it("ends the output that counts, compares or draws with it, whatever raises the error", function()
    local result = build(project_with([[
      for name, use in pairs({
        loop = function() for _ = 1, art.width do end end,
        compare = function() return 3 <= art.width end,
        bits = function() return art.width & 1 end,
        rep = function() return ("x"):rep(art.width) end,
        shape = function()
          return gmm.pack(gmm.iso.bake(gmm.iso.model({ build = function(m) m:box({ size = art.width }) end })))
        end,
        nested = function() return gmm.once(function() return math.max(art.width, 1) end)() end,
      }) do
        gmm.output(name, use)
      end]]))
    assert.same({ 6, {} }, { #result.waiting.outputs, result.warnings })
  end)

  it("hides no error, whatever its words", function()
    assert.matches("p.lua:4", project_with("local x; x.y = art"):fails("build", "pipelines/p.lua"))
    assert.matches("p.lua:4", project_with('error("a value that is still waiting")'):fails("build", "pipelines/p.lua"))
    local said = project_with("gmm.pack({ dot = dot }, { paddin = 1 })"):fails("build", "pipelines/p.lua")
    assert.matches('^gmm: pipelines/p.lua:4: unknown option "paddin"[^\n]*\n$', said)
  end)
end)
