// Prints the time of a frame in each scene of some pages, and of a change outdoors: node page.mjs FILE...
/* global api, viewer, drawFrame */
import { launch, open } from "../../browser/support/page.mjs";

const RUNS = 15;
const [DAY, NIGHT] = [0.33, 0.94];

const browser = await launch();
const session = await browser.newBrowserCDPSession();
const cpuSeconds = async () =>
  (await session.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);

// Runs in the page.
async function prepare() {
  globalThis.api = await import("gmm/gmm.js");
  const canvas = new OffscreenCanvas(640, 360);
  const renderer = new api.Renderer(canvas, viewer.world);
  const gl = canvas.getContext("webgl2");
  globalThis.drawFrame = (options) => {
    renderer.draw(options);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)); // waits for the frame
  };
  return gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
}

// The median wall time, and the mean CPU time of all Chromium's processes. step(scene, i) runs in the page.
async function measure(page, name, label, runs, step) {
  const before = await cpuSeconds();
  const times = await page.evaluate(`Array.from({ length: ${runs} }, (_, i) => {
    const [start, DAY, NIGHT] = [Date.now(), ${DAY}, ${NIGHT}];
    (${step})(viewer.world.scenes.find((scene) => scene.name === ${JSON.stringify(name)}), i);
    return Date.now() - start;
  })`);
  const [wall, cpu] = [times.sort((a, b) => a - b)[runs >> 1], (1000 * ((await cpuSeconds()) - before)) / runs];
  console.log(
    `${`${name}, ${label}`.padEnd(52)} ${`${wall}`.padStart(9)} ms wall ${cpu.toFixed(2).padStart(8)} ms CPU`,
  );
}

const STEPS = {
  "first frame": [1, ({ name }) => drawFrame({ scene: name, time: DAY })],
  "warming up": [5, ({ name }, i) => drawFrame({ scene: name, time: DAY + (4 - i) / 1000, seconds: 3 * i })],
  "sun still": [RUNS, ({ name }, i) => drawFrame({ scene: name, time: DAY, seconds: i })],
  "sun moving": [RUNS, ({ name }, i) => drawFrame({ scene: name, time: DAY + (i + 1) / 1000, seconds: i })],
};
const OUTDOOR_STEPS = {
  "sun and camera moving": [
    RUNS,
    ({ name, look_at: [x, y] }, i) => drawFrame({ scene: name, time: DAY + i / 1000, center: [x + i / 10, y] }),
  ],
  "first frame of the night": [1, ({ name }) => drawFrame({ scene: name, time: NIGHT })],
  night: [RUNS, ({ name }, i) => drawFrame({ scene: name, time: NIGHT, seconds: i })],
};
const CHANGES = {
  "first change": [1, (scene) => (globalThis.barrel = api.addPiece(scene, "barrel", scene.look_at.slice(0, 2)))],
  "moving a piece": [
    1000,
    (scene, i) => api.movePiece(scene, globalThis.barrel, [scene.look_at[0] + (i % 2), scene.look_at[1]]),
  ],
  "adding and removing one": [1000, (scene) => api.removePiece(scene, api.addPiece(scene, "barrel", [9, 9]))],
  "catching up with all that": [1, ({ name }) => drawFrame({ scene: name, time: DAY })],
  "a piece moved in view, and a frame": [
    RUNS,
    (scene, i) => {
      api.movePiece(scene, globalThis.barrel, [scene.look_at[0] + i / 10, scene.look_at[1]]);
      drawFrame({ scene: scene.name, time: DAY, seconds: i });
    },
  ],
  "a light added in view, and a frame": [
    RUNS,
    (scene, i) => {
      const light = api.addLight(scene, "fire", [scene.look_at[0] + i / 10, scene.look_at[1]]);
      drawFrame({ scene: scene.name, time: DAY, seconds: i });
      api.removeLight(scene, light);
    },
  ],
};

for (const [i, file] of process.argv.slice(2).entries()) {
  const page = await open(browser, file, { width: 16, height: 16 });
  const device = await page.evaluate(prepare);
  if (i === 0) console.log(device);
  const changes = await page.evaluate(() => "addPiece" in api);
  for (const [name, ceiling] of await page.evaluate(() => viewer.world.scenes.map((s) => [s.name, s.ceiling]))) {
    const steps = { ...STEPS, ...(!ceiling && OUTDOOR_STEPS), ...(!ceiling && changes && CHANGES) };
    for (const [label, [runs, step]] of Object.entries(steps)) await measure(page, name, label, runs, step);
  }
  await page.close();
}
await browser.close();
