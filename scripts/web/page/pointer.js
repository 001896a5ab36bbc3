/** The mouse and fingers on the scene: taps, drags, pinches and the wheel. */
/** @import { Viewer } from "./viewer.js" */
import { closeMenus } from "./menus.js";

const [MOUSE_SLOP, FINGER_SLOP] = [8, 16]; // pixels that a click or a tap may slip
const [DOUBLE_TIME, DOUBLE_RANGE] = [350, 32]; // milliseconds and pixels between the halves of a double tap
const WHEEL = 80; // pixels a step of zoom

/** @type {(a: number[], b: number[]) => number} */
const between = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {Viewer} viewer */
export function addPointer(viewer) {
  const { canvas } = viewer;
  /** @type {Map<number, number[]>} by pointer: where it pressed or, once it drags or pinches, where it is */
  const presses = new Map();
  /** @type {"tap" | "dismiss" | "drag" | "pinch"} it lasts until every finger has lifted */
  let gesture = "tap";
  let scalePerPixel = 0;
  let lastTap = { at: [0, 0], time: -Infinity };
  let wheeled = 0;

  function spread() {
    const [a, b] = presses.values();
    return Math.max(between(a, b), 1);
  }

  /** @param {number[]} at */
  function tap(at) {
    // By the second half of a double tap the scene has moved, or is another, so it would undo the first.
    const time = performance.now();
    if (time - lastTap.time < DOUBLE_TIME && between(at, lastTap.at) < DOUBLE_RANGE) return;
    lastTap = { at, time };
    viewer.visitor.goTo(viewer.pointAt(at));
  }

  canvas.onpointerdown = ({ clientX, clientY, pointerId, button, isPrimary }) => {
    if (isPrimary) presses.clear();
    if (button !== 0 || presses.size === 2) return;
    canvas.setPointerCapture(pointerId);
    presses.set(pointerId, [clientX, clientY]);
    const dismissed = closeMenus();
    gesture = presses.size === 2 ? "pinch" : dismissed ? "dismiss" : "tap";
    if (gesture === "pinch") scalePerPixel = viewer.scale.now / spread();
  };
  canvas.onpointermove = ({ clientX, clientY, pointerId, pointerType }) => {
    const [from, to] = [presses.get(pointerId), [clientX, clientY]];
    const still = gesture === "tap" || gesture === "dismiss";
    if (!from || (still && between(from, to) <= (pointerType === "mouse" ? MOUSE_SLOP : FINGER_SLOP))) return;
    presses.set(pointerId, to);
    if (gesture !== "pinch") {
      gesture = "drag";
      viewer.pan([from[0] - to[0], from[1] - to[1]]);
    } else if (presses.size === 2) viewer.zoom(Math.round(scalePerPixel * spread()) - viewer.scale.now);
  };
  canvas.onpointerup = ({ pointerId }) => {
    const at = presses.get(pointerId);
    presses.delete(pointerId);
    if (at && gesture === "tap") tap(at);
  };
  canvas.onpointercancel = ({ pointerId }) => presses.delete(pointerId);
  canvas.onwheel = (event) => {
    event.preventDefault();
    wheeled += event.deltaY;
    if (Math.abs(wheeled) < WHEEL) return;
    viewer.zoom(-Math.sign(wheeled));
    wheeled = 0;
  };
}
