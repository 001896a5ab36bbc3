-- Clips from other files, held to a walk whose every joint is known.

local Project = require("support.project")
local humanoids = require("support.humanoids")
local models = require("support.models")

local ROLES, FRAMES = { "thigh", "shin", "foot", "toe", "forearm", "hand" }, 20

describe("clips from other files", function()
  local project = Project.new()
  local function write(name, build)
    project:write(name, humanoids.glb(build))
  end
  write("art/own.glb", { names = "plain", mesh = true, walk = "walk" })
  write("art/hero.glb", { names = "plain", mesh = true })
  write("art/clips/walk.glb", { names = "mixamo", walk = "mixamo.com", unit = 100, z_up = true, askew = true })
  write("art/clips/Hero@tread.glb", { names = "biped", walk = "Take 001", on_the_spot = true, droop = 0.7 })

  -- Each frame's joints in tiles, by side and role, and the animation.
  local function play(file, names, options, action)
    local points = {}
    for _, role in ipairs(ROLES) do
      for _, side in ipairs({ "L", "R" }) do
        table.insert(points, ("%s%s = %q"):format(side, role, humanoids.NAMES[names](role, side)))
      end
    end
    local code = [[local model = gmm.iso.import(%q, { name = "it", frames = %d, points = { %s }, %s })
      local set, frames = gmm.iso.bake(model, { tile = 4, rays = 16 }), {}
      local animation = set.animations["it/%s"]
      for i, name in ipairs(animation.frames) do frames[i] = select(2, set:get(name)).points end
      return { frames = frames, animation = animation }]]
    local played = project:eval(code:format(file, FRAMES, table.concat(points, ", "), options or "", action or "walk"))
    return played.frames, played.animation
  end

  local function assert_same_motion(expected, actual, tolerance)
    for frame, points in ipairs(expected) do
      for name, point in pairs(points) do
        for axis = 1, 3 do
          assert.near(point[axis], actual[frame][name][axis], tolerance or 0.002, name .. " in frame " .. frame)
        end
      end
    end
  end

  -- While the left foot is down it keeps its height, and with the game's travel added, its place.
  local function assert_planted(frames, animation, ankle)
    local stride, first, swung = animation.travel[2], frames[2].Lfoot, frames[17].Lfoot
    for frame = 2, FRAMES * humanoids.STANCE do
      local foot = frames[frame].Lfoot
      assert.near(ankle, foot[3], 0.003)
      assert.near(first[1], foot[1], 0.003)
      assert.near(first[2], foot[2] + stride * (frame - 2) / FRAMES, 0.005)
    end
    assert.is_true(swung[3] > ankle + 0.03)
  end

  local own, own_walk = play("art/own.glb", "plain")

  it("match bones whatever their prefix, unit, up axis and own axes", function()
    assert_planted(own, own_walk, 0.08)
    local frames, walk = play("art/hero.glb", "plain", 'clips_from = "art/clips/walk.glb"')
    assert_same_motion(own, frames)
    assert.near(humanoids.STRIDE, walk.travel[2], 0.002)
  end)

  it("bring arms from an A to a T, and find the speed of a walk on the spot", function()
    local frames, walk = play("art/hero.glb", "plain", 'clips_from = "art/clips/*.glb"', "tread")
    assert_same_motion(own, frames, 0.01) -- feet are held for as long as they are near the ground
    assert.near(humanoids.STRIDE, walk.travel[2], 0.02)
  end)

  it("know a side that is run into its word, and refuse a humanoid whose limbs they cannot tell", function()
    write("art/terse.glb", { names = "terse", mesh = true })
    assert_same_motion(own, (play("art/terse.glb", "terse", 'clips_from = "art/clips/walk.glb"')), 0.01)
    write("art/french.glb", { names = "french", mesh = true })
    local said = project:fails("bake", "art/french.glb", "--clips-from", "art/clips/walk.glb", "-o", "out")
    assert.matches("does not fit art/french.glb: .*cuisse_g.*bones", said)
  end)

  it("keep the feet of other builds on the ground and still", function()
    for _, build in ipairs({
      { thigh = 0.2, shin = 0.15, ankle = 0.12, toe = 0.2, width = 0.16, trunk = 0.8, droop = 0.8 },
      { thigh = 0.6, shin = 0.8, ankle = 0.05, toe = 0.1, width = 0.07, arm = 0.5, askew = true },
    }) do
      build.names, build.mesh = "unreal", true
      write("art/other.glb", build)
      for _, action in ipairs({ "walk", "tread" }) do
        local frames, walk = play("art/other.glb", "unreal", 'clips_from = "art/clips"', action)
        assert_planted(frames, walk, build.ankle)
        local leg = build.thigh + build.shin
        assert.near(humanoids.STRIDE, walk.travel[2] / math.min(leg / 0.87, (leg + build.ankle) / 0.95), 0.02)
        for frame, points in ipairs(frames) do -- a forearm points as its partner does
          for axis = 1, 3 do
            local wanted = (own[frame].Rhand[axis] - own[frame].Rforearm[axis]) / 0.28
            assert.near(wanted, (points.Rhand[axis] - points.Rforearm[axis]) / build.arm, 0.01)
          end
        end
      end
    end
  end)

  it("stand a loop on its pivot wherever it began, or keep its travel", function()
    write("art/far/walk.glb", { names = "plain", walk = "walk", start = 5 })
    assert_same_motion(own, (play("art/hero.glb", "plain", 'clips_from = "art/far/walk.glb"')), 0.04) -- by its mass
    local frames, walk = play("art/hero.glb", "plain", 'clips_from = "art/clips/walk.glb", root_motion = true')
    assert.near(humanoids.STRIDE / 2, frames[11].Lthigh[2] - frames[1].Lthigh[2], 0.002)
    assert.is_nil(walk.travel)
  end)

  it("follow the user's map where names say nothing", function()
    write("art/侠.glb", { names = "chinese", mesh = true, askew = true })
    local said = project:fails("bake", "art/侠.glb", "--clips-from", "art/clips/walk.glb", "-o", "out")
    assert.matches(
      "art/clips/walk.glb does not fit art/侠.glb: no partner was found for its mixamorig:Hips",
      said,
      1,
      true
    )
    local map, NAMES = {}, humanoids.NAMES
    for _, role in ipairs({ "hips", "spine", "head", "arm", table.unpack(ROLES) }) do
      for _, side in ipairs(#map < 3 and { false } or { "L", "R" }) do
        table.insert(map, ("[%q] = %q"):format(NAMES.chinese(role, side), NAMES.mixamo(role, side)))
      end
    end
    local options = ('clips_from = "art/clips/walk.glb", bones = { %s }'):format(table.concat(map, ", "))
    assert_same_motion(own, (play("art/侠.glb", "chinese", options)))
  end)

  it("name the bones that found no partner", function()
    write("art/cat.glb", { names = "unreal", mesh = true, tail = true })
    write("art/far/prowl.glb", { names = "mixamo", walk = "a", tail = true })
    local function warning(file, clips, ...)
      local small = { "--tile", "4", "--frames", "2", "-o", "out", "--force", ... }
      return select(2, project:ok("bake", file, "--clips-from", clips, table.unpack(small))):match("no partner.*")
    end
    assert.matches("no partner was found for tail of art/cat.glb", warning("art/cat.glb", "art/clips"), 1, true)
    assert.matches("for its mixamorig:Tail;", warning("art/hero.glb", "art/far/prowl.glb"), 1, true)
    assert.is_nil(warning("art/cat.glb", "art/far/prowl.glb"))
    assert.is_nil(warning("art/cat.glb", "art/clips/*.glb", "--bones", "tail="))
  end)

  it("name each clip after its file, and keep both of a name", function()
    project:sh("mkdir -p ../library/a && cp art/clips/walk.glb ../library/a/ && cp art/far/walk.glb ../library/")
    local files = { "--clips-from", "../library/**/*.glb", "--clips-from", "art/clips/Hero@tread.glb" }
    project:ok("bake", "art/hero.glb", "--tile", "4", "--frames", "2", "-o", "named", table.unpack(files))
    local names = {}
    for name in pairs(project:json("named/sprites.json").animations) do
      table.insert(names, name)
    end
    table.sort(names)
    assert.same({ "hero/library_walk", "hero/tread", "hero/walk" }, names)
  end)

  it("move a prop by its nodes' names, and morphs by theirs", function()
    local function lid(mesh)
      local g = models.gltf()
      local box = g:box({ 0, 0, 0 }, { 1, 1, 1 })
      local rise = { 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0 }
      local targets =
        { { POSITION = g:accessor(rise, 3) }, { POSITION = g:accessor({ ("\0"):rep(24):byte(1, 24) }, 3) } }
      box.targets = mesh and targets or { targets[2], targets[1] }
      local node = g:node({ name = "lid" }, { box }, g:node({ name = "chest" }))
      g.root.meshes[1].extras = { targetNames = mesh and { "tall", "none" } or { "none", "tall" } }
      if not mesh then
        g:clip(
          "open",
          { { node, "translation", { 0, 1 }, { 0, 0, 0, 0, 2, 0 } }, { node, "weights", { 0, 1 }, { 0, 0, 0, 1 } } }
        )
      end
      return g:glb()
    end
    project:write("art/chest.glb", lid(true))
    project:write("art/open.glb", lid(false))
    local tops = project:eval(models.PRELUDE .. [[
      return track(iso.import("art/chest.glb", { clips_from = "art/open.glb", frames = 3 }), "open", function(meta)
        return meta.bounds.max[3]
      end)]])
    assert.same({ 1, 2.5, 4 }, tops)
  end)

  it("take key poses with their own durations, and events", function()
    local clips =
      [[clips = { strut = { clip = "walk", times = { 0, 0.1, 0.5, 0.6 }, event_times = { step = { 0, 0.02, 0.5 } } } }]]
    local frames, strut = play("art/hero.glb", "plain", 'clips_from = "art/clips", ' .. clips, "strut")
    assert_same_motion({ own[1], own[3], own[11], own[13] }, frames)
    assert.same({ { 100, 400, 100, 400 }, { step = { 0, 2 } } }, { strut.durations, strut.events })
  end)

  it("show a clip's only frame for as long as the clip", function()
    local _, walk = play("art/own.glb", "plain", "clips = { walk = { frames = 1, loop = false } }")
    assert.equal(1, walk.fps)
  end)

  it("say what is wrong with the files or the names", function()
    for options, message in pairs({
      ['clips_from = "art/none/*.fbx"'] = "art/none/*.fbx",
      ['clips_from = "art/other.glb"'] = "art/other.glb: the file has no clips",
      ['clips_from = "art/clips", clips = { "run" }'] = 'has no clip "run"; it has tread, walk',
      ['clips_from = "art/clips", bones = { Hipz = "Hips" }'] = 'art/hero.glb has no bone "Hipz"; it has ',
      ['clips_from = "art/clips", clips = { walk = { times = { 2 } } }'] = "past the end",
      ['bones = { Hips = "Hips" }'] = "needs clips_from",
    }) do
      assert.matches(message, project:eval_error(('gmm.iso.import("art/hero.glb", { %s })'):format(options)), 1, true)
    end
    assert.matches("--clips-from", project:fails("bake", "art/clips/walk.glb", "-o", "out"), 1, true)
  end)

  it("list a large library's clips for a name that it lacks", function()
    local file = models.gltf()
    local lid = file:node({ name = "lid" }, { file:box({ 0, 0, 0 }, { 1, 1, 1 }) })
    for i = 101, 200 do
      file:clip("move" .. i, { { lid, "translation", { 0, 1 }, { 0, 0, 0, 0, 1, 0 } } })
    end
    project:write("art/many.glb", file:glb())
    local said = project:fails("bake", "art/many.glb", "--clips", "run", "-o", "out")
    assert.matches('many.glb has no clip "run"; it has move101, move102, .*, move200\n', said)
  end)

  it("play a real library on its character, at the speed of its feet", function()
    local folder = Project.checkout .. "/../shared/data/models/mannequin/"
    if not io.open(folder .. "Med_MovementBasic.glb") then
      return pending("skipped: ../shared/data is absent")
    end
    local flags = { "--clips", "Walking_A", "--tile", "8", "--points", "foot.l", "-o", "real" }
    local _, said = project:ok(
      "bake",
      folder .. "manny_med_mod.gltf",
      "--clips-from",
      folder .. "Med_MovementBasic.glb",
      table.unpack(flags)
    )
    local atlas = project:json("real/sprites.json")
    local walk, least, most = atlas.playback["manny_med_mod/Walking_A"], math.huge, -math.huge
    for _, frame in pairs(atlas.frames) do
      least, most = math.min(least, frame.points["foot.l"][2]), math.max(most, frame.points["foot.l"][2])
    end
    assert.not_matches("no partner", said)
    assert.is_true(walk.loop)
    assert.near(0.5, (most - least) / walk.travel[2], 0.15) -- a foot is down for about half of a stride
  end)
end)
