// The keyed, looped sheet that a clip goes into: every row plays, and the keys walk the figure about.
import { canvasOf, h } from "../../kit/dom.js";
import { NATURAL_SPEED, Walker, drawGrid } from "../../sheet/walker.js";

const [ROW_HEIGHT, LABEL] = [112, 24];

export class Walk {
  canvas = h("canvas", { tabIndex: 0, ariaLabel: "Walk with WASD or the arrow keys" });
  #rows = h("canvas", { className: "rows" });
  element = h(
    "div",
    { className: "walk", hidden: true },
    h("div", { className: "ground" }, this.canvas, h("small", {}, "WASD or the arrows walk; Esc leaves")),
    this.#rows,
  );
  /** @type {Walker | undefined} */ #walker;
  /** @type {string | undefined} */ #facing;
  #shown = "";
  #playing = false;
  #studio;

  /** @param {import("../../types.js").Studio} studio */
  constructor(studio) {
    this.#studio = studio;
    new ResizeObserver(() => this.#resize()).observe(this.canvas);
  }

  #resize() {
    for (const canvas of [this.canvas, this.#rows])
      [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map((side) => side * devicePixelRatio);
    if (this.#walker) Object.assign(this.#walker.pose, { x: this.canvas.width >> 1, y: 0.7 * this.canvas.height });
  }

  /** @type {(name?: string, row?: string) => Promise<void>} A sheet, facing that way. With no name it is hidden. */
  async show(name, row) {
    const studio = this.#studio;
    const wanted = name ? `${studio.state.run} ${name}` : "";
    this.element.hidden = !name;
    if (row !== this.#facing) this.#face((this.#facing = row));
    if (wanted === this.#shown) return this.#play();
    this.#shown = wanted;
    if (!name) return void ([this.#walker, this.canvas.dataset.hash] = [undefined, ""]);
    try {
      const { image, layout } = await studio.busy("Making the sheet", studio.call("sheet", { name, unfinished: true }));
      if (wanted !== this.#shown) return;
      if (image.error) throw image.error;
      if (image.hash !== this.canvas.dataset.hash) {
        this.#walker = new Walker(this.canvas, layout, canvasOf(image));
        this.#face(this.#facing);
      }
      this.canvas.dataset.hash = image.hash;
      this.#play();
    } catch (error) {
      studio.report(error);
    }
  }

  /** @param {KeyboardEvent} event one that came while something else had the focus, or before the sheet did */
  steer(event) {
    this.canvas.focus();
    this.#walker?.press(event);
  }

  /** @param {string} [row] */
  #face(row) {
    const walker = this.#walker;
    if (walker) walker.pose.row = walker.layout.rows.find(({ name }) => name === row) ?? walker.pose.row;
  }

  #play() {
    if (this.#playing) return;
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      this.#playing = Boolean(this.element.offsetParent);
      if (this.#walker) this.#draw(this.#walker, now / 1000, Math.min(now - before, 50) / 1000);
      before = now;
      if (this.#playing) requestAnimationFrame(tick);
    };
    tick();
  }

  /** @type {(walker: Walker, clock: number, seconds: number) => void} */
  #draw(walker, clock, seconds) {
    const { cell, pivot, rows } = walker.layout;
    const [ground, line] = [this.canvas, this.#rows].map(
      (it) => /** @type {CanvasRenderingContext2D} */ (it.getContext("2d")),
    );
    const whole = (/** @type {number} */ scale) => (scale < 1 ? scale : Math.floor(scale));
    const unit = devicePixelRatio;
    walker.walk(seconds, NATURAL_SPEED * unit, 1 / unit);
    ground.clearRect(0, 0, ground.canvas.width, ground.canvas.height);
    drawGrid(ground);
    const zoom = whole(Math.min((0.6 * ground.canvas.height) / cell[1], 4 * unit));
    walker.confine(zoom);
    walker.draw(ground, walker.pose, zoom);
    this.canvas.dataset.heading = walker.pose.row.name;

    const pitch = line.canvas.width / rows.length;
    const scale = whole(Math.min(pitch / cell[0], (ROW_HEIGHT * unit) / cell[1]));
    const top = (line.canvas.height - LABEL * unit - cell[1] * scale) / 2 + 4 * unit;
    line.clearRect(0, 0, line.canvas.width, line.canvas.height);
    Object.assign(line, { font: `${11 * unit}px system-ui, sans-serif`, textAlign: "center" });
    rows.forEach((row, i) => {
      const middle = (i + 0.5) * pitch;
      walker.draw(
        line,
        { row, seconds: clock, x: middle + (pivot[0] - cell[0] / 2) * scale, y: top + pivot[1] * scale },
        scale,
      );
      line.fillStyle = row === walker.pose.row ? "#f0c987" : "#9b9993";
      line.fillText(row.name, middle, line.canvas.height - 9 * unit);
    });
  }
}
