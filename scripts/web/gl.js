/** The little of WebGL2 that the renderer needs: textures, targets and programs. */
import shaders from "./shaders.js";

const GL = globalThis.WebGL2RenderingContext;

/** @typedef {"RGBA8" | "RGB32F" | "RGBA32F" | "R8UI" | "R32UI" | "RGBA32UI" | "DEPTH_COMPONENT16"} Format */
/** @typedef {{ handle: WebGLTexture, kind: number }} Texture */

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Format} format
 * @param {number[]} size two sides, or three for a volume
 * @param {Uint8Array | Float32Array | ImageBitmap} [content]
 * @returns {Texture}
 */
export function createTexture(gl, format, [width, height, depth], content) {
  const kind = depth ? GL.TEXTURE_3D : GL.TEXTURE_2D;
  const limit = gl.getParameter(depth ? GL.MAX_3D_TEXTURE_SIZE : GL.MAX_TEXTURE_SIZE);
  if (Math.max(width, height) > limit) {
    throw new Error(`a texture of ${width}x${height} is needed, and this device's limit is ${limit} a side`);
  }
  const handle = gl.createTexture();
  gl.bindTexture(kind, handle);
  gl.texParameteri(kind, GL.TEXTURE_MIN_FILTER, GL.NEAREST);
  gl.texParameteri(kind, GL.TEXTURE_MAG_FILTER, GL.NEAREST);
  if (depth) gl.texStorage3D(kind, 1, GL[format], width, height, depth);
  else gl.texStorage2D(kind, 1, GL[format], width, height);

  gl.pixelStorei(GL.UNPACK_ALIGNMENT, 1);
  if (content instanceof ImageBitmap) gl.texSubImage2D(kind, 0, 0, 0, GL.RGBA, GL.UNSIGNED_BYTE, content);
  else if (content instanceof Float32Array) gl.texSubImage2D(kind, 0, 0, 0, width, height, GL.RGB, GL.FLOAT, content);
  else if (content && depth) {
    gl.texSubImage3D(kind, 0, 0, 0, 0, width, height, depth, GL.RED_INTEGER, GL.UNSIGNED_BYTE, content);
  } else if (content) gl.texSubImage2D(kind, 0, 0, 0, width, height, GL.RGBA, GL.UNSIGNED_BYTE, content);
  return { handle, kind };
}

/**
 * Writes rows of numbers, four to a texel, at the top left of an RGBA32F texture.
 * @param {WebGL2RenderingContext} gl
 * @param {Texture} texture
 * @param {number[][]} rows
 */
export function writeRows(gl, texture, rows) {
  const length = Math.max(...rows.map((row) => row.length));
  const numbers = new Float32Array(length * rows.length);
  rows.forEach((row, i) => numbers.set(row, i * length));
  gl.bindTexture(texture.kind, texture.handle);
  gl.texSubImage2D(texture.kind, 0, 0, 0, length / 4, rows.length, GL.RGBA, GL.FLOAT, numbers);
}

/** Textures to draw into. */
export class Target {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number[]} size
   * @param {Format[]} formats a depth format comes last
   * @param {ImageBitmap} [content]
   */
  constructor(gl, size, formats, content) {
    this.gl = gl;
    this.size = size;
    this.textures = formats.map((format) => createTexture(gl, format, size, content));
    this.framebuffer = gl.createFramebuffer();
    this.bind();
    const points = formats.map((format, i) =>
      format === "DEPTH_COMPONENT16" ? GL.DEPTH_ATTACHMENT : GL.COLOR_ATTACHMENT0 + i,
    );
    points.forEach((point, i) => {
      gl.framebufferTexture2D(GL.FRAMEBUFFER, point, GL.TEXTURE_2D, this.textures[i].handle, 0);
    });
    gl.drawBuffers(points.filter((point) => point !== GL.DEPTH_ATTACHMENT));
  }

  get texture() {
    return this.textures[0];
  }

  /** Later draws cover so much of it. */
  bind([width, height] = this.size) {
    this.gl.bindFramebuffer(GL.FRAMEBUFFER, this.framebuffer);
    this.gl.viewport(0, 0, width, height);
  }

  /**
   * The four bytes of one pixel of an RGBA8 texture.
   * @param {number} index of the texture
   * @param {number} x
   * @param {number} y
   */
  read(index, x, y) {
    const bytes = new Uint8Array(4);
    this.bind();
    this.gl.readBuffer(GL.COLOR_ATTACHMENT0 + index);
    this.gl.readPixels(x, y, 1, 1, GL.RGBA, GL.UNSIGNED_BYTE, bytes);
    return bytes;
  }

  dispose() {
    this.gl.deleteFramebuffer(this.framebuffer);
    for (const texture of this.textures) this.gl.deleteTexture(texture.handle);
  }
}

/**
 * A bitmap's exact bytes, which a 2D canvas does not promise.
 * @param {WebGL2RenderingContext} gl
 * @param {ImageBitmap} bitmap
 */
export function readBitmap(gl, bitmap) {
  const { width, height } = bitmap;
  const target = new Target(gl, [width, height], ["RGBA8"], bitmap);
  const bytes = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, GL.RGBA, GL.UNSIGNED_BYTE, bytes);
  target.dispose();
  return { width, bytes };
}

export class Program {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string} fragment the name of a shader's file
   * @param {string} defines lines to put before it
   */
  constructor(gl, fragment, vertex = "cover.vert", defines = "") {
    this.gl = gl;
    const program = (this.program = gl.createProgram());
    const logs = [vertex, fragment].map((name) => {
      const shader = /** @type {WebGLShader} */ (
        gl.createShader(name === vertex ? GL.VERTEX_SHADER : GL.FRAGMENT_SHADER)
      );
      const source = shaders[name].replace(/^#include "(.*)"$/gm, (_, file) => shaders[file]);
      gl.shaderSource(shader, `#version 300 es\n${defines}${source}`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, GL.LINK_STATUS)) {
      throw new Error(`${fragment} does not compile: ${logs.join("")}${gl.getProgramInfoLog(program)}`);
    }
    this.uniforms = Array.from({ length: gl.getProgramParameter(program, GL.ACTIVE_UNIFORMS) }, (_, i) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, i));
      return { path: name.replace("[0]", "").split("."), type, location: gl.getUniformLocation(program, name) };
    });
  }

  /** @param {Record<string, any>} values by the uniforms' names; a struct is an object, and an array a flat list */
  use(values) {
    const { gl } = this;
    gl.useProgram(this.program);
    let unit = 0;
    for (const { path, type, location } of this.uniforms) {
      const value = path.reduce((holder, key) => holder[key], /** @type {any} */ (values));
      if (value === undefined) throw new Error(`the uniform ${path.join(".")} has no value`);
      if (value.length === 0) continue;
      if (type === GL.FLOAT) gl.uniform1f(location, value);
      else if (type === GL.INT || type === GL.BOOL) gl.uniform1i(location, value);
      else if (type === GL.FLOAT_VEC2) gl.uniform2fv(location, value);
      else if (type === GL.FLOAT_VEC3) gl.uniform3fv(location, value);
      else if (type === GL.FLOAT_VEC4) gl.uniform4fv(location, value);
      else if (type === GL.FLOAT_MAT3) gl.uniformMatrix3fv(location, false, value);
      else {
        gl.activeTexture(GL.TEXTURE0 + unit);
        gl.bindTexture(value.kind, value.handle);
        gl.uniform1i(location, unit++);
      }
    }
  }

  /**
   * Runs the fragment shader over the bound target, or over some rectangles of it.
   * @param {Record<string, any>} values
   * @param {number[][]} [rectangles] x, y, width and height
   */
  cover(values, rectangles) {
    const { gl } = this;
    this.use(values);
    if (!rectangles) return gl.drawArrays(GL.TRIANGLES, 0, 3);
    gl.enable(GL.SCISSOR_TEST);
    for (const [x, y, width, height] of rectangles) {
      gl.scissor(x, y, width, height);
      gl.drawArrays(GL.TRIANGLES, 0, 3);
    }
    gl.disable(GL.SCISSOR_TEST);
  }
}

/** The passes over a whole target, each compiled when it is first wanted. */
export class Programs {
  #gl;
  /** @type {Map<string, Program>} */
  #compiled = new Map();

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
  }

  /**
   * @param {string} name
   * @param {Record<string, boolean>} switches for its #if lines: in software, even a branch not taken has a cost
   */
  get(name, switches = {}) {
    const lines = Object.entries(switches).map(([word, on]) => `#define ${word} ${Number(on)}\n`);
    const key = name + lines;
    const program = this.#compiled.get(key) ?? new Program(this.#gl, `${name}.frag`, undefined, lines.join(""));
    this.#compiled.set(key, program);
    return program;
  }
}
