-- Optimized and lossy pictures, as ImageMagick decodes them; the report; and budgets.

local Project = require("support.project")
local atlas = require("support.atlas")

local OUT = "assets/eval/"

local function size_of(project, name)
  return #project:read(name)
end

local function same_pixels(project, first, second)
  return project:image(first).bytes == project:image(second).bytes
end

describe("optimize", function()
  local PICTURES = [[
    local gmm = require("gmm")
    local glow = gmm.image.new(90, 70, function(x, y)
      return x * 2, y * 3, (x * y) % 7, x < 20 and 0 or 255 - y
    end)
    gmm.output("glow.png", glow)
    gmm.output("glow.webp", glow)
    gmm.output("grey.png", gmm.image.new(60, 60, function(x, y) return x * 4, x * 4, x * 4, 255 - y end))
    gmm.output("always.png", glow:png({ optimize = true }))
    gmm.output("never.png", glow:png({ optimize = false }))
    local set = require("sprites")()
    gmm.output("atlas", gmm.pack(set))
    gmm.output("quick", gmm.pack(set, { optimize = false }))
  ]]

  it("makes a whole build's pictures smaller with the same pixels, but for those that say no", function()
    local project = atlas.project()
    project:write("p.lua", PICTURES)
    project:ok("build", "p.lua", "-o", "plain")
    project:ok("build", "p.lua", "-o", "small", "--optimize")
    for _, name in ipairs({ "glow.png", "grey.png", "glow.webp" }) do
      assert.is_true(same_pixels(project, "plain/" .. name, "small/" .. name), name)
    end
    for _, name in ipairs({ "glow.png", "grey.png", "atlas.png" }) do
      assert.is_true(size_of(project, "small/" .. name) < size_of(project, "plain/" .. name), name)
    end
    assert.equal(project:read("small/glow.png"), project:read("plain/always.png"))
    assert.equal(project:read("plain/glow.png"), project:read("small/never.png"))
    assert.equal(project:read("plain/quick.png"), project:read("small/quick.png"))

    assert.equal(0, project:ok("build", "p.lua", "-o", "small", "--optimize").steps.run)
    assert.equal(0, project:sh('GMM_SIMD=off "$gmm" build p.lua -o again --optimize -j 1 --no-cache').status)
    for _, name in ipairs({ "glow.png", "grey.png", "atlas.png", "atlas.json" }) do
      assert.equal(project:read("small/" .. name), project:read("again/" .. name))
    end
    project:ok("build", "p.lua", "-o", "small")
    assert.equal(project:read("plain/atlas.png"), project:read("small/atlas.png"))
  end)

  it("gives a tighter atlas, with every sprite and all of the bleed", function()
    local project = atlas.project()
    project:eval([[
      local set = require("sources")(require("sprites")())
      local tight = gmm.pack(set, { optimize = true, rotate = true })
      gmm.output("tight", tight)
      gmm.output("drawn.bin", tight:layout().pages[1].images.color:pixels())
      gmm.output("usual", gmm.pack(set, { rotate = true }))
    ]])
    assert.same(atlas.sources(project), (atlas.read(project, OUT .. "tight")))
    local tight, usual = project:image(OUT .. "tight.png"), project:image(OUT .. "usual.png")
    assert.is_true(tight.width * tight.height < usual.width * usual.height)
    assert.equal(project:read(OUT .. "drawn.bin"), tight.bytes)
  end)
end)

describe("an optimized layout", function()
  it("does not part frames that compress well side by side, to save a little room", function()
    local measured = Project.new():eval([[
      local parts = {}
      for unit = 1, 9 do
        local body = gmm.image.new(30, 12 + 3 * unit, function()
          return math.random(0, 255), math.random(0, 255), math.random(0, 255), 255
        end)
        for frame = 1, 7 do
          parts[("unit%d_%d"):format(unit, frame)] = body:crop(0, 0, 30 - frame, body.height)
        end
      end
      local function measure(options)
        local page = gmm.pack(parts, options):layout().pages[1]
        return { area = page.width * page.height, bytes = page.images.color:png({ optimize = true }).size }
      end
      return { measure({}), measure({ optimize = true }) }
    ]])
    local usual, optimized = table.unpack(measured)
    assert.is_true(optimized.area <= usual.area and optimized.bytes <= usual.bytes)
  end)
end)

describe("lossy WebP pages", function()
  it("keep alpha, and every layer that is not colour, exact", function()
    local project = atlas.project()
    project:eval([[
      local function build(m) m:sphere({ at = { 0.5, 0.5, 0.5 }, radius = 0.4, material = "stone" }) end
      local ball = gmm.iso.bake(gmm.iso.model({ build = build }))
      local parts = { require("sprites")(), ball = ball }
      gmm.output("a", gmm.pack(parts, { image_format = { "png", "webp" }, webp_quality = 60 }))
    ]])
    local function alpha(image)
      return (image.bytes:gsub("...(.)", "%1"))
    end
    local exact, lossy = project:image(OUT .. "a.png"), project:image(OUT .. "a.webp")
    assert.equal(alpha(exact), alpha(lossy))
    assert.is_true(size_of(project, OUT .. "a.webp") < size_of(project, OUT .. "a.png") / 2)
    for _, layer in ipairs({ "height", "normal", "stamp" }) do
      assert.is_true(same_pixels(project, OUT .. "a." .. layer .. ".png", OUT .. "a." .. layer .. ".webp"), layer)
    end
  end)

  it("keep a neighbour's colour, and the black of clear pixels, out of a sprite's edge", function()
    local project = Project.new()
    project:eval([[
      local colors, parts = { "#ff0000", "#00ff00", "#0000ff", "#ffffff", "#000000", "#ffff00" }, {}
      for i = 1, 36 do
        local tile = gmm.image.new(math.random(14, 30), math.random(14, 30), colors[i % 6 + 1])
        parts["tile" .. i] = i % 5 == 0 and tile:crop(-5, -5, 40, 40) or tile
      end
      gmm.output("a", gmm.pack(parts, { image_format = { "png", "webp" }, webp_quality = 80, trim = false }))
    ]])
    local exact, lossy = project:image(OUT .. "a.png"), project:image(OUT .. "a.webp")
    local worst = 0
    for _, entry in pairs(project:json(OUT .. "a.png.json").frames) do
      local rect = entry.frame
      for y = rect.y, rect.y + rect.h - 1 do
        for at = (y * exact.width + rect.x) * 4, (y * exact.width + rect.x + rect.w - 1) * 4, 4 do
          for c = 1, exact.bytes:byte(at + 4) > 0 and 3 or 0 do
            worst = math.max(worst, math.abs(exact.bytes:byte(at + c) - lossy.bytes:byte(at + c)))
          end
        end
      end
    end
    assert.is_true(worst <= 20, worst) -- with two pixels between them, it is over 60
  end)

  it("are refused where they cannot be right", function()
    local project = Project.new()
    for options, message in pairs({
      [""] = "webp_quality needs webp pages",
      ['image_format = "webp", premultiply = true'] = "cannot be premultiplied",
      ['image_format = "webp", formats = { "grid" }'] = "the grid format writes no atlas pages",
    }) do
      local code = ("gmm.pack({ a = gmm.image.new(4, 4) }, { webp_quality = 80, %s })"):format(options)
      assert.matches(message, project:eval_error(code), 1, true)
    end
  end)
end)

describe("costs", function()
  local GAME = [[
    local gmm = require("gmm")
    local function tile(side) return { tile = gmm.image.new(side, side, "#806040") } end
    gmm.output("ui", gmm.pack(tile(30)))
    gmm.output("levels/cave/tiles", gmm.pack(tile(62), { image_format = "bc3", mipmaps = 1 }))
    gmm.output("levels/sky.png", gmm.image.new(100, 50, "#4080ff"))
    gmm.output("levels/copy.webp", gmm.image.new(10, 20, "#4080ff"):webp({ quality = 50 }))
    gmm.output("notes.txt", ("x"):rep(1000))
  ]]

  local function by_name(list)
    local named = {}
    for _, cost in ipairs(list) do
      named[cost.name] = cost
    end
    return named
  end

  it("are reported by atlas and folder, also by a build with nothing to do", function()
    local project = Project.new({ ["game.lua"] = GAME })
    local result = project:ok("build", "game.lua", "--report")
    local costs, bytes = result.costs, 0
    local files, atlases, folders = by_name(costs.files), by_name(costs.atlases), by_name(costs.folders)
    for _, file in ipairs(result.outputs) do
      assert.equal(size_of(project, file), files[file:gsub("^assets/game/", "")].bytes)
      bytes = bytes + size_of(project, file)
    end
    local blocks = size_of(project, "assets/game/levels/cave/tiles.dds") - 128
    local levels = blocks + (100 * 50 + 10 * 20) * 4
    assert.same({ name = "total", files = 7, bytes = bytes, gpu = 32 * 32 * 4 + levels }, costs.total)
    assert.same(
      { name = "ui", files = 2, bytes = files["ui.png"].bytes + files["ui.json"].bytes, gpu = 4096 },
      atlases.ui
    )
    assert.same(
      { 2, blocks, blocks },
      { #costs.atlases, atlases["levels/cave/tiles"].gpu, folders["levels/cave/"].gpu }
    )
    assert.same({ 4, levels }, { folders["levels/"].files, folders["levels/"].gpu })

    local again = project:ok("build", "game.lua", "--report")
    assert.same({ 0, costs }, { again.steps.run, again.costs })
    assert.matches("\n +2 +%d+ B +4.10 kB  ui\n", project:gmm("build", "game.lua", "--report").stdout)
    assert.is_nil(project:ok("build", "game.lua").costs)
  end)

  it("fail a build that is over a budget, each time, and write nothing", function()
    local project =
      Project.new({ ["game.lua"] = GAME .. 'gmm.budget({ of = "levels", gpu = "20 kB", bytes = "1 MiB" })' })
    for _ = 1, 2 do
      assert.matches(
        'game.lua:8: "levels" takes 26.3 kB of GPU memory, which is 6.29 kB over its budget of 20.0 kB; '
          .. "the largest: levels/sky.png (20.0 kB), levels/cave/tiles (5.49 kB), levels/copy.webp (800 B)\n",
        project:fails("build", "game.lua"),
        1,
        true
      )
    end
    assert.not_equal(0, project:sh("test -e assets/game/notes.txt").status)
    local failure = require("dkjson").decode(project:gmm("build", "game.lua", "--json").stdout)
    assert.same({ 20000, 26288 }, { failure.costs.budgets[2].limit, failure.costs.budgets[2].used })
    project:ok("build", "game.lua", "--only", "ui*")

    project:write("game.lua", GAME)
    local budgets =
      project:ok("build", "game.lua", "--report", "--budget", "**/*.txt=1kB", "--gpu-budget", "ui=4KiB").costs.budgets
    assert.same({ of = "**/*.txt", kind = "bytes", limit = 1000, used = 1000 }, budgets[1])
    assert.same({ of = "ui", kind = "gpu", limit = 4096, used = 4096 }, budgets[2])
    local over = project:fails("build", "game.lua", "--budget", "notes.txt=999", "--budget", "2.5 kB")
    assert.matches('"notes.txt" takes 1.00 kB of files, which is 1 B over.*\nthe build takes', over)
  end)

  it("refuse a budget that means nothing", function()
    local project = Project.new({ ["game.lua"] = GAME })
    assert.matches(
      '"level" matches no atlas, folder or file',
      project:fails("build", "game.lua", "--budget", "level=1MB")
    )
    for _, size in ipairs({ "8 Mbit", "-1", "1.2.3MB", "ui=", "1e400" }) do
      local result = project:gmm("build", "game.lua", "--budget=" .. size)
      assert.same(
        { 2, true },
        { result.status, result.stderr:find('--budget takes a size such as "8 MB"', 1, true) ~= nil }
      )
    end
    assert.matches("eval.lua:1: a budget needs bytes or gpu", project:eval_error("gmm.budget({})"), 1, true)
    assert.matches('gpu takes a size such as "8 MB"', project:eval_error("gmm.budget({ gpu = {} })"), 1, true)
  end)

  it("warn of a picture whose GPU memory is unknown", function()
    local project = Project.new({ ["game.lua"] = 'require("gmm").output("a.png", "no picture")' })
    local result = project:ok("build", "game.lua", "--report")
    assert.same({ name = "total", files = 1, bytes = 10, gpu = 0 }, result.costs.total)
    assert.matches('"a.png" is no picture that gmm can read', result.warnings[1], 1, true)
  end)
end)
