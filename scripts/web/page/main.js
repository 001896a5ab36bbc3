/** Starts the page. */
import { openWorld } from "../world.js";
import { addControls, part } from "./controls.js";
import { addKeys } from "./keys.js";
import { addPointer } from "./pointer.js";
import { Viewer } from "./viewer.js";

const LOST = "The browser has taken away this page's graphics. If they do not come back, reload it.";

/** @param {unknown} error */
function report(error) {
  part("message").textContent = error instanceof Error ? error.message : `${error}`;
  document.body.dataset.state = "failed";
}

async function start() {
  const { manifest, images } = JSON.parse(part("world").textContent);
  const packed = await (await fetch(manifest)).blob();
  const data = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const viewer = new Viewer(canvas, await openWorld({ ...data, images }));
  addControls(viewer);
  addKeys(viewer);
  addPointer(viewer);
  addEventListener("resize", () => viewer.set({}));
  canvas.addEventListener("webglcontextlost", () => report(LOST));
  canvas.addEventListener("webglcontextrestored", () => (document.body.dataset.state = "ready"));
  viewer.draw();
  viewer.start();
  Object.assign(globalThis, { viewer }); // for the browser's console
  document.body.dataset.state = "ready";
}

addEventListener("error", (event) => report(event.error ?? event.message));
await start().catch(report);
