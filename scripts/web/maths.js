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

/** Over the length of a. @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
