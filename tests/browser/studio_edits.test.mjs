// No edit breaks the project or is lost, whatever it says and whenever the studio stops.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { launch } from "./support/page.mjs";
import { call, openStudio, project, until } from "./support/studio.mjs";

const PIPELINE = `local gmm = require("gmm")
local side, color, step = gmm.param("side", 8), gmm.param("color", "#123456"), gmm.param("step", 4)
local count, other = gmm.param("count", 4), gmm.param("other", 4)
for _ = 1, 8 // step > 4 and math.maxinteger or 0 do end
gmm.output("a.png", function() return gmm.image.new(side - 2, 2, color) end)
gmm.output("b.png", gmm.image.new(4, 4):resize({ scale = 4096 / 4 ^ count * 4 }):resize({ width = 1 }))`;
const EDITS = "pipelines/main.edits.json";
const PLACE = "#gallery?kind=output&name=a.png";

let browser;
before(async () => (browser = await launch()));
after(() => browser?.close());

async function start(t, more = {}) {
  const files = project({ "pipelines/main.lua": PIPELINE, ...more }, { GMM_SCRIPT_SECONDS: "600" });
  const studio = await files.studio();
  const page = await openStudio(browser, studio.url + PLACE);
  t.after(async () => {
    await page.close();
    await files.remove();
  });
  const field = (name) => page.locator(`.field[data-name="${name}"]`);
  return {
    ...studio,
    files,
    page,
    field,
    tweaks: () => (fs.existsSync(files.path(EDITS)) && JSON.parse(files.read(EDITS)).tweaks) || {},
    undo: page.getByRole("button", { name: "Undo" }),
    async type(name, text) {
      await field(name).locator("[type=text]").fill(text);
      await page.keyboard.press("Enter");
    },
    shows: (name, text) =>
      page.waitForFunction(
        ([name, text]) => document.querySelector(`[data-name="${name}"] [type=text]`)?.value === text,
        [name, text],
      ),
  };
}

test("an edit that fails is not saved, and Undo still reaches the start", async (t) => {
  const { url, page, field, type, tweaks, shows, undo } = await start(t);
  await type("color", "red");
  await page.locator("#toast", { hasText: /Not saved.*"red"/ }).waitFor();
  await shows("color", "#123456");
  await type("side", "3.5");
  await shows("side", "8");
  assert.deepEqual([tweaks(), await undo.isDisabled()], [{}, true]);

  // A drag goes past what works, comes back, and goes past again.
  const box = await field("side").getByRole("slider").boundingBox();
  const dragTo = async (share, saved) => {
    const refused = saved || page.waitForResponse((it) => it.status() === 422);
    await page.mouse.move(box.x + share * box.width, box.y + 10);
    await (saved ? until(url, ({ edits }) => edits.tweaks.side?.value === saved) : refused);
  };
  await page.mouse.move(box.x + box.width / 2, box.y + 10);
  await page.mouse.down();
  await dragTo(-1);
  await dragTo(1.2, 16);
  await dragTo(-1);
  await page.mouse.up();
  await shows("side", "16");

  await type("step", "1");
  await page.locator("#status", { hasText: "Running" }).waitFor();
  await undo.click();
  await shows("step", "4");

  // Only the build sees this one fail.
  await type("count", "0");
  await page.locator("#toast", { hasText: "The change to count was taken back" }).waitFor();
  await until(url, ({ edits, build }) => !edits.tweaks.count && build.status === "done");
  await page.reload();
  await undo.click();
  await until(url, ({ edits }) => !edits.tweaks.side);
  assert.deepEqual([tweaks(), await undo.isDisabled(), page.errors], [{}, true, []]);
});

test("the history stays true when edits and Undo outrun the studio's answers", async (t) => {
  const { url, page } = await start(t);
  const stored = await page.evaluate(async () => {
    const [{ Edits }, { call }] = await Promise.all([import("./edits.js"), import("./api.js")]);
    const answered = async () => edits.adopt((await call("state")).edits);
    const edits = new Edits({ trial: () => ({ view: "gallery", name: "try", args }), answered, refused() {} });
    const [args, path, seen] = [{ kind: "output", name: "a.png" }, ["tweaks", "color"], []];
    const set = (value, more) => edits.change("color", [{ path, to: { value }, ...more }]);
    async function unwind() {
      await edits.settled();
      seen.push(edits.get(path)?.value ?? null);
      while (edits.done.length) edits.undo();
      await edits.settled();
      seen.push(edits.get(path)?.value ?? null);
    }
    // The step after a refused one is undone before the refusal comes.
    set("red");
    set("#111111");
    edits.undo();
    await unwind();
    // A change that began before an Undo asks for what the Undo has brought back.
    set("#111111");
    set("#222222");
    edits.undo();
    set("#111111", { from: { value: "#222222" } });
    await unwind();
    // The step after a conflict goes back to what is stored.
    set("#111111");
    set("#222222", { from: { value: "#333333" } });
    set("#111111");
    await unwind();
    return seen;
  });
  assert.deepEqual(stored, [null, null, "#111111", null, "#111111", null]);
  assert.deepEqual((await call(url, "state")).edits.tweaks, {});
});

test("stored edits that fail are named, on the command line too, and can be taken back", async (t) => {
  const stored = { color: { value: "red" }, other: { value: 5 }, count: { value: 0 }, side: { value: 6 } };
  const { files, page, tweaks } = await start(t, { [EDITS]: JSON.stringify({ version: 1, tweaks: stored }) });
  const build = () => files.gmm("build", "pipelines/main.lua", "-o", "../check");
  assert.throws(build, /main.edits.json: the build passes without the edits tweaks\/\w+, tweaks\/\w+, and/);
  await page.locator("p", { hasText: 'color = "red" makes the build fail' }).getByRole("button").click();
  await page.locator("p", { hasText: "count = 0 makes the build fail" }).getByRole("button").click();
  await page.showing();
  await page.locator("#status.done").waitFor();
  assert.deepEqual(Object.keys(tweaks()), ["other", "side"]);
  files.write("pipelines/main.lua", `${PIPELINE} oops()`);
  assert.throws(build, /gmm: pipelines\/main.lua:6/);
});

test("edits made after the studio stops go along to the next one", async (t) => {
  const { files, page, type, stop, undo, tweaks } = await start(t);
  await page.showing();
  await page.changes(() => type("side", "9"));
  await stop();
  await type("side", "10");
  await type("other", "5");
  await type("color", "#ffffff");
  await undo.click();
  await page.locator("#problems", { hasText: /Run "gmm studio pipelines\/main.lua" again.*holds 3 edits/ }).waitFor();
  const { url } = await files.studio();
  await page.getByLabel("The new link").fill(` ${url}`);
  await page.waitForURL(url + PLACE);
  await until(url, ({ edits }) => edits?.tweaks.other);
  await page.locator("#status.done").waitFor();
  assert.deepEqual(tweaks(), { side: { value: 10, was: 8 }, other: { value: 5, was: 4 } });
  for (let i = 0; i < 3; i++) await undo.click();
  await until(url, ({ edits }) => !Object.keys(edits.tweaks).length);
});

test("a pasted colour is tidied, the same value again is no step, and a double click removes one tweak", async (t) => {
  const { url, page, type, tweaks, undo } = await start(t);
  await type("side", "8.0");
  assert.ok(await undo.isDisabled());
  await type("other", "5");
  await type("color", " FF8000 ");
  await until(url, ({ edits }) => edits.tweaks.color?.value === "#FF8000");
  await page.locator("summary", { hasText: "Tweaks" }).click();
  await page
    .getByLabel(/^Remove/)
    .first()
    .dblclick();
  assert.equal(await page.getByLabel(/^Remove/).count(), 1);
  await type("side", "0");
  await page.locator("#toast").click();
  assert.deepEqual([await page.locator("#toast").isHidden(), Object.keys(tweaks()).length], [true, 1]);
});

test("the page is served while the first run goes on", async (t) => {
  const { url, page } = await start(t, { "pipelines/main.lua": "while true do end" });
  await page.locator("#status", { hasText: "Running the pipeline" }).waitFor();
  assert.equal((await call(url, "state")).run, 0);
});
