// Elements. Strings always become text nodes, so no name or prompt is ever parsed as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">>} [properties]
 * @param {(Node | string | false | undefined)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** @type {Record<string, [number, number]>} Which way each key points. */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} name */
export const wordsOf = (name) => name.split(/(?<=[/_+])|(?=[#.])/);

/**
 * A name that may be broken over lines between its words.
 * @param {string} name
 */
export const breakable = (name) => wordsOf(name).flatMap((part) => [part, h("wbr")]);

/** @type {(label: string, act: () => void, title?: string) => HTMLButtonElement} */
export const button = (label, act, title = "") => h("button", { type: "button", title, onclick: () => act() }, label);

/**
 * A row of buttons of which one is pressed.
 * @param {string} label
 * @param {(choice: string) => void} choose
 */
export function segments(label, choose) {
  const element = h("div", { className: "segments", role: "group", ariaLabel: label });
  /** @type {(choices: string[], chosen?: string) => void} */
  function show(choices, chosen) {
    if ([...element.children].map((child) => child.textContent).join("\n") !== choices.join("\n"))
      element.replaceChildren(...choices.map((choice) => button(choice, () => choose(choice))));
    choices.forEach((choice, i) => (element.children[i].ariaPressed = String(choice === chosen)));
  }
  return { element, show };
}

/** @type {(select: HTMLSelectElement, choices: string[], chosen: string) => void} A list that is open stays so. */
export function offer(select, choices, chosen) {
  if ([...select.options].map(({ value }) => value).join("\n") !== choices.join("\n"))
    select.replaceChildren(...choices.map((value) => new Option(value, value)));
  if (select.value !== chosen) select.value = chosen;
}

/** @type {(query: string, text: string) => boolean} Whether the text has all the query's words, in any case. */
export const matches = (query, text) =>
  query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));

/**
 * A titled part of a side panel.
 * @type {(title: string, note: string | undefined, ...children: Node[]) => HTMLElement}
 */
export const section = (title, note, ...children) =>
  h(
    "section",
    { className: "section" },
    h("h2", { title }, title),
    note && h("small", { title: note }, note),
    ...children,
  );

/**
 * Makes an element take dropped files.
 * @param {HTMLElement} element
 * @param {(file: File) => void} take
 */
export function onDrop(element, take) {
  element.ondragover = () => element.classList.add("dropping");
  element.ondragleave = () => element.classList.remove("dropping");
  element.ondrop = (event) => {
    element.classList.remove("dropping");
    for (const file of event.dataTransfer?.files ?? []) take(file);
  };
}

/** @param {(file: File) => void} take */
export function chooseFile(take) {
  const input = h("input", { type: "file", onchange: () => input.files?.[0] && take(input.files[0]) });
  input.click();
}

/** @type {WeakMap<ImageData, HTMLCanvasElement>} */
const canvases = new WeakMap();

/**
 * A picture as a canvas of its own size, to draw from or to put in the page.
 * @param {import("../types.js").Picture} picture
 */
export function canvasOf({ rgba }) {
  let canvas = canvases.get(rgba);
  if (!canvas) {
    canvases.set(rgba, (canvas = h("canvas", { width: rgba.width, height: rgba.height })));
    canvas.getContext("2d", { willReadFrequently: true })?.putImageData(rgba, 0, 0);
  }
  return canvas;
}
