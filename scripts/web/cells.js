/** A frame in squares, each shaded with only the lamps and walkers that can reach what it shows. */
/** @import { Notes } from "./streams.js" */
/** @import { Light, View } from "./types.js" */
import { blend, clamp, dot } from "./maths.js";
import { DRAW } from "./shot.js";
import { outline, raysOf } from "./view.js";

const LEAST_SIDE = 16; // pixels
const MOST_CELLS = 1500;

/** The kinds of item, in the order in which they must be added. A lamp is followed by the bodies that shade it. */
export const [BLOB, SUN_BODY, LAMP, LAMP_BODY] = [0, 1, 2, 3];

/** What shade.frag reads of something. @typedef {{ kind: number, numbers: number[], lamp?: Item }} Item */

export class Cells {
  /**
   * @param {View} view
   * @param {number[][]} draws
   */
  constructor(view, draws) {
    this.view = view;
    this.rays = raysOf(view);
    this.side = Math.max(LEAST_SIDE, 8 * Math.ceil(Math.sqrt((view.width * view.height) / MOST_CELLS) / 8));
    this.columns = Math.ceil(view.width / this.side);
    this.rows = Math.ceil(view.height / this.side);
    /** Between these heights lies all that each cell shows. */
    const low = (this.low = new Float32Array(this.columns * this.rows).fill(Infinity));
    const high = (this.high = new Float32Array(low.length).fill(-Infinity));
    /** @type {Item[][]} */
    this.items = Array.from(low, () => []);
    /** The last lamp that reached each. @type {Item[]} */
    this.lit = [];
    for (const draw of draws) {
      const [lowest, highest] = [draw[DRAW.LOWEST], draw[DRAW.LOWEST] + 65535 * draw[DRAW.STEP]];
      this.each(draw, (cell) => {
        if (lowest < low[cell]) low[cell] = lowest;
        if (highest > high[cell]) high[cell] = highest;
      });
    }
    /** And all that the frame shows. */
    this.heights = draws.length ? [Math.min(...low), Math.max(...high)] : [0, 0];
  }

  /**
   * Visits the cells that a rectangle touches.
   * @param {number[]} rectangle left, top, right and bottom
   * @param {(cell: number, x: number, y: number) => void} visit
   */
  each(rectangle, visit) {
    const { side, columns, rows } = this;
    const [x0, x1] = [Math.max(Math.floor(rectangle[0] / side), 0), Math.min(rectangle[2] / side, columns)];
    for (let y = Math.max(Math.floor(rectangle[1] / side), 0); y < rows && y * side < rectangle[3]; y++) {
      for (let x = x0; x < x1; x++) visit(y * columns + x, x, y);
    }
  }

  /**
   * Adds an item to the cells that may show part of a box.
   * @param {Item} item
   * @param {number[]} min
   * @param {number[]} max
   */
  addBox(item, min, max) {
    this.each(outline(this.view, min, max), (cell) => {
      const items = this.items[cell];
      if (this.low[cell] > max[2] || this.high[cell] < min[2] || items[items.length - 1] === item) return;
      if (!item.lamp || this.lit[cell] === item.lamp) items.push(item);
    });
  }

  /**
   * The cells that may show something within a light's radius.
   * @param {Light} light
   */
  reachedBy({ at, radius }) {
    const { base, across, along, eye } = this.rays;
    const slack = (this.side / 2) * Math.max(...[1, -1].map((sign) => Math.hypot(...blend(across, 1, along, sign))));
    const [reach, steep] = [(radius + slack) ** 2, 1 / dot(eye, eye)];
    /** @type {number[]} */
    const found = [];
    const [min, max] = [-radius, radius].map((by) => at.map((part) => part + by));
    this.each(outline(this.view, min, max), (cell, column, row) => {
      if (this.low[cell] > this.high[cell]) return;
      const x = at[0] - base[0] - (across[0] * (column + 0.5) + along[0] * (row + 0.5)) * this.side;
      const y = at[1] - base[1] - (across[1] * (column + 0.5) + along[1] * (row + 0.5)) * this.side;
      const z = clamp((x * eye[0] + y * eye[1] + at[2]) * steep, this.low[cell], this.high[cell]);
      if ((x - z * eye[0]) ** 2 + (y - z * eye[1]) ** 2 + (at[2] - z) ** 2 < reach) found.push(cell);
    });
    return found;
  }

  /**
   * @param {Item} lamp
   * @param {number[]} cells
   */
  addLamp(lamp, cells) {
    for (const cell of cells) this.items[cell].push((this.lit[cell] = lamp));
  }

  /**
   * Writes the cells' lists, and returns the rectangles to shade: those with no items, those with only lamps, and
   * the rest. Each ends with where its blobs, the sun's bodies and its lamps start, and where those end.
   * @param {Notes} notes
   * @param {number[][]} [parts] rectangles; by default, the whole frame
   */
  write(notes, parts) {
    const { side, columns, items } = this;
    const wanted = this.low.map((low, cell) => Number(!parts && low <= this.high[cell]));
    for (const part of parts ?? []) this.each(part, (cell) => (wanted[cell] = 1));
    /** @type {number[][][]} */
    const quads = [[], [], []];
    /** @type {(a: Item[], b: Item[]) => boolean} */
    const alike = (a, b) => a.length === b.length && a.every((item, i) => item === b[i]);
    for (let cell = 0, end = 1; cell < items.length; cell = end++) {
      if (!wanted[cell]) continue;
      const list = items[cell];
      while (end % columns && wanted[end] && alike(items[end], list)) end++;
      const [left, top] = [(cell % columns) * side, Math.floor(cell / columns) * side];
      const quad = [left, top, left + (end - cell) * side, top + side, notes.end];
      list.forEach(({ kind, numbers }, i) => {
        while (quad.length < 5 + Math.min(kind, LAMP)) quad.push(notes.end);
        notes.add(numbers);
        if (kind !== LAMP) return;
        let bodies = 0;
        while (list[i + bodies + 1]?.kind === LAMP_BODY) bodies++;
        notes.add([bodies, 0, 0, 0]);
      });
      while (quad.length < 8) quad.push(notes.end);
      quads[list.some(({ kind }) => kind !== LAMP) ? 2 : Math.min(list.length, 1)].push(quad);
    }
    return quads;
  }
}
