local Project = require("support.project")
local ase = require("support.aseprite")

local RED, GREEN, BLUE, CLEAR = "\255\0\0\255", "\0\255\0\255", "\0\0\255\255", "\0\0\0\0"
local LETTERS = { [RED] = "r", [GREEN] = "g", [BLUE] = "b", [CLEAR] = "." }

describe("Aseprite input", function()
  local project = Project.new()

  -- Each sprite as a letter a pixel, or the numbers of a colour that has no letter.
  local function load(file, options)
    project:write("hero.aseprite", ase.file(file))
    local seen = project:eval(([[
      local set, sprites, facts = gmm.image.aseprite("hero.aseprite", %s), {}, {}
      for _, name in ipairs(set.names) do
        local image, meta = set:get(name)
        sprites[name] = { image:pixels():byte(1, -1) }
        facts[name] = { pivot = image.pivot_x and { image.pivot_x, image.pivot_y }, borders = meta.borders }
      end
      return { sprites = sprites, facts = facts, animations = set.animations }]]):format(options))
    for name, bytes in pairs(seen.sprites) do
      seen.sprites[name] = string.char(table.unpack(bytes)):gsub("....", function(color)
        return LETTERS[color] or ("(%d %d %d %d)"):format(color:byte(1, 4))
      end)
    end
    return seen.sprites, seen.animations, seen.facts
  end

  local LAYERED = {
    width = 4,
    {
      ase.layer("body"),
      ase.layer("gear", { group = true, flags = 0 }),
      ase.layer("hat", { level = 1 }),
      ase.layer("sketch", { flags = 65 }),
      ase.layer("eyes"),
      ase.cel(0, { RED:rep(4), width = 4, x = -1 }),
      ase.cel(2, { GREEN }),
      ase.cel(3, { GREEN, x = 3 }),
      ase.cel(4, { raw = BLUE, x = 1 }),
    },
    { ase.cel(0, { link = 0, x = -1 }), ase.cel(4, { BLUE:rep(2), width = 2, x = 2, z = -4 }), duration = 250 },
  }

  it("draws the visible layers, with linked cels and z-indices", function()
    local sprites, animations = load(LAYERED)
    assert.same({ ["hero/0"] = "rbr.", ["hero/1"] = "rrrb" }, sprites)
    assert.same({ 100, 250 }, animations.hero.durations)
  end)

  it("draws just the layers asked for", function()
    assert.equal("gb..", load(LAYERED, '{ layers = { "gear", "eyes" } }')["hero/0"])
    assert.equal("g...", load(LAYERED, '{ layers = { "gear/hat" } }')["hero/0"])
    assert.matches('"hta"', project:eval_error('gmm.image.aseprite("hero.aseprite", { layers = { "hta" } })'))
  end)

  it("applies opacity and blend modes, to a group as one only where the file says so", function()
    local frame = {
      ase.layer("base"),
      ase.layer("group", { group = true, opacity = 51 }),
      ase.layer("shade", { level = 1, blend = 1 }),
      ase.cel(0, { "\200\100\50\255" }),
      ase.cel(2, { RED:rep(2), width = 2, opacity = 102 }),
    }
    assert.equal("(200 60 30 255)(255 0 0 102)", load({ width = 2, frame }).hero)
    assert.equal("(204 93 47 255)(255 0 0 20)", load({ width = 2, flags = 3, frame }).hero)
  end)

  it("draws each blend mode as Aseprite does", function()
    -- For each mode: under, over and what Aseprite draws, as RGBA; over a faint pixel, then a nearly solid one.
    local DRAWN = {
      { 0xa089e053, 0x683ea59e, 0x724bafbe, 0xf7ed61e0, 0xfdb181e2, 0xfcb77dfb },
      { 0x250a5156, 0x67fb78e0, 0x37754dea, 0x6a6f2de3, 0x880615a4, 0x4d2712f5 },
      { 0xf1ebad4b, 0x2d77a4e5, 0x8fb4c1ed, 0x6e052de5, 0x8e469a85, 0x982a71f3 },
      { 0xadcacb49, 0xf2439bd9, 0xf07ab7e4, 0xe04dcfdd, 0x6b973fa5, 0xd958baf3 },
      { 0xe2b0284d, 0xc8d299a4, 0xccc05fbf, 0x5dab59ec, 0x52f0ff97, 0x57ac5df7 },
      { 0xfc940857, 0xf2292ac3, 0xf86526d7, 0x1253c6ed, 0x0ae603d0, 0x12ccc3fc },
      { 0x07bc5d58, 0xca6dab99, 0x63b5bcbc, 0x7d433aee, 0xe9ad58d1, 0xe8b753fc },
      { 0x619eec54, 0xb815d8b3, 0x6f1de2cc, 0xcc3c42f5, 0x44f3fa95, 0x793942fb },
      { 0xa5236b58, 0x4c8b8fc9, 0x5f5982dc, 0x29c57ef8, 0x772daab7, 0x286a9dfd },
      { 0x527ef141, 0x1a8d20aa, 0x25887bc0, 0x6e5e9cf1, 0x7a958fa6, 0x6d659ffa },
      { 0xeb818258, 0x9bd069c7, 0x7f8c46da, 0xc57848df, 0x37bdd2b3, 0x9a577bf5 },
      { 0x13783649, 0xbc1faf90, 0x9a4d92b0, 0xd4ad37ed, 0xaa7080a2, 0x8c9366f8 },
      { 0x3497783e, 0xbcd596e2, 0x95b76ae9, 0x17ff09f4, 0x69f1d4a0, 0x0af278fb },
      { 0x8e7e2b4b, 0x606d1e8b, 0x77762aad, 0xdfaebfe9, 0x1a30bca3, 0xefa1bff7 },
      { 0x52f67b4a, 0x18cca5c6, 0x2cdfb0d7, 0x796cdfe8, 0x1e67b3cf, 0x4a83d7fb },
      { 0xcf244756, 0xc8d49ead, 0xe0aca0c9, 0xa21f1eeb, 0xad02607c, 0xa01b1df5 },
      { 0x6b5dcc4d, 0xd0778d86, 0xc98fc0ab, 0xa514dde4, 0x670607dc, 0xf019defb },
      { 0x9191ff57, 0x280d45c2, 0x51518ed7, 0x5a7e8be8, 0x1f2aba8c, 0x486541f5 },
      { 0xff4fc357, 0x72015fa6, 0xc276b1c4, 0x178f22ee, 0xe1f6cadd, 0x1b942bfd },
    }
    local layers, under, over, wanted = { ase.layer("under") }, "", {}, ""
    for i, row in ipairs(DRAWN) do
      layers[i + 1] = ase.layer("over", { blend = i - 1 })
      over[i] = ase.cel(i, { string.pack(">I4I4", row[2], row[5]), width = 2, x = 2 * i - 2 })
      under = under .. string.pack(">I4I4", row[1], row[4])
      wanted = wanted .. ("(%d %d %d %d)"):rep(2):format(string.pack(">I4I4", row[3], row[6]):byte(1, 8))
    end
    table.insert(layers, ase.cel(0, { under, width = 2 * #DRAWN }))
    assert.equal(wanted, load({ width = 2 * #DRAWN, table.move(over, 1, #over, #layers + 1, layers) }).hero)
  end)

  it("says what it cannot draw", function()
    project:write("wide.ase", ase.file({ width = 1, pixel = "\2\1", { ase.layer("a"), ase.cel(0, { RED }) } }))
    assert.matches("wide.ase: its pixels are 2:1", select(2, project:ok("pack", "wide.ase", "-o", "out/wide")))
    project:write("new.ase", ase.file({ width = 1, { ase.layer("a", { blend = 19 }), ase.cel(0, { RED }) } }))
    assert.matches('new.ase: the layer "a" has a blend mode', project:fails("pack", "new.ase", "-o", "out/new"))
  end)

  it("reads grey and indexed pixels, where a background has no clear index", function()
    assert.equal("(9 9 9 70)", load({ width = 1, depth = 16, { ase.layer("a"), ase.cel(0, { "\9\70" }) } }).hero)
    local cel = ase.cel(0, { "\0\1\2", width = 3 })
    local function indexed(palette, flags)
      return load({ width = 3, depth = 8, clear = 1, { palette, ase.layer("a", { flags = flags }), cel } }).hero
    end
    assert.equal("r.b", indexed(ase.palette(RED, GREEN, BLUE), 1))
    assert.equal("rgb", indexed(ase.old_palette("\255\0\0\0\255\0\0\0\255"), 9))
  end)

  it("draws tilemaps with flipped tiles", function()
    local frame = {
      ase.tileset(2, 2, 2, CLEAR:rep(4) .. RED .. GREEN .. BLUE .. CLEAR),
      ase.layer("map", { tileset = 0 }),
      ase.cel(0, { tiles = { 1, 0, 0x80000001, 0x20000001 }, height = 4 }),
    }
    assert.equal("rgb." .. "...." .. "gr.b" .. "rbg.", load({ width = 2, height = 8, frame }).hero)
  end)

  it("spells out each tag's direction and repeats", function()
    local tags = { { "f", 0, 2 }, { "r", 1, 3, 1 }, { "p", 0, 2, 2 }, { "q", 0, 2, 3, 2 }, { "f", 2, 3, 0, 2 } }
    local _, animations = load({ width = 1, { ase.tags(tags) }, { duration = 40 }, {}, {} })
    local played = {}
    for name, animation in pairs(animations) do
      played[name] = table.concat(animation.frames):gsub("hero/", "") .. (animation.loop and "..." or "")
    end
    assert.same({
      ["hero/f"] = "012...",
      ["hero/r"] = "321...",
      ["hero/p"] = "0121...",
      ["hero/q"] = "21012",
      ["hero/f (2)"] = "2323",
    }, played)
    assert.same({ 100, 40, 100, 40 }, animations["hero/p"].durations)
  end)

  it("takes pivots and borders from slices", function()
    local file = {
      width = 4,
      {
        ase.layer("a"),
        ase.cel(0, { RED .. GREEN .. BLUE .. RED, width = 4 }),
        ase.slice("feet", 2, { 0, 1, 0, 2, 1, 1, 1 }, { 1, 0, 0, 2, 1, 1, 0 }),
        ase.slice("panel", 1, { 0, 1, 0, 3, 1, 1, 0, 1, 1 }),
      },
      {},
    }
    local sprites, _, facts = load(file)
    assert.equal("gbr", sprites["hero/panel"])
    assert.same({
      ["hero/0"] = { pivot = { 2, 1 } },
      ["hero/1"] = { pivot = { 1, 0 } },
      ["hero/panel"] = { borders = { 1, 0, 1, 0 } },
    }, facts)
    assert.same({ ["hero/feet"] = "gb", ["hero/panel"] = "gbr" }, (load(file, "{ slices = true }")))
  end)

  it("names every truncated or changed file that it cannot read", function()
    local marked = { ase.tags({ { "walk", 0, 1 } }), ase.slice("panel", 3, { 0, 1, 0, 3, 1, 1, 0, 1, 1, 0, 0 }) }
    local whole = ase.file({ width = 4, LAYERED[1], LAYERED[2], marked })
    for at = 1, #whole, 3 do
      project:write(("bad/cut%d.ase"):format(at), whole:sub(1, at - 1))
      project:write(("bad/changed%d.ase"):format(at), whole:sub(1, at - 1) .. "\7" .. whole:sub(at + 1))
    end
    local unnamed = project:eval([[
      local unnamed = {}
      for _, file in ipairs(gmm.glob("bad/*")) do
        local ok, message = pcall(function() return gmm.image.load(file).width end)
        local missed = ok and file:find("cut") or not ok and not message:find(file, 1, true)
        unnamed[#unnamed + 1] = missed and message or nil
      end
      return unnamed]])
    assert.same({}, unnamed)
  end)

  it("blends as ImageMagick does", function()
    project:sh([[
      convert -seed 1 -size 24x24 xc: +noise Random -depth 8 under.png
      convert -seed 2 -size 24x24 xc: +noise Random -depth 8 over.png; mkdir modes
      for mode in multiply screen overlay darken lighten color_dodge color_burn hard_light soft_light difference \
        exclusion add=Plus subtract=MinusSrc divide=DivideSrc; do
        convert under.png over.png -compose ${mode#*=} -composite PNG48:modes/${mode%=*}.png; done]])
    local errors = project:eval([[
      local truth, errors = gmm.images("modes"), {}
      for i, mode in ipairs(truth.names) do
        local ours = gmm.image.load("under.png"):blend(gmm.image.load("over.png"), { mode = mode })
        errors[i] = { mode, ours:compare((truth:get(mode))).largest }
      end
      return errors]])
    assert.equal(14, #errors)
    for _, found in ipairs(errors) do
      assert(found[2] <= 1, found[1] .. " is off by " .. found[2])
    end
  end)
end)
