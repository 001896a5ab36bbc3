/** Adds, moves and removes a scene's pieces and lights. The scene's data changes, and every renderer catches up. */
/** @import { Light, LightOptions, Piece, Scene } from "./types.js" */
import { areaRound } from "./grid.js";
import { record } from "./journal.js";
import { REAL } from "./layout.js";
import { blend, remembered, unit, wrap } from "./maths.js";
import { areaOfBox, file, partsFrom, partsOf, shift } from "./parts.js";
import { areaUnder, boundsOf, include, lightsOf, piecesOf, shifted, stampArea } from "./places.js";
import { heightAt } from "./relief.js";
import { checkName, checkPlace, checkScene } from "./world.js";

const HIGHEST = REAL.GBUFFER_Z0 + REAL.GBUFFER_SPAN;
const FEWEST_LEVELS = 12;

/** The least and the most of each of a light's numbers. @type {Record<string, number[]>} */
const RANGES = { radius: [0.1, 32], intensity: [0, 100], flicker: [0, 1], by_day: [0, 1] };

/** The pieces that each scene once had, which may still be copied. @type {(scene: Scene) => WeakSet<Piece>} */
const removedFrom = remembered(() => new WeakSet());

/**
 * @param {Scene} scene
 * @param {number[]} point
 * @param {number} lift over the ground, if it has no z
 */
function pointIn(scene, point, lift) {
  checkPlace(point);
  if (scene.size.some((side, i) => point[i] < 0 || point[i] > side)) {
    throw new RangeError(`(${point[0]}, ${point[1]}) is outside the scene, which is ${scene.size.join("x")} tiles`);
  }
  const z = point[2] ?? heightAt(scene, point) + lift;
  if (z < REAL.GBUFFER_Z0 || z > HIGHEST)
    throw new RangeError(`z must be from ${REAL.GBUFFER_Z0} to ${HIGHEST}, not ${z}`);
  return [point[0], point[1], z];
}

/**
 * Tells the renderers where a piece is, if it stops or tints light.
 * @param {Scene} scene
 * @param {Piece} piece
 */
function touch(scene, piece) {
  const { panes, boxes } = partsOf(scene)(piece);
  const areas = [...panes.map(areaUnder), ...boxes.map((box) => areaOfBox(scene, box))];
  if (piece.casts) areas.push(shifted(stampArea(scene.looks[piece.look]), piece.at));
  if (areas.length) record(scene, areaRound(areas.flatMap((area) => [area, area.slice(2)])));
}

/**
 * @param {Scene} scene
 * @param {Piece} piece
 * @param {number[]} at
 * @param {"add" | "moved"} how
 */
function put(scene, piece, at, how) {
  const [bounds, ground] = [boundsOf(scene), heightAt(scene, at)];
  shift(scene, piece, at);
  piece.ground = ground || undefined;
  if (piece.flat !== undefined) piece.flat = at[2] === ground;
  piecesOf(scene)[how](piece);
  file(scene, piece, how);
  include(bounds, scene, piece);
  // A byte of the field must hold the tallest thing.
  const levels = Math.floor(256 / Math.max(at[2] + scene.looks[piece.look].top, 1));
  if (piece.casts && !scene.ceiling) scene.levels = Math.min(scene.levels, Math.max(levels, FEWEST_LEVELS));
  touch(scene, piece);
  return piece;
}

/**
 * @param {Scene} scene
 * @param {string} name
 * @param {number} turn
 */
function modelOf({ stock }, name, turn) {
  const models = stock[checkName("piece", name, Object.keys(stock))];
  if (!Number.isInteger(turn)) throw new TypeError(`turn must be a whole number of quarters, not ${turn}`);
  const model = models.find((each) => (each.turns ?? 1) === 1 || each.turn === wrap(turn, 4));
  if (model) return model;
  const turns = models.map((each) => each.turn).join(", ");
  throw new RangeError(
    `"${name}" has no turn ${turn}, only ${turns}; the exporter's option pieces adds all that are baked`,
  );
}

/**
 * Puts a piece down, with its origin at a point.
 * @param {Scene} scene
 * @param {string | Piece} what a name in the scene's stock, or a piece to copy, which may have been removed
 * @param {number[]} at without a z it stands on the ground
 * @param {{ turn?: number, solid?: boolean, lit?: boolean }} options
 */
export function addPiece(scene, what, at, options = {}) {
  checkScene(scene);
  for (const [name, value] of Object.entries(options)) {
    checkName("option", name, typeof what === "string" ? ["turn", "solid", "lit"] : ["solid", "lit"]);
    if (name !== "turn" && value !== undefined && typeof value !== "boolean")
      throw new TypeError(`${name} must be true or false, not ${JSON.stringify(value)}`);
  }
  // Only the scene knows a piece's lights and obstacles, so a look-alike would come without them.
  if (typeof what !== "string" && !piecesOf(scene).has(what) && !removedFrom(scene).has(what))
    throw new TypeError("expected a piece's name, or one of the scene's pieces");
  const [point, parts] = [pointIn(scene, at, 0), partsOf(scene)];
  const model = typeof what === "string" ? modelOf(scene, what, options.turn ?? 0) : undefined;
  const piece = structuredClone(model?.piece ?? /** @type {Piece} */ (what));
  Object.assign(parts(piece), model ? partsFrom(scene, model) : structuredClone(parts(/** @type {Piece} */ (what))));
  if (options.solid === false) parts(piece).obstacles = [];
  if (options.lit === false) parts(piece).lights = [];
  return put(scene, piece, point, "add");
}

/**
 * @param {Scene} scene
 * @param {Piece} piece
 */
function checkPiece(scene, piece) {
  checkScene(scene);
  if (!piecesOf(scene).has(piece)) throw new RangeError(`that is not one of the pieces that "${scene.name}" now has`);
}

/**
 * @param {Scene} scene
 * @param {Piece} piece
 * @param {number[]} to without a z it stands on the ground
 */
export function movePiece(scene, piece, to) {
  checkPiece(scene, piece);
  const point = pointIn(scene, to, 0);
  touch(scene, piece);
  put(scene, piece, point, "moved");
}

/**
 * @param {Scene} scene
 * @param {Piece} piece
 */
export function removePiece(scene, piece) {
  checkPiece(scene, piece);
  touch(scene, piece);
  file(scene, piece, "remove");
  piecesOf(scene).remove(piece);
  removedFrom(scene).add(piece);
}

/**
 * A light with no sprite.
 * @param {Scene} scene
 * @param {string} kind
 * @param {number[]} at without a z it is one tile over the ground
 * @param {LightOptions} options what is left out is as its kind has it
 */
export function addLight(scene, kind, at, options = {}) {
  checkScene(scene);
  const light = structuredClone(scene.kinds[checkName("kind of light", kind, Object.keys(scene.kinds))]);
  const { color, facing, ...numbers } = options;
  for (const [name, value] of Object.entries(numbers)) {
    const [least, most] = RANGES[checkName("option", name, [...Object.keys(RANGES), "color", "facing"])];
    if (typeof value !== "number" || !(value >= least && value <= most)) {
      throw new RangeError(`${name} must be a number from ${least} to ${most}, not ${value}`);
    }
  }
  if (color !== undefined) {
    if (!/^#[0-9a-f]{6}$/i.test(color)) throw new TypeError(`color must be like "#ffc080", not ${color}`);
    light.color = [1, 3, 5].map((i) => (parseInt(color.slice(i, i + 2), 16) / 255) ** 2);
  }
  if (facing !== undefined) {
    if (!light.beam) throw new RangeError(`only a spot has a facing, and "${kind}" has no cone`);
    const way = Array.isArray(facing) && facing.length === 3 ? unit(facing) : [NaN];
    if (!way.every(Number.isFinite)) throw new TypeError(`facing must be a direction [x, y, z], not ${facing}`);
    light.beam = [...blend(way, Math.hypot(...light.beam.slice(0, 3))), light.beam[3]];
  }
  Object.assign(light, numbers, { at: pointIn(scene, at, 1) });
  lightsOf(scene).add(light);
  return light;
}

/**
 * @param {Scene} scene
 * @param {Light} light
 */
function checkLight(scene, light) {
  checkScene(scene);
  if (!lightsOf(scene).has(light)) throw new RangeError(`that is not one of the lights that "${scene.name}" now has`);
  if (light.piece) throw new RangeError("that light belongs to a piece, and moves and goes with it");
}

/**
 * @param {Scene} scene
 * @param {Light} light
 * @param {number[]} to without a z it stays as high over the ground
 */
export function moveLight(scene, light, to) {
  checkLight(scene, light);
  light.at = pointIn(scene, to, light.at[2] - heightAt(scene, light.at));
  lightsOf(scene).moved(light);
}

/**
 * @param {Scene} scene
 * @param {Light} light
 */
export function removeLight(scene, light) {
  checkLight(scene, light);
  lightsOf(scene).remove(light);
}
