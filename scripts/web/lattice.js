/** The spots of a scene on which someone can stand, how high each is, and the steps between them. */
/** @import { Scene } from "./types.js" */
import { clamp } from "./maths.js";

/** Nodes a tile, along each axis. */
export const NODES = 4;
/** The most that one step climbs or drops, as in scripts/ops/scene/boxes.lua. */
export const STEP = 0.3;
const RADIUS = 0.17;

/** By turn: +y, -x, -y and +x. */
export const WAYS = [
  [0, 1],
  [-1, 0],
  [0, -1],
  [1, 0],
];

/**
 * The height of the highest floor at a point, if there is one.
 * @param {number[][]} floors
 * @param {number[]} point
 */
export function floorAt(floors, [x, y]) {
  const under = floors.filter(([x0, y0, x1, y1]) => x >= x0 && x <= x1 && y >= y0 && y <= y1);
  return under.length ? Math.max(...under.map((floor) => floor[4])) : undefined;
}

export class Lattice {
  #size;
  #columns;
  /** By node; NaN where nobody can stand. */
  #heights;

  /** @param {Scene} scene */
  constructor(scene) {
    const [width, depth] = (this.#size = scene.size);
    this.#columns = width * NODES + 1;
    this.#heights = new Float32Array(this.#columns * (depth * NODES + 1));
    scene.ground.solid.forEach((solid, i) => {
      const [x, y] = [i % width, Math.floor(i / width)];
      if (solid) this.#block([x, y, x + 1, y + 1]);
    });
    for (const floor of scene.floors) this.#lay(scene, floor);
    // A blocked border lets a step be an addition, with no check of the bounds.
    const edges = [
      [0, 0, width, 0],
      [0, 0, 0, depth],
      [width, 0, width, depth],
      [0, depth, width, depth],
    ];
    for (const box of [...edges, ...scene.obstacles]) this.#block(box);
  }

  /** @param {number} node */
  pointOf(node) {
    return [(node % this.#columns) / NODES, Math.floor(node / this.#columns) / NODES, this.#heights[node] || 0];
  }

  /**
   * @param {number} node
   * @param {number} turn
   */
  beside(node, turn, count = 1) {
    return node + (WAYS[turn][0] + WAYS[turn][1] * this.#columns) * count;
  }

  /**
   * Whether one can step that way from a node.
   * @param {number} node
   * @param {number} turn
   */
  opens(node, turn) {
    return Math.abs(this.#heights[this.beside(node, turn)] - this.#heights[node]) <= STEP + 1e-4;
  }

  /**
   * @param {number[]} point
   * @param {Iterable<number>} nodes to choose from
   */
  nearest(point, nodes = this.#heights.keys()) {
    let nearest = this.#columns + 1;
    let least = Infinity;
    for (const node of nodes) {
      const [x, y] = this.pointOf(node);
      const square = (x - point[0]) ** 2 + (y - point[1]) ** 2;
      if (square < least && !Number.isNaN(this.#heights[node])) [nearest, least] = [node, square];
    }
    return nearest;
  }

  /**
   * The first node and the one after the last, of each row on which a body would touch a box.
   * @param {number[]} box x0, y0, x1 and y1
   */
  *#rowsOf([x0, y0, x1, y1]) {
    const [left, right] = [x0 - RADIUS, x1 + RADIUS].map((x) => clamp(x, 0, this.#size[0]) * NODES);
    const [back, front] = [y0 - RADIUS, y1 + RADIUS].map((y) => clamp(y, 0, this.#size[1]) * NODES);
    for (let row = Math.ceil(back); row <= front; row++) {
      yield [row * this.#columns + Math.ceil(left), row * this.#columns + Math.floor(right) + 1];
    }
  }

  /** @param {number[]} box */
  #block(box) {
    for (const [first, end] of this.#rowsOf(box)) this.#heights.fill(NaN, first, end);
  }

  /**
   * One can stand wherever each corner of the body has a floor or firm ground under it.
   * @param {Scene} scene
   * @param {number[]} floor
   */
  #lay({ floors, ground }, floor) {
    const [x0, y0, x1, y1] = floor;
    const near = floors.filter((it) => it[0] < x1 + 1 && it[2] > x0 - 1 && it[1] < y1 + 1 && it[3] > y0 - 1);
    /** @type {(x: number, y: number) => boolean} */
    const bears = (x, y) =>
      floorAt(near, [x, y]) !== undefined || !ground.solid[Math.floor(x) + Math.floor(y) * this.#size[0]];
    for (const [first, end] of this.#rowsOf(floor)) {
      for (let node = first; node < end; node++) {
        const [x, y] = this.pointOf(node);
        const stands = [-RADIUS, RADIUS].every((dx) => bears(x + dx, y - RADIUS) && bears(x + dx, y + RADIUS));
        if (stands) this.#heights[node] = floorAt(near, [x, y]) ?? 0;
      }
    }
  }
}
