// The shell: follows the server's news, and shows one view at a time.
import { Failure, Unreachable, call, pause } from "./api.js";
import { Edits } from "./edits.js";
import { same } from "./kit/data.js";
import { button, h } from "./kit/dom.js";
import { resume, stoppedCard } from "./restart.js";
import { counted, culpritCard, describe, problemCard, warningCard } from "./status.js";

/** @typedef {import("./types.js").State} State */
/** @typedef {import("./types.js").Problem} Problem */
/** @typedef {{ name: string, root: HTMLElement, view: import("./types.js").View, run: number, problem?: Problem }} Mounted */

const find = (/** @type {string} */ query) => /** @type {HTMLElement} */ (document.querySelector(query));
const help = /** @type {HTMLDialogElement} */ (find("#help"));

/** @type {State} */ let state = await call("state");
/** @type {Map<string, Promise<Mounted>>} */ const mounted = new Map();
/** @type {Mounted | undefined} */ let current;
/** The address that the page shows. A view must not write over a newer one, which is still being opened. */
let followed = "";
/** @type {Set<{ label: string }>} */ const work = new Set();
let [connected, leaving, warningsOpen, toastTimer, shownProblems] = [true, false, false, 0, ""];

/** @type {(error: unknown) => Problem} */
const problemOf = (error) => (error instanceof Failure ? error.problem : { message: String(error) });

const edits = new Edits({
  trial: () => current?.view.trial && { view: current.name, ...current.view.trial() },
  answered: () => call("state", { run: state.run }).then(adopt),
  refused: toast,
});
const stopped = stoppedCard(edits, state.pipeline, () => (leaving = true));

/** @param {string} message */
function toast(message) {
  Object.assign(find("#toast"), { textContent: message, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (find("#toast").hidden = true), 8000);
}

const undo = button("Undo", () => edits.undo());
const redo = button("Redo", () => edits.redo());
const warnings = button("", () => {
  warningsOpen = !warningsOpen;
  draw();
});

/** The stored edits that make the build fail, while they are as the build found them. @param {State["build"]} build */
const culpritsOf = ({ culprits = [] }) => culprits.filter(({ path, value }) => same(edits.get(path), value));

function draw() {
  const { build } = state;
  let [tone, text] = describe(state);
  if (work.size)
    [tone, text] = [
      tone === "failed" ? tone : "busy",
      [...new Set([...work].map(({ label }) => label)), text].join(" · "),
    ];
  if (!connected) [tone, text] = ["failed", "The studio has stopped"];
  Object.assign(find("#status"), { className: tone, textContent: text });
  find("#progress").style.width = build.total ? `${(100 * (build.done ?? 0)) / build.total}%` : "0";
  Object.assign(undo, { disabled: !edits.done.length, title: `Undo ${edits.done.at(-1)?.label ?? ""} (Ctrl+Z)` });
  Object.assign(redo, { disabled: !edits.undone.length, title: `Redo ${edits.undone.at(-1)?.label ?? ""} (Ctrl+Y)` });
  const notes = build.warnings ?? [];
  Object.assign(warnings, { hidden: !notes.length, textContent: counted(notes.length, "warning") });
  warnings.ariaPressed = String(warningsOpen);

  const problem = state.failure ?? current?.problem ?? build.failure;
  const culprits = culpritsOf(build);
  const shown = JSON.stringify(connected && [problem, culprits, warningsOpen && notes]);
  if (shown === shownProblems) return;
  shownProblems = shown;
  const takeBack = (/** @type {string[]} */ path) =>
    edits.change(`taking back ${path.at(-1)}`, [{ path }], undefined, true);
  const cards = connected
    ? [
        ...(culprits.length ? [culpritCard(culprits, takeBack)] : []),
        ...(problem ? [problemCard(problem)] : []),
        ...(warningsOpen ? notes.map(warningCard) : []),
      ]
    : [stopped];
  find("#problems").replaceChildren(...cards);
  find("#problems").hidden = !cards.length;
}

/** @param {State} news */
function adopt(news) {
  if (news.serial <= state.serial) return;
  const before = state;
  state = news;
  if (news.run !== before.run) edits.adopt(news.edits ?? {});
  if (news.run !== before.run && !edits.saving) edits.age();
  if (current && news.run !== current.run) {
    current.run = news.run;
    current.view.update(edits.saving);
  }
  if (news.build.count !== before.build.count) current?.view.built?.();
  // A trial sees only some of the pipeline, so the build may still fail for an edit that was just made.
  const retracted = !edits.saving && edits.retract(culpritsOf(news.build).map(({ path }) => path));
  if (retracted) toast(`The change to ${retracted} was taken back. ${news.build.failure?.message}`);
  current?.view.news?.();
  draw();
}

/**
 * @param {string} name
 * @returns {Promise<Mounted>}
 */
async function mount(name) {
  const sheet = h("link", { rel: "stylesheet", href: `views/${name}.css` });
  const styled = new Promise((resolve) => (sheet.onload = sheet.onerror = resolve));
  document.head.append(sheet);
  const [module] = await Promise.all([import(`./views/${name}.js`), styled]);
  const entry = /** @type {Mounted} */ ({ name, run: 0 });
  entry.root = find("main").appendChild(h("div", { className: `view ${name}`, hidden: true }));
  /** @type {import("./types.js").Studio} */
  const studio = {
    get state() {
      return state;
    },
    edits,
    toast,
    call: (what, args, file) => call(`${name}/${what}`, args, { file }),
    upload: async (file) => (await studio.busy("Uploading", call("upload", { name: file.name }, { file }))).path,
    outputs: async () => (await call("outputs")).names,
    setPlace(place) {
      const hash = `#${name}?${new URLSearchParams(place)}`.replaceAll("%2F", "/");
      links[tabs.findIndex((tab) => tab.name === name)].href = hash;
      if (current === entry && location.hash === followed) {
        history.replaceState(null, "", hash);
        followed = location.hash;
      }
    },
    report(error) {
      entry.problem = error === undefined || error instanceof Unreachable ? undefined : problemOf(error);
      draw();
    },
    busy(label, promise) {
      // Quick work never shows, so that the line does not flicker.
      const task = { label };
      const timer = setTimeout(() => work.add(task) && draw(), 200);
      return promise.finally(() => {
        clearTimeout(timer);
        if (work.delete(task)) draw();
      });
    },
  };
  entry.view = module.mount(entry.root, studio);
  return entry;
}

const tabs = state.views.sort((a, b) => a.order - b.order);
const links = tabs.map(({ name, title }) => h("a", { href: `#${name}` }, title));

async function route() {
  const { hash } = location;
  const [, wanted, query] = /^#?([^?]*)\??(.*)$/.exec(hash) ?? [];
  const { name } = tabs.find((tab) => tab.name === wanted) ?? tabs[0];
  if (!mounted.has(name)) mounted.set(name, mount(name));
  const next = await mounted.get(name);
  if (!next || hash !== location.hash) return;
  if (current && current !== next) {
    current.root.hidden = true;
    current.view.close?.();
  }
  [current, followed] = [next, hash];
  next.root.hidden = false;
  links.forEach((link, i) => (link.ariaCurrent = tabs[i].name === name ? "page" : null));
  next.view.open(Object.fromEntries(new URLSearchParams(query)));
  if (next.run !== state.run) {
    next.run = state.run;
    next.view.update(false);
  }
  draw();
}

/** @type {import("./types.js").Keys} */
const KEYS = {
  "Ctrl+z": ["Undo", () => edits.undo()],
  "Ctrl+y Ctrl+Z": ["Redo", () => edits.redo()],
  [tabs.map((_, i) => `Alt+${i + 1}`).join(" ")]: [
    "Go to a view",
    ({ code }) => links[Number(code.at(-1)) - 1].click(),
  ],
  "?": ["These keys", showHelp],
};

function showHelp() {
  const spell = (/** @type {string} */ key) =>
    key
      .replace("Arrow", "")
      .replace(/\b[A-Z]$/, "Shift+$&")
      .replace(/\b[a-z]$/, (letter) => letter.toUpperCase());
  const rows = [...Object.entries(current?.view.keys ?? {}), ...Object.entries(KEYS)].flatMap(([keys, [what]]) => [
    h("dt", {}, ...keys.split(" ").map((key) => h("kbd", {}, spell(key)))),
    h("dd", {}, what),
  ]);
  help.replaceChildren(h("h2", {}, "Keys"), h("dl", {}, ...rows));
  help.showModal();
}

const PRESSABLE = "button, summary, a, [type=checkbox]";

/** Whether the element that has the focus needs the key for itself. */
function isTaken(/** @type {KeyboardEvent} */ { target, key, ctrlKey, metaKey, altKey }) {
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches("textarea, input:not([type=range], [type=checkbox], [type=color])"))
    return !((ctrlKey || metaKey) && target.dataset.settled);
  if (target.matches("select, [type=range]") && /^(Arrow|Page|Home|End)/.test(key)) return true;
  // A letter typed in a list finds an entry there.
  if (target.matches("select") && key.length === 1 && !(ctrlKey || metaKey || altKey)) return true;
  return target.matches(`${PRESSABLE}, select, [type=color]`) && (key === " " || key === "Enter");
}

// A click can put another button under the pointer, and the rest of a double click must not press that.
/** @type {EventTarget | null} */ let clicked = null;
/** @param {MouseEvent} event */
function guardDoubleClick(event) {
  if (event.detail < 2) clicked = event.target;
  else if (event.target !== clicked && event.target instanceof HTMLButtonElement) event.stopPropagation();
}
addEventListener("click", guardDoubleClick, { capture: true });

// What was clicked would keep Space and Enter for itself. It still does when Tab has led to it.
addEventListener("click", ({ detail }) => {
  const focused = document.activeElement;
  if (detail && focused instanceof HTMLElement && focused.matches(PRESSABLE) && !focused.closest("dialog"))
    focused.blur();
});

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || document.querySelector("dialog[open]") || isTaken(event)) return;
  const plain = event.key === " " ? "Space" : event.key;
  const held = event.ctrlKey || event.metaKey ? "Ctrl+" : "";
  const key = event.altKey && /^Digit/.test(event.code) ? `Alt+${event.code.at(-1)}` : held + plain;
  const entries = Object.entries({ ...current?.view.keys, ...KEYS });
  const entry = entries.find(([keys]) => keys.split(" ").includes(key));
  if (!entry) return;
  event.preventDefault();
  entry[1][1](event);
});
addEventListener("hashchange", route);
addEventListener("beforeunload", (event) => edits.saving && !leaving && event.preventDefault());
// A file dropped beside its target would replace the page.
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault());
find("#toast").onclick = () => (find("#toast").hidden = true);
help.onclick = () => help.close();
edits.addEventListener("change", draw);

document.title = `${state.pipeline.replace(/^.*\/|\.\w+$/g, "")} – gmm studio`;
find("#pipeline").textContent = state.pipeline;
find("#views").append(...links);
warnings.className = "warnings";
find("#tools").append(warnings, undo, redo, button("?", showHelp, "Keys (?)"));
edits.adopt(state.edits ?? {});
if (!resume(edits, state.pipeline))
  toast("That tab's edits are for another pipeline. Go back, and paste its studio's link.");
route();

// A browser has six connections for all of a server's tabs, so a hidden tab gives up the one that waits for news.
let waiting = new AbortController();
document.addEventListener("visibilitychange", () => document.hidden && waiting.abort());
for (;;) {
  if (document.hidden)
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  waiting = new AbortController();
  const news = await call("state", { serial: connected ? state.serial : undefined, run: state.run }, waiting).catch(
    () => undefined,
  );
  connected = Boolean(news) || waiting.signal.aborted;
  if (news) adopt(news);
  draw();
  if (!connected) await pause(2000);
}
