-- The sound and the length of the films that gmm writes.
local Project = require("support.project")

describe("a film", function()
  local project = Project.new({
    ["tone.glsl"] = [[
      uniform float shade;
      void mainImage(out vec4 c, vec2 p) { c = vec4(shade); }
      vec2 mainSound(int s, float t) { return vec2(t > 1.5 ? .5 * sin(2764. * t) : 0.); }]],
    ["show.glsl"] = "// no mainSound\nvoid mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }",
  })

  --- For each tenth of a second, "#" if it is loud and "." if not.
  local function heard(file)
    local samples = project:sh("ffmpeg -v error -i " .. file .. " -map a -ac 1 -ar 8000 -f s16le -").stdout
    local tenths = {}
    for i = 1, #samples // 1600 do
      local loudest = 0
      for at = 1600 * i - 1199, 1600 * i - 400, 2 do
        loudest = math.max(loudest, math.abs((("<i2"):unpack(samples, at))))
      end
      tenths[i] = loudest > 4000 and "#" or "."
    end
    return table.concat(tenths)
  end

  local function said(line)
    local result = project:sh('"$gmm" ' .. line)
    assert(result.status == 0, result.stderr)
    return result.stdout .. result.stderr
  end

  setup(function()
    -- The picture runs from 0.2 s to 1.2 s. The sound stops at 0.7 s, and is loud from 0.5 s.
    local line = [[ffmpeg -v error -itsoffset 0.2 -f lavfi -i testsrc2=s=32x32:r=10:d=1 ]]
      .. [[-f lavfi -i "aevalsrc='gt(t,0.5)*sin(2764*t)/2':d=0.7" ]]
      .. [[-fps_mode passthrough -metadata title=private clip.mkv]]
    assert.equal(0, project:sh(line).status)
  end)

  it("keeps a clip's sound in step through effects, and none of its metadata", function()
    assert.not_matches("warning", said("fx clip.mkv light -o a.mp4"))
    assert.equal("...##.....", heard("a.mp4"))
    assert.is_nil(project:read("a.mp4"):find("private"))
    said("fx clip.mkv light -o slow.mp4 --fps 2.5")
    assert.matches("^" .. ("%."):rep(10) .. "..?.?######..?.?" .. ("%."):rep(18) .. "$", heard("slow.mp4"))
    project:eval([[
      local once = gmm.image.mp4(gmm.fx.apply(gmm.video("clip.mkv"), "portal"))
      gmm.output("twice.mp4", gmm.video(once):frames({ count = 5 }))]])
    assert.equal("...##.....", heard("assets/eval/twice.mp4"))
  end)

  it("has a shader's sound pass, from the time of its first frame", function()
    for _, more in ipairs({ "", "--loop" }) do
      said("shade tone.glsl -o tone.mp4 --size 16x16 --time 1 --frames 10 --fps 10 --uniform shade=1 " .. more)
      assert.equal(".....#####", heard("tone.mp4"))
    end
  end)

  it("has the sound of a clip that repeats on a channel", function()
    said("shade show.glsl -o show.mp4 --size 16x16 --time 1.2 --frames 15 --fps 10 --channel 0=clip.mkv")
    assert.equal(".##........##..", heard("show.mp4"))
  end)

  it("says when it cannot hold the sound, unless told to leave it out", function()
    for _, out in ipairs({ "a.gif", "a.html", "frames" }) do
      assert.matches("warning: clip.mkv: its sound is left out", said("fx clip.mkv light -o " .. out))
    end
    for _, out in ipairs({ "b.gif", "more" }) do
      local line = "shade tone.glsl --size 8x8 --frames 2 --uniform shade=1 -o " .. out
      assert.matches("warning: tone.glsl: its sound is left out", said(line))
      assert.not_matches("warning", said(line .. " --no-sound"))
    end
    assert.not_matches("warning", said("fx clip.mkv light -o mute.mp4 --no-sound"))
    assert.equal("", heard("mute.mp4"))
  end)

  it("keeps its length as a GIF at any rate, with no delay that a browser would slow", function()
    local cases = project:eval([[
      local cases, pictures = {}, {}
      for i = 1, 250 do pictures[i] = gmm.image.new(1, 1, { i, 0, 0 }) end
      for case, each in ipairs({ 1000 / 60, 1000 / 51, 1000 / 24, 1000 / 240, 1, 20, 0, 0, 0, 0 }) do
        local count, delays = case % 2 == 0 and 250 or 61, {}
        for i = 1, count do delays[i] = each > 0 and each or 1 + math.random() * 40 end
        gmm.output(case .. ".gif", gmm.image.gif(table.move(pictures, 1, count, 1, {}), { delay = delays }))
        cases[case] = delays
      end
      return cases]])
    for case, delays in ipairs(cases) do
      local starts, now = { 0 }, 0
      for i, delay in ipairs(delays) do
        starts[i + 1] = starts[i] + delay
      end
      local listing = project:sh(("identify -format '%%T %%[fx:round(255*r)] ' assets/eval/%d.gif"):format(case)).stdout
      for hundredths, frame in listing:gmatch("(%d+) (%d+)") do
        assert.is_true(tonumber(hundredths) >= 2)
        assert.near(starts[tonumber(frame)], now, 25)
        now = now + 10 * hundredths
      end
      assert.near(starts[#starts], now, 5.01)
    end
  end)

  it("keeps each frame's duration as an MP4", function()
    local found = project:eval([[
      local set = gmm.sprites.new()
      for i = 1, 3 do set:add("f" .. i, gmm.image.new(16, 16, { 80 * i, 0, 0 })) end
      local clip, shown = gmm.video(gmm.image.mp4(set:animate("a", "*", { durations = { 100, 200, 50 } }))), {}
      for i, frame in ipairs(clip:images()) do shown[i] = (frame:pixel(8, 8) + 40) // 80 end
      return { clip.fps, shown }]])
    assert.same({ 20, { 1, 1, 2, 2, 2, 2, 3 } }, found)
  end)
end)
