// The page: its address, its buttons, its parent's messages and the clock.
import { Passes } from "./passes.js";
import { Player } from "./player.js";
import { compilePosted } from "./posted.js";
import { Failure } from "./stage.js";

const STATS_MS = 500;
const LONGEST_STEP = 0.25;

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const embedded = parent !== window;
const address = Object.fromEntries(new URLSearchParams(location.search));

/** @param {object} message */
const tell = (message) => embedded && parent.postMessage(message, "/");

/** @param {unknown} error */
function report(error) {
  const { stage, message } = error instanceof Failure ? error : new Failure("init", String(error));
  Object.assign(find("#error"), { textContent: message, hidden: false });
  document.body.dataset.state = "failed";
  tell({ type: "error", stage, log: message });
}

class Page {
  paused = false;
  audible = false;
  /** Whether a paused picture must be drawn again. */
  stale = true;
  /** The preset to announce once its first frame is drawn. @type {string | undefined} */
  #arriving;
  #last = 0;
  #due = 0;
  #stats = { since: 0, frames: 0, ms: 0 };
  /** @type {HTMLElement[]} */
  #buttons = [];

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const { show, canvas } = player;
    this.adjust({ ...show.look, ...address });
    if (address.debug === "bg") [player.backdrop, document.body.style.background] = [[1, 0, 1], "#f0f"];
    const calm = matchMedia("(prefers-reduced-motion: reduce)");
    this.pause(calm.matches);
    calm.onchange = () => this.pause(calm.matches);

    find("nav").hidden = embedded || !show.controls;
    find("#play").onclick = () => this.pause(!this.paused);
    find("#sound").onclick = () => this.listen(!this.audible);
    show.effects.forEach(({ name, on }, i) => {
      const button = find("#effects").appendChild(document.createElement("button"));
      if (i < 10) button.appendChild(document.createElement("kbd")).textContent = String((i + 1) % 10);
      button.append(name);
      button.ariaPressed = "false";
      button.onclick = () => this.toggle(i);
      this.#buttons.push(button);
      if (on) this.toggle(i);
    });
    if (!embedded) player.controls.listen(canvas, () => (this.stale = true));
    addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, altKey }) => {
      const plain = show.controls && !(repeat || ctrlKey || metaKey || altKey);
      if (plain && /^\d$/.test(key)) this.#buttons[(Number(key) + 9) % 10]?.click();
    });
    addEventListener("resize", () => (this.stale = true));
    document.addEventListener("visibilitychange", () => this.pause(this.paused));
    canvas.addEventListener("webglcontextlost", () => {
      player.passes = undefined;
      report(new Failure("context", "The browser took WebGL away, perhaps because a frame took too long."));
    });
  }

  /** @param {number} index */
  toggle(index) {
    try {
      this.player.toggle(index);
    } catch (error) {
      report(error);
    }
    this.#buttons[index].ariaPressed = String(this.player.active.includes(index));
    this.stale = true;
  }

  /** @param {boolean} paused */
  pause(paused) {
    this.paused = paused;
    this.#last = 0;
    this.player.sound?.stop();
    find("#play").textContent = paused ? "Play" : "Pause";
  }

  /** @param {boolean} audible */
  listen(audible) {
    this.audible = audible;
    this.player.sound?.stop();
    find("#sound").ariaPressed = String(audible);
  }

  /** @param {Record<string, unknown>} params */
  adjust(params) {
    for (const name of this.player.look.set(params)) tell({ type: "diag", text: `${name} was ignored: bad value` });
    if (typeof params.paused === "boolean") this.pause(params.paused);
    if (typeof params.sound === "boolean") this.listen(params.sound);
  }

  /** @param {{ id?: string, name?: string, image?: unknown }} preset one of the page's, or GLSL */
  async open({ id = "posted", name = id, image }) {
    const { device, show } = this.player;
    if (image !== undefined && typeof image !== "string") throw new Failure("init", "preset.image must be GLSL text");
    if (image === undefined && !Object.hasOwn(show.presets, id)) {
      throw new Failure(
        "preset",
        `There is no preset "${id}". This page has: ${Object.keys(show.presets).join(", ")}.`,
      );
    }
    await this.player.play(
      image === undefined
        ? new Passes(device, show.presets[id])
        : compilePosted(device, name, image, address.noes1 !== "1"),
    );
    find("#sound").hidden = !this.player.sound;
    [this.#arriving, this.stale] = [id, true];
  }

  /** @param {any} message */
  async receive(message) {
    const { player } = this;
    if (message?.type === "init") {
      find("#error").hidden = true;
      this.adjust(message.params ?? {});
      await this.open(message.preset ?? {});
    } else if (message?.type === "params") this.adjust(message.params ?? {});
    else if (message?.type === "mouse")
      player.controls.mouse = [0, 1, 2, 3].map((i) => Number(message.mouse?.[i]) || 0);
    else if (message?.type === "theme") player.look.dark = Boolean(message.dark);
    else if (message?.type === "pause") this.pause(Boolean(message.paused));
    else if (message?.type === "reset") player.reset();
    else tell({ type: "diag", text: `unknown message type ${String(message?.type)}` });
    this.stale = true;
  }

  /** @param {number} now in milliseconds */
  tick(now) {
    requestAnimationFrame((time) => this.tick(time));
    try {
      this.#show(now);
    } catch (error) {
      this.player.passes = undefined;
      report(error instanceof Failure ? error : new Failure("draw", String(error)));
    }
  }

  /** @param {number} now */
  #show(now) {
    const { player } = this;
    if (!player.passes) return;
    if (!this.paused) {
      if (this.audible) player.sound?.feed(player.time);
      // A display's ticks jitter, so a frame that is almost due is drawn.
      if (now < this.#due - 2) return;
      this.#advance(now);
    } else if (this.stale) player.draw();
    this.stale = false;
    if (this.#arriving !== undefined) {
      // Asking waits for the drawing, so only the first frame does.
      const problem = player.device.gl.getError();
      if (problem) throw new Failure("draw", `WebGL could not draw the shader (error 0x${problem.toString(16)}).`);
      document.body.dataset.state = find("#error").hidden ? "ready" : "failed";
      tell({
        type: "ready",
        preset: this.#arriving,
        es3: player.passes.program.passes[0].source.startsWith("#version"),
      });
      this.#arriving = undefined;
    }
  }

  /** @param {number} now */
  #advance(now) {
    const { player } = this;
    const wanted = player.look.values.fps;
    if (!this.#last) this.#stats = { since: now, frames: -1, ms: 0 };
    const stats = this.#stats;
    const started = performance.now();
    player.draw(this.#last ? Math.min((now - this.#last) / 1000, Math.max(LONGEST_STEP, 1.5 / wanted)) : 0);
    this.#due = Math.max(this.#due + 1000 / wanted, now + 500 / wanted);
    this.#last = now;
    stats.ms += performance.now() - started;
    stats.frames++;
    if (now - stats.since < STATS_MS) return;
    const fps = (1000 * stats.frames) / (now - stats.since);
    tell({ type: "stats", fps, ms: stats.ms / stats.frames, w: player.canvas.width, h: player.canvas.height });
    // Few displays can show more than 60.
    if (address.adaptive !== "0") player.quality.note(fps / Math.min(wanted, 60));
    this.#stats = { since: now, frames: 0, ms: 0 };
  }
}

async function start() {
  const show = await (await fetch(find("#show").textContent ?? "")).json();
  const player = new Player(/** @type {HTMLCanvasElement} */ (find("canvas")), show);
  const page = new Page(player);
  Object.assign(globalThis, { player });
  requestAnimationFrame((time) => page.tick(time));
  await page.open({ id: address.preset ?? show.opening }).catch(report);
  return page;
}

// Messages wait their turn, so that those sent while the page loads are not lost.
const started = start().catch(report);
/** @type {Promise<unknown>} */
let queue = started;
addEventListener("message", ({ source, origin, data }) => {
  if (!embedded || source !== parent || origin !== location.origin) return;
  queue = queue.then(async () => (await started)?.receive(data)).catch(report);
});
