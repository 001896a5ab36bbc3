/** A scene's lamp maps, as in runtime/light/lamps.c. Each is traced when its lamp is first lit, and when it moves. */
/** @import { Light, Scene } from "./types.js" */
/** @import { Programs } from "./gl.js" */
import { Target } from "./gl.js";

const SIDE = 96;
const A_ROW = 8;

export class LampMaps {
  #gl;
  #programs;
  #occluders;
  #switches;
  #fixture;
  #middles;
  #edges;
  #maps;
  /** What each map was traced for. @type {string[]} */
  #traced = [];

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Programs} programs
   * @param {Scene} scene
   * @param {object} occluders the uniforms of trace.glsl
   * @param {number} fixture the radius of an outdoor lamp's own post
   */
  constructor(gl, programs, scene, occluders, fixture) {
    this.#gl = gl;
    this.#programs = programs;
    this.#occluders = occluders;
    this.#fixture = fixture;
    this.#switches = { INDOORS: Boolean(scene.volume), TINTS: Boolean(scene.glazed) };
    this.#middles = new Target(gl, [SIDE, SIDE], ["RGBA32UI"]);
    this.#edges = new Target(gl, [SIDE, SIDE], ["RGBA32UI"]);
    this.#maps = new Target(gl, [1, 1], ["RGBA32UI"]);
  }

  /**
   * The texture that holds the maps, each at its light's index.
   * @param {Light[]} lights
   * @param {number[]} burning the indices of those that need one
   */
  update(lights, burning) {
    const height = Math.ceil(lights.length / A_ROW) * SIDE;
    if (height > this.#maps.size[1]) {
      this.#maps.dispose();
      this.#maps = new Target(this.#gl, [A_ROW * SIDE, height], ["RGBA32UI"]);
      this.#traced = [];
    }
    for (const index of burning) {
      const { at, radius, carrier } = lights[index];
      const ray = { lamp: [...at, radius], fixture: carrier ? 0 : this.#fixture };
      const key = `${ray.lamp} ${ray.fixture}`;
      if (this.#traced[index] !== key) this.#trace(index, { ...this.#occluders, ...ray });
      this.#traced[index] = key;
    }
    return this.#maps.texture;
  }

  /**
   * @param {number} index
   * @param {object} values
   */
  #trace(index, values) {
    this.#middles.bind();
    this.#programs.get("lamp_rays", this.#switches).cover(values);
    this.#edges.bind();
    this.#programs.get("lamp_edges", this.#switches).cover({ ...values, middles: this.#middles.texture });
    this.#maps.bind();
    this.#gl.viewport((index % A_ROW) * SIDE, Math.floor(index / A_ROW) * SIDE, SIDE, SIDE);
    this.#programs.get("gather", { TINTS: this.#switches.TINTS }).cover({ map: this.#edges.texture });
  }
}
