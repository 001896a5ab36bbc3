local Project = require("support.project")
local atlas = require("support.atlas")

local function count(holder)
  local total = 0
  for _ in pairs(holder) do
    total = total + 1
  end
  return total
end

describe("gmm.pack", function()
  it("gives back every sprite under seeded mixes of the options", function()
    local project = atlas.project()
    local rounds = project:eval([[
      local set = require("sources")(require("sprites")())
      local function coin() return math.random() < 0.5 end
      for i = 1, 12 do
        gmm.output("a" .. i, gmm.pack(set, {
          max_size = ({ 2048, 64, { 128, 64 } })[i % 3 + 1], method = ({ "best", "shelf", "maxrects" })[i // 3 % 3 + 1],
          rotate = i % 2 == 0, trim = i % 4 ~= 1, dedupe = coin(), bleed = coin(), power_of_two = coin(),
          padding = math.random(0, 5), extrude = coin() and math.random(0, 3) or nil, effort = math.random(2),
          image_format = i == 12 and "webp" or "png",
        }))
      end
      return 12]])
    local sources, turned = atlas.sources(project), 0
    for i = 1, rounds do
      local sprites, manifests = atlas.read(project, "assets/eval/a" .. i)
      assert.same(sources, sprites)
      for _, frame in pairs(manifests[1].frames) do
        turned = turned + (frame.rotated and 1 or 0)
      end
    end
    assert.is_true(turned > 0)
  end)

  it("shows no seams: round each frame is what a lone, clamped texture would give", function()
    local project = atlas.project()
    project:eval([[
      local set = require("sprites")():filter(function(name) return not name:find("twin") end)
      gmm.output("a", gmm.pack(require("sources")(set), { rotate = true }))]])
    local sources, page = atlas.sources(project), project:image("assets/eval/a.png")
    for name, frame in pairs(project:json("assets/eval/a.json").frames) do
      local rect, part, source = frame.frame, frame.spriteSourceSize, sources[name]
      local function stored(u, v)
        return page.at(rect.x + (frame.rotated and rect.h - 1 - v or u), rect.y + (frame.rotated and u or v))
      end
      for v = -1, rect.h do
        for u = -1, rect.w do
          local x = math.min(math.max(part.x + u, 0), source.width - 1)
          local y = math.min(math.max(part.y + v, 0), source.height - 1)
          local start, pixel = (y * source.width + x) * 4, stored(u, v)
          assert(atlas.visible(string.char(table.unpack(pixel))) == source.bytes:sub(start + 1, start + 4), name)
          local beside, bled = false, false
          for n = 0, pixel[4] == 0 and 8 or -1 do
            local i, j = u + n % 3 - 1, v + n // 3 - 1
            local other = i >= -1 and j >= -1 and i <= rect.w and j <= rect.h and stored(i, j)
            if other and other[4] > 0 then
              beside, bled = true, bled or table.concat(other, ",", 1, 3) == table.concat(pixel, ",", 1, 3)
            end
          end
          assert(beside == bled, name .. " has a dark fringe")
        end
      end
    end
  end)

  it("stores identical frames once, and orders numbered ones naturally", function()
    local project = atlas.project()
    project:eval([[gmm.output("a", gmm.pack(require("sprites")(), { fps = 12, built = "today" }))]])
    local manifest = project:json("assets/eval/a.json")
    assert.same(manifest.frames["金币"].frame, manifest.frames.twin.frame)
    assert.same(manifest.frames["金币"].frame, manifest.frames["shifted twin"].frame)
    assert.equal(
      "run_1 run_2 run_3 run_4 run_5 run_6 run_7 run_8 run_9 run_10 run_11",
      table.concat(manifest.animations.run, " ")
    )
    assert.same({ run = { fps = 12, loop = true } }, manifest.playback)
    assert.equal("today", manifest.meta.built)
  end)

  it("keeps each animation on a page, even when all of them share a frame", function()
    local project = Project.new()
    project:eval([[
      local set = gmm.sprites.new()
      for i = 1, 8 do
        for j = 1, 5 do
          set:add(("%s_%d"):format(("x"):rep(i), j), gmm.image.new(18, 18, j == 1 and "#fff" or { i, j, 0 }))
        end
      end
      gmm.output("a", gmm.pack(set, { max_size = 64 }))]])
    local found = 0
    for _, manifest in ipairs(select(2, atlas.read(project, "assets/eval/a"))) do
      for _, frames in pairs(manifest.animations) do
        for _, name in ipairs(frames) do
          found = found + (manifest.frames[name] and 1 or 0)
        end
      end
    end
    assert.equal(40, found)
  end)

  it("puts normal maps on the same layout, and premultiplies only colour", function()
    local project = Project.new()
    project:eval([[
      local sprites = {
        gem = gmm.image.new(4, 4, "#ff804080"):crop(-2, -1, 8, 8), gem_n = gmm.image.new(8, 8, "#2040ff80"),
        plain = gmm.image.new(3, 3, "#fff"),
      }
      gmm.output("a", gmm.pack(sprites, { normals = "_n", premultiply = true }))]])
    local manifest = project:json("assets/eval/a.json")
    local gem, plain = manifest.frames.gem.frame, manifest.frames.plain.frame
    assert.same({ color = "a.png", normal = "a.normal.png" }, manifest.meta.layers)
    assert.same({ 2, 4, true }, { count(manifest.frames), gem.w, manifest.meta.premultipliedAlpha })
    assert.same({ 128, 64, 32, 128 }, project:image("assets/eval/a.png").at(gem.x, gem.y))
    local normals = project:image("assets/eval/a.normal.png")
    assert.same(
      { { 32, 64, 255, 128 }, { 128, 128, 255, 255 } },
      { normals.at(gem.x, gem.y), normals.at(plain.x, plain.y) }
    )
  end)

  it("carries pivots, shared boxes, borders and stamps, at each scale", function()
    local project = Project.new()
    project:eval([[
      local set = gmm.sprites.new()
      local stamp = gmm.image.new(3, 2, "#0f0")
      set:add("left", gmm.image.new(8, 4, "#f00"):with_pivot(8, 4), { box = "hero", stamp = stamp })
      set:add("right", gmm.image.new(8, 12, "#00f"):with_pivot(0, 12), { box = "hero", role = "actor" })
      set:add("panel", gmm.image.new(8, 8, "#fff"):crop(-2, -2, 12, 12))
      local borders = { ["pan*"] = { 2, 4, 2, 2 } }
      gmm.output("a", gmm.pack(set, { scales = { 1, 0.5 }, pivot = { 0.25, 1 }, borders = borders }))]])
    local full, half = project:json("assets/eval/a.json"), project:json("assets/eval/a@0.5x.json")
    for _, frame in ipairs({ full.frames.left, full.frames.right }) do
      assert.same(
        { { w = 16, h = 12 }, { x = 0.5, y = 1 }, { x = 8, y = 12 } },
        { frame.sourceSize, frame.anchor, frame.pivotPixels }
      )
    end
    assert.same({ x = 0, y = 8, w = 8, h = 4 }, full.frames.left.spriteSourceSize)
    assert.equal("actor", full.frames.right.role)
    local stamp = full.frames.left.stamp.frame
    assert.same(
      { 0, 255, 0, 255 },
      project:image("assets/eval/" .. full.meta.stamps[1].image).at(stamp.x + 2, stamp.y + 1)
    )
    local panel = full.frames.panel
    assert.same(
      { false, { x = 0.25, y = 1 }, { x = 2, y = 4, w = 8, h = 6 } },
      { panel.trimmed, panel.anchor, panel.scale9Borders }
    )
    assert.same(
      { "0.5", "a@0.5x.png", { w = 8, h = 6 } },
      { half.meta.scale, half.meta.image, half.frames.left.sourceSize }
    )
    assert.same({ left = 1, top = 2, right = 1, bottom = 1 }, half.frames.panel.borders)
  end)

  it("reduces a page to a palette on request", function()
    local project = atlas.project()
    project:eval([[gmm.output("a", gmm.pack(require("sprites")(), { colors = 16, dither = true }))]])
    assert.is_true(tonumber(project:sh("identify -format %k assets/eval/a.png").stdout) <= 16)
  end)

  it("is pinned by sprite", function()
    local code = [[local gmm = require("gmm")
      gmm.output("a", gmm.pack({ coin = gmm.image.new(3, 3, "%s"), gem = gmm.image.new(2, 2, "#0f0") }))]]
    local project = Project.new({ ["pipelines/a.lua"] = code:format("#f00") })
    project:ok("verify", "pipelines/a.lua", "--update")
    project:write("pipelines/a.lua", code:format("#00f"))
    local result = project:gmm("verify", "pipelines/a.lua")
    local said = result.stdout .. result.stderr
    assert.same({ 1, true, false }, { result.status, said:find("a:coin") ~= nil, said:find("a:gem") ~= nil })
  end)

  it("makes nothing until its files are wanted", function()
    local project = Project.new({
      ["pipelines/a.lua"] = [[local gmm = require("gmm")
        gmm.output("atlas", gmm.pack(gmm.sprites.new():add("x", function() error("too eager") end)))
        gmm.output("note.txt", "")]],
    })
    assert.equal(1, #project:ok("build", "pipelines/a.lua", "--only", "note.txt").outputs)
  end)

  it("fits a sprite as large as the page, and refuses a larger one at its line", function()
    local project = Project.new()
    local code = [[local set = gmm.sprites.new()
      set:add("sky", gmm.image.new(64, %d, "#fff"))
      return gmm.pack(set, { max_size = 64 }):layout().pages[1].width]]
    assert.equal(64, project:eval(code:format(64)))
    assert.matches(
      'eval.lua:2: the sprite "sky" is 64x65, larger than a page',
      project:eval_error(code:format(65)),
      1,
      true
    )
  end)

  it("refuses options that it cannot honour", function()
    local project = Project.new()
    for options, message in pairs({
      ["{ paddng = 1 }"] = 'did you mean "padding"',
      ['{ formats = { "godt" } }'] = 'did you mean "godot"',
      ['{ formats = { "phaser" }, rotate = true }'] = "phaser format cannot draw rotated",
      ['{ formats = { "json", "spine" }, rotate = true }'] = "opposite ways",
      ['{ formats = { "libgdx", "spine" } }'] = 'both write "a.atlas"',
      ['{ layers = { "height" } }'] = 'unknown layer "height"',
      ["{ borders = { x = { 2, 0, 2, 0 } } }"] = "too small for borders",
    }) do
      local code = ('gmm.output("a", gmm.pack({ x = gmm.image.new(3, 3) }, %s))'):format(options)
      assert.matches(message, project:eval_error(code), 1, true)
    end
  end)
end)

describe("gmm pack", function()
  local project

  before_each(function()
    project = Project.new()
    project:sh([[mkdir -p art/ui && for c in red green blue; do convert -size 30x30 xc:$c art/$c.png; done
      convert -size 5x5 xc:white 'art/ui/按钮 one.PNG'; echo x | tee art/Thumbs.db art/._red.png art/.DS_Store]])
  end)

  it("passes over stray files and its own atlas, and removes pages it no longer needs", function()
    assert.equal(4, #project:ok("pack", "art", "-o", "art/game", "--max-size", "32").pages)
    assert.equal(4, project:ok("pack", "art", "-o", "art/game").sprites)
    local sprites = atlas.read(project, "art/game")
    assert.equal(("\255"):rep(100), sprites["ui/按钮 one"].bytes)
    assert.equal(4, count(sprites))
    assert.is_nil(project:read("art/game-1.png") or project:read("art/game-1.json"))
  end)

  it("redraws only the page of a repainted sprite", function()
    local words = { "pack", "art", "-o", "out/game", "--max-size", "32" }
    project:ok(table.unpack(words))
    project:sh("convert -size 30x30 xc:yellow art/red.png")
    local _, said = project:ok("pack", "--explain", table.unpack(words, 2))
    assert.equal(1, select(2, said:gsub("\npage ", "")), said)
    assert.matches("wrote 1 of 8", said)
  end)

  it("names a damaged image and writes nothing", function()
    project:write("art/cut.png", project:read("art/red.png"):sub(1, 60))
    assert.matches("art/cut.png", project:fails("pack", "art", "-o", "out/game"), 1, true)
    assert.same({}, project:snapshot("out"))
  end)

  it("names both files that would share a name", function()
    project:write("more/red.png", project:read("art/blue.png"))
    assert.matches("art/red.png and more/red.png", project:fails("pack", "art", "more", "-o", "out/game"), 1, true)
    project:ok("pack", "art", "more/", "-o", "out/game.json", "--folder-names")
    local frames = project:json("out/game.json").frames
    assert.same(frames["art/blue"], frames["more/red"])
  end)

  it("runs the user's own exporter", function()
    project:write(
      "count.lua",
      [[return { name = "count", files = function(layout, base)
      return { [base .. ".txt"] = #layout.frames .. " on " .. layout:page_file(base, 1) }
    end }]]
    )
    project:ok("pack", "art", "-o", "out/game", "--format", "count.lua")
    assert.equal("4 on game.png", project:read("out/game.txt"))
  end)

  it("treats bad options as wrong usage", function()
    for _, words in ipairs({ { "-o", "out/" }, { "-o", "a", "--format", "jsn" }, { "-o", "a", "--pivot", "1" } }) do
      assert.equal(2, project:gmm("pack", "art", table.unpack(words)).status)
    end
  end)
end)
