-- Nothing is paid for twice, no result is lost, and no key strays. The server's log is the witness.
local Project = require("support.project")
local Providers = require("support.providers")

local IMAGE = 'gmm.output("a.png", gmm.gen.image("a", { prompt = "[E.png]", %s }))'
local VIDEO = 'gmm.output("a.json", { gmm.gen.video("a", { prompt = "x", first = "art/hero.png", %s }).count })'
local CHAIN = [[local a = gmm.gen.image("a", { prompt = "[E.png]" })
  gmm.output("b.json", { gmm.gen.video("b", { prompt = "x", first = a, model = "MiniMax-Hailuo-02" }).count })]]
local BUILD = '"$gmm" build pipelines/p.lua --spend 9'

describe("paying", function()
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

  -- Kills a build while the server holds back its answer to a request.
  local function kill_at(project, on, signal)
    local gate = "gate" .. server.faults
    server:fault({ on = on, hold = gate, times = 1 })
    local held = Providers.await(("grep -q '\"fault\":%d[,}]' %s/log.jsonl"):format(server.faults, server.folder))
    local line = "setsid %s & %s; kill -%s -$!; wait; touch %s/%s"
    assert.equal(0, project:sh(line:format(BUILD, held, signal, server.folder, gate)).status)
  end

  it("survives a kill at every request", function()
    local project = server:project(CHAIN)
    for _, on in ipairs({ "^POST /seedream", "^POST /minimax", "/query/", "/retrieve", "^GET /download" }) do
      kill_at(project, on, "KILL")
      assert.is_nil(project:read("assets/p/b.json"))
    end
    local before = #server:requests()
    assert.matches("b: running; next: gmm build pipelines/p.lua --spend 0", select(2, project:run(3, "build")), 1, true)
    assert.equal(before, #server:requests())
    project:run(0, "build", "--spend", "0")
    assert.same({ 25 }, project:json("assets/p/b.json"))
    assert.equal(2, server:paid())
    assert.equal("a/1.json\na/1.png\nb/1.json\nb/1.mp4\n", project:sh("cd generated; ls -d */*").stdout)
  end)

  it("survives a kill at every change on disk", function()
    for _, call in ipairs({ "rename", "unlink" }) do
      for nth = 1, math.huge do
        local project = server:project(CHAIN)
        local trace = "strace -o /dev/null -e trace=/^%s -e inject=/^%s:signal=KILL:when=%d %s --no-cache"
        local killed = project:sh(trace:format(call, call, nth, BUILD))
        project:run(0, "build", "--spend", "9")
        assert.equal(2, server:paid())
        if killed.status == 0 then
          assert.is_true(nth > 7)
          break
        end
      end
    end
  end)

  it("is shared by builds that run at once", function()
    local project = server:project(CHAIN)
    local line = "%s & a=$!; %s & b=$!; %s --no-cache && wait $a && wait $b"
    assert.equal(0, project:sh(line:format(BUILD, BUILD, BUILD)).status)
    assert.equal(2, server:paid())
  end)

  it("is not repeated for a new gmm, stock prompt or default model, nor without cache or keys", function()
    local code = [[%s; gmm.gen.configure({ image = { model = %q } })
      local tinted = gmm.image.load("art/hero.png"):tint(%q)
      gmm.output("p", gmm.gen.pictures("p", { prompt = "[E.png]", references = { tinted } }))]]
    local project = server:project(code:format("", "ep-1", "#ddd"))
    project:run(0, "build", "--spend", "1")
    project:sh("rm -rf .gmm assets")
    project.env.ARK_API_KEY = ""
    project:script(code:format('library("ops.gen.prompts").STOCK.image = "New words."', "ep-2", "#ddd"))
    project:run(0, "build", "--spend", "1")

    -- A computed input that changes is the user's doing, unless gmm has changed too.
    project:script(code:format("", "ep-1", "#eee"))
    project:run(3, "build")
    project:script(code:format('library("native.text").program = "newer"', "ep-1", "#eee"))
    assert.matches("perhaps only with gmm", project:run(0, "build", "--spend", "1").warnings[1])
    assert.equal(1, #server:requests())
  end)

  it("keeps old takes, and finds one again when its prompt returns", function()
    local project = server:project(IMAGE:format(""))
    project:run(0, "build", "--spend", "1")
    project:run(0, "approve", "a", "--prompt", "[N.png]")
    project:run(0, "build", "--spend", "1")
    assert.equal(project:image("generated/a/2.png").bytes, project:image("assets/p/a.png").bytes)
    project:run(0, "approve", "a", "--redo")
    project:run(3, "build")
    project:run(0, "approve", "a", "--reset")
    project:run(0, "build")
    assert.equal(project:image("generated/a/1.png").bytes, project:image("assets/p/a.png").bytes)
    project:run(0, "approve", "a")
    project:write("generated/a/1.png", project:read("generated/a/2.png"))
    assert.equal("ready", project.artefacts().a.state)
    project:write("generated/a/1.png", "damaged")
    assert.matches("generated/a/1.png", select(2, project:run(1, "build", "--spend", "1")))
    assert.equal(2, server:paid())
    project:script('gmm.output("b.txt", "")')
    project:run(0, "build")
    assert.is_table(project:json("pipelines/p.edits.json").generated.a)
    assert.matches("its edits are kept", project:run(0, "build").warnings[1])
  end)

  for name, case in pairs({
    ["a cut connection"] = { { drop = true }, "may have been paid for" },
    ["a cut reply"] = { { cut = true }, "may have been paid for" },
    ["a time-out"] = { { hold = "never" }, "Timeout.*may have been paid for", "timeout = 2" },
    ["HTTP 502"] = { { status = 502, reply = "<html>" }, "HTTP 502.*may have been paid for" },
    ["a page for a reply"] = { { status = 200, reply = "<html>" }, "kept as generated/a/1.reply" },
    ["no image"] = { { status = 200, reply = { data = { { b64_json = "AAAA" } } } }, "holds no image" },
    ["a file URL"] = { { status = 200, reply = { data = { { url = "file:///nothing" } } } }, "HTTPS; it is kept as" },
    ["moderation inside HTTP 200"] = {
      {
        status = 200,
        reply = { data = { { error = { code = "InputTextSensitiveContentDetected", message = "\27[2J" } } } },
      },
      "Detected:  %[2J; moderation refused it",
    },
  }) do
    it("is not repeated unasked after " .. name, function()
      local project = server:project(IMAGE:format(case[3] or ""), Project.SANITIZED)
      case[1].on, case[1].times = "^POST", 1
      server:fault(case[1])
      for _ = 1, 2 do
        assert.matches(case[2], select(2, project:run(1, "build", "--spend", "9")))
      end
      assert.equal(1, server:paid())
      project:script(IMAGE:format(""))
      project:run(0, "approve", "a", "--redo")
      project:run(0, "build", "--spend", "9")
      assert.is_string(project:read("generated/a/2.png"))
    end)
  end

  it("backs off from 429 and passing errors, and polls again for an expired or cut download", function()
    local project = server:project(VIDEO:format('model = "I2V-01"'))
    server:fault(
      { on = "^POST", status = 429, times = 1 },
      { on = "^POST", status = 200, reply = { base_resp = { status_code = 1002, status_msg = "slow" } }, times = 1 },
      { on = "query", status = 200, reply = { base_resp = { status_code = 1013, status_msg = "oops" } }, times = 4 },
      { on = "query", drop = true, times = 1 },
      { on = "^GET /download", status = 403, times = 1 },
      { on = "^GET /download", cut = true, times = 1 },
      { on = "^GET /download", status = 200, reply = "<html>", times = 1 }
    )
    project:run(0, "build", "--spend", "1")
    assert.same({ 3, 4 }, { server:paid(), #server:requests("retrieve") })
    assert.equal(server.store:read("media/walk.mp4"), project:read("generated/a/1.mp4"))
  end)

  it("backs off from a 429 whose Retry-After is a date gone by", function()
    local project = server:project(IMAGE:format(""))
    server:fault({
      on = "^POST",
      status = 429,
      times = 1,
      headers = { ["retry-after"] = "Wed, 21 Oct 2015 07:28:00 GMT" },
    })
    project:run(0, "build", "--spend", "1")
    assert.equal(2, server:paid())
  end)

  it("finds the picture in replies as gateways word them", function()
    local encoded = server.store:sh("base64 -w0 media/cutout.png").stdout
    for _, picture in ipairs({
      { url = "", b64_json = encoded },
      { url = server.url .. "/gone", b64_json = encoded },
      { url = "data:image/png;base64," .. encoded, b64_json = "" },
    }) do
      local project = server:project(IMAGE:format('provider = "openai"'))
      server:fault({ on = "^POST", status = 200, reply = { data = { picture } } })
      project:run(0, "build", "--spend", "1")
      assert.equal(project:read("art/hero.png"), project:read("generated/a/1.png"))
      assert.equal(1, #server:requests())
    end
  end)

  it("keeps a task whose polls or downloads keep failing", function()
    local project = server:project(VIDEO:format("timeout = 1"))
    server:fault({ on = "query", status = 200, reply = { task = { status = "queued" } } })
    assert.matches("not done after 1 s", select(2, project:run(1, "build", "--spend", "9")))
    server:fault({ on = "^GET /download", status = 200, headers = { ["content-length"] = 300 << 20 } })
    project:sh([[sed -i 's/"timeout": 1,/"timeout": 99,/' generated/a/1.json]])
    assert.matches("over the limit of 256 MB", select(2, project:run(1, "build", "--spend", "9")))
    server:fault({ on = "query", status = 200, reply = { task = { status = "succeeded", content = { url = "/a" } } } })
    assert.matches("not HTTP or HTTPS", select(2, project:run(1, "build", "--spend", "9")))
    server:fault()
    project:run(0, "build", "--spend", "0")
    assert.equal(1, server:paid())
  end)

  it("ends a task that the provider has ended", function()
    for options, reply in pairs({
      [""] = { task = { status = "failed", error = { code = "1026", message = "sensitive" } } },
      ['model = "I2V-01"'] = { base_resp = { status_code = 1027, status_msg = "sensitive" } },
    }) do
      local project = server:project(VIDEO:format(options))
      server:fault({ on = "query", status = 200, reply = reply })
      assert.matches("sensitive; moderation refused it", select(2, project:run(1, "build", "--spend", "9")))
      project:run(1, "build", "--spend", "9")
      assert.equal(2, #server:requests())
    end
  end)

  it("fetches an image that comes as a URL, through a redirect, and says when that has expired", function()
    local project = server:project(IMAGE:format(""))
    local moved = { on = "^GET /download/\\d+\\?", status = 302, headers = { location = "?moved" }, times = 1 }
    server:fault({ on = "^POST", by_url = true }, moved)
    project:run(0, "build", "--spend", "1")
    assert.same({ false, false }, { server:requests("GET")[1].keyed, server:requests("GET")[2].keyed })
    assert.not_matches("signature", project:read("generated/a/1.json"))
    project:run(0, "approve", "a", "--redo")
    server:fault({ on = "^POST", by_url = true }, { on = "^GET", status = 403 })
    assert.matches("URL has expired", select(2, project:run(1, "build", "--spend", "1")))
  end)

  it("tries again, in a later run, a call that was turned away", function()
    local project = server:project(VIDEO:format('model = "I2V-01"'))
    local key = project.env.MINIMAX_API_KEY
    project.env.MINIMAX_API_KEY, project.expects_refusals = "sk-test-wrong", true
    assert.matches("Bearer %*+; check MINIMAX_API_KEY", select(2, project:run(1, "build", "--spend", "9")))
    assert.equal(1, server:paid())
    project.env.MINIMAX_API_KEY = key .. "\r"
    project:run(0, "build", "--spend", "1")
    assert.is_string(project:read("generated/a/1.mp4"))
  end)

  -- With --spend 1, the second piece is bought only if the first one's failure has left the cap whole.
  local SECOND = 'gmm.output("b.png", gmm.gen.image("b", { prompt = "x", model = "ep-b" }))'
  local TWO, CLIP = IMAGE:format("") .. SECOND, VIDEO:format('model = "I2V-01"') .. SECOND

  it("counts only calls that may have been billed", function()
    local moderated = { error = { code = "OutputImageSensitiveContentDetected", message = "no" } }
    for _, case in ipairs({
      { { status = 401 }, "refused", true },
      { { status = 402 }, "refused", true },
      { { status = 404 }, "refused", true },
      { { status = 429, times = 5 }, "refused", true },
      { { status = 200, reply = { base_resp = { status_code = 1004, status_msg = "key" } } }, "refused", true, CLIP },
      { { status = 400, reply = moderated }, "failed", false },
      { { status = 303 }, "lost", false },
      { { status = 499 }, "lost", false },
      { { status = 500 }, "lost", false },
    }) do
      local project = server:project(case[4] or TWO)
      project.expects_refusals, case[1].on, case[1].times = true, "^POST", case[1].times or 1
      server:fault(case[1])
      project:run(1, "build", "--spend", "1")
      local bought = project:read("generated/b/1.png") ~= nil
      assert.same({ case[2], case[3] }, { project:json("generated/a/1.json").state, bought }, case[1].status)
    end
  end)

  it("asks once with a key that is missing, however many pieces want it", function()
    local project = server:project('gmm.output("p", gmm.gen.pictures("p", { prompt = "x", count = 8 }))' .. TWO)
    project.env.ARK_API_KEY, project.expects_refusals = "", true
    assert.matches("not sent, since p/1 was refused: HTTP 401", select(2, project:run(1, "build", "--spend", "1")))
    assert.equal(2, server:paid()) -- one for each model
  end)

  it("keeps to the cap when a script calls a paid reply a refusal", function()
    for _, cause in ipairs({ "key", "rate" }) do
      local patch = 'library("ops.gen.providers.seedream").answer = function() return { error = "", cause = %q } end '
      server:project(patch:format(cause) .. TWO):run(1, "build", "--spend", "1")
      assert.equal(1, server:paid())
    end
  end)

  it("gives a refused request up in a watch", function()
    local project = server:project(IMAGE:format(""))
    server:fault({ on = "^POST", status = 401 })
    local line = '"$gmm" build pipelines/p.lua --watch --spend 1 2>said & for n in 1 2 3 4 5; do export n; %s; %s; done'
    local built = Providers.await("[ $(grep -c watching said) -ge $n ]")
    project:sh(line:format(built, "echo >>pipelines/p.lua") .. "; kill $!")
    assert.equal(3, server:paid())
  end)

  it("buys one take of a piece whose result changes its own request", function()
    local project = server:project(IMAGE:format('references = gmm.glob("{art,generated}/**.png")'))
    assert.matches("its request changed while", select(2, project:run(1, "build", "--spend", "9")))
    assert.equal(1, server:paid())
  end)

  it("writes no take over a picture that has lost its record", function()
    local project = server:project(IMAGE:format(""))
    project:write("generated/a/1.png", "paid for")
    project:run(0, "build", "--spend", "1")
    assert.same({ "paid for", "done" }, { project:read("generated/a/1.png"), project:json("generated/a/2.json").state })
  end)

  it("keeps takes from a model that has shut down, under whichever model follows it", function()
    local code = 'gmm.output("a.png", gmm.gen.image("a", { provider = "openai", prompt = "A coin", %s }))'
    -- What gmm 0.1.0 wrote for this call with its default model, and with that model named.
    local record = [[{ "asked": "%s", "ending": "png", "kind": "image", "model": "gpt-image-1.5", "provider": "openai",
      "path": "/images/generations", "request": { "inputs": {}, "prompt": "A coin" }, "state": "done", "version": 1 }]]
    for _, asked in ipairs({ "a4499311ab371d1dc450689ec7afae20", "aabf55405edf4f7410c8b65c623f22c6" }) do
      local project = server:project("")
      project:write("generated/a/1.json", record:format(asked))
      project:write("generated/a/1.png", project:read("art/hero.png"))
      for _, model in ipairs({ 'model = "gpt-image-1.5"', 'model = "gpt-image-2.6-flare"', "" }) do
        project:script(code:format(model))
        project:run(0, "build", "--spend", "1")
      end
      assert.equal(0, #server:requests())
      project:run(0, "approve", "a", "--redo")
      project:run(0, "build", "--spend", "1")
      assert.equal("gpt-image-2.6-sunburst", project:json("generated/a/2.json").model)
      project:script(code:gsub("A coin", "A gem"):format('model = "gpt-image-1.5"'))
      assert.matches("shutdown date is 2026%-12%-01", select(2, project:run(3, "build")))
    end
  end)

  it("names Seedream's default as its host abroad does", function()
    local project = server:project(IMAGE:format('base_url = "https://ark.ap-southeast.bytepluses.com/api/v3"'))
    assert.equal("dola-seedream-5-0-flash-260915", project.artefacts().a.model)
  end)

  it("tries again a call that never left", function()
    local project = server:project(IMAGE:format(""))
    local url = project.env.GMM_SEEDREAM_URL
    project.env.GMM_SEEDREAM_URL = url:gsub("^http", "https") -- the server speaks no TLS
    assert.matches("seedream was not reached", select(2, project:run(1, "build", "--spend", "9")))
    project.env.GMM_SEEDREAM_URL = url
    project:run(0, "build", "--spend", "1")
    assert.equal(1, server:paid())
  end)

  it("speaks TLS, and only to a server whose certificate is trusted and bears its name", function()
    local project = server:project(IMAGE:format(""))
    local function call_at(url, status)
      project.env.GMM_SEEDREAM_URL = url .. "/seedream/api/v3"
      return select(2, project:run(status, "build", "--spend", "1"))
    end
    assert.matches("was not reached: .*certificate", call_at(server.secure_url, 1))
    project.env.SSL_CERT_FILE, project.env.no_proxy = server.folder .. "/certificate.pem", "127.0.0.1,localhost"
    assert.matches("was not reached: .*certificate", call_at((server.secure_url:gsub("127.0.0.1", "localhost")), 1))
    assert.equal(0, #server:requests())
    call_at(server.secure_url, 0)
    assert.same({ 1, "2.0" }, { server:paid(), server:requests()[1].version })
  end)

  it("keeps to one cap through a watch", function()
    local project = server:project(IMAGE:format(""))
    local built = Providers.await("[ -s assets/p/a.png ]")
    local waits = Providers.await("grep -q 'would call' said")
    local line = '"$gmm" build pipelines/p.lua --watch --spend 1 2>said & %s && sed -i s/E.p/N.p/ pipelines/p.lua && %s'
    assert.equal(0, project:sh(line:format(built, waits) .. "; status=$?; kill $!; exit $status").status)
    assert.equal(1, server:paid())
  end)

  it("follows no redirect with a key, and sends nothing to a host that only the project names", function()
    local project = server:project(IMAGE:format(""))
    server:fault({ on = "^POST", status = 307, headers = { location = server.url .. "/local/draw" } })
    assert.matches("HTTP 307", select(2, project:run(1, "build", "--spend", "9")))
    assert.equal(1, #server:requests())

    project = server:project(IMAGE:format(('base_url = "%s/seedream/api/v3"'):format(server.url)))
    project.env.GMM_SEEDREAM_URL = ""
    assert.matches("if you trust it, set GMM_SEEDREAM_URL", select(2, project:run(1, "build", "--spend", "9")))
    assert.equal(0, #server:requests())

    -- Nor to one that a journal names, or that a provider's code makes up.
    project = server:project(VIDEO:format(""))
    kill_at(project, "query", "TERM")
    project.env.GMM_MINIMAX_URL = ""
    local before = #server:requests()
    assert.matches("if you trust it", select(2, project:run(1, "build", "--spend", "0")))
    assert.equal(before, #server:requests())
    local patch = 'library("ops.gen.providers.seedream").answer = function() return { url = "%s/download/0" } end '
    project = server:project(patch:format(server.url) .. IMAGE:format(""))
    assert.matches("does not name the URL", select(2, project:run(1, "build", "--spend", "1")))
    assert.equal(0, #server:requests("GET"))
  end)

  it("writes takes only inside the project", function()
    local project = server:project(IMAGE:format(""))
    project:sh("mkdir ../elsewhere && ln -s ../elsewhere generated")
    local _, said = project:run(1, "build", "--spend", "1", "--allow-read", "../elsewhere")
    assert.matches("generated leads outside the project", said)
    assert.equal(0, #server:requests())
  end)

  it("is only for what --only needs", function()
    local project = server:project(IMAGE:format("") .. 'gmm.output("b", gmm.gen.pictures("b", { prompt = "x" }))')
    project:run(0, "build", "--only", "b/*", "--spend", "9")
    assert.equal(1, server:paid())
    project:run(3, "verify", "--update")
    assert.is_nil(project:read("pipelines/p.pins.json"))
    project:run(0, "verify", "--update", "--spend", "1")
  end)

  it("is left out of gmm doctor, unless allowed", function()
    local project = server:project("")
    local function findings(status, ...)
      local result, found = project:gmm("doctor", "--json", ...), {}
      assert.equal(status, result.status, result.stdout)
      for _, finding in ipairs(require("dkjson").decode(result.stdout).findings) do
        found[finding.name] = finding.state
      end
      found.pixels, found.watching, found.certificates = nil, nil, nil -- portable_spec.lua has these
      found.svg, found.basisu = nil, nil -- the machine may lack these programs
      return found
    end
    project.expects_refusals = true
    assert.same(
      { gl = "ok", ffmpeg = "ok", seedream = "untested", openai = "ok", minimax = "ok", compshare = "ok" },
      findings(0)
    )
    assert.equal(0, server:paid())
    project.env.MINIMAX_API_KEY, project.env.FFMPEG_PATH = "sk-test-wrong", "/nowhere/ffmpeg"
    server:fault({ on = "models", drop = true })
    assert.same(
      { gl = "ok", ffmpeg = "absent", seedream = "ok", openai = "failed", minimax = "failed", compshare = "ok" },
      findings(1, "--spend", "1")
    )
    assert.equal(1, server:paid())
  end)

  it("has gmm doctor tell when a model shuts down", function()
    local project = server:project(IMAGE:format('provider = "openai", model = "gpt-image-1"'))
    project.expects_refusals = true
    local listed = { data = { { id = "gpt-image-2.6-sunburst", shutdown_date = "2999-01-31" } } }
    server:fault({ on = "models", status = 200, reply = listed })
    local result = project:gmm("doctor")
    assert.equal(0, result.status)
    assert.matches("gpt-image-2.6-sunburst shuts down on 2999-01-31", result.stdout, 1, true)
    result = project:gmm("doctor", "pipelines/p.lua")
    assert.equal(1, result.status)
    assert.matches("gpt-image-1 was shut down on 2026-10-23", result.stdout, 1, true)
  end)
end)
