// The list of pieces, with what applies to them all: the review mode, approving and paying.
import { button, h, onDrop, segments } from "../../kit/dom.js";
import { counted } from "../../status.js";
import { wantsCall } from "./decisions.js";
import { sourceOf } from "./media.js";

/** @typedef {import("./types.js").Piece} Piece */

const WORDS = {
  blocked: "waits",
  unpaid: "no take",
  unapproved: "to review",
  replaced: "own file",
  running: "paid for",
};

/** @type {(piece: Piece, paying: boolean) => HTMLElement} */
export function badge({ state }, paying) {
  const word = paying ? "generating" : (WORDS[/** @type {keyof WORDS} */ (state)] ?? state);
  return h("span", { className: `state ${paying ? "paying" : state}` }, word);
}

/** @type {(piece: Piece) => string} */
export const makerOf = ({ provider, model, seconds }) =>
  [provider, model, seconds && `${seconds} s`].filter(Boolean).join(" · ");

/** @type {(id: string) => [group: string, name: string]} */
export const split = (id) => [id.slice(0, Math.max(id.lastIndexOf("/"), 0)), id.slice(id.lastIndexOf("/") + 1)];

export class Pieces {
  list = h("div", { className: "list", role: "listbox", ariaLabel: "Pieces", tabIndex: 0 });
  /** @type {Piece[]} In the order shown. */ shown = [];
  /** @type {Piece[]} Those that want a call, and are not being made. */ unpaid = [];
  /** @type {Map<string, HTMLElement>} */ #rows = new Map();
  /** @type {Piece[]} */ #unapproved = [];
  #budget = h("small");
  #drawn = "";
  #parts;
  #mode;
  #approve;
  #generate;

  /**
   * @param {import("../review.js").Parts} parts
   * @param {(id: string) => void} choose
   * @param {(pieces: Piece[]) => void} generate
   */
  constructor(parts, choose, generate) {
    const { studio, decisions } = (this.#parts = parts);
    this.choose = choose;
    this.#mode = segments("Review mode", (to) =>
      studio.edits.change("the review mode", [{ path: ["review", "mode"], to }]),
    );
    this.#mode.element.title = "In manual mode, nothing is made from a piece until you approve it";
    this.#approve = button("", () => decisions.make("approve", this.#unapproved));
    this.#generate = button("", () => generate(this.unpaid));
    this.#generate.className = "pays";
    this.element = h(
      "div",
      { className: "pieces" },
      h("div", { className: "bar" }, h("span", { className: "facts" }, "Approval"), this.#mode.element),
      this.list,
      h("div", { className: "all" }, this.#approve, this.#generate, this.#budget),
    );
  }

  /** @param {Piece} piece */
  #row(piece) {
    const { media, decisions } = this.#parts;
    const takes = piece.takes.filter(({ file }) => file).length;
    const note = piece.pick ? `frame ${piece.pick.frame}` : takes > 1 ? `${takes} takes` : "";
    const row = h(
      "div",
      { className: piece.content ? "piece" : "piece absent", role: "option", ariaLabel: piece.id, title: piece.id },
      media.thumbnail(sourceOf(piece), piece.pick?.frame),
      h("span", { className: "name" }, split(piece.id)[1], " ", h("small", {}, note)),
      badge(piece, decisions.isPaying(piece)),
    );
    row.onclick = () => this.choose(piece.id);
    onDrop(row, (file) => decisions.replace(piece, file));
    this.#rows.set(piece.id, row);
    return row;
  }

  /** @type {(listing: import("./types.js").Listing, chosen?: string) => void} */
  show({ mode, artefacts }, chosen) {
    const { studio, decisions } = this.#parts;
    const { cap, spent, paying } = studio.state.wallet;
    const drawn = JSON.stringify([artefacts, paying]);
    if (drawn !== this.#drawn) {
      /** @type {Map<string, Piece[]>} */
      const groups = new Map();
      for (const piece of artefacts) groups.set(split(piece.id)[0], [...(groups.get(split(piece.id)[0]) ?? []), piece]);
      [this.#drawn, this.shown] = [drawn, [...groups.values()].flat()];
      this.#rows.clear();
      this.list.replaceChildren(
        ...[...groups].flatMap(([name, pieces]) => [
          h("h2", {}, name || "Single pieces"),
          ...pieces.map((it) => this.#row(it)),
        ]),
      );
    }
    for (const [id, row] of this.#rows) {
      if (id === chosen && row.ariaSelected !== "true") row.scrollIntoView({ block: "nearest" });
      row.ariaSelected = String(id === chosen);
    }
    this.#mode.show(["auto", "manual"], studio.edits.get(["review", "mode"]) ?? mode);
    this.#unapproved = artefacts.filter(({ state }) => state === "unapproved");
    this.unpaid = artefacts.filter((piece) => wantsCall(piece) && !decisions.isPaying(piece));
    Object.assign(this.#approve, {
      hidden: this.#unapproved.length < 2,
      textContent: `Approve all ${this.#unapproved.length}`,
    });
    Object.assign(this.#generate, {
      hidden: !this.unpaid.length,
      disabled: Boolean(decisions.obstacle(this.unpaid)),
      textContent: `Generate all · ${counted(this.unpaid.length, "paid call")}`,
      title: this.unpaid.map(({ id }) => id).join(", "),
    });
    this.#budget.textContent =
      cap === undefined ? "No paid calls without --spend" : `${cap - spent} of ${counted(cap, "paid call")} left`;
  }
}
