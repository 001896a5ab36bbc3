local Project = require("support.project")
local ase = require("support.aseprite")
local layered = require("support.layered")
local pictures = require("support.pictures")

local R, G, B, W, K, CLEAR = "\255\0\0\255", "\0\255\0\255", "\0\0\255\255", ("\255"):rep(4), "\0\0\0\255", "\0\0\0\0"
local LETTERS = { [R] = "r", [G] = "g", [B] = "b", [W] = "w", [K] = "k", [CLEAR] = "." }
local GREY = "\100\100\100\255"
local psd, effects, color = layered.psd, layered.effects, layered.color

describe("layered files", function()
  local project = Project.new()

  -- A letter a pixel, or the numbers of a colour that has none.
  local function spelt(bytes)
    return (
      string.char(table.unpack(bytes)):gsub("....", function(pixel)
        return LETTERS[pixel:byte(4) == 0 and CLEAR or pixel] or ("(%d %d %d %d)"):format(pixel:byte(1, 4))
      end)
    )
  end

  -- Each case is { file, picture, options }. One build draws them all, and gives its warnings.
  local function expect(call, ending, cases)
    local lines, wanted, seen = {}, {}, {}
    for name, case in pairs(cases) do
      project:write(name .. ending, case[1])
      local line = "seen[%q] = { gmm.image.%s(%q, %s):pixels():byte(1, -1) }"
      lines[#lines + 1], wanted[name] = line:format(name, call, name .. ending, case[3]), case[2]
    end
    project:write(
      "pipelines/a.lua",
      'local gmm, seen = require("gmm"), {} ' .. table.concat(lines, "\n") .. ' gmm.output("a.json", seen)'
    )
    local _, said = project:ok("build", "pipelines/a.lua")
    for name, bytes in pairs(project:json("assets/a/a.json")) do
      seen[name] = spelt(bytes)
    end
    assert.same(wanted, seen)
    return said
  end

  local function split(name, file, options)
    project:write(name, file)
    local seen = project:eval(([[
      local set, seen = gmm.image.layered(%q, %s), {}
      for i, name in ipairs(set.names) do
        local image, meta = set:get(name)
        assert(meta.order == i)
        seen[i] = { name = name, meta = meta, bytes = { image:pixels():byte(1, -1) } }
      end
      return seen]]):format(name, options))
    for i, item in ipairs(seen) do
      local more = (item.meta.blend and " " .. item.meta.blend or "") .. (item.meta.hidden and " hidden" or "")
      seen[i] = ("%s %d,%d %s%s"):format(item.name, item.meta.x, item.meta.y, spelt(item.bytes), more)
    end
    return seen
  end

  local function refusal(name, file, call)
    project:write(name, file)
    return project:eval_error(("return gmm.image.%s(%q).width"):format(call or "flatten", name))
  end

  it("reads every depth and compression of PSD and PSB, stored and from layers", function()
    local stored, drawn = {}, {}
    for _, depth in ipairs({ 8, 16, 32 }) do
      for compression = 0, 3 do
        local file = { { R .. R .. G .. B, x = -1, width = 2 }, width = 2, height = 2, stored = W .. G .. B .. CLEAR }
        file.depth, file.compression, file.large = depth, compression, compression % 2 == 1 and depth > 8
        stored[depth .. "_" .. compression] = { psd(file), "wgb." }
        drawn[depth .. "_" .. compression] = { psd(file), "r.b.", "{ verify = false }" }
      end
    end
    expect("load", ".psd", stored)
    expect("flatten", ".PSB", drawn)
  end)

  it("brings each colour mode to sRGB, and takes the white matte off", function()
    local palette = ("\255\0\0" .. ("\0"):rep(253)) .. ("\0\255\0" .. ("\0"):rep(253)) .. ("\0"):rep(256)
    local p3 = psd({ { "\200\100\50\255" }, width = 1, icc = pictures.profiles.p3 })
    project:write("p3.png", pictures.png({ "\200\100\50\255", width = 1, tags = pictures.iccp(pictures.profiles.p3) }))
    expect("load", ".psd", {
      grey = { psd({ { "\100\255" }, width = 1, space = "grey" }), "(100 100 100 255)" },
      ink = { psd({ { "\255\0\0\255\255\255\255\255\0\255" }, width = 2, space = "cmyk" }), "rk" },
      lab = { psd({ { "\255\128\128\255\0\128\128\255" }, width = 2, space = "lab" }), "wk" },
      indexed = {
        psd({ width = 3, space = "indexed", palette = palette, clear = "\0\2", stored = "\0\0\1\0\2\0" }),
        "rg.",
      },
      light = { psd({ { "\55\55\55\255" }, width = 1, depth = 32 }), "(128 128 128 255)" },
      matte = { psd({ { R }, width = 1, stored = "\255\153\153\102" }), "(255 0 0 102)" },
      selection = { psd({ width = 1, stored = "\255\0\0\0" }), "r" },
      foreign = { psd({ { R }, width = 1, foreign = true }), "r" },
      profile = { p3, spelt(project:eval('return { gmm.image.load("p3.png"):pixel(0, 0) }')) },
      data = { p3, "(200 100 50 255)", "{ data = true }" },
      renamed = { pictures.png({ G, width = 1 }), "g" },
    })
    local as_data = 'return { library("native.picture").stored(gmm.image.load("profile.psd"):flip()):pixel(0, 0) }'
    assert.same({ 200, 100, 50, 255 }, project:eval(as_data))
  end)

  it("draws the same from a profile and effects that come from the cache", function()
    local outline = effects({ FrFX = { ["Clr "] = color(0, 0, 255), PntT = "SClr", Styl = "OutF", ["Sz  "] = 1 } })
    local tinted, dot = { "\200\100\50\255", name = "tinted" }, { W, x = 1, name = "dot" }
    project:write("profiled.psd", psd({ tinted, dot, width = 2, icc = pictures.profiles.p3 }))
    project:write("styled.psd", psd({ { R, blocks = outline }, dot, width = 2 }))
    for _, file in ipairs({ "profiled.psd", "styled.psd" }) do
      project:ok("layers", file, "-o", "first_" .. file .. ".png")
      project:ok("layers", file, "-o", "warm_" .. file .. ".png", "--hide", "dot")
      project:ok("layers", file, "-o", "cold_" .. file .. ".png", "--hide", "dot", "--no-cache")
      assert.equal(project:image("cold_" .. file .. ".png").bytes, project:image("warm_" .. file .. ".png").bytes)
    end
  end)

  it("blends, masks, clips and groups as Photoshop does", function()
    local function on_grey(...)
      return psd({ { GREY }, width = 1, ... })
    end
    local top, shade = "\200\50\0\255", { "\128\128\128\255", mode = "mul " }
    local square = layered.polygon({ { 0.25, 0 }, { 0.625, 0 }, { 0.625, 1 }, { 0.25, 1 } })
    local red = layered.descriptor({ ["Clr "] = color(255, 0, 0) })
    expect("flatten", ".psd", {
      multiply = { on_grey({ top, mode = "mul " }), "(78 20 0 255)" },
      backward = { on_grey({ top, mode = "mron" }), "(200 50 0 255)" },
      burn = { on_grey({ top, mode = "lbrn" }), "(45 0 0 255)" },
      pin = { on_grey({ top, mode = "pLit" }), "(145 100 0 255)" },
      darker = { on_grey({ top, mode = "dkCl" }), "(200 50 0 255)" },
      opacity = { on_grey({ W, mode = "lddg", opacity = 51 }), "(131 131 131 255)" },
      fill = { on_grey({ W, mode = "lddg", fill = 51 }), "(151 151 151 255)" },
      glow = { on_grey({ "\255\255\255\51", mode = "lddg", blocks = { tsly = "\0" } }), "(151 151 151 255)" },
      through = { on_grey({ layers = { shade } }), "(50 50 50 255)" },
      faded = { on_grey({ layers = { shade }, opacity = 51 }), "(90 90 90 255)" },
      apart = { on_grey({ layers = { shade }, mode = "norm" }), "(128 128 128 255)" },
      hidden = {
        on_grey({ R, hidden = true }, { G, clipped = true }, { layers = { { B } }, hidden = true }),
        "(100 100 100 255)",
      },
      clipped = { psd({ { R .. "\255\0\0\51" }, { G:rep(3), clipped = true }, width = 3 }), "g(0 255 0 51)." },
      mask = { psd({ { R:rep(4), mask = { "\0\51", x = 1, outside = 255 } }, width = 4 }), "r.(255 0 0 51)r" },
      density = { psd({ { R, mask = { "\0", density = 204 } }, width = 1 }), "(255 0 0 51)" },
      disabled = { psd({ { R, mask = { "\0", flags = 2 } }, width = 1 }), "r" },
      shape = { psd({ { blocks = { SoCo = red, vmsk = square } }, width = 4 }), ".r(255 0 0 128)." },
      invert = { psd({ { W }, { blocks = { nvrt = "" } }, width = 2 }), "k." },
      levels = {
        on_grey({
          blocks = {
            levl = "\0\2" .. string.pack(">I2I2I2I2I2", 0, 200, 0, 100, 100) .. string
              .pack(">I2I2I2I2I2", 0, 255, 0, 255, 100)
              :rep(3),
          },
        }),
        "(50 50 50 255)",
      },
      curves = {
        on_grey({ blocks = { curv = string.pack(">BI2I4I2I2I2I2I2I2I2", 0, 1, 2, 3, 0, 0, 30, 100, 255, 255) } }),
        "(30 100 100 255)",
      },
      bright = {
        on_grey({ blocks = { brit = "", CgEd = layered.descriptor({ Brgh = 20, useLegacy = false }) } }),
        "(113 113 113 255)",
      },
      balance = { on_grey({ blocks = { blnc = string.pack(">c12i2c6", "", 55, "") } }), "(144 100 100 255)" },
      hue = { psd({ { R }, { blocks = { hue2 = string.pack(">I2c8i2c88", 2, "", 120, "") } }, width = 1 }), "g" },
    })
  end)

  it("draws overlays, strokes and shadows", function()
    local function styled(style, more)
      local layer = more or {}
      layer[1], layer.x, layer.blocks = R, 2, effects(style)
      return psd({ layer, width = 6 })
    end
    local blue = color(0, 0, 255)
    local function stop(at, level)
      return { class = "null", Lctn = at, ["Clr "] = color(level, level, level) }
    end
    local ramp =
      { class = "Grdn", GrdF = "CstS", Intr = 0, Clrs = { stop(0, 0), stop(4096, 255) }, Trns = { stop(0, 0) } }
    local function stroke(more)
      return { ["Clr "] = blue, PntT = "SClr", Styl = "OutF", ["Sz  "] = 2, enab = more }
    end
    expect("flatten", ".psd", {
      overlay = { styled({ SoFi = { ["Clr "] = blue } }), "..b..." },
      unfilled = { styled({ SoFi = { ["Clr "] = blue } }, { fill = 0 }), "..b..." },
      stroke = { styled({ FrFX = stroke() }), "bbrbb." },
      hollow = { styled({ FrFX = stroke() }, { fill = 0 }), "bb.bb." },
      gradient = {
        psd({ { R:rep(4), blocks = effects({ GrFl = { Grad = ramp } }) }, width = 4 }),
        "k(64 64 64 255)(128 128 128 255)(191 191 191 255)",
      },
      off = { styled({ FrFX = stroke(false) }), "..r..." },
      shadow = { styled({ DrSh = { ["Clr "] = blue, uglg = false, lagl = 180, Dstn = 3 } }), "..r..b" },
    })
  end)

  local HERO = psd({
    { W:rep(6), name = "paper", hidden = true },
    {
      name = "臂 💪",
      layers = { { CLEAR .. R .. R, name = "ink" }, { G, x = 2, clipped = true }, { B, name = "INK", x = 3 } },
      mask = { "\0", x = 1, outside = 255 },
    },
    { name = "empty" },
    { K, name = "../a/b", x = 5, mode = "mul " },
    width = 6,
  })

  it("gives a sprite for each layer, with its place and what is clipped to it", function()
    assert.same({ "臂 💪/ink 2,0 g", "臂 💪/INK_2 3,0 b", "_._a_b 5,0 k multiply" }, split("hero.psd", HERO))
    assert.same(
      { "h/臂 💪 0,0 ..gb.." },
      split("hero.psd", HERO, '{ depth = 1, hide = { "../a/b" }, trim = false, name = "h" }')
    )
    assert.same({ "臂 💪 2,0 gb" }, split("hero.psd", HERO, '{ merge = { "臂 💪" }, layers = { "臂 💪" } }'))
    assert.equal("paper 0,0 wwwwww hidden", split("hero.psd", HERO, "{ hidden = true }")[1])
    local adjusted = psd({
      { layers = { { W, name = "a" } }, name = "g" },
      { layers = { { blocks = { nvrt = "" } } } },
      { W, name = "b" },
      width = 1,
    })
    local edges = { class = "null", Left = 1, Rght = 3, ["Top "] = 0, Btom = 1 }
    local board =
      { name = "menu", layers = { { R .. R } }, blocks = { artb = layered.descriptor({ artboardRect = edges }) } }
    assert.same({ "menu/background 1,0 ww", "menu/layer 1,0 r" }, split("board.psd", psd({ board, width = 4 })))
    assert.same({ "g/a 0,0 k", "b 0,0 w" }, split("adjusted.psd", adjusted))
    expect("flatten", ".psd", { hero = { HERO, "wwgwww", '{ layers = { "paper", "臂 💪/ink" } }' } })
    assert.matches(
      'unknown layer "papre".*paper',
      project:eval_error('gmm.image.layered("hero.psd", { hide = { "papre" } })')
    )
  end)

  it("reads the layers of Krita, OpenRaster and Aseprite files", function()
    local grey = "\128\128\128\255"
    local kra = layered.zip(layered.kra({
      { W:rep(3), name = "纸", mask = "\255\255\0" },
      { layers = { { grey, more = 'compositeop="multiply"' } }, more = 'passthrough="1"', name = "shade" },
      { G:rep(4), x = 1, more = 'channelflags="1110"' },
      { R, x = 3, name = "off", more = 'visible="0"' },
      width = 4,
    }))
    local ora = layered.zip(layered.ora({
      { W:rep(3), name = "纸" },
      { layers = { { grey, more = 'composite-op="svg:multiply"' } }, more = 'isolation="auto"', name = "shade" },
      { K, x = 2, more = 'composite-op="svg:dst-out"' },
      { G:rep(4), x = 1, more = 'composite-op="svg:src-atop"' },
      width = 4,
    }))
    for ending, file in pairs({ [".kra"] = kra, [".ora"] = ora }) do
      expect("load", ending, { art = { file, "(128 128 128 255)g.." } })
      assert.same({ "纸 0,0 wg", "shade/layer 0,0 (128 128 128 255) multiply" }, split("art" .. ending, file))
    end
    local groups = {
      { layers = { { R .. R } }, mask = "\0\255" },
      { layers = { { B } }, mask = "\0", more = 'passthrough="1"' },
      width = 2,
    }
    expect("load", ".kra", { masked = { layered.zip(layered.kra(groups)), "br" } })
    local cels = { ase.layer("a"), ase.layer("b"), ase.cel(0, { R }), ase.cel(1, { G, x = 2 }) }
    assert.same({ "a 0,0 r", "b 2,0 g" }, split("art.aseprite", ase.file({ width = 4, cels })))
  end)

  it("names what it cannot draw, and takes the stored picture where that will do", function()
    local function undrawable(stored)
      return psd({
        { R, name = "coin", blocks = effects({ ebbl = {} }) },
        { name = "mood", blocks = { vibA = "" } },
        { R, name = "grain", mode = "diss", ranges = "\9\9\255\255" },
        { R, name = "unseen", hidden = true, blocks = { knko = "\1" } },
        width = 1,
        stored = stored,
      })
    end
    local said = refusal("fx.psd", undrawable(G))
    assert.matches(
      'fx.psd: the layer "coin" has a bevel; the layer "mood" has the adjustment Vibrance; ',
      said,
      1,
      true
    )
    assert.matches('"grain" has "Blend If" ranges.*"dissolve", which gmm cannot draw.*approximate', said)
    assert.not_matches("unseen", said)
    assert.equal("", expect("load", ".psd", { fx = { undrawable(G), "g" } }):match("warning.*") or "")
    assert.matches(
      "warning.*a bevel",
      expect("flatten", ".psd", { fx = { undrawable(G), "r", "{ approximate = true }" } })
    )
    assert.matches("a bevel.*Maximize Compatibility", refusal("bare.psd", undrawable(), "load"))
    local kra = layered.zip(layered.kra({ { name = "logo", kind = "shapelayer" }, width = 1, stored = B }))
    assert.matches('"logo" has vector shapes', refusal("a.kra", kra))
    local blank = layered.zip(layered.kra({ { R }, width = 1, stored = CLEAR }))
    expect("load", ".kra", { a = { kra, "b" }, blank = { blank, "r" } })
  end)

  it("warns if the layers do not add up to the stored picture", function()
    assert.matches(
      "odd.psd: drawn from its layers, 50.0%% of it",
      expect("flatten", ".psd", {
        odd = { psd({ { R .. R }, width = 2, stored = R .. G }), "rr" },
      })
    )
  end)

  it("warns of the groups whose sprites do not add up to them", function()
    local function pair(name, gap, group)
      group.name, group.layers = name, { { R .. R, x = 1 }, { G .. G, x = 3 + gap } }
      return group
    end
    local outline = effects({ FrFX = { ["Clr "] = color(0, 0, 255), PntT = "SClr", Styl = "OutF", ["Sz  "] = 1 } })
    project:write(
      "groups.psd",
      psd({
        pair("plain", -1, {}),
        pair("spaced", 1, { opacity = 128 }),
        pair("cut", -1, { mask = { "\0", x = 1, outside = 255 } }),
        pair("outlined", 0, { blocks = outline }),
        pair("soft", -1, { mask = { "\128", x = 2, outside = 255 } }),
        pair("faded", -1, { opacity = 128 }),
        width = 7,
      })
    )
    local _, said = project:ok("layers", "groups.psd", "-o", "groups")
    assert.matches('the sprites of the group "faded", "soft", "outlined" differ', said, 1, true)
    _, said = project:ok("layers", "groups.psd", "-o", "groups", "--merge", "faded,soft,outlined")
    assert.not_matches("warning", said)
  end)

  it("refuses a small file that asks for much memory or time", function()
    local function masked(count, points)
      local file = { width = 1 }
      for i = 1, count do
        file[i] = { R, blocks = { vmsk = layered.polygon(points) } }
      end
      return (psd(file):gsub("^(" .. ("."):rep(14) .. ")........", "%1" .. string.pack(">I4I4", 16384, 16384)))
    end
    local zigzag = {}
    for i = 1, 2200 do
      zigzag[i] = { i % 1024 / 1024, i % 2 }
    end
    assert.matches("unpacks to over 4 GiB", refusal("masks.psd", masked(17, { { 0, 0 }, { 1, 0 }, { 1, 1 } })))
    assert.matches("filling a vector mask takes over", refusal("zigzag.psd", masked(1, zigzag)))
  end)

  it("refuses damaged files, and those past a limit", function()
    local nested, many = { R }, { width = 1 }
    for i = 1, 8001 do
      nested, many[i] = i <= 25 and { layers = { nested } } or nested, "<stack/>"
    end
    local bomb, crowd = layered.ora({ { R }, width = 1 }), layered.ora({ width = 1 })
    bomb[2][3], crowd[2][2] = 1 << 25, '<image w="1" h="1"><stack>' .. table.concat(many) .. "</stack></image>"
    crowd[2], crowd[3] = crowd[1], crowd[2]
    local cases = {
      ["cut short"] = HERO:sub(1, 300),
      ["nested over 24 deep"] = psd({ nested, width = 1 }),
      ["16385x1; the limit"] = HERO:sub(1, 18) .. string.pack(">I4", 16385) .. HERO:sub(23),
      ["unpacks to over 16 MB"] = layered.zip(bomb),
      ["over 8000 layers"] = layered.zip(crowd),
      ["cannot be unpacked"] = layered.zip(layered.ora({ { R }, width = 1 })):gsub("<image", "<imago"),
      ["Git LFS pointer"] = "version https://git-lfs.github.com/spec/v1\n",
    }
    for cause, file in pairs(cases) do
      assert.matches("bad.psd: .*" .. cause, refusal("bad.psd", file))
    end
  end)

  it("writes layers and their places, or one picture, from the command line", function()
    project:write("hero.psd", HERO)
    project:ok("layers", "hero.psd", "-o", "hero", "--depth", "1")
    local listed = { name = "臂 💪", file = "臂 💪.png", x = 2, y = 0, width = 2, height = 1, order = 1 }
    assert.same(listed, project:json("hero/layers.json").layers[1])
    assert.equal(G .. B, project:image("hero/臂 💪.png").bytes)
    project:ok("layers", "hero.psd", "-o", "flat/paper.png", "--layers", "paper")
    assert.equal(W:rep(6), project:image("flat/paper.png").bytes)
  end)

  it("rigs a character from its layers, with nothing to solve", function()
    local function block(name, x, y, width, height)
      return { string.char(x * 9, y * 6, 90, 255):rep(width * height), name = name, x = x, y = y, width = width }
    end
    project:write(
      "knight.psd",
      psd({
        { W:rep(24 * 32), name = "Background", width = 24 },
        { name = "left", layers = { block("arm", 2, 10, 8, 3) } },
        { name = "Group 1", layers = { block("thing", 9, 12, 2, 2) } },
        { name = "body", layers = { block("torso", 8, 8, 8, 16), block("sketch", 0, 0, 2, 2) } },
        { name = "head", layers = { block("colour", 8, 2, 8, 8), block("ink", 9, 1, 6, 2) } },
        { name = "right", layers = { block("arm", 14, 10, 8, 3) } },
        width = 24,
        height = 32,
      })
    )
    local _, said = project:ok("rig", "--layered", "knight.psd", "--hide", "sketch", "-o", "knight")
    assert.matches('"Background" fills the canvas', said)
    local places, parents = {}, {}
    for name, part in pairs(project:json("knight/layout.json").parts) do
      places[name] = { part.cx, part.cy, part.z }
    end
    assert.same({
      left_arm = { 6, 11.5, 0 },
      thing = { 10, 13, 1 },
      torso = { 12, 16, 2 },
      head = { 12, 5.5, 3 },
      right_arm = { 18, 11.5, 4 },
    }, places)
    for _, bone in ipairs(project:json("knight/spine/rig.json").bones) do
      parents[bone.name] = bone.parent
    end
    assert.same({ "torso", "torso", "torso" }, { parents.head, parents.left_arm, parents.right_arm })
    assert.equal(
      0,
      project:eval([[
      local rig = gmm.rig({ layered = "knight.psd", layers = { hide = { "sketch" } } })
      local drawn = gmm.image.flatten("knight.psd", { hide = { "sketch", "Background" } })
      return drawn:compare(gmm.rig.compose(rig:parts(), rig:layout())).pixels]])
    )
  end)

  it("textures a model", function()
    project:write("skin.psd", psd({ { G }, width = 1 }))
    project:write("skin.png", pictures.png({ G, width = 1 }))
    for _, ending in ipairs({ "psd", "png" }) do
      project:write(ending .. ".mtl", "newmtl a\nKd 1 1 1\nmap_Kd skin." .. ending)
      project:write(
        ending .. ".obj",
        ("mtllib %s.mtl\nusemtl a\nv 0 0 0\nv 0 0 1\nv 1 0 0\nvt 0 0\nf 1/1 2/1 3/1"):format(ending)
      )
      project:ok("bake", ending .. ".obj", "-o", ending)
    end
    assert.equal(project:image("png/sprites.png").bytes, project:image("psd/sprites.png").bytes)
  end)

  it("is taken among exported pictures only when asked for, and never in place of one", function()
    local own = Project.new({
      ["art/hero.psd"] = psd({ { R }, width = 1 }),
      ["art/hero.png"] = pictures.png({ G .. G, width = 2 }),
      ["art/raw/tree.KRA"] = layered.zip(layered.kra({ { B:rep(3) }, width = 3 })),
      ["art/broken.psb"] = "8BPS",
    })
    local _, said = own:ok("pack", "art", "-o", "out")
    assert.matches("art/hero.psd is left out; the picture of the same name is taken", said, 1, true)
    assert.matches("art/broken.psb, art/raw/tree.KRA are left out; .*%-%-working%-files", said)
    assert.same(
      { { "hero" }, { "hero", "raw/tree" }, { "tree" } },
      own:eval([[return { gmm.images("art/**").names, gmm.images("art/**.{png,KRA}").names,
        gmm.images("art/raw").names }]])
    )
    assert.matches("broken.psb: the file is cut short", own:eval_error('gmm.images("art", { working_files = true })'))
    own:write("art/broken.psb", HERO)
    assert.equal(3, own:ok("pack", "art", "-o", "out", "--working-files").sprites)
  end)
end)
