/** Finds the items of a long list that lie near a place, in a time that does not grow with the list. */

const CELL = 8; // tiles
const ROW = 1 << 12; // cells

/** x0, y0, x1 and y1; more numbers may follow. @typedef {number[]} Area */

/** @type {(a: Area, b: Area) => boolean} */
export const meets = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];

/** @param {Area} area */
function cellsOf([x0, y0, x1, y1]) {
  const cells = [];
  for (let y = Math.floor(y0 / CELL); y * CELL <= y1; y++) {
    for (let x = Math.floor(x0 / CELL); x * CELL <= x1; x++) cells.push(y * ROW + x);
  }
  return cells;
}

/** @template T */
class Grid {
  /** @type {Map<number, T[]>} */
  #cells = new Map();
  /** @type {Map<T, { area: Area, order: number }>} */
  #filed = new Map();
  #count = 0;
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
    const filed = /** @type {{ get(item: T): { area: Area, order: number } }} */ (this.#filed);
    const found = new Set(cellsOf(area).flatMap((cell) => this.#cells.get(cell) ?? []));
    return [...found]
      .filter((item) => meets(filed.get(item).area, area))
      .sort((a, b) => filed.get(a).order - filed.get(b).order);
  }

  /** @param {T} item */
  has(item) {
    return this.#filed.has(item);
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
  }

  /** Call this when an item's area has changed. @param {T} item */
  moved(item) {
    this.#file(item, this.#unfile(item));
  }

  /**
   * @param {T} item
   * @param {number} order
   */
  #file(item, order) {
    const area = this.#areaOf(item).slice(0, 4);
    this.#filed.set(item, { area, order });
    for (const cell of cellsOf(area)) {
      if (!this.#cells.get(cell)?.push(item)) this.#cells.set(cell, [item]);
    }
  }

  /** @param {T} item */
  #unfile(item) {
    const { area, order } = /** @type {{ area: Area, order: number }} */ (this.#filed.get(item));
    this.#filed.delete(item);
    for (const cell of cellsOf(area)) {
      const items = /** @type {T[]} */ (this.#cells.get(cell));
      items.splice(items.indexOf(item), 1);
    }
    return order;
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
