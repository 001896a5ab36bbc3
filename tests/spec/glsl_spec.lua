local Project = require("support.project")
local json = require("dkjson")

local function main(body)
  return "void mainImage(out vec4 o, in vec2 p) {\n" .. body .. "\n}\n"
end

local function sampled(channel, id, kind, more)
  local input = { channel = channel, id = id, type = kind, sampler = { filter = "nearest", wrap = "clamp" } }
  for key, value in pairs(more or {}) do
    input[key] = value
  end
  return input
end

-- Buffer A counts frames in floats far past 1, and Buffer B reads this frame's count.
local COUNTER = json.encode({
  renderpass = {
    {
      type = "image",
      code = main("o = vec4(READ(iChannel0).x / 255000., READ(iChannel0).y / 255., 0, 0);"),
      inputs = { sampled(0, "XsXGR8", "buffer") },
    },
    {
      type = "buffer",
      name = "Buffer A",
      code = main("o = READ(iChannel0) + 1000.;"),
      inputs = { sampled(0, "4dXGR8", "buffer") },
      outputs = { { id = "4dXGR8" } },
    },
    {
      type = "buffer",
      name = "Buffer B",
      code = main("o = vec4(READ(iChannel1).x, iFrame, 0, 0);"),
      inputs = { sampled(1, 257, nil, { ctype = "buffer" }) },
      outputs = { { id = "XsXGR8" } },
    },
    { type = "common", name = "Common", code = "#define READ(c) texelFetch(c, ivec2(p), 0)" },
  },
})

describe("gmm.glsl", function()
  local project
  before_each(function()
    project = Project.new({ ["ramp.glsl"] = main("o = vec4(floor(p) / 255., iTime / 255., 0.5);") })
  end)

  -- The top left pixel of each shader, by name.
  local function corners(shaders)
    for name, code in pairs(shaders) do
      project:write("s/" .. name .. ".glsl", code)
    end
    return project:eval([[local seen = {}
      for _, file in ipairs((gmm.glob("s/*.glsl"))) do
        seen[file:match("s/(.*)%.")] = { gmm.glsl.image(file, { width = 4, height = 4, time = 2 }):pixel(0, 0) }
      end
      return seen]])
  end

  it("draws from the bottom left, opaque, and then finds nothing to do", function()
    project:ok("shade", "ramp.glsl", "-o", "a.png", "--size", "5x3", "--time", "7")
    local image = project:image("a.png")
    assert.same({ { 0, 2, 7, 255 }, { 4, 0, 7, 255 } }, { image.at(0, 0), image.at(4, 2) })
    assert.equal(0, project:ok("shade", "ramp.glsl", "-o", "a.png", "--size", "5x3", "--time", "7").steps.run)
    local other = project:sh('GALLIVM_PERF=nopt "$gmm" shade ramp.glsl -o a.png --size 5x3 --time 7 --explain')
    assert.matches("GALLIVM_PERF changed.*shader", other.stderr)
  end)

  it("forgives what browsers and old shaders do", function()
    local function row(link)
      local links = {}
      for i = 1, 150 do
        links[i] = link:gsub("@", i)
      end
      return table.concat(links, " ")
    end
    local WHITE = main("o = vec4(ok);")
    local shaders = {
      zeroed = [[struct S { float a; vec2 b[2]; }; S g; float h;
        float none(float x) { if (x > 9.) return 5.; }
        void add(out float x) { x += 1.; }
        void mainImage(out vec4 o, vec2 p) {
          S s; float sum, list[3], x = 7.; add(x);
          for (float i; i++ < iTime * 2.;) { float fresh; fresh += 1.; sum += fresh; }
          o += float(sum == 4. && x == 1. && s.a + s.b[1].x + g.b[0].y + h + list[iFrame % 3] + none(iTime) == 0.);
        }]],
      globals = "float half_of(float x) { return x / 2.; }\nconst float t = iTime, u = half_of(t); float ok = u;\n"
        .. WHITE,
      old = [[#extension GL_OES_standard_derivatives : enable
        precision mediump float; uniform vec2 iResolution; uniform float iGlobalTime, iTime; varying vec2 uv;
        float noise1; float round(float x) { float x = 1.; return x + noise1; }
        float cross(vec2 a, vec2 b) { return cross(vec3(a, 0), vec3(b, 0)).z; }
        void main() {
          float sample = round(9.), packed = cross(vec2(1, 0), vec2(0, 1)), input = iGlobalTime / 2.;
          gl_FragColor = vec4(sample * packed * input * uv.x * 8.);
        }]],
      arrays = "float g[4];" .. main("float[2] a; vec2 b[3]; o = vec4(g[1] + a[0] + b[2].y + .5 == .5);"),
      short = "#define mainImage(O, U) for (int i; i++ < 2;) { float i = .5, abs = pow(i, 1.); O += abs; }",
      modern = "#version 300 es\nout vec4 colour;\nvoid main() { colour = vec4(1); }",
      macros = [[#pragma optimize(off);
        #define B -2.
        #define PICK(a, b) a ## b
        #define SUM(a, b) (a + \
          b)
        #define value value
        float value = 3., ok = SUM(-1.-B,
        #if defined(B) && 7 / 2 == 3 && !UNSET
          PICK(val, ue) - 3.
        #elif 1
          9.
        #endif
        ) == 1. ? 1. : 0.;
        ]] .. WHITE,
      power = main("o = vec4(pow(pow(1. - iTime, 2.2) - 2., 1.5));"),
      structs = [[struct { float a; } g;]] .. main([[
        struct S { float a; vec2 b[2]; }; float sum;
        for (int i; i < 3 + iFrame / 99; i++) { S s[2]; struct { S s; } t; sum += ++s[1].b[1].x + ++t.s.a + g.a; }
        o = vec4(sum == 6.);]]),
      indexes = "float list[3] = float[](1., 2., 3.); float first(vec2 list, int i) { return list[i]; }" .. main([[
        int far = int(iTime) * 3; vec3 v; v[far] = 1.; float clamp = list[-far] + list[far];
        for (vec2 list; list.x < 1.; list.x++) clamp += list[far];
        o = vec4(clamp == 4. && list[far] == 3. && v.z == 1. && first(vec2(5, 6), far) == 6.);]]),
      order = main("float a = iTime, b = a; o = vec4(a * 3. + (a = 1.) == 7. && b - b / 2. - b++ == -1.);"),
      turns = main("float n; for (float t = 0.; t <= 1.; t += .1) n++; o = vec4(n == 10.);"),
      idle = main([[float a, b, c, n; int j;
        for (int i = 0; i < 99999; i++) { if (a > iTime) continue; a++; }
        for (int i = 0; i < 99999; i++) { if (b < iTime) { b++; } }
        for (int i = 0; i < 9; i++) { if (i > 5) { c++; } }
        for (int i = 0; i < 9; i++, j++) { if (j < 5) continue; c++; }
        for (int i = 0; i < 9; i++) { if (n++ > 6.) { c++; } }
        o = vec4(a == 3. && b == 2. && c == 9.);]]),
      calls = "float g; float f() { return g += 1.; } float h(inout float s) { return s = 0.; }"
        .. main("float s = iTime; o = vec4(g * 9. + f() == 1. && s * 2. + h(s) == 4.);"),
      first_turn = main("for (float i = 0.; i < 2.; i++) o += min(p.x / i, .5);"),
      rows = ("int a(int i) { %s return 0; } int b(int i) { switch (i++) { %s default: return 0; } }"):format(
        row("if (i == @) return @;"),
        row("case @: return @;")
      )
        .. main(
          ("int i = 35 * int(iTime * 2.), c; %s c = 0; o = vec4(ivec4(a(i), b(i), c, %s 0) == ivec4(140));"):format(
            row("if (i == @) c = @; else"),
            row("abs(i) == @ ? @ :")
          )
        ),
      edges = main("o = vec4(smoothstep(.2, .2, p.x) - smoothstep(9., 9., p.x)) * min(p.x / 0., 1.);"),
      names = "vec3 mix = vec3(1); float dmat2 = 1., uint = 1., iTime = 1.; struct S { float texture2D; };"
        .. main("o = vec4(mix, 1) * dmat2 * uint * iTime * S(1.).texture2D;"),
      retyped = "uniform vec2 iResolution; uniform float iFrame;"
        .. main("o = vec4(iResolution / 4., iFrame / 60., 1);"),
      sandbox = "uniform float time; uniform vec2 u_resolution;" .. main("o = vec4(u_resolution / 4., time / 2., 1);"),
      saved = "\xef\xbb\xbf// 火\r\n#define ok \\\r\n 1.\r\n" .. WHITE:gsub("\n", "\r\n"),
    }
    local seen = corners(shaders)
    for name in pairs(shaders) do
      assert.same({ 255, 255, 255, 255 }, seen[name], name)
    end
  end)

  it("keeps float feedback, whatever is cached and whichever frame comes first", function()
    project:write("count.json", COUNTER)
    local code = [[local set, seen = gmm.glsl.frames("count.json", { width = 2, height = 2, frames = %d }), {}
      for i = #set.names, 1, -1 do seen[i] = { set:get(set.names[i]):pixel(1, 1) } end
      local later = gmm.glsl.image("count.json", { width = 2, height = 2, time = 1 })
      return { seen[#seen], seen[1], { later:pixel(0, 0) } }]]
    assert.same({ { 3, 2, 0, 255 }, { 1, 0, 0, 255 }, { 31, 30, 0, 255 } }, project:eval(code:format(3)))
    assert.same({ 6, 5, 0, 255 }, project:eval(code:format(6))[1])
  end)

  it("reads images, films, cubes and uniforms", function()
    project:write(
      "cube.json",
      json.encode({
        Shader = {
          renderpass = {
            {
              type = "image",
              code = main("o = texture(iChannel0, vec3(.6, -.48, -.64)) * .5 + .5;"),
              inputs = { sampled(0, 41, "cubemap") },
            },
            {
              type = "cubemap",
              code = "void mainCubemap(out vec4 o, vec2 p, vec3 from, vec3 ray) { o = vec4(ray, 1); }",
              outputs = { { id = 41 } },
            },
          },
        },
      })
    )
    local seen = project:eval([[
      local function draw(body, options, head)
        options.width, options.height = 2, 2
        local code = (head or "") .. "void mainImage(out vec4 o, vec2 p) { o = " .. body .. "; }"
        return { gmm.glsl.image({ code = code }, options):pixel(0, 0) }
      end
      local rows = gmm.image.new(2, 2, function(x, y) return 10 + x, 20 + y, 128 end)
      local film, faces = gmm.sprites.new(), {}
      for i = 1, 6 do faces[i] = gmm.image.new(1, 1, { i, 0, 0 }); film:add("f" .. i, faces[i]) end
      local read = "texture(iChannel0, p / iChannelResolution[0].xy)"
      return {
        upright = draw(read, { channels = { [0] = rows } }),
        flipped = draw(read, { channels = { iChannel0 = { rows, vflip = false, srgb = true } } })[3],
        film = draw(read, { channels = { [0] = { film, fps = 2 } }, time = 4 })[1],
        cube = draw("texture(iChannel0, vec3(0, -1, 0))", { channels = { [0] = { cube = faces } } })[1],
        own = draw("vec4(tint.r, float(n[1]) / 255., on, 1)",
          { uniforms = { tint = "#400000", n = { 1, 9 }, on = true } },
          "uniform vec3 tint; uniform int n[2]; uniform bool on;"),
        drawn = { gmm.glsl.image("cube.json", { width = 1, height = 1 }):pixel(0, 0) },
      }]])
    local expected = { upright = { 10, 20, 128, 255 }, flipped = 55, film = 3, cube = 4, own = { 64, 9, 255, 255 } }
    expected.drawn = { 204, 66, 46, 255 }
    assert.same(expected, seen)
  end)

  it("reads a video and a .bin volume as channels, and filters in floats", function()
    project:sh("for n in 1 2 3; do convert -size 8x8 xc:rgb\\(${n}0,0,0\\) PNG24:f$n.png; done")
    assert.equal(0, project:sh("ffmpeg -v error -r 2 -i f%d.png -c:v png clip.mov").status)
    project:write("grey.bin", ("<c4I4I4I4I1I1I2"):pack("BIN\0", 2, 2, 2, 1, 0, 0) .. "\1\2\3\4\5\6\7\8")
    project:write("short.bin", project:read("grey.bin"):sub(1, -2))
    project:write(
      "sum.json",
      json.encode({
        renderpass = {
          { type = "image", code = main("o = texture(iChannel1, p);"), inputs = { sampled(1, "a", "buffer") } },
          {
            type = "buffer",
            code = main("o = texture(iChannel0, p) + texture(iChannel1, p);"),
            inputs = { sampled(0, "v", "video", { filepath = "/media/clip.mov" }), sampled(1, "a", "buffer") },
            outputs = { { id = "a" } },
          },
        },
      })
    )
    local seen = project:eval([[
      local function draw(body, channel, time)
        local code = "void mainImage(out vec4 o, vec2 p) { o = " .. body .. "; }"
        local how = { width = 1, height = 1, channels = { [0] = channel }, time = time }
        return (gmm.glsl.image({ code = code }, how):pixel(0, 0))
      end
      local ramp = gmm.image.new(2, 1, function(x) return x, 0, 0 end)
      return {
        draw("texture(iChannel0, p)", "clip.mov", 1),
        draw("texture(iChannel0, p)", gmm.video.open("clip.mov"), 2),
        (gmm.glsl.image("sum.json", { width = 1, height = 1, fps = 2, time = 1.5 }):pixel(0, 0)),
        draw("texelFetch(iChannel0, ivec3(1, 0, 1), 0)", "grey.bin"),
        draw("texture(iChannel0, vec2(.45, .5)) * 255.", { ramp, filter = "linear" }),
        draw("texture(iChannel0, vec2(sqrt(-p.x))) + .2", { ramp:crop(0, 0, 1, 1), filter = "linear" }),
        select(2, pcall(draw, "vec4(0)", "short.bin")),
      }]])
    assert.matches("short.bin: the volume is cut short", table.remove(seen))
    assert.same({ 30, 20, 70, 6, 102, 51 }, seen)
  end)

  it("makes light transparent, and loops without a jump", function()
    local seen = project:eval([[
      local glow = { code = "void mainImage(out vec4 o, vec2 p) { o = vec4(.4, .1, 0, 1); }" }
      local set, blues = gmm.glsl.frames("ramp.glsl", { width = 1, height = 1, frames = 6, fps = .05, loop = true }), {}
      for i, name in ipairs(set.animations.ramp.frames) do blues[i] = select(3, set:get(name):pixel(0, 0)) end
      return { { gmm.glsl.image(glow, { width = 1, height = 1, alpha = "glow" }):pixel(0, 0) }, blues }]])
    assert.same({ { 255, 64, 0, 102 }, { 90, 80, 70, 60, 80, 100 } }, seen)
  end)

  it("runs a chain in floats, and keeps alpha and the pivot", function()
    local seen = project:eval([[
      local function pass(o) return "uniform float k; void mainImage(out vec4 o, vec2 p) { o = " .. o .. "; }" end
      local chain = gmm.glsl.chain({
        { code = pass("texelFetch(iChannel0, ivec2(p), 0) * k"), uniforms = { k = 1000 } },
        { code = pass("texelFetch(iChannel0, ivec2(p), 0) / 500. - texelFetch(iChannel1, ivec2(p), 0)") },
      })
      local before = gmm.image.new(3, 2, function(x, y) return x * 99, y * 200, 7, 100 + x end):with_pivot(1, 2)
      local after = chain(before)
      return { after:compare(before).pixels, after.pivot_y == before.pivot_y }]])
    assert.same({ 0, true }, seen)
  end)

  it("writes mainSound in each of its signatures", function()
    for signature, right in pairs({
      ["vec2 mainSound(int n, float t) { return vec2(t / 8., n == 264600 ? -1 : 0); }"] = -32767,
      ["vec2 mainSound(float t) { return vec2(t / 8., 2); }"] = 32767,
      ["float mainSound(int n, float t) { return t / 8.; }"] = 24575,
      ["float mainSound(float t) { return t / 8.; }"] = 24575,
    }) do
      project:write("tone.glsl", signature)
      project:ok("shade", "tone.glsl", "-o", "tone.wav", "--seconds", "7")
      local samples = project:sh("ffmpeg -v error -i tone.wav -f s16le -").stdout
      assert.equal(7 * 44100 * 4, #samples)
      assert.equal(("<i2i2"):pack(24575, right), samples:sub(6 * 44100 * 4 + 1):sub(1, 4))
    end
  end)

  it("writes frames as a folder, a GIF and an MP4 that ffmpeg reads back", function()
    project:write("flat.glsl", main("o = vec4(.8, float(iFrame) / 5., .2, 1);"))
    for _, out in ipairs({ "frames", "-a film.gif", "-a film.MP4" }) do
      project:ok("shade", "flat.glsl", "--out=" .. out, "--size", "33x17", "--frames", "4", "--fps", "10")
      local input = Project.quote("./" .. (out == "frames" and "frames/%04d.png" or out))
      local colours =
        project:sh("ffmpeg -v error -i " .. input .. " -vf format=rgb24,crop=1:1:8:8 -f rawvideo -").stdout
      assert.equal(12, #colours, out)
      for i, expected in ipairs({ 204, 153, 51 }) do
        assert.near(expected, colours:byte(9 + i), 3)
      end
    end
    local result = project:sh('FFMPEG_PATH=/nowhere "$gmm" shade flat.glsl -o a.mp4 --size 2x2')
    assert.matches("ffmpeg is missing", result.stderr)
    assert.is_nil(project:read("a.mp4"))
    for _, version in ipairs({ "1", "2" }) do
      project:write("encoder", '#!/bin/sh\nexec ffmpeg "$@" # ' .. version)
      local run = 'chmod +x encoder; FFMPEG_PATH=$PWD/encoder "$gmm" shade flat.glsl -o a.mp4 --size 2x2 --explain'
      assert.matches("shader mp4", project:sh(run).stderr)
    end
  end)

  it("names the file and line of a mistake", function()
    for code, message in pairs({
      ["#define A 1. + \\\n 2.\n/*\n*/\n" .. main("o = vec4(A);\no = nothing;")] = "bad.glsl:7: .*nothing",
      [main("o = vec4(1;")] = 'bad.glsl:2: "%(" is closed by "}"',
      ["\n#if 1\n"] = "bad.glsl:2: this #if has no #endif",
      [main("o = texture(iChannel2, p);")] = "bad.glsl:2: iChannel2 has no image",
      ["float f;"] = "bad.glsl: there is no mainImage",
    }) do
      project:write("bad.glsl", code)
      assert.matches(message, project:fails("shade", "bad.glsl", "-o", "bad.png"))
    end
    project:write("bad.json", (COUNTER:gsub("%+ 1000%.", "+ lost")))
    assert.matches("bad.json %(Buffer A%):2: .*lost", project:fails("shade", "bad.json", "-o", "bad.png"))
    assert.matches('unknown uniform "k"', project:fails("shade", "ramp.glsl", "-o", "bad.png", "--uniform", "k=1"))
    assert.is_nil(project:read("bad.png"))
  end)

  it("warns of a uniform with no value, which is 0 whatever was drawn before", function()
    project:write("k.glsl", "uniform float k;\n" .. main("o = vec4(k);"))
    local seen = project:eval([[local given = gmm.glsl.image("k.glsl", { uniforms = { k = 1 }, width = 1 }):pixel(0, 0)
      return { given, (gmm.glsl.image("k.glsl", { width = 1 }):pixel(0, 0)) }]])
    assert.same({ 255, 0 }, seen)
    assert.matches("k.glsl:1: the uniform k has no value", project:ok("build", "pipelines/eval.lua").warnings[1])
  end)

  it("counts and locates NaN, from the cache too", function()
    project:write("nan.glsl", main("o = vec4(sqrt(3. - p.x));"))
    for i, alpha in ipairs({ "opaque", "opaque", "straight" }) do
      local warnings = project:ok("shade", "nan.glsl", "-o", i .. ".png", "--size", "5x2", "--alpha", alpha).warnings
      assert.equal(0, project:image(i .. ".png").at(4, 0)[1])
      assert.matches("nan.glsl: 4 pixels of frame 0 are NaN or infinite; the first has fragCoord 3.5, 0.5", warnings[1])
    end
  end)

  it("rounds alike in the driver and in gmm, and leaves nothing of another frame where it discards", function()
    project:write(
      "fine.glsl",
      main("if (p.x < iTime * 30.) discard; o = vec4(p.x / 1020., p.x * .37 - 9., sqrt(9. - p.x), 1);")
    )
    local seen = project:eval([[
      local function last(alpha)
        local set = gmm.glsl.frames("fine.glsl", { width = 1021, height = 1, frames = 3, alpha = alpha })
        set:get("fine/0"):pixels()
        return set:get("fine/2"):pixels()
      end
      local straight = last("straight")
      return { straight == last("premultiplied"), { straight:byte(5, 12) }, { last("opaque"):byte(5, 8) } }]])
    assert.same({ true, { 0, 0, 0, 0, 1, 0, 255, 255 }, { 0, 0, 0, 255 } }, seen)
  end)

  it("stores no raw frames on the way to files, and still warns of NaN", function()
    project:write("nan.glsl", main("o = vec4(sqrt(3. - p.x), iTime, 0, 1);"))
    for _, out in ipairs({ "frames", "a.mp4" }) do
      local warnings = project:ok("shade", "nan.glsl", "-o", out, "--frames", "5", "--cache", "cache").warnings
      assert.matches("pixels of frame 0 are NaN", warnings[1])
    end
    assert.is_true(#project:sh("cat cache/*/*.pack").stdout < 640 * 360)
  end)

  it("stores a script's raw frames if they have feedback, or once more than their files want them", function()
    project:write("quick.glsl", main("o = vec4(iTime, 0, 0, 1);"))
    project:write("count.json", COUNTER)
    project:write(
      "pipelines/spare.lua",
      [[local gmm = require("gmm")
      local set = gmm.glsl.frames(gmm.param("shader", "quick.glsl"), { width = 320, height = 180, frames = 12 })
      gmm.output("frames", set)
      if gmm.param("gif", false) then gmm.output("all.gif", gmm.image.gif(set)) end]]
    )
    local function stored(cache, ...)
      project:ok("build", "pipelines/spare.lua", "-o", cache .. "-out", "--cache", cache, ...)
      return #project:sh(("cat %s/*/*.pack"):format(cache)).stdout // (320 * 180 * 4)
    end
    assert.is_true(stored("spare") < 12) -- any that were slow to draw, as the first may be
    assert.equal(12, stored("spare", "-D", "gif=true"))
    stored("fresh", "-D", "gif=true")
    assert.same(project:snapshot("fresh-out"), project:snapshot("spare-out"))
    assert.equal(12, stored("feedback", "-D", "shader=count.json"))
  end)

  it("refuses a frame whose loops were cut short, stops a slow one, and goes on", function()
    project:write("endless.glsl", main("while (iTime >= 0.) o = sin(o + p.x);"))
    for _, alpha in ipairs({ "--alpha=opaque", "--alpha=glow" }) do
      assert.matches("cut loops short", project:fails("shade", "endless.glsl", "-o", "a.png", "--size", "2x2", alpha))
    end
    local seen = project:eval([[
      local _, why = pcall(function() return gmm.glsl.image("endless.glsl", { width = 4000, timeout = 0.3 }).width end)
      return { why, gmm.glsl.image("ramp.glsl", { width = 3 }).width }]])
    assert.matches("stopped after 0.3 s", seen[1])
    assert.equal(3, seen[2])
  end)

  it("fails the step when the GL process dies", function()
    project:write("endless.glsl", main("while (iTime >= 0.) o = sin(o + p.x);"))
    local result = project:sh([[
      "$gmm" shade endless.glsl -o a.png --size 4000x4000 & parent=$!
      until worker=$(cat /proc/$parent/task/*/children); [ -n "$worker" ]; do sleep 0.05; done
      sleep 1; kill -KILL $worker; wait $parent]])
    assert.equal(1, result.status)
    assert.matches("driver", result.stderr)
    project:ok("shade", "ramp.glsl", "-o", "a.png")
  end)

  it("names the packages when there is no GL, which --check does not need", function()
    local result = project:sh('__EGL_VENDOR_LIBRARY_FILENAMES=none "$gmm" shade ramp.glsl -o a.png')
    assert.equal(1, result.status)
    assert.matches("install libegl1", result.stderr)
    local inputs = { sampled(0, "a", "texture", { filepath = "/media/a/wood.png" }), sampled(1, "k", "keyboard") }
    local code = "void mainVR() {}\n"
      .. main("o = texture(iChannel0, p) + texture(iChannel1, iMouse.xy) + texture(iChannel3, p);")
    project:write("toy.json", json.encode({ renderpass = { { type = "image", code = code, inputs = inputs } } }))
    result = project:sh('__EGL_VENDOR_LIBRARY_FILENAMES=none "$gmm" shade toy.json --check')
    assert.matches("iChannel0 reads a texture /media/a/wood.png; give it.*keyboard.*mouse.*VR", result.stdout)
    assert.matches("no files to write;", result.stderr)
    assert.matches("wood.png%) has no image", project:fails("shade", "toy.json", "-o", "toy.png"))
    project:sh("convert -size 2x2 xc:#102030 wood.png")
    project:ok("shade", "toy.json", "-o", "toy.png")
    assert.same({ 16, 32, 48, 255 }, project:image("toy.png").at(0, 0))
  end)
end)
