// The left side: parts from the front, or the tree of bones, and under them what gmm found wrong or doubtful.
import { at } from "../../kit/data.js";
import { breakable, button, canvasOf, h } from "../../kit/dom.js";
import { hide, isHidden, restack, solve, stackOf, standingOf, startOf, unplacedOf } from "./layout.js";
import { follow, placer } from "./tools.js";

/** @typedef {import("./types.js").Part} Part */
/** @typedef {import("../../types.js").Picture} Picture */

const THUMBNAIL = 20;

/** @type {(share?: number) => string} */
export const percent = (share = 1) => `${Math.round(100 * share)}%`;

/** @param {Picture} picture */
function thumbnail(picture) {
  const side = Math.round(THUMBNAIL * devicePixelRatio);
  const canvas = h("canvas", { width: side, height: side });
  const room = side / Math.max(picture.width, picture.height);
  const [width, height] = [picture.width, picture.height].map((it) => it * (room > 1 ? Math.floor(room) : room));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  Object.assign(context, { imageSmoothingEnabled: room < 1, imageSmoothingQuality: "high" });
  context.drawImage(canvasOf(picture), (side - width) >> 1, (side - height) >> 1, width, height);
  return canvas;
}

export class Outline {
  list = h("div", { className: "list", role: "listbox", tabIndex: 0, ariaLabel: "Parts" });
  #title = h("h2");
  #note = h("small");
  #findings = h("div", { className: "findings" });
  element = h(
    "section",
    { className: "outline" },
    h("div", { className: "bar" }, this.#title, this.#note),
    this.list,
    this.#findings,
  );
  /** @type {Map<string, HTMLElement>} */ #rows = new Map();
  /** @type {Map<string, { picture: Picture, canvas: HTMLCanvasElement }>} */ #thumbnails = new Map();
  #shown = "";
  #chosen = "";
  #bench;
  #stage;

  /**
   * @param {import("./bench.js").Bench} bench
   * @param {import("../../kit/stage.js").Stage} stage
   */
  constructor(bench, stage) {
    this.#bench = bench;
    this.#stage = stage;
    // After a click the arrows nudge. They walk the list when Tab has led to it.
    this.list.onmousedown = (event) => event.target !== this.list && event.preventDefault();
    this.list.onkeydown = (event) => {
      if (event.target !== this.list || !["ArrowUp", "ArrowDown", "Enter"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Enter") stage.canvas.focus();
      else this.step(event.key === "ArrowUp" ? -1 : 1);
    };
  }

  /** @param {number} by */
  step(by) {
    const names = [...this.#rows.keys()];
    const index = Math.min(Math.max(names.indexOf(this.#bench.chosen) + by, 0), names.length - 1);
    this.#bench.set({ chosen: names[index] ?? "" });
  }

  draw() {
    const bench = this.#bench;
    const { look, mode } = bench;
    if (!look) return;
    const { state } = look;
    const tree = mode === "Bones" || mode === "Animate";
    const [stack, unplaced] = [stackOf(bench).reverse(), unplacedOf(bench)];
    const entries = tree ? this.#bones(state) : [...stack, ...unplaced].map((part) => this.#part(part));
    const hashes = Object.values(look.parts).map(({ hash }) => hash);
    const shown = JSON.stringify([entries, state.findings, state.confidence, hashes, mode]);
    if (shown !== this.#shown) {
      this.#shown = shown;
      this.#rows = new Map(entries.map((entry) => [entry.name, this.#row(entry, tree)]));
      const rows = [...this.#rows.values()];
      const again = button("Solve all", () => solve(bench, unplacedOf(bench)), "Look for these again (Shift+A)");
      const heading = h("h2", {}, `${unplaced.length} unplaced`, look.reference && again);
      if (!tree && unplaced.length) rows.splice(stack.length, 0, heading);
      this.list.replaceChildren(...rows);
      this.#title.textContent = this.list.ariaLabel = tree ? "Bones" : "Parts";
      this.#note.textContent = tree ? String(entries.length) : `${stack.length} of ${state.parts.length}, front first`;
      this.#drawFindings(state);
    }
    for (const [name, row] of this.#rows) row.ariaSelected = String(name === bench.chosen);
    const row = this.#rows.get(bench.chosen);
    this.list.setAttribute("aria-activedescendant", row?.id ?? "");
    if (bench.chosen !== this.#chosen) row?.scrollIntoView({ block: "nearest" });
    this.#chosen = bench.chosen;
  }

  /** @param {Part} part */
  #part(part) {
    const bench = this.#bench;
    const standing = bench.solving.has(part.name) ? "solving" : standingOf(bench, part);
    const notes = { solving: "solving…", "by hand": "by hand", guessed: "a guess", given: "", unplaced: "" };
    const note = at(notes, [standing]) ?? percent(part.placement?.confidence);
    return { name: part.name, label: part.label, note, tone: standing, hidden: isHidden(bench, part), depth: 0 };
  }

  /** @param {import("./types.js").State} state */
  #bones({ bones }) {
    const { clip, look } = this.#bench;
    /** @type {Map<string | undefined, number>} */
    const depths = new Map();
    return bones.map(({ name, label, parent, role, side, kind }) => {
      const depth = (depths.get(parent) ?? -1) + 1;
      depths.set(name, depth);
      const own = clip && Object.values(at(look?.written.animations, [clip.name, "bones", name]) ?? {}).some(Boolean);
      const keyed = own ? "◆" : at(clip?.bones, [name]) ? "◇" : "";
      const what = kind === "target" ? "IK" : [side?.[0].toUpperCase(), role?.replace("_", " ")].join(" ");
      return { name, label, note: clip ? keyed : what, tone: own ? "by hand" : "", hidden: false, depth };
    });
  }

  /** @type {(entry: { name: string, label: string, note: string, tone: string, hidden: boolean, depth: number }, tree: boolean) => HTMLElement} */
  #row({ name, label, note, tone, hidden, depth }, tree) {
    const bench = this.#bench;
    const partNow = () => bench.look?.state.parts.find((part) => part.name === name);
    const picture = at(bench.look?.parts, [name]);
    if (picture && this.#thumbnails.get(name)?.picture !== picture)
      this.#thumbnails.set(name, { picture, canvas: thumbnail(picture) });
    const eye = h("button", { className: "eye", tabIndex: -1, title: "Hide or show (H)", ariaLabel: `Hide ${label}` });
    eye.onpointerdown = (event) => event.stopPropagation();
    eye.onclick = () => [partNow()].forEach((part) => part && hide(bench, part));
    const row = h(
      "div",
      { role: "option", id: `bench-${encodeURIComponent(name)}`, title: label, className: hidden ? "hidden" : "" },
      (picture && this.#thumbnails.get(name)?.canvas) ?? h("i"),
      h("div", {}, h("span", {}, ...breakable(label)), h("small", {}, note)),
      !tree && tone !== "unplaced" && eye,
    );
    Object.assign(row.dataset, { name, tone });
    row.style.paddingLeft = `${8 + 8 * Math.min(depth, 8)}px`;
    row.onpointerdown = (event) => {
      if (event.button) return;
      this.#stage.canvas.focus();
      bench.set({ chosen: name });
      const part = partNow();
      if (!part || bench.mode !== "Layout") return;
      if (tone !== "unplaced") return this.#reorder(event);
      const start = startOf(bench, part);
      const { move, end } = placer(bench, part, "body", { x: start.cx, y: start.cy }, start);
      const dropped = () => this.#stage.canvas.matches(":hover");
      follow(bench, this.#stage, event, { move, end: (draft) => dropped() && end(draft) });
    };
    return row;
  }

  /** @param {PointerEvent} down on the chosen part's row */
  #reorder(down) {
    const bench = this.#bench;
    const rows = () => stackOf(bench).flatMap(({ name }) => this.#rows.get(name) ?? []);
    const from = stackOf(bench).findIndex(({ name }) => name === bench.chosen);
    const [stop, edits] = [new AbortController(), bench.edit()];
    let to = from;
    /** @param {number} depth */
    const mark = (depth) => {
      to = depth;
      rows().forEach((row, i) => (row.dataset.drop = i !== to || to === from ? "" : to > from ? "above" : "below"));
    };
    /** @param {PointerEvent} event */
    const move = ({ clientY }) => {
      const under = rows().findIndex((row) => clientY >= row.getBoundingClientRect().top);
      if (Math.abs(clientY - down.clientY) > 4) mark(under < 0 ? rows().length - 1 : under);
    };
    /** @param {PointerEvent} event */
    const end = ({ type }) => {
      const [depth, { part }] = [to, bench];
      stop.abort();
      mark(from);
      if (part && type === "pointerup") bench.basedOn(edits, () => restack(bench, part, depth));
    };
    addEventListener("pointermove", move, stop);
    addEventListener("pointerup", end, stop);
    addEventListener("pointercancel", end, stop);
  }

  /** @param {import("./types.js").State} state */
  #drawFindings({ findings, confidence }) {
    const bench = this.#bench;
    /** @type {(finding: { level: string, check: string }) => number} Parts that merely look alike need nothing done. */
    const urgency = ({ level, check }) => (level === "error" ? 2 : check === "duplicate" ? 0 : 1);
    const cards = [...findings]
      .sort((a, b) => urgency(b) - urgency(a))
      .map(({ level, message, parts }) => {
        const names = Object.values(parts);
        const next = () =>
          bench.set({ chosen: names[(names.indexOf(bench.chosen) + 1) % names.length] ?? bench.chosen });
        return Object.assign(button(message, next, "Go to its parts, in turn"), { className: level });
      });
    this.#findings.replaceChildren(
      h("h2", {}, cards.length ? "Findings" : "No findings", h("small", {}, `confidence ${percent(confidence)}`)),
      ...cards,
    );
  }
}
