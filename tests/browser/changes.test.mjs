// Pieces and lights that are added, moved and removed at run time, against scenes that were exported so.
/* global api, named, piece, renderer, spare, viewer */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { build, changed, launch, open, scratch } from "./support/page.mjs";

// Each scene comes as it is before and after. A light's flicker goes by its place in the list, so these have none.
const PIPELINE = `
local gmm, kit = require("gmm"), require("lamp_kit")
local lights = { hearth = { flicker = 0 }, lamp = { flicker = 0 }, searchlight = { cone = 70, flicker = 0 } }
local scenes = {}
for _, done in ipairs({ false, true }) do
  local yard = kit.plain({ lights = lights })
  yard:ground(nil, { from = { 4, 4 }, to = { 6, 6 }, height = 1 })
  yard:place("crate", done and 5 or 9, done and 6 or 9)
  yard:place("fire", done and 9.25 or 6, 8)
  yard:place("rug", done and 6 or 8, done and 5 or 10)
  yard:place("screen_green", 15, 15)
  yard:light("lamp", done and 8 or 10, 6, 1.5)
  local room = kit.room({ ["+x"] = { "window_gold", "window", not done and "window" }, ["-y"] = { [5] = "door" } },
    { size = { 7, 6 }, ceiling = 2.25, lights = lights })
  room:place("bench", 1, done and 3.5 or 2)
  room:place("fire", done and 3 or 1, 1)
  room:place("screen_green", 0, 5)
  if done then
    yard:place("bench", 10, 8, { turn = 1 })
    yard:place("screen_green", 8, 8, { turn = 2 })
    yard:light("searchlight", 7, 10, 2, { facing = { 1, 0, -1 }, color = "#4080ff", radius = 5 })
    room:place("screen_green", 4, 1)
    room:place("crate", 5, 3)
    room:wall("wall", 6, 3, "+x")
  else
    yard:place("house", 10, 3)
    yard:light("hearth", 7, 7, 2)
    room:place("pole", 4, 2)
  end
  scenes[done and "yard_after" or "yard"], scenes[done and "room_after" or "room"] = yard, room
end
scenes.gorge = require("valley_kit").valley({ bridge = true })
for name, scene in pairs(scenes) do scene.name = name end
local pieces = { "bench", "screen_*", "crate", "tower", "bridge" }
gmm.output("page.html", gmm.web.page(scenes, { scene = "yard", player = "villager", pieces = pieces }))
`;

const project = scratch();
let browser, page;

const wrong = async (scene, options) =>
  changed(await page.render({ ...options, scene }), await page.render({ ...options, scene: `${scene}_after` })).filter(
    Boolean,
  ).length;

// The same moment is drawn before and after, so that the renderer has every map and must mend it.
async function becomes(scene, shot, change) {
  assert.ok((await wrong(scene, shot)) > 2000);
  await page.evaluate(change);
  const { data } = await page.render({ ...shot, scene: `${scene}_after` });
  assert.ok((await page.render({ ...shot, scene })).data.equals(data));
}

before(async () => {
  fs.copyFileSync("tests/support/scene_kit.lua", path.join(project, "kit.lua"));
  for (const kit of ["lamp_kit.lua", "valley_kit.lua"])
    fs.copyFileSync(`tests/support/${kit}`, path.join(project, kit));
  fs.writeFileSync(path.join(project, "world.lua"), PIPELINE);
  build(path.join(project, "world.lua"), path.join(project, "out"));
  browser = await launch();
  page = await open(browser, path.join(project, "out/page.html"), { width: 16, height: 16 });
  await page.evaluate(async () => {
    globalThis.api = await import("gmm/gmm.js");
    globalThis.named = (name) => viewer.world.scenes.find((scene) => scene.name === name);
    globalThis.piece = (scene, name) => scene.pieces.find(({ look }) => look.startsWith(name));
  });
});

after(async () => {
  assert.deepEqual(page.errors, []);
  await browser.close();
});

const DUSK = { time: 0.735 };

test("a yard that is changed has the pixels of one exported so", () =>
  becomes("yard", DUSK, () => {
    const yard = named("yard");
    const [lamp, hearth] = yard.lights;
    api.removePiece(yard, piece(yard, "house"));
    api.movePiece(yard, piece(yard, "crate"), [5.5, 6.5]);
    api.movePiece(yard, piece(yard, "fire"), [9.75, 8.5]);
    api.movePiece(yard, piece(yard, "rug"), [6.5, 5.5]);
    api.addPiece(yard, "bench", [10.5, 9], { turn: 1 });
    api.addPiece(yard, "screen_green", [8.5, 8.5], { turn: 2 });
    api.moveLight(yard, lamp, [8.5, 6.5]);
    api.removeLight(yard, hearth);
    api.addLight(yard, "searchlight", [7.5, 10.5, 2], { facing: [1, 0, -1], color: "#4080ff", radius: 5 });
  }));

test("so has a room", () =>
  becomes("room", DUSK, () => {
    const room = named("room");
    const east = (look, y) => room.pieces.find(({ at, look: own }) => own === `${look}#3` && at[1] === y);
    api.removePiece(room, piece(room, "pole"));
    api.movePiece(room, piece(room, "bench"), [2, 4]);
    api.movePiece(room, piece(room, "fire"), [3.5, 1.5]);
    api.addPiece(room, "screen_green", [4.5, 1.5]);
    api.addPiece(room, "crate", [5.5, 3.5]);
    api.removePiece(room, east("window", 3.5));
    api.addPiece(room, east("wall", 4.5), [6.5, 3.5]);
  }));

test("their obstacles are those of the export too", async () => {
  const [yard, yardAfter, room, roomAfter] = await page.evaluate(() =>
    ["yard", "yard_after", "room", "room_after"].map((name) =>
      named(name)
        .obstacles.map((box) => `${box.slice(0, 6).map((edge) => edge.toFixed(4))}`)
        .sort(),
    ),
  );
  assert.deepEqual([yard, room], [yardAfter, roomAfter]);
});

test("a new renderer sees the changes, and so does one that has missed thousands", async () => {
  await page.evaluate(() => (globalThis.renderer = new api.Renderer(spare, viewer.world)));
  assert.equal(await wrong("yard", DUSK), 0);
  const shuffle = (last) =>
    page.evaluate((last) => {
      const [yard, crate] = [named("yard"), piece(named("yard"), "crate")];
      for (let i = 0; i < 3000; i++) api.movePiece(yard, crate, [1 + (i % 2), 14]);
      api.movePiece(yard, crate, last);
    }, last);
  await shuffle([1, 14]);
  assert.ok((await wrong("yard", DUSK)) > 200);
  await shuffle([5.5, 6.5]);
  assert.equal(await wrong("yard", DUSK), 0);
});

test("a piece taller than any other casts all of its shadow", async () => {
  await page.evaluate(() => api.addPiece(named("yard"), "tower", [15, 15]));
  // At noon the shadow of all that is over 8 tiles high starts 3.5 tiles from its foot along both axes.
  const shot = { time: 0.5, term: "sun", center: [10.5, 10.5, 0], width: 48, height: 24, hide: ["tall"] };
  assert.ok((await wrong("yard", shot)) > 200);
});

test("a change traces again only the lamps that it reaches, and sends only its own chunks", async () => {
  const [idle, far, near] = await page.evaluate(() => {
    const [yard, gl] = [named("yard"), spare.getContext("webgl2")];
    Object.assign(spare, { width: 640, height: 360 });
    const count = (change) => {
      const calls = { draws: 0, chunks: 0 };
      gl.drawArrays = (...given) => (calls.draws++, WebGL2RenderingContext.prototype.drawArrays.apply(gl, given));
      gl.texSubImage2D = (...given) => {
        calls.chunks += given[4] === 128 && given[6] === gl.RED;
        WebGL2RenderingContext.prototype.texSubImage2D.apply(gl, given);
      };
      change();
      renderer.draw({ scene: "yard", time: 0.735 });
      return calls;
    };
    count(() => {});
    const adding = (at) => () => api.addPiece(yard, "crate", at);
    return [count(() => {}), count(adding([0.5, 15.5])), count(adding([7.5, 7.5]))];
  });
  assert.deepEqual(
    [idle.chunks, far, near],
    [0, { draws: idle.draws, chunks: 1 }, { draws: idle.draws + 9, chunks: 1 }],
  );
});

test("pickPiece finds the piece that a pixel shows, and leaves pick as it was", async () => {
  const { view } = await page.render({ scene: "yard_after", layer: "albedo" });
  const found = await page.evaluate(
    (view) =>
      [
        [5.5, 6.5, 1.8],
        [10.5, 9, 0.5],
        [6.5, 5.3, 1],
        [9.5, 10.5, 0],
      ].map((point) => {
        const position = api.project(view, point);
        const before = renderer.pick(position);
        return [renderer.pickPiece(position)?.look ?? "none", `${renderer.pick(position)}` === `${before}`];
      }),
    view,
  );
  assert.deepEqual(
    found,
    ["crate", "bench#1", "rug", "none"].map((look) => [look, true]),
  );
});

test("a visitor crosses a bridge that is added, not once it is gone, and again when it is put back", async () => {
  const walked = await page.evaluate(() => {
    const gorge = named("gorge");
    const lowest = () => {
      const visitor = new api.Visitor(gorge, [2.5, 2.5]);
      const heights = [];
      visitor.goTo([9.5, 2.5, 2]);
      for (let i = 0; i < 400; i++) heights.push((visitor.update(0.05), visitor.z));
      return [Math.min(...heights), visitor.x];
    };
    const bridge = api.addPiece(gorge, "bridge", [6, 2.5, 2]);
    const over = lowest();
    api.removePiece(gorge, bridge);
    const gone = lowest();
    api.addPiece(gorge, bridge, [6, 2.5, 2]);
    return [over, gone, lowest()];
  });
  assert.deepEqual(walked, [
    [2, 9.5],
    [0, 9.5],
    [2, 9.5],
  ]);
});

test("a wrong argument is named, and changes nothing", async () => {
  const state = () => page.evaluate(() => JSON.stringify(named("yard")));
  const first = await state();
  for (const [call, message] of [
    ["addPiece(yard, 'sofa', [1, 1])", /unknown piece "sofa"; there are: .*bench/],
    ["addPiece(yard, 7, [1, 1])", /expected a piece's name/],
    ["addPiece(yard, { ...yard.pieces[0] }, [1, 1])", /or one of the scene's pieces/],
    ["addPiece(yard, named('yard_after').pieces[0], [1, 1])", /or one of the scene's pieces/],
    ["addPiece(yard, 'crate', [1, 1], { solid: 0 })", /solid must be true or false, not 0/],
    ["addPiece('yard', 'crate', [1, 1])", /expected one of a world's scenes/],
    ["addPiece(yard, 'crate', [1, NaN])", /a place must be \[x, y\] or \[x, y, z\]/],
    ["addPiece(yard, 'crate', [17, 1])", /\(17, 1\) is outside the scene, which is 16x16 tiles/],
    ["addPiece(yard, 'crate', [1, 1, 99])", /z must be from -4 to 20/],
    ["addPiece(yard, 'bench', [1, 1], { turn: 0.5 })", /turn must be a whole number/],
    ["addPiece(yard, 'crate', [1, 1], { tunr: 1 })", /unknown option "tunr"/],
    ["movePiece(yard, yard.pieces[0], [-1, 0])", /outside the scene/],
    ["removePiece(yard, named('room').pieces[0])", /not one of the pieces that "yard" now has/],
    ["addLight(yard, 'sun', [1, 1])", /unknown kind of light "sun"/],
    ["addLight(yard, 'lamp', [1, 1], { radius: 99 })", /radius must be a number from 0.1 to 32/],
    ["addLight(yard, 'lamp', [1, 1], { color: 'red' })", /color must be like/],
    ["addLight(yard, 'lamp', [1, 1], { facing: [1, 0, 0] })", /only a spot has a facing/],
    ["addLight(yard, 'searchlight', [1, 1], { facing: [0, 0, 0] })", /facing must be a direction/],
    ["removeLight(yard, yard.lights.find((light) => light.piece))", /belongs to a piece/],
    ["moveLight(yard, {}, [1, 1])", /not one of the lights/],
  ]) {
    await assert.rejects(page.evaluate(`{ const yard = named("yard"); api.${call} }`), message, call);
  }
  assert.equal(await state(), first);
});
