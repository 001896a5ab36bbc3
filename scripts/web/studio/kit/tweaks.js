// Fields for parameters, which write to the edits file's tweaks.
import { button } from "./dom.js";
import * as fields from "./fields.js";

/** @typedef {import("../types.js").Control} Control */
/** @typedef {import("../types.js").Studio} Studio */

/** @type {(studio: Studio, control: Control) => boolean} */
function isTweaked(studio, control) {
  const tweak = studio.edits.get(["tweaks", control.name]);
  return tweak !== undefined && (tweak.was ?? control.default) === control.default;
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
  /** @type {unknown} what the field last showed or wrote, and so what its next change replaces */
  let seen;
  /** @type {import("./fields.js").OnChange} */
  const change = (value, gesture) => {
    const [from, to] = [seen, value === control.default ? undefined : { value, was: control.default }];
    seen = to;
    studio.edits.change(control.name, [{ path, from, to }], gesture);
  };
  const field = fieldFor(studio, control, change);
  const reset = button("↺", () => change(control.default), `Back to the script's ${JSON.stringify(control.default)}`);
  Object.assign(reset, { className: "reset", ariaLabel: `Reset ${control.label}` });
  field.element.append(reset);
  field.element.dataset.name = control.name;

  const defined = Object.hasOwn(studio.state.defines, control.name) ? studio.state.defines[control.name] : undefined;
  if (defined !== undefined) {
    field.element.title = "Set by -D for this run";
    for (const input of field.element.querySelectorAll("input, select, button"))
      input.toggleAttribute("disabled", true);
  }
  function refresh() {
    const [tweak, tweaked] = [studio.edits.get(path), isTweaked(studio, control)];
    let value = tweaked && typeof tweak.value === typeof control.default ? tweak.value : control.default;
    if (defined !== undefined)
      value =
        typeof value === "boolean"
          ? /^(true|yes|on)$/i.test(defined)
          : typeof value === "number"
            ? Number(defined)
            : defined;
    if (field.show(value)) seen = tweak;
    field.element.classList.toggle("tweaked", tweaked);
  }
  refresh();
  return { element: field.element, refresh };
}
