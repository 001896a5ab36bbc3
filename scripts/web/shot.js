/** What a camera sees of a scene at one instant, as scripts/ops/scene/compose.lua lists it. */
/** @import { Actor, Box, Look, Scene, View, Walker } from "./types.js" */
import { held } from "./carried.js";
import { blend, wrap } from "./maths.js";
import { project, raysOf } from "./view.js";

const [WALKER, WINDOW, GROUND, OBJECT] = [252, 253, 254, 255];
const [NEVER, WHOLE, BEFORE_FOCUS] = [0, 1, 2];
const [FOCUS_REACH, WALKER_BIAS, RIM] = [0.6, 0.002, 0.05];
export const MAX_FIGURES = 64;

/** The numbers of one draw are the three attributes of compose.vert. */
export const DRAW_NUMBERS = 12;

/**
 * @param {Walker} walker
 * @param {number} seconds
 * @returns {Actor}
 */
function poseOf({ legs, phase, period, height, lights }, seconds) {
  let [left, index] = [wrap(seconds + phase, period), 0];
  while (index < legs.length - 1 && left >= legs[index].seconds) left -= legs[index++].seconds;
  const { from, to, look, seconds: whole } = legs[index];
  const [x, y] = blend(from, 1, blend(to, 1, from, -1), left / whole);
  return { x, y, look, height, lit: Boolean(lights) };
}

/** @type {(look: Look, seconds: number) => number} */
const frameOf = ({ frames, fps }, seconds) => wrap(Math.floor(seconds * fps), frames.length);

/**
 * Whether a body stands between the camera and the middle of a figure.
 * @param {number[]} eye
 * @param {Box} body
 * @param {number[]} figure
 */
function hides(eye, body, [x, y, height]) {
  /** @param {number[]} corner */
  const reach = (corner) => [x, y, height / 2].map((from, i) => (corner[i] - from) / eye[i]);
  return Math.max(0, ...reach(body.min)) < Math.min(...reach(body.max));
}

/**
 * @param {Scene} scene
 * @param {View} view
 * @param {{ seconds: number, cutaway: string, hide: string[], actors: Actor[] }} options
 */
export function shoot(scene, view, { seconds, cutaway, hide, actors }) {
  /** @type {number[][]} */
  const draws = [];
  /** @type {number[][]} */
  const cutDraws = [];

  /** @type {(name: string, at: number[], bias: number, surface: number, cut: number, clock?: number) => void} */
  function draw(name, at, bias, surface, cut, clock = seconds) {
    const { frames, top: highest } = scene.looks[name];
    const [x, y, width, height, pivotX, pivotY, z0, z1] = frames[frameOf(scene.looks[name], clock)];
    const pivot = project(view, at);
    const [left, top] = [pivot[0] - pivotX, pivot[1] - pivotY];
    if (left >= view.width || top >= view.height || left + width <= 0 || top + height <= 0) return;
    const [lowest, rim] = [z0 + at[2] + bias, at[2] + highest - RIM];
    const numbers = [left, top, width, height, x, y, lowest, (z1 - z0) / 65535, surface, cut, rim, 0];
    if (cut !== WHOLE) draws.push(numbers);
    if (cut !== NEVER && cutaway === "ghost") cutDraws.push(numbers);
  }

  scene.ground.tiles.forEach((tile, index) => {
    const at = [(index % scene.size[0]) + 0.5, Math.floor(index / scene.size[0]) + 0.5, 0];
    if (tile > 0) draw(scene.ground.looks[tile - 1], at, 0, GROUND, NEVER);
  });
  const everyone = [...scene.walkers.map((walker) => poseOf(walker, seconds)), ...actors];
  for (const actor of everyone)
    draw(actor.look, [actor.x, actor.y, actor.z ?? 0], WALKER_BIAS, WALKER, NEVER, actor.seconds);
  const casting = everyone.slice(-MAX_FIGURES);
  const figures = casting.map(({ x, y, look, height }) => [x, y, height ?? scene.looks[look].top]);
  const stamps = casting.map(({ look, seconds: clock = seconds }) => {
    return scene.looks[look].stamps?.[frameOf(scene.looks[look], clock)] || scene.looks[look].stamp;
  });
  const carried = everyone.flatMap(({ x, y, look, lit = true, seconds: clock = seconds }, i) => {
    const lights = (lit && scene.looks[look].lights?.[frameOf(scene.looks[look], clock)]) || [];
    const carrier = casting.indexOf(everyone[i]) + 1 || -1;
    return lights.map((light) => ({ ...held(scene, light, x, y), carrier }));
  });

  const { eye } = raysOf(view);
  /** @type {Set<number[]>} */
  const focused = new Set();
  for (const piece of scene.pieces) {
    const body = cutaway !== "off" && piece.cutaway;
    const hidden = body && !scene.ceiling ? figures.filter((figure) => hides(eye, body, figure)) : [];
    for (const figure of hidden) focused.add(figure);
    if (piece.role && hide.includes(piece.role)) continue;
    const cut = body && scene.ceiling ? WHOLE : hidden.length ? BEFORE_FOCUS : NEVER;
    draw(piece.look, piece.at, piece.bias, piece.window ? WINDOW : piece.flat ? GROUND : OBJECT, cut);
  }
  return {
    draws,
    cutDraws,
    figures,
    stamps,
    carried,
    focus: {
      focus_count: focused.size,
      focus_low: [...focused].flatMap(([x, y]) => [x - FOCUS_REACH, y - FOCUS_REACH, 0]),
      focus_high: [...focused].flatMap(([x, y, height]) => [x + FOCUS_REACH, y + FOCUS_REACH, height]),
    },
  };
}
