// The right side: exact numbers and choices for what is chosen, a panel for each mode.
import { h, section } from "../../kit/dom.js";
import { animatePanel } from "./panels/animate.js";
import { bonesPanel } from "./panels/bones.js";
import { layoutPanel } from "./panels/layout.js";
import { variantsPanel } from "./panels/variants.js";
import { Form } from "./form.js";
import { placementOf } from "./layout.js";

const PANELS = { Layout: layoutPanel, Bones: bonesPanel, Animate: animatePanel, Variants: variantsPanel };

export class Inspector {
  element = h("section", { className: "inspector" });
  /** @type {Form | undefined} */ #form;
  #shown = "";
  #bench;

  /** @param {import("./bench.js").Bench} bench */
  constructor(bench) {
    this.#bench = bench;
  }

  /** Rows are made anew only when the choice of them changes, and then the focus stays on the same one. */
  draw() {
    const bench = this.#bench;
    const { look, mode, part, clip } = bench;
    if (!look) return;
    const { bones, skins, ik, name } = look.state;
    const shown = JSON.stringify([
      [name, mode, bench.chosen, part?.label, part && Boolean(placementOf(bench, part)), Boolean(look.reference)],
      [clip?.name, clip?.preset, look.presets, bench.skin, skins],
      mode !== "Layout" && [bones.map((bone) => [bone.label, bone.parent, bone.role]), ik.map((it) => it.name)],
    ]);
    if (shown !== this.#shown) {
      this.#shown = shown;
      const focused = this.element.contains(document.activeElement) && document.activeElement?.ariaLabel;
      this.#form = new Form(bench);
      const ready = mode === "Layout" || bones.length;
      const sections = ready ? PANELS[mode](this.#form, look) : [section("No bones yet", "Place a part first.")];
      this.element.replaceChildren(...sections.filter((it) => it !== undefined));
      for (const input of this.element.querySelectorAll("input, select"))
        if (input.ariaLabel === focused && input instanceof HTMLElement) input.focus();
    }
    this.#form?.refresh();
  }
}
