/** The rig preview. It holds no evaluator: every frame comes from gmm. */
import { drawBones, drawGrid, drawMeshes } from "./overlay.js";
import { onPageKey } from "../preview/keys.js";
import { Parts } from "./parts.js";

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);

/** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
const make = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

/** @type {{ content: string, images: Record<string, string> }} */
const data = JSON.parse(element("data").textContent);
const packed = await (await fetch(data.content)).blob();
/** @type {import("./types").Content} */
const { state, setup, playback, shaders } = await new Response(
  packed.stream().pipeThrough(new DecompressionStream("gzip")),
).json();

const images = new Map();
for (const [region, url] of Object.entries(data.images)) {
  images.set(region, await createImageBitmap(await (await fetch(url)).blob(), { premultiplyAlpha: "premultiply" }));
}
const parts = new Parts(element("parts"), shaders, images);

/** The animation's index (-1 for the setup pose), and the time in frames. */
const now = { animation: -1, frame: 0, playing: true, ended: false, bone: "" };
const current = () => playback[now.animation] ?? setup;

/** One view for all the animations, so that the character keeps its size and place. */
function fit(/** @type {number} */ width, /** @type {number} */ height) {
  const boxes = [setup, ...playback].map(({ box }) => box);
  const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
  const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
  const scale = 0.92 * Math.min(width / (right - left), height / (bottom - top));
  return new DOMMatrix()
    .translate(width / 2, height / 2)
    .scale(scale)
    .translate(-(left + right) / 2, -(top + bottom) / 2);
}

function draw() {
  const { clientWidth, clientHeight } = element("stage");
  const [width, height] = [clientWidth, clientHeight].map((side) => Math.round(side * devicePixelRatio));
  for (const canvas of element("stage").children) {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }
  const view = fit(width, height);
  const index = Math.floor(now.frame);
  const { frames } = current();
  const [under, over] = ["under", "over"].map((id) => element(id).getContext("2d"));
  for (const context of [under, over]) context.clearRect(0, 0, width, height);
  if (element("grid").checked) drawGrid(under, view, setup.frames[0].bones[0]);
  parts.draw(state, frames[index], element("skin").value, view);
  if (element("meshes").checked) drawMeshes(over, view, state, frames[index]);
  if (element("bones").checked) drawBones(over, view, state, frames[index], now.bone);
  element("time").value = index;
  element("clock").value = `${(index / state.fps).toFixed(2)} s · ${index} / ${frames.length - 1}`;
  element("play").textContent = now.playing ? "Pause" : "Play";
  element("sheet").style.setProperty("--at", index / Math.max(frames.length - 1, 1));
}

/** A row for each bone, with a mark at each of its keys. */
function listKeys() {
  const seconds = (current().frames.length - 1) / state.fps;
  const rows = state.bones.map((bone) => {
    const keys = Object.values(state.animations[now.animation]?.bones[bone.name] ?? {}).flat();
    const marks = [...new Set(keys.map(({ time }) => time))].map((time) =>
      make("i", { style: `left: ${(100 * time) / seconds}%` }),
    );
    const point = (/** @type {string} */ name) => () => {
      now.bone = name;
      draw();
    };
    const label = make("span", { title: bone.role ?? bone.kind }, bone.label);
    return make(
      "li",
      { onpointerenter: point(bone.name), onpointerleave: point("") },
      label,
      make("div", {}, ...marks),
    );
  });
  element("sheet").replaceChildren(...rows);
}

function choose(/** @type {number} */ animation) {
  // One that played to its end was not paused, so the next plays too.
  Object.assign(now, { animation, frame: 0, playing: now.playing || now.ended, ended: false });
  [...element("animations").children].forEach((button, i) => (button.ariaPressed = String(i - 1 === animation)));
  element("time").max = current().frames.length - 1;
  listKeys();
  draw();
}

function seek(/** @type {number} */ frame) {
  const count = current().frames.length;
  Object.assign(now, { frame: (frame + count) % count, playing: false, ended: false });
  draw();
}

function toggle() {
  [now.playing, now.ended] = [!now.playing, false];
  if (now.frame >= current().frames.length - 1) now.frame = 0;
  draw();
}

let before = performance.now();
function tick(/** @type {number} */ time) {
  const last = current().frames.length - 1;
  if (now.playing && last > 0) {
    const shown = Math.floor(now.frame);
    now.frame += (Math.max(time - before, 0) / 1000) * state.fps * Number(element("speed").value);
    now.frame = state.animations[now.animation].loop ? now.frame % last : Math.min(now.frame, last);
    [now.playing, now.ended] = [now.frame < last, now.frame >= last];
    if (Math.floor(now.frame) !== shown) draw();
  }
  before = time;
  requestAnimationFrame(tick);
}

element("animations").append(
  ...["setup", ...state.animations.map(({ name }) => name)].map((name, i) =>
    make("button", { onclick: () => choose(i - 1) }, name),
  ),
);
element("skin").append(...state.skins.map((skin) => new Option(skin, skin)));
element("findings").append(...state.findings.map(({ level, message }) => make("li", { className: level }, message)));
element("play").onclick = toggle;
element("time").oninput = () => seek(Number(element("time").value));
element("view").onchange = draw;
addEventListener("resize", draw);
onPageKey(/^(Space|ArrowLeft|ArrowRight)$/, ({ code, repeat }) => {
  if (code !== "Space") seek(Math.floor(now.frame) + (code === "ArrowLeft" ? -1 : 1));
  else if (!repeat) toggle();
});
choose(playback.length > 0 ? 0 : -1);
requestAnimationFrame(tick);
document.body.dataset.state = "ready";
