// Whatever is pressed on the rig bench, the project builds to what the page shows, and Undo reaches the start.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "./support/page.mjs";
import { EDITS, MAIN, puppet } from "./support/puppet.mjs";
import { randomUser } from "./support/random.mjs";
import { openStudio } from "./support/studio.mjs";

const [SEED, STEPS] = [Number(process.env.GMM_SEED ?? 1), Number(process.env.GMM_STEPS ?? 500)];
const ROUNDS = ["Layout", "Bones", "Animate", "Variants"];
const KEYS =
  "PageUp PageDown ArrowLeft Shift+ArrowDown r S [ } m h p Delete n a A Escape Space , . > Control+. k w t c v";

test("the rig bench", async (t) => {
  const files = puppet();
  const [browser, { url }] = await Promise.all([launch(), files.studio()]);
  t.after(async () => {
    await browser.close();
    await files.remove();
  });
  files.write("../damaged.png", Buffer.from("\x89PNG\r\n\x1a\nnot a picture", "latin1"));
  const page = await openStudio(browser, `${url}#rig`, { width: 900, height: 600 });
  const user = randomUser(page, SEED, {
    keys: KEYS.split(" "),
    also: ".stage > canvas, .lanes canvas",
    // Each round stays in one mode. The rest only change the view, or have a key that is pressed often enough.
    skip: "[aria-label=Mode] *, .foot *, .eye",
    files: ["parts/head.png", "parts/tail.png", "../damaged.png"].map(files.path),
  });
  await page.showing();
  const start = await page.hash();
  async function show(mode) {
    await page.getByRole("button", { name: mode, exact: true }).first().click();
    await user.settle();
  }

  async function assertBuildGivesStage() {
    const pause = page.getByRole("button", { name: "Pause" });
    if (await pause.isVisible()) await pause.evaluate((it) => it.textContent === "Pause" && it.click());
    // Nothing may be drawn over gmm's picture: neither the reference nor a chosen part's ghost.
    await page.locator(".rig .stage > canvas").focus();
    for (const key of ["Escape", "Escape"]) await page.keyboard.press(key);
    await page.locator(".reference button").first().dispatchEvent("click");
    await user.settle();
    await page.showing();
    const { mode, animation, variant } = Object.fromEntries(new URLSearchParams(page.url().split("?")[1]));
    const frame = animation && parseInt(await page.locator(".timeline .facts").textContent());
    const defines = Object.entries({ animation, frame, skin: variant }).flatMap(([name, value]) =>
      value ? ["-D", `${name}=${value}`] : [],
    );
    files.gmm("build", MAIN, "--no-cache", "-o", "../check", ...defines);
    const built = files.pixels(`../check/${mode === "layout" ? "layout" : "pose"}.png`);
    assert.ok(built.equals(await page.pixels()), `${page.url()} after\n${user.log.slice(-30).join("\n")}`);
  }

  for (const mode of [...ROUNDS, ...ROUNDS]) {
    await show(mode);
    await user.press(Math.ceil(STEPS / 2 / ROUNDS.length));
    await assertBuildGivesStage();
  }
  t.diagnostic(`The edits touch ${Object.keys(JSON.parse(files.read(EDITS)).rigs?.puppet ?? {}).join(", ")}`);
  const undone = await user.undoAll();
  t.diagnostic(`${undone} steps were undone`);
  assert.ok(undone > STEPS / 20, "too few steps were edits");
  assert.deepEqual(JSON.parse(files.read(EDITS)), { version: 1, tweaks: {} });
  await show("Layout");
  assert.equal(await page.hash(), start);
});
