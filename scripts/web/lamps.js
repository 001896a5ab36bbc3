/** A scene's lamp maps, as in runtime/light/lamps.c, in a cache of slots. Each is traced when it is first seen. */
/** @import { Shadows } from "./shadows.js" */
/** @import { Light } from "./types.js" */
import { Target } from "./gl.js";
import { meets } from "./grid.js";
import { WHOLE } from "./layout.js";
import { areaLit } from "./places.js";

const { LAMP_SIDE: SIDE, LAMPS_A_ROW } = WHOLE;
const SPARE = 1.5; // slots for each lamp in view, so that one that leaves and comes back is still there

/** @typedef {{ place: number[], key: string, area: number[], used: number }} Slot */

export class LampMaps {
  #shadows;
  #middles;
  #edges;
  #maps;
  #frame = 0;
  /** @type {Slot[]} */
  #slots = [];
  /** By what they were traced for. @type {Map<string, Slot>} */
  #traced = new Map();

  /** @param {Shadows} shadows */
  constructor(shadows) {
    this.#shadows = shadows;
    this.#middles = new Target(shadows.gl, "RGBA32UI", [SIDE, SIDE]);
    this.#edges = new Target(shadows.gl, "RGBA32UI", [SIDE, SIDE]);
    this.#maps = new Target(shadows.gl, "RGBA32UI", [1, 1]);
  }

  get texture() {
    return this.#maps.texture;
  }

  /** Drops the maps of the lamps that reach an area. @param {number[]} area */
  forget(area) {
    for (const slot of this.#traced.values()) {
      if (!meets(slot.area, area)) continue;
      this.#traced.delete(slot.key);
      [slot.key, slot.used] = ["", 0];
    }
  }

  /**
   * The number of each lamp's map in the texture.
   * @param {Light[]} lamps
   */
  update(lamps) {
    if (lamps.length > this.#slots.length) this.#grow(lamps.length);
    const frame = ++this.#frame;
    const keys = lamps.map(({ at, radius, carrier }) => `${at} ${radius} ${!carrier}`);
    for (const key of keys) Object.assign(this.#traced.get(key) ?? {}, { used: frame });
    /** @type {Slot[] | undefined} */
    let free;
    const slots = lamps.map((lamp, i) => {
      let slot = this.#traced.get(keys[i]);
      if (slot) return slot;
      free ??= this.#slots.filter(({ used }) => used < frame).sort((a, b) => b.used - a.used);
      slot = /** @type {Slot} */ (free.pop());
      this.#traced.delete(slot.key);
      this.#traced.set(keys[i], Object.assign(slot, { key: keys[i], area: areaLit(lamp), used: frame }));
      this.#trace(lamp, slot.place);
      return slot;
    });
    // A carried light is seldom in the same place again, so its slot is the first to go.
    slots.forEach((slot, i) => (slot.used = lamps[i].carrier ? 0 : frame));
    return slots.map(({ place }) => place[0] + place[1] * LAMPS_A_ROW);
  }

  dispose() {
    for (const target of [this.#middles, this.#edges, this.#maps]) target.dispose();
  }

  /** @param {number} count of lamps in one frame */
  #grow(count) {
    const { gl } = this.#shadows;
    const most = Math.min(Math.floor(gl.getParameter(gl.MAX_TEXTURE_SIZE) / SIDE), LAMPS_A_ROW);
    if (count > most * most)
      throw new RangeError(`${count} lights are in view, and this device's limit is ${most * most}`);
    const [old, side] = [this.#maps, Math.min(Math.ceil(Math.sqrt(count * SPARE)) + 1, most)];
    const held = Math.sqrt(this.#slots.length);
    this.#maps = new Target(gl, "RGBA32UI", [side * SIDE, side * SIDE]);
    this.#maps.copy(old);
    old.dispose();
    for (let i = 0; i < side * side; i++) {
      const place = [i % side, Math.floor(i / side)];
      if (Math.max(...place) >= held) this.#slots.push({ place, key: "", area: [], used: -1 });
    }
  }

  /**
   * @param {Light} lamp
   * @param {number[]} place
   */
  #trace(lamp, place) {
    const { programs, switches, fixture } = this.#shadows;
    const values = {
      ...this.#shadows.solidsIn(areaLit(lamp)),
      lamp: [...lamp.at, lamp.radius],
      fixture: lamp.carrier ? 0 : fixture,
    };
    this.#middles.bind();
    programs.get("lamp_rays", switches).cover(values);
    this.#edges.bind();
    programs.get("lamp_edges", switches).cover({ ...values, middles: this.#middles.texture });
    this.#maps.bind([SIDE, SIDE], [place[0] * SIDE, place[1] * SIDE]);
    programs.get("gather", { TINTS: switches.TINTS }).cover({ map: this.#edges.texture });
  }
}
