-- The formats that need no browser. Pixi, Phaser, spine-core, CSS and fonts are in tests/browser/atlas.test.mjs.

local Project = require("support.project")
local atlas = require("support.atlas")
local json = require("dkjson")

local function as_frame(x, y, w, h, offset_x, offset_y, source_w, source_h, rotated)
  local part, size = { x = offset_x, y = offset_y }, { w = source_w, h = source_h }
  return { frame = { x = x, y = y, w = w, h = h }, spriteSourceSize = part, sourceSize = size, rotated = rotated }
end

local function rect(text, field)
  return table.unpack((json.decode("[" .. text:match(field .. " = Rect2%((.-)%)") .. "]")))
end

local function render_map(project, file)
  local result = project:sh("QT_QPA_PLATFORM=offscreen tmxrasterizer --no-smoothing " .. file .. " map.png")
  assert.equal(0, result.status, result.stderr)
  return project:image("map.png")
end

describe("an exported atlas", function()
  local project, sources, pages

  local function page(file)
    pages[file] = pages[file] or project:image("assets/eval/" .. file)
    return pages[file]
  end

  setup(function()
    project, pages = atlas.project(), {}
    project:eval([[
      local set = require("sources")(require("sprites")())
      gmm.output("a", gmm.pack(set, { formats = { "godot", "frames", "grid", "tiled" }, max_size = 62 }))
      gmm.output("fewer", gmm.pack(set:filter("t*"), { formats = { "tiled" } }))
      gmm.output("2 b", gmm.pack(set, { formats = { "lua", "c" }, max_size = 62, rotate = true }))]])
    sources = atlas.sources(project)
  end)

  it("is a Lua table", function()
    local exported, sprites = load(project:read("assets/eval/2 b.lua"), "atlas", "t", {})(), {}
    for name, f in pairs(exported.frames) do
      local frame =
        as_frame(f.x, f.y, f.width, f.height, f.offset_x, f.offset_y, f.source_width, f.source_height, f.rotated)
      sprites[name] = atlas.rebuild(page(exported.pages[f.page].image), frame)
    end
    assert.same(sources, sprites)
    assert.same({ "run_10", 0.1 }, { exported.animations.run.frames[10], exported.animations.run.durations[10] })
  end)

  it("is a header that strict C compiles", function()
    project:write(
      "main.c",
      [[
      #include <stdio.h>
      #include "assets/eval/2 b.h"
      int main(void) {
        const gmm_atlas_animation *run = &atlas_2_b_animations[ATLAS_2_B_ANIMATION_RUN];
        for (int i = 0; i < ATLAS_2_B_FRAME_COUNT; i++) {
          gmm_atlas_frame f = atlas_2_b_frames[i];
          printf("%s\t%s\t[%d,%d,%d,%d,%d,%d,%d,%d,%s]\n", f.name, atlas_2_b_pages[f.page].image, f.x, f.y, f.width,
                 f.height, f.offset_x, f.offset_y, f.source_width, f.source_height, f.rotated ? "true" : "false");
        }
        return run->step_count != 11 || run->steps[9].frame != ATLAS_2_B_FRAME_RUN_10;
      }]]
    )
    local result, sprites = project:sh("cc -std=c99 -Wall -Wextra -pedantic -Werror main.c && ./a.out"), {}
    assert.equal(0, result.status, result.stderr)
    for name, file, numbers in result.stdout:gmatch("(.-)\t(.-)\t(.-)\n") do
      sprites[name] = atlas.rebuild(page(file), as_frame(table.unpack((json.decode(numbers)))))
    end
    assert.same(sources, sprites)
  end)

  it("is a Godot AtlasTexture for each sprite, and a SpriteFrames", function()
    for name, source in pairs(sources) do
      local text = project:read("assets/eval/a/" .. name:gsub('["<>?]', "_") .. ".tres")
      local file = text:match('path="(.-)"')
      assert.truthy(project:read("assets/eval/a/" .. (name:match("^.*/") or "") .. file))
      local x, y, w, h = rect(text, "region")
      local left, top, wider, taller = rect(text, "margin")
      assert.same(
        source,
        atlas.rebuild(page(file:match("[^/]*$")), as_frame(x, y, w, h, left, top, w + wider, h + taller))
      )
    end
    local text = project:read("assets/eval/a.tres")
    local run = json.decode((text:match("animations = (.*)"):gsub("SubResource%((.-)%)", "%1"):gsub('&"', '"')))[1]
    assert.same({ "run", 10, true, 11, 1 }, { run.name, run.speed, run.loop, #run.frames, run.frames[10].duration })
    local tenth = text:match('id="' .. run.frames[10].texture .. '"%]\n(.-\n)\n')
    assert.equal(project:read("assets/eval/a/run_10.tres"):match("%[resource%]\n(.*)"), tenth)
  end)

  it("is loose frames", function()
    for _, name in ipairs({ 'say "hi"', "deep/er/one", "shifted twin", "nothing" }) do
      assert.equal(sources[name].bytes, atlas.visible(page("a/" .. name:gsub('"', "_") .. ".png").bytes))
    end
  end)

  it("is plain grids", function()
    local sprites = {}
    for _, grid in ipairs(project:json("assets/eval/a.grid.json").grids) do
      for i, name in ipairs(grid.frames) do
        local x, y = (i - 1) % grid.columns * grid.cell.w, (i - 1) // grid.columns * grid.cell.h
        local w, h = sources[name].width, sources[name].height
        sprites[name] = atlas.rebuild(page(grid.image), as_frame(x, y, w, h, 0, 0, w, h))
      end
    end
    assert.same(sources, sprites)
  end)

  it("is a tileset that Tiled draws, with ids that outlast other tiles", function()
    local tiles, ids, data = project:json("assets/eval/a.tsj").tiles, {}, {}
    for i, tile in ipairs(tiles) do
      ids[tile.properties[1].value], data[i] = tile.id, tile.id + 1
    end
    for _, tile in ipairs(project:json("assets/eval/fewer.tsj").tiles) do
      assert.equal(ids[tile.properties[1].value], tile.id)
    end
    local layer = { type = "tilelayer", width = #data, height = 1, data = data, visible = true, opacity = 1 }
    local map = { type = "map", orientation = "orthogonal", width = #data, height = 1, tilewidth = 64, tileheight = 64 }
    map.tilesets, map.layers = { { firstgid = 1, source = "assets/eval/a.tsj" } }, { layer }
    project:write("map.tmj", json.encode(map))
    local drawn = render_map(project, "map.tmj")
    local function solid(bytes) -- Qt premultiplies, which rounds the colour of the others
      return (bytes:gsub("...(.)", function(alpha)
        return alpha ~= "\255" and alpha or nil
      end))
    end
    for i, tile in ipairs(tiles) do
      local source = sources[tile.properties[1].value]
      local w, h = source.width, source.height
      assert.equal(
        solid(source.bytes),
        solid(atlas.rebuild(drawn, as_frame((i - 1) * 64, 64 - h, w, h, 0, 0, w, h)).bytes)
      )
    end
  end)
end)

describe("a baked atlas", function()
  local project, manifest

  local function rounded(value)
    if type(value) ~= "table" then
      return type(value) == "number" and math.floor(value * 1e3 + 0.503) or value
    end
    local copy = {}
    for key, item in pairs(value) do
      copy[key] = rounded(item)
    end
    return copy
  end

  setup(function()
    project = Project.new()
    project:eval([[
      local post = gmm.iso.model({ role = "light", category = "props", footprint = { 1, 2 }, front = "-x",
      build = function(m)
        m:box({ size = { 0.3, 0.4, 1.1 }, material = "stone", solid = true })
        m:floor({ from = { -0.5, -0.5, 0 }, to = { 0.5, 0.5, 0.1 } })
        m:point("end", { 0.1, 0.2, 1.1 })
        m:light({ kind = "lamp", at = { 0, 0.25, 1.3 }, radius = 3, color = "#ff0033" })
      end })
      local set = gmm.iso.bake({ post = post }, { tile = 32, shadow = true })
      local note = gmm.sprites.new()
      local own_words = { category = "two\nlines\r", floors = 3, lights = true, bounds = 8, role = 2 }
      note:add("note", (set:get("post")), own_words)
      gmm.output("g", gmm.pack({ set, note }, { formats = { "json", "lua", "c" }, scales = { 2 } }))]])
    manifest = project:json("assets/eval/g@2x.json")
  end)

  it("has in Lua all that it has in JSON", function()
    local exported = load(project:read("assets/eval/g@2x.lua"), "atlas", "t", {})()
    local own, theirs = exported.frames.post, manifest.frames.post
    assert.same({ manifest.meta.camera, manifest.meta.layers }, { exported.camera, exported.pages[1].layers })
    assert.equal(manifest.meta.stamps[1].image, exported.stamps[1].image)
    for _, field in ipairs({ "bounds", "category", "floors", "footprint", "front", "lights", "marks", "role" }) do
      assert.same(rounded(assert(theirs[field])), rounded(own[field]))
    end
    local stamp, point = own.stamp, own.points["end"]
    assert.same(
      rounded({ theirs.heightRange, theirs.points["end"], theirs.pointPixels["end"], theirs.stamp }),
      rounded({
        own.height_range,
        point.at,
        { x = point.x, y = point.y, inFront = point.in_front },
        {
          page = stamp.page - 1,
          frame = { x = stamp.x, y = stamp.y, w = stamp.width, h = stamp.height },
          origin = { x = stamp.origin_x, y = stamp.origin_y },
          heightRange = stamp.height_range,
        },
      })
    )
    assert.equal("post", exported.frames["post.shadow"].shadow_of)
  end)

  it("has it in a second header, so that the first claims no more names", function()
    project:write("old.c", '#include "assets/eval/g@2x.h"\nint g_2x_camera, g_2x_lights, gmm_atlas_light;\n')
    project:write(
      "main.c",
      [[
      #include <stdio.h>
      #include "assets/eval/g@2x.extra.h"
      int main(void) {
        gmm_atlas_extra e = g_2x_extras[G_2X_FRAME_POST];
        gmm_atlas_light l = g_2x_lights[e.lights.first];
        gmm_atlas_point p = g_2x_points[e.points.first];
        gmm_atlas_box b = g_2x_boxes[e.boxes.first + e.boxes.count - 1];
        printf("%s %s ", e.front, g_2x_extras[G_2X_FRAME_NOTE].category);
        printf("%s %s %s %s %s %s\n", g_2x_layer_images[0][G_2X_LAYER_HEIGHT], g_2x_stamp_pages[e.stamp.page].image,
               l.kind, p.name, b.kind, e.role);
        printf("[%g,%g,%g,%g,%g,%d,%g,%g,%g,%g,%g,%g,%g,%g]", g_2x_camera.rise, g_2x_camera.right[1], e.height_range[1],
               e.max[2], e.footprint[1], e.stamp.width, e.stamp.origin_y, l.at[1], l.radius, l.intensity, l.color[2],
               p.at[1], p.y, b.max[2]);
        return g_2x_extras[G_2X_FRAME_POST_SHADOW].shadow_of != G_2X_FRAME_POST || e.shadow_of != -1;
      }]]
    )
    local result = project:sh("cc -std=c99 -Wall -Wextra -pedantic -Werror old.c main.c && ./a.out")
    assert.equal(0, result.status, result.stderr)
    local words, numbers = result.stdout:match("(.*)\n(.*)")
    assert.equal("-x two\nlines\r g@2x.height.png g@2x.stamp.png lamp end floor light", words)
    local camera, post = manifest.meta.camera, manifest.frames.post
    -- stylua: ignore
    local wanted = {
      camera.rise, camera.right[2], post.heightRange[2], 1.1, 2, post.stamp.frame.w, post.stamp.origin.y,
      0.25, 3, -1, 0.2, 0.2, post.pointPixels["end"].y, 0.1,
    }
    assert.same(rounded(wanted), rounded((json.decode(numbers))))
  end)
end)

describe("the format love", function()
  local function defines(source)
    return ('gmm.output("n.txt", library("ops.export.love.numbers")(%q))'):format(source)
  end

  it("reads the web renderer's numbers however they are laid out, or says that it cannot", function()
    local project = Project.new()
    project:eval(defines("const WHOLE={A:1,/* b, c: 2 */B :\n1 << 7} // d, e\nconst REAL = {\n\tC: -2e-3, // }\n};"))
    assert.equal("#define C float(-2e-3)\n#define A int(1)\n#define B int(1 << 7)\n", project:read("assets/eval/n.txt"))
    assert.matches("must have the table REAL", project:eval_error(defines("const WHOLE = { A: 1 };")))
    assert.matches('NUMBER in REAL.*"A: Math.PI', project:eval_error(defines("WHOLE = {}, REAL = { A: Math.PI }")))
  end)

  it("gives its shaders the numbers that its module has", function()
    local project = Project.new()
    project:eval([[
      local box = gmm.iso.model({ build = function(m) m:box({ size = 1 }) end })
      gmm.output("g", gmm.pack(gmm.iso.bake({ box = box }, { tile = 8 }), { formats = { "love" } }))]])
    local function part(name)
      return project:read("assets/eval/g.module/" .. name .. ".lua")
    end
    local shader = load(part("shaders"))()["shade.frag"]
    for _, surface in ipairs({ "WALKER", "WINDOW", "GROUND", "OBJECT" }) do
      local theirs = assert(shader:match("SURFACE_" .. surface .. " int%((%d+)%)"))
      assert.equal(theirs, part("renderer"):match(surface .. " = (%d+)"))
    end
    assert.equal(assert(shader:match("FIELD_TEXELS float%((%d+)%)")), part("field"):match("TEXELS = (%d+)"))
  end)

  it("tells a set from a scene, and takes no other format", function()
    local project = Project.new()
    assert.matches("for a set, call gmm.pack", project:eval_error("gmm.love(gmm.sprites.new())"))
    assert.matches("writes only the format love", project:eval_error('gmm.love({}, { formats = { "json" } })'))
  end)
end)

describe("an exporter", function()
  it("centres Godot's margin on the pivot, and pairs normal maps in a CanvasTexture", function()
    local project = Project.new()
    project:eval([[
      local sprites = { a = gmm.image.new(10, 6, "#fff"):with_pivot(2, 6), a_n = gmm.image.new(10, 6, "#88f") }
      gmm.output("g", gmm.pack(sprites, { formats = { "godot" }, normals = "_n" }))]])
    local text = project:read("assets/eval/g/a.tres")
    assert.same({ 6, 0, 6, 6 }, { rect(text, "margin") })
    local normal = text:match('path="../g.normal.png" id="(.-)"')
    local canvas = text:match('type="CanvasTexture" id="(.-)"')
    assert.matches('normal_texture = ExtResource("' .. normal .. '")', text, 1, true)
    assert.matches('atlas = SubResource("' .. canvas .. '")', text, 1, true)
  end)

  it("makes a map in which Tiled puts every pivot where the camera does, back to front", function()
    local project = Project.new()
    project:eval([[
      local function block(reach, low, high, material)
        return gmm.iso.model({ build = function(m)
          m:box({ from = { -reach, -reach, low }, to = { reach, reach, high }, material = material })
        end })
      end
      local set = gmm.iso.bake({
        floor = block(0.5, -0.1, 0, "stone"), crate = block(0.45, 0, 0.7, "plank"), peg = block(0.1, 0, 0.6, "flame"),
      }, { tile = 32 })
      local scene = gmm.scene.new(set, { size = { 6, 5 } })
      scene:ground("floor", { from = { 1, 1 }, to = { 4, 3 } })
      scene:place("crate", 3, 2)
      scene:place("peg", 2.75, 1.75, { lift = 0.7 })
      scene:place("peg", 2, 2)
      gmm.output("map", gmm.tiled(scene))

      local items = {}
      local function draw(name, x, y, z)
        local sprite = set:get(name)
        local across, down = 16 * (x - y) + 16 * 5, math.floor(8 * (x + y + 1) - 22 * z + 0.5)
        table.insert(items, { sprite, across - sprite.pivot_x, down - sprite.pivot_y })
      end
      for y = 1, 3 do for x = 1, 4 do draw("floor", x, y, 0) end end
      draw("peg", 2, 2, 0)
      draw("crate", 3, 2, 0)
      draw("peg", 2.75, 1.75, 0.7)
      gmm.output("wanted.png", gmm.image.compose(gmm.image.new(176, 88), items))]])
    local wanted = project:image("assets/eval/wanted.png")
    assert.is_true(atlas.visible(wanted.bytes) == atlas.visible(render_map(project, "assets/eval/map.tmj").bytes))
  end)

  it("refuses by name a sprite that its format cannot hold", function()
    local project = Project.new()
    for format, name in pairs({ spine = "a:b", libgdx = "a ", phaser = "__BASE", godot = "../a", bmfont = "word" }) do
      local code = 'gmm.output("a", gmm.pack({ [%q] = gmm.image.new(1, 1) }, { formats = { %q } }))'
      assert.matches(('the sprite "%s"'):format(name), project:eval_error(code:format(name, format)), 1, true)
    end
  end)
end)
