/** The keys, and whether a control or the scene gets them. */
/** @import { Viewer } from "./viewer.js" */
import { weatherIn } from "../moment.js";
import { CUTAWAYS, LAYERS } from "../renderer.js";
import { closeMenus } from "./menus.js";

const PAN = 48; // pixels a key press
const NIGHT = 0.94;

/** Only these go on while they are held. The rest would flip to and fro. */
const REPEATING = [",", ".", "-", "+", "="];

/** By turn. They go by position, so that they lie together on any keyboard. */
const WALK_KEYS = [
  ["KeyS", "ArrowDown"],
  ["KeyA", "ArrowLeft"],
  ["KeyW", "ArrowUp"],
  ["KeyD", "ArrowRight"],
];
const PANS = [
  [0, PAN],
  [-PAN, 0],
  [0, -PAN],
  [PAN, 0],
];

/** @type {(list: string[], item: string) => string} */
const after = (list, item) => list[(list.indexOf(item) + 1) % list.length];

/** @param {KeyboardEvent} event */
const turnOf = (event) => WALK_KEYS.findIndex((codes) => codes.includes(event.code));

/**
 * @param {Viewer} viewer
 * @returns {Record<string, () => void>}
 */
function commandsOf(viewer) {
  const { settings, world } = viewer;
  const places = world.scenes.slice(0, 9).map(({ name }, i) => [i + 1, () => viewer.enter(name)]);
  return {
    ...Object.fromEntries(places),
    " ": () => viewer.set({ playing: !settings.playing }),
    ",": () => viewer.set({ time: settings.time - 1 / 96 }),
    ".": () => viewer.set({ time: settings.time + 1 / 96 }),
    "-": () => viewer.zoom(-1),
    "+": () => viewer.zoom(1),
    "=": () => viewer.zoom(1),
    n: () => viewer.set({ time: NIGHT }),
    m: () => viewer.set({ time: 0.5 }),
    r: () => viewer.set({ weather: after(viewer.scene.weathers, weatherIn(viewer.scene, settings.weather)) }),
    c: () => viewer.set({ cutaway: after(CUTAWAYS, settings.cutaway) }),
    l: () => viewer.set({ term: "", layer: after(["", ...LAYERS], settings.layer) }),
    t: () => viewer.set({ layer: "", term: after(["", ...Object.keys(world.constants.terms)], settings.term) }),
    e: () => viewer.goThrough(viewer.door),
    h: () => document.body.classList.toggle("bare"),
    escape,
    pageup: () => viewer.climb(1),
    pagedown: () => viewer.climb(-1),
  };
}

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key }) {
  if (!(target instanceof Element)) return false;
  return key === " "
    ? target.matches("button, summary, select")
    : /^(Arrow|Page)/.test(key) && target.matches("input, select");
}

/** @param {Viewer} viewer */
export function addKeys(viewer) {
  const commands = commandsOf(viewer);
  /** @type {HTMLElement | null} a control keeps the keys only if the keyboard led to it */
  let clicked = null;
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const [turn, command] = [turnOf(event), commands[key]];
    if (key === "enter" && event.repeat) event.preventDefault();
    if (key === "tab") clicked = null;
    const taken = event.target !== clicked && isTaken(event);
    if (event.ctrlKey || event.metaKey || event.altKey || taken || (turn < 0 && !command)) return;
    event.preventDefault();
    clicked?.blur();
    if (turn < 0) {
      if (!event.repeat || REPEATING.includes(key)) command();
    } else if (event.shiftKey || !viewer.scene.player) viewer.pan(PANS[turn]);
    else if (!event.repeat) viewer.held.push(turn);
  });
  addEventListener("keyup", (event) => (viewer.held = viewer.held.filter((turn) => turn !== turnOf(event))));
  addEventListener("blur", () => (viewer.held = []));
  addEventListener("pointerdown", ({ target }) => {
    closeMenus(target);
    clicked = target instanceof Element ? target.closest("button, input, select, summary") : null;
  });
  // Blurring a list would shut it, so that waits for the next key.
  addEventListener("pointerup", () => clicked?.matches("select") || clicked?.blur());
}

/** Shuts a menu, or else gives the keys back to the scene. */
function escape() {
  if (!closeMenus() && document.activeElement instanceof HTMLElement) document.activeElement.blur();
}
