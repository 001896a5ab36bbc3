local Project = require("support.project")

local KIT = [[
local kit, render = require("kit"), gmm.light.render
local function brightest(image)
  return image:compare(gmm.image.new(image.width, image.height, "#000000")).largest
end
]]

describe("light", function()
  local project = Project.new({ ["kit.lua"] = Project.shell("cat tests/support/scene_kit.lua") })
  local optimised = setmetatable({ program = Project.OPTIMISED }, { __index = project })

  it("lets no sun into a sealed room at any hour, whatever is cut away", function()
    local seen = optimised:eval(KIT .. [[
      local sealed, most = kit.room(), 0
      for hour = 0, 95 do
        for _, term in ipairs({ "sun", "shafts" }) do
          local cutaway = ({ "hide", "ghost", "off" })[hour % 3 + 1]
          local options = { time = hour / 96, term = term, cutaway = cutaway, width = 336, height = 248 }
          most = math.max(most, brightest(render(sealed, options)))
        end
      end
      local open = kit.room({ ["+x"] = { [2] = "window" } })
      return { most, brightest(render(open, { term = "sun" })), brightest(render(open, { term = "shafts" })) }]])
    assert.equal(0, seen[1])
    assert.is_true(seen[2] > 200 and seen[3] > 20)
  end)

  it("lands a sun patch within a voxel of height / tan(altitude)", function()
    local patches = project:eval(KIT .. [[
      local s, patches = kit.room({ ["+x"] = { [2] = "window" } }), {}
      for i, time in ipairs({ 0.31, 0.335, 0.36 }) do
        local options = { time = time, term = "sun", cutaway = "hide" }
        local image, sun = render(s, options), gmm.light.moment(s, options).to_sun
        local full = brightest(image) / 255
        local function lit(x, y) return image:pixel(x, y) / 255 > math.sqrt(full ^ 2 / (2 - 0.72 * full ^ 2)) end
        -- Along the patch's middle, each pixel's own point on the floor.
        local left, top = s:project({ 0, 0, 0 })
        local near, far = 99, 0
        for y = 0, image.height - 1 do
          for x = 0, image.width - 1 do
            local across, down = (x + 0.5 - left) / 24, (y + 0.5 - top) / 12
            local inward, aside = 7 - (down + across) / 2, (down - across) / 2 - 2.5
            if math.abs(aside + inward * sun[2] / sun[1]) < 0.1 and inward > 0.2 and inward < 6.8 and lit(x, y) then
              near, far = math.min(near, inward), math.max(far, inward)
            end
          end
        end
        patches[i] = { near = near, far = far, throw = sun[1] / sun[3] }
      end
      return patches]])
    for _, patch in ipairs(patches) do
      -- The sill's inner edge cuts the near end, and the lintel's outer edge the far one.
      assert.near(0.125 + 0.75 * patch.throw, patch.near, 1 / 16)
      assert.near(1.75 * patch.throw, patch.far, 1 / 16)
    end
  end)

  it("throws each pane's own colour on the floor, and traces single rays", function()
    local seen = project:eval(KIT .. [[
      local windows = {}
      for i, tint in ipairs(kit.TINTS) do windows[i] = "window_" .. tint end
      local s, options, seen = kit.room({ ["+x"] = windows }), { time = 0.335, term = "sun", cutaway = "hide" }, {}
      local moment = gmm.light.moment(s, options)
      local sun = moment.to_sun
      for i, tint in ipairs(kit.TINTS) do
        local point = { 7 - 1.25 * sun[1] / sun[3], i + 0.5 - 1.25 * sun[2] / sun[3], 0 }
        seen[tint] = { pixel = kit.probe(s, point, options), ray = gmm.light.trace(s, point, sun) }
      end
      return { tints = seen, sun = moment.sun, wall = { gmm.light.trace(s, { 3, 3, 1 }, { -2, 0, 0 }) } }]])
    assert.same({ { 0, 0, 0 }, 2.875 }, seen.wall)
    local panes = { violet = { 0.64, 0.38, 1, 0.7 }, azure = { 0.3, 0.49, 1, 0.74 }, gold = { 1, 0.77, 0.3, 0.77 } }
    panes.rose, panes.green = { 1, 0.3, 0.25, 0.67 }, { 0.3, 0.9, 0.42, 0.72 }
    for tint, pane in pairs(panes) do
      local want = { pane[1] ^ 2 * pane[4], pane[2] ^ 2 * pane[4], pane[3] ^ 2 * pane[4] }
      local got = {}
      for i = 1, 3 do
        assert.near(want[i], seen.tints[tint].ray[i], 1e-5)
        local square = (seen.tints[tint].pixel[i] / 255) ^ 2
        got[i] = square / (1 - 0.72 * square) / seen.sun[i]
      end
      for i = 1, 3 do -- the sun map holds a tint in 63 steps
        assert.near(want[i] / math.max(table.unpack(want)), got[i] / math.max(table.unpack(got)), 0.03)
      end
    end
  end)

  -- What is left of the sun at a point, against the same scene with no glass.
  local SHARE = KIT
    .. [[
    local function share(s, bare, point, options)
      local got, whole, parts = kit.probe(s, point, options), kit.probe(bare, point, options), {}
      local function linear(byte) return (byte / 255) ^ 2 / (1 - 0.72 * (byte / 255) ^ 2) end
      for i = 1, 3 do parts[i] = linear(got[i]) / linear(whole[i]) end
      return parts
    end
    ]]
  local GOLD, GREEN = { 0.77, 0.77 ^ 3, 0.77 * 0.09 }, { 0.72 * 0.09, 0.72 * 0.81, 0.72 * 0.42 ^ 2 }
  local BOTH = { GOLD[1] * GREEN[1], GOLD[2] * GREEN[2], GOLD[3] * GREEN[3] }

  local function assert_tints(want, got)
    for name, tint in pairs(want) do
      for i = 1, 3 do -- the sun map holds a tint in 63 steps
        assert.near(tint[i], got[name][i], 0.025, name)
      end
    end
  end

  it("tints a room's sunlight by the panes that it has crossed, and by none that lie ahead", function()
    local seen = optimised:eval(SHARE .. [[
      local options = { time = 0.3, term = "sun", cutaway = "hide" }
      local function room(window, far)
        return kit.room({ ["+x"] = { window, window, window, window }, ["-x"] = far and { far, far, far, far } })
      end
      local bare = room(false)
      local sun = gmm.light.moment(bare, options).to_sun
      local floor = { 7 - 1.1 * sun[1] / sun[3], 2.5 - 1.1 * sun[2] / sun[3], 0 }
      local seen = { double = share(room("window_double"), bare, floor, options) }

      -- Marks alone, so that nothing hides the floor or the air.
      local veil = gmm.iso.model({ name = "veil", build = function(m)
        m:box({ size = { 0.01, 0.01, 0.001 } })
        m:mark({ from = { 0, -3, -0.5 }, to = { 0.0625, 3, 2.25 }, glass = "green" })
      end })
      kit.set = gmm.sprites.merge({ kit.set, gmm.iso.bake(veil, { tile = 48 }) })
      local function veiled(x)
        local s = room("window_gold")
        s:place("veil", x, 2.5)
        return s
      end
      seen.behind = share(veiled(6), bare, floor, options)
      seen.between = share(veiled(floor[1] - 1), bare, floor, options)

      options.term, options.time = "shafts", 0.265
      local function air(s) return kit.probe(s, { 4, 2.5, 1 }, options) end
      local crossed = room("window_gold", "window_green")
      seen.air = { air(room("window_gold")), air(veiled(0)), air(crossed), air(veiled(6.2)) }
      return seen]])
    assert_tints({ double = BOTH, behind = BOTH, between = GOLD }, seen)
    local gold, ahead, leaving, both = table.unpack(seen.air)
    assert.same({ gold, gold }, { ahead, leaving })
    assert.is_true(gold[1] > gold[2] and gold[1] > 20 and both[1] < gold[1] / 2)
  end)

  it("tints sunlight through glass outdoors, and shades what stands under it", function()
    local seen = optimised:eval(SHARE .. [[
      local options = { time = 0.36, term = "sun", weather = "fog", hide = { "glass" } }
      local bare, s = kit.meadow(), kit.meadow()
      bare:place("screen_green", 0, 0) -- for its role
      s:place("shelter", 9, 4)
      for y = 10, 11 do s:place("screen_green", 10, y) end
      s:place("screen_green", 10, 13, { turn = 2 })
      local sun = gmm.light.moment(s, options).to_sun
      local function under(x, y, z)
        return share(s, bare, { x - z * sun[1] / sun[3], y - z * sun[2] / sun[3], 0 }, options)
      end
      return { roof = under(11.9, 6.5, 2), both = under(9, 5.5, 1.5), stone = under(11.5, 6.8, 0.4),
        screen = under(10.5, 10.5, 1), seam = under(10.53, 11, 1), turned = under(10.5, 13.5, 1),
        over = under(10.5, 10.5, 2.3), before = under(11, 11, 0) }]])
    local clear = { 1, 1, 1 }
    assert_tints({ roof = GOLD, both = BOTH, stone = { 0, 0, 0 }, over = clear, before = clear }, seen)
    assert_tints({ screen = GREEN, seam = GREEN, turned = GREEN }, seen)
  end)

  it("shines no lamp through a wall, indoors or out", function()
    local seen = project:eval(KIT .. [[
      local room, yard, night = kit.room(), kit.meadow(), { time = 0, term = "lamps" }
      room:light("lamp", 2.5, 1.5, 1)
      local behind = { { 3, 3.1, 0 }, { 4, 3.3, 0 }, { 5, 3.15, 0 }, { 2, 4, 0 } }
      local seen = { open = kit.probe(room, behind[1], night)[1], through = 0 }
      for x = 0, 6 do room:wall("wall", x, 2, "+y") end
      for _, point in ipairs(behind) do seen.through = math.max(seen.through, kit.probe(room, point, night)[1]) end
      yard:place("house", 6, 6)
      yard:light("lamp_post", 5, 7, 1.5)
      seen.beside, seen.beyond = kit.probe(yard, { 5.5, 9.5, 0 }, night)[1], kit.probe(yard, { 9.5, 7.5, 0 }, night)[1]
      return seen]])
    assert.is_true(seen.open > 40 and seen.beside > 40)
    assert.same({ 0, 0 }, { seen.through, seen.beyond })
  end)

  it("leaks no lamplight under a thin partition, which is lit from the front", function()
    local seen = optimised:eval(KIT .. [[
      local leak, lit = 0, 255
      for _, front in ipairs({ 0.42, 0.47, 0.5 }) do
        local screen = gmm.iso.model({ name = "screen", turns = 4, build = function(m)
          m:box({ from = { -0.5, front - 0.04, 0 }, to = { 0.5, front, 2.25 }, material = "plaster", solid = true })
        end })
        local set = gmm.sprites.merge({ kit.set, gmm.iso.bake(screen, { tile = 48 }) })
        local function room(lamp_y)
          local s = gmm.scene.new(set, { size = { 7, 6 }, ceiling = 2.25 })
          s:ground("floor")
          s:light("lamp", 3, lamp_y, 1.5)
          for x = 0, 6 do s:wall("screen", x, 2, "+y") end
          return s, render(s, { time = 0, term = "lamps" })
        end
        local s, image = room(1.5)
        for x = 1, 6, 0.1 do
          for y = 0, 0.2, 0.02 do leak = math.max(leak, (image:pixel(s:project({ x, 2.5 + front + y, 0 })))) end
        end
        s, image = room(3.5)
        lit = math.min(lit, (image:pixel(s:project({ 3.5, 2.5 + front, 1 }))))
      end
      return { leak, lit }]])
    assert.equal(0, seen[1])
    assert.is_true(seen[2] > 100)
  end)

  it("casts shadows outdoors to their true length, and grounds what stands", function()
    local seen = project:eval(KIT .. [[
      local s, options = kit.meadow(), { time = 0.34, term = "sun", weather = "fog" }
      s:place("pole", 9, 8)
      s:walker("villager", { { 9, 11 } })
      local sun = gmm.light.moment(s, options).to_sun
      local function under(y, z)
        return kit.probe(s, { 9.5 - z * sun[1] / sun[3], y - z * sun[2] / sun[3], 0 }, options)[1]
      end
      local function ambient(x) return kit.probe(s, { x, 8.5, 0 }, { term = "ambient" })[1] end
      return { under(8.5, 1.9), under(8.5, 2.3), under(11.5, 1), under(11.5, 1.5), ambient(9.8), ambient(11) }]])
    assert.same({ 0, 0 }, { seen[1], seen[3] })
    assert.is_true(seen[2] > 80 and seen[4] > 80)
    assert.is_true(seen[5] < seen[6] - 5)
  end)

  it("lights what stays alike, whether walls are shown or hidden", function()
    local seen = project:eval(KIT .. [[
      local s = kit.room({ ["+x"] = { [1] = "window_rose" } })
      s:place("fire", 1, 2)
      s:place("crate", 2, 2)
      local function pair(term, x, y, width, height, other)
        other.time, other.term = 0.3, term
        local a, b = render(s, { time = 0.3, term = term, cutaway = "off" }), render(s, other)
        return { a:crop(x, y, width, height):compare(b:crop(x, y, width, height)).pixels, a:compare(b).pixels }
      end
      local x, y = s:project({ 1, 1, 0 })
      return { pair(nil, x - 60, y - 60, 120, 50, { cutaway = "hide" }), pair("lamps", x - 60, y - 60, 120, 50, {}),
        pair("lamps", x - 60, y - 60, 120, 50, { cutaway = "off", hide = { "store" } }) }]])
    for _, pair in ipairs(seen) do
      assert.equal(0, pair[1])
      assert.is_true(pair[2] > 100)
    end
  end)

  it("adds up its terms to the whole", function()
    local seen = project:eval(KIT .. [[
      local s, sum = kit.room({ ["+x"] = { [2] = "window" } }), 0
      s:light("hearth", 3, 3, 1)
      -- In luma, which the last step's saturation leaves alone, and under a sun too weak to bloom.
      local options = { time = 0.335, cutaway = "hide", weather = "rain" }
      local albedo = { s:gbuffer({ cutaway = "hide" }):pixel(s:project({ 4.5, 2.5, 0 })) }
      local function linear(term, surface)
        options.term = term
        local pixel, luma = kit.probe(s, { 4.5, 2.5, 0 }, options), 0
        for i, weight in ipairs({ 0.2126, 0.7152, 0.0722 }) do
          local square = (pixel[i] / 255) ^ 2
          luma = luma + weight * square / (1 - 0.72 * square) * (surface and (surface[i] / 255) ^ 2 or 1)
        end
        return luma
      end
      local terms = {}
      for _, term in ipairs({ "sun", "ambient", "lamps", "fill" }) do
        terms[term] = linear(term, albedo)
        sum = sum + terms[term]
      end
      sum = sum + linear("shafts") + linear("specular") + linear("emissive")
      return { terms = terms, sum = sum, whole = linear() }]])
    for term, luma in pairs(seen.terms) do
      assert.is_true(luma > 0.05 * seen.whole, term)
    end
    assert.near(1, seen.sum / seen.whole, 0.04)
  end)

  local TWO_ROOMS = KIT
    .. [[
    local hall, yard = kit.room({ ["+x"] = { [2] = "window_gold" } }), kit.meadow()
    hall:place("bench", %g, 2)
    hall:place("fire", 1, 4)
    yard:place("house", 6, 6)
    hall:place("screen_green", 5, 2)
    yard:place("shelter", 9, 6)
    yard:walker("villager", { { 5, 5 } })
    gmm.output("hall.png", render(hall, { time = 0.3, width = 333, height = 201 }))
    gmm.output("yard.png", render(yard, { time = 0.7, width = 333, height = 201, weather = "rain" }))
    gmm.output("dot.png", render(yard, { width = 1, height = 1 }))]]

  it("gives the same pixels on one thread without SIMD", function()
    project:write("pipelines/same.lua", 'local gmm = require("gmm")\n' .. TWO_ROOMS:format(3))
    optimised:ok("build", "pipelines/same.lua", "--out", "fast")
    assert.equal(0, project:sh('GMM_SIMD=off "$gmm" build pipelines/same.lua -j 1 --no-cache --out slow').status)
    assert.same(project:snapshot("fast"), project:snapshot("slow"))
  end)

  it("renders only that room again when a bench moves", function()
    project:write("pipelines/move.lua", 'local gmm = require("gmm")\n' .. TWO_ROOMS:format(2))
    optimised:ok("build", "pipelines/move.lua")
    local before = project:snapshot("assets/move")
    project:write("pipelines/move.lua", 'local gmm = require("gmm")\n' .. TWO_ROOMS:format(2.5))
    local said = optimised:gmm("build", "pipelines/move.lua", "--explain")
    local after = project:snapshot("assets/move")
    assert.same({ false, true }, { before["hall.png"] == after["hall.png"], before["yard.png"] == after["yard.png"] })
    assert.equal(1, select(2, (said.stdout .. said.stderr):gsub("%f[%w]light%f[%W]", "")), said.stdout .. said.stderr)
  end)
end)
