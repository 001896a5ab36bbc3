-- GPU textures, as astcenc and ImageMagick decode them. tests/browser and tests/engines have Basis.

local Project = require("support.project")
local atlas = require("support.atlas")
local fonts = require("support.fonts")

local BLOCKS = { [0x93b0] = 4, [0x93b2] = 5, [0x93b4] = 6, [0x93b7] = 8, [0x93bb] = 10, [0x93bd] = 12 }

local function new_project()
  local project, file <close> = atlas.project(), assert(io.open("tests/support/textures/discs.lua"))
  project:write("discs.lua", file:read("a"))
  return project
end

-- Each level of a file, with a function that decodes it.
local function levels_of(project, name)
  local bytes, is_ktx = project:read("assets/eval/" .. name), name:find("ktx$")
  local side, at = 4, is_ktx and 65 or 129
  local width, height, count
  if is_ktx then
    side, width, height, count = string.unpack("<I4xxxxI4I4" .. ("x"):rep(12) .. "I4", bytes, 29)
    side = BLOCKS[side]
  else
    height, width, count = string.unpack("<I4I4xxxxxxxxI4", bytes, 13)
  end
  local levels = {}
  for level = 0, count - 1 do
    local w, h = math.max(width >> level, 1), math.max(height >> level, 1)
    local size = -(-w // side) * -(-h // side) * 16
    assert.equal(size, is_ktx and string.unpack("<I4", bytes, at) or size)
    at = at + (is_ktx and 4 or 0) + size
    local blocks = bytes:sub(at - size, at - 1)
    levels[level] = function()
      if not is_ktx then
        local header = bytes:sub(1, 12) .. string.pack("<I4I4I4I4I4", h, w, size, 0, 1) .. bytes:sub(33, 128)
        project:write("level.dds", header .. blocks)
        return project:image("level.dds")
      end
      project:write("level.astc", string.pack("<I4BBBI3I3I3", 0x5ca1ab13, side, side, 1, w, h, 1) .. blocks)
      assert.equal(0, project:sh("astcenc -dl level.astc level.png").status)
      return project:image("level.png")
    end
  end
  assert.equal(#bytes + 1, at)
  return levels
end

-- The PSNR of the pixels as they are drawn, and how many of the page's clear pixels show.
local function compare(page, decoded, premultiplied)
  local sum, visible, shown = 0, 0, 0
  for at = 1, #page.bytes, 4 do
    local wanted, got = { page.bytes:byte(at, at + 3) }, { decoded.bytes:byte(at, at + 3) }
    local missed = (wanted[4] - got[4]) ^ 2
    for c = 1, 3 do
      missed = missed + (wanted[c] * wanted[4] / 255 - got[c] * (premultiplied and 1 or got[4] / 255)) ^ 2
    end
    sum, visible = sum + missed, visible + math.min(wanted[4], 1)
    shown = shown + (wanted[4] == 0 and missed > 0 and 1 or 0)
  end
  return 10 * math.log(255 ^ 2 * 4 * visible / sum, 10), shown
end

-- The texels that filtering can reach when a frame is drawn from a level.
local function reached(image, rect, level)
  local texels, size = {}, 1 << level
  for y = math.floor(rect.y / size - 0.5), math.ceil((rect.y + rect.h) / size - 0.5) do
    for x = math.floor(rect.x / size - 0.5), math.ceil((rect.x + rect.w) / size - 0.5) do
      texels[#texels + 1] = string.char(table.unpack(image.at(math.max(x, 0), math.max(y, 0))))
    end
  end
  return table.concat(texels)
end

describe("a GPU texture", function()
  it("is as good as astcenc's own, and shows no clear pixel, premultiplied or not", function()
    local project = new_project()
    project:eval([[
      gmm.output("a", gmm.pack(require("discs")(), { image_format = { "png", "astc", "bc3" } }))
      gmm.output("p", gmm.pack(require("discs")(), { image_format = { "astc", "bc3" }, premultiply = true }))]])
    local page = project:image("assets/eval/a.png")
    assert.equal(0, project:sh("astcenc -tl assets/eval/a.png theirs.png 4x4 -medium").status)
    local theirs, they_show = compare(page, project:image("theirs.png"))
    assert.is_true(they_show > 0)
    for name, least in pairs({ ["a.ktx"] = theirs - 0.5, ["p.ktx"] = theirs - 2, ["a.dds"] = 29, ["p.dds"] = 28 }) do
      local levels = levels_of(project, name)
      local ours, shown = compare(page, levels[0](), name:find("^p"))
      assert.is_true(ours > least, ("%s has %.2f dB, not %.2f"):format(name, ours, least))
      assert.same({ 0, 0 }, { shown, #levels })
    end
  end)

  for _, case in ipairs({ { "bc3", "dds", 4, 3 }, { "astc", "ktx", 4, 1 }, { "astc", "ktx", 6, 2 } }) do
    local format, ending, block, mipmaps = table.unpack(case)
    it(("in %s %d takes nothing from a neighbour through %d halvings"):format(format, block, mipmaps), function()
      local project = new_project()
      project:eval(([[
        local options = { image_format = "%s", astc_block = %d, mipmaps = %d, texture_quality = "fast" }
        options.power_of_two, options.padding = options.astc_block == 6, 0
        gmm.output("a", gmm.pack(require("discs")(), options))
        gmm.output("b", gmm.pack(require("discs")(true), options))]]):format(format, block, mipmaps))
      local manifest = project:json("assets/eval/a.json")
      local a, b = levels_of(project, "a." .. ending), levels_of(project, "b." .. ending)
      assert.equal(1, math.max(manifest.meta.size.w, manifest.meta.size.h) >> #a)
      for level = 0, mipmaps do
        local first, second = a[level](), b[level]()
        for i = 1, 12 do
          local rect = manifest.frames["s" .. i].frame
          assert.equal(i % 2 == 0, reached(first, rect, level) == reached(second, rect, level), level .. ": s" .. i)
        end
      end
    end)
  end

  it("averages light in its mipmaps, weighted by alpha, and normals as they are stored", function()
    local project = new_project()
    project:eval([[
      local function stripes(first, second)
        return gmm.image.new(32, 32, function(x) return table.unpack(x % 2 == 0 and first or second) end)
      end
      local grey = stripes({ 0, 0, 0, 255 }, { 255, 255, 255, 255 })
      local set = { grey = grey, grey_n = grey, red = stripes({ 255, 0, 0, 200 }, { 0, 255, 0, 0 }) }
      gmm.output("a", gmm.pack(set, { image_format = "astc", mipmaps = 2, normals = "_n", trim = false }))]])
    local frames = project:json("assets/eval/a.json").frames
    local function middle(file, name)
      local rect = frames[name].frame
      return levels_of(project, file)[2]().at((rect.x + 16) // 4, (rect.y + 16) // 4)
    end
    for _, case in ipairs({
      { { 188, 188, 188, 255 }, middle("a.ktx", "grey") },
      { { 255, 0, 0, 100 }, middle("a.ktx", "red") },
      { { 128, 128, 128, 255 }, middle("a.normal.ktx", "grey") },
    }) do
      for c = 1, 4 do
        assert.near(case[1][c], case[2][c], 4)
      end
    end
  end)

  it("keeps every sprite in the layout, turned or as large as the page", function()
    local project = new_project()
    project:eval([[
      local set = require("sprites")()
      set:add("plank", gmm.image.new(96, 9, "#123456")):add("post", gmm.image.new(20, 95, "#654321"))
      require("sources")(set)
      for i, size in ipairs({ 96, { 96, 64 }, { 96, 192 } }) do
        gmm.output("a" .. i, gmm.pack(set, { max_size = size, mipmaps = i + 1, rotate = true, padding = i }))
      end]])
    for i = 1, 3 do
      assert.same(atlas.sources(project), (atlas.read(project, "assets/eval/a" .. i)))
    end
  end)

  it("is encoded again only in the band that an edit touches, to the bytes of a clean build", function()
    local project = Project.new({
      ["pipelines/main.lua"] = [[
        local gmm = require("gmm")
        local set = gmm.sprites.new():add("dot", gmm.image.new(4, 4, gmm.param("color", "#ff0000")))
        for i = 1, 3 do
          set:add("slab" .. i, gmm.image.new(1000, 300, { 80 * i, 0, 200 }))
        end
        gmm.output("a", gmm.pack(set, { image_format = "bc3", mipmaps = 1, max_size = 1024 }))]],
    })
    local function bands(...)
      return select(2, select(2, project:ok("build", "pipelines/main.lua", "--explain", ...)):gsub("texture band", ""))
    end
    assert.is_true(bands("-j", "4") >= 3)
    assert.equal(1, bands("-D", "color=#00ff00", "-j", "3"))
    bands("-D", "color=#00ff00", "-j", "1", "--no-cache", "-o", "clean")
    assert.same(project:snapshot("clean"), project:snapshot("assets/main"))
    -- Level 1 is joined from the bands, and level 3 is made from that.
    project:sh("mv clean assets/eval")
    local frames, levels = project:json("assets/eval/a.json").frames, levels_of(project, "a.dds")
    for _, level in ipairs({ 1, 3 }) do
      local image = levels[level]()
      for i = 1, 3 do
        local rect = frames["slab" .. i].frame
        for y = rect.y + 40, rect.y + rect.h - 40, 2 do
          assert.near(80 * i, image.at(500 >> level, y >> level)[1], 2)
        end
      end
    end
  end)

  it("has the bytes that it has on other machines", function()
    local project = new_project()
    local hashes = project:eval([[
      local hashes = {}
      for _, options in ipairs({ {}, { astc_block = 6 }, { premultiply = true } }) do
        options.image_format, options.mipmaps, options.formats = { "astc", "bc3" }, 1, { "lua" }
        local files = gmm.pack(require("discs")(), options):files("a")
        hashes[#hashes + 1] = files["a.ktx"]:hash():sub(1, 8) .. files["a.dds"]:hash():sub(1, 8)
      end
      return hashes]])
    assert.same({ "a6a54403ab35ccc2", "86b7543316de9d22", "a0f7c29da16b2103" }, hashes)
  end)
end)

describe("image formats", function()
  it("share one layout, with a manifest for each that an engine reads", function()
    local project = new_project()
    project:eval(
      [[for _, name in ipairs({ "s1", "s2" }) do gmm.output(name .. ".png", (require("discs")():get(name))) end]]
    )
    local formats = { "--image-format", "astc,bc3,png", "--format", "json,love,css", "--scale", "1,0.5" }
    project:ok("pack", "assets/eval/s1.png", "assets/eval/s2.png", "-o", "out/game", table.unpack(formats))
    local png = project:json("out/game.png.json")
    for format, page in pairs({ astc = "game.ktx", bc3 = "game.dds", png = "game.png" }) do
      local manifest = project:json("out/game." .. format .. ".json")
      assert.same({ png.frames, page }, { manifest.frames, manifest.meta.image })
      assert.matches('image = "' .. page .. '"', project:read("out/game_" .. format .. ".lua"), 1, true)
      assert.is_string(project:read("out/" .. project:json("out/game@0.5x." .. format .. ".json").meta.image))
    end
    assert.matches('url("game.png")', project:read("out/game.css"), 1, true)
  end)

  it("leave heights, ids and stamps as they are", function()
    local project = new_project()
    project:eval([[
      local box = gmm.iso.model({ build = function(m) m:box({ size = { 0.5, 0.5, 0.5 }, material = "#8a6a4a" }) end })
      gmm.output("a", gmm.pack(gmm.iso.bake({ box = box }), { image_format = { "bc3", "png" } }))]])
    local meta = project:json("assets/eval/a.bc3.json").meta
    assert.same({
      color = "a.dds",
      albedo = "a.albedo.dds",
      normal = "a.normal.dds",
      screen_normal = "a.screen_normal.dds",
      height = "a.height.png",
      material = "a.material.png",
    }, meta.layers)
    assert.equal("a.stamp.png", meta.stamps[1].image)
    for _, file in pairs(meta.layers) do
      assert.equal(meta.size.w, project:image("assets/eval/" .. file).width)
    end
  end)

  it("give Godot and loose frames folders that are not named like pages, and LÖVE no WebP", function()
    local project = new_project()
    project:eval(
      [[
      local dot = { dot = gmm.image.new(4, 4, "#f00") }
      gmm.output("a", gmm.pack(dot, { formats = { "godot" }, image_format = { "bc3", "png" } }))
      gmm.output("b", gmm.pack(dot, { formats = { "frames", "json", "love" }, image_format = { "webp", "png" } }))]]
    )
    assert.matches('path="../a.dds"', project:read("assets/eval/a_bc3/dot.tres"), 1, true)
    assert.matches('path="../a.png"', project:read("assets/eval/a_png/dot.tres"), 1, true)
    assert.equal(4, project:image("assets/eval/b_webp/dot.webp").width)
    assert.matches('image = "b.png"', project:read("assets/eval/b.lua"), 1, true)
    assert.matches("leave the ending off", project:fails("pack", "assets/eval/b.png", "-o", "out/c.ktx"))
  end)

  it("leave an index as it is, also in an atlas that was unpacked", function()
    local project = new_project()
    project:eval(
      [[gmm.output("a", gmm.pack(require("discs")():index_colors({ "#000", "#f00", "#0f0", "#00f", "#fff" })))]]
    )
    project:write(
      "again.lua",
      [[local gmm = require("gmm")
      local formats = { "bc3", "webp", "png" }
      gmm.output("b", gmm.pack(gmm.image.unpack("assets/eval/a.json"), { image_format = formats, webp_quality = 50 }))]]
    )
    project:ok("build", "again.lua", "-o", "out")
    assert.equal("b.index.png", project:json("out/b.bc3.json").meta.layers.index)
    assert.is_true(project:image("out/b.index.png").bytes == project:image("out/b.index.webp").bytes)
  end)

  it("that are lossy are refused for a distance field", function()
    local project = Project.new({ ["a.ttf"] = fonts.ttf(fonts.sample()) })
    local said = project:eval([[
      local said = {}
      for i, case in ipairs({
        { "sdf", { image_format = { "png", "astc" } } },
        { "msdf", { image_format = "webp", webp_quality = 90 } },
        { "sdf", { colors = 16 } },
        { "sdf", { image_format = "webp", webp_quality = 90 } }, -- its distances are in alpha, which stays exact
        { nil, { image_format = "bc3" } },
      }) do
        local font = gmm.font.load("a.ttf", { size = 32, chars = "A", field = case[1] })
        local atlas = gmm.pack({ a = gmm.font.glyphs(), b = font }, case[2])
        local ok, message = pcall(atlas.layout, atlas)
        said[i] = ok and "packed" or tostring(message):match("must stay exact, and (%S+) is lossy")
      end
      return said]])
    assert.same({ "astc", "webp_quality", "colors", "packed", "packed" }, said)
  end)

  it("are refused, with the cause, where an engine cannot read them", function()
    local project = new_project()
    local said = project:eval([[
      local said = {}
      for i, options in ipairs({
        { formats = { "love" }, image_format = "basis" },
        { formats = { "phaser" }, image_format = { "png", "bc3" } },
        { formats = { "phaser" }, image_format = "astc", mipmaps = 1 },
        { formats = { "phaser", "json" }, image_format = "astc" },
        { formats = { "godot", "json" }, image_format = "astc" },
        { formats = { "godot" }, image_format = "astc", astc_block = 6 },
        { formats = { "json", "tiled" }, image_format = "bc3" },
        { image_format = "astc", astc_block = 7 },
        { image_format = "bc3", colors = 16 },
        { image_format = "bc3", mipmaps = 6, max_size = 128 },
      }) do
        said[i] = tostring(select(2, pcall(gmm.pack, {}, options)))
      end
      return said]])
    for i, wanted in ipairs({
      "the love format cannot have basis pages; what loads it reads png, astc or bc3",
      "the phaser format cannot have bc3 pages",
      "pack with power_of_two",
      "only one takes to be premultiplied",
      "only one needs marked as sRGB",
      "Godot reads ASTC only in blocks of 4 or 8 pixels, not 6",
      "the tiled format cannot have bc3 pages",
      "ASTC has no blocks of 7 pixels",
      "bc3 holds no palette",
      "each sprite takes 256x256 pixels",
    }) do
      assert.matches(wanted, said[i], 1, true)
    end
  end)

  it("say when basisu is missing, fails or writes something else", function()
    local project = new_project()
    project:eval([[gmm.output("dot.png", gmm.image.new(4, 4, "#f00"))]])
    local function said()
      local result = project:sh('PATH="$PWD/bin" "$gmm" pack assets/eval/dot.png -o out/a --image-format basis')
      assert.equal(1, result.status)
      return result.stderr
    end
    assert.matches("basisu is missing", said())
    for script, wanted in pairs({
      ["echo no luck >&2; exit 3"] = "no luck",
      ["echo 0 >blocks.ktx2"] = "did not write UASTC",
    }) do
      project:write("bin/basisu", "#!/bin/sh\n" .. script)
      project:sh("chmod +x bin/basisu")
      assert.matches(wanted, said())
    end
  end)
end)
