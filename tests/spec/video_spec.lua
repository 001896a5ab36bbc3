-- Reading clips, against clips that ffmpeg makes to order.
local Project = require("tests.support.project")

describe("gmm.video", function()
  local project = Project.new()

  local function ffmpeg(line)
    local result = project:sh("ffmpeg -v error -y " .. line)
    assert(result.status == 0, result.stderr)
  end

  setup(function()
    local counting = [[-f lavfi -i "color=s=32x16:r=24,format=gbrp,geq=r=6*N:g=200:b=40" -frames:v 40 ]]
    local matrix = "-vf scale=out_color_matrix=bt709:out_range=pc,format=yuv420p -colorspace bt709 -color_range pc "
    ffmpeg(counting .. matrix .. "-crf 4 -movflags faststart 'file:-a:b 片.MP4'")
    ffmpeg(counting .. "-pix_fmt yuv420p -lossless 1 count.webm")
    ffmpeg("-i 'file:-a:b 片.MP4' -c copy -metadata:s:v rotate=90 turned.mov")
  end)

  it("picks frames by exact index, in the colours and rotation that the file states", function()
    local sizes = { ["-a:b 片.MP4"] = { 32, 16 }, ["count.webm"] = { 32, 16 }, ["turned.mov"] = { 16, 32 } }
    for file, size in pairs(sizes) do
      local found = project:eval(
        ([[
        local clip, colors = gmm.video.open(%q), {}
        for i, frame in ipairs(clip:images({ count = 4 })) do colors[i] = { frame:pixel(8, 8) } end
        return { size = { clip.width, clip.height }, count = clip.count, fps = clip.fps, colors = colors }]]):format(
          file
        )
      )
      assert.same({ size, 40 }, { found.size, found.count })
      assert.near(24, found.fps, 0.1)
      for i, color in ipairs(found.colors) do
        assert.near(60 * (i - 1), color[1], 2.5)
        assert.near(200, color[2], 3)
      end
    end
  end)

  it("says what is wrong with a clip, or with ffmpeg", function()
    project:write("cut.webm", project:read("count.webm"):sub(1, -200))
    project:write("cut.mp4", project:read("-a:b 片.MP4"):sub(1, -100))
    project:write("list.mp4", "ffconcat version 1.0\nfile count.webm\n")
    assert.matches("cut.webm: the clip is truncated", project:fails("key", "cut.webm", "-o", "out"))
    assert.matches("cut.mp4: the clip is truncated", project:fails("key", "cut.mp4", "-o", "out"))
    assert.matches("list.mp4: this is not an MP4", project:fails("key", "list.mp4", "-o", "out"))
    assert.matches(
      "too short for 41 frames: it has 40",
      project:fails("key", "count.webm", "-o", "out", "--frames", "41")
    )
    assert.matches("ffmpeg is missing", project:sh('PATH=/nowhere "$gmm" key count.webm -o out').stderr)
  end)

  it("keys every frame steadily while the light changes", function()
    ffmpeg(
      [[-f lavfi -i "color=s=64x64:r=24,format=gbrp,geq=r='if(lt(hypot(X-32,Y-32),16),200,20)':]]
        .. [[g='if(lt(hypot(X-32,Y-32),16),60,240-3*N-Y/2)':b=40" -frames:v 12 -pix_fmt yuv420p -crf 12 ball.mp4]]
    )
    local frames = project:ok("key", "ball.mp4", "-o", "ball").pictures
    for i = 0, 11 do
      assert.near(1 - math.pi / 16, frames[("%04d"):format(i)].background, 0.025)
    end
    assert.same(
      { 0, 255 },
      { project:image("ball/0011.png").at(2, 60)[4], project:image("ball/0011.png").at(32, 32)[4] }
    )
  end)

  it("leaves a frame whole when the screen is out of shot", function()
    ffmpeg("-i ball.mp4 -vf \"drawbox=c=gray:t=fill:enable='eq(n,6)'\" -crf 12 away.mp4")
    local frames = project:ok("key", "away.mp4", "--frames", "2", "-o", "away").pictures
    assert.same({ true, 0 }, { frames["0000"].background > 0.7, frames["0001"].background })
  end)

  it("decodes nothing to key again, and everything for another ffmpeg", function()
    local function runs(comment, flags)
      project:write("bin/ffmpeg", "#!/bin/sh\n# " .. comment .. '\necho >>"$0.log"; exec ffmpeg "$@"\n')
      local line = 'chmod +x bin/ffmpeg; : >bin/ffmpeg.log; FFMPEG_PATH=$PWD/bin/ffmpeg "$gmm" sheet ball.mp4 -o s/s '
      assert.equal(0, project:sh(line .. flags).status)
      return #project:read("bin/ffmpeg.log")
    end
    assert.is_true(runs("one", "") > 0)
    assert.equal(0, runs("one", "--shrink 1"))
    assert.is_true(runs("two", "--shrink 1") > 0)
  end)
end)
