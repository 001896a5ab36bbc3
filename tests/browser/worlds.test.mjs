// The page against C on hills, on a large map with many lights and walkers, on HD metal, and over several pages.
/* global viewer, renderer */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { build, changed, launch, meanDifference, open, readRaw, scratch } from "./support/page.mjs";

const SHOTS = {
  hills: [
    { scene: "hills", time: 0.37, seconds: 1 },
    { scene: "hills", time: 0.72, seconds: 2.5, look_at: [5, 5] },
    { scene: "hills", time: 0.32, term: "sun", look_at: [5, 8] },
    { scene: "hills", time: 0.9, term: "lamps", seconds: 0.7 },
    { scene: "crypt", time: 0.9, term: "lamps" },
    { scene: "crypt", time: 0.37, term: "sun" },
  ],
  town: [
    { scene: "town", time: 0.9, seconds: 1, look_at: [140, 140] },
    { scene: "town", time: 0.68, term: "sun", seconds: 3, look_at: [135, 146] },
  ],
  metal: [
    { scene: "metal", time: 0.37 },
    { scene: "metal", time: 0.9 },
    { scene: "metal", time: 0.37, term: "specular" },
  ],
};
const PIPELINE = `
local gmm, kit, small = require("gmm"), require("lamp_kit"), require("valley_kit")

local hills = kit.plain()
hills:ground(nil, { from = { 2, 2 }, to = { 7, 7 }, height = 1.5 })
hills:ground(nil, { from = { 10, 4 }, to = { 11, 6 }, height = 2.5 })
hills:ramp({ from = { 3, 8 }, to = { 4, 10 } })
hills:stairs({ from = { 7, 8 }, to = { 7, 9 } })
hills:place("house", 4, 4)
hills:place("crate", 7, 7)
hills:place("crate", 9, 9)
hills:place("rug", 7, 5)
hills:place("beacon", 14, 14, { lit = false }) -- the scene does not define its kind of light
hills:light("lamp_post", 7, 6, 1.2)
hills:light("lamp_post", 6, 10, 0.8)
hills:walker("watchman", { { 3, 11 }, { 3, 7 } }, { phase = 1 })
hills:walker("arch", { { 3, 3, face = "+x" } })
local crypt = kit.room({ ["+x"] = { "window", "window", "window", "window" } })
crypt:ground(nil, { from = { 3, 1 }, to = { 4, 3 }, height = 0.75 })
crypt:light("lamp", 1, 2, 0.5)
crypt:light("lamp", 4, 2, 0.6)

-- Its slab's stamp fills a page.
local slab = gmm.iso.model({ name = "slab", footprint = { 3, 3 }, build = function(m)
  m:box({ size = { 3.8, 3.8, 1 } })
end })
local set = gmm.sprites.merge({ small.set, gmm.iso.bake(slab, { tile = 16, rays = 16 }) })
local spark = { radius = 2, intensity = 2, flicker = 0.5 }
local town = gmm.scene.new(set, { size = { 160, 160 }, lights = { spark = spark } })
town:ground("grass")
town:ground(nil, { from = { 120, 150 }, to = { 140, 159 }, height = 3 })
town:place("slab", 130, 128)
town:place("hut", 141, 141, { cutaway = true })
town:place("hut", 137, 143, { cutaway = true })
town:place("hut", 145, 137)
for i = 0, 80 do
  local x, y = 132 + i % 9 * 2, 132 + i // 9 * 2
  town:light("spark", x, y, 0.8)
  town:light("spark", x - 100, y - 50, 0.8)
  town:place(i % 2 == 0 and "tree" or "block", x + 1, y)
  town:walker("villager", { { x, y + 1 }, { x + 1, y + 1 } }, { phase = i / 7 })
end

local balls = {}
for name, finish in pairs({ gold = { 1, 0.25 }, iron = { 1, 0.6 }, resin = { 0, 0.3 } }) do
  balls[name] = gmm.iso.model({ build = function(m)
    local material = { color = "#e08030", metal = finish[1], roughness = finish[2] }
    m:sphere({ at = { 0, 0, 1 }, radius = 1, material = material })
  end })
end
local polished = gmm.iso.bake(balls, { style = "hd", tile = 48, rays = 16 })
local metal = gmm.scene.new(gmm.sprites.merge({ kit.set, polished }), { size = { 8, 8 } })
metal:ground("floor")
metal:place("gold", 1.5, 5.5)
metal:place("iron", 3.5, 3.5)
metal:place("resin", 5.5, 1.5)
metal:light("lamp_post", 6, 6, 2)

local scenes = { hills = hills, crypt = crypt, town = town, metal = metal }
for name, scene in pairs(scenes) do scene.name = name end
gmm.output("hills.html", gmm.web.page({ hills, crypt }, { player = "villager" }))
gmm.output("town.html", gmm.web.page(town, { max_size = 80 }))
gmm.output("metal.html", gmm.web.page(metal))
gmm.output("town", gmm.web.module(town))
for world, shots in pairs(gmm.json.decode([=[${JSON.stringify(SHOTS)}]=])) do
  for i, shot in ipairs(shots) do
    local scene = scenes[shot.scene]
    shot.scene, shot.width, shot.height = nil, 320, 180
    gmm.output(world .. i .. ".rgba", gmm.light.render(scene, shot):pixels())
  end
end
`;

const project = scratch();
const out = (name) => path.join(project, "out", name);
const pages = {};
let browser;

async function compare(t, world) {
  const page = (pages[world] = await open(browser, out(`${world}.html`), { width: 16, height: 16 }));
  for (const [i, { look_at, ...shot }] of SHOTS[world].entries()) {
    const drawn = await page.render({ ...shot, center: look_at?.map((tile) => tile + 0.5) });
    const wanted = readRaw(out(`${world}${i + 1}.rgba`));
    const [mean, wrong] = [meanDifference(drawn, wanted), changed(drawn, wanted).filter(Boolean).length];
    t.diagnostic(`${mean.toFixed(2)}, ${wrong} pixels`);
    // With nothing but the sun, the atlas's rounded normals show on faces that it grazes.
    const most = shot.term === "sun" ? 1200 : 120;
    assert.ok(mean < 2 && wrong < most, `${JSON.stringify(shot)}: ${mean}, ${wrong} pixels`);
  }
  assert.deepEqual(page.errors, []);
  return page;
}

before(async () => {
  fs.copyFileSync("tests/support/scene_kit.lua", path.join(project, "kit.lua"));
  for (const kit of ["lamp_kit.lua", "valley_kit.lua"])
    fs.copyFileSync(`tests/support/${kit}`, path.join(project, kit));
  fs.writeFileSync(path.join(project, "world.lua"), PIPELINE);
  build(path.join(project, "world.lua"), out(""));
  browser = await launch();
});

after(async () => {
  await browser.close();
});

test("the page draws hills and their shadows as C does, outdoors and in a room", (t) => compare(t, "hills"));

test("the middle of the frame is on the ground unless center has a z, and picking finds heights", async () => {
  const middle = async (center) => {
    await pages.hills.render({ scene: "hills", layer: "height", center });
    return pages.hills.evaluate(() => renderer.pick([160, 90]));
  };
  const near = (point, wanted) =>
    assert.ok(
      wanted.every((part, i) => Math.abs(point[i] - part) < 0.06),
      `${point}`,
    );
  near(await middle([11, 5.5, 2.5]), [11, 5.5, 2.5]);
  near(await middle([4, 9.5, 0.75]), [4, 9.5, 0.75]);
  assert.deepEqual(await middle([11, 5.5]), await middle([11, 5.5, 3]));
});

test("it draws a large map with over 64 lights and walkers in view as C does, from several pages", async (t) => {
  const page = await compare(t, "town");
  const { view } = await page.render({ scene: "town", layer: "albedo", center: [140.5, 140.5] });
  const { shown, images } = await page.evaluate(async (view) => {
    const [{ project }, { lights, walkers }] = [await import("gmm/gmm.js"), viewer.scene];
    const shows = (point) => project(view, point).every((at, i) => at >= 0 && at < [view.width, view.height][i]);
    const points = [lights.map((light) => light.at), walkers.map((walker) => walker.legs[0].from)];
    return { shown: points.map((list) => list.filter(shows).length), images: Object.keys(viewer.world.images) };
  }, view);
  assert.ok(Math.min(...shown) > 64, `${shown}`);
  assert.ok(images.includes("albedo-1") && images.includes("stamps-1"), `${images}`);
});

test("a frame does not depend on those before it", async () => {
  const { look_at, ...shot } = SHOTS.town[0];
  const frame = (center, time = shot.time) => pages.town.render({ ...shot, center, time, width: 96, height: 64 });
  const first = await frame(look_at);
  // 102.4 tiles is 16 chunks, so that view takes the same places in every window.
  await frame([look_at[0] - 102.4, look_at[1] - 51.2]);
  await frame([look_at[0] + 3, look_at[1] - 3], 0.6);
  await frame([look_at[0] + 0.5, look_at[1]]);
  assert.deepEqual(await frame(look_at), first);
});

test("a large map's tiles are written as runs, and its pieces by their sorts", () => {
  const [{ ground, pieces }] = JSON.parse(fs.readFileSync(out("town/world.json"), "utf8")).scenes;
  assert.deepEqual(ground.tiles, { runs: [1, 160 * 160] });
  assert.ok(ground.heights.runs.length < 50);
  assert.ok(pieces.sorts.length < 10 && pieces.placed.length === 3 * 85);
});

test("it lights HD metal as C does", (t) => compare(t, "metal"));
