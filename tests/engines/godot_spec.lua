-- The exports in the real Godot, with the Compatibility renderer. The scripts that play them are in godot/.

local Project = require("support.project")

local GODOT = Project.quote(Project.checkout .. "/build/tools/godot/godot")
local SETTINGS = [[
config_version=5
[application]
config/name="kit"
[display]
window/size/viewport_width=400
window/size/viewport_height=260
[rendering]
renderer/rendering_method="gl_compatibility"
lights_and_shadows/directional_shadow/size=2048
lights_and_shadows/positional_shadow/atlas_size=1024
]]

local function source(name)
  local file <close> = assert(io.open("tests/" .. name))
  return file:read("a")
end

local function output_of(project, arguments)
  local line = "rm -f found.json; HOME=%s timeout 200 xvfb-run -a %s --path . --audio-driver Dummy %s 2>&1"
  return (project:sh(line:format(project.home, GODOT, arguments)).stdout:gsub("[^\n]*\27[^\n]*\n", ""))
end

-- GODOT_KEEP names a folder for the screenshots.
local function godot(project, arguments, harmless)
  local said = output_of(project, arguments)
  project:sh('[ -z "$GODOT_KEEP" ] || cp -r . "$GODOT_KEEP"')
  for complaint in said:gmatch("[^\n]*%u%u%u%u%u+:[^\n]*") do
    assert(complaint:find("V%-Sync") or harmless and complaint:find(harmless), said)
  end
  return project:read("found.json") and project:json("found.json")
end

local function play(project, script)
  project:write("playing.gd", source("engines/godot/playing.gd"))
  project:write(script, source("engines/godot/" .. script))
  return assert(godot(project, "--fixed-fps 30 -s " .. script))
end

local function each_pixel(ours, theirs, visit)
  assert.same({ ours.width, ours.height }, { theirs.width, theirs.height })
  for at = 1, #ours.bytes, 4 do
    visit(at, ours.bytes:byte(at, at + 3))
  end
end

local function report(what, figure)
  if os.getenv("GODOT_KEEP") then
    print(what, figure)
  end
  return figure
end

-- The share of the pixels that either covers in which the colours agree. Godot's background is black.
local function agreement(project, ours, theirs, slack)
  local covered, same, shot = 0, 0, project:image(theirs)
  each_pixel(project:image(ours), shot, function(at, r, g, b, a)
    local red, green, blue = shot.bytes:byte(at, at + 2)
    if a > 0 or red + green + blue > 0 then
      a, covered = a / 255, covered + 1
      same = same
        + (math.max(math.abs(r * a - red), math.abs(g * a - green), math.abs(b * a - blue)) <= slack and 1 or 0)
    end
  end)
  assert.is_true(covered > 500)
  return report(theirs, same / covered)
end

local function near(wanted, got, slack)
  for i, number in ipairs(wanted) do
    assert.near(number, got[i], slack)
  end
end

describe("an export in Godot", function()
  local project, found, wanted
  lazy_setup(function()
    project = Project.new({
      ["project.godot"] = SETTINGS,
      ["pipelines/pipeline.lua"] = source("engines/godot/pipeline.lua"),
      ["puppet.lua"] = source("support/puppet.lua"),
    })
    project:ok("build", "pipelines/pipeline.lua")
    project:write("assets/pipeline/gmm/.gdignore", "")
    godot(project, "--headless --import")
    found, wanted = play(project, "kit.gd"), project:json("assets/pipeline/wanted.json")
  end)

  it("gives each pixel to the sprite that gmm does", function()
    for name in pairs(wanted.shots) do
      local file = name .. ".owners.png"
      assert.is_true(agreement(project, "assets/pipeline/gmm/" .. file, file, 8) >= 0.995, name)
    end
  end)

  -- The correlation of gmm's light on white with Godot's over the albedo. The sun's is taken as on or off, since
  -- each has its own curve for light at a slant.
  local function likeness(ours, theirs)
    local light, shot =
      project:image("assets/pipeline/gmm/" .. ours .. ".light.png"), project:image(theirs .. ".light.png")
    local n, sx, sy, xx, xy, yy = 0, 0, 0, 0, 0, 0
    each_pixel(project:image("assets/pipeline/gmm/" .. theirs .. ".owners.png"), shot, function(at, r, _, _, a)
      if a > 0 then
        local x, y = light.bytes:byte(at), shot.bytes:byte(at) / math.max(r, 1)
        if wanted.shots[theirs].term == "sun" then
          x, y = x > 8 and 1 or 0, y > 0 and 1 or 0
        end
        n, sx, sy, xx, xy, yy = n + 1, sx + x, sy + y, xx + x * x, xy + x * y, yy + y * y
      end
    end)
    return report(ours .. " " .. theirs, (n * xy - sx * sy) / math.sqrt((n * xx - sx * sx) * (n * yy - sy * sy)))
  end

  it("has light and shadow on the same sides, from the sun, a carried torch and a spot", function()
    for name, other in pairs({ morning = "evening", evening = "morning", night = "later", later = "night" }) do
      assert.is_true(likeness(name, name) > 0.9, name)
      assert.is_true(likeness(other, name) < 0.5, name)
    end
    assert.is_true(likeness("room", "room") > 0.85)
  end)

  it("wears gear, aims a turret, and takes a team's colour and a palette", function()
    assert.is_true(agreement(project, "assets/pipeline/gmm/outfit.png", "outfit.png", 8) >= 0.97)
    local function channels(hex)
      return { tonumber(hex:sub(1, 2), 16), tonumber(hex:sub(3, 4), 16), tonumber(hex:sub(5, 6), 16) }
    end
    near({ 0xc0, 0x40, 0x40 }, channels(found.unswapped), 4)
    near({ 64, 96 }, channels(found.swapped), 4)
    assert.is_true(channels(found.swapped)[3] > 132) -- a lit side is not the darkest step
  end)

  it("glints by an HD sprite's roughness", function()
    local function brightest(name)
      local most, shot = 0, project:image(name .. ".png")
      for y = 100, 130 do
        for x = 188, 212 do
          most = math.max(most, shot.bytes:byte((y * shot.width + x) * 4 + 1))
        end
      end
      return report(name, most)
    end
    assert.is_true(brightest("shiny") > brightest("dull") + 60)
  end)

  it("tells of events and ends, and turns points with the facing", function()
    assert.same({ 0, "hit", 1, 1, 2, "finished", 2, 2, "hit", "finished" }, found.told)
    near({ 0.45, 0, 0.5 }, found.tip, 0.001)
  end)

  it("plays an action again once it has ended", function()
    assert.same({ 0, 0 }, found.again)
  end)

  it("leaves a sprite's lights where they are when its node is rotated", function()
    assert.near(0, found.lamp_moved, 0.001)
  end)

  it("turns a model's own front to its facing, its aim and its way", function()
    near({ -0.5, 0 }, found.fronts.faced, 0.001)
    near({ -0.7, 0 }, found.fronts.unaimed, 0.001)
    near({ 0, 0.7 }, found.fronts.aimed, 0.001)
    near({ 0.5, 0, 1, 0 }, found.fronts["Pieces/crab_0_0"], 0.001)
    near({ 0, 0.5, 0, 1 }, found.fronts["Pieces/crab_2_0"], 0.001)
    near({ 0, -0.5, 0, -1 }, found.fronts["Walkers/crab"], 0.001)
  end)

  it("tells of gear, palettes and actions that a model lacks", function()
    project:write("mistakes.gd", source("engines/godot/mistakes.gd"))
    local errors = {}
    for message in output_of(project, "--headless -s mistakes.gd"):gmatch("ERROR: ([^\n]*)") do
      table.insert(errors, message)
    end
    assert.same({
      '"squire" has no gear "head/cap"; it has ["arm/spear", "head/hat", "top/gun"]',
      '"guard" cannot take a palette; bake it with style = "pixel" and ramp_layer = true',
      '"guard" has no action "wlak"; it has ["idle", "swing", "walk"]',
    }, errors)
  end)

  it("draws 5,000 nodes that move, turn and play, with their shadows, in at most 50 calls", function()
    assert.equal(5000, found.in_view)
    assert.is_true(report("calls", found.calls) <= 50)
    assert.is_true(agreement(project, "crowd.before.png", "crowd.after.png", 8) < 0.8)
  end)

  it("collides with slopes, decks, cliffs, pieces and shores", function()
    near({ 1, 4, 1 }, found.hits.ramp, 0.01)
    near({ 5, 1.5, 1.54 }, found.hits.deck, 0.01)
    near({ 7, 3, 0.5 }, found.hits.cliff, 0.01)
    near({ 3.2, 8.5, 0.5 }, found.hits.post, 0.01)
    near({ 11, 4, 0.5 }, found.hits.shore, 0.01)
  end)

  it("finds ways up a ramp, over and under a bridge and round a post, and none into water", function()
    near({ 7.5, 1.5, 1.5 }, found.over[#found.over], 0.15)
    local leftmost = math.huge
    for _, point in ipairs(found.over) do
      leftmost = math.min(leftmost, point[1])
    end
    assert.is_true(leftmost < 2) -- by the ramp
    near({ 5, 0.5, 0 }, found.under[#found.under], 0.15)
    near({ 3.5, 9.5, 0 }, found.round[#found.round], 0.15)
    assert.is_true(math.abs(found.round[2][1] - 3.5) > 0.4 or math.abs(found.round[3][1] - 3.5) > 0.4)
    assert.is_true(found.pond[#found.pond][2] > 4 or found.pond[#found.pond][1] < 10)
  end)

  it("keeps names and titles as text", function()
    assert.equal(wanted.odd, found.title)
    assert.equal(wanted.odd, found.models[#found.models])
  end)

  it("poses a rig's bones as gmm does, and draws its meshes and skins", function()
    local worst = 0
    for i, pose in ipairs(wanted.poses) do
      for name, matrix in pairs(pose.bones) do
        for j, number in ipairs(matrix) do -- an axis counts as a point 100 pixels along it
          worst = math.max(worst, math.abs(number - found.poses[i][name][j]) * (j <= 4 and 100 or 1))
        end
      end
    end
    assert.is_true(report("pose", worst) < 0.1)
    for _, skin in ipairs({ "default", "winter" }) do
      local file = ("rig.%s.png"):format(skin)
      assert.is_true(agreement(project, "assets/pipeline/gmm/" .. file, file, 110) > 0.97, skin)
    end
  end)

  it("has the camera, heights, lights and points in the atlas format", function()
    assert.near(1, found.plain.top, 0.002)
    assert.same({ 22, "fire" }, { found.plain.rise, found.plain.light })
    near({ -7.2, -7.4 }, found.plain.tip, 0.01)
  end)
end)

describe("the godot template", function()
  local project
  lazy_setup(function()
    project = Project.new()
    assert.equal(0, project:gmm("init", "--template", "godot").status)
    local pipeline = project:read("pipelines/world.lua")
    project:write(
      "pipelines/world.lua",
      pipeline
        .. 'local view = { width = 480, height = 270, seconds = 3, cutaway = "off" }\n'
        .. 'gmm.output("owners.png", glade().glade:gbuffer(view):layer("albedo"))'
    )
    assert.same({}, project:ok("build", "pipelines/world.lua").warnings)
  end)

  it("is walked through, as its day goes by, and shows what gmm does", function()
    local found = play(project, "game.gd")
    assert.equal(4, #found.reached)
    for _, distance in ipairs(found.reached) do
      assert.is_true(report("missed by", distance) < 0.4)
    end
    assert.same({ "staff", "58b060" }, found.outfit)
    assert.is_true(found.hours > 0.1 and found.left < -0.5)
    assert.is_true(agreement(project, "assets/world/owners.png", "owners.png", 8) >= 0.995)
  end)

  it("shows a rebuild in the open editor, which keeps what is unsaved", function()
    local main = project:read("main.tscn")
    project:sh("rm -f *.png")
    project:write("addons/editing/plugin.gd", source("engines/godot/editing.gd"))
    project:write(
      "addons/editing/plugin.cfg",
      '[plugin]\nname="e"\ndescription=""\nauthor=""\nversion=""\nscript="plugin.gd"\n'
    )
    local plugin = '[editor_plugins]\nenabled=PackedStringArray("res://addons/editing/plugin.cfg")\n'
    project:write("project.godot", project:read("project.godot") .. plugin)
    project:write(
      "rebuild.sh",
      [[sed -i 's/"well", 17,/"well", 16,/' pipelines/world.lua
        sed -i 's/frames = 6/frames = 4/' models/people.lua
        "$gmm" build pipelines/world.lua]]
    )
    local found = godot(project, "--headless --editor res://main.tscn", "at exit")
    local seen = { scene = "res://main.tscn", well = "well_17_17", frames = 6, mine = true, length = 90 }
    seen.changed = "Glade/Day:length Glade/Camera:follow Glade/Camera:headroom" -- all that saving would keep
    assert.same(seen, found.before)
    assert.equal(0, found.status)
    seen.well, seen.frames = "well_16_17", 4
    assert.same(seen, found.after)
    assert.equal(main, project:read("main.tscn"))
    assert.truthy(project:read("assets/world/art/gmm/sprite.gd.uid")) -- Godot's own, which a build leaves alone
  end)
end)
