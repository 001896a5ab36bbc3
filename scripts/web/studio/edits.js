// The edits file as this page sees it, with undo and redo. Each change says what it replaces, and the server refuses
// it if the file holds something else there.
import { call, latest } from "./api.js";

/** @typedef {import("./types.js").Change} Change */
/** @typedef {{ changes: Change[], label: string, gesture?: unknown }} Step */

/** @type {(a: string[], b: string[]) => boolean} */
const samePath = (a, b) => a.length === b.length && a.every((key, i) => key === b[i]);

/** @type {(holder: any, key: string) => any} */
const own = (holder, key) =>
  holder && typeof holder === "object" && Object.hasOwn(holder, key) ? holder[key] : undefined;

/** @type {(holder: any, path: string[], value: unknown) => any} */
function replaced(holder, [key, ...rest], value) {
  const inner = rest.length ? replaced(own(holder, key), rest, value) : value;
  const twin = { ...holder, [key]: inner };
  if (inner === undefined) delete twin[key];
  return Object.keys(twin).length ? twin : undefined;
}

/**
 * Appends changes to a list. One that continues the last of its path takes its place, unless others lie between.
 * @type {(list: Change[], more: Change[]) => Change[]}
 */
function joined(list, more) {
  const start = list.length - more.length;
  const continues = start >= 0 && more.every((change, i) => samePath(change.path, list[start + i].path));
  if (!continues) return [...list, ...more];
  return [...list.slice(0, start), ...more.map((change, i) => ({ ...change, from: list[start + i].from }))];
}

/** Sends "change" whenever what `get` gives, or the history, may have changed. */
export class Edits extends EventTarget {
  /** @type {Step[]} */ done = [];
  /** @type {Step[]} */ undone = [];
  /** @type {Change[]} */ #sent = [];
  /** @type {Change[]} */ #queued = [];
  /** @type {Set<Step>} */ #unsaved = new Set();
  /** @type {object} */ #saved = {};
  /** @type {object | undefined} */ #shown = {};
  #owner;

  /** @param {{ saved(state: import("./types.js").State): void, refused(error: unknown): void }} owner */
  constructor(owner) {
    super();
    this.#owner = owner;
  }

  /** Whether a change has yet to reach the file. */
  get saving() {
    return this.#sent.length + this.#queued.length > 0;
  }

  /** Resolves once every change so far has been saved or refused. */
  async settled() {
    while (this.saving) await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
  }

  /**
   * What is at a path, with the changes still on their way. Do not alter it.
   * @param {string[]} path
   * @returns {any}
   */
  get(path) {
    return path.reduce(own, this.#shown);
  }

  /**
   * One step of the history. A change without `from` replaces what `get` gives now. Calls in a row with the same
   * gesture, such as a drag's, are one step.
   * @param {string} label
   * @param {Change[]} changes
   * @param {unknown} [gesture]
   */
  change(label, changes, gesture) {
    changes = changes.map((change) => ({ from: this.get(change.path), ...change }));
    let step = this.done.at(-1);
    if (gesture === undefined || step?.gesture !== gesture) this.done.push((step = { label, gesture, changes: [] }));
    step.changes = joined(step.changes, changes);
    this.undone = [];
    this.#send(step, changes);
  }

  undo() {
    const step = this.done.pop();
    if (!step) return;
    step.gesture = undefined;
    this.undone.push(step);
    this.#send(step, step.changes.map(({ path, from, to }) => ({ path, from: to, to: from })).reverse());
  }

  redo() {
    const step = this.undone.pop();
    if (!step) return;
    this.done.push(step);
    this.#send(step, step.changes);
  }

  /** @param {object} content the file's, as the server last read it */
  adopt(content) {
    this.#saved = content;
    this.#show();
  }

  #show() {
    const pending = [...this.#sent, ...this.#queued];
    this.#shown = pending.reduce((shown, { path, to }) => replaced(shown, path, to), this.#saved);
    this.dispatchEvent(new Event("change"));
  }

  /** @type {(step: Step, changes: Change[]) => void} */
  #send(step, changes) {
    this.#unsaved.add(step);
    this.#queued = joined(this.#queued, changes);
    this.#show();
    this.#flush();
  }

  #flush = latest(async () => {
    if (!this.#queued.length) return;
    [this.#sent, this.#queued] = [this.#queued, []];
    try {
      const state = await call("edit", { changes: this.#sent });
      if (!this.#queued.length) this.#unsaved.clear();
      this.#owner.saved(state);
    } catch (error) {
      // What was queued builds on what was refused.
      this.#queued = [];
      this.done = this.done.filter((step) => !this.#unsaved.has(step));
      this.undone = this.undone.filter((step) => !this.#unsaved.has(step));
      this.#unsaved.clear();
      this.#owner.refused(error);
    }
    this.#sent = [];
    this.#show();
  });
}
