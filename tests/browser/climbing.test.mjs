// The visitor on hills and bridges: by itself, and then in a page.
/* global viewer */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build, launch, open, scratch } from "./support/page.mjs";

const [SOUTH, WEST, NORTH, EAST] = [0, 1, 2, 3]; // +y, -x, -y and +x
const PIPELINE = `
local gmm, kit = require("gmm"), require("valley_kit")
local valley, hut = kit.valley(), kit.plain({ size = { 3, 3 } })
valley:place("hut", 10, 0)
valley:door(10, 2, "hut")
hut:door(1, 1, "valley")
local scenes = gmm.scene.join({ valley = valley, hut = hut })
local options = { player = "villager", scene = "valley" }
gmm.output("web", gmm.web.module(scenes, options))
gmm.output("scout", gmm.web.module(scenes, { player = "scout", scene = "valley" }))
gmm.output("page.html", gmm.web.page(scenes, options))
`;

const project = scratch();
const out = (name) => path.join(project, "out", name);
let Visitor, gridOf;

before(async () => {
  fs.copyFileSync("tests/support/valley_kit.lua", path.join(project, "valley_kit.lua"));
  fs.writeFileSync(path.join(project, "world.lua"), PIPELINE);
  fs.writeFileSync(path.join(project, "package.json"), '{ "type": "module" }');
  build(path.join(project, "world.lua"), out(""));
  ({ Visitor } = await import(pathToFileURL(out("web/visitor.js"))));
  ({ gridOf } = await import(pathToFileURL(out("web/grid.js"))));
});

const valley = (folder = "web") =>
  JSON.parse(fs.readFileSync(out(`${folder}/world.json`))).scenes.find(({ name }) => name === "valley");
const placeOf = ({ x, y, z }) => [x, y, z];

function walk(from, turn, scene = valley()) {
  const visitor = new Visitor(scene, from);
  return visitor.update(10, turn)?.to ?? placeOf(visitor);
}

// Every spot of the way, and the door that it ends in.
function follow(visitor) {
  const trail = [placeOf(visitor)];
  visitor.speed = 1;
  for (;;) {
    const door = visitor.update(0.25);
    if (placeOf(visitor).some((value, i) => value !== trail.at(-1)[i])) trail.push(placeOf(visitor));
    if (door || !visitor.walking) return { trail, door: door?.to, end: trail.at(-1), tiles: (trail.length - 1) / 4 };
  }
}

function go(from, to, scene = valley()) {
  const visitor = new Visitor(scene, from);
  visitor.goTo(to);
  return follow(visitor);
}

test("keys lead up ramps and stairs, and over and under a bridge", () => {
  assert.deepEqual(walk([1.5, 9.5], NORTH), [1.5, 0.25, 2]);
  assert.deepEqual(walk([10.5, 4.5], SOUTH), [10.5, 9.75, 0]);
  assert.deepEqual(walk([1.5, 2.5], EAST), [11.75, 2.5, 2]);
  assert.deepEqual(walk([5.5, 9.5], NORTH), [5.5, 0.25, 0]);
});

test("cliffs stop the visitor from above and from below, and so do rails and the side of a ramp", () => {
  assert.deepEqual(walk([1.5, 4.5], EAST), [3.75, 4.5, 2]);
  assert.deepEqual(walk([5.5, 4.5], WEST), [4.25, 4.5, 0]);
  assert.deepEqual(walk([5.5, 2.5, 2], SOUTH), [5.5, 2.5, 2]);
  assert.deepEqual(walk([5.5, 6.5], WEST), [2.25, 6.5, 0]);
  assert.deepEqual(walk([1.5, 6.5], EAST), [1.75, 6.5, 1.5]);
});

test("a third number chooses between a bridge and what is under it", () => {
  const starts = [[5.5, 2.5], [5.5, 2.5, 0], [5.5, 2.5, 1.8], [6.5, 2.5, 0]]; // prettier-ignore
  assert.deepEqual(
    starts.map((at) => placeOf(new Visitor(valley(), at))),
    [[5.5, 2.5, 2], [5.5, 2.5, 0], [5.5, 2.5, 2], [6.5, 2, 0]], // prettier-ignore
  );
  assert.equal(go([5.5, 8.5], [5.5, 2.5, 0]).tiles, 6);
  assert.equal(go([5.5, 8.5], [5.5, 2.5]).tiles, 6);
  const { trail, end, tiles } = go([5.5, 8.5], [5.5, 2.5, 2]);
  assert.deepEqual([end, tiles], [[5.5, 2.5, 2], 3.75 + 6 + 3.75]);
  for (const [, y, z] of trail) assert.equal(z, Math.min(Math.max(8 - y, 0), 2));
  assert.deepEqual(go([1.5, 2.5], [5.5, 3, 2.4]).end, [5.5, 2.5, 2], "its rail");
});

test("a point on a cliff's face leads to its foot or to its edge, and one on a mesa to the nearest ground", () => {
  const faces = [[4, 4.5, 0.3], [3.9, 4.5, 1], [4.1, 4.5, 1.8]]; // prettier-ignore
  for (const face of faces) {
    assert.deepEqual(go([6.5, 4.5], face).end, [4.25, 4.5, 0]);
    assert.deepEqual(go([1.5, 4.5], face).end, [3.75, 4.5, 2]);
  }
  assert.deepEqual(go([5.5, 8.5], [15, 2.5, 3]).end, [15, 3.25, 0]);
});

test("a door is gone through only on its own level", () => {
  assert.equal(walk([10.5, 9.5], NORTH), "hut");
  assert.equal(go([5.5, 8.5], [10.5, 2, 3]).door, "hut");
  const doors = [{ at: [5.5, 2.5], z: 2, to: "above" }];
  const scene = { ...valley(), doors };
  assert.deepEqual([walk([1.5, 2.5], EAST, scene), walk([5.5, 5.5], NORTH, scene)], ["above", [5.5, 0.25, 0]]);
  assert.equal(go([5.5, 8.5], [5.5, 2.5, 2], scene).door, "above");
  assert.equal(go([5.5, 8.5], [5.5, 2.5, 0], scene).door, undefined);
  doors[0].z = 0;
  assert.equal(new Visitor(scene, [5.5, 2.5]).z, 0);
});

test("obstacles and floors may come and go during a walk", () => {
  const scene = valley();
  const visitor = new Visitor(scene, [1.5, 2.5]);
  visitor.goTo([9.5, 2.5, 2]);
  visitor.update(0.5);
  gridOf(scene.obstacles).add([5, 2, 6, 3, 2, 3]);
  const { end, trail } = follow(visitor);
  assert.deepEqual([end, Math.min(...trail.map(([, , z]) => z))], [[9.5, 2.5, 2], 0]);

  const faller = new Visitor(scene, [4.5, 2.5]);
  gridOf(scene.floors).remove(scene.floors[0]);
  faller.update(0.1);
  assert.deepEqual(placeOf(faller), [4.5, 2.5, 0]);
});

test("a player whose front is +x wears the look that faces the way they walk, in all eight", () => {
  const scene = valley("scout");
  const visitor = new Visitor(scene, [13.5, 7.5]);
  for (let eighth = 0; eighth < 8; eighth++) {
    const from = placeOf(visitor);
    visitor.update(0.2, eighth / 2);
    assert.equal(visitor.actors[0].look, `scout/walk#${(eighth + 2) % 8}`);
    assert.ok(Number.isInteger(visitor.turn));
    const angle = Math.atan2(from[0] - visitor.x, visitor.y - from[1]);
    assert.ok(Math.cos(angle - (eighth * Math.PI) / 4) > 0.999999, `${eighth}: ${angle}`);
    assert.ok(Math.abs(Math.hypot(from[0] - visitor.x, from[1] - visitor.y) - 0.2 * visitor.speed) < 1e-9);
    visitor.update(1);
    assert.equal(visitor.actors[0].look, `scout/idle#${(eighth + 2) % 8}`);
  }
  visitor.turn = 1;
  assert.equal(visitor.actors[0].look, "scout/idle#4");
});

test("a diagonal slides along a cliff, and goes through a door", () => {
  assert.deepEqual(walk([5.5, 4.5], 1.5, valley("scout")), [4.25, 0.25, 0]);
  assert.equal(walk([9.5, 3.5], 2.5, valley("scout")), "hut");
});

test("with eight turns a route cuts its corners, ends where it would with four, and keeps to free spots", async () => {
  const { Lattice } = await import(pathToFileURL(out("web/lattice.js")));
  const scene = valley("scout");
  const lattice = new Lattice(scene);
  function timed(from, to) {
    const visitor = new Visitor(scene, from);
    visitor.speed = 1;
    visitor.goTo(to);
    let tiles = -0.01;
    do {
      visitor.update(0.01);
      tiles += 0.01;
      const [x, y, z] = placeOf(visitor);
      for (const round of [Math.floor, Math.ceil]) {
        for (const other of [Math.floor, Math.ceil]) {
          const levels = lattice.levels(round(4 * x) / 4, other(4 * y) / 4);
          assert.ok(
            levels.some((level) => Math.abs(level - z) <= 0.3),
            `${[x, y, z]}`,
          );
        }
      }
    } while (visitor.walking);
    return { end: placeOf(visitor), tiles };
  }
  assert.ok(Math.abs(timed([12.5, 4.5], [15.5, 9.5]).tiles - (2 + 3 * Math.SQRT2)) < 0.02);
  const places = [[0.5, 0.5, 2], [5.5, 2.5, 2], [5.5, 0.5, 0], [15.5, 9.5, 0], [8.5, 4.5, 2]]; // prettier-ignore
  for (const from of places) {
    for (const to of places.filter((place) => place !== from)) {
      const [eight, four] = [timed(from, to), go(from, to)];
      assert.deepEqual(eight.end, four.end);
      assert.ok(eight.tiles < four.tiles, `from ${from} to ${to}`);
    }
  }
});

test("a clock that runs backward moves nobody", () => {
  const visitor = new Visitor(valley());
  visitor.update(0.05, EAST);
  const before = placeOf(visitor);
  visitor.update(-5);
  assert.deepEqual(placeOf(visitor), before);
});

test("a wrong place, time or turn is named", () => {
  const visitor = new Visitor(valley());
  assert.throws(() => new Visitor("valley"), /expected one of a world's scenes/);
  assert.throws(() => new Visitor(valley(), [1, NaN]), /a place must be/);
  assert.throws(() => visitor.goTo({ x: 1, y: 1 }), /a place must be/);
  assert.throws(() => visitor.update(NaN), /seconds must be a finite number/);
  assert.throws(() => visitor.update(1, 4), /turn must be one of 0, 0.5/);
});

test("on the largest map a route looks only at the ground near it, even if it leads nowhere", () => {
  const heights = new Float32Array(1024 * 1024);
  heights[510 + 500 * 1024] = 3;
  const seen = new Set();
  const solid = new Proxy([], { get: (_, tile) => seen.add(tile) && 0 });
  const scene = { size: [1024, 1024], ground: { heights, solid }, obstacles: [], floors: [], doors: [] };
  assert.equal(go([500, 500], [520, 530], scene).tiles, 50);
  assert.ok(seen.size < 200, `${seen.size} tiles`);
  assert.deepEqual(go([500, 500.5], [510.4, 500.5, 3], scene).end, [509.75, 500.5, 0]);
  assert.ok(seen.size < 400, `${seen.size} tiles`);
  heights.fill(3, 505 * 1024);
  assert.deepEqual(go([500, 500], [500, 506, 3], scene).end, [500, 504.75, 0]);
  assert.ok(seen.size < 14000, `${seen.size} tiles`);
});

test("in a page, clicks and keys lead over the hills, and the camera keeps the visitor in the middle", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const page = await open(browser, out("page.html"), { width: 640, height: 480 });
  await page.evaluate(() => {
    viewer.set({ layer: "albedo" });
    document.body.classList.add("bare");
  });
  const spotOf = (point) =>
    page.evaluate(async (point) => {
      const { project } = await import("gmm/gmm.js");
      viewer.draw();
      return project(viewer.view, point).map((pixel) => pixel * viewer.scale.now);
    }, point);
  async function assertAt(expected) {
    const at = await page.evaluate(() => [viewer.visitor.x, viewer.visitor.y, viewer.visitor.z]);
    assert.ok(Math.hypot(...at.map((value, i) => value - expected[i])) < 0.4, `${at} is not near ${expected}`);
    assert.deepEqual(await spotOf([at[0], at[1], at[2] + 0.5]), [320, 240]);
  }
  for (const [point, end = point] of [
    [[1.5, 7, 1]],
    [[5.5, 3, 2.25], [5.5, 2.5, 2]], // prettier-ignore
    [[10.5, 6.5, 1.5]],
    [[5.5, 6.5, 0]],
    [[4, 4.5, 1], [4.25, 4.5, 0]], // prettier-ignore
  ]) {
    await page.mouse.click(...(await spotOf(point)));
    await page.advance(9);
    await assertAt(end);
  }
  await page.evaluate(() => viewer.enter("valley", [1.5, 9.5]));
  await page.keyboard.down("w");
  await page.advance(5);
  await page.keyboard.up("w");
  await assertAt([1.5, 0.25, 2]);

  // The far corner is raised, and so lies beyond where the ground at 0 ends.
  await page.evaluate(() => viewer.pan([0, -2000]));
  assert.deepEqual(await page.evaluate(() => viewer.center), [0, 0, 3.5]);

  await page.evaluate(() => viewer.enter("valley", [10.5, 9.5]));
  await page.mouse.click(...(await spotOf([10.5, 2, 3])));
  await page.advance(5);
  assert.deepEqual([await page.evaluate(() => viewer.scene.name), page.errors], ["hut", []]);
});
