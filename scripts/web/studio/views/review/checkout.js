// The one place where the page pays: a dialog that shows what each call would send, and takes an act of its own.
import { button, h } from "../../kit/dom.js";
import { counted } from "../../status.js";
import { sourceOf } from "./media.js";
import { makerOf } from "./pieces.js";

/** @typedef {import("./types.js").Piece} Piece */

/** Pay works only once the pointer has been left unpressed this long, so clicks meant for the page cannot reach it. */
const QUIET_MILLISECONDS = 600;

export class Checkout {
  /** @type {Piece[]} As they were when it opened; these quotes are paid for, or nothing is. */ #order = [];
  #title = h("h1");
  #lines = h("div", { className: "lines" });
  #note = h("p", { role: "status" });
  #cancel = button("Cancel", () => this.element.close(), "Esc");
  #pay = button("", () => this.#agree());
  element = h(
    "dialog",
    { className: "checkout", ariaLabel: "Pay" },
    this.#title,
    this.#lines,
    h("div", { className: "actions" }, this.#note, this.#cancel, this.#pay),
  );
  #timer = 0;
  #parts;

  /** @param {import("../review.js").Parts} parts */
  constructor(parts) {
    this.#parts = parts;
    this.#pay.className = "leads";
    this.element.onpointerdown = () => this.#pay.ariaDisabled === "true" && this.#wait();
    // A key that is still held from before would press whatever has the focus.
    this.element.onkeydown = (event) => {
      if (event.repeat && (event.key === "Enter" || event.key === " ")) event.preventDefault();
    };
  }

  #wait() {
    clearTimeout(this.#timer);
    this.#pay.ariaDisabled = "true";
    this.#timer = setTimeout(() => (this.#pay.ariaDisabled = "false"), QUIET_MILLISECONDS);
  }

  #agree() {
    if (this.#pay.ariaDisabled === "true" || !this.element.open) return;
    this.element.close();
    this.#parts.decisions.pay(this.#order);
  }

  /** @param {Piece} piece */
  #line(piece) {
    const facts = [piece.kind === "video" ? "A clip" : "A picture", makerOf(piece)].join(" · ");
    const sent = [piece.prompt, ...(piece.options ?? [])].join("\n");
    return h(
      "div",
      { className: "line" },
      this.#parts.media.thumbnail(sourceOf(piece, 0)),
      h(
        "div",
        {},
        h("h2", {}, piece.id, " ", h("small", {}, facts)),
        h("p", {}, piece.wording),
        sent !== piece.wording && h("details", {}, h("summary", {}, "All that is sent"), h("p", {}, sent)),
        piece.shutdown && h("p", { className: "error" }, `This model's shutdown date is ${piece.shutdown}.`),
      ),
    );
  }

  /** @param {Piece[]} order pieces that want a call */
  open(order) {
    const calls = counted(order.length, "call");
    this.#order = order;
    [this.#title.textContent, this.#pay.textContent] = [
      `Make ${counted(order.length, "paid call")}?`,
      `Pay for ${calls}`,
    ];
    this.#lines.replaceChildren(...order.map((piece) => this.#line(piece)));
    this.#pay.disabled = false;
    this.#wait();
    this.element.showModal();
    this.#cancel.focus();
    this.check(order);
  }

  /** @param {Piece[]} pieces as they are now; an order that they no longer match stays in view, and cannot be paid */
  check(pieces) {
    if (!this.element.open || this.#pay.disabled) return;
    const { decisions, studio } = this.#parts;
    const { cap = 0, spent } = studio.state.wallet;
    const changed = this.#order.find(
      (piece) => decisions.isPaying(piece) || pieces.find(({ id }) => id === piece.id)?.quote !== piece.quote,
    );
    const obstacle = changed ? `${changed.id} has changed. Cancel, and look again.` : decisions.obstacle(this.#order);
    this.#pay.disabled = Boolean(obstacle);
    this.#note.className = obstacle ? "error" : "";
    this.#note.textContent = obstacle || `This leaves ${cap - spent - this.#order.length} of --spend ${cap}.`;
  }
}
