local Project = require("support.project")

-- Sprites of many heights, so that the edges of a page's bands cross sprites, their extrusion and their bleed.
local SPRITES = [[
local gmm = require("gmm")
local PAINTS = {
  few = function(x, y) return x % 7 * 30, y // 9 % 5 * 50, 90, (x // 5 + y // 3) % 4 == 0 and 0 or 255 end,
  smooth = function(x, y) return x % 256, y % 256, (x + y + math.random(3)) % 256, math.min(x * y % 401, 255) end,
}
return function(kind)
  local paint, set = gmm.image.new(128, 400, PAINTS[kind]), gmm.sprites.new()
  for i = 1, 150 do
    set:add("s" .. i .. "a", paint:crop(i % 30, i // 30, 20 + i * 7 % 70, i <= 2 and 390 or 3 + i * 13 % 90))
  end
  return set
end]]

local function lines_of(said, kernel)
  return select(2, ("\n" .. said):gsub("\n" .. kernel .. " atlas page", ""))
end

describe("a large atlas page", function()
  it("holds the pixels of the page drawn whole, in about as many bytes", function()
    local project = Project.new({ ["sprites.lua"] = SPRITES })
    local count = project:eval([[
      local few, smooth = require("sprites")("few"), require("sprites")("smooth")
      local atlases = {
        gmm.pack(few),
        gmm.pack(smooth, { rotate = true, extrude = 3, padding = 8 }),
        gmm.pack(smooth, { premultiply = true, padding = 0, power_of_two = true }),
        gmm.pack({ few = few, smooth = smooth:filter("s1?a") }, { trim = false, extrude = 0, rotate = true }),
      }
      for i, atlas in ipairs(atlases) do
        local page = atlas:layout().pages[1].images.color
        gmm.output("bands" .. i .. ".png", page)
        gmm.output("whole" .. i .. ".png", page:crop(0, 0, page.width, page.height))
      end
      return #atlases]])
    for i = 1, count do
      local bands, whole = ("assets/eval/bands%d.png"):format(i), ("assets/eval/whole%d.png"):format(i)
      assert.is_true(project:image(bands).bytes == project:image(whole).bytes)
      assert.is_true(project:read(bands) ~= project:read(whole))
      assert.equal(project:read(whole):sub(1, 29), project:read(bands):sub(1, 29)) -- its size, depth and type
      assert.is_true(#project:read(bands) < 1.05 * #project:read(whole))
    end
  end)

  it("is redone only where an edit touches it, to the bytes of a clean build", function()
    local project = Project.new({
      ["sprites.lua"] = SPRITES,
      ["pipelines/main.lua"] = [[
        local gmm = require("gmm")
        local set = require("sprites")("smooth")
        set:add("dot", gmm.image.new(4, 4, gmm.param("color", "#ff0000")))
        gmm.output("a", gmm.pack(set))]],
    })
    local function build(...)
      return select(2, project:ok("build", "pipelines/main.lua", "--explain", ...))
    end
    local cold = build("-j", "4")
    assert.is_true(lines_of(cold, "deflate") >= 3)
    local before = project:snapshot("assets/main")
    local edit = build("-D", "color=#00ff00", "-j", "3")
    assert.same({ 1, 1 }, { lines_of(edit, "page"), lines_of(edit, "deflate") })
    build("-D", "color=#00ff00", "-j", "1", "--no-cache", "-o", "clean")
    assert.same(project:snapshot("clean"), project:snapshot("assets/main"))
    assert.are_not.same(before, project:snapshot("clean"))
  end)
end)

describe("a file that is not read again", function()
  it("is still an input, and any change to it is seen", function()
    local project = Project.new({})
    local function picture(color, name)
      assert.equal(0, project:sh(("convert -size 4x4 xc:%s BMP3:%s"):format(color, name)).status)
    end
    project:sh("mkdir art")
    for name, color in pairs({ a = "red", b = "blue", c = "white", d = "black" }) do
      picture(color, "art/" .. name .. ".bmp")
    end
    picture("lime", "lime.bmp")
    project:sh("convert -size 4x4 xc:red xc:blue art/film.gif && sleep 3.1") -- or their times would not be trusted
    local function holds_after(line)
      assert.equal(0, project:sh(line).status)
      project:ok("pack", "art", "-o", "out/a", "--cache", "cache")
      project:ok("pack", "art", "-o", "clean/a", "--no-cache")
      assert.same(project:snapshot("clean"), project:snapshot("out"))
    end
    holds_after("true")
    holds_after("touch -r art/a.bmp lime.bmp && cp -p lime.bmp art/a.bmp") -- the same size, inode and time
    holds_after("rm -r cache/gmm-steps out/a.png")
    holds_after("cp art/film.gif art/b.bmp")
    assert.same({ "b/0", "b/1" }, project:json("out/a.json").animations.b)
    holds_after("mv art/c.bmp art/e.bmp")
    holds_after("cat lime.bmp >art/d.bmp")
  end)
end)
