-- Light on hills and in large maps, and the metal of HD sprites in scenes.
local Project = require("support.project")

local KIT = [[
local kit = require("lamp_kit")
local CALM = { weather = { clear = { clouds = 0, fog = 0 } }, meadow = 0, bloom = 0, vignette = 0, dawn_mist = 0 }
local STEADY = { flicker = 0, color = "#ffffff", intensity = 20, radius = 12 }
local GROUND = 254
local function field(width, depth, height)
  local s = gmm.scene.new(kit.set, { size = { width, depth }, climate = CALM })
  s:ground("floor", { height = height })
  return s
end
]]

local HILLS = [[
local function hills(seed)
  math.randomseed(seed)
  local s = field(14, 14, 0.4)
  for _ = 1, 9 do
    local x, y = math.random(0, 11), math.random(0, 6)
    local to = { x + math.random(0, 2), y + math.random(0, 2) }
    s:ground(nil, { from = { x, y }, to = to, height = 3 * math.random() })
  end
  s:ground(nil, { from = { 5, 10 }, to = { 7, 12 }, height = 1.9 })
  s:ramp({ from = { 8, 11 }, to = { 10, 12 } })
  s:ramp({ from = { 3, 10 }, to = { 4, 11 } })
  return s
end
-- Whether nothing but air lies between a point and another, by small steps over the public heights.
local function is_clear(s, from, to)
  local way = { to[1] - from[1], to[2] - from[2], to[3] - from[3] }
  local steps = math.ceil(math.sqrt(way[1] ^ 2 + way[2] ^ 2) / 0.04)
  for i = 1, steps do
    local x, y, z = from[1] + way[1] * i / steps, from[2] + way[2] * i / steps, from[3] + way[3] * i / steps
    if x < 0 or y < 0 or x > 14 or y > 14 or z > 3 and way[3] > 0 then return true end
    if z < s:height(x - 0.5, y - 0.5) - 1e-6 then return false end
  end
  return true
end
-- Counts the ground's points that are surely lit or surely dark, and those of them that the render has wrong.
local function judge(s, options, light_of, blur_of, counts)
  options.width, options.height = 720, 480
  local lit, gbuffer = gmm.light.render(s, options), s:gbuffer({ width = 720, height = 480 })
  local material, heights, normals = gbuffer:layer("material"), gbuffer:layer("height"), gbuffer:layer("normal")
  for _ = 1, 800 do
    local x, y = 0.3 + 13.4 * math.random(), 0.3 + 13.4 * math.random()
    local z = s:height(x - 0.5, y - 0.5)
    local column, row = s:project({ x, y, z }, { width = 720, height = 480 })
    local high, low = heights:pixel(column, row)
    local shown = select(4, material:pixel(column, row)) == GROUND
      and math.abs((high * 256 + low) / 65535 * 24 - 4 - z) < 0.04
      and math.abs(select(2, normals:pixel(column, row)) - 127.5) < 16 -- not a rock on a ramp's flank
    local clear, blur, lift = 0, blur_of(x, y, z)
    blur = shown and blur
    for i = 0, blur and 8 or -1 do
      local near_x, near_y = x + blur * (i % 3 - 1), y + blur * (i // 3 - 1)
      local from = { math.min(math.max(near_x, 0), 14), math.min(math.max(near_y, 0), 14) }
      from[3] = s:height(from[1] - 0.5, from[2] - 0.5) + (i == 4 and lift or 0)
      clear = clear + (is_clear(s, from, light_of(from)) and 1 or 0)
    end
    if blur and clear % 9 == 0 then
      local kind = clear == 9 and "lit" or "dark"
      counts[kind] = counts[kind] + 1
      counts.wrong = counts.wrong + ((lit:pixel(column, row) > 8) ~= (clear == 9) and 1 or 0)
    end
  end
end
local counts = { lit = 0, dark = 0, wrong = 0 }
]]

describe("worlds", function()
  local project = Project.new({
    ["kit.lua"] = Project.shell("cat tests/support/scene_kit.lua"),
    ["lamp_kit.lua"] = Project.shell("cat tests/support/lamp_kit.lua"),
    ["villager.lua"] = Project.shell("cat models/people/villager.lua"),
    ["models/kit/person.lua"] = Project.shell("cat models/kit/person.lua"),
  })
  local optimised = setmetatable({ program = Project.OPTIMISED }, { __index = project })

  it("have hills whose shadows from the sun are those of exact rays", function()
    local counts = optimised:eval(KIT .. HILLS .. [[
      for seed, time in ipairs({ 0.275, 0.33, 0.45, 0.62, 0.71 }) do
        local s = hills(seed)
        local sun = gmm.light.moment(s, { time = time }).to_sun
        judge(s, { time = time, term = "sun" }, function(from)
          return { from[1] + 30 * sun[1], from[2] + 30 * sun[2], from[3] + 30 * sun[3] }
        end, function() return math.max(0.12, 0.05 / sun[3]) end, counts)
      end
      return counts]])
    assert.is_true(counts.lit > 500 and counts.dark > 200, ("%d lit, %d dark"):format(counts.lit, counts.dark))
    assert.equal(0, counts.wrong)
  end)

  it("have hills whose shadows from lamps are those of exact rays", function()
    local counts = optimised:eval(KIT .. HILLS .. [[
      for seed, at in ipairs({ { 6, 11, 1.5 }, { 9, 9, 1 }, { 4, 4, 2 }, { 11, 6, 0.8 } }) do
        local s = hills(seed)
        s:light("lamp", at[1], at[2], at[3], STEADY)
        local lamp = s:data().lights[1].at
        judge(s, { time = 0, term = "lamps" }, function() return lamp end, function(x, y, z)
          local square = (x - lamp[1]) ^ 2 + (y - lamp[2]) ^ 2 + (z - lamp[3]) ^ 2
          return square < 49 and 0.1 + 0.04 * square / math.max(math.abs(lamp[3] - z), 1), math.sqrt(square) / 20
        end, counts)
      end
      return counts]])
    assert.is_true(counts.lit > 150 and counts.dark > 50, ("%d lit, %d dark"):format(counts.lit, counts.dark))
    assert.equal(0, counts.wrong)
  end)

  it("light what stands on high ground, or far into a large map, as they do on a small plain", function()
    local seen = optimised:eval(KIT .. [[
      local function shot(size, offset, height, time)
        local s = field(size, size)
        s:place("pole", offset + 19, offset + 18)
        s:place("shelter", offset + 15, offset + 20)
        s:place("fire", offset + 20, offset + 20, { on = s:place("crate", offset + 20, offset + 20) })
        s:place("tower", offset + 30, offset + 16) -- out of view, but for its shadow
        s:light("lamp", offset + 21, offset + 18, 1.5, { flicker = 0 })
        s:walker("watchman", { { offset + 18, offset + 22 } })
        s:ground(nil, { height = height or 0 }) -- after all is placed
        return gmm.light.render(s, { time = time, width = 320, height = 200, look_at = { offset + 19, offset + 19 } })
      end
      local seen = {}
      for _, time in ipairs({ 0.3, 0.95 }) do
        local plain = shot(40, 0, nil, time)
        table.insert(seen, shot(40, 0, 2, time):compare(plain).mean)
        table.insert(seen, shot(300, 230, nil, time):compare(plain).mean)
      end
      return seen]])
    for i, mean in ipairs(seen) do
      assert.is_true(mean < 0.5, ("picture %d differs by %g"):format(i, mean))
    end
  end)

  it("cast the same shadows on the highest ground as on the lowest, where no piece stands", function()
    local seen = optimised:eval(KIT .. [[
      local function shot(height)
        local s = field(40, 40, height)
        s:ground(nil, { from = { 19, 19 }, to = { 21, 21 }, height = height + 2 })
        s:walker("villager", { { 23, 16 } })
        return gmm.light.render(s, { time = 0.35, term = "sun", width = 320, height = 200, look_at = { 18, 18 } })
      end
      return shot(14):compare(shot(0)).mean]])
    assert.is_true(seen < 1, "they differ by " .. seen)
  end)

  it("cast no shadow from a hole in raised ground, and make one of a ramp", function()
    local seen = optimised:eval(KIT .. [[
      local function shot(height)
        local s = field(12, 12)
        s:ground(nil, { from = { 0, 0 }, to = { 1, 1 }, height = 1 })
        s:ground(nil, { from = { 7, 4 }, to = { 9, 7 }, height = height })
        s:ground(false, { from = { 7, 4 }, to = { 9, 7 } })
        return gmm.light.render(s, { time = 0.3, width = 320, height = 200 })
      end
      local s = field(4, 1, function(x) return x // 2 end)
      s:ramp({ from = { 1, 0 } })
      s:ground(false, { from = { 1, 0 } })
      return { shot(3):compare(shot(0)).largest, s:data().ground.tiles[2], #s:data().ground.slopes }]])
    assert.same({ 0, 0, 0 }, seen)
  end)

  it("leave a tile's kind of cliff where a function gives it no height", function()
    local kinds = project:eval(KIT .. [[
      local s = gmm.scene.new(gmm.level.cliffs(kit.set, { rock = {}, wall = { rough = 0 } }), { size = { 5, 1 } })
      s:ground("floor")
      s:ground(nil, { from = { 0, 0 }, height = 1 })
      s:ground(nil, { height = function(x) return x == 4 and 1 or nil end, cliff = "wall" })
      local ground, kinds = s:data().ground, {}
      for i = 1, #ground.cliffs, 3 do
        kinds["at " .. ground.cliffs[i] ] = ground.looks[ground.cliffs[i + 1] ]:match("cliff_(%a+)")
      end
      return kinds]])
    assert.same({ ["at 0"] = "rock", ["at 4"] = "wall" }, kinds)
  end)

  it("keep a room's raised floor within its walls", function()
    local reach = project:eval([[
      local s, reach = require("kit").room(), 0
      s:ground(nil, { from = { 0, 0 }, to = { 6, 1 }, height = 0.5 })
      for name in pairs(s:data().looks) do
        local bounds = name:find("^cliff") and select(2, s.set:get(name)).bounds
        reach = bounds and math.max(reach, bounds.max[1], bounds.max[2]) or reach
      end
      return reach]])
    assert.is_true(reach > 0.5 and reach < 0.6, "it reaches " .. reach)
  end)

  it("give data and tiles that later changes leave alone", function()
    local seen = optimised:eval(KIT .. [[
      local function camp()
        local s = field(4, 4)
        s:place("fire", 1, 1)
        return s
      end
      local s, worst = camp(), 0
      local data, tiles, wanted = s:data(), gmm.light.tiles(s, { size = 256 }), gmm.light.tiles(camp(), { size = 256 })
      s:ground(nil, { height = 1 })
      s:place("pole", 2, 2)
      local raised = s:data()
      for _, name in ipairs(wanted.names) do
        worst = math.max(worst, tiles:get(name):compare((wanted:get(name))).largest)
      end
      local function heights(of) return ("%.2g %.2g"):format(of.pieces[1].at[3], of.lights[1].at[3]) end
      return { worst, heights(data), heights(raised) }]])
    assert.same({ 0, "0 0.6", "1 1.6" }, seen)
  end)

  it("warn of a slope whose ground has moved since", function()
    local seen = project:eval(KIT .. [[
      local s = field(6, 3, function(x) return x // 3 end)
      s:ramp({ from = { 1, 0 }, to = { 2, 2 } })
      local before = #s:check()
      s:ground(nil, { from = { 3, 0 }, to = { 5, 2 }, height = 2 })
      return { before, #s:check(), s:check()[1].message }]])
    assert.same({ 0, 1, "the slope at (2, 0) ends at 1, but the ground there is at 2; set the heights first" }, seen)
  end)

  it("take the light of hundreds of lamps, and the shadows of hundreds of walkers", function()
    local seen = optimised:eval(KIT .. [[
      local FRAME = { time = 0, term = "lamps", width = 200, height = 120, look_at = { 8, 8 } }
      local function lit(count)
        local s = field(16, 16)
        for _ = 1, count do s:light("lamp", 8, 8, 1, { flicker = 0, intensity = 2 / count }) end
        s:place("pole", 9, 8)
        return gmm.light.render(s, FRAME)
      end
      local s, dark = field(40, 40), 0
      for i = 0, 199 do s:walker("villager", { { 4 + i % 15 * 2.2, 4 + i // 15 * 2.2 } }) end
      local options = { time = 0.36, term = "sun", width = 1700, height = 900 }
      local sun, image = gmm.light.moment(s, options).to_sun, gmm.light.render(s, options)
      for _, walker in ipairs(s:data().walkers) do
        local at = walker.legs[1].from
        local behind = { at[1] - sun[1] / sun[3] * 0.5, at[2] - sun[2] / sun[3] * 0.5, 0 }
        local x, y = s:project(behind, { width = 1700, height = 900 })
        dark = dark + (image:pixel(x, y) < 30 and 1 or 0)
      end
      return { lamps = lit(150):compare(lit(1)).largest, dark = dark }]])
    assert.is_true(seen.lamps <= 1)
    assert.equal(200, seen.dark)
  end)

  it("are rendered in tiles that join, and that hold all of them", function()
    local seen = project:eval(KIT .. [[
      local s = gmm.scene.new(kit.set, { size = { 140, 4 } })
      s:ground("grass_*", { height = function(x) return x // 3 % 2 end })
      s:place("tower", 0, 0)
      for x = 1, 9, 2 do s:place("fire", x, 2) end
      local function picture(size)
        local set, parts = gmm.light.tiles(s, { size = size, time = 0.72, weather = "rain" }), {}
        for _, name in ipairs(set.names) do
          local image, meta = set:get(name)
          parts[#parts + 1] = meta.x >= -256 and meta.x < 256 and meta.y >= -512 and meta.y < 256
            and { image, meta.x + 256, meta.y + 512 } or nil
        end
        return gmm.image.compose(gmm.image.new(512, 768), parts), #set.names
      end
      local small, large, count = picture(128), picture(256)
      local window = { 160, 420, 300, 250 }
      local tower_top = select(4, small:pixel(256, 512 + 12 - 14 * 33))
      local worst = small:crop(table.unpack(window)):compare(large:crop(table.unpack(window))).largest
      return { worst = worst, count = count, top = tower_top }]])
    assert.is_true(seen.worst <= 2, "they differ by " .. seen.worst)
    assert.equal(255, seen.top)
    assert.is_true(seen.count < 100, "of the 15 by 10 round the map there are " .. seen.count)
  end)

  it("give HD metal a glint of its own colour where it mirrors the sun, tighter the smoother it is", function()
    local seen = optimised:eval(KIT .. [[
      local function glint(metal, roughness)
        local ball = gmm.iso.model({ name = "ball", build = function(m)
          local material = { color = "#e08030", metal = metal, roughness = roughness }
          m:sphere({ at = { 0, 0, 1 }, radius = 1, sides = 48, rings = 24, material = material })
        end })
        local set = gmm.iso.bake(ball, { style = "hd", tile = 64, rays = 16 })
        local s = gmm.scene.new(set, { size = { 3, 3 }, climate = CALM })
        s:place("ball", 1, 1)
        local frame = { width = 160, height = 160, time = 0.36, term = "specular" }
        local sun, image = gmm.light.moment(s, frame).to_sun, gmm.light.render(s, frame)
        local eye = gmm.iso.vector.unit({ 44 / 32, 44 / 32, 1 })
        local half = gmm.iso.vector.unit(gmm.iso.vector.add(sun, eye))
        local x, y = s:project({ 1.5 + half[1], 1.5 + half[2], 1 + half[3] }, { width = 160, height = 160 })
        local red, _, blue = image:pixel(x, y)
        return { peak = red, blue = blue, aside = (image:pixel(x - 9, y + 9)) }
      end
      return { smooth = glint(1, 0.2), rough = glint(1, 0.6), plastic = glint(0, 0.4) }]])
    assert.equal(255, seen.smooth.peak)
    assert.is_true(seen.smooth.aside < 170 and seen.rough.aside > seen.smooth.aside + 20)
    assert.is_true(seen.rough.blue < 0.5 * seen.rough.peak and seen.plastic.blue > 0.7 * seen.plastic.peak)
  end)

  it("turn a model's own front to where it walks or is told to face", function()
    local looks = optimised:eval([[
      local s = gmm.scene.new(gmm.iso.bake(gmm.iso.load("villager.lua"), { rays = 16 }), { size = { 4, 4 } })
      s:walker("villager", { { 0, 0 }, { 0, 3 }, { 3, 3 } })
      local legs, piece = s:data().walkers[1].legs, s:place("villager", 2, 0, { face = "-x" })
      return { legs[1].look, legs[2].look, piece.look.name, s:place("villager", 3, 0).look.name }]])
    assert.same({ "villager/walk#1", "villager/walk#0", "villager/idle#2", "villager/idle#0" }, looks)
  end)

  it("can be shaped by noise that is smooth, spans its range and follows its seed", function()
    local seen = project:eval([[
      local noise, seen = gmm.random.noise, { low = 0, high = 0, step = 0, sum = 0, apart = 0 }
      for i = 1, 4000 do
        local x, y = i % 200 * 0.37 - 30, i // 200 * 1.3 - 9
        local here = noise(x, y)
        seen.low, seen.high, seen.sum = math.min(seen.low, here), math.max(seen.high, here), seen.sum + here / 4000
        seen.step = math.max(seen.step, math.abs(noise(x + 0.01, y + 0.01) - here))
        seen.apart = seen.apart + math.abs(noise(x, y, 7) - here) / 4000
      end
      return seen]])
    assert.is_true(seen.low >= -1 and seen.low < -0.9 and seen.high <= 1 and seen.high > 0.9)
    assert.is_true(math.abs(seen.sum) < 0.05 and seen.step <= 0.06 and seen.apart > 0.3)
  end)

  it("name the line and the cause of a wrong height or slope", function()
    local step = "local s = field(8, 8) s:ground(nil, { from = { 4, 0 }, to = { 7, 7 }, height = 3 }) "
    for code, cause in pairs({
      ["field(4, 4, -1)"] = "from 0 to 16",
      ["field(4, 4, function(x) return x * 9 end)"] = "the height at (2, 0)",
      ["field(4, 4):ramp({ from = { 1, 1 } })"] = "set the heights first",
      [step .. "s:stairs({ from = { 3, 1 } })"] = "at least 3 tiles",
      [step .. "s:ramp({ from = { 1, 1 }, to = { 3, 1 }, toward = '-x' })"] = "higher ground toward -x",
      [step .. "s:ground(nil, { from = { 3, 5 }, height = 1 }) s:ramp({ from = { 3, 4 } })"] = "both +x and +y",
      [step .. "s:ramp({ from = { 3, 0 }, to = { 4, 0 }, toward = '-x' })"] = "+x 3, +y uneven, -x 0, -y outside",
      ["field(4, 4):ground({ height = 1 })"] = "write s:ground(nil, { ... })",
      ["field(4, 4):light('lamp', 1, 1, 1, { facing = { 0, 1, 0 } })"] = 'its kind "lamp" a cone',
      ["field(4, 4):ground(nil, { cliff = 'slate' })"] = 'kind of cliff "slate"',
      ["gmm.light.tiles(field(4, 4), { size = 101 })"] = "a multiple of 4",
    }) do
      optimised:write("pipelines/wrong.lua", 'local gmm = require("gmm") ' .. KIT .. code)
      local message = optimised:fails("build", "pipelines/wrong.lua")
      assert.truthy(message:find(cause, 1, true) and message:find("wrong.lua:%d"), message)
    end
  end)
end)
