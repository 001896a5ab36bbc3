-- The HD style against what physics says, and the light of every style.
local Project = require("support.project")

local PRELUDE = [[local looking = require("looking")
  local with, sprite, reader, linear = looking.with, looking.sprite, looking.reader, looking.linear
  local DARK = { style = "hd", tile = 32, yaw = 0, pitch = 30, ground = false, curve = "clip", sun_strength = 0,
    sky = "#000" }
  local GREY = with(DARK, { sky = "#fff", sky_strength = 0.5 })
  local WHITE, MIRROR = { color = "#fff", roughness = 1 }, { color = "#fff", metal = 1, roughness = 0 }
  local function floor(m, material) m:box({ from = { -2, -2, -0.1 }, to = { 2, 2, 0 }, material = material
    or WHITE }) end
  local function white_floor(m) floor(m) end
  local function ball(m) m:sphere({ radius = 0.5, sides = 32, rings = 16, material = "#888" }) end
]]

describe("looks", function()
  local project = Project.new()
  project:sh("cp " .. Project.quote(Project.checkout .. "/tests/support/looking.lua") .. " .")
  local function eval(code)
    return project:eval(PRELUDE .. code)
  end

  describe("in HD", function()
    it("vanish in a white furnace, however often light bounces", function()
      local found = eval([[local function cup(m, material)
          m:lathe({ profile = { { 0.6, 0 }, { 0.6, 0.7 }, { 0.5, 0.7 }, { 0.5, 0.1 }, { 0, 0.1 } }, sides = 48,
            material = material })
        end
        local function sphere(m, material) m:sphere({ radius = 0.6, sides = 64, rings = 32, material = material }) end
        local found = {}
        for name, case in pairs({ matte = { sphere, WHITE }, hollow = { cup, WHITE }, mirror = { sphere, MIRROR } }) do
          local low, high = 255, 0
          looking.each(sprite(function(m) case[1](m, case[2]) end, GREY), "color", function(_, _, r, _, _, a)
            if a == 255 then low, high = math.min(low, r), math.max(high, r) end
          end)
          found[name] = { low, high }
        end
        return found]])
      for name, range in pairs(found) do -- half of full light is 187.5
        assert.is_true(range[1] >= 185 and range[2] <= 189, name .. " " .. table.concat(range, " to "))
      end
    end)

    it("show in a mirror what lies over it, as far down as it is up", function()
      local column = eval([[local at, column = reader(sprite(function(m)
          floor(m, MIRROR)
          m:pane({ at = { 0, 0, 0.5 }, size = { 1, 0.5 }, material = { color = "#c84010", unlit = true } })
        end, GREY)), {}
        for y = 0, 31 do column[y + 1] = looking.hex(at(0, y)) end
        return column]])
      local rise = 32 * math.cos(math.rad(30))
      for y, color in ipairs(column) do
        local height = (y - 0.5) / rise
        if math.abs(math.abs(height - 0.75) - 0.25) * rise > 1.4 then
          assert.equal(math.abs(height - 0.75) < 0.25 and "#c84010" or "#bcbcbc", color, y)
        end
      end
    end)

    it("give a penumbra the share of the sun that clears the edge", function()
      for _, rays in ipairs({ 32, 512 }) do
        local row = eval(
          "DARK.rays = "
            .. rays
            .. [[ local look = with(DARK, { pitch = 90, sun = { -1, 0, 1 }, sun_strength = 0.9, sun_color = "#fff",
              sun_size = 20 })
        local shaded = reader(sprite(function(m)
          floor(m)
          m:box({ from = { -3, -3, 0.999 }, to = { 0, 3, 1 }, material = { color = "#000", reflectance = 0,
            roughness = 1 } })
        end, look))
        local open, row = reader(sprite(white_floor, look)), {}
        for x = 8, 60 do row[x - 7] = linear(shaded(x, 0)) / linear(open(x, 0)) end
        return row]]
        )
        for i, lit in ipairs(row) do
          local over = math.tan(math.atan((i + 7.5) / 32) - math.rad(45)) / math.tan(math.rad(10))
          over = math.max(-1, math.min(over, 1))
          assert.near(0.5 + (math.asin(over) + over * math.sqrt(1 - over ^ 2)) / math.pi, lit, 0.01 + 1.5 / rays)
        end
      end
    end)

    it("give a floor the light of a glowing disc, small or large", function()
      for radius, glow in pairs({ [0.1] = 40, [0.7] = 1.5 }) do
        local row = eval(([[local at, row = reader(sprite(function(m)
            floor(m)
            m:disc({ at = { 0, 0, 1 }, radius = %g, thickness = 0.001, sides = 48,
              material = { color = "#000", reflectance = 0, glow = { strength = %g } } })
          end, DARK)), {}
          for x = 0, 40 do row[x + 1] = linear(at(x, 0)) end
          return row]]):format(radius, glow))
        for i, light in ipairs(row) do
          local sum = 1 + ((i - 0.5) / 32) ^ 2
          local seen = (1 - (sum - radius ^ 2) / math.sqrt((sum + radius ^ 2) ^ 2 - 4 * (sum - 1) * radius ^ 2)) / 2
          assert.near(1, light / (glow * seen), 0.08)
        end
      end
    end)

    it("keep a still part's pixels while another moves", function()
      local changed = eval([[local set = looking.set(function(m, p)
          m:box({ at = { -0.5 - p.phase, 0.3 + p.phase / 3, -1 - p.phase }, size = 0.4, rotate = 70 * p.phase,
            material = "brass" })
          floor(m, "cobble")
          m:sphere({ at = { 0.5, 0, 0.4 }, radius = 0.4, material = "steel" })
          m:box({ at = { -0.5, 0, 0 }, size = 0.5, material = "glass" })
          m:box({ at = { 0, 0.7, 0 }, size = 0.1, material = { color = "#fc8", emissive = 1 } })
        end, { style = "hd", tile = 32, yaw = 0, pitch = 30 }, 4)
        local first, changed = reader((set:get("it/0"))), 0
        for frame = 1, 3 do
          looking.each(set:get("it/" .. frame), "color", function(x, y, ...)
            changed = changed + (y < 30 and looking.hex(...) ~= looking.hex(first(x, y)) and 1 or 0)
          end)
        end
        return changed]])
      assert.equal(0, changed)
    end)

    it("let what is behind glass show, and the backdrop where nothing is", function()
      local found = eval([[local function behind(material)
          local made = sprite(function(m)
            m:pane({ at = { 0.5, -0.5, 0 }, size = { 1, 1 }, material = { color = "#fff", unlit = true } })
            m:pane({ size = { 2, 1 }, material = material })
          end, with(DARK, { pitch = 0 }))
          return { { reader(made)(16, -16) }, { reader(made)(-16, -16) }, { reader(made, "height")(-16, -16) } }
        end
        return { behind({ color = "#f00", unlit = true, opacity = 0.25 }), behind({ color = "#fff", transmission = 1,
          roughness = 0 }),
          behind({ color = "#0f0", transmission = 1, roughness = 0 }),
          behind({ color = "#fff", transmission = 1, roughness = 0, absorption = { 1, 0, 9 } }) }]])
      assert.same({ { 255, 225, 225, 255 }, { 255, 0, 0, 64 } }, { found[1][1], found[1][2] })
      assert.same({ 250, 250, 250, 255 }, found[2][1]) -- 4% is reflected
      assert.same({ 10, 255 }, { found[2][2][4], found[2][3][4] })
      assert.same({ 0, 250, 0, 255 }, found[3][1])
      assert.same({ 160, 250, 0, 255 }, found[4][1])
    end)

    it("have the plain style's heights and normals wherever a pixel's centre is covered", function()
      local found =
        eval([[local function build(m) ball(m) m:box({ at = { 0.3, 0.2, -0.2 }, size = 0.6, rotate = 20 }) end
        local plain, hd, found = sprite(build, { tile = 48 }), sprite(build, { tile = 48, style = "hd" }), { 0, 0 }
        for _, layer in ipairs({ "height", "normal" }) do
          local at = reader(hd, layer)
          looking.each(plain, layer, function(x, y, ...)
            found[1], found[2] = found[1] + 1, found[2] + (looking.hex(...) ~= looking.hex(at(x, y)) and 1 or 0)
          end)
        end
        return found]])
      assert.is_true(found[1] > 2000)
      assert.equal(0, found[2])
    end)

    it("have joints and outlines of one width in tiles at any size", function()
      local found = eval([[local found = {}
        for _, tile in ipairs({ 48, 192 }) do
          for name, case in pairs({ joint = { { kind = "cells", size = { 0, 0.25 }, joint = 0.5, joint_width = 0.05 },
            0 }, outline = { {}, 1 } }) do
            local at, lost = reader(sprite(function(m)
              m:pane({ size = { 0.25, 1 }, material = { color = "#fff", unlit = true, pattern = case[1] } })
            end, with(DARK, { pitch = 0, tile = tile, outline = case[2], outline_width = 0.05 }))), 0
            for y = -tile, -1 do lost = lost + (1 - linear(at(0, y))) / tile end
            found[name .. tile] = lost
          end
        end
        return found]])
      assert.near(0.1, found.outline192, 0.005)
      assert.near(0.1, found.outline48, 0.015)
      assert.is_true(found.joint192 > 0.1)
      assert.near(found.joint192, found.joint48, 0.02)
    end)

    it("cast a ground shadow that softens away from its caster", function()
      local found = eval(
        [[local at = reader((looking.set(function(m) m:box({ size = { 0.2, 0.6, 2 } }) end,
          with(DARK, { pitch = 90, shadow = true, sun = { -1, 0, 1 }, sun_strength = 1,
            sun_size = 8, reach = 100 })):get("it.shadow")))
        local function partly(x)
          local count = 0
          for y = -30, 30 do count = count + (select(4, at(x, y)) > 5 and select(4, at(x, y)) < 200 and 1 or 0) end
          return count
        end
        return { near = partly(6), far = partly(50), middle = select(4, at(20, 0)), sunward = select(4, at(-10, 0)) }]]
      )
      assert.is_true(found.near <= 6 and found.far >= 14, found.near .. " " .. found.far)
      assert.same({ 217, 0 }, { found.middle, found.sunward })
    end)
  end)

  it("keep each lamp on its side as the model turns, in every style", function()
    local found = eval([[local found = {}
      for _, style in ipairs({ "plain", "hd", "pixel" }) do
        for lamp, own in pairs({ sun = "sun_strength", fill = "fill", rim = "rim" }) do
          local set = looking.set(function(m) m:box({ size = 1, material = "#888" }) end, { style = style, turns = 4,
            sky = "#444",
            sun_strength = lamp == "sun" and 1 or 0, [own] = 1, [lamp .. "_around"] = 60, [lamp .. "_height"] = 10 })
          for turn = 0, 3 do
            local at = reader((set:get("it#" .. turn)))
            found[style .. lamp .. turn] = at(8, -8) - at(-8, -8)
          end
        end
      end
      return found]])
    for name, brighter in pairs(found) do
      assert.is_true(brighter > 15, name)
      assert.near(found[name:sub(1, -2) .. 0], brighter, 1)
    end
  end)

  it("double the light for each stop, and press it under white with a curve", function()
    local found = eval([[local found = {}
      for i, more in ipairs({ { exposure = -1 }, {}, { exposure = 2 }, { exposure = 2, curve = "soft" }, { exposure = 2,
        curve = "film" } }) do
        found[i] = linear(reader(sprite(white_floor, with(GREY, with({ tile = 4 }, more))))(0, 0))
      end
      return found]])
    assert.near(0.25, found[1], 0.005)
    assert.near(0.5, found[2], 0.005)
    assert.equal(1, found[3])
    assert.is_true(found[4] > 0.8 and found[4] < 1 and found[5] > 0.7 and found[5] < 1)
  end)

  it("take the sky and its sun from a picture", function()
    eval([[gmm.output("even.HDR", looking.hdr(16, 8, function() return 0.5 end))
      gmm.output("sunny.hdr", looking.hdr(64, 32, function(x, y) return x == 48 and y == 8 and 512 or 0.0625 end))
      gmm.output("cut.hdr", looking.hdr(16, 8, function() return 1 end):sub(1, -9))]])
    project:sh("cp assets/eval/*.[hH]* .")
    local found = eval([[local even, sunny = "even.HDR", "sunny.hdr"
      local function lit(picture, more) return with({ style = "hd", yaw = 0, pitch = 90, curve = "clip",
        sky_picture = picture }, more) end
      local function side(style, turn)
        local at = reader(sprite(ball, lit(sunny, { style = style, sky_turn = turn })))
        return at(11, 0) - at(-12, 0)
      end
      return { even = reader(sprite(white_floor, lit(even, { tile = 4 })))(0, 0),
        level = linear(reader(sprite(white_floor, lit(sunny, { tile = 4 })))(0, 0)),
        hd = side("hd", 0), turned = side("hd", 180), plain = side("plain", 0) }]])
    assert.near(187.5, found.even, 1)
    local angle = math.pi * 8.5 / 32
    assert.near(0.0625 + 512 * math.sin(angle) * math.pi / 32 / 32 * math.cos(angle), found.level, 0.08)
    assert.is_true(found.hd > 60 and found.plain > 60 and found.turned < -60)
    assert.matches("cut.hdr", project:eval_error(PRELUDE .. [[return sprite(ball, { sky_picture = "cut.hdr" }).width]]))
  end)

  it("turn on a lamp or an outline that is given only a colour or a width", function()
    local hashes = eval([[local function hash(options) return sprite(ball, with(GREY, options)):hash() end
      return { hash({ fill_color = "#f80", outline_width = 0.1 }),
        hash({ fill_color = "#f80", fill = 0.5, outline_width = 0.1, outline = true }) }]])
    assert.equal(hashes[1], hashes[2])
  end)

  it("warn of an import's glass only if a bake leaves it out", function()
    project:write("pane.mtl", "newmtl glass\nd 0.2\nnewmtl wood\n")
    project:write(
      "pane.obj",
      "mtllib pane.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl glass\nf 1 2 3\nusemtl wood\nf 1 3 4\n"
    )
    for style, warns in pairs({ hd = false, pixel = true }) do
      project:write(
        "pipelines/glass.lua",
        ([[local gmm = require("gmm")
        gmm.output("well", gmm.iso.bake(gmm.iso.load("@stock/props/well.lua")))
        gmm.output("pane", gmm.iso.bake(gmm.iso.import("pane.obj"), { style = %q }))]]):format(style)
      )
      assert.equal(warns, project:gmm("build", "pipelines/glass.lua").stderr:find("left out") ~= nil)
    end
  end)

  it("take a negative angle as the same direction", function()
    local left, negative, right = table.unpack(project:eval(PRELUDE .. [[
      local function lit(angle) return sprite(ball, { sun_around = angle }):hash() end
      return { lit(270), lit(-90), lit(90) }]]))
    assert.equal(left, negative)
    assert.are_not.equal(left, right)
  end)

  it("name an option that belongs to another style", function()
    for options, message in pairs({
      ["dither = 1"] = 'dither is for style = "pixel"',
      ['style = "hd", toon = 3'] = 'toon does not go with style = "hd"',
      ['style = "hd", tile = 4000'] = "the limit is 2048",
      ['style = "pixel", slices = true, turns = 4'] = "slices have no turns",
      ['light = "sunest"'] = '"sunset"',
    }) do
      assert.matches(
        message,
        project:eval_error(PRELUDE .. "return sprite(ball, { " .. options .. " }).width"),
        1,
        true
      )
    end
  end)

  it("take tweaks that reach models with looks of their own, whichever outputs are built", function()
    local function build(script, ...)
      project:write("pipelines/tweak.lua", [[local gmm = require("gmm")
        local function bake(options)
          local function box(m) m:box({ size = 0.5, material = "#888" }) end
          local models = { gmm.iso.model({ name = "prop", build = box }),
            gmm.iso.model({ name = "tile", build = box, look = { outline = false } }) }
          return gmm.iso.bake(models, options)
        end ]] .. script)
      project:sh("rm -rf t")
      project:ok("build", "pipelines/tweak.lua", "-o", "t", ...)
      return project:snapshot("t")
    end
    assert.same(
      build([[gmm.output("a", bake({ outline = true, style = "hd", light = "night" }))]]),
      build([[gmm.output("a", bake({ outline = true }))]], "-D", "look.plain.style=hd", "-D", "look.plain.light=night")
    )
    local late = [[for _, light in ipairs({ "noon", "night" }) do
      gmm.output(light .. ".png", function() return (bake({ light = light }):get("prop")) end)
    end]]
    local usual, tweaked = build(late), build(late, "-D", "look.plain.prop.night.exposure=1")
    assert.equal(usual["noon.png"], tweaked["noon.png"])
    assert.are_not.equal(usual["night.png"], tweaked["night.png"])
    local alone = build(late, "-D", "look.plain.prop.night.exposure=1", "--only", "night.png")
    assert.equal(tweaked["night.png"], alone["night.png"])
  end)

  it("are the same bytes at any thread count and instruction set", function()
    project:write(
      "pipelines/all.lua",
      [[local gmm = require("gmm")
      local models = gmm.iso.load("@stock/{props/{well,lamps},buildings/greenhouse,nature/bushes}.lua")
      for _, style in ipairs({ "hd", "pixel" }) do
        gmm.output(style, gmm.pack(gmm.iso.bake(models, { style = style, tile = 20, light = "studio", outline = true,
          shadow = true })))
      end]]
    )
    local program = project.program
    project.program = Project.OPTIMISED
    local result = project:sh(
      [["$gmm" build pipelines/all.lua -j 4 -o a && GMM_SIMD=off "$gmm" build pipelines/all.lua -j 1 --no-cache -o b]]
    )
    project.program = program
    assert.equal(0, result.status, result.stderr)
    assert.truthy(project:snapshot("a")["hd.png"])
    assert.same(project:snapshot("a"), project:snapshot("b"))
  end)
end)
