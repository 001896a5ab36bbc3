-- Tweaks as the first release stored them still apply, and one that reaches nothing is reported.
local Project = require("support.project")
local json = require("dkjson")

-- Each film stands still for some frames, and then repeats four poses.
local PIPELINE = [[
  local gmm = require("gmm")
  local function film(rest, count)
    local frames = {}
    for i = 0, count - 1 do
      local pose = i < rest and 0 or 1 + (i - rest) % 4
      frames[i + 1] = gmm.image.new(96, 96, "#0f0"):blit(gmm.image.new(16 + 8 * pose, 64, "#c03020"), 16, 16)
    end
    return gmm.video(gmm.image.mp4(frames, { fps = 10 }))
  end
  gmm.output("walk", gmm.sheet({ walk = film(0, 13) }, { cell = 48, frames = 2 }))
  gmm.output("run", gmm.sheet({ run = film(8, 21) }, { cell = 48, frames = 2 }))
]]

describe("stored tweaks", function()
  local project = Project.new({ ["pipelines/p.lua"] = PIPELINE })

  local function build(tweaks, ...)
    project:write("pipelines/p.edits.json", json.encode({ version = 1, tweaks = tweaks }))
    local said = project:gmm("build", "pipelines/p.lua", "-o", "out", ...).stderr
    return { walk = project:read("out/walk.png"), run = project:read("out/run.png") }, said
  end

  it("reach a clip from a frame where its loop once began, and no other clip", function()
    local plain = build()
    -- Where the first release began each loop.
    for row, start in pairs({ walk = 0, run = 9 }) do
      local former = ("the film, frame %d.key"):format(start)
      local stored, said = build({ [former .. ".shrink"] = { value = 3, was = 0 } })
      assert.is_true(stored[row] ~= plain[row])
      assert.equal(1, select(2, said:gsub("takes the tweaks", "")))
      assert.matches(('%s.key takes the tweaks of "%s"'):format(row, former), said, 1, true)
    end
  end)

  it("of an edge do not move the loop", function()
    build()
    local loop = project:json("out/walk.json").rows[1].loop
    build({ ["walk.key.shrink"] = { value = 8, was = 0 } })
    assert.same(loop, project:json("out/walk.json").rows[1].loop)
  end)

  it("apply though the option's default has changed since", function()
    local _, said = build({ ["walk.key.soft"] = { value = 300, was = 4 } })
    assert.matches("the tweak walk.key.soft must be", said, 1, true)
  end)

  it("are reported when they reach nothing", function()
    build()
    local former = ("the film, frame %d.key"):format(project:json("out/run.json").rows[1].loop.start)
    local _, said = build({
      ["the film, frame 99.key.shrink"] = { value = 3, was = 0 },
      [former .. ".despill"] = { value = 0, was = 0.5 },
      [former .. ".shrink"] = { value = 3, was = 0 },
      ["run.key.shrink"] = { value = 1, was = 0 },
    })
    assert.matches('nothing is called "the film, frame 99.key.shrink"', said, 1, true)
    for _, option in ipairs({ "despill", "shrink" }) do
      assert.matches(('"%s.%s" is an earlier name, and its tweak reaches no'):format(former, option), said, 1, true)
    end
  end)
end)
