local Project = require("support.project")

local PHOTO = "convert -seed 2 -size 160x120 plasma: -depth 8 photo.png; "
  .. "convert photo.png \\( -size 160x120 radial-gradient: -level 20%,70% \\) -alpha off -compose CopyOpacity "
  .. "-composite -depth 8 veil.png"

describe("image output", function()
  local project = Project.new()
  project:sh(PHOTO)

  -- The frames of a GIF as ImageMagick plays it, against the PNGs beside it.
  local function largest_error(name, count)
    project:sh(("cd assets/eval && convert %s.gif -coalesce PNG32:../../played_%%d.png"):format(name))
    local largest, total = 0, 0
    for i = 1, count do
      local played, source =
        project:image(("played_%d.png"):format(i - 1)), project:image(("assets/eval/%d.png"):format(i))
      for at = 1, #source.bytes do
        local alpha = (at + 3) // 4 * 4
        local off = math.abs(played.bytes:byte(at) - source.bytes:byte(at))
        off = (at == alpha or source.bytes:byte(alpha) > 0) and off or 0
        largest, total = math.max(largest, off), total + off / #source.bytes / count
      end
    end
    return largest, total
  end

  local function film(count, frame, options)
    project:eval(([[
      local frames = {}
      for i = 1, %d do frames[i] = %s; gmm.output(i .. ".png", frames[i]) end
      gmm.output("film.gif", gmm.image.gif(frames, %s))]]):format(count, frame, options))
    return largest_error("film", count)
  end

  it("writes the smallest kind of PNG that is exact, with or without SIMD", function()
    local kinds = { -- bit depth and colour type
      ["photo.png"] = { 8, 2 },
      ["veil.png"] = { 8, 6 },
      ["two.png"] = { 1, 3 },
      ["nine.png"] = { 4, 3 },
      ["many.png"] = { 8, 3 },
      ["large.png"] = { 8, 6 },
    }
    project:sh([[
      convert photo.png -crop 61x9+0+0 -colors 2 two.png; convert veil.png -colors 9 nine.png
      convert veil.png -colors 200 many.png; convert veil.png -resize 500x400 large.png]])
    project:eval('for _, file in ipairs(gmm.glob("*.png")) do gmm.output(file, gmm.image.load(file)) end')
    assert.equal(0, project:sh('GMM_SIMD=off "$gmm" build pipelines/eval.lua --no-cache -j 1 -o portable').status)
    assert.same(project:snapshot("assets/eval"), project:snapshot("portable"))
    for file, kind in pairs(kinds) do
      assert.same(kind, { project:read("portable/" .. file):byte(25, 26) }, file)
      assert.is_true(project:image(file).bytes == project:image("portable/" .. file).bytes, file)
    end
    assert.is_true(#project:read("portable/photo.png") < 1.05 * #project:read("photo.png"))
  end)

  it("plays few colours back exactly, with the total time kept", function()
    local noise = "gmm.image.new(120, 90, function(x) return x < 9 * i and math.random(0, 254) or 0, 9, 9 end)"
    assert.equal(0, (film(3, noise, "{ fps = 30 }")))
    assert.equal("3 4 3 ", project:sh("identify -format '%T ' assets/eval/film.gif").stdout)
    assert.matches("NETSCAPE", project:read("assets/eval/film.gif"))
  end)

  it("leaves no trail behind a sprite on a clear ground", function()
    local moving = 'gmm.image.new(20, 9):blit(gmm.image.new(3, 3, "#c84"), 6 * i, i)'
    assert.equal(0, (film(4, moving, "{ delay = { 50, 60, 70, 80 }, loop = false }")))
    assert.equal("5 6 7 8 ", project:sh("identify -format '%T ' assets/eval/film.gif").stdout)
    assert.not_matches("NETSCAPE", project:read("assets/eval/film.gif"))
  end)

  it("lets slow change add up past the tolerance", function()
    assert.equal(4, (film(7, "gmm.image.new(4, 4, { 100 + 2 * i, 0, 0 })", "{ tolerance = 5 }")))
  end)

  it("shares one palette among frames of many colours", function()
    local _, mean = film(2, 'gmm.image.load("photo.png"):crop(i, 0, 150, 120)', "{}")
    assert.is_true(mean < 4, mean)
  end)

  it("refuses frames of different sizes", function()
    local message =
      project:eval_error('gmm.output("a.gif", gmm.image.gif({ gmm.image.new(2, 2), gmm.image.new(2, 3) }))')
    assert.matches("frame 2 of the GIF is 2x3, but the first is 2x2", message)
  end)

  it("quantizes at least as well as ImageMagick, and keeps clear and opaque pixels so", function()
    project:sh("convert photo.png +dither -colors 32 peer.png")
    local seen = project:eval([[
      local photo, veil = gmm.image.load("photo.png"), gmm.image.load("veil.png")
      local reduced, moved = veil:quantize({ colors = 32, dither = true }), 0
      gmm.output("reduced.png", reduced)
      for at, alpha in veil:pixels():gmatch("...()(.)") do
        local now = select(4, reduced:pixel((at // 4 - 1) % 160, (at // 4 - 1) // 160))
        moved = moved + ((alpha == "\0" or alpha == "\255") and now ~= alpha:byte() and 1 or 0)
      end
      local function blurred(options)
        return photo:quantize(options):resize({ scale = 0.25 }):compare(photo:resize({ scale = 0.25 })).mean
      end
      return { moved = moved, ours = photo:quantize({ colors = 32 }):compare(photo).mean,
        peer = gmm.image.load("peer.png"):compare(photo).mean,
        plain = blurred({ colors = 16 }), dithered = blurred({ colors = 16, dither = 1 }) }]])
    assert.equal("32", project:sh("identify -format %k assets/eval/reduced.png").stdout)
    assert.equal(0, seen.moved)
    assert.is_true(seen.ours <= seen.peer, seen.ours .. " against " .. seen.peer)
    assert.is_true(seen.dithered < seen.plain)
  end)

  it("writes WebP, exact by default", function()
    project:eval([[
      local veil = gmm.image.load("veil.png")
      gmm.output("exact.webp", veil)
      gmm.output("lossy.webp", veil:webp({ quality = 80 }))]])
    local source, lossy = project:image("veil.png"), project:image("assets/eval/lossy.webp")
    assert.is_true(source.bytes == project:image("assets/eval/exact.webp").bytes)
    assert.is_true(source.bytes:gsub("...(.)", "%1") == lossy.bytes:gsub("...(.)", "%1"))
    assert.near(source.at(80, 60)[2], lossy.at(80, 60)[2], 16)
    assert.is_true(#project:read("assets/eval/lossy.webp") < #project:read("assets/eval/exact.webp") / 2)
  end)
end)
