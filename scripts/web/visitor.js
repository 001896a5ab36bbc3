/** Someone who walks through a scene. They keep to the four ways that their sprites face. */
/** @import { Actor, Door, Scene } from "./types.js" */
import { doorAt, leadsThrough, rangeOf } from "./doors.js";
import { Lattice, NODES, WAYS } from "./lattice.js";
import { blend } from "./maths.js";

const SIDESTEP = 2; // nodes that they shift to slip through a doorway or round a corner
const THRESHOLD = 0.75; // how near a route must end to its door, whose own tile may be blocked

export class Visitor {
  /** Tiles a second. */
  speed = 2.2;
  /** The way they face: 0 is +y, 1 is -x, 2 is -y and 3 is +x. */
  turn = 0;
  #scene;
  #lattice;
  /** The node that they stand on, or are walking to. */
  #node;
  /** The tiles left to walk to it. */
  #short = 0;
  /** @type {number[]} the turns of the steps to come, last first */
  #route = [];
  /** @type {Door | undefined} the door at the route's end */
  #exit;
  #walking = false;
  #clock = 0;

  /**
   * @param {Scene} scene
   * @param {number[]} at they start on the nearest free spot
   */
  constructor(scene, at = scene.start) {
    this.#scene = scene;
    this.#lattice = new Lattice(scene);
    this.#node = this.#lattice.nearest(at);
  }

  get x() {
    return this.#point[0];
  }

  get y() {
    return this.#point[1];
  }

  /** The height of what they stand on. */
  get z() {
    return this.#point[2];
  }

  get #point() {
    const [from, to] = [-1, 0].map((count) =>
      this.#lattice.pointOf(this.#lattice.beside(this.#node, this.turn, count)),
    );
    return blend(to, 1, blend(from, 1, to, -1), this.#short * NODES);
  }

  /**
   * For a renderer's actors: the visitor, or nobody if the world has no player.
   * @returns {Actor[]}
   */
  get actors() {
    const looks = this.#scene.player?.[this.#walking ? "walk" : "idle"];
    return looks ? [{ x: this.x, y: this.y, z: this.z, look: looks[this.turn], seconds: this.#clock }] : [];
  }

  get walking() {
    return this.#walking;
  }

  /**
   * Plans the shortest way to a point, or to the nearest spot that can be reached. For a point on a door, the way leads
   * through it; any other passes the doors by.
   * @param {number[]} point
   */
  goTo(point) {
    const lattice = this.#lattice;
    const steps = new Map([[this.#node, 0]]);
    for (const [node, count] of steps) {
      for (const turn of WAYS.keys()) {
        const next = lattice.beside(node, turn);
        if (lattice.opens(node, turn) && !steps.has(next)) steps.set(next, count + 1);
      }
    }
    const door = doorAt(this.#scene, point);
    let node = lattice.nearest(door?.at ?? point, steps.keys());
    if (!steps.has(node)) node = this.#node;
    this.#exit = door && rangeOf(lattice.pointOf(node), door.at) <= THRESHOLD ? door : undefined;
    this.#route = [];
    for (let left = Number(steps.get(node)), turn = 0; left > 0; left--) {
      // Keeping to the same way for as long as it serves makes few corners.
      while (steps.get(lattice.beside(node, turn, -1)) !== left - 1 || !lattice.opens(node, (turn + 2) % 4)) {
        turn = (turn + 1) % 4;
      }
      this.#route.push(turn);
      node = lattice.beside(node, turn, -1);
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
    if (turn !== undefined) [this.#route, this.#exit] = [[], undefined];
    let stride = seconds * this.speed;
    while (stride >= this.#short) {
      stride -= this.#short;
      this.#short = 0;
      this.#walking = false;
      const wanted = turn ?? this.#route.pop();
      const door = wanted === undefined ? this.#exit : turn === undefined ? undefined : this.#doorAhead(turn);
      if (door || wanted === undefined) {
        this.turn = wanted ?? door?.turn ?? this.turn;
        this.#exit = undefined;
        return door;
      }
      this.turn = this.#steer(wanted);
      if (!this.#lattice.opens(this.#node, this.turn)) return undefined;
      [this.#node, this.#short, this.#walking] = [this.#lattice.beside(this.#node, this.turn), 1 / NODES, true];
    }
    this.#short -= stride;
    return undefined;
  }

  /**
   * The wanted way or, if only a corner is in it, the way round that.
   * @param {number} wanted
   */
  #steer(wanted) {
    const lattice = this.#lattice;
    if (lattice.opens(this.#node, wanted)) return wanted;
    let sides = [(wanted + 1) % 4, (wanted + 3) % 4];
    for (let count = 1; count <= SIDESTEP; count++) {
      sides = sides.filter((side) => lattice.opens(lattice.beside(this.#node, side, count - 1), side));
      const way = sides.find((side) => lattice.opens(lattice.beside(this.#node, side, count), wanted));
      if (way !== undefined) return way;
    }
    return wanted;
  }

  /** @param {number} turn */
  #doorAhead(turn) {
    const lattice = this.#lattice;
    const [from, to] = [0, 1].map((count) => lattice.pointOf(lattice.beside(this.#node, turn, count)));
    return this.#scene.doors.find((door) => leadsThrough(door, from, to, turn, !lattice.opens(this.#node, turn)));
  }
}
