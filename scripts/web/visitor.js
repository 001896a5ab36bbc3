/** Someone who walks through a scene. They keep to the four ways that their sprites face. */
/** @import { Actor, Door, Scene } from "./types.js" */
import { clamp } from "./maths.js";

const NODES = 4; // a tile, along each axis, of the lattice that they walk on
const RADIUS = 0.17;
const SIDESTEP = 2; // nodes that they shift to slip through a doorway or round a corner

/** By turn: +y, -x, -y and +x. */
const WAYS = [
  [0, 1],
  [-1, 0],
  [0, -1],
  [1, 0],
];

export class Visitor {
  /** Tiles a second. */
  speed = 2.2;
  /** The way they face: 0 is +y, 1 is -x, 2 is -y and 3 is +x. */
  turn = 0;
  #scene;
  #columns;
  #blocked;
  /** The node that they stand on, or are walking to. */
  #node;
  /** The tiles left to walk to it. */
  #short = 0;
  /** @type {number[]} the turns of the steps to come, last first */
  #route = [];
  #walking = false;
  #clock = 0;

  /**
   * @param {Scene} scene
   * @param {number[]} at they start on the nearest free spot
   */
  constructor(scene, at = scene.start) {
    this.#scene = scene;
    // A blocked border lets a step be an addition, with no check of the bounds.
    this.#columns = scene.size[0] * NODES + 1;
    this.#blocked = new Uint8Array(this.#columns * (scene.size[1] * NODES + 1));
    const [width, depth] = scene.size;
    const edges = [
      [0, 0, width, 0],
      [0, 0, 0, depth],
      [width, 0, width, depth],
      [0, depth, width, depth],
    ];
    for (const box of [...edges, ...scene.obstacles]) this.#block(box);
    scene.ground.solid.forEach((solid, i) => {
      const [x, y] = [i % width, Math.floor(i / width)];
      if (solid) this.#block([x, y, x + 1, y + 1]);
    });
    const free = [...this.#blocked.keys()].filter((node) => !this.#blocked[node]);
    this.#node = this.#nearest(free, at) ?? this.#columns + 1;
  }

  get x() {
    return this.#pointOf(this.#node)[0] - WAYS[this.turn][0] * this.#short;
  }

  get y() {
    return this.#pointOf(this.#node)[1] - WAYS[this.turn][1] * this.#short;
  }

  /**
   * For a renderer's actors: the visitor, or nobody if the world has no player.
   * @returns {Actor[]}
   */
  get actors() {
    const looks = this.#scene.player?.[this.#walking ? "walk" : "idle"];
    return looks ? [{ x: this.x, y: this.y, look: looks[this.turn], seconds: this.#clock }] : [];
  }

  get walking() {
    return this.#walking;
  }

  /**
   * Plans the shortest way to a point, or to the nearest spot that can be reached.
   * @param {number[]} point
   */
  goTo(point) {
    const steps = new Map([[this.#node, 0]]);
    for (const [node, count] of steps) {
      for (const turn of WAYS.keys()) {
        const next = this.#beside(node, turn);
        if (!this.#blocked[next] && !steps.has(next)) steps.set(next, count + 1);
      }
    }
    let node = this.#nearest(steps.keys(), point) ?? this.#node;
    this.#route = [];
    for (let left = Number(steps.get(node)), turn = 0; left > 0; left--) {
      // Keeping to the same way for as long as it serves makes few corners.
      while (steps.get(this.#beside(node, turn, -1)) !== left - 1) turn = (turn + 1) % 4;
      this.#route.push(turn);
      node = this.#beside(node, turn, -1);
    }
  }

  /**
   * Lets time pass.
   * @param {number} seconds
   * @param {number} [turn] the way to walk; without it, they follow their plan
   * @returns {Door | undefined} the door that they have gone through
   */
  update(seconds, turn) {
    this.#clock += seconds;
    if (turn !== undefined) this.#route = [];
    let stride = seconds * this.speed;
    while (stride >= this.#short) {
      stride -= this.#short;
      this.#short = 0;
      const wanted = turn ?? this.#route.pop();
      this.#walking = false;
      if (wanted === undefined) return undefined;
      // A route passes by the doors on its way.
      const door = this.#route.length < 2 ? this.#doorAhead(wanted) : undefined;
      this.turn = door ? wanted : this.#steer(wanted);
      const next = this.#beside(this.#node, this.turn);
      if (door || this.#blocked[next]) return door;
      [this.#node, this.#short, this.#walking] = [next, 1 / NODES, true];
    }
    this.#short -= stride;
    return undefined;
  }

  /** @param {number[]} box x0, y0, x1 and y1 */
  #block([x0, y0, x1, y1]) {
    const [width, depth] = this.#scene.size;
    const [left, right] = [x0 - RADIUS, x1 + RADIUS].map((x) => clamp(x, 0, width) * NODES);
    const [back, front] = [y0 - RADIUS, y1 + RADIUS].map((y) => clamp(y, 0, depth) * NODES);
    for (let row = Math.ceil(back); row <= front; row++) {
      this.#blocked.fill(1, row * this.#columns + Math.ceil(left), row * this.#columns + Math.floor(right) + 1);
    }
  }

  /** @param {number} node */
  #pointOf(node) {
    return [(node % this.#columns) / NODES, Math.floor(node / this.#columns) / NODES];
  }

  /**
   * @param {number} node
   * @param {number} turn
   */
  #beside(node, turn, count = 1) {
    return node + (WAYS[turn][0] + WAYS[turn][1] * this.#columns) * count;
  }

  /**
   * @param {Iterable<number>} nodes
   * @param {number[]} point
   */
  #nearest(nodes, point) {
    let nearest;
    let least = Infinity;
    for (const node of nodes) {
      const [x, y] = this.#pointOf(node);
      const square = (x - point[0]) ** 2 + (y - point[1]) ** 2;
      if (square < least) [nearest, least] = [node, square];
    }
    return nearest;
  }

  /**
   * The wanted way or, if only a corner is in it, the way round that.
   * @param {number} wanted
   */
  #steer(wanted) {
    if (!this.#blocked[this.#beside(this.#node, wanted)]) return wanted;
    let sides = [(wanted + 1) % 4, (wanted + 3) % 4];
    for (let count = 1; count <= SIDESTEP; count++) {
      sides = sides.filter((side) => !this.#blocked[this.#beside(this.#node, side, count)]);
      const way = sides.find((side) => !this.#blocked[this.#beside(this.#beside(this.#node, side, count), wanted)]);
      if (way !== undefined) return way;
    }
    return wanted;
  }

  /**
   * One goes through a door by stepping into the middle of its tile, or by pushing at something on that tile.
   * @param {number} turn
   */
  #doorAhead(turn) {
    const next = this.#beside(this.#node, turn);
    return this.#scene.doors.find((door) => {
      const [from, to] = [this.#node, next].map((node) =>
        Math.max(...this.#pointOf(node).map((value, i) => Math.abs(value - door.at[i]))),
      );
      return this.#blocked[next] ? to <= 0.5 : to <= 0.25 && from > 0.25;
    });
  }
}
