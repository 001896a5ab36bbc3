// What a person decides about pieces. The server words each decision as `gmm approve` would, and it then goes through
// the page's edits, so it can be undone and never overwrites what the page has not seen.

/** @typedef {import("./types.js").Piece} Piece */

/** @type {(piece: Piece) => boolean} */
export const wantsCall = ({ state }) => state === "unpaid" || state === "stale";

export class Decisions {
  #studio;
  #turn = Promise.resolve();

  /** @param {import("../../types.js").Studio} studio */
  constructor(studio) {
    this.#studio = studio;
  }

  /** @type {(piece: Piece) => Record<string, any>} Its entry in the edits file. */
  entry({ id }) {
    return this.#studio.edits.get(["generated", id]) ?? {};
  }

  /** @type {(piece: Piece) => number | undefined} A pick's frame, with any change that is on its way. */
  frameOf(piece) {
    return piece.pick && (this.entry(piece).picks?.[piece.pick.key] ?? piece.pick.frame);
  }

  /**
   * One step of the history.
   * @param {string} action one of `gmm approve`'s
   * @param {Piece[]} pieces as they were shown
   * @param {unknown} [value]
   * @param {Record<string, unknown>} [seen] fields of the entry as they were when the person began
   */
  make(action, pieces, value, seen = {}) {
    const studio = this.#studio;
    const draft = async (/** @type {Piece} */ artefact) => {
      const before = { ...this.entry(artefact), ...seen };
      const { entry = {} } = await studio.call("draft", { action, artefact, value, entry: before });
      return Object.keys({ ...before, ...entry })
        .filter((field) => JSON.stringify(before[field]) !== JSON.stringify(entry[field]))
        .map((field) => ({ path: ["generated", artefact.id, field], from: before[field], to: entry[field] }));
    };
    this.#turn = this.#turn
      .then(async () => {
        const changes = (await Promise.all(pieces.map(draft))).flat();
        if (changes.length) studio.edits.change(`${action} ${pieces.length > 1 ? "all" : pieces[0].id}`, changes);
      })
      .catch((error) => studio.toast(error.message));
  }

  /** Resolves once every decision so far has been saved or refused. */
  async settled() {
    await this.#turn;
    await this.#studio.edits.settled();
  }

  /** @type {(piece: Piece, file: File) => void} */
  replace(piece, file) {
    const studio = this.#studio;
    const [seen, isClip] = [{ file: this.entry(piece).file }, /\.(mp4|webm|mov|mkv)$/i.test(file.name)];
    if (isClip !== (piece.kind === "video") && !/\.gif$/i.test(file.name))
      return studio.toast(`${piece.id} needs a ${isClip ? "picture" : "clip"}, which ${file.name} is not`);
    studio.upload(file).then(
      (path) => this.make("use", [piece], path, seen),
      (error) => studio.toast(error.message),
    );
  }

  /** @type {(piece: Piece) => boolean} */
  isPaying({ id }) {
    return this.#studio.state.wallet.paying.includes(id);
  }

  /** @type {(pieces: Piece[]) => string} Why they cannot be paid for or collected; "" if they can. */
  obstacle(pieces) {
    const { cap, spent } = this.#studio.state.wallet;
    if (cap === undefined) return "Start the studio with --spend N to generate here.";
    return pieces.filter(wantsCall).length > cap - spent ? `--spend ${cap} leaves ${cap - spent}.` : "";
  }

  /** @param {Piece[]} pieces paid for only while they would send just what was shown */
  pay(pieces) {
    const order = Object.fromEntries(pieces.map((piece) => [piece.id, wantsCall(piece) && piece.quote]));
    this.#studio.call("pay", { pieces: order }).catch((error) => this.#studio.toast(error.message));
  }
}
