/** What a pixel of a drawn frame shows, from the heights in its G-buffers. */
/** @import { Target } from "./gl.js" */
/** @import { Scene, View } from "./types.js" */
import { isOnBody } from "./doors.js";
import { REAL } from "./layout.js";
import { clamp } from "./maths.js";
import { heightAt } from "./relief.js";
import { unproject } from "./view.js";

const SILL = 1; // of a ghosted door; above this, it is the floor behind that people mean

/** @typedef {{ scene: Scene, view: View, solid: Target, ghosts?: Target }} Drawn */

/** The nearest pixel of a frame. @type {(view: View, position: number[]) => number[]} */
export const pixelAt = ({ width, height }, position) =>
  [width, height].map((side, i) => clamp(Math.floor(position[i]), 0, side - 1));

/**
 * One pixel of a G-buffer, as gbuffer.glsl lays it out, if anything covers it.
 * @param {Target} gbuffer
 * @param {number[]} pixel
 */
export function readPixel(gbuffer, pixel) {
  const [albedo, , height, material] = gbuffer.read(new Uint32Array(4), [1, 1], pixel);
  const z = REAL.GBUFFER_Z0 + ((height & 65535) * REAL.GBUFFER_SPAN) / 65535;
  return albedo >>> 24 ? { z, surface: material >>> 24 } : undefined;
}

/**
 * @param {Drawn} drawn
 * @param {number[]} position x and y in the frame
 * @returns {number[]} x, y and z
 */
export function pick({ scene, view, solid, ghosts }, position) {
  const [x, y] = pixelAt(view, position);
  const [point, ghost] = [solid, ghosts].map((gbuffer) => {
    const shown = gbuffer && readPixel(gbuffer, [x, y]);
    return shown && unproject(view, [x + 0.5, y + 0.5], shown.z);
  });
  // One points through a ghosted wall, but not through the foot of its door.
  const before = ghost && ghost[2] < heightAt(scene, ghost) + SILL && (!point || ghost[2] > point[2]);
  const onDoor = before && scene.doors.some((door) => isOnBody(door, ghost));
  return onDoor ? ghost : (point ?? unproject(view, position));
}
