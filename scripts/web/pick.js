/** What a pixel of a drawn frame shows, from the heights in its G-buffers. */
/** @import { Target } from "./gl.js" */
/** @import { Scene, View } from "./types.js" */
import { isOnBody } from "./doors.js";
import { clamp } from "./maths.js";
import { unproject } from "./view.js";

const HEIGHT = 2; // the layer's place in a G-buffer
const SILL = 1; // of a ghosted door; above this, it is the floor behind that people mean
const [GBUFFER_Z0, GBUFFER_SPAN] = [-4, 24]; // as in common.glsl

/** @typedef {{ scene: Scene, view: View, solid: Target, ghosts?: Target }} Drawn */

/**
 * @param {Drawn} drawn
 * @param {number[]} position x and y in the frame
 * @returns {number[]} x, y and z
 */
export function pick({ scene, view, solid, ghosts }, position) {
  const [x, y] = [view.width, view.height].map((side, i) => clamp(Math.floor(position[i]), 0, side - 1));
  /** @param {Target} gbuffer */
  function pointIn(gbuffer) {
    const [high, low, , covered] = gbuffer.read(HEIGHT, x, y);
    const z = GBUFFER_Z0 + ((high * 256 + low) * GBUFFER_SPAN) / 65535;
    return covered ? unproject(view, [x + 0.5, y + 0.5], z) : undefined;
  }
  const [point, ghost] = [pointIn(solid), ghosts && pointIn(ghosts)];
  // One points through a ghosted wall, but not through the foot of its door.
  const before = ghost && ghost[2] < SILL && (!point || ghost[2] > point[2]);
  const onDoor = before && scene.doors.some((door) => isOnBody(door, ghost));
  return onDoor ? ghost : (point ?? unproject(view, position));
}
