-- The keyer on what cameras and image models give: soft subjects, cloth, bars and patterns.
local Project = require("support.project")

describe("gmm key, on footage", function()
  local project = Project.new()
  local FIGURE =
    [[-stroke none -fill '#c03828' -draw 'rectangle 70,50 110,110' -fill '#e8b890' -draw 'circle 90,36 90,22']]

  local function draw(name, recipe)
    local line = ("convert -seed 1 -size 180x140 %s -alpha off -depth 8 %s"):format(recipe:gsub("\n", " "), name)
    assert.equal(0, project:sh(line).status)
  end

  local function keyed(name, ...)
    local report = project:ok("key", name, "-o", "out/keyed.png", "--force", ...)
    return project:image("out/keyed.png"), table.concat(report.warnings, "\n")
  end

  local function count(image, test)
    local found = 0
    for y = 0, image.height - 1 do
      for x = 0, image.width - 1 do
        found = found + (test(image.at(x, y), x, y) and 1 or 0)
      end
    end
    return found
  end

  local function assert_only_figure(name)
    local image, warnings = keyed(name)
    local left = count(image, function(pixel, x, y)
      return pixel[4] > 64 and (x < 66 or x > 114 or y < 18 or y > 114)
    end)
    assert.same({ 0, 255, "" }, { left, image.at(90, 80)[4], warnings }, name)
  end

  -- The mean error of alpha where the mask is grey, and how many pixels are green and solid.
  local function over(screen, color, mask, ending)
    draw("PNG24:mask.png", "xc:black " .. mask)
    draw("soft." .. ending, ("'xc:%s' 'xc:%s' mask.png -composite -quality 92"):format(screen, color))
    local truth, image, wrong = project:image("mask.png"), keyed("soft." .. ending), 0
    local soft = count(image, function(pixel, x, y)
      local want = truth.at(x, y)[1]
      wrong = wrong + (want > 8 and want < 247 and math.abs(want - pixel[4]) or 0)
      return want > 8 and want < 247
    end)
    return wrong / soft / 255,
      count(image, function(pixel)
        return pixel[4] > 128 and pixel[2] > math.max(pixel[1], pixel[3]) + 10
      end)
  end

  it("unmixes a soft edge of any width, on a dim screen or a white one", function()
    for _, case in ipairs({ { "#0b5806", 4 }, { "#0b5806", 10 }, { "white", 4 } }) do
      local miss, green = over(case[1], "#502a14", "-fill white -draw 'circle 90,70 90,36' -blur 0x" .. case[2], "png")
      assert.near(0, miss, 0.1, case[1] .. " " .. case[2] .. ": " .. miss)
      assert.equal(0, green)
    end
  end)

  it("leaves no green in loose hair, or in smoke", function()
    local strands = {}
    for i = 1, 150 do
      local turn, length = i * 2.4, 38 + i * 7 % 26
      strands[i] = ("line %.1f,%.1f %.1f,%.1f"):format(
        90 + 28 * math.cos(turn),
        70 + 28 * math.sin(turn),
        90 + length * math.cos(turn + 0.3),
        70 + length * math.sin(turn + 0.3)
      )
    end
    local hair = "-fill white -draw 'circle 90,70 90,40' -stroke '#fff9' -fill none -draw '%s' -blur 0x0.9"
    local miss, green = over("#0b5806", "#783e1c", hair:format(table.concat(strands, " ")), "jpg")
    assert.is_true(miss < 0.2 and green < 20, miss .. " " .. green)
    miss, green = over("#14c828", "#e6e6e6", "-fill '#aaa' -draw 'circle 90,70 90,44' -blur 0x9", "png")
    assert.is_true(miss < 0.1 and green == 0, miss .. " " .. green)
  end)

  it("clears cloth beyond a fold, in a shadow, and in panels of another shade", function()
    draw("cloth.jpg", [[gradient:#08b81e-#045a0e \( xc:white -fill '#777' -draw 'rectangle 30,0 33,140'
      -fill '#999' -draw 'ellipse 135,60 16,30 0,360' -blur 0x1.5 \) -compose multiply -composite
      -attenuate 0.1 +noise Gaussian ]] .. FIGURE .. " -quality 88")
    assert_only_figure("cloth.jpg")
    draw("panel.png", "'xc:#e205a9' -fill '#e804cd' -draw 'rectangle 10,10 170,130' " .. FIGURE)
    assert_only_figure("panel.png")
  end)

  -- How many pixels are left of the screen, and lost of the subject, when it casts a shadow of that grey and blur.
  local function shadowed(screen, grey, blur, file)
    local shape = "-draw 'circle 80,36 80,16 roundrectangle 50,52 110,116 9,9'"
    draw("PNG24:mask.png", "xc:black -fill white " .. shape)
    draw(
      file,
      ([[%s \( xc:white -fill '%s' %s -roll +16+9 -blur 0x%g \) -compose multiply -composite -compose over
      \( xc:#c03828 -fill '#202028' -draw 'rectangle 0,90 180,140' \) mask.png -composite -quality 90]]):format(
        screen,
        grey,
        shape,
        blur
      )
    )
    local truth, image, warnings = project:image("mask.png"), keyed(file)
    local left = count(image, function(pixel, x, y)
      return truth.at(x, y)[1] == 0 and pixel[4] > 127
    end)
    local lost = count(image, function(pixel, x, y)
      return truth.at(x, y)[1] == 255 and pixel[4] < 128
    end)
    return left, lost, warnings
  end

  it("leaves no rim of a shadow that touches the subject, on an uneven screen or a flat one", function()
    for _, case in ipairs({
      { "gradient:#28c83c-#1c8c2a", "#666", 5, "shadow.jpg" },
      { "gradient:#1e46d2-#153193", "#888", 1, "shadow.png" },
      { "xc:#28c83c", "#888", 1, "shadow.jpg" },
      { "xc:#1e46d2", "#666", 5, "shadow.png" },
    }) do
      local left, lost, warnings = shadowed(table.unpack(case))
      assert.is_true(left < 30 and lost < 10, ("%s: %d left, %d lost"):format(case[1], left, lost))
      assert.equal("", warnings)
    end
  end)

  it("clears a shadow on either side of an upright subject", function()
    for _, shadow in ipairs({ 58, 82 }) do
      for right = 99, 100 do
        local recipe = "-size 180x220 xc:#28c83c +antialias -fill '#156b20' -draw 'rectangle %d,30 %d,120'"
          .. " -fill '#c03828' -draw 'rectangle 70,20 %d,190'"
        draw("side.png", recipe:format(shadow, shadow + 30, right))
        local image = keyed("side.png")
        assert.same({ 0, 0, 255 }, { image.at(64, 80)[4], image.at(106, 80)[4], image.at(85, 80)[4] })
      end
    end
  end)

  it("clears the shadows under every line of a sheet", function()
    draw(
      "lines.png",
      [[-size 180x280 xc:#f0f -fill '#881177' -draw 'ellipse 90,110 30,7 0,360 ellipse 90,250 30,7 0,360'
      -fill '#3070a0' -draw 'rectangle 80,20 100,110 rectangle 80,160 100,250']]
    )
    local image = keyed("lines.png")
    assert.same({ 0, 0, 255 }, { image.at(70, 110)[4], image.at(70, 250)[4], image.at(90, 105)[4] })
    draw(
      "legs.png",
      [[xc:#f0f -fill '#3070a0' -draw 'rectangle 70,10 110,130' -fill '#881177' -draw 'rectangle 82,100 98,130']]
    )
    assert.equal(0, keyed("legs.png").at(90, 115)[4])
  end)

  it("warns of a shadow that is nearly black", function()
    for _, blur in ipairs({ 1, 4 }) do
      local _, _, warnings = shadowed("gradient:#28c83c-#1c8c2a", "#222", blur, "shadow.jpg")
      assert.matches("a shadow may be too dark", warnings)
    end
  end)

  it("warns of a strip of floor, and of a small subject that is partly the screen's colour", function()
    draw("strip.png", "gradient:#28c83c-#1c8c2a -fill '#864' -draw 'rectangle 0,137 150,140' " .. FIGURE)
    assert.matches("may be backdrop", (select(2, keyed("strip.png"))))
    draw(
      "leaves.png",
      [[-size 600x400 xc:#0f0 -fill '#c03828' -draw 'circle 90,90 90,50'
      -fill '#30d400' -draw 'circle 300,200 300,188']]
    )
    assert.matches("nearly the screen's colour", (select(2, keyed("leaves.png"))))
  end)

  it("warns of a floor that people mostly hide, and of a visor", function()
    draw(
      "crowd.png",
      [[gradient:#28c83c-#1c8c2a -fill '#111' -draw 'rectangle 60,136 100,140' -fill '#c03828'
      -draw 'rectangle 8,60 60,140' -fill '#3838c0' -draw 'rectangle 100,60 172,140']]
    )
    assert.matches("may be backdrop", (select(2, keyed("crowd.png"))))
    draw(
      "visor.png",
      [[-size 360x280 xc:#0f0 -fill '#ddd' -draw 'rectangle 120,30 240,250'
      -fill '#2a782a' -draw 'rectangle 120,50 140,80']]
    )
    assert.matches("if it is glass", (select(2, keyed("visor.png"))))
  end)

  it("unmixes a glow on a dull screen, and a gap that a glow closes round", function()
    local GLOW = "-size 360x280 xc:%s xc:%s \\( xc:black -fill white -draw 'circle 180,140 180,60' %s \\) -composite"
    draw("dull.png", GLOW:format("#973079", "#8cfff0", "-blur 0x9"))
    local image, warnings = keyed("dull.png")
    local purple = count(image, function(pixel)
      return pixel[4] > 128 and math.min(pixel[1], pixel[3]) > pixel[2] + 10
    end)
    assert.same({ 0, "" }, { purple, warnings })
    draw("ring.png", GLOW:format("#0f0", "#ff0", "-fill '#444' -draw 'circle 180,140 180,120' -blur 0x9"))
    assert.near(100, keyed("ring.png").at(180, 140)[4], 50)
  end)

  it("clears a hairline that has taken on the screen's colour", function()
    draw("hairline.png", "xc:#2cfc17 -fill '#004800' -draw 'line 0,0 180,0 line 0,139 180,139' " .. FIGURE)
    assert_only_figure("hairline.png")
  end)

  it("takes the screen out of dark hair, though its light lies on white clothes", function()
    draw(
      "lit.png",
      [[-size 360x280 gradient:#009630-#007024 -fill '#dceedc' -draw 'rectangle 40,180 320,280' xc:#281408
      \( xc:black -fill white -draw 'circle 142,100 142,92' -blur 0x4 -draw 'circle 180,100 180,60' \) -composite]]
    )
    assert.equal(
      0,
      count(keyed("lit.png"), function(pixel, _, y)
        return y < 170 and pixel[4] > 128 and pixel[2] > math.max(pixel[1], pixel[3]) + 10
      end)
    )
  end)

  it("keeps a pale subject whole on a pale screen", function()
    draw(
      "pale.jpg",
      [[gradient:#a4d45c-#94c050 -fill '#b0aa66' -draw 'ellipse 90,70 60,20 0,360' -attenuate 0.2 +noise Gaussian
      -sampling-factor 2x2 -quality 88]]
    )
    local lost = count(keyed("pale.jpg"), function(pixel, x, y)
      return ((x - 90) / 58) ^ 2 + ((y - 70) / 18) ^ 2 < 1 and pixel[4] < 128
    end)
    assert.is_true(lost < 20, lost)
  end)

  it("keeps strands of hair on uneven cloth, and takes the olive out of them", function()
    local strands = {}
    for i = 0, 11 do
      strands[i + 1] = ("line 90,36 %.1f,%.1f"):format(150 + i % 3 * 8, 4 + i * 4)
    end
    draw(
      "hair.png",
      ("gradient:#c0fc40-#a0d830 -stroke '#3c241050' -draw '%s' %s -blur 0x0.5"):format(
        table.concat(strands, " "),
        (FIGURE:gsub("#e8b890", "#3c2410"))
      )
    )
    local image = keyed("hair.png")
    local wisps = count(image, function(pixel, x)
      return x > 130 and pixel[4] > 16 and pixel[2] < pixel[1]
    end)
    assert.is_true(wisps > 300, wisps)
  end)

  it("keeps a black rim that mirrors the screen solid", function()
    draw(
      "rim.jpg",
      [[-size 900x500 gradient:#8cdc78-#64b450 -fill '#22522a' -draw 'circle 450,250 450,100'
      -fill '#344838' -draw 'circle 446,250 446,104'
      -fill '#0a48a0' -draw 'circle 448,250 448,111' -blur 0x0.8 -attenuate 0.25 +noise Gaussian -quality 90]]
    )
    local image = keyed("rim.jpg")
    for y = 220, 280, 10 do
      local pixel = image.at(592, y)
      assert.is_true(pixel[4] > 240 and pixel[2] <= math.max(pixel[1], pixel[3]) + 2, table.concat(pixel, " "))
    end
  end)

  it("gives a glow its own colour, though dark lines cross it", function()
    draw(
      "glow.png",
      [[xc:#9b236c \( xc:#f0ec96 \) \( xc:black -fill white -draw 'circle 90,70 90,34' -blur 0x9 \)
      -composite -stroke '#202828' -strokewidth 5 -draw 'line 30,40 150,100 line 30,100 150,40 line 90,10 90,70']]
    )
    local pink = count(keyed("glow.png"), function(pixel)
      return pixel[4] > 64 and pixel[1] > 150 and pixel[1] > pixel[2] + 45
    end)
    assert.is_true(pink < 100, pink)
  end)

  it("tells pinholes from the gaps between stalks, on a noisy screen", function()
    local gaps, holes = {}, {}
    for i = 0, 8 do
      gaps[i + 1] = ("rectangle %d,0 %d,140"):format(70 + i % 2 * 36, 72 + i % 2 * 36)
      holes[i + 1] = ("rectangle %d,%d %d,%d"):format(
        58 + i % 3 * 30,
        36 + i // 3 % 3 * 30,
        60 + i % 3 * 30,
        40 + i // 3 % 3 * 30
      )
    end
    local recipe = [[gradient:#28f040-#10a020 xc:#c03828 \( xc:black -fill white -draw 'rectangle 36,16 144,124'
      -fill black -draw '%s' \) -composite -attenuate 0.2 +noise Gaussian]]
    draw("gaps.png", recipe:format(table.concat(gaps, " ")))
    draw("pins.png", recipe:format(table.concat(holes, " ")))
    assert.equal("", select(2, keyed("gaps.png")))
    assert.matches("cut in clothes", select(2, keyed("pins.png")))
  end)

  it("follows a screen whose hue drifts", function()
    draw("warm.png", "gradient:#1edc28-#c8b428 " .. FIGURE)
    assert_only_figure("warm.png")
  end)

  it("clears bars of any width, but not a square subject on black", function()
    for _, inside in ipairs({ "2,0 177,139", "40,0 139,139", "0,15 179,124" }) do
      draw("bars.jpg", ("xc:black -fill '#00c828' -draw 'rectangle %s' %s -quality 85"):format(inside, FIGURE))
      assert_only_figure("bars.jpg")
    end
    draw("card.png", "xc:black -fill '#00c828' -draw 'rectangle 50,18 130,120' " .. FIGURE)
    assert.equal(255, keyed("card.png").at(55, 70)[4])
  end)

  it("clears a painted checkerboard and its gaps, and keeps white clothes", function()
    for _, dark in ipairs({ 0.8, 0.92 }) do
      local board = ("xc: -fx '(floor(i/7.4)+floor(j/7))%%2 ? %g : 1'"):format(dark)
      draw("PNG24:board.png", board .. [[ -stroke '#302020' -strokewidth 3 -fill white -draw 'rectangle 40,40 80,100'
        -fill none -draw 'rectangle 80,40 130,100']])
      local image, warnings = keyed("board.png")
      local left = count(image, function(pixel, x, y)
        return pixel[4] > 0 and (x < 36 or x > 84 and x < 126 and y > 44 and y < 96)
      end)
      assert.same({ 0, 255, "" }, { left, image.at(60, 70)[4], warnings })
    end
  end)

  it("refuses a pattern, and warns of a second backdrop", function()
    draw("stripes.png", [[xc: -fx 'floor(i/16)%2' +level-colors '#28c83c,#e6dc5a' ]] .. FIGURE)
    assert.matches("the backdrop is a pattern", project:fails("key", "stripes.png", "-o", "out/stripes.png"))
    draw("floor.png", "'xc:#28c83c' -fill '#96785a' -draw 'rectangle 0,105 180,140' " .. FIGURE)
    assert.matches("floor: much is left that may be backdrop", select(2, keyed("floor.png")))
  end)

  it("warns of a hole in clothes of the screen's colour, until it is told", function()
    for _, shirt in ipairs({ "#00ff00", "#14e11e" }) do
      draw("shirt.png", ("xc:lime %s -fill '%s' -draw 'rectangle 75,56 105,96'"):format(FIGURE, shirt))
      assert.matches("cut in clothes", select(2, keyed("shirt.png")))
      local image, warnings = keyed("shirt.png", "--no-holes")
      assert.same({ 255, "" }, { image.at(90, 80)[4], warnings })
    end
  end)

  it("finds the screen of a clip that opens on black, on a wall or on no screen", function()
    local seen = project:eval([[
      local shot, seen = gmm.image.new(64, 48, "#20e030"):blit(gmm.image.new(20, 30, "#c04020"), 22, 9), {}
      local busy = gmm.image.new(64, 48, "#fff")
      for i = 0, 31 do
        busy = busy:blit(gmm.image.new(1, 48, "#400"), 2 * i, 0)
      end
      for i, first in ipairs({ gmm.image.new(64, 48, "#000"), gmm.image.new(64, 48, "#a07860"), busy }) do
        local keyed = gmm.key.frames({ first, shot, shot })
        seen[i] = { gmm.key.report(keyed[1]).background == 0, gmm.key.report(keyed[3]).background > 0.7 }
      end
      return seen]])
    assert.same({ { true, true }, { true, true }, { true, true } }, seen)
  end)

  it("warns in a pipeline too, also when the picture is cached", function()
    draw("shirt.png", "xc:lime " .. FIGURE .. " -fill lime -draw 'rectangle 75,56 105,96'")
    for run = 1, 2 do
      project:write(
        "pipelines/cut.lua",
        ([[local gmm = require("gmm") -- %d
        gmm.output("cut.png", gmm.key(gmm.image.load("shirt.png")))]]):format(run)
      )
      assert.matches("cut.lua:2: warning: shirt: holes", project:ok("build", "pipelines/cut.lua").warnings[1])
    end
  end)
end)
