// The look parameters, from the build, the address and the parent's messages.

/** @type {Record<string, [number, number]>} */
const RANGES = { fps: [1, 240], speed: [0, 100], dim: [0, 2], tintMix: [0, 1], scale: [0.5, 2], blur: [0, 12] };
const DEFAULTS = { fps: 30, speed: 1, dim: 1, tintMix: 0, scale: 1, blur: 0, tint: "#ececec" };
const DARK = { tint: "#131313" };

export class Look {
  /** What was asked for, which a theme never changes. */
  chosen = {};
  dark = false;

  get values() {
    return { ...DEFAULTS, ...(this.dark ? DARK : {}), ...this.chosen };
  }

  /**
   * Numbers are clamped to their range.
   * @param {Record<string, unknown>} params
   * @returns {string[]} the names whose values made no sense, and were left as they were
   */
  set(params) {
    const refused = [];
    for (const name of Object.keys(DEFAULTS).filter((name) => params[name] !== undefined)) {
      const text = String(params[name]);
      const hex = /^#?((?:[0-9a-f]{3}){1,2})$/i.exec(text)?.[1];
      if (name === "tint" && hex) {
        Object.assign(this.chosen, { tint: `#${hex.length === 3 ? hex.replace(/./g, "$&$&") : hex}` });
      } else if (name !== "tint" && text.trim() && Number.isFinite(Number(text))) {
        const [min, max] = RANGES[name];
        Object.assign(this.chosen, { [name]: Math.min(Math.max(Number(text), min), max) });
      } else refused.push(name);
    }
    return refused;
  }

  get tint() {
    return [1, 3, 5].map((at) => parseInt(this.values.tint.slice(at, at + 2), 16) / 255);
  }
}
