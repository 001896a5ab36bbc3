/** Walkers' shadows, as in runtime/light/bodies.c. Tracing them is slow, so this finds the cells that they fall on. */
/** @import { Cells, Item } from "./cells.js" */
/** @import { Figure } from "./figures.js" */
/** @import { Light, Rect } from "./types.js" */
import { BLOB, LAMP_BODY, SUN_BODY } from "./cells.js";
import { REAL } from "./layout.js";
import { clamp } from "./maths.js";

const POST_SIDE = 0.34;
const { LOWEST } = REAL;
const SLICE = 0.75; // tiles along a shadow
const MARGIN = 0.02; // more than BODY_SHEET
const BLOB_DEPTH = 0.6; // above and below the feet

/**
 * Its corners are a little outside it.
 * @typedef {{ figure: Figure, min: number[], max: number[], numbers: number[] }} Body
 */

/**
 * @param {Figure} figure without a stamp it is a post
 * @param {Rect} solid a texel of the stamps that is filled from bottom to top
 * @returns {Body}
 */
export function bodyOf(figure, solid) {
  const { x, y, z, height, stamp } = figure;
  const rect = stamp ?? [solid[0], solid[1], 1, 1, 0.5, 0.5, 0, height, solid[8]];
  const [left, back, width, depth, pivotX, pivotY, z0, z1, page = 0] = rect;
  const texels = stamp ? REAL.FIELD_TEXELS : 1 / POST_SIDE;
  const min = [x - pivotX / texels, y - pivotY / texels, z + z0];
  const max = [min[0] + width / texels, min[1] + depth / texels, z + z1];
  const numbers = [...min, texels, ...max, page, left, back, width, depth];
  return { figure, min: min.map((low) => low - MARGIN), max: max.map((high) => high + MARGIN), numbers };
}

/**
 * Adds a shadow to the cells, slice by slice.
 * @param {Cells} cells
 * @param {Item} item
 * @param {Body} body
 * @param {(edge: number, axis: number, step: number) => number} thrown where an edge of the body is so many steps on
 * @param {number} steps
 */
function sweep(cells, item, body, thrown, steps) {
  const [min, max] = [body.min.slice(), body.max.slice()];
  for (let step = 0; step < steps; step++) {
    for (let i = 0; i < 3; i++) {
      min[i] = Math.min(thrown(body.min[i], i, step), thrown(body.min[i], i, step + 1));
      max[i] = Math.max(thrown(body.max[i], i, step), thrown(body.max[i], i, step + 1));
    }
    min[2] = Math.max(min[2], cells.heights[0], LOWEST);
    max[2] = Math.min(max[2], cells.heights[1]);
    if (min[2] <= max[2]) cells.addBox(item, min, max);
  }
}

/**
 * The dark patch round someone's feet.
 * @param {Cells} cells
 * @param {Figure} figure
 */
export function addBlob(cells, { x, y, z }) {
  const [min, max] = [-1, 1].map((way) => [
    x + way * REAL.BLOB_RADIUS,
    y + way * REAL.BLOB_RADIUS,
    z + way * BLOB_DEPTH,
  ]);
  cells.addBox({ kind: BLOB, numbers: [x, y, z, 0] }, min, max);
}

/**
 * @param {Cells} cells
 * @param {Body} body
 * @param {number[]} sun a unit vector toward it
 */
export function addSunShadow(cells, body, sun) {
  const steps = Math.ceil((body.max[2] - Math.max(cells.heights[0], LOWEST)) / sun[2] / SLICE);
  sweep(cells, { kind: SUN_BODY, numbers: body.numbers }, body, (edge, i, step) => edge - sun[i] * step * SLICE, steps);
}

/**
 * @param {Cells} cells
 * @param {Body} body
 * @param {Light} light
 * @param {Item} lamp the light's, and the last that was added
 */
export function addLampShadow(cells, body, { at, radius, facing, carrier }, lamp) {
  const { figure, numbers } = body;
  if (facing || carrier === figure || at[0] + radius < numbers[0] || at[0] - radius > numbers[4]) return;
  const distance = Math.hypot(...at.map((part, i) => part - clamp(part, numbers[i], numbers[4 + i])));
  if (distance === 0 || distance >= radius) return;
  const steps = Math.ceil(radius / SLICE);
  const scales = Array.from({ length: steps + 1 }, (_, step) => (radius / distance) ** (step / steps));
  /** @type {(edge: number, axis: number, step: number) => number} */
  const thrown = (edge, i, step) => at[i] + clamp((edge - at[i]) * scales[step], -radius, radius);
  sweep(cells, { kind: LAMP_BODY, numbers, lamp }, body, thrown, steps);
}
