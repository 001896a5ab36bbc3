// Adaptive resolution: fewer pixels while frames come late, and more again once they are on time.

const LOWEST = 0.25;
const STEP = 0.75;

export class Quality {
  /** The share of the full width and height. */
  scale = 1;
  #late = 0;
  #onTime = 0;
  /** Doubles at each rise, so that a shader on the edge does not flicker between two sizes. */
  #patience = 6;

  /** @param {number} share of the wanted frame rate that the last half second reached */
  note(share) {
    this.#late = share < 0.7 ? this.#late + 1 : 0;
    this.#onTime = share > 0.92 ? this.#onTime + 1 : 0;
    if (this.#late >= 2) {
      this.scale = Math.max(this.scale * STEP, LOWEST);
      this.#late = 0;
    } else if (this.#onTime >= this.#patience && this.scale < 1) {
      this.scale = Math.min(this.scale / STEP, 1);
      this.#onTime = 0;
      this.#patience *= 2;
    }
  }
}
