// The review of generated art: the pieces on the left, the chosen one in the middle, and its decisions on the right.
import { latest } from "../api.js";
import { button, h, onDrop } from "../kit/dom.js";
import { Checkout } from "./review/checkout.js";
import { Decisions, wantsCall } from "./review/decisions.js";
import { Media } from "./review/media.js";
import { Panel, explain } from "./review/panel.js";
import { Pieces } from "./review/pieces.js";
import { Player } from "./review/player.js";
import { Walk } from "./review/walk.js";

/** @typedef {import("./review/types.js").Piece} Piece */
/** @typedef {{ studio: import("../types.js").Studio, media: Media, decisions: Decisions }} Parts */

/** @type {(act: () => unknown) => (event: KeyboardEvent) => unknown} For a key that acts once, however long it is held. */
const once = (act) => (event) => event.repeat || act();

/**
 * @param {HTMLElement} root
 * @param {import("../types.js").Studio} studio
 * @returns {import("../types.js").View}
 */
export function mount(root, studio) {
  /** @type {import("./review/types.js").Listing | undefined} */ let listing;
  /** @type {{ id?: string, rival?: number, walking?: boolean }} */ let place = {};
  let [wallet, preparing] = ["", false];
  const decisions = new Decisions(studio);
  const parts = { studio, decisions, media: new Media(studio) };
  const choose = (/** @type {string | undefined} */ id) => go({ id, walking: place.walking });
  const compare = (/** @type {number | undefined} */ rival) => go({ id: place.id, rival });
  const [pieces, player, panel, walk, checkout] = [
    new Pieces(parts, choose, generate),
    new Player(parts, choose),
    new Panel(parts, compare, generate),
    new Walk(studio),
    new Checkout(parts),
  ];
  const { stage } = player;
  const [title, facts] = [h("h1"), h("span", { className: "facts" })];
  const walking = button("Walk preview", toggleWalk, "The keyed, looped sheet, even before approval (V)");
  const keyed = button("Keyed", toggleKeyed, "Without the screen, by the keyer's defaults (K)");
  const bar = h("div", { className: "bar" }, title, facts, walking, keyed, stage.zoomButton);
  const middle = h("div", { className: "middle" }, bar, player.element, walk.element);
  root.append(pieces.element, middle, panel.element, checkout.element);
  // A decision changes the buttons, so the rest of a double click would land on another.
  for (const side of /** @type {HTMLElement[]} */ ([pieces.element, panel.element, checkout.element]))
    side.addEventListener(
      "click",
      (event) => event.detail > 1 && event.target instanceof HTMLButtonElement && event.stopPropagation(),
      { capture: true },
    );
  addEventListener("beforeunload", (event) => {
    if (listing?.artefacts.some((piece) => panel.hasDraft(piece))) event.preventDefault();
  });

  const chosen = () => listing?.artefacts.find(({ id }) => id === place.id);
  for (const target of [middle, panel.element])
    onDrop(target, (file) => {
      const piece = chosen();
      if (piece) decisions.replace(piece, file);
    });

  function draw() {
    if (!listing) return;
    const { artefacts, sheets } = listing;
    // With no choice yet, the first that needs a person.
    if (!chosen())
      place = {
        id: (artefacts.find(({ state }) => !/^(approved|ready|replaced|blocked)/.test(state)) ?? artefacts[0])?.id,
      };
    const piece = chosen();
    const sheet = piece?.content ? sheets.find(({ rows }) => Object.values(rows).includes(piece.id)) : undefined;
    if (!sheet) place.walking = false;
    if (piece?.take === place.rival) place.rival = undefined;
    const picks = artefacts.filter(({ pick }) => pick && pick.key === piece?.content);
    const empty = studio.state.failure ? "" : "This pipeline generates nothing. What gmm.gen makes is reviewed here.";
    const note = piece ? explain(piece) : empty;
    title.textContent = piece?.id ?? "";
    facts.textContent = piece?.pick?.clip ?? piece?.file ?? "";
    Object.assign(walking, { hidden: !sheet, ariaPressed: String(place.walking) });
    [player.element.hidden, stage.zoomButton.hidden] = [Boolean(place.walking), Boolean(place.walking) || !piece];
    Object.assign(keyed, { hidden: stage.zoomButton.hidden || !piece?.on_screen, ariaPressed: String(player.keyed) });
    pieces.show(listing, place.id);
    player.show(piece, { rival: place.rival, picks, note });
    panel.show(piece, place.rival);
    checkout.check(artefacts);
    walk.show(place.walking ? sheet?.name : undefined, place.id?.split("/").at(-1));
    const { id, rival } = place;
    studio.setPlace({
      ...(id && { id }),
      ...(rival !== undefined && { compare: String(rival) }),
      ...(place.walking && { walk: "1" }),
    });
  }

  /** @param {typeof place} next */
  function go(next) {
    place = next;
    draw();
    if (place.walking) walk.canvas.focus();
  }

  function toggleKeyed() {
    player.keyed = !player.keyed;
    draw();
  }

  function toggleWalk() {
    go({ id: place.id, walking: !place.walking });
    if (!place.walking) pieces.list.focus();
  }

  const list = latest(async () => {
    const asking = studio.busy("Listing", studio.call("list", { unfinished: true }));
    listing = (await asking.catch((error) => studio.report(error))) ?? listing;
    if (!root.hidden) draw();
  });
  studio.edits.addEventListener("change", () => root.hidden || draw());

  /**
   * Saves what was typed for the pieces, and then asks whether to pay for what they would send now.
   * @param {Piece[]} shown
   */
  async function generate(shown) {
    if (preparing || !shown.length) return;
    preparing = true;
    try {
      for (const piece of shown) panel.savePrompt(piece);
      await decisions.settled();
      /** @type {import("./review/types.js").Listing} */
      const { artefacts } = await studio.busy("Listing", studio.call("list"));
      const now = artefacts.filter(({ id }) => shown.some((piece) => piece.id === id));
      const order = now.filter((piece) => wantsCall(piece) && !decisions.isPaying(piece));
      // A save that was refused has said why.
      if (root.hidden || now.some((piece) => panel.hasDraft(piece))) return;
      if (order.length) checkout.open(order);
      else studio.toast("That needs no paid call now.");
    } catch (error) {
      studio.toast(/** @type {Error} */ (error).message);
    } finally {
      preparing = false;
    }
  }

  function generateChosen() {
    /** @type {HTMLElement | null} */ (panel.element.querySelector(".pays"))?.click();
  }

  /** @param {number} by */
  function move(by) {
    const at = pieces.shown.findIndex(({ id }) => id === place.id);
    choose((pieces.shown[at + by] ?? pieces.shown[at])?.id);
  }

  function nextToReview() {
    const at = pieces.shown.findIndex(({ id }) => id === place.id);
    const others = [...pieces.shown.slice(at + 1), ...pieces.shown.slice(0, at)];
    choose(others.find(({ state }) => state === "unapproved" || state === "failed")?.id ?? place.id);
  }

  function approve() {
    const piece = chosen();
    if (!piece?.approval || !player.loaded) return;
    decisions.make(piece.state === "approved" ? "withdraw" : "approve", [piece]);
    if (piece.state === "unapproved") nextToReview();
  }

  /** @type {(action: string, value?: number) => void} */
  function decide(action, value) {
    const piece = chosen();
    if (piece) decisions.make(action, [piece], value);
  }

  function nextRival() {
    const piece = chosen();
    const takes = piece?.takes.filter(({ file, number }) => file && number !== piece.take) ?? [];
    const others = [...takes.map(({ number }) => number).reverse(), ...(piece?.has_source ? [0] : [])];
    compare(others[others.indexOf(place.rival ?? -1) + 1]);
  }

  /** @type {import("../types.js").Keys} */
  const keys = {
    "ArrowUp ArrowDown": ["Choose a piece", ({ key }) => move(key === "ArrowUp" ? -1 : 1)],
    n: ["The next that needs you", nextToReview],
    a: ["Approve and go on, or withdraw", once(approve)],
    r: ["Ask for a new take", once(() => chosen()?.take && decide("redo"))],
    g: ["Generate; it asks before it pays", once(generateChosen)],
    G: ["Generate all", once(() => generate(pieces.unpaid))],
    c: ["Compare with each other take, and the source", nextRival],
    u: ["Use the compared take", () => place.rival && decide("take", place.rival)],
    e: ["Edit the prompt; Ctrl+Enter saves", () => panel.prompt.focus()],
    o: ["Use your own file", () => panel.chooseFile()],
    Space: ["Play or pause", () => player.play()],
    "ArrowLeft ArrowRight , .": [
      "Step a frame",
      ({ key }) => player.scrub(player.frame + (/Left|,/.test(key) ? -1 : 1)),
    ],
    p: ["Pick this frame for the direction", () => player.pickFrame()],
    k: ["With or without the screen", toggleKeyed],
    v: ["Walk preview", once(toggleWalk)],
    Escape: ["Back to the list", () => pieces.list.focus()],
    ...stage.keys,
  };

  /** @type {import("../types.js").Keys} No key near these decides anything, whatever has the focus. */
  const walkingKeys = {
    "w a s d ArrowUp ArrowLeft ArrowDown ArrowRight": ["Walk", (event) => walk.steer(event)],
    n: keys.n,
    "v Escape": ["Leave the walk preview", once(toggleWalk)],
  };

  return {
    open: ({ id, compare, walk }) =>
      go({ id, rival: /^\d+$/.test(compare) ? Number(compare) : undefined, walking: Boolean(walk) }),
    update: list,
    trial: () => ({ name: "try", args: {} }),
    news() {
      const now = JSON.stringify(studio.state.wallet);
      if (now !== wallet) draw();
      wallet = now;
    },
    close: () => checkout.element.close(),
    get keys() {
      return place.walking ? walkingKeys : keys;
    },
  };
}
