local Project = require("support.project")

describe("an outline", function()
  local project = Project.new()

  it("covers just the pixels within its width, on seeded shapes", function()
    assert.equal(
      0,
      project:eval([[
      local random, wrong = gmm.random.new(7), 0
      for case = 1, 24 do
        local width, inside, square, solid = case % 4 + 1, case % 3 == 0, case % 2 == 0 and case > 12, {}
        local shape = gmm.image.new(19, 13, function(x, y)
          solid[y * 100 + x] = (random:int(1, 30) == 1) ~= inside
          return 255, 0, 0, solid[y * 100 + x] and 255 or 0
        end)
        local margin = inside and 0 or width
        local truth = gmm.image.new(19 + 2 * margin, 13 + 2 * margin, function(x, y)
          local at, near = (y - margin) * 100 + x - margin, false
          for v = -width, width do
            for u = -width, width do
              local reached = square or u * u + v * v < width * width + width
              near = near or reached and (solid[at + v * 100 + u] or false) ~= inside
            end
          end
          local line = near and (solid[at] or false) == inside
          return line and 0 or 255, 0, line and 255 or 0, (line or solid[at]) and 255 or 0
        end)
        local how = { width = width, side = inside and "inside" or "outside", corners = square and "square" or "round" }
        how.color = "#0000ff"
        wrong = wrong + shape:outline(how):compare(truth).pixels
      end
      return wrong]])
    )
  end)

  it("makes a larger smooth disc of a smooth disc, and leaves a body partly clear", function()
    local seen = project:eval([[
      local function disc(side, radius, alpha)
        return gmm.image.new(side, side, function(x, y)
          local apart = math.sqrt((x + 0.5 - side / 2) ^ 2 + (y + 0.5 - side / 2) ^ 2)
          return 0, 0, 0, math.floor(alpha * math.min(math.max(radius - apart + 0.5, 0), 1) + 0.5)
        end)
      end
      local differs = disc(48, 20.3, 255):outline({ width = 3.5 }):compare(disc(56, 23.8, 255), { tolerance = 40 })
      return { differs.pixels, (select(4, disc(48, 20, 200):outline():pixel(25, 25))) }]])
    assert.same({ 0, 200 }, seen)
  end)

  it("keeps pivots, borders and data layers in step", function()
    local seen = project:eval([[
      local set = gmm.sprites.new():add("a", gmm.image.new(4, 4, "#fff"):with_pivot(2, 4), { borders = { 1, 1, 1, 1 } })
      local image, meta = set:outline({ width = 2 }):get("a")
      local box = gmm.iso.model({ name = "box", build = function(m) m:box({ size = 0.3 }) end })
      local lined = gmm.iso.bake(box):get("box"):outline({ width = 2, edge = "hard" })
      local row = lined.height // 2
      local normals = { { lined:layer("normal"):pixel(1, row) }, { lined:layer("normal"):pixel(4, row) } }
      return { image.pivot_x, image.pivot_y, meta.borders, normals }]])
    assert.same({ 4, 6, { 3, 3, 3, 3 } }, { table.unpack(seen, 1, 3) })
    assert.same({ seen[4][2], 255 }, { seen[4][1], seen[4][1][4] })
  end)

  it("takes no place in an index, so that it keeps its colour in every variant", function()
    local rows = project:eval([[
      local indexed, rows = gmm.image.new(3, 3, "#fff"):index_colors({ "#000", "#fff" }), {}
      for i, side in ipairs({ "outside", "inside" }) do
        local index = indexed:outline({ side = side }):layer("index")
        rows[i] = {}
        for x = 1, index.width do rows[i][x] = select(4, index:pixel(x - 1, index.height // 2)) end
      end
      return rows]])
    assert.same({ { 0, 255, 255, 255, 0 }, { 0, 255, 0 } }, rows)
  end)

  it("is drawn from the command line", function()
    project:sh("convert xc:red dot.png")
    project:ok("outline", "dot.png", "--color", "00ff00", "-o", "lined.png")
    local image = project:image("lined.png")
    assert.same(
      { { 0, 0, 0, 0 }, { 0, 255, 0, 255 }, { 255, 0, 0, 255 } },
      { image.at(0, 0), image.at(1, 0), image.at(1, 1) }
    )
  end)
end)

describe("a drop shadow", function()
  it("is ImageMagick's Gaussian of the moved shape, under the picture", function()
    local project = Project.new()
    project:sh("convert -size 30x20 xc:none -fill red -draw 'polygon 0,0 29,3 12,19' PNG32:a.png")
    for _, blur in ipairs({ 0, 2, 9 }) do
      local margin, name = math.ceil(5 + 1.5 * blur), blur .. ".png"
      project:ok("shadow", "a.png", "--x", "5", "--y=-3", "--blur", tostring(blur), "--color", "000000", "-o", name)
      project:sh(
        ([[convert a.png -bordercolor none -compose copy -border %d \( +clone -alpha extract -roll +5-3 %s \
        -background black -alpha shape \) -compose dst-over -composite PNG32:truth.png]]):format(
          margin,
          blur > 0 and "-virtual-pixel black -gaussian-blur 0x" .. blur / 2 or ""
        )
      )
      local ours, truth, worst = project:image(name), project:image("truth.png"), 0
      assert.same({ truth.width, truth.height }, { ours.width, ours.height })
      for i = 4, #ours.bytes, 4 do
        worst = math.max(worst, math.abs(ours.bytes:byte(i) - truth.bytes:byte(i)))
      end
      assert.is_true(worst <= (blur > 0 and 6 or 1), ("%d levels apart at a blur of %d"):format(worst, blur))
      assert.same({ 255, 0, 0, 255 }, ours.at(margin + 12, margin + 6))
    end
  end)
end)
