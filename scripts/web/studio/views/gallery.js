// The gallery. The server does one thing at a time, so what is being looked at goes first, and thumbnails and the
// list wait until it has been quiet for a moment.
import { latest, pause } from "../api.js";
import { ARROWS } from "../kit/dom.js";
import { Browser, keyOf } from "./gallery/browser.js";
import { Inspector } from "./gallery/inspector.js";
import { Viewer } from "./gallery/viewer.js";

const QUIET_MS = 150;

/**
 * @param {HTMLElement} root
 * @param {import("../types.js").Studio} studio
 * @returns {import("../types.js").View}
 */
export function mount(root, studio) {
  let [urgent, quietFrom, listed, revealed, wanted, listedWith] = [0, 0, false, false, 0, ""];
  /** @type {import("../types.js").Control[]} The pipeline's own. */
  let parameters = [];
  const settings = () => JSON.stringify(parameters.map(({ name }) => studio.edits.get(["tweaks", name])));

  /** @param {number} [longer] */
  async function idle(longer = 0) {
    while (urgent || studio.edits.saving || performance.now() < quietFrom + longer) await pause(15);
  }

  const inspector = new Inspector(studio);
  const browser = new Browser(studio, choose, idle);
  const viewer = new Viewer(studio, {
    idle,
    urgent(work) {
      urgent++;
      return work.finally(() => urgent--);
    },
    looked: (look) => inspector.showOwn(look?.groups ?? []),
    moved() {
      const { kind = "", name = "", clip } = viewer.subject ?? {};
      const { layer, time, weather, clip: sprite } = viewer.way;
      const day = kind === "scene" ? { time: String(Number(time.toFixed(4))), weather } : undefined;
      if (day) quietFrom = performance.now() + QUIET_MS;
      studio.setPlace({
        kind,
        name,
        ...(clip && { clip }),
        ...(sprite && { sprite }),
        ...(layer && { layer }),
        ...day,
      });
    },
  });
  root.append(browser.element, viewer.element, inspector.element);

  /** @param {import("./gallery/viewer.js").Subject} subject */
  function choose({ kind, name, clip }) {
    revealed = browser.grid.select(keyOf(kind, name, clip), true);
    viewer.open({ kind, name, clip });
  }

  // The pipeline's put-off work is done a little at a time, so that a slider never waits for all of it. Once there
  // is a whole list, it stays until the next is whole.
  const list = latest(async () => {
    const turn = wanted;
    for (let effort = 0; ; effort = Math.ceil(effort * 1.25) + 1) {
      await idle(listed ? 4 * QUIET_MS : 0);
      if (turn !== wanted || studio.state.failure) return;
      const asking = studio.call("list", { effort, run: studio.state.run, only_if_whole: listed || undefined });
      const reply = await studio.busy("Listing", asking).catch((error) => studio.report(error));
      if (!reply) return;
      if (reply.groups) {
        const { subject } = viewer;
        const key = subject ? keyOf(subject.kind, subject.name, subject.clip) : "";
        const had = browser.has(key);
        browser.show(reply.groups);
        parameters = reply.parameters;
        inspector.showShared(reply);
        if (!subject || (had && !browser.has(key) && !reply.troubled)) browser.grid.move(0, 0);
        else if (!revealed) revealed = browser.grid.select(key, true);
      }
      if (!reply.more) return void ([listed, listedWith] = [true, settings()]);
    }
  });

  const { grid } = browser;
  const { stage } = viewer;
  return {
    open({ kind, name, clip, sprite = "", layer = "", time = "0.4", weather = "clear" }) {
      if (!kind || !name) return void viewer.refresh();
      choose({ kind, name, clip });
      viewer.set({ clip: sprite, layer, time: Math.min(Math.max(Number(time) || 0, 0), 1), weather });
    },
    update(ours) {
      if (browser.groups.length) quietFrom = performance.now() + QUIET_MS;
      viewer.refresh();
      browser.fetch();
      // Of this page's tweaks, only those of the pipeline's own parameters can change what there is.
      if (ours && listedWith === settings()) return;
      listedWith = "";
      wanted++;
      list();
    },
    trial: () => (viewer.subject ? { name: "try", args: viewer.question } : { view: undefined }),
    built: () => viewer.showFiles(),
    keys: {
      "/": ["Search", () => browser.search.select()],
      [Object.keys(ARROWS).join(" ")]: [
        "Choose a picture; with Shift, pan",
        ({ key, shiftKey }) =>
          shiftKey ? stage.pan(40 * ARROWS[key][0], 40 * ARROWS[key][1]) : grid.move(...ARROWS[key]),
      ],
      "PageUp PageDown": ["Five rows at a time", ({ key }) => grid.move(0, key === "PageUp" ? -5 : 5)],
      g: ["Wide grid", () => root.classList.toggle("wide")],
      e: ["Edit the parameters", () => inspector.element.querySelector("input")?.focus()],
      Escape: ["Back to the grid", () => grid.element.focus()],
      "1 2 3 4 5 6 7 8": ["Layer", ({ key }) => viewer.chooseLayer(Number(key) - 1)],
      Space: ["Play or pause", () => viewer.play()],
      ", .": ["Step a frame, or a scene's time", ({ key }) => viewer.step(key === "," ? -1 : 1)],
      ...stage.keys,
      b: ["Before and after", () => viewer.compare()],
      p: ["Pivot", () => viewer.showPivots()],
    },
  };
}
