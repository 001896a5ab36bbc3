/** Numbers, and lists of them as vectors. */

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Never negative. @type {(value: number, period: number) => number} */
export const wrap = (value, period) => value - Math.floor(value / period) * period;

/** @type {(low: number, high: number, value: number) => number} */
export function smooth(low, high, value) {
  const t = clamp((value - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

/** a times ka, plus b times kb. @type {(a: number[], ka: number, b?: number[], kb?: number) => number[]} */
export const blend = (a, ka, b = a, kb = 0) => a.map((value, i) => value * ka + b[i] * kb);

/** @type {(a: number[]) => number[]} */
export const unit = (a) => blend(a, 1 / Math.hypot(...a));

/** Over the length of a. @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/**
 * Makes a function work its result out once for each object.
 * @template {object} K, V
 * @param {(key: K) => V} make
 * @returns {(key: K) => V}
 */
export function remembered(make) {
  const made = new WeakMap();
  return (key) => (made.has(key) ? made : made.set(key, make(key))).get(key);
}

/**
 * Shortens a span of t to where from + t way is between low and high, and says whether any is left.
 * @type {(span: number[], from: number, way: number, low: number, high: number) => boolean}
 */
export function clip(span, from, way, low, high) {
  if (Math.abs(way) < 1e-12) return from >= low && from < high && span[0] < span[1];
  const [a, b] = [(low - from) / way, (high - from) / way];
  span[0] = Math.max(span[0], Math.min(a, b));
  span[1] = Math.min(span[1], Math.max(a, b));
  return span[0] < span[1];
}
