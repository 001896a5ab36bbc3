/** A scene's shadow maps, laid out as in runtime/light/shadows.c. */
/** @import { Scene, View } from "./types.js" */
/** @import { Format, Programs } from "./gl.js" */
/** @import { Stamps } from "./occluders.js" */
import { createTexture, Target } from "./gl.js";
import { LampMaps } from "./lamps.js";
import { blend, dot } from "./maths.js";
import { buildField, buildVoxels, MARGIN } from "./occluders.js";
import { unproject } from "./view.js";

const SUN_MAX_SIDE = 4096;
const SUN_BORDER = 2;
const SUN_GROWTH = 256; // the texture grows by so many texels, and not every frame
const VIEW_SLACK = 3; // tiles that the edges of a map snap to outdoors, so that it lasts while the view moves a little
const LEVELS_A_TILE = 64;
const LOWEST = -0.5; // of what is lit outdoors

/**
 * Where the sun's rays start, and how points find theirs.
 * @param {number[][][]} boxes by their corners; the map covers what they share
 * @param {number[]} sun a unit vector toward it
 * @param {number} density texels a tile
 */
function layOutSunMap(boxes, sun, density) {
  const across = blend([-sun[1], sun[0], 0], 1 / Math.hypot(sun[0], sun[1]));
  const up = [-sun[2] * across[1], sun[2] * across[0], sun[0] * across[1] - sun[1] * across[0]];
  const down = blend(sun, -1);
  const axes = [across, up, down];
  const spans = axes.map((axis) => boxes.map((corners) => corners.map((corner) => dot(corner, axis))));
  const low = spans.map((each) => Math.max(...each.map((span) => Math.min(...span))));
  const high = spans.map((each, i) => Math.max(low[i], Math.min(...each.map((span) => Math.max(...span)))));
  for (const i of boxes.length > 1 ? [0, 1, 2] : []) {
    low[i] = Math.floor(low[i] / VIEW_SLACK) * VIEW_SLACK;
    high[i] = (Math.floor(high[i] / VIEW_SLACK) + 1) * VIEW_SLACK;
  }
  const scale = [density, density / Math.max(sun[2], 0.5), LEVELS_A_TILE];
  const offset = [0, 0, (1 - Math.floor(low[2])) * LEVELS_A_TILE];
  const size = [0, 0, 0];
  for (const i of [0, 1]) {
    scale[i] = Math.min(scale[i], SUN_MAX_SIDE / (high[i] - low[i]));
    offset[i] = SUN_BORDER - Math.floor(low[i] * scale[i]);
    size[i] = Math.floor(high[i] * scale[i] + offset[i]) + 1 + SUN_BORDER;
  }
  const steps = axes.map((axis, i) => blend(axis, 1 / scale[i]));
  const corner = steps.reduce((sum, step, i) => blend(sum, 1, step, -offset[i]), [0, 0, 0]);
  return {
    rays: { corner, per_column: steps[0], per_row: steps[1], down },
    map: { axes: axes.flatMap((axis, i) => blend(axis, scale[i])), offset, size },
  };
}

export class Shadows {
  #gl;
  #scene;
  #programs;
  #sunTarget;
  /** @type {Format} */
  #sunFormat;
  #traced = "";

  /**
   * Builds the occluders, which no hour changes.
   * @param {WebGL2RenderingContext} gl
   * @param {Scene} scene
   * @param {Record<string, any>} constants
   * @param {Stamps} stamps
   * @param {Programs} programs
   */
  constructor(gl, scene, { voxels: density, fixture }, stamps, programs) {
    this.#programs = programs;
    this.#gl = gl;
    this.#scene = scene;
    const field = buildField(scene, stamps);
    const volume = scene.volume ?? { origin: [0, 0, 0], size: [1, 1, 1], glass: [], boxes: [] };
    const glass = new Float32Array([1, 1, 1, ...volume.glass.flat()]);
    const panes = scene.panes ?? [];
    const rows = panes.flatMap((pane) => [...pane.min, ...pane.max, ...pane.passes]);
    // A channel holds a layer, and only glass makes more than one.
    this.#sunFormat = panes.length + volume.glass.length ? "RGBA32UI" : "R32UI";
    this.occluders = {
      indoors: Boolean(scene.volume),
      field: createTexture(gl, "RGBA8", field.size, field.bytes),
      gaps: createTexture(gl, "RGBA8", field.gaps ? field.size : [1, 1], field.gaps),
      field_levels: scene.levels,
      voxels: createTexture(gl, "R8UI", volume.size, buildVoxels(scene, volume, density, stamps)),
      glass: createTexture(gl, "RGB32F", [glass.length / 3, 1], glass),
      panes: createTexture(gl, "RGB32F", [3, panes.length || 1], scene.panes && new Float32Array(rows)),
      pane_count: panes.length,
      volume_origin: volume.origin,
      volume_density: density,
    };
    this.#sunTarget = new Target(gl, [1, 1], [this.#sunFormat]);
    this.lampMaps = new LampMaps(gl, programs, scene, this.occluders, fixture);
  }

  /**
   * The corners of the boxes that all that is lit lies in: the room or, outdoors, both the field and the view.
   * @param {View} view
   */
  #litBoxes(view) {
    const { volume, size, levels } = this.#scene;
    const heights = [LOWEST, 256 / levels];
    const corners = Array.from({ length: 8 }, (_, index) => [index & 1, (index >> 1) & 1, index >> 2]);
    if (volume) {
      const density = this.occluders.volume_density;
      return [corners.map((corner) => corner.map((far, i) => (volume.origin[i] + far * volume.size[i]) / density))];
    }
    return [
      corners.map(([x, y, z]) => [x ? size[0] + MARGIN : -MARGIN, y ? size[1] + MARGIN : -MARGIN, heights[z]]),
      corners.map(([x, y, z]) => unproject(view, [x * view.width, y * view.height], heights[z])),
    ];
  }

  /**
   * Traces the sun's map, unless the last one still holds, and returns the uniforms that read it.
   * @param {View} view
   * @param {{ to_sun: number[], sun: number[], sun_texels: number }} moment
   */
  traceSun(view, moment) {
    const { rays, map } = layOutSunMap(this.#litBoxes(view), moment.to_sun, moment.sun_texels);
    const sunny = Math.max(...moment.sun) > 0;
    const key = JSON.stringify(map);
    if (sunny && key !== this.#traced) {
      const held = this.#sunTarget.size;
      if (map.size[0] > held[0] || map.size[1] > held[1]) {
        const size = held.map((side, i) => Math.max(side, Math.ceil(map.size[i] / SUN_GROWTH) * SUN_GROWTH));
        this.#sunTarget.dispose();
        this.#sunTarget = new Target(this.#gl, size, [this.#sunFormat]);
      }
      this.#sunTarget.bind(map.size);
      this.#programs.get("sun_map", { INDOORS: this.occluders.indoors }).cover({ ...this.occluders, ...rays });
      this.#traced = key;
    }
    return { sunny, sun_map: map, sun_texels: this.#sunTarget.texture };
  }
}
