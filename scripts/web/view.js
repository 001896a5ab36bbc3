/** Between a frame's pixels and a scene's tiles. */
/** @import { Scene, View } from "./types.js" */
import { blend } from "./maths.js";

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
 * @param {Scene} scene
 * @param {number} width
 * @param {number} height
 * @param {number[]} center
 * @returns {View}
 */
export function viewOf(scene, width, height, center) {
  const view = { ...scene.camera, width, height, corner: [0, 0] };
  const [x, y] = project(view, [center[0], center[1], scene.look_at[2]]);
  return { ...view, corner: [x - (width >> 1), y - (height >> 1)] };
}
