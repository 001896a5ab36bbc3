// Rows of the inspector that follow the rig. Each reads its value afresh, and knows which edits it was last shown.
import { button, h } from "../../kit/dom.js";
import * as fields from "../../kit/fields.js";
import { round } from "./bench.js";

/** @typedef {import("../../kit/fields.js").OnChange} OnChange */
/** @typedef {import("../../kit/fields.js").Field} Field */

export class Form {
  /** @type {(() => void)[]} */ #refreshers = [];

  /** @param {import("./bench.js").Bench} bench */
  constructor(bench) {
    this.bench = bench;
  }

  refresh() {
    for (const refresh of this.#refreshers) refresh();
  }

  /**
   * @template {HTMLElement} Element
   * @param {Element} element
   * @param {(element: Element) => void} refresh
   */
  live(element, refresh) {
    this.#refreshers.push(() => refresh(element));
    return element;
  }

  /** @param {() => string} text */
  note(text) {
    return this.live(h("p"), (note) => Object.assign(note, { textContent: text(), hidden: !text() }));
  }

  /** @type {(label: string, title: string, act: () => void, enabled?: () => unknown) => HTMLButtonElement} */
  button(label, title, act, enabled = () => true) {
    return this.live(button(label, act, title), (it) => (it.disabled = !enabled()));
  }

  /**
   * With a path, the row is marked while there is an edit there, and can take it away.
   * @type {(make: (change: OnChange) => Field, get: () => unknown, set: OnChange, path?: string[]) => HTMLElement}
   */
  row(make, get, set, path) {
    const { bench } = this;
    let seen = bench.edit();
    const field = make((value, gesture) => {
      bench.basedOn(seen, () => set(value, gesture));
      seen = bench.edit();
      // A choice that came to no edit must not stay in the field.
      this.refresh();
    });
    const label = field.element.firstChild?.textContent;
    const reset = button("↺", () => path && bench.write(`resetting ${label}`, [[path, undefined]]), "Remove this edit");
    field.element.append(Object.assign(reset, { className: "reset", ariaLabel: `Reset ${label}` }));
    return this.live(field.element, (element) => {
      if (field.show(get())) seen = bench.edit();
      element.classList.toggle("tweaked", path !== undefined && bench.edit(...path) !== undefined);
    });
  }

  /** @type {(make: (change: OnChange) => Field, path: string[], otherwise: () => unknown) => HTMLElement} Edits a path. */
  entry(make, path, otherwise) {
    const { bench } = this;
    /** @type {OnChange} */
    const set = (value, gesture) => bench.write(path.slice(-2).join(" "), [[path, value]], gesture);
    return this.row(make, () => bench.edit(...path) ?? otherwise(), set, path);
  }
}

/** @type {(...buttons: (HTMLElement | undefined)[]) => HTMLElement} */
export const actions = (...buttons) => h("div", { className: "actions" }, ...buttons);

/**
 * Boxes for a list of numbers. The up and down arrows step one, and with Shift by ten steps.
 * @type {(label: string, names: string[], limits?: { step?: number, min?: number, max?: number }) => (change: OnChange) => Field}
 */
export const numbers =
  (label, names, { step = 1, min = -1e4, max = 1e4 } = {}) =>
  (change) => {
    /** @type {number[]} */ let values = [];
    const boxes = names.map((name, i) => {
      /** @type {(value: number, gesture?: object) => void} */
      const set = (value, gesture) =>
        change(
          values.map((old, j) => (j === i ? round(Math.min(Math.max(value, min), max), 1e4) : old)),
          gesture,
        );
      const box = fields.text(`${label} ${name}`.trim(), (text) => {
        const value = Number(text.replace(",", ".").replace(/[°%]$/, ""));
        if (text.trim() && Number.isFinite(value)) set(value);
      });
      const input = /** @type {HTMLInputElement} */ (box.element.querySelector("input"));
      input.addEventListener("keydown", (event) => {
        const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
        if (!sign) return;
        event.preventDefault();
        set(values[i] + sign * step * (event.shiftKey ? 10 : 1), input);
      });
      return { ...box, cell: h("label", { className: "cell" }, h("small", {}, name), input) };
    });
    const cells = h("div", {}, ...boxes.map(({ cell }) => cell));
    return {
      element: h("div", { className: "field" }, h("span", { title: label }, label), cells),
      show(list) {
        values = list;
        return boxes.map((box, i) => box.show(String(round(list[i], step < 1 ? 1e4 : 100)))).every(Boolean);
      },
    };
  };

/** @type {(label: string, choices: (string | string[])[]) => (change: OnChange) => Field} A pair is a value and its text. */
export const choice = (label, choices) => (change) => {
  const pairs = choices.map((it) => (typeof it === "string" ? [it, it.replace("_", " ")] : it));
  const values = pairs.map(([value]) => value);
  const field = fields.choice(label, values, change);
  field.element.querySelectorAll("option").forEach((option, i) => (option.text = pairs[i][1]));
  return field;
};

/** @type {(label: string, base: number, min: number, max: number) => (change: OnChange) => Field} */
export const slider = (label, base, min, max) => (change) => fields.slider({ label, default: base, min, max }, change);

/** @type {(label: string) => (change: OnChange) => Field} */
export const toggle = (label) => (change) => fields.toggle(label, change);

/** @type {(label: string) => (change: OnChange) => Field} */
export const text = (label) => (change) => fields.text(label, change);
