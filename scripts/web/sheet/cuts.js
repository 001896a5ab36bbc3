// Shows how each source was cut: boxes on a picture of poses, or marks along a clip.

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/** @typedef {{ name: string, index: number, pieces: Box[], stands: number[] }} Frame */
/**
 * @typedef {object} Cut
 * @property {string} name
 * @property {string[]} doubts
 * @property {Frame[]} frames
 * @property {string} [picture] an address
 * @property {number[]} size the picture's
 * @property {number} count a clip's frames
 * @property {{ start: number, period: number }} [loop]
 */

const WIDTH = 960;
const COLORS = ["#ffe14d", "#4de1ff", "#ffffff"];

/** @type {(parent: Element, tag: string, attributes: object, text?: string) => Element} */
function shape(parent, tag, attributes, text = "") {
  const made = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/** @type {(parent: Element, cut: Cut) => void} */
function showPicture(parent, { picture, size: [width, height], frames }) {
  const unit = Math.max(width, 1.5 * height) / WIDTH;
  const svg = shape(parent, "svg", { viewBox: `0 0 ${width} ${height}`, width: width / unit, "font-size": 13 * unit });
  shape(svg, "image", { href: picture, width, height, opacity: 0.55, preserveAspectRatio: "none" });
  frames.forEach(({ name, pieces, stands: [x, y] }, i) => {
    const group = shape(svg, "g", { class: "pose", color: COLORS[i % COLORS.length] });
    pieces.forEach((box, piece) => shape(group, "rect", { ...box, class: piece ? "loose" : "body" }));
    shape(group, "path", { d: `M${x - 12 * unit} ${y}h${24 * unit}M${x} ${y - 8 * unit}v${16 * unit}` });
    const label = name.slice(name.lastIndexOf("/") + 1);
    shape(group, "text", { x: pieces[0].x + 3 * unit, y: pieces[0].y + 14 * unit }, label);
    shape(group, "title", {}, name);
  });
}

/** @type {(parent: Element, cut: Cut) => void} */
function showClip(parent, { count, loop, frames }) {
  const svg = shape(parent, "svg", { viewBox: `0 0 ${WIDTH} 48`, width: WIDTH, "font-size": 12 });
  const pitch = (WIDTH - 24) / count;
  const band = (/** @type {number} */ start, /** @type {number} */ length) => ({
    x: 12 + start * pitch,
    y: 4,
    width: Math.max(length * pitch - 1, 1),
    height: 24,
  });
  shape(svg, "rect", { ...band(0, count), class: "clip" });
  if (loop) shape(svg, "rect", { ...band(loop.start, loop.period), class: "loop" });
  let free = 0;
  for (const { name, index } of frames.sort((a, b) => a.index - b.index)) {
    const mark = band(index, 1);
    shape(shape(svg, "rect", { ...mark, class: "taken" }), "title", {}, name);
    if (mark.x < free) continue;
    shape(svg, "text", { x: mark.x + mark.width / 2, y: 43, "text-anchor": "middle" }, String(index));
    free = mark.x + 22;
  }
}

/** @type {(parent: HTMLElement, cuts: Cut[]) => void} */
export function showCuts(parent, cuts) {
  for (const cut of cuts) {
    const section = parent.appendChild(document.createElement("section"));
    const say = (/** @type {string} */ tag, /** @type {string} */ textContent, className = "") =>
      section.append(Object.assign(document.createElement(tag), { textContent, className }));
    say("h3", cut.name);
    for (const doubt of Array.from(cut.doubts)) say("p", `Check this: ${doubt}.`, "doubt");
    (cut.picture ? showPicture : showClip)(section, { ...cut, frames: Array.from(cut.frames) });
    const legend = cut.picture
      ? "Each pose has a box, and a cross where it stands. Dashed boxes are its loose parts."
      : `Yellow marks the frames that were taken, of ${cut.count}.${cut.loop ? " Blue is the loop." : ""}`;
    say("small", legend);
  }
}
