// The inspector in Layout: a part's place, and the solver.
import { section } from "../../../kit/dom.js";
import { actions, numbers, text, toggle } from "../form.js";
import * as layout from "../layout.js";
import { percent } from "../outline.js";

/** @typedef {import("../types.js").Part} Part */

/** @type {(bench: import("../bench.js").Bench, part: Part) => string} */
function verdict(bench, part) {
  const { confidence, visible } = part.placement ?? {};
  const found = `${percent(confidence)} sure${visible === undefined ? "" : `, and ${percent(visible)} of it shows`}`;
  if (bench.hinting) return "Drag a box round where the part lies in the reference.";
  if (bench.solving.has(part.name)) return "Solving…";
  return {
    unplaced: `Unplaced: ${part.unplaced ?? "it was taken out by hand"}.`,
    "by hand": "Placed by hand.",
    given: "Placed by the script.",
    solved: `Solved: ${found}.`,
    doubtful: `In doubt: ${found}. Accept it, move it, or draw a hint.`,
    guessed: "A guess: the reference hides it. Play the animations to check it, then accept it or move it.",
  }[layout.standingOf(bench, part)];
}

/** @type {(form: import("../form.js").Form, look: import("../types.js").Look) => (HTMLElement | undefined)[]} */
export function layoutPanel(form, { state, origin, reference }) {
  const { bench } = form;
  const first = bench.part;
  if (!first) {
    const help = "Choose a part on the stage or in the list. Drag it, its corners or its stalk; the arrows nudge it.";
    const note = form.note(() => help);
    const kept = () => layout.keptOf(bench);
    const afresh = form.button("Solve afresh", "Those placed by hand stay", () =>
      layout.solve(bench, [...kept(), ...layout.openOf(bench)]),
    );
    const solver = section(
      "Solver",
      undefined,
      form.note(() => `Solved parts that are held in place: ${kept().length}.`),
      actions(afresh),
    );
    const order = form.live(
      form.button("Reset the layers", "Back to the order of the script or the solver", () =>
        bench.write("resetting the layers", [[["order"], undefined]]),
      ),
      (it) => (it.hidden = !bench.edit("order")),
    );
    return [
      section(state.name, origin, note, actions(order)),
      form.live(solver, () => (solver.hidden = !kept().length)),
    ];
  }
  const part = () => bench.part ?? first;
  const placement = () => layout.placementOf(bench, part()) ?? layout.startOf(bench, part());
  /** @type {(label: string, change: (value: any) => object) => import("../../../kit/fields.js").OnChange} */
  const placing = (label, change) => (value, gesture) => layout.place(bench, part(), change(value), label, gesture);
  const placed = layout.placementOf(bench, first);
  const rows = !placed
    ? []
    : [
        form.row(
          numbers("Position", ["x", "y"]),
          () => [placement().cx, placement().cy],
          placing("moving", ([cx, cy]) => ({ cx, cy })),
        ),
        form.row(
          numbers("Scale", ["×"], { step: 0.01, min: 0.01, max: 100 }),
          () => [placement().scale],
          placing("scaling", ([scale]) => ({ scale })),
        ),
        form.row(
          numbers("Rotation", ["°"]),
          () => [placement().rotation],
          placing("turning", ([rotation]) => ({ rotation })),
        ),
        form.row(
          numbers("Layer", ["#"]),
          () => [layout.stackOf(bench).indexOf(part())],
          ([depth]) => layout.restack(bench, part(), depth),
        ),
        form.row(
          toggle("Mirrored"),
          () => placement().mirrored,
          placing("mirroring", (mirrored) => ({ mirrored })),
        ),
        form.row(
          toggle("Hidden"),
          () => layout.isHidden(bench, part()),
          (hidden) => layout.hide(bench, part(), hidden),
        ),
      ];
  const hint = form.button("Draw a hint", "Box it in, and solve (N)", () => bench.set({ hinting: !bench.hinting }));
  const box = () => layout.hintOf(bench, part());
  const hintRows = [
    ["Hint at", "x", "y"],
    ["Hint size", "w", "h"],
  ].map(([label, ...names], i) => {
    const whole = () => box() ?? [0, 0, state.width, state.height];
    const row = form.row(
      numbers(label, names, i ? { min: 1 } : {}),
      () => whole().slice(2 * i, 2 * i + 2),
      (pair) => layout.solve(bench, [part()], i ? [...whole().slice(0, 2), ...pair] : [...pair, ...whole().slice(2)]),
    );
    return form.live(row, () => (row.hidden = !box() && !bench.hinting));
  });
  return [
    section(
      first.label,
      `${first.width} × ${first.height}${first.label === first.name ? "" : `, from ${first.name}`}`,
      form.row(
        text("Name"),
        () => bench.edit("names", first.name) ?? part().label,
        (name) => layout.rename(bench, part(), name),
        ["names", first.name],
      ),
      ...rows,
    ),
    section(
      "Solver",
      undefined,
      form.note(() => verdict(bench, part())),
      ...(reference
        ? [
            actions(
              form.button("Solve again", "The other parts stay (A)", () => layout.solve(bench, [part()])),
              form.live(hint, () => (hint.ariaPressed = String(bench.hinting))),
            ),
            ...hintRows,
          ]
        : []),
      actions(
        placed
          ? form.button("Unplace", "Take it off the stage (Delete)", () => layout.unplace(bench, part()))
          : form.button("Place by hand", "Or drag its row to the stage (P)", () =>
              layout.place(bench, part(), {}, "placing"),
            ),
        form.live(
          form.button("Reset", "Back to where the script or the solver put it", () => layout.reset(bench, part())),
          (it) => (it.hidden = !layout.isMoved(bench, part())),
        ),
        form.live(
          form.button("Accept", "It is right where it is (P)", () => layout.place(bench, part(), {}, "accepting")),
          (it) => (it.hidden = !layout.isUnsure(bench, part())),
        ),
        form.live(
          form.button("Drop the hint", "", () => layout.dropHint(bench, part())),
          (it) => (it.hidden = !box()),
        ),
      ),
    ),
  ];
}
