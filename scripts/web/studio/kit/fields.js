// Labelled rows that edit one value. `show` is ignored while someone drags or types, and says whether it was.
import { breakable, button, chooseFile, h, onDrop } from "./dom.js";

/** @typedef {import("../types.js").Setting} Setting */
/** @typedef {import("../types.js").Control} Control */
/** @typedef {{ element: HTMLElement, show(value: any): boolean }} Field */
/** @typedef {(value: any, gesture?: object) => void} OnChange the gesture is the same object through one drag */

/** @type {(label: string, ...inputs: Node[]) => HTMLElement} */
const row = (label, ...inputs) =>
  h("div", { className: "field" }, h("span", { title: label }, ...breakable(label)), h("div", {}, ...inputs));

const tidy = (/** @type {number} */ number) => Number(number.toPrecision(6));

/**
 * A box that reports its text on Enter or on leaving. Escape puts back what it showed.
 * @param {string} label
 * @param {(text: string) => void} commit
 */
function textBox(label, commit) {
  const input = h("input", { type: "text", ariaLabel: label, spellcheck: false });
  let shown = "";
  const settle = () => {
    input.dataset.settled = "yes";
    input.value = shown;
  };
  input.oninput = () => delete input.dataset.settled;
  input.onchange = () => {
    const text = input.value;
    settle();
    commit(text);
  };
  input.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    settle();
    input.blur();
  };
  input.onblur = settle;
  settle();
  /** @param {string} text */
  function show(text) {
    shown = text;
    if (input.dataset.settled) input.value = text;
    return Boolean(input.dataset.settled);
  }
  return { input, show };
}

/**
 * A slider with a box for exact numbers. Where the limits are open or wide, it spans the values near `default`.
 * `automatic` lies 1 below the real values, and has only the slider's first step.
 * @param {Omit<Control, "name">} control
 * @param {OnChange} change
 * @returns {Field}
 */
export function slider(control, change) {
  const { label, default: base, min = -Infinity, max = Infinity, whole, automatic } = control;
  const least = min === automatic ? min + 1 : min;
  const middle = base === automatic ? 0 : Number(base);
  const reach = Math.abs(middle) || Math.min(max - min < Infinity ? (max - min) / 8 : 1, 32);
  const narrow = max === 360 || max - least <= Math.max(8 * Math.abs(middle), least > min ? 100 : 12);
  const low = narrow ? least : Math.max(least, control.least || Math.min(0, 2 * middle));
  const high = narrow ? max : Math.min(max, Math.max(0, middle + (middle > 0 && min > -Infinity ? 3 : 1) * reach));
  const step = whole ? 1 : 10 ** Math.floor(Math.log10((high - low || 1) / 100));
  const first = Math.floor(low / step) * step - (least > min && low === least ? step : 0);
  const allowed = (/** @type {number} */ number) => (number < least ? min : Math.min(number, max));
  const wording = (/** @type {number} */ number) => (number === automatic ? "auto" : String(tidy(number)));
  const range = h("input", { type: "range", ariaLabel: label, step: String(step) });
  /** @type {object | undefined} */ let gesture;
  /** @type {number | undefined} What it was last told to show, even in a drag. */ let latest;
  let dragging = false;
  const box = textBox(`${label}, exactly`, (text) => {
    const number = text.trim() === "auto" ? Number(automatic) : Number(text.replace(",", "."));
    if (text.trim() && Number.isFinite(number)) change(allowed(number));
  });
  const fill = () => {
    const share = (range.valueAsNumber - Number(range.min)) / (Number(range.max) - Number(range.min));
    range.style.setProperty("--fill", `${100 * share}%`);
  };
  range.onpointerdown = () => ([dragging, gesture] = [true, {}]);
  range.onpointerup =
    range.onpointercancel =
    range.onblur =
      () => {
        const refused = dragging && latest !== undefined && latest !== allowed(tidy(range.valueAsNumber));
        [dragging, gesture] = [false, undefined];
        if (refused) show(/** @type {number} */ (latest));
      };
  range.oninput = () => {
    fill();
    const number = allowed(tidy(range.valueAsNumber));
    box.show(wording(number));
    change(number, (gesture ??= {}));
  };
  box.input.className = "number";
  /** @param {number} value */
  function show(value) {
    latest = value;
    if (dragging) return false;
    range.min = Math.min(first, value === automatic ? first : Math.floor(value / step) * step).toPrecision(12);
    range.max = String(Math.max(high, value));
    range.value = String(value);
    fill();
    return box.show(wording(value));
  }
  return { element: row(label, range, box.input), show };
}

/** @type {(label: string, change: OnChange) => Field} */
export function toggle(label, change) {
  const input = h("input", { type: "checkbox", ariaLabel: label, onchange: () => change(input.checked) });
  return { element: row(label, input), show: (value) => (input.checked = value) || true };
}

/** @type {(label: string, choices: string[], change: OnChange) => Field} */
export function choice(label, choices, change) {
  const options = choices.map((value) => h("option", { value }, value));
  const select = h("select", { ariaLabel: label, onchange: () => change(select.value) }, ...options);
  return { element: row(label, select), show: (value) => Boolean((select.value = value)) || true };
}

/** @type {(label: string, change: OnChange) => Field} */
export function text(label, change) {
  const box = textBox(label, change);
  return { element: row(label, box.input), show: box.show };
}

/** @type {(label: string, change: OnChange) => Field} */
export function color(label, change) {
  let [gesture, alpha] = [{}, ""];
  // Paint programs copy a colour without its #.
  const box = textBox(label, (text) => change(text.trim().replace(/^[\da-f]{3,8}$/i, "#$&")));
  const well = h("input", { type: "color", ariaLabel: `${label}, picker` });
  well.oninput = () => change(well.value + alpha, gesture);
  well.onchange = () => (gesture = {});
  return {
    element: row(label, well, box.input),
    show(value) {
      const hex = /^#...$/.test(value) ? value.replace(/\w/g, "$&$&") : value;
      const known = /^#[\da-f]{6}/i.test(hex);
      [well.value, alpha] = known ? [hex.slice(0, 7), hex.slice(7)] : ["#303036", ""];
      return box.show(value);
    },
  };
}

/** @type {(label: string, take: (file: File) => void) => Field} */
export function file(label, take) {
  const target = button("", () => chooseFile(take), "Choose a file, or drop one here");
  Object.assign(target, { className: "file", ariaLabel: label });
  onDrop(target, take);
  return { element: row(label, target), show: (value) => Boolean((target.textContent = value || "Drop a picture")) };
}
