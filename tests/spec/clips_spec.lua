-- Clips as cameras and editors save them. tests/browser/video.test.mjs holds their colours to Chromium's.
local Project = require("support.project")

describe("a clip", function()
  local project = Project.new()

  local function ffmpeg(line)
    local result = project:sh("ffmpeg -v error -y " .. line)
    assert(result.status == 0, result.stderr)
  end

  local function assert_near(expected, found, slack, what)
    for i, value in ipairs(expected) do
      assert.near(value, found[i], slack, ("%s: value %d is %s, not %s"):format(what, i, found[i], value))
    end
  end

  it("in HDR keeps tones up to near white, and rolls off the rest", function()
    -- BT.2100's formulas, from sRGB with white at 203 cd/m2.
    local function encode(color, curve)
      local light, signal = {}, {}
      for i, level in ipairs(color) do
        light[i] = 203 * ((level / 255 + 0.055) / 1.055) ^ 2.4
      end
      local wide = {}
      for i, row in ipairs({ { 0.6274, 0.3293, 0.0433 }, { 0.0691, 0.9195, 0.0114 }, { 0.0164, 0.088, 0.8956 } }) do
        wide[i] = row[1] * light[1] + row[2] * light[2] + row[3] * light[3]
      end
      local luminance = (0.2627 * wide[1] + 0.678 * wide[2] + 0.0593 * wide[3]) / 1000
      for i, nits in ipairs(wide) do
        local y, scene = (nits / 10000) ^ 0.1593017578125, nits / 1000 * luminance ^ (-0.2 / 1.2)
        signal[i] = curve == "smpte2084" and ((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y)) ^ 78.84375
          or scene <= 1 / 12 and math.sqrt(3 * scene)
          or 0.17883277 * math.log(12 * scene - 0.28466892) + 0.55991073
      end
      local y = 0.2627 * signal[1] + 0.678 * signal[2] + 0.0593 * signal[3]
      return { 64 + 876 * y, 512 + 896 * (signal[3] - y) / 1.8814, 512 + 896 * (signal[1] - y) / 1.4746 }
    end
    -- The last three are at 1, 2 and 4.9 times white.
    local colors = { { 180, 60, 40 }, { 60, 170, 80 }, { 30, 30, 30 }, { 255, 255, 255 }, { 345, 345, 345 } }
    colors[6] = { 508, 508, 508 }
    for _, curve in ipairs({ "smpte2084", "arib-std-b67" }) do
      local planes = {}
      for i = 0, 3 * #colors - 1 do
        planes[i + 1] = ("<I2"):pack(math.floor(encode(colors[i % #colors + 1], curve)[i // #colors + 1] + 0.5)):rep(7)
      end
      project:write("hdr.raw", table.concat(planes))
      local tags = "-colorspace bt2020nc -color_primaries bt2020 -color_trc " .. curve
      ffmpeg("-f rawvideo -pix_fmt yuv444p10le -s 7x6 -i hdr.raw -c:v ffv1 " .. tags .. " hdr.mkv")
      project:write("hdr.lua", 'local gmm = require("gmm") gmm.output("a.png", gmm.video("hdr.mkv"):images()[1])')
      project:ok("build", "hdr.lua", "-o", "hdr", "--no-cache")
      local at = project:image("hdr/a.png").at
      for y = 0, 2 do
        assert_near(colors[y + 1], at(6, y), 2, curve)
      end
      assert_near({ 229, 250, 255, 255 }, { at(6, 3)[2], at(6, 4)[2], at(6, 5)[2], at(6, 5)[4] }, 2, curve)
      assert.equal(0, project:sh('GMM_SIMD=off "$gmm" build hdr.lua -o plain --no-cache').status)
      assert.equal(project:read("hdr/a.png"), project:read("plain/a.png"))
    end
  end)

  it("is refused if its colours cannot be converted", function()
    ffmpeg("-f lavfi -i color=s=16x16 -frames:v 1 -c:v ffv1 -colorspace ictcp odd.mkv")
    assert.matches("odd.mkv: gmm cannot convert colours in ictcp", project:fails("key", "odd.mkv", "-o", "out"))
  end)

  it("in Theora is BT.601 at any size", function()
    ffmpeg("-f lavfi -i color=0xc86432:s=64x720:d=0.04 -c:v libtheora -q:v 10 tall.ogv")
    assert_near({ 200, 100, 50 }, project:eval('return { gmm.video("tall.ogv"):images()[1]:pixel(8, 8) }'), 3, "rust")
  end)

  it("keeps ProRes's alpha, loses an interlaced picture's comb, and is not its cover art", function()
    ffmpeg(
      "-f lavfi -i color=red@0.5:s=16x16:d=0.1,format=rgba -f lavfi -i color=blue:s=32x32:d=0.04 -f lavfi -i "
        .. [["color=s=64x32:r=50:d=0.2,geq=lum='if(between(X,8*N,8*N+7),235,16)':cb=128:cr=128,interlace=lowpass=0" ]]
        .. "-map 0 -c:v prores_ks -profile:v 4444 alpha.mov -map 2 -flags +ildct -top 1 -crf 4 comb.mp4 "
        .. "-map 1 -map 0 -c:0 png -disposition:0 attached_pic -pix_fmt:1 yuv420p cover.mp4"
    )
    local found = project:eval([[
      local comb = gmm.video("comb.mp4"):images({ indexes = { 2 } })[1]
      return {
        alpha = select(4, gmm.video("alpha.mov"):images()[1]:pixel(8, 8)),
        rows = { comb:pixel(36, 16), comb:pixel(36, 17), comb:pixel(44, 16), (comb:pixel(44, 17)) },
        cover = gmm.video("cover.mp4").width,
      }]])
    assert.near(127, found.alpha, 2)
    assert_near({ 255, 255, 0, 0 }, found.rows, 24, "the comb")
    assert.equal(16, found.cover)
  end)

  it("gives the right frames after its size changes", function()
    local part =
      [[-f lavfi -i "color=s=%s:r=10:d=1,format=gbrp,geq=r=%d+10*N:g=0:b=0" -pix_fmt yuv420p -crf 4 -bf 0 %s]]
    ffmpeg(part:format("32x32", 0, "a.h264"))
    ffmpeg(part:format("16x16", 100, "b.h264"))
    ffmpeg("-r 10 -i 'concat:a.h264|b.h264' -c copy grows.mkv")
    local reds = project:eval([[
      local reds = gmm.video("grows.mkv"):images({ indexes = { 3, 12, 18 } })
      for i, frame in ipairs(reds) do reds[i] = frame:pixel(30, 30) end
      return reds]])
    assert_near({ 30, 120, 180 }, reds, 3, "red")
  end)

  describe("whose rate varies", function()
    setup(function()
      -- Red at the top counts sixtieths of a second, and a moon goes round in 48. After 60, every fourth is kept.
      local figure = "(lt(hypot(X-40,Y-44),10)+lt(hypot(X-40-12*cos(N*PI/24),Y-44-12*sin(N*PI/24)),7))"
      ffmpeg(
        ([[-f lavfi -i "color=s=80x80:r=60:d=3,format=gbrp,geq=r='if(lt(Y,16),N,200*gt(%s,0))':]]):format(figure)
          .. ([[g='if(lt(Y,16),N,220*not(%s))':b='N*lt(Y,16)',select='lt(n,60)+not(mod(n,4))'" ]]):format(figure)
          .. "-fps_mode vfr -pix_fmt yuv420p -crf 1 -output_ts_offset 5 uneven.mp4"
      )
    end)

    it("is picked from by time, in a channel and an MP4 too", function()
      local found = project:eval([[
        local clip = gmm.video("uneven.mp4")
        local code = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p / 64.); }"
        local function reds(frames)
          for i, frame in ipairs(frames) do frames[i] = frame:pixel(8, 1) end
          return frames
        end
        local how = { width = 64, height = 64, time = 2.01, channels = { [0] = clip } }
        local drawn = gmm.glsl.image({ code = code }, how)
        local again = gmm.video(gmm.image.mp4(clip:frames(), { crf = 1 }))
        local durations = clip:frames().animations.clip.durations
        return {
          counts = { clip.count, again.count, again.fps, durations[1], durations[70] },
          spread = reds(clip:images({ count = 6 })),
          others = reds({ clip:images({ indexes = { 70 } })[1], drawn, again:images({ indexes = { 121 } })[1] }),
        }]])
      assert_near({ 90, 178.5, 60, 16.7, 66.7 }, found.counts, 1.5, "counts")
      assert_near({ 0, 29, 59, 88, 117, 146 }, found.spread, 4, "spread")
      assert_near({ 100, 120, 120 }, found.others, 3, "others")
    end)

    it("makes a sheet whose frames are even in time", function()
      local found = project:eval([[
        local function row(loop)
          return gmm.sheet("uneven.mp4", { frames = 4, inset = 0.2, cell = 32, loop = loop }).data.rows[1]
        end
        return { given = row({ start = 36, period = 30 }), found = row() }]])
      assert.same({ 36, 48, 60, 63 }, found.given.source_frames)
      assert.near(5, found.given.fps, 0.1)
      assert.near(5, found.found.fps, 0.25) -- four frames in 48 sixtieths
    end)

    it("holds a GIF's last frame for its time", function()
      local durations = project:eval([[
        local frames = { gmm.image.new(8, 8, "#f00"), gmm.image.new(8, 8, "#0f0"), gmm.image.new(8, 8, "#00f") }
        return gmm.video(gmm.image.gif(frames, { delay = { 100, 100, 900 } })).durations]])
      assert.same({ 100, 100, 900 }, durations)
    end)
  end)

  it("cannot make ffmpeg read another file", function()
    ffmpeg("-f lavfi -i color=s=16x16:d=0.2 -pix_fmt yuv420p own.mov -c:v libx264 own.ts")
    local mov = project:read("own.mov")
    -- Its track's data is in "own.mov", by an alias record in place of the reference to itself.
    local alias = ("\0"):rep(130) .. (">i2i2"):pack(1, 1) .. ("\0"):rep(16) .. (">i2s2i2i2"):pack(2, "/own.mov", -1, 0)
    local at, outside = mov:find("dref", 1, true) + 12, (">I4c4I4"):pack(12 + #alias, "alis", 0) .. alias
    mov = mov:sub(1, at - 1) .. outside .. mov:sub(at + 12)
    for _, box in ipairs({ "moov", "trak", "mdia", "minf", "dinf", "dref" }) do
      local size = mov:find(box, 1, true) - 4
      mov = mov:sub(1, size - 1) .. (">I4"):pack((">I4"):unpack(mov, size) + #alias) .. mov:sub(size + 4)
    end
    for name, content in pairs({
      ["alias.mp4"] = mov,
      ["hls.mp4"] = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nown.ts\n#EXT-X-ENDLIST\n",
      ["concat.mp4"] = "ffconcat version 1.0\nfile own.mov\n",
    }) do
      project:write(name, content)
      -- An ffmpeg that is let loose does follow it.
      ffmpeg(("%s -i %s -xerror -f null -"):format(name == "alias.mp4" and "-enable_drefs 1" or "", name))
      assert.matches(name .. ": this is not an MP4", project:fails("fx", name, "light", "-o", "out.mp4"))
    end
  end)

  it("is not decoded or encoded again when the project and ffmpeg have moved", function()
    local pipeline = 'local gmm = require("gmm") gmm.output("a.mp4", gmm.video("own.mov"))'
    project:write("here/pipelines/p.lua", pipeline)
    project:write("here/ffmpeg", '#!/bin/sh\necho >>"$0.log"; exec ffmpeg "$@"\n')
    local build = '(cd %s && : >ffmpeg.log && FFMPEG_PATH=$PWD/ffmpeg "$gmm" build pipelines/p.lua -o %s)'
    assert.equal(0, project:sh("cp own.mov here; chmod +x here/ffmpeg; " .. build:format("here", "one")).status)
    assert.equal(3, #project:read("here/ffmpeg.log"))
    assert.equal(0, project:sh("mv here there; " .. build:format("there", "two")).status)
    assert.equal("", project:read("there/ffmpeg.log"))
  end)
end)
