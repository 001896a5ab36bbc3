-- Sheets, against footage of the villager whose motion is known.
local Project = require("support.project")

describe("gmm sheet", function()
  local project = Project.new()

  local function encode(clip, filter, mp4)
    local line = "ffmpeg -v error -y -i clips/%s -vf '%s' -pix_fmt yuv420p -preset ultrafast -crf 20 %s"
    assert.equal(0, project:sh(line:format(clip, filter, mp4)).status)
  end

  setup(function()
    project.program = Project.OPTIMISED
    project:sh(
      ("cp -r %s/models .; cp %s/pipelines/greenscreen.lua pipelines"):gsub("%%s", Project.quote(Project.checkout))
    )
    project:ok("build", "pipelines/greenscreen.lua", "-o", ".")
    project.program = Project.SANITIZED
  end)

  it("finds whole cycles after a still start, takes out drift, and mirrors the missing side", function()
    encode("walk_E.mp4", "fps=30", "walk_e.mp4")
    local rows = project:ok("sheet", "walk_e.mp4", "clips/walk_S.mp4", "-o", "out/walk", "--cell", "96").rows
    assert.same(
      { "E", 24, "S", 8, "W" },
      { rows[1].name, rows[1].loop.period, rows[2].name, rows[2].loop.period, rows[3].name }
    )
    assert.is_true(rows[2].loop.start >= 4 and rows[2].loop.seam < 0.5)
    assert.same({ 48, 94 }, project:json("out/walk.json").pivot)
    local at, lowest = project:image("out/walk.png").at, 0
    for column = 0, 7 do
      local mass, moment = 0, 0
      for y = 0, 95 do
        for x = 0, 95 do
          local alpha = at(96 * column + x, 96 + y)[4]
          mass, moment, lowest = mass + alpha, moment + alpha * (x + 0.5), math.max(lowest, alpha > 0 and y or 0)
        end
      end
      assert.near(48, moment / mass, 1.5)
    end
    assert.equal(93, lowest)
    assert.same(at(40, 40), at(55, 2 * 96 + 40))
  end)

  it("recovers the example's sheets in the build that films them", function()
    local rows = project:json("walk.json").rows
    assert.equal(8, #rows)
    for _, row in ipairs(rows) do
      assert.same({ row.name, 8 }, { row.name, row.loop.period, row.scale })
    end
  end)

  it("makes directions that were filmed at different sizes equally tall", function()
    encode("walk_N.mp4", "scale=iw*1.5:ih*1.5", "big_n.mp4")
    local function heights(...)
      project:ok("sheet", "big_n.mp4", "clips/walk_S.mp4", "-o", "out/two", "--cell", "96", "--loop", "8,8", ...)
      local at, tops = project:image("out/two.png").at, {}
      for y = 191, 0, -1 do
        tops[y // 96] = at(48, y)[4] > 127 and y % 96 or tops[y // 96]
      end
      return 94 - tops[0], 94 - tops[1]
    end
    local north, south = heights()
    assert.near(north, south, 2)
    north, south = heights("--no-match-scale")
    assert.near(north / south, 1.5, 0.06)
  end)

  it("picks directions within 10 degrees, through a pause, either way round, and after turning back", function()
    local DEGREES = { S = 0, SW = 45, W = 90, NW = 135, N = 180, NE = 225, E = 270, SE = 315 }
    local function turned(frame)
      return 7.5 * (frame <= 12 and frame or math.max(frame - 9, 12))
    end
    encode("turn.mp4", "null", "turn.mp4")
    encode("turn.mp4", "reverse", "other.mp4")
    local back = "split=3[a][b][c];[a]trim=end_frame=30[x];[b]trim=start_frame=24:end_frame=29,reverse[y];"
    encode("turn.mp4", back .. "[c]trim=start_frame=25[z];[x][y][z]concat=3,setpts=N/10/TB", "back.mp4")
    for file, source in pairs({
      ["turn.mp4"] = function(frame)
        return frame
      end,
      ["other.mp4"] = function(frame)
        return 57 - frame
      end,
      ["back.mp4"] = function(frame)
        return frame < 30 and frame or frame < 35 and 58 - frame or frame - 10
      end,
    }) do
      for _, row in ipairs(project:ok("sheet", file, "--turn", "-o", "out/" .. file:sub(1, -5)).rows) do
        local miss = (turned(source(row.source_frames[1])) - DEGREES[row.name] + 180) % 360 - 180
        assert.near(0, miss, 10, ("%s %s: %g degrees"):format(file, row.name, miss))
      end
    end
    local rows = project:ok("sheet", "turn.mp4", "--turn", "--pick", "ne=3", "--order", "NE,S", "-o", "out/turn").rows
    assert.same({ 2, { 3 } }, { #rows, rows[1].source_frames })
  end)

  it("picks the directions of a figure that is longer than it is wide, also as its speed doubles", function()
    project:write("pipelines/turns.lua", Project.shell("cat tests/support/turns.lua"))
    local line = Project.OPTIMISED
      .. " build pipelines/turns.lua -D figures=hen -D manners=reversed,wavering,uneven 2>&1"
    local misses = { project:sh(line).stdout:match("reversed: (%d+).*wavering: (%d+).*uneven: (%d+)") }
    assert.is_true(
      math.max(tonumber(misses[1]), tonumber(misses[2]), tonumber(misses[3])) <= 10,
      table.concat(misses, " ")
    )
  end)

  it("tells apart poses that overhang each other", function()
    project:sh([[convert -size 200x100 xc:magenta -stroke navy -strokewidth 12 \
      -draw 'line 20,85 100,15' -draw 'line 90,85 170,15' PNG24:lean.png]])
    assert.equal(2, project:ok("sheet", "lean.png", "-o", "out/lean").rows[1].frames)
  end)

  it("splits a strip, ignores a speck, and makes pixel art that any exporter takes", function()
    project:sh(
      [[convert -size 300x100 xc:magenta -fill '#3070a0' -draw 'circle 40,60 40,30' -draw 'circle 150,50 150,20' \
      -fill gold -draw 'circle 250,65 250,35' -draw 'point 100,2' PNG24:strip.png]]
    )
    local made = project:eval([[
      local sheet = gmm.sheet("strip.png", { cell = 32, pixel_art = 4, grounded = true })
      gmm.output("strip", sheet)
      return { names = sheet:sprites().names, pivot = sheet:sprites():get("strip/2").pivot_y }]])
    assert.same({ names = { "strip/0", "strip/1", "strip/2" }, pivot = 30 }, made)
    local sheet, colors = project:image("assets/eval/strip.png"), 0
    local seen = {}
    for pixel in sheet.bytes:gmatch("....") do
      assert.is_true(pixel:byte(4) % 255 == 0)
      colors, seen[pixel] = colors + (seen[pixel] and 0 or 1), true
    end
    assert.is_true(colors <= 5)
    for x = 16, 80, 32 do
      assert.same({ 255, 255, 0 }, { sheet.at(x, 4)[4], sheet.at(x, 29)[4], sheet.at(x, 30)[4] })
    end
    assert.matches(
      "3 separate poses, too few for 5",
      project:fails("sheet", "strip.png", "--frames", "5", "-o", "out/x")
    )
  end)
end)
