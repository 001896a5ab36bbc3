/** What stops light in a scene, and the maps that are traced through it. A change redoes only what it touches. */
/** @import { Stamps } from "./atlas.js" */
/** @import { Programs } from "./gl.js" */
/** @import { Scene, View } from "./types.js" */
import { Field } from "./field.js";
import { Texture } from "./gl.js";
import { grown } from "./grid.js";
import { follow } from "./journal.js";
import { LampMaps } from "./lamps.js";
import { REAL } from "./layout.js";
import { clamp } from "./maths.js";
import { panesOf } from "./places.js";
import { planesOf } from "./relief.js";
import { Notes } from "./streams.js";
import { SunMap } from "./sun.js";
import { areaShown } from "./view.js";
import { writeVoxels } from "./voxels.js";
import { FieldWindow } from "./window.js";

/** If any of this changes, so does the form of every map. @param {Scene} scene */
const formOf = ({ levels, glazed, volume }) => `${levels} ${Boolean(glazed)} ${volume?.glass.length}`;

export class Shadows {
  #stamps;
  #form;
  #changes;
  #columns;
  #contact;
  #panes;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Scene} scene
   * @param {number} fixture the radius of an outdoor lamp's own post
   * @param {Stamps} stamps
   * @param {Programs} programs
   */
  constructor(gl, scene, fixture, stamps, programs) {
    const { volume, size } = scene;
    const planes = planesOf(scene.ground);
    const glass = new Float32Array([1, 1, 1, ...(volume?.glass.flat() ?? [])]);
    this.gl = gl;
    this.scene = scene;
    this.programs = programs;
    this.fixture = fixture;
    this.field = new Field(scene, stamps);
    /** Those of trace.glsl. */
    this.switches = { INDOORS: Boolean(volume), TINTS: Boolean(scene.glazed), HILLS: Boolean(planes) };
    /** Its uniforms that hold for the whole scene. */
    this.solids = {
      field_levels: scene.levels,
      relief: new Texture(gl, "RGB32F", planes ? size : [1, 1]).write(planes ?? new Float32Array(3)),
      voxels: new Texture(gl, "R8UI", volume?.size ?? [1, 1, 1]),
      glass: new Texture(gl, "RGB32F", [glass.length / 3, 1]).write(glass),
      volume_origin: volume?.origin,
      volume_density: volume?.density ?? 1,
    };
    this.#stamps = stamps;
    this.#form = formOf(scene);
    this.#changes = follow(scene);
    this.#columns = new FieldWindow(gl, this.field, "RG32UI", (chunk) => chunk.traced());
    this.#contact = new FieldWindow(gl, this.field, "R8", (chunk) => chunk.contact());
    this.#panes = new Notes(gl);
    this.sun = new SunMap(this);
    this.lamps = new LampMaps(this);
    this.#writeVoxels([-Infinity, -Infinity, Infinity, Infinity]);
  }

  /** Takes in the scene's changes, and says whether it could. If not, make another. */
  catchUp() {
    const areas = this.#changes();
    if (!areas || formOf(this.scene) !== this.#form) return false;
    this.field.age();
    for (const area of areas) {
      for (const part of [this.field, this.sun, this.lamps]) part.forget(area);
      this.#writeVoxels(area);
    }
    return true;
  }

  /** All the uniforms of trace.glsl, for rays that stay within an area. @param {number[]} area */
  solidsIn(area) {
    if (this.scene.volume) return this.solids;
    const panes = this.scene.glazed ? panesOf(this.scene).near(area) : [];
    for (const { min, max, passes } of panes) this.#panes.add([...min, 0, ...max, 0, ...passes, 0]);
    const field = this.#columns.over(grown(area, 0.1));
    return { ...this.solids, field, notes: this.#panes.send(), pane_count: panes.length };
  }

  /**
   * The contact shadows of what a view shows.
   * @param {View} view
   * @param {number[]} heights between which the ground in it lies
   */
  contactIn(view, heights) {
    const area = areaShown(view, heights);
    const { size } = this.scene;
    return this.#contact.over(area.map((edge, i) => clamp(edge, -REAL.FIELD_MARGIN, size[i & 1] + REAL.FIELD_MARGIN)));
  }

  dispose() {
    const { relief, voxels, glass } = this.solids;
    const textures = [this.#columns, this.#contact, this.#panes].map((holder) => holder.texture);
    for (const part of [relief, voxels, glass, ...textures, this.sun, this.lamps]) part.dispose();
  }

  /** @param {number[]} area */
  #writeVoxels(area) {
    if (this.scene.volume) writeVoxels(this.solids.voxels, this.scene, this.#stamps, area);
  }
}
