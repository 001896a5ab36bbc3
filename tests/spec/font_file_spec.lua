-- Fonts from files. tests/browser/fonts.test.mjs compares real ones with Chromium.
local Project = require("support.project")
local fonts = require("support.fonts")

local PIXEL_ROWS = { ".#.", "#.#", "###", "#.#" }

local function pixel_font(units, unit, excess)
  local glyphs = { A = fonts.blocks(PIXEL_ROWS, unit, excess), [" "] = { advance = 200 } }
  return fonts.ttf({ units = units, glyphs = glyphs })
end

local function boxes(text, more)
  local font = more or {}
  font.glyphs = {}
  for _, code in utf8.codes(text) do
    font.glyphs[utf8.char(code)] = { advance = 1000, { { 100, 0 }, { 110, 610 }, { 900, 600 }, { 910, 0 } } }
  end
  return fonts.ttf(font)
end

local project = Project.new({
  ["a.ttf"] = fonts.ttf(fonts.sample()),
  ["pixel.ttf"] = pixel_font(1000, 62.5),
  ["han.ttf"] = boxes("A金币龍中文𠮷"),
})

-- Runs gmm font, and reads out/f.fnt as a game would.
local function build(file, ...)
  local font = project:ok("font", file, "-o", "out/f", "--force", ...)
  font.chars, font.kerning, font.listed = {}, {}, ""
  for tag, rest in project:read("out/f.fnt"):gmatch("(%a+) ([^\n]*)") do
    local fields = {}
    for key, value in rest:gmatch("(%a+)=(%S+)") do
      fields[key] = tonumber(value) or value
    end
    if tag == "char" then
      font.chars[utf8.char(fields.id)], font.listed = fields, font.listed .. utf8.char(fields.id)
    elseif tag == "kerning" then
      font.kerning[utf8.char(fields.first, fields.second)] = fields.amount
    else
      font[tag] = fields
    end
  end
  return font
end

local function refusal(file, ...)
  return project:fails("font", file, "-o", "out/f", ...)
end

-- A glyph as rows, with a sign for each colour.
local function rows_of(glyph, signs)
  local page, rows = project:image("out/f.png"), {}
  for y = 1, glyph.height do
    rows[y] = ""
    for x = 1, glyph.width do
      local pixel = page.at(glyph.x + x - 1, glyph.y + y - 1)
      local color = ("%02x%02x%02x%02x"):format(table.unpack(pixel))
      rows[y] = rows[y] .. (pixel[4] == 0 and "." or (signs or { ffffffff = "#" })[color] or "?")
    end
  end
  return rows
end

describe("gmm font", function()
  it("gives the font's own measures, and ink that covers the outline's area", function()
    local font = build("a.ttf", "--size", "40")
    local a, page, ink = font.chars.A, project:image("out/f.png"), 0
    assert.same({ 40, 40, 30, " +AOV" }, { font.info.size, font.common.lineHeight, font.common.base, font.listed })
    assert.same({ 0, 2, 24, 28, 25 }, { a.xoffset, a.yoffset, a.width, a.height, a.xadvance })
    for i = 0, a.width * a.height - 1 do
      ink = ink + page.at(a.x + i % a.width, a.y + i // a.width)[4] / 255
    end
    assert.near(24 * 28 / 2, ink, 1)
    assert.same({ 10, {} }, { font.chars[" "].xadvance, font.warnings })
  end)

  it("counts the edge that two contours share only once", function()
    local glyphs = { A = { advance = 900, fonts.box(0, 0, 450, 500), fonts.box(200, 0, 450, 700) } }
    project:write("overlap.ttf", fonts.ttf({ glyphs = glyphs }))
    local a = build("overlap.ttf", "--size", "10").chars.A
    assert.near(128, project:image("out/f.png").at(a.x + 4, a.y + 5)[4], 2)
  end)

  it("kerns by GPOS's pairs and classes or by the kern table, so that each step is rounded once", function()
    project:write("gpos.ttf", fonts.ttf(fonts.sample({ gpos = { { "A", "V", -110 }, { "O", "V", "A", -200 } } })))
    project:write("KERN.TTF", fonts.ttf(fonts.sample({ kern = { { "A", "V", -110 }, { "V", " ", -500 } } })))
    -- A is 24.8 wide and its step to V is 20.4, so 25 - 5, though the kerning alone would round to -4.
    assert.same({ AV = -5, OA = -8, VA = -8 }, build("gpos.ttf", "--size", "40").kerning)
    assert.same({ AV = -5, ["V "] = -20 }, build("KERN.TTF", "--size", "40").kerning)
    assert.same({ OA = -8 }, build("gpos.ttf", "--size", "40", "--chars", "AO").kerning)
    assert.same({}, build("gpos.ttf", "--size", "40", "--no-kerning").kerning)
  end)

  it("reads a WOFF, a collection's faces, and a variable font, which starts at the regular weight", function()
    project:write("a.woff", fonts.woff(fonts.sample({ gpos = { { "V", "A", -100 } } })))
    assert.same({ VA = -4 }, build("a.woff", "--size", "40").kerning)
    project:write(
      "两个 字体.ttc",
      fonts.collection(fonts.sample(), fonts.sample({ family = "Half Size", units = 2000 }))
    )
    assert.equal(24, build("两个 字体.ttc", "--size", "40").chars.A.width)
    assert.equal(12, build("两个 字体.ttc", "--size", "40", "--face", "half size").chars.A.width)
    assert.matches(
      'it has "Test Regular", "Half Size Regular"',
      refusal("两个 字体.ttc", "--size", "9", "--face", "x")
    )
    project:write("v.ttf", fonts.ttf(fonts.sample({ rise = 200 })))
    local function top(...)
      return build("v.ttf", "--size", "40", ...).chars.V.yoffset
    end
    assert.same({ 2 - 3, 2 - 6, 2 - 8 }, { top(), top("--face", "Bold"), top("--axes", "wght=900") })
    assert.matches("runs from 100 to 900", refusal("v.ttf", "--size", "9", "--axes", "wght=950"))
    assert.matches('no axis "wdth"; it has wght', refusal("v.ttf", "--size", "9", "--axes", "wdth=1"))
  end)

  it("gives the same files from a WOFF2 as from its TTF", function()
    local sample, made = fonts.sample({ gpos = { { "V", "A", -100 } }, rise = 200 }), {}
    for _, kind in ipairs({ "ttf", "woff2" }) do
      project:write("same." .. kind, fonts[kind](sample))
      assert.same({ VA = -4 }, build("same." .. kind, "--size", "40", "--face", "Bold").kerning)
      made[kind] = project:snapshot("out")
    end
    assert.same(made.ttf, made.woff2)
  end)

  it("finds a pixel font's size, keeps it sharp at multiples of that, and warns at other sizes", function()
    local font = build("pixel.ttf")
    assert.same({ 16, PIXEL_ROWS, 4 }, { font.size, rows_of(font.chars.A), font.chars.A.xadvance })
    assert.equal("##..##", rows_of(build("pixel.ttf", "--size", "32").chars.A)[3])
    assert.matches("size 16, so it is blurred at 20; take 16 or 32", build("pixel.ttf", "--size", "20").warnings[1])
    project:write("odd.ttf", pixel_font(1024, 100))
    assert.same(PIXEL_ROWS, rows_of(build("odd.ttf", "--size", "10").chars.A))
    project:write("bold.ttf", pixel_font(1000, 62.5, 11))
    assert.same(PIXEL_ROWS, rows_of(build("bold.ttf").chars.A))
    assert.not_matches("?", table.concat(rows_of(build("a.ttf", "--size", "20", "--no-smooth").chars.O)), 1, true)
    assert.matches("not a pixel font, so it needs a size", refusal("a.ttf"))
  end)

  it("draws an outline and a shadow, and makes room for the outline", function()
    local a = build("pixel.ttf", "--outline", "ff0000", "--shadow", "0000ff", "--shadow-offset", "1,2").chars.A
    local rows = rows_of(a, { ffffffff = "#", ff0000ff = "o", ["0000ffff"] = "s" })
    assert.same({ ".ooo..", "oo#oo.", "o#o#o.", "o###os", "o#o#os", "ooooos", ".sssss", ".sssss" }, rows)
    assert.same({ -1, 12 - 5, 5 }, { a.xoffset, a.yoffset, a.xadvance })
    local cross =
      build("a.ttf", "--size", "100", "--chars", "+", "--outline", "ff0000", "--outline-width", "3").chars["+"]
    rows = rows_of(cross, { ffffffff = "#", ff0000ff = "o" })
    assert.equal("ooo" .. ("#"):rep(64) .. "ooo", rows[35])
    assert.matches("^%.+%?+o+%?+%.+$", rows[1]) -- its corners are round
  end)

  it("draws no outline inside a letter that is partly or wholly clear", function()
    local signs = { ffffff80 = "#", ff0000ff = "o" }
    local hollow = build("pixel.ttf", "--outline", "ff0000", "--color", "00000000").chars.A
    assert.equal("o...o", rows_of(hollow, signs)[4])
    local cross =
      build("a.ttf", "--size", "100", "--chars", "+", "--outline", "ff0000", "--color", "ffffff80").chars["+"]
    assert.equal("o" .. ("#"):rep(64) .. "o", rows_of(cross, signs)[33])
  end)

  -- How many pixels of a cross come out wrong when its field is enlarged eight times.
  local function wrong_in_cross(field)
    local glyph = build("a.ttf", "--size", "20", "--chars", "+", "--field", field).chars["+"]
    local page, wrong = project:image("out/f.png"), 0
    local function filtered(x, y, channel)
      local left, top, u, v = glyph.x + x // 1, glyph.y + y // 1, x % 1, y % 1
      local function row(at)
        return page.at(left // 1 | 0, at // 1 | 0)[channel] * (1 - u) + page.at(left + 1 | 0, at // 1 | 0)[channel] * u
      end
      return row(top) * (1 - v) + row(top + 1) * v
    end
    for y = 1 / 16, glyph.height - 1, 1 / 8 do
      for x = 1 / 16, glyph.width - 1, 1 / 8 do
        local red, green, blue = filtered(x, y, 1), filtered(x, y, 2), filtered(x, y, 3)
        local median = math.max(math.min(red, green), math.min(math.max(red, green), blue))
        local across, down = math.abs(x + 0.5 + glyph.xoffset - 7), math.abs(y + 0.5 + glyph.yoffset - 15 + 7)
        local is_ink = math.max(across, down) < 6.4 and math.min(across, down) < 1.6
        wrong = wrong + (math.min(median, filtered(x, y, 4)) > 127.5 ~= is_ink and 1 or 0)
      end
    end
    return wrong
  end

  it("makes distance fields in which overlapping contours are one shape, with sharp corners in msdf", function()
    assert.equal(0, wrong_in_cross("msdf"))
    assert.matches('<distanceField fieldType="msdf" distanceRange="4"/>', project:read("out/f.xml"))
    local rounded = wrong_in_cross("sdf")
    assert.is_true(rounded > 0 and rounded < 12 * 64 / 4, rounded) -- under a quarter of a texel at each corner
    assert.matches("takes no color, outline", refusal("a.ttf", "--size", "9", "--field", "sdf", "--outline", "000000"))
  end)

  it("warns when strokes are too thin for a field", function()
    -- The cross's area is 179,200 and its border 2,560, so its mean stroke is 0.14 em.
    local warning = build("a.ttf", "--size", "10", "--chars", "+", "--field", "sdf").warnings[1]
    assert.matches("strokes of 1.4 pixels at size 10, .* try size 18", warning)
    assert.same({}, build("a.ttf", "--size", "12", "--chars", "+", "--field", "sdf").warnings)
  end)

  it("keeps the size of a font that FreeType must hint", function()
    project:write("kai.ttf", fonts.ttf(fonts.sample({ family = "DFKai-SB" })))
    local a = build("kai.ttf", "--size", "40", "--field", "msdf").chars.A
    assert.same({ 24 + 4, 28 + 4, 25 }, { a.width, a.height, a.xadvance })
  end)

  it("takes the characters of text files as people save them", function()
    for name, content in pairs({
      ["a.TXT"] = "\u{feff}金\r\n\\u4e2d\u{200d}",
      ["b.json"] = '{ "文": "\\u5e01\\ud842\\udfb7 \\\\u6587 \\"", "c": ["\\u9F8D"] }',
      ["c.po"] = '# 文\nmsgid ""\nmsgstr "By: 文\\n"\n\n#. 文\nmsgctxt "文"\nmsgid "Gold"\nmsgstr ""\n"金"\n',
      ["d.csv"] = "\xff\xfe\x2d\x4e,\0\x42\xd8\xb7\xdf\r\0\n\0",
      ["e.xml"] = "<s>&#x91d1;&#24065;</s>",
      ["f.lua"] = 'return "\\u{9f8d}"',
      ["g.mo"] = "\0\0文",
    }) do
      project:write("text/" .. name, content)
    end
    local function taken(pattern)
      return build("han.ttf", "--size", "8", "--text", pattern).listed
    end
    assert.same({ "A金", "A币龍𠮷", "A金", "A中𠮷", "A币金龍", "A中币金龍𠮷" }, {
      taken("text/a.TXT"),
      taken("text/b.json"),
      taken("text/*.po"),
      taken("text/d.csv"),
      taken("text/*.{xml,lua}"),
      taken("text"),
    })
    assert.equal("中币文", build("han.ttf", "--size", "8", "--chars", "中", "--ranges", "5000-U+6fff").listed)
    project:write("menu.html", "<p>&amp;\ncaf&eacute;")
    local warnings = build("han.ttf", "--size", "8", "--text", "menu.html", "--chars", "A").warnings
    assert.matches("menu.html:2: &eacute; is not read", table.concat(warnings))
    project:write("gbk.csv", "id\n\xbd\xf0\n")
    assert.matches("gbk.csv:2: the text is not UTF%-8", refusal("han.ttf", "--size", "8", "--text", "gbk.csv"))
  end)

  it("falls back to other fonts, and names what none has, or what needs shaping, where it is used", function()
    project:write("story.txt", "A金\n\nV虎\nب虎")
    local options = { "--size", "40", "--text", "story.txt", "--fallback", "pixel.ttf", "--fallback", "han.ttf" }
    local font = build("a.ttf", table.unpack(options))
    assert.same({ 25, 40 }, { font.chars.A.xadvance, font.chars["金"].xadvance })
    assert.same({ char = "虎", code = 0x864e, place = "story.txt:3" }, font.missing[2])
    local warnings = table.concat(font.warnings, "\n")
    assert.matches("story.txt:3: 虎 (U+864E)", warnings, 1, true)
    assert.matches("story.txt:4: U+0628 is Arabic, which needs shaping", warnings, 1, true)
    assert.matches("story.txt:3: 虎", refusal("a.ttf", "--missing", "error", table.unpack(options)))
  end)

  it("takes the name of any of its files for the name of all", function()
    project:ok("font", "pixel.ttf", "-o", "named/f.XML")
    assert.matches('file="f.png"', project:read("named/f.xml"))
  end)

  it("refuses what is no font, and what is past the limits", function()
    local spike = fonts.ttf({ units = 16, glyphs = { A = { advance = 9, fonts.box(0, 0, 9, 30000) } } })
    for content, cause in pairs({
      ["<html>"] = "this is not a TTF",
      [fonts.woff2(fonts.sample()):sub(1, 200)] = "damaged or cut short",
      [project:read("a.ttf"):sub(1, 90)] = "damaged or cut short",
      [boxes(" 金")] = "has none of the characters",
      [spike] = "U%+0041 reaches .* limit is 4096",
    }) do
      project:write("bad.ttf", content)
      assert.matches("bad.ttf.*" .. cause, refusal("bad.ttf", "--size", "9"))
    end
    local many = {}
    for i = 1, 1100 do
      many[i] = utf8.char(0x4e00 + i)
    end
    project:write("many.ttf", boxes(table.concat(many)))
    assert.matches("1100 glyphs are too many", refusal("many.ttf", "--size", "512", "--ranges", "all"))
  end)

  it("gives the same bytes on any threads, and draws only the neighbours of a new character", function()
    local line = "$gmm font han.ttf --size 24 --field msdf --text words.txt -o %s/f %s"
    project:write("words.txt", "金中")
    assert.equal(0, project:sh(line:format("one", "")).status)
    project:write("words.txt", "金中龍")
    local said = project:sh(line:format("one", "--explain"))
    assert.equal(1, select(2, (said.stdout .. said.stderr):gsub("glyphs [^\n]*han.ttf", "")), said.stderr)
    assert.equal(0, project:sh(line:format("two", "--no-cache -j 1")).status)
    assert.same(project:snapshot("one"), project:snapshot("two"))
  end)
end)

describe("a loaded font", function()
  it("sets text with its kerning, measures it, and wraps at spaces and between Chinese characters", function()
    project:write("k.ttf", fonts.ttf(fonts.sample({ gpos = { { "A", "V", -200 } } })))
    local sizes = project:eval([[
      local font, sizes = gmm.font.load("k.ttf", { size = 20, fallback = { "han.ttf" } }), {}
      for i, case in ipairs({ { "AV" }, { "VA" }, { "VA VA VA", 60 }, { "金币龍中文", 45 }, { "" } }) do
        local style = { font = font, wrap = case[2] }
        local image, width, height = gmm.font.text(case[1], style), gmm.font.measure(case[1], style)
        sizes[i] = image.width == width and image.height == height and { width, height }
      end
      return sizes]])
    assert.same({ { 20, 20 }, { 24, 20 }, { 53, 40 }, { 40, 60 }, { 1, 20 } }, sizes)
  end)

  it("keeps every outline under the letters", function()
    local color = project:eval([[
      local font = gmm.font.load("pixel.ttf", { outline = "#000", spacing = -1 })
      return { gmm.font.text("AA", { font = font, color = "#f00" }):pixel(3, 11) }]])
    assert.same({ 255, 0, 0, 255 }, color)
  end)

  it("casts the shadow that a drawing of its glyph casts", function()
    local differing = project:eval([[
      local function glyph(options) return (gmm.font.load("a.ttf", options):glyphs():get("65")) end
      local own = glyph({ size = 20, shadow = "#000000", shadow_offset = { 0, 0 }, shadow_blur = 3 })
      return own:compare(glyph({ size = 20 }):drop_shadow({ color = "#000000", x = 0, y = 0, blur = 3 })).pixels]])
    assert.equal(0, differing)
  end)

  it("packs with drawings, which stand on its baseline", function()
    project:eval([[
      local parts = { gmm.font.load("a.ttf", { size = 40 }), ["U+E000"] = gmm.image.new(9, 12, "#f00") }
      gmm.output("f", gmm.pack(parts, { formats = { "bmfont" } }))]])
    assert.matches("id=57344 [^\n]* xoffset=0 yoffset=18 xadvance=9", project:read("assets/eval/f.fnt"))
  end)

  it("is the only thing that text takes as a font", function()
    assert.matches(
      "eval.lua:1: font must come from gmm.font.load",
      project:eval_error("gmm.font.text('a', { font = 'a.ttf' })")
    )
  end)
end)
