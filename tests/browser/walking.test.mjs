// Playing homestead.html on a phone that also has keys and a mouse. Frames are unlit, which is quick.
/* global viewer */
import assert from "node:assert/strict";
import path from "node:path";
import { after, afterEach, before, test } from "node:test";
import { build, launch, open, scratch } from "./support/page.mjs";

const PHONE = { width: 360, height: 640 };

// Where to stand, the keys that lead from there through the door, and points on its picture.
// prettier-ignore
const DOORS = [
  { scene: "farm", to: "ground_floor", from: [29.5, 30.5], way: "aw", shown: [[28.5, 26.9, 1], [28.5, 26.9, 0.4]] },
  { scene: "farm", to: "chapel", from: [41.5, 19], way: "dw", shown: [[42.5, 16.9, 1.2]] },
  { scene: "chapel", to: "farm", from: [12.5, 9.5], way: "ds", shown: [[13.5, 10.5, 0]] },
  { scene: "ground_floor", to: "farm", from: [6.5, 7.5], way: "as", shown: [[5.5, 8.5, 0]] },
  { scene: "ground_floor", to: "loft", from: [1.5, 3.5], way: "aw", shown: [[0.5, 2.3, 0.6], [0.5, 0.6, 2]] },
  { scene: "loft", to: "ground_floor", from: [1.5, 0.5], way: "as", shown: [[0.5, 1.3, -0.06], [0.96, 2.4, 0.58]] },
];

let browser, page, touches;

const state = () =>
  page.evaluate(() => {
    const { scene, visitor, center, settings, scale } = viewer;
    return { scene: scene.name, at: [visitor.x, visitor.y, visitor.z], center, scale: scale.now, ...settings };
  });

const stand = (scene, at) =>
  page.evaluate(
    ([scene, at]) => {
      viewer.enter(scene, at);
      globalThis.advance(0.5);
    },
    [scene, at],
  );

async function hold(key, seconds) {
  await page.keyboard.down(key);
  await page.advance(seconds);
  await page.keyboard.up(key);
  await page.advance(0.15);
  return state();
}

// Where the window shows a point.
const spotOf = (point) =>
  page.evaluate(async (point) => {
    const { project } = await import("gmm/gmm.js");
    viewer.draw();
    return project(viewer.view, point).map((pixel) => (pixel * viewer.scale.now) / devicePixelRatio);
  }, point);

// Each argument lists where the fingers are next. Then they lift.
async function touch(...moments) {
  for (const [i, fingers] of moments.entries()) {
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    await touches.send("Input.dispatchTouchEvent", { type: i ? "touchMove" : "touchStart", touchPoints });
  }
  await touches.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

async function tap(point) {
  await touch([await spotOf(point)]);
  await page.advance(6);
  return state();
}

const near = (a, b, slack = 0.3) => assert.ok(Math.hypot(a[0] - b[0], a[1] - b[1]) <= slack, `${a} is not near ${b}`);
const menuIsOpen = () => page.evaluate(() => document.querySelector("details").open);
const centerOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
const tapOn = async (selector) => touch([centerOf(await page.locator(selector).first().boundingBox())]);

before(async () => {
  const out = scratch();
  build("pipelines/homestead.lua", out, "--only", "homestead.html");
  browser = await launch();
  page = await open(browser, path.join(out, "homestead.html"), PHONE, { hasTouch: true });
  touches = await page.context().newCDPSession(page);
  await page.evaluate(() => {
    viewer.set({ layer: "albedo" });
    for (const scene of viewer.world.scenes) scene.walkers = []; // they would get in the way of a tap
  });
});

afterEach(() => assert.deepEqual(page.errors, []));

after(async () => {
  await browser.close();
});

test("keys lead through every door and stair, and only the key that points at it", async () => {
  const doors = await page.evaluate(() => viewer.world.scenes.flatMap((s) => s.doors.map((d) => [s.name, d])));
  assert.deepEqual(
    doors.map(([scene, { to }]) => [scene, to]).sort(),
    DOORS.map(({ scene, to }) => [scene, to]).sort(),
  );
  for (const { scene, to, from, way } of DOORS) {
    const [, door] = doors.find(([name, door]) => name === scene && door.to === to);
    await stand(scene, from);
    await hold(way[0], 0.4);
    const through = await hold(way[1], 2);
    assert.equal(through.scene, to, `${way} in ${scene}`);
    near(through.at, door.arrive);
    for (const key of "wasd") {
      await stand(scene, door.at);
      assert.equal((await hold(key, 1)).scene, key === way[1] ? to : scene, `${key} at the door to ${to} in ${scene}`);
    }
  }
});

test("a tap on the picture of every door and stair leads through it", async () => {
  for (const { scene, to, from, shown } of DOORS) {
    for (const point of shown) {
      await stand(scene, from);
      assert.equal((await tap(point)).scene, to, `${point} in ${scene}`);
    }
  }
});

test("in a resized window, a click goes through the foot of a ghosted door, and past the rest of it", async () => {
  await page.setViewportSize({ width: 300, height: 420 });
  for (const [height, scene] of [
    [0.9, "farm"],
    [1.6, "ground_floor"],
  ]) {
    await stand("ground_floor", [6.5, 6.5]);
    await page.evaluate(() => viewer.set({ layer: "" })); // only a lit frame has ghosts
    await page.mouse.click(...(await spotOf([5.5, 9, height])));
    await page.evaluate(() => viewer.set({ layer: "albedo" }));
    await page.advance(3);
    assert.equal((await state()).scene, scene);
  }
  await page.setViewportSize(PHONE);
});

test("a tap beside a door, or on a wall, stays in the scene", async () => {
  for (const [scene, from, point, end] of [
    ["farm", [30, 30], [27.5, 28.5, 0], [27.5, 28.5]],
    ["farm", [30, 30], [30.5, 26.9, 1.9], [30.5, 28.25]],
    ["loft", [2.5, 2], [0.5, 0.125, 1], [0.5, 0.5]],
  ]) {
    await stand(scene, from);
    const now = await tap(point);
    assert.equal(now.scene, scene);
    near(now.at, end);
  }
});

test("a shut gate stops the visitor, and an open one lets them in", async () => {
  await stand("farm", [44.5, 30]);
  near((await hold("w", 2)).at, [44.5, 29.25], 0);
  assert.ok((await tap([44.5, 28, 0])).at[1] > 29, "no way leads round it");
  await stand("farm", [29, 39]);
  assert.ok((await hold("a", 1.5)).at[0] < 26.5);
  await stand("farm", [47.25, 32.5]);
  assert.ok((await hold("s", 1.5)).at[1] > 35);
});

test("the jetty is walked on, at its height, and the pond is not", async () => {
  await stand("farm", [38, 33]);
  const { at } = await hold("s", 3);
  near(at, [38, 36.75], 0);
  assert.ok(Math.abs(at[2] - 0.12) < 1e-6, `at a height of ${at[2]}`);
  assert.ok((await hold("d", 1)).at[0] < 38.5);
  await stand("farm", [40, 32]);
  near((await tap([38, 36, 0.12])).at, [38, 36], 0);
});

test("floors are climbed a step at a time, and never from the side", async () => {
  const heights = await page.evaluate(async () => {
    const { Visitor } = await import("gmm/gmm.js");
    const floors = [1, 2, 3, 4].map((step) => [step, 0, step + 1, 1, step / 4, 0]);
    const scene = { size: [6, 3], ground: { solid: Array(18).fill(0) }, obstacles: [], doors: [], floors };
    const visitor = new Visitor(scene, [4.5, 2]);
    visitor.update(2, 2);
    const heights = [visitor.z];
    visitor.goTo([4.5, 0.5]);
    do {
      visitor.update(0.05);
      heights.push(visitor.z);
    } while (visitor.walking);
    return heights;
  });
  assert.deepEqual([heights[0], heights.at(-1)], [0, 1]);
  assert.ok(heights.every((z, i) => !i || Math.abs(z - heights[i - 1]) < 0.15));
});

test("a held key acts once, unless it steps the time or the zoom", async () => {
  await stand("farm", [28.5, 29]);
  const first = await state();
  for (const key of ["e", " ", "."]) {
    for (let i = 0; i < 4; i++) await page.keyboard.down(key);
    await page.keyboard.up(key);
  }
  const now = await state();
  assert.deepEqual([now.scene, now.playing], ["ground_floor", !first.playing]);
  assert.ok(Math.abs(now.time - first.time - 4 / 96) < 1e-9);
  await page.keyboard.press(" ");
});

test("a double tap on a door or on its button goes through once", async () => {
  await stand("farm", [28.5, 28.5]);
  const spot = await spotOf([28.5, 26.9, 1]);
  for (const seconds of [0.15, 3]) {
    await touch([spot]);
    await page.advance(seconds);
  }
  const now = await state();
  assert.deepEqual([now.scene, now.at], ["ground_floor", [5.5, 8.5, 0]]);
  await spotOf([0, 0]);
  await page.mouse.dblclick(...centerOf(await page.locator("#door").boundingBox()));
  assert.equal((await state()).scene, "farm");
});

test("the speed list keeps the arrows only when the keyboard led to it", async () => {
  await stand("farm", [29, 31.5]);
  await page.mouse.click(...centerOf(await page.locator("#speed").boundingBox()));
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  const walked = await hold("ArrowUp", 0.4);
  assert.deepEqual([walked.speed, walked.at[1]], [6, 30.5]);

  await page.focus("#time");
  await page.keyboard.press("Tab");
  const chosen = await hold("ArrowUp", 0.4);
  assert.deepEqual([chosen.speed, chosen.at[1]], [1, 30.5]);
  await page.keyboard.press("Escape");
  assert.equal((await hold("ArrowUp", 0.4)).at[1], 29.5);
});

test("a menu shuts on Esc and on a tap outside it, which does not walk", async () => {
  await stand("farm", [29, 31.5]);
  for (const shut of [() => page.keyboard.press("Escape"), () => touch([[60, 400]]), () => tapOn("#clock")]) {
    await page.tap("summary");
    await tapOn("#cutaway button");
    assert.equal(await menuIsOpen(), true);
    await shut();
    assert.equal(await menuIsOpen(), false);
  }
  await page.advance(1);
  near((await state()).at, [29, 31.5], 0);
});

test("on a phone, either way up, a menu leaves the middle clear and every control fits a finger", async () => {
  await stand("farm", [28.5, 29]);
  await spotOf([0, 0]);
  await page.tap("summary");
  for (const size of [{ width: PHONE.height, height: PHONE.width }, PHONE]) {
    await page.setViewportSize(size);
    const { middle, share, small } = await page.evaluate(() => {
      const sheet = document.querySelector(".sheet").getBoundingClientRect();
      const shown = [...document.querySelectorAll("button, select, summary, input")].filter((it) =>
        it.checkVisibility(),
      );
      return {
        middle: document.elementFromPoint(innerWidth / 2, innerHeight / 2).tagName,
        share: (sheet.width * sheet.height) / (innerWidth * innerHeight),
        small: shown.filter((it) => Math.min(it.offsetWidth, it.offsetHeight) < 44).map((it) => it.outerHTML),
      };
    });
    assert.deepEqual([middle, small], ["CANVAS", []]);
    assert.ok(share < 0.3, `the menu covers ${share}`);
  }
  await page.keyboard.press("Escape");
});

test("a tap may slip, a drag pans, and a pinch only zooms", async () => {
  await stand("farm", [29, 31.5]);
  const [x, y] = await spotOf([32, 31.5, 0]);
  await touch([[x, y]], [[x + 9, y + 9]]);
  await page.advance(3);
  await page.mouse.move(...(await spotOf([34, 31.5, 0])));
  near((await state()).at, [32, 31.5], 0);
  await page.mouse.down();
  await page.mouse.move(...(await spotOf([34, 31.5, 0])).map((value, i) => value + (i ? 0 : 6)));
  await page.mouse.up();
  await page.advance(3);
  const first = await state();
  near(first.at, [34, 31.5], 0);

  const fingers = (apart) => [180 - apart, 180 + apart].map((x) => [x, 300]);
  for (const [from, to, scale] of [
    [30, 90, 3],
    [90, 60, 2],
  ]) {
    await touch(fingers(from), fingers((from + to) / 2), fingers(to));
    await page.advance(1);
    const now = await state();
    assert.deepEqual([now.scale, now.center, now.at], [scale, first.center, first.at]);
  }
  await touch([[100, 300]], [[160, 300]]);
  await page.advance(1);
  const dragged = await state();
  assert.deepEqual(dragged.at, first.at);
  assert.notDeepEqual(dragged.center, first.center);
});
