// A sheet's preview page, in Chromium.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, launch, scratch } from "./support/page.mjs";

const ODD = "</script><b>{{image}} 走";
const PIPELINE = `
local gmm = require("gmm")
local strip = gmm.image.new(64, 64, "#0f0"):blit(gmm.image.new(20, 40, "#c04020"), 20, 10)
gmm.output("sheet", gmm.sheet({ S = strip, NE = strip, [ [[${ODD}]] ] = strip }, { cell = 64 }))
local poses = gmm.image.new(300, 80, "#f0f"):blit(gmm.image.new(8, 8, "#fe0"), 180, 30)
for i = 0, 2 do poses = poses:blit(gmm.image.new(20, 40 + 8 * i, "#3070a0"), 40 + 100 * i, 30 - 8 * i) end
gmm.output("cast", gmm.sheet({ cast = poses:blit(gmm.image.new(8, 8, "#fe0"), 96, 30) }))
local frames = gmm.sprites.new()
for i = 0, 11 do frames:add("f" .. i, gmm.image.new(64, 64, "#0f0"):blit(gmm.image.new(10 + i % 4 * 6, 40, "#c04020"), 9, 9)) end
gmm.output("clip", gmm.sheet({ clip = frames }, { cell = 32 }))`;

const folder = scratch();
let browser;

before(async () => {
  fs.writeFileSync(path.join(folder, "sheet.lua"), PIPELINE);
  build(path.join(folder, "sheet.lua"), path.join(folder, "out"));
  browser = await launch();
});

after(() => browser?.close());

async function open(name) {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path.join(folder, `out/${name}.html`)).href);
  await page.waitForSelector("#heading:not(:empty)");
  return page;
}

// The box round what is solid on a canvas, after so many more frames.
const drawn = (page, selector, frames = 2) =>
  page.locator(selector).evaluate(async (canvas, frames) => {
    while (frames--) await new Promise(globalThis.requestAnimationFrame);
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const box = { left: Infinity, top: Infinity, right: 0, bottom: 0 };
    for (let i = 0; i < data.length / 4; i++) {
      if (data[4 * i + 3] < 255) continue;
      const [x, y] = [i % width, Math.floor(i / width)];
      Object.assign(box, {
        left: Math.min(box.left, x),
        top: Math.min(box.top, y),
        right: Math.max(box.right, x),
        bottom: y,
      });
    }
    return box;
  }, frames);

test("the preview plays each row and walks with the keys", async () => {
  const page = await open("sheet");
  await page.waitForSelector("#heading:text-is('S')");
  assert.deepEqual(await page.locator("figcaption").allTextContents(), [ODD, "NE", "S"]);
  const startIs = (alpha) =>
    page.waitForFunction(
      (alpha) =>
        globalThis.document.querySelector("#stage").getContext("2d").getImageData(485, 365, 1, 1).data[3] === alpha,
      alpha,
    );
  await startIs(255);
  await page.getByLabel("Scale").fill("0.25");
  await startIs(0);
  await page.getByLabel("Scale").fill("3");
  await startIs(255);
  await page.focus("#stage");
  await page.keyboard.down("KeyW");
  await page.keyboard.down("ArrowRight");
  await page.waitForSelector("#heading:text-is('NE')");
  await startIs(0);
  await page.close();
});

test("the keys still walk, and Space still pauses, after a click on any control or on the page", async () => {
  const page = await open("cast");
  for (const [target, key] of [
    [page.getByLabel("Grid"), "KeyD"],
    [page.getByText("Rate"), "ArrowRight"],
    [page.locator("h2"), "KeyD"],
  ]) {
    await target.click();
    const [{ left }, rate] = [await drawn(page, "#stage"), await page.getByLabel("Rate").inputValue()];
    await page.keyboard.down(key);
    await drawn(page, "#stage", 10);
    await page.keyboard.up(key);
    assert.ok((await drawn(page, "#stage")).left > left, key);
    assert.equal(await page.getByLabel("Rate").inputValue(), rate);
  }
  await page.getByLabel("Rate").fill("1");
  const tops = async () => {
    const seen = new Set();
    for (let i = 0; i < 8; i++) seen.add((await drawn(page, "#rows canvas", 3)).top);
    return seen.size;
  };
  await page.getByLabel("Grid").click();
  await page.keyboard.press("Space");
  assert.deepEqual([await tops(), await page.getByLabel("Grid").isChecked()], [1, true]);
  await page.keyboard.press("Space");
  assert.ok((await tops()) > 1);

  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  assert.equal(await page.getByLabel("Grid").isChecked(), false, "a control that Tab led to keeps its keys");
  await page.close();
});

test("the whole figure stays on the stage", async () => {
  const page = await open("sheet");
  await page.getByLabel("Speed").fill("600");
  const size = ({ left, top, right, bottom }) => [right - left, bottom - top];
  const whole = size(await drawn(page, "#stage"));
  await page.keyboard.down("KeyW");
  await page.keyboard.down("KeyA");
  const corner = await drawn(page, "#stage", 80);
  assert.deepEqual(size(corner), whole);
  assert.ok(corner.top < 30 && corner.left < 100, JSON.stringify(corner));
  await page.close();
});

test("the page shows how a picture and a clip were cut, and what is in doubt", async () => {
  const all = (page, selector, name) =>
    page.locator(selector).evaluateAll((shapes, name) => shapes.map((it) => Number(it.getAttribute(name))), name);
  const page = await open("cast");
  assert.deepEqual(await all(page, ".body", "x"), [40, 140, 240]);
  assert.deepEqual(await all(page, ".pose:nth-of-type(2) .loose", "x").then((xs) => xs.includes(180)), true);
  assert.match(await page.textContent(".doubt"), /midway between two poses/);
  const clip = await open("clip");
  assert.deepEqual([await clip.locator(".taken").count(), await clip.locator(".doubt").count()], [4, 0]);
  const [[loop], [whole]] = [await all(clip, ".loop", "width"), await all(clip, ".clip", "width")];
  assert.equal(Math.round((12 * loop) / whole), 4);
});
