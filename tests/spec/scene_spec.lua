local Project = require("support.project")

local KIT = 'local kit = require("kit"); '

describe("scenes", function()
  local project = Project.new({ ["kit.lua"] = Project.shell("cat tests/support/scene_kit.lua") })

  it("keeps the size of a sprite with soft edges, and its glass", function()
    local areas = project:eval([[
      local function area(options, material)
        local function ball(m) m:sphere({ at = { 0, 0, 0.3 }, radius = 0.3, material = material or "#c04040" }) end
        local s = gmm.scene.new(gmm.iso.bake({ ball = gmm.iso.model({ build = ball }) }, options), { size = { 1, 1 } })
        s:place("ball", 0, 0)
        return #s:gbuffer({ width = 64, height = 64 }):pixels("height"):gsub("...(.)", { ["\0"] = "" }) // 4
      end
      return { area({}), area({ style = "hd" }), area({ antialias = true }),
        area({ style = "hd" }, { color = "#fff", opacity = 0.1 }) }]])
    assert.is_true(areas[1] > 100 and areas[1] < 400)
    for i = 2, #areas do
      assert.near(areas[1], areas[i], 0.05 * areas[1])
    end
  end)

  it("composes two interlocking sprites as their meshes do, in either order", function()
    local seen = project:eval([[
      local function beam(m) m:box({ from = { -0.9, -0.1, 0.3 }, to = { 0.9, 0.1, 0.6 }, material = "flame" }) end
      local function arch(m)
        m:box({ from = { -0.2, -0.6, 0 }, to = { 0.2, 0.6, 0.4 }, material = "stone" })
        m:box({ from = { -0.2, -0.6, 0.5 }, to = { 0.2, 0.6, 0.8 }, material = "stone" })
      end
      local model = gmm.iso.model
      local set = gmm.iso.bake({
        beam = model({ build = beam }),
        arch = model({ build = arch }),
        both = model({ build = function(m) beam(m) arch(m) end }),
      }, { tile = 96 })
      local function glow(...)
        local s = gmm.scene.new(set, { size = { 1, 1 } })
        for _, name in ipairs({ ... }) do s:place(name, 0, 0) end
        return s:gbuffer({ width = 160, height = 160 }):pixels("material")
      end
      local function differing(a, b)
        local count = 0
        for i = 3, #a, 4 do count = count + ((a:byte(i) > 127) ~= (b:byte(i) > 127) and 1 or 0) end
        return count
      end
      local truth = glow("both")
      return { differing(glow("beam", "arch"), truth), differing(glow("arch", "beam"), truth),
        differing(glow("beam"), truth), differing(glow("arch"), truth) }]])
    -- Only pixels on the line where they meet may differ; one sprite simply over the other is far off.
    assert.is_true(seen[1] < 40 and seen[2] < 40, seen[1] .. " " .. seen[2])
    assert.is_true(seen[3] > 400 and seen[4] > 400)
  end)

  it("stacks, turns, hangs and lays things where it says", function()
    local data = project:eval(KIT .. [[
      local s = kit.room()
      s:place("crate", 1, 1, { on = s:place("bench", 1, 1, { turn = 1 }) })
      s:hang("picture", 0, 3, "-x")
      s:hang("picture", 2.5, 5, "+y", { lift = 0.25 })
      s:place("rug", 4, 4)
      local data = s:data()
      return { pieces = table.move(data.pieces, 27, 31, 1, {}),
        rug = { s:gbuffer():layer("albedo"):pixel(s:project({ 4.5, 4.5, 0 })) } }]])
    assert.same({ "bench#1", { 1.5, 2, 0 } }, { data.pieces[1].look, data.pieces[1].at })
    assert.same({ 1.5, 1.5, 0.5 }, data.pieces[2].at)
    assert.near(0.125 + 0.03, data.pieces[3].at[1], 1e-6)
    assert.near(6 - 0.125 - 0.03, data.pieces[4].at[2], 1e-6)
    assert.same({ false, true }, { data.pieces[3].cutaway ~= nil, data.pieces[4].cutaway ~= nil })
    assert.is_true(data.rug[1] > data.rug[3] * 2)
  end)

  it("plays animations, and has walkers face where they walk", function()
    local seen = project:eval(KIT .. [[
      local s = kit.room()
      s:place("fire", 5, 5)
      local function at(seconds) return s:gbuffer({ seconds = seconds }):hash() end
      local flames = { at(0) == at(0.5), at(0) == at(1) }
      s:walker("villager", { { 1, 1 }, { 4, 1, wait = 2 }, { 4, 3 }, { 1, 3 } }, { speed = 1 })
      local function top(seconds, x)
        return { s:gbuffer({ seconds = seconds }):layer("albedo"):pixel(s:project({ x, 1.5, 1.25 })) }
      end
      return { flames = flames, walker = s:data().walkers[1], before = top(0, 3.5), after = top(2, 3.5) }]])
    assert.same({ false, true }, seen.flames)
    local looks = {}
    for i, leg in ipairs(seen.walker.legs) do
      looks[i] = leg.look:match("/(.*)")
    end
    assert.same({ "walk#3", "idle#3", "walk#0", "walk#1", "walk#2" }, looks)
    assert.equal(12, seen.walker.period)
    assert.is_true(seen.before[3] < seen.before[1] and seen.after[3] > seen.after[1])
  end)

  it("counts quarter turns, however many turns were baked", function()
    local seen = project:eval([[
      local function build(m) m:box({ from = { -0.1, 0, 0 }, to = { 0.1, 0.4, 1 }, material = "stone" }) end
      local set = gmm.iso.bake({
        post = gmm.iso.model({ turns = 8, build = build }),
        sign = gmm.iso.model({ turns = 2, build = build }),
        cat = gmm.iso.model({ turns = 8, actions = { walk = { frames = 1 } }, build = build }),
      })
      local s = gmm.scene.new(set, { size = { 4, 4 } })
      s:walker("cat", { { 0, 0 }, { 2, 2 } })
      local legs = s:data().walkers[1].legs
      return { s:place("post", 1, 1, { face = "-x" }).look.name, s:place("sign", 1, 1, { turn = 2 }).look.name,
        legs[1].look, legs[2].look, select(2, pcall(s.place, s, "sign", 1, 1, { turn = 1 })) }]])
    assert.same({ "post#2", "sign#1", "cat/walk#7", "cat/walk#3" }, { table.unpack(seen, 1, 4) })
    assert.matches("none of them is 90 degrees", seen[5])
  end)

  it("finds each mistake in a plan, and none in a sound one", function()
    local kinds = project:eval(KIT .. [[
      local function problems(furnish, ceiling)
        local s = kit.room({ ["+y"] = { [3] = "door" }, ["-y"] = { [3] = "window" } },
          { size = { 7, 6 }, ceiling = ceiling or 2.25 })
        s:door(3, 5, "yard")
        s:place("crate", 3, 0)
        s:hang("picture", 1, 0, "-y")
        furnish(s)
        local kinds = {}
        for i, problem in ipairs(s:check()) do kinds[i] = problem.kind end
        return table.concat(kinds, " ")
      end
      return {
        problems(function(s) s:place("rug", 3, 0) s:wall("wall", 0, 0, "+x") s:wall("door", 0, 0, "+y") end),
        problems(function(s) s:place("bench", 2, 0) end),
        problems(function(s) s:wall("wall", 0, 0, "+x") s:wall("wall", 0, 0, "+y") end),
        problems(function(s) s:hang("picture", 3, 0, "-y") end),
        problems(function(s) s:place("pole", 3, 5.1) end),
        problems(function() end, 2.5),
      }]])
    assert.same({ "", "overlap", "unreachable", "window", "blocked unreachable unreachable", "ceiling" }, kinds)
  end)

  it("loads scenes from files, joins their doors and warns at the line", function()
    project:write("scenes/hall.lua", 'return function(kit) local s = kit.room(); s:door(1, 2, "yard"); return s end')
    project:write(
      "scenes/yard.lua",
      'return function(kit) local s = kit.meadow(); s:door(8, 9, "hall")\ns:place("crate", 1, 1)\n'
        .. 's:place("crate", 1.5, 1)\nreturn s end'
    )
    project:write(
      "pipelines/load.lua",
      'local gmm = require("gmm"); gmm.output("d.json", gmm.scene.load("scenes/*.lua", require("kit")).hall:data())'
    )
    local _, said = project:ok("build", "pipelines/load.lua")
    assert.matches('scenes/yard.lua:3: warning: "crate" at (1.5, 1) overlaps "crate" at (1, 1)', said, 1, true)
    assert.same({ { at = { 1.5, 2.5 }, to = "yard", arrive = { 8.5, 9.5 } } }, project:json("assets/load/d.json").doors)
  end)

  it("finds the way through a door from what stands beside it", function()
    local turns = project:eval(KIT .. [[
      local gmm = require("gmm")
      local function block(name, footprint, from, to)
        return gmm.iso.bake({ [name] = gmm.iso.model({ turns = 4, footprint = footprint,
          build = function(m) m:box({ from = from, to = to, material = "plank" }) end }) })
      end
      local function turn(s, x, y, options)
        s:door(x, y, "elsewhere", options)
        local doors = s:data().doors
        return doors[#doors].turn or "any"
      end
      local room, yard = kit.room({ ["+x"] = { [2] = "door" }, ["-y"] = { [0] = "door" } }), kit.meadow()
      yard:place("house", 6, 5)
      yard:place("crate", 8, 8)
      local hall = gmm.scene.new(block("stairs", { 1, 3 }, { -0.4, -1.5, 0 }, { 0.4, 1.5, 2 }), { size = { 8, 8 } })
      hall:place("stairs", 1, 1, { turn = 1 })
      return {
        doorways = { turn(room, 6, 2), turn(room, 0, 0), turn(room, 3, 0), turn(room, 0, 3, { toward = "-x" }) },
        house = { turn(yard, 7, 8), turn(yard, 9, 6), turn(yard, 7, 7), turn(yard, 12, 12) },
        stairs = { turn(hall, 4, 1), turn(hall, 2, 1) },
        front = yard:data().doors[1].body,
      }]])
    assert.same({
      doorways = { 3, 2, "any", 1 },
      house = { 2, 1, 2, "any" },
      stairs = { 1, "any" },
      front = { min = { 7, 6.5, 0 }, max = { 8, 8, 2 } },
    }, turns)
  end)

  it("lets a model's floors be walked on, turned, flipped and lifted, and no other part of it", function()
    local seen = project:eval([[
      local gmm = require("gmm")
      local function model(size, build) return gmm.iso.model({ turns = 4, footprint = size, build = build }) end
      local set = gmm.iso.bake({
        tile = model({ 1, 1 }, function(m) m:box({ size = { 1, 1, 0.01 }, material = "grass" }) end),
        crate = model({ 1, 1 }, function(m) m:box({ size = { 0.5, 0.5, 0.5 }, material = "plank" }) end),
        bridge = model({ 1, 3 }, function(m)
          m:box({ size = { 1, 3, 0.5 }, material = "plank" })
          m:floor({ from = { -0.375, -1.5, 0 }, to = { 0.375, 1.5, 0.25 } })
        end),
      })
      local s = gmm.scene.new(set, { size = { 5, 3 }, start = { 0, 1 } })
      s:ground("tile")
      s:ground("tile", { from = { 2, 0 }, to = { 2, 2 }, solid = true })
      s:door(4, 1, "elsewhere")
      local without = #s:check()
      s:place("bridge", 1, 1, { turn = 1 })
      local high = gmm.scene.new(set, { size = { 3, 3 } })
      high:place("bridge", 1, 0, { lift = 1, solid = false })
      high:place("crate", 1, 1, { lift = 1.25 })
      return { problems = { without, #s:check() }, floors = s:data().floors, rails = s:data().obstacles,
        high = { high:data().floors[1][5], #high:data().obstacles },
        flipped = select(2, set:flip():get("bridge#0")).floors[1].max }]])
    assert.same({
      problems = { 1, 0 },
      floors = { { 1, 1.125, 4, 1.875, 0.25, 0, 1 } },
      rails = { { 1, 1, 4, 1.125, 0, 0.5, 1 }, { 1, 1.875, 4, 2, 0, 0.5, 1 } },
      high = { 1.25, 1 },
      flipped = { 1.5, 0.375, 0.25 },
    }, seen)
  end)

  it("says that merged bakes need one camera", function()
    local message = project:eval_error([[
      local well = require("gmm.stock.props.well")
      local both = gmm.sprites.merge({ small = gmm.iso.bake(well), large = gmm.iso.bake(well, { tile = 64 }) })
      gmm.scene.new(both, { size = { 2, 2 } })]])
    assert.matches("merged bakes must share one tile", message)
  end)

  it("names the line and the cause of bad input", function()
    for code, cause in pairs({
      ['kit.room():place("crat", 1, 1)'] = 'unknown sprite "crat".*"crate"',
      ['kit.room():place("crate", 7, 1)'] = '"crate" at %(7, 1%) is outside the scene, which is 7x6 tiles',
      ['kit.meadow():hang("picture", 1, 1, "-y")'] = "there is no wall",
      ['kit.room():light("torch", 1, 1, 1)'] = 'unknown kind of light "torch"',
      ['local s = kit.room(); s:door(1, 1, "attic"); gmm.scene.join({ s = s })'] = 'unknown scene "attic"',
      ["gmm.light.render(gmm.scene.new(kit.set, { size = { 99, 99 }, ceiling = 3 }))"] = "57 voxels; the limit",
      ['gmm.light.render(kit.room(), { wether = "fog" })'] = 'unknown option "wether"',
    }) do
      assert.matches("pipelines/eval.lua:2: .*" .. cause, project:eval_error(KIT .. "\n" .. code))
    end
  end)
end)
