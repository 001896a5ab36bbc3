/** Where a scene has changed, for each renderer to catch up with when it next draws it. */
/** @import { Scene } from "./types.js" */
import { remembered } from "./maths.js";

const KEPT = 1024; // changes; a renderer that is further behind starts afresh

const journalOf = remembered((/** @type {Scene} */ scene) => ({
  scene,
  dropped: 0,
  areas: /** @type {number[][]} */ ([]),
}));

/**
 * @param {Scene} scene
 * @param {number[]} area in which something that stops or tints light has come or gone
 */
export function record(scene, area) {
  const journal = journalOf(scene);
  if (journal.areas.push(area) > 2 * KEPT) journal.dropped += journal.areas.splice(0, KEPT).length;
}

/**
 * A function that gives the areas recorded since it was last called, or nothing if it has missed some.
 * @param {Scene} scene
 */
export function follow(scene) {
  const journal = journalOf(scene);
  let read = journal.dropped + journal.areas.length;
  return () => {
    const next = read - journal.dropped;
    read = journal.dropped + journal.areas.length;
    return next < 0 ? undefined : journal.areas.slice(next);
  };
}
