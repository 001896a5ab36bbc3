local Project = require("support.project")

local PIPELINE = [[
local gmm = require("gmm")
local box = gmm.iso.model({ name = "box", params = { size = 0.5 }, build = function(m, p)
  m:lathe({ profile = { { p.size, 0 }, { p.size, 1 } }, material = "plank" })
end })
gmm.output("atlas", gmm.pack(gmm.iso.bake(box, { turns = 2 })))
local shot = gmm.image.load("shot.png")
gmm.output("keyed.png", function() return gmm.key(shot) end)
gmm.output("gray.png", function() return gmm.fx.apply(shot, { "grayscale", strength = 1 }) end)
]]

local function project(more)
  local p = Project.new({ ["pipelines/main.lua"] = PIPELINE .. (more or "") })
  p:sh("convert -size 32x32 xc:lime -fill '#c03020' -draw 'rectangle 8,8 23,23' shot.png")
  return p
end

describe("the catalog", function()
  it("lists what a run made, and finds what it put off", function()
    local p = project([[
      local catalog = library("engine.catalog")
      local function names()
        local list = {}
        for i, item in ipairs(catalog.list()) do list[i] = item.kind .. " " .. item.name .. " " .. item.origin end
        return list
      end
      local early = names()
      local keyed = catalog.find("key", "shot.key")
      gmm.output("r.json", { early = early, late = names(), first = keyed.controls[1].name,
        sprites = catalog.value(catalog.find("model", "box")).names })
    ]])
    p:ok("build", "pipelines/main.lua")
    local result = p:json("assets/main/r.json")
    assert.same({
      "look look.plain pipelines/main.lua:5",
      "model box pipelines/main.lua:2",
      "output atlas pipelines/main.lua:5",
      "output keyed.png pipelines/main.lua:7",
      "output gray.png pipelines/main.lua:8",
    }, result.early)
    assert.same({ "key shot.key pipelines/main.lua:7" }, { table.unpack(result.late, 6) })
    assert.same({ "shot.key.color", { "box#0", "box#1" } }, { result.first, result.sprites })
  end)

  it("leaves the encoding of a file to the build", function()
    local p = project([[
      local catalog, calls = library("engine.catalog"), 0
      gmm.output("page.txt", function()
        return catalog.encoding(function() calls = calls + 1 return "call " .. calls end)
      end)
      catalog.discover()
      assert(calls == 0)
    ]])
    p:ok("build", "pipelines/main.lua")
    assert.equal("call 1", p:read("assets/main/page.txt"))
  end)

  it("lets the edits file and -D set the options of the keyer and of effects", function()
    local p = project()
    p:write("pipelines/main.edits.json", '{"version":1,"tweaks":{"shot.key.shrink":{"value":2,"was":0}}}')
    assert.same({}, p:ok("build", "pipelines/main.lua", "-D", "shot.grayscale.strength=0").warnings)
    local keyed = p:image("assets/main/keyed.png")
    assert.same({ 0, 255 }, { keyed.at(9, 16)[4], keyed.at(10, 16)[4] })
    assert.same({ 0xc0, 0x30, 0x20, 255 }, p:image("assets/main/gray.png").at(16, 16))
  end)
end)
