-- Maps are written by Tiled itself, and what gmm reads is held to what Tiled draws.

local Project = require("support.project")
local atlas = require("support.atlas")
local json = require("dkjson")

local SETS = 'local kit = require("kit"); local ground, things = kit.ground(), kit.things()\n'
  .. "local set = gmm.sprites.merge({ ground, things })\n"
local TILESETS = SETS
  .. [[gmm.output("ground", gmm.pack(ground, { formats = { "tiled" } }))
  gmm.output("things", gmm.pack(things, { formats = { "tiled" } }))
  local ids = {}
  for _, name in ipairs(set.names) do ids[name] = library("ops.export.tile_ids").of(name) end]]

-- The scene drawn back to front with its colour layer, as Tiled draws.
local DRAW = [[
  local function draw(file)
    local scene, items = gmm.scene.read(set, file), {}
    local function put(look, x, y, z)
      local sprite = scene.set:get(look.frames[1])
      local across, down = math.floor(16 * (x - y + 10) + 0.5), math.floor(8 * (x + y) - 22 * z + 0.5)
      table.insert(items, { sprite, across - sprite.pivot_x, down - sprite.pivot_y })
    end
    for i, tile in pairs(scene.tiles) do put(tile.look, (i - 1) % 10 + 0.5, (i - 1) // 10 + 0.5, 0) end
    for _, piece in ipairs(scene.pieces) do put(piece.look, table.unpack(piece.at)) end
    return gmm.image.compose(gmm.image.new(320, 160), items)
  end]]

local ACROSS, DOWN, THINGS = 1 << 31, 1 << 30, (1 << 26) + 1

describe("a map from Tiled", function()
  local project, ids

  local function tiled(line)
    local result = project:sh("QT_QPA_PLATFORM=offscreen " .. line)
    assert.equal(0, result.status, result.stderr)
  end

  local function tile_layer(name, cells, fields)
    local layer = fields or {}
    layer.type, layer.name, layer.width, layer.height, layer.opacity, layer.data = "tilelayer", name, 10, 10, 1, {}
    layer.visible = layer.visible ~= false
    for i = 0, 99 do
      layer.data[i + 1] = cells(i % 10, i // 10) or 0
    end
    return layer
  end

  local function painted()
    local crate, tiles = THINGS + ids.crate, { "land", "sea/0", "land-sea_1000_1/0", "land-sea_0110_1/0" }
    local function only(at_x, at_y, gid)
      return function(x, y)
        return x == at_x and y == at_y and gid
      end
    end
    local ground = tile_layer("ground", function(x, y)
      return 1 + ids[tiles[(x + 3 * y) % 4 + 1]] + (x == 2 and ACROSS or 0) + (y == 3 and DOWN or 0)
    end)
    local inner = tile_layer("raised", only(4, 7, crate + ACROSS), { offsetx = 4, offsety = -11 })
    local objects = {
      { id = 1, gid = crate, x = 120, y = 72, visible = true },
      { id = 2, gid = crate + ACROSS, x = 130, y = 140, visible = true },
      { id = 3, gid = crate, x = 90, y = 90, visible = false },
    }
    return {
      type = "map",
      orientation = "isometric",
      width = 10,
      height = 10,
      tilewidth = 32,
      tileheight = 16,
      tilesets = {
        { firstgid = 1, source = "../assets/eval/ground.tsj" },
        { firstgid = THINGS, source = "../assets/eval/things.tsj" },
      },
      layers = {
        ground,
        tile_layer("hidden", only(5, 5, crate), { visible = false }),
        tile_layer("crates", only(3, 3, crate)),
        { type = "group", name = "地 & group", offsetx = -8, opacity = 1, visible = true, layers = { inner } },
        { type = "objectgroup", name = "objects", opacity = 1, visible = true, objects = objects },
      },
    }
  end

  local function write(name, map)
    project:write("maps/" .. name, json.encode(map))
  end

  -- Qt enlarges the picture by the layers' offsets.
  local function drawn_by_tiled(file)
    tiled("tmxrasterizer --no-smoothing " .. file .. " all.png && convert all.png -crop 320x160+4+11 +repage map.png")
    return atlas.visible(project:image("map.png").bytes)
  end

  setup(function()
    project = Project.new({ ["kit.lua"] = require("support.level_kit") })
    ids = project:eval(TILESETS .. " return ids")
  end)

  it("is tinted as Tiled tints it, and says what a scene cannot show", function()
    local map = painted()
    map.layers[1].tintcolor, map.layers[4].tintcolor, map.layers[5].tintcolor = "#ff8040", "#80ffff", "#4080ff"
    map.layers[4].layers[1].tintcolor, map.layers[3].opacity = "#ffff40ff", 0
    write("tinted.tmj", map)
    project:eval(TILESETS .. DRAW .. ' gmm.output("tinted.png", draw("maps/tinted.tmj"))')
    local ours, theirs = atlas.visible(project:image("assets/eval/tinted.png").bytes), drawn_by_tiled("maps/tinted.tmj")
    local largest = 0
    for i = 1, #theirs do
      largest = math.max(largest, math.abs(ours:byte(i) - theirs:byte(i)))
    end
    assert(largest <= 1, "off by " .. largest)

    map.layers[3].opacity, map.layers[4].parallaxx, map.layers[5].tintcolor = 0.5, 2, "#80ffffff"
    table.insert(map.layers, { type = "imagelayer", name = "sky", image = "sky.png" })
    table.insert(map.layers, { type = "objectgroup", name = "notes", opacity = 0.5 })
    write("tinted.tmj", map)
    project:write(
      "pipelines/lossy.lua",
      'local gmm = require("gmm")\n' .. TILESETS .. ' gmm.scene.read(set, "maps/tinted.tmj")'
    )
    local _, said = project:ok("build", "pipelines/lossy.lua")
    for _, loss in ipairs({ '"crates" is partly', 'group" has parallax', '"objects" is partly', '"sky" is an' }) do
      assert.matches("maps/tinted.tmj:1: warning: the layer [^\n]*" .. loss, said)
    end
    assert.not_matches("notes", said)
  end)

  it("is read as Tiled draws it, in every form that Tiled saves, with no tileset on disk", function()
    write("plain.tmj", painted())
    tiled("tiled --export-map tmx maps/plain.tmj maps/csv.tmx")
    tiled("tiled --embed-tilesets --export-map tmx maps/plain.tmj maps/embedded.tmx")
    local csv, files =
      project:read("maps/csv.tmx"), { "plain.tmj", "csv.tmx", "embedded.tmx", "bom.TMX", "xml.tmx", "tsx.tmx" }
    project:write("maps/bom.TMX", "\xef\xbb\xbf" .. csv:gsub("\n", "\r\n"))
    project:write(
      "maps/xml.tmx",
      csv:gsub('<data encoding="csv">(.-)</data>', function(data)
        return "<data>" .. data:gsub("(%d+),?", '<tile gid="%1"/>') .. "</data>"
      end)
    )
    tiled("tiled --export-tileset tsx assets/eval/things.tsj maps/things.tsx")
    project:write("maps/tsx.tmx", (csv:gsub("%.%./assets/eval/things%.tsj", "things.tsx")))
    for name, packer in pairs({ raw = "cat", gzip = "gzip -c", zstd = "zstd -c" }) do
      project:write(
        "maps/in.tmx",
        csv:gsub('<data encoding="csv">(.-)</data>', function(data)
          project:write(
            "cells",
            data:gsub("%s*(%d+),?%s*", function(gid)
              return string.pack("<I4", tonumber(gid))
            end)
          )
          local compression = name == "raw" and "" or (' compression="%s"'):format(name)
          return ('<data encoding="base64"%s>%s</data>'):format(
            compression,
            project:sh(packer .. " <cells | base64").stdout
          )
        end)
      )
      tiled(("tiled --export-map tmx maps/in.tmx maps/%s.tmx"):format(name))
      table.insert(files, name .. ".tmx")
    end
    tiled("tiled --export-map json maps/gzip.tmx maps/gzip.tmj")
    table.insert(files, "gzip.tmj")
    assert.matches('compression="zstd"', project:read("maps/zstd.tmx"))
    local wanted = drawn_by_tiled("maps/csv.tmx")

    project:sh("rm -r assets .gmm")
    local hashes = project:eval(TILESETS .. DRAW .. ([[
      gmm.output("read.png", (draw("maps/plain.tmj")))
      local hashes = {}
      for _, file in ipairs(gmm.json.decode(%q)) do hashes[file] = draw("maps/" .. file):hash() end
      return hashes]]):format(json.encode(files)))
    assert.is_true(wanted == atlas.visible(project:image("assets/eval/read.png").bytes))
    for _, file in ipairs(files) do
      assert.equal(hashes["plain.tmj"], hashes[file], file)
    end
  end)

  it("has objects where Tiled draws them, however another tileset aligns them", function()
    local map = painted()
    local crate = map.layers[5].objects[1]
    map.layers[5].objects, crate.x, crate.y = { crate }, 80, 56
    write("plain.tmj", map)
    tiled("tiled --export-map tmx maps/plain.tmj maps/csv.tmx")
    tiled("tiled --export-tileset tsx assets/eval/things.tsj maps/things.tsx")
    local tileset =
      project:read("maps/things.tsx"):gsub('source="[^"]*things%.tiles', 'source="../assets/eval/things.tiles')
    project:write("maps/own.tmx", (project:read("maps/csv.tmx"):gsub("%.%./assets/eval/things%.tsj", "own.tsx")))
    for _, alignment in ipairs({ "", 'objectalignment="top"' }) do
      project:write("maps/own.tsx", (tileset:gsub('objectalignment="bottomleft"', alignment)))
      project:eval(TILESETS .. DRAW .. ' gmm.output("read.png", (draw("maps/own.tmx")))')
      assert.is_true(drawn_by_tiled("maps/own.tmx") == atlas.visible(project:image("assets/eval/read.png").bytes))
    end
  end)

  it("may be infinite, and may hold lights, walkers, doors and templates", function()
    project:write(
      "maps/parts/crate.tx",
      ([[<template><tileset firstgid="1" source="../../assets/eval/things.tsj"/>
      <object gid="%d"><properties><property name="solid" type="bool" value="false"/></properties>
      </object></template>]]):format(1 + ids.crate)
    )
    local land = 1 + ids.land
    project:write(
      "maps/in.tmx",
      ([[<map orientation="isometric" width="1" height="1" tilewidth="32" tileheight="16" infinite="1">
      <properties><property name="title" value="12"/></properties>
      <tileset firstgid="1" source="../assets/eval/ground.tsj"/>
      <layer name="empty" width="1" height="1"><data encoding="csv"/></layer>
      <layer name="ground" width="1" height="1"><data encoding="csv">
        <chunk x="-20" y="-1" width="2" height="1">%d,%d</chunk><chunk x="3" y="4" width="1" height="1">%d</chunk>
      </data></layer>
      <objectgroup name="objects">
        <object id="1" template="parts/crate.tx" x="8" y="24"/>
        <object id="2" name="fire" type="light" x="24" y="8"><properties>
          <property name="z" type="float" value="0.5"/><property name="color" type="color" value="#ff00ff00"/>
        </properties><point/></object>
        <object id="3" name="cellar" type="door" x="8" y="40"><point/></object>
        <object id="4" name="a note" x="8" y="8" width="5" height="5"/>
        <object id="5" name="ant" type="walker" x="8" y="8"><polyline points="0,0 32,0"/></object>
      </objectgroup></map>]]):format(land, land, land)
    )
    tiled("tiled --export-map tmx maps/in.tmx maps/endless.tmx")
    tiled("tiled --export-map json maps/in.tmx maps/endless.tmj")
    local found = project:eval(TILESETS .. [[
      local actions = { walk = { frames = 1 }, idle = { frames = 1 } }
      local ant = kit.block({ 0, 0, 0 }, { 0.1, 0.1, 0.1 }, "#000", { actions = actions })
      set = gmm.sprites.merge({ set, gmm.iso.bake({ ant = ant }) })
      return { gmm.scene.read(set, "maps/endless.tmx"):data(), gmm.scene.read(set, "maps/endless.tmj"):data() }]])
    local data = found[1]
    assert.same(data, found[2])
    assert.same({ "12", { 24, 6 }, 1, 1, 0, 1 }, {
      data.title,
      data.size,
      data.ground.tiles[1],
      data.ground.tiles[2],
      data.ground.tiles[3],
      data.ground.tiles[144],
    })
    assert.same({ { 20.5, 1.5, 0 }, {} }, { data.pieces[1].at, data.obstacles })
    assert.same(
      { "fire", { 21.5, 1.5, 0.5 }, { 0, 1, 0 } },
      { data.lights[1].kind, data.lights[1].at, data.lights[1].color }
    )
    assert.same({ { at = { 20.5, 3.5 }, to = "cellar" } }, data.doors)
    assert.equal(1, #data.walkers)
  end)

  it("gives back the room that gmm.tiled wrote", function()
    local other = Project.new()
    other.program = Project.OPTIMISED
    other:sh("cp -r " .. Project.quote(Project.checkout .. "/models") .. " .")
    local room = [[
      local set = gmm.iso.bake(gmm.iso.load("models/{interior/*,people}/*.lua"), { tile = 48, rays = 16 })
      local room = require("models.scenes.ground_floor")({ interior = set })
      room.walkers, room.lights = {}, {}]]
    other:eval(room .. ' gmm.output("room", gmm.tiled(room))')
    other:sh("cp assets/eval/room.tmj .")
    local difference = other:eval(room .. [[
      local view, read = { width = 560, height = 360, look_at = { 5, 4 } }, gmm.scene.read(set, "room.tmj")
      return {
        pixels = room:gbuffer(view):compare(read:gbuffer(view)).pixels,
        lights = #room:data().lights - #read:data().lights,
        obstacles = #room:data().obstacles - #read:data().obstacles,
        voxel_boxes = #room:data().volume.boxes - #read:data().volume.boxes,
      }]])
    assert.same({ pixels = 0, lights = 0, obstacles = 0, voxel_boxes = 0 }, difference)
  end)

  it("makes walls of a room's wall tiles, and cuts away the near ones", function()
    project:write(
      "room.tmx",
      [[<map orientation="isometric" width="3" height="1" tilewidth="32" tileheight="16">
      <tileset firstgid="1" name="own">
        <tile id="0"><image source="art/wall#0.png"/></tile><tile id="1"><image source="art/wall#1.png"/></tile>
      </tileset>
      <layer name="a" width="3" height="1"><data encoding="csv">2,1,2147483649</data></layer></map>]]
    )
    local found = project:eval([[
      local wall = gmm.iso.model({ name = "wall", turns = 4, build = function(m)
        m:box({ from = { -0.5, 0.4, 0 }, to = { 0.5, 0.5, 2 }, solid = true })
      end })
      local kinds = {}
      for i, piece in ipairs(gmm.scene.read(gmm.iso.bake(wall), "room.tmx", { ceiling = 2 }).pieces) do
        kinds[i] = { piece.kind, piece.side, piece.cutaway }
      end
      return kinds]])
    assert.same({ { "wall", "-x", false }, { "wall", "+y", true }, { "wall", "+x", true } }, found)
  end)

  it("reads as Tiled does after a tileset has outgrown the ids that the map left for it", function()
    local map = painted()
    local first = math.min(ids.land, ids["sea/0"]) + 2
    map.tilesets[2].firstgid = first
    map.layers = {
      tile_layer("a", function(x, y)
        return y == 5 and (x == 3 and first - 1 or x == 6 and first + ids.crate)
      end),
    }
    write("old.tmj", map)
    project:eval(TILESETS .. DRAW .. ' gmm.output("read.png", (draw("maps/old.tmj")))')
    tiled("tmxrasterizer --no-smoothing maps/old.tmj map.png")
    assert.is_true(
      atlas.visible(project:image("map.png").bytes) == atlas.visible(project:image("assets/eval/read.png").bytes)
    )
  end)

  it("hides what its template hides, and reads text of several lines", function()
    project:write("maps/dark.tx", '<template><object type="light" visible="0"><point/></object></template>')
    project:write(
      "maps/lamps.tmx",
      [[<map version="1.8" orientation="isometric" width="2" height="2" tilewidth="32" tileheight="16">
      <properties><property name="title">Two&#10;lines</property></properties>
      <objectgroup id="1">
        <object id="1" template="dark.tx" x="8" y="8"/><object id="2" template="dark.tx" x="24" y="8" visible="1"/>
      </objectgroup></map>]]
    )
    tiled("tiled --export-map tmx maps/lamps.tmx maps/saved.tmx")
    tiled("tiled --export-map json maps/lamps.tmx maps/saved.tmj")
    for _, file in ipairs({ "maps/saved.tmx", "maps/saved.tmj" }) do
      local read = SETS .. "return #gmm.scene.read(set, %q, %s).lights"
      assert.equal(1, project:eval(read:format(file, '{ title = "Lamps" }')))
      assert.matches("title must be UTF%-8 text on one line", project:eval_error(read:format(file, "{}")))
    end
  end)

  it("is refused with its file, line and cause", function()
    local function map_with(inner)
      return (
        '<map orientation="isometric" width="2" height="1" tilewidth="32" tileheight="16">\n'
        .. '<tileset firstgid="1" source="gone.tsj"/>\n%s</map>'
      ):format(inner)
    end
    local function layer_with(attributes, data)
      return map_with(('<layer name="a" width="2" height="1"><data %s>%s</data></layer>'):format(attributes, data))
    end
    local cases = {
      {
        layer_with('encoding="csv"', "0,7"),
        'maps/1.tmx:3: the layer "a": at (1, 0): tile 6 of gone.tsj is none of these sprites',
      },
      { layer_with('encoding="csv"', "0"), "it holds 1 tiles, and its size needs 2" },
      { layer_with('encoding="csv"', "0,x"), '"x" is not a tile' },
      { layer_with('encoding="csv"', "0," .. 1 + ids.crate + DOWN), '"crate" is turned on its side or upside down' },
      { layer_with('encoding="base64" compression="zlib"', "AAAA"), "its tiles are damaged" },
      { layer_with('encoding="base64" compression="zstd"', "AAAA"), "its tiles are damaged" },
      { layer_with('encoding="base64" compression="rar"', "AAAA"), 'unknown compression "rar"' },
      { map_with("<layer>"), "maps/8.tmx:3: this is not well-formed XML: mismatched tag" },
      { map_with(("<group>"):rep(100)), "nested over 64 deep" },
      { '<!DOCTYPE map [<!ENTITY a "b">]><map/>', "declares an entity" },
      { map_with(""):gsub("isometric", "hexagonal") .. "", "the map is hexagonal" },
      { map_with(""):gsub('width="2"', 'width="5000"') .. "", "must be from 1 to 1024" },
      { "[1]", "this is not a Tiled map" },
      {
        map_with(('<objectgroup><object id="4" gid="%d" x="900" y="0"/></objectgroup>'):format(1 + ids.crate)),
        "outside the scene",
      },
    }
    for i, case in ipairs(cases) do
      project:write(("maps/%d.tmx"):format(i), case[1])
      local said = project:eval_error(SETS .. ('gmm.scene.read(set, "maps/%d.tmx")'):format(i))
      assert.matches(case[2], said, 1, true)
      assert.matches(("^gmm: maps/%d.tmx:%%d+: "):format(i), said:gsub("^gmm: pipelines/eval.lua:%d+:", "gmm:") .. "")
    end
  end)
end)
