local Project = require("support.project")
local json = require("dkjson")
local models = require("support.models")

local PRELUDE = [[local iso, dressing = gmm.iso, require("dressing")
  local function look(more)
    return dressing.with({ tile = 32, rays = 16, turns = 3, shadow = true, stamp = false }, more)
  end
]]

describe("gmm.iso.dress", function()
  local project = Project.new()
  project:sh("cp " .. Project.quote(Project.checkout .. "/tests/support/dressing.lua") .. " .")
  local function eval(code)
    return project:eval(PRELUDE .. code)
  end
  local function below(tally, field, of, share)
    assert.is_true(tally[of] > 0 and tally[field] <= share * tally[of], field .. " in " .. json.encode(tally))
  end

  it("matches the whole bake in any outfit, with one shadow", function()
    local found = eval([[local function measure(more, shade, most)
        return (dressing.measure(dressing.soldier(), dressing.SLOTS, look(more), shade, most))
      end
      return { all = measure({}), outline = measure({ outline = true, toon = 3 }, nil, 6),
        soft = measure({ antialias = true }, nil, 4), body = measure({}, "body", 6) }]])
    assert.equal(72 * 3, found.all.frames)
    for _, tally in pairs(found) do
      below(tally, "surface", "pixels", tally == found.soft and 0.03 or 0)
      below(tally, "shadow_wrong", "shadow", 0.002)
      assert.equal(0, tally.blotched)
    end
    below(found.all, "color", "pixels", 0.005)
    below(found.outline, "color", "pixels", 0.01)
    below(found.soft, "color", "pixels", 0.02)
    below(found.body, "color", "pixels", 0.08)
  end)

  it("needs sprites for the sum of the options, however they tangle, and no body", function()
    local found = eval([[local slots = { a = {}, b = {}, c = {}, d = {} }
      for name, options in pairs(slots) do
        for i = 1, 9 do options[i] = name .. i end
      end
      local boxes = {}
      for _, options in pairs(slots) do
        for _, part in ipairs(options) do
          boxes[part] = { at = { math.random() - 0.5, math.random() - 0.5, math.random() }, size = { 1.2, 0.15, 0.15 },
            rotate = { 0, math.random(-40, 40), math.random(360) } }
        end
      end
      local function build(m)
        m:part("ground", function() m:disc({ radius = 0.2, thickness = 0.05 }) end)
        for part, box in pairs(boxes) do m:part(part, function() m:box(box) end) end
      end
      local model = iso.model({ name = "heap", build = build })
      local tally, set = {}, iso.dress(model, look({ turns = 1, slots = slots, without = "ground" }))
      for i = 1, 9 do
        local outfit = { a = "a" .. i, b = "b" .. 10 - i, c = "c" .. i % 4 + 1, d = "d" .. i * 2 % 9 + 1 }
        local without = { "ground", table.unpack(dressing.unworn(slots, outfit)) }
        dressing.tally(tally, iso.wear(set, outfit), iso.bake(model, look({ turns = 1, without = without })))
      end
      return dressing.with(tally, { sprites = #set.names })]])
    assert.is_true(found.sprites <= 6 * 36, found.sprites)
    below(found, "surface", "pixels", 0.005)
    below(found, "shadow_wrong", "shadow", 0.15)
    assert.equal(0, found.blotched)
  end)

  it("turns a turret apart from its hull", function()
    local found = eval([[local options = look({ turns = 4, tile = 48 })
      local shared, set = dressing.measure_tank(options, nil, { 0, 3, 5 })
      local each = dressing.measure_tank(options, "facings", { 0, 3, 5 })
      local _, worn = iso.wear(set, { turret = { option = "gun", turn = 2 } }):get("tank#2")
      local _, along = iso.wear(set, { turret = "gun" }):get("tank#2")
      return { shared = shared, each = each, muzzles = { worn.points.muzzle, along.points.muzzle } }]])
    assert.is_true(found.shared.sprites <= 8 + 4 * 6, found.shared.sprites)
    below(found.shared, "color", "pixels", 0.04)
    below(found.each, "color", "pixels", 0.02)
    below(found.each, "shadow_wrong", "shadow", 0.005)
    assert.equal(0, found.shared.blotched + found.each.blotched)
    assert.same({ { 0.35, 0.75, 0.54 }, { -0.4, 0, 0.54 } }, found.muzzles)
  end)

  -- As a game would: from the manifest and the page, by the loop in the manual.
  local function draw_from(manifest, page, name, worn)
    local file <close> = assert(io.open(Project.checkout .. "/docs/dressing.md"))
    local loop, canvas = file:read("a"):match("```lua\n(local function draw_steps.-)```"), {}
    local function draw_sprite(sprite, x, y)
      local f = manifest.frames[sprite]
      for i = 0, f.width * f.height - 1 do
        local column, row = i % f.width, i // f.width
        local over = page.at(f.x + column, f.y + row)
        local key = ("%d,%d"):format(x + column + f.offset_x - f.pivot_x, y + row + f.offset_y - f.pivot_y)
        for channel = 1, over[4] > 0 and 3 or 0 do
          canvas[key] = canvas[key] or { 0, 0, 0 }
          canvas[key][channel] = canvas[key][channel] + (over[channel] - canvas[key][channel]) * over[4] / 255
        end
      end
    end
    local steps = manifest.frames[name].draw or { { frame = name } }
    assert(load(loop .. "return draw_steps", "manual", "t", { draw_sprite = draw_sprite, ipairs = ipairs }))()(
      steps,
      worn,
      0,
      0
    )
    return canvas
  end

  it("tells a game what to draw, under any prefix and after a flip", function()
    eval([[local soldier = iso.dress(dressing.soldier(2), look({ slots = dressing.SLOTS, turns = 2 }))
      local tank = iso.dress(dressing.tank(0), look({ slots = { turret = { options = { "gun" }, turns = 4 } } })):flip()
      local outfit = { arm = "cannon", back = "pack", strap = "sash", waist = "belt" }
      local worn = { iso.wear(soldier, outfit), iso.wear(tank, { turret = { option = "gun", turn = 3 } }) }
      gmm.output("all", gmm.pack({ units = { soldier, tank }, worn = worn }, { formats = { "json", "lua" } }))]])
    local manifest, page = assert(load(project:read("assets/eval/all.lua")))(), project:image("assets/eval/all.png")
    local worn = { ["arm/cannon"] = 0, ["back/pack"] = 0, ["strap/sash"] = 0, ["waist/belt"] = 0, ["turret/gun"] = 3 }
    local atlas = project:json("assets/eval/all.json")
    for _, name in ipairs({ "soldier#1/1", "tank#1" }) do
      local ours, theirs = draw_from(manifest, page, "units/" .. name, worn), draw_from(manifest, page, "worn/" .. name)
      assert.is_not_nil(next(theirs))
      for key, pixel in pairs(theirs) do
        assert.near(pixel[1] + pixel[2] + pixel[3], ours[key][1] + ours[key][2] + ours[key][3], 6)
        ours[key] = nil
      end
      assert.same({}, ours)
      assert.same(manifest.frames["units/" .. name].draw, atlas.frames["units/" .. name].draw)
      assert.same(manifest.frames["units/" .. name].shadows, atlas.frames["units/" .. name].shadows)
    end
    assert.same({ turret = { options = { "gun" }, turns = 4 } }, atlas.meta.slots.tank)
    assert.same(atlas.meta.slots, manifest.slots)
    assert.same(
      { "units/soldier/head/hat#1/0", "units/soldier/head/hat#1/1" },
      atlas.animations["units/soldier/head/hat#1"]
    )
    assert.same(atlas.frames["units/soldier#0/0"].anchor, atlas.frames["units/soldier/arm/lance#1/1"].anchor)
  end)

  it("takes an import's nodes, and files on a bone, from the command line", function()
    local function sword(file, parent)
      file:node(
        { name = "sword" },
        { file:box({ -0.1, 0, 0 }, { 0.2, 0.9, 0.1 }, file:paint("steel", { 0, 0, 1, 1 })) },
        parent
      )
      return file
    end
    local hero = models.gltf()
    local body = hero:node({ name = "body" }, { hero:box({ -0.5, 0, -0.25 }, { 0.5, 2, 0.25 }) })
    sword(hero, hero:node({ name = "hand", translation = { 0.5, 1, 0.5 }, rotation = { 0.6, 0, 0, 0.8 } }, nil, body))
    hero:node({ name = "dish", translation = { 0.25, 2, 0 } }, { hero:box({ 0, 0, -0.1 }, { 0.6, 0.2, 0.1 }) }, body)
    project:write("art/hero.glb", hero:glb())
    project:write("art/gear/blade.glb", sword(models.gltf()):glb())
    local flags = "--tile 16 --rays 16 --height 1.5 --turns 2 --slot hand=sw*,art/gear/blade.glb --bone hand=hand"
    local result = project:sh("set -f; $gmm bake art/hero.glb -o out --slot top=dish --slot-turns top=4 " .. flags)
    assert.equal(0, result.status, result.stderr)
    local atlas = project:json("out/sprites.json")
    assert.same(
      { hand = { options = { "sword", "blade" } }, top = { options = { "dish" }, turns = 4 } },
      atlas.meta.slots.hero
    )
    assert.same(atlas.frames["hero/hand/sword#0"].spriteSourceSize, atlas.frames["hero/hand/blade#0"].spriteSourceSize)
    assert.near(0.25 * 1.5 / 2.2, atlas.frames["hero#0"].points["top/dish"][1], 0.002)
    assert.is_true(project:image("out/preview.png").height > 100)
    project:ok(
      "bake",
      "art/hero.glb",
      "-o",
      "placed",
      "--slot",
      "a=dish",
      "--slot-turns",
      "a=2",
      "--mount",
      "a=0.5,0,1"
    )
    assert.same({ 0.5, 0, 1 }, project:json("placed/sprites.json").frames.hero.points["a/dish"])
    for _, wrong in ipairs({ "a=arm", "a=art/gear/blade.glb --bone a=arm", "a=dish --slot-turns a=2 --mount a=arm" }) do
      local said = project:sh("$gmm bake art/hero.glb -o out --slot " .. wrong).stderr
      assert.matches('hero.glb has no node "arm"; it has body, dish, hand, ', said, 1, true)
    end
  end)

  it("finds gear by a glob in the working folder, and reads it as the body is read", function()
    project:write("art/gear/club.obj", "mtllib lost.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    local bake = "$gmm bake ../hero.glb -o ../../clubs --tile 8 --slot 'hand=*.obj' --bone hand=hand --allow-missing"
    local result = project:sh("cd art/gear && " .. bake)
    assert.equal(0, result.status, result.stderr)
    assert.matches('"lost.mtl" is missing', result.stderr, 1, true)
    assert.same({ "club" }, project:json("clubs/sprites.json").meta.slots.hero.hand.options)
  end)

  it("runs nothing until a sprite is wanted, and says what is wrong", function()
    local said = eval([[iso.dress(iso.model({ name = "never", build = error }), { slots = { a = { "b" } } })
      local function fault(slots, outfit)
        return select(2, pcall(function()
          return iso.wear(iso.dress(dressing.soldier(), look({ slots = slots, turns = 1 })), outfit or {}).names
        end))
      end
      return {
        ['unknown part "hats"'] = fault({ head = { "hats" } }),
        ["is in both back/pack and head/pack"] = fault({ head = { "pack" }, back = { "pack" } }),
        ["has no options"] = fault({ head = {} }),
        ["options go in options"] = fault({ head = { "hat", turns = 4 } }),
        ['turns about the point "head"'] = fault({ head = { options = { "hat" }, turns = 4 } }),
        ["no file or import to hang"] = fault({ head = { options = { "hat" }, bone = "neck" } }),
        ['unknown slot "hed"'] = fault({ head = { "hat" } }, { hed = "hat" }),
        ['unknown option "cap"'] = fault({ head = { "hat" } }, { head = "cap" }),
        ["so no turn 1"] = fault({ head = { "hat" } }, { head = { option = "hat", turn = 1 } }),
      }]])
    for wanted, message in pairs(said) do
      assert.matches(wanted, message, 1, true)
    end
  end)
end)

describe("materials for games", function()
  local project = Project.new()

  it("keeps the shading of white under a mask, so that multiplying it gives the team's colour", function()
    local found = project:eval([[
      local function ball(material, look)
        local function build(m) m:sphere({ at = { 0, 0, 0.6 }, radius = 0.5, material = material }) end
        return (gmm.iso.bake(gmm.iso.model({ name = "ball", build = build }), look):get("ball"))
      end
      local found = {}
      for i, look in ipairs({ { tile = 48 }, { tile = 48, toon = 4 } }) do
        local white, count, clipped = ball({ color = "#ffffff", mask = 1 }, look), 0, 0
        for pixel in white:pixels():gmatch("....") do
          count, clipped = count + pixel:byte(4) // 255, clipped + math.max(pixel:byte(1, 3)) // 255
        end
        local team = white:tint("#c03828", { mask = 1 }):tint("#000", { mask = 2 })
        local miss = team:layer("color"):compare(ball("#c03828", look):layer("color"))
        found[i] = { clipped = clipped / count, worst = miss.largest, mean = miss.mean }
      end
      return found]])
    for _, it in ipairs(found) do
      assert.is_true(it.clipped < 0.02 and it.worst <= 24 and it.mean < 4, json.encode(it))
    end
  end)

  it("leaves what is shadowless out of the ground shadow and the stamp", function()
    local found = project:eval([[
      local function marks(halo)
        local function build(m)
          m:box({ size = 0.4 })
          if halo then m:disc({ at = { 0, 0, 1 }, radius = 0.8, material = halo }) end
        end
        local set = gmm.iso.bake(gmm.iso.model({ name = "it", build = build }), { shadow = true })
        return { set:get("it.shadow"):hash(), select(2, set:get("it")).stamp:hash() }
      end
      return { marks(), marks({ shadowless = true }), marks({}) }]])
    assert.same(found[1], found[2])
    assert.is_true(found[1][1] ~= found[3][1] and found[1][2] ~= found[3][2])
  end)
end)
