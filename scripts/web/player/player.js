// A shader, then the effects that are on, then the look, on one canvas.
import { Controls } from "./controls.js";
import { Look } from "./look.js";
import { Passes } from "./passes.js";
import { Quality } from "./quality.js";
import { SAMPLE_RATE, Sound } from "./sound.js";
import { Failure, Stage } from "./stage.js";
import { Surface } from "./surfaces.js";

const MAX_PIXEL_RATIO = 1.5;

export class Player {
  look = new Look();
  controls = new Controls();
  quality = new Quality();
  /** Shown where an image is clear. */
  backdrop = [0, 0, 0];
  time = 0;
  frame = 0;
  /** Places in the show's effects, in the order they were turned on. @type {number[]} */
  active = [];
  /** @type {Passes | undefined} */
  passes;
  /** @type {Sound | undefined} */
  sound;
  /** Compiled when first used. @type {Passes[]} */
  #effects = [];
  /** @type {Surface | undefined} */
  #picture;
  /** @type {import("./types.js").Values} */
  #values = {};

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./types.js").Show} show
   */
  constructor(canvas, show) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (!gl) throw new Failure("context", "This page needs WebGL 2, which this browser lacks or has turned off.");
    for (const name of ["EXT_color_buffer_float", "OES_texture_float_linear"]) {
      if (!gl.getExtension(name)) throw new Failure("context", `This page needs WebGL's ${name}.`);
    }
    this.canvas = canvas;
    this.show = show;
    this.device = { gl, shaders: show.shaders, images: show.images };
    this.framebuffer = gl.createFramebuffer();
    this.keyboard = new Surface(gl, "flat", [256, 3, 1], gl.R8);
    const input = /** @type {const} */ ({ filter: "nearest", wrap: "clamp" });
    this.finish = new Stage(this.device, show.shaders["look.frag"], { iChannel0: input }, ["look.frag"]);
    // ES 1.00 has no gl_VertexID.
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(0);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
  }

  /** @param {Passes} passes takes the place of what was playing */
  async play(passes) {
    const { sound } = passes.program;
    const voice = sound && new Sound(await new Passes(this.device, sound).load());
    await passes.load();
    this.reset();
    this.passes?.dispose();
    this.sound?.passes.dispose();
    [this.passes, this.sound, this.quality] = [passes, voice, new Quality()];
    this.canvas.classList.toggle("fixed", passes.program.size !== undefined);
  }

  reset() {
    this.time = this.frame = 0;
    this.#picture = undefined;
    this.passes?.rewind();
    this.sound?.stop();
  }

  /** @param {number} index into the show's effects */
  toggle(index) {
    this.#effects[index] ??= new Passes(this.device, this.show.effects[index].program);
    this.active = this.active.includes(index) ? this.active.filter((on) => on !== index) : [...this.active, index];
  }

  /** @param {import("./types.js").Program} program */
  #size({ size, feedback }) {
    // A change of size empties the buffers, so a shader with feedback is never made coarser.
    const scale = Math.min(devicePixelRatio, MAX_PIXEL_RATIO) * this.look.values.scale;
    const factor = scale * (feedback ? 1 : this.quality.scale);
    return size ?? [innerWidth, innerHeight].map((side) => Math.max(Math.round(side * factor), 1));
  }

  /** @param {number[]} [size] an image's, which is enlarged by whole screen pixels so that fine patterns stay even */
  #fit(size) {
    const most = size ? Math.min(innerWidth / size[0], innerHeight / size[1]) * devicePixelRatio : 1;
    const zoom = (Math.floor(most) || most) / devicePixelRatio;
    [this.canvas.style.width, this.canvas.style.height] = size?.map((side) => `${side * zoom}px`) ?? ["", ""];
  }

  /** @param {number} [seconds] since the last frame; without them, the same moment is shown again */
  draw(seconds) {
    const { canvas, passes, controls } = this;
    const { gl } = this.device;
    if (!passes) return;
    const size = this.#size(passes.program);
    if (canvas.width !== size[0] || canvas.height !== size[1]) {
      [canvas.width, canvas.height] = size;
      this.#picture = undefined;
      if (passes.program.feedback) this.frame = 0;
    }
    this.#fit(passes.program.size);
    const { speed, fps, dim, tintMix, blur } = this.look.values;
    // Drawing a shader with feedback again would move it on.
    if (seconds !== undefined || !this.#picture || !passes.program.feedback) {
      const date = new Date();
      const sinceMidnight = (date.getTime() - new Date(date).setHours(0, 0, 0, 0)) / 1000;
      if (this.frame > 0) this.time += (seconds ?? 0) * speed;
      if (seconds === undefined && this.#picture) this.frame--;
      this.#values = {
        iTime: [this.time],
        iTimeDelta: [seconds || 1 / fps],
        iFrameRate: [seconds ? 1 / seconds : fps],
        iFrame: [this.frame++],
        iSampleRate: [SAMPLE_RATE],
        iMouse: [...controls.mouse],
        iDate: [date.getFullYear(), date.getMonth(), date.getDate(), sinceMidnight],
      };
      this.keyboard.fill(controls.keys);
      this.#picture = passes.draw(size, this.#values, { keyboard: this.keyboard });
      controls.endFrame();
    }
    const result = this.active.reduce(
      (picture, index) => this.#effects[index].draw(size, this.#values, { picture }),
      this.#picture,
    );
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, size[0], size[1]);
    this.finish.draw({ dim: [dim], tintMix: [tintMix], tint: this.look.tint, backdrop: this.backdrop }, () => result);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    canvas.style.filter = blur > 0 ? `blur(${blur}px)` : "";
  }
}
