// Under the stage in Animate: the animations, a ruler, and the chosen bone's keys over the curves that gmm samples.
import { button, h, segments } from "../../kit/dom.js";
import { KINDS, KIND_NAMES, isBaked, keysOf, moveKey, samplesOf, setKey } from "./tracks.js";

/** @typedef {import("./types.js").Kind} Kind */

// In CSS pixels. rig.css has the same heights for the names.
const [RULER, LANE, MARGIN, REACH] = [22, 34, 12, 6];
const CURVES = ["#d9917f", "#8fc793"];

export class Timeline {
  #canvas = h("canvas", { tabIndex: 0, ariaLabel: "Timeline" });
  #play = button("", () => this.play(), "Play or pause (Space)");
  #clock = h("span", { className: "facts" });
  #clips = segments("Animation", (animation) => this.#bench.set({ animation, frame: 0 }));
  #bone = h("small");
  #names = KIND_NAMES.map((kind) => button(KINDS[kind].title, () => this.#bench.set({ kind }), "Next track (T)"));
  element = h(
    "section",
    { className: "timeline" },
    h("div", { className: "bar" }, this.#play, this.#clips.element, this.#clock),
    h("div", { className: "names" }, this.#bone, ...this.#names),
    h("div", { className: "lanes" }, this.#canvas),
  );
  /** @type {number | undefined} Where a key is being dragged to. */ #target;
  #timer = 0;
  #bench;

  /** @param {import("./bench.js").Bench} bench */
  constructor(bench) {
    this.#bench = bench;
    new ResizeObserver(() => this.draw()).observe(this.#canvas);
    this.#canvas.onpointerdown = (event) => event.button || this.#grab(event);
    this.#canvas.ondblclick = ({ offsetY }) => offsetY > RULER && setKey(bench, bench.kind);
  }

  play() {
    const bench = this.#bench;
    if (bench.mode !== "Animate") return bench.set({ mode: "Animate" });
    bench.set({ playing: !bench.playing });
    cancelAnimationFrame(this.#timer);
    let [before, position] = [performance.now(), bench.frame % (bench.last || 1)];
    const tick = () => {
      if (!bench.playing) return;
      const now = performance.now();
      [position, before] = [position + ((now - before) / 1000) * (bench.look?.state.fps ?? 0), now];
      if (position >= bench.last && bench.clip?.loop === false) return bench.set({ playing: false, frame: bench.last });
      position %= bench.last || 1;
      if (Math.floor(position) !== bench.frame) bench.seek(Math.floor(position));
      this.#timer = requestAnimationFrame(tick);
    };
    tick();
  }

  /** @param {number} frame */
  #xOf(frame) {
    return MARGIN + (frame * (this.#canvas.clientWidth - 2 * MARGIN)) / (this.#bench.last || 1);
  }

  /** @param {PointerEvent} down */
  #grab(down) {
    const [bench, canvas] = [this.#bench, this.#canvas];
    /** @param {PointerEvent} event */
    const frameAt = ({ offsetX }) =>
      Math.min(Math.max(Math.round((offsetX - MARGIN) / (this.#xOf(1) - MARGIN)), 0), bench.last);
    const kind = KIND_NAMES[Math.floor((down.offsetY - RULER) / LANE)];
    const gap = (/** @type {number} */ frame) => Math.abs(this.#xOf(frame) - down.offsetX);
    // A preset's keys lie too close to leave room for scrubbing, so they do not drag.
    const keys = kind && !isBaked(bench, kind) ? keysOf(bench, kind) : [];
    const [key] = keys.filter(({ frame }) => gap(frame) <= REACH).sort((a, b) => gap(a.frame) - gap(b.frame));
    const edits = bench.edit();
    canvas.focus();
    bench.set({ playing: false, kind: kind ?? bench.kind, frame: key?.frame ?? frameAt(down) });
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (event) => {
      if (!key) return bench.seek(frameAt(event));
      if (this.#target !== undefined || Math.abs(event.offsetX - down.offsetX) > 2) this.#target = frameAt(event);
      this.draw();
    };
    canvas.onpointerup = canvas.onpointercancel = ({ type }) => {
      const to = this.#target;
      canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
      this.#target = undefined;
      if (to !== undefined && type === "pointerup") bench.basedOn(edits, () => moveKey(bench, kind, to));
      bench.set({});
    };
  }

  draw() {
    const [bench, canvas] = [this.#bench, this.#canvas];
    const { look, frame, last } = bench;
    this.element.hidden = bench.mode !== "Animate" || !look;
    if (this.element.hidden || !look) return;
    const { fps, animations } = look.state;
    const names = animations.map(({ name }) => name);
    this.#clips.show(names, bench.animation);
    this.#play.textContent = bench.playing ? "Pause" : "Play";
    this.#clock.textContent = `${frame} / ${last}   ${(frame / fps).toFixed(2)} s`;
    this.#bone.textContent = this.#bone.title = bench.bone?.label ?? "No bone";
    this.#names.forEach((name, i) => (name.ariaPressed = String(KIND_NAMES[i] === bench.kind)));

    const scale = devicePixelRatio;
    [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * scale));
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.scale(scale, scale);
    /** @type {(color: string, ...box: number[]) => void} */
    const fill = (color, x, y, width, height) =>
      Object.assign(context, { fillStyle: color }).fillRect(Math.round(x * scale) / scale, y, width, height);
    const [width, height, pitch] = [canvas.clientWidth, canvas.clientHeight, this.#xOf(1) - MARGIN];
    fill("#1e1e22", 0, 0, width, RULER);
    fill("#ffffff08", 0, RULER + LANE * KIND_NAMES.indexOf(bench.kind), width, LANE);
    for (const i of KIND_NAMES.keys()) fill("#303036", 0, RULER + LANE * i - 1, width, 1);
    const shown = this.#target ?? frame;
    const every = [1, 2, 5, 10, 30, 60, 150, 300].find((step) => step * pitch >= 36) ?? 600;
    Object.assign(context, { font: "10px system-ui, sans-serif", textAlign: "center" });
    for (let i = 0; i <= last; i++) {
      if (i % every === 0) {
        fill("#2a2a30", this.#xOf(i), RULER, 1, height);
        if (Math.abs(i - shown) * pitch > 20)
          Object.assign(context, { fillStyle: "#9b9993" }).fillText(String(i), Math.round(this.#xOf(i)), 12);
      }
      if (i % every === 0 || pitch >= 5)
        fill("#4a4a52", this.#xOf(i), RULER - (i % every ? 4 : 7), 1, i % every ? 3 : 6);
    }
    const x = Math.round(this.#xOf(shown));
    fill("#f0c987", x, 2, 1, height);
    fill("#f0c987", x - 11, 2, 23, 13);
    Object.assign(context, { fillStyle: "#161619" }).fillText(String(shown), x + 0.5, 12);
    if (bench.clip) KIND_NAMES.forEach((kind, i) => this.#drawLane(context, kind, RULER + LANE * i));
  }

  /** @type {(context: CanvasRenderingContext2D, kind: Kind, top: number) => void} */
  #drawLane(context, kind, top) {
    const bench = this.#bench;
    const samples = samplesOf(bench, kind) ?? [];
    const [low, high] = [Math.min(...samples.flat()), Math.max(...samples.flat())];
    const middle = top + LANE / 2 - 0.5;
    KINDS[kind].fields.forEach((_, axis) => {
      context.beginPath();
      samples.forEach((values, frame) => {
        const share = high - low > 1e-3 ? (values[axis] - low) / (high - low) - 0.5 : 0;
        context.lineTo(this.#xOf(frame) + 0.5, middle - share * (LANE - 9));
      });
      Object.assign(context, { lineWidth: 1, strokeStyle: kind === "rotate" ? "#7fb2d9" : CURVES[axis] }).stroke();
    });
    const baked = isBaked(bench, kind);
    for (const { frame, curve } of keysOf(bench, kind)) {
      const chosen = frame === bench.frame && kind === bench.kind && !bench.playing;
      const [x, size] = [Math.round(this.#xOf((chosen ? this.#target : frame) ?? frame)) + 0.5, baked ? 2.5 : 5.5];
      const shape = new Path2D();
      // A square holds, a circle eases and a diamond goes evenly.
      if (curve === "stepped") shape.rect(x - 4, middle - 4, 8, 8);
      else if (curve && curve !== "linear") shape.arc(x, middle, size - 1, 0, 7);
      else shape.addPath(new Path2D(`M${x - size} ${middle}l${size} ${-size}l${size} ${size}l${-size} ${size}Z`));
      Object.assign(context, { lineWidth: 2, strokeStyle: "#161619" }).stroke(shape);
      Object.assign(context, { fillStyle: chosen ? "#f0c987" : baked ? "#77757c" : "#e4e1db" }).fill(shape);
    }
  }
}
