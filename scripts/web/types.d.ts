/** The shape of world.json. scripts/ops/scene/data.lua and scripts/ops/web/world.lua write it. */

export interface Box {
  min: number[];
  max: number[];
}

/** A rectangle of the atlas: x, y, width, height, pivot x and y from its corner, z0 and z1. */
export type Rect = number[];

export interface Look {
  frames: Rect[];
  fps: number;
  /** The height of its highest point. */
  top: number;
  stamp?: Rect;
  /** For one that walks: the stamp of each frame, if it has one. */
  stamps?: (Rect | false)[];
  /** For one that walks: the lights of each frame, about its origin. */
  lights?: Light[][];
}

export interface Piece {
  look: string;
  at: number[];
  bias: number;
  role?: string;
  cutaway?: Box;
  window?: boolean;
  flat?: boolean;
  casts?: boolean;
  blocks?: boolean;
}

export interface Light {
  at: number[];
  radius: number;
  intensity: number;
  flicker: number;
  color: number[];
  by_day: number;
  /** For a spot: along a unit vector d it is smoothstep(0, 1, d . beam + beam[3]) as bright. */
  beam?: number[];
  /** For a window: the way out. */
  facing?: number[];
  /** While it is carried: by which of a frame's figures, from 1, or -1 for one that casts no shadow. */
  carrier?: number;
}

export interface Walker {
  legs: { from: number[]; to: number[]; seconds: number; look: string }[];
  period: number;
  phase: number;
  height: number;
  /** The most that it carries at once, if they are lit. */
  lights?: number;
}

export interface Door {
  at: number[];
  to: string;
  arrive: number[];
  /** The way through it: 0 is +y, then -x, -y and +x. Without one, any way will do. */
  turn?: number;
  /** The doorway, stairs or front of a building that it leads through. */
  body?: Box;
}

export interface Volume {
  origin: number[];
  size: number[];
  glass: number[][];
  boxes: number[][];
}

export interface Camera {
  right: number[];
  down: number[];
  rise: number;
}

export interface Scene {
  name: string;
  title: string;
  size: number[];
  ceiling?: number;
  building?: string;
  storey: number;
  camera: Camera;
  /** The width and height that gmm.light.render gives it by default. */
  frame: number[];
  look_at: number[];
  start: number[];
  looks: Record<string, Look>;
  /** The looks of the visitor, facing +y, -x, -y and +x. */
  player?: { idle: string[]; walk: string[] };
  ground: { looks: string[]; tiles: number[]; solid: number[] };
  pieces: Piece[];
  /** x0, y0, x1 and y1. */
  obstacles: number[][];
  /** What pieces offer to walk on: x0, y0, x1, y1 and its height. */
  floors: number[][];
  walkers: Walker[];
  doors: Door[];
  lights: Light[];
  /** What it has in place of the manifest's constants. */
  climate?: Record<string, any>;
  /** Their names, the usual one first. */
  weathers: string[];
  /** Whether any glass can stand between a lamp and what it lights. */
  glazed?: boolean;
  /** The steps a tile in which the field holds heights. */
  levels: number;
  /** A texel of the stamps that is filled from bottom to top. */
  post: Rect;
  volume?: Volume;
  /** The glass outdoors, with the red, green and blue that each pane lets through. */
  panes?: (Box & { passes: number[] })[];
}

export interface Manifest {
  title: string;
  opening: { scene: string; time: number; weather: string };
  /** scripts/ops/light/constants.lua */
  constants: Record<string, any>;
  /** Addresses by layer, relative to the manifest. */
  images: Record<string, string>;
  scenes: Scene[];
}

export interface World extends Manifest {
  bitmaps: Record<string, ImageBitmap>;
}

/** A frame's size, and the pixel of the scene that lies at its top left. */
export interface View extends Camera {
  width: number;
  height: number;
  corner: number[];
}

/** Someone on the move, who casts a shadow and fades the buildings that hide them. */
export interface Actor {
  x: number;
  y: number;
  /** The height of what they stand on. */
  z?: number;
  look: string;
  /** How long their animation has run; by default, the frame's seconds. */
  seconds?: number;
  height?: number;
  /** False puts out the lights that their look carries. */
  lit?: boolean;
}

export interface DrawOptions {
  scene?: string;
  /** 0.25 is sunrise, 0.5 noon and 0.75 sunset. */
  time?: number;
  weather?: string;
  /** How long the walkers and animations have run. */
  seconds?: number;
  /** The point in the middle of the frame, in tiles from the scene's corner. */
  center?: number[];
  cutaway?: string;
  /** The roles to leave out. */
  hide?: string[];
  /** One part of the light, on white. */
  term?: string;
  /** One layer of the G-buffer, unlit. */
  layer?: string;
  actors?: Actor[];
}
