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
    assert.equal("(204 92 46 255)(255 0 0 20)", load({ width = 2, flags = 3, frame }).hero)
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
