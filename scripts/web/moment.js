/** The light at one moment of the day, as scripts/ops/light/moment.lua works it out from the same tables. */
/** @import { Light, Manifest, Scene } from "./types.js" */
import { blend, dot, smooth, wrap } from "./maths.js";

/** @typedef {Manifest["constants"]} Constants */
/** @typedef {ReturnType<typeof momentAt>} Moment */

const BLACK = [0, 0, 0];

/** @type {(hex: number, gain: number) => number[]} */
const linear = (hex, gain) => [16, 8, 0].map((shift) => (((hex >> shift) & 255) / 255) ** 2 * gain);

/** @type {(a: number[], b?: number[]) => number[]} */
const tinted = (a, b = [1, 1, 1]) => a.map((part, i) => part * b[i]);

/** With the scene's own tables in their place. @type {(constants: Constants, scene: Scene) => Constants} */
export const tablesOf = (constants, scene) => ({ ...constants, ...scene.climate });

/** That weather if the scene has it, or else its usual one. @type {(scene: Scene, wanted: string) => string} */
export const weatherIn = (scene, wanted) => (scene.weathers.includes(wanted) ? wanted : scene.weathers[0]);

/**
 * The last key leads round to the first.
 * @param {number[][]} keys
 * @param {number} time
 * @param {number} night for the keys that do not say
 */
export function colorsAt(keys, time, night = 0) {
  if (time < keys[0][0]) time += 1;
  const index = keys.filter((key) => key[0] <= time).length - 1;
  const [a, b] = [keys[index], keys[index + 1] ?? keys[0]];
  const t = smooth(a[0], b[0] > a[0] ? b[0] : b[0] + 1, time);
  return {
    sun: blend(linear(a[1], a[2]), 1 - t, linear(b[1], b[2]), t),
    sky: blend(linear(a[3], a[4]), 1 - t, linear(b[3], b[4]), t),
    ground: blend(linear(a[5], 1), 1 - t, linear(b[5], 1), t),
    exposure: a[6] + (b[6] - a[6]) * t,
    night: (a[7] ?? night) + ((b[7] ?? night) - (a[7] ?? night)) * t,
  };
}

/**
 * @param {Record<string, number>} orbit
 * @param {number} time
 */
function orbitAt(orbit, time) {
  const byDay = time >= 0.25 && time < 0.75;
  const phase = wrap(2 * time - 0.5, 1);
  const altitude = (byDay ? orbit.sun_peak : orbit.moon_peak) * Math.sin(Math.PI * phase);
  const azimuth = orbit.rise + orbit.sweep * phase;
  const raised = Math.max(altitude, orbit.lowest);
  return {
    to_sun: [Math.cos(raised) * Math.cos(azimuth), Math.cos(raised) * Math.sin(azimuth), Math.sin(raised)],
    strength: smooth(0, orbit.lowest, altitude),
    night: byDay ? 1 - smooth(0, 0.3, altitude) : 1,
  };
}

/**
 * @param {Constants} constants
 * @param {Scene} scene
 * @param {{ time: number, weather: string, seconds: number }} options
 * @param {Light[]} lights
 */
export function momentAt(constants, scene, { time, weather: weatherName, seconds }, lights = scene.lights) {
  const tables = tablesOf(constants, scene);
  const weather = tables.weather[weatherName];
  const place = scene.ceiling ? constants.indoors : constants.outdoors;
  const { to_sun, strength, night: dusk } = orbitAt(tables.orbit, time);
  const colors = colorsAt(tables.day, time, dusk);
  const [daylight, sky] = [tinted(colors.sun, weather.tint), tinted(colors.sky, weather.tint)];
  const { night } = colors;
  const exposure = colors.exposure * place.exposure;
  const ambient = weather.ambient * exposure;
  const openAir = place.open_air;
  const misty = Math.max(openAir, weather.indoors ?? 0);
  const glow = scene.climate?.glow ?? place.floor;
  const haze = blend(sky, ambient, daylight, 0.15 * weather.sun * exposure);
  const sun = blend(daylight, strength * weather.sun * place.sun * exposure);

  /** @type {(light: Light, index: number) => number[]} */
  function colorOf(light, index) {
    if (light.facing) {
      const bounce = Math.max(dot(light.facing, to_sun), 0) * smooth(1, 0.9, night) * constants.window.bounce;
      return blend(haze, 1 - night, sun, bounce).map((part, i) => part * light.intensity * light.color[i]);
    }
    const phase = seconds * 7 + (index + 1) * 2.4;
    const flicker = 1 + light.flicker * (0.6 * Math.sin(phase) + 0.4 * Math.sin(phase * 2.3));
    return blend(light.color, light.intensity * flicker * exposure * (light.by_day + (1 - light.by_day) * night));
  }

  return {
    to_sun,
    sun,
    sky: blend(sky, ambient * place.ambient, glow, exposure),
    ground: blend(colors.ground, ambient * place.ambient, glow, exposure),
    pane: blend(haze, place.pane * (1 - 0.6 * night)),
    pane_glow: blend(constants.lamplit_pane, night * openAir),
    fog_color: haze,
    backdrop: scene.climate?.backdrop ?? blend(constants.backdrop, 1 - openAir, haze, openAir),
    sun_texels: place.sun_texels,
    emissive: constants.emissive,
    diffuse: 1,
    specular: 1,
    shafts: place.shafts * weather.shafts,
    fog: misty * weather.fog,
    mist: misty * weather.mist + openAir * tables.dawn_mist * smooth(0.1, 0, Math.abs(time - 0.26)),
    clouds: openAir * weather.clouds,
    meadow: openAir * tables.meadow,
    rain: openAir * weather.rain,
    seconds,
    saturation: weather.saturation,
    bloom: tables.bloom,
    vignette: tables.vignette,
    whiten: 0,
    lights: lights.map(colorOf),
  };
}

/**
 * The moment with one term of the light left, on white surfaces.
 * @param {Constants} constants
 * @param {Light[]} burning
 * @param {Moment} moment
 * @param {string} term
 * @returns {Moment}
 */
export function isolate(constants, burning, moment, term) {
  const dropped = Object.entries(moment)
    .filter(([name]) => constants.switches.includes(name) && !constants.terms[term][name])
    .map(([name, value]) => [name, Array.isArray(value) ? BLACK : 0]);
  const lights = moment.lights.map((color, i) => (term === (burning[i].facing ? "fill" : "lamps") ? color : BLACK));
  return { ...moment, ...Object.fromEntries(dropped), lights, whiten: 1, saturation: 1 };
}
