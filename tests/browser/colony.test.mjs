// Playing colony.html by keys and by taps. Its sprites are baked small and drawn unlit, which is quick.
/* global viewer */
import assert from "node:assert/strict";
import path from "node:path";
import { after, afterEach, before, test } from "node:test";
import { build, launch, open, scratch } from "./support/page.mjs";

// For each turn, its key and its step.
const KEYS = ["s", "a", "w", "d"];
const WAYS = [[0, 1], [-1, 0], [0, -1], [1, 0]]; // prettier-ignore
const SPEED = 2.2;

let browser, page, scenes, warnings;

const moved = ([x, y], turn, tiles) => [x + WAYS[turn][0] * tiles, y + WAYS[turn][1] * tiles];
const back = (turn) => (turn + 2) % 4;
const heightAt = (scene, [x, y]) => scene.ground.heights[Math.floor(x) + Math.floor(y) * scene.size[0]];
const onGround = (scene, at) => [...at, heightAt(scene, at)];

const state = () =>
  page.evaluate(() => ({ scene: viewer.scene.name, at: [viewer.visitor.x, viewer.visitor.y, viewer.visitor.z] }));

function near(got, wanted, what) {
  const close = Math.hypot(got[0] - wanted[0], got[1] - wanted[1]) <= 0.4 && Math.abs(got[2] - wanted[2]) <= 0.06;
  assert.ok(close, `${what}: at ${got}, not ${wanted}`);
}

async function stand(scene, at) {
  await page.evaluate(([name, at]) => viewer.enter(name, at), [scene.name, at]);
  near((await state()).at, at, "the start");
}

async function byKey(turn, tiles) {
  await page.keyboard.down(KEYS[turn]);
  await page.advance(tiles / SPEED - 0.05);
  await page.keyboard.up(KEYS[turn]);
  await page.advance(0.15);
  return state();
}

// There is no time for a long way round.
async function byTap(point, tiles) {
  const spot = await page.evaluate(async (point) => {
    const { project } = await import("gmm/gmm.js");
    viewer.draw();
    return project(viewer.view, point).map((pixel) => (pixel * viewer.scale.now) / devicePixelRatio);
  }, point);
  await page.touchscreen.tap(...spot);
  await page.advance((tiles + 1) / SPEED);
  return state();
}

// Walks a straight way in both directions, by keys and by taps.
async function cross(scene, from, to, turn) {
  const tiles = Math.hypot(to[0] - from[0], to[1] - from[1]);
  for (const [start, end, way] of [
    [from, to, turn],
    [to, from, back(turn)],
  ]) {
    await stand(scene, start);
    near((await byKey(way, tiles)).at, end, `${KEYS[way]} from ${start} in the ${scene.name}`);
    await stand(scene, start);
    near((await byTap(end, tiles)).at, end, `a tap from ${start} in the ${scene.name}`);
  }
}

// Each line of sloping tiles, from the level tile at its foot to that at its head.
function flightsOf(scene) {
  const [width] = scene.size;
  const sloping = new Set(scene.ground.slopes.map(([tile]) => tile));
  const slopes = ([x, y]) => sloping.has(Math.floor(x) + Math.floor(y) * width);
  return scene.ground.slopes.flatMap(([tile, dx, dy]) => {
    const turn = WAYS.findIndex(([x, y]) => x * dx + y * dy > 0);
    let head = [(tile % width) + 0.5, Math.floor(tile / width) + 0.5];
    const foot = moved(head, turn, -1);
    while (slopes(head)) head = moved(head, turn, 1);
    return slopes(foot) ? [] : [{ scene, turn, foot: onGround(scene, foot), head: onGround(scene, head) }];
  });
}

// The floors whose middles are clear of the ground, with the turn that leads along each.
function bridgesOf(scene) {
  return scene.floors
    .map(([x0, y0, x1, y1, top]) => {
      const middle = [(x0 + x1) / 2, (y0 + y1) / 2];
      return { scene, middle, top, turn: x1 - x0 > y1 - y0 ? 3 : 0, length: Math.max(x1 - x0, y1 - y0) };
    })
    .filter(({ middle, top }) => top - heightAt(scene, middle) > 0.3);
}

before(async () => {
  const out = scratch();
  ({ warnings } = JSON.parse(build("pipelines/colony.lua", out, "--only", "colony.html", "-D", "tile=32", "--json")));
  browser = await launch();
  page = await open(browser, path.join(out, "colony.html"), { width: 400, height: 560 }, { hasTouch: true });
  scenes = await page.evaluate(() => {
    viewer.set({ layer: "albedo" });
    return viewer.world.scenes.map((scene) => {
      scene.walkers = []; // they would get in the way of a tap
      const { name, size, doors, floors, ground } = scene;
      return { name, size, doors, floors, ground: { heights: [...ground.heights], slopes: ground.slopes } };
    });
  });
});

afterEach(() => assert.deepEqual(page.errors, []));

after(() => browser.close());

test("the plan checker finds nothing wrong", () => assert.deepEqual(warnings, []));

test("two keys walk the crew diagonally", async () => {
  await page.evaluate(() => viewer.enter("colony"));
  const { at } = await state();
  await page.keyboard.down("d");
  const now = await byKey(0, 0.5);
  await page.keyboard.up("d");
  assert.ok(now.at[0] > at[0] && now.at[1] > at[1], `from ${at} to ${now.at}`);
});

test("larger tiles open with as many in view", async () => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const scales = await page.evaluate(() => {
    viewer.enter("colony");
    const { scene } = viewer;
    const scales = [16, 32, 40].map((half) => {
      viewer.scene = { ...scene, camera: { ...scene.camera, right: [half, -half] } };
      return viewer.scale.now;
    });
    viewer.scene = scene;
    return scales;
  });
  await page.setViewportSize({ width: 400, height: 560 });
  assert.deepEqual(scales, [2, 1, 1]);
});

test("keys and taps lead through every door", async () => {
  assert.deepEqual(
    scenes.map(({ name, doors }) => [name, ...doors.map(({ to }) => to)]),
    [
      ["colony", "dungeon", "dungeon"],
      ["dungeon", "colony", "colony"],
    ],
  );
  for (const scene of scenes) {
    for (const { at, to, arrive, turn, body } of scene.doors) {
      const start = onGround(scene, moved(at, turn, -1));
      const end = onGround(
        scenes.find(({ name }) => name === to),
        arrive,
      );
      // The middle of the side of the doorway that faces the visitor.
      const shown = at.map((value, axis) => Math.min(Math.max(value, body.min[axis]), body.max[axis]));
      for (const go of [() => byKey(turn, 3), () => byTap([...shown, start[2] + 0.8], 2)]) {
        await stand(scene, start);
        const now = await go();
        assert.equal(now.scene, to, `${go} at ${at} in the ${scene.name}`);
        near(now.at, end, `through the door at ${at}`);
      }
    }
  }
});

test("keys and taps lead up and down every ramp and stair", async () => {
  const flights = scenes.map(flightsOf);
  assert.deepEqual(
    flights.map(({ length }) => length),
    [6, 3],
  );
  for (const { scene, foot, head, turn } of flights.flat()) {
    assert.ok(head[2] >= foot[2] + 1);
    await cross(scene, foot, head, turn);
  }
});

test("keys and taps lead over every bridge, and onto its middle", async () => {
  const bridges = scenes.flatMap(bridgesOf);
  assert.equal(bridges.length, 2);
  for (const { scene, middle, top, turn, length } of bridges) {
    const [from, to] = [-1, 1].map((side) => onGround(scene, moved(middle, turn, side * (length / 2 + 1))));
    await cross(scene, from, to, turn);
    await cross(scene, from, [...middle, top], turn);
  }
});

test("keys and taps lead under the canyon's bridge, along the river's bank", async () => {
  const [{ scene, middle }] = bridgesOf(scenes[0]);
  const bank = (y) => [22.75, middle[1] + y, 0];
  await cross(scene, bank(3), bank(-4), 2);
  await stand(scene, bank(3));
  near((await byKey(2, 3)).at, bank(0), "under the deck");
});
