// Prints the time of a frame in each scene of a page: node page.mjs FILE
import { launch, open } from "../../browser/support/page.mjs";

const RUNS = 7;

const browser = await launch();
const page = await open(browser, process.argv[2], { width: 64, height: 64 });
const session = await browser.newBrowserCDPSession();
const cpuSeconds = async () =>
  (await session.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);

const { device, scenes } = await page.evaluate(async () => {
  const { Renderer } = await import("gmm/gmm.js");
  const { world } = globalThis.viewer;
  const canvas = new OffscreenCanvas(640, 360);
  const renderer = new Renderer(canvas, world);
  const gl = canvas.getContext("webgl2");
  globalThis.timeFrame = (options) => {
    const start = Date.now();
    renderer.draw(options);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)); // waits for the frame
    return Date.now() - start;
  };
  return {
    device: gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL),
    scenes: world.scenes.map((scene) => scene.name),
  };
});

// The median wall time, and the mean CPU time of all Chromium's processes.
async function measure(label, runs, optionsOf) {
  const before = await cpuSeconds();
  const frames = Array.from({ length: runs }, (_, i) => optionsOf(i));
  const times = await page.evaluate((frames) => frames.map(globalThis.timeFrame), frames);
  const [wall, cpu] = [times.sort((a, b) => a - b)[runs >> 1] / 1000, ((await cpuSeconds()) - before) / runs];
  console.log(`${label.padEnd(52)} ${wall.toFixed(3).padStart(9)} s wall ${cpu.toFixed(2).padStart(8)} s CPU`);
}

console.log(device);
for (const scene of scenes) {
  await measure(`${scene}, first frame`, 1, () => ({ scene, time: 0.33 }));
  await measure(`${scene}, sun still`, RUNS, (i) => ({ scene, time: 0.33, seconds: i }));
  await measure(`${scene}, sun moving`, RUNS, (i) => ({ scene, time: 0.331 + i / 1000 }));
}
await browser.close();
