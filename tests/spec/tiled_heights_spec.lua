-- Hills in Tiled's maps and in both editors' tilesets. What gmm draws by depth is held to what Tiled draws in order.

local Project = require("support.project")
local json = require("dkjson")

local SET = [[local hills = require("hills")
  local set = gmm.level.cliffs(gmm.level.diamonds(hills.sprites({ rays = 16 }), "land"), hills.KINDS)
  local VIEW = { width = 400, height = 300, look_at = { 3, 3 } }
  local function show(name, scene)
    local x, y = scene:project({ 0, 0, 0 }, VIEW)
    gmm.output(name, scene:gbuffer(VIEW):layer("albedo"):crop(x - 128, y - 48, 256, 176))
  end
]]

local TERRACES = [[
  local scene = gmm.scene.new(set, { size = { 8, 8 } })
  scene:ground("land")
  scene:ground(nil, { from = { 1, 1 }, to = { 5, 4 }, height = 0.5 })
  scene:ground(nil, { from = { 1, 1 }, to = { 2, 2 }, height = 2, cliff = "wall" })
  scene:ramp({ from = { 3, 4 }, to = { 4, 5 }, toward = "-y" })
  scene:stairs({ from = { 3, 1 }, to = { 4, 1 }, toward = "-x", cliff = "wall" })
  for _, at in ipairs({ { 5, 3 }, { 1, 1 }, { 6, 3 }, { 0, 3 }, { 5, 0 }, { 3, 5 } }) do
    scene:place("crate", at[1], at[2])
  end
]]

describe("hills in Tiled", function()
  local project, tiles, tileset

  local function tiled(line)
    local result = project:sh("QT_QPA_PLATFORM=offscreen " .. line)
    assert.equal(0, result.status, result.stderr)
  end

  -- The share of the covered pixels that differ. Qt enlarges the picture by the highest layer's offset.
  local function unlike(file, picture, raised)
    tiled(("tmxrasterizer --no-smoothing --hide-layer slopes --hide-layer 'slopes 0.5' %s map.png"):format(file))
    local theirs, ours, covered, differing = project:image("map.png"), project:image("assets/eval/" .. picture), 0, 0
    for y = 0, theirs.height - 1 do
      for x = 0, theirs.width - 1 do
        local a, b = theirs.at(x, y), ours.at(x, y + 48 - raised)
        local apart = math.abs(a[1] - b[1]) + math.abs(a[2] - b[2]) + math.abs(a[3] - b[3])
        covered = covered + (a[4] + b[4] > 0 and 1 or 0)
        differing = differing + ((a[4] ~= b[4] or a[4] > 0 and apart > 3) and 1 or 0)
      end
    end
    return differing / covered
  end

  setup(function()
    project = Project.new({ ["hills.lua"] = require("support.hill_kit") })
    project.program = Project.OPTIMISED
    project:eval(SET .. [[gmm.output("t", gmm.pack(set:filter("{land,crate,cliff_rock_*}"), {
      formats = { "tiled", "godot_tileset" } }))]])
    project:sh("cp -r assets/eval kit")
    tiled("tiled --export-tileset json kit/t.tsj kit/resaved.tsj")
    tileset, tiles = project:json("kit/resaved.tsj"), {}
    for _, tile in ipairs(tileset.tiles) do
      tile.values = {}
      for _, property in ipairs(tile.properties) do
        tile.values[property.name] = property.value
      end
      tiles[tile.values.name] = tile
    end
  end)

  it("are drawn by Tiled as gmm draws them, but for where rocks meet", function()
    project:eval(SET .. TERRACES .. 'gmm.output("map", gmm.tiled(scene)); show("ours.png", scene)')
    local share = unlike("assets/eval/map.tmj", "ours.png", 44)
    assert(share < 0.08, share)
  end)

  it("come back the same from a map that Tiled has saved", function()
    local scenes = SET
      .. [[local scenes = { hills.scene(set, 1, 8, 0.5), hills.scene(set, 2, 8) }
      for i = 1, 24 do
        scenes[i % 2 + 1]:place("crate", i // 2 * 5 % 8, i * 3 % 7, { lift = i % 3 / 2, height = i == 5 and 9 or nil })
      end]]
    project:eval(scenes .. ' gmm.output("a", gmm.tiled(scenes[1])); gmm.output("b", gmm.tiled(scenes[2]))')
    tiled("tiled --export-map tmx assets/eval/a.tmj a.tmx && cp assets/eval/b.tmj .")
    local found = project:eval(scenes .. [[
      local found = {}
      for i, file in ipairs({ "a.tmx", "b.tmj" }) do
        local read = gmm.scene.read(set, file)
        found[i] = read:gbuffer(VIEW):compare(scenes[i]:gbuffer(VIEW)).pixels
      end
      return found]])
    assert.same({ 0, 0 }, found)
  end)

  it("are compressed in a large map, and refused past its limit", function()
    local scene = SET
      .. [[local scene = gmm.scene.new(set, { size = { 1024, 400 } })
      scene:ground("land", { from = { 1020, 396 }, to = { 1023, 399 } })
      scene:ground("land", { from = { 1023, 399 }, height = 1 })]]
    project:eval(scene .. ' gmm.output("large", gmm.tiled(scene))')
    assert(#project:read("assets/eval/large.tmj") < 100000)
    project:sh("cp assets/eval/large.tmj .")
    local read =
      'local read = gmm.scene.read(set, "large.tmj"); return { read:height(1023, 399), read:height(1022, 399) }'
    assert.same({ 1, 0 }, project:eval(SET .. read))
    local said = project:eval_error(scene .. [[
      scene:ground("land", { from = { 0, 0 }, to = { 399, 0 }, height = function(x) return x / 1000 end })
      gmm.output("large", gmm.tiled(scene))]])
    assert.matches("layers, and a map of this size holds 327; round them", said)
  end)

  it("are painted with cliff tiles in raised layers, and objects stand where they show", function()
    local function layer(offset, cell)
      local data = {}
      for i = 0, 63 do
        local name = cell(i % 8, i // 8)
        data[i + 1] = name and tiles[name].id + 1 or 0
      end
      return { type = "tilelayer", width = 8, height = 8, data = data, offsety = offset, opacity = 1, visible = true }
    end
    local function high(x, y)
      return x >= 2 and x <= 5 and y >= 2 and y <= 4
    end
    local function cap(x, y)
      local sides = ""
      for _, way in ipairs({ { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, 0 } }) do
        sides = sides .. ((high(x + way[1], y + way[2]) or x + way[1] == 3 and y + way[2] == 5) and 0 or 1)
      end
      return high(x, y) and "cliff_rock_cap_" .. sides .. "_1" or x == 3 and y == 5 and "cliff_rock_ramp_0101_-y_500"
    end
    local crate = tiles.crate
    local objects = {
      {
        id = 1,
        gid = crate.id + 1,
        x = 61,
        y = 61,
        width = crate.imagewidth,
        height = crate.imageheight,
        visible = true,
      },
      { id = 2, type = "door", name = "cave", x = 45, y = 45, visible = false },
    }
    objects[2].properties = { { name = "toward", type = "string", value = "-x" } }
    local map = { type = "map", orientation = "isometric", width = 8, height = 8, tilewidth = 32, tileheight = 16 }
    map.tilesets = { { firstgid = 1, source = "kit/t.tsj" } }
    map.layers = {
      layer(0, function()
        return "land"
      end),
      layer(-11, cap),
      layer(-11, function(x, y)
        return high(x, y) and "land"
      end),
      { type = "objectgroup", opacity = 1, visible = true, objects = objects },
    }
    project:write("shown.tmj", json.encode(map))
    objects[2].visible = true
    project:write("painted.tmj", json.encode(map))
    local found = project:eval(SET .. [[
      local read, scene = gmm.scene.read(set, "painted.tmj"), gmm.scene.new(set, { size = { 8, 8 } })
      scene:ground("land")
      scene:ground(nil, { from = { 2, 2 }, to = { 5, 4 }, height = 0.5 })
      scene:ramp({ from = { 3, 5 } })
      scene:place("crate", 4, 3)
      show("ours.png", read)
      return { read:gbuffer(VIEW):compare(scene:gbuffer(VIEW)).pixels, read.doors[1].at, read.doors[1].toward }]])
    assert.same({ 0, { 3.5, 3.5 }, "-x" }, found)
    local share = unlike("shown.tmj", "ours.png", 11)
    assert(share < 0.05, share) -- a scene picks its own variants

    map.layers[2], map.layers[4] = layer(0, function() end), nil
    project:write("raised.tmj", json.encode(map))
    map.layers[3] = { type = "group", layers = { map.layers[3] }, offsety = -33 }
    map.layers[3].layers[1].offsety, map.layers[3].properties = 0, { { name = "height", type = "float", value = 1.5 } }
    project:write("grouped.tmj", json.encode(map))
    local heights = project:eval(SET .. [[
      local raised, grouped = gmm.scene.read(set, "raised.tmj"), gmm.scene.read(set, "grouped.tmj")
      return { raised:height(2, 2), #raised.pieces, grouped:height(2, 2), #grouped.pieces }]])
    assert.same({ 0, 12, 1.5, 0 }, heights)
  end)

  it("have a terrain on each side that does not drop, and collide along those that do", function()
    local wang, text, patterns = tileset.wangsets[1], project:read("kit/t.tileset.tres"), {}
    assert.same({ "edge", "rock" }, { wang.type, wang.colors[1].name })
    for _, tile in ipairs(wang.wangtiles) do
      patterns[tile.tileid] = table.concat(tile.wangid)
    end
    local cap, ramp = tiles.cliff_rock_cap_0110_1, tiles["cliff_rock_ramp_0101_-y_500"]
    assert.same({ "10000010", "10101010", "10000000", 0 }, {
      patterns[cap.id],
      patterns[tiles.cliff_rock_cap_0000_1.id],
      patterns[ramp.id],
      ramp.probability,
    })
    assert.same({ 0.5, 0.5, "-y", "ramp" }, { cap.values.step, ramp.values.rise, ramp.values.toward, ramp.values.part })
    assert.same({ 2, 2 }, { #cap.objectgroup.objects, #ramp.objectgroup.objects })
    local godot = text:match('resource_name = "cliff_rock_cap_0110_1"(.-)\n\n')
    assert.matches("top_right_side = 0\n[^\n]*top_left_side = 0\n[^\n]*custom_data_1", godot)
    assert.matches("terrain_set_0/mode = 2", text)
    -- The +y face, from the cell's bottom corner to its left one, and 11 pixels down.
    assert.matches(
      "polygon_1/points = PackedVector2Array(0.96, 7.52, -15.04, -0.48, -16.96, 11.48, -0.96, 19.48)",
      godot,
      1,
      true
    )
  end)
end)
