// A scrolling grid of tiles under headings. Only the rows in view are in the page, so its length costs nothing.
import { h } from "./dom.js";

const [HEADING, GAP, SPARE] = [28, 8, 120];

/** @template {{ key: string }} Tile */
export class Grid {
  element = h("div", { className: "grid", tabIndex: 0, role: "listbox" });
  /** @type {Map<Tile, HTMLElement>} The tiles in the page, nearest the top first. */
  shown = new Map();
  /** @type {string | undefined} */ #selected;
  #content = h("div");
  /** @type {{ title: string, tiles: Tile[] }[]} */ #groups = [];
  /** @type {{ top: number, height: number, title?: string, count?: number, tiles: Tile[], element?: HTMLElement }[]} */
  #rows = [];
  /** @type {Set<HTMLElement>} */ #live = new Set();
  #columns = 1;
  #options;

  /**
   * @param {{ label: string, width: number, height(tile: Tile): number, render(tile: Tile): HTMLElement,
   *   choose(tile: Tile): void, scrolled(): void }} options `width` is the least that a tile gets
   */
  constructor(options) {
    this.#options = options;
    this.element.ariaLabel = options.label;
    this.element.append(this.#content);
    this.element.onscroll = () => this.#draw();
    new ResizeObserver(() => {
      const columns = Math.max(1, Math.floor((this.element.clientWidth - 2 * GAP) / options.width));
      if (columns === this.#columns) return this.#draw();
      this.#columns = columns;
      this.show(this.#groups);
      this.select(this.#selected, true);
    }).observe(this.element);
  }

  /** @param {{ title: string, tiles: Tile[] }[]} groups */
  show(groups) {
    let top = 0;
    this.#groups = groups;
    this.#rows = [];
    for (const { title, tiles } of groups.filter((group) => group.tiles.length)) {
      this.#rows.push({ top, height: HEADING, title, count: tiles.length, tiles: [] });
      top += HEADING;
      for (let i = 0; i < tiles.length; i += this.#columns) {
        const row = tiles.slice(i, i + this.#columns);
        const height = Math.max(...row.map(this.#options.height));
        this.#rows.push({ top, height, tiles: row });
        top += height;
      }
    }
    this.#content.style.height = `${top + GAP}px`;
    this.#content.style.setProperty("--columns", String(this.#columns));
    this.#draw();
  }

  #draw() {
    const [from, to] = [this.element.scrollTop - SPARE, this.element.scrollTop + this.element.clientHeight + SPARE];
    const live = new Set();
    this.shown.clear();
    for (const row of this.#rows) {
      if (row.top + row.height < from || row.top > to) {
        row.element = undefined;
        continue;
      }
      if (!row.element) {
        row.element =
          row.title === undefined
            ? h("div", { className: "row", role: "presentation" }, ...row.tiles.map((tile) => this.#render(tile)))
            : h("h2", {}, h("span", {}, row.title), h("small", {}, String(row.count)));
        Object.assign(row.element.style, { top: `${row.top}px`, height: `${row.height}px` });
        this.#content.append(row.element);
      }
      live.add(row.element);
      row.tiles.forEach((tile, i) => this.shown.set(tile, /** @type {HTMLElement} */ (row.element?.children[i])));
    }
    for (const element of this.#live) if (!live.has(element)) element.remove();
    this.#live = live;
    this.select(this.#selected);
    this.#options.scrolled();
  }

  /** @param {Tile} tile */
  #render(tile) {
    return Object.assign(this.#options.render(tile), { role: "option", onclick: () => this.#options.choose(tile) });
  }

  /** @type {(key?: string, reveal?: boolean) => boolean} Says whether it scrolled to the tile. */
  select(key, reveal) {
    this.#selected = key;
    for (const [tile, element] of this.shown) {
      element.ariaSelected = String(tile.key === key);
      element.id = tile.key === key ? `${this.#options.label}-selected` : "";
    }
    this.element.setAttribute("aria-activedescendant", `${this.#options.label}-selected`);
    const row = reveal && this.#rows.find(({ tiles }) => tiles.some((tile) => tile.key === key));
    if (!row) return false;
    const { scrollTop, clientHeight } = this.element;
    const near = Math.min(Math.max(scrollTop, row.top + row.height + GAP - clientHeight), row.top - HEADING);
    const far = Math.abs(near - scrollTop) > clientHeight;
    this.element.scrollTop = far ? row.top - (clientHeight - row.height) / 2 : near;
    return true;
  }

  /** @type {(across: number, down: number) => void} Chooses a neighbour of the selected tile, or else the first. */
  move(across, down) {
    const rows = this.#rows.map(({ tiles }) => tiles).filter((tiles) => tiles.length);
    const isSelected = (/** @type {Tile} */ tile) => tile.key === this.#selected;
    const [all, y] = [rows.flat(), rows.findIndex((tiles) => tiles.some(isSelected))];
    const row = rows[Math.min(Math.max(y + down, 0), rows.length - 1)];
    const below = y >= 0 && down ? (row[rows[y].findIndex(isSelected)] ?? row.at(-1)) : undefined;
    const tile = y < 0 ? all[0] : (below ?? all[all.findIndex(isSelected) + across]);
    if (tile) this.#options.choose(tile);
  }
}
