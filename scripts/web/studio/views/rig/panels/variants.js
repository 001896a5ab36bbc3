// The inspector in Variants: skins, and what each does to the parts.
import { at } from "../../../kit/data.js";
import { h, section } from "../../../kit/dom.js";
import { file } from "../../../kit/fields.js";
import { actions, choice, slider, text, toggle } from "../form.js";

/** @typedef {import("../form.js").Form} Form */
/** @typedef {import("../types.js").Write} Write */

/** @type {[label: string, rest: number, min: number, max: number][]} */
const RECOLOR = [
  ["Hue", 0, -180, 180],
  ["Saturation", 1, 0, 3],
  ["Lightness", 0, -1, 1],
  ["Contrast", 1, 0, 3],
  ["Brightness", 0, -1, 1],
];

/**
 * Gives a part another picture in the variant that is shown, or else in a new one that is named after the file.
 * @type {(bench: import("../bench.js").Bench, part: string, picture: File) => Promise<void>}
 */
export async function replacePicture(bench, part, picture) {
  const { studio, rig, skin: shown } = bench;
  const path = await studio.upload(picture).catch((error) => studio.toast(error.message));
  if (!path || rig !== bench.rig) return;
  let skin = shown;
  if (shown === "default") {
    const taken = ["original", ...(bench.look?.state.skins ?? []), ...Object.keys(bench.edit("variants") ?? {})];
    for (skin = picture.name.replace(/\.\w+$/, "") || "variant"; taken.includes(skin);) skin += "_";
  }
  bench.write(`the picture of ${part}`, [[["variants", skin, "parts", part, "file"], path]]);
  bench.set({ skin, chosen: part });
}

/** @type {(form: Form, skin: string, target: string) => HTMLElement[]} The target is a part, or "*". */
function changes(form, skin, target) {
  const { bench } = form;
  const path = ["variants", skin, "parts", target];
  const now = (/** @type {string[]} */ ...rest) => at(bench.look?.state, [...path, ...rest]);
  const picture = () => file("Picture", (chosen) => replacePicture(bench, target, chosen));
  const sliders = RECOLOR.map(([label, rest, min, max]) => {
    const field = label.toLowerCase();
    // The kit sizes a wide slider by its default.
    const make = slider(label, field === "hue" ? max : rest, min, max);
    return form.entry(make, [...path, "recolor", field], () => now("recolor", field) ?? rest);
  });
  /** @param {boolean} on */
  const wear = (on) =>
    bench.write("the default look", [
      on ? [["textures", target], skin] : bench.removal("textures", target, "original"),
    ]);
  const worn = () => (bench.edit("textures", target) ?? at(bench.look?.state.textures, [target])) === skin;
  return [
    ...(target === "*" ? [] : [form.entry(picture, [...path, "file"], () => now("file"))]),
    ...sliders,
    form.row(toggle("As default"), worn, wear),
  ];
}

/** @type {(form: Form, look: import("../types.js").Look) => (HTMLElement | undefined)[]} */
export function variantsPanel(form, { state }) {
  const { bench } = form;
  const { skin, part } = bench;
  /** @param {string} typed */
  function add(typed) {
    const name = typed.trim();
    if (name === "original") return bench.studio.toast('A variant cannot be called "original".');
    if (!name) return;
    if (!state.skins.includes(name)) bench.write(`adding ${name}`, [[["variants", name], { from: "original" }]]);
    bench.set({ skin: name });
  }
  function remove() {
    /** @type {(field: string, ...rest: string[]) => Write[]} Edits that name it would be left with no target. */
    const users = (field, ...rest) =>
      Object.keys(bench.edit(field) ?? {})
        .filter((name) => bench.edit(field, name, ...rest) === skin)
        .map((name) => [[field, name, ...rest], "original"]);
    const writes = [...users("textures"), ...users("variants", "from"), bench.removal("variants", skin)];
    bench.write(`removing ${skin}`, writes);
  }
  const skins = state.skins.map((name) =>
    Object.assign(
      form.button(name, name, () => bench.set({ skin: name })),
      { ariaPressed: String(name === skin) },
    ),
  );
  const fresh = form.row(text("New"), () => "", add);
  const all = section("Variants", "Each is exported as a skin", h("div", { className: "actions" }, ...skins), fresh);
  if (!at(state.variants, [skin])) return [all];
  const variant = () => at(bench.look?.state.variants, [skin]);
  /** @type {(name: string | undefined) => boolean} */
  const buildsOnIt = (name) => name === skin || (name !== undefined && buildsOnIt(at(state.variants, [name, "from"])));
  const bases = Object.keys(state.variants).filter((name) => !buildsOnIt(name));
  const whole = form.button("All parts", "Change all the parts (Esc)", () => bench.set({ chosen: "" }));
  return [
    all,
    part
      ? section(part.label, `In ${skin}`, ...changes(form, skin, part.name), actions(whole))
      : section("All parts", "But for those with a change of their own", ...changes(form, skin, "*")),
    section(
      skin,
      undefined,
      form.row(
        choice("Builds on", ["original", ...bases.map((name) => [name, name])]),
        () => bench.edit("variants", skin, "from") ?? variant()?.from ?? "original",
        (base) => bench.write(`the base of ${skin}`, [[["variants", skin, "from"], base]]),
      ),
      form.entry(text("Note"), ["variants", skin, "note"], () => variant()?.note ?? ""),
      form.note(() =>
        Object.keys(variant()?.parts ?? {})
          .join(", ")
          .replace("*", "all parts")
          .replace(/.+/, "Changes $&."),
      ),
      actions(form.button("Remove variant", "", remove)),
    ),
  ];
}
