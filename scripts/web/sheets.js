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

/** A sheet on its way through the field. The loop over texels is the hottest there is, so it keeps to plain numbers. */
class FieldWalk {
  /** The rays from this one up to that one have all stopped. */
  done = 0;
  until = 0;

  /**
   * @param {Float32Array} stops
   * @param {Sheet} sheet
   * @param {number} levels of the field's heights, a tile
   */
  constructor(stops, { first, down, count, lead, rise }, levels) {
    this.stops = stops;
    this.count = count;
    this.lead = lead;
    this.blocks = new Walk(
      [0, 1].map((i) => ((first[i] + MARGIN) * TEXELS) / BLOCK),
      [0, 1].map((i) => (down[i] * TEXELS) / BLOCK),
    );
    // The ray that is at a level of the field when the first is at t is level * perLevel + t * perT - base.
    this.perLevel = 1 / (levels * rise);
    this.perT = -down[2] / rise;
    this.base = first[2] / rise;
  }

  /**
   * The rays from low up to high meet a top, or what is under it, in a texel that the first enters at t.
   * @type {(low: number, high: number, top: number, t: number) => void}
   */
  stop(low, high, top, t) {
    const { stops, done, until, lead } = this;
    const [level, slope] = [top * this.perLevel - this.base, 1 / this.perT];
    for (let i = low; i < high; i++) {
      if (i >= done && i < until) i = until - 1;
      else if (stops[i] === Infinity) stops[i] = Math.max(t, (i - level) * slope) - i * lead;
    }
    const joins = low <= until && high >= done;
    this.done = joins && done < low ? done : low;
    this.until = joins && until > high ? until : high;
  }

  /** Crosses the block that it has come to. @param {Int32Array} columns of that block's chunk */
  crossBlock(columns) {
    const { blocks, perLevel, perT, base, count } = this;
    const { aheadX, aheadY, leave: end } = blocks;
    let t = blocks.enter;
    const startX = (blocks.fromX + blocks.wayX * t - blocks.x) * BLOCK;
    const startY = (blocks.fromY + blocks.wayY * t - blocks.y) * BLOCK;
    const x = clamp(startX | 0, 0, BLOCK - 1);
    const y = clamp(startY | 0, 0, BLOCK - 1);
    const deltaX = Math.abs(blocks.perX) / BLOCK;
    const deltaY = Math.abs(blocks.perY) / BLOCK;
    let nextX = t + ((x + aheadX - startX) * blocks.perX) / BLOCK;
    let nextY = t + ((y + aheadY - startY) * blocks.perY) / BLOCK;
    let index = ((blocks.y & (BLOCKS - 1)) * BLOCK + y) * CHUNK + (blocks.x & (BLOCKS - 1)) * BLOCK + x;
    const strideX = aheadX ? 1 : -1;
    const strideY = aheadY ? CHUNK : -CHUNK;
    while (t < end - 1e-9) {
      const column = columns[index & (CHUNK * CHUNK - 1)];
      const enter = t;
      if (nextX <= nextY) {
        t = nextX;
        nextX += deltaX;
        index += strideX;
      } else {
        t = nextY;
        nextY += deltaY;
        index += strideY;
      }
      if (column === 0) continue;
      const entry = enter * perT - base;
      const exit = t * perT - base;
      let top = column & 255;
      const high = top * perLevel + exit;
      const low = ((column >> 8) & 255) * perLevel + entry;
      if (high <= 0 || (high <= this.until && (low > this.done - 1 || this.done === 0))) continue;
      if (column >>> 24) {
        this.stop(ceilingWithin((column >>> 24) * perLevel + entry, count), ceilingWithin(high, count), top, enter);
        top = (column >> 16) & 255;
      }
      this.stop(ceilingWithin(low, count), ceilingWithin(top * perLevel + exit, count), top, enter);
    }
  }
}

/**
 * Writes where the field stops each ray, while the first is within a span of t.
 * @param {Float32Array} stops Infinity to begin with
 * @param {Scene} scene
 * @param {Field} field
 * @param {Sheet} sheet
 * @param {number[]} span
 */
export function traceField(stops, { levels }, field, sheet, [near, far]) {
  const walk = new FieldWalk(stops, sheet, levels);
  const { blocks } = walk;
  let [chunk, chunkX, chunkY] = [/** @type {Chunk | undefined} */ (undefined), 0, 0];
  for (blocks.start(near, -Infinity, -Infinity, Infinity, Infinity); blocks.enter < far; blocks.step()) {
    const x = Math.floor(blocks.x / BLOCKS);
    const y = Math.floor(blocks.y / BLOCKS);
    if (!chunk || x !== chunkX || y !== chunkY) chunk = field.chunk((chunkX = x), (chunkY = y));
    // What is under every ray that has yet to stop need not be read, or even built.
    const lowest = ((walk.done ? 0 : walk.until) + walk.base - blocks.leave * walk.perT) / walk.perLevel;
    if (!chunk.top || chunk.top * levels <= lowest) continue;
    const { columns, highest } = chunk.solids;
    const tallest = highest[(blocks.y & (BLOCKS - 1)) * BLOCKS + (blocks.x & (BLOCKS - 1))];
    if (tallest && tallest > lowest) walk.crossBlock(columns);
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
