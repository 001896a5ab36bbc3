-- Each effect's defining property, chains, parameters and `gmm fx`.
local Project = require("support.project")

local PIPELINE = [[
local gmm = require("gmm")
local fx, new = gmm.fx, gmm.image.new
local function out(name, image) gmm.output(name .. ".png", image) end
local gray = new(96, 96, "#808080")
local bar = new(96, 96, "#000"):blit(new(8, 96, "#fff"), 44, 0)
local wash = new(96, 96, function(x, y) return x * 2, y * 2, 255 - x end)
local sprite = new(96, 96, "#00ff0000"):blit(new(16, 16, "#ff00ff"), 40, 40)
out("wash", wash)
for _, name in ipairs(fx.names) do
  out("sprite_" .. name, fx.apply(sprite, name, { time = 0.4 }))
end
local still = { "rain", speed = 100, slant = 0, flash = 0 }
out("rain_0", fx.apply(gray, still))
out("rain_1", fx.apply(gray, still, { time = 0.1 }))
out("fog", fx.apply(new(96, 96, "#000"), "fog"))
out("crt", fx.apply(gray, "crt"))
out("pixelate", fx.apply(wash, "pixelate"))
out("neon", fx.apply(bar, "neon"))
out("heat", fx.apply(bar, "heat"))
out("nightvision", fx.apply(gray, "nightvision"))
out("glitch", fx.apply(bar, { "glitch", rows = 4, shift = 0.2 }))
out("bloom", fx.apply(bar, "bloom"))
out("bloom_dark", fx.apply(bar:tint("#404040"), "bloom"))
out("grayscale", fx.apply(wash, "grayscale"))
out("portal", fx.apply(gray, { "portal", radius = 0.25 }))
out("light", fx.apply(gray, "light"))
for _, name in ipairs({ "rain", "fog", "heat", "glitch", "nightvision" }) do
  for moment, time in pairs({ start = 0, middle = 1, finish = 2 }) do
    out(name .. "_" .. moment, fx.apply(wash, { name, loop = 2 }, { time = time }))
  end
end
out("rain_before_finish", fx.apply(wash, { "rain", loop = 2 }, { time = 1.99999 }))
out("fog_before_finish", fx.apply(wash, { "fog", loop = 2 }, { time = 1.99999 }))
for _, name in ipairs({ "portal", "light", "bloom" }) do
  local spec = { name, center = name ~= "bloom" and { 0.3, 0.6 } or nil }
  local wide = wash:crop(0, 0, 96, 64)
  out(name .. "_c", fx.apply(wide, spec))
  local exported = { code = fx.shader(spec) }
  out(name .. "_gl", gmm.glsl.image(exported, { width = 96, height = 64, channels = { iChannel0 = wide } }))
end
local function red(r, g, b) return r, 0, 0 end
out("red_then_gray", fx.apply(gray, { red, "grayscale" }))
out("gray_then_red", fx.apply(gray, { "grayscale", red }))
out("floats", fx.apply(wash, { { "gain.glsl", gain = 0.001 }, { "gain.glsl", gain = 1000 } }))
out("halved", fx.apply(gray, "gain.glsl"))
]]

local GAIN = "\xef\xbb\xbfuniform float gain; // = 0.5\r\n"
  .. "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0); c.rgb *= gain; }\r\n"

local function mean(image, channel, top, bottom)
  local sum = 0
  for y = top, bottom do
    for x = 0, image.width - 1 do
      sum = sum + image.at(x, y)[channel]
    end
  end
  return sum / image.width / (bottom - top + 1)
end

local function largest_difference(a, b)
  local most = 0
  for i = 1, #a.bytes do
    most = math.max(most, math.abs(a.bytes:byte(i) - b.bytes:byte(i)))
  end
  return most
end

-- The middle of a row's green.
local function centroid(image, y)
  local sum, weight = 0, 0
  for x = 0, image.width - 1 do
    sum, weight = sum + (x + 0.5) * image.at(x, y)[2], weight + image.at(x, y)[2]
  end
  return sum / weight
end

describe("effects", function()
  local project
  local function made(name)
    return project:image("assets/fx/" .. name .. ".png")
  end
  setup(function()
    project = Project.new({ ["pipelines/fx.lua"] = PIPELINE, ["gain.glsl"] = GAIN })
    local _, said = project:ok("build", "pipelines/fx.lua")
    assert.is_nil(said:find("warning"))
  end)

  it("rain dims the scene, and its streaks fall", function()
    local before, after, wet, followed = made("rain_0"), made("rain_1"), 0, 0
    for y = 0, 85 do
      for x = 0, 95 do
        assert.is_true(before.at(x, y)[3] >= 105)
        if before.at(x, y)[3] > 150 then
          wet, followed = wet + 1, followed + (after.at(x, y + 10)[3] > 145 and 1 or 0)
        end
      end
    end
    assert.is_true(wet > 10 and wet < 900 and followed > 0.7 * wet)
    assert.is_true(mean(before, 1, 0, 95) < 115)
  end)

  it("fog is denser below", function()
    local fog = made("fog")
    assert.is_true(mean(fog, 2, 64, 95) > mean(fog, 2, 0, 31))
    assert.is_true(mean(fog, 2, 0, 31) > 10 and mean(fog, 2, 64, 95) < 0.8 * 199)
  end)

  it("crt has black corners, scanlines and a mask", function()
    local crt = made("crt")
    assert.same({ 0, 0, 0, 255 }, crt.at(0, 0))
    assert.is_true(mean(crt, 2, 48, 48) < 0.8 * mean(crt, 2, 49, 49))
    assert.is_true(crt.at(48, 49)[1] > crt.at(48, 49)[2] and crt.at(49, 49)[2] > crt.at(49, 49)[1])
  end)

  it("pixelate makes flat blocks in seven levels, with a grid", function()
    local image = made("pixelate")
    for y = 0, 95, 6 do
      for x = 0, 95, 6 do
        local color = image.at(x, y)
        assert.same(color, image.at(x + 4, y + 4))
        assert.near(math.floor(color[1] / 42.5 + 0.5) * 42.5, color[1], 0.6)
        assert.near(0.8 * color[3], image.at(x + 5, y)[3], 1)
      end
    end
  end)

  it("neon lights edges and darkens the rest", function()
    local neon = made("neon")
    assert.same({ 0, 0, 0, 255 }, neon.at(10, 48))
    assert.is_true(neon.at(43, 48)[3] > 240 and neon.at(41, 48)[3] > 40)
    assert.is_true(neon.at(52, 48)[1] > neon.at(43, 48)[1])
  end)

  it("heat bends a straight bar by up to its shift, and warms it", function()
    local heat, low, high = made("heat"), 96, 0
    for y = 0, 95 do
      low, high = math.min(low, centroid(heat, y)), math.max(high, centroid(heat, y))
    end
    assert.is_true(high - low > 5 and low >= 42.9 and high <= 53.1)
    assert.is_true(mean(heat, 1, 0, 95) > 1.1 * mean(heat, 3, 0, 95))
  end)

  it("nightvision is brighter, green and grainy", function()
    local image, seen = made("nightvision"), {}
    for x = 40, 55 do
      local r, g, b = table.unpack(image.at(x, 48))
      assert.is_true(g > 180 and math.abs(r - 0.18 * g) < 3 and math.abs(b - 0.38 * g) < 4)
      seen[g] = true
    end
    assert.is_not_nil(next(seen, (next(seen))))
    assert.is_true(image.at(0, 0)[2] < 60)
  end)

  it("glitch moves some bands of rows as wholes", function()
    local image, torn = made("glitch"), 0
    for y = 0, 95, 4 do
      assert.equal(centroid(image, y), centroid(image, y + 3))
      torn = torn + (centroid(image, y) ~= 48 and 1 or 0)
    end
    assert.is_true(torn >= 4 and torn <= 17)
  end)

  it("bloom spills only bright light, fading to nothing at its reach", function()
    local bloom = made("bloom")
    for x = 52, 57 do
      assert.is_true(bloom.at(x, 48)[1] > bloom.at(x + 1, 48)[1])
      assert.near(bloom.at(x, 48)[1], bloom.at(95 - x, 48)[1], 1)
    end
    assert.equal(0, bloom.at(62, 48)[1])
    assert.equal(0, made("bloom_dark").at(52, 48)[1])
  end)

  it("grayscale gives Rec. 601 luma", function()
    local color = made("grayscale").at(20, 70)
    for channel = 1, 3 do
      assert.near(0.299 * 40 + 0.587 * 140 + 0.114 * 235, color[channel], 0.6)
    end
  end)

  it("portal is black outside its radius, and light falls to a fifth", function()
    local portal, light = made("portal"), made("light")
    assert.same({ { 128, 128, 128, 255 }, { 0, 0, 0, 255 } }, { portal.at(70, 48), portal.at(72, 48) })
    assert.same({ 128, 84, 26 }, { light.at(65, 48)[1], light.at(68, 48)[1] - 1, light.at(72, 48)[1] })
  end)

  it("exports shaders that draw what the C effects and bloom's two passes do", function()
    assert.is_true(largest_difference(made("bloom_c"), made("bloom_gl")) <= 1)
    assert.is_true(largest_difference(made("portal_c"), made("portal_gl")) <= 1)
    assert.is_true(largest_difference(made("light_c"), made("light_gl")) <= 1)
  end)

  it("keeps a sprite solid, and its surroundings clear", function()
    for name in ("rain fog crt pixelate neon heat nightvision glitch bloom grayscale portal light"):gmatch("%S+") do
      local image = made("sprite_" .. name)
      assert.same({ name, 255, 0, 0 }, { name, image.at(48, 48)[4], image.at(0, 0)[4], image.at(14, 48)[4] })
    end
    local halo = made("sprite_bloom").at(38, 48)
    assert.is_true(halo[4] > 0 and halo[1] > halo[2])
  end)

  it("moves with time, and loops without a jump", function()
    for name in ("rain fog heat glitch nightvision"):gmatch("%S+") do
      assert.equal(0, largest_difference(made(name .. "_start"), made(name .. "_finish")))
      assert.is_true(largest_difference(made(name .. "_start"), made(name .. "_middle")) > 2, name)
    end
    assert.is_true(largest_difference(made("fog_start"), made("fog_before_finish")) <= 1)
    assert.is_true(largest_difference(made("rain_start"), made("rain_before_finish")) <= 2)
  end)

  it("runs a chain in order, with floats between shaders", function()
    assert.same({ 38, 38, 38, 255 }, made("red_then_gray").at(5, 5))
    assert.same({ 128, 0, 0, 255 }, made("gray_then_red").at(5, 5))
    assert.same({ 64, 64, 64, 255 }, made("halved").at(5, 5))
    assert.equal(0, largest_difference(made("floats"), made("wash")))
  end)

  it("keeps pivots and layers, and moves time through a set's animations", function()
    assert.same(
      { pivot = true, layers = 6, times = { 0, 25, 50, 75 } },
      project:eval([[
        local set = gmm.iso.bake({ box = gmm.iso.model({ build = function(m) m:box({ size = 1 }) end }) })
        local box, times = set:get("box"), {}
        local done = gmm.fx.apply(set, { "grayscale", "light" }):get("box")
        local film = gmm.fx.frames(gmm.image.new(1, 1, "#fff"), {}, { frames = 4, fps = 4 })
        film = gmm.fx.apply(film, function(r, g, b, a, x, y, time) return 100 * time, g, b end)
        for i, name in ipairs(film.names) do times[i] = film:get(name):pixel(0, 0) end
        return { pivot = done.pivot_y == box.pivot_y, layers = #done.layers, times = times }]])
    )
  end)

  it("needs no GL for portal, light and Lua, and never drops a shader", function()
    local run = '__EGL_VENDOR_LIBRARY_FILENAMES=/none "$gmm" fx assets/fx/wash.png -o bare/a.png portal light'
    assert.equal(0, project:sh(run).status)
    local refused = project:sh(run .. " crt")
    assert.equal(1, refused.status)
    assert.matches("install", refused.stderr)
  end)

  it("grows a cut-out for a halo when asked, and warns if one is cut off", function()
    local own = Project.new()
    local function build(options, margin)
      own:write(
        "pipelines/p.lua",
        ([[local gmm = require("gmm")
          local dot = gmm.image.new(4, 4, "#fff"):pad(%d)
          local made = gmm.fx.apply(dot, { "bloom", reach = 3 }, %s)
          gmm.output("r.json", { made.width, made:hash() == gmm.fx.bloom(dot, { reach = 3 }):hash() })]]):format(
          margin,
          options
        )
      )
      local result = own:gmm("build", "pipelines/p.lua", "-o", "out")
      assert.equal(0, result.status, result.stderr)
      return { own:json("out/r.json"), result.stderr:find("halo of 3 pixels is cut off") ~= nil }
    end
    assert.same({ { 12, true }, false }, build("{ grow = true }", 1))
    assert.same({ { 6, false }, false }, build("{ grow = false }", 1))
    assert.same({ { 6, false }, true }, build("nil", 1))
    assert.same({ { 10, false }, false }, build("nil", 3))
    assert.same({ { 4, true }, false }, build("nil", 0))
  end)

  it("names what is wrong", function()
    project:write("bad.glsl", "uniform float k; // = 1\nvoid mainImage(out vec4 c, vec2 p) {\n  c = nothing;\n}\n")
    for chain, message in pairs({
      ['"blom"'] = 'unknown effect "blom".*bloom',
      ['{ "crt", barel = 1 }'] = "barel.*barrel",
      ['{ "pixelate", block = 0 }'] = "pixelate's block",
      ['{ "heat", shift = 3 }'] = "takes 2 numbers",
      ['{ "fog", color = { 186, 199, 204 } }'] = "fog's color must be from 0 to 1",
      ['{ "crt", "bad.glsl" }'] = "bad.glsl:3",
      ["function() end"] = "a pixel function's result",
    }) do
      assert.matches(message, project:eval_error(("gmm.fx.apply(gmm.image.new(4, 4), %s):hash()"):format(chain)))
    end
  end)

  it("runs from the command line", function()
    project:ok("fx", "assets/fx/wash.png", "portal:center=0.3,0.6,radius=0.1", "grayscale", "-o", "a b.PNG")
    assert.same({ 0, 0, 0, 255 }, project:image("a b.PNG").at(60, 20))
    assert.is_true(project:image("a b.PNG").at(29, 58)[1] > 100)
    project:ok("fx", "assets/fx/wash.png", "glitch", "--frames", "3", "-o", "a.gif")
    assert.matches("a.gif has 3 frames", project:fails("fx", "a.gif", "-o", "b.png", "crt"), 1, true)
    assert.equal(3, select(2, project:sh("identify a.gif").stdout:gsub("\n", "")))
    assert.equal(2, project:gmm("fx", "assets/fx/wash.png", "crt", "-o", "a.txt").status)
    project:ok("fx", "crt:pitch=5", "-o", "crt.frag")
    assert.matches("^#version 300 es.*const float pitch = float%(5%)", project:read("crt.frag"))
  end)

  it("takes a GIF, a folder or a video, frame by frame", function()
    project:sh("convert -size 8x8 -delay 20 xc:red -delay 50 xc:lime in.gif")
    project:ok("fx", "in.gif", "grayscale", "-o", "gray.gif")
    assert.equal("20 76,50 150,", project:sh("identify -format '%T %[fx:round(255*g)],' gray.gif").stdout)
    project:ok("fx", "in.gif", "grayscale", "-o", "gray")
    assert.same({ 150, 150, 150, 255 }, project:image("gray/in/1.png").at(0, 0))
    project:ok("fx", "gray", "portal", "--fps", "5", "-o", "gray.mp4")
    project:ok("fx", "gray.mp4", "gain.glsl", "-o", "halves")
    assert.near(75, project:image("halves/0001.png").at(4, 4)[2], 6)
  end)

  it("stores a clip's raw frames only once something other than their files wants them", function()
    project:sh("ffmpeg -v error -f lavfi -i testsrc2=size=320x180 -frames:v 3 bars.mp4")
    local function stored(...)
      project:ok("fx", "bars.mp4", "grayscale", "--cache", "spare", ...)
      return #project:sh("cat spare/*/*.pack").stdout // (320 * 180 * 4)
    end
    assert.equal(3, stored("-o", "bars")) -- a clip this short is kept as it is decoded
    assert.equal(6, stored("-o", "bars.gif"))
    project:ok("fx", "bars.mp4", "grayscale", "--no-cache", "-o", "fresh.gif")
    assert.equal(project:read("fresh.gif"), project:read("bars.gif"))
  end)
end)
