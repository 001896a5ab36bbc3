local Project = require("support.project")
local rigging = require("support.rigging")

local PRELUDE = rigging.PRELUDE

local project = rigging.project()
local function eval(code)
  return rigging.eval(project, code)
end

describe("drawing", function()
  it("copies at scale 1, averages when reducing, and leaves no seams or dark rims", function()
    local found = eval([[
      local recolor = library("ops.rig.choices.options").RECOLOR
      local draw, blank = library("native.draw").draw, gmm.image.new
      local noise = blank(9, 7, function(x, y) return x * 29 % 256, y * 91 % 256, x * y, 40 + x * 20 end)
      local checks = blank(63, 63, function(x, y) local v = (x + y) % 2 * 255 return v, v, v end)
      local fan = { image = blank(8, 8, "#ffffff80"), vertices = { 16.5, 15.5 }, uvs = { 0.5, 0.5 }, triangles = {} }
      for i = 1, 24 do
        local x, y = math.cos(i * math.pi / 12), math.sin(i * math.pi / 12)
        table.move({ 16.5 + 40 * x, 15.5 + 40 * y }, 1, 2, 2 * i + 1, fan.vertices)
        table.move({ 0.5 + x / 4, 0.5 + y / 4 }, 1, 2, 2 * i + 1, fan.uvs)
        table.move(i % 2 == 0 and { 0, i, i % 24 + 1 } or { i % 24 + 1, i, 0 }, 1, 3, 3 * i - 2, fan.triangles)
      end
      local turned = draw(blank(40, 40), { { image = blank(20, 10, "#f80"), matrix = { 0.8, 0.6, -0.6, 0.8, 14, 6 } } })
      local area, rims = 0, 0
      for r, a in turned:pixels():gmatch("(.)..(.)") do
        area, rims = area + a:byte() / 255, rims + (a ~= "\0" and r ~= "\255" and 1 or 0)
      end
      return {
        copy = draw(blank(9, 7), { { image = noise, matrix = { 1, 0, 0, 1, 0, 0 } } }):compare(noise).largest,
        grey = draw(blank(9, 9), { { image = checks, matrix = { 1 / 7, 0, 0, 1 / 7, 0, 0 } } }):compare(blank(9, 9,
          "#808080")).largest,
        seams = draw(blank(32, 32), { fan }):compare(blank(32, 32, "#ffffff80")).largest,
        area = area, rims = rims,
        hull = library("native.draw").hull(blank(9, 9):blit(blank(5, 2, "#fff"), 1, 1):blit(blank(1, 4, "#fff"),
          1, 3), 128),
        hue = { library("native.draw").recolor(blank(1, 1, "#ff000080"), recolor:read({ hue = -120 })):pixel(0, 0) },
        same = library("native.draw").recolor(noise, recolor:read()):compare(noise).largest,
      }]])
    assert.same({ 0, 0, 0, 0 }, { found.copy, found.seams, found.rims, found.same })
    assert.is_true(found.grey <= 3)
    assert.near(200, found.area, 0.5)
    assert.same({ 6, 1, 6, 3, 2, 7, 1, 7, 1, 1 }, found.hull)
    assert.same({ 0, 0, 255, 128 }, found.hue)
  end)
end)

describe("a rig", function()
  it("eases its keys, reaches with IK, and renders frames that match its layout", function()
    local found = eval([[
      local made = rig({ ik = { hold = { bone = "forearm_r" } },
        animations = { test = { duration = 1, loop = false, bones = {
        root = { translate = { { time = 0, curve = "in" }, { time = 1, x = 100 } } },
        hold = { translate = { { time = 0, x = 25, y = -40 } } },
      } } } })
      local rest, pose = made:pose().bones, made:pose("test", 0.5).bones
      local x, y = library("ops.rig.matrix").apply(pose.forearm_r, by_name(made:state().bones).forearm_r.length, 0)
      local still, frames = made:image(), made:frames({ animations = { "walk", "test" }, fps = 10, height = 64 })
      local whole = require("gmm.rig.compose")(made:parts(), made:layout())
      return {
        moved = pose.root[5] - 100, reached = { x - pose.root[5] + 100 - rest.hold[5], y - rest.hold[6] },
        differs = still:crop(still.pivot_x - 100, still.pivot_y - 300, 200, 300):compare(whole).largest,
        counts = { #frames.animations.walk.frames, #frames.animations.test.frames, frames.animations.test.loop },
        one_size = frames:get("walk_1").width == frames:get("test_11").width,
      }]])
    assert.near(31.536, found.moved, 0.01) -- CSS's ease-in, half way
    assert.near(25, found.reached[1], 1e-4)
    assert.near(-40, found.reached[2], 1e-4)
    assert.is_true(found.differs <= 1 and found.one_size)
    assert.same({ 8, 11, false }, found.counts)
  end)

  it("tries a held track as the key or the offset would pose it", function()
    local gaps = eval([[
      local function gap(a, b)
        local most = 0
        for i = 1, 6 do most = math.max(most, math.abs(a.bones.hand_l[i] - b.bones.hand_l[i])) end
        return most
      end
      local ik, held = { reach = { bone = "forearm_l" } }, { bone = "torso", kind = "rotate", values = { 20 } }
      local plain = rig({ ik = ik })
      local offset = rig({ ik = ik, bones = { torso = { offset = { rotation = 20 } } } })
      local track = { rotate = { { time = 0, angle = 20 } } }
      local keyed = rig({ ik = ik, animations = { a = { bones = { torso = track } } } })
      return {
        gap(plain:pose(nil, 0, held), offset:pose()),
        gap(rig({ ik = ik, animations = { a = {} } }):pose("a", 0.5, held), keyed:pose("a", 0.5)),
        gap(plain:pose(), offset:pose()),
      }]])
    assert.near(0, gaps[1], 1e-3)
    assert.near(0, gaps[2], 1e-3)
    assert.is_true(gaps[3] > 1)
  end)

  it("takes edits over its script, and keeps and reports those with no target", function()
    local edited = rigging.project()
    edited:sh("convert -size 124x128 xc:'#00ff00' green.png")
    local edits = [[{ "version": 1, "rigs": { "gone": {}, "hero": {
      "placements": { "hand_l": false, "hand_r": { "cx": 20 }, "lost": { "cx": 1 } }, "hidden": { "foot_l": true },
      "order": ["head", "hip"], "names": { "torso": "chest" }, "facing": "left",
      "bones": { "torso": { "offset": { "x": 7 } }, "forearm_l": { "parent": "missing" } },
      "animations": { "run": false, "idle": { "bones": { "head": { "rotate": [{ "time": 0, "angle": 9 }] } } } },
      "variants": { "v2": { "parts": { "head": { "file": "green.png" } } },
        "v3": { "from": "v2", "parts": { "head": { "recolor": { "hue": 120 } } } } },
      "textures": { "head": "v3", "foot": "original" } } } }]]
    edited:write("pipelines/eval.edits.json", edits)
    local found = edited:eval(PRELUDE .. [[
      local made = rig({ name = "hero", facing = "right", bones = { torso = { offset = { y = -3 } } },
        textures = { foot = "dark" },
        variants = { dark = { parts = { ["*"] = { recolor = { lightness = -1 } } } } } })
      local state, textures = made:state(), made:textures()
      local head, plain = made:pose().bones.head, rig({ placements = { hand_r = { cx = 20 } } }):pose().bones.head
      return {
        state = state, parts = by_name(state.parts), animations = by_name(state.animations),
          moved = { head[5] - plain[5], head[6] - plain[6] },
        colors = { { textures.head:pixel(9, 9) }, { textures["head@v2"]:pixel(9, 9) },
          { textures["foot_r@dark"]:pixel(9, 9) } },
        rolled_back = textures.foot_r == made:parts():get("foot_r"),
      }]])
    local parts = found.parts
    assert.same({ "left", 20, true }, { found.state.facing, parts.hand_r.placement.cx, parts.chest ~= nil })
    assert.is_true(parts.hand_l.unplaced ~= nil and #found.state.slots == 13 and #found.state.bones == 15)
    assert.same({ 5, 10 }, { parts.head.placement.z, parts.hip.placement.z })
    assert.near(7, found.moved[1], 1e-6)
    assert.near(-3, found.moved[2], 1e-6)
    assert.is_nil(found.animations.run)
    assert.same({ { time = 0, angle = 9 }, { time = 1.6, angle = 9 } }, found.animations.idle.bones.head.rotate)
    assert.same({ { 0, 0, 255, 255 }, { 0, 255, 0, 255 }, { 0, 0, 0, 255 } }, found.colors)
    assert.is_true(found.rolled_back)
    local said = edited:gmm("build", "pipelines/eval.lua").stderr
    for _, name in ipairs({ "lost", "missing", "gone" }) do
      assert.matches('called "' .. name .. '" any more', said)
    end
    assert.equal(edits, edited:read("pipelines/eval.edits.json"))
    edited:write(
      "pipelines/eval.edits.json",
      '{ "version": 1, "rigs": { "hero": { "bones": { "head": { "joint": 3 } } } } }'
    )
    assert.matches(
      "eval.edits.json:1: rigs.hero.bones.head.joint",
      edited:fails("build", "pipelines/eval.lua"),
      1,
      true
    )
  end)
end)

describe("gmm rig", function()
  local art = rigging.project()
  art.program = Project.OPTIMISED
  art:eval([[
    local parts, layout = require("puppet")({ boxes = { { "左腿", 100, 160, 24, 120 }, { "body", 60, 70, 80, 110 },
      { "head", 70, 20, 64, 56 } } })
    parts = parts:map(function(image, name)
      return image:blit(gmm.image.new(12, 20, "#203040"), 8, 6 + #name):blit(gmm.image.new(8, 8, "#ffe040"), 10, 40)
    end)
    gmm.output("parts", parts)
    gmm.output("hero.png", gmm.image.new(200, 300, "#fff"):blit(require("gmm.rig.compose")(parts, layout)))]])
  local function run(...)
    return art:gmm("rig", "--reference", "assets/eval/hero.png", "--parts", "assets/eval/parts", ...)
  end

  it("writes the layout, its pictures, both exports, the preview and sprites", function()
    local result = run("-o", "out", "--frames", "32", "--spine", "4.3")
    assert.equal(0, result.status, result.stderr)
    assert.equal("4.3.0", art:json("out/spine/rig.json").skeleton.spine)
    assert.matches("左腿: upper_leg on body", result.stdout, 1, true)
    assert.near(103, art:json("out/layout.json").parts.head.cx, 1)
    for name in
      ("compare.png parts.png preview.html spine/rig.atlas dragonbones/rig_tex.png frames/rig.json"):gmatch("%S+")
    do
      assert.is_string(art:read("out/" .. name), name)
    end
  end)

  it("solves one part again over a layout, and moves a part in depth", function()
    art:write(
      "known.json",
      [[{ "parts": {
      "左腿": { "cx": 113, "cy": 223, "z": 0 }, "body": { "cx": 99, "cy": 128, "z": 1 },
      "head": { "cx": 9, "cy": 9, "z": 2 } } }]]
    )
    art:write(
      "again.json",
      [[{ "version": 1, "rigs": { "rig": { "placements": { "head": "auto", "左腿": { "z": 2 } } } } }]]
    )
    assert.equal(0, run("-o", "again", "--layout", "known.json", "--edits", "again.json").status)
    local parts = art:json("again/layout.json").parts
    assert.same({ 99, 2 }, { parts.body.cx, parts["左腿"].z })
    assert.near(103, parts.head.cx, 1)
  end)

  it("keeps the doubts of solved places that are kept, until they are placed by hand", function()
    local function layout(head)
      art:write(
        "kept.json",
        ([[{ "version": 1, "rigs": { "rig": { "placements": { "左腿": "missing",
        "body": { "cx": 99, "cy": 128, "scale": 1, "confidence": 1, "sure": true },
        "head": { "cx": 9, "cy": 9, "scale": 1%s } } } } }]]):format(head)
      )
      assert.equal(0, run("-o", "kept", "--edits", "kept.json").status)
      local found, checks = art:json("kept/layout.json"), {}
      for _, finding in ipairs(found.findings) do
        checks[finding.check] = finding.parts
      end
      return { checks.missing, checks.doubtful or {}, found.confidence, found.parts.head.cx }
    end
    assert.same({ { "左腿" }, { "head" }, 0.5, 9 }, layout(', "confidence": 0.5, "sure": false'))
    assert.same({ { "左腿" }, {}, 0.63, 9 }, layout(', "confidence": 0.5, "sure": false, "twin": true'))
    assert.same({ { "左腿" }, {}, 0.5, 9 }, layout(""))
  end)

  it("has its stages as fields, and says what a call lacks", function()
    local said = eval([[
      local parts, layout = require("puppet")()
      local found = { same = gmm.rig.pictures == require("gmm.rig.pictures") }
      found.composed = gmm.rig.compose(parts, layout):hash() == require("gmm.rig.compose")(parts, layout):hash()
      for name, call in pairs({ solve = gmm.rig.solve, segment = gmm.rig.segment, frames = rig({}).frames }) do
        found[name] = select(2, pcall(call, 1))
      end
      return found]])
    assert.same({ true, true }, { said.same, said.composed })
    assert.matches("the reference must be an image, not 1", said.solve, 1, true)
    assert.matches("the sheet must be an image, not 1", said.segment, 1, true)
    assert.matches('call a method with ":"', said.frames, 1, true)
  end)

  it("takes a hint as a list, by name, or false for none", function()
    assert.same(
      { head = { 1, 2, 30, 40 }, torso = { 5, 6, 7, 8 }, hip = false },
      eval([[
        local hints = { head = { 1, 2, 30, 40 }, torso = { x = 5, y = 6, width = 7, height = 8 }, hip = false }
        return rig({ hints = hints }):settings().hints]])
    )
  end)

  it("warns of an origin that looks like fractions", function()
    local function warns(origin)
      local code = ('local gmm = require("gmm"); %s gmm.output("a.json", rig({ origin = %s }):state())'):format(
        PRELUDE,
        origin
      )
      project:write("pipelines/origin.lua", code)
      local result = project:gmm("build", "pipelines/origin.lua")
      assert.equal(0, result.status, result.stderr)
      return result.stderr:find("looks like fractions") ~= nil
    end
    assert.same({ true, false }, { warns("{ 0.5, 1 }"), warns("{ 0, 0 }") })
  end)

  it("takes the parts from a sheet", function()
    art:sh([[cd assets/eval; montage parts/head.png parts/body.png parts/左腿.png -tile 3x1 -geometry '160x160>+0+0' \
      -background '#ff00ff' sheet.png]])
    local words =
      "rig --reference assets/eval/hero.png --sheet assets/eval/sheet.png --grid 3x1 --names head,body,leg -o cut"
    assert.matches("leg: upper_leg on body", art:sh('"$gmm" ' .. words).stdout, 1, true)
    assert.near(112, art:json("cut/layout.json").parts.leg.cx, 1.5)
  end)

  it("keeps a hand placement through a rerun, and names a cycle and an empty part", function()
    art:write(
      "assets/eval/hero.edits.json",
      '{ "version": 1, "rigs": { "rig": { "placements": { "head": { "cx": 90, "cy": 50, "scale": 1 } } } } }'
    )
    assert.matches(
      "cycle: head > body > head",
      run("-o", "out", "--parent", "head=body", "--parent", "body=head").stderr,
      1,
      true
    )
    art:sh("convert -size 8x8 xc:none assets/eval/parts/nothing.png")
    local result = run("-o", "out")
    assert.equal(1, result.status)
    assert.matches("nothing.*empty", result.stderr)
    assert.equal(90, art:json("out/layout.json").parts.head.cx)
    assert.equal(2, run("-o", "out", "--hint", "head=1,2").status)
  end)
end)
