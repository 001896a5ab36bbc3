local Project = require("support.project")

local RAMP = "local ramp = gmm.image.new(4, 2, function(x, y) return x * 60, y * 200, 7 end)\n"

describe("images", function()
  local project = Project.new()

  it("writes a PNG that ImageMagick reads back exactly", function()
    project:eval(RAMP .. 'gmm.output("ramp.png", ramp)')
    local image = project:image("assets/eval/ramp.png")
    assert.same({ 4, 2 }, { image.width, image.height })
    assert.same({ 180, 200, 7, 255 }, image.at(3, 1))
  end)

  it("reads every kind of PNG alike", function()
    project:sh([[
      convert -size 8x8 xc:none -fill '#555' -draw 'rectangle 1,1 4,5' -fill white -draw 'point 6,6' PNG32:plain.png
      convert plain.png PNG8:palette.png && convert plain.png PNG64:deep.png
      convert plain.png -interlace PNG PNG32:'交错 laced.PNG'
      convert plain.png -define png:color-type=4 grey.png]])
    local differing = project:eval([[
      local set, counts = gmm.images("*.png"), {}
      for _, name in ipairs(set.names) do counts[name] = set:get(name):compare((set:get("plain"))).pixels end
      return counts]])
    assert.same({ plain = 0, palette = 0, deep = 0, ["交错 laced"] = 0, grey = 0 }, differing)
  end)

  it("crops, pads, flips, tints and blends", function()
    local seen = project:eval(RAMP .. [[
      local veil = gmm.image.new(1, 1, "#ffffff80")
      return {
        crop = { ramp:crop(2, 1, 2, 1):pixel(0, 0) },
        pad = { ramp:crop(-1, 0, 6, 2):pixel(0, 0) },
        flip = { ramp:flip("xy"):pixel(0, 0) },
        tint = { ramp:tint({ 128, 255, 0 }):pixel(3, 1) },
        blit = { ramp:blit(veil, 0, 1):blit(veil, 99, -5):pixel(0, 1) },
      }]])
    assert.same({
      crop = { 120, 200, 7, 255 },
      pad = { 0, 0, 0, 0 },
      flip = { 180, 200, 7, 255 },
      tint = { 90, 200, 0, 255 },
      blit = { 128, 228, 131, 255 },
    }, seen)
  end)

  it("keeps pixels hard at whole scales and averages without a dark fringe", function()
    local seen = project:eval(RAMP .. [[
      local half_clear = gmm.image.new(2, 1, function(x) return 200 * x, 0, 0, 255 * x end)
      return { { ramp:resize({ scale = 3 }):pixel(5, 2) }, { half_clear:resize({ width = 1 }):pixel(0, 0) } }]])
    assert.same({ { 60, 0, 7, 255 }, { 200, 0, 0, 128 } }, seen)
  end)

  it("applies an operation to a whole set and keeps its animations", function()
    local seen = project:eval(RAMP .. [[
      local set = gmm.sprites.new():add("a", ramp):add("b", ramp:flip()):animate("ab", { "a", "b" }, { fps = 4 })
      local merged = gmm.sprites.merge({ big = set:resize({ scale = 2 }), lone = ramp })
      return { merged.names, merged:get("big/b").width, merged.animations }]])
    local animation = { frames = { "big/a", "big/b" }, fps = 4, loop = true }
    assert.same({ { "big/a", "big/b", "lone" }, 8, { ["big/ab"] = animation } }, seen)
  end)

  it("keeps a 9-slice's middle in place when a set is cropped", function()
    local borders = project:eval([[
      local set = gmm.sprites.new():add("panel", gmm.image.new(12, 12), { borders = { 2, 3, 4, 5 } })
      return select(2, gmm.image.crop(set, 3, -1, 8, 13):get("panel")).borders]])
    assert.same({ 0, 4, 3, 5 }, borders)
  end)

  it("names a truncated file and the line that loaded it", function()
    project:sh("convert -size 64x64 plasma: whole.png && head -c 300 whole.png > cut.png")
    local message = project:eval_error('\nreturn gmm.image.load("cut.png").width')
    assert.matches("pipelines/eval.lua:2: cut.png: damaged PNG", message, 1, true)
  end)
end)
