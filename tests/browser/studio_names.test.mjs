// Each thing in the gallery has its own controls, and they change what is built of it and nothing else.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch } from "./support/page.mjs";
import { GMM, openStudio, project, until } from "./support/studio.mjs";

const model = (material) => `return require("gmm.iso").model({
  params = { height = 0.8 },
  build = function(m, p) m:lathe({ profile = { { 0.3, 0 }, { 0.4, p.height } }, material = "${material}" }) end,
})`;
const PIPELINE = `local gmm = require("gmm")
for i = 1, 40 do gmm.iso.materials({ ["Glaze_of_the_" .. i .. "th_kiln"] = { color = "#fff", emissive = 1 } }) end
local props = gmm.iso.bake(gmm.iso.load("models/*.lua"), { tile = 32 })
gmm.output("props", props)
local function film(color)
  local frames = {}
  for i = 1, 12 do
    frames[i] = gmm.image.new(224, 256, "#0f0"):blit(gmm.image.new(60 + 20 * (i % 4), 180, color), 40, 40)
  end
  return gmm.video(gmm.image.mp4(frames, { fps = 10 }))
end
local loop = { start = gmm.param("start", 2), period = 4 }
gmm.output("walk.png", gmm.sheet({ walk = film("#c03020") }, { cell = 48, frames = 2, loop = loop }).image)
gmm.output("run.png", gmm.sheet({ run = film("#2030c0") }, { cell = 48, frames = 2 }).image)
local dot = gmm.image.new(8, 8, "#f80")
gmm.output("one.png", gmm.fx.apply(dot, { "portal", radius = 0.3 }))
gmm.output("two.png", gmm.fx.apply(dot, { "portal", radius = 0.4 }))
gmm.output("spin", gmm.pack(gmm.fx.frames(dot, "portal", { name = "spin", frames = 2 })))
gmm.output("tint.png", gmm.glsl.image("tint.glsl", { width = 8, height = 8 }))
gmm.output("the/longest/name_that_anyone/ever_gave_to_a_dot.png", dot)
if gmm.param("extra", true) then gmm.output("extra.png", dot) end
local yard = gmm.scene.join({ yard = gmm.scene.new(gmm.iso.bake(gmm.iso.load("models/a.lua")), { size = { 2, 2 } }) }).yard
yard:place("a", 1, 1)
gmm.output("yard.png", gmm.light.render(yard, { time = 0.5 }))`;
const SHADER = "// Red.\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(1, 0, 0, 1); }";
const EDITS = "pipelines/main.edits.json";
// As the first release named them: a clip by the first frame that was cut, and a named animation by its picture.
const STORED = {
  "the film, frame 2.key.shrink": { value: 5, was: 0 },
  "image.portal.edge": { value: 3, was: 1 },
  "material.rock.color": { value: "#406080", was: "#8e8c88" },
  "material.rock_light.color": { value: "#804060", was: "#406080" },
};

let browser, files, url, page;
before(async () => {
  files = project({
    "pipelines/main.lua": PIPELINE,
    "models/a.lua": model("rock_light"),
    "models/b.lua": model("plank"),
    "models/c.lua": model("plank").replace("params", "variants = 2, params"),
    "tint.glsl": SHADER,
    [EDITS]: JSON.stringify({ version: 1, tweaks: STORED }),
  });
  [browser, { url }] = await Promise.all([launch(), files.studio()]);
  page = await openStudio(browser, `${url}#gallery?kind=output&name=extra.png`);
  await page.showing();
});
after(async () => {
  await browser?.close();
  await files.remove();
  assert.deepEqual(page.errors, []);
});

const tweaks = () => JSON.parse(files.read(EDITS)).tweaks ?? {};
const field = (name) => page.locator(`.field[data-name="${name}"]`).first();
const box = (name) => field(name).locator("[type=text]");
const go = (place) => page.changes(() => page.goto(`${url}#gallery?${place}`));
const saved = (name, value) => until(url, ({ edits }) => edits.tweaks[name]?.value === value);

async function type(name, text) {
  await box(name).fill(text);
  await page.keyboard.press("Enter");
}

// The outputs' pixels, by name.
function build(...args) {
  assert.doesNotMatch(files.run("sh", "-c", `"$@" 2>&1`, "-", ...command(...args)).toString(), /any more/);
  const names = ["walk.png", "run.png", "one.png", "two.png", "spin.png", "props/a.png"];
  return Object.fromEntries(names.map((name) => [name, files.pixels(`../check/${name}`).toString("base64")]));
}
const command = (...args) => [GMM, "build", "pipelines/main.lua", "-o", "../check", ...args];
const changed = (a, b) => Object.keys(a).filter((name) => a[name] !== b[name]);

test("tweaks under earlier names build as they did, and renaming them changes nothing", async () => {
  const stored = build();
  const plain = [
    "walk.key.shrink=0",
    "image.portal~2.edge=1",
    "spin.portal.edge=1",
    "material.rock_light.color=#406080",
  ];
  assert.deepEqual(changed(stored, build(...plain.flatMap((define) => ["-D", define]))), [
    "walk.png",
    "two.png",
    "spin.png",
    "props/a.png",
  ]);
  await go("kind=key&name=walk.key");
  assert.equal(await box("walk.key.shrink").inputValue(), "5");
  await page.getByRole("button", { name: "Rename them" }).click();
  await saved("walk.key.shrink", 5);
  assert.equal(tweaks()["the film, frame 2.key.shrink"], undefined);
  assert.deepEqual(changed(stored, build()), []);
  // Another loop keeps the tweak.
  assert.deepEqual(changed(build("-D", "start=3"), build("-D", "start=3", "-D", "walk.key.shrink=0")), ["walk.png"]);
});

test("a clip in a sheet has one tile, which takes a mask of the clip's size", async () => {
  await page.getByLabel("Group").selectOption("Keyed");
  assert.deepEqual((await page.locator(".tile > span").allTextContents()).sort(), ["run.key", "walk.key"]);
  const before = build();
  await go("kind=key&name=run.key");
  files.run("convert", "-size", "224x256", "xc:black", "-fill", "white", "-draw", "rectangle 0,0 223,99", "../m.png");
  files.write("../damaged.png", "\x89PNG and no more");
  async function drop(name) {
    const choosing = page.waitForEvent("filechooser");
    await page.getByLabel("drop", { exact: true }).click();
    await (await choosing).setFiles(`${files.home}/${name}`);
  }
  await drop("damaged.png");
  await page.locator("#toast", { hasText: /Not saved.*damaged.png/ }).waitFor();
  await type("run.key.soft", "2.5");
  await page.locator("#toast", { hasText: /Not saved.*soft.*2\.5/ }).waitFor();
  await drop("m.png");
  await saved("run.key.drop", "uploads/m.png");
  assert.deepEqual(changed(before, build()), ["run.png"]);
});

test("effects on one picture are tuned apart", async () => {
  const before = build();
  await go("kind=output&name=spin&clip=spin");
  await type("spin.portal.radius", "0.2");
  await saved("spin.portal.radius", 0.2);
  await go("kind=output&name=one.png");
  await page.changes(() => type("image.portal.center.x", "0.2"));
  assert.deepEqual(changed(before, build()), ["one.png", "spin.png"]);
  await go("kind=output&name=two.png");
  assert.equal(await box("image.portal~2.radius").inputValue(), "0.4");
});

test("Space plays after a click on a button, and presses one that Tab has led to", async () => {
  await go("kind=output&name=spin&clip=spin");
  const [pivot, play] = [page.getByRole("button", { name: "Pivot" }), page.locator(".transport button")];
  const seen = async () => [await play.textContent(), await pivot.getAttribute("aria-pressed")];
  await pivot.click();
  await page.keyboard.press("Space");
  assert.deepEqual(await seen(), ["Play", "true"]);
  await page.keyboard.press("Space");
  await pivot.focus();
  await page.keyboard.press("Space");
  assert.deepEqual(await seen(), ["Pause", "false"]);
});

test("a material keeps its tweak when its ancestor gets one, and follows it otherwise", async () => {
  await go("kind=output&name=props&clip=a");
  await page.changes(() => type("material.rock_light.color", "#ff0000"));
  const red = await page.pixels();
  await page.locator("summary", { hasText: "Materials" }).click();
  await page.getByLabel("Find a material").fill("ROCK Color");
  await type("material.rock.color", "#0000ff");
  await saved("material.rock.color", "#0000ff");
  assert.equal(build()["props/a.png"], red.toString("base64"));
  await page.changes(() => field("material.rock_light.color").getByRole("button").click());
  assert.equal(await box("material.rock_light.color").inputValue(), "#0000ff");
  assert.equal(build()["props/a.png"], (await page.pixels()).toString("base64"));
});

test("a scene has no render's controls, and heights are greys", async () => {
  await go("kind=scene&name=yard&time=0.5");
  await page.getByText("This has no parameters").waitFor();
  await go("kind=output&name=props&clip=b&layer=height");
  const pixels = await page.pixels();
  assert.ok(pixels.every((byte, i) => i % 4 === 3 || byte === pixels[i - (i % 4)]));
  assert.ok(new Set(pixels).size > 10);
});

test("the address holds the sprite, all materials are listed, and nothing is cut off in a small window", async () => {
  await go("kind=model&name=c");
  const sprite = page.getByLabel("Sprite");
  const [second] = await sprite.selectOption({ index: 1 });
  await page.reload();
  await page.showing();
  assert.equal(await sprite.inputValue(), second);

  await page.locator("summary", { hasText: "Materials" }).click();
  await page.getByLabel("Find a material").fill("glaze");
  assert.equal(await page.locator("details .field[data-name]").count(), 120);
  assert.equal(await field("material.Glaze_of_the_1th_kiln.emissive").getByRole("slider").getAttribute("max"), "1");

  await page.setViewportSize({ width: 720, height: 720 });
  await page.getByLabel("Search").fill("longest");
  for (const place of [
    "kind=output&name=the/longest/name_that_anyone/ever_gave_to_a_dot.png",
    "kind=scene&name=yard",
  ]) {
    await go(place);
    assert.deepEqual(await page.cutOff(), []);
  }
  await page.getByLabel("Search").fill("");
  await page.setViewportSize({ width: 1280, height: 720 });
});

test("a broken model keeps its last picture, and never shows another's", async () => {
  await go("kind=output&name=props&clip=b");
  const good = await page.hash();
  files.write("models/b.lua", model("plonk"));
  await page.locator(".culprit", { hasText: "plonk" }).waitFor();
  const refused = page.waitForResponse((it) => it.url().endsWith("gallery/look") && !it.ok());
  await page.getByRole("button", { name: "Before" }).click();
  await refused;
  await page.getByRole("button", { name: "Before", pressed: true }).click();
  assert.equal(await page.hash(), good);
  await go("kind=output&name=spin&clip=spin");
  await page.locator(".transport", { hasText: "2 / 2" }).waitFor();
  await page.goto(`${url}#gallery?kind=output&name=props&clip=b`);
  await page.locator('.stage > canvas[data-hash=""]').waitFor();
  assert.equal(await field("spin.portal.radius").count(), 0);
  await page.changes(() => files.write("models/b.lua", model("plank")));
});

test("a shader's error shows the shader's lines, and an edit may remove the tile in view", async () => {
  await go("kind=shader&name=shader.tint");
  files.write("tint.glsl", SHADER.replace("vec4(1,", "vec4(oops,"));
  await page.locator(".culprit", { hasText: "oops" }).waitFor();
  files.write("tint.glsl", SHADER);
  await page.locator("#problems").waitFor({ state: "hidden" });
  await go("kind=output&name=extra.png");
  await page.changes(() => field("extra").getByRole("checkbox").click());
  assert.equal(tweaks().extra.value, false);
  await page.locator("#problems").waitFor({ state: "hidden" });
});
