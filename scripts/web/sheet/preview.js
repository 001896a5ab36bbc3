// Plays each row of a sheet, and walks its figure about a stage.
import { onPageKey } from "../preview/keys.js";
import { showCuts } from "./cuts.js";
import { Walker, drawGrid } from "./walker.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {HTMLElement} canvas */
const contextOf = (canvas) =>
  /** @type {CanvasRenderingContext2D} */ (/** @type {HTMLCanvasElement} */ (canvas).getContext("2d"));

/** @type {import("./walker.js").Layout} */
const layout = JSON.parse(element("data").textContent ?? "");
const { cell, pivot, rows } = layout;
const sheet = /** @type {HTMLImageElement} */ (element("sheet"));
const stage = contextOf(element("stage"));
const zoom = Math.min(Math.max(Math.floor(256 / cell[1]), 1), 4);
const form = /** @type {HTMLFormElement} */ (element("controls"));
/** @param {string} name */
const control = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
const walker = new Walker(stage.canvas, layout, sheet, window);

const players = rows.map((row) => {
  const figure = element("rows").appendChild(document.createElement("figure"));
  const canvas = figure.appendChild(document.createElement("canvas"));
  Object.assign(canvas, { width: cell[0] * zoom, height: cell[1] * zoom });
  figure.appendChild(document.createElement("figcaption")).textContent = row.name;
  return contextOf(canvas);
});

function showControls() {
  for (const output of form.querySelectorAll("output")) {
    output.value = /** @type {HTMLInputElement} */ (output.previousElementSibling).value;
  }
  document.body.style.setProperty("--ground", control("ground").value);
}

let before = 0;
let played = 0;
let paused = false;
/** @param {number} now */
function tick(now) {
  const seconds = Math.min(now - before, 50) / 1000;
  before = now;
  if (!paused) played += seconds * control("rate").valueAsNumber;
  walker.walk(seconds, control("speed").valueAsNumber, control("rate").valueAsNumber);
  walker.confine(control("scale").valueAsNumber);
  stage.clearRect(0, 0, stage.canvas.width, stage.canvas.height);
  if (control("grid").checked) drawGrid(stage);
  walker.draw(stage, walker.pose, control("scale").valueAsNumber);
  element("heading").textContent = walker.pose.row.name;
  players.forEach((context, i) => {
    context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    walker.draw(context, { row: rows[i], seconds: played, x: pivot[0] * zoom, y: pivot[1] * zoom }, zoom);
  });
  requestAnimationFrame(tick);
}

form.addEventListener("input", showControls);
onPageKey(/^(Arrow|Key[WASD])/, (event) => walker.press(event));
onPageKey(/^Space/, ({ repeat }) => repeat || (paused = !paused));
showCuts(element("sources"), JSON.parse(element("cuts").textContent ?? ""));
control("scale").valueAsNumber = Math.min(zoom, Math.floor((4 * 380) / cell[1]) / 4);
showControls();
stage.canvas.focus();
sheet.decode().then(() => requestAnimationFrame(tick));
