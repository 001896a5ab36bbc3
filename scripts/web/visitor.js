/** Someone who walks through a scene. They keep to the four ways that their sprites face. */
/** @import { Spot } from "./lattice.js" */
/** @import { Actor, Door, Scene } from "./types.js" */
import { doorAt, isLevelWith, leadsThrough, levelOf, rangeOf } from "./doors.js";
import { Lattice, NODES, STEP, WAYS } from "./lattice.js";
import { blend } from "./maths.js";
import { levelMeant, nearestSpot, searchRoute } from "./route.js";

const SIDESTEP = 2; // nodes that they shift to slip through a doorway or round a corner
const THRESHOLD = 0.75; // how near a route must end to its door, whose own tile may be blocked
const FURTHEST_START = 128; // tiles

export class Visitor {
  /** Tiles a second. */
  speed = 2.2;
  /** The way they face: 0 is +y, 1 is -x, 2 is -y and 3 is +x. */
  turn = 0;
  #scene;
  /** @type {Spot} where they stand, or the end of the step that they are taking */
  #spot;
  /** @type {Spot} where that step began */
  #left;
  /** The tiles left to walk of it. */
  #short = 0;
  /**
   * @type {{ goal: number[], door?: Door, turns: number[], partial: boolean } | undefined}
   * turns has the steps to come, last first
   */
  #plan;
  #walking = false;
  #clock = 0;

  /**
   * @param {Scene} scene
   * @param {number[]} at they start on the nearest free spot; without a z, at a door's height or on the highest floor
   */
  constructor(scene, at = scene.start) {
    this.#scene = scene;
    const door = scene.doors.find((door) => rangeOf(door.at, at) <= 0.5);
    const lattice = new Lattice(scene);
    const z = at[2] ?? (door && levelOf(door));
    this.#spot = this.#left = placed(lattice, [at[0], at[1], z === undefined ? NaN : lattice.nearestLevel(at, z)]);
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
    return blend(this.#spot, 1, blend(this.#left, 1, this.#spot, -1), this.#short * NODES);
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
   * Plans the shortest way to a point, or to the nearest spot that can be reached. A z chooses between a bridge
   * and what is under it. For a point on a door, the way leads through it; any other passes the doors by.
   * @param {number[]} point
   */
  goTo(point) {
    const [lattice, door] = [new Lattice(this.#scene), doorAt(this.#scene, point)];
    const goal = door ? [...door.at, levelOf(door)] : [point[0], point[1], levelMeant(lattice, point, this.z)];
    this.#plan = { goal, door, ...searchRoute(lattice, this.#spot, goal) };
  }

  /**
   * Lets time pass.
   * @param {number} seconds
   * @param {number} [turn] the way to walk; without it, they follow their plan
   * @returns {Door | undefined} the door that they have gone through
   */
  update(seconds, turn) {
    this.#clock += seconds;
    if (turn !== undefined) this.#plan = undefined;
    const lattice = new Lattice(this.#scene);
    let stride = seconds * this.speed;
    while (stride >= this.#short) {
      stride -= this.#short;
      this.#short = 0;
      this.#walking = false;
      this.#keepFooting(lattice);
      const wanted = turn ?? this.#plannedTurn(lattice);
      if (wanted === undefined) return this.#arrive();
      const door = turn === undefined ? undefined : this.#doorAhead(lattice, turn);
      this.turn = door ? wanted : steer(lattice, this.#spot, wanted);
      const next = lattice.step(this.#spot, this.turn);
      if (door || !next) return door;
      [this.#left, this.#spot, this.#short, this.#walking] = [this.#spot, next, 1 / NODES, true];
    }
    this.#short -= stride;
    return undefined;
  }

  /**
   * A game may take their floor away, or build where they stand.
   * @param {Lattice} lattice
   */
  #keepFooting(lattice) {
    const [x, y, z] = this.#spot;
    if (lattice.levels(x, y).includes(z)) return;
    this.#spot = placed(lattice, [x, y, levelMeant(lattice, this.#spot, z)], 4);
    if (this.#plan) Object.assign(this.#plan, searchRoute(lattice, this.#spot, this.#plan.goal));
  }

  /**
   * The plan's next step. It is made afresh if something has come in its way, or if it went only part of the way.
   * @param {Lattice} lattice
   */
  #plannedTurn(lattice) {
    const [plan, turn] = [this.#plan, this.#plan?.turns.at(-1)];
    if (plan && (turn === undefined ? plan.partial : !lattice.step(this.#spot, turn))) {
      Object.assign(plan, searchRoute(lattice, this.#spot, plan.goal));
    }
    return plan?.turns.pop();
  }

  /** Ends the plan, and returns the door that it has led to. */
  #arrive() {
    const door = this.#plan?.door;
    this.#plan = undefined;
    if (!door || rangeOf(this.#spot, door.at) > THRESHOLD || !isLevelWith(door, this.z, STEP)) return undefined;
    this.turn = door.turn ?? this.turn;
    return door;
  }

  /**
   * @param {Lattice} lattice
   * @param {number} turn
   */
  #doorAhead(lattice, turn) {
    const [from, next] = [this.#spot, lattice.step(this.#spot, turn)];
    const to = next ?? blend(from, 1, [...WAYS[turn], 0], 1 / NODES);
    return this.#scene.doors.find((door) => leadsThrough(door, from, to, turn, !next));
  }
}

/**
 * The free spot nearest to a point or, if there is none, the node nearest to it.
 * @param {Lattice} lattice
 * @param {number[]} point its z is NaN if any will do
 * @returns {Spot}
 */
function placed(lattice, point, reach = FURTHEST_START) {
  const [x, y] = lattice.nodeNear(point);
  return nearestSpot(lattice, point, reach) ?? [x, y, point[2] || 0];
}

/**
 * The wanted way or, if only a corner is in it, the way round that.
 * @param {Lattice} lattice
 * @param {Spot} spot
 * @param {number} wanted
 */
function steer(lattice, spot, wanted) {
  if (lattice.step(spot, wanted)) return wanted;
  const sides = [(wanted + 1) % 4, (wanted + 3) % 4];
  /** @type {(Spot | undefined)[]} */
  let spots = [spot, spot];
  for (let count = 1; count <= SIDESTEP; count++) {
    spots = spots.map((from, i) => from && lattice.step(from, sides[i]));
    const found = spots.findIndex((from) => from && lattice.step(from, wanted));
    if (found >= 0) return sides[found];
  }
  return wanted;
}
