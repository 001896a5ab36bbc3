/** Where a scene's doors are, for the pointer and for feet. */
/** @import { Door, Scene } from "./types.js" */
import { HEADROOM, STEP, WAYS } from "./lattice.js";

const SLACK = 0.05; // a pixel's point may lie this far off its surface
const CLEAR = 0.3; // from a tile's middle, where no wall stands
const TALL = 2;

/** The height at which one stands at a door. @type {(door: Door) => number} */
export const levelOf = (door) => door.z ?? 0;

/**
 * Whether someone's feet are on a door's level, and not under its bridge or its cliff.
 * @param {Door} door
 * @param {number} z
 */
export const isLevelWith = (door, z, slack = HEADROOM) => Math.abs(z - levelOf(door)) <= slack + SLACK;

/**
 * Whether a point is on the doorway or stairs that a door leads through.
 * @param {Door} door
 * @param {number[]} point
 */
export function isOnBody(door, [x, y, z = levelOf(door)]) {
  const { body } = door;
  return Boolean(body && [x, y, z].every((value, i) => value >= body.min[i] - SLACK && value <= body.max[i] + SLACK));
}

/**
 * The door that a point belongs to: its tile, someone who stands there, or what it leads through.
 * @param {Scene} scene
 * @param {number[]} point
 */
export function doorAt(scene, point) {
  /** @param {Door} door */
  function isOnTile(door) {
    const above = (point[2] ?? levelOf(door)) - levelOf(door);
    return above > -HEADROOM && above < TALL && rangeOf(door.at, point) <= (above < STEP ? 0.5 : CLEAR);
  }
  return scene.doors.find(isOnTile) ?? scene.doors.find((door) => isOnBody(door, point));
}

/** Along the axis where they are furthest apart. @type {(a: number[], b: number[]) => number} */
export const rangeOf = (a, b) => Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]));

/**
 * Whether a step goes through a door: past the middle of its tile, or against what it leads through.
 * @param {Door} door
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} turn
 * @param {boolean} blocked whether the step cannot be taken
 */
export function leadsThrough(door, from, to, turn, blocked) {
  const { at, turn: way } = door;
  if (!isLevelWith(door, to[2], blocked ? STEP : HEADROOM)) return false;
  if (way === undefined) {
    return blocked ? rangeOf(to, at) <= 0.5 : rangeOf(to, at) <= 0.25 && rangeOf(from, at) > 0.25;
  }
  const [dx, dy] = WAYS[way];
  const [x, y] = [to[0] - at[0], to[1] - at[1]];
  const [past, aside] = [x * dx + y * dy, Math.abs(x * dy - y * dx)];
  return turn === way && aside <= 0.5 && (blocked ? past >= -0.5 && past <= 1 : past >= 0.25 && past <= 0.75);
}
