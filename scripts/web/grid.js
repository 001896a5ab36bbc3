/** Finds the items of a long list that lie near a place, in a time that does not grow with the list. */

const CELL = 8; // tiles
const ROW = 1 << 12; // cells

/** x0, y0, x1 and y1; more numbers may follow. @typedef {number[]} Area */

/** @type {(a: Area, b: Area) => boolean} */
export const meets = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];

/** @type {(area: Area, by: number) => Area} */
export const grown = ([x0, y0, x1, y1], by) => [x0 - by, y0 - by, x1 + by, y1 + by];

/** The least area that holds some points. @type {(points: number[][]) => Area} */
export const areaRound = (points) =>
  [Math.min, Math.max].flatMap((pick) => [0, 1].map((i) => pick(...points.map((point) => point[i]))));

/** @param {Area} area */
function cellsOf([x0, y0, x1, y1]) {
  const cells = [];
  for (let y = Math.floor(y0 / CELL); y * CELL <= y1; y++) {
    for (let x = Math.floor(x0 / CELL); x * CELL <= x1; x++) cells.push(y * ROW + x);
  }
  return cells;
}

/**
 * @template T
 * @typedef {{ item: T, area: Area, order: number, seen: number }} Entry
 */

/** @template T */
class Grid {
  /** @type {Map<number, Entry<T>[]>} */
  #cells = new Map();
  /** @type {Map<T, Entry<T>>} */
  #filed = new Map();
  #count = 0;
  #searches = 0;
  #list;
  #areaOf;

  /**
   * @param {T[]} list
   * @param {(item: T) => Area} areaOf
   */
  constructor(list, areaOf) {
    this.#list = list;
    this.#areaOf = areaOf;
    for (const item of list) this.#file(item, this.#count++);
  }

  /**
   * The items whose areas meet this one, in the list's order.
   * @param {Area} area
   */
  near(area) {
    const [found, search] = [/** @type {Entry<T>[]} */ ([]), ++this.#searches];
    for (const cell of cellsOf(area)) {
      for (const entry of this.#cells.get(cell) ?? []) {
        if (entry.seen !== search && meets(entry.area, area)) found.push(entry);
        entry.seen = search;
      }
    }
    return found.sort((a, b) => a.order - b.order).map((entry) => entry.item);
  }

  /** @param {T} item */
  has(item) {
    return this.#filed.has(item);
  }

  /** How many were in the list, or had been, when it came. @param {T} item */
  orderOf(item) {
    return this.#entryOf(item).order;
  }

  /** Adds to the list too. @param {T} item */
  add(item) {
    this.#list.push(item);
    this.#file(item, this.#count++);
  }

  /** Takes from the list too. @param {T} item */
  remove(item) {
    this.#list.splice(this.#list.lastIndexOf(item), 1);
    this.#unfile(item);
    this.#filed.delete(item);
  }

  /** Call this when an item's area has changed. @param {T} item */
  moved(item) {
    this.#file(item, this.#unfile(item));
  }

  /** @param {T} item */
  #entryOf(item) {
    return /** @type {Entry<T>} */ (this.#filed.get(item));
  }

  /**
   * @param {T} item
   * @param {number} order
   */
  #file(item, order) {
    const entry = { item, area: this.#areaOf(item).slice(0, 4), order, seen: 0 };
    this.#filed.set(item, entry);
    for (const cell of cellsOf(entry.area)) {
      if (!this.#cells.get(cell)?.push(entry)) this.#cells.set(cell, [entry]);
    }
  }

  /** @param {T} item */
  #unfile(item) {
    const entry = this.#entryOf(item);
    for (const cell of cellsOf(entry.area)) {
      const entries = /** @type {Entry<T>[]} */ (this.#cells.get(cell));
      entries.splice(entries.indexOf(entry), 1);
    }
    return entry.order;
  }
}

/** @type {WeakMap<object, Grid<any>>} */
const grids = new WeakMap();

/**
 * A list's one grid, made when it is first wanted. From then on, change the list through it.
 * @template T
 * @param {T[]} list
 * @param {(item: T) => Area} areaOf by default the items are areas
 * @returns {Grid<T>}
 */
export function gridOf(list, areaOf = (item) => /** @type {Area} */ (item)) {
  const grid = grids.get(list) ?? new Grid(list, areaOf);
  grids.set(list, grid);
  return grid;
}
