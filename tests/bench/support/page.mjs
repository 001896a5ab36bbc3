// Prints the median time of a frame in each scene of a page: node page.mjs FILE
import { launch, open } from "../../browser/support/page.mjs";

const browser = await launch();
const page = await open(browser, process.argv[2]);
const rows = await page.evaluate(async () => {
  const { Renderer } = await import("gmm/gmm.js");
  const { world } = globalThis.viewer;
  const canvas = new OffscreenCanvas(640, 360);
  const renderer = new Renderer(canvas, world);
  const gl = canvas.getContext("webgl2");
  const time = (options) => {
    const start = Date.now();
    renderer.draw(options);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)); // waits for the frame
    return Date.now() - start;
  };
  const median = (options) => Array.from({ length: 9 }, (_, i) => time(options(i))).sort((a, b) => a - b)[4];
  const rows = [[gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL)]];
  for (const { name: scene } of world.scenes) {
    rows.push([`${scene}, first frame`, time({ scene, time: 0.33 })]);
    rows.push([`${scene}, sun still`, median((i) => ({ scene, time: 0.33, seconds: i }))]);
    rows.push([`${scene}, sun moving`, median((i) => ({ scene, time: 0.331 + i / 1000 }))]);
  }
  return rows;
});
for (const [label, milliseconds] of rows) {
  console.log(milliseconds === undefined ? label : `${label.padEnd(52)} ${`${milliseconds}`.padStart(9)} ms`);
}
await browser.close();
