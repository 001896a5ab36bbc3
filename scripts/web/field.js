/** A scene from above, merged from its models' stamps as in runtime/light/field.c, a chunk at a time. */
/** @import { Stamps } from "./atlas.js" */
/** @import { Piece, Rect, Scene } from "./types.js" */
import { REAL, WHOLE } from "./layout.js";
import { clamp } from "./maths.js";
import { piecesOf } from "./places.js";

const { FIELD_TEXELS: TEXELS, FIELD_MARGIN: MARGIN } = REAL;
const { BLOCK } = WHOLE;
export const CHUNK = 128; // texels along a side
export const BLOCKS = CHUNK / BLOCK;
const LEAST_GAP = 3; // levels
const HILL_FOOTING = 0.25; // what stands on a hill goes on so far into it, so that no ray slips under
const BLUR_RADIUS = 4;
const APRON = 2 * BLUR_RADIUS; // texels round a chunk that its contact shadow depends on
const KEPT = 512; // chunks, of 64 KB each at most

/** @type {(part: number) => number} */
const byteOf = (part) => Math.floor(clamp(part, 0, 1) * 255 + 0.5);

/** The first and last chunk, along x and y, that an area touches. @type {(area: number[]) => number[]} */
export const chunksUnder = (area) => area.map((edge) => Math.floor(((edge + MARGIN) * TEXELS) / CHUNK));

/**
 * A box blur down the columns of a square that writes its result transposed: two calls blur both ways.
 * @param {Uint8Array} from
 * @param {number} side
 */
function blurAndTranspose(from, side) {
  const to = new Uint8Array(from.length);
  for (let x = 0; x < side; x++) {
    for (let y = -BLUR_RADIUS, sum = 0; y < side; y++) {
      if (y + BLUR_RADIUS < side) sum += from[(y + BLUR_RADIUS) * side + x];
      if (y > BLUR_RADIUS) sum -= from[(y - BLUR_RADIUS - 1) * side + x];
      if (y >= 0) to[x * side + y] = (sum + BLUR_RADIUS) / (2 * BLUR_RADIUS + 1);
    }
  }
  return to;
}

/** A gap is its floor, and 256 times its roof. @type {(gap: number, from: number, to: number) => number} */
const wider = (gap, from, to) =>
  to - from >= LEAST_GAP && to - from > (gap >> 8) - (gap & 255) ? from | (to << 8) : gap;

/**
 * Adds something to a column, which keeps the widest gap that is left.
 * @type {(column: number, under: number, top: number) => number}
 */
function merged(column, under, top) {
  if (!column) return top | (under << 8);
  const [oldTop, oldUnder, low, high] = [column & 255, (column >> 8) & 255, (column >> 16) & 255, column >>> 24];
  const left = wider(wider(0, low, Math.min(high, under)), Math.max(low, top), high);
  const gap = wider(wider(left, top, oldUnder), oldTop, under);
  return Math.max(oldTop, top) | (Math.min(oldUnder, under) << 8) | (gap << 16);
}

/** A square of the field. Its parts are worked out when they are first read. */
export class Chunk {
  #scene;
  #stamps;
  #corner;
  /** @type {{ piece: Piece, rect: Rect, left: number, back: number }[]} in texels from the corner */
  #placed = [];
  /** @type {{ columns: Int32Array, highest: Uint8Array } | undefined} */
  #solids;
  /** No top in it is higher than this, in tiles. */
  top = 0;

  /**
   * @param {Scene} scene
   * @param {Stamps} stamps
   * @param {number[]} corner in texels
   */
  constructor(scene, stamps, corner) {
    this.#scene = scene;
    this.#stamps = stamps;
    this.#corner = corner;
    const area = [-APRON, -APRON, CHUNK + APRON, CHUNK + APRON].map(
      (edge, i) => (corner[i & 1] + edge) / TEXELS - MARGIN,
    );
    for (const piece of piecesOf(scene).near(area)) {
      const rect = piece.casts && scene.looks[piece.look].stamp;
      if (!rect) continue;
      const [left, back] = corner.map(
        (edge, i) => Math.floor(piece.at[i] * TEXELS + 0.501) + MARGIN * TEXELS - rect[4 + i] - edge,
      );
      if (Math.max(left, back) >= CHUNK + APRON || Math.min(left + rect[2], back + rect[3]) <= -APRON) continue;
      this.#placed.push({ piece, rect, left, back });
      this.top = Math.max(this.top, piece.at[2] + rect[7] + 1 / scene.levels);
    }
  }

  /** Each texel's top, underside and gap as the bytes of one number, and the highest top of each block. */
  get solids() {
    if (this.#solids) return this.#solids;
    const [columns, highest] = [new Int32Array(CHUNK * CHUNK), new Uint8Array(BLOCKS * BLOCKS)];
    const scale = this.#scene.levels / 255;
    this.#eachTexel(0, (x, y, under, top, ground) => {
      const level = byteOf(top * scale);
      if (!level) return;
      const foot = byteOf((under - ground) * scale) ? under : Math.min(under, ground - HILL_FOOTING);
      const block = Math.floor(y / BLOCK) * BLOCKS + Math.floor(x / BLOCK);
      columns[y * CHUNK + x] = merged(columns[y * CHUNK + x], byteOf(foot * scale), level);
      highest[block] = Math.max(highest[block], level);
    });
    return (this.#solids = { columns, highest });
  }

  /** For the shaders: two numbers a texel, its column and the highest top of its block. */
  traced() {
    const texels = new Uint32Array(2 * CHUNK * CHUNK);
    if (!this.top) return texels;
    const { columns, highest } = this.solids;
    for (let y = 0, i = 0; y < CHUNK; y++) {
      for (let x = 0; x < CHUNK; x++, i++) {
        texels[2 * i] = columns[i];
        texels[2 * i + 1] = highest[Math.floor(y / BLOCK) * BLOCKS + Math.floor(x / BLOCK)];
      }
    }
    return texels;
  }

  /** How dark the ground is round what stands on it. */
  contact() {
    const [side, texels] = [CHUNK + 2 * APRON, new Uint8Array(CHUNK * CHUNK)];
    if (!this.#placed.length) return texels;
    let dark = new Uint8Array(side * side);
    const scale = this.#scene.levels / 255;
    this.#eachTexel(APRON, (x, y, under, top, ground) => {
      const i = (y + APRON) * side + x + APRON;
      const part = Math.min((top - ground) / 0.4, 1) * Math.min(1 - (under - ground) / 2, 1);
      if (byteOf(top * scale)) dark[i] = Math.max(dark[i], byteOf(part));
    });
    for (let pass = 0; pass < 4; pass++) dark = blurAndTranspose(dark, side);
    for (let y = 0, from = APRON * side + APRON; y < CHUNK; y++, from += side) {
      texels.set(dark.subarray(from, from + CHUNK), y * CHUNK);
    }
    return texels;
  }

  /**
   * Visits what the stamps cover, within the field.
   * @param {number} apron
   * @param {(x: number, y: number, under: number, top: number, ground: number) => void} visit
   */
  #eachTexel(apron, visit) {
    const [x0, y0] = this.#corner.map((edge) => Math.max(-apron, -edge));
    const [x1, y1] = this.#corner.map((edge, i) =>
      Math.min(CHUNK + apron, (this.#scene.size[i] + 2 * MARGIN) * TEXELS - edge),
    );
    for (const { piece, rect, left, back } of this.#placed) {
      const { width, bytes } = this.#stamps[rect[8] ?? 0];
      const [lowest, step, ground] = [piece.at[2] + rect[6], (rect[7] - rect[6]) / 255, piece.ground ?? 0];
      const [first, end] = [Math.max(left, x0), Math.min(left + rect[2], x1)];
      for (let y = Math.max(back, y0); y < Math.min(back + rect[3], y1); y++) {
        let texel = 4 * ((rect[1] + y - back) * width + rect[0] + first - left);
        for (let x = first; x < end; x++, texel += 4) {
          if (bytes[texel + 3]) visit(x, y, lowest + bytes[texel + 1] * step, lowest + bytes[texel] * step, ground);
        }
      }
    }
  }
}

/** @type {(x: number, y: number) => number} */
const keyOf = (x, y) => y * 4096 + x;

export class Field {
  #scene;
  #stamps;
  /** Those read lately, and those that go unless they are read again soon. @type {Map<number, Chunk>[]} */
  #kept = [new Map(), new Map()];

  /**
   * @param {Scene} scene
   * @param {Stamps} stamps
   */
  constructor(scene, stamps) {
    this.#scene = scene;
    this.#stamps = stamps;
  }

  /**
   * @param {number} x in chunks
   * @param {number} y
   */
  chunk(x, y) {
    const key = keyOf(x, y);
    let chunk = this.#kept[0].get(key);
    if (chunk) return chunk;
    chunk = this.#kept[1].get(key) ?? new Chunk(this.#scene, this.#stamps, [x * CHUNK, y * CHUNK]);
    this.#kept[0].set(key, chunk);
    return chunk;
  }

  /** Lets go of chunks that are no longer read. Call it between frames, so that one may read any number. */
  age() {
    if (this.#kept[0].size > KEPT) this.#kept = [new Map(), this.#kept[0]];
  }

  /** Drops the chunks that a change in an area touches. @param {number[]} area */
  forget(area) {
    const [x0, y0, x1, y1] = chunksUnder(area.map((edge, i) => edge + ((i < 2 ? -1 : 1) * APRON) / TEXELS));
    for (let y = y0; y <= y1; y++) {
      for (let x = x0; x <= x1; x++) for (const kept of this.#kept) kept.delete(keyOf(x, y));
    }
  }
}
