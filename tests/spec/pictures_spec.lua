-- tests/browser/pictures.test.mjs holds the same samples to Chromium.

local Project = require("support.project")
local ase = require("support.aseprite")
local pictures = require("support.pictures")

local chunk, icc, png = pictures.chunk, pictures.profiles, pictures.png
local RUST, RUST_FROM_P3 = { 200, 60, 40, 255 }, { 217, 42, 23, 255 }
local PIXEL = string.char(table.unpack(RUST))
local P3 = png({ PIXEL, width = 1, tags = pictures.iccp(icc.p3) })

describe("pictures", function()
  local project = Project.new({
    ["pipelines/in.lua"] = [[
    for name, bytes in pairs(require("support.picture_samples")) do require("gmm").output(name, bytes) end]],
  })
  setup(function()
    project:sh(("cp -r %s/tests/support ."):format(Project.quote(Project.checkout)))
    project:ok("build", "pipelines/in.lua", "-o", "in")
  end)

  it("come in as sRGB, or as stored if they are data", function()
    local cel = { ase.profile(icc.p3), ase.layer("a"), ase.cel(0, { PIXEL }) }
    project:write("p3.aseprite", ase.file({ width = 1, cel }))
    cel[1] = ase.profile(nil, 1)
    project:write("linear.aseprite", ase.file({ width = 1, cel }))
    project:write("ink.jpg", pictures.jpeg({ { 255, 60, 40, 200 }, adobe = 0, icc = icc.ink }))
    -- As 8 bits, this grey would be 0.
    project:write("deep.png", png({ "\0\100\128\128", width = 1, depth = 16, kind = 4, tags = pictures.gamma(100000) }))
    local seen = project:eval([[local seen = {}
      for _, file in ipairs(gmm.glob("{in/p3.*,in/codes.png,*.aseprite,deep.png,ink.jpg}")) do
        seen[file] = { { gmm.image.load(file):pixel(0, 0) }, { gmm.image.load(file, { data = true }):pixel(0, 0) } }
      end
      return seen]])
    for _, file in ipairs({ "in/p3.png", "in/p3.jpg", "in/p3.webp", "in/p3.bmp", "in/codes.png", "p3.aseprite" }) do
      assert.same({ RUST_FROM_P3, RUST }, seen[file], file)
    end
    assert.same({ { 229, 133, 110, 255 }, RUST }, seen["linear.aseprite"])
    assert.same({ { 5, 5, 5, 128 }, { 0, 0, 0, 128 } }, seen["deep.png"])
    assert.same({ { 205, 149, 126, 255 }, { 200, 47, 31, 255 } }, seen["ink.jpg"]) -- L*a*b* 66.9, 19.1, 21.1
  end)

  it("keep their exact values if they say sRGB, or nothing of use", function()
    local usual = pictures.gamma(45455, 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000)
    project:write("in/kept_usual.png", png({ "\8\8\8\255", width = 1, tags = usual }))
    local kept = project:eval([[local kept = {}
      for _, file in ipairs(gmm.glob("in/kept_*")) do
        table.insert(kept, gmm.image.load(file):hash() == gmm.image.load(file, { data = true }):hash() or file)
      end
      return kept]])
    assert.same({ true, true, true, true, true, true, true }, kept)
  end)

  it("keep their values where they serve as data, through flips and slices", function()
    project:write("lit/hero.png", P3)
    project:write("lit/hero_n.png", P3)
    project:write("mask.png", png({ "\64\64\64\255", width = 1, tags = pictures.gamma(100000) }))
    project:write(
      "lit.json",
      '{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, '
        .. '"meta": {"image": "lit/hero.png", "normalMap": "lit/hero_n.png"}}'
    )
    local seen = project:eval([[
      local packed = gmm.pack(gmm.images("lit"):flip():crop(0, 0, 1, 1), { normals = "_n" }):layout().by_name.hero.image
      local unpacked = gmm.image.unpack("lit.json"):get("a")
      local shot = gmm.image.new(32, 32, "#00ff00"):blit(gmm.image.new(12, 12, "#c03020"), 10, 10)
      local function keyed(mask) return gmm.key(shot, { drop = mask:resize({ scale = 32 }) }):hash() end
      local function channel(given) return { library("ops.glsl.link").input(given, {}).images[1]:pixel(0, 0) } end
      return {
        { packed:pixel(0, 0) }, { packed:pixel(0, 0, "normal") },
        { unpacked:pixel(0, 0) }, { unpacked:pixel(0, 0, "normal") },
        channel({ "lit/hero.png", srgb = true }), channel("lit/hero.png"),
        keyed(gmm.image.load("mask.png")) == keyed(gmm.image.new(1, 1, "#404040")),
        keyed(gmm.image.load("mask.png")) == keyed(gmm.image.new(1, 1, "#898989")),
      }]])
    assert.same({ RUST_FROM_P3, RUST, RUST_FROM_P3, RUST, RUST_FROM_P3, RUST, true, false }, seen)
    project:ok("pack", "lit", "--data", "--format", "frames", "-o", "out/data")
    assert.same(RUST, project:image("out/data/hero.png").at(0, 0))
  end)

  it("follow a WebP's EXIF and an animated one's profile, which Chromium does not", function()
    project:eval([[local pictures = require("support.pictures")
      local frame = { library("native.step").bytes(gmm.image.load("in/turned_1.png"):webp()) }
      frame.width, frame.height, frame.milliseconds = 2, 2, 50
      gmm.output("turned.webp", pictures.webp({ frame, width = 2, height = 2, exif = pictures.exif(6) }))
      gmm.output("p3.webp", pictures.webp({ frame, frame, width = 2, height = 2, icc = pictures.profiles.p3 }))]])
    project:sh("cp assets/eval/*.webp .")
    local seen = project:eval([[return {
      gmm.image.load("turned.webp"):hash() == gmm.image.load("in/turned_6.png"):hash(),
      { gmm.images("p3.webp"):get("p3/1"):pixel(0, 0) } }]])
    assert.same({ true, RUST_FROM_P3 }, seen)
  end)

  it("give every frame with its time, and the first alone to load", function()
    local frames = {}
    for i, delay in ipairs({ { 1, 60 }, { 1, 60 }, { 1, 60 }, { 0, 1 } }) do
      frames[i] = { PIXEL, width = 1, delay = delay }
    end
    project:write("fast/a.apng", png(frames[1], frames))
    local seen = project:eval([[local hidden = gmm.images("in/film_hidden.png").animations.film_hidden
      return { gmm.images("fast").animations.a.durations, hidden.frames, hidden.loop,
        gmm.images("in/film_every.webp").animations.film_every.loop,
        { gmm.image.load("in/film_hidden.png"):pixel(1, 0) } }]])
    assert.same({ { 17, 16, 17, 100 }, { "film_hidden/0", "film_hidden/1" }, false, true, { 60, 170, 80, 255 } }, seen)
  end)

  it("are clips if they are animated, as GIFs are", function()
    local frames = { { PIXEL, width = 1, delay = { 1, 10 } }, { PIXEL, width = 1, delay = { 9, 10 } } }
    project:write("held.png", png(frames[1], frames))
    local seen = project:eval('local clip = gmm.video("held.png") return { clip.name, clip.durations }')
    assert.same({ "held.png", { 100, 900 } }, seen)
    local _, said = project:ok("key", "held.png", "--color", "#00ff00", "-o", "keyed/")
    assert.matches("held.png: its frames last for different times", said)
    project:ok("key", "held.png", "--color", "#00ff00", "--frames", "1", "-o", "first.png")
  end)

  it("play an Aseprite file's frames at their times, and leave one tagged frame a still", function()
    local cel = ase.cel(0, { PIXEL })
    local first = { ase.layer("l"), ase.tags({ { "idle", 0, 0 }, { "run", 1, 1 } }), cel, duration = 500 }
    project:write("tags.ase", ase.file({ width = 1, first, { cel, duration = 50 } }))
    assert.same({ 500, 50 }, project:eval('return gmm.video("tags.ase").durations'))
    local pose = { PIXEL:rep(64), width = 8, height = 8, y = 2 }
    local poses = { ase.layer("a"), ase.layer("b"), ase.tags({ { "walk", 0, 0 } }) }
    for layer = 0, 1 do
      pose.x = 2 + 16 * layer
      table.insert(poses, ase.cel(layer, pose))
    end
    project:write("poses.ase", ase.file({ width = 28, height = 12, poses }))
    assert.matches("poses: 2 poses", project:gmm("sheet", "poses.ase", "-o", "sheets/poses").stdout)
  end)

  it("are refused with the cause if they cannot be shown", function()
    local film, first = project:read("in/film_every.png"), { PIXEL, width = 1 }
    local start, stop = film:find("....fcTL", 100)
    local faults = {
      ["the file is cut short"] = film:sub(1, -30),
      ["its frames are out of order"] = film:sub(1, start - 1) .. film:sub(stop + 31),
      ["some of its frames are missing"] = png({ PIXEL, width = 1, tags = chunk("acTL", "\0\0\0\2\0\0\0\0") }),
      ["a frame is not valid"] = png(first, { first, { PIXEL, width = 1, x = 1 } }),
      ["WebP: the file is cut short"] = project:read("in/film_every.webp"):sub(1, -9),
      ["this is an HDR picture"] = png({ PIXEL, width = 1, tags = chunk("cICP", "\9\16\0\1") }),
    }
    for cause, bytes in pairs(faults) do
      project:write("bad/" .. cause .. ".png", bytes)
    end
    local said = project:eval([[local said = {}
      for _, file in ipairs(gmm.glob("bad/*")) do
        said[file:sub(5, -5)] = select(2, pcall(function() return gmm.images(file):pad(1):start() end))
      end
      return said]])
    for cause in pairs(faults) do
      assert.matches(cause, said[cause]:match("%.png: (.*)"), 1, true)
    end
  end)

  it("are named when they are left out, in every build", function()
    for _, name in ipairs({ "a.png", "hero.TIF", "ui/logo.xcf", "notes.txt" }) do
      project:write("art/" .. name, P3)
    end
    project:ok("pack", "art", "-o", "out/art")
    project:sh("ln -s gone art/b.png; ln -s gone art/more")
    for _ = 1, 2 do
      local _, said = project:ok("pack", "art", "-o", "out/art")
      assert.matches("art/hero.TIF, art/ui/logo.xcf are left out", said, 1, true)
      assert.matches("art/b.png is a link that leads nowhere.*art/more is a link", said)
      assert.not_matches("notes", said)
    end
    local said = project:eval_error('assert(#gmm.glob("art/*.png") == 1) gmm.images("art/*.{png,tif}")')
    assert.matches("art/b.png is a link.*art/hero.TIF cannot be read as a picture", said)
    assert.not_matches("art/more", said)
  end)
end)
