/** The visible controls. Names from the world only ever become text. */
/** @import { Viewer } from "./viewer.js" */
import { blend } from "../maths.js";
import { colorsAt, tablesOf, weatherIn } from "../moment.js";
import { CUTAWAYS, LAYERS } from "../renderer.js";
import { rolesOf, sceneNamed } from "../world.js";

const MINUTES = 24 * 60;

/** @param {string} id */
export function part(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no part "${id}"`);
  return /** @type {HTMLInputElement} */ (element);
}

/** @param {string} name */
const capitalised = (name) => name.replace(/^./u, (first) => first.toUpperCase()).replaceAll("_", " ");

/**
 * Fills a group with buttons, and returns what marks the pressed ones.
 * @param {string} id
 * @param {string[]} names
 * @param {(name: string) => void} choose
 * @returns {(pressed: string[]) => void}
 */
function buttons(id, names, choose, label = capitalised) {
  const list = names.map((name) =>
    Object.assign(document.createElement("button"), { textContent: label(name), onclick: () => choose(name) }),
  );
  part(id).replaceChildren(...list);
  return (pressed) => list.forEach((button, i) => button.setAttribute("aria-pressed", `${pressed.includes(names[i])}`));
}

/**
 * The day's own colours, for the track of the time slider.
 * @param {number[][]} keys
 */
function dayGradient(keys) {
  const stops = Array.from({ length: 49 }, (_, i) => {
    const { sun, sky } = colorsAt(keys, (i / 48) % 1);
    return `rgb(${blend(sun, 0.55, sky, 0.9).map((linear) => Math.round(255 * Math.sqrt(linear)))})`;
  });
  return `linear-gradient(to right, ${stops})`;
}

/**
 * Rewriting text that has not changed would cost a layout each frame.
 * @param {string} id
 * @param {string} text
 */
function say(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

/** @param {Viewer} viewer */
export function addControls(viewer) {
  const { world, settings } = viewer;
  /** @param {string} name */
  const titleOf = (name) => capitalised(sceneNamed(world, name).title);
  const names = world.scenes.map((scene) => scene.name);
  const markPlace = buttons("places", names, (name) => viewer.enter(name), titleOf);
  const offerWeathers = () => buttons("weather", viewer.scene.weathers, (weather) => viewer.set({ weather }));
  let markWeather = offerWeathers();
  const markCutaway = buttons("cutaway", CUTAWAYS, (cutaway) => viewer.set({ cutaway }));
  const markLayer = buttons("layers", LAYERS, (name) =>
    viewer.set({ term: "", layer: name === settings.layer ? "" : name }),
  );
  const markTerm = buttons("terms", Object.keys(world.constants.terms), (name) =>
    viewer.set({ layer: "", term: name === settings.term ? "" : name }),
  );
  /** @param {string} role */
  const toggleRole = (role) =>
    viewer.set({
      hide: settings.hide.includes(role) ? settings.hide.filter((r) => r !== role) : [...settings.hide, role],
    });
  let markRoles = buttons("roles", [], toggleRole);
  let shown = "";

  part("time").oninput = () => viewer.set({ time: part("time").valueAsNumber / MINUTES });
  part("play").onclick = () => viewer.set({ playing: !settings.playing });
  part("speed").onchange = () => viewer.set({ speed: Number(part("speed").value) });
  part("zoom-in").onclick = () => viewer.zoom(1);
  part("zoom-out").onclick = () => viewer.zoom(-1);
  // The second half of a double click would come straight back.
  part("door").onclick = ({ detail }) => detail > 1 || viewer.goThrough(viewer.door);
  part("places").hidden = names.length < 2;
  say("title", world.title);

  viewer.onChange = () => {
    const { scene, door, scale, head } = viewer;
    if (shown !== scene.name) {
      shown = scene.name;
      markWeather = offerWeathers();
      part("weather").hidden = scene.weathers.length < 2;
      part("time").style.setProperty("--day", dayGradient(tablesOf(world.constants, scene).day));
      markRoles = buttons("roles", rolesOf(scene), toggleRole);
      part("roles-section").hidden = !rolesOf(scene).length;
    }
    markPlace([scene.name]);
    markWeather([weatherIn(scene, settings.weather)]);
    markCutaway([settings.cutaway]);
    markLayer([settings.layer]);
    markTerm([settings.term]);
    markRoles(settings.hide);
    const minute = Math.round(settings.time * MINUTES) % MINUTES;
    const clock = [Math.floor(minute / 60), minute % 60].map((count) => `${count}`.padStart(2, "0")).join(":");
    say("clock", clock);
    say("scale", `${scale.now}×`);
    say("door-name", door ? titleOf(door.to) : "");
    part("marker").hidden = !head;
    if (head) part("marker").style.translate = `${head[0]}px ${head[1] - 3 * scale.now}px`;
    part("door").hidden = !door || !scene.player;
    part("time").valueAsNumber = minute;
    part("time").setAttribute("aria-valuetext", clock);
    part("play").setAttribute("aria-label", settings.playing ? "Pause" : "Play");
    part("zoom-in").disabled = scale.now === scale.most;
    part("zoom-out").disabled = scale.now === scale.least;
  };
}
