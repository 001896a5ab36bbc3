/** What belongs to a piece: its lights, panes, obstacles, floors and a room's boxes. They come, move and go with it. */
/** @import { Model, Parts, Piece, Scene } from "./types.js" */
import { gridOf } from "./grid.js";
import { WHOLE } from "./layout.js";
import { remembered } from "./maths.js";
import { lightsOf, panesOf } from "./places.js";

const WALL_INSET = 0.16; // a room's surfaces take their light from so far inside it

/** @type {() => Parts} */
const noParts = () => ({ lights: [], panes: [], obstacles: [], floors: [], boxes: [] });

/** Each piece's parts. The data names an owner by its place as exported, so this is read before the first change. */
export const partsOf = remembered((/** @type {Scene} */ scene) => {
  /** @type {WeakMap<Piece, Parts>} */
  const parts = new WeakMap();
  /** @param {Piece} piece */
  const of = (piece) => /** @type {Parts} */ ((parts.has(piece) ? parts : parts.set(piece, noParts())).get(piece));
  /** @param {number} [number] */
  const owned = (number) => (number && scene.pieces[number - 1] ? of(scene.pieces[number - 1]) : noParts());
  for (const light of scene.lights) owned(light.piece).lights.push(light);
  for (const pane of scene.panes ?? []) owned(pane.piece).panes.push(pane);
  for (const box of scene.obstacles) owned(box[6]).obstacles.push(box);
  for (const box of scene.floors) owned(box[6]).floors.push(box);
  for (const box of scene.volume?.boxes ?? []) owned(box[7]).boxes.push(box);
  return of;
});

/**
 * A copy of a model's parts, with its boxes in a scene's own volume and its glass among the scene's.
 * @param {Scene} scene
 * @param {Model} model
 * @returns {Parts}
 */
export function partsFrom({ volume }, model) {
  const { lights = [], panes = [], obstacles = [], floors = [], boxes = [] } = structuredClone(model);
  /** @param {number | number[]} value */
  function numberOf(value) {
    if (!volume || !Array.isArray(value)) return Number(value);
    const known = volume.glass.findIndex((passes) => `${passes}` === `${value}`) + 1;
    if (!known && volume.glass.length + 1 === WHOLE.VOXEL_SOLID)
      throw new RangeError("the room has too many kinds of glass");
    return known || volume.glass.push(value);
  }
  /** @param {(number | number[])[]} box */
  const placed = (box) => [
    ...box.slice(0, 6).map((edge, i) => Number(edge) - (volume?.origin[i % 3] ?? 0)),
    numberOf(box[6]),
  ];
  return { lights, panes, obstacles, floors, boxes: boxes.map(placed) };
}

/**
 * Moves a piece and its parts. A room's boxes move by whole voxels.
 * @param {Scene} scene
 * @param {Piece} piece
 * @param {number[]} to
 */
export function shift(scene, piece, to) {
  const { lights, panes, obstacles, floors, boxes } = partsOf(scene)(piece);
  const by = to.map((part, i) => part - piece.at[i]);
  const density = scene.volume?.density ?? 0;
  const voxels = to.map((part, i) => Math.round(part * density) - Math.round(piece.at[i] * density));
  /** @param {number[]} point */
  const moved = (point) => point.map((part, i) => part + by[i]);
  for (const light of lights) light.at = moved(light.at);
  for (const box of [...panes, ...(piece.cutaway ? [piece.cutaway] : [])])
    [box.min, box.max] = [moved(box.min), moved(box.max)];
  for (const box of [...obstacles, ...floors]) [0, 1, 0, 1, 2, 2].forEach((axis, i) => (box[i] += by[axis]));
  // What stands on the floor goes down through it, so that no ray slips under.
  const floor = -(scene.volume?.origin[2] ?? 0);
  for (const box of boxes) {
    const solid = box[6] === WHOLE.VOXEL_SOLID;
    if (solid) box[2] = Math.max(box[2], floor);
    for (let i = 0; i < 6; i++) box[i] += voxels[i % 3];
    if (solid && box[2] <= floor) box[2] = 0;
  }
  piece.at = [...to];
}

/**
 * Tells the scene's lists and their grids of a piece's parts.
 * @param {Scene} scene
 * @param {Piece} piece
 * @param {"add" | "moved" | "remove"} how
 */
export function file(scene, piece, how) {
  const { lights, panes, obstacles, floors, boxes } = partsOf(scene)(piece);
  for (const light of lights) lightsOf(scene)[how](light);
  for (const pane of panes) panesOf(scene)[how](pane);
  for (const box of obstacles) gridOf(scene.obstacles)[how](box);
  for (const box of floors) gridOf(scene.floors)[how](box);
  const all = scene.volume?.boxes ?? [];
  if (how === "add") all.push(...boxes);
  for (const box of how === "remove" ? boxes : []) all.splice(all.lastIndexOf(box), 1);
  const tints = boxes.some((box) => box[6] !== WHOLE.VOXEL_SOLID && isWithinWalls(scene, areaOfBox(scene, box)));
  if (how !== "remove" && (panes.length || tints)) scene.glazed = true;
}

/** @type {(scene: Scene, area: number[]) => boolean} */
const isWithinWalls = ({ size }, area) =>
  size.every((side, i) => area[i + 2] > WALL_INSET && area[i] < side - WALL_INSET);

/** In tiles. @type {(scene: Scene, box: number[]) => number[]} */
export const areaOfBox = ({ volume }, box) =>
  [0, 1, 3, 4].map((i) => (box[i] + (volume?.origin[i % 3] ?? 0)) / (volume?.density ?? 1));
