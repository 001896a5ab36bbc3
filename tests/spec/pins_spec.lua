local Project = require("support.project")
local json = require("dkjson")

local FILE, PINS = "pipelines/p.lua", "pipelines/p.pins.json"

local SHADER = [[
  uniform vec3 tint;
  uniform float nudge, pitch;
  void mainImage(out vec4 o, vec2 p) {
    vec2 from = p - vec2(12. + 40. * iTime, 20);
    o = vec4(tint * (.5 + .4 * sin(p.y * .3 + p.x * .1)), max(smoothstep(9., 5., length(from)), p.y < 2. ? nudge : 0.));
  }
  vec2 mainSound(int n, float t) { return vec2(sin(6.2832 * pitch * t) * exp(-3. * t), .3 * sin(900. * t)); }]]

local EVERY_KIND = [[
  local gmm = require("gmm")
  local uniforms = { tint = gmm.param("tint", "#f08030"), nudge = gmm.param("nudge", 0) }
  uniforms.pitch = gmm.param("pitch", 440)
  local function take(more)
    local options = { width = 48, height = 32, fps = 10, alpha = "straight", uniforms = uniforms }
    options.time, options.frames = gmm.param("time", 0), more
    return options
  end
  local set = gmm.glsl.frames("s.glsl", take(6))
  local frames = {}
  for i, name in ipairs(set.names) do
    frames[i] = set:get(name)
  end
  if gmm.param("drop", false) then table.remove(frames, 3) end
  if gmm.param("hold", false) then frames[3] = frames[2] end
  local still = gmm.param("flip", false) and frames[1]:flip("y") or frames[1]
  gmm.output("still.png", still)
  gmm.output("still.webp", still:webp({ quality = 90 }))
  gmm.output("still.html", gmm.fx.player(still, { toggles = false }))
  gmm.output("atlas", gmm.pack(set, { padding = gmm.param("padding", 2) }))
  gmm.output("film.gif", gmm.image.gif(frames, { delay = gmm.param("delay", 100) }))
  gmm.output("film.mp4", gmm.image.mp4(frames))
  gmm.output("direct.mp4", gmm.glsl.mp4("s.glsl", take(6)))
  gmm.output("tune.wav", gmm.glsl.sound("s.glsl", { seconds = 0.5, uniforms = { pitch = uniforms.pitch } }))]]

-- The exit status, and the report on pins. Each NAME=VALUE among the words is a tweak, and the rest are flags.
local function verify(project, words, environment)
  local tweaks = setmetatable({}, { __jsontype = "object" })
  local flags = (words or ""):gsub("(%w+)=(%S+)", function(name, value)
    tweaks[name] = { value = tonumber(value) or value == "true" or value }
    return ""
  end)
  project:write("pipelines/p.edits.json", json.encode({ version = 1, tweaks = tweaks }))
  local result = project:sh(('%s "$gmm" verify %s --json %s'):format(environment or "", FILE, flags))
  return result.status, assert(json.decode(result.stdout), result.stderr).pins
end

local function pinned(files, flags)
  local project = Project.new(files)
  assert.equal(0, (verify(project, "--update " .. (flags or ""))))
  return project
end

describe("gmm verify, on a shader's outputs,", function()
  local project

  lazy_setup(function()
    project = pinned({ [FILE] = EVERY_KIND, ["s.glsl"] = SHADER })
    project.program = Project.OPTIMISED
  end)

  it("leaves none unchecked, and passes on another driver", function()
    local status, found = verify(project)
    assert.same({ 0, {}, {} }, { status, found.unpinned, found.close })
    status, found = verify(project, "", "GALLIUM_DRIVER=softpipe")
    assert.same({ 0, {} }, { status, found.changed })
  end)

  it("passes a difference of one level, and says that it is not exact", function()
    local status, found = verify(project, "tint=#f18030")
    assert.equal(0, status)
    assert.matches("still.png", table.concat(found.close, " "))
  end)

  it("passes when a faint edge moves the atlas", function()
    local status, found = verify(project, "nudge=0.004")
    assert.equal(0, status)
    assert.matches("atlas.json", table.concat(found.close, " "))
  end)

  local SPRITES = "atlas.png atlas:s/0 atlas:s/1 atlas:s/2 atlas:s/3 atlas:s/4 atlas:s/5"
  for flags, expected in pairs({
    ["tint=#d08030"] = SPRITES .. " direct.mp4 film.gif film.mp4 still.html:1 still.png still.webp",
    ["flip=true"] = "still.html:1 still.png still.webp",
    ["drop=true"] = "film.gif film.mp4",
    ["hold=true"] = "film.gif film.mp4",
    ["delay=80"] = "film.gif",
    ["padding=4"] = "atlas.json atlas.png",
    ["pitch=466"] = "direct.mp4 tune.wav",
    ["time=0.05"] = SPRITES:sub(11) .. " direct.mp4 film.gif film.mp4 still.html:1 still.png still.webp",
  }) do
    it("fails just what " .. flags .. " changes", function()
      local status, found = verify(project, flags)
      assert.same({ 1, expected }, { status, table.concat(found.changed, " ") })
    end)
  end

  it("says what differs", function()
    verify(project, "drop=true pitch=466")
    local said = project:gmm("verify", FILE).stdout
    assert.matches("changed  film.gif: frames was 6, and is 5\n", said)
    assert.matches("changed  tune.wav: left hertz is off by up to 4.%d+%%", said)
  end)

  it("fails a damaged signature", function()
    local whole = project:read(PINS)
    local content = json.decode(whole)
    content.pins["still.png"].color, content.pins["tune.wav"]["left hertz"] = 7, "high"
    content.pins["film.gif"], content.pins["film.mp4"] = true, {}
    project:write(PINS, json.encode(content))
    local _, found = verify(project)
    project:write(PINS, whole)
    assert.same({ "film.gif", "film.mp4", "still.png", "tune.wav" }, found.changed)
  end)
end)

describe("gmm verify", function()
  local function film(project, source, more)
    local line = "ffmpeg -v error -y -f lavfi -i %s=s=64x48:r=10:d=0.5 -pix_fmt yuv420p %s clip.mp4"
    assert.equal(0, project:sh(line:format(source, more or "")).status)
  end

  it("passes a clip that was encoded again, and fails another clip", function()
    local project = Project.new({
      [FILE] = 'local gmm = require("gmm") gmm.output("f", gmm.video("clip.mp4"):frames({ count = 2 }))',
    })
    film(project, "testsrc", "-crf 2")
    verify(project, "--update")
    film(project, "testsrc", "-crf 6")
    local status, found = verify(project)
    assert.same({ 0, { "f/0000.png", "f/0001.png" } }, { status, found.close })
    film(project, "testsrc2")
    assert.same({ "f/0000.png", "f/0001.png" }, select(2, verify(project)).changed)
  end)

  it("passes a speck on a plain ground that is one level brighter", function()
    local project = pinned({
      [FILE] = [[local gmm = require("gmm")
        local uniforms = { level = gmm.param("level", 0) }
        gmm.output("speck.png", gmm.glsl.image("s.glsl", { width = 32, height = 32, uniforms = uniforms }))]],
      ["s.glsl"] = [[uniform float level;
        void mainImage(out vec4 o, vec2 p) { o = vec4(vec3(100. + (floor(p) == vec2(9) ? level : 0.)) / 255., 1); }]],
    }, "level=15")
    assert.equal(0, (verify(project, "level=16")))
    assert.equal(1, (verify(project, "level=155")))
  end)

  it("fails a small thing that has changed in a large picture", function()
    local project = pinned({
      [FILE] = [[local gmm = require("gmm")
        local uniforms = { level = gmm.param("level", 0) }
        gmm.output("sun.png", gmm.glsl.image("s.glsl", { width = 1280, height = 720, uniforms = uniforms }))]],
      ["s.glsl"] = [[uniform float level;
        void mainImage(out vec4 o, vec2 p) {
          o = distance(p, vec2(640, 360)) < 6. ? vec4(1, level, 1. - level, 1) : vec4(.3, .5, .9, 1);
        }]],
    }, "level=1")
    assert.equal(0, (verify(project, "level=0.99")))
    assert.equal(1, (verify(project, "level=0")))
  end)

  it("holds an MP4's sound, and what a program prints", function()
    local project = pinned({
      [FILE] = [[local gmm = require("gmm")
        local hertz, command = gmm.param("hertz", 440), {}
        local line = "ffmpeg -f lavfi -i color=s=16x16:d=0.3 -f lavfi -i sine=%d:d=0.3 a.mp4"
        for word in line:format(hertz):gmatch("%S+") do
          table.insert(command, word)
        end
        gmm.output("a.mp4", gmm.run(command, { outputs = { "a.mp4" } }))
        gmm.output("a.txt", gmm.run({ "echo", tostring(hertz) }))]],
    }, "--allow-run")
    assert.same({ "a.mp4", "a.txt" }, select(2, verify(project, "--allow-run hertz=494")).changed)
  end)

  it("pins a page by its art, and not by gmm's code in it", function()
    local project = pinned({
      [FILE] = [[local gmm = require("gmm")
        local tile = gmm.iso.model({ name = "tile", build = function(m)
          m:box({ size = { 1, 1, 0.1 }, material = gmm.param("color", "#408040") })
        end })
        local yard = gmm.scene.new(gmm.iso.bake(tile), { size = { 2, 2 } })
        yard:ground("tile")
        gmm.output("yard.html", gmm.web.page(yard, { time = gmm.param("time", 0.4) }))
        gmm.output("web", gmm.web.module(yard))]],
    })
    assert.same({ "web/albedo.webp", "yard.html:albedo" }, select(2, verify(project, "color=#804040")).changed)
    assert.same({ "yard.html" }, select(2, verify(project, "time=0.6")).changed)
    -- As another release would, this puts other code in the page and the module.
    project:write(FILE, [[local text = library("native.text")
      local embedded = text.embedded
      function text.embedded(name) return embedded(name) .. (name:find("^web/") and "\n" or "") end
      ]] .. project:read(FILE))
    assert.equal(0, (verify(project)))
  end)

  it("reads the pins of version 0.1.0 as that did, and says what they leave unchecked", function()
    local project = Project.new({
      [FILE] = [[local gmm = require("gmm")
        local red = gmm.image.new(4, 3, gmm.param("color", "#c02020"))
        gmm.output("red.png", red)
        gmm.output("atlas", gmm.pack({ red = red }))
        gmm.output("note.txt", "kept")
        gmm.output("lit.png", gmm.glsl.image({ code = "void mainImage(out vec4 o, vec2 p) { o = vec4(1); }" }))]],
      [PINS] = [[{
        "pins": {
          "atlas.json": "bda94eaf535242fed90586745ee6291c",
          "atlas:red": "5c5edeba4da63cc485ae61a0ff697454",
          "note.txt": "08e76caad90e9fa0549fa71b4b204507",
          "red.png": "5c5edeba4da63cc485ae61a0ff697454"
        },
        "version": 1
      }]],
    })
    local result = project:gmm("verify", FILE)
    assert.same({ 0, "unpinned lit.png\n" }, { result.status, result.stdout })
    assert.matches("1 went unchecked.*%-%-update", result.stderr)
    assert.same({ "atlas:red", "red.png" }, select(2, verify(project, "color=#20c020")).changed)

    local before = project:json(PINS).pins
    assert.same({}, select(2, verify(project, "--update")).unpinned)
    local after = project:json(PINS)
    assert.same({ 2, "640x360" }, { after.version, after.pins["lit.png"].size })
    for name, hash in pairs(before) do
      assert.equal(hash, after.pins[name])
    end
  end)

  it("refuses pins of a later format", function()
    local project = Project.new({ [FILE] = "", [PINS] = '{ "version": 3, "pins": {} }' })
    assert.matches('p.pins.json:1: .*"version": 1 or 2', project:fails("verify", FILE))
  end)
end)
