/** Keys, the mouse and touch. */
/** @import { Viewer } from "./viewer.js" */
import { CUTAWAYS, LAYERS } from "../renderer.js";

const DRAG = 5; // pixels that a click may slip
const PAN = 48; // pixels a key press
const WHEEL = 80; // pixels a step of zoom
const NIGHT = 0.94;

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
    r: () => viewer.set({ weather: after(Object.keys(world.constants.weather), settings.weather) }),
    c: () => viewer.set({ cutaway: after(CUTAWAYS, settings.cutaway) }),
    l: () => viewer.set({ term: "", layer: after(["", ...LAYERS], settings.layer) }),
    t: () => viewer.set({ layer: "", term: after(["", ...Object.keys(world.constants.terms)], settings.term) }),
    e: () => viewer.goThrough(viewer.door),
    h: () => document.body.classList.toggle("bare"),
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
function addKeys(viewer) {
  const commands = commandsOf(viewer);
  addEventListener("keydown", (event) => {
    const [turn, command] = [turnOf(event), commands[event.key.toLowerCase()]];
    if (event.ctrlKey || event.metaKey || event.altKey || isTaken(event) || (turn < 0 && !command)) return;
    event.preventDefault();
    if (turn < 0) command();
    else if (event.shiftKey || !viewer.scene.player) viewer.pan(PANS[turn]);
    else if (!event.repeat) viewer.held.push(turn);
  });
  addEventListener("keyup", (event) => (viewer.held = viewer.held.filter((turn) => turn !== turnOf(event))));
  addEventListener("blur", () => (viewer.held = []));
  // A control that was clicked gives the keys back to the scene.
  addEventListener("pointerup", ({ target }) => {
    if (target instanceof HTMLElement && !target.matches("select, option")) {
      /** @type {HTMLElement | null} */ (target.closest("button, input, summary"))?.blur();
    }
  });
}

/** @param {Viewer} viewer */
function addPointer(viewer) {
  const { canvas } = viewer;
  /** @type {{ x: number, y: number, dragging: boolean } | undefined} */
  let press;
  let wheeled = 0;
  canvas.onpointerdown = ({ clientX: x, clientY: y, pointerId, button, isPrimary }) => {
    if (button !== 0 || !isPrimary) return;
    canvas.setPointerCapture(pointerId);
    press = { x, y, dragging: false };
  };
  canvas.onpointermove = ({ clientX: x, clientY: y, isPrimary }) => {
    if (!press || !isPrimary || (!press.dragging && Math.hypot(x - press.x, y - press.y) < DRAG)) return;
    viewer.pan([press.x - x, press.y - y]);
    press = { x, y, dragging: true };
  };
  canvas.onpointerup = () => {
    if (press && !press.dragging) viewer.visitor.goTo(viewer.groundAt([press.x, press.y]));
    press = undefined;
  };
  canvas.onpointercancel = () => (press = undefined);
  canvas.onwheel = (event) => {
    event.preventDefault();
    wheeled += event.deltaY;
    if (Math.abs(wheeled) < WHEEL) return;
    viewer.zoom(-Math.sign(wheeled));
    wheeled = 0;
  };
}

/** @param {Viewer} viewer */
export function addInput(viewer) {
  addKeys(viewer);
  addPointer(viewer);
  addEventListener("resize", () => viewer.set({}));
}
