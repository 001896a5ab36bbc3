/** The lights that walkers and actors carry, as scripts/ops/scene/carried.lua moves them. */
/** @import { Light, Scene } from "./types.js" */
import { gridOf, grown } from "./grid.js";
import { HEADROOM, STEP } from "./lattice.js";
import { clip } from "./maths.js";

const CLEARANCE = 0.1;

/**
 * How much of the way from a walker to its light is free of what would stop the walker.
 * @param {Scene} scene
 * @param {number[]} feet
 * @param {number[]} way
 */
function freePart(scene, [x, y, z], way) {
  const length = Math.hypot(way[0], way[1]);
  if (length < 1e-6) return 1;
  let free = length + CLEARANCE;
  for (const box of gridOf(scene.obstacles).near(grown([x, y, x, y], free))) {
    const span = [-Infinity, free];
    const crosses = [x, y].every((from, i) => clip(span, from, way[i] / length, box[i], box[i + 2]));
    if (crosses && span[0] > 0 && box[4] - z < HEADROOM && box[5] - z > STEP) free = span[0];
  }
  return Math.max(free - CLEARANCE, 0) / length;
}

/**
 * One of a look's lights, as it is when its walker is at a point.
 * @param {Scene} scene
 * @param {Light} light
 * @param {{ x: number, y: number, z: number }} point
 * @returns {Light}
 */
export function held(scene, light, { x, y, z }) {
  const part = freePart(scene, [x, y, z], light.at);
  return { ...light, at: [x + light.at[0] * part, y + light.at[1] * part, z + light.at[2]] };
}
