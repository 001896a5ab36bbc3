/** The spots of a scene on which someone can stand, how high each is, and the steps between them. */
/** @import { Scene } from "./types.js" */
import { gridOf } from "./grid.js";
import { clamp } from "./maths.js";
import { heightAt } from "./relief.js";

/** Nodes a tile, along each axis. */
export const NODES = 4;
/** The most that one step climbs or drops, and the room that a body needs, as in scripts/ops/scene/boxes.lua. */
export const [STEP, HEADROOM] = [0.3, 0.9];
const RADIUS = 0.17;
const STRIDE = STEP + 1e-4;
const BLOCK = 4; // tiles a side for which the grids are asked at once
const SIDE = BLOCK * NODES; // a power of two

/** By turn: +y, -x, -y and +x. */
export const WAYS = [
  [0, 1],
  [-1, 0],
  [0, -1],
  [1, 0],
];

/** The whole turns that make up a turn: two for a diagonal, such as 0.5. @type {(turn: number) => number[]} */
export const sidesOf = (turn) => (turn % 1 ? [Math.floor(turn), Math.ceil(turn) % 4] : [turn]);

/** The diagonal between two turns, if they are at right angles. @type {(a: number, b: number) => number | undefined} */
export const diagonalOf = (a, b) => ((a + b) % 2 ? ((a + 1) % 4 === b ? a : b) + 0.5 : undefined);

/** A node's x and y, and a height at which one can stand there. @typedef {number[]} Spot */
/** @typedef {{ floors: number[][], obstacles: number[][], levels: (number[] | undefined)[] }} Block */

/** @type {(box: number[], x: number, y: number, reach: number) => boolean} */
const touches = (box, x, y, reach) =>
  x + reach >= box[0] && x - reach <= box[2] && y + reach >= box[1] && y - reach <= box[3];

/** @type {(low: number, high: number, z: number) => boolean} */
const stops = (low, high, z) => high - z > STRIDE && low - z < HEADROOM - 1e-4;

/** It works spots out as they are asked for, and remembers them. So make a new one if the scene may have changed. */
export class Lattice {
  #scene;
  /** @type {Map<number, Block>} */
  #blocks = new Map();

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
  }

  /**
   * The x and y of the scene's node that is nearest to a point.
   * @param {number[]} point
   */
  nodeNear(point) {
    return this.#scene.size.map((side, i) => Math.round(clamp(point[i], 0, side) * NODES) / NODES);
  }

  /**
   * The heights of the ground, firm or not, and of the floors that it does not bury.
   * @param {number} x
   * @param {number} y
   */
  surfaces(x, y) {
    const ground = this.ground(x, y);
    const tops = this.#blockAt(x, y).floors.filter(
      (floor) => touches(floor, x, y, 0) && (!ground || floor[4] >= ground),
    );
    return [ground, ...tops.map((floor) => floor[4])];
  }

  /**
   * Of the surfaces at a point, the one nearest to a height.
   * @param {number[]} point
   * @param {number} z
   */
  nearestLevel([x, y], z) {
    return this.surfaces(x, y).reduce((a, b) => (Math.abs(b - z) < Math.abs(a - z) ? b : a));
  }

  /**
   * The height of the ground.
   * @param {number} x
   * @param {number} y
   */
  ground(x, y) {
    return heightAt(this.#scene, [x, y]);
  }

  /**
   * The heights at which one can stand at a node, highest first.
   * @param {number} x
   * @param {number} y
   * @returns {number[]}
   */
  levels(x, y) {
    const { size } = this.#scene;
    if (!(x > 0 && y > 0 && x < size[0] && y < size[1])) return [];
    const block = this.#blockAt(x, y);
    const node = ((x * NODES) & (SIDE - 1)) + ((y * NODES) & (SIDE - 1)) * SIDE;
    return (block.levels[node] ??= this.#levelsIn(block, x, y));
  }

  /**
   * A number that no other spot has.
   * @param {Spot} spot
   */
  numberOf(spot) {
    const { size } = this.#scene;
    const columns = size[0] * NODES + 1;
    const level = this.levels(spot[0], spot[1]).indexOf(spot[2]);
    return (spot[0] + spot[1] * columns) * NODES + level * columns * (size[1] * NODES + 1);
  }

  /**
   * Where a step that way leads, if it can be taken.
   * @param {Spot} spot
   * @param {number} turn
   * @returns {Spot | undefined}
   */
  step(spot, turn) {
    const x = spot[0] + WAYS[turn][0] / NODES;
    const y = spot[1] + WAYS[turn][1] / NODES;
    for (const z of this.levels(x, y)) if (Math.abs(z - spot[2]) <= STRIDE) return [x, y, z];
    return undefined;
  }

  /**
   * Where a diagonal step leads. It cuts no corner: both ways round must be open.
   * @param {Spot} spot
   * @param {number} turn
   */
  cross(spot, turn) {
    const [one, other] = sidesOf(turn).map((side, i, sides) => {
      const corner = this.step(spot, side);
      return corner && this.step(corner, sides[1 - i]);
    });
    return one && one[2] === other?.[2] ? one : undefined;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #blockAt(x, y) {
    const left = Math.floor(x / BLOCK) * BLOCK;
    const back = Math.floor(y / BLOCK) * BLOCK;
    const key = left + back * (this.#scene.size[0] + BLOCK);
    let block = this.#blocks.get(key);
    if (!block) {
      const area = [left - RADIUS, back - RADIUS, left + BLOCK + RADIUS, back + BLOCK + RADIUS];
      const [floors, obstacles] = [this.#scene.floors, this.#scene.obstacles].map((list) => gridOf(list).near(area));
      this.#blocks.set(key, (block = { floors, obstacles, levels: Array(SIDE * SIDE) }));
    }
    return block;
  }

  /**
   * @param {Block} block
   * @param {number} x
   * @param {number} y
   */
  #levelsIn(block, x, y) {
    const ground = this.ground(x, y);
    if (!block.floors.length) return this.#holds(block, x, y, ground, STRIDE) ? [ground] : [];
    const floors = this.surfaces(x, y).slice(1);
    const tops = (this.#isFirm(x, y) ? [ground, ...floors] : floors).sort((a, b) => b - a);
    // A floor may be narrower than a body, which then overhangs it.
    return tops.filter(
      (z, i) => !(tops[i - 1] - z <= STRIDE) && this.#holds(block, x, y, z, floors.includes(z) ? Infinity : STRIDE),
    );
  }

  /**
   * Whether nothing is in a body's way, and each of its corners has a floor or firm ground under it.
   * @param {Block} block
   * @param {number} x
   * @param {number} y
   * @param {number} z
   * @param {number} drop how far under it that may be
   */
  #holds({ floors, obstacles }, x, y, z, drop) {
    for (const box of obstacles) if (touches(box, x, y, RADIUS) && stops(box[4], box[5], z)) return false;
    for (const box of floors) if (touches(box, x, y, RADIUS) && stops(box[5], box[4], z)) return false;
    if (!floors.length && x % 1 && y % 1) return this.#isFirm(x, y); // the whole body is on one tile
    for (let corner = 0; corner < 4; corner++) {
      const cornerX = corner & 1 ? x + RADIUS : x - RADIUS;
      const cornerY = corner & 2 ? y + RADIUS : y - RADIUS;
      const ground = this.ground(cornerX, cornerY);
      if (ground > 0 && ground - z > STRIDE) return false;
      let borne = z - ground <= drop && this.#isFirm(cornerX, cornerY);
      for (const box of floors) {
        borne ||= touches(box, cornerX, cornerY, 0) && box[4] - z <= STRIDE && z - box[4] <= drop;
      }
      if (!borne) return false;
    }
    return true;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #isFirm(x, y) {
    return !this.#scene.ground.solid[Math.floor(x) + Math.floor(y) * this.#scene.size[0]];
  }
}
