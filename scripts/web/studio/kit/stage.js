// A canvas that shows pictures at a whole number of device pixels each, with zoom and pan. Several panes share them.
import { next } from "./data.js";
import { button, canvasOf, h } from "./dom.js";

/** @typedef {import("../types.js").Picture} Picture */
/** @typedef {{ picture?: Picture, caption?: string }} Pane a picture's pivot, or else its middle, lies at (0, 0) */

const ZOOMS = [1 / 16, 1 / 8, 1 / 6, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48, 64];
const LARGEST_FIT = 12;
const CHECK = 8;

/** @type {Record<string, [string, string]>} */
const BACKDROPS = {
  checks: ["#26262b", "#2d2d33"],
  black: ["#000", "#000"],
  white: ["#fff", "#fff"],
  pink: ["#e0359b", "#e0359b"],
};

/** @type {(picture: Picture) => number[]} */
const anchorOf = ({ pivot, width, height }) => pivot ?? [width >> 1, height >> 1];

export class Stage {
  canvas = h("canvas");
  element = h("div", { className: "stage" }, this.canvas);
  /** Device pixels to one of the picture's. */
  zoom = 1;
  /** The point in the middle of each pane. */
  center = [0, 0];
  backdrop = "checks";
  /** CSS pixels that a fit leaves free all round, for an overlay. */
  margin = 0;
  /** @type {(context: CanvasRenderingContext2D, pane: Pane) => void} Draws over a pane, in its own units. */
  overlay = () => {};
  /** @type {Pane[]} */ panes = [];
  #fitted = true;
  #backdropButton = button("", () => this.#nextBackdrop(), "Backdrop (D)");
  zoomButton = button("", () => this.fit(), "Fit (0)");

  constructor() {
    const { canvas } = this;
    new ResizeObserver(([{ devicePixelContentBoxSize, contentRect }]) => {
      const [box] = devicePixelContentBoxSize ?? [];
      const [width, height] = [contentRect.width, contentRect.height].map((side) => side * devicePixelRatio);
      const exact = box && Math.abs(box.inlineSize - width) < 2;
      [canvas.width, canvas.height] = exact ? [box.inlineSize, box.blockSize] : [Math.round(width), Math.round(height)];
      if (this.#fitted) this.fit();
      else this.draw();
    }).observe(canvas);
    let turned = 0;
    canvas.onwheel = (event) => {
      event.preventDefault();
      turned += event.deltaY * (event.deltaMode ? 30 : 1);
      if (Math.abs(turned) < 50) return;
      this.zoomBy(-Math.sign(turned), this.pointAt(event));
      turned = 0;
    };
    canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) this.pan(-event.movementX, -event.movementY);
    };
    canvas.ondblclick = () => this.fit();
  }

  /** Panes lie side by side, or one over the other if the pictures are then larger. */
  get #cell() {
    const { width, height } = this.canvas;
    const { width: across = 1, height: down = 1 } = this.panes.at(-1)?.picture ?? {};
    const count = this.panes.length || 1;
    const stacked =
      Math.min(width / across, height / count / down) > 1.3 * Math.min(width / count / across, height / down);
    return stacked ? [width, Math.floor(height / count)] : [Math.floor(width / count), height];
  }

  /**
   * The point under the pointer.
   * @param {MouseEvent} event
   */
  pointAt({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const cell = this.#cell;
    const at = [clientX - left, clientY - top].map((side, i) => (side * devicePixelRatio) % cell[i]);
    return at.map((side, i) => (side - this.#offset(cell, i)) / this.zoom);
  }

  /** @type {(cell: number[], axis: number) => number} Where (0, 0) lies in a pane. */
  #offset(cell, axis) {
    return Math.round(cell[axis] / 2 - this.center[axis] * this.zoom);
  }

  /** @type {(x: number, y: number) => void} By CSS pixels. */
  pan(x, y) {
    this.center = [x, y].map((by, i) => this.center[i] + (by * devicePixelRatio) / this.zoom);
    this.#fitted = false;
    this.draw();
  }

  /** @type {(steps: number, about?: number[]) => void} In if steps is positive. */
  zoomBy(steps, about = this.center) {
    const zoom =
      (steps > 0 ? ZOOMS.find((it) => it > this.zoom) : ZOOMS.filter((it) => it < this.zoom).at(-1)) ?? this.zoom;
    this.center = this.center.map((side, i) => about[i] + ((side - about[i]) * this.zoom) / zoom);
    [this.zoom, this.#fitted] = [zoom, false];
    this.draw();
  }

  /** @type {import("../types.js").Keys} */
  keys = {
    "+ = -": ["Zoom", ({ key }) => this.zoomBy(key === "-" ? -1 : 1)],
    "0 f": ["Fit", () => this.fit()],
    d: ["Backdrop", () => this.#nextBackdrop()],
  };

  #nextBackdrop() {
    this.backdrop = next(Object.keys(BACKDROPS), this.backdrop);
    this.draw();
  }

  /** Buttons for the backdrop and the zoom. */
  tools() {
    const [smaller, larger] = [
      button("−", () => this.zoomBy(-1), "Zoom out (-)"),
      button("+", () => this.zoomBy(1), "Zoom in (+)"),
    ];
    return [this.#backdropButton, h("div", { className: "segments zoom" }, smaller, this.zoomButton, larger)];
  }

  fit() {
    const pictures = this.panes.flatMap(({ picture }) => picture ?? []);
    this.#fitted = true;
    if (!pictures.length) return this.draw();
    const low = [0, 1].map((i) => Math.min(...pictures.map((picture) => -anchorOf(picture)[i])));
    const high = [0, 1].map((i) => Math.max(...pictures.map((it) => (i ? it.height : it.width) - anchorOf(it)[i])));
    const room = Math.min(
      ...this.#cell.map((side, i) => (side - 2 * this.margin * devicePixelRatio) / (high[i] - low[i])),
    );
    // A small sprite keeps a margin to grow and move in.
    const wanted = Math.min(room > 3 ? 0.8 * room : room, LARGEST_FIT * devicePixelRatio);
    this.zoom = wanted < 1 ? Math.max(wanted, 0.01) : (ZOOMS.filter((zoom) => zoom <= wanted).at(-1) ?? 1);
    this.center = low.map((side, i) => (side + high[i]) / 2);
    this.draw();
  }

  /** @type {(context: CanvasRenderingContext2D) => CanvasPattern} */
  #checks(context) {
    const side = Math.round(CHECK * devicePixelRatio);
    const tile = new OffscreenCanvas(2 * side, 2 * side);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
    for (const i of [0, 1, 2, 3]) {
      pen.fillStyle = BACKDROPS[this.backdrop][(i ^ (i >> 1)) & 1];
      pen.fillRect((i & 1) * side, (i >> 1) * side, side, side);
    }
    return /** @type {CanvasPattern} */ (context.createPattern(tile, "repeat"));
  }

  draw() {
    if (!this.canvas.width || !this.canvas.height) return;
    const context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const [cell, { zoom }, scale] = [this.#cell, this, devicePixelRatio];
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.panes.forEach((pane, i) => {
      const { picture, caption } = pane;
      context.save();
      context.translate(
        .../** @type {[number, number]} */ (cell[0] < this.canvas.width ? [i * cell[0], 0] : [0, i * cell[1]]),
      );
      context.beginPath();
      context.rect(0, 0, cell[0], cell[1]);
      context.clip();
      const [x, y] = [this.#offset(cell, 0), this.#offset(cell, 1)];
      if (picture) {
        const [left, top] = anchorOf(picture).map((side, axis) => (axis ? y : x) - Math.round(side * zoom));
        const [width, height] = [picture.width, picture.height].map((side) => Math.round(side * zoom));
        context.fillStyle = this.#checks(context);
        context.fillRect(left, top, width, height);
        context.imageSmoothingEnabled = zoom < 1;
        context.imageSmoothingQuality = "high";
        context.drawImage(canvasOf(picture), left, top, width, height);
      }
      context.fillStyle = "#303036";
      if (i)
        context.fillRect(
          0,
          0,
          .../** @type {[number, number]} */ (cell[0] < this.canvas.width ? [1, cell[1]] : [cell[0], 1]),
        );
      if (caption) {
        context.font = `${12 * scale}px system-ui, sans-serif`;
        context.fillStyle = "#161619d0";
        context.fillRect(6 * scale, 6 * scale, context.measureText(caption).width + 12 * scale, 20 * scale);
        context.fillStyle = "#b9b6b0";
        context.fillText(caption, 12 * scale, 20 * scale);
      }
      context.transform(zoom, 0, 0, zoom, x, y);
      this.overlay(context, pane);
      context.restore();
    });
    this.zoomButton.textContent = `${Math.round(100 * this.zoom)}%`;
    this.#backdropButton.textContent = this.backdrop;
  }

  /**
   * The pixel of the last pane's picture under the pointer.
   * @param {MouseEvent} event
   */
  pixelAt(event) {
    const picture = this.panes.at(-1)?.picture;
    if (!picture) return undefined;
    const [x, y] = this.pointAt(event).map((side, i) => Math.floor(side + anchorOf(picture)[i]));
    if (x < 0 || y < 0 || x >= picture.width || y >= picture.height) return undefined;
    const at = 4 * (y * picture.width + x);
    return { x, y, rgba: [...picture.rgba.data.subarray(at, at + 4)] };
  }
}
