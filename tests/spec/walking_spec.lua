-- Walkers, doors and the plan checker on hills and bridges.
local Project = require("support.project")

local KIT = [[
  local kit = require("kit")
  local function legs(s)
    local found = {}
    for i, leg in ipairs(s:data().walkers[1].legs) do
      found[i] = ("%g,%g,%g"):format(table.unpack(leg.from)) .. (" %g,%g,%g "):format(table.unpack(leg.to))
        .. ("%.4g"):format(leg.seconds)
    end
    return found
  end
  local function problems(s)
    local found = {}
    for i, problem in ipairs(s:check()) do found[i] = problem.kind .. ": " .. problem.message end
    return table.concat(found, "; ")
  end
]]

describe("walking", function()
  local project = Project.new({
    ["kit.lua"] = Project.shell("cat tests/support/valley_kit.lua"),
    ["room_kit.lua"] = Project.shell("cat tests/support/scene_kit.lua"),
  })

  it("takes a walker up a ramp, over a bridge and down stairs, in legs that end where the slope does", function()
    local seen = project:eval(KIT .. [[
      local s = kit.valley()
      s:walker("villager", { { 1, 9 }, { 1, 2, wait = 2 }, { 10, 2 }, { 10, 9 } }, { speed = 1 })
      return { legs(s), { library("ops.scene.walkers").pose(s:data().walkers[1], 2.25) }, problems(s) }]])
    assert.same({
      "1.5,9.5,0 1.5,8,0 1.5",
      "1.5,8,0 1.5,6,2 2",
      "1.5,6,2 1.5,2.5,2 3.5",
      "1.5,2.5,2 1.5,2.5,2 2",
      "1.5,2.5,2 10.5,2.5,2 9",
      "10.5,2.5,2 10.5,6,2 3.5",
      "10.5,6,2 10.5,8,0 2",
      "10.5,8,0 10.5,9.5,0 1.5",
      "10.5,9.5,0 1.5,9.5,0 9",
    }, seen[1])
    assert.same({ { 1.5, 7.25, "villager/walk#2", 0.75 }, "" }, { seen[2], seen[3] })
  end)

  it("is stopped on a plateau by a piece that is lifted over the low ground and reaches onto it", function()
    local counts = project:eval([[
      local kit, counts = require("room_kit"), {}
      for i, height in ipairs({ 0, 2 }) do
        local s = kit.meadow()
        s:ground(nil, { from = { 0, 0 }, to = { 3, 15 }, height = height })
        s:place("bench", 3.4, 5, { lift = 2 })
        counts[i] = #s:data().obstacles
      end
      return counts]])
    assert.same({ 0, 1 }, counts)
  end)

  it("keeps a walker on its level at a bridge, unless a waypoint's height chooses", function()
    local heights = project:eval(KIT .. [[
      local function heights(waypoints)
        local s, found = kit.valley(), {}
        s:walker("villager", waypoints)
        for i, leg in ipairs(s:data().walkers[1].legs) do found[i] = ("%g-%g"):format(leg.from[3], leg.to[3]) end
        return table.concat(found, " ")
      end
      return {
        heights({ { 5, 0 }, { 5, 5 } }),
        heights({ { 5, 2 }, { 1, 2 } }),
        heights({ { 4, 2 }, { 5, 2 } }),
        heights({ { 4, 2 }, { 5, 2, height = 2 } }),
        heights({ { 5, 2, height = 1.5 } }),
      }]])
    assert.same({ "0-0 0-0", "2-2 2-2", "0-0 0-0", "2-2 2-2", "2-2" }, heights)
  end)

  it("counts heights that are set after the walker, and steps up what is low", function()
    local seen = project:eval(KIT .. [[
      local s = kit.plain()
      s:walker("villager", { { 0, 0 }, { 12, 0 } }, { speed = 2 })
      local before = legs(s)
      s:ground(nil, { from = { 10, 0 }, to = { 15, 9 }, height = 0.25 })
      return { before, legs(s), problems(s) }]])
    assert.same({
      { "0.5,0.5,0 12.5,0.5,0 6", "12.5,0.5,0 0.5,0.5,0 6" },
      {
        "0.5,0.5,0 10,0.5,0 4.75",
        "10,0.5,0.25 12.5,0.5,0.25 1.25",
        "12.5,0.5,0.25 10,0.5,0.25 1.25",
        "10,0.5,0 0.5,0.5,0 4.75",
      },
      "",
    }, seen)
  end)

  it("makes rails and piers solid, and leaves out what is over everyone's head", function()
    local data = project:eval(KIT .. [[
      local s = kit.valley()
      s:place("block", 1, 1)
      s:place("block", 5, 5, { lift = 1 })
      s:place("block", 4, 2, { lift = 2 })
      return { s:data().obstacles, s:data().floors }]])
    assert.same({
      { 4, 2, 8, 2.125, 1.75, 2.5, 1 },
      { 4, 2.875, 8, 3, 1.75, 2.5, 1 },
      { 6.25, 2.25, 6.75, 2.75, 0, 1.75, 1 },
      { 1, 1, 2, 2, 2, 3, 2 },
      { 4, 2, 5, 3, 2, 3, 4 },
    }, data[1])
    assert.same({ { 4, 2.125, 8, 2.875, 2, 1.75, 1 } }, data[2])
  end)

  it("carries a light at the walker's height, held back only by what is on that level", function()
    local seen = project:eval(KIT .. [[
      local data, held = kit.valley():data(), library("ops.scene.carried").held
      local light = { at = { 0, 0.5, 0.75 } }
      return { held(data, light, 5, 2.5, 2).at, held(data, light, 5, 2.5, 0).at }]])
    assert.near(2.875 - 0.1, seen[1][2], 1e-9)
    assert.same({ 2.75, { 5, 3, 0.75 } }, { seen[1][3], seen[2] })
  end)

  it("puts a door on the level of what it leads through", function()
    local doors = project:eval(KIT .. [[
      local s = kit.valley()
      s:place("hut", 10, 0)
      s:place("hut", 4, 0)
      s:door(10, 2, "on_the_plateau")
      s:door(12, 1, "under_the_cliff")
      s:door(5, 2, "under_the_bridge")
      s:door(7, 2, "on_the_bridge")
      return s:data().doors]])
    local body = { min = { 10, 1, 2 }, max = { 11, 2, 4 } }
    assert.same({ at = { 10.5, 2.5 }, z = 2, to = "on_the_plateau", turn = 2, body = body }, doors[1])
    assert.same({ at = { 12.5, 1.5 }, to = "under_the_cliff" }, doors[2])
    assert.same({ nil, 2, 2 }, { doors[3].z, doors[3].turn, doors[4].z })
  end)

  it("finds paths over ramps, stairs and bridges and under bridges, but not over cliffs", function()
    local lost = project:eval(KIT .. [[
      local function lost(without, furnish)
        local s, found = kit.valley(without), {}
        s:door(1, 1, "west") s:door(10, 1, "east") s:door(5, 2, "deck") s:door(5, 0, "gorge") s:door(15, 1, "mesa")
        if furnish then furnish(s) end
        for i, problem in ipairs(s:check()) do found[i] = problem.message:match('door to "(.*)" cannot') or "?" end
        return table.concat(found, " ")
      end
      return {
        lost(),
        lost({ stairs = true }),
        lost({ ramp = true }),
        lost({ ramp = true, bridge = true }),
        lost({ ramp = true, stairs = true }),
        lost({ stairs = true }, function(s) s:place("block", 7, 2, { lift = 2, overlap = true }) end),
        lost({ stairs = true }, function(s) s:place("block", 7, 2, { overlap = true }) end),
        lost({ bridge = true }, function(s) s:place("bridge", 4, 3, { lift = 1 }) end),
        lost({}, function(s) s:ground("grass", { from = { 4, 2 }, to = { 7, 2 }, solid = true }) end),
      }]])
    assert.same({
      "mesa",
      "mesa",
      "mesa",
      "west mesa",
      "west east deck mesa",
      "east mesa",
      "mesa",
      "deck gorge mesa",
      "gorge mesa",
    }, lost)
  end)

  it("warns of walkers who cross cliffs or are buried, and not of those who graze", function()
    local said = project:eval(KIT .. [[
      local function walking(waypoints, options)
        local s = kit.valley()
        for x = 12, 13 do
          for y = 6, 7 do s:place("block", x, y, options) end
        end
        s:walker("villager", waypoints)
        return problems(s)
      end
      return {
        walking({ { 5, 4 }, { 2, 4 } }),
        walking({ { 5, 2, height = 2 }, { 5, 4 } }),
        walking({ { 12.5, 6.5 } }),
        walking({ { 12.5, 9 }, { 12.5, 4 } }),
        walking({ { 12, 7.4 }, { 15, 7.4 } }),
        walking({ { 12, 6 }, { 13, 7 } }, { solid = false }),
        walking({ { 12, 6 }, { 13, 7 } }, { lift = 1 }),
      }]])
    local buried =
      'buried: the walker "villager" is buried in "block" at (12, %d); walkers stand only on the ground and on floors'
    assert.same({
      'cliff: the walker "villager" goes up a cliff of 2 at (3.5, 4)',
      'cliff: the walker "villager" goes up a cliff of 2 at (5, 2)',
      buried:format(6),
      buried:format(6),
      "",
      "",
      "",
    }, said)
  end)

  it("warns of pieces in cliffs, over drops and too high", function()
    local said = project:eval(KIT .. [[
      local function placing(name, x, y, options)
        local s = kit.valley({ bridge = true })
        s:ground(nil, { from = { 15, 9 }, height = 16 })
        s:place(name, x, y, options)
        return problems(s)
      end
      return {
        placing("hut", 3, 3),
        placing("hut", 7, 3),
        placing("tower", 15, 9),
        placing("hut", 2, 4) .. placing("hut", 4, 0) .. placing("block", 3.1, 1) .. placing("block", 1, 6.4)
          .. placing("tree", 3.35, 1) .. placing("tree", 3.65, 1) .. placing("block", 15, 9)
          .. placing("hut", 7, 3, { height = 2 }) .. placing("hut", 3, 3, { overlap = true })
          .. placing("hut", 3, 3, { lift = 2 }) .. placing("bridge", 3, 2),
      }]])
    assert.same({
      'buried: "hut" at (3, 3) is buried in ground that is 2 higher',
      'overhang: "hut" at (7, 3) hangs over a drop of 2',
      'height: "tower" at (15, 9) reaches up to 21, and a picture holds nothing over 20',
      "",
    }, said)
  end)

  it("checks doorways, windows and ceilings on raised ground", function()
    local said = project:eval(KIT .. [[
      kit = require("room_kit")
      local function room(height, x, y, furnish)
        local s = kit.room({ ["+y"] = { [3] = "door" }, ["-y"] = { [3] = "window" } })
        s:ground(nil, { from = { x, y }, height = height })
        if furnish then furnish(s) end
        return problems(s)
      end
      local yard = kit.meadow()
      yard:ground(nil, { height = 3 })
      yard:wall("door", 3, 5, "+y")
      yard:place("crate", 3, 5.1)
      return {
        problems(yard),
        room(0.5, 3, 5),
        room(1.5, 3, 0),
        room(0.5, 3, 0, function(s) s:place("crate", 3, 0) end),
        room(0.5, 3, 3, function(s) s:place("pole", 3, 3) end),
        room(2.5, 3, 3),
        room(0.5, 3, 3, function(s) s:door(3, 5, "yard") end),
        room(0.25, 3, 5, function(s) s:door(3, 5, "yard") end),
        room(2.25, 3, 3, function(s) s:door(3, 5, "yard") end),
      }]])
    assert.same({
      'blocked: "crate" at (3, 5.1) blocks the door of "door" at (3, 5)',
      'blocked: ground that is 0.5 high blocks the door of "door" at (3, 5)',
      'blocked: ground that is 1.5 high blocks the window of "window" at (3, 0)',
      'blocked: "crate" at (3, 0) blocks the window of "window" at (3, 0)',
      'ceiling: "pole" at (3, 3) reaches up to 2.5, through the ceiling',
      "ceiling: the ceiling is at 2.25, but the ground rises to 2.5",
      "unreachable: no path leads from the door to (3, 3)",
      "",
      "",
    }, said)
  end)

  it("gives the line of a walker's call", function()
    project:write(
      "pipelines/warn.lua",
      'local gmm, s = require("gmm"), require("kit").plain()\ns:walker("villager", { { 0, 0 }, { 4, 0 } })\n'
        .. 's:ground(nil, { from = { 4, 0 }, height = 1 })\ngmm.output("d.json", gmm.scene.join({ s = s }).s:data())'
    )
    local _, said = project:ok("build", "pipelines/warn.lua")
    assert.matches('warn.lua:2: warning: the walker "villager" goes up a cliff of 1 at (3.5, 0)', said, 1, true)
  end)
end)
