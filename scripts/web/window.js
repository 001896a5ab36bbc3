/** A part of the field as a texture. It wraps round, so a view that moves sends only the chunks that are new to it. */
/** @import { Chunk, Field } from "./field.js" */
/** @import { Format } from "./gl.js" */
import { CHUNK, chunksUnder } from "./field.js";
import { Texture } from "./gl.js";

export class FieldWindow {
  #field;
  #texelsOf;
  #side = 1; // chunks; a power of two
  /** @type {Chunk[]} */
  #held = [];

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Field} field
   * @param {Format} format
   * @param {(chunk: Chunk) => ArrayBufferView} texelsOf
   */
  constructor(gl, field, format, texelsOf) {
    this.#field = field;
    this.#texelsOf = texelsOf;
    this.texture = new Texture(gl, format, [CHUNK, CHUNK]);
  }

  /** The texture, with an area in it. @param {number[]} area */
  over(area) {
    const [x0, y0, x1, y1] = chunksUnder(area);
    const side = 2 ** Math.ceil(Math.log2(Math.max(x1 - x0, y1 - y0, 0) + 1));
    if (side > this.#side) {
      const grown = new Texture(this.texture.gl, this.texture.format, [side * CHUNK, side * CHUNK]);
      this.texture.dispose();
      [this.texture, this.#side, this.#held] = [grown, side, []];
    }
    for (let y = y0; y <= y1; y++) {
      for (let x = x0; x <= x1; x++) {
        const [chunk, column, row] = [this.#field.chunk(x, y), x & (this.#side - 1), y & (this.#side - 1)];
        if (this.#held[row * this.#side + column] === chunk) continue;
        this.#held[row * this.#side + column] = chunk;
        this.texture.write(this.#texelsOf(chunk), [CHUNK, CHUNK], [column * CHUNK, row * CHUNK]);
      }
    }
    return this.texture;
  }
}
