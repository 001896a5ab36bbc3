// Each page opens in Firefox, shows its picture, and answers a key or a click.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, afterEach, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchFirefox } from "./support/firefox.mjs";
import { meanDifference } from "./support/page.mjs";
import { EDITS, PIPELINE, puppet } from "./support/puppet.mjs";
import { until } from "./support/studio.mjs";

const PAGES = `${PIPELINE}
gmm.output("rig.html", rig:page())
local yard = require("kit").meadow()
yard:place("house", 6, 5)
yard:place("fire", 10, 7)
yard:walker("villager", { { 5, 4 }, { 5, 8 } })
gmm.output("scene.html", gmm.web.page(yard))
gmm.output("scene.png", gmm.light.render(yard, { time = 0.7, width = 320, height = 180 }))
local picture = gmm.image.new(96, 64, function(x, y) return x * 2, y * 4, (x // 12 + y // 8) % 2 * 255 end)
gmm.output("player.html", gmm.fx.player(picture))
gmm.output("gray.png", gmm.fx.apply(picture, "grayscale"))
local strip = gmm.image.new(64, 64, "#0f0"):blit(gmm.image.new(20, 40, "#c04020"), 20, 10)
gmm.output("sheet", gmm.sheet({ S = strip, E = strip }, { cell = 64 }))`;
const STUDIO = `${PIPELINE}
gmm.output("plain.png", gmm.image.new(gmm.param("side", 8), 8, "#204060"))
gmm.gen.image("coin", { prompt = "A coin", file = "parts/head.png" })`;
const STAGE = ".view:not([hidden]) .stage > canvas";
const ENTER = "\uE007";

let firefox, files, url;
before(async () => {
  files = puppet(STUDIO);
  files.write("pipelines/pages.lua", PAGES);
  files.write("kit.lua", fs.readFileSync("tests/support/scene_kit.lua"));
  files.gmm("build", "pipelines/pages.lua", "-o", "out");
  [firefox, { url }] = await Promise.all([launchFirefox(), files.studio()]);
});
after(async () => {
  await firefox?.close();
  await files.remove();
});
afterEach(async () => assert.deepEqual(await firefox.errors(), []));

const open = (name) => firefox.goto(pathToFileURL(files.path(`out/${name}`)).href);
const showsText = (selector, text) =>
  firefox.until((selector, text) => document.querySelector(selector)?.textContent === text, selector, text);

// Waits until the canvas has a pixel near that colour.
const showsColor = (selector, color) =>
  firefox.until(
    (selector, color) => {
      const canvas = document.querySelector(selector);
      if (!canvas?.width) return false;
      const context = Object.assign(document.createElement("canvas"), {
        width: canvas.width,
        height: canvas.height,
      }).getContext("2d");
      context.drawImage(canvas, 0, 0);
      const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
      return data.some((_, i) => i % 4 === 0 && color.every((value, j) => Math.abs(data[i + j] - value) < 3));
    },
    selector,
    color,
  );
const [TORSO, HEAD] = [
  [0x30, 0xa0, 0x50],
  [0xe0, 0x90, 0x30],
];

function assertLike(output, dataUrl, levels) {
  files.write("../seen.png", Buffer.from(dataUrl.split(",")[1], "base64"));
  const [seen, wanted] = ["../seen.png", `out/${output}`].map((name) => ({ data: files.pixels(name) }));
  assert.equal(seen.data.length, wanted.data.length);
  assert.ok(meanDifference(seen, wanted) < levels, `${output} is off by ${meanDifference(seen, wanted)} levels`);
}

test("what a page throws is noticed", async () => {
  files.write("out/broken.html", "<!doctype html><script>missing()</script>");
  await open("broken.html");
  const errors = [];
  for (let tries = 0; !errors.length && tries < 500; tries++) errors.push(...(await firefox.errors()));
  assert.deepEqual(errors, ["ReferenceError: missing is not defined"]);
});

test("the gallery", async () => {
  await firefox.goto(`${url}#gallery?kind=output&name=plain.png`);
  await showsColor(STAGE, [0x20, 0x40, 0x60]);
  await firefox.drag('.field[data-name="side"] [type=range]', 20, 0);
  await until(url, ({ edits }) => edits.tweaks.side?.value > 8);
});

test("Review", async () => {
  await firefox.goto(`${url}#review?id=coin`);
  await showsColor(STAGE, HEAD);
  await firefox.click(".review .segments [aria-pressed=false]");
  await until(url, ({ edits }) => JSON.stringify(edits).includes("manual"));
});

test("the rig bench", async () => {
  await firefox.goto(`${url}#rig?part=torso`);
  await firefox.find(`${STAGE}[data-hash]:not([data-hash=""])`);
  await showsColor(STAGE, TORSO);
  await firefox.drag(STAGE, -20, 0);
  await until(url, ({ edits }) => edits.rigs?.puppet.placements.torso.cx < 60);
  await firefox.click('.rig [aria-label="Name"]');
  await firefox.type(`_2${ENTER}`);
  await until(url, ({ edits }) => edits.rigs.puppet.names?.torso === "torso_2");
  await firefox.click('.rig .list [data-name="head"]');
  await firefox.type("3");
  await firefox.find(`${STAGE}[data-hash]:not([data-hash=""])`);
  await firefox.until(() => /\/ [1-9]/.test(document.querySelector(".timeline .facts").textContent));
  await firefox.type(" ");
  await firefox.find(`${STAGE}[data-hash=""]`);
  await showsColor(STAGE, HEAD);
  assert.deepEqual(Object.keys(JSON.parse(files.read(EDITS)).rigs.puppet), ["names", "placements"]);
});

test("the scene page", async () => {
  await open("scene.html");
  await firefox.find("body[data-state=ready]");
  await firefox.type(" ");
  await firefox.find('#play:not([aria-label="Pause"])');
  const frame = await firefox.evaluate(async () => {
    const { viewer, eval: run } = document.defaultView;
    const { Renderer } = await run('import("gmm/gmm.js")');
    const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 180 });
    new Renderer(canvas, viewer.world).draw({ time: 0.7 });
    return canvas.toDataURL();
  });
  assertLike("scene.png", frame, 2);
});

test("the shader player", async () => {
  await open("player.html");
  await firefox.find("body[data-state=ready]");
  await firefox.click("#play");
  await showsText("#play", "Play");
  await firefox.evaluate(() =>
    [...document.querySelectorAll("#effects button")].find((it) => /grayscale/i.test(it.textContent)).click(),
  );
  await firefox.find("#effects [aria-pressed=true]");
  const frame = await firefox.evaluate(() => {
    const { player } = document.defaultView;
    player.draw();
    return player.canvas.toDataURL();
  });
  assertLike("gray.png", frame, 1);
});

test("the rig preview", async () => {
  await open("rig.html");
  await showsColor("#parts", TORSO);
  await firefox.click("#bones");
  await firefox.type(" ");
  await showsText("#play", "Play");
  assert.equal(await firefox.evaluate(() => document.querySelector("#bones").checked), true);
});

test("the sheet preview", async () => {
  await open("sheet.html");
  await showsColor("#stage", [0xc0, 0x40, 0x20]);
  await firefox.click("[name=grid]");
  await firefox.type(" ");
  await firefox.hold("d", true);
  await showsText("#heading", "E");
  await firefox.hold("d", false);
  assert.equal(await firefox.evaluate(() => document.querySelector("[name=grid]").checked), false);
});
