// Real work in the gallery, after which a command-line build must give the pixels that the page showed.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { launch } from "./support/page.mjs";
import { openStudio, project, until } from "./support/studio.mjs";

const JAR = `local iso = require("gmm.iso")
return iso.model({
  params = { height = 0.8, sides = 8 },
  build = function(m, p)
    m:lathe({ profile = { { 0.3, 0 }, { 0.4, p.height } }, material = "plank" })
  end,
})`;
const HOSTILE = "<img src=x onerror=alert(1)> 图";
const PIPELINE = `local gmm = require("gmm")
local props = gmm.iso.bake(gmm.iso.load("models/*.lua"))
gmm.output("props", props)
local shot = gmm.image.load("shot.png")
gmm.output("keyed.png", function() return gmm.key(shot) end)
gmm.output("gray.png", gmm.fx.apply(shot, "grayscale"))
gmm.output("tint.png", gmm.glsl.image("tint.glsl", { width = 8, height = 8, uniforms = { tint = "#204060" } }))
local blink = gmm.sprites.new()
for i = 0, 2 do blink:add("blink/" .. i, gmm.image.new(gmm.param("side", 4), 4, { 100 * i, 0, 0 })) end
blink:add(${JSON.stringify(HOSTILE)}, gmm.image.new(2, 2, "#fff"))
gmm.output("more", blink:animate("blink", { "blink/0", "blink/1", "blink/2" }))
local yard = gmm.once(function()
  local scene = gmm.scene.new(props, { size = { 3, 3 }, climate = { weather = { clear = {}, dust = { tint = "#f80" } } } })
  scene:place("jar", 1, 1)
  return gmm.scene.join({ yard = scene }).yard
end)
gmm.output("yard.png", function() return gmm.light.render(yard(), { time = 0.5, width = 96, height = 64 }) end)`;
const EDITS = "pipelines/main.edits.json";

let browser, files, url, page;
before(async () => {
  files = project({
    "pipelines/main.lua": PIPELINE,
    "models/jar.lua": JAR,
    "tint.glsl": "uniform vec3 tint; void mainImage(out vec4 c, vec2 p) { c = vec4(tint, 1); }",
  });
  files.run("convert", "-size", "32x32", "xc:lime", "-fill", "#c03020", "-draw", "rectangle 8,8 23,23", "shot.png");
  [browser, { url }] = await Promise.all([launch(), files.studio()]);
  page = await openStudio(browser, url);
  await page.showing();
});
after(async () => {
  await browser?.close();
  await files.remove();
  assert.deepEqual(page.errors, []);
});

const tweaks = () => JSON.parse(files.read(EDITS)).tweaks ?? {};
const field = (name, on = page) => on.locator(`.field[data-name="${name}"]`);
const go = (place) => page.changes(() => page.goto(`${url}#gallery?${place}`));
const JAR_PLACE = "kind=output&name=props&clip=jar";

async function type(name, text, on = page) {
  await field(name, on).locator("[type=text]").fill(text);
  await on.keyboard.press("Enter");
}

async function assertBuildGives(output, shown) {
  files.gmm("build", "pipelines/main.lua", "--no-cache", "--only", output, "-o", "../check");
  assert.ok(files.pixels(`../check/${output}`).equals(shown ?? (await page.pixels())), output);
}

test("a model's slider, with undo, redo and before", async () => {
  const [plain, slider] = [await page.hash(), field("jar.height").getByRole("slider")];
  const box = await slider.boundingBox();
  await page.changes(async () => {
    await page.mouse.move(box.x + box.width / 2, box.y + 10);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width + 20, box.y + 10, { steps: 8 });
    await page.mouse.up();
  });
  await until(url, ({ edits }) => edits.tweaks["jar.height"]?.value === 1.6);
  assert.deepEqual(tweaks(), { "jar.height": { value: 1.6, was: 0.8 } });

  await page.keyboard.press("Control+z");
  await page.showing(plain);
  assert.deepEqual(tweaks(), {}, "a drag is one step");
  await page.changes(() => page.keyboard.press("Control+y"));
  await assertBuildGives("props/jar.png");

  await page.changes(() => type("material.plank.color", "#3366cc"));
  await assertBuildGives("props/jar.png");

  const [before] = await Promise.all([
    page.waitForResponse((response) => response.request().postData()?.includes("untweaked")),
    page.getByRole("button", { name: "Before" }).click(),
  ]);
  assert.ok((await before.text()).includes(plain));
  await page.keyboard.press("b");
  await page.changes(() => page.keyboard.press("3"));
  assert.match(page.url(), /layer=normal/);
  await page.changes(() => page.keyboard.press("1"));
});

test("a bake's style and light, with a quick picture before the real one", async () => {
  const [plain, canvas] = [await page.hash(), ".view:not([hidden]) .stage > canvas"];
  async function change(act) {
    const drafted = page.evaluate(
      (selector) =>
        new Promise((resolve) => {
          const stage = document.querySelector(selector);
          new MutationObserver(() => "draft" in stage.dataset && resolve(stage.dataset.hash)).observe(stage, {
            attributes: true,
          });
        }),
      canvas,
    );
    await act();
    await page.locator(`${canvas}:not([data-draft], [data-hash="${await drafted}"])`).waitFor();
    return page.hash();
  }
  const hd = await change(() => field("look.plain.style").getByRole("combobox").selectOption("hd"));
  assert.notEqual(await change(() => type("look.plain.sun_height", "20")), hd);
  await assertBuildGives("props/jar.png");
  await page.getByRole("button", { name: "Undo" }).click();
  await page.showing(hd);
  await page.getByRole("button", { name: "Undo" }).click();
  await page.showing(plain);
});

test("the light's sliders span their options, and their first step is automatic", async () => {
  const plain = await page.hash();
  const slider = (name) => field(`look.plain.${name}`).getByRole("slider");
  const span = (name) => slider(name).evaluate(({ min, max }) => [Number(min), Number(max)]);
  assert.deepEqual(await Promise.all(["sun_around", "sun_height", "sun_strength", "exposure"].map(span)), [
    [-1, 360],
    [-0.1, 90],
    [-0.01, 8],
    [-6, 6],
  ]);
  await page.changes(() => slider("sun_strength").press("ArrowRight"));
  await slider("sun_strength").press("ArrowLeft");
  await page.showing(plain);
  assert.equal(await field("look.plain.sun_color").locator("[type=color]").count(), 1);
});

test("a saved file, an error at its line, and a new model", async () => {
  await page.changes(() => files.write("models/jar.lua", JAR.replace("0.4,", "0.2,")));
  await assertBuildGives("props/jar.png");
  const good = await page.hash();
  files.write("models/jar.lua", JAR.replace('"plank"', '"plonk"'));
  await page.locator(".culprit", { hasText: "plonk" }).waitFor();
  assert.match(await page.locator(".problem p").textContent(), /^models\/jar.lua:5: .*"plank"/);
  assert.equal(await page.hash(), good);
  await page.changes(() => files.write("models/jar.lua", JAR));
  files.write("models/urn.lua", JAR);
  await page.locator(".tile[title=urn]").first().waitFor();
  await page.locator("#problems").waitFor({ state: "hidden" });
});

test("the keyer's options and a dropped mask, over the matte", async () => {
  await go("kind=key&name=shot.key&layer=matte");
  await page.changes(() => type("shot.key.shrink", "2"));
  files.run("convert", "-size", "32x32", "xc:black", "-fill", "white", "-draw", "rectangle 0,0 15,31", "../mask.png");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByLabel("drop", { exact: true }).click(),
  ]);
  await page.changes(() => chooser.setFiles(`${files.home}/mask.png`));
  const matte = await page.pixels();
  assert.deepEqual(
    [12, 18, 22].map((x) => matte[4 * (16 * 32 + x)]),
    [0, 255, 0],
  );
  await page.changes(() => page.getByRole("button", { name: "color", exact: true }).click());
  await assertBuildGives("keyed.png");
});

test("an effect, a shader and a render's hour", async () => {
  await go("kind=effect&name=shot.grayscale");
  await page.changes(() => type("shot.grayscale.strength", "0.5"));
  await assertBuildGives("gray.png");
  await go("kind=shader&name=shader.tint");
  await page.changes(() => type("shader.tint.tint", "#ff8000"));
  assert.deepEqual([...(await page.pixels()).subarray(0, 4)], [255, 128, 0, 255]);
  await assertBuildGives("tint.png");
  await go("kind=output&name=yard.png");
  await page.changes(() => type("yard@0.5.time", "0.7"));
  await assertBuildGives("yard.png");
  await go("kind=scene&name=yard");
  const saved = files.read(EDITS);
  await page.changes(() => page.getByRole("slider", { name: "Time", exact: true }).press("End"));
  const weather = page.getByRole("combobox", { name: "Weather", exact: true });
  assert.deepEqual(await weather.locator("option").allTextContents(), ["clear", "dust"]);
  await page.changes(() => weather.selectOption("dust"));
  assert.equal(files.read(EDITS), saved, "a scene's slider is no edit");
});

test("search, playback and a pipeline's parameter by keyboard; names are text", async () => {
  await page.keyboard.press("/");
  await page.keyboard.type("more blink");
  await page.keyboard.press("Enter");
  await page.locator(".transport", { hasText: "3 / 3" }).waitFor();
  await page.keyboard.press("Space");
  await page.getByRole("button", { name: "Play" }).waitFor();
  await page.locator(".transport input").press("Home");
  await page.locator(".transport input").press("ArrowRight");
  await page.locator(".transport", { hasText: "2 / 3" }).waitFor();
  await page.changes(() => type("side", "6"));
  await assertBuildGives("more/blink/1.png");
  await page.getByLabel("Search").fill("onerror");
  await page.locator(".tile canvas").click();
  await page.locator("h1", { hasText: HOSTILE }).waitFor();
  assert.equal(await page.locator("main img").count(), 0);
});

test("two tabs and an editor lose no edit", async () => {
  await go(JAR_PLACE);
  const other = await openStudio(browser, `${url}#gallery?${JAR_PLACE}`);
  await other.showing();
  await field("jar.height", other).locator("[type=text]").fill("0.3");
  await other.changes(() => type("jar.height", "1.2"));
  await other.keyboard.press("Enter");
  await other.locator("#toast", { hasText: "changed elsewhere" }).waitFor();
  assert.equal(tweaks()["jar.height"].value, 1.2);
  assert.equal(await field("jar.height", other).locator("[type=text]").inputValue(), "1.2");
  await other.close();

  const edited = JSON.parse(files.read(EDITS));
  edited.tweaks["jar.height"].value = 0.5;
  await page.changes(() => files.write(EDITS, JSON.stringify(edited)));
  await page.keyboard.press("Control+z");
  await page.locator("#toast", { hasText: "changed elsewhere" }).waitFor();
  assert.equal(tweaks()["jar.height"].value, 0.5);
});

test("the studio's own build is the command line's", async () => {
  files.gmm("build", "pipelines/main.lua", "--no-cache", "-o", "../check");
  const same = (name) =>
    fs.existsSync(files.path(`assets/main/${name}`)) &&
    files.read(`assets/main/${name}`) === files.read(`../check/${name}`);
  await until(url, ({ build }) => build.status === "done" && ["props/jar.png", "keyed.png", "yard.png"].every(same));
});
