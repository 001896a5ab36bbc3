local Project = require("support.project")

-- one(draw, options) bakes a model and returns its sprite; count(sprite, layer) its distinct pixels and covered ones.
local PRELUDE = [[local iso = gmm.iso; local function one(draw, options)
  return iso.bake(iso.model({ name = "it", build = draw }), options):get("it") end
  local function count(sprite, layer)
    local seen, distinct, covered = {}, 0, 0
    for pixel in sprite:pixels(layer):gmatch("....") do
      if pixel:byte(4) > 0 then
        covered, distinct, seen[pixel] = covered + 1, distinct + (seen[pixel] and 0 or 1), true
      end
    end
    return distinct, covered
  end
  local function at(sprite, x, y, layer) return { sprite:pixel(sprite.pivot_x + x, sprite.pivot_y + y, layer) } end
  local function cube(material) return function(m) m:box({ size = 1, material = material }) end end
]]

describe("gmm.iso", function()
  local project = Project.new()
  local function eval(code)
    return project:eval(PRELUDE .. code)
  end

  it("makes ground tiles that are exact diamonds", function()
    local seen = eval([[
      local tile = one(function(m) m:box({ size = { 1, 1, 0 } }) end)
      return { tile.pivot_y, select(2, count(tile)) }]])
    assert.same({ 8, 32 * 16 / 2 }, seen)
  end)

  it("writes world and screen normals as engines expect", function()
    local seen = eval([[
      local box = one(cube(), { pitch = 30 })
      return { at(box, 0, -20, "normal"), at(box, -8, -5, "normal"), at(box, 8, -5, "normal"),
        at(box, 0, -20, "screen_normal"), at(box, 8, -5, "screen_normal") }]])
    assert.same(
      { { 128, 128, 255, 255 }, { 128, 255, 128, 255 }, { 255, 128, 128, 255 } },
      { table.unpack(seen, 1, 3) }
    )
    assert.same({ 128, 238, 191, 255 }, seen[4]) -- up is green: (0, cos 30, sin 30)
    assert.same({ 218, 82, 206, 255 }, seen[5])
  end)

  it("bumps every pattern, stock or painted, and only when asked", function()
    local flat = eval([[
      iso.patterns({ waves = { size = 0.5, paint = function(u) return 1, 0.5 + math.sin(u * 2 * math.pi) / 2 end } })
      local flat, names = {}, { "waves" }
      for name in pairs(require("gmm.iso.stock").patterns) do names[#names + 1] = name ~= "plain" and name or nil end
      for _, name in ipairs(names) do
        local bumpy, smooth = one(cube({ pattern = name, bump = 1 })), one(cube({ pattern = name }))
        flat[#flat + 1] = (count(bumpy, "normal") < 6 or count(smooth, "normal") ~= 3) and name or nil
      end
      return { #names >= 30, flat }]])
    assert.same({ true, {} }, flat)
  end)

  it("puts a texture on the right way round", function()
    local seen = eval([[
      local flag = gmm.image.new(2, 2, function(x, y) return x * 255, y * 255, 9 end)
      local pane = one(function(m) m:pane({ size = 1, fit = true, material = { texture = flag } }) end)
      return { at(pane, -5, -20, "albedo"), at(pane, 5, -2, "albedo") }]])
    assert.same({ { 0, 0, 9, 255 }, { 255, 255, 9, 255 } }, seen)
  end)

  it("turns sprites, footprints, marks and points together", function()
    local seen = eval([[
      local function wall(m)
        m:box({ from = { -1, 0.25, 0 }, to = { 1, 0.5, 2 }, solid = true })
        m:point("hook", { 1, 0, 2 })
      end
      local set = iso.bake(iso.model({ name = "wall", footprint = { 2, 1 }, turns = 4, build = wall }))
      local sprite, meta = set:get("wall#1")
      local by_hand = one(function(m) m:group({ rotate = 90 }, wall) end)
      return { set.names, meta.footprint, meta.marks, meta.points, sprite:hash() == by_hand:hash() }]])
    assert.same({ "wall#0", "wall#1", "wall#2", "wall#3" }, seen[1])
    assert.same({ 1, 2 }, seen[2])
    assert.same({ { kind = "solid", min = { -0.5, -1, 0 }, max = { -0.25, 1, 2 } } }, seen[3])
    assert.same({ hook = { 0, 1, 2 } }, seen[4])
    assert.is_true(seen[5])
  end)

  it("mirrors, subtracts and takes raw triangles", function()
    local seen = eval([[
      local function post(m, x, y) m:box({ at = { x, y, 0 }, size = 0.25 }) end
      local mirrored = one(function(m) m:mirror("xy", function() post(m, 0.5, 0.25) end) end)
      local placed = one(function(m) for i = 0, 3 do post(m, i % 2 - 0.5, i // 2 / 2 - 0.25) end end)
      local cut = one(function(m) m:subtract(cube(), function() m:box({ at = { 0, 0, 0.5 }, size = 2 }) end) end)
      local low = one(function(m) m:box({ size = { 1, 1, 0.5 } }) end)
      local corners = { { 0, 0, 0 }, { 1, 0, 0 }, { 1, 1, 1 }, { 0, 1, 0.2 } }
      local function sheet(smooth)
        return one(function(m) m:triangles({ vertices = corners, faces = { { 1, 2, 3, 4 } }, smooth = smooth }) end)
      end
      return { mirrored:compare(placed, { tolerance = 1 }).pixels, cut:compare(low, { tolerance = 1 }).pixels,
        count(sheet(false), "normal"), count(sheet(true), "normal") > 10 }]])
    assert.same({ 0, 0, 2, true }, seen)
  end)

  it("repeats shapes round the z axis, with their lights", function()
    local seen = eval([[
      local ring, meta = one(function(m) m:around(4, function(_, i)
        m:box({ at = { 1, 0, 0 }, size = { 0.25, 0.25, i / 4 } })
        m:light({ kind = "lamp", at = { 1, 0, i } })
      end) end)
      local placed = one(function(m) for i, at in ipairs({ { 1, 0, 0 }, { 0, 1, 0 }, { -1, 0, 0 }, { 0, -1, 0 } }) do
        m:box({ at = at, size = { 0.25, 0.25, i / 4 } })
      end end)
      return { ring:compare(placed, { tolerance = 1 }).pixels, #meta.lights, meta.lights[2].at }]])
    assert.same({ 0, 4, { 0, 1, 2 } }, seen)
  end)

  it("multiplies the default sides and rings by a model's roundness", function()
    local seen = eval([[
      local function drawn(roundness, shape, options)
        local model = iso.model({ name = "it", roundness = roundness, build = function(m) m[shape](m, options) end })
        return iso.bake(model):get("it"):hash()
      end
      local up = { 0, 0, 1 }
      return {
        drawn(3, "sphere", { radius = 0.5 }) == drawn(nil, "sphere", { radius = 0.5, sides = 48, rings = 18 }),
        drawn(2, "dome", { radius = 0.5 }) == drawn(nil, "dome", { radius = 0.5, sides = 32, rings = 6 }),
        drawn(2, "tube", { from = { 0, 0, 0 }, to = up, radius = 0.3 })
          == drawn(nil, "tube", { from = { 0, 0, 0 }, to = up, radius = 0.3, sides = 24 }),
        drawn(3, "cone", { radius = 0.5, height = 1, sides = 5 })
          == drawn(nil, "cone", { radius = 0.5, height = 1, sides = 5 }),
        drawn(3, "rock", { radius = 0.5 }) == drawn(nil, "rock", { radius = 0.5 }),
        drawn(3, "sphere", { radius = 0.5 }) ~= drawn(nil, "sphere", { radius = 0.5 }),
      }]])
    assert.same({ true, true, true, true, true, true }, seen)
  end)

  it("draws every primitive within the size that it was given", function()
    local wrong = eval([[
      local wrong, line = {}, { { 0, 0, 0 }, { 0, 0, 1 } }
      for shape, options in pairs({
        box = { size = 1 }, beam = { from = line[1], to = line[2], size = 0.2 }, tube = { path = line, radius = 0.1 },
        cylinder = { radius = 0.3, height = 1 }, cone = { radius = 0.3, height = 1 }, dome = { radius = 1 },
        sphere = { at = { 0, 0, 0.5 }, radius = 0.5 }, disc = { radius = 1, thickness = 1 },
        ring = { radius = 1, z = 0.5, height = 1 }, rock = { radius = 0.5, height = 1, jitter = 0 },
        lathe = { profile = { { 1, 0 }, { 0.5, 1 } } }, pane = { size = 1 }, stairs = { size = 1 },
        vault = { length = 1, radius = 1, thickness = 0.2 }, fence = { height = 1, pickets = 3 },
        extrude = { outline = { { 0, 0 }, { 1, 0 }, { 0, 1 } }, length = 1 },
        polygon = { points = { line[1], line[2], { 1, 0, 0 } } }, ribbon = { path = line, width = 0.3 },
        leaf = { length = 1, pitch = 90, droop = 0 },
        roof = { kind = "hip", size = { 2, 1 }, height = 0.9, overhang = 0 },
      }) do
        local sprite, meta = one(function(m) m[shape](m, options) end)
        local right = meta.bounds.min[3] == 0 and meta.bounds.max[3] == 1 and select(2, count(sprite)) > 20
        wrong[#wrong + 1] = not right and shape or nil
      end
      return wrong]])
    assert.same({}, wrong)
  end)

  it("seeds variants by name, whatever is baked before them", function()
    local seen = eval([[
      local function build(m) m:rock({ radius = 0.3 + math.random() }) end
      local rock = iso.model({ name = "rock", variants = 2, build = build })
      local first, second = iso.bake(rock), iso.bake(rock)
      math.random()
      local a, b = first:get("rock_1"):hash(), first:get("rock_2"):hash()
      return { a ~= b, second:get("rock_2"):hash() == b }]])
    assert.same({ true, true }, seen)
  end)

  it("applies outline, palette, toon ramp and soft alpha", function()
    local seen = eval([[
      local function ball(m) m:sphere({ at = { 0, 0, 0.6 }, radius = 0.6, material = "#c08040" }) end
      local plain, lined, soft = one(ball), one(ball, { outline = true }), one(ball, { antialias = true })
      local area = 0
      for alpha in soft:pixels():gmatch("...(.)") do area = area + alpha:byte() / 255 end
      return {
        outline = { count(plain, "albedo"), count(lined, "albedo"), lined:compare(plain, { layer = "height" }).pixels },
        palette = count(one(ball, { palette = { "#c08040", "#604020" } }), "color"),
        toon = count(one(ball, { toon = 3 }), "color"),
        soft = { count(soft, "albedo") > 8, math.abs(area / select(2, count(plain)) - 1) < 0.02 },
      }]])
    assert.same({ outline = { 1, 2, 0 }, palette = 2, toon = 3, soft = { true, true } }, seen)
  end)

  it("casts a ground shadow away from the sun, and stamps the model where it stands", function()
    local seen = eval([[
      local slab = iso.model({ name = "slab", build = function(m) m:box({ from = { 1, 0, 1 }, to = { 2, 1, 2 } }) end })
      local set = iso.bake(slab, { shadow = true, sun = { 1, 0, 1 } })
      local shadow, stamp = set:get("slab.shadow"), select(2, set:get("slab")).stamp
      return { at(shadow, -8, 4)[4], select(2, count(shadow)), stamp.pivot_x, stamp.width,
        at(stamp, 30, 10), stamp.z0 }]])
    assert.same({ 80, 512, -20, 20, { 251, 0, 0, 255 }, 1 }, seen)
  end)

  it("reaches targets with two-bone IK and plants feet", function()
    local worst = eval([[
      local v, random, worst = iso.vector, gmm.random.new(5), 0
      local arm = iso.figure({
        { name = "body", at = { 0, 0, 1 } }, { name = "shoulder", parent = "body", at = { 0, 0.2, 0.3 } },
        { name = "elbow", parent = "shoulder", at = { 0, 0, -0.4 } },
        { name = "hand", parent = "elbow", at = { 0, 0, -0.3 } },
      })
      for _ = 1, 200 do
        local pose = arm:pose({ body = { random:spread(90), random:spread(90), random:spread(180) } })
        local start, distance = pose:position("shoulder"), random:float(0.11, 1)
        local toward = v.unit({ random:spread(1), random:spread(1), random:spread(1) })
        pose:reach("hand", v.add(start, toward, distance), { 0, 0, 1 })
        local miss = v.length(v.sub(pose:position("hand"), v.add(start, toward, math.min(distance, 0.7))))
        local sag = -v.dot(v.sub(pose:position("elbow"), start), v.across(toward, { 0, 0, 1 }))
        worst = math.max(worst, miss, sag, math.abs(pose:plant({ "hand" }, 0.1):position("hand")[3] - 0.1))
      end
      return worst]])
    assert.is_true(worst < 1e-6)
  end)

  it("fits a texture to tubes, ribbons and structures as it does to their kin", function()
    local seen = eval([[
      local paint = { texture = gmm.image.new(4, 4, function(x, y) return x * 80, y * 80, 9 end) }
      local function apart(shape, options, kin, its)
        local function baked(name, o)
          o.material, o.fit = paint, true
          return one(function(m) m[name](m, o) end)
        end
        return baked(shape, options):compare(baked(kin, its), { layer = "albedo" }).pixels
      end
      local tube = one(function(m)
        m:tube({ from = { 0, 0, 0 }, to = { 0, 0, 3 }, radius = 0.5, material = paint, fit = true })
      end)
      local function texel(x, y) return at(tube, x, y, "albedo") end
      return {
        apart("stairs", { size = 1.5, steps = 1 }, "box", { size = 1.5 }),
        apart("ribbon", { path = { { -1, 0, 0 }, { 1, 0, 0 } }, width = 1 }, "box", { size = { 2, 1, 0 } }),
        (texel(8, -30)[1] - texel(-8, -30)[1]) % 320 <= 160 and texel(8, -30)[1] ~= texel(-8, -30)[1],
        { texel(0, -2)[2], texel(0, -18)[2], texel(0, -35)[2], texel(0, -52)[2] },
      }]])
    assert.same({ 0, 0, true, { 240, 160, 80, 0 } }, seen)
  end)

  it("cuts with closed triangles whichever way round their faces go", function()
    local seen = eval([[
      local corners = { { 0, 0, 0.3 }, { 1, 0, 0.3 }, { 0, 1, 0.3 }, { 0.2, 0.2, 1.5 } }
      local function cut(faces)
        return one(function(m)
          m:subtract(cube(), function() m:triangles({ vertices = corners, faces = faces, closed = true }) end)
        end)
      end
      local a = cut({ { 1, 2, 3 }, { 1, 4, 2 }, { 2, 4, 3 }, { 3, 4, 1 } })
      local b = cut({ { 3, 2, 1 }, { 2, 4, 1 }, { 3, 4, 2 }, { 1, 4, 3 } })
      local close = { layer = "normal", tolerance = 1 }
      return { a:compare(b, close).pixels, a:compare(one(cube()), close).pixels > 100 }]])
    assert.same({ 0, true }, seen)
  end)

  it("keeps hip and pyramid roofs over their walls, whichever side is longer", function()
    local seen = eval(
      [[
      local function house(kind, x, y, rotate)
        return one(function(m)
          m:box({ size = { x, y, 0.5 }, rotate = rotate, material = "#ff0000" })
          m:roof({ at = { 0, 0, 0.5 }, kind = kind, size = { x, y }, height = 1, rotate = rotate, material = "#0f0" })
        end, { pitch = 90 })
      end
      local turned = house("hip", 1, 3):compare(house("hip", 3, 1, 90), { layer = "height", tolerance = 1 })
      return { count(house("pyramid", 3, 1), "albedo"), count(house("pyramid", 1, 3), "albedo"), turned.pixels < 9 }]]
    )
    assert.same({ 1, 1, true }, seen)
  end)

  it("takes any form of colour, and a material table as it stands at each use", function()
    local seen = eval([[
      local pair = one(function(m)
        local material = { color = "#ff0000" }
        m:box({ at = { -1, 1, 0 }, size = 1, material = material })
        material.color = "#00ff00"
        m:box({ at = { 1, -1, 0 }, size = 1, material = material })
      end)
      local function ramp(u) return 0.5 + u end
      local function tones(resolution)
        return (count(one(cube({ color = "#808080", pattern = { paint = ramp, resolution = resolution } })), "albedo"))
      end
      return { at(pair, -32, -9, "albedo"), at(pair, 32, -9, "albedo"), at(one(cube(0x102030)), 0, -9, "albedo"),
        at(one(cube({ 1, 2, 3 })), 0, -9, "albedo"), tones(1), tones(16) > 8 }]])
    assert.same({ { 255, 0, 0, 255 }, { 0, 255, 0, 255 }, { 16, 32, 48, 255 }, { 1, 2, 3, 255 }, 1, true }, seen)
  end)

  it("makes a tile as wide as was asked at any yaw", function()
    local seen = eval(
      [[
      local function tile(m) m:box({ size = { 1, 1, 0 } }) end
      local function covered(options) return (select(2, count(one(tile, options), "color"))) end
      local front = one(cube(), { yaw = 0, pitch = 0 })
      return { covered({ yaw = 0, tile = { 32, 24 } }), covered({ yaw = 90, pitch = 90 }), front.width, front.height }]]
    )
    assert.same({ 32 * 24, 32 * 32, 32, 32 }, seen)
  end)

  it("gives each of eight facings tight bounds and turned normals", function()
    local seen = eval([[
      local function gem(m) m:box({ size = 1, rotate = 45 }) end
      local sprite, meta = iso.bake(iso.model({ name = "gem", turns = 8, build = gem })):get("gem#1")
      return { meta.bounds, sprite:compare(one(cube()), { layer = "normal", tolerance = 1 }).pixels }]])
    assert.same({ { min = { -0.5, -0.5, 0 }, max = { 0.5, 0.5, 1 } }, 0 }, seen)
  end)

  it("flips a set into what baking the mirrored model gives", function()
    local seen = eval([[
      local function baked(footprint, draw)
        return iso.bake(iso.model({ name = "it", footprint = footprint, build = draw }))
      end
      local function bench(m)
        m:box({ from = { -1, 0, 0 }, to = { 0.5, 0.5, 1 }, solid = true })
        m:point("seat", { 0.5, 0, 1 })
        m:light({ kind = "lamp", at = { 1, 0, 2 }, facing = { 1, 0, 0 } })
      end
      local flipped, got = baked({ 2, 1 }, bench):flip():get("it")
      local function reflected(m) m:group({ scale = { 1, -1, 1 }, rotate = 90 }, bench) end
      local mirrored, wanted = baked({ 1, 2 }, reflected):get("it")
      local function told(image, meta)
        return { image.pivot_x, image.pivot_y, meta.footprint, meta.bounds, meta.marks, meta.points, meta.lights,
          meta.stamp.pivot_x, meta.stamp.pivot_y, meta.stamp:hash() }
      end
      local panel = gmm.sprites.new():add("panel", gmm.image.new(9, 9), { borders = { 1, 2, 3, 4 } })
      return { told(flipped, got), told(mirrored, wanted), select(2, panel:flip():get("panel")).borders,
        flipped:compare(mirrored, { layer = "normal" }).pixels,
        flipped:compare(mirrored, { layer = "screen_normal", tolerance = 1 }).pixels }]])
    assert.same(seen[2], seen[1])
    assert.same({ { 3, 2, 1, 4 }, 0, 0 }, { table.unpack(seen, 3) })
  end)

  it("keeps a set's camera and borders true through resizing and merging", function()
    local seen = eval([[
      local function baked(tile) return iso.bake(iso.model({ name = "it", build = cube() }), { tile = tile }) end
      local function has_camera(a, b) return gmm.sprites.merge({ a = a, b = b }).info.camera ~= nil end
      local doubled = baked(32):resize({ scale = 2 })
      local panel = gmm.sprites.new():add("panel", gmm.image.new(9, 9), { borders = { 1, 2, 3, 4 } })
      return { doubled.info.camera, baked(64).info.camera, has_camera(doubled, baked(64)),
        has_camera(baked(32), baked(64)), has_camera(panel, doubled), has_camera(panel, doubled:resize({ width = 5 })),
        select(2, gmm.image.resize(panel, { width = 18, height = 27 }):get("panel")).borders }]])
    assert.same(seen[2], seen[1])
    assert.same({ true, false, true, false, { 2, 6, 6, 12 } }, { table.unpack(seen, 3) })
  end)

  it("gives each scale of an atlas its own camera", function()
    local own = Project.new({
      ["pipelines/cube.lua"] = [[local gmm = require("gmm")
        local cube = gmm.iso.model({ name = "cube", build = function(m) m:box({ size = 1 }) end })
        gmm.output("cube", gmm.pack(gmm.iso.bake(cube), { scales = { 1, 2 } }))]],
    })
    own:ok("build", "pipelines/cube.lua")
    assert.same(22, own:json("assets/cube/cube.json").meta.camera.rise)
    local doubled = { right = { 32, -32 }, down = { 16, 16 }, rise = 44, tile = { 64, 32 } }
    assert.same(doubled, own:json("assets/cube/cube@2x.json").meta.camera)
  end)

  it("animates shadows beside their sprites, on one anchor", function()
    local own = Project.new({
      ["models/pole.lua"] = [[return require("gmm.iso").model({ variants = { "oak" }, fps = 4,
        actions = { grow = { frames = 2 } }, build = function(m, p) m:box({ size = 1 + p.frame }) end })]],
    })
    own:ok("bake", "models/pole.lua", "-o", "out", "--shadow")
    local atlas = own:json("out/sprites.json")
    local frames = atlas.animations["pole_oak/grow.shadow"]
    assert.same({ "pole_oak/grow/0.shadow", "pole_oak/grow/1.shadow" }, frames)
    assert.same(atlas.frames[frames[1]].anchor, atlas.frames[frames[2]].anchor)
    assert.same(4, atlas.playback["pole_oak/grow.shadow"].fps)
  end)

  it("bakes past the usual page, in a project that has no pipeline yet", function()
    local own = Project.new({
      ["models/kit.lua"] = "return { 0.2, 0.2, 100 }",
      ["models/mine/mast.lua"] = [[return require("gmm.iso").model({
        build = function(m) m:box({ size = require("models.kit") }) end })]],
    })
    own:sh("rmdir pipelines")
    own:ok("bake", "models/mine/mast.lua", "-o", "out", "--max-size", "4096", "--zoom", "1")
    assert.is_true(own:json("out/sprites.json").frames.mast.frame.h > 2048)
  end)

  it("previews only some of more sprites than one picture holds", function()
    local own = Project.new({
      ["rods.lua"] = [[return require("gmm.iso").model({ variants = 40,
        build = function(m) m:box({ size = 1 }) end })]],
    })
    own:ok("bake", "rods.lua", "-o", "out", "--tile", "40", "--zoom", "16")
    assert.is_table(own:json("out/sprites.json").frames.rods_39)
    assert.is_true(string.unpack(">I4", own:read("out/preview.png"), 21) > 4000)
  end)

  it("counts the shadows in the size of a preview", function()
    local own = Project.new({
      ["posts.lua"] = [[return require("gmm.iso").model({ variants = 30,
        build = function(m) m:box({ size = { 0.2, 0.2, 2 } }) end })]],
    })
    local look = { "--style", "hd", "--shadow", "--sun-height", "12", "--sun-around", "30" }
    own:ok("bake", "posts.lua", "-o", "out", "--tile", "16", "--zoom", "12", table.unpack(look))
    assert.is_true(string.unpack(">I4", own:read("out/preview.png"), 21) > 8000)
  end)

  it("refuses options that it would otherwise have to ignore", function()
    local wrong = eval([[
      local function bake(fields, options)
        fields.name, fields.build = "it", fields.build or cube()
        return function() iso.bake(iso.model(fields), options):start() end
      end
      local function draw(shape, ...)
        local arguments = { ... }
        return bake({ build = function(m) m[shape](m, table.unpack(arguments)) end })
      end
      local zero, wrong = { 0, 0, 0 }, {}
      for message, attempt in pairs({
        ["give size or from, not both"] = draw("box", { size = 1, from = zero }),
        ["give path or to, not both"] = draw("tube", { path = { zero, zero }, to = zero, radius = 1 }),
        ["only solids can cut"] = draw("subtract", cube(), function(m) m:pane({ size = 2 }) end),
        ["mirror takes its axes first"] = draw("mirror", cube()),
        ["how many go around must be"] = draw("around", 0, cube()),
        ["joint takes a pose"] = draw("joint", {}, "arm", cube()),
        ["a light's kind"] = draw("light", { at = zero }),
        ["a roof's size"] = draw("roof", { size = { 1, 0 }, height = 1 }),
        ["thickness must be from 0 to 1"] = draw("vault", { radius = 1, length = 1, thickness = 2 }),
        ["must be opaque"] = bake({ build = cube("#ff000080") }),
        ["paint must be a function"] = bake({ build = cube({ pattern = { paint = 3 } }) }),
        ["an image is not a material"] = bake({ build = cube(gmm.image.new(1, 1)) }),
        ["variants is empty"] = bake({ variants = {} }),
        ["walk = { frames = N }"] = bake({ actions = { walk = 8 } }),
        ["give actions or frames"] = bake({ actions = { walk = { frames = 2 } }, frames = 2 }),
        ["a set has one camera"] = bake({ look = { tile = 64 } }),
        ["give pitch or a tile's height"] = bake({}, { tile = { 32, 20 }, pitch = 30 }),
        ["shadow must be true or false"] = bake({}, { shadow = "no" }),
        ["picture has 0 colours"] = bake({}, { palette = gmm.image.new(1, 1) }),
        ['unknown parameter "tall"'] = bake({}, { params = { tall = 1 } }),
      }) do
        local _, said = pcall(attempt)
        wrong[#wrong + 1] = not tostring(said):find(message, 1, true) and message .. ": " .. tostring(said) or nil
      end
      return wrong]])
    assert.same({}, wrong)
  end)

  it("names the frames and animations of actions", function()
    local seen = eval([[
      local set = iso.bake(iso.model({ name = "flag", turns = 2, actions = { wave = { frames = 2, fps = 6 } },
        build = function(m, p) m:box({ size = { 1, 1, 1 + p.phase } }) end }))
      return { set.animations["flag/wave#1"], select(2, set:get("flag/wave#1/1")).bounds.max[3] }]])
    assert.same({ { frames = { "flag/wave#1/0", "flag/wave#1/1" }, fps = 6, loop = true }, 1.5 }, seen)
  end)
end)

describe("a bad model", function()
  local function model(line)
    return 'local iso = require("gmm.iso")\nreturn iso.model({ params = { tall = 1 }, build = function(m, p)\n'
      .. line
      .. "\nend })"
  end

  for _, case in ipairs({
    { 'm:box({ size = 1, material = "plnak" })', '3: unknown material "plnak"; did you mean "plank"?' },
    { "m:box({ szie = 1 })", '3: unknown option "szie"; did you mean "size"?' },
    { "m:bx({ size = 1 })", '3: unknown shape "bx"; did you mean "box"?' },
    { "m:box({ size = p.tal })", '3: unknown parameter "tal"; did you mean "tall"?' },
    { 'require("gmm.ios")', '3: unknown module "gmm.ios"; did you mean "gmm.iso"?' },
    { "m:box({ size = { 1, 0 / 0, 1 } })", "3: size must be a number, not NaN" },
    { "m:cone({ radius = -1, height = 1 })", "3: radius must be from 0" },
    { 'm:box({ size = 1, material = { pattern = "brik" } })', '3: unknown pattern "brik"' },
    { 'm:box({ size = 1, material = { texture = "none.png" } })', "3: cannot read" },
    {
      "m:triangles({ vertices = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, faces = { { 1, 2, 4 } } })",
      "3: a face's vertex",
    },
    { "", '2: the model "bad" is empty' },
    { "m:box({ size = 500 })", "2: bad: the sprite would be 16000x19000 pixels" },
    { "m:box({ size = { 1, 1, 150 } })", "2: " },
  }) do
    it("is refused with its line: " .. case[1], function()
      local project = Project.new({ ["models/bad.lua"] = model("m:box({ size = 1 })") })
      project:ok("bake", "models/bad.lua", "-o", "out")
      local before = project:snapshot("out")
      project:write("models/bad.lua", model(case[1]))
      assert.matches("gmm: models/bad.lua:" .. case[2], project:fails("bake", "models/bad.lua", "-o", "out"), 1, true)
      assert.same(before, project:snapshot("out"))
    end)
  end

  it("cannot share its name with another", function()
    local cube = model("m:box({ size = 1 })")
    local project = Project.new({ ["models/a/cube.lua"] = cube, ["models/b/cube.lua"] = cube })
    local message = project:eval_error('gmm.iso.bake(gmm.iso.load("models/**.lua"))')
    assert.matches('models/b/cube.lua:2: the name "cube" is used twice; first at models/a/cube.lua:2', message, 1, true)
  end)
end)
