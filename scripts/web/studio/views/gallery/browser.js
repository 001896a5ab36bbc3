// The gallery's left side: search, and a grid whose thumbnails are made as they come into view.
import { latest } from "../../api.js";
import { breakable, canvasOf, h, matches, wordsOf } from "../../kit/dom.js";
import { Grid } from "../../kit/grid.js";

/** @typedef {{ key: string, kind: string, name: string, clip?: string, label: string, frames: number }} Tile */
/** @typedef {{ title: string, tiles: Tile[] }} Group */
/** @typedef {{ run: number, picture: import("../../types.js").Picture }} Thumbnail */

const [SIDE, BATCH, KEPT] = [72, 16, 2000];
/** A label's line, in pixels and in letters. */
const [LINE, LETTERS] = [13, 11];

/** @param {string} label */
function linesOf(label) {
  let [lines, used] = [1, 0];
  for (const { length } of wordsOf(label)) {
    if (used && used + length > LETTERS) [lines, used] = [lines + 1, 0];
    for (used += length; used > LETTERS; used -= LETTERS) lines++;
  }
  return lines;
}

/** @type {(kind: string, name: string, clip?: string) => string} */
export const keyOf = (kind, name, clip = "") => `${kind}\n${name}\n${clip}`;

/**
 * @param {{ title: string, kind: string, names?: string[], clips?: string[], frames?: number[] }} group
 * @returns {Group}
 */
function groupOf({ title, kind, names, clips, frames }) {
  const tiles = (clips ?? names ?? []).map((label, i) => {
    const [name, clip] = clips ? [title, label] : [label, undefined];
    return { key: keyOf(kind, name, clip), kind, name, clip, label, frames: frames?.[i] ?? 1 };
  });
  return { title, tiles };
}

export class Browser {
  search = h("input", { type: "search", placeholder: "Search  /", ariaLabel: "Search", spellcheck: false });
  /** @type {Group[]} */ groups = [];
  #only = h("select", { ariaLabel: "Group" });
  #none = h("p", { className: "empty", hidden: true }, "Nothing matches");
  /** @type {Map<string, Thumbnail>} */ #thumbnails = new Map();
  #listed = "";
  #studio;
  #idle;

  /**
   * @param {import("../../types.js").Studio} studio
   * @param {(tile: Tile) => void} choose
   * @param {() => Promise<void>} idle resolves when nothing more urgent wants the server
   */
  constructor(studio, choose, idle) {
    this.#studio = studio;
    this.#idle = idle;
    /** @type {Grid<Tile>} */
    this.grid = new Grid({
      label: "Pictures",
      width: SIDE + 14,
      height: ({ label }) => SIDE + 16 + LINE * Math.max(linesOf(label), 2),
      render: (tile) => this.#render(tile),
      choose,
      scrolled: () => this.fetch(),
    });
    this.search.oninput = this.#only.onchange = () => {
      this.grid.element.scrollTop = 0;
      this.#filter();
    };
    this.search.onkeydown = (event) => {
      if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Escape") {
        this.search.value = "";
        this.#filter();
      } else this.grid.select(undefined);
      this.grid.element.focus();
      this.grid.move(0, 0);
    };
    const bar = h("div", { className: "bar" }, this.search, this.#only);
    this.element = h("aside", { className: "browser" }, bar, this.#none, this.grid.element);
  }

  /** @param {Parameters<typeof groupOf>[0][]} listed */
  show(listed) {
    const text = JSON.stringify(listed);
    if (text === this.#listed) return;
    this.#listed = text;
    // Sets first, and what cannot be shown last.
    const rank = (/** @type {typeof listed[0]} */ { clips, title }) =>
      clips ? 0 : 2 + ["Scenes", "Pictures", "Models", "Files"].indexOf(title);
    this.groups = listed.sort((a, b) => rank(a) - rank(b)).map(groupOf);
    const [chosen, titles] = [this.#only.value, this.groups.map(({ title }) => title)];
    this.#only.replaceChildren(new Option("All", ""), ...titles.map((title) => new Option(title, title)));
    this.#only.value = titles.includes(chosen) ? chosen : "";
    this.#filter();
  }

  /** @param {string} key */
  has(key) {
    return this.groups.some(({ tiles }) => tiles.some((tile) => tile.key === key));
  }

  #filter() {
    const groups = this.groups
      .filter(({ title }) => !this.#only.value || title === this.#only.value)
      .map(({ title, tiles }) => ({
        title,
        tiles: tiles.filter(({ label }) => matches(this.search.value, `${title} ${label}`)),
      }));
    this.#none.hidden = groups.some(({ tiles }) => tiles.length);
    this.grid.show(groups);
  }

  /** @param {Tile} tile */
  #render(tile) {
    const well = h("div", { className: "well" });
    const count = tile.frames > 1 && h("small", { title: "frames" }, String(tile.frames));
    this.#paint(tile, well);
    return h("div", { className: "tile", title: tile.label }, well, count, h("span", {}, ...breakable(tile.label)));
  }

  /** @type {(tile: Tile, well: Element) => void} */
  #paint(tile, well) {
    const picture = this.#thumbnails.get(tile.key)?.picture;
    if (!picture) return;
    well.classList.toggle("broken", Boolean(picture.error));
    if (!picture.rgba)
      return well.replaceChildren(
        picture.error ? "error" : picture.waiting ? "waiting" : (/\.(\w+)$/.exec(tile.name)?.[1] ?? "files"),
      );
    const canvas = canvasOf(picture);
    const room = Math.floor((SIDE * devicePixelRatio) / Math.max(picture.width, picture.height));
    const scale = Math.min(Math.max(room, 1), Math.ceil(4 * devicePixelRatio)) / devicePixelRatio;
    canvas.style.width = `${picture.width * scale}px`;
    well.replaceChildren(canvas);
  }

  /** Asks for the thumbnails in view that are missing or from an earlier run. */
  fetch = latest(async () => {
    await this.#idle();
    const { run, failure } = this.#studio.state;
    const tiles = [...this.grid.shown.keys()]
      .filter(({ key }) => this.#thumbnails.get(key)?.run !== run)
      .slice(0, BATCH);
    if (!tiles.length || failure) return;
    const wanted = tiles.map(({ kind, name, clip }) => ({ kind, name, clip }));
    const asking = this.#studio.call("thumbnails", {
      tiles: wanted,
      run,
      size: Math.round(SIDE * devicePixelRatio),
    });
    const reply = await this.#studio.busy("Drawing thumbnails", asking).catch(() => undefined);
    if (!reply) return;
    tiles.forEach((tile, i) => {
      this.#thumbnails.delete(tile.key);
      this.#thumbnails.set(tile.key, { run, picture: reply.pictures[i] });
      const well = this.grid.shown.get(tile)?.firstElementChild;
      if (well) this.#paint(tile, well);
    });
    for (const key of this.#thumbnails.keys()) {
      if (this.#thumbnails.size <= KEPT) break;
      this.#thumbnails.delete(key);
    }
    this.fetch();
  });
}
