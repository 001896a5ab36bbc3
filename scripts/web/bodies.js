/**
 * Walkers' shadows, as in runtime/light/bodies.c. Tracing them is slow, so this also finds the parts of the frame on
 * which they can fall, and the rest is shaded without.
 */
/** @import { Box, Light, Rect, View } from "./types.js" */
import { blend, clamp } from "./maths.js";
import { project } from "./view.js";

const TEXELS = 20; // a tile
const POST_SIDE = 0.34;
const LOWEST = -0.5; // of what a shadow falls on
const CELL = 16; // pixels
const SLICE = 0.75; // tiles along a shadow
const MARGIN = 0.02; // more than BODY_SHEET

/** @typedef {Box & { texels: number, rect: number[] }} Body */

/**
 * @param {number[]} figure x, y and height
 * @param {Rect | undefined} stamp without one it is a post
 * @param {Rect} solid a texel of the stamps that is filled from bottom to top
 * @returns {Body}
 */
export function bodyOf([x, y, height], stamp, solid) {
  const [left, back, width, depth, pivotX, pivotY, z0, z1] = stamp ?? [solid[0], solid[1], 1, 1, 0.5, 0.5, 0, height];
  const texels = stamp ? TEXELS : 1 / POST_SIDE;
  const min = [x - pivotX / texels, y - pivotY / texels, z0];
  return { min, max: [min[0] + width / texels, min[1] + depth / texels, z1], texels, rect: [left, back, width, depth] };
}

/** The cells of a frame that some shadow may touch. */
class Cells {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.columns = Math.ceil(view.width / CELL);
    this.rows = Math.ceil(view.height / CELL);
    this.marked = new Uint8Array(this.columns * this.rows);
  }

  /**
   * Marks the cells that show a box, and says whether there are any.
   * @param {number[]} min
   * @param {number[]} max
   */
  mark(min, max) {
    if (min.some((low, i) => low > max[i])) return false;
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let i = 0; i < 8; i++) {
      const [x, y] = project(this.view, [(i & 1 ? max : min)[0], (i & 2 ? max : min)[1], (i & 4 ? max : min)[2]]);
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    }
    const [x0, x1] = [left - 1, right + CELL].map((x) => clamp(Math.floor(x / CELL), 0, this.columns));
    const [y0, y1] = [top - 1, bottom + CELL].map((y) => clamp(Math.floor(y / CELL), 0, this.rows));
    for (let y = y0; y < y1; y++) this.marked.fill(1, y * this.columns + x0, y * this.columns + x1);
    return x0 < x1 && y0 < y1;
  }

  /**
   * Marks a shadow, slice by slice, and says whether any of it shows.
   * @param {(step: number) => number[][]} corners of the body, thrown so many steps on
   * @param {number} steps
   * @param {Box} within
   */
  sweep(corners, steps, within) {
    let shows = false;
    for (let step = 0; step < steps; step++) {
      const [[a, b], [c, d]] = [corners(step), corners(step + 1)];
      const min = a.map((low, i) => Math.max(Math.min(low, c[i]), within.min[i]));
      const max = b.map((high, i) => Math.min(Math.max(high, d[i]), within.max[i]));
      shows = this.mark(min, max) || shows;
    }
    return shows;
  }

  /**
   * The cells that are marked, or those that are not, as few rectangles: x, y, width and height.
   * @param {number} value
   */
  rectangles(value) {
    /** @type {number[][]} */
    const found = [];
    /** @type {Map<number, number[]>} */
    const last = new Map(); // by their first column
    for (let y = 0; y < this.rows; y++) {
      for (let x = 0, end = 0; x < this.columns; x = ++end) {
        while (end < this.columns && this.marked[y * this.columns + end] === value) end++;
        const above = last.get(x);
        if (above && above[2] === (end - x) * CELL && above[1] + above[3] === y * CELL) above[3] += CELL;
        else if (end > x) last.set(x, (found[found.length] = [x * CELL, y * CELL, (end - x) * CELL, CELL]));
      }
    }
    return found;
  }
}

/** @type {(body: Body) => number[][]} */
const cornersOf = ({ min, max }) => [min.map((low) => low - MARGIN), max.map((high) => high + MARGIN)];

/**
 * @param {Cells} cells
 * @param {Body} body
 * @param {number[]} sun a unit vector toward it
 */
function shadesSun(cells, body, sun) {
  const corners = cornersOf(body);
  const steps = Math.ceil((corners[1][2] - LOWEST) / sun[2] / SLICE);
  const within = { min: [-Infinity, -Infinity, LOWEST], max: [Infinity, Infinity, Infinity] };
  return cells.sweep((step) => corners.map((corner) => blend(corner, 1, sun, -step * SLICE)), steps, within);
}

/**
 * @param {Cells} cells
 * @param {Body} body
 * @param {Light} light
 * @param {Box} room
 */
function shadesLamp(cells, body, { at, radius }, room) {
  const distance = Math.hypot(...at.map((part, i) => part - clamp(part, body.min[i], body.max[i])));
  if (distance === 0 || distance >= radius) return false;
  const [corners, steps] = [cornersOf(body), Math.ceil(radius / SLICE)];
  const min = at.map((part, i) => Math.max(part - radius, room.min[i]));
  const max = at.map((part, i) => Math.min(part + radius, room.max[i]));
  /** @param {number} step */
  const thrown = (step) => {
    const scale = (radius / distance) ** (step / steps);
    return corners.map((corner) => blend(corner, scale, at, 1 - scale));
  };
  return cells.sweep(thrown, steps, { min, max });
}

/**
 * Who shades what. The notes have a row for each lamp and a last for the sun, of texels of four numbers: the beam,
 * where the row ends, and three for each body.
 * @param {View} view
 * @param {Body[]} bodies
 * @param {Light[]} lamps
 * @param {number[] | undefined} sun toward it, unless it is dark
 * @param {number | undefined} ceiling
 */
export function castShadows(view, bodies, lamps, sun, ceiling) {
  const cells = new Cells(view);
  const room = { min: [-Infinity, -Infinity, LOWEST], max: [Infinity, Infinity, (ceiling ?? Infinity) - LOWEST] };
  /** @type {(beam: number[] | undefined, shading: Body[]) => number[]} */
  const row = (beam, shading) => [
    ...(beam ?? [0, 0, 0, 1]),
    ...[2 + 3 * shading.length, 0, 0, 0],
    ...shading.flatMap(({ min, max, texels, rect }) => [...min, texels, ...max, 0, ...rect]),
  ];
  const notes = lamps.map((lamp) =>
    row(
      lamp.beam,
      bodies.filter((body, i) => !lamp.facing && lamp.carrier !== i + 1 && shadesLamp(cells, body, lamp, room)),
    ),
  );
  notes.push(row(undefined, sun ? bodies.filter((body) => shadesSun(cells, body, sun)) : []));
  return { notes, plain: cells.rectangles(0), shaded: cells.rectangles(1) };
}
