// What the bench shows, and its line to gmm. Sends "change" when anything but the frame or a drag has changed, and
// "move" when only those have.
import { latest } from "../../api.js";
import { at, same } from "../../kit/data.js";

/** @typedef {import("./types.js").Look} Look */
/** @typedef {import("../../types.js").Picture} Picture */

/** @type {(value: number, steps?: number) => number} */
export const round = (value, steps = 100) => Math.round(value * steps) / steps + 0;

export class Bench extends EventTarget {
  /** @type {string[] | undefined} */ rigs;
  /** @type {Look | undefined} */ look;
  /** @type {import("./types.js").Mode} */ mode = "Layout";
  /** @type {import("./types.js").Kind} The track that keys go to. */ kind = "rotate";
  /** @type {import("./types.js").Draft} */ draft = {};
  /** @type {import("./types.js").Frame | undefined} gmm's pose for a drag, until the edit's own arrives. */ trial;
  rig = "";
  /** The name of a part or a bone. */
  chosen = "";
  animation = "idle";
  frame = 0;
  skin = "default";
  underlay = "under";
  snap = true;
  bones = true;
  playing = false;
  hinting = false;
  /** Whether a change to a value goes to every key of its track. */
  allKeys = false;
  shown = false;
  /** @type {Set<string>} Parts that the solver has been asked about. */ solving = new Set();
  /** @type {{ picture: Picture, of: string } | undefined} */ #still;
  /** @type {Map<string, Picture>} */ #pictures = new Map();
  /** @type {{ edits: unknown } | undefined} */ #basis;
  /** Counts the changes to this rig's edits and the pipeline's runs; `#seen` is the one that `look` shows. */
  #version = 0;
  #seen = -1;
  #written = "";

  /** @param {import("../../types.js").Studio} studio */
  constructor(studio) {
    super();
    this.studio = studio;
    studio.edits.addEventListener("change", () => {
      const written = JSON.stringify(this.edit()) ?? "";
      if (written !== this.#written) this.#version++;
      this.#written = written;
      this.set({});
      // A refused edit brings no new run.
      if (!studio.edits.saving && !this.current && this.shown) this.#fetch();
    });
  }

  /** Whether `look` has every edit in it. */
  get current() {
    return this.#seen === this.#version;
  }

  get part() {
    return this.look?.state.parts.find(({ name }) => name === this.chosen);
  }

  get bone() {
    return this.look?.state.bones.find(({ name }) => name === this.chosen);
  }

  /** The animation on the stage. */
  get clip() {
    const shown = this.mode === "Animate" ? this.look?.clip?.name : undefined;
    return this.look?.state.animations.find(({ name }) => name === shown);
  }

  /** The number of that animation's last frame. */
  get last() {
    return (this.look?.clip?.frames.length ?? 1) - 1;
  }

  /** The pose on the stage. */
  get pose() {
    return this.trial ?? (this.clip ? this.look?.clip?.frames[this.frame] : this.look?.setup?.frames[0]);
  }

  get #stillWanted() {
    const time = this.clip && this.frame / (this.look?.state.fps ?? 1);
    const layout = this.mode === "Layout";
    return { rig: this.rig, ...(layout ? { layout } : { animation: this.clip?.name, time, skin: this.skin }) };
  }

  /** gmm's own picture of what is on the stage, unless that is moving or the picture has yet to come. */
  get still() {
    const resting = !this.draft.placement && !this.trial && this.current;
    return resting && this.#still?.of === JSON.stringify([this.#seen, this.#stillWanted])
      ? this.#still.picture
      : undefined;
  }

  /** @param {Partial<Bench>} fields */
  set(fields) {
    const before = [this.rig, this.mode === "Animate" && this.animation].join();
    Object.assign(this, fields);
    if (this.mode !== "Animate") this.playing = false;
    if (this.mode !== "Layout") this.hinting = false;
    if (before !== [this.rig, this.mode === "Animate" && this.animation].join()) this.#fetch();
    this.dispatchEvent(new Event("change"));
    this.#fetchStill();
  }

  /** @param {number} frame */
  seek(frame) {
    this.frame = Math.min(Math.max(frame, 0), this.last);
    this.dispatchEvent(new Event("move"));
    this.#fetchStill();
  }

  /** @param {import("./types.js").Draft} draft */
  drag(draft) {
    this.draft = draft;
    if (draft.held) this.#fetchTrial();
    else if (this.current) this.trial = undefined;
    this.dispatchEvent(new Event("move"));
  }

  /** @type {(...path: string[]) => any} This rig's entry in the edits file. */
  edit(...path) {
    return this.studio.edits.get(["rigs", this.rig, ...path]);
  }

  /** @type {(label: string, writes: import("./types.js").Write[], gesture?: unknown) => void} One step of the history. */
  write(label, writes, gesture) {
    const basis = this.#basis ? this.#basis.edits : this.edit();
    const changes = writes
      .filter(([path, to]) => !same(to, this.edit(...path)))
      .map(([path, to]) => ({ path: ["rigs", this.rig, ...path], from: at(basis, path), to }));
    if (changes.length) this.studio.edits.change(label, changes, gesture);
  }

  /**
   * Has what `act` writes replace the edits as they were when a drag or typing began. So it is refused if someone
   * else has changed the same entry meanwhile.
   * @type {(edits: unknown, act: () => void) => void}
   */
  basedOn(edits, act) {
    this.#basis = { edits };
    try {
      act();
    } finally {
      this.#basis = undefined;
    }
  }

  /** @type {(field: string, name: string, off?: unknown) => import("./types.js").Write} Takes an entry away. */
  removal(field, name, off = false) {
    return [[field, name], at(this.look?.scripted, [field, name]) ? off : undefined];
  }

  /** The pipeline has been run again. */
  refresh() {
    this.#version++;
    return this.#fetch();
  }

  /** Looks for rigs in the work that the pipeline puts off. */
  async search() {
    const reply = await this.studio.call("look", this.question({ thorough: true })).catch(() => null);
    if (reply) this.set({ rigs: reply.rigs.sort() });
  }

  /** @param {object} [more] */
  question(more) {
    const animation = this.mode === "Animate" ? this.animation : undefined;
    return { rig: this.rig || undefined, animation, known: [...this.#pictures.keys()], ...more };
  }

  #fetch = latest(async () => {
    const { studio } = this;
    // The reply to an edit announces the run before the edit stops counting as unsaved.
    await null;
    if (studio.state.failure) return this.#fail();
    // The page shows a layout's edits by itself. Other modes follow a slider with looks that may be behind.
    if (studio.edits.saving && this.mode === "Layout") return;
    const [version, question] = [studio.edits.saving ? -1 : this.#version, this.question()];
    let reply;
    try {
      reply = await studio.busy(this.solving.size || !this.look ? "Solving" : "Rigging", studio.call("look", question));
    } catch (error) {
      return this.#fail(error);
    }
    studio.report();
    if (question.rig === (this.rig || undefined)) this.#adopt(reply, version, question.animation);
  });

  /** @param {unknown} [error] */
  #fail(error) {
    this.studio.report(error);
    this.solving.clear();
    this.trial = undefined;
    this.dispatchEvent(new Event("change"));
  }

  /** @type {(reply: { rigs: string[], look?: Look }, version: number, animation?: string) => void} */
  #adopt({ rigs, look }, version, animation) {
    const pictures = new Map();
    /** @param {Picture} picture */
    const whole = (picture) =>
      pictures.set(picture.hash, this.#pictures.get(picture.hash) ?? picture).get(picture.hash);
    for (const group of look ? [look.parts, look.textures] : [])
      for (const name of Object.keys(group)) group[name] = whole(group[name]);
    if (look?.reference) look.reference = whole(look.reference);
    [this.#pictures, this.look, this.#seen] = [pictures, look, version];
    // gmm stops looking for rigs once it has the one that was asked for.
    const partial = look?.state.name === this.rig;
    this.rigs = [...new Set([...((partial && this.rigs) || []), ...rigs])].sort();
    this.rig = look?.state.name ?? this.rig;
    this.#written = JSON.stringify(this.edit()) ?? "";
    if (!look || !this.current) return this.set({});
    this.solving.clear();
    if (!this.draft.held) this.trial = undefined;
    if (!look.state.skins.includes(this.skin)) this.skin = "default";
    if (look.clip) this.frame = Math.min(this.frame, this.last);
    const gone = animation === this.animation && !look.clip && look.state.animations[0];
    this.set(gone ? { animation: gone.name } : {});
  }

  #fetchStill = latest(async () => {
    const { look, studio } = this;
    const [wanted, drawable] = [this.#stillWanted, this.mode === "Layout" ? look : look?.setup];
    const of = JSON.stringify([this.#seen, wanted]);
    if (!drawable || !this.current || this.playing || this.#still?.of === of || look?.state.name !== this.rig) return;
    if (!look.state.skins.includes(this.skin)) return;
    // If it fails, so does the next look, which says why.
    const reply = await studio.call("still", wanted).catch(() => undefined);
    if (!reply?.picture.rgba) return;
    this.#still = { picture: reply.picture, of };
    this.dispatchEvent(new Event("move"));
  });

  #fetchTrial = latest(async () => {
    const { held } = this.draft;
    if (!held) return;
    const pose = await this.studio.call("pose", { ...this.#stillWanted, held }).catch(() => undefined);
    const bones = this.look?.state.bones.map(({ name }) => pose?.bones[name]);
    if (!bones?.every(Boolean) || (!this.draft.held && this.current)) return;
    this.trial = { bones, meshes: pose.meshes };
    this.dispatchEvent(new Event("move"));
  });
}
