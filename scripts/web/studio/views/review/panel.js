// The chosen piece: where it stands, its prompt, its takes and any file in its place.
import { button, chooseFile, h, section } from "../../kit/dom.js";
import { wantsCall } from "./decisions.js";
import { sourceOf } from "./media.js";
import { badge, makerOf } from "./pieces.js";

/** @typedef {import("./types.js").Piece} Piece */

/** @type {(piece: Piece) => string} */
export function explain({ state, waits_for, takes, take, pick }) {
  if (state === "failed" && !take) return pick ? "Pick another frame." : "The file in its place cannot be used.";
  return {
    blocked: `It waits for ${waits_for?.join(", ") || "an earlier stage"}.`,
    unpaid: "It has no take yet.",
    stale: takes.some(({ fresh }) => fresh) ? "You asked for a new take." : "Its prompt or an input has changed.",
    running: "It is paid for, and not here yet.",
    failed: "It is not tried again until you change it, or ask for a new take.",
    unapproved: "Nothing is made from it until you approve it.",
    ready: "It is in use.",
    approved: "It is in use. A change to it takes the approval back.",
    replaced: "Your file is in use, which needs no approval.",
  }[state];
}

/** @type {(...children: (Node | false | undefined)[]) => HTMLElement} */
const row = (...children) => h("div", { className: "actions" }, ...children);

export class Panel {
  prompt = h("textarea", { ariaLabel: "Prompt", rows: 5 });
  /** @type {Piece | undefined} */ #piece;
  /** @type {Map<string, { text: string, from?: string }>} Unsaved wording, and what it began from. */
  #drafts = new Map();
  #standing = h("div");
  #takes = h("div");
  #sent = h("p");
  #drawn = "";
  #save = button("Save", () => this.#piece && this.savePrompt(this.#piece), "Ctrl+Enter");
  #restore = button("Use the script's", () => this.#forget("prompt"));
  #wording = section(
    "Prompt",
    undefined,
    this.prompt,
    row(this.#save, this.#restore),
    h("details", {}, h("summary", {}, "All that is sent"), this.#sent),
  );
  element = h("div", { className: "panel" }, this.#standing, this.#wording, this.#takes);
  #parts;
  #compare;
  #generate;

  /**
   * @param {import("../review.js").Parts} parts
   * @param {(take?: number) => void} compare
   * @param {(pieces: Piece[]) => void} generate
   */
  constructor(parts, compare, generate) {
    this.#parts = parts;
    this.#compare = compare;
    this.#generate = generate;
    this.prompt.oninput = () => {
      const piece = /** @type {Piece} */ (this.#piece);
      const { from } = this.#drafts.get(piece.id) ?? { from: parts.decisions.entry(piece).prompt };
      this.#drafts.set(piece.id, { text: this.prompt.value, from });
      this.#showPrompt(piece);
    };
    this.prompt.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey) && this.#piece) this.savePrompt(this.#piece);
      else if (key === "Escape" && this.#piece) this.#drafts.delete(this.#piece.id) && this.#showPrompt(this.#piece);
      else return;
      this.prompt.blur();
    };
  }

  /** @type {(field: "prompt" | "file", piece?: Piece) => void} */
  #forget(field, piece = this.#piece) {
    const { id } = /** @type {Piece} */ (piece);
    if (field === "prompt") this.#drafts.delete(id);
    this.#parts.studio.edits.change(`the ${field} of ${id}`, [{ path: ["generated", id, field] }]);
  }

  /** @type {(piece: Piece) => string} */
  #saved(piece) {
    return this.#parts.decisions.entry(piece).prompt ?? piece.wording ?? "";
  }

  /** @type {(piece: Piece) => boolean} Whether it has wording that is not saved. */
  hasDraft(piece) {
    if (this.#drafts.get(piece.id)?.text === this.#saved(piece)) this.#drafts.delete(piece.id);
    return this.#drafts.has(piece.id);
  }

  /**
   * If the prompt was changed elsewhere during the typing, the draft stays, and a second save replaces that change.
   * Wording that the studio refuses stays too.
   * @param {Piece} piece
   */
  savePrompt(piece) {
    const { studio, decisions } = this.#parts;
    const draft = this.hasDraft(piece) && this.#drafts.get(piece.id);
    if (!draft) return;
    const now = decisions.entry(piece).prompt;
    if (now !== draft.from) {
      draft.from = now;
      return studio.toast(
        `The prompt of ${piece.id} was changed elsewhere, to "${now ?? ""}". Save again to replace that.`,
      );
    }
    if (!draft.text.trim()) return this.#forget("prompt", piece);
    decisions.make("prompt", [piece], draft.text, { prompt: draft.from });
    decisions.settled().then(() => {
      if (decisions.entry(piece).prompt !== draft.from || this.#drafts.has(piece.id)) return;
      this.#drafts.set(piece.id, draft);
      if (this.#piece) this.#showPrompt(this.#piece);
    });
  }

  /** @param {Piece} piece */
  #showPrompt(piece) {
    this.#save.disabled = !this.hasDraft(piece);
    this.#restore.hidden = this.#parts.decisions.entry(piece).prompt === undefined;
    const text = this.#drafts.get(piece.id)?.text ?? this.#saved(piece);
    if (this.prompt.value !== text) this.prompt.value = text;
    this.#sent.textContent = piece.prompt ?? "";
  }

  /** @param {Piece} piece */
  #stand(piece) {
    const { decisions, studio } = this.#parts;
    const { state, pick } = piece;
    const paying = decisions.isPaying(piece);
    const decide = (/** @type {string} */ action) => () => decisions.make(action, [piece]);
    const payable = !paying && (wantsCall(piece) || state === "running");
    const obstacle = payable ? decisions.obstacle([piece]) : "";
    const pay =
      state === "running"
        ? button("Collect · free", () => decisions.pay([piece]), "G")
        : button("Generate · 1 paid call", () => this.#generate([piece]), "G");
    const approve = button("Approve", decide("approve"), "A");
    const error = paying ? undefined : ((payable ? studio.state.wallet.problems[piece.id] : undefined) ?? piece.error);
    Object.assign(pay, { className: "pays", disabled: Boolean(obstacle) });
    approve.className = state === "unapproved" ? "leads" : "";
    return h(
      "section",
      { className: "section" },
      h(
        "h2",
        {},
        badge(piece, paying),
        h("small", { title: piece.origin }, pick ? "A frame of the turn" : makerOf(piece)),
      ),
      h(
        "p",
        {},
        paying ? "The provider is at work. Closing the studio loses nothing." : `${explain(piece)} ${obstacle}`,
      ),
      error && h("p", { className: "error" }, error),
      row(
        payable && pay,
        state === "approved" ? button("Withdraw", decide("withdraw"), "A") : Boolean(piece.approval) && approve,
        !paying &&
          Boolean(piece.take && (state !== "running" || piece.error)) &&
          button("New take", decide("redo"), "Ask for a new take; the old ones stay (R)"),
        pick && !pick.automatic && button("Pick automatically", () => decisions.make("reset", [piece])),
      ),
    );
  }

  /** @type {(piece: Piece, take: import("./types.js").Take, rival?: number) => HTMLElement} */
  #take(piece, { number, file, fresh, prompt, model, error, state }, rival) {
    const { media, decisions } = this.#parts;
    const used = number === piece.take && Boolean(file);
    const look = button("", () => this.#compare(used || number === rival ? undefined : number), error ?? prompt);
    const note = !file ? state : used ? "in use" : fresh ? model : "another request";
    Object.assign(look, {
      disabled: !file,
      ariaLabel: `Compare take ${number}`,
      ariaPressed: String(number === rival),
    });
    look.append(media.thumbnail(sourceOf(piece, number)), h("span", {}, `Take ${number}`, h("small", {}, note)));
    const use = Object.assign(
      button("Use", () => decisions.make("take", [piece], number)),
      { ariaLabel: `Use take ${number}` },
    );
    return h("div", { className: used ? "take used" : "take" }, look, Boolean(file && !used && piece.asked) && use);
  }

  /** @type {(piece: Piece | undefined, rival?: number) => void} */
  show(piece, rival) {
    const { decisions, studio } = this.#parts;
    this.#piece = piece;
    this.element.style.visibility = piece ? "" : "hidden";
    if (!piece) return;
    this.#wording.hidden = !piece.prompt;
    this.#showPrompt(piece);
    const { file } = decisions.entry(piece);
    const drawn = JSON.stringify([piece, rival, file, studio.state.wallet]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const takes = piece.takes.filter(({ state }) => state !== "refused").map((take) => this.#take(piece, take, rival));
    const source = button("", () => this.#compare(rival === 0 ? undefined : 0));
    source.ariaPressed = String(rival === 0);
    source.append(this.#parts.media.thumbnail(sourceOf(piece, 0)), "What it is made from");
    if (takes.length && piece.has_source) takes.unshift(h("div", { className: "take" }, source));
    const own = file ?? (piece.state === "replaced" ? piece.file : undefined);
    const drop = button(
      own ?? `Drop a ${piece.kind === "video" ? "clip" : "picture"}, or choose one`,
      () => this.chooseFile(),
      "O",
    );
    drop.className = "drop";
    this.#standing.replaceChildren(this.#stand(piece));
    this.#takes.replaceChildren(
      ...(takes.length
        ? [section("Takes", takes.length > 1 ? "Click one to compare" : undefined, ...takes.reverse())]
        : []),
      section("Your own file", undefined, row(drop, file && button("Remove", () => this.#forget("file")))),
    );
  }

  chooseFile() {
    const piece = this.#piece;
    if (piece) chooseFile((file) => this.#parts.decisions.replace(piece, file));
  }
}
