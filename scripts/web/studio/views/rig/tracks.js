// An animation's keys, and the edits that change them. Values between keys come from gmm.
import { at } from "../../kit/data.js";
import { round } from "./bench.js";

/** @typedef {import("./bench.js").Bench} Bench */
/** @typedef {import("./types.js").Key} Key */
/** @typedef {import("./types.js").Kind} Kind */

/** @type {Record<Kind, { title: string, fields: ("angle" | "x" | "y")[], rest: number[], slack: number }>} */
export const KINDS = {
  rotate: { title: "Rotate", fields: ["angle"], rest: [0], slack: 0.5 },
  translate: { title: "Move", fields: ["x", "y"], rest: [0, 0], slack: 0.25 },
  scale: { title: "Scale", fields: ["x", "y"], rest: [1, 1], slack: 0.005 },
};
export const KIND_NAMES = /** @type {Kind[]} */ (Object.keys(KINDS));

/** @type {(bench: Bench, kind: Kind) => string[]} */
export const pathOf = (bench, kind) => ["animations", bench.clip?.name ?? "", "bones", bench.chosen, kind];

/** @type {(bench: Bench, kind: Kind) => import("./types.js").WrittenKey[] | false | undefined} Not a preset's. */
const writtenOf = (bench, kind) => bench.edit(...pathOf(bench, kind)) ?? at(bench.look?.written, pathOf(bench, kind));

/** @type {(bench: Bench, kind: Kind) => boolean} Whether the chosen bone's track is the preset's. */
export const isBaked = (bench, kind) => writtenOf(bench, kind) === undefined;

/** @type {(bench: Bench, kind: Kind) => Key[]} The chosen bone's. */
export function keysOf(bench, kind) {
  const { fields, rest } = KINDS[kind];
  const written = writtenOf(bench, kind) ?? at(bench.clip?.bones, [bench.chosen, kind]);
  return Array.from(written || [], (/** @type {import("./types.js").WrittenKey} */ key) => ({
    frame: Math.round(key.time * (bench.look?.state.fps ?? 1)),
    values: fields.map((field, i) => key[field] ?? rest[i]),
    curve: key.curve,
  })).sort((a, b) => a.frame - b.frame);
}

/** @type {(bench: Bench, kind: Kind) => number[][] | undefined} */
export const samplesOf = (bench, kind) => at(bench.look?.clip?.samples, [bench.chosen, kind]);

/** @type {(bench: Bench, kind: Kind) => Key | undefined} The key under the playhead. */
export const keyOf = (bench, kind) => keysOf(bench, kind).find(({ frame }) => frame === bench.frame);

/** @type {(bench: Bench, kind: Kind) => number[]} Under the playhead. */
export function valuesOf(bench, kind) {
  const { held } = bench.draft;
  if (held?.kind === kind) return held.values;
  return keyOf(bench, kind)?.values ?? samplesOf(bench, kind)?.[bench.frame] ?? KINDS[kind].rest;
}

/**
 * A preset has a key on most frames, too many to work with. This keeps those that shape the motion.
 * @type {(keys: Key[], slack: number) => Key[]}
 */
function thinned(keys, slack) {
  const [first, last] = [keys[0], keys[keys.length - 1]];
  const gaps = keys.map(({ frame, values, curve }) => {
    const share = (frame - first.frame) / (last.frame - first.frame);
    const gap = values.map((value, i) => Math.abs(value - first.values[i] * (1 - share) - last.values[i] * share));
    return curve ? Infinity : Math.max(...gap);
  });
  if (keys.length < 3) return keys;
  const widest = Math.max(...gaps.slice(1, -1));
  if (widest <= slack) return [first, last];
  const cut = gaps.indexOf(widest, 1);
  return [...thinned(keys.slice(0, cut + 1), slack), ...thinned(keys.slice(cut), slack).slice(1)];
}

/** @type {(bench: Bench, kind: Kind) => Key[]} The keys to change. gmm closes a loop, so its end follows its start. */
function editable(bench, kind) {
  const all = keysOf(bench, kind);
  const keys = isBaked(bench, kind) ? thinned(all, KINDS[kind].slack) : all;
  const end = keys.at(-1);
  const closes = bench.clip?.loop && keys.length > 1 && end?.frame === bench.last;
  return closes && end.values.every((value, i) => Math.abs(value - keys[0].values[i]) < 0.01)
    ? keys.slice(0, -1)
    : keys;
}

/** @type {(bench: Bench, kind: Kind) => boolean} Whether the playhead is on a loop's end, which repeats frame 0. */
export const isAtSeam = (bench, kind) =>
  Boolean(bench.clip?.loop) && bench.frame === bench.last && editable(bench, kind).at(-1)?.frame !== bench.last;

/** @type {(bench: Bench, kind: Kind) => void} A change at a loop's end is one to its start, so the playhead goes there. */
function leaveSeam(bench, kind) {
  if (!isAtSeam(bench, kind)) return;
  bench.studio.toast("A loop ends as it starts, so this changed frame 0. Untick Loop for an end of its own.");
  bench.seek(0);
}

/** @type {(bench: Bench, kind: Kind, keys: Key[], label: string, gesture?: unknown) => void} */
function writeKeys(bench, kind, keys, label, gesture) {
  const { clip, look } = bench;
  if (!clip || !look || !bench.bone) return;
  const allowed = (/** @type {number} */ value) => (kind === "scale" ? Math.min(Math.max(value, 0.01), 100) : value);
  const written = keys
    .sort((a, b) => a.frame - b.frame)
    .map(({ frame, values, curve }) => ({
      time: round(frame / look.state.fps, 1e4),
      ...Object.fromEntries(KINDS[kind].fields.map((field, i) => [field, round(allowed(values[i]), 1000)])),
      ...(curve && curve !== "linear" && { curve }),
    }));
  /** @type {import("./types.js").Write[]} */
  const writes = [[pathOf(bench, kind), written.length ? written : false]];
  // With no length of its own, an animation would end at its last key.
  if (!clip.preset && at(look.written.animations, [clip.name, "duration"]) === undefined)
    writes.unshift([["animations", clip.name, "duration"], clip.duration]);
  // Once it has keys, an animation called "fly" keeps the preset only by naming it.
  if (clip.name === "fly" && clip.preset) writes.unshift([["animations", clip.name, "preset"], clip.preset]);
  bench.write(`${label} of ${bench.bone.label}`, writes, gesture);
}

/** @type {(bench: Bench, kind: Kind, change?: Partial<Key>, gesture?: unknown) => void} Under the playhead. */
export function setKey(bench, kind, change = {}, gesture) {
  if (!bench.clip || !bench.bone) return;
  leaveSeam(bench, kind);
  const [keys, { frame }] = [editable(bench, kind), bench];
  // Between keys that a preset left, the way stays even; new ones ease.
  const curve = keys.length ? keys.filter((key) => key.frame <= frame).at(-1)?.curve : "smooth";
  if (!keys.length) keys.push({ frame: 0, values: KINDS[kind].rest, curve });
  const now = valuesOf(bench, kind);
  const key = { frame, values: now, curve, ...change };
  const by = key.values.map((value, i) => (bench.allKeys ? value - now[i] : 0));
  const others = keys
    .filter((other) => other.frame !== frame)
    .map((other) => ({ ...other, values: other.values.map((value, i) => value + by[i]) }));
  writeKeys(bench, kind, [...others, key], "a key", gesture);
}

/** @type {(bench: Bench, kind: Kind) => void} */
export function removeKey(bench, kind) {
  if (!keyOf(bench, kind)) return;
  leaveSeam(bench, kind);
  const rest = editable(bench, kind).filter(({ frame }) => frame !== bench.frame);
  writeKeys(bench, kind, rest, "removing a key");
}

/** @type {(bench: Bench, kind: Kind, to: number) => void} The key under the playhead, which follows it. */
export function moveKey(bench, kind, to) {
  const key = keyOf(bench, kind);
  const others = editable(bench, kind).filter(({ frame }) => frame !== key?.frame);
  if (!key || to === key.frame || to < 0 || to > bench.last) return;
  if (others.some(({ frame }) => frame === to)) return bench.studio.toast(`Frame ${to} has a key already.`);
  writeKeys(bench, kind, [...others, { ...key, frame: to }], "moving a key");
  bench.seek(to);
}

/** @type {(bench: Bench, kind: Kind) => void} */
export const clearTrack = (bench, kind) => writeKeys(bench, kind, [], "clearing a track");
