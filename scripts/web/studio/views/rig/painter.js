// What is on the stage. At rest that is gmm's own picture; while something moves, the parts are drawn here.
import { canvasOf, h } from "../../kit/dom.js";
import { drawBones, drawMeshes } from "../../rig/overlay.js";
import { Parts } from "../../rig/parts.js";
import { hintOf, isHidden, isUnsure, placementOf, placing, stackOf } from "./layout.js";
import { handlesOf, matrixOf } from "./tools.js";

/** @typedef {import("./types.js").Look} Look */
/** @typedef {import("./types.js").Point} Point */
/** @typedef {import("../../types.js").Picture} Picture */
/** @typedef {CanvasRenderingContext2D} Context */

const [ACCENT, HINT, DOUBT, DARK] = ["#f0c987", "#6fe3ff", "#f28b82", "#161619"];
const CLEAR = new ImageData(1, 1);

/** @type {(context: Context, points: Point[], color: string, dashed?: boolean) => void} On whole screen pixels. */
function outline(context, points, color, dashed) {
  const unit = Math.round(devicePixelRatio);
  context.beginPath();
  for (const { x, y } of points) context.lineTo(Math.round(x) + unit / 2, Math.round(y) + unit / 2);
  context.closePath();
  Object.assign(context, { lineWidth: 3 * unit, strokeStyle: `${DARK}70` }).stroke();
  context.setLineDash(dashed ? [4 * unit, 3 * unit] : []);
  Object.assign(context, { lineWidth: unit, strokeStyle: color }).stroke();
  context.setLineDash([]);
}

/** @type {(context: Context, point: Point, shape: "square" | "disc" | "ring" | "dot", color: string) => void} */
function mark(context, point, shape, color) {
  const unit = Math.round(devicePixelRatio);
  const [x, y] = [point.x, point.y].map((side) => Math.round(side) + unit / 2);
  context.beginPath();
  if (shape === "square") context.rect(x - 3 * unit, y - 3 * unit, 6 * unit, 6 * unit);
  else context.arc(x, y, (shape === "dot" ? 2.5 : 4.5) * unit, 0, 7);
  Object.assign(context, { lineWidth: 3 * unit, strokeStyle: DARK }).stroke();
  Object.assign(context, { fillStyle: shape === "ring" ? DARK : color }).fill();
  Object.assign(context, { lineWidth: unit, strokeStyle: color }).stroke();
}

/** @type {(matrix: DOMMatrix, box: number[]) => Point[]} */
const cornersOf = (matrix, [x, y, width, height]) =>
  [0, 1, 3, 2].map((i) => matrix.transformPoint({ x: x + (i & 1) * width, y: y + (i >> 1) * height }));

export class Painter {
  /** The part under the pointer. */
  hovered = "";
  #canvas = h("canvas");
  /** @type {Parts | undefined} */ #parts;
  /** @type {Map<Picture, WebGLTexture>} */ #textures = new Map();
  #framed = "";
  #bench;
  #stage;

  /**
   * @param {import("./bench.js").Bench} bench
   * @param {import("../../kit/stage.js").Stage} stage
   */
  constructor(bench, stage) {
    this.#bench = bench;
    this.#stage = stage;
    stage.margin = 28;
    stage.overlay = (context) => bench.look && this.#paint(context, bench.look);
  }

  /** Draws, and fits the view to a rig or an animation that is new to it. */
  draw() {
    const { look, clip, still } = this.#bench;
    const stage = this.#stage;
    const { left = 0, top = 0, right = 0, bottom = 0 } = (clip && look?.clip?.box) ?? {};
    const [x, y] = [left, top].map((side) => Math.max(Math.ceil(-side), 0));
    const width = x + Math.ceil(Math.max(look?.state.width ?? 0, right));
    const height = y + Math.ceil(Math.max(look?.state.height ?? 0, bottom));
    stage.panes = look ? [{ picture: { width, height, pivot: [x, y], hash: "", rgba: CLEAR } }] : [];
    const framed = [look?.state.name, clip?.name].join();
    if (framed === this.#framed) stage.draw();
    else stage.fit();
    this.#framed = framed;
    stage.canvas.dataset.hash = still?.hash ?? "";
  }

  /** @type {(context: Context, look: Look) => void} */
  #paint(context, look) {
    const { mode, underlay, still } = this.#bench;
    const view = context.getTransform();
    const reference = mode === "Layout" && look.reference ? canvasOf(look.reference) : undefined;
    /** @type {(way: string, alpha: number, blend?: GlobalCompositeOperation) => void} */
    const lay = (way, alpha, blend = "source-over") => {
      if (!reference || underlay !== way) return;
      context.save();
      Object.assign(context, { globalAlpha: alpha, globalCompositeOperation: blend }).drawImage(reference, 0, 0);
      context.restore();
    };
    context.imageSmoothingEnabled = view.a < 1;
    if (reference && underlay === "difference")
      Object.assign(context, { fillStyle: "#000" }).fillRect(0, 0, reference.width, reference.height);
    lay("under", 0.35);
    if (mode === "Layout") this.#paintLayout(context, look, Boolean(still));
    else this.#paintFloor(context, look);
    if (still) {
      const [x, y] = mode === "Layout" ? [0, 0] : this.#corner(look, still);
      context.drawImage(canvasOf(still), x, y);
    } else if (mode !== "Layout") this.#paintPose(context, look, view);
    if (mode === "Layout") this.#paintGhost(context, look);
    lay("over", 0.5);
    lay("difference", 1, "difference");
    context.resetTransform();
    this.#paintMarks(context, look, view);
  }

  /** @type {(look: Look, picture: Picture) => number[]} Where a picture of a pose lies. Its pivot is the origin. */
  #corner({ state }, { pivot = [0, 0] }) {
    const { matrix, offset } = state.bones[0];
    return [matrix[4] - (offset?.x ?? 0) - pivot[0], matrix[5] - (offset?.y ?? 0) - pivot[1]];
  }

  /** @type {(context: Context, look: Look, onlyOutside: boolean) => void} gmm's picture ends at the reference's edge. */
  #paintLayout(context, look, onlyOutside) {
    const bench = this.#bench;
    context.save();
    if (onlyOutside)
      context.clip(new Path2D(`M-1e5 -1e5H1e5V1e5H-1e5ZM0 0H${look.state.width}V${look.state.height}H0Z`), "evenodd");
    const view = context.getTransform();
    for (const part of stackOf(bench)) {
      const placement = placementOf(bench, part);
      if (!placement || isHidden(bench, part)) continue;
      const corners = cornersOf(placing(part, placement), [0, 0, part.width, part.height]);
      const inside = corners.every(({ x, y }) => x >= 0 && y >= 0 && x <= look.state.width && y <= look.state.height);
      if (onlyOutside && inside) continue;
      context.imageSmoothingEnabled = view.a * placement.scale < 2;
      context.setTransform(view.multiply(placing(part, placement)));
      context.drawImage(canvasOf(look.parts[part.name]), 0, 0);
    }
    context.restore();
  }

  /** @type {(context: Context, look: Look) => void} A part that is being dragged or judged shows through others. */
  #paintGhost(context, look) {
    const bench = this.#bench;
    const { part } = bench;
    const matrix = part && (bench.draft.placement || isUnsure(bench, part)) && matrixOf(bench, part);
    if (!matrix) return;
    context.save();
    context.setTransform(context.getTransform().multiply(matrix));
    Object.assign(context, { globalAlpha: 0.35 }).drawImage(canvasOf(look.parts[part.name]), 0, 0);
    context.restore();
  }

  /** @type {(context: Context, look: Look) => void} */
  #paintFloor(context, { state }) {
    if (!state.bones.length) return;
    context.fillStyle = "#ffffff28";
    context.fillRect(-1e4, Math.round(state.bones[0].matrix[5]), 2e4, 1 / context.getTransform().a);
  }

  /** @type {(context: Context, look: Look, view: DOMMatrix) => void} At the reference's resolution, as gmm draws it. */
  #paintPose(context, look, view) {
    const { pose, skin } = this.#bench;
    if (!pose) return;
    const parts = (this.#parts ??= new Parts(this.#canvas, look.shaders, new Map()));
    const [{ gl }, pictures] = [parts, Object.values(look.textures)];
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, true);
    for (const [picture, texture] of this.#textures)
      if (!pictures.includes(picture) && this.#textures.delete(picture)) gl.deleteTexture(texture);
    for (const [region, picture] of Object.entries(look.textures)) {
      const texture = this.#textures.get(picture) ?? parts.upload(picture.rgba);
      this.#textures.set(picture, texture);
      parts.textures.set(region, texture);
    }
    const scale = Math.min(view.a, 1);
    const [left, top] = [-view.e, -view.f].map((side) => Math.floor(side / view.a));
    const [width, height] = [context.canvas.width, context.canvas.height].map(
      (side) => Math.ceil((side * scale) / view.a) + 1,
    );
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    parts.draw(look.state, pose, skin, new DOMMatrix().scale(scale).translate(-left, -top));
    context.drawImage(this.#canvas, left, top, width / scale, height / scale);
  }

  /** @type {(context: Context, look: Look, view: DOMMatrix) => void} In screen pixels. */
  #paintMarks(context, { state }, view) {
    const bench = this.#bench;
    const { mode, pose, part, draft } = bench;
    for (const other of bench.playing ? [] : state.parts) {
      const boxed = other === part && (mode === "Layout" || mode === "Variants");
      const color = boxed ? ACCENT : other.name === this.hovered && other !== part && "#e4e1db90";
      const matrix = matrixOf(bench, other);
      if (!matrix) continue;
      const onScreen = view.multiply(matrix);
      if (color) outline(context, cornersOf(onScreen, [0, 0, other.width, other.height]), color);
      if (mode === "Layout" && isUnsure(bench, other))
        mark(context, onScreen.transformPoint({ x: other.width / 2, y: other.height / 2 }), "dot", DOUBT);
    }
    const hint = mode === "Layout" && part && (draft.hint ?? hintOf(bench, part));
    if (hint) outline(context, cornersOf(view, hint), HINT, true);
    if (pose && bench.bones && !bench.playing && (mode === "Bones" || mode === "Animate")) {
      const slots = mode === "Bones" ? state.slots.filter(({ bone }) => bone === bench.chosen) : [];
      drawMeshes(context, view, { ...state, slots }, pose);
      drawBones(context, view, state, pose, bench.chosen);
    }
    for (const { role, point, from } of handlesOf(bench, view.a).reverse()) {
      const onScreen = view.transformPoint(point);
      if (from) outline(context, [view.transformPoint(from), onScreen], ACCENT);
      mark(context, onScreen, role === "turn" ? "ring" : role === "joint" ? "disc" : "square", ACCENT);
    }
  }
}
