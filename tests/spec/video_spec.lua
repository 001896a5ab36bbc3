-- Reading clips, against clips that ffmpeg makes to order.
local Project = require("support.project")

local ODD = Project.name("-a:b 片.MP4")

describe("gmm.video", function()
  local project = Project.new()

  local function ffmpeg(line)
    local result = project:sh("ffmpeg -v error -y " .. line)
    assert(result.status == 0, result.stderr)
  end

  setup(function()
    local counting = [[-f lavfi -i "color=s=32x16:r=24,format=gbrp,geq=r=6*N:g=200:b=40" -frames:v 40 ]]
    local matrix = "-vf scale=out_color_matrix=bt709:out_range=pc,format=yuv420p -colorspace bt709 -color_range pc "
    ffmpeg(counting .. matrix .. "-crf 4 -movflags faststart 'file:" .. ODD .. "'")
    ffmpeg(counting .. "-pix_fmt yuv420p -lossless 1 count.webm")
    ffmpeg("-i 'file:" .. ODD .. "' -c copy -metadata:s:v rotate=90 turned.mov")
  end)

  it("picks frames by exact index, in the colours and rotation that the file states", function()
    local sizes = { [ODD] = { 32, 16 }, ["count.webm"] = { 32, 16 }, ["turned.mov"] = { 16, 32 } }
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

  it("converts colour as ffmpeg does, for each matrix and range", function()
    local picture = "-f lavfi -i gradients=s=76x52:c0=0xe02010:c1=0x10f030:c2=0x2030f0:nb_colors=3:seed=1 -frames:v 1 "
    for _, tags in ipairs({ "", "-colorspace bt709", "-color_range pc", "-colorspace bt2020nc" }) do
      ffmpeg(picture .. "-pix_fmt yuv420p -c:v ffv1 " .. tags .. " tagged.mkv")
      local flags = "-sws_flags bicubic+accurate_rnd+full_chroma_int "
      ffmpeg("-i tagged.mkv " .. flags .. "-vf format=rgba theirs.png")
      project:eval([[gmm.output("ours.png", gmm.video.open("tagged.mkv"):images()[1])]])
      local ours, theirs, sum = project:image("assets/eval/ours.png").bytes, project:image("theirs.png").bytes, 0
      for i = 1, #theirs do
        sum = sum + math.abs(ours:byte(i) - theirs:byte(i))
      end
      assert.near(0, sum / #theirs, 1, tags)
    end
  end)

  it("reads a clip of odd size to its last pixel", function()
    project:sh("convert -size 70x51 'xc:#e02010' -size 5x51 'xc:#2030f0' +append PNG24:odd.png")
    ffmpeg("-i odd.png -sws_flags neighbor -pix_fmt yuv420p -c:v ffv1 odd.mkv")
    local corner = project:eval([[return { gmm.video.open("odd.mkv"):images()[1]:pixel(74, 50) }]])
    assert.is_true(corner[3] > 150 and corner[1] < 100)
  end)

  it("keeps the alpha of a WebM", function()
    project:sh("convert -size 32x32 xc:none -fill lime -draw 'circle 16,16 16,6' PNG32:disc.png")
    for _, codec in ipairs({ "libvpx", "libvpx-vp9" }) do
      ffmpeg("-i disc.png -pix_fmt yuva420p -auto-alt-ref 0 -metadata 'title=[error] x' -c:v " .. codec .. " disc.webm")
      project:ok("key", "disc.webm", "-o", "disc")
      local at = project:image("disc/0000.png").at
      assert.near(0, at(1, 1)[4], 4)
      assert.near(255, at(16, 16)[4], 4)
    end
  end)

  it("reads a folder of frames in the order of their numbers", function()
    project:sh('mkdir -p \'帧 s\'; for n in 1 2 10; do convert -size 16x8 "xc:rgb($n,9,9)" "帧 s/f$n.PNG"; done')
    local read = [[
      local clip, reds = gmm.video.open("帧 s", { fps = 6 }), {}
      for i, frame in ipairs(clip:images()) do reds[i] = frame:pixel(0, 0) end
      return { clip.count, clip.fps, reds }]]
    assert.same({ 3, 6, { 1, 2, 10 } }, project:eval(read))
  end)

  it("says what is wrong with a clip, or with ffmpeg", function()
    project:write("cut.webm", project:read("count.webm"):sub(1, -200))
    project:write("cut.mp4", project:read(ODD):sub(1, -100))
    project:write("list.mp4", "ffconcat version 1.0\nfile count.webm\n")
    assert.matches("cut.webm: the clip is truncated", project:fails("key", "cut.webm", "-o", "out"))
    assert.matches("cut.mp4: the clip is truncated", project:fails("key", "cut.mp4", "-o", "out"))
    assert.matches("list.mp4: this is not an MP4", project:fails("key", "list.mp4", "-o", "out"))
    assert.matches(
      "too short for 41 frames: it has 40",
      project:fails("key", "count.webm", "-o", "out", "--frames", "41")
    )
    assert.matches("ffmpeg is missing", project:sh('PATH=/nowhere "$gmm" key count.webm -o out').stderr)
    project:write("old", "#!/bin/sh\necho \"Unrecognized option 'fps_mode'.\" >&2; exit 1\n")
    local said = project:sh('chmod +x old; FFMPEG_PATH=$PWD/old "$gmm" key count.webm -o out').stderr
    assert.matches("old is too old: clips need ffmpeg 5.1", said)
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

  it("keys frames to the same pixels however it is run", function()
    project:sh('GMM_SIMD=off "$gmm" key ball.mp4 -o plain -j 1 --no-cache')
    assert.same(project:snapshot("ball"), project:snapshot("plain"))
  end)

  it("steadies the edges of a grainy clip", function()
    ffmpeg("-i ball.mp4 -vf trim=end_frame=1,loop=9:1,noise=alls=9:allf=t -fps_mode passthrough -crf 6 grain.mp4")
    local together, apart = table.unpack(project:eval([[
      local frames, apart = gmm.video.open("grain.mp4"):images(), {}
      for i, frame in ipairs(frames) do apart[i] = gmm.key.frames({ frame })[1] end
      return { gmm.key.flicker(gmm.key.frames(frames)), gmm.key.flicker(apart) }]]))
    assert.is_true(apart > 0.01 and together < 0.7 * apart, together .. " against " .. apart)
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

  it("never runs a project's own ffmpeg through a relative folder on PATH", function()
    local own = Project.new({
      ffmpeg = "#!/bin/sh\n: >ran",
      ["pipelines/p.lua"] = 'local gmm = require("gmm"); gmm.output("a.mp4", gmm.image.mp4({ gmm.image.new(2, 2) }))',
    })
    local result = own:sh('chmod +x ffmpeg; PATH=:.:$PATH "$gmm" build pipelines/p.lua')
    assert.equal(0, result.status, result.stderr)
    assert.is_nil(own:read("ran"))
  end)

  it("starts ffmpeg a few times, not once a frame, when clips are read backwards or by turns", function()
    ffmpeg([[-f lavfi -i "color=s=32x16:r=24,format=gbrp,geq=r=2*N:g=200:b=40" -frames:v 100 -crf 4 long.mp4]])
    project:write(
      "pipelines/turns.lua",
      [[
      local clip = require("gmm").video.open("long.mp4")
      local whole, small = clip:images(), clip:images({ size = 16 })
      for i = 100, 1, -1 do
        assert(math.abs(whole[i]:pixel(4, 4) - 2 * (i - 1)) < 4)
        assert(math.abs(small[101 - i]:pixel(4, 4) - 2 * (100 - i)) < 4)
      end]]
    )
    local result = project:sh(': >bin/ffmpeg.log; FFMPEG_PATH=$PWD/bin/ffmpeg "$gmm" build pipelines/turns.lua -j 1')
    assert.equal(0, result.status, result.stderr)
    assert.is_true(#project:read("bin/ffmpeg.log") <= 7)
  end)

  it("streams a clip once, with no cache and no memory to spare", function()
    local line =
      ': >bin/ffmpeg.log; FFMPEG_PATH=$PWD/bin/ffmpeg GMM_MEMORY_MB=0 "$gmm" key ball.mp4 -o n --no-cache -j 1'
    assert.equal(0, project:sh(line).status)
    assert.equal(2, #project:read("bin/ffmpeg.log")) -- the scan, then the frames
  end)
end)
