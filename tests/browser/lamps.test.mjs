// The page against C, for scenes with their own lights and climates.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { build, changed, launch, meanDifference, open, readRaw, scratch } from "./support/page.mjs";

const SHOTS = [
  { scene: "planet", time: 0.9, term: "lamps", seconds: 0.7 },
  { scene: "planet", time: 0.9, term: "lamps", seconds: 2.2 },
  { scene: "planet", time: 0.39, term: "sun" },
  { scene: "planet", time: 0.68, weather: "dust", seconds: 1 },
  { scene: "vault", time: 0.5, term: "lamps", seconds: 1.2 },
  { scene: "vault", time: 0.5, seconds: 3 },
];
const MOMENTS = ["planet", "vault"].flatMap((scene) =>
  [...Array.from({ length: 97 }, (_, i) => i / 97), 0.2499, 0.25, 0.2501, 0.7499, 0.75, 0.7501].map((time) => ({
    scene,
    time,
    weather: scene === "vault" ? "damp" : "dust",
  })),
);
const PIPELINE = `
local gmm, kit = require("gmm"), require("lamp_kit")
local lights = { searchlight = { cone = 70, intensity = 6, radius = 9, color = "#a0c0ff" } }
local planet = kit.plain({ lights = lights, climate = {
  day = { { time = 0.2, sun = "#80a0ff" }, { time = 0.7, sky = "#e09060", night = 0.4 } },
  orbit = { rise = -10, sun_peak = 50 },
  weather = { clear = {}, dust = { like = "fog", tint = "#ffc090" } } } })
planet:place("tower", 14, 7)
planet:place("crown", 11, 9)
planet:place("crate", 11, 9)
local vault = kit.plain({ ceiling = 3, lights = lights, climate = {
  day = { { sun_strength = 0, night = 1 } }, glow = "#202838", backdrop = "#080810", bloom = 1,
  weather = { damp = { mist = 0.2, indoors = 1 } } } })
for _, s in ipairs({ planet, vault }) do
  s:place("beacon", 7, 4)
  s:light("lamp_post", 9, 9, 1.5)
  s:place("crate", 7, 7)
  s:place("screen_green", 8, 9)
  s:place("screen_green", 7, 10)
  s:walker("arch", { { 9, 7, face = "+x" } })
  s:walker("watchman", { { 5, 7.6 }, { 6.4, 7 } })
end
local scenes, moments = gmm.scene.join({ planet = planet, vault = vault }), {}
gmm.output("page.html", gmm.web.page(scenes, { player = "watchman", weather = "dust" }))
for i, shot in ipairs(gmm.json.decode([=[${JSON.stringify(SHOTS)}]=])) do
  local options = { time = shot.time, term = shot.term, seconds = shot.seconds, weather = shot.weather }
  options.width, options.height = 320, 180
  gmm.output(i .. ".rgba", gmm.light.render(scenes[shot.scene], options):pixels())
end
for i, at in ipairs(gmm.json.decode([=[${JSON.stringify(MOMENTS)}]=])) do
  moments[i] = gmm.light.moment(scenes[at.scene], { time = at.time, weather = at.weather })
end
gmm.output("moments.json", moments)
`;

const project = scratch();
const out = (name) => path.join(project, "out", name);
let browser, page;

before(async () => {
  fs.copyFileSync("tests/support/scene_kit.lua", path.join(project, "kit.lua"));
  fs.copyFileSync("tests/support/lamp_kit.lua", path.join(project, "lamp_kit.lua"));
  fs.writeFileSync(path.join(project, "world.lua"), PIPELINE);
  build(path.join(project, "world.lua"), out(""));
  browser = await launch();
  page = await open(browser, out("page.html"), { width: 160, height: 90 });
});

after(async () => {
  assert.deepEqual(page.errors, []);
  await browser.close();
});

test("the page draws spots, carried and tinted light, and walkers' shadows as C does", async (t) => {
  for (const [i, shot] of SHOTS.entries()) {
    const [drawn, wanted] = [await page.render({ weather: "clear", ...shot }), readRaw(out(`${i + 1}.rgba`))];
    const [mean, wrong] = [meanDifference(drawn, wanted), changed(drawn, wanted).filter(Boolean).length];
    t.diagnostic(`${mean.toFixed(2)}, ${wrong} pixels`);
    assert.ok(mean < 2 && wrong < 60, `${JSON.stringify(shot)}: ${mean}, ${wrong} pixels`);
  }
});

test("the page's curves follow the moments of a climate's tables, and of its lights", async () => {
  const moments = await page.evaluate(async (wanted) => {
    const [{ colorOf, momentAt }, { world }] = [await import("gmm/moment.js"), globalThis.viewer];
    return wanted.map((at) => {
      const scene = world.scenes.find(({ name }) => name === at.scene);
      const moment = momentAt(world.constants, scene, { ...at, seconds: 0 });
      return { ...moment, lights: scene.lights.map((light, i) => colorOf(moment, light, i)) };
    });
  }, MOMENTS);
  const wanted = JSON.parse(fs.readFileSync(out("moments.json"), "utf8"));
  for (const [i, moment] of moments.entries()) {
    for (const [name, value] of Object.entries(wanted[i]).filter(([name]) => name !== "night")) {
      const [ours, theirs] = [[moment[name]].flat(2), [value].flat(2)];
      // The sun's way places the shadows. The rest is colour, for which this is under half a level of 255.
      const close = (part, j) => Math.abs(part - theirs[j]) < (name === "to_sun" ? 1e-5 : 5e-4 + 4e-3 * theirs[j]);
      assert.ok(ours.length && ours.every(close), `${JSON.stringify(MOMENTS[i])}: ${name} is ${ours}, not ${theirs}`);
    }
  }
});

test("an actor carries the lights of its look, unless they are put out", async () => {
  const actor = { x: 4.5, y: 10.5, look: "watchman/idle#0" };
  const shot = (lit) =>
    page.render({ ...SHOTS[4], center: [4.5, 10.5], width: 96, height: 64, actors: [{ ...actor, lit }] });
  assert.ok(changed(await shot(undefined), await shot(false)).filter(Boolean).length > 3000);
});

test("each scene offers its own weathers", async () => {
  const offered = async (name) => {
    await page.evaluate((name) => {
      globalThis.viewer.enter(name);
      globalThis.viewer.onChange();
    }, name);
    const buttons = page.locator("#weather button");
    return [await buttons.allTextContents(), await page.textContent("#weather [aria-pressed=true]")];
  };
  assert.deepEqual(await offered("vault"), [["Damp"], "Damp"]);
  assert.deepEqual(await offered("planet"), [["Clear", "Dust"], "Dust"]);
});
