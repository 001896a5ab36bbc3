/** Someone who walks through a scene. They keep to the four or eight ways that their sprites face. */
/** @import { Spot } from "./lattice.js" */
/** @import { Actor, Door, Scene } from "./types.js" */
import { doorAt, isLevelWith, leadsThrough, levelOf, rangeOf } from "./doors.js";
import { Lattice, NODES, sidesOf, STEP, WAYS } from "./lattice.js";
import { blend } from "./maths.js";
import { cutCorner, levelMeant, nearestSpot, searchRoute } from "./route.js";
import { checkPlace, checkScene } from "./world.js";

const SIDESTEP = 2; // nodes that they shift to slip through a doorway or round a corner
const THRESHOLD = 0.75; // how near a route must end to its door, whose own tile may be blocked
const TURNS = [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5];
const FURTHEST_START = 128; // tiles

export class Visitor {
  /** Tiles a second. */
  speed = 2.2;
  /** The way they face: 0 is +y, 1 is -x, 2 is -y and 3 is +x. On a diagonal, it is one of the two beside it. */
  turn = 0;
  /** The way of their last step, which is a half on a diagonal. */
  #heading = 0;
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
  constructor(scene, at = scene?.start) {
    checkScene(scene);
    checkPlace(at);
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
    return blend(this.#spot, 1, blend(this.#left, 1, this.#spot, -1), this.#short / lengthOf(this.#heading));
  }

  /**
   * For a renderer's actors: the visitor, or nobody if the world has no player.
   * @returns {Actor[]}
   */
  get actors() {
    const [{ player }, action] = [this.#scene, /** @type {"walk" | "idle"} */ (this.#walking ? "walk" : "idle")];
    const [first, second] = sidesOf(this.#heading);
    const diagonal = second !== undefined && (this.turn === first || this.turn === second);
    const look = (diagonal && player?.[`${action}_diagonal`]?.[first]) || player?.[action][this.turn];
    return look ? [{ x: this.x, y: this.y, z: this.z, look, seconds: this.#clock }] : [];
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
    checkPlace(point);
    const [lattice, door] = [new Lattice(this.#scene), doorAt(this.#scene, point)];
    const goal = door ? [...door.at, levelOf(door)] : [point[0], point[1], levelMeant(lattice, point, this.z)];
    this.#plan = { goal, door, ...searchRoute(lattice, this.#spot, goal) };
  }

  /**
   * Lets time pass.
   * @param {number} seconds
   * @param {number} [turn] the way to walk, where 0.5 lies between 0 and 1; without it, they follow their plan
   * @returns {Door | undefined} the door that they have gone through
   */
  update(seconds, turn) {
    if (!Number.isFinite(seconds)) throw new RangeError(`seconds must be a finite number, not ${seconds}`);
    if (!TURNS.includes(turn ?? 0)) throw new RangeError(`turn must be one of ${TURNS.join(", ")}, not ${turn}`);
    this.#clock += seconds;
    if (turn !== undefined) this.#plan = undefined;
    const lattice = new Lattice(this.#scene);
    let stride = Math.max(seconds * this.speed, 0);
    while (stride >= this.#short) {
      stride -= this.#short;
      this.#short = 0;
      this.#walking = false;
      this.#keepFooting(lattice);
      const wanted = turn ?? this.#plannedTurn(lattice);
      if (wanted === undefined) return this.#arrive();
      const door = wanted === turn ? this.#doorAhead(lattice, turn) : undefined;
      this.#face(door ? (door.turn ?? wanted) : steer(lattice, this.#spot, wanted));
      const next = stepOf(lattice, this.#spot, this.#heading);
      if (door || !next) return door;
      [this.#left, this.#spot, this.#short, this.#walking] = [this.#spot, next, lengthOf(this.#heading), true];
    }
    this.#short -= stride;
    return undefined;
  }

  /** @param {number} heading */
  #face(heading) {
    const sides = sidesOf((this.#heading = heading));
    if (!sides.includes(this.turn)) this.turn = sides[0];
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
    const cuts = plan?.turns.length && this.#scene.player?.walk_diagonal;
    return cuts ? cutCorner(lattice, this.#spot, plan.turns) : plan?.turns.pop();
  }

  /** Ends the plan, and returns the door that it has led to. */
  #arrive() {
    const door = this.#plan?.door;
    this.#plan = undefined;
    if (!door || rangeOf(this.#spot, door.at) > THRESHOLD || !isLevelWith(door, this.z, STEP)) return undefined;
    this.#face(door.turn ?? this.#heading);
    return door;
  }

  /**
   * @param {Lattice} lattice
   * @param {number} turn
   */
  #doorAhead(lattice, turn) {
    const from = this.#spot;
    for (const side of sidesOf(turn)) {
      const next = stepOf(lattice, from, turn) ?? lattice.step(from, side);
      const to = next ?? blend(from, 1, [...WAYS[side], 0], 1 / NODES);
      const door = this.#scene.doors.find((door) => leadsThrough(door, from, to, side, !next));
      if (door) return door;
    }
    return undefined;
  }
}

/** @type {(lattice: Lattice, spot: Spot, turn: number) => Spot | undefined} */
const stepOf = (lattice, spot, turn) => (turn % 1 ? lattice.cross(spot, turn) : lattice.step(spot, turn));

/** Of a step, in tiles. @type {(turn: number) => number} */
const lengthOf = (turn) => (turn % 1 ? Math.SQRT2 : 1) / NODES;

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
 * The wanted way or, if only a corner is in it, the way round that. A diagonal slides along what it meets.
 * @param {Lattice} lattice
 * @param {Spot} spot
 * @param {number} wanted
 */
function steer(lattice, spot, wanted) {
  if (stepOf(lattice, spot, wanted)) return wanted;
  if (wanted % 1) return sidesOf(wanted).find((side) => lattice.step(spot, side)) ?? wanted;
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
