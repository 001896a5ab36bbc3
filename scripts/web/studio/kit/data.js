// Plain data, as the edits file and the server's replies hold it.

/** @type {(a: unknown, b: unknown) => boolean} */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {(holder: any, path: string[]) => any} What is at a path. A name such as "constructor" finds nothing. */
export const at = (holder, path) =>
  path.reduce((it, key) => (it && typeof it === "object" && Object.hasOwn(it, key) ? it[key] : undefined), holder);

/** @type {<T>(list: T[], item: T, by?: number) => T} The first follows the last. */
export const next = (list, item, by = 1) => list[(list.indexOf(item) + by + list.length) % list.length];
