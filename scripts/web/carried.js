/** The lights that walkers and actors carry, as scripts/ops/scene/carried.lua moves them. */
/** @import { Light, Scene } from "./types.js" */

const CLEARANCE = 0.1;

/**
 * How much of the way from a walker to its light is free.
 * @param {number[][]} obstacles
 * @param {number[]} from
 * @param {number[]} way
 */
function freePart(obstacles, from, way) {
  const length = Math.hypot(way[0], way[1]);
  if (length < 1e-6) return 1;
  let free = length + CLEARANCE;
  for (const box of obstacles) {
    let [near, far] = [-Infinity, free];
    for (const axis of [0, 1]) {
      const per = length / (way[axis] || 1e-12);
      const [a, b] = [(box[axis] - from[axis]) * per, (box[axis + 2] - from[axis]) * per];
      [near, far] = [Math.max(near, Math.min(a, b)), Math.min(far, Math.max(a, b))];
    }
    if (near > 0 && near < far) free = near;
  }
  return Math.max(free - CLEARANCE, 0) / length;
}

/**
 * One of a look's lights, as it is when its walker is at x, y.
 * @param {Scene} scene
 * @param {Light} light
 * @param {number} x
 * @param {number} y
 * @returns {Light}
 */
export function held(scene, light, x, y) {
  const part = freePart(scene.obstacles, [x, y], light.at);
  return { ...light, at: [x + light.at[0] * part, y + light.at[1] * part, light.at[2]] };
}
