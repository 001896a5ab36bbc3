// The inspector in Animate: the chosen bone under the playhead, and the animation.
import { at } from "../../../kit/data.js";
import { section } from "../../../kit/dom.js";
import { round } from "../bench.js";
import { actions, choice, numbers, slider, text, toggle } from "../form.js";
import {
  KINDS,
  KIND_NAMES,
  clearTrack,
  isAtSeam,
  isBaked,
  keyOf,
  keysOf,
  pathOf,
  removeKey,
  setKey,
  valuesOf,
} from "../tracks.js";

/** @typedef {import("../form.js").Form} Form */

const CURVES = ["linear", "smooth", "in", "out", "strike", "stepped", "custom"];
const UNITS = { rotate: ["°"], translate: ["x", "y"], scale: ["x", "y"] };
const LONGEST_PRESET = 10;

/** @type {(form: Form) => HTMLElement[]} */
function keying(form) {
  const { bench } = form;
  const key = () => keyOf(bench, bench.kind);
  const points = () => [key()?.curve].find(Array.isArray);
  const tracks = KIND_NAMES.map((kind) => {
    const make = numbers(KINDS[kind].title, UNITS[kind], kind === "scale" ? { step: 0.01, min: 0.01, max: 100 } : {});
    /** @type {import("../../../kit/fields.js").OnChange} */
    const set = (values, gesture) => {
      bench.kind = kind;
      setKey(bench, kind, { values }, gesture);
    };
    return form.row(make, () => valuesOf(bench, kind), set, pathOf(bench, kind));
  });
  const easing = form.row(
    choice("Easing", CURVES),
    () => (points() ? "custom" : (key()?.curve ?? "linear")),
    (curve) => setKey(bench, bench.kind, { curve: curve === "custom" ? [0.25, 0, 0.75, 1] : curve }),
  );
  const handles = ["Leaves", "Arrives"].map((label, i) => {
    const curve = () => points() ?? [0, 0, 1, 1];
    /** @type {import("../../../kit/fields.js").OnChange} */
    const set = ([x, y], gesture) => {
      const changed = [...curve()];
      changed.splice(2 * i, 2, Math.min(Math.max(x, 0), 1), y);
      setKey(bench, bench.kind, { curve: changed }, gesture);
    };
    const make = numbers(label, ["x", "y"], { step: 0.05, min: -2, max: 3 });
    return form.live(
      form.row(make, () => curve().slice(2 * i, 2 * i + 2), set),
      (row) => (row.hidden = !points()),
    );
  });
  function remark() {
    const { bones = [], ik = [] } = bench.look?.state ?? {};
    const chain = (/** @type {string} */ lower) => [lower, bones.find(({ name }) => name === lower)?.parent];
    const led = ik.find(({ bone, mix }) => mix === 1 && chain(bone).includes(bench.chosen));
    if (led) return `IK turns this bone. Move "${led.target}" to pose it.`;
    if (isAtSeam(bench, bench.kind)) return "A loop ends as it starts, so a change here goes to frame 0.";
    const baked = isBaked(bench, bench.kind) && keysOf(bench, bench.kind).length;
    return baked ? "These keys are the preset's. Changing one makes the track yours." : "";
  }
  return [
    ...tracks,
    form.row(
      toggle("All keys"),
      () => bench.allKeys,
      (allKeys) => bench.set({ allKeys }),
    ),
    form.live(easing, (row) => (row.hidden = !key())),
    ...handles,
    actions(
      form.button(
        "Key",
        "Key this frame (K)",
        () => setKey(bench, bench.kind),
        () => !key(),
      ),
      form.button("Remove", "Remove this key (Delete)", () => removeKey(bench, bench.kind), key),
      form.button(
        "Clear track",
        "Remove all its keys",
        () => clearTrack(bench, bench.kind),
        () => keysOf(bench, bench.kind).length,
      ),
    ),
    form.note(remark),
  ];
}

/** @type {(form: Form, look: import("../types.js").Look) => (HTMLElement | undefined)[]} */
export function animatePanel(form, { presets }) {
  const { bench } = form;
  const { clip, bone } = bench;
  /** @param {string} typed */
  function add(typed) {
    const name = typed.trim();
    if (!name) return;
    if (!bench.look?.state.animations.some((it) => it.name === name)) {
      const revived = bench.edit("animations", name) === false && at(bench.look?.scripted.animations, [name]);
      bench.write(`adding ${name}`, [[["animations", name], revived ? undefined : { duration: 1 }]]);
    }
    bench.set({ animation: name, frame: 0 });
  }
  const fresh = form.row(text("Name"), () => "", add);
  const adding = section("New animation", undefined, fresh);
  if (!clip) return [adding];
  const path = (/** @type {string} */ field) => ["animations", clip.name, field];
  const duration = () => bench.edit(...path("duration")) ?? round(bench.clip?.duration ?? 1, 1e4);
  /** @param {string} preset */
  const usePreset = (preset) =>
    bench.write(`the preset of ${clip.name}`, [
      [path("duration"), preset ? Math.min(duration(), LONGEST_PRESET) : duration()],
      [path("preset"), preset || false],
    ]);
  const seconds = numbers("Length", ["s"], { step: 0.1, min: 0.1, max: clip.preset ? LONGEST_PRESET : 60 });
  const amplitude = () => at(bench.look?.written, path("amplitude")) ?? 1;
  const speed = () => (bench.clip?.speed ? `Its feet hold at ${bench.clip.speed} pixels a second.` : "");
  const offered = new Set([...presets, ...(clip.preset ? [clip.preset] : [])]);
  return [
    bone
      ? section(bone.label, "A change keys it at the playhead", ...keying(form))
      : section(
          "No bone chosen",
          undefined,
          form.note(() => "Drag a part to turn it, or a joint to move it. That sets a key."),
        ),
    section(
      clip.name,
      undefined,
      form.row(choice("Preset", [["", "none"], ...offered]), () => bench.clip?.preset ?? "", usePreset, path("preset")),
      ...(clip.preset ? [form.entry(slider("Amplitude", 1, 0.1, 4), path("amplitude"), amplitude)] : []),
      form.row(
        seconds,
        () => [duration()],
        ([to], gesture) => bench.write(`the length of ${clip.name}`, [[path("duration"), to]], gesture),
        // An animation that was added here has no other length to go back to.
        at(bench.look?.scripted.animations, [clip.name]) ? path("duration") : undefined,
      ),
      form.entry(toggle("Loop"), path("loop"), () => bench.clip?.loop),
      form.note(speed),
      actions(
        form.button("Remove animation", "", () =>
          bench.write(`removing ${clip.name}`, [bench.removal("animations", clip.name)]),
        ),
      ),
    ),
    adding,
  ];
}
