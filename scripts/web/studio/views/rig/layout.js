// Where parts lie, with the edits that gmm has yet to see, and the edits that change it.
import { round } from "./bench.js";

/** @typedef {import("./bench.js").Bench} Bench */
/** @typedef {import("./types.js").Part} Part */
/** @typedef {import("./types.js").Placement} Placement */
/** @typedef {import("./types.js").Write} Write */

/** @type {(bench: Bench) => Part[]} */
const partsOf = (bench) => bench.look?.state.parts ?? [];

/** @type {(edit: any) => boolean} Whether an edit leaves nothing to the solver. */
const settles = (edit) =>
  edit === false || edit === "missing" || ["cx", "cy", "scale"].every((field) => edit?.[field] !== undefined);

/** @type {(bench: Bench, part: Part) => Placement | undefined} */
export function placementOf(bench, part) {
  if (bench.draft.placement && part.name === bench.chosen) return bench.draft.placement;
  const edit = bench.edit("placements", part.name);
  if (bench.current || !settles(edit)) return part.placement;
  return typeof edit === "object" ? { rotation: 0, mirrored: false, z: part.placement?.z, ...edit } : undefined;
}

/** @type {(bench: Bench, part: Part) => boolean} */
export const isHidden = (bench, part) => bench.edit("hidden", part.name) ?? part.hidden;

/** @type {(bench: Bench, part: Part) => number[] | undefined} */
export const hintOf = (bench, part) => (bench.edit("hints", part.name) ?? part.hint) || undefined;

/** @type {(bench: Bench, part: Part) => "unplaced" | "by hand" | "given" | "solved" | "doubtful" | "guessed"} */
export function standingOf(bench, part) {
  const [placement, edit] = [placementOf(bench, part), bench.edit("placements", part.name)];
  if (!placement) return "unplaced";
  if (edit?.cx !== undefined && edit.confidence === undefined) return "by hand";
  if (placement.guessed) return "guessed";
  if (placement.sure === false) return "doubtful";
  return !edit && bench.look?.scripted.placements[part.name] === true ? "given" : "solved";
}

/** @type {(bench: Bench, part: Part) => boolean} Whether someone should look at its place. */
export const isUnsure = (bench, part) => ["doubtful", "guessed"].includes(standingOf(bench, part));

/** @type {(part: Part, placement: Placement) => DOMMatrix} From the part's pixels to the reference's. */
export const placing = ({ width, height }, { cx, cy, rotation, scale, mirrored }) =>
  new DOMMatrix()
    .translate(cx, cy)
    .rotate(rotation)
    .scale(mirrored ? -scale : scale, scale)
    .translate(-width / 2, -height / 2);

/** @type {(bench: Bench) => Part[]} The placed parts, from the back. */
export function stackOf(bench) {
  const depth = (/** @type {Part} */ part) => part.placement?.z ?? 1e6;
  const stack = partsOf(bench).filter((part) => placementOf(bench, part));
  stack.sort((a, b) => depth(a) - depth(b));
  /** @type {string[]} */
  const order = (!bench.current && bench.edit("order")) || [];
  const listed = order.flatMap((name) => stack.find((part) => part.name === name) ?? []);
  return stack.map((part) => (order.includes(part.name) && listed.shift()) || part);
}

/** @type {(stack: Part[]) => Write} */
const ordering = (stack) => [["order"], stack.length > 1 ? stack.map(({ name }) => name) : undefined];

/** @type {(bench: Bench) => Part[]} Those that the solver looks for in each build. */
export const openOf = (bench) =>
  partsOf(bench).filter(({ name }) => {
    const edit = bench.edit("placements", name);
    return edit === "auto" || (!settles(edit) && bench.look?.scripted.placements[name] !== true);
  });

/**
 * The solver fits parts to one another, so a change to one could move the rest. These edits hold the rest where they
 * are shown, doubts included, and the order too if the solver had a say in it.
 * @type {(bench: Bench, except: Part[], stack?: Part[]) => Write[]}
 */
function keeping(bench, except, stack) {
  const open = openOf(bench);
  const twins = bench.look?.state.findings.find(({ check }) => check === "twin")?.parts;
  /** @type {Write[]} */
  const writes = open
    .filter((part) => !except.includes(part) && !bench.solving.has(part.name))
    .map(({ name, placement }) => [
      ["placements", name],
      placement ? { ...placement, z: undefined, twin: twins?.includes(name) || undefined } : "missing",
    ]);
  return stack || open.length ? [...writes, ordering(stack ?? stackOf(bench))] : writes;
}

/** @type {(bench: Bench, part: Part, change: Partial<Placement>, label: string, gesture?: unknown) => void} */
export function place(bench, part, change, label, gesture) {
  const before = placementOf(bench, part);
  const { cx, cy, scale, rotation, mirrored } = { ...(before ?? startOf(bench, part)), ...change };
  const placement = {
    cx: round(cx),
    cy: round(cy),
    scale: round(Math.min(Math.max(scale, 0.01), 100), 1e4),
    rotation: round(rotation - 360 * Math.round(rotation / 360)),
    mirrored,
  };
  const held = keeping(bench, [part], before ? undefined : [...stackOf(bench), part]);
  bench.write(`${label} ${part.label}`, [...held, [["placements", part.name], placement]], gesture);
}

/** @type {(bench: Bench, except?: Part) => number} The scale that most parts have. */
export function usualScale(bench, except) {
  const scales = partsOf(bench).flatMap((part) => (part !== except && part.placement?.scale) || []);
  return scales.sort((a, b) => a - b)[scales.length >> 1] ?? 1;
}

/** @type {(bench: Bench, part: Part) => Placement} Where an unplaced part is first put: on its hint, or in the middle. */
export function startOf(bench, part) {
  const [x = 0, y = 0, width = 0, height = 0] = hintOf(bench, part) ?? [
    0,
    0,
    bench.look?.state.width,
    bench.look?.state.height,
  ];
  const [cx, cy] = [x + width / 2, y + height / 2];
  return { cx, cy, scale: usualScale(bench), rotation: 0, mirrored: false };
}

/** @type {(bench: Bench, part: Part) => void} */
export const unplace = (bench, part) =>
  bench.write(`unplacing ${part.label}`, [...keeping(bench, [part]), [["placements", part.name], false]]);

/** @type {(bench: Bench, part: Part) => boolean} Whether an edit has it elsewhere than the script or the solver would. */
export function isMoved(bench, part) {
  const edit = bench.edit("placements", part.name);
  if (bench.look?.scripted.placements[part.name]) return edit !== undefined;
  return edit === false || standingOf(bench, part) === "by hand";
}

/** @type {(bench: Bench, part: Part) => void} Back to where the script or the solver puts it. It keeps its layer. */
export const reset = (bench, part) =>
  bench.write(`resetting ${part.label}`, [...keeping(bench, [part]), [["placements", part.name], undefined]]);

/** @type {(bench: Bench, part: Part, depth: number) => void} 0 is the back. */
export function restack(bench, part, depth) {
  const stack = stackOf(bench);
  depth = Math.min(Math.max(Math.round(depth), 0), stack.length - 1);
  if (!stack.includes(part) || stack[depth] === part) return;
  stack.splice(depth, 0, ...stack.splice(stack.indexOf(part), 1));
  bench.write(`the layer of ${part.label}`, [ordering(stack)]);
}

/** @type {(bench: Bench, parts: Part[], hint?: number[]) => void} Has the solver look again for these alone. */
export function solve(bench, parts, hint) {
  if (!bench.look?.reference) return bench.studio.toast("This rig has no reference to find parts in.");
  if (!parts.length) return;
  bench.hinting = false;
  const rest = stackOf(bench).filter((part) => !parts.includes(part));
  const writes = keeping(bench, parts, rest);
  for (const { name } of parts) writes.push(bench.removal("placements", name, "auto"));
  if (hint) writes.push([["hints", parts[0].name], hint]);
  bench.write(`solving ${parts.length > 1 ? `${parts.length} parts` : parts[0].label}`, writes);
  if (bench.current) return bench.studio.toast("The solver has already looked. A hint may change what it finds.");
  for (const { name } of parts) bench.solving.add(name);
  bench.set({});
}

/** @type {(bench: Bench) => Part[]} Those whose result of an earlier solve is in the edits. */
export const keptOf = (bench) =>
  partsOf(bench).filter(({ name }) => {
    const edit = bench.edit("placements", name);
    return edit === "missing" || edit?.confidence !== undefined;
  });

/** @type {(bench: Bench) => Part[]} */
export const unplacedOf = (bench) => partsOf(bench).filter((part) => !placementOf(bench, part));

/** @type {(bench: Bench, part: Part) => void} The part stays where it is. */
export const dropHint = (bench, part) =>
  bench.write(`the hint for ${part.label}`, [...keeping(bench, []), bench.removal("hints", part.name)]);

/** @type {(bench: Bench, part: Part, hidden?: boolean) => void} */
export const hide = (bench, part, hidden = !isHidden(bench, part)) =>
  bench.write(`${hidden ? "hiding" : "showing"} ${part.label}`, [
    hidden ? [["hidden", part.name], true] : bench.removal("hidden", part.name),
  ]);

/** @type {(bench: Bench, part: Part, text: string) => void} */
export function rename(bench, part, text) {
  const label = text.trim() || part.name;
  const { parts = [], bones = [] } = bench.look?.state ?? {};
  if ([...parts, ...bones].some((other) => other.name !== part.name && other.label === label))
    return bench.studio.toast(`There is already a part or a bone called "${label}".`);
  bench.write(`renaming ${part.label}`, [
    label === part.name ? bench.removal("names", part.name, label) : [["names", part.name], label],
  ]);
}
