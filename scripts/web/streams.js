/** What is sent to the shaders afresh for each pass: rectangles to draw, and lists of numbers to read. */
/** @import { Program } from "./gl.js" */
import { Texture } from "./gl.js";
import { WHOLE } from "./layout.js";

const ROW = 4 * WHOLE.NOTES_WIDTH; // numbers
const VERTEX = 10; // numbers: its place, and the two attributes of quads.vert
const CORNERS = [0, 1, 3, 2, 0, 3]; // both triangles end on the one that holds the flat attributes

/** Texels of four numbers, which a shader reads by their index with note(). */
export class Notes {
  #numbers = new Float32Array(ROW);
  #used = 0;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.texture = new Texture(gl, "RGBA32F", [WHOLE.NOTES_WIDTH, 1]);
  }

  /** The index of the next texel. */
  get end() {
    return this.#used / 4;
  }

  /** @param {number[]} numbers */
  add(numbers) {
    while (this.#used + numbers.length > this.#numbers.length) {
      const held = this.#numbers;
      (this.#numbers = new Float32Array(2 * held.length)).set(held);
    }
    for (let i = 0; i < numbers.length; i++) this.#numbers[this.#used++] = numbers[i];
  }

  /** Returns the texture with what was added, and starts again. */
  send() {
    const rows = Math.ceil(this.#used / ROW);
    if (rows > this.texture.size[1]) {
      this.texture.dispose();
      this.texture = new Texture(this.texture.gl, "RGBA32F", [WHOLE.NOTES_WIDTH, this.#numbers.length / ROW]);
    }
    this.#used = 0;
    return this.texture.write(this.#numbers, [WHOLE.NOTES_WIDTH, rows]);
  }
}

/** Draws rectangles. In software, instances are far slower than this. */
export class Quads {
  #gl;
  #array;
  #buffer;
  #vertices = new Float32Array(0);

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    gl.bindVertexArray((this.#array = gl.createVertexArray()));
    gl.bindBuffer(gl.ARRAY_BUFFER, (this.#buffer = gl.createBuffer()));
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    [0, 2, 6].forEach((first, i) => {
      gl.enableVertexAttribArray(i);
      gl.vertexAttribPointer(i, i ? 4 : 2, gl.FLOAT, false, VERTEX * 4, first * 4);
    });
    gl.bindVertexArray(null);
  }

  /**
   * @param {Program} program
   * @param {object} values its uniforms
   * @param {number[][]} quads left, top, right and bottom, and up to eight numbers for the fragment shader
   */
  draw(program, values, quads) {
    const gl = this.#gl;
    gl.bindVertexArray(this.#array);
    if (quads.length * 4 * VERTEX > this.#vertices.length) {
      this.#vertices = new Float32Array(2 * quads.length * 4 * VERTEX);
      const indices = new Uint32Array(2 * quads.length * 6).map((_, i) => 4 * Math.floor(i / 6) + CORNERS[i % 6]);
      gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    }
    const vertices = this.#vertices;
    let at = 0;
    for (const quad of quads) {
      for (let corner = 0; corner < 4; corner++, at += VERTEX) {
        vertices[at] = quad[corner & 1 ? 2 : 0];
        vertices[at + 1] = quad[corner & 2 ? 3 : 1];
      }
      for (let i = 4; i < quad.length; i++) vertices[at - VERTEX + i - 2] = quad[i];
    }
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.bufferData(gl.ARRAY_BUFFER, vertices.subarray(0, at), gl.STREAM_DRAW);
    program.use(values);
    gl.drawElements(gl.TRIANGLES, quads.length * 6, gl.UNSIGNED_INT, 0);
    gl.bindVertexArray(null);
  }
}
