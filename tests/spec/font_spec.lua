local Project = require("support.project")

-- An image's alpha as rows of "#" and ".".
local function rows_of(image, left, top, width, height)
  local rows = {}
  for y = 1, height or image.height do
    rows[y] = ""
    for x = 1, width or image.width do
      rows[y] = rows[y] .. (image.at((left or 0) + x - 1, (top or 0) + y - 1)[4] > 0 and "#" or ".")
    end
  end
  return rows
end

describe("the font", function()
  local project = Project.new()

  it("draws letters on one baseline, with descenders, and a box for what it lacks", function()
    project:eval([[gmm.output("t.png", gmm.font.text("Tp树", { color = "#102030" }))]])
    local image = project:image("assets/eval/t.png")
    assert.same({
      "#####......#####",
      "..#........#...#",
      "..#...###..#...#",
      "..#...#..#.#...#",
      "..#...#..#.#...#",
      "..#...#..#.#...#",
      "..#...###..#####",
      "......#.........",
      "......#.........",
    }, rows_of(image))
    assert.same({ 16, 32, 48, 255 }, image.at(0, 0))
  end)

  it("has a different glyph for every printable character", function()
    local count = project:eval([[
      local glyphs, seen, count = gmm.font.glyphs({ mono = true }), {}, 0
      for _, name in ipairs(glyphs.names) do
        local glyph, meta = glyphs:get(name)
        assert(glyph.width == 5 and glyph.height == 9 and meta.advance == 6, name)
        count, seen[glyph:hash()] = count + (seen[glyph:hash()] and 0 or 1), true
      end
      return count]])
    assert.equal(96, count)
  end)

  it("measures what it draws, and wraps within the width", function()
    local sizes = project:eval([[
      local sizes = {}
      for _, style in ipairs({ {}, { scale = 3, outline = "#000" }, { wrap = 40 }, { mono = true } }) do
        for _, text in ipairs({ "", "one two three four", "a\r\n\r\nb", 12.5 }) do
          local image = gmm.font.text(text, style)
          table.insert(sizes, { drawn = { image.width, image.height }, measured = { gmm.font.measure(text, style) } })
        end
      end
      return sizes]])
    for _, size in ipairs(sizes) do
      assert.same(size.drawn, size.measured)
    end
    assert.same({ 4, 31 }, sizes[3].drawn)
    assert.is_true(sizes[10].drawn[1] <= 40 and sizes[10].drawn[2] == 31)
    assert.same({ 18 * 6 - 1, 9 }, sizes[14].drawn)
  end)

  it("writes a BMFont from which a reader gets the same text", function()
    project:eval([[
      gmm.output("small", gmm.font.bmfont({ scale = 2 }))
      gmm.output("t.png", gmm.font.text("Jig, 42~", { scale = 2 }))]])
    local description, rows = project:read("assets/eval/small.fnt"), {}
    local page = project:image("assets/eval/" .. description:match('file="(.-)"'))
    for _, code in utf8.codes("Jig, 42~") do
      local pattern = "char id=" .. code .. " x=(%d+) y=(%d+) width=(%d+) height=(%d+) .-xadvance=(%d+)"
      local x, y, width, height, advance = description:match(pattern)
      for i, row in ipairs(rows_of(page, x + 0, y + 0, width + 0, height + 0)) do
        rows[i] = (rows[i] or "") .. row .. ("."):rep(advance - width)
      end
    end
    local text = project:image("assets/eval/t.png")
    for i, row in ipairs(rows_of(text)) do
      assert.equal(row .. "..", rows[i])
    end
  end)

  it("refuses bad text and options at the user's line", function()
    assert.matches('eval.lua:1: unknown option "colour"', project:eval_error("gmm.font.text('a', { colour = 1 })"))
    assert.matches("must be UTF%-8", project:eval_error("gmm.font.text('\\xff')"))
    assert.matches("limit is 16384", project:eval_error("gmm.font.text(('m'):rep(3000))"))
  end)
end)

describe("contact sheets", function()
  local project = Project.new()

  -- The size of the sheet, and where the pixels of each colour lie on it.
  local function survey(code)
    project:eval(code)
    local image, found = project:image("assets/eval/sheet.png"), {}
    for i = 0, image.width * image.height - 1 do
      local color, x, y =
        ("%02x%02x%02x"):format(image.bytes:byte(4 * i + 1, 4 * i + 3)), i % image.width, i // image.width
      local box = found[color] or { left = x, top = y, count = 0 }
      box.left, box.bottom, box.count = math.min(box.left, x), y, box.count + 1
      found[color] = box
    end
    return found, image
  end

  it("stands sprites on one line, with frames side by side and categories apart", function()
    local found = survey([[
      local set = gmm.sprites.new()
      set:add("walk_1", gmm.image.new(4, 9, "#ff0000"), { category = "people" })
      set:add("rock", gmm.image.new(4, 4, "#00ff00"), { category = "nature" })
      set:add("hat", gmm.image.new(4, 2, "#ff00ff"), { category = "people" })
      set:add("walk_2", gmm.image.new(4, 5, "#0000ff"), { category = "people" })
      gmm.output("sheet.png", gmm.contact_sheet(set, { width = 200, title = "All" }))]])
    local first, second, hat = found.ff0000, found["0000ff"], found.ff00ff
    assert.same({ 4 * 36, 4 * 20 }, { first.count, second.count })
    assert.is_true(first.bottom == second.bottom and first.bottom == hat.bottom)
    assert.is_true(first.left < second.left and second.left < hat.left)
    assert.is_true(found["00ff00"].top > first.bottom)
  end)

  it("puts pivots on that line, and shows the layer asked for", function()
    local found = survey([[
      local function block(height, color)
        return gmm.iso.model({ build = function(m) m:box({ size = { 1, 1, height }, material = color }) end })
      end
      local set = gmm.iso.bake({ low = block(0.5, "#ff0000"), tall = block(1.5, "#0000ff") })
      gmm.output("sheet.png", gmm.contact_sheet(set, { width = 200, scale = 1, layer = "normal" }))]])
    -- Both top faces are 16 pixels high, and one tile of height is 22.
    local up = found["8080ff"]
    assert.same({ 2 * 256, 22 + 16 }, { up.count, up.bottom - up.top + 1 })
  end)

  it("draws a shadow under its owner", function()
    local found = survey([[
      local set = { ["a.shadow"] = gmm.image.new(10, 2, "#010203"), a = gmm.image.new(4, 6, "#ff0000") }
      gmm.output("sheet.png", gmm.contact_sheet(set, { width = 100, scale = 1 }))]])
    assert.same({ 24, 12, 3 }, { found.ff0000.count, found["010203"].count, found.ff0000.left - found["010203"].left })
  end)

  it("wraps long animations and widens for a wide sprite, hiding nothing", function()
    local found, image = survey([[
      local set = { wide = gmm.image.new(150, 1, "#00ff00") }
      for i = 1, 30 do set["run/" .. i] = gmm.image.new(10, 3, "#ff0000") end
      gmm.output("sheet.png", gmm.contact_sheet(set, { width = 200 }))]])
    assert.same({ 30 * 120, 600 }, { found.ff0000.count, found["00ff00"].count })
    assert.is_true(image.width < 400)
  end)

  it("refuses an empty set and a missing layer", function()
    assert.matches("eval.lua:1: the contact sheet has no sprites", project:eval_error("gmm.contact_sheet({})"))
    local code = "gmm.output('s.png', gmm.contact_sheet({ a = gmm.image.new(1, 1) }, { layer = 'normal' }))"
    assert.matches('no layer "normal"', project:eval_error(code))
  end)
end)
