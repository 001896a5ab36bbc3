local Project = require("support.project")
local models = require("support.models")

local RED, GREEN, BLUE, WHITE = { 255, 0, 0 }, { 0, 255, 0 }, { 0, 0, 255 }, { 255, 255, 255 }
local HALF = math.sqrt(0.5)

describe("imported models", function()
  local project = Project.new()
  local function eval(code)
    return project:eval(models.PRELUDE .. code)
  end
  local function refusal(file)
    return project:fails("bake", file, "-o", "out")
  end

  -- Red and green above; blue and a hole below.
  project:sh(
    [[mkdir art; convert \( xc:red xc:lime +append \) \( xc:blue xc:none +append \) -append PNG32:art/four.png]]
  )
  local function card(fields, sampler, image)
    local g = models.gltf()
    image = image or { bufferView = g:view(project:read("art/four.png")), mimeType = "image/png" }
    fields.pbrMetallicRoughness = { baseColorTexture = g:texture(image, sampler) }
    g:node({}, { g:card(g:add("materials", fields)) })
    return g
  end

  -- A red body, 2 high, and a blue sword on a hand in front of it. It walks 3 forward, swaying.
  local hero = models.gltf()
  local body = hero:node(
    { name = "body" },
    { hero:box({ -0.5, 0, -0.25 }, { 0.5, 2, 0.25 }, hero:paint("tunic", { 1, 0, 0, 1 })) }
  )
  local hand = hero:node({ name = "hand", translation = { 0.5, 1, 0.5 } }, nil, body)
  hero:node(
    { name = "sword" },
    { hero:box({ -0.25, 0, 0 }, { 0.25, 0.5, 0.1 }, hero:paint("steel", { 0, 0, 1, 1 })) },
    hand
  )
  hero:clip("walk", { { body, "translation", { 0, 0.5, 1 }, { 0, 0, 0, 0.25, 0.125, 1.5, 0, 0, 3 } } })
  hero:clip("fall", {
    { hand, "rotation", { 2, 3 }, { 0, 0, 0, 1, 0, 0, HALF, HALF } },
    { body, "translation", { 2, 3 }, { 0, 0, 0, 0, 0, -1 } },
  })
  project:write("art/hero.glb", hero:glb())

  it("bakes a file to an animated set with no options", function()
    local report =
      project:ok("bake", "art/hero.glb", "--turns", "8", "--points", "hand", "--masks", "tunic", "-o", "out")
    assert.equal(64, report.picked_tile)
    local atlas = project:json("out/sprites.json")
    local walk = atlas.playback["hero/walk#7"]
    assert.same({ 12, true, 3 }, { walk.fps, walk.loop, walk.speed })
    assert.same({ fps = 12, loop = false }, atlas.playback["hero/fall#0"])
    assert.same({ 12, 13 }, { #atlas.animations["hero/walk#3"], #atlas.animations["hero/fall#3"] })
    assert.same({ 64, 32 }, atlas.meta.camera.tile)
    assert.equal("sprites.mask.png", atlas.meta.layers.mask)
    local start = atlas.frames["hero/walk#0/0"]
    for _, frame in pairs(atlas.frames) do
      assert.same({ start.pivotPixels, start.sourceSize }, { frame.pivotPixels, frame.sourceSize })
    end
    assert.same({ hand = { 0.5, 0.5, 1 } }, start.points)
    assert.same({ x = start.pivotPixels.x, y = start.pivotPixels.y + 16 - 44, inFront = true }, start.pointPixels.hand)
    assert.is_false(atlas.frames["hero/walk#4/0"].pointPixels.hand.inFront)
    assert.equal(
      0,
      project:ok("bake", "art/hero.glb", "--turns", "8", "--points", "hand", "--masks", "tunic", "-o", "out").steps.run
    )
  end)

  it("turns a VRM avatar of before 1.0 to the front", function()
    local avatar = models.gltf()
    avatar:node({}, { avatar:box({ -1, 0, -0.5 }, { 1, 1, 0.25 }) })
    project:write("art/new.vrm", avatar:glb())
    avatar.root.extensionsUsed = { "VRM" }
    project:write("art/old.vrm", avatar:glb())
    local fronts = eval([[return { bounds(iso.import("art/new.vrm"))[2][2], bounds(iso.import("art/old.vrm"))[2][2] }]])
    assert.same({ 0.25, 0.5 }, fronts)
  end)

  it("says when it picks a tile or thins a clip", function()
    local slow = models.gltf()
    local box = slow:node({}, { slow:box({ 0, 0, 0 }, { 1, 1, 1 }, slow:paint("red", { 1, 0, 0, 1 })) })
    slow:clip("rise", { { box, "translation", { 0, 5 }, { 0, 0, 0, 0, 0.1, 0 } } })
    project:write("art/slow.glb", slow:glb())
    local said = project:sh("$gmm bake art/slow.glb --zoom 1 -o slow 2>&1").stdout
    assert.matches('art/slow.glb: the clip "rise" is thinned from 61 frames to 48', said, 1, true)
    assert.matches("picked a tile of 64 pixels", said, 1, true)
    said = project:sh("$gmm bake art/slow.glb --tile 8 --frames 2 -o slow 2>&1 && echo baked").stdout
    assert.same({ "baked" }, { said:match("thinned") or said:match("picked") or said:match("baked") })
  end)

  it("takes a loop's travel out and leaves its sway, and keeps a fall's", function()
    local tracks = eval([[local function hands(action, options)
        options.frames, options.points = action == "walk" and 4 or 3, { grip = "hand" }
        return track(iso.import("art/hero.glb", options), action, function(meta) return meta.points.grip end)
      end
      return { hands("walk", {}), hands("walk", { root_motion = true })[3], hands("fall", {})[3],
        hands("fall", { clips = { fall = { root_motion = false } } })[3] }]])
    assert.same({ { 0.5, 0.5, 1 }, { 0.625, 0.5, 1.063 }, { 0.75, 0.5, 1.125 }, { 0.625, 0.5, 1.063 } }, tracks[1])
    assert.same({ 0.75, 2, 1.125 }, tracks[2])
    assert.same({ 0.5, -0.5, 1 }, tracks[3])
    assert.equal(0.5, tracks[4][2])
  end)

  it("interpolates as glTF says, in nodes that share a name", function()
    local g = models.gltf()
    g:node({ name = "twin" }, { g:box({ -9, 0, 0 }, { -8, 1, 1 }) })
    local node = g:node({ name = "twin" }, { g:box({ 0, 0, 0 }, { 1, 1, 1 }) })
    g:node({ name = "tip", translation = { 1, 0, 0 } }, nil, node)
    g:clip("step", { { node, "translation", { 0, 0.5, 1 }, { 0, 0, 0, 1, 0, 0, 3, 0, 0 }, "STEP" } })
    g:clip(
      "cubic",
      { { node, "translation", { 0, 2 }, { 9, 9, 9, 0, 0, 0, 4, 0, 0, -2, 0, 0, 1, 0, 0, 9, 9, 9 }, "CUBICSPLINE" } }
    )
    local turns = g:accessor({ 0, 0, 0, 32767, 0, 0, -28377, -16384 }, 4, "i2") -- 120 degrees, by the other sign
    g:clip("turn", { { node, "rotation", { 0, 1 }, turns } })
    project:write("art/modes.glb", g:glb())
    assert.same(
      { step = { 1, 1, 2, 2, 4 }, cubic = { 1, 2.469, 3, 2.781, 2 }, turn = { 1, 0.866, 0.5, 0, -0.5 } },
      eval([[local model, xs = iso.import("art/modes.glb", { frames = 5, points = { "tip" }, origin = "file" }), {}
        for action in pairs(model.actions) do
          xs[action] = track(model, action, function(meta) return meta.points.tip[1] end)
        end
        return xs]])
    )
  end)

  it("gives a blank frame where a clip shrinks the model to nothing", function()
    local g = models.gltf()
    local node = g:node({}, { g:box({ 0, 0, 0 }, { 1, 1, 1 }) })
    g:clip("spawn", { { node, "scale", { 0, 1 }, { 0, 0, 0, 1, 1, 1 } } })
    project:write("art/pop.glb", g:glb())
    project:ok("bake", "art/pop.glb", "--frames", "3", "--shadow", "-o", "pop")
    local frames = project:json("pop/sprites.json").frames
    assert.same({ 1, 64 }, { frames["pop/spawn/0"].frame.w, frames["pop/spawn/2"].frame.w })
  end)

  it("skins after morphing, and ignores a skinned mesh's own node", function()
    local g = models.gltf()
    local root = g:node({})
    local top = g:node({ translation = { 0, 1, 0 } }, nil, root)
    local box, joints, weights, lift = g:box({ 0, 0, 0 }, { 1, 1, 1 }), {}, {}, {}
    for i = 0, 7 do
      local upper = i >> 1 & 1
      table.move({ 0, 1, 0, 0 }, 1, 4, #joints + 1, joints)
      table.move({ 1 - 0.75 * upper, 0.75 * upper, 0, 0 }, 1, 4, #weights + 1, weights)
      table.move({ 0, upper, 0 }, 1, 3, #lift + 1, lift)
    end
    box.attributes.JOINTS_0, box.attributes.WEIGHTS_0 = g:accessor(joints, 4, "I2"), g:accessor(weights, 4)
    box.targets = { { POSITION = g:accessor(lift, 3) } }
    -- stylua: ignore
    local binds = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1 }
    local skin = g:add("skins", { joints = { root, top }, inverseBindMatrices = g:accessor(binds, 16) })
    local mesh = g:node({ skin = skin, translation = { 7, 7, 7 } }, { box })
    g:clip("grow", { { mesh, "weights", { 0, 1 }, { 0, 1 } }, { top, "scale", { 0, 1 }, { 1, 1, 1, 1, 3, 1 } } })
    project:write("art/skin.glb", g:glb())
    assert.same(
      { 1, 1.875, 3.5 },
      eval([[local model = iso.import("art/skin.glb", { frames = 3, origin = "file" })
        return track(model, "grow", function(meta) return meta.bounds.max[3] end)]])
    )
  end)

  it("takes a node's own morph weights", function()
    local g, lift = models.gltf(), {}
    local box = g:box({ 0, 0, 0 }, { 1, 1, 1 })
    for i = 0, 7 do
      table.move({ 0, i >> 1 & 1, 0 }, 1, 3, #lift + 1, lift)
    end
    box.targets = { { POSITION = g:accessor(lift, 3) } }
    g:node({ weights = { 0.5 } }, { box })
    project:write("art/morphed.glb", g:glb())
    assert.equal(1.5, eval('return bounds(iso.import("art/morphed.glb", { origin = "file" }))[2][3]'))
  end)

  it("lays textures upright, cuts holes, multiplies vertex colours and hides backs", function()
    project:write("art/opaque.glb", card({}):glb())
    project:write("art/cut.glb", card({ alphaMode = "MASK", doubleSided = true }):glb())
    local clamped, painted = card({}, { wrapS = 33071, wrapT = 33648 }), models.gltf()
    local moved = { KHR_texture_transform = { offset = { 0.5, 1 } } }
    clamped.root.materials[1].pbrMetallicRoughness.baseColorTexture.extensions = moved
    clamped.root.extensionsUsed = { "KHR_texture_transform" }
    project:write("art/clamped.glb", clamped:glb())
    local primitive = painted:card(painted:paint("yellow", { 1, 1, 0, 1 }))
    primitive.attributes.COLOR_0 = painted:accessor({ 0.214, 1, 1, 0.214, 1, 1, 0.214, 1, 1, 0.214, 1, 1 }, 3)
    painted:node({}, { primitive })
    project:write("art/painted.glb", painted:glb())
    local seen = eval([[local function corners(file, options)
        local s = first(iso.import("art/" .. file .. ".glb", options))
        return { at(s, -0.25, 0.75), at(s, 0.25, 0.75), at(s, -0.25, 0.25), at(s, 0.25, 0.25) }
      end
      return { corners("opaque"), corners("cut"), corners("cut", { rotate = 180 }), corners("opaque", { rotate = 180 }),
        corners("clamped"), corners("painted")[1] }]])
    assert.same({ RED, GREEN, BLUE, { 0, 0, 0 } }, seen[1])
    assert.same({ RED, GREEN, BLUE, false }, seen[2])
    assert.same({ GREEN, RED, false, BLUE }, seen[3])
    assert.same({ false, false, false, false }, seen[4])
    assert.same({ { 0, 0, 0 }, { 0, 0, 0 }, GREEN, GREEN }, seen[5])
    assert.same({ 127, 255, 0 }, seen[6])
  end)

  it("lets the sun and the sky through holes, as through a gap in the mesh", function()
    local differences = eval([[local function roofed(roof)
        return iso.bake(iso.model({ name = "it", build = function(m)
          m:box({ from = { -2, -2, -0.1 }, to = { 2, 2, 0 } })
          roof(m)
        end }), { shadow = true })
      end
      local function sheet(m, right, material)
        m:triangles({ vertices = { { -1, -1, 0.5 }, { right, -1, 0.5 }, { right, 1, 0.5 }, { -1, 1, 0.5 } },
          faces = { { 1, 2, 3, 4 } }, uvs = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } }, material = material })
      end
      local half = gmm.image.new(2, 1, function(x) return 255, 255, 255, 255 - 255 * x end)
      local holed = roofed(function(m) sheet(m, 1, { texture = half, cutout = 0.5 }) end)
      local gap, whole = roofed(function(m) sheet(m, 0, "#ffffff") end), roofed(function(m) sheet(m, 1, "#ffffff") end)
      local function differing(a, b, name)
        local count, left, right = 0, a:get(name):pixels(), b:get(name):pixels()
        for i = 1, math.max(#left, #right), 4 do
          count = count + (left:sub(i, i + 3) == right:sub(i, i + 3) and 0 or 1)
        end
        return count
      end
      local function shaded(set) return select(2, set:get("it.shadow"):pixels():gsub("\80", "")) end
      return { differing(holed, gap, "it"), differing(whole, gap, "it"),
        shaded(holed) - shaded(gap), shaded(whole) - shaded(gap) }]])
    assert.is_true(differences[1] <= 8 and differences[2] > 500, differences[1] .. " " .. differences[2])
    assert.is_true(differences[3] == 0 and differences[4] > 400, differences[3] .. " " .. differences[4])
  end)

  it("averages the light of a texture that is finer than the pixels", function()
    project:sh("convert -size 512x512 pattern:gray50 PNG24:art/fine.png")
    project:write("art/fine.glb", card({}, nil, { uri = "fine.png" }):glb())
    local grey = eval([[local s = first(iso.import("art/fine.glb")) return { at(s, 0, 0.5), at(s, 0.3, 0.2) }]])
    assert.same({ { 188, 188, 188 }, { 188, 188, 188 } }, grey)
  end)

  it("is a model like any other: placed, recoloured, and given parts", function()
    local seen = eval([[local hero = iso.import("art/hero.glb", { frames = 2 })
      local knight = iso.model({ name = "knight", actions = hero.actions, build = function(m)
        m:group({ at = { 2, 0, 0 } }, function()
          local pose = m:import(hero, { materials = { tunic = "#00ff00", steel = false } })
          m:joint(pose, "hand", function()
            m:box({ from = { -0.1, 0, 0.5 }, to = { 0.1, 0.1, 1.5 }, material = "#ffffff" })
          end)
        end)
        m:mirror("x", function() m:import(hero, { clip = false, at = { 5, 0, 0 }, scale = 0.5 }) end)
        m:subtract(function() m:import(hero, { clip = false, at = { -2, 0, 0 } }) end,
          function() m:box({ from = { -3, -1, 0.2 }, to = { -1, 1, 0.6 } }) end)
      end })
      local set = iso.bake(knight, FRONT)
      local up, down = set:get("knight/fall/0"), set:get("knight/fall/1")
      return { at(up, 2, 1), at(up, 2.5, 2.25), at(up, 2.6, 1.25), at(down, 1.25, 1),
        at(up, 5.3, 0.6), at(up, -5.3, 0.6), at(up, -2, 0.4), at(up, -2, 1) }]])
    assert.same({ GREEN, WHITE, false, WHITE, BLUE, BLUE, false, RED }, seen)
  end)

  it("bakes a part alone behind its body, leaves parts out, and marks materials", function()
    local seen = eval([[local hero = iso.import("art/hero.glb", { clips = {}, materials = { steel = { mask = 2 } } })
      local hatted = iso.model({ name = "hero", build = function(m)
        m:import(hero)
        m:part("hat", function() m:box({ at = { 0, 0, 1.75 }, size = { 0.5, 0.25, 0.5 }, material = "#ffffff" }) end)
      end })
      local function view(turn, options)
        options.yaw, options.pitch, options.tile, options.turns = 0, 0, 16, 2
        return (iso.bake(hatted, options):get("hero#" .. turn))
      end
      local front, back, hat = view(0, { only = "sword" }), view(1, { only = "sword" }), view(0, { only = { "hat" } })
      local bare, all = view(0, { without = { "sword", "hat" } }), view(0, {})
      return { { at(front, 0.3, 1.2), at(front, 0, 1), at(back, -0.3, 1.2), at(back, -0.6, 1.2) },
        { at(hat, 0, 2.1), at(hat, 0, 1.9) }, { at(bare, 0.3, 1.2), at(bare, 0, 2.1) },
        { at(all, 0.3, 1.2, "mask"), at(all, 0, 1, "mask") } }]])
    assert.same({ { BLUE, false, false, BLUE }, { WHITE, false }, { RED, false }, { GREEN, { 0, 0, 0 } } }, seen)
    assert.matches(
      'unknown part "swrod".*sword',
      project:fails("bake", "art/hero.glb", "--parts", "swrod", "-o", "out")
    )
  end)

  it("stands a model on its tile, whatever its unit and origin", function()
    local g = models.gltf()
    g:node({ translation = { 1000, -90, 0 } }, { g:box({ 0, 0, 0 }, { 50, 180, 20 }) })
    project:write("art/cm.glb", g:glb())
    assert.same(
      {
        { { -0.25, -0.1, 0 }, { 0.25, 0.1, 1.8 } },
        { { -0.5, -0.2, 0 }, { 0.5, 0.2, 3.6 } },
        { { 10, -0.9, 0 }, { 10.5, 0.9, 0.2 } },
        { { -0.5, -0.25, 0 }, { 0.75, 0.6, 2 } },
        { { -0.5, -0.25, 0 }, { 0.75, 0.6, 2 } },
      },
      eval([[return { bounds(iso.import("art/cm.glb")), bounds(iso.import("art/cm.glb", { height = 3.6 })),
        bounds(iso.import("art/cm.glb", { up = "z", origin = "file" })), bounds(iso.load("art/hero.glb")),
        bounds(iso.import("art/hero.glb", { origin = "base" })) }]])
    )
    assert.same(
      { { -0.5, -0.2, 0 }, { 0.5, 0.2, 3.6 } },
      eval('return bounds(iso.load("art/cm.glb", { height = 3.6 }))')
    )
    assert.equal(1, eval('return #iso.load("@stock/props/well.lua", {})'))
    assert.matches("matches only Lua", project:eval_error('gmm.iso.load("@stock/props/well.lua", { height = 2 })'))
    local _, said = project:ok("bake", "art/cm.glb", "--scale", "0.0001", "--tile", "32", "-o", "cm")
    assert.matches('the model "cm" is 0.11 by 0.45 pixels', said, 1, true)
  end)

  local OBJ = "mtllib 卡 片.mtl\nv -.5 0 0\nv .5 0 0\nv .5 1 0\nv -.5 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    .. "usemtl face\nf 1/1 2/2 3/3 4/4\n"

  it("reads OBJ as people save it, and finds its textures", function()
    project:write("art/卡 片.OBJ", "\xef\xbb\xbf" .. OBJ:gsub("\n", "\r\n"))
    project:write("art/卡 片.mtl", "\xef\xbb\xbfnewmtl face\r\nKd 0.5 0.5 0.5\r\nmap_Kd C:\\Users\\me\\Four.TGA\r\n")
    project:sh("mkdir art/textures; convert art/four.png -orient TopLeft -compress RLE art/textures/four.tga")
    local read = [[local s = first(iso.import("art/卡 片.OBJ"))
      return { at(s, -0.25, 0.75), at(s, 0.25, 0.75), at(s, -0.25, 0.25), at(s, 0.25, 0.25) }]]
    assert.same({ RED, GREEN, BLUE, false }, eval(read))
    project:write("art/卡 片.mtl", "newmtl face\nKd 0 0 1\n")
    assert.same({ BLUE, BLUE, BLUE, BLUE }, eval(read))
  end)

  it("goes without an OBJ's material file that is blank, or missing if that is allowed", function()
    project:write("art/bare.obj", "mtllib bare.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    local _, said = project:ok("bake", "art/bare.obj", "--allow-missing", "--tile", "8", "-o", "bare")
    assert.matches('"bare.mtl" is missing', said, 1, true)
    project:write("art/bare.mtl", "\r\n")
    project:ok("bake", "art/bare.obj", "--tile", "8", "-o", "bare")
  end)

  it("applies a texture's gamma in OBJ, and ignores it in glTF as the specification says", function()
    local pictures = require("support.pictures")
    project:write("art/linear.png", pictures.png({ "\64\64\64\255", width = 1, tags = pictures.gamma(100000) }))
    project:write("art/linear.glb", card({}, nil, { uri = "linear.png" }):glb())
    project:write("art/linear.obj", (OBJ:gsub("mtllib [^\n]*", "mtllib linear.mtl")))
    project:write("art/linear.mtl", "newmtl face\nmap_Kd linear.png\n")
    local seen = eval([[local function grey(file) return at(first(iso.import(file)), 0.25, 0.75)[1] end
      return { grey("art/linear.obj"), grey("art/linear.glb") }]])
    assert.same({ 137, 64 }, seen)
  end)

  it("tracks the buffers and textures that a model refers to", function()
    local g = card({}, nil, { uri = "maps/my%20skin.png" })
    project:write("art/loose.gltf", g:text("loose.bin"))
    local function color()
      return eval([[return at(first(iso.import("art/loose.gltf")), 0, 0.75)]])
    end
    assert.matches('art/loose.gltf: the buffer "loose.bin" is missing', refusal("art/loose.gltf"), 1, true)
    project:write("art/loose.bin", g.bytes)
    assert.matches('the texture "maps/my%20skin.png" is missing', refusal("art/loose.gltf"), 1, true)
    assert.matches("is missing", select(2, project:ok("bake", "art/loose.gltf", "--allow-missing", "-o", "loose")))
    project:sh("mkdir art/maps; convert xc:red 'art/maps/my skin.png'")
    assert.same(RED, color())
    project:sh("convert xc:blue 'art/maps/my skin.png'")
    assert.same(BLUE, color())
    project:write("art/loose.bin", (g.bytes:gsub("\0\0\128%?", string.pack("<f", 0.5))))
    assert.is_false(color())
  end)

  it("reads a VOX scene: transforms, hidden layers, the palette and materials", function()
    local chunk = models.chunk
    local bar = models.voxels(8, 4, 4, function(x)
      return x < 4 and 1 or 2
    end)
    -- stylua: ignore
    project:write("art/scene.vox", models.vox({
      bar,
      chunk("nTRN", 0, {}, 1, -1, -1, 1, {}), chunk("nGRP", 1, {}, 3, 2, 3, 4),
      chunk("nTRN", 2, {}, 5, -1, 0, 1, { _t = "0 0 2" }),
      chunk("nTRN", 3, { _name = "post" }, 5, -1, 0, 1, { _t = "16 0 4", _r = tostring(2 | 1 << 2 | 1 << 4) }),
      chunk("nTRN", 4, {}, 5, -1, 1, 1, { _t = "0 0 40" }),
      chunk("nSHP", 5, {}, 1, 0, {}), chunk("LAYR", 1, { _hidden = "1" }, -1),
      chunk("RGBA", "\255\0\0\255\0\255\0\255" .. ("\0"):rep(254 * 4)),
      chunk("MATL", 2, { _type = "_emit", _emit = "1" }),
    }))
    project:write(
      "art/plain.vox",
      models.vox({ models.voxels(16, 16, 16, function(x)
        return ({ 1, 36, 216, 255 })[x // 4 + 1]
      end) })
    )
    local seen = eval([[local scene = iso.import("art/scene.vox", { origin = "file" })
      local s = first(scene)
      local plain = first(iso.import("art/plain.vox", { materials = { [1] = "#0000ff" } }))
      return { bounds(scene), { at(s, -0.1, 0.1), at(s, 0.1, 0.1), at(s, 1, 0.1), at(s, 1, 0.4) },
        { at(s, -0.1, 0.1, "material")[3], at(s, 0.1, 0.1, "material")[3] },
        { at(plain, -0.4, 0.5), at(plain, -0.1, 0.5), at(plain, 0.1, 0.5), at(plain, 0.4, 0.5) },
        select(2, library("native.step").bytes(iso.obj(iso.import("art/plain.vox")).plain):gsub("f", "")) }]])
    assert.same({ { -0.25, -0.125, 0 }, { 1.125, 0.125, 0.5 } }, seen[1])
    assert.same({ RED, GREEN, RED, GREEN }, seen[2])
    assert.same({ 0, 255 }, seen[3])
    assert.same({ BLUE, RED, { 238, 0, 0 }, { 17, 17, 17 } }, seen[4])
    assert.equal(2 * (4 * 4 + 2), seen[5])
    project:write("art/frames.vox", models.vox({ bar, bar }))
    assert.matches(
      "art/frames.vox is animated",
      select(2, project:ok("bake", "art/frames.vox", "--tile", "8", "-o", "vox"))
    )
  end)

  it("names what is wrong with a file", function()
    local packed, empty, looped = card({}), models.gltf(), card({})
    packed.root.extensionsRequired = { "KHR_gaussian_splatting" }
    empty:node({ name = "nothing" })
    looped.root.nodes[1].children = { 0 }
    local glb, vox = hero:glb(), project:read("art/scene.vox")
    for file, case in pairs({
      ["packed.glb"] = { packed:glb(), "it needs KHR_gaussian_splatting, an extension" },
      ["empty.gltf"] = { empty:text(), "the file has no mesh" },
      ["looped.glb"] = { looped:glb(), "the file is broken: in nodes[0], the parents make a ring" },
      ["short.glb"] = { glb:sub(1, -40), "the file is cut short" },
      ["json.gltf"] = { '{\n"asset": }', "the file is broken, or not glTF: its JSON fails on line 2" },
      ["lines.obj"] = { "v 0 0 0\nv 1 1 1\nl 1 2\n", "the file has no mesh with triangles" },
      ["index.obj"] = { "v 0 0 0\nv 1 1 1\nv 1 0 0\nf 1 2 9\n", "Assimp cannot read it: " },
      ["words.fbx"] = { "not a model at all", "Assimp cannot read it: " },
      ["lfs.fbx"] = { "version https://git-lfs.github.com/spec/v1\n", "this is a Git LFS pointer" },
      ["none.obj"] = { "", "the file is empty" },
      ["short.vox"] = { vox:sub(1, -9), "the file is cut short" },
      ["ring.vox"] = { models.vox({ models.chunk("nGRP", 0, {}, 2, 0, 0) }), "the limit is" },
    }) do
      project:write("bad/" .. file, case[1])
      assert.matches(("bad/%s: %s"):format(file, case[2]), refusal("bad/" .. file), 1, true)
    end
    local said = project:fails("bake", "art/hero.glb", "--clips", "run", "-o", "out")
    assert.matches('art/hero.glb has no clip "run"; it has fall, walk', said, 1, true)
    assert.matches(
      'eval.lua:1: unknown material "tunik"',
      project:eval_error([[gmm.iso.import("art/hero.glb", { materials = { tunik = false } })]])
    )
  end)

  -- A card as a text FBX. Its material has these properties.
  local function fbx(properties, objects, connections)
    return ([[; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *12 { a: -50,0,0,50,0,0,50,100,0,-50,100,0 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 { a: 0 }
    }
    Layer: 0 {
      LayerElement: {
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }
    }
  }
  Model: 2, "Model::card", "Mesh" {
  }
  Material: 3, "Material::paint", "" {
    ShadingModel: "lambert"
    Properties70: {
      P: "DiffuseColor", "Color", "", "A",1,0,0
      P: "DiffuseFactor", "Number", "", "A",0.216
      %s
    }
  }
  %s
}
Connections: {
  %s
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
}
]]):format(properties, objects or "", connections or "")
  end

  it("applies an FBX colour's factor only where the file states the product", function()
    project:write("art/blender.fbx", fbx(""))
    project:write("art/maya.fbx", fbx('P: "Diffuse", "Vector3D", "Vector", "",0.216,0,0'))
    assert.same(
      { RED, { 128, 0, 0 } },
      eval(
        [[return { at(first(iso.import("art/blender.fbx")), 0, 0.5), at(first(iso.import("art/maya.fbx")), 0, 0.5) }]]
      )
    )
  end)

  it("plays an FBX take and not the keys that lie outside it", function()
    local TAKE = [[AnimationStack: 4, "AnimStack::turn", "" {
      Properties70: {
        P: "LocalStop", "KTime", "Time", "",46186158000
      }
    }
    AnimationLayer: 5, "AnimLayer::base", "" {
    }
    AnimationCurveNode: 6, "AnimCurveNode::R", "" {
    }
    AnimationCurve: 7, "AnimCurve::", "" {
      KeyTime: *4 { a: -46186158000,0,46186158000,92372316000 }
      KeyValueFloat: *4 { a: 0,0,40,40 }
    }]]
    local links = 'C: "OO",5,4\nC: "OO",6,5\nC: "OP",6,2, "Lcl Rotation"\nC: "OP",7,6, "d|Y"'
    project:write("art/take.fbx", fbx("", TAKE, links))
    assert.equal(13, eval([[return iso.import("art/take.fbx").actions.turn.frames]]))
  end)

  it("stops a reader that asks for too much memory", function()
    local own = Project.new({
      ["roomy.fbx"] = fbx(""):gsub("Index: %*4", "Index: *30000000"),
      ["huge.fbx"] = fbx(""):gsub("Index: %*4", "Index: *1000000000"),
    })
    own.program = Project.OPTIMISED -- the sanitizers cannot run under a memory limit
    own:ok("bake", "roomy.fbx", "-o", "out")
    assert.matches("huge.fbx: ", own:fails("bake", "huge.fbx", "-o", "huge"), 1, true)
  end)
end)
