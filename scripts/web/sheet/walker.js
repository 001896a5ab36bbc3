// A sheet's figure, which the keys walk about.

/** @typedef {{ name: string, frames: number, fps: number }} Row */
/** @typedef {{ cell: number[], pivot: number[], rows: Row[] }} Layout what a sheet's JSON holds */
/** @typedef {{ row: Row, seconds: number, x: number, y: number }} Pose x and y are where its feet go */

export const NATURAL_SPEED = 170; // pixels a second, at which a walk plays at its own frame rate
const GRID = 40;
const COMPASS = ["E", "SE", "S", "SW", "W", "NW", "N", "NE"];

export class Walker {
  /** @type {Set<string>} */ #held = new Set();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Layout} layout
   * @param {CanvasImageSource} sheet
   * @param {GlobalEventHandlers} [keys] what sees the keys released, if others than the canvas pass them to `press`
   */
  constructor(canvas, layout, sheet, keys = canvas) {
    this.canvas = canvas;
    this.layout = layout;
    this.sheet = sheet;
    const row = layout.rows.find(({ name }) => name === "S") ?? layout.rows[0];
    /** @type {Pose} */
    this.pose = { x: canvas.width >> 1, y: Math.round(0.73 * canvas.height), row, seconds: 0 };
    canvas.onkeydown = (event) => this.press(event);
    keys.onkeyup = (event) => void this.#held.delete(event.code);
    keys.onblur = () => this.#held.clear();
  }

  /** @param {KeyboardEvent} event a key that it walks by until the canvas sees it released */
  press(event) {
    if (event.ctrlKey || event.metaKey || !/^(Arrow|Key[WASD])/.test(event.code)) return;
    event.preventDefault();
    this.#held.add(event.code);
  }

  /** @param {string[]} codes */
  #pressed(...codes) {
    return Number(codes.some((code) => this.#held.has(code)));
  }

  /** @type {(seconds: number, speed: number, rate: number) => void} */
  walk(seconds, speed, rate) {
    const { pose } = this;
    const dx = this.#pressed("KeyD", "ArrowRight") - this.#pressed("KeyA", "ArrowLeft");
    const dy = this.#pressed("KeyS", "ArrowDown") - this.#pressed("KeyW", "ArrowUp");
    const distance = speed * seconds;
    pose.seconds = dx || dy ? pose.seconds + (distance / NATURAL_SPEED) * rate : 0;
    if (!dx && !dy) return;
    const heading = COMPASS.at(Math.round(Math.atan2(dy, dx) / (Math.PI / 4)));
    const stride = distance / Math.hypot(dx, dy);
    pose.row = this.layout.rows.find(({ name }) => name === heading) ?? pose.row;
    pose.x += dx * stride;
    pose.y += dy * stride;
  }

  /** @param {number} scale Keeps the whole figure on the canvas at that scale, or its feet if it is too large. */
  confine(scale) {
    const { pose, canvas } = this;
    const [side, tall] = this.layout.pivot.map((length) => length * scale);
    const margin = Math.min(side, canvas.width / 2);
    pose.x = Math.min(Math.max(pose.x, margin), canvas.width - margin);
    pose.y = Math.min(Math.max(pose.y, tall), canvas.height);
  }

  /** @type {(context: CanvasRenderingContext2D, pose: Pose, scale: number) => void} */
  draw(context, { row, seconds, x, y }, scale) {
    const { cell, pivot, rows } = this.layout;
    const [width, height] = cell;
    const [column, line] = [Math.floor(seconds * row.fps) % row.frames, rows.indexOf(row)];
    const [left, top] = [Math.round(x - pivot[0] * scale), Math.round(y - pivot[1] * scale)];
    context.imageSmoothingEnabled = scale < 1;
    context.drawImage(
      this.sheet,
      column * width,
      line * height,
      width,
      height,
      left,
      top,
      width * scale,
      height * scale,
    );
  }
}

/** @param {CanvasRenderingContext2D} context */
export function drawGrid(context) {
  const { width, height } = context.canvas;
  context.fillStyle = "#8884";
  for (let x = GRID; x < width; x += GRID) context.fillRect(x, 0, 1, height);
  for (let y = GRID; y < height; y += GRID) context.fillRect(0, y, width, 1);
}
