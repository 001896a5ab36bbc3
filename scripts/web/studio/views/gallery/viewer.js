// The gallery's middle: the chosen tile at any layer, frame and zoom, beside how it was before.
import { latest, pause } from "../../api.js";
import { same } from "../../kit/data.js";
import { button, h, offer, segments } from "../../kit/dom.js";
import { choice, slider } from "../../kit/fields.js";
import { Stage } from "../../kit/stage.js";
import { asGreys } from "./heights.js";

/** @typedef {import("../../types.js").Picture} Picture */
/** @typedef {{ kind: string, name: string, clip?: string }} Subject */
/** @typedef {{ count: number, first: number, frames: Picture[], clip?: string, clips?: string[], layers?: string[],
 *   waiting?: boolean, draft?: boolean, origin: string, groups: import("./inspector.js").ControlGroup[],
 *   animation?: { fps: number, durations?: number[] }, weather?: string, weathers?: string[] }} Look */

const CHUNK = 8;
const STEADY_MS = 120;
const MOST_PIXELS = 1 << 27;

/** @param {number} time */
const clock = (time) => new Date(Math.round(time * 1440) * 60000).toISOString().slice(11, 16);

export class Viewer {
  stage = new Stage();
  /** @type {Subject | undefined} */ subject;
  /** How it is shown; none of this is an edit. */
  way = { layer: "", time: 0.4, weather: "clear", clip: "" };
  /** @type {Look | undefined} */ #look;
  /** @type {Picture[]} */ #frames = [];
  /** @type {{ frames: Picture[], caption: string } | undefined} */ #before;
  /** @type {{ key: string, frames: Picture[] } | undefined} What a file's change replaced. */ #earlier;
  /** @type {Picture | undefined} A quick picture, while the real one is made. */ #draft;
  /** @type {Subject | undefined} Whose frames those are. The last stay until the next have come. */ #shown;
  #drafted = "";
  #drawn = "";
  #wanted = 0;
  #frame = 0;
  #turn = 0;
  #timer = 0;
  #playing = !matchMedia("(prefers-reduced-motion)").matches;
  #comparing = false;
  #pivots = false;
  #refit = true;

  #title = h("h1");
  #facts = h("span", { className: "facts" });
  #pixel = h("span", { className: "facts" });
  #layers = segments("Layer", (layer) => this.set({ layer }));
  #clips = h("select", { ariaLabel: "Sprite", onchange: () => this.set({ clip: this.#clips.value }) });
  #compare = button("Before", () => this.compare(), "Before and after (B)");
  #pivot = button("Pivot", () => this.showPivots(), "Show the pivot (P)");
  #play = button("", () => this.play(), "Play or pause (Space)");
  #scrub = h("input", { type: "range", ariaLabel: "Frame", oninput: () => this.seek(this.#scrub.valueAsNumber) });
  #count = h("span", { className: "facts" });
  #clock = h("span", { className: "facts" });
  #time = slider({ label: "Time", default: 0.4, min: 0, max: 1 }, (time) => this.set({ time }));
  #weather = choice("Weather", ["clear", "rain", "fog"], (weather) => this.set({ weather }));
  #transport = h("div", { className: "bar transport", hidden: true }, this.#play, this.#scrub, this.#count);
  #day = h("div", { className: "bar day", hidden: true }, this.#time.element, this.#clock, this.#weather.element);
  #files = h("div", { className: "files", hidden: true });
  #studio;
  #owner;

  /**
   * @param {import("../../types.js").Studio} studio
   * @param {{ looked(look?: Look): void, moved(): void, idle(): Promise<void>, urgent<T>(work: Promise<T>): Promise<T> }} owner
   */
  constructor(studio, owner) {
    this.#studio = studio;
    this.#owner = owner;
    const { stage } = this;
    stage.element.append(this.#files);
    this.element = h(
      "section",
      { className: "viewer" },
      h("div", { className: "bar" }, this.#title, this.#clips, this.#layers.element),
      stage.element,
      this.#transport,
      this.#day,
      h("div", { className: "bar foot" }, this.#facts, this.#pixel, this.#compare, this.#pivot, ...stage.tools()),
    );
    stage.overlay = (context, { picture }) => {
      if (!this.#pivots || !picture?.pivot) return;
      const [arm, line] = [(7 * devicePixelRatio) / stage.zoom, Math.round(devicePixelRatio) / stage.zoom];
      context.fillStyle = "#6fe3ff";
      context.fillRect(-arm, 0, 2 * arm + line, line);
      context.fillRect(0, -arm, line, 2 * arm + line);
    };
    stage.canvas.onpointerleave = () => (this.#pixel.textContent = "");
    stage.canvas.addEventListener("pointermove", (event) => {
      const pixel = stage.pixelAt(event);
      const hex = pixel?.rgba.map((byte) => byte.toString(16).padStart(2, "0")).join("");
      this.#pixel.textContent = pixel ? `${pixel.x}, ${pixel.y}  #${hex}` : "";
    });
    this.#draw();
  }

  /** @param {Subject} subject */
  open(subject) {
    if (subject.kind !== this.subject?.kind) this.way.layer = "";
    if (!same(subject, this.subject)) this.subject = subject;
    [this.way.clip, this.#frame] = ["", 0];
    this.set({});
  }

  /** @param {Partial<Viewer["way"]>} way */
  set(way) {
    Object.assign(this.way, way);
    this.#refit ||= "clip" in way;
    this.#clock.textContent = clock(this.way.time);
    this.#time.show(this.way.time);
    this.#weather.show(this.way.weather);
    this.#owner.moved();
    this.refresh();
  }

  /** A scene may have weathers of its own. @param {Look} look */
  #offerWeathers({ weather, weathers }) {
    if (!weather || !weathers) return;
    const select = /** @type {HTMLSelectElement} */ (this.#weather.element.querySelector("select"));
    offer(select, weathers, weathers.includes(this.way.weather) ? this.way.weather : weather);
  }

  /** What it would ask for first. */
  get question() {
    return { ...this.#request, first: this.#frame, draft: true };
  }

  get #request() {
    const { layer, time, weather, clip } = this.way;
    const day = this.subject?.kind === "scene" ? { time, weather } : {};
    return { ...this.subject, clip: this.subject?.clip ?? (clip || undefined), layer: layer || undefined, ...day };
  }

  /** @type {(request: Record<string, unknown>) => Promise<Look>} */
  async #ask(request) {
    /** @type {Look} */
    const look = await this.#studio.call("look", request);
    const heights = request.layer === "height" && look.layers?.includes("height");
    return heights ? { ...look, frames: look.frames.map(asGreys) } : look;
  }

  refresh() {
    this.#wanted++;
    return this.#refresh();
  }

  /**
   * Shows a quick picture, unless it is the one that the real picture has replaced. Resolves to whether the controls
   * then stay still, so that a drag gets only quick pictures.
   * @type {(look: Look, key: string, wanted: number) => Promise<boolean>}
   */
  async #sketch(look, key, wanted) {
    const drafted = key + look.frames[0].hash;
    if (drafted === this.#drafted && key === this.#drawn && !this.#draft) return true;
    [this.#draft, this.#drafted, this.#look] = [look.frames[0], drafted, look];
    this.#refit ||= this.#shown !== this.subject;
    this.#owner.looked(look);
    this.#draw();
    for (let waited = 0; waited < STEADY_MS && wanted === this.#wanted; waited += 10) await pause(10);
    return wanted === this.#wanted;
  }

  /** Gets the frame in view first, and then the others. After an error the last good picture stays. */
  #refresh = latest(async () => {
    if (!this.subject) return;
    const [request, turn, wanted, { subject }] = [this.#request, ++this.#turn, this.#wanted, this];
    const key = JSON.stringify(request);
    /** @param {boolean} draft */
    const ask = (draft) =>
      this.#owner.urgent(this.#studio.busy("Drawing", this.#ask({ ...request, first: this.#frame, draft })));
    try {
      let look = await ask(true);
      if (look.draft && subject === this.subject) {
        if (!(await this.#owner.urgent(this.#sketch(look, key, wanted)))) return;
        look = await ask(false);
      }
      if (subject !== this.subject) return;
      this.#draft = undefined;
      [this.#refit, this.#shown] = [this.#refit || this.#shown !== subject, subject];
      this.#offerWeathers(look);
      if (key === this.#drawn && this.#frames[look.first]?.hash !== look.frames[0]?.hash)
        this.#earlier = { key, frames: this.#frames };
      // Frames from before stay until the new ones come, if this one is as it was.
      const unchanged =
        key === this.#drawn &&
        look.count === this.#look?.count &&
        this.#frames[look.first]?.hash === look.frames[0]?.hash;
      this.#frames = unchanged ? [...this.#frames] : [];
      [this.#look, this.#frame, this.#frames[look.first]] = [look, look.first, look.frames[0]];
      if (key !== this.#drawn) this.#before = undefined;
      this.#drawn = key;
      this.#studio.report();
      this.#owner.looked(look);
      if (this.#comparing) await this.#findBefore(request, turn);
      if (!look.count) await this.showFiles();
      this.#draw();
      this.#rest(request, turn, this.#frames);
    } catch (error) {
      if (subject !== this.subject) return;
      this.#draft = undefined;
      if (this.#shown !== subject) {
        [this.#look, this.#frames, this.#before, this.#drawn, this.#shown] = [undefined, [], undefined, "", undefined];
        this.#owner.looked();
      }
      this.#before ??= { frames: this.#frames, caption: "The last good picture" };
      this.#studio.report(error);
      this.#draw();
    }
  });

  /** @type {(request: object, turn: number, frames: Picture[]) => Promise<void>} */
  async #rest(request, turn, frames) {
    const { width = 0, height = 0 } = frames[this.#frame] ?? {};
    const count = Math.min(this.#look?.count ?? 0, MOST_PIXELS / (width * height));
    for (let first = 0; count > 1 && first < count; first += CHUNK) {
      await this.#owner.idle();
      if (turn !== this.#turn) return;
      const look = await this.#ask({ ...request, first, count: CHUNK }).catch((error) => this.#studio.report(error));
      if (!look || look.first !== first) return;
      look.frames.forEach((frame, i) => (frames[first + i] = frame));
      this.#draw();
    }
  }

  /**
   * With the script's own values, if tweaks change the picture; else as it was before the last change.
   * @type {(request: object, turn: number) => Promise<void>}
   */
  async #findBefore(request, turn) {
    const [untweaked, frame] = [{ ...request, untweaked: true }, this.#frame];
    const tweaked = Object.keys(this.#studio.edits.get(["tweaks"]) ?? {}).length > 0;
    const plain = tweaked ? await this.#ask({ ...untweaked, first: frame }).catch(() => undefined) : undefined;
    if (plain && plain.frames[0]?.hash !== this.#frames[frame]?.hash) {
      this.#before = { frames: [], caption: "Without tweaks" };
      this.#before.frames[frame] = plain.frames[0];
      this.#rest(untweaked, turn, this.#before.frames);
    } else if (this.#earlier?.key === this.#drawn) {
      this.#before = { frames: this.#earlier.frames, caption: "Before the last change" };
    } else this.#before = { frames: this.#frames, caption: "Unchanged" };
  }

  /** For an output that is no picture: what the last build wrote of it. */
  async showFiles() {
    const { name } = this.subject ?? {};
    if (this.#look?.count !== 0 || name === undefined) return;
    if (this.#look.waiting) return this.#files.replaceChildren("This waits for an approval or for --spend");
    const paths = (await this.#studio.outputs()).filter(
      (path) => path === name || (path.startsWith(name) && /[./@-]/.test(path[name.length])),
    );
    const entries = paths.slice(0, 100).flatMap(
      /** @returns {HTMLElement[]} */ (path) => {
        const href = `out/${path.split("/").map(encodeURIComponent).join("/")}`;
        const src = `${href}?${this.#studio.state.build.count}`;
        const link = h("a", { href, target: "_blank", rel: "noreferrer" }, `Open ${path}`);
        if (/\.mp4$/i.test(path)) return [h("video", { src, controls: true, loop: true }), link];
        return /\.(gif|webp|png)$/i.test(path) ? [h("img", { src, alt: path }), link] : [link];
      },
    );
    this.#files.replaceChildren(...(entries.length ? entries : ["The build has not written this yet"]));
  }

  #draw() {
    const [look, { stage, subject }] = [this.#look, this];
    const [picture, count] = [this.#draft ?? this.#frames[this.#frame], look?.count ?? 0];
    const layers = look?.layers ?? [];
    const { frames = [], caption = "" } = this.#before ?? {};
    const before = { picture: frames[this.#frame] ?? frames.find(Boolean), caption };
    stage.panes = this.#comparing && picture ? [before, { picture, caption: "Now" }] : [{ picture }];
    if (this.#refit && picture) {
      this.#refit = false;
      stage.fit();
    } else stage.draw();
    stage.canvas.toggleAttribute("data-draft", Boolean(this.#draft));
    stage.canvas.dataset.hash = picture?.hash ?? "";
    this.#title.textContent = this.#title.title = subject?.clip ?? subject?.name ?? "";
    this.#facts.textContent = [
      picture && `${picture.width} × ${picture.height}`,
      this.#draft && "Quick picture",
      look?.origin,
    ]
      .filter(Boolean)
      .join("   ");
    this.#layers.show(layers.length > 1 ? layers : [], layers.includes(this.way.layer) ? this.way.layer : layers[0]);
    const clips = look?.clips ?? [];
    offer(this.#clips, clips, look?.clip ?? "");
    this.#clips.hidden = clips.length < 2;
    this.#files.hidden = look?.count !== 0;
    this.#day.hidden = subject?.kind !== "scene";
    this.#transport.hidden = count < 2;
    this.#compare.ariaPressed = String(this.#comparing);
    this.#pivot.ariaPressed = String(this.#pivots);
    const verb = this.#playing ? "Pause" : "Play";
    if (this.#play.textContent !== verb) this.#play.textContent = verb;
    Object.assign(this.#scrub, { max: String(count - 1), value: String(this.#frame) });
    this.#scrub.style.setProperty("--fill", `${(100 * this.#frame) / (count - 1)}%`);
    this.#count.textContent = `${this.#frame + 1} / ${count}   ${Number(look?.animation?.fps.toFixed(1))} fps`;
    this.#schedule();
  }

  #schedule() {
    const { animation, count = 0 } = this.#look ?? {};
    if (this.#timer || !animation || count < 2 || !this.#playing || !this.element.offsetParent) return;
    const next = () => {
      this.#timer = 0;
      const frame = (this.#frame + 1) % (this.#look?.count || 1);
      if (!this.#playing || this.#shown !== this.subject || this.#draft || !this.#frames[frame]) return;
      this.#frame = frame;
      this.#draw();
    };
    this.#timer = setTimeout(next, animation.durations?.[this.#frame] ?? 1000 / animation.fps);
  }

  /** @param {number} frame */
  seek(frame) {
    const count = this.#look?.count || 1;
    [this.#playing, this.#frame] = [false, (frame + count) % count];
    if (this.#frames[this.#frame]) this.#draw();
    else this.refresh();
  }

  /** @param {number} by frames, or quarter hours of a scene */
  step(by) {
    if (this.subject?.kind === "scene") this.set({ time: ((Math.round(this.way.time * 96) + by + 96) % 96) / 96 });
    else this.seek(this.#frame + by);
  }

  /** @param {number} index */
  chooseLayer(index) {
    const layer = this.#look?.layers?.[index];
    if (layer) this.set({ layer });
  }

  play() {
    this.#playing = !this.#playing;
    this.#draw();
  }

  compare() {
    [this.#comparing, this.#refit] = [!this.#comparing, true];
    this.refresh();
  }

  showPivots() {
    this.#pivots = !this.#pivots;
    this.#draw();
  }
}
