-- Skeletons where the names say too little or mislead, and parts that the solver alone cannot place.
local rigging = require("support.rigging")

local project = rigging.project()
local function eval(code)
  return rigging.eval(project, code)
end

describe("the heaviest tree", function()
  it("weighs as much as the best of all trees", function()
    local faults = eval([[
      local faults, NODES = {}, 4
      for case = 1, 30 do
        local edges, weights = {}, {}
        for child = 1, NODES do
          weights[child] = {}
          for parent = 0, NODES do
            weights[child][parent] = math.random(parent == 0 and 5 or 20)
            local edge = { child = child, parent = parent, weight = weights[child][parent] }
            edges[#edges + 1] = parent ~= child and edge or nil
          end
        end
        local function total(parent_of)
          local sum = 0
          for child = 1, NODES do
            local node = child
            for _ = 1, NODES do node = node > 0 and parent_of(node) or 0 end
            sum = sum + (node == 0 and weights[child][parent_of(child)] or -1000)
          end
          return sum
        end
        local most, chosen = 0, library("ops.rig.arborescence")(edges)
        for code = 0, 5 * 5 * 5 * 5 - 1 do
          most = math.max(most, total(function(node) return code // ({ 1, 5, 25, 125 })[node] % 5 end))
        end
        faults[#faults + 1] = total(function(node) return chosen[node].parent end) ~= most and case or nil
      end
      return faults]])
    assert.same({}, faults)
  end)
end)

describe("a limb", function()
  it("runs through an unnamed part that joins two of its pieces", function()
    local tree = eval('return tree(rig({ names = { forearm_r = "object_5" } }))')
    assert.same({ "lower_arm on upper_arm_r", "hand on forearm_r" }, { tree.forearm_r, tree.hand_r })
  end)

  it("takes the piece that lies on it, though its name is the other limb's", function()
    local tree = eval([[
      return tree(rig({}, { boxes = { { "body", 40, 60, 120, 60 }, { "thigh_l", 44, 110, 16, 60 },
        { "thigh_l2", 140, 110, 16, 60 }, { "foot_r", 140, 160, 30, 16 }, { "foot_l", 44, 160, 30, 16 } } }))]])
    assert.same({ "foot on thigh_l", "foot on thigh_l2" }, { tree.foot_l, tree.foot_r })
  end)

  it("is told from its twin by a number that only the twin has, and may have a foreleg for a shin", function()
    local found = eval([[
      local function read(names)
        local said = {}
        for i, meaning in ipairs(library("ops.rig.names")(names)) do said[i] = meaning.role .. " " .. meaning.group end
        return said
      end
      return { read({ "leg", "foreleg", "leg2", "foreleg2", "body" }), read({ "foreleg", "hind_leg", "body" }) }]])
    assert.same(
      { { "leg 0", "lower_leg 0", "leg 2", "lower_leg 2", "torso " }, { "leg front", "leg back", "torso " } },
      found
    )
  end)
end)

describe("a leg in one piece that sticks out sideways", function()
  it("lifts by turning, where sliding up would take it off a flat body", function()
    local highest = eval([[
      local made, highest = rig({}, { boxes = { { "leg_l", 108, 200, 84, 8 }, { "leg_r", 8, 200, 84, 8 },
        { "foot_l", 184, 200, 8, 60 }, { "foot_r", 8, 200, 8, 60 }, { "body", 84, 196, 32, 16 } } }), 0
      for _, name in ipairs({ "walk", "run", "jump" }) do
        for frame = 0, 29 do
          local bones = made:pose(name, frame / 30).bones
          highest = math.max(highest, bones.body[6] - bones.leg_l[6], bones.body[6] - bones.leg_r[6])
        end
      end
      return highest]])
    assert.is_true(highest < 14, highest)
  end)
end)

describe("a long unnamed thing at the end of an arm that has no hand", function()
  it("is held, though it crosses the body", function()
    local tree = eval([[
      return tree(rig({}, { boxes = { { "leg", 90, 190, 20, 100 }, { "body", 70, 60, 60, 140 },
        { "thing", 10, 160, 170, 8 }, { "arm", 92, 80, 14, 92 } } }))]])
    assert.equal("weapon on arm", tree.thing)
  end)
end)

describe("a weapon in both hands", function()
  it("stays in both through the gaits and a jump, while the legs stride", function()
    local found = eval([[
      local made, matrix = rig({}, { extra = { { "rifle", 70, 165, 90, 10 } } }), library("ops.rig.matrix")
      local setup, slipped, stride = made:pose().bones, 0, 0
      for _, name in ipairs({ "walk", "run", "jump" }) do
        for frame = 0, 29 do
          local bones = made:pose(name, frame / 30).bones
          for _, hand in ipairs({ "hand_l", "hand_r" }) do
            local a = matrix.multiply(matrix.invert(setup.rifle), setup[hand])
            local b = matrix.multiply(matrix.invert(bones.rifle), bones[hand])
            slipped = math.max(slipped, math.abs(a[5] - b[5]), math.abs(a[6] - b[6]))
          end
          stride = math.max(stride, bones.foot_l[5] - bones.foot_r[5])
        end
      end
      return { slipped = slipped, stride = stride }]])
    assert.is_true(found.slipped < 5 and found.stride > 60, found.slipped .. " " .. found.stride)
  end)
end)

describe("a part that does not show", function()
  it("goes behind its other layer or behind the body, unless it may be a spare weapon", function()
    local found = eval([[
      local parts, layout = require("puppet")()
      local reference = gmm.rig.compose(parts, layout)
      local function stripes(x, y) return 255, (x + y) // 2 % 2 * 255, 255 end
      parts:add("shin_r_outline", gmm.image.new(15, 66, stripes):crop(-3, -1, 23, 74))
      parts:add("buckle", gmm.image.new(12, 10, stripes))
      parts:add("knife", gmm.image.new(12, 24, stripes))
      local made = gmm.rig({ name = "a", parts = parts, reference = reference, placements = layout.parts })
      return { tree = tree(made), unplaced = made:layout().unplaced,
        differs = gmm.rig.compose(parts, made:layout()):compare(reference).mean }]])
    assert.same({ "lower_leg on shin_r_outline", "accessory on torso" }, { found.tree.shin_r, found.tree.buckle })
    assert.same({ "knife", 0 }, { (next(found.unplaced)), found.differs })
  end)
end)

describe("parents that may be wrong", function()
  it("share one warning, with the guesses first, until they are named", function()
    local found = eval([[
      local extra = { { "sash", 72, 100, 56, 70 }, { "badge", 92, 110, 8, 8 }, { "pin", 104, 110, 8, 8 },
        { "kite", 0, 0, 8, 8 } }
      local named = { sash = { parent = "torso" }, badge = { parent = "sash" }, pin = { parent = "sash" },
        kite = { parent = false } }
      return { rig({}, { extra = extra }):findings(), rig({ bones = named }, { extra = extra }):findings() }]])
    assert.same({ 1, { "sash", "kite", "badge", "pin" }, {} }, { #found[1], found[1][1].parts, found[2] })
    assert.matches("kite on the root: the parent is a guess. badge, pin on sash: another", found[1][1].message, 1, true)
  end)
end)

describe("one picture that serves as several pieces", function()
  it("goes where each name says, whatever its margins", function()
    local found = eval([[
      local parts, layout = gmm.sprites.new(), { width = 200, height = 200, parts = {} }
      local function add(name, seed, width, height, cx, cy, margin)
        local picture = gmm.image.new(width, height, function(x, y)
          return (seed * 90 + x // 5 * 37) % 256, (seed * 50 + y // 6 * 53) % 256, (x + y) // 7 * seed * 71 % 256
        end)
        parts:add(name, picture:crop(0, 0, width + margin, height))
        layout.parts[name] = { cx = cx + margin / 2, cy = cy, scale = 1, rotation = 0, z = #parts.names }
      end
      add("body", 1, 170, 50, 100, 40, 0)
      for i, x in ipairs({ 160, 40, 100 }) do
        add("thigh" .. i, 1 + i, 24, 60, x, 85, 0)
        add("shin" .. i, 5, 20, 60, x, 135, 10 * i)
      end
      local made, off = gmm.rig({ name = "a", parts = parts, reference = gmm.rig.compose(parts, layout) }), {}
      for i = 1, 3 do off[i] = math.abs(made:layout().parts["shin" .. i].cx - layout.parts["shin" .. i].cx) // 1 end
      return off]])
    assert.same({ 0, 0, 0 }, found)
  end)
end)

describe("a weak match far from its limb", function()
  it("gives way to a guess, even at the top of the limb", function()
    local found = eval([[
      local parts, layout = require("puppet")()
      local reference, kept = gmm.rig.compose(parts, layout), library("engine.overlay")(layout.parts)
      kept.upper_arm_r = nil
      local solver = library("native.layout")
      local read = solver.read_solution
      solver.read_solution = function(...)
        local results, explained = read(...)
        for i, name in ipairs(parts.names) do
          if name == "upper_arm_r" then results[i].cy, results[i].confidence = 265, 0.6 end
        end
        return results, explained
      end
      local made = gmm.rig({ name = "a", parts = parts, reference = reference, placements = kept })
      return { made:layout().parts.upper_arm_r, layout.parts.upper_arm_r }]])
    assert.is_true(found[1].guessed)
    assert.near(found[2].cy, found[1].cy, 15)
  end)
end)

describe("the only shoulder that is drawn", function()
  it("bears one arm, so that the two swing apart", function()
    local tree = eval([[
      return tree(rig({}, { boxes = { { "arm_l", 104, 90, 14, 80 }, { "body", 70, 60, 60, 140 },
        { "arm_r", 84, 90, 14, 80 }, { "shoulder", 80, 74, 28, 28 } } }))]])
    assert.same({ "lower_arm on body", "lower_arm on shoulder" }, { tree.arm_l, tree.arm_r })
  end)
end)

describe("a coat with no body in it", function()
  it("is the torso", function()
    local tree = eval([[
      return tree(rig({}, { boxes = { { "leg", 90, 190, 20, 100 }, { "coat", 70, 60, 60, 140 },
        { "head", 80, 20, 40, 50 }, { "arm", 92, 80, 14, 92 } } }))]])
    assert.same({ "torso on root", "head on coat", "upper_leg on coat" }, { tree.coat, tree.head, tree.leg })
  end)
end)

describe("a shadow on the ground", function()
  it("bears nothing that stands on it", function()
    local tree = eval([[
      return tree(rig({}, { boxes = { { "shadow", 20, 270, 160, 28 }, { "body", 60, 60, 80, 140 },
        { "leg", 90, 190, 20, 86 }, { "spur", 106, 272, 20, 10 } } }))]])
    assert.same({ "accessory on root", "accessory on leg" }, { tree.shadow, tree.spur })
  end)
end)

describe("a faint speck of a part", function()
  it("is placed by the pixels that the other parts leave wrong", function()
    local found = eval([[
      local function body(x, y)
        return 150 + x // 9 * 37 % 90, 120 + y // 11 * 53 % 110, 90 + (x + y) // 13 * 71 % 150
      end
      local parts, layout = gmm.sprites.new(), { width = 520, height = 520, parts = {} }
      parts:add("body", gmm.image.new(500, 500, body))
      parts:add("mole", gmm.image.new(16, 12, function(x, y) return 0, 0, 40, (x < 3 or y < 3) and 70 or 0 end))
      layout.parts.body = { cx = 260, cy = 260, scale = 1, rotation = 0, z = 0 }
      layout.parts.mole = { cx = 331.5, cy = 120.5, scale = 1, rotation = 0, z = 1 }
      return gmm.rig.solve(gmm.rig.compose(parts, layout), parts).parts.mole]])
    assert.near(331.5, found.cx, 1)
    assert.near(120.5, found.cy, 1)
    assert.same({ 1, false }, { found.z, found.sure })
  end)
end)
