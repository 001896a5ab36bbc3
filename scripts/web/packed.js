/** Spells out the long lists of a large map, which scripts/ops/web/packed.lua has shortened. */
/** @import { Piece, Scene } from "./types.js" */

/** @param {{ runs: number[] }} list each run is a value, and how often it comes */
function valuesOf({ runs }) {
  const values = [];
  for (let i = 0; i < runs.length; i += 2) {
    for (let left = runs[i + 1]; left > 0; left--) values.push(runs[i]);
  }
  return values;
}

/** @param {{ sorts: Piece[], placed: number[] }} list */
function piecesOf({ sorts, placed }) {
  return Array.from({ length: placed.length / 3 }, (_, i) => {
    const [sort, x, y] = [sorts[placed[3 * i]], placed[3 * i + 1], placed[3 * i + 2]];
    /** @param {number[]} point */
    const moved = (point) => [point[0] + x, point[1] + y, point[2]];
    const piece = { ...sort, at: moved(sort.at) };
    if (sort.cutaway) piece.cutaway = { min: moved(sort.cutaway.min), max: moved(sort.cutaway.max) };
    return piece;
  });
}

/** @param {Scene} scene */
export function unpack(scene) {
  if (!Array.isArray(scene.pieces)) scene.pieces = piecesOf(scene.pieces);
  for (const [name, list] of Object.entries(scene.ground)) {
    if (!Array.isArray(list)) Object.assign(scene.ground, { [name]: valuesOf(list) });
  }
}
