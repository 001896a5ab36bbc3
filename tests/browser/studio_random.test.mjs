// Whatever is pressed, the project builds to what the page shows, and Undo reaches the start.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch } from "./support/page.mjs";
import { startProviders } from "./support/providers.mjs";
import { randomUser } from "./support/random.mjs";
import { call, openStudio, project } from "./support/studio.mjs";

const [SEED, STEPS] = [Number(process.env.GMM_SEED ?? 1), Number(process.env.GMM_STEPS ?? 500)];
const [MAIN, EDITS] = ["pipelines/main.lua", "pipelines/main.edits.json"];

let browser;
before(async () => (browser = await launch()));
after(() => browser?.close());

async function open(t, files, view, options, ...args) {
  const { url } = await files.studio(MAIN, ...args);
  const page = await openStudio(browser, `${url}#${view}`);
  t.after(async () => {
    await page.close();
    await files.remove();
  });
  files.write("../damaged.png", Buffer.from("\x89PNG\r\n\x1a\nnot a picture", "latin1"));
  files.run("convert", "-size", "32x32", "xc:black", "-fill", "white", "-draw", "rectangle 0,0 11,31", "../half.png");
  const pictures = ["half.png", "half.png", "damaged.png"].map((name) => `${files.home}/${name}`);
  return { url, page, user: randomUser(page, SEED, { files: pictures, ...options }) };
}

async function assertUndoReachesStart(t, files, user) {
  const undone = await user.undoAll();
  t.diagnostic(`${undone} steps were undone`);
  assert.ok(undone > STEPS / 50, "too few steps were edits");
  const { tweaks = {}, ...others } = JSON.parse(files.read(EDITS));
  assert.deepEqual([tweaks, others], [{}, { version: 1 }]);
}

test("the gallery", async (t) => {
  const files = project({
    [MAIN]: `local gmm = require("gmm")
local props = gmm.iso.bake(gmm.iso.load("models/*.lua"), { tile = 16 })
local shot = gmm.image.load("shot.png")
gmm.output("jar.png", (props:get("jar")):layer("color"))
gmm.output("keyed.png", function() return gmm.key(shot) end)
gmm.output("bloom.png", gmm.fx.apply(shot, { "bloom", "grayscale" }))
gmm.output("plain.png", gmm.image.new(gmm.param("side", 4), 4, gmm.param("paint", "#204060")))
local yard = gmm.scene.new(props, { size = { 2, 2 } })
yard:place("jar", 1, 1)
gmm.output("yard.png", gmm.light.render(gmm.scene.join({ yard = yard }).yard, { time = 0.5, width = 48, height = 32 }))`,
    "models/jar.lua": `return require("gmm.iso").model({
  params = { height = 0.8 },
  build = function(m, p)
    m:lathe({ profile = { { 0.3, 0 }, { 0.4, p.height / 2 } }, material = "rock" })
    m:lathe({ profile = { { 0.4, p.height / 2 }, { 0.2, p.height } }, material = "rock_light" })
  end,
})`,
  });
  files.run("convert", "-size", "32x32", "xc:lime", "-fill", "#c03020", "-draw", "rectangle 8,8 23,23", "shot.png");
  const keys = ["ArrowRight", "ArrowLeft", "ArrowDown", "ArrowUp", "b", "1", "2", "3", ".", "Space", "+", "0"];
  const { url, page, user } = await open(t, files, "gallery", { keys });
  await page.showing();
  await user.press(STEPS);

  files.gmm("build", MAIN, "--no-cache", "-o", "../check");
  if ((await page.getByRole("button", { name: "Before" }).getAttribute("aria-pressed")) === "true")
    await page.getByRole("button", { name: "Before" }).click();
  for (const name of ["jar.png", "keyed.png", "bloom.png", "plain.png", "yard.png"]) {
    await page.goto(`${url}#gallery?kind=output&name=${name}`);
    await user.settle();
    assert.ok(files.pixels(`../check/${name}`).equals(await page.pixels()), name);
    assert.ok(files.pixels(`assets/main/${name}`).equals(await page.pixels()), `the studio's own ${name}`);
  }
  await assertUndoReachesStart(t, files, user);
});

test("Review", async (t) => {
  const providers = await startProviders();
  const files = providers.project({
    [MAIN]: `local gmm = require("gmm")
for name, prompt in pairs({ coin = "[E.png]", gem = "[N.png]" }) do
  gmm.output(name .. ".png", gmm.gen.image(name, { prompt = prompt }))
end`,
  });
  // Two takes of each, so that there is something to choose from.
  files.gmm("build", MAIN, "--spend", "2");
  files.gmm("approve", MAIN, "*", "--redo");
  files.gmm("build", MAIN, "--spend", "2");
  files.write(EDITS, '{ "version": 1 }');
  const keys = ["ArrowDown", "ArrowUp", "n", "a", "r", "c", "u", "k", "g", "o"];
  const texts = ["[E.png]", "[N.png]", "[W.png] 图", "", "long ".repeat(1400)];
  const { url, page, user } = await open(t, files, "review", { keys, texts }, "--spend", "0");
  t.after(() => providers.stop());
  await page.showing();
  await user.press(STEPS);

  const built = files.start("build", MAIN, "--no-cache", "-o", "../check");
  const status = await new Promise((resolve) => built.on("close", resolve));
  const { artefacts } = await call(url, "review/list");
  const used = artefacts.filter(({ state }) => ["ready", "approved", "replaced"].includes(state));
  assert.equal(status, used.length < artefacts.length ? 3 : 0);
  for (const { id, state } of artefacts) {
    await page.goto(`${url}#review?id=${id}`);
    await user.settle();
    assert.equal(await page.locator(`.panel .state.${state}`).count(), 1, id);
    if (used.some((piece) => piece.id === id))
      assert.ok(files.pixels(`../check/${id}.png`).equals(await page.pixels()), id);
  }
  await assertUndoReachesStart(t, files, user);
  assert.equal(providers.paid(), 4);
});
