// The exporter, the renderer and the page's controls, on a small world.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { build, changed, launch, mean, meanDifference, open, readRaw, scratch } from "./support/page.mjs";

const TITLE = `</title><script>globalThis.pwned = 1</script> {{world}} %1 "农场" &amp;`;
const ATTIC = "<img src=x onerror=globalThis.pwned=1>";
const SHOTS = [
  { scene: "yard", time: 0.3 },
  { scene: "yard", time: 0.7, seconds: 1.3, cutaway: "hide" },
  { scene: "yard", time: 0.94, seconds: 0.6 },
  { scene: "yard", time: 0.5, weather: "rain", seconds: 7, cutaway: "off", width: 201, height: 113 },
  { scene: "yard", time: 0.26, weather: "fog", hide: ["store"] },
  { scene: "room", time: 0.3 },
  { scene: "room", time: 0.7, cutaway: "hide", weather: "fog" },
  { scene: "room", time: 0, seconds: 2.6 },
  ...["sun", "ambient", "lamps", "fill", "shafts", "emissive", "specular"].map((term) => ({
    scene: "room",
    time: 0.32,
    term,
  })),
];
const GLAZED = [
  { scene: "garden", time: 0.36, term: "sun", hide: ["glass"] },
  { scene: "garden", time: 0.29 },
  { scene: "porch", time: 0.3, term: "sun", cutaway: "hide", hide: ["glass"] },
  { scene: "porch", time: 0.28, term: "shafts", hide: ["glass"] },
];
const PIPELINE = `
local gmm, kit = require("gmm"), require("kit")
local yard = kit.meadow()
yard.start = { 9.5, 9.5 }
yard:place("house", 6, 5)
yard:place("crate", 11, 9)
yard:place("pole", 8, 10)
yard:place("fire", 10, 7)
yard:place("rug", 5, 9)
yard:walker("villager", { { 5, 4 }, { 5, 8 } })
yard:door(7, 8, "room")
local room = kit.room(
  { ["+x"] = { "window_gold", "window_azure", "window" }, ["+y"] = { "window_rose", [3] = "door" } },
  { size = { 7, 6 }, ceiling = 2.25, building = "house" }
)
room:place("bench", 2, 2)
room:place("fire", 1, 1)
room:hang("picture", 3, 0, "-y")
room:door(3, 5, "yard")
local attic = kit.room({}, { size = { 3, 3 }, ceiling = 2.25, building = "house", storey = 1, title = [[${ATTIC}]] })
local scenes = gmm.scene.join({ yard = yard, room = room, attic = attic })
gmm.output("page.html", gmm.web.page(scenes, { title = [[${TITLE}]] }))
gmm.output("web", gmm.web.module(scenes))
gmm.output("alone.html", gmm.web.page(kit.meadow()))
local garden = kit.meadow()
garden:place("shelter", 8, 5)
for _, x in ipairs({ 5, 6, 7, 12 }) do garden:place("screen_green", x, 6) garden:place("screen_green", x, 7) end
local porch = kit.room({ ["+x"] = { "window_double", "window_gold", "window", "window" }, ["-x"] = { "window_rose" } })
for y = 1, 3 do porch:place("screen_green", 5, y) end
local glazed = gmm.scene.join({ garden = garden, porch = porch })
gmm.output("glazed.html", gmm.web.page(glazed))
for i, shot in ipairs(gmm.json.decode([=[${JSON.stringify([...SHOTS, ...GLAZED])}]=])) do
  local scene = scenes[shot.scene] or glazed[shot.scene]
  shot.scene, shot.width, shot.height = nil, shot.width or 320, shot.height or 180
  gmm.output(i .. ".rgba", gmm.light.render(scene, shot):pixels())
end
gmm.output("albedo.rgba", room:gbuffer({ width = 320, height = 180 }):pixels("albedo"))
`;

const project = scratch();
const out = (name) => path.join(project, "out", name);
let browser, page;

function buildPipeline(text) {
  fs.writeFileSync(path.join(project, "world.lua"), text);
  build(path.join(project, "world.lua"), out(""));
}

const state = () =>
  page.evaluate(() => {
    const { scene, visitor, settings, center } = globalThis.viewer;
    return { ...settings, scene: scene.name, x: visitor.x, y: visitor.y, look: visitor.actors[0].look, center };
  });

async function hold(key, seconds) {
  await page.keyboard.down(key);
  await page.advance(seconds);
  const during = await state();
  await page.keyboard.up(key);
  await page.advance(0.2);
  return during;
}

const press = (name) => page.getByRole("button", { name, exact: true }).click();

before(async () => {
  fs.copyFileSync("tests/support/scene_kit.lua", path.join(project, "kit.lua"));
  buildPipeline(PIPELINE);
  browser = await launch();
  page = await open(browser, out("page.html"));
});

after(async () => {
  await browser.close();
});

test("the page draws what C draws, in every weather, cutaway and term", async (t) => {
  const found = [];
  for (const [i, shot] of SHOTS.entries())
    found.push(meanDifference(await page.render(shot), readRaw(out(`${i + 1}.rgba`))));
  t.diagnostic(found.map((value) => value.toFixed(2)).join(" "));
  found.forEach((value, i) => assert.ok(value < 2, `${JSON.stringify(SHOTS[i])}: ${value}`));
  assert.ok(meanDifference(await page.render({ scene: "room", layer: "albedo" }), readRaw(out("albedo.rgba"))) < 2);
  assert.ok(
    meanDifference(await page.render({ ...SHOTS[5], time: 0.32 }), readRaw(out("6.rgba"))) > 2,
    "half an hour shows",
  );
});

test("the page tints as C does, outdoors and behind several panes", async (t) => {
  const glazed = await open(browser, out("glazed.html"));
  for (const [i, shot] of GLAZED.entries()) {
    // A wrong tint covers too little of the frame to move the mean, so pixels are counted.
    const wrong = changed(await glazed.render(shot), readRaw(out(`${SHOTS.length + i + 1}.rgba`))).filter(Boolean);
    t.diagnostic(`${wrong.length} pixels`);
    assert.ok(wrong.length < 60, `${JSON.stringify(shot)}: ${wrong.length} pixels`);
  }
  await glazed.close();
});

test("names stay text", async () => {
  assert.equal(await page.title(), TITLE);
  assert.equal(await page.textContent("h1"), TITLE);
  assert.deepEqual(await page.locator("#places button").allTextContents(), ["Yard", "Room", ATTIC]);
  assert.equal(await page.evaluate(() => globalThis.pwned), undefined);
  await page.evaluate(() => (document.querySelector("h1").hidden = true)); // it fills so small a window
});

test("the visitor faces the way they walk, and stops at what is solid", async () => {
  for (const [key, dx, dy, turn] of [
    ["s", 0, 1, 0],
    ["ArrowUp", 0, -1, 2],
    ["a", -1, 0, 1],
    ["d", 1, 0, 3],
  ]) {
    const from = await state();
    const to = await hold(key, 0.2);
    assert.deepEqual([Math.sign(to.x - from.x), Math.sign(to.y - from.y), to.look], [dx, dy, `villager/walk#${turn}`]);
    assert.equal((await state()).look, `villager/idle#${turn}`);
  }
  const { x, y } = await hold("d", 3);
  assert.ok(x > 10.6 && x < 11.1 && y === 9.5, `the crate starts at 11.1, and they are at ${x}, ${y}`);
});

test("a click walks round what is in the way", async () => {
  await page.look();
  const at = await page.evaluate(async () => (await import("gmm/gmm.js")).project(globalThis.viewer.view, [12.5, 9.5]));
  await page.mouse.click(...at);
  for (let i = 0; i < 20; i++) {
    await page.advance(0.1);
    const { x, y } = await state();
    assert.ok(Math.max(Math.abs(x - 11.5), Math.abs(y - 9.5)) > 0.4, "inside the crate");
  }
  const { x, y } = await state();
  assert.deepEqual([x, y], [12.5, 9.5]);
});

test("walking through a door leads in and out again, and keys change storey", async () => {
  await page.evaluate(() => globalThis.viewer.enter("yard", [7.5, 9.5]));
  assert.equal((await hold("w", 2)).scene, "room");
  assert.equal((await hold("w", 0.4)).scene, "room");
  for (const [key, scene] of [
    ["PageUp", "attic"],
    ["PageUp", "attic"],
    ["PageDown", "room"],
  ]) {
    await page.keyboard.press(key);
    assert.equal((await state()).scene, scene);
  }
  assert.equal((await hold("s", 2)).scene, "yard");
  await page.look();
  await page.click("#door");
  assert.equal((await state()).scene, "room");
});

test("each visible control changes the picture, and pausing stills it", async () => {
  await press("Pause");
  let last = await page.look();
  await page.advance(1);
  assert.deepEqual(await page.look(), last);
  const view = () => page.getByText("View", { exact: true }).click();
  const controls = {
    time: () => page.getByLabel("Time of day").fill("450"),
    weather: () => press("Rain"),
    place: () => press("Yard"),
    role: () => view().then(() => press("Store")),
    back: () => press("Room"),
    cutaway: () => view().then(() => press("Off")),
    layer: () => press("Normal"),
    term: () => press("Ambient"),
  };
  for (const [name, use] of Object.entries(controls)) {
    await use();
    const now = await page.look();
    assert.ok(mean(changed(now, last)) > 0.002, name);
    last = now;
  }
  assert.equal(await page.textContent("#clock"), "07:30");
  assert.equal(await page.getByRole("button", { name: "Rain" }).getAttribute("aria-pressed"), "true");
  await view();
  await press("Zoom in");
  assert.equal((await page.look()).width, last.width / 2);
});

test("the day passes in eight minutes", async () => {
  const from = (await state()).time;
  await page.keyboard.press("Space");
  await page.advance(48);
  await page.keyboard.press("Space");
  assert.ok(Math.abs((await state()).time - from - 0.1) < 0.001);
});

test("it says that it has lost its context, even in the middle of a frame, and then draws again", async () => {
  const first = await page.look();
  const [said, after] = await page.evaluate(async () => {
    const { canvas } = globalThis.viewer;
    const gl = canvas.getContext("webgl2");
    const loser = gl.getExtension("WEBGL_lose_context");
    const event = (name) => new Promise((resolve) => canvas.addEventListener(name, () => setTimeout(resolve)));
    // A frame of another size makes its textures anew, and asks for their limit.
    gl.getParameter = (name) => (delete gl.getParameter, loser.loseContext(), gl.getParameter(name));
    globalThis.viewer.zoom(1);
    globalThis.viewer.draw();
    await event("webglcontextlost");
    globalThis.viewer.zoom(-1);
    globalThis.viewer.draw();
    const said = canvas.ownerDocument.body.innerText;
    loser.restoreContext();
    await event("webglcontextrestored");
    return [said, canvas.checkVisibility()];
  });
  assert.match(said, /taken away this page's graphics/);
  assert.ok(after);
  assert.deepEqual(await page.look(), first);
  assert.deepEqual(
    page.errors.filter((error) => !error.includes("CONTEXT_LOST_WEBGL")),
    [],
  );
});

test("the renderer names a wrong option", async () => {
  await assert.rejects(page.render({ scene: "cellar" }), /unknown scene "cellar"; there are: yard, room, attic/);
  await assert.rejects(page.render({ hour: 3 }), /unknown option "hour"/);
  await assert.rejects(page.render({ time: NaN }), /must be finite/);
  await assert.rejects(page.render({ center: null }), /must be finite/);
  await assert.rejects(page.render({ actors: {} }), /actors must be a list/);
  const look = await page.evaluate(() => Object.keys(globalThis.viewer.world.scenes[0].looks)[0]);
  await assert.rejects(page.render({ actors: [{ x: 1, y: 1, look, seconds: NaN }] }), /and seconds must be finite/);
});

test("a canvas with no pixels is left alone, and a world that was not awaited is named", async () => {
  const [error, message] = await page.evaluate(async () => {
    const { Renderer } = await import("gmm/gmm.js");
    const canvas = new OffscreenCanvas(0, 8);
    new Renderer(canvas, globalThis.viewer.world).draw();
    const unawaited = async () => new Renderer(canvas, Promise.resolve(globalThis.viewer.world));
    return [canvas.getContext("webgl2").getError(), await unawaited().catch(({ message }) => message)];
  });
  assert.equal(error, 0);
  assert.match(message, /expected a world/);
});

test("a lone scene with no walker, light or stamp is a page that pans", async () => {
  const alone = await open(browser, out("alone.html"), { width: 160, height: 90 });
  const first = await alone.look();
  await alone.keyboard.press("ArrowLeft");
  assert.ok(meanDifference(await alone.look(), first) > 0.2);
  assert.deepEqual(alone.errors, []);
});

test("the manual's game runs on the exported module", async () => {
  const manual = fs.readFileSync("docs/web.md", "utf8");
  const [html, js] = ["html", "js"].map((kind) => manual.match(new RegExp(`\`\`\`${kind}\n(.*?)\`\`\``, "s"))[1]);
  const game = html.replace("</script>", `${js.replace('"barrel"', '"crate"')}globalThis.scene = scene;</script>`);
  const tab = await browser.newPage();
  // Every request is answered from the output folder.
  await tab.route("**", (route) => {
    const file = new URL(route.request().url()).pathname;
    return route.fulfill(file === "/" ? { body: game, contentType: "text/html" } : { path: out(file) });
  });
  await tab.addInitScript(() => {
    globalThis.firstFrame = new Promise((resolve) => (globalThis.requestAnimationFrame = resolve));
  });
  await tab.goto("http://localhost/");
  const [red, green] = await tab.evaluate(async () => {
    (await globalThis.firstFrame)(0);
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(document.querySelector("canvas"), -320, -220);
    return [...context.getImageData(0, 0, 1, 1).data];
  });
  assert.ok(green > red && green > 60, `lit grass, not ${red}, ${green}`);
  await tab.evaluate(() => document.querySelector("canvas").onclick({ offsetX: 320, offsetY: 220 }));
  const removed = await tab.evaluate(() => {
    const count = globalThis.scene.pieces.length;
    // The house, twice before the next frame.
    for (let i = 0; i < 2; i++) document.querySelector("canvas").oncontextmenu({ offsetX: 320, offsetY: 100 });
    return count - globalThis.scene.pieces.length;
  });
  assert.equal(removed, 1);
});

test("a browser without WebGL2 is told so", async () => {
  const old = await launch("--disable-webgl2");
  const tab = await open(old, out("page.html"));
  const shown = await tab.locator("body").innerText();
  await old.close();
  assert.match(shown, /^This needs WebGL2/);
});

test("the exporter names the line and the cause of bad input", () => {
  for (const [call, message] of [
    ["s, { player = 'ghost' }", /unknown sprite "ghost\/idle"/],
    ["s, { scene = 'attic' }", /unknown scene "attic"/],
    ["s, { titel = 'x' }", /unknown option "titel"/],
    ["s, { pieces = { 'sofa*' } }", /unknown sprite "sofa\*"/],
    ["s, { max_size = 16 }", /larger than a page of 16x16/],
    ["{}", /the scenes/],
    ["{ a = 1 }", /"a" must be a scene/],
    ["{ s, s }", /two scenes are named/],
  ]) {
    const text = `local gmm, s = require("gmm"), require("kit").meadow()\ngmm.output("x.html", gmm.web.page(${call}))`;
    assert.throws(
      () => buildPipeline(text),
      ({ stderr }) => message.test(stderr) && stderr.includes("world.lua:2:"),
      call,
    );
  }
});
