/** What stops light, built from the models' stamps as in runtime/light/field.c and volume.c. */
/** @import { Piece, Rect, Scene, Volume } from "./types.js" */
import { clamp } from "./maths.js";

const TEXELS = 20; // a tile
export const MARGIN = 2; // tiles round the scene
const LEAST_GAP = 3; // levels
const BLOCK = 16;
const BLUR_RADIUS = 4;
const SOLID = 255;

/** @typedef {{ width: number, bytes: Uint8Array }} Stamps */

/**
 * The underside and the top of a piece at one texel of its stamp, if the stamp covers it.
 * @param {Stamps} stamps
 * @param {Rect} rect
 * @param {Piece} piece
 * @param {number} x
 * @param {number} y
 */
function columnAt({ width, bytes }, rect, piece, x, y) {
  const texel = ((rect[1] + y) * width + rect[0] + x) * 4;
  if (x < 0 || y < 0 || x >= rect[2] || y >= rect[3] || !bytes[texel + 3]) return undefined;
  const lowest = piece.at[2] + rect[6];
  const step = (rect[7] - rect[6]) / 255;
  return { under: lowest + bytes[texel + 1] * step, top: lowest + bytes[texel] * step };
}

/** @type {(part: number) => number} */
const byteOf = (part) => Math.floor(clamp(part, 0, 1) * 255 + 0.5);

/**
 * A box blur down the columns that writes its result transposed: two calls blur both ways.
 * @param {Uint8Array} from
 * @param {number} width
 * @param {number} height
 */
function blurAndTranspose(from, width, height) {
  const to = new Uint8Array(from.length);
  for (let x = 0; x < width; x++) {
    for (let y = -BLUR_RADIUS, sum = 0; y < height; y++) {
      if (y + BLUR_RADIUS < height) sum += from[(y + BLUR_RADIUS) * width + x];
      if (y > BLUR_RADIUS) sum -= from[(y - BLUR_RADIUS - 1) * width + x];
      if (y >= 0) to[x * height + y] = (sum + BLUR_RADIUS) / (2 * BLUR_RADIUS + 1);
    }
  }
  return to;
}

/**
 * Keeps the widest gap that is left in a column once something is added to it.
 * @param {Uint8Array} gaps
 * @param {Uint8Array} columns
 * @param {number} at of the column's first byte
 * @param {number} under
 * @param {number} top
 */
function keepGap(gaps, columns, at, under, top) {
  const [low, high] = [gaps[at], gaps[at + 1]];
  /** @type {(from: number, to: number) => void} */
  const offer = (from, to) => {
    if (to - from >= LEAST_GAP && to - from > gaps[at + 1] - gaps[at]) [gaps[at], gaps[at + 1]] = [from, to];
  };
  gaps[at] = gaps[at + 1] = 0;
  offer(low, Math.min(high, under));
  offer(Math.max(low, top), high);
  offer(top, columns[at + 1]);
  offer(columns[at], under);
}

/**
 * The scene from above: top, underside, contact shadow, and the highest top in each block; and the gaps in its columns.
 * @param {Scene} scene
 * @param {Stamps} stamps
 */
export function buildField(scene, stamps) {
  const [width, height] = scene.size.map((tiles) => (tiles + 2 * MARGIN) * TEXELS);
  const bytes = new Uint8Array(width * height * 4);
  const gaps = new Uint8Array(bytes.length);
  const blocks = Math.ceil(width / BLOCK);
  const highest = new Uint8Array(blocks * Math.ceil(height / BLOCK));
  /** @type {(x: number, y: number) => number} */
  const blockAt = (x, y) => Math.floor(y / BLOCK) * blocks + Math.floor(x / BLOCK);
  let contact = new Uint8Array(width * height);
  for (const piece of scene.pieces) {
    const rect = piece.casts && scene.looks[piece.look].stamp;
    if (!rect) continue;
    const [left, back] = [0, 1].map((i) => Math.floor((piece.at[i] + MARGIN) * TEXELS + 0.501) - rect[4 + i]);
    for (let y = Math.max(back, 0); y < Math.min(back + rect[3], height); y++) {
      for (let x = Math.max(left, 0); x < Math.min(left + rect[2], width); x++) {
        const column = columnAt(stamps, rect, piece, x - left, y - back);
        const top = column && byteOf((column.top * scene.levels) / 255);
        if (!top) continue;
        const under = byteOf((column.under * scene.levels) / 255);
        const i = y * width + x;
        if (bytes[4 * i]) keepGap(gaps, bytes, 4 * i, under, top);
        bytes[4 * i + 1] = bytes[4 * i] ? Math.min(bytes[4 * i + 1], under) : under;
        bytes[4 * i] = Math.max(bytes[4 * i], top);
        contact[i] = Math.max(contact[i], byteOf(Math.min(column.top / 0.4, 1) * Math.min(1 - column.under / 2, 1)));
        highest[blockAt(x, y)] = Math.max(highest[blockAt(x, y)], top);
      }
    }
  }
  for (let pass = 0; pass < 2; pass++) {
    contact = blurAndTranspose(blurAndTranspose(contact, width, height), height, width);
  }
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      bytes[4 * i + 2] = contact[i];
      bytes[4 * i + 3] = highest[blockAt(x, y)];
    }
  }
  return { size: [width, height], bytes, gaps: gaps.some(Boolean) ? gaps : undefined };
}

/**
 * A room's voxels: 0 for air, 255 for solid, and between them the kinds of glass.
 * @param {Scene} scene
 * @param {Volume} volume
 * @param {number} density voxels a tile
 * @param {Stamps} stamps
 */
export function buildVoxels(scene, { origin, size, boxes }, density, stamps) {
  const voxels = new Uint8Array(size[0] * size[1] * size[2]);
  /** @param {number[]} box */
  function fill(box) {
    const [x0, y0, z0, x1, y1, z1] = box.slice(0, 6).map((value, i) => clamp(value, 0, size[i % 3]));
    for (let z = z0; z < z1; z++) {
      for (let y = y0; y < y1; y++) {
        const row = (z * size[1] + y) * size[0];
        voxels.fill(box[6], row + x0, row + x1);
      }
    }
  }
  boxes.forEach(fill);
  const texels = TEXELS / density;
  for (const piece of scene.pieces) {
    const rect = piece.blocks && scene.looks[piece.look].stamp;
    if (!rect) continue;
    const [left, back] = [0, 1].map((i) => piece.at[i] * density - rect[4 + i] / texels - origin[i]);
    for (let y = Math.floor(back); y < back + rect[3] / texels; y++) {
      for (let x = Math.floor(left); x < left + rect[2] / texels; x++) {
        const [u, v] = [x - left, y - back].map((offset) => Math.floor((offset + 0.501) * texels));
        const column = columnAt(stamps, rect, piece, u, v);
        if (!column) continue;
        const high = Math.floor(column.top * density + 0.25) - origin[2];
        const low = Math.floor(column.under * density + 0.5) - origin[2];
        fill([x, y, Math.min(low, high - 1), x + 1, y + 1, high, SOLID]);
      }
    }
  }
  return voxels;
}
