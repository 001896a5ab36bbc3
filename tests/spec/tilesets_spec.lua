-- Tilesets for Tiled and Godot. Tiled's are put through Tiled; Godot's are read here, and run in tests/engines.

local Project = require("support.project")
local atlas = require("support.atlas")
local json = require("dkjson")

local function numbers(text)
  return (json.decode("[" .. text:match("%((.-)%)") .. "]"))
end

-- Each tile by name, with its properties, and where its source puts it in the texture.
local function read_godot(project, base)
  local text, tiles = project:read("assets/eval/" .. base .. ".tileset.tres"), {}
  for id, body in text:gmatch('type="TileSetAtlasSource" id="source_(%d+)"%]\n(.-\n)\n') do
    assert.matches(('sources/%s = SubResource("source_%s")'):format(id, id), text, 1, true)
    local cell, rows = numbers(body:match("texture_region_size = .-\n")), {}
    for row, key, value in body:gmatch("\n0:(%d+)/(%S+) = ([^\n]*)") do
      rows[row] = rows[row] or { source = tonumber(id), row = tonumber(row) }
      rows[row][key] = value
    end
    for _, tile in pairs(rows) do
      local page, window, margin = text:match('id="window_' .. id .. '"%]\natlas = .-_(%d+)"%)\n(.-)\n(.-)\n')
      local x, y = numbers(window)[1], numbers(window)[2] - numbers(margin)[2] + tile.row * cell[2]
      tile.file = "assets/eval/" .. text:match('path="([^"]*)" id="page_' .. page .. '"')
      tile.region = { x = x, y = y, w = cell[1], h = cell[2] * numbers(tile.size_in_atlas)[2] }
      tiles[json.decode(tile["0/custom_data_0"])] = tile
    end
  end
  return tiles, text
end

-- What Godot draws for a tile, as colours by place from its cell's centre.
local function drawn_by_godot(project, tile, frame)
  local image, region, origin, pixels = project:image(tile.file), tile.region, numbers(tile["0/texture_origin"]), {}
  assert(
    region.y + region.h <= image.height and region.x + (frame + 1) * region.w <= image.width and tile.source < 32768
  )
  for y = 0, region.h - 1 do
    for x = 0, region.w - 1 do
      local color = image.at(region.x + frame * region.w + x, region.y + y)
      pixels[("%g,%g"):format(x - region.w / 2 - origin[1], y - region.h / 2 - origin[2])] = color[4] > 0 and color
        or nil
    end
  end
  return pixels
end

local function drawn_from_atlas(project, base, name, shift)
  local f, pixels = project:json("assets/eval/" .. base .. ".json").frames[name], {}
  local image = atlas.rebuild(project:image("assets/eval/" .. base .. ".png"), f)
  for i = 0, image.width * image.height - 1 do
    local color = { image.bytes:byte(4 * i + 1, 4 * i + 4) }
    local x, y = i % image.width - f.pivotPixels.x + shift[1], i // image.width - f.pivotPixels.y + shift[2]
    pixels[("%g,%g"):format(x, y)] = color[4] > 0 and color or nil
  end
  return pixels
end

local function tiles_by_name(tileset)
  local tiles = {}
  for _, tile in ipairs(tileset.tiles) do
    tiles[tile.properties[1].value] = tile
  end
  return tiles
end

describe("a tileset", function()
  local project, godot, text, tiled

  setup(function()
    project = Project.new({ ["kit.lua"] = require("support.level_kit") })
    project:eval([[
      local kit, tile_ids = require("kit"), library("ops.export.tile_ids")
      local twin = 0
      repeat twin = twin + 1 until tile_ids.of("twin" .. twin .. "x") % 32768 == tile_ids.of("crate") % 32768
      local things = kit.things({
        ["twin" .. twin .. "x"] = kit.block({ -0.2, -0.2, 0 }, { 0.2, 0.2, 2 }, "#fff"),
        table = kit.block({ -1, -0.5, 0 }, { 1, 0.5, 0.5 }, "#842", { footprint = { 2, 1 } }),
        arch = gmm.iso.model({ build = function(m)
          m:mirror("x", function() m:box({ at = { 0.6, 0, 0 }, size = { 0.2, 0.2, 1.5 } }) end)
          m:box({ at = { 0, 0, 1.5 }, size = { 1.4, 0.6, 0.2 } })
        end }),
      })
      gmm.output("t", gmm.pack({ kit.ground(), things }, { formats = { "tiled", "godot_tileset", "json" } }))]])
    godot, text = read_godot(project, "t")
    local result = project:sh("QT_QPA_PLATFORM=offscreen tiled --export-tileset json assets/eval/t.tsj resaved.tsj")
    assert.equal(0, result.status, result.stderr)
    tiled = project:json("resaved.tsj")
  end)

  it("puts each pivot in Godot's cell, also for frames, even footprints and tiles that share a source", function()
    local twin = text:match('"(twin%d+x)"')
    assert.equal(godot.crate.source, godot[twin].source)
    for name, shift in pairs({ crate = { 0, 0 }, [twin] = { 0, 0 }, land = { 0, 0 }, table = { 8, 4 } }) do
      assert.same(drawn_from_atlas(project, "t", name, shift), drawn_by_godot(project, godot[name], 0))
    end
    local shore = godot["land-sea_1100_1/0"]
    assert.same(drawn_from_atlas(project, "t", "land-sea_1100_1/1", { 0, 0 }), drawn_by_godot(project, shore, 1))
    assert.same({ "0.1", nil }, { shore["animation_frame_1/duration"], godot["land-sea_1100_1/1"] })
    assert.matches("tile_shape = 1\ntile_layout = 5\ntile_size = Vector2i(32, 16)", text, 1, true)
  end)

  it("names the terrain that each corner shows, in both editors", function()
    local wang, by_id, count = tiled.wangsets[1], {}, 0
    assert.equal("corner", wang.type)
    for _, tile in ipairs(wang.wangtiles) do
      by_id[tile.tileid] = tile.wangid
    end
    local corners = { top = { 8, "0,-7" }, right = { 2, "13,0" }, bottom = { 4, "0,6" }, left = { 6, "-14,0" } }
    for name, tile in pairs(godot) do
      local pixels = tile["0/terrain_set"] and drawn_by_godot(project, tile, 0)
      for corner, it in pairs(pixels and corners or {}) do
        local shown = pixels[it[2]][2] > pixels[it[2]][3] and "land" or "sea"
        local index = tile["0/terrains_peering_bit/" .. corner .. "_corner"]
        assert.equal(shown, text:match("terrain_set_0/terrain_" .. index .. '/name = "(.-)"'))
        assert.equal(shown, wang.colors[by_id[tiles_by_name(tiled)[name].id][it[1]]].name)
        count = count + 1
      end
    end
    assert.same({ 64, 16 }, { count, #wang.wangtiles })
  end)

  it("outlines what stands in the way", function()
    local corners = { -3.2, -4.8, 4.8, -0.8, -3.2, 3.2, -11.2, -0.8 }
    assert.same(corners, numbers(godot.crate["0/physics_layer_0/polygon_0/points"]))
    local occluder = godot.crate["0/occlusion_layer_0/polygon"]:match('"(.-)"')
    assert.same(corners, numbers(text:match('id="' .. occluder .. '"%]\npolygon = .-\n')))
    assert.is_nil(godot.table["0/occlusion_layer_0/polygon"])
    assert.truthy(godot.arch["0/physics_layer_0/polygon_1/points"])
    assert.is_nil(godot.land["0/physics_layer_0/polygon_0/points"])
    assert.same({ 8, 4, 0, 8, -8, 4 }, numbers(godot["land-sea_1101_1/0"]["0/physics_layer_0/polygon_0/points"]))

    -- Tiled draws shapes on a map of one cell at the image's bottom left, and the image at the tileset's offset.
    local shape, offset = tiles_by_name(tiled).crate.objectgroup.objects[1], tiled.tileoffset
    assert.equal("collision", shape.type)
    for i, point in ipairs(shape.polygon) do
      local x, y = shape.x + point.x, shape.y + point.y
      assert.near(corners[2 * i - 1], x - y + offset.x, 0.02)
      assert.near(corners[2 * i], (x + y) / 2 - 8 + offset.y, 0.02)
    end
  end)

  it("is square for a top-down game", function()
    local other = Project.new({ ["kit.lua"] = require("support.level_kit") })
    other:eval([[gmm.output("t", gmm.pack(require("kit").ground({ yaw = 0, tile = { 32, 32 } }), {
      formats = { "tiled", "godot_tileset" },
    }))]])
    local tileset, tiles = other:json("assets/eval/t.tsj"), read_godot(other, "t")
    local corner = { { x = 32, y = 16 }, { x = 32, y = 32 }, { x = 16, y = 32 } }
    assert.equal("orthogonal", tileset.grid.orientation)
    assert.same(corner, tiles_by_name(tileset)["land-sea_1101_1/0"].objectgroup.objects[1].polygon)
    assert.equal("1", tiles["land-sea_1101_1/0"]["0/terrains_peering_bit/bottom_right_corner"])
  end)

  it("stands drawings on the grid that the command line gives, in both editors", function()
    local other = Project.new()
    other:eval('gmm.output("in", gmm.sprites.merge({ wall = gmm.image.new(64, 96, "#f00") }))')
    local function pack(...)
      other:ok("pack", "assets/eval/in", "-o", "out/t", "--format", "godot_tileset,tiled", ...)
      return other:read("out/t.tileset.tres"), other:json("out/t.tsj").grid
    end
    local resource, grid = pack("--tile", "64x32", "--pivot", "0.5,1")
    assert.matches("tile_shape = 1\ntile_layout = 5\ntile_size = Vector2i(64, 32)", resource, 1, true)
    assert.matches("texture_origin = Vector2i(0, 32)", resource, 1, true)
    assert.same({ orientation = "isometric", width = 64, height = 32 }, grid)
    resource, grid = pack("--tile", "64", "--tile-shape", "square")
    assert.matches("[resource]\ntile_size = Vector2i(64, 64)", resource, 1, true)
    assert.same({ orientation = "orthogonal", width = 64, height = 64 }, grid)
  end)

  it("keeps its ids with no cache as sprites come, go and are renamed", function()
    local other = Project.new({
      ["kit.lua"] = require("support.level_kit"),
      ["pipelines/eval.edits.json"] = '{ "version": 1, "tile_ids": { "a desk": "table", "lake": "sea", "lost": "x" } }',
    })
    other:eval([[
      local kit = require("kit")
      local things = kit.things({ ["a desk"] = kit.slab(1, "#842"), lake = kit.slab(0, "#00f", { frames = 2 }) })
      gmm.output("t", gmm.pack(things, { formats = { "tiled", "godot_tileset" } }))]])
    local new_godot, new_tiled = read_godot(other, "t"), tiles_by_name(other:json("assets/eval/t.tsj"))
    for new, old in pairs({ crate = "crate", ["a desk"] = "table", ["lake/0"] = "sea/0" }) do
      assert.equal(tiles_by_name(tiled)[old].id, new_tiled[new].id)
      assert.same({ godot[old].source, godot[old].row }, { new_godot[new].source, new_godot[new].row })
    end
    assert.equal(tiles_by_name(tiled).crate.imagewidth, new_tiled.crate.imagewidth)
    assert.equal(tiles_by_name(tiled).crate.imageheight, new_tiled.crate.imageheight)
    assert.matches('"lost", which is in no tileset', other:ok("build", "pipelines/eval.lua").warnings[1])
    local clash = [[local dot = gmm.image.new(1, 1)
      gmm.output("t", gmm.pack({ table = dot, ["a desk"] = dot }, { formats = { "godot_tileset" } }))]]
    assert.matches('has the same tile id as "a desk".*"table": "table 2"', other:eval_error(clash))
  end)
end)
