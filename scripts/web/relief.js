/** The heights of a scene's ground. */
/** @import { Scene } from "./types.js" */
import { clamp, remembered } from "./maths.js";

/** Three numbers a tile: the height of its middle, and its rise along x and along y. Flat ground has none. */
export const planesOf = remembered((/** @type {Scene["ground"]} */ { heights, slopes = [] }) => {
  if (!heights) return undefined;
  const planes = new Float32Array(3 * heights.length);
  for (let i = 0; i < heights.length; i++) planes[3 * i] = heights[i];
  for (const [tile, ...rise] of slopes) planes.set(rise, 3 * tile + 1);
  return planes;
});

const slopesOf = remembered((/** @type {Scene["ground"]} */ { slopes = [] }) => {
  return new Map(slopes.map((slope) => [slope[0], slope]));
});

/**
 * The ground's height at a point. Outside the scene it is that of the nearest edge.
 * @param {Scene} scene
 * @param {number[]} point x and y
 */
export function heightAt({ ground, size }, point) {
  if (!ground.heights) return 0;
  const [x, y] = size.map((side, i) => clamp(point[i], 0, side));
  const [column, row] = [Math.min(Math.floor(x), size[0] - 1), Math.min(Math.floor(y), size[1] - 1)];
  const tile = column + row * size[0];
  const [, dx, dy] = slopesOf(ground).get(tile) ?? [0, 0, 0];
  return ground.heights[tile] + dx * (x - column - 0.5) + dy * (y - row - 0.5);
}
