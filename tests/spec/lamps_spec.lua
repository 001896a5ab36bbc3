-- Kinds of light, climates, carried lights, and the shadows of lamps and walkers.
local Project = require("support.project")

local KIT = [[
local kit = require("lamp_kit")
local NIGHT = { time = 0, term = "lamps", cutaway = "hide" }
local STEADY = { flicker = 0, color = "#ffffff", intensity = 2, radius = 12 }
-- The linear light at any point of a render, from the four pixels round it.
local function meter(s, options)
  local image, left, top = gmm.light.render(s, options), s:project({ 0, 0, 0 })
  return function(x, y, z)
    local across, down, sum = left + 24 * (x - y) - 0.5, top + 12 * (x + y) - 0.5, { 0, 0, 0 }
    down = down - (z or 0) * s:data().camera.rise
    for corner = 0, 3 do
      local column, row = across // 1 + corner % 2, down // 1 + corner // 2
      local weight, pixel = (1 - math.abs(across - column)) * (1 - math.abs(down - row)), { image:pixel(column, row) }
      for i = 1, 3 do sum[i] = sum[i] + weight * (pixel[i] / 255) ^ 2 / (1 - 0.72 * (pixel[i] / 255) ^ 2) end
    end
    return sum
  end
end
-- What is left of the light once `add` has put something in the scene.
local function share(make, add, options)
  local s = make()
  add(s)
  local with, without = meter(s, options), meter(make(), options)
  return function(x, y, z)
    local a, b = with(x, y, z), without(x, y, z)
    return a[1] / b[1], a[2] / b[2], a[3] / b[3]
  end
end
local function lamplit(ceiling)
  return function()
    local s = kit.plain({ ceiling = ceiling })
    s:light("lamp", 6, 6, 2, STEADY)
    return s
  end
end
]]

describe("lamps", function()
  local files = { ["kit.lua"] = Project.shell("cat tests/support/scene_kit.lua") }
  files["lamp_kit.lua"] = Project.shell("cat tests/support/lamp_kit.lua")
  local project = Project.new(files)
  local optimised = setmetatable({ program = Project.OPTIMISED }, { __index = project })

  it("are of the scene's own kinds, over the stock ones", function()
    local lights = optimised:eval(KIT .. [[
      local s = kit.plain({ lights = {
        torch = { like = "fire", color = "#ff0000", by_day = 1 }, hearth = { radius = 2 }, plain = {} } })
      s:light("torch", 1, 1, 1, { radius = 3 })
      s:place("fire", 2, 2)
      s:light("plain", 3, 3, 1)
      local other = kit.plain()
      other:place("fire", 2, 2)
      return { own = s:data().lights, stock = other:data().lights[1] }]])
    local torch, plain, hearth = table.unpack(lights.own)
    assert.same({ { 1, 0, 0 }, 3, 2.2, 1 }, { torch.color, torch.radius, torch.intensity, torch.by_day })
    assert.same({ 2, 1.9, 7, 6 }, { hearth.radius, hearth.intensity, lights.stock.radius, plain.radius })
  end)

  it("light only their cone as spots, which turn with their model", function()
    local seen = optimised:eval(
      KIT
        .. [[
      local function beacon(cone, turn)
        local kind = { cone = cone, softness = 0.25, flicker = 0, radius = 12 }
        local s = kit.plain({ lights = { searchlight = kind } })
        s:place("beacon", 7, 7, { turn = turn })
        return meter(s, NIGHT)
      end
      local whole, wrong, lit = beacon(360, 0), 0, 0
      for turn, aim in pairs({ [0] = { 0, 1 }, [3] = { 1, 0 } }) do
        local spot = beacon(60, turn)
        for x = -2.9, 3, 0.2 do
          for y = -2.9, 3, 0.2 do
            local angle = math.deg(math.acos((x * aim[1] + y * aim[2] + 2) / math.sqrt(2 * (x * x + y * y + 4))))
            local part = spot(7.5 + x, 7.5 + y)[1] / whole(7.5 + x, 7.5 + y)[1]
            wrong = wrong + ((angle > 32 and part > 0 or angle < 21 and math.abs(part - 1) > 0.03) and 1 or 0)
            lit = lit + (angle < 21 and 1 or 0)
          end
        end
      end
      local s = kit.plain()
      s:light("lamp", 7, 7, 2, { cone = 90 })
      return { wrong = wrong, lit = lit, under = meter(s, NIGHT)(7.5, 7.5)[1], aside = meter(s, NIGHT)(9.7, 7.5)[1] }]]
    )
    assert.same({ 0, 0 }, { seen.wrong, seen.aside })
    assert.is_true(seen.lit > 100 and seen.under > 0.1)
  end)

  it("follow a scene's own day and weathers", function()
    local seen = optimised:eval(KIT .. [[
      local s = kit.plain({ climate = {
        day = { { time = 0.2, sun = "#ff0000", exposure = 1, night = 1 },
          { time = 0.6, sun = "#0000ff", exposure = 1, night = 0 } },
        orbit = { sun_peak = 30, moon_peak = 0, rise = 90, sweep = -180 },
        weather = { still = {}, dust = { like = "fog", tint = "#ff0000", sun = 0.5 } },
        backdrop = "#000000" } })
      s:light("lamp", 1, 1, 1, STEADY)
      local function at(time, weather) return gmm.light.moment(s, { time = time, weather = weather }) end
      local cave = kit.plain({ ceiling = 2, climate = { weather = { damp = { mist = 0.4, indoors = 0.5 } } } })
      return { noon = at(0.5, "still"), half = at(0.4, "still"), usual = at(0.4), wrapped = at(0.9, "still"),
        early = at(0.1, "still"), mist = gmm.light.moment(cave).mist,
        corner = { gmm.light.render(s, { width = 800 }):pixel(0, 0) } }]])
    for i, part in ipairs({ math.sqrt(0.75), 0, 0.5 }) do
      assert.near(part, seen.noon.to_sun[i], 1e-9)
      assert.near(({ 0.6, 0, 0.6 })[i], seen.half.sun[i], 1e-9)
      assert.near(({ 0.3, 0, 0 })[i], seen.usual.sun[i], 1e-9) -- the first by name
    end
    assert.near(1, seen.half.lights[1][1], 1e-9)
    assert.near(0.5, seen.wrapped.night, 1e-9)
    assert.near(25 / 27, seen.early.night, 1e-9)
    assert.same(
      { { 0, 0, 0 }, 0.28, 0.2, { 0, 0, 0, 255 } },
      { seen.wrapped.sun, seen.usual.fog, seen.mist, seen.corner }
    )
  end)

  it("name the line and the cause of a wrong table", function()
    local crowd = "local s = kit.plain() s:walker('watchman', { { 1, 1 } }) "
      .. "for _ = 1, 4096 do s:light('lamp', 1, 1, 1) end s:data()"
    for code, cause in pairs({
      ["kit.plain({ lights = { torch = { radious = 2 } } })"] = 'lights.torch "radious"',
      ["kit.plain({ lights = { torch = { cone = 400 } } })"] = "lights.torch.cone",
      ["kit.plain({ lights = { torch = {} } }):light('troch', 1, 1, 1)"] = '"torch"',
      ["kit.plain():light('lamp', 1, 1, 1, { cone = 9, facing = { 0, 0, 0 } })"] = "must be a direction",
      ["kit.plain({ climate = { day = { { time = 0.5 }, { time = 0.2 } } } })"] = "day[2].time must be later",
      ["kit.plain({ climate = { weather = {} } })"] = "must have a weather",
      ["gmm.light.render(kit.plain({ climate = { weather = { dust = {} } } }), { weather = 'rain' })"] = "dust",
      [crowd] = "4097 lights",
    }) do
      project:write("pipelines/wrong.lua", 'local gmm, kit = require("gmm"), require("lamp_kit")\n' .. code)
      local said = optimised:gmm("build", "pipelines/wrong.lua").stderr
      assert.truthy(said:find("wrong.lua:2", 1, true) and said:find(cause, 1, true), said)
    end
  end)

  it("go with the walker that carries them, and stay on its side of a wall", function()
    local seen = optimised:eval(KIT .. [[
      local function yard(options)
        local s = kit.plain()
        s:place("crate", 8, 6)
        s:walker("watchman", { { 4, 8 }, { 12, 8 } }, options)
        return s
      end
      local options, seen = { time = 0, term = "lamps", seconds = 2.5 }, {}
      -- By then it has gone three tiles, and is in its second frame.
      local standing = yard({ lit = false })
      seen.out = meter(standing, options)(8.5, 9.5)[1]
      standing:light("lantern", 7.6, 8, 1, { flicker = 0, intensity = 2 })
      local carried, fixed = meter(yard(), options), meter(standing, options)
      seen.ahead, seen.same = carried(9.5, 9.5)[1], fixed(9.5, 9.5)[1]
      seen.behind, seen.shaded = carried(6.5, 8.5)[1], carried(8.7, 5.6)[1]

      local room = kit.room()
      for x = 0, 6 do room:wall("wall", x, 2, "+y") end
      room:walker("watchman", { { 3, 2.1, face = "+y" } })
      local lit = meter(room, NIGHT)
      seen.near, seen.far = lit(3, 0.125, 1.2)[1], lit(3.5, 4)[1]
      return seen]])
    assert.same({ 0, 0, 0 }, { seen.out, seen.shaded, seen.far })
    assert.near(1, seen.ahead / seen.same, 0.01)
    assert.is_true(seen.ahead > 0.1 and seen.behind > 0.1 and seen.near > 0.02)
  end)

  it("throw straight edges where exact rays put them", function()
    local edges = optimised:eval(KIT .. [[
      local edges = {}
      for i, ceiling in ipairs({ false, 3 }) do
        local left = share(lamplit(ceiling), function(s) s:place("crate", 9, 6.5) end, NIGHT)
        -- The crate's top ends at x = 9.9 and z = 0.8, so its shadow ends at 6.5 + 3.4 * 2 / 1.2.
        edges[i] = {}
        for y = 7.1, 7.6, 0.025 do
          local x = 11
          while left(x, y) < 0.25 do x = x + 0.01 end
          table.insert(edges[i], x)
        end
      end
      return edges]])
    for _, edge in ipairs(edges) do
      local near, far = math.min(table.unpack(edge)), math.max(table.unpack(edge))
      assert.is_true(far - near < 0.1, far - near)
      assert.near(6.5 + 3.4 * 2 / 1.2, far, 0.35)
    end
  end)

  it("take the colour of each pane that they have crossed, indoors and out", function()
    local seen = optimised:eval(KIT .. [[
      local seen = {}
      for i, ceiling in ipairs({ false, 3 }) do
        local function make() local s = lamplit(ceiling)() s:place("screen_green", 0, 15) return s end -- for its role
        local left = share(make, function(s)
          for y = 5, 7 do s:place("screen_green", 7, y) s:place("screen_green", 9, y) end
        end, { time = 0, term = "lamps", hide = { "glass" } })
        seen[i] = { { left(7.2, 6.5) }, { left(8.6, 6.5) }, { left(10.2, 6.5) }, { left(6.5, 9) } }
      end
      return seen]])
    for _, points in ipairs(seen) do
      for i, green in ipairs({ 0.72 * 0.09, 0.72 * 0.81, 0.72 * 0.42 ^ 2 }) do
        for point, panes in ipairs({ 0, 1, 2, 0 }) do
          assert.near(green ^ panes, points[point][i], 0.025)
        end
      end
    end
  end)

  it("and the sun throw a walker's own shape", function()
    local seen = optimised:eval(KIT .. [[
      local seen = {}
      local function walk(s) s:walker("arch", { { 8, 6, face = "+y" } }) end
      local options = { time = 0.3, term = "sun", weather = "fog" }
      local sun = gmm.light.moment(kit.plain(), options).to_sun
      local sunlit, lamp = share(kit.plain, walk, options), share(lamplit(), walk, NIGHT)
      for name, point in pairs({ leg = { 0.3, 0.45 }, between = { 0, 0.45 }, body = { 0, 1 },
        over = { 0, 1.6 }, beside = { 0.6, 1 } }) do
        local y, z = table.unpack(point)
        local throw = 2 / (2 - z)
        seen[name] = { (sunlit(8.5 - z * sun[1] / sun[3], 6.5 + y - z * sun[2] / sun[3])),
          z < 1.5 and lamp(6.5 + 2 * throw, 6.5 + y * throw) or nil }
      end
      return seen]])
    for name, want in pairs({ leg = 0, between = 1, body = 0, over = 1, beside = 1 }) do
      for _, left in ipairs(seen[name]) do
        assert.near(want, left, 0.1, name)
      end
    end
  end)

  it("leave the sun to cast from above 8 tiles, and between a crown and what is under it", function()
    local seen = optimised:eval(KIT .. [[
      local options = { time = 0.44, term = "sun", weather = "fog", hide = { "tall" } }
      local function bare() local s = kit.plain() s:place("crown", 0, 15) return s end
      local sun = gmm.light.moment(bare(), options).to_sun
      local function under(left, x, y, z) return (left(x - z * sun[1] / sun[3], y - z * sun[2] / sun[3])) end
      local tower = share(bare, function(s) s:place("tower", 13, 11) end, options)
      local seen = { under(tower, 13.5, 11.5, 13.7), under(tower, 13.5, 11.5, 15) }
      options.time = 0.31
      sun = gmm.light.moment(bare(), options).to_sun
      local tree = share(bare, function(s) s:place("crown", 12, 8) s:place("crate", 12, 8) end, options)
      for _, z in ipairs({ 0.6, 1.5, 2.75 }) do table.insert(seen, under(tree, 12.5, 8.5, z)) end
      return seen]])
    assert.same({ 0, 1, 0, 1, 0 }, seen)
  end)

  it("give the same pixels on one thread without SIMD", function()
    project:write("pipelines/same.lua", 'local gmm = require("gmm")\n' .. KIT .. [[
      for _, ceiling in ipairs({ false, 3 }) do
        local s = lamplit(ceiling)()
        s:light("lamp", 9, 9, 2, { cone = 80, facing = { -1, -1, -1 } })
        s:place("screen_green", 7, 6)
        s:place("crate", 5, 8)
        s:walker("arch", { { 8, 8 } })
        s:walker("watchman", { { 7, 9 }, { 7, 4 } })
        gmm.output(tostring(ceiling) .. ".png", gmm.light.render(s, { time = 0.73, width = 333, height = 201 }))
      end]])
    optimised:ok("build", "pipelines/same.lua", "--out", "fast")
    assert.equal(0, project:sh('GMM_SIMD=off "$gmm" build pipelines/same.lua -j 1 --no-cache --out slow').status)
    assert.same(project:snapshot("fast"), project:snapshot("slow"))
  end)
end)
