-- Maps whose tilesets were drawn by hand.

local Project = require("support.project")

-- A sheet with a margin and gaps, on magenta: red ground with a skirt, blue ground, a flower, a post and a block.
local SHEET = [[gmm.output("sheet.png", gmm.image.new(68, 102, function(x, y)
  local tile, across, down = (x - 1) // 34 + (y - 1) // 34 * 2, math.abs((x - 1) % 34 - 15.5), (y - 1) % 34 - 19.5
  local inside = across / 16 + math.abs(down) / 8 < 1
  if tile == 0 and (inside or across / 16 + math.abs(down - 3) / 8 < 1) then return 200, 40, 40
  elseif tile == 1 and inside then return 40, 40, 200
  elseif tile == 2 and across < 3 and math.abs(down) < 2 then return 240, 240, 40
  elseif tile == 4 and across / 16 + math.max(math.abs(down + 5.5) - 5.5, 0) / 8 < 1 then return 200, 40, 40
  elseif tile == 3 and across < 3 and down < 0 then return 90, 60, 20 end
  return 255, 0, 255
end))]]

local function map(upper, more)
  return ([[<map orientation="isometric" width="2" height="2" tilewidth="32" tileheight="16">
  <tileset firstgid="1" name="meadow" tilewidth="32" tileheight="32" margin="1" spacing="2" tilecount="6" columns="2">
   <tileoffset x="0" y="4"/><image source="sheet.png" trans="ff00ff" width="68" height="102"/>%s
  </tileset>
  <layer name="low" width="2" height="2"><data encoding="csv">1,2,1,1</data></layer>
  <layer name="high" width="2" height="2"><data encoding="csv">0,0,0,%d</data></layer>
  </map>]]):format(more or "", upper)
end

local READ = 'local set = require("kit").ground(); local scene = gmm.scene.read(set, "a.tmx")\n'

describe("a map whose tileset is one sheet", function()
  local project = Project.new({ ["kit.lua"] = require("support.level_kit") })
  project:eval(SHEET)
  project:sh("cp assets/eval/sheet.png .")

  it("shows its flat tiles as Tiled draws them, and leaves the set alone", function()
    project:write("a.tmx", map(3))
    local left, top, added = table.unpack(project:eval(READ .. [[
      local view = { width = 96, height = 96 }
      gmm.output("ours.png", scene:gbuffer(view):layer("albedo"))
      gmm.output("lit.png", gmm.light.render(scene))
      local x, y = scene:project({ 0, 0, 0 }, view)
      return { x, y, #set.names - #require("kit").ground().names }]]))
    assert.equal(0, added)
    assert.equal(0, project:sh("QT_QPA_PLATFORM=offscreen tmxrasterizer a.tmx theirs.png").status)
    local ours, theirs, kinds = project:image("assets/eval/ours.png"), project:image("theirs.png"), {}
    -- The light of the bake is taken out of an albedo, so only hues are compared.
    local function hue(color)
      return color[4] == 0 and "none" or color[3] > color[1] and "blue" or color[2] > 2 * color[3] and "yellow" or "red"
    end
    for at = 0, 64 * 32 - 1 do
      local x, y = at % 64, at // 64
      kinds[hue(theirs.at(x, y))] = true
      assert.equal(hue(theirs.at(x, y)), hue(ours.at(left - 32 + x, top + y)), x .. "," .. y)
    end
    assert.same({ none = true, red = true, blue = true, yellow = true }, kinds)
  end)

  it("takes the set's terrains where a corner set has their names, and plays animations", function()
    project:write(
      "a.tmx",
      map(
        3,
        [[<tile id="2"><animation>
        <frame tileid="0" duration="250"/><frame tileid="1" duration="250"/></animation></tile>
        <wangsets><wangset type="corner"><wangcolor name="Sea"/><wangcolor name="Land"/>
        <wangtile tileid="0" wangid="0,2,0,2,0,2,0,2"/><wangtile tileid="1" wangid="0,1,0,1,0,2,0,2"/>
        </wangset></wangsets>]]
      )
    )
    local used = project:eval(READ .. [[local used = {}
      for name, look in pairs(scene.looks.used) do used[name:find("^drawn") and "drawn" or name] = look.fps end
      return used]])
    assert.same({ land = 0, ["land-sea_1001_1"] = 10, drawn = 4 }, used)
  end)

  it("gives a block the height of its outline", function()
    project:write("a.tmx", map(5))
    local obstacles = project:eval(READ .. "return scene:data().obstacles")
    assert.same({ 1, 1, 2, 2, 0, 0.5 }, { table.unpack(obstacles[1], 1, 6) })
  end)

  it("says why a drawing that stands up, or a tile past the sheet, cannot be read", function()
    project:write("a.tmx", map(4))
    assert.matches("tile 3 of meadow is a drawing that stands %d+ pixels over its cell", project:eval_error(READ))
    project:write("a.tmx", map(9))
    assert.matches("sheet.png has no tile 8; it holds 6", project:eval_error(READ), 1, true)
    project:write("a.tmx", map(4, '<tile id="3"><properties><property name="name" value="land"/></properties></tile>'))
    project:eval(READ)
  end)
end)
