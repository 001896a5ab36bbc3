// One compiled fragment shader.

const GL = globalThis.WebGL2RenderingContext;
const FILE_LINES = 100000;

/** @typedef {import("./types.js").Input} Input */
/** @typedef {{ gl: WebGL2RenderingContext, shaders: Record<string, string>, images: string[] }} Device */

/** An error that the panel and the parent are told of. */
export class Failure extends Error {
  /**
   * @param {"context" | "compile" | "preset" | "init" | "draw"} stage
   * @param {string} log
   */
  constructor(stage, log) {
    super(log);
    this.stage = stage;
  }
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Pick<Input, "filter" | "wrap">} input
 */
function samplerOf(gl, { filter, wrap }) {
  const sampler = gl.createSampler();
  const filters = { nearest: GL.NEAREST, linear: GL.LINEAR, mipmap: GL.LINEAR_MIPMAP_LINEAR };
  const wraps = { clamp: GL.CLAMP_TO_EDGE, repeat: GL.REPEAT, mirror: GL.MIRRORED_REPEAT };
  gl.samplerParameteri(sampler, GL.TEXTURE_MIN_FILTER, filters[filter]);
  gl.samplerParameteri(sampler, GL.TEXTURE_MAG_FILTER, filter === "nearest" ? GL.NEAREST : GL.LINEAR);
  for (const axis of [GL.TEXTURE_WRAP_S, GL.TEXTURE_WRAP_T, GL.TEXTURE_WRAP_R]) {
    gl.samplerParameteri(sampler, axis, wraps[wrap]);
  }
  return sampler;
}

/**
 * The method that sets each type of uniform.
 * @param {number} type
 */
function setterOf(type) {
  for (const [name, letters] of Object.entries({ FLOAT: "f", INT: "i", BOOL: "i", UNSIGNED_INT: "ui" })) {
    const size = ["", "_VEC2", "_VEC3", "_VEC4"].findIndex((end) => Reflect.get(GL, name + end) === type) + 1;
    if (size) return `uniform${size}${letters}v`;
  }
  const side = [2, 3, 4].find((side) => Reflect.get(GL, `FLOAT_MAT${side}`) === type);
  return side ? `uniformMatrix${side}fv` : "uniform1iv";
}

export class Stage {
  /**
   * @param {Device} device
   * @param {string} source
   * @param {Record<string, Pick<Input, "filter" | "wrap">>} inputs
   * @param {string[]} files
   */
  constructor({ gl, shaders }, source, inputs, files) {
    this.gl = gl;
    const program = (this.program = gl.createProgram());
    const vertex = source.startsWith("#version 300")
      ? `#version 300 es\n${shaders["cover.vert"]}`
      : shaders["es1.vert"];
    const logs = [vertex, source].map((code, i) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(i ? GL.FRAGMENT_SHADER : GL.VERTEX_SHADER));
      gl.shaderSource(shader, code);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      const log = gl.getShaderInfoLog(shader);
      gl.deleteShader(shader);
      return log;
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, GL.LINK_STATUS)) {
      const log = (logs.join("") || gl.getProgramInfoLog(program) || "").replaceAll("\0", "").trim();
      gl.deleteProgram(program);
      throw new Failure(
        "compile",
        log.replace(/^ERROR: \d+:(\d+)/gm, (_, line) => `${files[Math.floor(line / FILE_LINES)]}:${line % FILE_LINES}`),
      );
    }
    this.samplers = new Map(Object.entries(inputs).map(([name, input]) => [name, samplerOf(gl, input)]));
    this.uniforms = Array.from({ length: gl.getProgramParameter(program, GL.ACTIVE_UNIFORMS) }, (_, i) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, i));
      return { name: name.replace("[0]", ""), setter: setterOf(type), location: gl.getUniformLocation(program, name) };
    });
  }

  /**
   * Covers whatever is attached.
   * @param {import("./types.js").Values} values
   * @param {(name: string) => import("./surfaces.js").Surface} surfaceOf
   */
  draw(values, surfaceOf) {
    const { gl } = this;
    /** @type {import("./types.js").Values} */
    const all = { ...values, iChannelResolution: Array(12).fill(0), iChannelTime: Array(4).fill(values.iTime?.[0]) };
    gl.useProgram(this.program);
    [...this.samplers].forEach(([name, sampler], i) => {
      const surface = surfaceOf(name);
      surface.bind(i + 1, gl.getSamplerParameter(sampler, GL.TEXTURE_MIN_FILTER) === GL.LINEAR_MIPMAP_LINEAR);
      gl.bindSampler(i + 1, sampler);
      all[name] = [i + 1];
      if (/^iChannel[0-3]$/.test(name)) all.iChannelResolution.splice(3 * Number(name[8]), 3, ...surface.size);
    });
    // A sampler that was given nothing reads unit 0.
    gl.activeTexture(GL.TEXTURE0);
    gl.bindTexture(GL.TEXTURE_2D, null);
    for (const { name, setter, location } of this.uniforms) {
      if (!Object.hasOwn(all, name)) continue;
      // Posted code may declare iResolution or iMouse with fewer parts.
      const numbers = /^i(Resolution|Mouse)$/.test(name) ? all[name].slice(0, Number(setter[7])) : all[name];
      Reflect.get(gl, setter).call(gl, location, ...(setter.includes("Matrix") ? [false] : []), numbers);
    }
    gl.drawArrays(GL.TRIANGLES, 0, 3);
  }

  dispose() {
    this.gl.deleteProgram(this.program);
    for (const sampler of this.samplers.values()) this.gl.deleteSampler(sampler);
  }
}
