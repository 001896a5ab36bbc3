/** Draws a world's scenes on a canvas, pass for pass as runtime/light/frame.c does. */
/** @import { DrawOptions, Piece, Scene, View, World } from "./types.js" */
/** @import { Figure, Lamp } from "./figures.js" */
/** @import { Texture } from "./gl.js" */
/** @import { Moment } from "./moment.js" */
/** @import { Drawn } from "./pick.js" */
/** @import { Shot } from "./shot.js" */
import { loadSprites, loadStamps } from "./atlas.js";
import { addBlob, addLampShadow, addSunShadow, bodyOf } from "./bodies.js";
import { Cells, LAMP } from "./cells.js";
import { castOf } from "./figures.js";
import { Programs, Target, within } from "./gl.js";
import { meets } from "./grid.js";
import { WHOLE } from "./layout.js";
import { blend, unit, wrap } from "./maths.js";
import { colorOf, momentAt, weatherIn } from "./moment.js";
import { pick, pixelAt, readPixel } from "./pick.js";
import { boundsOf, piecesOf } from "./places.js";
import { Shadows } from "./shadows.js";
import { DRAW, shoot } from "./shot.js";
import { Notes, Quads } from "./streams.js";
import { raysOf, viewOf } from "./view.js";
import { checkName, sceneNamed } from "./world.js";

export const LAYERS = ["albedo", "normal", "height", "material"];
export const CUTAWAYS = ["ghost", "hide", "off"];

const { GLOW_BORDER } = WHOLE;
const OUTDOOR_HEIGHT = 6; // what the height view shows as white, over the highest ground
const CONTACT_DEPTH = 0.5; // how far above and below the ground a contact shadow shows

/**
 * @param {World} world
 * @param {DrawOptions} given
 */
function withDefaults(world, given) {
  const scene = sceneNamed(world, given.scene ?? world.opening.scene);
  const { time, weather } = world.opening;
  const defaults = {
    time,
    weather,
    seconds: 0,
    center: scene.look_at.slice(0, 2),
    cutaway: "ghost",
    term: "",
    layer: "",
  };
  /** @type {Required<DrawOptions>} */
  const options = { ...defaults, scene: scene.name, hide: [], actors: [] };
  for (const [name, value] of Object.entries(given)) {
    checkName("option", name, Object.keys(options));
    if (value !== undefined) Object.assign(options, { [name]: value });
  }
  const { center, actors } = options;
  if (![options.time, options.seconds, center?.[0], center?.[1], center?.[2] ?? 0].every(Number.isFinite)) {
    throw new RangeError("time, seconds and center must be finite numbers");
  }
  // A game keeps its weather from scene to scene, and one that lacks it has its usual one.
  checkName("weather", options.weather, [...new Set(world.scenes.flatMap((each) => each.weathers))]);
  checkName("cutaway", options.cutaway, CUTAWAYS);
  if (options.term) checkName("term", options.term, Object.keys(world.constants.terms));
  if (options.layer) checkName("layer", options.layer, LAYERS);
  if (!Array.isArray(actors)) throw new TypeError("actors must be a list, such as a visitor's actors");
  for (const { look, x, y, z = 0, seconds = 0 } of actors) {
    if (!Object.hasOwn(scene.looks, look)) checkName("look", look, Object.keys(scene.looks));
    if (![x, y, z, seconds].every(Number.isFinite)) {
      throw new RangeError("an actor's x, y, z and seconds must be finite numbers");
    }
  }
  return { ...options, scene, time: wrap(options.time, 1), weather: weatherIn(scene, options.weather) };
}

export class Renderer {
  #gl;
  #world;
  #programs;
  #sprites;
  #stamps;
  #notes;
  #quads;
  /** @type {Map<Scene, Shadows>} */
  #shadows = new Map();
  /** @type {Record<string, Target>} */
  #targets = {};
  /** @type {(Drawn & { shot: Shot }) | undefined} */
  #drawn;

  /**
   * Throws if the browser has no WebGL2. After the canvas loses its context and regains it, make a new one.
   * @param {HTMLCanvasElement | OffscreenCanvas} canvas one pixel of it is one pixel of the sprites
   * @param {World} world
   */
  constructor(canvas, world) {
    if (!world?.bitmaps) throw new TypeError("expected a world, as `await loadWorld(address)` gives");
    const gl = /** @type {WebGL2RenderingContext | null} */ (
      canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false })
    );
    if (!gl) throw new Error("This needs WebGL2, which this browser lacks or has turned off.");
    if (gl.isContextLost()) throw new Error("The canvas has lost its WebGL context; wait for webglcontextrestored.");
    gl.disable(gl.DITHER);
    this.#gl = gl;
    this.#world = world;
    this.#programs = new Programs(gl);
    this.#sprites = loadSprites(gl, world);
    this.#stamps = loadStamps(gl, world);
    this.#notes = new Notes(gl);
    this.#quads = new Quads(gl);
  }

  /**
   * Draws one frame, of the canvas's size.
   * @param {DrawOptions} [given]
   * @returns {View} for project and unproject
   */
  draw(given = {}) {
    const options = withDefaults(this.#world, given);
    const { width, height } = this.#gl.canvas;
    const view = viewOf(options.scene, width, height, options.center);
    try {
      if (width && height && !this.#gl.isContextLost()) this.#paint(view, options);
    } catch (error) {
      // The context may go in the middle of a frame, and then answers every question with null.
      if (!this.#gl.isContextLost()) throw error;
    }
    return view;
  }

  /**
   * @param {View} view
   * @param {ReturnType<typeof withDefaults>} options
   */
  #paint(view, options) {
    const [{ scene, layer }, { width, height }] = [options, view];
    const moment = momentAt(this.#world.constants, scene, options);
    const { figures, lamps } = castOf(scene, view, moment.to_sun, options);
    const shot = shoot(scene, view, figures, options);
    const solid = this.#compose(this.#target("solid"), scene, view, shot, false);
    const ghosts =
      shot.haunted.length && !layer ? this.#compose(this.#target("ghosts"), scene, view, shot, true) : undefined;
    this.#drawn = { scene, view, shot, solid, ghosts };
    const frame = { rays: raysOf(view), frame_size: [width, height], gbuffer: solid.texture };
    if (layer) {
      const highest = scene.ceiling ?? OUTDOOR_HEIGHT + boundsOf(scene).ground;
      this.#present("layer", {}, { ...frame, layer: LAYERS.indexOf(layer), highest });
      return;
    }

    const shadows = this.#shadowsOf(scene);
    const cells = new Cells(view, [...shot.draws, ...shot.cut]);
    const sunny = Math.max(...moment.sun) > 0;
    const spots = this.#fill(cells, shadows, moment, figures, lamps);
    const [low, high] = [cells.heights[0], Math.min(cells.heights[1], boundsOf(scene).ground + CONTACT_DEPTH)];
    const contact = shadows.contactIn(view, [low, high]);
    const light = {
      ...frame,
      ...(sunny && shadows.sun.update(view, cells.heights, moment)),
      moment,
      room: [...scene.size, scene.ceiling ?? 0],
      relief: shadows.solids.relief,
      contact,
      contact_mask: contact.size[0] - 1,
      halfway: unit(blend(moment.to_sun, 1, unit(frame.rays.eye), 1)),
      lamp_maps: shadows.lamps.texture,
      stamps: this.#stamps.texture,
    };
    const switches = {
      ...shadows.switches,
      SUN: sunny,
      SUN_LAYERS: shadows.sun.layered,
      SPOTS: spots,
      POLISH: this.#sprites.polished,
      MIST: moment.mist > 0,
    };
    const lit = this.#target("lit");
    lit.bind();
    this.#gl.clearBufferuiv(this.#gl.COLOR, 0, new Uint32Array(new Float32Array([...moment.backdrop, 0]).buffer));
    this.#shade(cells.write(this.#notes), { ...switches, GHOSTS: false }, light);
    if (ghosts) {
      const behind = this.#target("behind");
      behind.copy(lit);
      lit.bind();
      const values = { ...light, gbuffer: ghosts.texture, solid: solid.texture, behind: behind.texture };
      this.#shade(cells.write(this.#notes, shot.haunted), { ...switches, GHOSTS: true }, values);
    }
    this.#finish({ ...light, lit: lit.texture }, sunny && moment.shafts > 0);
  }

  /**
   * The point that the last frame shows at a position, or the ground's where it shows nothing.
   * @param {number[]} position x and y in pixels
   */
  pick(position) {
    return pick(this.#drawnAt("pick", position), position);
  }

  /**
   * The piece that the last frame shows at a position, through any ghost. Ground and walkers are not pieces.
   * @param {number[]} position x and y in pixels
   * @returns {Piece | undefined}
   */
  pickPiece(position) {
    const { scene, view, shot, solid } = this.#drawnAt("pickPiece", position);
    const [x, y] = pixelAt(view, position);
    // The pixel is drawn again, with a number for each sprite in place of its surface.
    /** @type {(Piece | undefined)[]} */
    const owners = [];
    const [draws, cut] = [shot.draws, shot.cut].map((list) =>
      list
        .filter((draw) => meets(draw, [x + 0.5, y + 0.5, x + 0.5, y + 0.5]))
        .map((draw) => Object.assign([...draw], { [DRAW.SURFACE]: owners.push(shot.owners.get(draw)) - 1 })),
    );
    within(this.#gl, [x, y, 1, 1], () => this.#compose(solid, scene, view, { ...shot, draws, cut }, false));
    const shown = readPixel(solid, [x, y]);
    const piece = shown && owners[shown.surface];
    // The second half of a double click may come before the next frame.
    return piece && piecesOf(scene).has(piece) ? piece : undefined;
  }

  /**
   * @param {string} caller
   * @param {number[]} position
   */
  #drawnAt(caller, position) {
    if (!this.#drawn) throw new Error(`${caller} needs a frame; call draw first`);
    if (![position?.[0], position?.[1]].every(Number.isFinite))
      throw new RangeError(`${caller} needs a finite x and y`);
    return this.#drawn;
  }

  /** @param {Scene} scene */
  #shadowsOf(scene) {
    let shadows = this.#shadows.get(scene);
    if (shadows?.catchUp()) return shadows;
    shadows?.dispose();
    shadows = new Shadows(this.#gl, scene, this.#world.constants.fixture, this.#stamps.pages, this.#programs);
    this.#shadows.set(scene, shadows);
    return shadows;
  }

  /**
   * A target, made anew if the canvas has changed its size.
   * @param {string} name
   * @param {number[]} size
   */
  #target(name, size = [this.#gl.canvas.width, this.#gl.canvas.height]) {
    if (String(this.#targets[name]?.size) !== String(size)) {
      this.#targets[name]?.dispose();
      this.#targets[name] = new Target(this.#gl, "RGBA32UI", size, name === "solid" || name === "ghosts");
    }
    return this.#targets[name];
  }

  /**
   * Fills a G-buffer with what stays of a shot, or with what is cut away.
   * @param {Target} gbuffer
   * @param {Scene} scene
   * @param {View} view
   * @param {Shot} shot
   * @param {boolean} ghosts
   */
  #compose(gbuffer, scene, view, { draws, cut, foci }, ghosts) {
    const gl = this.#gl;
    this.#notes.add(foci);
    const values = {
      rays: raysOf(view),
      frame_size: gbuffer.size,
      notes: this.#notes.send(),
      ghosts,
      ...this.#sprites,
    };
    /** @type {(list: number[][], switches: Record<string, boolean>) => unknown} */
    const draw = (list, switches) =>
      list.length && this.#quads.draw(this.#programs.get("compose", switches, "quads"), values, list);
    gbuffer.bind();
    gl.clearBufferuiv(gl.COLOR, 0, [0, 0, 0, 0]);
    gl.clearBufferfv(gl.DEPTH, 0, [0]);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.GEQUAL);
    if (!ghosts) draw(draws, { WALLS: false, FOCI: false });
    if (ghosts || !scene.ceiling) draw(cut, { WALLS: Boolean(scene.ceiling), FOCI: !scene.ceiling });
    gl.disable(gl.DEPTH_TEST);
    return gbuffer;
  }

  /**
   * Tells the cells of the walkers and lamps, traces the maps of the lamps that show, and says whether any is a spot.
   * @param {Cells} cells
   * @param {Shadows} shadows
   * @param {Moment} moment
   * @param {Figure[]} figures
   * @param {Lamp[]} near
   */
  #fill(cells, shadows, moment, figures, near) {
    const bodies = figures.map((figure) => bodyOf(figure, shadows.scene.post));
    for (const figure of figures) addBlob(cells, figure);
    for (const body of Math.max(...moment.sun) > 0 ? bodies : []) addSunShadow(cells, body, moment.to_sun);
    const lamps = near.flatMap(({ light, number }) => {
      const color = colorOf(moment, light, number);
      const reached = Math.max(...color) > 0 ? cells.reachedBy(light) : [];
      return reached.length ? [{ light, color, reached }] : [];
    });
    const maps = shadows.lamps.update(lamps.map(({ light }) => light));
    lamps.forEach(({ light, color, reached }, i) => {
      const item = {
        kind: LAMP,
        numbers: [...light.at, light.radius, ...color, maps[i], ...(light.beam ?? [0, 0, 0, 1])],
      };
      cells.addLamp(item, reached);
      for (const body of bodies) addLampShadow(cells, body, light, item);
    });
    return lamps.some(({ light }) => light.beam);
  }

  /**
   * @param {number[][][]} quads as the cells wrote them
   * @param {Record<string, boolean>} switches
   * @param {object} values
   */
  #shade(quads, switches, values) {
    const all = { ...values, notes: this.#notes.send() };
    // Ghosts are few, so one program serves them all.
    (switches.GHOSTS ? [[], [], quads.flat()] : quads).forEach((list, i) => {
      const own = { ...switches, LAMPS: i > 0, BODIES: i > 1, SPOTS: switches.SPOTS && i > 0 };
      if (list.length) this.#quads.draw(this.#programs.get("shade", own, "quads"), all, list);
    });
  }

  /**
   * Shafts, bloom and tone.
   * @param {{ moment: Moment, lit: Texture }} values
   * @param {boolean} shafts
   */
  #finish(values, shafts) {
    /** @type {(program: string, size: number[], WIDE: boolean) => Texture} */
    const blurred = (program, size, WIDE) => {
      const bordered = size.map((side) => side + 2 * GLOW_BORDER);
      const [glow, across] = [this.#target(program, bordered), this.#target(`${program} across`, bordered)];
      glow.bind(size, [GLOW_BORDER, GLOW_BORDER]);
      this.#programs.get(program).cover(values);
      across.bind(size, [GLOW_BORDER, GLOW_BORDER]);
      this.#programs.get("blur", { WIDE }).cover({ glow: glow.texture, way: [1, 0] });
      glow.bind(size, [GLOW_BORDER, GLOW_BORDER]);
      this.#programs.get("blur", { WIDE }).cover({ glow: across.texture, way: [0, 1] });
      return glow.texture;
    };
    const half = values.lit.size.map((side) => Math.ceil(side / 2));
    const quarter = values.lit.size.map((side) => Math.ceil(side / 4) + 1);
    const glows = { air: shafts && blurred("shafts", half, false), bloom: blurred("bloom", quarter, true) };
    this.#present("finish", { SHAFTS: shafts, RAIN: values.moment.rain > 0 }, { ...values, ...glows });
  }

  /**
   * @param {string} program
   * @param {Record<string, boolean>} switches
   * @param {object} values
   */
  #present(program, switches, values) {
    const gl = this.#gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    this.#programs.get(program, switches).cover(values);
  }
}
