/** Draws a world's scenes on a canvas, pass for pass as runtime/light/frame.c does. */
/** @import { DrawOptions, Scene, View, World } from "./types.js" */
/** @import { Format, Texture } from "./gl.js" */
/** @import { Drawn } from "./pick.js" */
import { bodyOf, castShadows } from "./bodies.js";
import { createTexture, Program, Programs, readBitmap, Target, writeRows } from "./gl.js";
import { wrap } from "./maths.js";
import { isolate, momentAt, weatherIn } from "./moment.js";
import { pick } from "./pick.js";
import { Shadows } from "./shadows.js";
import { DRAW_NUMBERS, MAX_FIGURES, shoot } from "./shot.js";
import { raysOf, viewOf } from "./view.js";
import { checkName, sceneNamed } from "./world.js";

export const LAYERS = ["albedo", "normal", "height", "material"];
export const CUTAWAYS = ["ghost", "hide", "off"];

/** @type {Format[]} */
const GBUFFER = ["RGBA8", "RGBA8", "RGBA8", "RGBA8", "DEPTH_COMPONENT16"];
const CORNERS = 6; // of a draw's two triangles
const OUTDOOR_HEIGHT = 6; // what the height view shows as white

/**
 * @param {World} world
 * @param {DrawOptions} given
 */
function withDefaults(world, given) {
  const scene = sceneNamed(world, given.scene ?? world.opening.scene);
  const { time, weather } = world.opening;
  const defaults = { time, weather, seconds: 0, center: scene.look_at, cutaway: "ghost", term: "", layer: "" };
  /** @type {Required<DrawOptions>} */
  const options = { ...defaults, scene: scene.name, hide: [], actors: [] };
  for (const [name, value] of Object.entries(given)) {
    checkName("option", name, Object.keys(options));
    if (value !== undefined) Object.assign(options, { [name]: value });
  }
  if (![options.time, options.seconds, options.center[0], options.center[1]].every(Number.isFinite)) {
    throw new RangeError("time, seconds and center must be finite numbers");
  }
  // A game keeps its weather from scene to scene, and one that lacks it has its usual one.
  checkName("weather", options.weather, [...new Set(world.scenes.flatMap((each) => each.weathers))]);
  checkName("cutaway", options.cutaway, CUTAWAYS);
  if (options.term) checkName("term", options.term, Object.keys(world.constants.terms));
  if (options.layer) checkName("layer", options.layer, LAYERS);
  for (const actor of options.actors) checkName("look", actor.look, Object.keys(scene.looks));
  return { ...options, scene, time: wrap(options.time, 1), weather: weatherIn(scene, options.weather) };
}

/** @param {Target} gbuffer */
const layersOf = (gbuffer) => Object.fromEntries(LAYERS.map((layer, i) => [layer, gbuffer.textures[i]]));

export class Renderer {
  #gl;
  #world;
  #programs;
  #composer;
  #notes;
  #atlas;
  #stamps;
  #quads;
  /** @type {Map<Scene, Shadows>} */
  #shadows = new Map();
  /** @type {Record<string, Target>} */
  #targets = {};
  /** @type {Drawn | undefined} */
  #drawn;

  /**
   * Throws if the browser has no WebGL2. After the canvas loses its context and regains it, make a new one.
   * @param {HTMLCanvasElement | OffscreenCanvas} canvas one pixel of it is one pixel of the sprites
   * @param {World} world
   */
  constructor(canvas, world) {
    const gl = /** @type {WebGL2RenderingContext | null} */ (
      canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false })
    );
    if (!gl) throw new Error("This needs WebGL2, which this browser lacks or has turned off.");
    gl.disable(gl.DITHER);
    this.#gl = gl;
    this.#world = world;
    this.#programs = new Programs(gl);
    this.#composer = new Program(gl, "compose.frag", "compose.vert");
    this.#atlas = Object.fromEntries(
      LAYERS.map((layer) => {
        const bitmap = world.bitmaps[layer];
        return [`atlas_${layer}`, createTexture(gl, "RGBA8", [bitmap.width, bitmap.height], bitmap)];
      }),
    );
    const { stamps } = world.bitmaps;
    this.#stamps = readBitmap(gl, stamps);
    this.#notes = {
      notes: createTexture(gl, "RGBA32F", [2 + 3 * MAX_FIGURES, world.constants.max_lights + 1]),
      stamps: createTexture(gl, "RGBA8", [stamps.width, stamps.height], stamps),
    };

    this.#quads = gl.createVertexArray();
    gl.bindVertexArray(this.#quads);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    for (let i = 0; i < DRAW_NUMBERS / 4; i++) {
      gl.enableVertexAttribArray(i);
      gl.vertexAttribPointer(i, 4, gl.FLOAT, false, DRAW_NUMBERS * 4, i * 16);
    }
    gl.bindVertexArray(null);
  }

  /**
   * Draws one frame, of the canvas's size.
   * @param {DrawOptions} [given]
   * @returns {View} for project and unproject
   */
  draw(given = {}) {
    const options = withDefaults(this.#world, given);
    const { scene, layer, term } = options;
    const { width, height } = this.#gl.canvas;
    const view = viewOf(scene, width, height, options.center);
    const shot = shoot(scene, view, options);
    const frame = { rays: raysOf(view), frame_size: [width, height] };
    const solid = this.#compose("solid", shot.draws, { ...frame, ...shot.focus, ghosts: false });
    this.#drawn = { scene, view, solid: this.#targets.solid };
    if (layer) {
      const highest = layer === "height" ? (scene.ceiling ?? OUTDOOR_HEIGHT) : 0;
      this.#present("layer", { ...frame, layer: solid[layer], highest });
      return view;
    }

    const { constants } = this.#world;
    const lights = [...scene.lights, ...shot.carried].slice(0, constants.max_lights);
    const whole = momentAt(constants, scene, options, lights);
    const moment = term ? isolate(constants, lights, whole, term) : whole;
    const shadows = this.#shadowsOf(scene);
    const burning = [...lights.keys()].filter((i) => Math.max(...moment.lights[i]) > 0);
    const light = {
      ...frame,
      ...shadows.occluders,
      ...shadows.traceSun(view, moment),
      ...this.#notes,
      moment,
      room: [...scene.size, scene.ceiling ?? 0],
      lamp_maps: shadows.lampMaps.update(lights, burning),
      lamp_count: burning.length,
      lamps: burning.flatMap((i) => [...lights[i].at, lights[i].radius]),
      lamp_colors: burning.flatMap((i) => [...moment.lights[i], i]),
      figure_count: shot.figures.length,
      figures: shot.figures.flat(),
      solid_height: solid.height,
    };
    const lamps = burning.map((i) => lights[i]);
    const bodies = shot.figures.map((figure, i) => bodyOf(figure, shot.stamps[i], scene.post));
    const cast = castShadows(view, bodies, lamps, light.sunny ? moment.to_sun : undefined, scene.ceiling);
    writeRows(this.#gl, light.notes, cast.notes);
    const switches = {
      SPOTS: lights.some(({ beam }) => beam),
      TINTS: Boolean(scene.glazed),
      NOISE: !scene.ceiling || moment.fog + moment.mist > 0,
    };
    /** @type {(target: string, values: object) => Texture} */
    const shade = (target, values) => {
      const { texture } = this.#bind(target, 1, ["RGBA32UI"]);
      this.#programs.get("shade", { ...switches, BODIES: false }).cover(values, cast.plain);
      if (cast.shaded.length) this.#programs.get("shade", { ...switches, BODIES: true }).cover(values, cast.shaded);
      return texture;
    };
    // Without ghosts nothing is read from behind, but it must still be some integer texture.
    let lit = shade("lit", { ...light, ...solid, ghosts: false, behind: light.lamp_maps });
    if (shot.cutDraws.length) {
      const ghosts = this.#compose("ghosts", shot.cutDraws, { ...frame, ...shot.focus, ghosts: true });
      this.#drawn.ghosts = this.#targets.ghosts;
      lit = shade("ghosted", { ...light, ...ghosts, ghosts: true, behind: lit });
    }
    let glow = this.#pass("glow", "glow", 2, { ...light, ...solid, lit });
    glow = this.#pass("blur", "across", 2, { ...light, glow, way: [1, 0] });
    glow = this.#pass("blur", "glow", 2, { ...light, glow, way: [0, 1] });
    this.#present("finish", { ...light, lit, glow });
    return view;
  }

  /**
   * The point that the last frame shows at a position, or the ground's where it shows nothing.
   * @param {number[]} position x and y in pixels
   */
  pick(position) {
    if (!this.#drawn) throw new Error("pick needs a frame; call draw first");
    if (![position[0], position[1]].every(Number.isFinite)) throw new RangeError("pick needs a finite x and y");
    return pick(this.#drawn, position);
  }

  /** @param {Scene} scene */
  #shadowsOf(scene) {
    const shadows =
      this.#shadows.get(scene) ?? new Shadows(this.#gl, scene, this.#world.constants, this.#stamps, this.#programs);
    this.#shadows.set(scene, shadows);
    return shadows;
  }

  /**
   * Binds a target, made anew if the canvas has changed its size.
   * @param {string} name
   * @param {number} divisor of the canvas's sides
   * @param {Format[]} formats
   */
  #bind(name, divisor, formats) {
    const size = [this.#gl.canvas.width, this.#gl.canvas.height].map((side) => Math.ceil(side / divisor));
    if (String(this.#targets[name]?.size) !== String(size)) {
      this.#targets[name]?.dispose();
      this.#targets[name] = new Target(this.#gl, size, formats);
    }
    this.#targets[name].bind();
    return this.#targets[name];
  }

  /**
   * @param {string} name of the G-buffer
   * @param {number[][]} draws
   * @param {object} values
   */
  #compose(name, draws, values) {
    const gl = this.#gl;
    const gbuffer = this.#bind(name, 1, GBUFFER);
    gl.clearDepth(0);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.GEQUAL);
    gl.bindVertexArray(this.#quads);
    const count = draws.length * CORNERS;
    const vertices = new Float32Array(count * DRAW_NUMBERS);
    for (let i = 0; i < count; i++) vertices.set(draws[Math.floor(i / CORNERS)], i * DRAW_NUMBERS);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STREAM_DRAW);
    this.#composer.use({ ...values, ...this.#atlas });
    gl.drawArrays(gl.TRIANGLES, 0, count);
    gl.bindVertexArray(null);
    gl.disable(gl.DEPTH_TEST);
    return layersOf(gbuffer);
  }

  /**
   * @param {string} program
   * @param {string} target
   * @param {number} divisor of the canvas's sides
   * @param {object} values
   */
  #pass(program, target, divisor, values) {
    const { texture } = this.#bind(target, divisor, ["RGBA32UI"]);
    this.#programs.get(program).cover(values);
    return texture;
  }

  /**
   * @param {string} program
   * @param {object} values
   */
  #present(program, values) {
    const gl = this.#gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    this.#programs.get(program).cover(values);
  }
}
