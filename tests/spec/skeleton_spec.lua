local rigging = require("support.rigging")

local HUMANOID = { hip = "hip on root", torso = "torso on hip", head = "head on torso" }
for _, side in ipairs({ "_l", "_r" }) do
  HUMANOID["upper_arm" .. side], HUMANOID["forearm" .. side] = "upper_arm on torso", "lower_arm on upper_arm" .. side
  HUMANOID["thigh" .. side], HUMANOID["shin" .. side] = "upper_leg on hip", "lower_leg on thigh" .. side
  HUMANOID["hand" .. side], HUMANOID["foot" .. side] = "hand on forearm" .. side, "foot on shin" .. side
end

local project = rigging.project()
local function eval(code)
  return rigging.eval(project, code)
end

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
