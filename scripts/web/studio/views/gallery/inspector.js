// The gallery's right side: the controls of what is shown, then the pipeline's, then every tweak.
import { breakable, button, h, matches, section } from "../../kit/dom.js";
import { tweakField } from "../../kit/tweaks.js";

/** @typedef {import("../../types.js").Control} Control */
/** @typedef {{ title: string, origin?: string, controls: Control[] }} ControlGroup */
/** @typedef {Record<string, { names: string[], in_use: boolean }>} Renamed As in jobs/studio/controls.lua. */

export class Inspector {
  #parts = { own: h("div"), pipeline: h("div"), materials: h("div", { className: "section" }) };
  /** @type {Record<string, { text: string, fields: { refresh(): void }[] }>} */ #built = {};
  /** @type {Control[]} */ #materials = [];
  /** @type {Renamed} */ #renamed = {};
  #rename = h(
    "p",
    { className: "section renamed" },
    "Some tweaks go by earlier names, which a change to a picture can lose. ",
    button("Rename them", () => this.#studio.edits.change("the tweaks' names", this.#renamings())),
  );
  #filter = h("input", { type: "search", placeholder: "Find a material", ariaLabel: "Find a material" });
  #materialsBox = h("details", { hidden: true }, h("summary", {}, "Materials"), this.#filter, this.#parts.materials);
  #tweaks = h("div", { className: "section" });
  #tweaksTitle = h("summary");
  #tweaksBox = h("details", {}, this.#tweaksTitle, this.#tweaks);
  #studio;

  /** @param {import("../../types.js").Studio} studio */
  constructor(studio) {
    this.#studio = studio;
    const { own, pipeline } = this.#parts;
    this.element = h("aside", { className: "inspector" }, this.#rename, own, pipeline);
    this.element.append(this.#materialsBox, this.#tweaksBox);
    this.#filter.oninput = this.#materialsBox.ontoggle = () => this.#showMaterials();
    this.#tweaksBox.ontoggle = () => this.#refresh();
    studio.edits.addEventListener("change", () => this.#refresh());
    this.#refresh();
  }

  /**
   * Fields are made again only if the controls differ, so that a drag or the focus outlives a rebuild.
   * @param {"own" | "pipeline" | "materials"} part
   * @param {ControlGroup[]} groups
   */
  #fill(part, groups) {
    const text = JSON.stringify(groups);
    if (this.#built[part]?.text === text) return;
    const made = groups.map(({ controls }) => controls.map((control) => tweakField(this.#studio, control)));
    this.#built[part] = { text, fields: made.flat() };
    const sections = groups.map(({ title, origin }, i) => {
      const rows = made[i].map(({ element }) => element);
      return title ? [section(title, origin, ...rows)] : rows;
    });
    this.#parts[part].replaceChildren(...sections.flat());
  }

  /** @param {ControlGroup[]} groups */
  showOwn(groups) {
    this.#fill("own", groups);
    if (!groups.length) this.#parts.own.replaceChildren(h("p", { className: "empty" }, "This has no parameters"));
  }

  /** @param {{ parameters: Control[], materials: Control[], renamed: Renamed, more?: boolean }} listed */
  showShared({ parameters, materials, renamed, more }) {
    this.#fill("pipeline", parameters.length ? [{ title: "Pipeline", controls: parameters }] : []);
    this.#materials = materials;
    this.#renamed = more ? {} : renamed;
    this.#showMaterials();
    this.#refresh();
  }

  /** The changes that move each tweak from an earlier name to all that it reaches. */
  #renamings() {
    const stored = (/** @type {string} */ name) => this.#studio.edits.get(["tweaks", name]);
    /** @type {Map<string, unknown>} */ const next = new Map();
    for (const [former, { names, in_use }] of Object.entries(this.#renamed)) {
      const tweak = stored(former);
      if (!tweak || tweak.alone) continue;
      for (const name of names) if (!stored(name)) next.set(name, tweak);
      next.set(former, in_use ? { ...tweak, alone: true } : undefined);
    }
    return [...next].map(([name, to]) => ({ path: ["tweaks", name], to }));
  }

  #showMaterials() {
    this.#materialsBox.hidden = !this.#materials.length;
    const found = this.#materials.filter(({ label }) => matches(this.#filter.value, label));
    this.#fill("materials", this.#materialsBox.open ? [{ title: "", controls: found }] : []);
  }

  #refresh() {
    const { edits } = this.#studio;
    for (const { fields } of Object.values(this.#built)) for (const field of fields) field.refresh();
    const tweaks = Object.entries(edits.get(["tweaks"]) ?? {});
    this.#rename.hidden = !this.#renamings().length;
    this.#tweaksBox.hidden = !tweaks.length;
    this.#tweaksTitle.replaceChildren("Tweaks", h("small", {}, String(tweaks.length)));
    const rows = (this.#tweaksBox.open ? tweaks : []).map(([name, { value }]) => {
      const remove = button("↺", () => edits.change(name, [{ path: ["tweaks", name] }]), "Remove this tweak");
      Object.assign(remove, { className: "reset", ariaLabel: `Remove ${name}` });
      return h(
        "div",
        { className: "field tweaked" },
        h("span", { title: name }, ...breakable(name)),
        h("span", {}, String(value)),
        remove,
      );
    });
    this.#tweaks.replaceChildren(...rows);
  }
}
