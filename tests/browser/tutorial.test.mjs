// Follows docs/tutorial.md from an empty folder, and plays the result.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { launch } from "./support/page.mjs";
import { openStarfall, play } from "./support/starfall.mjs";

const MANUAL = fs.readFileSync("docs/tutorial.md", "utf8");
const home = fs.mkdtempSync(path.join(os.tmpdir(), "gmm-tutorial-"));
const project = path.join(home, "starfall");
const read = (name) => fs.readFileSync(path.join(project, name), "utf8");
let browser, page, said;

before(async () => {
  const commands = MANUAL.match(/^(gmm|cd) .*$/gm).join("\n");
  const env = { ...process.env, PATH: `${path.resolve("build")}:${process.env.PATH}` };
  const result = spawnSync("sh", ["-ec", commands], { cwd: home, env, encoding: "utf8" });
  assert.equal(result.status, 0, (said = result.stderr));
  browser = await launch();
  page = await openStarfall(browser, project);
});

after(async () => {
  await browser?.close();
  fs.rmSync(home, { recursive: true });
});

test("the manual shows the template's own code, which builds one page with no warning", () => {
  const blocks = [...MANUAL.matchAll(/```(lua|js)\n(.*?)```/gs)];
  assert.equal(blocks.length, 5);
  for (const [, language, code] of blocks) {
    if (language === "lua") assert.equal(code, read(code.match(/^-- (\S+)/)[1]));
    else assert.ok(read("game.js").replace(/^ +/gm, "").includes(code), code);
  }
  assert.doesNotMatch(said, /warning/);
  assert.equal(JSON.parse(read("assets/game/atlas.phaser.json")).textures.length, 1);
  const tested = JSON.parse(fs.readFileSync("package.json", "utf8")).devDependencies.phaser;
  assert.equal(JSON.parse(read("package.json")).dependencies.phaser, tested);
});

test("the keyed clip is one whole hop, with no screen left on it", async () => {
  const { frameRate, frames } = JSON.parse(read("assets/game/atlas.anims.json")).anims.find(
    (a) => a.key === "jelly/hop",
  );
  assert.equal(frames.length / frameRate, 12 / 15);
  const { textures } = JSON.parse(read("assets/game/atlas.phaser.json"));
  for (const { filename, frame } of textures[0].frames.filter((f) => f.filename.startsWith("jelly/"))) {
    const crop = `${project}/assets/game/atlas.png[${frame.w}x${frame.h}+${frame.x}+${frame.y}]`;
    const bytes = execFileSync("convert", [crop, "-depth", "8", "rgba:-"]);
    let green = 0;
    for (let i = 0; i < bytes.length; i += 4)
      green += bytes[i + 3] > 64 && bytes[i + 1] > Math.max(bytes[i], bytes[i + 2]) + 40;
    assert.equal(green, 0, filename);
  }
});

// Runs in the page. What Phaser draws of one of the game's sprites, alone and in one place, as time passes.
function film([key, paused]) {
  const { scene, advance } = globalThis;
  const sprite = scene.children.list.find((child) => child.anims?.currentAnim?.key === key);
  const target = scene.textures.addDynamicTexture(`film ${key} ${paused}`, 256, 256);
  sprite.anims.timeScale = paused ? 0 : 1;
  const { gl } = scene.renderer;
  const shots = Array.from({ length: 13 }, () => {
    advance(0.12);
    const { scaleX } = sprite;
    sprite.scaleX = Math.abs(scaleX); // turning round is not animation
    target.clear().draw(sprite, 128, 220);
    sprite.scaleX = scaleX;
    const pixels = new Uint8Array(256 * 256 * 4);
    target.renderTarget.bind();
    gl.readPixels(0, 0, 256, 256, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    target.renderTarget.unbind();
    return pixels;
  });
  const count = (test) => {
    let sum = 0;
    for (let alpha = 3; alpha < shots[0].length; alpha += 4) sum += test(alpha);
    return sum;
  };
  const moved = (a, b) => count((i) => Math.abs(a[i] - b[i]) + Math.abs(a[i - 2] - b[i - 2]) > 40);
  return {
    solid: Math.min(...shots.map((shot) => count((i) => shot[i] === 255))),
    moves: shots.slice(1).filter((shot, i) => moved(shot, shots[i]) > 40).length,
  };
}

for (const [kind, key] of Object.entries({
  model: "mill",
  drawing: "star/twinkle",
  clip: "jelly/hop",
  rig: "bunny/idle",
  shader: "fire",
})) {
  test(`the ${kind} is drawn, and moves`, async () => {
    assert.equal((await page.evaluate(film, [key, true])).moves, 0);
    const { solid, moves } = await page.evaluate(film, [key, false]);
    assert.ok(solid > 400 && moves >= 3, `${solid} solid pixels; ${moves} of 12 steps changed them`);
  });
}

test("a round can be played to its end, and again", async () => {
  const look = () =>
    page.evaluate(() => {
      const { state, score, bunny, jellies } = globalThis.scene;
      return { state, score, x: bunny.x, playing: bunny.sprite.anims.currentAnim.key, jellies: jellies.length };
    });
  const start = await look();
  await page.keyboard.down("ArrowLeft");
  await page.advance(0.4);
  const running = await look();
  await page.keyboard.up("ArrowLeft");
  assert.ok(running.playing === "bunny/run" && running.x < start.x - 60, JSON.stringify(running));

  await page.mouse.move(600, 450);
  await page.mouse.down();
  await page.advance(2);
  await page.mouse.up();
  assert.ok(Math.abs((await look()).x - 600) < 10);

  await play(page, 60, 3);
  const end = await look();
  assert.deepEqual([end.state, end.playing, end.jellies], ["over", "bunny/wave", 3]);
  assert.ok(end.score > 20, `scored ${end.score}`);

  await page.keyboard.press("Space");
  await page.advance(0.1);
  await page.evaluate(() => globalThis.draw());
  assert.deepEqual(await look(), start);
  assert.deepEqual(page.errors, []);
  assert.ok(await page.isHidden("#help"));
});

test("a jelly that hops rests between hops, and one that walks keeps going", async () => {
  const moving = () =>
    page.evaluate(() => {
      const [jelly] = globalThis.scene.jellies;
      Object.assign(jelly, { x: 400, y: 430, goal: { x: 700, y: 430 } });
      let steps = 0;
      for (let i = 0; i < 40; i++) {
        const { x } = jelly;
        globalThis.advance(0.02);
        steps += jelly.x > x;
      }
      return steps / 40;
    });
  const hopping = await moving();
  assert.ok(hopping > 0.3 && hopping < 0.8, `it moves in ${hopping} of its steps`);

  const strides = "[0][1]overlay=30:20[a];[a][1]overlay=x='42+14*sin(n*PI/6)':y=46";
  const inputs = ["0x20e030:s=96x96:r=15", "0xc04020:s=24x36:r=15"].flatMap((it) => [
    "-f",
    "lavfi",
    "-i",
    `color=${it}`,
  ]);
  const clip = path.join(project, "art/hop.mp4");
  execFileSync("ffmpeg", ["-v", "error", "-y", ...inputs, "-filter_complex", strides, "-frames:v", "37", clip]);
  execFileSync(path.resolve("build/gmm"), ["build", "pipelines/game.lua"], { cwd: project, stdio: "pipe" });
  await page.close();
  page = await openStarfall(browser, project);
  assert.equal(await moving(), 1);
});
