// The rig bench. gmm solves, poses and renders; the page shows that, and writes what people decide to the edits file.
import { button, h, offer, segments } from "../kit/dom.js";
import { Stage } from "../kit/stage.js";
import { Bench } from "./rig/bench.js";
import { Inspector } from "./rig/inspector.js";
import { MODES, UNDERLAYS, keysFor } from "./rig/keys.js";
import { Outline } from "./rig/outline.js";
import { Painter } from "./rig/painter.js";
import { Timeline } from "./rig/timeline.js";
import { attachTools } from "./rig/tools.js";

const TIPS = {
  Layout: "Shift keeps to an axis, or to 15°",
  Bones: "Drag a joint, or a part to offset it",
  Animate: "Drag a part to turn it, a joint to move it",
  Variants: "Choose a part, or drop a picture on one",
};

/**
 * @param {HTMLElement} root
 * @param {import("../types.js").Studio} studio
 * @returns {import("../types.js").View}
 */
export function mount(root, studio) {
  const [bench, stage] = [new Bench(studio), new Stage()];
  const [painter, outline] = [new Painter(bench, stage), new Outline(bench, stage)];
  const [inspector, timeline] = [new Inspector(bench), new Timeline(bench)];

  const title = h("h1");
  const rigs = h("select", { ariaLabel: "Rig" });
  rigs.onchange = () => bench.set({ rig: rigs.value, look: undefined, chosen: "", frame: 0 });
  const skins = h("select", { ariaLabel: "Variant", title: "Variant (V)" });
  skins.onchange = () => bench.set({ skin: skins.value });
  const modes = segments("Mode", (mode) => bench.set({ mode: MODES.find((it) => it === mode) }));
  const underlays = segments("Reference", (underlay) => bench.set({ underlay }));
  const reference = h("div", { className: "reference", title: "(U)" }, h("small", {}, "Reference"), underlays.element);
  const snap = button("Snap", () => bench.set({ snap: !bench.snap }), "To pixels, degrees and the usual scale (X)");
  const bones = button("Bones", () => bench.set({ bones: !bench.bones }), "Show the bones (B)");
  const tip = h("span", { className: "facts" });
  const notice = h("p", { className: "notice" });
  root.append(
    outline.element,
    h(
      "section",
      { className: "middle" },
      h("div", { className: "bar" }, modes.element, title, rigs, h("span"), reference, skins),
      stage.element,
      timeline.element,
      h("div", { className: "bar foot" }, tip, bones, snap, ...stage.tools()),
    ),
    inspector.element,
    notice,
  );
  attachTools(bench, stage, (name) => {
    if (name === painter.hovered) return;
    painter.hovered = name;
    painter.draw();
  });

  function drawMoving() {
    if (!bench.shown) return;
    painter.draw();
    timeline.draw();
    inspector.draw();
  }
  function draw() {
    const { look, mode, rig, chosen } = bench;
    if (!bench.shown) return;
    notice.hidden = Boolean(look);
    notice.textContent = !bench.rigs
      ? ""
      : bench.rigs.length
        ? "The rig is not ready."
        : "This pipeline has no rig. Make one with gmm.rig({ parts = …, reference = … }).";
    offer(rigs, bench.rigs ?? [], rig);
    offer(skins, mode === "Layout" ? [] : (look?.state.skins ?? []), bench.skin);
    for (const select of [rigs, skins]) select.hidden = select.length < 2;
    Object.assign(title, { textContent: rig, hidden: !rigs.hidden });
    modes.show(MODES, mode);
    underlays.show(UNDERLAYS, bench.underlay);
    reference.hidden = mode !== "Layout" || !look?.reference;
    Object.assign(snap, { ariaPressed: String(bench.snap), hidden: mode === "Variants" });
    Object.assign(bones, { ariaPressed: String(bench.bones), hidden: mode === "Layout" || mode === "Variants" });
    tip.textContent = bench.hinting ? "Drag a box round the part; Esc gives up" : TIPS[mode];
    outline.draw();
    drawMoving();
    if (!look) return;
    studio.setPlace({
      rig,
      mode: mode.toLowerCase(),
      ...(chosen && { part: chosen }),
      ...(mode === "Animate" && { animation: bench.animation }),
      ...(bench.skin !== "default" && { variant: bench.skin }),
    });
  }
  bench.addEventListener("change", draw);
  bench.addEventListener("move", drawMoving);

  return {
    open({ rig = bench.rig, mode, part = "", animation = bench.animation, variant = "default" }) {
      const wanted = MODES.find((it) => it.toLowerCase() === mode) ?? "Layout";
      if (rig !== bench.rig) bench.look = undefined;
      bench.set({ shown: true, rig, mode: wanted, chosen: part, animation, skin: variant });
    },
    trial: () => ({ name: "look", args: bench.question() }),
    close: () => bench.set({ shown: false, playing: false }),
    async update() {
      const first = !bench.rigs;
      await bench.refresh();
      if (first) bench.search();
    },
    keys: keysFor(bench, { stage, outline, timeline, inspector }),
  };
}
