/** Finds the way to a goal: x, y and a level, which is NaN if any will do. */
/** @import { Lattice, Spot } from "./lattice.js" */
import { diagonalOf, NODES, STEP, WAYS } from "./lattice.js";
import { clamp } from "./maths.js";

/** No search looks at more than this many spots, and as many more for each tile to its goal. A tile has 16. */
const [MOST_SPOTS, SPOTS_A_TILE] = [100_000, 200];
const FIRST_SEARCHES = [1500, 6000, 24_000]; // spots
const GOAL_REACH = 24; // tiles from a goal within which a free spot is looked for
const ON_SURFACE = 0.1;
const FACE = 0.25; // how far a cliff's face may stand from its tile's edge
const LOOK_AHEAD = 256; // steps within which a corner is cut
const HAIR = 1e-6;

/** @typedef {{ spot: Spot, turn: number, from?: Arrival }} Arrival */

/**
 * The level that someone at a height means by a point of the picture: the surface that it is on, or else the highest
 * under it. On a cliff's face it is the foot or the top, whichever is nearer their own.
 * @param {Lattice} lattice
 * @param {number[]} point
 * @param {number} own
 */
export function levelMeant(lattice, [x, y, z], own) {
  if (z === undefined) return NaN;
  const nearest = lattice.nearestLevel([x, y], z);
  if (Math.abs(nearest - z) < ON_SURFACE) return nearest;
  const around = [[0, 0], ...WAYS].map(([dx, dy]) => [x + dx * FACE, y + dy * FACE]);
  const grounds = around.map(([x, y]) => lattice.ground(x, y));
  const [foot, top] = [Math.min(...grounds), Math.max(...grounds)];
  const surfaces = around.flatMap(([x, y]) => lattice.surfaces(x, y));
  if (z > foot && z < top - ON_SURFACE) return Math.abs(foot - own) <= Math.abs(top - own) ? foot : top;
  const under = surfaces.filter((level) => level <= z + STEP);
  return under.length ? Math.max(...under) : NaN;
}

/**
 * How far a spot is from a goal. The wrong level adds up to two tiles.
 * @param {Spot} spot
 * @param {number[]} goal
 */
function missOf(spot, goal) {
  const off = clamp(Math.abs(spot[2] - goal[2]) - STEP, 0, 1) || 0;
  return Math.sqrt((spot[0] - goal[0]) ** 2 + (spot[1] - goal[1]) ** 2) + 2 * off;
}

/** @type {(a: number[], b: number[]) => number} */
const blocksBetween = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);

/**
 * The free spot nearest to a goal, whether or not a way leads there.
 * @param {Lattice} lattice
 * @param {number[]} goal
 * @param {number} reach in tiles
 * @param {number[]} side ties go to the spot nearest to this, and then to the highest
 * @param {Set<number>[]} islands to leave out
 */
export function nearestSpot(lattice, goal, reach, side = [0, 0], islands = []) {
  const middle = lattice.nodeNear(goal);
  /** @type {Spot | undefined} */
  let nearest;
  let least = Infinity;
  for (let ring = 0; ring <= reach * NODES && (ring - 0.5) / NODES <= least; ring++) {
    for (let row = -ring; row <= ring; row++) {
      for (let column = -ring; column <= ring; column += Math.abs(row) === ring ? 1 : 2 * ring) {
        const [x, y] = [middle[0] + column / NODES, middle[1] + row / NODES];
        for (const z of lattice.levels(x, y)) {
          if (islands.some((island) => island.has(lattice.numberOf([x, y, z])))) continue;
          const miss = missOf([x, y, z], goal);
          const wins = nearest && miss < least + HAIR && blocksBetween([x, y], side) < blocksBetween(nearest, side);
          if (miss < least - HAIR || wins) [nearest, least] = [[x, y, z], miss];
        }
      }
    }
  }
  return nearest;
}

/**
 * A* on the lattice. A step changes the estimate of the whole way by 0 or by 2, so two stacks do for a heap. The step
 * that goes straight on is tried first, which makes few corners.
 * @param {Lattice} lattice
 * @param {Spot} start
 * @param {number[]} goal
 * @param {Spot | undefined} target it heads for this, and ends at any spot that is as near to the goal
 * @param {number} most spots to look at
 */
function search(lattice, start, goal, target, most) {
  const [aim, enough] = target ? [target, missOf(target, goal) + HAIR] : [lattice.nodeNear(goal), 0];
  /** @type {Set<number>} */
  const seen = new Set();
  /** @type {Arrival} */
  let best = { spot: start, turn: 0 };
  let [now, later] = [[best], /** @type {Arrival[]} */ ([])];
  let [least, left] = [missOf(start, goal), most];
  while (least > enough && left > 0 && now.length + later.length > 0) {
    if (!now.length) [now, later] = [later, now];
    const arrival = /** @type {Arrival} */ (now.pop());
    const { spot } = arrival;
    if (seen.size === seen.add(lattice.numberOf(spot)).size) continue;
    left--;
    const miss = missOf(spot, goal);
    if (miss < least - HAIR) [best, least] = [arrival, miss];
    for (let change = 1; change <= 4; change++) {
      const turn = (arrival.turn + change) % 4;
      const next = change === 2 && arrival.from ? undefined : lattice.step(spot, turn);
      if (!next) continue;
      (blocksBetween(next, aim) < blocksBetween(spot, aim) ? now : later).push({ spot: next, turn, from: arrival });
    }
  }
  return { best, least, seen, arrived: least <= enough, gaveUp: least > enough && left <= 0 };
}

/**
 * Searches further and further, from both ends. So a goal on an island is found out at the cost of the island, and
 * gives way to the nearest spot off it.
 * @param {Lattice} lattice
 * @param {Spot} start
 * @param {number[]} goal
 * @returns {{ turns: number[], partial: boolean }} the steps, last first, to the nearest spot that was found; and
 * whether the search gave up far from the goal, so that another from there may get nearer
 */
export function searchRoute(lattice, start, goal) {
  const bound = MOST_SPOTS + SPOTS_A_TILE * blocksBetween(start, lattice.nodeNear(goal));
  /** @type {Set<number>[]} */
  const islands = [];
  let target = nearestSpot(lattice, goal, GOAL_REACH, start);
  let found;
  for (const most of FIRST_SEARCHES) {
    found = search(lattice, start, goal, target, most);
    const back = found.gaveUp && target && search(lattice, target, start, start, most);
    if (!back || back.arrived) break;
    if (!back.gaveUp) {
      islands.push(back.seen);
      target = nearestSpot(lattice, goal, GOAL_REACH, start, islands);
    }
  }
  if (!found || found.gaveUp) found = search(lattice, start, goal, target, bound);
  const turns = [];
  for (let at = found.best; at.from; at = at.from) turns.push(at.turn);
  return { turns, partial: found.gaveUp && found.least > GOAL_REACH && turns.length > 0 };
}

/**
 * Takes the next step off a route. If the straight run ahead can be walked one node further toward the corner that ends
 * it, the step past that corner is taken now as well, which makes a diagonal.
 * @param {Lattice} lattice
 * @param {Spot} spot
 * @param {number[]} turns last first, and not empty
 */
export function cutCorner(lattice, spot, turns) {
  const turn = /** @type {number} */ (turns.pop());
  let corner = turns.length - 1;
  while (turns[corner] === turn && turns.length - corner < LOOK_AHEAD) corner--;
  const diagonal = corner < 0 ? undefined : diagonalOf(turn, turns[corner]);
  if (diagonal === undefined) return turn;
  for (let left = turns.length - corner, at = spot; left > 0; left--) {
    if (!lattice.cross(at, diagonal)) return turn;
    at = /** @type {Spot} */ (lattice.step(at, turn));
  }
  turns.splice(corner, 1);
  return diagonal;
}
