/** The scene as the sun sees it, laid out as in runtime/light/shadows.c, but with columns for rows. */
/** @import { Format } from "./gl.js" */
/** @import { Shadows } from "./shadows.js" */
/** @import { Sheet } from "./sheets.js" */
/** @import { Pane, View, Volume } from "./types.js" */
import { Target, Texture, within } from "./gl.js";
import { areaRound } from "./grid.js";
import { REAL, WHOLE } from "./layout.js";
import { blend, clamp, clip, dot } from "./maths.js";
import { boundsOf, panesOf } from "./places.js";
import { panesOn, traceField, traceRelief } from "./sheets.js";
import { cornersOf } from "./view.js";

const { FIELD_MARGIN: MARGIN, LOWEST, SUN_LEVELS, SUN_TINTS } = REAL;
const MAX_SIDE = 4096;
const BORDER = 2;
const GROWTH = 256; // the texture grows by so many texels, and not every frame
const VIEW_SLACK = 2; // tiles that the edges of the view snap to, so that a map lasts while it moves a little
const REACH = 0.5; // tiles from a surface within which it reads the map

/** @type {(min: number[], max: number[]) => number[][]} */
const cornersOfBox = (min, max) =>
  Array.from({ length: 8 }, (_, corner) => min.map((low, i) => ((corner >> i) & 1 ? max[i] : low)));

/** @type {(levels: number) => number} */
const depthOf = (levels) => (levels >= WHOLE.SUN_DEPTHS ? WHOLE.SUN_DEPTHS - 1 : levels > 0 ? levels | 0 : 0);

/** @type {(tint: number[]) => number} */
const bitsOf = (tint) =>
  tint.reduce((bits, part, i) => bits | (Math.round(clamp(part, 0, 1) * SUN_TINTS) << (6 * i)), 0);

const CLEAR = bitsOf([1, 1, 1]);
const OPEN_PAIR = depthOf(Infinity) * 0x10001;

/**
 * Where the sun's rays start, and how points find theirs.
 * @param {number[][][]} boxes by their corners; the map covers what they share
 * @param {number[]} sun a unit vector toward it
 * @param {number} density texels a tile
 */
function layOut(boxes, sun, density) {
  const across = blend([-sun[1], sun[0], 0], 1 / Math.hypot(sun[0], sun[1]));
  const up = [-sun[2] * across[1], sun[2] * across[0], sun[0] * across[1] - sun[1] * across[0]];
  const down = blend(sun, -1);
  const axes = [across, up, down];
  const spans = axes.map((axis) => boxes.map((corners) => corners.map((corner) => dot(corner, axis))));
  const low = spans.map((each) => Math.max(...each.map((span) => Math.min(...span))));
  const high = spans.map((each, i) => Math.max(low[i], Math.min(...each.map((span) => Math.max(...span)))));
  const levels = Math.min(SUN_LEVELS, (WHOLE.SUN_DEPTHS - 1) / (high[2] - low[2] + 2));
  const scale = [density, density / Math.max(sun[2], 0.5), levels];
  const offset = [0, 0, (1 - Math.floor(low[2])) * levels];
  const size = [0, 0, 0];
  for (const i of [0, 1]) {
    scale[i] = Math.min(scale[i], (MAX_SIDE - 4 * BORDER) / (high[i] - low[i]));
    offset[i] = BORDER - Math.floor(low[i] * scale[i]);
    size[i] = Math.floor(high[i] * scale[i] + offset[i]) + 1 + BORDER;
  }
  const steps = axes.map((axis, i) => blend(axis, 1 / scale[i]));
  const corner = steps.reduce((sum, step, i) => blend(sum, 1, step, -offset[i]), [0, 0, 0]);
  return {
    rays: { corner, per_column: steps[0], per_row: steps[1], down, levels },
    map: { axes: axes.flatMap((axis, i) => blend(axis, scale[i])), offset, size },
  };
}

/** @typedef {ReturnType<typeof layOut>} Layout */

/** @type {(map: Layout["map"], point: number[], axis: number) => number} */
const placeIn = ({ axes, offset }, point, axis) => dot(point, axes.slice(3 * axis)) + offset[axis];

export class SunMap {
  #shadows;
  /**
   * A channel holds a layer, and only glass makes more than one. Without it, a texel outdoors holds four rows.
   * @type {Format}
   */
  #format;
  /** @type {Target | Texture | undefined} */
  #store;
  #traced = "";
  /** Where the scene has changed since. @type {number[][]} */
  #changed = [];
  #texels = new Uint32Array(0);

  /** @param {Shadows} shadows */
  constructor(shadows) {
    const { volume, glazed } = shadows.scene;
    this.#shadows = shadows;
    this.#format = (volume ? volume.glass.length : glazed) ? "RGBA32UI" : volume ? "R32UI" : "RGBA16UI";
    this.layered = this.#format !== "RGBA16UI";
  }

  /** @param {number[]} area */
  forget(area) {
    if (this.#changed.push(area) > 64) [this.#traced, this.#changed] = ["", []];
  }

  /**
   * Traces what the last map lacks, and returns the uniforms that read it.
   * @param {View} view
   * @param {number[]} heights the lowest and highest that it shows
   * @param {{ to_sun: number[], sun_texels: number }} moment
   */
  update(view, heights, moment) {
    const { gl, scene } = this.#shadows;
    const seen = scene.volume ? undefined : this.#seen(view, heights);
    const layout = layOut(seen?.boxes ?? [this.#room()], moment.to_sun, moment.sun_texels);
    const [columns, rows] = layout.map.size;
    const key = JSON.stringify([layout.map, seen?.edges, seen?.heights]);
    const needed = [this.layered ? rows : Math.ceil(rows / 2), columns];
    if (needed.some((side, i) => side > (this.#store?.size[i] ?? 0))) {
      const size = needed.map((side, i) => Math.max(this.#store?.size[i] ?? 0, Math.ceil(side / GROWTH) * GROWTH));
      this.#store?.dispose();
      this.#store = seen ? new Texture(gl, this.#format, size) : new Target(gl, this.#format, size);
    }
    const store = /** @type {Target | Texture} */ (this.#store);
    const parts = key === this.#traced ? this.#partsChanged(layout.map) : [[0, 0, columns, rows]];
    for (const [x0, y0, x1, y1] of parts) {
      if (store instanceof Target) {
        store.bind(needed);
        const program = this.#shadows.programs.get("sun_map", this.#shadows.switches);
        within(gl, [y0, x0, y1 - y0, x1 - x0], () => program.cover({ ...this.#shadows.solids, ...layout.rays }));
      } else if (seen) store.write(this.#traceSheets(layout, seen, x0, x1, needed[0]), [needed[0], x1 - x0], [0, x0]);
    }
    [this.#traced, this.#changed] = [key, []];
    return { sun_map: layout.map, sun_texels: store instanceof Target ? store.texture : store };
  }

  dispose() {
    this.#store?.dispose();
  }

  #room() {
    const { origin, size, density } = /** @type {Volume} */ (this.#shadows.scene.volume);
    const voxel = 1 / density;
    return cornersOfBox(blend(origin, voxel), blend(origin, voxel, size, voxel));
  }

  /**
   * A little more than the view shows: its edges in the scene's own pixels, its heights, and boxes round it.
   * @param {View} view
   * @param {number[]} shown heights
   */
  #seen(view, [low, high]) {
    const { size } = this.#shadows.scene;
    const heights = [Math.max(Math.floor(low - REACH), LOWEST), Math.ceil(high + REACH)];
    const tile = Math.hypot(...view.right);
    const [slack, reach] = [VIEW_SLACK * tile, 2 * REACH * tile];
    const edges = [-reach, -reach, view.width + reach, view.height + reach].map(
      (edge, i) => (Math.floor((edge + view.corner[i & 1]) / slack) + (i >> 1)) * slack,
    );
    const field = cornersOfBox([-MARGIN, -MARGIN, heights[0]], [size[0] + MARGIN, size[1] + MARGIN, heights[1]]);
    return { edges, heights, boxes: [field, cornersOf({ ...view, corner: [0, 0] }, heights, edges)] };
  }

  /** The rectangles of the map that the changes lie in. @param {Layout["map"]} map */
  #partsChanged(map) {
    const { top } = boundsOf(this.#shadows.scene);
    const parts = this.#changed.map(([x0, y0, x1, y1]) => {
      const corners = cornersOfBox([x0, y0, 2 * LOWEST], [x1, y1, top + REACH]);
      const area = areaRound(corners.map((corner) => [placeIn(map, corner, 0), placeIn(map, corner, 1)]));
      return area.map((edge, i) => clamp(Math.floor(edge) + (i < 2 ? -1 : 2), 0, map.size[i & 1]));
    });
    const shown = parts.filter(([x0, y0, x1, y1]) => x0 < x1 && y0 < y1);
    const columns = shown.reduce((sum, part) => sum + part[2] - part[0], 0);
    return columns < map.size[0] ? shown : [[0, 0, map.size[0], map.size[1]]];
  }

  /**
   * The texels of some columns. Only the rays that reach what is seen are traced.
   * @param {Layout} layout
   * @param {{ edges: number[], heights: number[] }} seen
   * @param {number} from
   * @param {number} to
   * @param {number} width in texels
   */
  #traceSheets({ rays, map }, { edges, heights: [low, high] }, from, to, width) {
    const { scene, field } = this.#shadows;
    const { camera, size } = scene;
    const { down, per_row: spacing } = rays;
    const stride = width * (this.layered ? 4 : 2);
    if (this.#texels.length < (to - from) * stride)
      this.#texels = new Uint32Array(Math.ceil(1.2 * (to - from) * stride));
    const lead = (spacing[0] * down[0] + spacing[1] * down[1]) / (down[0] ** 2 + down[1] ** 2);
    const rise = spacing[2] - lead * down[2];
    const [stops, top] = [new Float32Array(map.size[1] + 4), boundsOf(scene).top + REACH];
    const slabs = [
      { axis: [1, 0], min: -MARGIN, max: size[0] + MARGIN },
      { axis: [0, 1], min: -MARGIN, max: size[1] + MARGIN },
      { axis: camera.right, min: edges[0], max: edges[2] },
      { axis: camera.down, min: edges[1] + camera.rise * low, max: edges[3] + camera.rise * high },
    ];
    const panes = this.layered ? this.#panesByColumn({ rays, map }, top) : [];
    for (let column = from; column < to; column++) {
      const start = blend(blend(rays.corner, 1, rays.per_column, column + 0.5), 1, spacing, 0.5);
      const span = [-Infinity, Infinity];
      stops.fill(Infinity);
      if (slabs.every(({ axis, min, max }) => clip(span, dot(axis, start), dot(axis, down), min, max))) {
        /** @type {(t: number, z: number) => number} */
        const rowAt = (t, z) => clamp(Math.floor((z - start[2] - t * down[2]) / rise), 0, map.size[1]);
        const row = Math.max(rowAt(span[0], low) - BORDER, 0);
        const count = Math.min(rowAt(span[1], high) + BORDER, map.size[1]) - row;
        /** @type {Sheet} */
        const sheet = { first: blend(start, 1, spacing, row), spacing, down, count, lead, rise };
        const walked = [(top - sheet.first[2]) / down[2], span[1] - row * lead + REACH];
        slabs.slice(0, 2).forEach(({ min, max }, i) => clip(walked, sheet.first[i], down[i], min, max));
        traceField(stops.subarray(row), scene, field, sheet, walked);
        traceRelief(stops.subarray(row), scene, sheet, walked);
      }
      const texels = this.#texels.subarray((column - from) * stride, (column - from + 1) * stride);
      if (this.layered) tint(texels, stops, panes[column] ?? [], start, rays);
      else pack(texels, stops, rays.levels);
    }
    return this.layered ? this.#texels : new Uint16Array(this.#texels.buffer);
  }

  /**
   * For each column, the panes that it may cut, with the rows in which they lie.
   * @param {Layout} layout
   * @param {number} top
   */
  #panesByColumn({ rays, map }, top) {
    const { scene } = this.#shadows;
    const ends = [0, map.size[0]].flatMap((x) =>
      [0, map.size[1]].map((y) => blend(blend(rays.corner, 1, rays.per_column, x), 1, rays.per_row, y)),
    );
    const points = ends.flatMap((end) =>
      [LOWEST, top].map((z) => blend(end, 1, rays.down, (z - end[2]) / rays.down[2])),
    );
    const area = areaRound(points).map((edge, i) => clamp(edge, -MARGIN, scene.size[i & 1] + MARGIN));
    /** @type {{ pane: Pane, first: number, last: number }[][]} */
    const columns = [];
    for (const pane of panesOf(scene).near(area)) {
      const corners = cornersOfBox(pane.min, pane.max).map((corner) =>
        [0, 1].map((i) => placeIn(map, corner, i) - 0.5),
      );
      const [x0, first, x1, last] = areaRound(corners);
      for (let x = Math.max(Math.ceil(x0), 0); x <= Math.min(x1, map.size[0]); x++) {
        (columns[x] ??= []).push({ pane, first, last });
      }
    }
    return columns;
  }
}

/**
 * Texel k holds the depths of rows 2k to 2k + 3, so any three rows in a run take one fetch.
 * @param {Uint32Array} texels
 * @param {Float32Array} stops
 * @param {number} levels of depth, a tile
 */
function pack(texels, stops, levels) {
  for (let i = 0; i <= texels.length; i += 2) {
    const open = stops[i] === Infinity && stops[i + 1] === Infinity;
    const pair = open ? OPEN_PAIR : depthOf(stops[i] * levels) | (depthOf(stops[i + 1] * levels) << 16);
    if (i > 0) texels[i - 1] = pair;
    if (i < texels.length) texels[i] = pair;
  }
}

/**
 * Four layers for each row of a column: its ray's stretches, each as where it ends and what light is left along it.
 * @param {Uint32Array} texels
 * @param {Float32Array} stops
 * @param {{ pane: Pane, first: number, last: number }[]} panes
 * @param {number[]} start of the first ray
 * @param {Layout["rays"]} rays
 */
function tint(texels, stops, panes, start, { per_row: spacing, down, levels }) {
  texels.fill(0);
  for (let row = 0; 4 * row < texels.length; row++) {
    texels[4 * row] = (depthOf(stops[row] * levels) << WHOLE.SUN_DEPTH_SHIFT) | CLEAR;
    let near;
    for (const { pane, first, last } of panes) if (row >= first && row <= last) (near ??= []).push(pane);
    if (!near) continue;
    const entered = panesOn(near, blend(start, 1, spacing, row), down, stops[row]);
    let through = [1, 1, 1];
    [...entered, { enter: stops[row], passes: through }].forEach(({ enter, passes }, layer) => {
      texels[4 * row + layer] = (depthOf(enter * levels) << WHOLE.SUN_DEPTH_SHIFT) | bitsOf(through);
      through = through.map((part, i) => part * passes[i]);
    });
  }
}
