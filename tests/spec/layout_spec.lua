-- Cutting sheets and solving layouts, against pictures that ImageMagick put together.
local Project = require("support.project")
local cutouts = require("support.cutouts")

local LOAD = [[
  local solve, pictures = require("gmm.rig.solve"), require("gmm.rig.pictures")
  local reference, parts = gmm.image.load("reference.png"), gmm.image.load_folder("parts")
]]

local function character(scale, parts)
  local project = Project.new()
  project.program = Project.OPTIMISED
  cutouts.draw(project, scale or 1, parts)
  return project
end

local function solve(project, options)
  return project:eval(LOAD .. ("return solve(reference, parts, %s)"):format(options or "nil"))
end

local function with(...)
  local parts = { table.unpack(cutouts.PARTS) }
  return table.move({ ... }, 1, select("#", ...), #parts + 1, parts)
end

local function assert_placed(layout, scale, pixels, parts)
  for _, part in ipairs(parts or cutouts.PARTS) do
    local found = assert(layout.parts[part.name], part.name)
    assert.near(part.at[1] * scale, found.cx, pixels, part.name)
    assert.near(part.at[2] * scale, found.cy, pixels, part.name)
  end
end

local function finding(layout, check)
  for _, found in ipairs(layout.findings) do
    if found.check == check then
      return { found.level, table.unpack(found.parts) }
    end
  end
  return {}
end

describe("the layout solver", function()
  it("finds position, scale, turn, mirroring and order", function()
    for _, scale in ipairs({ 0.6, 2.3 }) do
      local layout = solve(character(scale))
      assert_placed(layout, scale, 0.5)
      for _, part in ipairs(cutouts.PARTS) do
        local found = layout.parts[part.name]
        assert.near(scale, found.scale, 0.01 * scale, part.name)
        assert.near(part.at[3], found.rotation, 0.7, part.name)
        assert.same({ part.mirrored or false, true }, { found.mirrored, found.sure }, part.name)
      end
      for behind, front in ("cape<torso leg_l<torso leg_r<torso torso<head torso<arm arm<wand"):gmatch("(%S+)<(%S+)") do
        assert.is_true(layout.parts[behind].z < layout.parts[front].z, behind .. " behind " .. front)
      end
      assert.is_true(layout.parts.cape.visible < 0.7 and layout.parts.wand.visible > 0.95)
      assert.same({}, layout.findings)
    end
  end)

  it("gives the same layout on any threads and without SIMD", function()
    local project = character()
    solve(project)
    local first = project:read("assets/eval/r.json")
    cutouts.run(project, 'rm -r assets && GMM_SIMD=off "$gmm" build pipelines/eval.lua --no-cache -j 1')
    assert.equal(first, project:read("assets/eval/r.json"))
  end)

  it("takes a reference on an opaque background", function()
    local project = character()
    cutouts.run(project, "cp reference.png clear.png")
    for _, color in ipairs({ "white", "#ff00ff", "#808080" }) do
      cutouts.run(project, ("convert clear.png -background '%s' -flatten PNG24:reference.png"):format(color))
      assert_placed(solve(project), 1, 1)
    end
    cutouts.run(project, "convert -seed 2 -size 270x270 plasma:fractal clear.png -flatten PNG24:reference.png")
    assert_placed(solve(project), 1, 1)
  end)

  it("places redrawn parts", function()
    local project = character(1.5)
    for i, part in ipairs(cutouts.PARTS) do
      local line = "mogrify -bordercolor none -border 8 -virtual-pixel transparent -distort Barrel '0 0 %g' "
        .. "-channel RGBA -blur 0x1 +channel -modulate %d,100,%d -resize %d%% parts/%s.png"
      cutouts.run(project, line:format(i % 2 * 0.06 - 0.03, 92 + i * 5 % 17, 97 + i, 90 + i % 3 * 10, part.name))
    end
    assert_placed(solve(project), 1.5, 0.02 * 405)
  end)

  it("finds a part that has a scale of its own, and one part alone", function()
    local project = character()
    cutouts.run(project, "mogrify -resize 200% parts/head.png")
    local layout = solve(project)
    assert_placed(layout, 1, 1)
    assert.near(0.5, layout.parts.head.scale, 0.015)
    layout = project:eval(LOAD .. 'return solve(reference, parts:filter("leg_l"))')
    assert_placed(layout, 1, 1, { cutouts.PARTS[3] })
    assert.same({ "warning" }, finding(layout, "coverage"))
  end)

  describe("with twins", function()
    local function bell(name, x)
      local draw = "fill #f0d020 polygon 14,2 26,24 2,20 fill #c04000 circle 12,16 12,19"
      return { name = name, size = { 28, 28 }, at = { x, 190, 0 }, draw = draw }
    end
    local parts = with(bell("bell_l", 62), bell("bell_r", 190))

    it("doubts them, and sides them by their names", function()
      local layout = solve(character(1, parts))
      assert_placed(layout, 1, 0.5, parts)
      assert.same({ false, false }, { layout.parts.bell_l.sure, layout.parts.bell_r.sure })
      assert.same({ "warning", "bell_l", "bell_r" }, finding(layout, "twin"))
    end)

    it("obeys a hint or a hand placement", function()
      local project = character(1, parts)
      for _, options in ipairs({
        "{ hints = { bell_l = { 175, 175, 30, 30 } } }",
        "{ fixed = { bell_l = { cx = 190, cy = 190 } } }",
      }) do
        local layout = solve(project, options)
        assert_placed(layout, 1, 0.5, { bell("bell_l", 190), bell("bell_r", 62) })
        assert.is_true(layout.parts.bell_l.sure)
      end
    end)
  end)

  it("reads a hint by the drawing, not by the clear margin round it", function()
    local project = character()
    cutouts.run(project, "mogrify -background none -extent 376x100 parts/torso.png")
    local torso = solve(project, "{ hints = { torso = { 90, 80, 76, 100 } } }").parts.torso
    assert.near(126 + 150, torso.cx, 1)
    assert.is_true(torso.sure)
  end)

  it("holds a hand placement where it is put, and a hidden part inside its hint", function()
    local hidden = { name = "heart", size = { 20, 20 }, at = { 126, 120, 0 }, draw = "fill #f0f polygon 2,2 18,4 9,18" }
    local project = character(1, { hidden, table.unpack(cutouts.PARTS) })
    assert.matches("hidden", solve(project).unplaced.heart)
    local layout = solve(
      project,
      [[{ hints = { heart = { x = 116, y = 110, width = 20, height = 20 } },
      fixed = { wand = { cx = 20.125, cy = -3, scale = 2, rotation = 400, mirrored = true, z = 0 } } }]]
    )
    local wand, heart = layout.parts.wand, layout.parts.heart
    assert.same({ 20.125, -3, 2, 400, true, 0 }, { wand.cx, wand.cy, wand.scale, wand.rotation, wand.mirrored, wand.z })
    assert_placed(layout, 1, 17, { hidden })
    assert.is_true(not heart.sure and heart.z < layout.parts.torso.z)
    assert_placed(layout, 1, 0.5, { table.unpack(cutouts.PARTS, 1, 6) })
  end)

  it("names empty, foreign and duplicate parts, and places the rest", function()
    local project = character(0.7)
    project.program = Project.SANITIZED
    cutouts.run(
      project,
      [[cp parts/head.png parts/head2.png && convert -size 9x9 xc:none PNG32:parts/blank.png &&
      convert -size 1x1 xc:red PNG32:parts/dot.png && convert -seed 1 -size 40x50 plasma: PNG32:parts/stranger.png]]
    )
    local layout = project:eval(LOAD .. [[
      local layout = solve(reference, parts, { count = 7 })
      gmm.output("compare.png", pictures.compare(reference, parts, layout))
      gmm.output("montage.png", pictures.montage(parts))
      return layout]])
    assert.same({ "error", "blank" }, finding(layout, "empty"))
    assert.same({ "error", "head", "head2" }, finding(layout, "duplicate"))
    assert.same({ "error" }, finding(layout, "count"))
    assert.matches("another character", layout.unplaced.stranger)
    for _, name in ipairs({ "dot", "head", "head2" }) do
      assert.is_falsy(layout.parts[name] and layout.parts[name].sure, name)
    end
    assert_placed(layout, 0.7, 0.5, { table.unpack(cutouts.PARTS, 1, 4) })
    -- The torso's green, in the reference and in the parts beside it, at four times the size.
    local compare = project:image("assets/eval/compare.png")
    for _, left in ipairs({ 48, 64 + 189 * 4 }) do
      assert.same({ 0x58, 0xa0, 0x60, 255 }, compare.at(left + 310, 32 + 330))
    end
  end)

  it("is sure of nothing when the parts are another character's", function()
    local project = character()
    cutouts.run(project, "mogrify -channel RGB -negate +channel -background none -wave 6x40 parts/*.png")
    local layout = solve(project)
    assert.equal("error", finding(layout, "match")[1])
    assert.is_true(layout.confidence < 0.2)
    for name, part in pairs(layout.parts) do
      assert.is_false(part.sure, name)
    end
  end)

  it("refuses bad options and an empty reference", function()
    local project = character()
    for code, message in pairs({
      ["reference, parts, { hints = { haed = { 1, 1, 9, 9 } } }"] = 'unknown part "haed"',
      ["reference, parts, { hints = { head = { 1, 1, 0, 9 } } }"] = 'width in the hint for "head"',
      ["reference, parts, { fixed = { head = { cx = 1 } } }"] = 'cy in the placement of "head"',
      ["reference, parts, { hint = {} }"] = 'unknown option "hint"',
      ['reference, parts:filter("none")'] = "1 to 256 parts",
      ["gmm.image.new(30, 30), parts"] = "empty",
    }) do
      assert.matches(message, project:eval_error(LOAD .. "solve(" .. code .. ")"), 1, true)
    end
  end)
end)

describe("cutting a sheet", function()
  local project = Project.new()

  local function cut(options)
    return project:eval(([[
      local parts, found = require("gmm.rig.segment")(gmm.image.load("sheet.png"), %s), {}
      for _, name in ipairs(parts.names) do
        local part = parts:get(name)
        found[name] = { part.width - 8, part.height - 8, (select(4, part:pixel(part.width // 2, part.height // 2))) }
      end
      return found]]):format(options))
  end

  -- A ring; an L that spills into the cell below, with a neighbour inside its box; a part in two halves; a speck.
  local function draw(background)
    cutouts.run(
      project,
      ([[convert -size 400x400 xc:%s +antialias -fill '#803020' -draw '
      rectangle 50,50 149,59 rectangle 50,140 149,149 rectangle 50,50 59,149 rectangle 140,50 149,149
      rectangle 220,100 239,319 rectangle 220,100 379,119 rectangle 290,200 379,379
      rectangle 40,240 109,299 rectangle 40,302 109,329 rectangle 140,350 169,369 rectangle 10,390 12,392
      ' PNG32:sheet.png]]):format(background)
    )
  end

  it("names parts by cell, joins near pieces and keeps neighbours out", function()
    for _, background in ipairs({ "white", "#00ff00" }) do
      draw(background)
      assert.same({
        ring = { 100, 100, 255 },
        hook = { 160, 220, 0 },
        pair = { 70, 90, 255 },
        ["pair-2"] = { 30, 20, 255 },
        block = { 90, 180, 255 },
      }, cut('{ grid = { 2, 2 }, names = { "ring", "hook", "pair", "block" } }'))
    end
  end)

  it("keeps holes on request or from alpha, and skips cells", function()
    local ring = { ring = { 100, 100, 0 } }
    draw("white")
    assert.same(ring, cut('{ grid = { 2, 2 }, names = { "ring", false, false, false }, holes = true }'))
    draw("none")
    assert.same(ring, cut('{ grid = { 2, 2 }, names = { "ring", false, false, false } }'))
  end)

  it("warns of a small piece that it leaves out, but not of dust or of a skipped cell", function()
    local function warnings(last)
      cut(('{ grid = { 2, 2 }, names = { "ring", "hook", "pair", %s } }'):format(last))
      return select(2, project:ok("build", "pipelines/eval.lua"))
    end
    draw("none")
    assert.not_matches("too small", warnings('"block"'))
    cutouts.run(project, "convert sheet.png +antialias -fill red -draw 'rectangle 250,380 256,386' PNG32:sheet.png")
    assert.matches("too small to be a part, at %(250, 380%);", warnings('"block"'))
    assert.not_matches("too small", warnings("false"))
  end)

  it("warns of empty cells, and refuses repeated names", function()
    draw("white")
    assert.same({ 100, 100, 255 }, cut("nil").head)
    assert.matches("cells are empty", select(2, project:ok("build", "pipelines/eval.lua")))
    local code = 'require("gmm.rig.segment")(gmm.image.load("sheet.png"), { names = { "a", "a" } })'
    assert.matches('two cells are named "a"', project:eval_error(code))
  end)
end)
