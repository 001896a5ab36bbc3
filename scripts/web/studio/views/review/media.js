// Pictures and clips of pieces and takes, kept by content.
import { latest } from "../../api.js";
import { canvasOf, h } from "../../kit/dom.js";

/** @typedef {import("../../types.js").Picture} Picture */
/** @typedef {import("./types.js").Piece} Piece */
/** @typedef {import("./types.js").Source} Source */
/** @typedef {import("./types.js").Film} Film */

const [KEPT_FILMS, KEPT_THUMBNAILS, THUMBNAIL, BATCH] = [5, 2000, 160, 8];

/**
 * One of a piece's takes; by default what stands for it now, or else its last take. Take 0 is its source.
 * @type {(piece: Piece, number?: number) => Source | undefined}
 */
export function sourceOf({ id, content, takes, asked, quote, has_source }, number) {
  if (number === 0) return has_source ? { key: `${id} ${quote ?? asked}`, id, take: 0 } : undefined;
  if (number === undefined && content) return { key: content, id };
  const take = takes.filter((it) => it.file && it.number === (number ?? it.number)).at(-1);
  return take && { key: String(take.file), id, take: take.number };
}

/**
 * The entry, made if it is missing. The least recently used goes when there are too many.
 * @template T
 * @param {Map<string, T>} map
 * @param {string} key
 * @param {number} most
 * @param {() => T} make
 */
function kept(map, key, most, make) {
  const value = map.get(key) ?? make();
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value ?? "");
  return value;
}

export class Media {
  /** @type {Map<string, Promise<Film>>} */ #films = new Map();
  /** @type {Map<string, Promise<Picture>>} */ #thumbnails = new Map();
  /** @type {{ subject: object, key: string, resolve(picture: Picture): void }[]} */ #wanted = [];
  #studio;

  /** @param {import("../../types.js").Studio} studio */
  constructor(studio) {
    this.#studio = studio;
  }

  /** @param {Source} source */
  film({ key, id, take, keyed }) {
    return kept(this.#films, key, KEPT_FILMS, () => {
      const asking = this.#studio.busy("Loading", this.#studio.call("film", { id, take, keyed, unfinished: true }));
      asking.catch(() => this.#films.delete(key));
      return asking;
    });
  }

  /** @type {(source: Source, frame: number) => Promise<Picture>} At its full size. */
  async still({ id, take, keyed }, frame) {
    return (await this.#studio.call("stills", { subjects: [{ id, take, keyed, frame }], unfinished: true })).stills[0];
  }

  /** @type {(source: Source | undefined, frame?: number) => HTMLElement} An element that fills itself. */
  thumbnail(source, frame = 0) {
    const well = h("span", { className: "well" });
    if (!source) return well;
    const [key, subject] = [
      `${source.key} ${frame}`,
      { id: source.id, take: source.take, frame, size: THUMBNAIL, keyed: true },
    ];
    kept(this.#thumbnails, key, KEPT_THUMBNAILS, () => {
      queueMicrotask(this.#fetch);
      return new Promise((resolve) => this.#wanted.push({ subject, key, resolve }));
    }).then((picture) => {
      if (!picture.rgba) return;
      const canvas = h("canvas", { width: picture.width, height: picture.height });
      canvas.getContext("2d")?.drawImage(canvasOf(picture), 0, 0);
      well.append(canvas);
    });
    return well;
  }

  // A few at a time and after any film, since the server does one thing at a time.
  #fetch = latest(async () => {
    while (this.#wanted.length) {
      await Promise.allSettled(this.#films.values());
      const batch = this.#wanted.splice(0, BATCH);
      const subjects = batch.map(({ subject }) => subject);
      const reply = await this.#studio.call("stills", { subjects, unfinished: true }).catch(() => undefined);
      batch.forEach(({ key, resolve }, i) => {
        if (!reply?.stills[i].rgba) this.#thumbnails.delete(key);
        resolve(reply?.stills[i] ?? {});
      });
    }
  });
}
