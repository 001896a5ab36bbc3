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
  local project = Project.new({ ["kit.lua"] = Project.shell("cat tests/support/valley_kit.lua") })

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
end)
