// Plays mainSound: blocks are drawn a little ahead of the clock and queued.

export const SAMPLE_RATE = 44100;
const SIDE = 64;
const BLOCK = SIDE * SIDE;
const AHEAD = 0.5;

export class Sound {
  /** @type {AudioContext | undefined} */
  #context;
  #next = 0;
  /** The audio clock's time at sample 0. */
  #origin = 0;

  /** @param {import("./passes.js").Passes} passes */
  constructor(passes) {
    this.passes = passes;
  }

  /**
   * Left, right and two unused numbers for each sample of a block.
   * @param {number} index
   */
  block(index) {
    const { gl } = this.passes.device;
    const samples = new Float32Array(4 * BLOCK);
    this.passes.draw([SIDE, SIDE], { iFrame: [index], iTime: [0], iSampleRate: [SAMPLE_RATE] }, {});
    gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.FLOAT, samples);
    return samples;
  }

  /** @param {number} time where to start from, if it is not yet playing */
  feed(time) {
    if (!this.#context) {
      this.#context = new AudioContext({ sampleRate: SAMPLE_RATE });
      this.#next = Math.floor((time * SAMPLE_RATE) / BLOCK);
      this.#origin = 0.1 - (this.#next * BLOCK) / SAMPLE_RATE;
    }
    const context = this.#context;
    this.#next = Math.max(this.#next, Math.ceil(((context.currentTime - this.#origin) * SAMPLE_RATE) / BLOCK));
    const start = () => this.#origin + (this.#next * BLOCK) / SAMPLE_RATE;
    for (; start() < context.currentTime + AHEAD; this.#next++) {
      const samples = this.block(this.#next);
      const buffer = context.createBuffer(2, BLOCK, SAMPLE_RATE);
      for (const side of [0, 1]) {
        const clipped = (/** @type {unknown} */ _, /** @type {number} */ i) =>
          Math.min(Math.max(samples[4 * i + side] || 0, -1), 1);
        buffer.copyToChannel(Float32Array.from({ length: BLOCK }, clipped), side);
      }
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(start());
    }
  }

  stop() {
    this.#context?.close();
    this.#context = undefined;
  }
}
