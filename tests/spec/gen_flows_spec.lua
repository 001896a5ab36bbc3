local Project = require("support.project")
local Providers = require("support.providers")

local HERO = 'gmm.output("hero", gmm.gen.directions("hero", { source = "art/hero.png", sheet = { cell = 48 }, %s }))'

local function states(project)
  local found = {}
  for id, artefact in pairs(project.artefacts()) do
    found[id] = artefact.state
  end
  return found
end

local function count(project, state)
  local found = 0
  for _, other in pairs(states(project)) do
    found = found + (other == state and 1 or 0)
  end
  return found
end

describe("the flows", function()
  local server
  lazy_setup(function()
    server = Providers.start()
  end)
  lazy_teardown(function()
    server:stop()
  end)
  after_each(function()
    server:audit()
    server.current = nil
  end)

  it("know a request by the hash that takes on disk have, whatever the defaults are", function()
    local project = server:project([[
      local gen = gmm.gen
      gen.configure({
        style = "Flat.", color = "#00ff00", prompts = { picture = "One." },
        video = { resolution = "768P" }, image = { timeout = 50 },
      })
      gmm.output("a.png", gen.image("a", { prompt = "A valley" }))
      gen.image("b", { prompt = "A valley", provider = "openai", size = "1024x1024", color = 0xff00ff, file = false })
      gen.pictures("e", { prompt = "An icon", count = 2, key = { soft = 2 } })
      gen.rig("doll", { prompt = "A knight", segment = { names = { "head", false, "torso" } } })]])
    local found = project.artefacts()
    -- As gmm 0.1.0 wrote them.
    assert.equal("4c849305e684e84f2e59b79dc213ff3d", found.a.asked)
    assert.equal("873496d88ea4b5e9630402a636c73257", found.b.asked)
    assert.equal("9047e025b353b48670b39c8fdca7ae61", found["e/2"].asked)
    assert.equal("f1ddb64d04fc879942e34145b2de204a", found["doll/design"].asked)
  end)

  it("make eight directions from a turn, stage by stage in manual mode", function()
    local project = server:project(HERO:format("mirror = true"))
    project:run(0, "review", "--mode", "manual")
    local result, said = project:run(3, "build")
    assert.same(
      { { id = "hero/turn", kind = "video", provider = "minimax", model = "MiniMax-H3" } },
      result.waiting.calls
    )
    assert.matches("1 now, and up to 5 more after; allow them with --spend 6", said, 1, true)
    assert.equal(0, #server:requests())

    project:run(3, "build", "--spend", "99")
    assert.equal(1, server:paid())
    project:run(0, "approve", "hero/turn")
    project:run(3, "build", "--spend", "99")
    assert.equal(1, server:paid())
    local artefacts = project.artefacts()
    assert.equal("gmm approve pipelines/p.lua hero/E", artefacts["hero/E"].next)
    assert.same({ "hero/E" }, artefacts["hero/walk/E"].waits_for)
    for direction, frame in pairs({ S = 0, N = 12, E = 18 }) do
      assert.near(frame, artefacts["hero/" .. direction].pick.frame, 1)
    end

    project:run(0, "approve", "hero/*")
    project:run(3, "build", "--spend", "99")
    assert.equal(6, server:paid())
    assert.is_nil(project:read("assets/p/hero.png"))
    project:run(0, "approve", "**")
    project:run(0, "build")
    assert.equal(8, #project:json("assets/p/hero.json").rows)
    assert.same(
      { 8 * 48, 8 * 48 },
      { project:image("assets/p/hero.png").width, project:image("assets/p/hero.png").height }
    )

    -- Picks that were paid on are saved. Setting one to its value changes nothing; moving it stales one clip.
    local pick = project.artefacts()["hero/E"].pick
    assert.is_false(pick.automatic)
    project:run(0, "approve", "hero/E", "--pick", tostring(pick.frame))
    project:run(0, "build")
    project:run(0, "approve", "hero/E", "--pick", "3")
    assert.equal("unapproved", states(project)["hero/E"])
    project:run(0, "approve", "hero/E")
    assert.equal("hero/walk/E", project:run(3, "build").waiting.artefacts[1].id)
    assert.equal(10, count(project, "approved"))
    assert.is_string(project:read("assets/p/hero.png"))

    local wave = 'gmm.gen.directions("hero", { action = "wave", motion = "It waves", mirror = true })'
    project:script(HERO:format("mirror = true") .. wave)
    assert.equal(6, #project:run(3, "build").waiting.calls)

    project:run(0, "review", "--pictures")
    assert.equal(8 * 96, project:image(".gmm/review/hero/turn.png").width)
    assert.equal(96, project:image(".gmm/review/hero/E.png").width)

    project:write("art/hero.png", server.store:read("media/S.png"))
    assert.equal("stale", states(project)["hero/turn"])
    assert.equal(0, count(project, "approved"))
    assert.equal(6, server:paid())
  end)

  it("draw directions one by one from a sentence, and carry on past one that fails", function()
    local project = server:project(
      [[gmm.gen.configure({ video = { model = "MiniMax-Hailuo-2.3" }, color = "#f0f" })
      gmm.output("hero", gmm.gen.directions("hero", { prompt = "A farmer", mode = "direct", sheet = { cell = 48 } }))]]
    )
    local refusal = { error = { code = "OutputImageSensitiveContentDetected", message = "no" } }
    server:fault({ on = "away, halfway to the picture's left", status = 400, reply = refusal })
    local _, said = project:run(1, "build", "--spend", "99")
    assert.matches("hero/NW: failed; next: gmm approve pipelines/p.lua hero/NW --redo", said, 1, true)
    assert.matches("OutputImageSensitiveContentDetected: no; moderation refused it, so reword", said)
    assert.same({ 9, 7 }, { #server:requests("generations"), #server:requests("POST.*/v1/video") })
    local references = {}
    for _, request in ipairs(server:requests("generations")) do
      assert.matches("magenta (#FF00FF)", request.prompt, 1, true)
      assert.is_true(request.active <= 3)
      table.insert(references, #(request.images or {}))
    end
    table.sort(references)
    assert.same({ 0, 1, 1, 1, 1, 1, 1, 2, 2 }, references)

    project:run(1, "build", "--spend", "99")
    assert.equal(16, server:paid())
    project:run(0, "approve", "hero/NW", "--prompt", "Seen from behind [NW.png]")
    project:run(0, "build", "--spend", "2")
    assert.equal(18, server:paid())
    assert.equal(8, #project:json("assets/p/hero.json").rows)

    -- A redo of N reaches all that was drawn from it, and choosing the old take brings all of it back.
    project:run(0, "approve", "hero/N", "--redo")
    server.store:write("media/N.png", server.store:read("media/NE.png"))
    project:run(3, "build", "--spend", "1")
    assert.equal(5, count(project, "stale"))
    project:run(0, "approve", "hero/N", "--take", "1")
    project:run(0, "build")
  end)

  it("pay for nothing that only a replaced stage needs", function()
    local files = {}
    for _, direction in ipairs({ "S", "SE", "NE", "N" }) do
      table.insert(files, ('["walk/%s"] = "art/walk.mp4"'):format(direction))
    end
    local project =
      server:project(HERO:format(('mirror = true, files = { E = "art/E.png", %s }'):format(table.concat(files, ","))))
    project:write("art/walk.mp4", server.store:read("media/walk.mp4"))
    project:write("art/side.mp4", server.store:read("media/side.mp4"))
    project:write("art/E.png", server.store:read("media/E.png"))
    assert.equal("hero/walk/E", project:run(3, "build").waiting.calls[1].id)
    assert.is_nil(states(project)["hero/turn"])
    project:run(0, "approve", "hero/walk/E", "--use", "art/side.mp4")
    project:run(0, "build")
    local cells = project:image("assets/p/hero.png").bytes
    local function row(number) -- N, NE, E and on round
      return cells:sub((number - 1) * #cells // 8 + 1, number * #cells // 8)
    end
    assert.is_true(row(1) == row(2) and row(2) ~= row(3))
    project:run(0, "approve", "hero/walk/E", "--reset")
    project:run(3, "build")
    assert.equal(0, #server:requests())
  end)

  it("make keyed pictures, with and without references", function()
    local project = server:project(
      [[gmm.gen.configure({ image = { provider = "openai" }, style = "Woodcut." })
      gmm.output("folk", gmm.gen.pictures("folk", { prompts = { ["农民 a"] = "一个农民 [E.png]", b = "[N.png]" } }))
      local twice = { "art/hero.png", gmm.image.new(8, 90, "#f00") }
      gmm.output("more", gmm.pack(gmm.gen.pictures("more", { prompt = "[W.png]", count = 2, references = twice })))
      local other = { prompt = "[S.png]", provider = "seedream", model = "doubao-seedream-4-5-251128" }
      gmm.output("plain.png", gmm.gen.image("plain", other))]],
      Project.SANITIZED
    )
    local result = project:run(3, "build", "--spend", "1")
    assert.same({ "assets/p/folk/b.png" }, result.outputs)
    assert.same({ "assets/p/folk/农民 a.png", "assets/p/more", "assets/p/plain.png" }, result.waiting.outputs)
    project:run(0, "build", "--spend", "4")
    local picture = project:image("assets/p/folk/农民 a.png")
    assert.same({ 0, 255 }, { picture.at(2, 2)[4], picture.at(48, 55)[4] })
    assert.equal(255, project:image("assets/p/plain.png").at(2, 2)[4])
    assert.equal(2, #server:requests("edits")[1].images)
    assert.equal("[S.png]\nWoodcut.", server:requests("seedream")[1].prompt)
    assert.equal(server.store:read("media/E.png"), project:read("generated/folk/农民 a/1.png"))
    assert.matches("^一个农民.*Woodcut", project:json("generated/folk/农民 a/1.json").request.prompt)
  end)

  it("make strips from a first frame or from references", function()
    local project = server:project([[
      local hero = "art/hero.png"
      local run = gmm.gen.sequence("run", { prompt = "[side.mp4]", first = hero, last = hero, sheet = { cell = 48 } })
      gmm.output("run", run)
      gmm.output("frames", run:sprites())
      local clip = gmm.gen.video("words", { prompt = "A walk", provider = "compshare" })
      gmm.output("like", gmm.gen.sequence("like", { prompt = "So", references = { hero }, videos = { clip } }))]])
    project:run(0, "build", "--spend", "3")
    assert.near(8, project:json("assets/p/run.json").rows[1].loop.period, 0.5)
    assert.equal(48, project:image("assets/p/frames/run/7.png").width)
    local posts = server:requests("POST /minimax")
    assert.same(
      { { "first_frame", "last_frame" }, { "reference_image", "reference_video" } },
      { posts[1].roles, posts[2].roles }
    )
  end)

  it("make a rig from a sentence, with a repainted skin", function()
    local truth = server.store:json("media/parts.json")
    local code = [[gmm.output("fox", gmm.gen.rig("fox", {
      prompt = "[fox.png]",
      segment = { grid = { 4, %d }, names = { "%s" } },
      repaint = { flag = { torso = "[halves.png]", head = "[blank.png]" } },
      rig = { textures = { torso = "flag" } },
    }))]]
    code = code:format((#truth.names + 3) // 4, table.concat(truth.names, '", "'))
    local project = server:project(code)
    assert.matches("--spend 4", select(2, project:run(3, "build")), 1, true)
    assert.matches("fox/flag/head: failed.*the repainting is blank", select(2, project:run(1, "build", "--spend", "9")))
    assert.matches("Row 1, from the left: " .. truth.names[1]:gsub("_", " "), server:requests()[2].prompt)
    project:run(0, "approve", "fox/flag/head", "--prompt", "[halves.png]")
    project:run(0, "build", "--spend", "9")
    assert.equal(5, server:paid())
    assert.equal("flag", project:json("assets/p/fox/spine/fox.json").skins[2].name)

    -- The parts add up to the design. The repainted one has the old outline, and its halves meet at its middle.
    local tail = [[gmm.output("old.png", (rig:parts():get("torso")))
      gmm.output("new.png", rig.choices.variants.flag.parts.torso.image)
      local design, whole = gmm.image.load("generated/fox/design/1.png"), require("gmm.rig.compose")
      gmm.output("miss.json", design:compare(design:tint("#0f0"):blit(whole(rig:parts(), rig:layout()))))]]
    project:script(code:gsub('^gmm.output%("fox", ', "local rig = (") .. tail)
    project:run(0, "build")
    assert.is_true(project:json("assets/p/miss.json").mean < 2)
    local old, new = project:image("assets/p/old.png"), project:image("assets/p/new.png")
    assert.equal(old.bytes:gsub("...(.)", "%1"), (new.bytes:gsub("...(.)", "%1")))
    assert.same({ 0, 0, 255, 255 }, new.at(new.width // 2 - 4, new.height // 2))
    assert.same({ 255, 0, 0, 255 }, new.at(new.width // 2 + 4, new.height // 2))
  end)

  it("take a provider from the project", function()
    local project = server:project('gmm.output("a.png", gmm.gen.image("a", { prompt = "[E.png]", provider = "mine" }))')
    project:write(
      "providers/mine.lua",
      [[return { makes = "image", model = "any",
      request = function(call) return { path = "/draw", json = { text = call.prompt } } end,
      answer = function(_, raw) return { bytes = raw } end }]]
    )
    assert.matches("set GMM_MINE_URL", select(2, project:run(1, "build", "--spend", "1")))
    project.env.GMM_MINE_URL = server.url .. "/local"
    project:run(0, "build", "--spend", "1")
    assert.is_false(server:requests()[1].keyed)
    assert.equal(project:image("generated/a/1.png").bytes, project:image("assets/p/a.png").bytes)
  end)

  it("refuse what a provider would, before anything is paid for", function()
    local project = server:project("")
    for code, message in pairs({
      ['directions("a", { prompt = "x", video = { model = "MiniMax-Hailuo-02", seconds = 7 } })'] = "seconds: 6 10",
      ['video("a", { prompt = "x", first = "art/hero.png", references = { "art/hero.png" } })'] = "not both",
      ['video("a", { prompt = "x", model = "I2V-01", first = "a.png", last = "b.png" })'] = "no last frame",
      ['image("a", { prompt = "x", provider = "seedrem" })'] = 'did you mean "seedream"',
      ['image("a", { prompt = "x", provider = "minimax" })'] = "makes no image",
      ['image("../a", { prompt = "x" })'] = "cannot name generated art",
      ['image("a", { prompt = " " })'] = "not empty",
      ['image("a", { prompt = "x", references = { "art/none.png" } })'] = "art/none.png",
      ['image("a", { prompt = "x" }); gmm.gen.image("A", { prompt = "y" })'] = "already generated",
      ['directions("a", { prompt = "x", files = { trun = "a.mp4" } })'] = 'did you mean "turn"',
    }) do
      project:script("gmm.gen." .. code)
      local _, said = project:run(1, "build", "--spend", "9")
      assert.matches("pipelines/p.lua:1: ", said, 1, true)
      assert.matches(message, said, 1, true)
    end
    assert.equal(0, #server:requests())
  end)
end)
