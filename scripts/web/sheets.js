/**
 * The sun's rays outdoors, a sheet at a time as in runtime/light/field.c. The rays of a sheet lie one above the other
 * and cross the same texels, so those are walked once. A shader would have to march each ray alone.
 */
/** @import { Chunk, Field } from "./field.js" */
/** @import { Pane, Scene } from "./types.js" */
import { BLOCKS, CHUNK } from "./field.js";
import { REAL, WHOLE } from "./layout.js";
import { clamp, clip } from "./maths.js";
import { planesOf } from "./relief.js";

const { FIELD_TEXELS: TEXELS, FIELD_MARGIN: MARGIN, LOWEST } = REAL;
const { BLOCK } = WHOLE;

/**
 * Ray i passes through first + i spacing. Where the first is at t, ray i is at its own t - i lead, and i rise higher.
 * @typedef {{ first: number[], spacing: number[], down: number[], count: number, lead: number, rise: number }} Sheet
 */

/** A walk along a line through a grid of squares. Crossings do not depend on where it began. */
class Walk {
  x = 0;
  y = 0;
  enter = 0.5;
  leave = 0.5;
  nextX = 0.5;
  nextY = 0.5;

  /**
   * @param {number[]} from in squares
   * @param {number[]} way
   */
  constructor(from, way) {
    this.fromX = from[0];
    this.fromY = from[1];
    this.wayX = Math.abs(way[0]) < 1e-12 ? 1e-12 : way[0];
    this.wayY = Math.abs(way[1]) < 1e-12 ? 1e-12 : way[1];
    this.perX = 1 / this.wayX;
    this.perY = 1 / this.wayY;
    this.aheadX = Number(this.wayX > 0);
    this.aheadY = Number(this.wayY > 0);
  }

  /**
   * Goes to the square at t, or the nearest one in a rectangle of them.
   * @type {(t: number, x0: number, y0: number, x1: number, y1: number) => void}
   */
  start(t, x0, y0, x1, y1) {
    this.x = clamp(Math.floor(this.fromX + this.wayX * t), x0, x1 - 1) | 0;
    this.y = clamp(Math.floor(this.fromY + this.wayY * t), y0, y1 - 1) | 0;
    this.nextX = (this.x + this.aheadX - this.fromX) * this.perX;
    this.nextY = (this.y + this.aheadY - this.fromY) * this.perY;
    this.enter = t;
    this.leave = this.nextX < this.nextY ? this.nextX : this.nextY;
  }

  step() {
    this.enter = this.leave;
    if (this.nextX <= this.nextY) {
      this.x += 2 * this.aheadX - 1;
      this.nextX = (this.x + this.aheadX - this.fromX) * this.perX;
    } else {
      this.y += 2 * this.aheadY - 1;
      this.nextY = (this.y + this.aheadY - this.fromY) * this.perY;
    }
    this.leave = this.nextX < this.nextY ? this.nextX : this.nextY;
  }
}

/** @type {(value: number, most: number) => number} */
const ceilingWithin = (value, most) => (value <= 0 ? 0 : value >= most ? most : Math.ceil(value) | 0);

/**
 * Writes where the field stops each ray, while the first is within a span of t.
 * @param {Float32Array} stops Infinity to begin with
 * @param {Scene} scene
 * @param {Field} field
 * @param {Sheet} sheet
 * @param {number[]} span
 */
export function traceField(stops, scene, field, { first, down, count, lead, rise }, [near, far]) {
  const from = [(first[0] + MARGIN) * TEXELS, (first[1] + MARGIN) * TEXELS];
  const way = [down[0] * TEXELS, down[1] * TEXELS];
  const texels = new Walk(from, way);
  const blocks = new Walk([from[0] / BLOCK, from[1] / BLOCK], [way[0] / BLOCK, way[1] / BLOCK]);
  const [level, base, fall, perRise] = [1 / scene.levels, first[2], down[2], 1 / rise];
  const stopped = new Int32Array(2); // a run of rays that have all stopped

  /**
   * The rays from low up to high meet a top, or what is under it.
   * @type {(low: number, high: number, top: number) => void}
   */
  function stop(low, high, top) {
    const done = stopped[0];
    const until = stopped[1];
    for (let i = low; i < high; i++) {
      if (i >= done && i < until) i = until - 1;
      else if (stops[i] === Infinity) stops[i] = Math.max(texels.enter, (top - i * rise) / fall) - i * lead;
    }
    const joins = low <= until && high >= done;
    stopped[0] = joins && done < low ? done : low;
    stopped[1] = joins && until > high ? until : high;
  }

  let [chunk, chunkX, chunkY] = [/** @type {Chunk | undefined} */ (undefined), 0, 0];
  for (blocks.start(near, -Infinity, -Infinity, Infinity, Infinity); blocks.enter < far; blocks.step()) {
    const x = Math.floor(blocks.x / BLOCKS);
    const y = Math.floor(blocks.y / BLOCKS);
    if (!chunk || x !== chunkX || y !== chunkY) chunk = field.chunk((chunkX = x), (chunkY = y));
    const lowest = base + blocks.leave * fall;
    if (!chunk.top || chunk.top <= lowest) continue;
    const { columns, highest } = chunk.solids;
    const tallest = highest[(blocks.y - y * BLOCKS) * BLOCKS + blocks.x - x * BLOCKS] * level;
    if (!tallest || tallest <= lowest) continue;

    const left = blocks.x * BLOCK;
    const back = blocks.y * BLOCK;
    texels.start(blocks.enter, left, back, left + BLOCK, back + BLOCK);
    for (; texels.enter < blocks.leave; texels.step()) {
      const column = columns[(texels.y & (CHUNK - 1)) * CHUNK + (texels.x & (CHUNK - 1))];
      if (!column) continue;
      let top = (column & 255) * level - base;
      let high = ceilingWithin((top - texels.leave * fall) * perRise, count);
      const entry = base + texels.enter * fall; // the first ray's height
      const low = ceilingWithin((((column >> 8) & 255) * level - entry) * perRise, count);
      if (!high || (low >= stopped[0] && high <= stopped[1])) continue;
      if (column >>> 24) {
        stop(ceilingWithin(((column >>> 24) * level - entry) * perRise, count), high, top);
        top = ((column >> 16) & 255) * level - base;
        high = ceilingWithin((top - texels.leave * fall) * perRise, count);
      }
      stop(low, high, top);
    }
  }
}

/**
 * Brings the stops forward to where the hills stop the rays, as in runtime/light/relief.c.
 * @param {Float32Array} stops
 * @param {Scene} scene
 * @param {Sheet} sheet
 * @param {number[]} span
 */
export function traceRelief(stops, { ground, size }, { first, down, count, lead, rise }, [near, far]) {
  const [planes, span] = [planesOf(ground), [near, far]];
  if (!planes || !size.every((side, i) => clip(span, first[i], down[i], 0, side))) return;
  const tiles = new Walk([first[0], first[1]], [down[0], down[1]]);
  let [left, buried] = [LOWEST, 0]; // the height of the last tile where the rays left it
  /** The rays that are under a roof at t stop there. @type {(t: number, roof: number) => void} */
  function bury(t, roof) {
    const under = roof > LOWEST ? ceilingWithin((roof - first[2] - t * down[2]) / rise, count) : 0;
    for (; buried < under; buried++) stops[buried] = Math.min(stops[buried], t - buried * lead);
  }
  for (tiles.start(span[0], 0, 0, size[0], size[1]); tiles.enter < span[1] - 1e-9; tiles.step()) {
    const { x, y, enter, leave } = tiles;
    const tile = 3 * (y * size[0] + x);
    const climb = planes[tile + 1] * down[0] + planes[tile + 2] * down[1]; // of the surface, along the rays
    const start = planes[tile] + planes[tile + 1] * (first[0] - x - 0.5) + planes[tile + 2] * (first[1] - y - 0.5);
    const here = start + climb * enter;
    bury(enter, left > here + REAL.LEAST_DROP ? left : down[2] > climb ? here : LOWEST);
    left = start + climb * leave;
  }
  if (span[1] < far) bury(span[1], left); // at the scene's edge
}

/**
 * The first three panes that a ray enters before it stops, as in runtime/light/panes.c.
 * @param {Pane[]} panes
 * @param {number[]} from
 * @param {number[]} way
 * @param {number} stop
 */
export function panesOn(panes, from, way, stop) {
  const met = [];
  for (const pane of panes) {
    const span = [-Infinity, stop];
    if (from.every((start, i) => clip(span, start, way[i], pane.min[i], pane.max[i]))) met.push({ pane, span });
  }
  let left = -Infinity;
  // Panes that overlap count as the first of them.
  const entered = met
    .sort((a, b) => a.span[0] - b.span[0])
    .filter(({ span }) => {
      const apart = span[0] > left;
      left = Math.max(left, span[1]);
      return apart;
    });
  return entered.slice(0, 3).map(({ pane, span }) => ({ enter: span[0], passes: pane.passes }));
}
