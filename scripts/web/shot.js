/** What a camera sees of a scene at one instant, as scripts/ops/scene/compose.lua lists it. */
/** @import { Figure } from "./figures.js" */
/** @import { Box, Piece, Rect, Scene, View } from "./types.js" */
import { frameOf } from "./figures.js";
import { areaRound, meets } from "./grid.js";
import { WHOLE } from "./layout.js";
import { clamp, clip, remembered } from "./maths.js";
import { boundsOf, piecesOf } from "./places.js";
import { areaShown, outline, raysOf } from "./view.js";

const { SURFACE_WALKER, SURFACE_WINDOW, SURFACE_GROUND, SURFACE_OBJECT } = WHOLE;
const [FOCUS_REACH, WALKER_BIAS, RIM] = [0.6, 0.002, 0.05];

/**
 * A draw is left, top, right and bottom in the frame, and then what compose.frag takes: from a pixel to its texel, the
 * lowest z and the z a level; the surface, the page, and either the rim of a wall or the range of its foci.
 * @typedef {number[]} Draw
 */

/** Where some of those are. */
export const DRAW = { LOWEST: 6, STEP: 7, SURFACE: 8, CUT: 10 };

/**
 * Whether a body stands between the camera and the middle of a figure.
 * @param {number[]} eye
 * @param {Box} body
 * @param {Figure} figure
 */
function hides(eye, body, { x, y, z, height }) {
  const span = [0, Infinity];
  return (
    clip(span, x, eye[0], body.min[0], body.max[0]) &&
    clip(span, y, eye[1], body.min[1], body.max[1]) &&
    clip(span, z + height / 2, eye[2], body.min[2], body.max[2])
  );
}

/** How far the sprites of the ground and its cliffs reach from their pivots: left, top, right and bottom. */
const groundReachOf = remembered((/** @type {Scene} */ { ground, looks }) => {
  const frames = ground.looks.flatMap((name) => looks[name].frames);
  return frames.reduce(
    (reach, [, , width, height, x, y]) => areaRound([reach, reach.slice(2), [-x, -y], [width - x, height - y]]),
    [0, 0, 0, 0],
  );
});

/**
 * The runs of tiles, by their first number and the one past their last, whose sprites may show.
 * @param {Scene} scene
 * @param {View} view
 */
function runsOfGround(scene, view) {
  const [left, top, right, bottom] = groundReachOf(scene);
  const { low, ground: high } = boundsOf(scene);
  const [width, depth] = scene.size;
  const frame = [-right - 1, -bottom - 1, view.width - left + 1, view.height - top + 1];
  const [, back, , front] = areaShown(view, [low, high], frame);
  const runs = [];
  for (let y = Math.max(Math.floor(back), 0); y < Math.min(front, depth); y++) {
    const span = [0, width];
    const [across, along] = [view.right[1] * (y + 0.5) - view.corner[0], view.down[1] * (y + 0.5) - view.corner[1]];
    if (!clip(span, across, view.right[0], frame[0], frame[2])) continue;
    if (!clip(span, along, view.down[0], frame[1] + view.rise * low, frame[3] + view.rise * high)) continue;
    runs.push([y * width + Math.floor(span[0]), y * width + clamp(Math.ceil(span[1]), 0, width)]);
  }
  return runs;
}

/**
 * Where in the list of cliffs those of a tile start.
 * @param {number[]} cliffs
 * @param {number} tile
 */
function firstCliff(cliffs, tile) {
  let [low, high] = [0, cliffs.length / 3];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (cliffs[3 * middle] < tile) low = middle + 1;
    else high = middle;
  }
  return 3 * low;
}

/**
 * @param {Scene} scene
 * @param {View} view
 * @param {Figure[]} figures
 * @param {{ seconds: number, cutaway: string, hide: string[] }} options
 */
export function shoot(scene, view, figures, { seconds, cutaway, hide }) {
  const { right, down, rise, corner } = view;
  /** @type {number[][]} */
  const draws = [];
  /** Those that may be cut away. @type {number[][]} */
  const cut = [];
  /** @type {Map<number[], Piece>} */
  const owners = new Map();

  /**
   * Adds a sprite to a list and returns its draw, if it shows.
   * @type {(list: number[][], rect: Rect, x: number, y: number, z: number, bias: number, surface: number) => Draw?}
   */
  function draw(list, rect, x, y, z, bias, surface) {
    const left = Math.floor(right[0] * x + right[1] * y + 0.5) - corner[0] - rect[4];
    const top = Math.floor(down[0] * x + down[1] * y - rise * z + 0.5) - corner[1] - rect[5];
    if (left >= view.width || top >= view.height || left + rect[2] <= 0 || top + rect[3] <= 0) return null;
    const [end, bottom, u, v] = [left + rect[2], top + rect[3], rect[0] - left, rect[1] - top];
    const [lowest, step] = [rect[6] + z + bias, (rect[7] - rect[6]) / 65535];
    return (list[list.length] = [left, top, end, bottom, u, v, lowest, step, surface, rect[8] ?? 0, 0, 0]);
  }
  /** @type {(name: string, clock: number) => number[]} */
  const rectOf = (name, clock) => scene.looks[name].frames[frameOf(scene.looks[name], clock)];

  const { tiles, heights, cliffs = [], looks } = scene.ground;
  const [runs, rects, [width]] = [runsOfGround(scene, view), looks.map((name) => rectOf(name, seconds)), scene.size];
  /** @type {(tile: number, look: number, z: number, surface: number) => unknown} */
  const lay = (tile, look, z, surface) =>
    look > 0 && draw(draws, rects[look - 1], (tile % width) + 0.5, Math.floor(tile / width) + 0.5, z, 0, surface);
  for (const [first, end] of runs) {
    for (let tile = first; tile < end; tile++) lay(tile, tiles[tile], heights ? heights[tile] : 0, SURFACE_GROUND);
  }
  for (const [first, end] of runs) {
    for (let i = firstCliff(cliffs, first); cliffs[i] < end; i += 3) {
      lay(cliffs[i], cliffs[i + 1], cliffs[i + 2], SURFACE_OBJECT);
    }
  }
  for (const { look, clock, x, y, z } of figures)
    draw(draws, rectOf(look, clock), x, y, z, WALKER_BIAS, SURFACE_WALKER);

  const [{ eye }, { low, high }] = [raysOf(view), boundsOf(scene)];
  /** @type {Set<Figure>} */
  const focused = new Set();
  for (const piece of piecesOf(scene).near(areaShown(view, [low, high]))) {
    const { at, look } = piece;
    const body = cutaway !== "off" && piece.cutaway;
    const hidden = body && !scene.ceiling ? figures.filter((figure) => hides(eye, body, figure)) : undefined;
    hidden?.forEach((figure) => focused.add(figure));
    if (piece.role && hide.includes(piece.role)) continue;
    const surface = piece.window ? SURFACE_WINDOW : piece.flat ? SURFACE_GROUND : SURFACE_OBJECT;
    const list = (body && scene.ceiling) || hidden?.length ? cut : draws;
    const drawn = draw(list, rectOf(look, seconds), at[0], at[1], at[2], piece.bias, surface);
    if (!drawn) continue;
    drawn[DRAW.CUT] = at[2] + scene.looks[look].top - RIM;
    owners.set(drawn, piece);
  }

  // Outdoors, a piece is cut only before the foci that it overlaps.
  const boxes = [...focused].map(({ x, y, z, height }) => {
    const [min, max] = [
      [x - FOCUS_REACH, y - FOCUS_REACH, z],
      [x + FOCUS_REACH, y + FOCUS_REACH, z + height],
    ];
    return { numbers: [...min, 0, ...max, 0], outline: outline(view, min, max) };
  });
  /** @type {number[]} */
  const foci = [];
  for (const drawn of scene.ceiling ? [] : cut) {
    drawn[DRAW.CUT] = foci.length / 4;
    for (const box of boxes) if (meets(box.outline, drawn)) foci.push(...box.numbers);
    drawn[DRAW.CUT + 1] = foci.length / 4;
  }
  /** The rectangles in which there may be ghosts. */
  const haunted = cutaway !== "ghost" || !cut.length ? [] : scene.ceiling ? cut : boxes.map((box) => box.outline);
  return { draws, cut, owners, foci, haunted };
}

/** @typedef {ReturnType<typeof shoot>} Shot */
