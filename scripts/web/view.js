/** Between a frame's pixels and a scene's tiles. */
/** @import { Scene, View } from "./types.js" */
import { areaRound } from "./grid.js";
import { blend } from "./maths.js";
import { heightAt } from "./relief.js";

/**
 * The pixel corner nearest to a point, from the top left of the frame.
 * @param {View} view
 * @param {number[]} point x, y and z
 */
export function project({ right, down, rise, corner }, [x, y, z = 0]) {
  return [
    Math.floor(right[0] * x + right[1] * y + 0.5) - corner[0],
    Math.floor(down[0] * x + down[1] * y - rise * z + 0.5) - corner[1],
  ];
}

/**
 * The point at height z under frame position (x, y) is base + x across + y along + z eye.
 * @param {View} view
 */
export function raysOf({ right, down, rise, corner }) {
  const scale = 1 / (right[0] * down[1] - right[1] * down[0]);
  const across = [down[1] * scale, -down[0] * scale, 0];
  const along = [-right[1] * scale, right[0] * scale, 0];
  return { base: blend(across, corner[0], along, corner[1]), across, along, eye: blend([0, 0, 1], 1, along, rise) };
}

/**
 * The point at a height under a position in the frame.
 * @param {View} view
 * @param {number[]} position x and y in pixels
 */
export function unproject(view, [x, y], z = 0) {
  const { base, across, along, eye } = raysOf(view);
  return blend(blend(base, 1, eye, z), 1, blend(across, x, along, y), 1);
}

/**
 * The corners of what a frame, or a rectangle of it, shows between two heights.
 * @param {View} view
 * @param {number[]} heights
 * @param {number[]} rectangle left, top, right and bottom
 */
export function cornersOf(view, heights, [left, top, right, bottom] = [0, 0, view.width, view.height]) {
  return heights.flatMap((z) => [left, right].flatMap((x) => [top, bottom].map((y) => unproject(view, [x, y], z))));
}

/** The area under those corners. @type {(view: View, heights: number[], rectangle?: number[]) => number[]} */
export const areaShown = (view, heights, rectangle) => areaRound(cornersOf(view, heights, rectangle));

/**
 * The left, top, right and bottom of a box in the frame.
 * @param {View} view
 * @param {number[]} min
 * @param {number[]} max
 */
export function outline({ right, down, rise, corner }, min, max) {
  const [x, y, z] = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2];
  const [u, v] = [right[0] * x + right[1] * y - corner[0], down[0] * x + down[1] * y - rise * z - corner[1]];
  const wide = Math.abs(right[0]) * (max[0] - x) + Math.abs(right[1]) * (max[1] - y);
  const tall = Math.abs(down[0]) * (max[0] - x) + Math.abs(down[1]) * (max[1] - y) + rise * (max[2] - z);
  return [u - wide, v - tall, u + wide, v + tall];
}

/**
 * @param {Scene} scene
 * @param {number} width
 * @param {number} height
 * @param {number[]} center without a z, it is as far over the ground as the scene's look_at, or in a room as high
 * @returns {View}
 */
export function viewOf(scene, width, height, center) {
  const view = { ...scene.camera, width, height, corner: [0, 0] };
  const climb = scene.ceiling ? 0 : heightAt(scene, center) - heightAt(scene, scene.look_at);
  const [x, y] = project(view, [center[0], center[1], center[2] ?? scene.look_at[2] + climb]);
  return { ...view, corner: [x - (width >> 1), y - (height >> 1)] };
}
