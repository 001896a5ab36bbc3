// The bench from the keyboard.
import { next } from "../../kit/data.js";
import { ARROWS } from "../../kit/dom.js";
import * as layout from "./layout.js";
import { addOffset } from "./tools.js";
import { KIND_NAMES, keysOf, moveKey, removeKey, setKey, valuesOf } from "./tracks.js";

/** @typedef {import("./bench.js").Bench} Bench */

/** @type {import("./types.js").Mode[]} */
export const MODES = ["Layout", "Bones", "Animate", "Variants"];
export const UNDERLAYS = ["off", "under", "over", "difference"];

/**
 * Moves, turns or scales what is chosen: its placement, its offset or its key. A run of presses is one step to undo.
 * @type {(bench: Bench, kind: import("./types.js").Kind, by: number[]) => void}
 */
function nudge(bench, kind, by) {
  const { part, bone, mode, clip } = bench;
  const gesture = JSON.stringify([bench.rig, mode, bench.chosen, kind, clip && [clip.name, bench.frame]]);
  const placement = mode === "Layout" && part && layout.placementOf(bench, part);
  if (placement) {
    const { cx, cy, rotation, scale } = placement;
    const change = {
      translate: { cx: cx + by[0], cy: cy + by[1] },
      rotate: { rotation: rotation + by[0] },
      scale: { scale: scale + by[0] },
    }[kind];
    layout.place(bench, part, change, "nudging", gesture);
  } else if (mode === "Bones" && bone && bone.kind !== "target" && kind !== "scale") {
    addOffset(bench, kind, by, gesture);
  } else if (clip) {
    bench.set({ kind, playing: false });
    setKey(bench, kind, { values: valuesOf(bench, kind).map((value, i) => value + by[i]) }, gesture);
  }
}

/**
 * @param {Bench} bench
 * @param {{ stage: import("../../kit/stage.js").Stage, outline: import("./outline.js").Outline,
 *   timeline: import("./timeline.js").Timeline, inspector: import("./inspector.js").Inspector }} panes
 * @returns {import("../../types.js").Keys}
 */
export function keysFor(bench, { stage, outline, timeline, inspector }) {
  /** @type {(act: (part: import("./types.js").Part, event: KeyboardEvent) => void) => (event: KeyboardEvent) => void} */
  const onPart = (act) => (event) => bench.mode === "Layout" && bench.part && act(bench.part, event);
  const sign = (/** @type {KeyboardEvent} */ { shiftKey }) => (shiftKey ? -1 : 1);
  const edit = () => {
    const first = inspector.element.querySelector("input, select");
    if (first instanceof HTMLElement) first.focus();
    if (first instanceof HTMLInputElement) first.select();
  };
  /** @param {number} by */
  function jump(by) {
    const frames = keysOf(bench, bench.kind).map(({ frame }) => frame);
    const beyond = frames.filter((frame) => (frame - bench.frame) * by > 0);
    bench.set({ playing: false, frame: Math.min(beyond.at(by > 0 ? 0 : -1) ?? (by > 0 ? Infinity : 0), bench.last) });
  }
  return {
    "1 2 3 4": ["Layout, Bones, Animate, Variants", ({ key }) => bench.set({ mode: MODES[Number(key) - 1] })],
    "PageUp PageDown": ["Choose a part or a bone", ({ key }) => outline.step(key === "PageUp" ? -1 : 1)],
    [Object.keys(ARROWS).join(" ")]: [
      "Nudge, or with nothing chosen pan; with Shift, by ten",
      ({ key, shiftKey }) => {
        const [x, y] = ARROWS[key].map((by) => by * (shiftKey ? 10 : 1));
        if (bench.chosen && bench.mode !== "Variants") nudge(bench, "translate", [x, y]);
        else stage.pan(20 * x, 20 * y);
      },
    ],
    "r R": ["Turn by a degree, either way", (event) => nudge(bench, "rotate", [sign(event)])],
    "s S": ["Scale up, or down", (event) => nudge(bench, "scale", [sign(event) / 100, sign(event) / 100])],
    "[ ] { }": [
      "A layer back or forward; all the way",
      onPart((part, { key }) =>
        layout.restack(bench, part, layout.stackOf(bench).indexOf(part) + [-1, 1, -1e3, 1e3]["[]{}".indexOf(key)]),
      ),
    ],
    m: [
      "Mirror",
      onPart((part) => {
        const placement = layout.placementOf(bench, part);
        if (placement) layout.place(bench, part, { mirrored: !placement.mirrored }, "mirroring");
      }),
    ],
    h: ["Hide or show", () => bench.part && layout.hide(bench, bench.part)],
    p: ["Place by hand, or accept a doubtful place", onPart((part) => layout.place(bench, part, {}, "placing"))],
    "Delete Backspace": [
      "Unplace a part, or remove a key",
      (event) => (bench.clip ? removeKey(bench, bench.kind) : onPart((part) => layout.unplace(bench, part))(event)),
    ],
    n: ["Draw a hint", onPart(() => bench.look?.reference && bench.set({ hinting: !bench.hinting }))],
    "a A": [
      "Solve the part again; all unplaced ones",
      (event) =>
        event.shiftKey
          ? layout.solve(bench, layout.unplacedOf(bench))
          : onPart((part) => layout.solve(bench, [part]))(event),
    ],
    "e F2": ["Go to the name and the numbers", edit],
    Escape: [
      "Give up a drag or a hint; choose nothing",
      () => bench.set(bench.hinting ? { hinting: false } : { chosen: "" }),
    ],
    Space: ["Play or pause", () => timeline.play()],
    ", .": [
      "Step a frame",
      ({ key }) =>
        bench.set({ playing: false, frame: (bench.frame + (key === "," ? bench.last : 1)) % (bench.last + 1) }),
    ],
    "< >": ["Go to a key", ({ key }) => jump(key === "<" ? -1 : 1)],
    "Ctrl+, Ctrl+.": [
      "Move the key by a frame",
      ({ key }) => moveKey(bench, bench.kind, bench.frame + (key === "," ? -1 : 1)),
    ],
    k: ["Key this frame", () => setKey(bench, bench.kind)],
    w: ["Change all the track's keys together", () => bench.set({ allKeys: !bench.allKeys })],
    t: ["Next track", () => bench.set({ kind: next(KIND_NAMES, bench.kind) })],
    "c C": [
      "Next animation, or the one before",
      (event) =>
        bench.clip &&
        bench.set({
          animation: next(bench.look?.state.animations.map(({ name }) => name) ?? [], bench.animation, sign(event)),
          frame: 0,
        }),
    ],
    v: ["Next variant", () => bench.set({ skin: next(bench.look?.state.skins ?? ["default"], bench.skin) })],
    u: ["Reference: off, under, over, difference", () => bench.set({ underlay: next(UNDERLAYS, bench.underlay) })],
    x: ["Snap; Ctrl turns it round in a drag", () => bench.set({ snap: !bench.snap })],
    b: ["Bones", () => bench.set({ bones: !bench.bones })],
    ...stage.keys,
  };
}
