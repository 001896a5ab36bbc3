/** The shape of world.json. scripts/ops/scene/data.lua and scripts/ops/web/world.lua write it. */

export interface Box {
  min: number[];
  max: number[];
}

/** A rectangle of the atlas: x, y, width, height, pivot x and y from its corner, z0, z1, and its page unless 0. */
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
  /** The height of the ground under it, unless that is 0. */
  ground?: number;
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
  /** The piece that it belongs to. */
  piece?: Owner;
  /** While it is carried: by whom. */
  carrier?: object;
}

/** What `addLight` may change of a kind. */
export interface LightOptions {
  radius?: number;
  intensity?: number;
  flicker?: number;
  by_day?: number;
  /** Like "#ffc080". */
  color?: string;
  /** The way that a spot shines. */
  facing?: number[];
}

/** A piece's place in its scene's list as exported, from 1. Changes at run time do not keep these up. */
export type Owner = number;

/** Glass outdoors, with the red, green and blue that it lets through. */
export type Pane = Box & { passes: number[]; piece?: Owner };

/** What belongs to a piece. */
export interface Parts {
  lights: Light[];
  panes: Pane[];
  obstacles: number[][];
  floors: number[][];
  /** Of a room's volume. */
  boxes: number[][];
}

/** A piece that may be added, in one turn. Its boxes count from the scene's corner, and hold their glass's colour. */
export interface Model extends Partial<Omit<Parts, "boxes">> {
  piece: Piece;
  turn: number;
  /** How many its sprite is baked in. */
  turns?: number;
  boxes?: (number | number[])[][];
}

/**
 * Values through the day, by name. Each is a list of spans: the time at which one starts and, for each number of the
 * value, either that number or four values of a cubic, at the span's start, thirds and end.
 */
export type Curves = Record<string, [number, ...(number | number[])[]][]>;

/**
 * Tiles count x + y * width. In the file, a map of over 128x128 tiles may have `{ runs: [value, count, ...] }` in place
 * of `tiles`, `solid` or `heights`; `openWorld` spells them out.
 */
export interface Ground {
  looks: string[];
  /** Each one's look, from 1; 0 is a hole. */
  tiles: number[];
  solid: number[];
  /** Of each tile's middle, unless all are 0. */
  heights?: number[];
  /** A tile, and its rise along x and along y. */
  slopes?: number[][];
  /** For each sprite in turn, in the order of the tiles: a tile, a look and the height of its pivot. */
  cliffs?: number[];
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
  /** The height at which one stands at it, unless that is 0. */
  z?: number;
  to: string;
  arrive: number[];
  /** The way through it: 0 is +y, then -x, -y and +x. Without one, any way will do. */
  turn?: number;
  /** The doorway, stairs or front of a building that it leads through. */
  body?: Box;
}

export interface Volume {
  /** Voxels a tile. */
  density: number;
  origin: number[];
  size: number[];
  glass: number[][];
  /** x0, y0, z0, x1, y1, z1 in voxels; 255 or a kind of glass, from 1; and the owner. */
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
  /** The looks of the visitor, facing +y, -x, -y and +x; and, if it is baked in eight turns, half a turn on from each. */
  player?: { idle: string[]; walk: string[]; idle_diagonal?: string[]; walk_diagonal?: string[] };
  ground: Ground;
  /**
   * In the file, a map of over 128x128 tiles has `{ sorts, placed }`: pieces with their origin at x, y = 0, 0, and for
   * each piece in turn the place of its sort, from 0, and its x and y. `openWorld` spells them out.
   */
  pieces: Piece[];
  /** What `addPiece` may add, by name. */
  stock: Record<string, Model[]>;
  /** What `addLight` may add, by name. */
  kinds: Record<string, Light>;
  /** x0, y0, x1, y1, z0, z1 and the owner. */
  obstacles: number[][];
  /** What pieces offer to walk on: x0, y0, x1, y1, its top, its underside and the owner. */
  floors: number[][];
  walkers: Walker[];
  doors: Door[];
  lights: Light[];
  /** The place of its curves in the manifest's `constants.days`. */
  day: number;
  /** Their names, the usual one first. */
  weathers: string[];
  /** Whether any glass can stand between a lamp and what it lights. */
  glazed?: boolean;
  /** The steps a tile in which the field holds heights. */
  levels: number;
  /** A texel of the stamps that is filled from bottom to top. */
  post: Rect;
  volume?: Volume;
  panes?: Pane[];
}

export interface Manifest {
  title: string;
  opening: { scene: string; time: number; weather: string };
  /** `days` is the light through the day; the rest is from scripts/ops/light/constants.lua. */
  constants: {
    /** Curves by weather; and for each half hour, the colours of the sun and the sky in the open air. */
    days: { weathers: Record<string, Curves>; day: number[][] }[];
    fixture: number;
    switches: string[];
    terms: Record<string, Record<string, boolean>>;
  };
  /** Addresses, relative to the manifest, by layer: "albedo" for its first page, then "albedo-1" and so on. */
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
  /** The point in the middle of the frame, in tiles from the scene's corner. Without a z it follows the ground. */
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
