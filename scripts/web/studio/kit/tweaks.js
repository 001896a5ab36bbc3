// Fields for parameters, which write to the edits file's tweaks.
import { same } from "./data.js";
import { button } from "./dom.js";
import * as fields from "./fields.js";

/** @typedef {import("../types.js").Control} Control */
/** @typedef {import("../types.js").Studio} Studio */

/** @typedef {import("../types.js").Setting} Setting */
/** @typedef {Pick<Control, "name" | "default" | "was" | "former" | "follows">} Parameter */

/**
 * What -D or a tweak makes of a parameter, if anything; as in engine/params.lua.
 * @type {(studio: Studio, parameter: Parameter, inherited?: Setting) => Setting | undefined}
 */
function overridden({ state, edits }, { name, default: base, was }, inherited = base) {
  if (Object.hasOwn(state.defines, name)) {
    const text = state.defines[name];
    return typeof base === "boolean" ? /^(true|yes|on)$/i.test(text) : typeof base === "number" ? Number(text) : text;
  }
  const tweak = edits.get(["tweaks", name]);
  return typeof tweak?.value === typeof base && [base, inherited, was].includes(tweak.was ?? base)
    ? tweak.value
    : undefined;
}

/** @type {(studio: Studio, parameter: Parameter) => Setting} Its value with no tweak of its own. */
function inheritedBy(studio, { default: base, was, former, follows: leaders = [] }) {
  if (former && !studio.edits.get(["tweaks", former, "alone"]))
    return overridden(studio, { name: former, default: base, was }) ?? base;
  const [first, ...follows] = leaders;
  if (!first) return base;
  const inherited = inheritedBy(studio, { ...first, follows });
  const value = overridden(studio, first, inherited) ?? inherited;
  if (value === first.default) return base;
  // A material's tone is a multiple of its ancestor's.
  return first.default === base ? value : (Number(value) * Number(base)) / Number(first.default);
}

/**
 * @param {Studio} studio
 * @param {Control} control
 * @param {import("./fields.js").OnChange} change
 */
function fieldFor(studio, control, change) {
  const { label, default: base } = control;
  if (control.file)
    return fields.file(label, (file) => studio.upload(file).then(change, (error) => studio.toast(error.message)));
  if (control.choices) return fields.choice(label, control.choices, change);
  if (typeof base === "number") return fields.slider(control, change);
  if (typeof base === "boolean") return fields.toggle(label, change);
  return (/^#[\da-f]{3,8}$/i.test(base) || control.color || label === "color" ? fields.color : fields.text)(
    label,
    change,
  );
}

/**
 * Call `refresh` when the edits change.
 * @param {Studio} studio
 * @param {Control} control
 */
export function tweakField(studio, control) {
  const path = ["tweaks", control.name];
  /** @type {any} what the field last showed or wrote, and so what its next change replaces */
  let seen;
  /** @type {import("./fields.js").OnChange} */
  const change = (value, gesture) => {
    const alone = (seen ? seen.alone : control.alone) && { alone: true };
    const [from, to] = [
      seen,
      value === inheritedBy(studio, control) ? undefined : { value, was: control.default, ...alone },
    ];
    if (same(from, to) && same(studio.edits.get(path), to)) return;
    seen = to;
    studio.edits.change(control.name, [{ path, from, to }], gesture);
  };
  const field = fieldFor(studio, control, change);
  const reset = button("↺", () => change(inheritedBy(studio, control)));
  Object.assign(reset, { className: "reset", ariaLabel: `Reset ${control.label}` });
  field.element.append(reset);
  field.element.dataset.name = control.name;

  const defined = Object.hasOwn(studio.state.defines, control.name);
  if (defined) {
    field.element.title = "Set by -D for this run";
    for (const input of field.element.querySelectorAll("input, select, button"))
      input.toggleAttribute("disabled", true);
  }
  function refresh() {
    const inherited = inheritedBy(studio, control);
    const own = overridden(studio, control, inherited);
    if (field.show(own ?? inherited)) seen = studio.edits.get(path);
    field.element.classList.toggle("tweaked", own !== undefined && !defined);
    reset.title = `Back to ${inherited === control.default ? "the script's " : ""}${JSON.stringify(inherited)}`;
  }
  refresh();
  return { element: field.element, refresh };
}
