// Runs a program's passes in order, as gmm's own runner does.
import { Stage } from "./stage.js";
import { loadFilm, Surface } from "./surfaces.js";

const GL = globalThis.WebGL2RenderingContext;
const CUBE_SIZE = [1024, 1024, 1];

export class Passes {
  /** @type {Map<import("./types.js").Input, Surface[]>} */
  #films = new Map();
  /** For each pass, its latest picture, and a spare one if it reads itself. @type {Surface[][]} */
  #targets = [];

  /**
   * @param {import("./stage.js").Device} device
   * @param {import("./types.js").Program} program
   */
  constructor(device, program) {
    this.device = device;
    this.program = program;
    this.stages = program.passes.map((pass) => new Stage(device, pass.source, pass.inputs, program.files));
  }

  async load() {
    for (const input of this.program.passes.flatMap((pass) => Object.values(pass.inputs))) {
      if (input.images) this.#films.set(input, await loadFilm(this.device.gl, input, this.device.images));
    }
    return this;
  }

  /** Buffers start from zero again. */
  rewind() {
    for (const surface of this.#targets.flat()) surface.dispose();
    this.#targets = [];
  }

  /**
   * @param {number[]} size
   * @param {import("./types.js").Values} values
   * @param {Record<string, Surface>} live
   * @returns {Surface} the last pass's picture
   */
  draw([width, height], values, live) {
    const { gl } = this.device;
    const { passes, opaque } = this.program;
    const size = [width, height, 1];
    if (String(this.#targets.at(-1)?.[0].size) !== String(size)) {
      this.rewind();
      this.#targets = passes.map(({ kind, inputs }, i) =>
        Array.from({ length: Object.values(inputs).some((input) => input.pass === i + 1) ? 2 : 1 }, () =>
          kind === "cubemap"
            ? new Surface(gl, "cube", CUBE_SIZE, GL.RGBA16F)
            : new Surface(gl, "flat", size, kind === "image" && opaque ? GL.RGBA8 : GL.RGBA32F),
        ),
      );
    }
    passes.forEach(({ kind, inputs, uniforms }, i) => {
      const target = /** @type {Surface} */ (this.#targets[i].at(-1));
      for (let face = 0; face < (kind === "cubemap" ? 6 : 1); face++) {
        target.attach(face);
        if (kind === "image") gl.clearBufferfv(GL.COLOR, 0, [0, 0, 0, opaque ? 1 : 0]);
        gl.colorMask(true, true, true, !(kind === "image" && opaque));
        this.stages[i].draw({ ...values, iResolution: target.size, gmm_face: [face], ...uniforms }, (name) => {
          const input = inputs[name];
          const film = this.#films.get(input);
          if (film) return film[Math.floor(values.iTime[0] * (input.fps ?? 0) + 1e-6) % film.length];
          return input.pass ? this.#targets[input.pass - 1][0] : live[input.live ?? ""];
        });
        gl.colorMask(true, true, true, true);
      }
      this.#targets[i].reverse();
    });
    return this.#targets[passes.length - 1][0];
  }

  dispose() {
    this.rewind();
    for (const owned of [...this.stages, ...[...this.#films.values()].flat()]) owned.dispose();
  }
}
