local Project = require("support.project")

local function new_project()
  local file <close> = assert(io.open("tests/support/puppet.lua"))
  return Project.new({ ["puppet.lua"] = file:read("a") })
end

-- rig(options, puppet's options) makes a rig, and by_name(list) indexes a list of its state.
local PRELUDE = [[
  local count = 0
  local function rig(options, shape)
    count = count + 1
    options.name = options.name or "rig" .. count
    options.parts, options.layout = require("puppet")(shape)
    return gmm.rig(options)
  end
  local function by_name(list)
    local found = {}
    for _, item in ipairs(list) do found[item.label or item.name] = item end
    return found
  end
  local function tree(made)
    local found = {}
    for _, bone in ipairs(made:state().bones) do found[bone.name] = bone.role and bone.role .. " on " .. bone.parent end
    return found
  end
]]

local HUMANOID = { hip = "hip on root", torso = "torso on hip", head = "head on torso" }
for _, side in ipairs({ "_l", "_r" }) do
  HUMANOID["upper_arm" .. side], HUMANOID["forearm" .. side] = "upper_arm on torso", "lower_arm on upper_arm" .. side
  HUMANOID["thigh" .. side], HUMANOID["shin" .. side] = "upper_leg on hip", "lower_leg on thigh" .. side
  HUMANOID["hand" .. side], HUMANOID["foot" .. side] = "hand on forearm" .. side, "foot on shin" .. side
end

local project = new_project()
local function eval(code)
  return project:eval(PRELUDE .. code)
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

describe("a rig's skeleton", function()
  it("reads roles and sides from whole words, in any spelling", function()
    -- stylua: ignore
    local expected = {
      LeftUpperArm = "upper_arm left", ["upper-arm.L"] = "upper_arm left", armUpperR = "upper_arm right",
      larm_up = "upper_arm left", RFoot = "foot right", ["Leg-Right-Bot"] = "lower_leg right",
        FOREARM_L = "lower_arm left",
      righthand = "hand right", weapon_hand_l = "weapon left", beardL = "hair left", ["ear 2"] = "ear", boots = "foot",
      ["左上臂"] = "upper_arm left", ["右小腿"] = "lower_leg right", ["头发"] = "hair", ["頭"] = "head", ["左手臂"] = "arm left",
      ["右手"] = "hand right", ["身体"] = "torso", ["马尾"] = "hair", ["腿_L"] = "leg left", ["右手剑"] = "weapon right",
      pearl = "", alarm = "", ship = "", part_7 = "", lower_body = "hip", collar = "",
    }
    local names = {}
    for name in pairs(expected) do
      names[#names + 1] = ("%q"):format(name)
    end
    assert.same(
      expected,
      eval(([[
      local names, found = { %s }, {}
      for i, meaning in ipairs(library("ops.rig.names")(names)) do
        found[names[i] ] = (meaning.role or "") .. (meaning.side and " " .. meaning.side or "")
      end
      return found]]):format(table.concat(names, ", ")))
    )
  end)

  it("is the same for clear names, a shared prefix and meaningless ones, and faces the way the toes do", function()
    local found = eval([[
      local numbered, prefixed = {}, {}
      for i, name in ipairs(require("puppet")().names) do numbered[name], prefixed[name] = "p" .. i,
        "sword_maiden_" .. name end
      local plain = rig({})
      local bones = by_name(plain:state().bones)
      return {
        trees = { tree(plain), tree(rig({ names = numbered })), tree(rig({ names = prefixed })) },
        facings = { plain:state().facing, rig({}, { mirrored = true }):state().facing,
          rig({ facing = "left" }):state().facing },
        knee = bones.shin_r.matrix, shoulder = bones.upper_arm_r.matrix, findings = plain:findings(),
      }]])
    assert.same({ HUMANOID, HUMANOID, HUMANOID }, found.trees)
    assert.same({ "right", "left", "left" }, found.facings)
    assert.same({}, found.findings)
    for _, pair in ipairs({
      { 89.5, found.knee[5] },
      { 224, found.knee[6] },
      { 81, found.shoulder[5] },
      { 91, found.shoulder[6] },
    }) do
      assert.near(pair[1], pair[2], 2)
    end
  end)

  it("joins twins that were placed on each other's side to the limbs that they lie on", function()
    local tree = eval('return tree(rig({ names = { foot_l = "foot_r", foot_r = "foot_l" } }))')
    assert.same(HUMANOID, tree)
  end)

  it("chains a tail, hangs a trinket on what it covers, and obeys what it is told", function()
    local found = eval([[
      local extra = { { "tail_tip", 20, 150, 36, 8 }, { "tail", 50, 150, 36, 10 }, { "thing", 84, 240, 8, 8 },
        { "hat", 80, 14, 40, 18 } }
      local told = rig({ bones = { thing = { role = "weapon", parent = "head", joint = { 0.5, 0.25 } },
        hat = { parent = false } } }, { extra = extra })
      return { found = tree(rig({}, { extra = extra })), told = tree(told),
        joint = by_name(told:state().bones).thing.matrix }]])
    local tree = found.found
    assert.same(
      { "tail on hip", "tail on tail", "accessory on shin_r", "face on head" },
      { tree.tail, tree.tail_tip, tree.thing, tree.hat }
    )
    assert.same(
      { "weapon on head", "face on root", 89, 243 },
      { found.told.thing, found.told.hat, found.joint[5], found.joint[6] }
    )
  end)

  it("chains a limb by its names, however near to the trunk its pieces lie", function()
    local found = eval([[
      local names = { upper_arm_r = "shouder_r", forearm_r = "arm_r" }
      local numbered = { thigh_l = "thigh1", shin_l = "shin1", foot_l = "foot1",
        thigh_r = "thigh2", shin_r = "shin2", foot_r = "foot2" }
      local toes = { { "toe_r1", 108, 280, 12, 6 }, { "toe_r2", 110, 284, 12, 6 } }
      return { tree(rig({ names = names })), tree(rig({ names = numbered })), tree(rig({}, { extra = toes })),
        library("ops.rig.names")({ "thigh_r_0", "thigh_1_r", "calf_r_0", "foot_r_1" })[2].group }]])
    assert.same({ HUMANOID, HUMANOID, "" }, { found[1], found[2], found[4] })
    assert.same({ "foot on foot_r", "foot on foot_r" }, { found[3].toe_r1, found[3].toe_r2 })
  end)

  it("gives a held thing to the hand that holds it, and says where it is unsure", function()
    local found = eval([[
      local function parent(box, z)
        local made = rig({ placements = { [box[1] ] = { z = z } } }, { extra = { box } })
        local finding = made:findings()[1]
        return tree(made)[box[1] ] .. (finding and ", " .. finding.check .. " " .. finding.parts[1] or "")
      end
      return {
        parent({ "sword", 30, 165, 82, 8 }, 14), -- it crosses the hip and a thigh, and grazes the other hand
        parent({ "b2", 20, 164, 72, 10 }, 14),
        parent({ "sword", 96, 60, 8, 90 }, 0),
        parent({ "shadow", 60, 286, 90, 12 }, 0),
        parent({ "signature", 2, 2, 30, 8 }, 0),
        parent({ "branch", 10, 290, 180, 10 }, 0),
      }]])
    assert.same({
      "weapon on hand_r",
      "weapon on hand_r, parent b2",
      "weapon on torso, parent sword",
      "accessory on root",
      "accessory on root, parent signature",
      "accessory on root, parent branch",
    }, found)
  end)

  it("hangs claws and feathers from the limb that they lie on, and loose wings from what is between them", function()
    local found = eval([[
      local extra = { { "claw", 76, 174, 4, 10 }, { "wing", 20, 90, 62, 8 }, { "wing_feather1", 24, 94, 16, 40 },
        { "wing_feather2", 36, 94, 16, 40 } }
      local token = { { "wing_l", 10, 100, 60, 40 }, { "token", 85, 120, 30, 30 }, { "wing_r", 130, 100, 60, 40 } }
      return { tree(rig({}, { extra = extra })), tree(rig({}, { boxes = token })) }]])
    assert.same(
      { "hand on hand_r", "wing on wing", "wing on wing", "wing on token", "wing on token" },
      { found[1].claw, found[1].wing_feather1, found[1].wing_feather2, found[2].wing_l, found[2].wing_r }
    )
  end)

  it("puts a pupil and its glint on the eye, and fingers on the hand though they lie on a thigh", function()
    local found = eval([[
      local eye = { { "eye", 104, 40, 18, 16 }, { "eye_pupil", 112, 44, 8, 8 }, { "eye_glint", 106, 42, 4, 4 } }
      local fingers = { { "thumb_r", 84, 170, 4, 14 }, { "index_r", 79, 174, 5, 22 }, { "middle_r", 75, 174, 5, 20 } }
      return { tree(rig({}, { extra = eye })), tree(rig({}, { extra = fingers })),
        tree(rig({}, { extra = { fingers[2] } })) }]])
    assert.same({ "face on eye", "face on eye" }, { found[1].eye_pupil, found[1].eye_glint })
    assert.same({ "hand on hand_r", "hand on hand_r" }, { found[2].index_r, found[2].middle_r })
    assert.matches("^accessory", found[3].index_r)
  end)

  it("says when names tell it too little", function()
    local found = eval(
      [[
      local made = rig({}, { name = function(name, z) return z < 3 and name or "Layer " .. z end })
      return { made:findings(), rig({}, { extra = { { "b1", 90, 90, 8, 8 }, { "b2", 90, 110, 8, 8 } } }):findings() }]]
    )
    assert.equal("names", found[1][1].check)
    assert.matches("12 of the 15 parts", found[1][1].message)
    assert.same({}, found[2])
  end)

  it("seats a rider on a mount, and walks only the mount's legs", function()
    local found = eval([[
      local made = rig({}, { boxes = {
        { "horse_leg1", 140, 200, 14, 90 }, { "horse_leg2", 50, 200, 14, 90 }, { "horse_body", 30, 170, 130, 50 },
        { "horse_head", 145, 140, 50, 44 }, { "body", 80, 110, 30, 70 }, { "head", 80, 85, 30, 30 },
        { "leg", 88, 168, 14, 60 }, { "horse_horn", 106, 100, 50, 44 },
      } })
      return { tree = tree(made), walk = by_name(made:state().animations).walk.bones }]])
    assert.same(
      { "torso on root", "torso on horse_body", "head on body", "head on horse_body", "upper_leg on body" },
      { found.tree.horse_body, found.tree.body, found.tree.head, found.tree.horse_head, found.tree.leg }
    )
    assert.equal("face on horse_head", found.tree.horse_horn)
    assert.is_true(found.walk.horse_leg1 ~= nil and found.walk.leg == nil)
  end)

  it("names what is wrong", function()
    local cases = {
      {
        '{ bones = { hip = { parent = "head" }, head = { parent = "torso" }, torso = { parent = "hip" } } }',
        "cycle: head > torso > hip > head",
      },
      { '{ bones = { head = { parent = "head" } } }', "cycle: head > head" },
      { '{ bones = { head = { parent = "torzo" } } }', 'bones.head.parent "torzo"; did you mean "torso"' },
      { '{ bones = { head = { role = "hed" } } }', '"head"' },
      { '{ names = { head = "torso" } }', 'the parts "torso" and "head" would both be called "torso"' },
      { '{ names = { head = "" } }', "names.head must be UTF-8 text" },
      { "{ meshs = {} }", 'did you mean "meshes"' },
      { '{ ik = { a = { bone = "hip" } } }', "needs two bones" },
      { '{ ik = { a = { bone = "shin_l", target = "foot_l" } } }', "which it moves" },
      {
        '{ ik = { a = { bone = "shin_l" } }, bones = { shin_l = { joint = { 0, 0 }, tip = { 0, 0 } } } }',
        "no length",
      },
      { '{ variants = { a = { from = "b" }, b = { from = "a" } } }', "made from itself" },
      { "{ animations = { a = { bones = { head = { rotate = { { angle = 1 } } } } } } }", "rotate[1] needs a time" },
    }
    local calls = {}
    for i, case in ipairs(cases) do
      calls[i] = ("select(2, pcall(function() return rig(%s):state() end))"):format(case[1])
    end
    for i, message in ipairs(eval("return { " .. table.concat(calls, ", ") .. " }")) do
      assert.matches(cases[i][2], message, 1, true)
    end
    local findings = eval("return rig({ placements = { head = { cy = 295 } } }):findings()")
    assert.same({ "error", "structure", "head" }, { findings[1].level, findings[1].check, findings[1].parts[1] })
  end)
end)

describe("the presets", function()
  local found = eval([[
    local SHAPES = {
      humanoid = {}, mirrored = { mirrored = true },
      stiff = { boxes = { { "leg_l", 100, 160, 20, 130 }, { "leg_r", 78, 160, 20, 130 },
        { "body", 70, 60, 60, 120 } } },
      blob = { boxes = { { "slime", 40, 200, 120, 90 }, { "eye", 120, 220, 14, 14 } } },
      dog = { boxes = {
        { "front_leg_l", 140, 200, 14, 90 }, { "hind_leg_l", 50, 200, 14, 90 }, { "body", 30, 170, 130, 50 },
        { "front_leg_r", 130, 200, 14, 90 }, { "hind_leg_r", 38, 200, 14, 90 }, { "head", 145, 140, 50, 44 },
      } },
      spearman = { extra = { { "spear", 78, 20, 5, 270 } } },
      bat = { boxes = {
        { "wing_l", 110, 150, 80, 24 }, { "wing_r", 10, 150, 80, 24 }, { "body", 80, 140, 40, 80 },
        { "head", 84, 110, 36, 36 },
      } },
    }
    local matrix, results = library("ops.rig.matrix"), {}
    for kind, shape in pairs(SHAPES) do
      local made = rig({}, shape)
      local state = made:state()
      -- The lowest corner of the painted rectangles.
      local function lowest(pose)
        local y = 0
        for _, slot in ipairs(state.slots) do
          local texture = slot.textures.default
          local m = matrix.multiply(pose.bones[slot.bone], texture.matrix)
          for corner = 0, 3 do
            y = math.max(y, (select(2, matrix.apply(m, corner % 2 == 0 and 3 or texture.width - 5,
              corner < 2 and 1 or texture.height - 7))))
          end
        end
        return y
      end
      local floor, result = lowest(made:pose()), { speed = by_name(state.animations).walk.speed }
      for _, animation in ipairs(state.animations) do
        local seen = { sunk = 0, risen = 0, poses = {} }
        for frame = 0, math.floor(animation.duration * 30 + 0.5) do
          local pose = made:pose(animation.name, frame / 30)
          seen.sunk, seen.risen = math.max(seen.sunk, lowest(pose) - floor), math.max(seen.risen, floor - lowest(pose))
          seen.poses[frame + 1] = pose.bones
        end
        result[animation.name] = seen
      end
      results[kind] = result
    end
    return results]])
  local NAMES = { "idle", "walk", "run", "wave", "jump", "attack" }

  it("never sink any kind of body, and leave the ground only to run or jump", function()
    for kind, result in pairs(found) do
      for _, name in ipairs(NAMES) do
        local what = ("%s %s: sunk %g, risen %g"):format(kind, name, result[name].sunk, result[name].risen)
        assert.is_true(result[name].sunk < 0.25, what)
        assert.is_true(
          name == "jump" or name == "run" or kind == "blob" or kind == "bat" or result[name].risen < 1,
          what
        )
      end
      assert.is_true(result.jump.risen > 15, kind)
    end
  end)

  it("lift a spear off the floor with no jerk", function()
    for _, name in ipairs({ "walk", "run", "jump" }) do
      local poses = found.spearman[name].poses
      for frame = 2, #poses do
        local a, b = poses[frame - 1].spear, poses[frame].spear
        assert.is_true(a[1] * b[1] + a[2] * b[2] > math.cos(math.rad(22)), name .. " " .. frame)
      end
    end
  end)

  it("close their loops, and mirror with the character", function()
    for _, name in ipairs(NAMES) do
      local poses = found.humanoid[name].poses
      assert.same(poses[1], poses[#poses])
      for frame, pose in ipairs(poses) do
        for bone, m in pairs(pose) do
          local twin = found.mirrored[name].poses[frame][bone] -- joints are found on a grid of 1.7 px
          assert.near(m[5], 200 - twin[5], 1, name .. " " .. bone)
          assert.near(m[6], twin[6], 1, name .. " " .. bone)
        end
      end
    end
  end)

  it("walk with knees forward, each arm against its leg, and a planted foot moving at the stated speed", function()
    local poses = found.humanoid.walk.poses
    for _, pose in ipairs(poses) do
      assert.is_true(pose.thigh_r[1] * pose.shin_r[2] - pose.thigh_r[2] * pose.shin_r[1] > -0.01)
    end
    assert.is_true(poses[1].foot_r[5] > poses[13].foot_r[5] + 60 and poses[1].foot_l[5] < poses[13].foot_l[5] - 60)
    assert.is_true(poses[1].hand_r[5] < poses[13].hand_r[5] - 30)
    assert.near(found.humanoid.speed, (poses[5].foot_r[5] - poses[8].foot_r[5]) * 10, 2)
    assert.near(-found.humanoid.speed, found.mirrored.speed, 3)
  end)

  it("walk four legs in four beats, gallop them in pairs, and wave and attack with no arms", function()
    -- The share of the cycle at which a leg points furthest forward.
    local function lands(animation, leg)
      local poses, latest = found.dog[animation].poses, 1
      for frame = 1, #poses - 1 do
        latest = poses[frame][leg][1] > poses[latest][leg][1] and frame or latest
      end
      return (latest - 1) / (#poses - 1)
    end
    local function after(animation, leg)
      return (lands(animation, leg) - lands(animation, "hind_leg_r")) % 1
    end
    for i, leg in ipairs({ "front_leg_r", "hind_leg_l", "front_leg_l" }) do
      assert.near(i / 4, after("walk", leg), 0.05, leg)
    end
    assert.near(0.11, after("run", "hind_leg_l"), 0.07)
    assert.near(0.42, after("run", "front_leg_r"), 0.07)
    assert.is_true(found.dog.wave.poses[19].front_leg_l[1] > 0.4)
    assert.is_true(found.dog.attack.poses[11].head[5] > found.dog.attack.poses[1].head[5] + 20)
  end)

  it("fly what has wings, and leave alone a fly that people keyed", function()
    assert.same({ true, false }, { found.bat.fly ~= nil, found.dog.fly ~= nil })
    for _, name in ipairs({ "idle", "fly" }) do
      local lowest, highest = math.huge, -math.huge
      for _, pose in ipairs(found.bat[name].poses) do
        assert.near(pose.wing_l[2], pose.wing_r[2], 0.3)
        lowest, highest = math.min(lowest, pose.wing_l[2]), math.max(highest, pose.wing_l[2])
      end
      assert.is_true(highest - lowest > 0.9 and found.bat[name].risen > 8, name)
    end
    local own = eval([[
      local fly = { bones = { head = { rotate = { { time = 0 }, { time = 2, angle = 5 } } } }, loop = false }
      local made = rig({ animations = { fly = fly } }, { extra = { { "wing", 30, 90, 60, 20 } } })
      return by_name(made:state().animations).fly]])
    assert.same({ 2, false, false }, { own.duration, own.preset ~= nil, own.bones.wing ~= nil })
  end)
end)

describe("a feature that the head's other parts cover", function()
  it("is guessed out of sight, unless it is a spare drawing or would stick out", function()
    local found = eval([[
      local worn = { { "goggles", 100, 36, 26, 20 }, { "mouth", 108, 66, 14, 6 } }
      local parts, layout = require("puppet")({ extra = worn })
      local reference, kept = gmm.rig.compose(parts, layout), layout.parts
      local sizes = { eye = { 10, 8 }, mouth_open = { 14, 9 }, hair_long = { 20, 120 }, hair_back = { 22, 24 } }
      for name, size in pairs(sizes) do
        parts:add(name, gmm.image.new(size[1], size[2], function(x, y) return 255, (x + y) // 2 % 2 * 255, 255 end))
      end
      local made = gmm.rig({ name = "a", parts = parts, reference = reference, placements = kept })
      local checks = {}
      for _, finding in ipairs(made:findings()) do checks[finding.check] = finding.parts end
      return { tree = tree(made), checks = checks, parts = made:layout().parts,
        differs = gmm.rig.compose(parts, made:layout()):compare(reference).mean }]])
    assert.same(
      { { "eye", "hair_back" }, { "hair_long", "mouth_open" } },
      { found.checks.guessed, found.checks.missing }
    )
    assert.same({ "face on head", "hair on head" }, { found.tree.eye, found.tree.hair_back })
    assert.is_true(found.parts.eye.z > found.parts.head.z and found.parts.hair_back.z < found.parts.head.z)
    assert.equal(0, found.differs)
  end)

  it("has its doubts listed from the worst, each with its chance", function()
    local message = eval([[
      local placements = { hip = { confidence = 0.9, sure = false }, head = { confidence = 0.2, sure = false } }
      return rig({ placements = placements }):findings()[1].message]])
    assert.matches("head (20% sure), hip (90% sure):", message, 1, true)
  end)
end)

describe("a waist that the pose covers", function()
  it("is guessed between the hip and the chest", function()
    local found = eval([[
      local parts, layout = require("puppet")({ boxes = { { "hip", 80, 150, 40, 30 }, { "chest", 78, 70, 44, 56 },
        { "head", 80, 30, 40, 44 }, { "belt", 70, 112, 60, 52 } } })
      local reference = gmm.rig.compose(parts, layout)
      parts:add("belly", gmm.image.new(20, 44, function(x, y) return 255, (x + y) // 2 % 2 * 255, 255 end))
      return tree(gmm.rig({ name = "a", parts = parts, reference = reference, placements = layout.parts }))]])
    assert.same({ "torso on hip", "torso on belly" }, { found.belly, found.chest })
  end)
end)

describe("a limb that the pose covers", function()
  -- The near forearm and hand are behind a shield. A spare hand and a stranger's hat are in the folder too.
  local found = eval([[
    local plain, layout = require("puppet")({ extra = { { "shield", 52, 122, 44, 64 }, { "hand_l_open", 0, 0, 12, 18 },
      { "hat", 0, 0, 30, 14 } } })
    local parts = gmm.sprites.new()
    for i, name in ipairs(plain.names) do
      local image = layout.parts[name].cy < 20 and gmm.image.new(14, 18, "#fff") or plain:get(name)
      parts:add(name, image:blit(gmm.image.new(5, 5, { 16 * i % 256, 0, 255 - 70 * i % 256 }), 5, 3 + i % 5))
    end
    layout.parts.hand_l_open, layout.parts.hat = nil, nil
    local reference, kept = gmm.rig.compose(parts, layout), {}
    for name, placement in pairs(layout.parts) do
      kept[name] = name ~= "forearm_r" and name ~= "hand_r" and placement or nil
    end
    local function made(name, forearm)
      kept.forearm_r = forearm
      kept.hat, kept.hand_l_open = name == "first" and "auto", name == "first" and "auto"
      local rig = gmm.rig({ name = name, parts = parts, reference = reference, placements = kept })
      local checks = {}
      for _, finding in ipairs(rig:findings()) do checks[finding.check] = finding.parts end
      return { tree = tree(rig), parts = rig:layout().parts, checks = checks,
        differs = gmm.rig.compose(parts, rig:layout()):compare(reference).mean }
    end
    local first = made("first")
    return { first = first, kept = made("kept", first.parts.forearm_r), out = made("out", "missing"),
      moved = made("moved", { cx = 81, cy = 149, scale = 1 }), truth = layout.parts }]])

  it("is guessed between its neighbours and out of sight, and carries what it holds", function()
    local first = found.first
    assert.same(
      { "lower_arm on upper_arm_r", "hand on forearm_r", "weapon on hand_r" },
      { first.tree.forearm_r, first.tree.hand_r, first.tree.shield }
    )
    assert.same({ { "forearm_r", "hand_r" }, { "hand_l_open", "hat" } }, { first.checks.guessed, first.checks.missing })
    assert.same({ true, false }, { first.parts.forearm_r.guessed, first.parts.forearm_r.sure })
    assert.near(found.truth.forearm_r.cx, first.parts.forearm_r.cx, 5)
    assert.near(found.truth.forearm_r.cy, first.parts.forearm_r.cy, 5)
    assert.is_true(first.differs < 0.1)
  end)

  it("stays a guess when it is kept, stays out when it was stored as missing, and yields to a hand", function()
    assert.same({ "forearm_r", "hand_r" }, found.kept.checks.guessed)
    assert.is_nil(found.out.parts.forearm_r)
    assert.same({ { "hand_r" }, true }, { found.moved.checks.guessed, found.moved.parts.forearm_r.sure })
  end)
end)

describe("any heap of parts", function()
  it("gives one tree, the layout as its setup pose, and animations that close", function()
    local faults = eval([[
      local WORDS = { "hip", "body", "neck", "head", "arm", "forearm", "hand",
        "leg", "shin", "foot", "tail", "cape", "gun", "x", "x" }
      local random, matrix, faults = math.random, library("ops.rig.matrix"), {}
      for case = 1, 20 do
        local boxes = {}
        for i = 1, random(1, 9) do
          local name = WORDS[case % 4 == 0 and #WORDS or random(#WORDS)] .. ({ "_l_", "_r_", "_" })[random(3)] .. i
          boxes[i] = { name, random(60, 110), random(100, 190), random(1, 40), random(1, 70) }
        end
        local made = rig({ meshes = { [boxes[1][1] ] = { wave = true, grid = { 1, 2 } } } }, { boxes = boxes })
        local state, setup = made:state(), made:pose()
        gmm.json.encode(state) -- which refuses NaN
        for _, slot in ipairs(state.slots) do
          local texture, placed = slot.textures.default, made:layout().parts[slot.bone]
          local m = matrix.multiply(setup.bones[slot.bone], texture.matrix)
          local x, y = matrix.apply(m, texture.width / 2, texture.height / 2)
          local off = math.abs(x - placed.cx) + math.abs(y - placed.cy)
          faults[#faults + 1] = not slot.mesh and off > 0.01 and case or nil
        end
        for _, animation in ipairs(state.animations) do
          local first, last = made:pose(animation.name, 0), made:pose(animation.name, animation.duration)
          faults[#faults + 1] = gmm.json.encode(first.bones) ~= gmm.json.encode(last.bones) and case or nil
        end
        faults[#faults + 1] = #state.bones ~= #boxes + 1 and case or nil
      end
      return faults]])
    assert.same({}, faults)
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
    local edited = new_project()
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
  local art = new_project()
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
