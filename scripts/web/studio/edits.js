// The edits file as this page sees it, with undo and redo. Each change says what it replaces, and the server refuses
// it if the file holds something else there, or if it breaks the pipeline.
import { Failure, Unreachable, call, latest, pause } from "./api.js";
import { at, same } from "./kit/data.js";

/** @typedef {import("./types.js").Change} Change */
/** @typedef {{ changes: Change[], label: string, gesture?: unknown, old?: boolean }} Step */
/** @typedef {{ changes: Change[], step: Step, restores: boolean }} Batch What is saved or refused as one. */

const [REFUSED, WITHDRAWN] = [422, 410];
const [PATIENCE_MS, RETRY_MS] = [700, 500];

/** @type {(a: string[], b: string[]) => boolean} Whether one lies within the other. */
const overlap = (a, b) => a.every((key, i) => i >= b.length || key === b[i]);

/** @type {(changes: Change[]) => Change[]} */
const inverse = (changes) => changes.map(({ path, from, to }) => ({ path, from: to, to: from })).reverse();

/** @type {(holder: any, path: string[], value: unknown) => any} */
function replaced(holder, [key, ...rest], value) {
  const inner = rest.length ? replaced(at(holder, [key]), rest, value) : value;
  const twin = { ...holder, [key]: inner };
  if (inner === undefined) delete twin[key];
  return Object.keys(twin).length ? twin : undefined;
}

/** @type {(content: object, changes: Change[]) => object} */
const changed = (content, changes) => changes.reduce((it, { path, to }) => replaced(it, path, to) ?? {}, content);

/**
 * Appends changes to a list. One that continues the last of its path takes its place, unless others lie between.
 * @type {(list: Change[], more: Change[]) => Change[]}
 */
function joined(list, more) {
  const start = list.length - more.length;
  const continues = start >= 0 && more.every((change, i) => same(change.path, list[start + i].path));
  if (!continues) return [...list, ...more];
  return [...list.slice(0, start), ...more.map((change, i) => ({ ...change, from: list[start + i].from }))];
}

/**
 * Where the first change of a path starts from a value that was refused, has it start from what is there instead.
 * @type {(changes: Change[], refused: Change[]) => void}
 */
function rebase(changes, refused) {
  for (const { path, from, to } of refused) {
    const next = changes.find((change) => same(change.path, path));
    if (next && same(next.from, to)) next.from = from;
  }
}

/**
 * Where an Undo would bring back a value that was refused, has it bring back the one before that instead.
 * @type {(undoing: Change[], refused: Change) => void}
 */
function retarget(undoing, { path, from, to }) {
  for (const change of undoing) if (same(change.path, path) && same(change.to, to)) change.to = from;
}

/** @type {(holders: { changes: Change[] }[]) => Change[]} */
const changesOf = (holders) => holders.flatMap(({ changes }) => changes);

/**
 * @typedef {object} Owner
 * @property {() => object | undefined} trial the call that makes what the page shows
 * @property {() => Promise<void>} answered takes up the news that an edit brought, or rejects
 * @property {(message: string) => void} refused
 */

/** Sends "change" whenever what `get` gives, or the history, may have changed. */
export class Edits extends EventTarget {
  /** @type {Step[]} */ done = [];
  /** @type {Step[]} */ undone = [];
  /** @type {Batch[]} Still to be saved. The first may be on its way. */ #queue = [];
  /** @type {Batch | undefined} */ #sent;
  /** @type {Change[]} A drag goes on from a value that was refused, as if it had been saved. */ #refused = [];
  /** @type {object} */ #saved = {};
  /** @type {object} */ #shown = {};
  #owner;

  /** @param {Owner} owner */
  constructor(owner) {
    super();
    this.#owner = owner;
  }

  /** Whether a change has yet to reach the file. */
  get saving() {
    return this.#queue.length > 0;
  }

  /** How many steps have. */
  get unsaved() {
    return new Set(this.#queue.map(({ step }) => step)).size;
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
    return at(this.#shown, path);
  }

  /**
   * One step of the history. A change without `from` replaces what `get` gives now. Calls in a row with the same
   * gesture, such as a drag's, are one step.
   * @param {string} label
   * @param {Change[]} changes
   * @param {unknown} [gesture]
   * @param {boolean} [restores] it only takes away what is known to fail, so it needs no trial
   */
  change(label, changes, gesture, restores = false) {
    changes = changes.map((change) => ({ from: this.get(change.path), ...change }));
    // Someone else may have stored the very value that was refused here.
    const absent = this.#refused.splice(0).filter(({ path, to }) => !same(this.get(path), to));
    rebase(changes, absent);
    // The server lets a change pass if its value is there already. Undo must not then bring back an older one.
    const alone = (/** @type {Change} */ it) => changes.every((other) => other === it || !overlap(other.path, it.path));
    for (const change of changes) if (same(this.get(change.path), change.to) && alone(change)) change.from = change.to;
    let step = this.done.at(-1);
    if (gesture === undefined || step?.gesture !== gesture) this.done.push((step = { label, gesture, changes: [] }));
    Object.assign(step, { changes: joined(step.changes, changes), old: restores });
    this.undone = [];
    this.#send({ step, changes, restores });
  }

  undo() {
    const step = this.done.pop();
    if (!step) return;
    step.gesture = undefined;
    this.undone.push(step);
    this.#send({ step, changes: inverse(step.changes), restores: true });
  }

  redo() {
    const step = this.undone.pop();
    if (!step) return;
    this.done.push(step);
    this.#send({ step, changes: step.changes, restores: false });
  }

  /** Notes that something else has changed the project, so a failure may no longer be the fault of any step so far. */
  age() {
    for (const step of this.done) step.old = true;
  }

  /**
   * Takes back, and forgets, the latest step that touches one of these entries, unless it is old.
   * @param {string[][]} paths
   * @returns {string | undefined} its label
   */
  retract(paths) {
    const touches = (/** @type {Step} */ { changes }) =>
      changes.some((change) => paths.some((path) => overlap(path, change.path)));
    const step = this.done.filter(touches).at(-1);
    if (!step || step.old) return undefined;
    this.done = this.done.filter((other) => other !== step);
    this.#send({ step, changes: inverse(step.changes), restores: true });
    return step.label;
  }

  /** @param {object} content the file's, as the server last read it */
  adopt(content) {
    this.#saved = content;
    this.#show();
  }

  /** The history and all that is unsaved, for `resume` in another page. */
  toJSON() {
    const steps = [...new Set([...this.done, ...this.undone, ...this.#queue.map(({ step }) => step)])];
    return {
      steps: steps.map(({ label, changes, old }) => ({ label, changes, old })),
      done: this.done.length,
      undone: this.undone.length,
      queue: this.#queue.map((batch) => ({ ...batch, step: steps.indexOf(batch.step) })),
    };
  }

  /** @param {ReturnType<Edits["toJSON"]>} kept */
  resume({ steps, done, undone, queue }) {
    [this.done, this.undone] = [steps.slice(0, done), steps.slice(done, done + undone)];
    for (const batch of queue) this.#send({ ...batch, step: steps[batch.step] });
  }

  #show() {
    this.#shown = this.#queue.reduce((shown, { changes }) => changed(shown, changes), this.#saved);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Batch} batch */
  #send(batch) {
    this.#queue.push(batch);
    this.#merge();
    this.#show();
    this.#flush();
  }

  /** Joins the batches of one step that wait side by side. */
  #merge() {
    this.#queue = this.#queue.reduce((/** @type {Batch[]} */ queue, batch) => {
      const last = queue.at(-1);
      if (last === this.#sent || last?.step !== batch.step) return [...queue, batch];
      return [...queue.slice(0, -1), { ...batch, changes: joined(last.changes, batch.changes) }];
    }, []);
  }

  /** The first batch in the queue that changes an entry. @param {string[]} path */
  #nextAt(path) {
    return this.#queue.find(({ changes }) => changes.some((change) => same(change.path, path)));
  }

  /**
   * Someone else has changed the batch's entries. So its whole step goes, and each waiting step that builds on it.
   * @param {Batch} batch
   */
  #abandon({ step, changes }) {
    this.#queue = this.#queue.filter((other) => other.step !== step);
    this.done = this.done.filter((other) => other !== step);
    this.undone = this.undone.filter((other) => other !== step);
    for (const { path, to } of changes) {
      const next = this.#nextAt(path);
      if (next?.changes.some((change) => same(change.path, path) && same(change.from, to))) this.#abandon(next);
    }
  }

  /**
   * The batch failed its trial. It leaves its step, and all that follows it starts from the values before it.
   * @param {Batch} batch
   */
  #skip({ step, changes }) {
    // The next step may have been undone already, and so be in the queue but not in `done`.
    for (const refused of changes) {
      const next = this.#nextAt(refused.path)?.step;
      if (!next || next === step) continue;
      rebase(next.changes, [refused]);
      retarget(changesOf(this.#queue.filter((other) => other.step === next && other.restores)), refused);
    }
    rebase(changesOf(this.#queue), changes);
    if (this.done.includes(step)) rebase(changesOf(this.done.slice(this.done.indexOf(step) + 1)), changes);
    this.#refused = changes;

    // A drag that goes on has already put a later value in its step.
    if (this.#queue.some((other) => other.step === step)) return;
    step.changes = joined(step.changes, inverse(changes).reverse()).filter(({ from, to }) => !same(from, to));
    if (!step.changes.length) this.done = this.done.filter((other) => other !== step);
  }

  /** @param {Batch} batch */
  async #save({ changes, step, restores }) {
    const id = crypto.randomUUID();
    const hurry = () => {
      const withdraw = this.#queue[1]?.step === step;
      call("hurry", { id, withdraw }).catch(() => {});
    };
    const timer = setInterval(hurry, PATIENCE_MS);
    const trial = { ...this.#owner.trial(), quick: step.gesture !== undefined };
    await call("edit", { id, changes, trial, untried: restores }).finally(() => clearInterval(timer));
  }

  #flush = latest(async () => {
    while (this.saving) {
      const batch = (this.#sent = this.#queue[0]);
      const error = await this.#save(batch).catch((problem) => problem);
      const status = error instanceof Failure ? error.status : undefined;
      if (error instanceof Unreachable) await pause(RETRY_MS);
      else await this.#owner.answered().catch(() => error || (this.#saved = changed(this.#saved, batch.changes)));
      this.#sent = undefined;
      if (error instanceof Unreachable || status === WITHDRAWN) {
        this.#merge();
        continue;
      }
      this.#queue.shift();
      if (status === REFUSED) this.#skip(batch);
      else if (error) this.#abandon(batch);
      if (error) this.#owner.refused(status === REFUSED ? `Not saved: ${error.message}` : error.message);
      this.#show();
    }
  });
}
