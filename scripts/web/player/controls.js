// The pointer and the keyboard, as Shadertoy shows them to a shader.

export class Controls {
  /** The last held position, then the click: z > 0 while held, and w > 0 on the click's frame. */
  mouse = [0, 0, 0, 0];
  /** Rows of 256 key codes: held, pressed this frame, toggled. */
  keys = new Uint8Array(256 * 3);

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} changed
   */
  listen(canvas, changed) {
    /** @param {PointerEvent} event */
    const at = (event) => {
      const box = canvas.getBoundingClientRect();
      const zoom = Math.min(box.width / canvas.width, box.height / canvas.height);
      return [
        canvas.width / 2 + (event.clientX - box.left - box.width / 2) / zoom,
        canvas.height / 2 - (event.clientY - box.top - box.height / 2) / zoom,
      ];
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.mouse = [...at(event), ...at(event)];
      changed();
    };
    canvas.onpointermove = (event) => {
      if (!canvas.hasPointerCapture(event.pointerId)) return;
      this.mouse.splice(0, 2, ...at(event));
      changed();
    };
    canvas.onpointerup = canvas.onpointercancel = () => {
      this.mouse[2] = -Math.abs(this.mouse[2]);
      changed();
    };
    addEventListener("keydown", ({ keyCode, repeat }) => {
      if (repeat || keyCode > 255) return;
      this.keys[keyCode] = this.keys[256 + keyCode] = 255;
      this.keys[512 + keyCode] ^= 255;
    });
    addEventListener("keyup", ({ keyCode }) => this.keys.subarray(0, 256).fill(0, keyCode, keyCode + 1));
    addEventListener("blur", () => this.keys.fill(0, 0, 256));
  }

  endFrame() {
    this.mouse[3] = -Math.abs(this.mouse[3]);
    this.keys.fill(0, 256, 512);
  }
}
