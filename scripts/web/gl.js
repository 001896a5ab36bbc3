/** The little of WebGL2 that the renderer needs: textures, targets and programs. */
import { REAL, WHOLE } from "./layout.js";
import shaders from "./shaders.js";

const GL = globalThis.WebGL2RenderingContext;

/** The layout and the type of the data that each format takes. */
const FORMATS = /** @type {const} */ ({
  R8: ["RED", "UNSIGNED_BYTE"],
  RGBA8: ["RGBA", "UNSIGNED_BYTE"],
  RGB32F: ["RGB", "FLOAT"],
  RGBA32F: ["RGBA", "FLOAT"],
  R8UI: ["RED_INTEGER", "UNSIGNED_BYTE"],
  RGBA16UI: ["RGBA_INTEGER", "UNSIGNED_SHORT"],
  R32UI: ["RED_INTEGER", "UNSIGNED_INT"],
  RG32UI: ["RG_INTEGER", "UNSIGNED_INT"],
  RGBA32UI: ["RGBA_INTEGER", "UNSIGNED_INT"],
  DEPTH_COMPONENT16: ["DEPTH_COMPONENT", "UNSIGNED_SHORT"],
});

/** @typedef {keyof typeof FORMATS} Format */

export class Texture {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Format} format
   * @param {number[]} size two sides, or three for a volume or a stack of pages
   * @param {boolean} paged
   */
  constructor(gl, format, size, paged = false) {
    const [width, height, depth] = size;
    const kind = paged ? GL.TEXTURE_2D_ARRAY : depth ? GL.TEXTURE_3D : GL.TEXTURE_2D;
    const limit = gl.getParameter(kind === GL.TEXTURE_3D ? GL.MAX_3D_TEXTURE_SIZE : GL.MAX_TEXTURE_SIZE);
    if (Math.max(width, height) > limit) {
      throw new Error(`a texture of ${width}x${height} is needed, and this device's limit is ${limit} a side`);
    }
    const pages = paged && gl.getParameter(GL.MAX_ARRAY_TEXTURE_LAYERS);
    if (paged && depth > pages) throw new Error(`${depth} pages are needed, and this device's limit is ${pages}`);
    this.gl = gl;
    this.format = format;
    this.size = size;
    this.kind = kind;
    this.handle = gl.createTexture();
    gl.bindTexture(kind, this.handle);
    gl.texParameteri(kind, GL.TEXTURE_MIN_FILTER, GL.NEAREST);
    gl.texParameteri(kind, GL.TEXTURE_MAG_FILTER, GL.NEAREST);
    if (depth) gl.texStorage3D(kind, 1, GL[format], width, height, depth);
    else gl.texStorage2D(kind, 1, GL[format], width, height);
  }

  /**
   * Fills it, or a part of it.
   * @param {ArrayBufferView | ImageBitmap} content
   * @param {number[]} size
   * @param {number[]} corner
   */
  write(content, [width, height, depth = 1] = this.size, [x, y, z = 0] = [0, 0]) {
    const { gl, kind } = this;
    const [layout, type] = FORMATS[this.format].map((name) => GL[name]);
    const data = /** @type {ArrayBufferView} */ (content);
    gl.bindTexture(kind, this.handle);
    gl.pixelStorei(GL.UNPACK_ALIGNMENT, 1);
    if (kind === GL.TEXTURE_2D) gl.texSubImage2D(kind, 0, x, y, width, height, layout, type, data);
    else gl.texSubImage3D(kind, 0, x, y, z, width, height, depth, layout, type, data);
    return this;
  }

  dispose() {
    this.gl.deleteTexture(this.handle);
  }
}

/** A texture to draw into. */
export class Target {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Format} format
   * @param {number[]} size
   * @param {boolean} deep whether it has a depth buffer
   */
  constructor(gl, format, size, deep = false) {
    this.gl = gl;
    this.size = size;
    this.texture = new Texture(gl, format, size);
    this.depths = deep ? new Texture(gl, "DEPTH_COMPONENT16", size) : undefined;
    this.framebuffer = gl.createFramebuffer();
    this.bind();
    gl.framebufferTexture2D(GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, GL.TEXTURE_2D, this.texture.handle, 0);
    if (this.depths) gl.framebufferTexture2D(GL.FRAMEBUFFER, GL.DEPTH_ATTACHMENT, GL.TEXTURE_2D, this.depths.handle, 0);
  }

  /** Later draws cover so much of it. */
  bind([width, height] = this.size, [x, y] = [0, 0]) {
    this.gl.bindFramebuffer(GL.FRAMEBUFFER, this.framebuffer);
    this.gl.viewport(x, y, width, height);
  }

  /**
   * @template {ArrayBufferView} T
   * @param {T} into
   * @param {number[]} size
   * @param {number[]} corner
   */
  read(into, [width, height] = this.size, [x, y] = [0, 0]) {
    const [layout, type] = FORMATS[this.texture.format];
    this.bind();
    this.gl.readPixels(x, y, width, height, GL[layout], GL[type], into);
    return into;
  }

  /** Copies all of another into its corner. @param {Target} source */
  copy({ framebuffer, size: [width, height] }) {
    this.bind();
    this.gl.bindFramebuffer(GL.READ_FRAMEBUFFER, framebuffer);
    this.gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, GL.COLOR_BUFFER_BIT, GL.NEAREST);
  }

  dispose() {
    this.gl.deleteFramebuffer(this.framebuffer);
    this.texture.dispose();
    this.depths?.dispose();
  }
}

/**
 * Draws only within a rectangle of the bound target.
 * @param {WebGL2RenderingContext} gl
 * @param {number[]} rectangle x, y, width and height
 * @param {() => void} draw
 */
export function within(gl, [x, y, width, height], draw) {
  gl.enable(GL.SCISSOR_TEST);
  gl.scissor(x, y, width, height);
  draw();
  gl.disable(GL.SCISSOR_TEST);
}

/** @type {(source: string) => string} */
const expanded = (source) => source.replace(/^#include "(.*)"$/gm, (_, file) => expanded(shaders[file]));

const SHARED = [
  ...Object.entries(WHOLE).map(([name, value]) => `#define ${name} ${value}\n`),
  ...Object.entries(REAL).map(([name, value]) => `#define ${name} (${value.toFixed(6)})\n`),
].join("");

/**
 * For each type of uniform but the samplers.
 * @type {Record<string, (gl: WebGL2RenderingContext, location: WebGLUniformLocation | null, value: any) => void>}
 */
const SETTERS = {
  BOOL: (gl, location, value) => gl.uniform1i(location, value),
  INT: (gl, location, value) => gl.uniform1i(location, value),
  FLOAT: (gl, location, value) => gl.uniform1f(location, value),
  FLOAT_VEC2: (gl, location, value) => gl.uniform2fv(location, value),
  FLOAT_VEC3: (gl, location, value) => gl.uniform3fv(location, value),
  FLOAT_VEC4: (gl, location, value) => gl.uniform4fv(location, value),
  FLOAT_MAT3: (gl, location, value) => gl.uniformMatrix3fv(location, false, value),
};

export class Program {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string} fragment the name of a shader's file
   * @param {string} vertex
   * @param {string} defines lines to put before them
   */
  constructor(gl, fragment, vertex, defines) {
    this.gl = gl;
    const program = (this.program = gl.createProgram());
    const logs = [vertex, fragment].map((name) => {
      const shader = /** @type {WebGLShader} */ (
        gl.createShader(name === vertex ? GL.VERTEX_SHADER : GL.FRAGMENT_SHADER)
      );
      gl.shaderSource(shader, `#version 300 es\n${defines}${SHARED}${expanded(shaders[name])}`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, GL.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`${fragment} does not compile: ${logs.join("")}${gl.getProgramInfoLog(program)}`);
    }
    this.uniforms = Array.from({ length: gl.getProgramParameter(program, GL.ACTIVE_UNIFORMS) }, (_, i) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, i));
      const setter = Object.entries(SETTERS).find(([known]) => Reflect.get(GL, known) === type)?.[1];
      return { path: name.split("."), setter, location: gl.getUniformLocation(program, name) };
    });
  }

  /** @param {Record<string, any>} values by the uniforms' names; a struct is an object */
  use(values) {
    const { gl } = this;
    gl.useProgram(this.program);
    let unit = 0;
    for (const { path, setter, location } of this.uniforms) {
      const value = path.reduce((holder, key) => holder?.[key], /** @type {any} */ (values));
      // A driver may list a uniform that only dead code reads. A sampler needs a unit of its own even so.
      if (!setter) {
        gl.activeTexture(GL.TEXTURE0 + unit);
        gl.bindTexture(value?.kind ?? GL.TEXTURE_2D, value?.handle ?? null);
        gl.uniform1i(location, unit++);
      } else if (value !== undefined) setter(gl, location, value);
    }
  }

  /** Runs the fragment shader over the bound target. @param {Record<string, any>} values */
  cover(values) {
    this.use(values);
    this.gl.drawArrays(GL.TRIANGLES, 0, 3);
  }
}

/** The passes, each compiled when it is first wanted. */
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
   * @param {"cover" | "quads"} vertex
   */
  get(name, switches = {}, vertex = "cover") {
    const defines = Object.entries(switches).reduce((text, [word, on]) => `${text}#define ${word} ${Number(on)}\n`, "");
    const key = name + defines;
    const program = this.#compiled.get(key) ?? new Program(this.#gl, `${name}.frag`, `${vertex}.vert`, defines);
    this.#compiled.set(key, program);
    return program;
  }
}
