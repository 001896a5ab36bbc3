/** The walkers and actors that a frame may show, or show the shadows or the lights of. */
/** @import { Actor, Light, Look, Rect, Scene, View, Walker } from "./types.js" */
import { held } from "./carried.js";
import { grown, meets } from "./grid.js";
import { remembered, wrap } from "./maths.js";
import { boundsOf, lightsOf, reachesOf, walkersOf } from "./places.js";
import { areaShown } from "./view.js";

/**
 * @typedef {object} Figure
 * @property {number} x
 * @property {number} y
 * @property {number} z
 * @property {number} height
 * @property {string} look
 * @property {number} clock how long its animation has run
 * @property {Rect | undefined} stamp
 * @property {Light[]} lights about its origin
 * @property {number} number it sets how its lights flicker
 */

/** A light, and a number that sets its flicker. @typedef {{ light: Light, number: number }} Lamp */

/** @type {(look: Look, seconds: number) => number} */
export const frameOf = ({ frames, fps }, seconds) => wrap(Math.floor(seconds * fps), frames.length);

/** When each of a walker's legs starts. */
const startsOf = remembered((/** @type {Walker["legs"]} */ legs) => {
  let start = 0;
  return legs.map(({ seconds }) => (start += seconds) - seconds);
});

/**
 * @param {Walker} walker
 * @param {number} seconds
 * @returns {Actor}
 */
function poseOf({ legs, phase, period, height, lights }, seconds) {
  const [clock, starts] = [wrap(seconds + phase, period), startsOf(legs)];
  let index = 0;
  while (starts[index + 1] <= clock) index++;
  const { from, to, look, seconds: whole } = legs[index];
  const [x, y, z] = from.map((start, i) => start + (to[i] - start) * ((clock - starts[index]) / whole));
  return { x, y, z, look, height, lit: Boolean(lights) };
}

/** How far from someone their sprite or their light may show, and how tall they may be. */
const extremesOf = remembered((/** @type {Scene} */ scene) => {
  const looks = Object.values(scene.looks); // an actor may wear any
  const lights = looks.flatMap((look) => look.lights?.flat() ?? []);
  const reaches = looks.flatMap((look) => reachesOf(scene)(look).map(Math.abs));
  return {
    reach: [...reaches, ...lights.map(({ at, radius }) => radius + Math.hypot(...at))].reduce(
      (a, b) => Math.max(a, b),
      1,
    ),
    height: looks.reduce((most, { top }) => Math.max(most, top), 2),
  };
});

/**
 * Who and what may light or shade a view.
 * @param {Scene} scene
 * @param {View} view
 * @param {number[]} sun a unit vector toward it
 * @param {{ seconds: number, actors: Actor[] }} options
 */
export function castOf(scene, view, sun, { seconds, actors }) {
  const [{ low, top }, { reach, height }] = [boundsOf(scene), extremesOf(scene)];
  const shown = areaShown(view, [low - 1, top + height]);
  const [lights, walkers] = [lightsOf(scene), walkersOf(scene)];
  /** @type {Lamp[]} */
  const lamps = lights.near(shown).map((light) => ({ light, number: lights.orderOf(light) }));

  // Whoever shades the view stands between it and a lamp, or the sun.
  const area = grown(shown, reach);
  const far = (top + height - low) / sun[2];
  const sunward = shown.map((edge, i) => edge + sun[i & 1] * far);
  for (const point of [sunward, sunward.slice(2), ...lamps.map(({ light }) => light.at)]) {
    for (const i of [0, 1])
      [area[i], area[i + 2]] = [Math.min(area[i], point[i] - 1), Math.max(area[i + 2], point[i] + 1)];
  }

  /** @type {Figure[]} */
  const figures = [];
  /** @type {(actor: Actor, number: number) => void} */
  function add({ x, y, z = 0, look: name, seconds: clock = seconds, height, lit = true }, number) {
    if (!meets(area, [x, y, x, y])) return;
    const look = scene.looks[name];
    const frame = frameOf(look, clock);
    const [stamp, carried] = [look.stamps?.[frame] || look.stamp, (lit && look.lights?.[frame]) || []];
    figures.push({ x, y, z, height: height ?? look.top, look: name, clock, stamp, lights: carried, number });
  }
  for (const walker of walkers.near(area)) add(poseOf(walker, seconds), scene.lights.length + walkers.orderOf(walker));
  actors.forEach((actor, i) => add(actor, scene.lights.length + scene.walkers.length + i));

  const lit = grown(shown, reach);
  for (const figure of figures) {
    if (!meets(lit, [figure.x, figure.y, figure.x, figure.y])) continue;
    figure.lights.forEach((light) => {
      lamps.push({ light: { ...held(scene, light, figure), carrier: figure }, number: figure.number });
    });
  }
  return { figures, lamps };
}
