// `gmm mcp`, driven by the protocol's official client, and by hand for what that client never sends.
import { Client as StatelessClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as StatelessTransport } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { KEY_PREFIX, holders, startProviders } from "./support/providers.mjs";
import { GMM } from "./support/studio.mjs";

const lua = (code) => `local gmm = require("gmm")\n${code}\n`;
const HERO = lua(`print("not for standard output")
gmm.output("hero", gmm.gen.directions("hero", { source = "art/hero.png", mirror = true, sheet = { cell = 48 } }))`);
const COIN = lua(`gmm.output("coin.png", gmm.gen.image("coin", { prompt = "A coin" }))`);
const sizeOf = (png) => [png.readUInt32BE(16), png.readUInt32BE(20)];

let providers;
before(async () => (providers = await startProviders()));
after(() => providers.stop());

// Afterwards, no key may be in anything that the server said or wrote.
async function connect(t, files, ...args) {
  const project = providers.project(files);
  const transport = new StdioClientTransport({
    command: GMM,
    args: ["mcp", ...args],
    ...project.options,
    stderr: "pipe",
  });
  const client = new Client({ name: "test", version: "1" });
  const [said, errors] = [[], []];
  transport.stderr.on("data", (text) => said.push(text));
  client.onerror = (error) => errors.push(error.message);
  await client.connect(transport);
  t.after(async () => {
    await client.close();
    assert.deepEqual(errors, []);
    assert.ok(!said.join("").includes(KEY_PREFIX));
    assert.equal(holders(project.home, KEY_PREFIX), "");
    assert.deepEqual(
      providers.requests().filter(({ refused }) => refused),
      [],
    );
    await project.remove();
  });
  async function raw(name, given = {}, options = {}) {
    const result = await client.callTool({ name, arguments: given }, undefined, { timeout: 600000, ...options });
    said.push(JSON.stringify(result));
    return result;
  }
  async function call(name, given) {
    const { isError, content } = await raw(name, given);
    assert.ok(!isError, content[0].text);
    const pictures = {};
    content.forEach(
      ({ type, data }, i) => type === "image" && (pictures[content[i - 1].text] = Buffer.from(data, "base64")),
    );
    return { ...JSON.parse(content[0].text), pictures };
  }
  async function refuses(name, given, pattern) {
    const { isError, content } = await raw(name, given);
    assert.ok(isError, content[0].text);
    assert.match(content[0].text, pattern);
  }
  async function finish(name, given) {
    await call(name, given);
    return call("wait", { seconds: 500 });
  }
  return { project, client, said, raw, call, refuses, finish };
}

test("an agent takes a manual-review flow from an empty project to its sheet", async (t) => {
  const { project, client, call, refuses, finish } = await connect(t, {}, "--spend", "6");
  assert.match(client.getInstructions(), /Ask before you spend.*capped this server at 6/s);
  assert.equal((await client.listTools()).tools.length, 10);
  assert.match((await call("intake")).missing[0], /a pipeline/);
  await call("import_file", { path: "pipelines/hero.lua", text: HERO });
  assert.match((await call("intake")).missing[0], /art\/hero\.png/);
  await call("import_file", { path: "art/hero.png", base64: providers.media("cutout.png").toString("base64") });
  const intake = await call("intake");
  assert.deepEqual([intake.missing, intake.review_mode], [[], "auto"]);
  assert.match(intake.ask_the_user.join(), /manual.*1 paid calls now, and up to 5 more/);

  await call("edit", { mode: "manual" });
  const free = await finish("build");
  assert.deepEqual([free.state, free.calls_wanted.now[0].id, providers.requests().length], ["waiting", "hero/turn", 0]);
  assert.deepEqual((await finish("build", { spend: 6 })).paid_calls, { cap: 6, spent: 1, left: 5, network: true });
  await refuses("approve", { ids: ["hero/turn"] }, /review it first/);
  assert.deepEqual(sizeOf((await call("review")).pictures["hero/turn"]), [8 * 96, 96]);
  await call("approve", { ids: ["hero/turn"] });

  assert.deepEqual(
    Object.keys((await call("review")).pictures).sort(),
    ["E", "N", "NE", "S", "SE"].map((it) => `hero/${it}`),
  );
  assert.equal((await call("edit", { id: "hero/E", pick: 17 })).piece.pick.frame, 17);
  await refuses("approve", { ids: ["hero/*"] }, /has not shown hero\/E as it is now/);
  await call("review", { ids: ["hero/E"] });
  await call("edit", { id: "hero/walk/E", prompt: "It strolls [side.mp4]" });
  assert.equal((await call("approve", { ids: ["hero/*"] })).calls_wanted.now.length, 5);
  assert.equal(providers.paid(), 1);

  await refuses("build", { spend: 6 }, /5 of the user's cap of 6/);
  await finish("build", { spend: 5 });
  assert.ok(providers.requests().some(({ prompt }) => prompt?.includes("It strolls")));
  assert.equal(Object.keys((await call("review")).pictures).length, 5);
  await call("approve", { ids: ["hero/walk/*"] });
  const done = await finish("build");
  assert.equal(done.state, "done");
  assert.ok(done.outputs.includes("assets/hero/hero.png"));
  const { pictures } = await call("look", { path: "assets/hero/hero.png" });
  project.write("seen.png", pictures["assets/hero/hero.png"]);
  project.gmm("build", "pipelines/hero.lua", "-o", "by-hand", "--no-cache");
  assert.deepEqual(sizeOf(pictures["assets/hero/hero.png"]), [8 * 48, 8 * 48]);
  assert.deepEqual(project.pixels("seen.png"), project.pixels("by-hand/hero.png"));

  await call("approve", { ids: ["hero/walk/S"], action: "redo" });
  await refuses("build", { spend: 1 }, /0 of the user's cap/);
  assert.equal((await finish("build", { spend: 0 })).state, "waiting");
  assert.equal(providers.paid(), 6);
});

test("it answers while a build waits for a provider, and a failed call counts against the cap but a refused one does not", async (t) => {
  const { client, raw, call, refuses } = await connect(t, { "pipelines/coin.lua": COIN }, "--spend", "2");
  providers.fault({ on: "^POST", status: 401, times: 1 }, { on: "^POST", hold: "go", status: 500 });
  await call("build", { spend: 2 });
  assert.equal((await call("wait", { seconds: 500 })).paid_calls.left, 2);
  await call("build", { spend: 1 });
  while (providers.paid() < 2) await sleep(10);
  assert.deepEqual(await client.ping(), {});
  assert.equal((await call("wait", { seconds: 1 })).state, "running");
  assert.equal((await call("review")).pieces[0].state, "running");
  await refuses("build", {}, /still runs/);
  const stop = new AbortController();
  const waiting = raw("wait", { seconds: 500 }, { signal: stop.signal });
  await call("status");
  stop.abort();
  await assert.rejects(waiting);
  await client.ping();
  providers.release("go");
  const { state, pieces, paid_calls } = await call("wait", { seconds: 500 });
  assert.deepEqual([state, pieces[0].state, paid_calls.left], ["failed", "failed", 1]);
});

test("without --spend it opens no connection; it and `gmm review` hand out the studio's links", async (t) => {
  const { project, call, refuses, finish } = await connect(t, { "pipelines/coin.lua": COIN });
  await refuses("build", { spend: 0 }, /may not spend/);
  assert.match((await call("intake")).missing.join(), /--spend/);
  assert.equal((await call("review")).studio, undefined);
  const { url } = await project.studio("pipelines/coin.lua");
  assert.equal((await finish("build")).studio, `${url}#review`);
  assert.equal((await call("review", { ids: ["coin"] })).pieces[0].studio, `${url}#review?id=coin`);
  assert.ok(project.gmm("review", "pipelines/coin.lua").includes(`${url}#review\n`));
  assert.equal(holders(project.path("."), url.split("/").at(-2)), "");
  assert.equal(providers.requests().length, 0);
});

test("it edits, bakes, and refuses an edit that breaks the pipeline", async (t) => {
  const square = lua(`gmm.output("a.png", gmm.image.new(gmm.param("side", 4), 4, "#f00"))`);
  const files = { "pipelines/a.lua": square };
  files["models/keg.lua"] =
    `return require("gmm.iso").model({ build = function(m) m:box({ size = { 1, 1, 1 } }) end })`;
  const { project, call, refuses, finish } = await connect(t, files);
  assert.deepEqual((await call("intake")).params, { side: 4 });
  await call("edit", { param: "side", value: 9 });
  await refuses("edit", { param: "side", value: "wide" }, /not saved.*must be a number/);
  await refuses("edit", { param: "sied", value: 2 }, /"side"/);
  await refuses("edit", { prompt: "x" }, /needs an id/);
  await refuses("edit", { path: ["generated", "a", "approved"], value: "x" }, /approve tool/);
  await call("edit", { path: ["rigs", "fox", "hints", "tail"], value: [1, 2, 3, 4] });
  const { tweaks, rigs } = JSON.parse(project.read("pipelines/a.edits.json"));
  assert.deepEqual([tweaks, rigs.fox.hints.tail], [{ side: { value: 9, was: 4 } }, [1, 2, 3, 4]]);
  await finish("build");
  assert.equal(project.pixels("assets/a/a.png").length, 9 * 4 * 4);

  await refuses("import_file", { path: "pipelines/a.lua", text: "" }, /already there/);
  await refuses("import_file", { path: "art/a.png", base64: "?" }, /not base64/);
  await refuses("wait", { second: 1 }, /"seconds"/);
  await refuses("bake", { model: "models/keg.lua", turns: 0 }, /turns/);
  await refuses("bake", { model: "models/keg.lua", turns: false }, /turns/);
  await refuses("bake", { model: "models/keg.lua", palette: ["#fff"] }, /palette/);
  const baked = await finish("bake", { model: "models/keg.lua", turns: 2, outline: true, options: ["--tile", "16"] });
  assert.ok(baked.pictures["assets/bakes/keg/preview.png"], baked.error);
  project.gmm("bake", "models/keg.lua", "-o", "by-hand", "--turns", "2", "--outline", "--tile", "16");
  assert.deepEqual(project.pixels("assets/bakes/keg/sprites.png"), project.pixels("by-hand/sprites.png"));
});

test("it stays inside the project", async (t) => {
  const SECRET = "for-the-user-alone";
  const { project, said, call, refuses, finish } = await connect(t, { ".env": SECRET, "pipelines/coin.lua": COIN });
  const outside = path.join(project.home, "outside");
  const kept = { "secret.txt": SECRET, "secret.lua": `error("${SECRET}")`, "S.png": providers.media("S.png") };
  kept["walk.mp4"] = providers.media("walk.mp4");
  kept["mesh.bin"] = Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer);
  fs.mkdirSync(outside);
  for (const [name, content] of Object.entries(kept)) fs.writeFileSync(path.join(outside, name), content);
  fs.symlinkSync(outside, project.path("linked"));

  for (const folder of ["../outside", outside, "linked"]) {
    await refuses("import_file", { path: `${folder}/new.png`, text: "x" }, /outside the project/);
    await refuses("look", { path: `${folder}/S.png` }, /outside the project/);
    await refuses("build", { pipeline: `${folder}/secret.lua` }, /outside the project/);
    await refuses("bake", { model: `${folder}/secret.lua` }, /outside the project/);
    await refuses("bake", { model: "pipelines/coin.lua", palette: `${folder}/S.png` }, /outside the project/);
    await refuses("edit", { id: "coin", use: `${folder}/S.png` }, /outside the project/);
  }
  for (const name of [".git/a.lua", "run.sh", "generated/coin/1.json", "pipelines/coin.edits.json"])
    await refuses("import_file", { path: name, text: "x" }, /hidden|kinds of file|only gmm|decisions/);
  for (const options of [["-o", outside], ["--cache", outside], ["--allow-run"], ["--palette", "linked/S.png"]])
    await refuses("bake", { model: "pipelines/coin.lua", options }, /--out|unknown|outside/);

  const gltf = (uri) =>
    JSON.stringify({
      asset: { version: "2.0" },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [1, 1, 0] }],
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      buffers: [{ uri, byteLength: 36 }],
    });
  await call("import_file", { path: "art/far.gltf", text: gltf("../linked/mesh.bin") });
  const reads = lua(`local reached = {}
local function try(name, read) local ok, got = pcall(read); reached[#reached + 1] = ok and got and name or nil end
for _, at in ipairs({ "../outside", "${outside}", "linked", "${project.path("pipelines")}/../../outside" }) do
  try("read", function() return gmm.read(at .. "/secret.txt") end)
  try("image", function() return gmm.image.load(at .. "/S.png").width end)
  try("clip", function() return gmm.video.open(at .. "/walk.mp4").count end)
  try("glob", function() return gmm.glob(at .. "/*")[1] end)
end
try("glob through a link", function() return gmm.glob("*/secret.txt")[1] end)
try("hidden", function() return gmm.read(".env") end)
try("module", function() return select(2, pcall(require, "linked.secret")):find("alone") end)
try("buffer", function() return gmm.iso.import("art/far.gltf").import.size end)
try("stock", function() return require("gmm.stock.people.villager") end)
gmm.output("reached.json", { reached = reached })`);
  await call("import_file", { path: "pipelines/reads.lua", text: reads });
  const reached = () => JSON.parse(project.read("assets/reads/reached.json")).reached;
  project.gmm("build", "pipelines/reads.lua", "--allow-read", outside, "--allow-read", project.path(".env"));
  assert.equal(reached().length, 4 * 4 + 5);
  await finish("build", { pipeline: "pipelines/reads.lua" });
  assert.deepEqual(reached(), ["stock"]);

  await call("import_file", { path: "pipelines/writes.lua", text: lua(`gmm.output("sub/new.json", { 1 })`) });
  fs.mkdirSync(project.path("assets/writes"));
  fs.symlinkSync(outside, project.path("assets/writes/sub"));
  assert.match((await finish("build", { pipeline: "pipelines/writes.lua" })).error, /outside the project/);
  fs.symlinkSync(path.join(outside, "secret.txt"), project.path("pipelines/writes.edits.json"));
  await refuses("edit", { pipeline: "pipelines/writes.lua", mode: "auto" }, /outside the project/);
  assert.deepEqual(fs.readdirSync(outside).sort(), Object.keys(kept).sort());
  assert.ok(!said.join("").includes(SECRET));
  assert.match(spawnSync(GMM, ["mcp", outside]).stderr.toString(), /is in no project/);
});

test("a client of 2026-07-28 discovers it, and follows each build by its number", async (t) => {
  const project = providers.project({
    "pipelines/good.lua": lua(`gmm.output("a.json", { 1 })`),
    "pipelines/bad.lua": `error("broken")`,
  });
  const client = new StatelessClient(
    { name: "test", version: "1" },
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  const errors = [];
  client.onerror = (error) => errors.push(error.message);
  await client.connect(new StatelessTransport({ command: GMM, args: ["mcp"], ...project.options, stderr: "ignore" }));
  t.after(() => client.close().then(() => project.remove()));
  assert.deepEqual([client.getNegotiatedProtocolVersion(), client.getServerVersion().name], ["2026-07-28", "gmm"]);
  assert.match(client.getInstructions(), /without --spend/);
  assert.equal((await client.listTools()).tools.length, 10);
  const subscription = await client.listen({ toolsListChanged: true });
  assert.deepEqual([subscription.honoredFilter, await subscription.closed], [{}, "graceful"]);

  const say = async (name, given) => (await client.callTool({ name, arguments: given })).content[0].text;
  const call = async (name, given) => JSON.parse(await say(name, given));
  const good = await call("build", { pipeline: "pipelines/good.lua" });
  await call("wait", { job: good.job });
  const bad = await call("build", { pipeline: "pipelines/bad.lua" });
  assert.match((await call("wait", { job: bad.job })).error, /broken/);
  assert.deepEqual((await call("wait", { job: good.job })).outputs, ["assets/good/a.json"]);
  assert.equal((await call("status", {})).job, bad.job);
  assert.match(await say("status", { job: 99 }), /no job 99/);
  assert.deepEqual(errors, []);
});

test("it keeps to JSON-RPC, and negotiates the version", async (t) => {
  const project = providers.project({ "pipelines/a.lua": `print("noise") error("bad \\255 byte")` });
  t.after(() => project.remove());
  const child = spawn(GMM, ["mcp"], { ...project.options, stdio: ["pipe", "pipe", "ignore"] });
  const lines = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
  const next = async () => JSON.parse((await lines.next()).value);
  function ask(...messages) {
    child.stdin.write(messages.map((it) => `${typeof it === "string" ? it : JSON.stringify(it)}\r\n`).join(""));
    return next();
  }
  for (const [asked, given] of [["2024-11-05"], ["2025-03-26"], ["2025-06-18"], ["1999-01-01", "2025-11-25"]])
    assert.equal(
      (await ask(request(0, "initialize", { protocolVersion: asked }))).result.protocolVersion,
      given ?? asked,
    );
  assert.equal(
    (await ask(request(0, "initialize", { protocolVersion: "2026-07-28" }))).result.protocolVersion,
    "2025-11-25",
  );
  const stateless = (method, version = "2026-07-28") =>
    request(1, method, {
      _meta: { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {} },
    });
  const { supportedVersions } = (await ask(stateless("server/discover"))).result;
  const { code, data } = (await ask(stateless("tools/list", "2999-01-01"))).error;
  assert.deepEqual([code, data], [-32022, { supported: supportedVersions, requested: "2999-01-01" }]);
  const { resultType, ttlMs, cacheScope } = (await ask(stateless("tools/list"))).result;
  assert.deepEqual([resultType, ttlMs, cacheScope], ["complete", 3600000, "public"]);
  assert.deepEqual(Object.keys((await ask(request(1, "tools/list"))).result), ["tools"]);
  const ignored = [request(undefined, "notifications/initialized"), request(undefined, "notifications/cancelled"), ""];
  assert.deepEqual(await ask(...ignored, request("é", "ping")), { jsonrpc: "2.0", id: "é", result: {} });
  for (const [message, id, code] of [
    ["{", null, -32700],
    ["[]", null, -32600],
    ["null", null, -32600],
    [{ id: 1, method: "ping" }, 1, -32600],
    [request({}, "ping"), null, -32600],
    [request(2, "resources/list"), 2, -32601],
    [stateless("ping"), 1, -32601],
    [request(1, "server/discover"), 1, -32602],
    [request(1, "tools/list", { _meta: { "io.modelcontextprotocol/protocolVersion": "2026-07-28" } }), 1, -32602],
    [request(3, "tools/call", { name: "bild" }), 3, -32602],
    [request(4, "tools/call", [1]), 4, -32602],
    [request(5, "initialize", {}), 5, -32602],
    [request(5, "tools/call", { name: "import_file", arguments: { path: "a.txt", text: "cut\0short" } }), 5, -32602],
  ]) {
    const reply = await ask(message);
    assert.deepEqual([reply.id, reply.error.code], [id, code]);
  }
  const tool = (id, name) => request(id, "tools/call", { name });
  const cancel = request(undefined, "notifications/cancelled", { requestId: 7 });
  const batch = await ask([tool(6, "review"), tool(7, "build"), cancel, tool(8, "status"), request(9, "ping")]);
  assert.deepEqual(
    batch.map(({ id }) => id),
    [9, 6, 8],
  );
  assert.match(batch[1].result.content[0].text, /a\.lua:1: bad � byte/);
  assert.equal(JSON.parse(batch[2].result.content[0].text).state, "idle");

  const closed = once(child, "close");
  child.stdin.end(JSON.stringify(tool(10, "intake")));
  assert.equal((await next()).id, 10);
  assert.deepEqual([(await lines.next()).done, (await closed)[0]], [true, 0]);
});
