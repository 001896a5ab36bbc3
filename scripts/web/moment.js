/** The light at one moment of the day, as scripts/ops/light/moment.lua works it out from the same tables. */
/** @import { Light, Manifest, Scene } from "./types.js" */
import { blend, dot, smooth, wrap } from "./maths.js";

/** @typedef {Manifest["constants"]} Constants */
/** @typedef {ReturnType<typeof momentAt>} Moment */

const BLACK = [0, 0, 0];

/** @type {(hex: number, gain: number) => number[]} */
const linear = (hex, gain) => [16, 8, 0].map((shift) => (((hex >> shift) & 255) / 255) ** 2 * gain);

/**
 * @param {number[][]} keys
 * @param {number} time
 */
export function colorsAt(keys, time) {
  const index = keys.filter((key) => key[0] <= time).length - 1;
  const [a, b] = [keys[index], keys[index + 1] ?? keys[0]];
  const t = smooth(a[0], b[0] > a[0] ? b[0] : 1, time);
  return {
    sun: blend(linear(a[1], a[2]), 1 - t, linear(b[1], b[2]), t),
    sky: blend(linear(a[3], a[4]), 1 - t, linear(b[3], b[4]), t),
    ground: blend(linear(a[5], 1), 1 - t, linear(b[5], 1), t),
    exposure: a[6] + (b[6] - a[6]) * t,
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
 */
export function momentAt(constants, scene, { time, weather: weatherName, seconds }) {
  const weather = constants.weather[weatherName];
  const place = scene.ceiling ? constants.indoors : constants.outdoors;
  const colors = colorsAt(constants.day, time);
  const { to_sun, strength, night } = orbitAt(constants.orbit, time);
  const exposure = colors.exposure * place.exposure;
  const ambient = weather.ambient * exposure;
  const openAir = place.open_air;
  const haze = blend(colors.sky, ambient, colors.sun, 0.15 * weather.sun * exposure);
  const sun = blend(colors.sun, strength * weather.sun * place.sun * exposure);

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
    sky: blend(colors.sky, ambient * place.ambient, place.floor, exposure),
    ground: blend(colors.ground, ambient * place.ambient, place.floor, exposure),
    pane: blend(haze, place.pane),
    pane_glow: blend(constants.lamplit_pane, night * openAir),
    fog_color: haze,
    backdrop: blend(constants.backdrop, 1 - openAir, haze, openAir),
    sun_texels: place.sun_texels,
    emissive: constants.emissive,
    diffuse: 1,
    specular: 1,
    shafts: place.shafts * weather.shafts,
    fog: openAir * weather.fog,
    mist: openAir * (weather.mist + constants.dawn_mist * smooth(0.1, 0, Math.abs(time - 0.26))),
    clouds: openAir * weather.clouds,
    meadow: openAir * constants.meadow,
    rain: openAir * weather.rain,
    seconds,
    saturation: weather.saturation,
    bloom: constants.bloom,
    vignette: constants.vignette,
    whiten: 0,
    lights: scene.lights.map(colorOf),
  };
}

/**
 * The moment with one term of the light left, on white surfaces.
 * @param {Constants} constants
 * @param {Scene} scene
 * @param {Moment} moment
 * @param {string} term
 * @returns {Moment}
 */
export function isolate(constants, scene, moment, term) {
  const dropped = Object.entries(moment)
    .filter(([name]) => constants.switches.includes(name) && !constants.terms[term][name])
    .map(([name, value]) => [name, Array.isArray(value) ? BLACK : 0]);
  const lights = moment.lights.map((color, i) =>
    term === (scene.lights[i].facing ? "fill" : "lamps") ? color : BLACK,
  );
  return { ...moment, ...Object.fromEntries(dropped), lights, whiten: 1, saturation: 1 };
}
