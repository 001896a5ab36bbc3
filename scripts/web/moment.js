/** The light at one moment of the day, read off the curves that scripts/ops/web/days.lua fits to the C renderer's. */
/** @import { Curves, Light, Manifest, Scene } from "./types.js" */

/** @typedef {Manifest["constants"]} Constants */
/** @typedef {Record<string, any> & { to_sun: number[], sun: number[], sun_texels: number }} Moment */

/**
 * A scene's curves by weather, and its `day` for colorsAt.
 * @type {(constants: Constants, scene: Scene) => Constants["days"][number]}
 */
export const tablesOf = (constants, scene) => constants.days[scene.day];

/** That weather if the scene has it, or else its usual one. @type {(scene: Scene, wanted: string) => string} */
export const weatherIn = (scene, wanted) => (scene.weathers.includes(wanted) ? wanted : scene.weathers[0]);

/**
 * The colours of the sun and the sky at about a time, for a swatch.
 * @param {number[][]} day
 * @param {number} time
 */
export function colorsAt(day, time) {
  const colors = day[Math.round(time * day.length) % day.length];
  return { sun: colors.slice(0, 3), sky: colors.slice(3) };
}

/**
 * Each curve's value at a time from 0 to 1.
 * @param {Curves} curves
 * @param {number} time
 * @returns {Record<string, any>}
 */
function valuesAt(curves, time) {
  const values = Object.entries(curves).map(([name, curve]) => {
    let index = 0;
    while (curve[index + 1]?.[0] <= time) index++;
    const [start, ...knots] = curve[index];
    const s = (3 * (time - start)) / ((curve[index + 1]?.[0] ?? 1) - start);
    const weights = [
      (1 - s) * (2 - s) * (3 - s),
      3 * s * (2 - s) * (3 - s),
      3 * s * (s - 1) * (3 - s),
      s * (s - 1) * (s - 2),
    ];
    const parts = knots.map((knot) => {
      const value = Array.isArray(knot) ? knot.reduce((sum, at, i) => sum + at * weights[i], 0) / 6 : knot;
      return name === "to_sun" ? value : Math.max(value, 0);
    });
    return [name, parts.length > 1 ? parts : parts[0]];
  });
  return Object.fromEntries(values);
}

/**
 * @param {Constants} constants
 * @param {Scene} scene
 * @param {{ time: number, weather: string, seconds: number, term?: string }} options a term is left alone, on white
 * @returns {Moment}
 */
export function momentAt(constants, scene, { time, weather, seconds, term }) {
  const moment = /** @type {Moment} */ (valuesAt(tablesOf(constants, scene).weathers[weather], time));
  for (const name of term ? constants.switches : []) {
    if (term && !constants.terms[term][name]) moment[name] = Array.isArray(moment[name]) ? [0, 0, 0] : 0;
  }
  return Object.assign(moment, { seconds, term }, term && { whiten: 1, saturation: 1 });
}

/**
 * @param {Moment} moment
 * @param {Light} light
 * @param {number} number it sets the flicker: its place among the scene's lights, from 0
 */
export function colorOf(moment, { facing, color, intensity, flicker, by_day }, number) {
  if (moment.term && moment.term !== (facing ? "fill" : "lamps")) return [0, 0, 0];
  if (facing) return color.map((part, i) => part * intensity * moment[`fill ${facing}`][i]);
  const phase = moment.seconds * 7 + (number + 1) * 2.4;
  const wavering = 1 + flicker * (0.6 * Math.sin(phase) + 0.4 * Math.sin(phase * 2.3));
  const gain = intensity * wavering * (by_day * moment.lamp_by_day + (1 - by_day) * moment.lamp_by_night);
  return color.map((part) => part * gain);
}
