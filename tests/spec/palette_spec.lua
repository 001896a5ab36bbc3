local Project = require("support.project")
local ase = require("support.aseprite")

local COLORS = { "#000000", "#ff8800", "#0a0d20" }
local RGB = "\0\0\0\xff\x88\0\n\r "

local function swatch(model, ...)
  local body = string.pack(">I2", 2) .. "\x7e\xa2\0\0" .. model .. string.pack(">" .. ("f"):rep(select("#", ...)), ...)
  return string.pack(">I2s4", 1, body .. "\0\2")
end

local function swatches(...)
  local blocks = { string.pack(">I2s4", 0xc001, "\0\1\0\0"), ... }
  table.insert(blocks, string.pack(">I2I4", 0xc002, 0))
  return "ASEF" .. string.pack(">I2I2I4", 1, 0, #blocks) .. table.concat(blocks)
end

local GPL = "GIMP Palette\nName: 火\nColumns: 3\n#\n  0   0   0\tblack\n255 136   0 100 years\n# dark\n10 13 32\n"

describe("a palette file", function()
  it("gives the same colours in every format", function()
    local files = {
      ["a.gpl"] = GPL,
      ["调色 板.GPL"] = "\xef\xbb\xbf" .. GPL:gsub("\n", "\r\n"),
      ["alpha.gpl"] = "GIMP Palette\nChannels: RGBA\n9 9 9 0\tclear\n0 0 0 255\n255 136 0 128 a\n10 13 32 255\n",
      ["a.hex"] = "000000\r\nFF8800\r\n#0a0d20",
      ["a.txt"] = ";paint.net Palette File\n;Colors: 3\nFF000000\nFFff8800\nFF0a0d20\n",
      ["jasc.pal"] = "JASC-PAL\r\n0100\r\n3\r\n0 0 0\r\n255 136 0\r\n10 13 32\r\n",
      ["riff.pal"] = "RIFF\0\0\0\0PAL data" .. string.pack("<s4", "\0\3\3\0" .. RGB:gsub("...", "%0\0")),
      ["a.aseprite"] = ase.file({ width = 1, { ase.palette("\0\0\0\255", "\xff\x88\0\255", "\n\r \255") } }),
      ["raw.pal"] = RGB,
      ["a.act"] = RGB .. ("\0"):rep(759) .. "\0\3\xff\xff",
      ["a.ase"] = swatches(
        swatch("Gray", 0),
        swatch("LAB ", 0.69398, 41.68, 75.74),
        swatch("RGB ", 10 / 255, 13 / 255, 32 / 255)
      ),
    }
    local project = Project.new(files)
    project:sh("convert xc:black xc:'#ff8800' xc:'#0a0d20' +append -scale 800% 8x.png")
    local read = project:eval([[
      local read = {}
      for _, file in ipairs(gmm.glob("*.*")) do read[file] = gmm.palette.load(file) end
      return read]])
    files["8x.png"] = true
    for name in pairs(files) do
      assert.same(COLORS, read[name], name)
    end
  end)

  it("from CorelDRAW has inks, and comes with a warning", function()
    local project = Project.new({ ["a.PAL"] = '\xef\xbb\xbf"Black"   0   0   0 100\r\n"A "red""  0 100 60 0 \r\n\x1a' })
    assert.matches("CMYK swatches (2)", select(2, project:ok("palette", "a.PAL", "-o", "a.gpl")), 1, true)
    assert.same({ "#000000", "#ff0066" }, project:eval('return gmm.palette.load("a.gpl")'))
  end)

  it("is refused with its line and the cause", function()
    for name, case in pairs({
      ["a.gpl"] = { "GIMP Palette\n#\n1 2 3\n1 2 300\n", "a.gpl:4: expected red, green and blue" },
      ["a.hex"] = { "ff0000\n#ff00f\n", "a.hex:2: expected a colour" },
      ["long.hex"] = { ("ff0000\n"):rep(257), "long.hex: a palette has at most 256" },
      ["a.ase"] = { swatches(swatch("RGB ", 0, 0, 0)):sub(1, -12), "a.ase: the swatch file is cut short" },
      ["a.pal"] = { "\0\1\2\3", "a.pal: this is no JASC or RIFF palette" },
      ["wide_corel.pal"] = { "\xff\xfe" .. ('"Red" 0 9 0 0\n'):gsub(".", "%0\0"), "the file is UTF-16" },
      ["wide_jasc.pal"] = { "\xff\xfe" .. ("JASC-PAL\n0100\n1\n1 2 3\n"):gsub(".", "%0\0"), "the file is UTF-16" },
      ["corel.pal"] = { '"Black" 0 0 0 100\n"Red" 0 101 0 0\n', "corel.pal:2: expected a name in quotes" },
      ["none.gpl"] = { "GIMP Palette\n", "none.gpl: the palette has no colours" },
    }) do
      local said = Project.new({ [name] = case[1] }):eval_error(("gmm.palette.load(%q)"):format(name))
      assert.matches(case[2], said, 1, true)
    end
  end)
end)

describe("palettes", function()
  local project = Project.new({ ["base.gpl"] = GPL, ["ice.hex"] = "000000\n00ccff\n000000\n" })
  project:sh([[mkdir art && convert xc:black xc:'#ff880080' xc:'#0a0d20' xc:none +append art/a.png &&
    convert xc:'#fa8c04' art/b.png]])

  it("keep each of their own colours, however near its neighbours", function()
    assert.same(
      { 0, 0 },
      project:eval([[
      local random, colors = gmm.random.new(1), {}
      for i = 1, 128 do
        local r, g, b = random:int(0, 255), random:int(0, 255), random:int(0, 254)
        colors[2 * i - 1], colors[2 * i] = { r, g, b }, { r, g, b + 1 }
      end
      local own = gmm.image.new(256, 4, function(x) return table.unpack(colors[x + 1]) end)
      local plain, dithered = own:fit_palette(colors), own:fit_palette(colors, { dither = true })
      return { plain:compare(own).pixels, dithered:compare(own).pixels }]])
    )
  end)

  it("dither to the right mean, in a pattern that stays at the pivot", function()
    local seen = project:eval([[
      local function dithered(pivot)
        local grey = gmm.image.new(8, 8, "#686868"):with_pivot(pivot, 4)
        return grey:fit_palette({ "#505050", "#808080" }, { dither = true })
      end
      local sum = 0
      for grey in dithered(4):pixels():gmatch("(.)...") do sum = sum + grey:byte() end
      return { sum / 64, dithered(4):crop(0, 0, 4, 4):compare(dithered(5):crop(1, 0, 4, 4)).pixels }]])
    assert.near(0x68, seen[1], 2)
    assert.equal(0, seen[2])
  end)

  it("fit a folder from the command line, and keep or harden alpha", function()
    project:ok("palette", "art", "--palette", "ice.hex", "-o", "fitted")
    assert.same({ 0, 204, 255, 128 }, project:image("fitted/a.png").at(1, 0))
    project:ok("palette", "art/a.png", "--palette", "ice.hex", "--hard-alpha", "-o", "hard.png")
    assert.equal("\0\0\0\255\0\204\255\255\0\0\0\255\0\0\0\0", project:image("hard.png").bytes)
    project:ok("palette", "art", "-o", "own.gpl")
    assert.same({ "#000000", "#ff8800", "#0a0d20", "#fa8c04" }, project:eval('return gmm.palette.load("own.gpl")'))
    assert.equal(2, project:gmm("palette", "art", "-o", "nothing").status)
  end)

  it("swap exact colours, or near ones with their difference", function()
    project:ok("palette", "art", "--palette", "base.gpl", "--swap", "ice.hex", "-o", "exact")
    assert.same({ 0, 204, 255, 128 }, project:image("exact/ice/a.png").at(1, 0))
    assert.same({ 250, 140, 4, 255 }, project:image("exact/ice/b.png").at(0, 0))
    assert.same(
      { 95, 104, 104, 255 },
      project:eval(
        [[
      return { gmm.image.load("art/b.png"):swap_colors({ ["#ff8800"] = "#646464" }, { tolerance = 5 }):pixel(0, 0) }]]
      )
    )
  end)

  it("pair two pictures pixel by pixel, so that a variant may repeat a colour", function()
    assert.equal(
      0,
      project:eval([[
      local a = gmm.image.new(3, 1, function(x) return x * 50, 0, 0 end)
      local b = gmm.image.new(3, 1, function(x) return 0, x == 1 and 9 or 200, 0 end)
      return a:flip():swap_colors(a, b):compare(b:flip()).pixels]])
    )
    local said = project:eval_error('gmm.images("art/*.png"):swap_colors({ "#000" }, "ice.hex")')
    assert.matches("ice.hex has 3 colours, but the one that it replaces has 1", said)
  end)

  it("name a colour that no sprite has", function()
    project:write(
      "pipelines/typo.lua",
      'require("gmm").images("art/*.png"):swap_colors({ ["#fa8c04"] = "#000", ["#ff8801"] = "#000" })'
    )
    assert.matches("no pixel has the colour #ff8801, so", select(2, project:ok("build", "pipelines/typo.lua")))
  end)

  it("name a colour that an index can only come near", function()
    local function said(...)
      return select(2, project:ok("palette", "art", "--index", "-o", "strays", ...))
    end
    assert.matches("in 1 of 2 pictures: art/b.png has #fa8c04", said("--palette", "base.gpl"), 1, true)
    assert.not_matches("warning", said("--colors", "2"))
  end)

  it("give an index page that, read through the strip, is the variant", function()
    project:eval([[
      local art = gmm.images("art/a.png")
      gmm.output("atlas", gmm.pack(art:index_colors("base.gpl")))
      gmm.output("ice", gmm.pack(art:swap_colors("base.gpl", "ice.hex")))
      gmm.output("strip.png", gmm.palette.strip({ "base.gpl", "ice.hex" }))]])
    local index, strip = project:image("assets/eval/atlas.index.png"), project:image("assets/eval/strip.png")
    local ice, frame = project:image("assets/eval/ice.png"), project:json("assets/eval/atlas.json").frames.a.frame
    assert.same({ 3, 2, 3 }, { strip.width, strip.height, frame.w })
    for x = 0, 2 do
      assert.same({ x, x, x, 255 }, index.at(frame.x + x, frame.y))
      assert.same({ table.unpack(ice.at(frame.x + x, frame.y), 1, 3) }, { table.unpack(strip.at(x, 1), 1, 3) })
    end
    project:ok("palette", "art", "--palette", "base.gpl", "--swap", "ice.hex", "--index", "-o", "indexed")
    assert.equal(strip.bytes, project:image("indexed/palette.png").bytes)
    assert.same({ 1, 1, 1, 255 }, project:image("indexed/b.index.png").at(0, 0))
  end)

  it("give every visible pixel an index at each scale of an atlas", function()
    project:eval([[
      local disc = gmm.image.new(21, 21, function(x, y)
        return 255, 0, 0, (x - 10) ^ 2 + (y - 10) ^ 2 < 70 and 255 or 0
      end):index_colors({ "#000", "#f00" })
      gmm.output("a", gmm.pack({ disc = disc }, { scales = { 0.3, 0.5, 1.5 }, extrude = 2 }))]])
    for _, scale in ipairs({ "0.3", "0.5", "1.5" }) do
      local name, found = "assets/eval/a@" .. scale .. "x", {}
      local color, index = project:image(name .. ".png").bytes, project:image(name .. ".index.png").bytes
      for at = 4, #color, 4 do
        found[color:byte(at) > 0 and index:sub(at - 3, at) or "clear"] = true
      end
      assert.same({ ["\1\1\1\255"] = true, clear = true }, found, scale)
    end
  end)

  it("refuse to swap for a clear colour, which would come out opaque", function()
    local said = project:eval_error('gmm.images("art/*.png"):swap_colors({ ["#ff8800"] = "#00000000" })')
    assert.matches("a swap keeps each pixel's alpha", said)
  end)

  it("make no folder of a name that asks for another kind of file", function()
    for _, out in ipairs({ "own.hex", "a.WEBP" }) do
      assert.matches("cannot write", project:gmm("palette", "art", "--colors", "2", "-o", out).stderr)
    end
  end)

  it("serve a bake as files", function()
    assert.same(
      { "#00ccff" },
      project:eval([[
      local box = gmm.iso.model({ name = "box", build = function(m) m:box({ size = 1, material = "#60e0ff" }) end })
      local used = gmm.palette.of(gmm.iso.bake(box, { palette = "ice.hex" }))
      return used[1] == "#000000" and { table.unpack(used, 2) } or { used[1], used[3] }]])
    )
  end)
end)
