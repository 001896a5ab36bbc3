// The pointer on the stage. A drag is a draft until it is let go, and then one edit.
import { onDrop } from "../../kit/dom.js";
import { round } from "./bench.js";
import { isHidden, place, placementOf, placing, solve, stackOf, usualScale } from "./layout.js";
import { replacePicture } from "./panels/variants.js";
import { setKey, valuesOf } from "./tracks.js";

/** @typedef {import("./bench.js").Bench} Bench */
/** @typedef {import("./types.js").Part} Part */
/** @typedef {import("./types.js").Point} Point */
/** @typedef {import("./types.js").Draft} Draft */
/** @typedef {"scale" | "turn" | "joint" | "tip" | "body"} Role */
/** @typedef {{ role: Role, point: Point, from?: Point }} Handle */
/** @typedef {{ snap: boolean, strict: boolean }} Manner strict keeps to an axis, or to steps of 15° */
/** @typedef {{ move(to: Point, manner: Manner): Draft, end(draft: Draft): void }} Drag */

// In CSS pixels.
const [REACH, SLOP, STALK] = [8, 3, 22];
const CURSORS = { scale: "nwse-resize", turn: "alias", joint: "crosshair", tip: "crosshair", body: "move" };

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(bench: Bench, name?: string) => DOMMatrix} A bone's, in the pose on the stage. */
const boneMatrix = ({ look, pose }, name) =>
  new DOMMatrix(pose?.bones[look?.state.bones.findIndex((bone) => bone.name === name) ?? -1]);

/** @type {(bench: Bench, part: Part) => DOMMatrix | undefined} From a part's pixels to the stage. */
export function matrixOf(bench, part) {
  const placement = placementOf(bench, part);
  if (bench.mode === "Layout") return placement && placing(part, placement);
  const image = bench.look?.state.bones.find(({ name }) => name === part.name)?.image;
  return image && boneMatrix(bench, part.name).multiply(new DOMMatrix(image));
}

/** @type {(bench: Bench, zoom: number) => Handle[]} Those of what is chosen. */
export function handlesOf(bench, zoom) {
  const { mode, part, bone } = bench;
  /** @type {(from: Point, away: Point) => Handle} */
  const stalk = (from, away) => {
    const share = (STALK * devicePixelRatio) / zoom / (distance(from, away) || 1);
    return {
      role: "turn",
      from,
      point: { x: from.x + (from.x - away.x) * share, y: from.y + (from.y - away.y) * share },
    };
  };
  if (bench.playing || bench.hinting || mode === "Variants") return [];
  if (mode === "Layout") {
    const matrix = part && matrixOf(bench, part);
    if (!matrix) return [];
    /** @type {(x: number, y: number) => Point} */
    const on = (x, y) => matrix.transformPoint({ x: x * part.width, y: y * part.height });
    return [
      ...[0, 1, 2, 3].map((i) => /** @type {Handle} */ ({ role: "scale", point: on(i & 1, i >> 1) })),
      stalk(on(0.5, 0), on(0.5, 1)),
    ];
  }
  if (!bone || (mode === "Bones" && bone.kind === "target")) return [];
  const matrix = boneMatrix(bench, bone.name);
  const [joint, tip] = bench.draft.ends ?? [0, bone.length].map((x) => matrix.transformPoint({ x, y: 0 }));
  if (bone.kind !== "part") return [{ role: "joint", point: joint }];
  /** @type {Handle[]} */
  const tips = mode === "Bones" ? [{ role: "tip", point: tip, from: bench.draft.ends && joint }] : [];
  return [{ role: "joint", point: joint }, ...tips, stalk(tip, joint)];
}

/** @type {(bench: Bench, point: Point, zoom: number) => { role: Role, name: string } | undefined} */
function pick(bench, point, zoom) {
  const near = (/** @type {Point} */ other) => (distance(point, other) * zoom) / devicePixelRatio <= REACH;
  const handles = handlesOf(bench, zoom).filter((handle) => near(handle.point));
  const [handle] = handles.sort((a, b) => distance(point, a.point) - distance(point, b.point));
  if (handle) return { role: handle.role, name: bench.chosen };
  const jointed = bench.bones && (bench.mode === "Bones" || bench.mode === "Animate");
  const bone = [...((jointed && bench.look?.state.bones) || [])]
    .sort((a, b) => Number(a.kind === "part") - Number(b.kind === "part"))
    .find(({ name }) => near(boneMatrix(bench, name).transformPoint({ x: 0, y: 0 })));
  if (bone) return { role: "joint", name: bone.name };
  const under = stackOf(bench).filter((part) => {
    const { x = -1, y = -1 } = matrixOf(bench, part)?.inverse().transformPoint(point) ?? {};
    if (isHidden(bench, part) || !(x >= 0 && y >= 0 && x < part.width && y < part.height)) return false;
    return Number(bench.look?.parts[part.name].rgba.data[4 * (Math.floor(y) * part.width + Math.floor(x)) + 3]) > 24;
  });
  // The chosen part can be dragged through those that cover it. A click takes the one in front.
  const part = under.find(({ name }) => name === bench.chosen && bench.mode === "Layout") ?? under.at(-1);
  return part && { role: "body", name: part.name };
}

/** @type {(from: Point, to: Point, manner: Manner) => Point} */
function shift(from, to, { strict }) {
  const [x, y] = [to.x - from.x, to.y - from.y];
  return !strict ? { x, y } : Math.abs(x) > Math.abs(y) ? { x, y: 0 } : { x: 0, y };
}

/** @type {(about: Point, from: Point, angle: number) => (to: Point, manner: Manner) => number} It counts whole turns. */
function turner(about, from, angle) {
  const heading = (/** @type {Point} */ { x, y }) => (Math.atan2(y - about.y, x - about.x) * 180) / Math.PI;
  let last = heading(from);
  return (to, { snap, strict }) => {
    const step = heading(to) - last;
    [angle, last] = [angle + step - 360 * Math.round(step / 360), heading(to)];
    const notch = 15 * Math.round(angle / 15);
    return strict || (snap && Math.abs(angle - notch) < 2) ? notch : round(angle, snap ? 1 : 100);
  };
}

/** @type {(bench: Bench, part: Part, role: Role, from: Point, start: import("./types.js").Placement) => Drag} */
export function placer(bench, part, role, from, start) {
  const middle = { x: start.cx, y: start.cy };
  const [turn, usual] = [turner(middle, from, start.rotation), usualScale(bench, part)];
  /** @type {(to: Point, manner: Manner) => object} */
  function change(to, manner) {
    if (role === "turn") return { rotation: turn(to, manner) };
    if (role === "scale") {
      const scale = Math.max((start.scale * distance(middle, to)) / distance(middle, from), 0.01);
      return { scale: !manner.snap ? scale : Math.abs(scale / usual - 1) < 0.03 ? usual : round(scale) };
    }
    // With its corner on a whole pixel, an upright part is not blurred.
    const upright = start.rotation % 90 === 0;
    const [across, down] = start.rotation % 180 ? [part.height, part.width] : [part.width, part.height];
    /** @type {(at: number, by: number, side: number) => number} */
    const moved = (at, by, side) => {
      const half = upright ? (side * start.scale) / 2 : 0;
      return manner.snap && (by || !manner.strict) ? Math.round(at + by - half) + half : at + by;
    };
    const { x, y } = shift(from, to, manner);
    return { cx: moved(start.cx, x, across), cy: moved(start.cy, y, down) };
  }
  const label = role === "turn" ? "turning" : role === "scale" ? "scaling" : "moving";
  return {
    move: (to, manner) => ({ placement: { ...start, ...change(to, manner) } }),
    end: ({ placement }) => placement && place(bench, part, placement, label),
  };
}

/** @type {(bench: Bench, part: Part, from: Point) => Drag} */
const hinter = (bench, part, from) => ({
  move: (to) => ({
    hint: [Math.min(from.x, to.x), Math.min(from.y, to.y), Math.abs(to.x - from.x), Math.abs(to.y - from.y)].map(
      (side, i) => Math.max(Math.round(side), i < 2 ? -Infinity : 1),
    ),
  }),
  end: ({ hint }) => solve(bench, [part], hint),
});

/** @type {(bench: Bench, bone: import("./types.js").Bone, role: "joint" | "tip", point: Point) => void} */
function moveEnd(bench, bone, role, point) {
  const { part } = bench;
  const { x = 0, y = 0 } = bone.offset ?? {};
  if (!part) return bench.write("the origin", [[["origin"], [round(point.x - x), round(point.y - y)]]]);
  const on = matrixOf(bench, part)?.inverse().transformPoint(point);
  const fractions = on && [on.x / part.width, on.y / part.height].map((it) => Math.min(Math.max(it, -10), 10));
  bench.write(`the ${role} of ${bone.label}`, [[["bones", bone.name, role], fractions?.map((it) => round(it, 1e4))]]);
}

/** @type {(bench: Bench, field: "x" | "y" | "rotation") => number} The chosen bone's. */
export const offsetOf = (bench, field) =>
  bench.edit("bones", bench.chosen, "offset", field) ?? bench.bone?.offset?.[field] ?? 0;

/** @type {(bench: Bench, kind: import("./types.js").Kind, by: number[], gesture?: unknown) => void} */
export function addOffset(bench, kind, by, gesture) {
  /** @type {("x" | "y" | "rotation")[]} */
  const fields = kind === "rotate" ? ["rotation"] : ["x", "y"];
  bench.write(
    `the offset of ${bench.bone?.label}`,
    fields.map((field, i) => [["bones", bench.chosen, "offset", field], round(offsetOf(bench, field) + by[i])]),
    gesture,
  );
}

/** @type {(bench: Bench, bone: import("./types.js").Bone, role: Role, from: Point) => Drag} */
function poser(bench, bone, role, from) {
  const matrix = boneMatrix(bench, bone.name);
  const ends = [0, bone.length].map((x) => matrix.transformPoint({ x, y: 0 }));
  const { clip } = bench;
  if (!clip && (role === "joint" || role === "tip")) {
    const end = Number(role === "tip");
    return {
      move(to, manner) {
        const { x, y } = shift(from, to, manner);
        const steps = manner.snap ? 1 : 100;
        const point = { x: round(ends[end].x + x, steps), y: round(ends[end].y + y, steps) };
        return { ends: end ? [ends[0], point] : [point, ends[1]] };
      },
      end: (draft) => draft.ends && moveEnd(bench, bone, role, draft.ends[end]),
    };
  }
  const kind = role === "turn" || (clip && role === "body") ? "rotate" : "translate";
  const start = clip ? valuesOf(bench, kind) : [0, 0];
  const turn = turner(ends[0], from, start[0]);
  // A move is measured along the picture's axes as they lie in the setup pose.
  const parent = bench.look?.state.bones.find(({ name }) => name === bone.parent);
  const axes = new DOMMatrix(parent?.matrix).multiply(boneMatrix(bench, parent?.name).inverse());
  if (clip) bench.set({ kind });
  return {
    move(to, manner) {
      const { x, y } = axes.transformPoint({ ...shift(from, to, manner), w: 0 });
      const moved = [start[0] + x, start[1] + y].map((value) => round(value, manner.snap ? 1 : 100));
      return { held: { bone: bone.name, kind, values: kind === "rotate" ? [turn(to, manner)] : moved } };
    },
    end: ({ held }) =>
      held && (clip ? setKey(bench, kind, { values: held.values }) : addOffset(bench, kind, held.values)),
  };
}

/**
 * Follows a pointer until it is let go. Escape gives the drag up.
 * @param {Bench} bench
 * @param {import("../../kit/stage.js").Stage} stage
 * @param {PointerEvent} down
 * @param {Drag} drag
 * @param {() => void} [click] if it hardly moves
 */
export function follow(bench, stage, down, drag, click) {
  const [stop, edits] = [new AbortController(), bench.edit()];
  let moved = false;
  /** @param {boolean} keep */
  function end(keep) {
    const { draft } = bench;
    stop.abort();
    bench.draft = {};
    if (keep && moved) bench.basedOn(edits, () => drag.end(draft));
    else if (keep) click?.();
    bench.drag({});
    bench.set({});
  }
  /** @type {<Name extends keyof WindowEventMap>(name: Name, act: (event: WindowEventMap[Name]) => void) => void} */
  const on = (name, act) => addEventListener(name, act, { signal: stop.signal, capture: true });
  on("pointermove", (event) => {
    moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) >= SLOP;
    const manner = { snap: bench.snap !== (event.ctrlKey || event.metaKey), strict: event.shiftKey };
    if (moved) bench.drag(drag.move(pointOf(stage, event), manner));
  });
  on("pointerup", () => end(true));
  on("pointercancel", () => end(false));
  on("keydown", (event) => {
    event.preventDefault();
    if (event.key === "Escape") end(false);
  });
}

/** @type {(stage: import("../../kit/stage.js").Stage, event: MouseEvent) => Point} Also beyond the stage's edge. */
function pointOf(stage, { clientX, clientY }) {
  const { left, top } = stage.canvas.getBoundingClientRect();
  const [x, y] = stage.pointAt(/** @type {MouseEvent} */ ({ clientX: left, clientY: top }));
  const scale = devicePixelRatio / stage.zoom;
  return { x: x + (clientX - left) * scale, y: y + (clientY - top) * scale };
}

/** @type {(bench: Bench, stage: import("../../kit/stage.js").Stage, hover: (name: string) => void) => void} */
export function attachTools(bench, stage, hover) {
  const { canvas } = stage;
  const pan = canvas.onpointerdown;
  canvas.tabIndex = 0;
  canvas.ariaLabel = "Stage";
  canvas.onpointerdown = (event) => {
    const from = pointOf(stage, event);
    const hit = event.button ? undefined : pick(bench, from, stage.zoom);
    if (!event.button && bench.hinting && bench.part)
      return follow(bench, stage, event, hinter(bench, bench.part, from));
    if (!hit) return pan?.call(canvas, event);
    // A box that is being typed in must commit to what was chosen before.
    canvas.focus();
    bench.set({ chosen: hit.name, playing: false });
    const { part, bone, mode } = bench;
    const start = mode === "Layout" && part && placementOf(bench, part);
    const front = () => {
      if (hit.role !== "body") return;
      bench.chosen = "";
      bench.chosen = pick(bench, from, stage.zoom)?.name ?? hit.name;
    };
    if (start) follow(bench, stage, event, placer(bench, part, hit.role, from, start), front);
    else if (bone && (bench.clip || (mode === "Bones" && bone.kind !== "target")))
      follow(bench, stage, event, poser(bench, bone, hit.role, from));
  };
  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons) return;
    const hit = bench.hinting ? undefined : pick(bench, pointOf(stage, event), stage.zoom);
    const turns = hit?.role === "body" && bench.clip;
    canvas.style.cursor = bench.hinting ? "crosshair" : hit ? CURSORS[turns ? "turn" : hit.role] : "";
    hover(hit?.role === "body" ? hit.name : "");
  });
  canvas.onpointerleave = () => hover("");

  // A dropped picture is for the part under it, or else for the chosen one.
  let under = "";
  for (const type of /** @type {const} */ (["dragover", "drop"]))
    canvas.addEventListener(type, (event) => {
      under = (bench.mode === "Variants" && pick(bench, pointOf(stage, event), stage.zoom)?.name) || "";
      hover(under);
    });
  onDrop(stage.element, (file) => {
    const part = under || bench.part?.name;
    if (bench.mode !== "Variants") bench.studio.toast("To give a part another picture, drop it in Variants.");
    else if (part) replacePicture(bench, part, file);
    else bench.studio.toast("Drop the picture on the part that it replaces.");
  });
}
