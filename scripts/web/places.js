/** Where things are in a scene, so that a frame or a change visits only what is near. */
/** @import { Box, Light, Look, Piece, Scene, Walker } from "./types.js" */
import { areaRound, gridOf } from "./grid.js";
import { REAL } from "./layout.js";
import { remembered } from "./maths.js";
import { areaShown } from "./view.js";

const STEEPEST = 0.6; // from the middle of a slope to its head

/** The area of a look's stamp, about its origin. @param {Look} look */
export function stampArea({ stamp }) {
  const [, , width, depth, x, y] = stamp ?? [0, 0, 0, 0, 0, 0];
  return [-x - 1, -y - 1, width - x + 1, depth - y + 1].map((texels) => texels / REAL.FIELD_TEXELS);
}

/** For each look, an area about its origin that holds its stamp and, at its origin's height, what its sprites cover. */
export const reachesOf = remembered((/** @type {Scene} */ scene) => {
  const view = { ...scene.camera, width: 0, height: 0, corner: [0, 0] };
  return remembered((/** @type {Look} */ look) => {
    const corners = look.frames.flatMap(([, , width, height, x, y]) => [
      [-x - 1, -y - 1],
      [width - x + 1, height - y + 1],
    ]);
    const [shown, stamp] = [areaShown(view, [0], areaRound(corners)), stampArea(look)];
    return shown.map((edge, i) => (i < 2 ? Math.min : Math.max)(edge, stamp[i]));
  });
});

/** @type {(area: number[], by: number[]) => number[]} */
export const shifted = (area, by) => [area[0] + by[0], area[1] + by[1], area[2] + by[0], area[3] + by[1]];

/** @type {(light: Light) => number[]} */
export const areaLit = ({ at: [x, y], radius }) => [x - radius, y - radius, x + radius, y + radius];

/** @type {(box: Box) => number[]} */
export const areaUnder = ({ min, max }) => [min[0], min[1], max[0], max[1]];

/** @param {Scene} scene */
export function piecesOf(scene) {
  const reachOf = reachesOf(scene);
  return gridOf(scene.pieces, (/** @type {Piece} */ { look, at }) => shifted(reachOf(scene.looks[look]), at));
}

/** @param {Scene} scene */
export const lightsOf = (scene) => gridOf(scene.lights, areaLit);

/** @param {Scene} scene */
export const panesOf = (scene) => gridOf((scene.panes ??= []), areaUnder);

/** @param {Walker} walker */
function areaWalked({ legs }) {
  const area = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of legs.flatMap(({ from, to }) => [from, to])) {
    area.splice(0, 4, Math.min(area[0], x), Math.min(area[1], y), Math.max(area[2], x), Math.max(area[3], y));
  }
  return area;
}

/** @param {Scene} scene */
export const walkersOf = (scene) => gridOf(scene.walkers, areaWalked);

/** No pivot is under `low`, no ground is over `ground`, no piece's pivot is over `high`, and nothing is over `top`. */
export const boundsOf = remembered((/** @type {Scene} */ scene) => {
  const { heights, cliffs = [] } = scene.ground;
  const bounds = { low: 0, ground: 0, high: 0, top: 0 };
  for (const height of heights ?? []) bounds.ground = Math.max(bounds.ground, height + STEEPEST);
  for (let i = 2; i < cliffs.length; i += 3) bounds.low = Math.min(bounds.low, cliffs[i]);
  bounds.top = bounds.ground;
  for (const piece of scene.pieces) include(bounds, scene, piece);
  return bounds;
});

/**
 * @param {{ low: number, high: number, top: number }} bounds
 * @param {Scene} scene
 * @param {Piece} piece
 */
export function include(bounds, scene, { at, look }) {
  const { top, stamp } = scene.looks[look];
  bounds.low = Math.min(bounds.low, at[2]);
  bounds.high = Math.max(bounds.high, at[2]);
  bounds.top = Math.max(bounds.top, at[2] + Math.max(top, stamp?.[7] ?? 0));
}
