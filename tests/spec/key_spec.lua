-- The keyer, against pictures whose true alpha is known.
local Project = require("support.project")
local keying = require("support.keying")

describe("gmm key", function()
  local project = Project.new()

  -- A figure in a green shirt, with a hole through its head, a shadow, and an arm that reaches the border.
  local function draw(name, screen, shadow)
    local line = [[convert -size 160x160 %s -fill '%s' -draw 'ellipse 80,142 50,10 0,360' -fill '#d09060'
      -draw 'rectangle 70,100 90,140' -draw 'rectangle 0,70 60,80' -fill '#48a068' -draw 'rectangle 55,60 105,110'
      -fill none -stroke '#803020' -strokewidth 12 -draw 'circle 80,36 80,18' -depth 8 %s]]
    assert.equal(0, project:sh(line:gsub("\n", ""):format(screen, shadow, Project.quote("PNG24:" .. name))).status)
  end

  local function alphas(name, ...)
    project:ok("key", name, "-o", "out/keyed.png", "--force", ...)
    local at = project:image("out/keyed.png").at
    return {
      screen = at(150, 9)[4],
      hole = at(80, 36)[4],
      shadow = at(45, 143)[4],
      shirt = at(80, 90)[4],
      arm = at(0, 75)[4],
    }
  end

  setup(function()
    draw("green.png", "xc:#00ff00", "#008800")
  end)

  it("clears any screen, its holes and shadows, and keeps the subject", function()
    draw("graded.png", "gradient:#20f030-#10b020", "#0a6813")
    draw("蓝 screen.PNG", "xc:#1030f0", "#081878")
    draw("magenta.png", "xc:#fb02e1", "#8a0180")
    for _, name in ipairs({ "green.png", "graded.png", "蓝 screen.PNG", "magenta.png" }) do
      assert.same({ screen = 0, hole = 0, shadow = 0, shirt = 255, arm = 255 }, alphas(name), name)
    end
  end)

  it("clears a crack whose colour JPEG has smeared away", function()
    project:sh([[convert -size 96x96 'xc:#20e030' -fill '#d04030' -draw 'rectangle 20,20 46,75' \
      -fill '#203080' -draw 'rectangle 49,20 75,75' -sampling-factor 2x2 -quality 90 crack.jpg]])
    project:ok("key", "crack.jpg", "-o", "out/crack.png")
    local at = project:image("out/crack.png").at
    assert.is_true(at(47, 48)[4] + at(48, 48)[4] < 200)
    assert.same({ 255, 255 }, { at(44, 48)[4], at(51, 48)[4] })
  end)

  it("keeps enclosed white on a white screen, unless told", function()
    draw("white.png", "xc:white", "white")
    assert.same({ screen = 0, hole = 255, shadow = 0, shirt = 255, arm = 255 }, alphas("white.png"))
    assert.equal(0, alphas("white.png", "--holes").hole)
  end)

  it("obeys its options and masks", function()
    assert.equal(255, alphas("green.png", "--no-holes").hole)
    assert.equal(255, alphas("green.png", "--no-shadows").shadow)
    assert.equal(0, alphas("green.png", "--shrink", "6").arm)
    project:sh("convert -size 160x160 xc:black -fill white -draw 'rectangle 70,30 90,95' mask.png")
    assert.equal(255, alphas("green.png", "--keep", "mask.png").hole)
    assert.equal(0, alphas("green.png", "--drop", "mask.png").shirt)
  end)

  it("reports what it found, with the same bytes however it is run", function()
    local report = project:ok("key", "green.png", "-o", "a", "--preview").pictures.green
    assert.equal("#00ff00", report.color)
    assert.is_true(report.border_dropped > 0)
    assert.equal(480, project:image("a/green.preview.png").width)
    project:sh('GMM_SIMD=off "$gmm" key green.png -o b --preview -j 1 --no-cache')
    assert.same(project:snapshot("a"), project:snapshot("b"))
  end)

  it("refuses what it would ruin, and leaves alpha alone", function()
    project:sh([[convert -size 64x64 xc:lime flat.png; convert -seed 1 -size 64x64 xc: +noise Random -depth 8 busy.png
      convert -size 64x64 xc:none -fill lime -draw 'circle 32,32 32,9' -depth 8 cut.png]])
    assert.matches("flat.png: the picture is all screen", project:fails("key", "flat.png", "-o", "c"))
    assert.matches("busy.png: found no screen", project:fails("key", "busy.png", "-o", "c"))
    assert.matches("no screen near #0000ff", project:fails("key", "green.png", "-o", "c", "--color", "0000ff"))
    assert.matches("mask is 64x64", project:fails("key", "green.png", "-o", "c", "--keep", "flat.png"))
    project:ok("key", "cut.png", "-o", "c")
    assert.equal(project:image("cut.png").bytes, project:image("c/cut.png").bytes)
  end)

  local function recovers(picture, options)
    for case, score in pairs(keying.scores(picture, options or {})) do
      assert.near(0, score.soft, 0.1, case .. " soft " .. score.soft)
      assert.near(0, score.lost, 0.01, case .. " lost " .. score.lost)
      assert.near(0, score.left, 0.001, case .. " left " .. score.left)
      assert.is_true(not score.peer or score.all < score.peer, case)
    end
  end

  it("recovers the alpha of a baked sprite, and better than chromakey does", function()
    recovers(keying.baked(project, "people/villager", 160, "villager/walk#0/1"), { peer = true })
  end)

  it("recovers soft and hard edges at any ordinary JPEG quality", function()
    recovers(keying.baked(project, "props/well", 160), { qualities = { 75, 95 } })
    recovers(keying.baked(project, "props/scarecrow", 192))
    recovers(keying.baked(project, "props/well", 160, nil, true))
  end)

  it("corrects damaged edges to the same bytes however it is run", function()
    project:sh([[mkdir damaged; convert green.png -sampling-factor 2x2 -quality 80 damaged/smeared.jpg
      convert green.png -seed 1 -attenuate 0.25 +noise Gaussian -depth 8 damaged/noisy.png]])
    project:ok("key", "damaged", "-o", "fast")
    project:sh('GMM_SIMD=off "$gmm" key damaged -o plain -j 1 --no-cache')
    project:sh('GMM_SIMD=avx2 "$gmm" key damaged -o between --no-cache')
    assert.same(project:snapshot("fast"), project:snapshot("plain"))
    assert.same(project:snapshot("fast"), project:snapshot("between"))
  end)

  it("recovers the alpha of drawings, one in a green dress", function()
    local sample = Project.checkout .. "/../shared/data/greenscreen/rgba_sylvie_green_dress.png"
    if not require("lfs").attributes(sample) then
      return pending("skipped: ../shared/data/greenscreen is absent")
    end
    recovers(sample)
    recovers((sample:gsub("sylvie_green_dress", "eileen")))
  end)
end)
