-- The studio under the sanitizers, and its spending. tests/browser/studio*.test.mjs do the rest.
local Project = require("support.project")
local Providers = require("support.providers")
local json = require("dkjson")

local CLIENT = [[
import fs from "node:fs";
import { call, until } from "%s/tests/browser/support/studio.mjs";
const url = fs.readFileSync("../url", "utf8").trim();
const built = (count) => until(url, ({ build }) => build.count > count && !/queued|running/.test(build.status));
console.log(JSON.stringify(await (async () => { %s })()));
]]

-- Returns what the script returns.
local function in_studio(project, options, script)
  project:write("../client.mjs", CLIENT:format(Project.checkout, script))
  local line = '"$gmm" studio pipelines/p.lua %s >../url & %s; node ../client.mjs; status=$?; kill $! && exit $status'
  local result = project:sh(line:format(options, Providers.await("[ -s ../url ]")))
  assert(result.status == 0, result.stderr)
  return json.decode(result.stdout)
end

describe("gmm studio", function()
  it("draws with and without tweaks over many runs", function()
    local project = Project.new({
      ["pipelines/p.lua"] = 'local gmm = require("gmm"); gmm.output("a.png", gmm.image.new(gmm.param("side", 1), 1))',
    })
    local widths = in_studio(
      project,
      "",
      [[
      const widths = [], look = (untweaked) => call(url, "gallery/look", { kind: "output", name: "a.png", untweaked });
      for (let value = 2, from; value <= 4; from = { value: value++ }) {
        await call(url, "edit", { changes: [{ path: ["tweaks", "side"], from, to: { value } }] });
        widths.push((await look(true)).frames[0].width, (await look()).frames[0].width);
      }
      await built(0);
      return widths;
    ]]
    )
    assert.same({ 1, 2, 1, 3, 1, 4 }, widths)
  end)

  it("spends only within --spend and when asked, and shows what waits", function()
    local server = Providers.start()
    finally(function()
      server:stop()
    end)
    local project = server:project([[
      for _, name in ipairs({ "a", "b", "c" }) do
        gmm.output(name .. ".png", gmm.gen.image(name, { prompt = "[E.png] " .. name }):flip())
      end
    ]])
    local script = [[
      const { build } = await built(0), looks = [];
      await call(url, "edit", { changes: [{ path: ["notes", `n${Date.now()}`], to: 1 }] });
      const { status } = (await built(build.count)).build;
      const unasked = (await call(url, "state")).wallet.spent;
      const { artefacts } = await call(url, "review/list");
      const changed = [{ id: "a", quote: "something else" }];
      for (const pieces of [artefacts, changed, artefacts.slice(1, 2), artefacts.slice(2)]) {
        await call(url, "review/pay", { pieces: Object.fromEntries(pieces.map(({ id, quote }) => [id, quote])) });
        await until(url, ({ wallet }) => !wallet.paying.length);
      }
      const { spent } = (await call(url, "state")).wallet;
      if (spent) await until(url, ({ build }) => build.waiting?.calls.length == 2);
      await call(url, "edit", { changes: [{ path: ["notes", `m${Date.now()}`], to: 1 }] });
      for (const name of ["a.png", "b.png", "c.png"])
        looks.push(await call(url, "gallery/look", { kind: "output", name }));
      const { groups } = await call(url, "gallery/list", { effort: 99 });
      const { names } = groups.find(({ title }) => title == "Waiting");
      return [status, unasked, spent, looks.filter((look) => look.waiting).length, names.length];
    ]]
    assert.same({ "waiting", 0, 0, 3, 3 }, in_studio(project, "", script))
    assert.equal(0, #server:requests())
    os.remove(project:path("../url"))
    assert.same({ "waiting", 0, 1, 2, 2 }, in_studio(project, "--spend 1", script))
    assert.equal(1, server:paid())
    server:audit()
  end)
end)
