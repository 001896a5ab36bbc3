/** The page's state, and the loop that draws it. */
/** @import { Door, View, World } from "../types.js" */
import { isLevelWith } from "../doors.js";
import { diagonalOf } from "../lattice.js";
import { blend, clamp, wrap } from "../maths.js";
import { Renderer } from "../renderer.js";
import { project, raysOf, unproject } from "../view.js";
import { Visitor } from "../visitor.js";
import { sceneNamed } from "../world.js";

const DAY_SECONDS = 480;
const SUN_STEP = 0.1; // seconds of the day between moves of the sun
const SLOW_TICK = 0.08; // seconds
const SLOW_SUN = 2; // seconds between moves of the sun when ticks are slow
const LONGEST_TICK = 0.25; // seconds
const CAMERA_LAG = 0.2; // seconds
const MOST_PIXELS = 1920 * 1080; // in a frame
const MOST_ZOOM = 12;
const USUAL_TILE = 32; // pixels; the view of larger tiles takes in as many of them
const DOOR_REACH = 1.6;
const EYE = 0.5; // how far above the ground the camera aims, outdoors

export class Viewer {
  /** What the controls set. zoom counts steps from the scale at which the scene fits. */
  settings;
  /** @type {number[]} the turns of the keys that are down, latest last */
  held = [];
  seconds = 0;
  /** @type {View | undefined} */
  view;
  /** Called after each frame is drawn. */
  onChange = () => {};
  #following = true;
  #dirty = true;
  /** Whether the renderer has yet to draw this scene. */
  #stale = true;
  /** The part of a day that has passed since the sun last moved. */
  #owed = 0;
  #renderer;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {World} world
   */
  constructor(canvas, world) {
    this.canvas = canvas;
    this.world = world;
    this.#renderer = new Renderer(canvas, world);
    this.settings = {
      time: world.opening.time,
      weather: world.opening.weather,
      playing: !matchMedia("(prefers-reduced-motion: reduce)").matches,
      speed: 1,
      zoom: 0,
      cutaway: "ghost",
      hide: /** @type {string[]} */ ([]),
      term: "",
      layer: "",
    };
    this.scene = sceneNamed(world, world.opening.scene);
    this.visitor = new Visitor(this.scene);
    this.center = this.#aim();
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.#renderer = new Renderer(canvas, world);
      this.#stale = true;
      this.set({});
    });
  }

  /** @param {Partial<Viewer["settings"]>} changes */
  set(changes) {
    Object.assign(this.settings, changes);
    this.settings.time = wrap(this.settings.time, 1);
    this.#dirty = true;
  }

  /**
   * @param {string} name
   * @param {number[]} [at]
   */
  enter(name, at) {
    this.scene = sceneNamed(this.world, name);
    this.visitor = Object.assign(new Visitor(this.scene, at), { turn: this.visitor.turn });
    this.held = [];
    this.#following = this.#stale = true;
    this.center = this.#aim();
    this.set({});
  }

  /** @param {Door} [door] */
  goThrough(door) {
    if (door) this.enter(door.to, door.arrive);
  }

  /** The nearest door within the visitor's reach. */
  get door() {
    /** @param {Door} door */
    const range = ({ at }) => Math.hypot(at[0] - this.visitor.x, at[1] - this.visitor.y);
    const near = this.scene.doors.filter((door) => range(door) < DOOR_REACH && isLevelWith(door, this.visitor.z));
    return near.sort((a, b) => range(a) - range(b))[0];
  }

  /** @param {number} way 1 for the storey above, -1 for the one below */
  climb(way) {
    const { building, storey, doors } = this.scene;
    const next = this.world.scenes
      .filter((scene) => building && scene.building === building && (scene.storey - storey) * way > 0)
      .sort((a, b) => (a.storey - b.storey) * way)[0];
    if (next) this.enter(next.name, doors.find((door) => door.to === next.name)?.arrive);
  }

  /** Screen pixels to one of the frame's, and its limits. It is whole, so that every pixel is as large as the next. */
  get scale() {
    const [width, height] = [innerWidth * devicePixelRatio, innerHeight * devicePixelRatio];
    const least = Math.ceil(Math.sqrt((width * height) / MOST_PIXELS));
    const { frame, ceiling, camera } = this.scene;
    const detail = Math.max((Math.abs(camera.right[0]) + Math.abs(camera.right[1])) / USUAL_TILE, 1);
    const across = [width / frame[0], height / frame[1]];
    const fitting = Math.floor((ceiling ? Math.min(...across) : Math.max(...across) / detail) + 0.1);
    const fit = Math.max(fitting, Math.round(devicePixelRatio / detail), least);
    const most = Math.max(fit, MOST_ZOOM);
    return { now: clamp(fit + this.settings.zoom, least, most), fit, least, most };
  }

  /** @param {number} steps */
  zoom(steps) {
    const { now, fit, least, most } = this.scale;
    this.set({ zoom: clamp(now + steps, least, most) - fit });
  }

  /**
   * The point under a position in the window, at the height of the visitor's feet.
   * @param {number[]} position
   */
  groundAt([x, y]) {
    const { view, scale, visitor } = this;
    return view ? unproject(view, blend([x, y], devicePixelRatio / scale.now), visitor.z) : this.center;
  }

  /**
   * The point that a position in the window shows.
   * @param {number[]} position
   */
  pointAt(position) {
    if (this.#stale) this.draw();
    return this.#renderer.pick(blend(position, this.canvas.width / this.canvas.getBoundingClientRect().width));
  }

  /** Where in the window the top of the visitor's head is. */
  get head() {
    const { view, scene, visitor } = this;
    if (!view || !scene.player) return undefined;
    const top = [visitor.x, visitor.y, visitor.z + scene.looks[scene.player.idle[0]].top];
    return blend(project(view, top), this.scale.now / devicePixelRatio);
  }

  /** @param {number[]} by in the window's pixels */
  pan(by) {
    const shift = blend(this.groundAt(by), 1, this.groundAt([0, 0]), -1);
    this.center = this.#within(blend(this.center, 1, shift, 1));
    this.#following = false;
    this.set({});
  }

  /**
   * Brings a center over the scene. High ground shows past the far edges, so it first slides along the line of sight.
   * @param {number[]} center
   */
  #within(center) {
    const { size, ground, camera, ceiling } = this.scene;
    const { eye } = raysOf({ ...camera, width: 0, height: 0, corner: [0, 0] });
    const [under, over] = [0, 1].map((end) => size.map((side, i) => (end * side - center[i]) / eye[i]));
    const needed = clamp(0, Math.max(...under), Math.min(...over));
    const hilly = needed && ground.heights && !ceiling;
    const highest = hilly ? ground.heights?.reduce((a, b) => Math.max(a, b)) : undefined;
    const z = highest === undefined ? center[2] : clamp(center[2] + needed, EYE, highest + EYE);
    const [x, y] = blend(center, 1, eye, z - center[2]);
    return [clamp(x, 0, size[0]), clamp(y, 0, size[1]), z];
  }

  /** The way that the keys point. Two make a diagonal, if the player has looks for that. */
  get #heldTurn() {
    const [latest, before] = [this.held.at(-1), this.held.at(-2)];
    if (latest === undefined || before === undefined || !this.scene.player?.walk_diagonal) return latest;
    return diagonalOf(latest, before) ?? latest;
  }

  /** The camera follows the visitor, unless their room fits the frame. */
  #aim() {
    const { ceiling, player, look_at, frame } = this.scene;
    const fits =
      ceiling && Math.min(innerWidth / frame[0], innerHeight / frame[1]) * devicePixelRatio > this.scale.now - 0.2;
    const { x, y, z } = this.visitor;
    return fits || !player ? [...look_at] : [x, y, z + (ceiling ? look_at[2] : EYE)];
  }

  /**
   * Lets time pass, and draws if anything has changed.
   * @param {number} seconds
   */
  tick(seconds) {
    const { playing, speed, time } = this.settings;
    if (playing) {
      this.seconds += seconds;
      this.#owed += (seconds * speed) / DAY_SECONDS;
      // Moving the sun is the dearest part of a frame, so a slow device does it less often.
      const due = this.#owed >= (seconds > SLOW_TICK ? SLOW_SUN * speed : SUN_STEP) / DAY_SECONDS;
      this.set(due ? { time: time + this.#owed } : {});
      if (due) this.#owed = 0;
    }
    const [walked, stood, turn] = [this.visitor.walking, this.visitor.z, this.#heldTurn];
    if (this.scene.player) this.goThrough(this.visitor.update(playing || walked ? seconds : 0, turn));
    if (walked || this.visitor.walking || turn !== undefined) this.#following = this.#dirty = true;

    const aim = this.#aim();
    const gap = Math.hypot(...blend(aim, 1, this.center, -1));
    if (this.#following && gap > 0) {
      // Once it has caught up it keeps exact step, or the visitor would shake by a pixel.
      const stride = Math.hypot(seconds * this.visitor.speed, this.visitor.z - stood);
      const part = Math.min(seconds / CAMERA_LAG + (1.01 * stride) / gap, 1);
      this.center = blend(this.center, 1 - part, aim, part);
      this.#dirty = true;
    }
    if (this.#dirty) this.draw();
  }

  draw() {
    const { canvas } = this;
    const scale = this.scale.now / devicePixelRatio;
    const [width, height] = [innerWidth, innerHeight].map((side) => Math.max(Math.ceil(side / scale), 1));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    Object.assign(canvas.style, { width: `${width * scale}px`, height: `${height * scale}px` });
    this.#dirty = this.#stale = false;
    const { time, weather, cutaway, hide, term, layer } = this.settings;
    const { scene, seconds, center, visitor } = this;
    const shown = { scene: scene.name, time, weather, seconds, center, cutaway, hide, term, layer };
    this.view = this.#renderer.draw({ ...shown, actors: visitor.actors });
    this.onChange();
  }

  start() {
    let last = performance.now();
    /** @param {number} now */
    const frame = (now) => {
      this.tick(clamp((now - last) / 1000, 0, LONGEST_TICK));
      last = now;
      requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  }
}
