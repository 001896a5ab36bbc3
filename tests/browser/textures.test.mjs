// GPU textures and small downloads in the real Pixi and Phaser. The scripts in tests/support/textures check the drawings.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { launch, scratch } from "./support/page.mjs";

const ATLASES = ["plain", "ours", "theirs", "mipped", "others"];
const SIZE = { width: 13 * 48, height: 4 * 48 };
const PLACES = [1, 0.5, 0.25, 0.3].flatMap((scale, row) =>
  Array.from({ length: 13 }, (_, i) => {
    const corner = scale === 0.3 ? 19.3 : 24 - 20 * scale;
    return { name: `s${i + 1}`, x: 48 * i + corner, y: 48 * row + corner, scale };
  }),
);

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

async function drawInPixi([atlases, places, size, premultiplied]) {
  const { Application, Assets, Sprite, setKTXTranscoderPath, extensions, loadDDS, loadKTX, loadKTX2 } = window.PIXI;
  extensions.add(loadDDS, loadKTX, loadKTX2);
  setKTXTranscoderPath({
    jsUrl: "/pixi.js/transcoders/ktx/libktx.js",
    wasmUrl: "/pixi.js/transcoders/ktx/libktx.wasm",
  });
  const app = new Application();
  await app.init({ ...size, background: "#406080", autoStart: false, preserveDrawingBuffer: true });
  Assets.setPreferences({ preferWorkers: false });
  const shots = [];
  for (const atlas of atlases) {
    const sheet = await Assets.load({ src: `${atlas}.json`, data: { cachePrefix: atlas } });
    if (premultiplied && atlas !== "plain") sheet.textureSource.alphaMode = "premultiplied-alpha";
    app.stage.removeChildren();
    for (const { name, x, y, scale } of places)
      app.stage.addChild(new Sprite({ texture: sheet.textures[name], x, y, scale }));
    app.render();
    shots.push(app.canvas.toDataURL());
  }
  return shots;
}

function drawInPhaser([atlases, places, size]) {
  return new Promise((resolve) => {
    const scene = {
      preload() {
        this.load.multiatlas("plain", "plain.phaser.json");
        for (const atlas of atlases.slice(1))
          this.load.texture(atlas, { ASTC: { type: "KTX", multiAtlasURL: `${atlas}.phaser.json` } });
      },
      async create() {
        const shots = [];
        for (const atlas of atlases) {
          this.children.removeAll(true);
          for (const { name, x, y, scale } of places) this.add.image(x, y, atlas, name).setOrigin(0).setScale(scale);
          await new Promise((drawn) => this.game.events.once("postrender", drawn));
          shots.push(this.game.canvas.toDataURL());
        }
        this.game.loop.stop();
        resolve(shots);
      },
    };
    const { Game, WEBGL } = window.Phaser;
    const render = { preserveDrawingBuffer: true, antialiasGL: false, mipmapFilter: "LINEAR_MIPMAP_LINEAR" };
    new Game({
      type: WEBGL,
      ...size,
      backgroundColor: "#406080",
      render,
      audio: { noAudio: true },
      banner: false,
      scene,
    });
  });
}

const run = (...words) => execFileSync(words[0], words.slice(1).map(String), { encoding: "utf8", stdio: "pipe" });

async function drawIn(script, folder, draw, given) {
  fs.writeFileSync(path.join(folder, "index.html"), "<!doctype html><body>");
  // Nothing leaves this machine: every request, a worker's too, is answered from a folder.
  const context = await browser.newContext();
  const complaints = [];
  await context.route("**/*", (route) => {
    const { host, pathname } = new URL(route.request().url());
    if (host !== "localhost") return (complaints.push(host), route.abort());
    return route.fulfill({ path: path.join(pathname.startsWith("/pixi.js/") ? "node_modules" : folder, pathname) });
  });
  const page = await context.newPage();
  page.on("console", (line) => /GL_INVALID|WebGL: |Invalid/.test(line.text()) && complaints.push(line.text()));
  await page.goto("http://localhost/index.html");
  await page.addScriptTag({ path: `node_modules/${script}` });
  const drawn = await page.evaluate(draw, given);
  await context.close();
  assert.deepEqual(complaints, []);
  return drawn;
}

const PIXI = { name: "Pixi", manifest: "json", script: "pixi.js/dist/pixi.min.js", draw: drawInPixi };
const PHASER = { name: "Phaser", manifest: "phaser", script: "phaser/dist/phaser.min.js", draw: drawInPhaser };

const CASES = [
  [PIXI, "astc", 4, 2, false],
  [PIXI, "bc3", 4, 2, false],
  [PIXI, "basis", 4, 2, false],
  [PHASER, "astc", 4, 2, true],
  [PIXI, "astc", 8, 0, false],
  [PIXI, "bc3", 4, 2, true],
  [PHASER, "astc", 6, 2, true],
];

for (const [engine, format, block, mipmaps, premultiplied] of CASES) {
  test(`${engine.name} draws ${premultiplied ? "premultiplied " : ""}${format} in blocks of ${block}`, async (t) => {
    const folder = path.join(scratch(), "out");
    run(
      "bash",
      "tests/support/textures/prepare.sh",
      "build/gmm",
      folder,
      engine.manifest,
      format,
      block,
      mipmaps,
      premultiplied,
    );
    const shots = await drawIn(engine.script, folder, engine.draw, [ATLASES, PLACES, SIZE, premultiplied]);
    shots.forEach((shot, i) =>
      fs.writeFileSync(path.join(folder, `shot-${ATLASES[i]}.png`), shot.split(",")[1], "base64"),
    );
    t.diagnostic(run("/usr/bin/python3", "tests/support/textures/judge.py", folder, block, mipmaps).trim());
  });
}

test("Pixi draws optimized PNGs and lossy WebP", async (t) => {
  const folder = path.join(scratch(), "out");
  const names = ["grey", "grey_alpha", "palette_1", "palette_2", "palette_4", "palette_8", "rgba", "webp"];
  run("build/gmm", "build", "tests/support/textures/forms.lua", "-o", folder, "--no-cache");
  const draw = async (atlases) => {
    const { Application, Assets, Sprite } = window.PIXI;
    const app = new Application();
    await app.init({ width: 384, height: 48, background: "#406080", autoStart: false, preserveDrawingBuffer: true });
    Assets.setPreferences({ preferWorkers: false });
    for (const [i, atlas] of atlases.entries()) {
      const sheet = await Assets.load({ src: `${atlas}.json`, data: { cachePrefix: atlas } });
      app.stage.addChild(new Sprite({ texture: sheet.textures.s, x: 48 * i }));
    }
    app.render();
    return app.canvas.toDataURL();
  };
  const shot = await drawIn(PIXI.script, folder, draw, names);
  fs.writeFileSync(path.join(folder, "shot.png"), shot.split(",")[1], "base64");
  t.diagnostic(run("/usr/bin/python3", "tests/support/textures/forms.py", folder, ...names).trim());
});
